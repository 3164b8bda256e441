//! Finds the few values that might hold no value at run time. The interpreter checks only those.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::{Dominators, Visit};
use crate::ir::*;

/// Vars with a read that no assignment dominates, and whatever `undef` or such a var can be copied to.
pub fn maybe_undefined(func: &Function, dominators: &Dominators) -> EntitySet<Value> {
    let mut pending = read_early(func, dominators);
    let mut copied_to: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for inst in func.all_insts().map(|inst| &func[inst]) {
        let copied = inst.args.iter().zip(&inst.results).filter(|_| inst.op.is_copy());
        let passed = inst.edges.iter().flat_map(|edge| edge.args.iter().zip(&func[edge.to].params));
        for (&source, &target) in copied.chain(passed) {
            match source {
                Operand::Value(source) => copied_to.entry(source).or_default().push(target),
                Operand::Undef(_) => pending.push(target),
                Operand::Const(_) | Operand::Address(..) => {}
            }
        }
    }
    let mut found = EntitySet::new();
    while let Some(value) = pending.pop() {
        found.insert(value);
        pending.extend(copied_to.remove(&value).unwrap_or_default());
    }
    found
}

fn read_early(func: &Function, dominators: &Dominators) -> Vec<Value> {
    let mut dominating_assignments: SecondaryMap<Value, i32> = SecondaryMap::new();
    func.params.iter().for_each(|&param| dominating_assignments[param] = 1);
    let mut early = Vec::new();
    for visit in dominators.walk() {
        let (block, change) = match visit {
            Visit::Enter(block) => (block, 1),
            Visit::Leave(block) => (block, -1),
        };
        for inst in func.insts(block).map(|inst| &func[inst]) {
            if change > 0 {
                early.extend(
                    inst.reads().filter(|&read| func.is_var(read) && dominating_assignments[read] == 0),
                );
            }
            inst.results.iter().for_each(|&result| dominating_assignments[result] += change);
        }
    }
    early
}
