//! How a binding is used, and what can run between it and a use.

use std::iter::successors;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Cfg;
use crate::ir::*;

/// Looking no further than this many instructions keeps the analysis linear.
pub const FARTHEST_USE: usize = 500;

/// The instructions that can run after a definition and before a use, without the definition running again.
pub struct Between {
    pub insts: Vec<Inst>,
    /// The use can run twice for one definition.
    pub in_loop: bool,
    /// Every run that passes the definition and ends comes to the use first.
    pub certain: bool,
}

/// The lines of the form `name = expression`, where the name is no var. Later ones come first.
pub fn bindings(func: &Function, cfg: &Cfg) -> Vec<Inst> {
    let roots = cfg.rpo().iter().rev().flat_map(|&block| func.roots(block, |_, _, _| true));
    // The runtime's operations, a move and a volatile load are ordered by more than their operands.
    let stays =
        |op: Op| op.is_try() || op.is_runtime() || (op.info().effect == Effect::Acts && !op.is_call());
    let is_fixed = |root| func.expression(root).any(|inst| stays(func[inst].op));
    roots
        .filter(|&root| !is_fixed(root) && func[root].result().is_some_and(|result| !func.is_var(result)))
        .collect()
}

impl Function {
    /// The instruction before which an expression must stand to nest in this slot.
    pub fn evaluation_point(&self, user: Inst, slot: Slot) -> Inst {
        self.nest(user, &mut |holder, at, _| holder != user || at > slot)
    }
}

impl Between {
    /// `None` if the use is too far away, or is never reached.
    pub fn new(func: &Function, cfg: &Cfg, definition: Inst, point: Inst) -> Option<Self> {
        let (home, target) = (func.block_of(definition)?, func.block_of(point)?);
        cfg.rpo_number(target)?;
        let mut passed: IndexSet<Block, FxBuildHasher> = IndexSet::default();
        let mut next = (home != target).then_some(target);
        for visited in 0.. {
            let Some(block) = next else { break };
            if passed.len() + cfg.incoming(block).len() > FARTHEST_USE {
                return None;
            }
            passed.extend(cfg.preds(block).filter(|&pred| pred != home));
            next = passed.get_index(visited).copied();
        }
        let in_loop = passed.contains(&target);
        let after = successors(func.next_inst(definition), |&inst| func.next_inst(inst));
        let before = successors(func.first_inst(target).filter(|_| home != target && !in_loop), |&inst| {
            func.next_inst(inst)
        });
        let insts = (after.take_while(|&inst| inst != point))
            .chain(passed.iter().flat_map(|&block| func.insts(block)))
            .chain(before.take_while(|&inst| inst != point));
        let insts: Vec<Inst> = insts.take(FARTHEST_USE + 1).collect();
        let stays = |&block: &Block| {
            func.edges(block).iter().all(|edge| edge.to == target || passed.contains(&edge.to))
        };
        let certain =
            home == target || (stays(&home) && passed.iter().filter(|&&block| block != target).all(stays));
        (insts.len() <= FARTHEST_USE).then_some(Self { insts, in_loop, certain })
    }

    pub fn assigned_vars(&self, func: &Function) -> IndexSet<Value, FxBuildHasher> {
        self.insts
            .iter()
            .flat_map(|&inst| &func[inst].results)
            .copied()
            .filter(|&result| func.is_var(result))
            .collect()
    }

    /// "certain to run", and so on.
    pub fn likelihood(&self) -> &'static str {
        match (self.in_loop, self.certain) {
            (true, _) => "in a loop",
            (_, true) => "certain to run",
            _ => "not certain to run",
        }
    }
}
