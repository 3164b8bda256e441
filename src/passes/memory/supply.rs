//! Brings values from the ends of some blocks to the start of another, with φs where different ones meet.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::Cfg;
use crate::ir::*;
use crate::trace::Rewrite;

/// Every path to the target ends in a stretch of these blocks that begins with a value.
#[derive(Default)]
pub struct Supply {
    /// What a block ends with, or `None` if that is what it starts with.
    pub ends: IndexMap<Block, Option<Operand>, FxBuildHasher>,
    /// The edges into the target that bring a value of their own.
    pub on_edges: Vec<((Inst, u32), Operand)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Given(Operand),
    Phi(Block),
}

impl Supply {
    /// Starts from no φ at all, and adds one wherever two sources meet, until nothing changes.
    pub fn deliver(&self, edit: &mut Rewrite, cfg: &Cfg, target: Block, like: Value) -> Operand {
        let passing = self
            .ends
            .iter()
            .filter(|&(&block, end)| end.is_none() && block != target)
            .map(|(&block, _)| block);
        let mut blocks: Vec<_> = passing
            .chain([target])
            .map(|block| (block, edit.edges_into(block).collect::<Vec<_>>()))
            .collect();
        blocks.sort_by_key(|&(block, _)| cfg.rpo_number(block));
        let mut starts: FxHashMap<Block, Source> = FxHashMap::default();
        let brought = |func: &Function, starts: &FxHashMap<Block, Source>, edge: (Inst, u32)| {
            let own = self.on_edges.iter().find(|given| given.0 == edge).map(|given| given.1);
            let from = func.block_of(edge.0)?;
            own.or_else(|| *self.ends.get(&from)?).map(Source::Given).or_else(|| starts.get(&from).copied())
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (block, edges) in &blocks {
                let phi = Source::Phi(*block);
                let met = edges
                    .iter()
                    .filter_map(|&edge| brought(edit.func(), &starts, edge))
                    .reduce(|a, b| if a == b { a } else { phi });
                if let Some(met) = met.filter(|_| starts.get(block) != Some(&phi)) {
                    changed |= starts.insert(*block, met) != Some(met);
                }
            }
        }

        blocks.retain(|(block, _)| starts.get(block) == Some(&Source::Phi(*block)));
        let named = ValueData { anonymous: false, ..edit.func()[like].clone() };
        for &(block, _) in &blocks {
            let phi = edit.new_value(&named, named.ty);
            edit.add_param(block, phi, Operand::Undef(named.ty));
        }
        let operand = |func: &Function, source| match source {
            Source::Given(operand) => operand,
            Source::Phi(block) => func[block].params[func[block].params.len() - 1].into(),
        };
        for (block, edges) in &blocks {
            for &edge in edges {
                let Some(source) = brought(edit.func(), &starts, edge) else { continue };
                let slot = Slot::on_edge(edge.1 as usize, edit.func()[*block].params.len() - 1);
                edit.set_operand(edge.0, slot, operand(edit.func(), source));
            }
        }
        operand(edit.func(), starts[&target])
    }
}
