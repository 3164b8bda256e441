//! In a function that is called again and again, a `const` runs least in the caller: an argument costs nothing.
//!
//! So such a function gets a parameter for each literal that it often needs, if all its calls are in sight.

use cranelift_entity::{EntitySet, SecondaryMap};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Draft;
use super::constants::literals;
use crate::analysis::{CallGraph, Frequencies};
use crate::ir::*;

/// For each function.
const MOST_HANDED: usize = 12;
/// A literal that fewer calls than this share need stays where it is.
const OFTEN: f64 = 0.1;

type Handed = SecondaryMap<Func, IndexSet<Operand, FxBuildHasher>>;

pub fn hand_constants_down(module: &Module, drafts: &mut [(Func, Draft)]) {
    let handed = choose(module, drafts);
    for (id, draft) in drafts {
        let params: Vec<Value> = handed[*id].iter().map(|&literal| draft.holder(literal)).collect();
        for inst in draft.func.all_insts().collect::<Vec<_>>() {
            let mut data = draft.func[inst].clone();
            data.args.extend(data.op.target().into_iter().flat_map(|callee| &handed[callee]).copied());
            for (slot, literal) in literals(&data).collect::<Vec<_>>() {
                let param = handed[*id].get_index_of(&literal).map(|index| params[index].into());
                data.args[slot.index as usize] = param.unwrap_or(literal);
            }
            draft.func.replace_inst(inst, data);
        }
        draft.func.params.extend(params);
    }
}

fn choose(module: &Module, drafts: &[(Func, Draft)]) -> Handed {
    let calls = CallGraph::new(module);
    let mut common: SecondaryMap<Func, Vec<Operand>> = SecondaryMap::new();
    let mut callees: SecondaryMap<Func, Vec<Func>> = SecondaryMap::new();
    let mut repeated = EntitySet::new();
    for (id, Draft { func, .. }) in drafts {
        let frequencies = Frequencies::of(func);
        for block in func.blocks().filter(|&block| frequencies.block(block) >= OFTEN) {
            for data in func.insts(block).map(|inst| &func[inst]) {
                common[*id].extend(literals(data).map(|(_, literal)| literal));
                callees[*id].extend(data.op.target());
                repeated.extend(data.op.target().filter(|_| frequencies.block(block) > 1.0));
            }
        }
    }
    for &id in calls.callees_first().iter().rev() {
        if calls.is_recursive(id) || repeated.contains(id) {
            repeated.extend(callees[id].iter().copied().chain([id]));
        }
    }
    let mut handed = Handed::new();
    for &id in
        calls.callees_first().iter().filter(|&&id| repeated.contains(id) && calls.is_only_called(module, id))
    {
        let passed_on = callees[id].iter().flat_map(|&callee| &handed[callee]);
        let mut wanted: IndexSet<_, _> = common[id].iter().chain(passed_on).copied().collect();
        wanted.truncate(MOST_HANDED);
        handed[id] = wanted;
    }
    handed
}
