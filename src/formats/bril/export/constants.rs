//! Bril has no literals among operands, so each needs a `const`, which costs an instruction each time it runs.
//!
//! A `const` can serve the blocks that it dominates. Going up the dominator tree, the `const`s that were chosen
//! for the subtrees of a block give way to one above them all, if that runs no more often than they do together.

use std::mem::{swap, take};

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Draft, float, int};
use crate::analysis::{Cfg, Dominators, Frequencies, Loops};
use crate::ir::*;

/// The blocks that hold a literal's `const`s, and how often they run together.
type Choice = (Vec<Block>, f64);

/// Sums of frequencies that should be equal differ by rounding.
const TOLERANCE: f64 = 1.0 + 1e-9;

/// A copy of a literal is a `const` itself.
pub fn literals(inst: &InstData) -> impl Iterator<Item = (Slot, Operand)> {
    inst.operands().filter(|(_, operand)| inst.op != Op::Copy && operand.value().is_none())
}

impl Draft {
    pub(super) fn place_constants(&mut self, as_written: &FxHashSet<Const>) {
        let cfg = Cfg::new(&self.func);
        let dominators = Dominators::new(&cfg);
        let mut homes = choose_homes(&self.func, &dominators, &costs(&self.func, &cfg, &dominators));
        for &block in dominators.preorder() {
            let insts: Vec<Inst> = self.func.insts(block).collect();
            homes[block].sort_unstable();
            for &literal in &homes[block] {
                let holder = self.holder(literal);
                self.insert_before(insts[0], InstData::copy(holder, literal, Span::default()));
            }
            for inst in insts {
                for (slot, literal) in literals(&self.func[inst]).collect::<Vec<_>>() {
                    self.func.replace_operand(inst, slot, self.holders[&literal].into());
                }
            }
        }
        for &block in dominators.preorder() {
            let mut held = FxHashMap::default();
            for inst in self.func.insts(block).collect::<Vec<_>>() {
                let copied = self.func[inst].args.first().and_then(|arg| arg.constant());
                if let Some(literal) = copied.filter(|literal| !as_written.contains(literal)) {
                    self.spell_constant(inst, literal, &mut held);
                }
            }
        }
    }

    /// Computes a literal that some Bril tool cannot read. `held` has the operands that its block has made so far.
    fn spell_constant(
        &mut self,
        inst: Inst,
        Const { ty, bits }: Const,
        held: &mut FxHashMap<Operand, Operand>,
    ) {
        let (whole, number) = (bits as i64, f64::from_bits(bits));
        let mut hold = |literal: Operand| {
            *held.entry(literal).or_insert_with(|| {
                self.compute_before(inst, Op::Copy, &[literal], self.func.type_of(literal))
            })
        };
        let (op, args) = match ty {
            Type::F64 if !number.is_finite() => {
                let above = if number.is_nan() { 0.0 } else { number.signum() };
                (Op::Div, vec![hold(float(above)), hold(float(0.0))])
            }
            // `brili` reads an integer as a double.
            Type::I64 if whole as f64 as i128 != i128::from(whole) => {
                (Op::Add, vec![hold(int(whole & !0xffff)), hold(int(whole & 0xffff))])
            }
            Type::CHAR if !char::from_u32(bits as u32).is_some_and(is_spelled) => {
                (Op::Cast, vec![hold(int(whole))])
            }
            _ => return,
        };
        self.recompute(inst, op, &args);
    }
}

fn is_spelled(letter: char) -> bool {
    matches!(letter, '\0' | '\x07'..='\r' | ' ')
        || !(letter == '\'' || letter.is_control() || letter.is_whitespace())
}

/// How often each block runs. A loop may go round far more often than is guessed, so none of its blocks counts
/// as rarer than the block before it.
fn costs(func: &Function, cfg: &Cfg, dominators: &Dominators) -> SecondaryMap<Block, f64> {
    let loops = Loops::new(cfg, dominators);
    let frequencies = Frequencies::new(func, cfg, &loops);
    let mut costs = SecondaryMap::<Block, f64>::new();
    for &block in dominators.preorder() {
        let before = loops.around(block).next().and_then(|header| dominators.idom(header));
        costs[block] = frequencies.block(block).max(before.map_or(0.0, |before| 1.5 * costs[before]));
    }
    costs
}

fn choose_homes(
    func: &Function,
    dominators: &Dominators,
    costs: &SecondaryMap<Block, f64>,
) -> SecondaryMap<Block, Vec<Operand>> {
    // Of each block's dominators, the lowest that runs least.
    let mut cheapest: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    for &block in dominators.preorder() {
        let above = dominators.idom(block).and_then(|idom| cheapest[idom]);
        let is_cheaper = |&above: &Block| costs[above] * TOLERANCE < costs[block];
        cheapest[block] = above.filter(is_cheaper).or(Some(block));
    }
    let only = |block: Block| -> Choice {
        let home = cheapest[block].expect("the block is reachable");
        (vec![home], costs[home])
    };
    let mut chosen: SecondaryMap<Block, FxHashMap<Operand, Choice>> = SecondaryMap::new();
    let mut homes: SecondaryMap<Block, Vec<Operand>> = SecondaryMap::new();
    for &block in dominators.preorder().iter().rev() {
        let mut here = take(&mut chosen[block]);
        here.extend(
            func.insts(block).flat_map(|inst| literals(&func[inst])).map(|used| (used.1, only(block))),
        );
        let Some(idom) = dominators.idom(block) else {
            for (literal, (blocks, _)) in here {
                blocks.into_iter().for_each(|home| homes[home].push(literal));
            }
            break;
        };
        // Moving the smaller of two collections keeps the whole walk near linear.
        if here.len() > chosen[idom].len() {
            swap(&mut here, &mut chosen[idom]);
        }
        for (literal, (mut blocks, cost)) in here {
            let joined = chosen[idom].entry(literal).or_default();
            let is_shared = !joined.0.is_empty();
            if blocks.len() > joined.0.len() {
                swap(&mut blocks, &mut joined.0);
            }
            joined.0.extend(blocks);
            joined.1 += cost;
            if is_shared && only(idom).1 <= joined.1 * TOLERANCE {
                *joined = only(idom);
            }
        }
    }
    homes
}
