//! Copy propagation: uses of a copy read its source, and the copy goes. A φ that only ever gets one value
//! is a copy too.
//!
//! ```text
//! b = a
//! print(b)     =>     print(a)
//! ```

use std::collections::VecDeque;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::insts_in_order;
use crate::analysis::Cfg;
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Flow, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "copy-prop",
    summary: "Replaces each copy by its source, and each φ that only ever gets one value by that value.",
    idle: "No copy is known to still equal its source at all its uses, and no φ has just one value.",
    helped_by: &["ssa", "gvn", "simplify-cfg"],
    lens: None,
    options: &[],
    rules: &[&COPY, &COPY_OF_VAR, &ONE_VALUE, &TARGET_IS_VAR, &SOURCE_MAY_CHANGE],
    run: &[Work::EachFunction(run)],
};

const COPY: Rule =
    Rule::rewrite("copy", "{copy} only passes a value on, so its uses read {source} and it goes.");
const COPY_OF_VAR: Rule = Rule::rewrite(
    "copy-of-var",
    "Every use of {copy} comes before the next assignment to {var} in its block, so they read {var} and it goes.",
);
const ONE_VALUE: Rule = Rule::rewrite(
    "one-value",
    "The φ {phi} of {block} never gets a value other than {source}, so its uses read {source} and it goes.",
);
const TARGET_IS_VAR: Rule = Rule::remark(
    "target-is-var",
    "{copy} stays: {var} is a var, and this pass cannot tell which of its reads see this assignment.",
);
const SOURCE_MAY_CHANGE: Rule = Rule::remark(
    "source-may-change",
    "{copy} stays: {var} is a var, and this pass cannot rule out that it changes before a use of the copy.",
);

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let cfg = Cfg::new(editor.func());
    let mut copies = insts_in_order(editor.func(), &cfg);
    copies.retain(|&inst| editor.func()[inst].op.is_copy());
    let mut copies_of_vars = Vec::new();
    for copy in copies {
        let func = editor.func();
        let (result, source) = (func[copy].results[0], func[copy].args[0]);
        if func.is_var(result) {
            editor.note(&TARGET_IS_VAR, facts![copy, result]);
        } else if let Some(var) = func.var_in(source) {
            copies_of_vars.push((copy, var));
        } else {
            editor.offer(&COPY, facts![copy, source], |edit| edit.substitute(copy, source))?;
        }
    }
    propagate_vars(editor, &cfg, copies_of_vars)?;
    remove_trivial_phis(editor, &cfg)
}

fn propagate_vars(editor: &mut Editor, cfg: &Cfg, copies: Vec<(Inst, Value)>) -> Flow {
    let fresh_reads = if copies.is_empty() { FxHashMap::default() } else { fresh_reads(editor.func(), cfg) };
    for (copy, var) in copies {
        let result = editor.func()[copy].results[0];
        if fresh_reads[&result] == editor.func()[result].reads {
            editor.offer(&COPY_OF_VAR, facts![copy, var], |edit| {
                edit.replace_uses(result, var.into());
                edit.remove(copy);
            })?;
        } else {
            editor.note(&SOURCE_MAY_CHANGE, facts![copy, var]);
        }
    }
    Ok(())
}

/// For each copy of a var, how many reads it has in its own block while the var is unchanged.
fn fresh_reads(func: &Function, cfg: &Cfg) -> FxHashMap<Value, u32> {
    let mut counts: FxHashMap<Value, u32> = FxHashMap::default();
    let mut assignments: SecondaryMap<Value, u32> = SecondaryMap::new();
    for &block in cfg.rpo() {
        let mut taken_at = FxHashMap::default();
        for data in func.insts(block).map(|inst| &func[inst]) {
            // `get` faults on a var that was never assigned, but not on a copy of one.
            for read in data.reads().filter(|_| data.op != Op::Get) {
                if taken_at.get(&read).is_some_and(|&(var, seen)| assignments[var] == seen) {
                    *counts.entry(read).or_default() += 1;
                }
            }
            if let Some(var) =
                data.args.first().filter(|_| data.op.is_copy()).and_then(|&arg| func.var_in(arg))
            {
                taken_at.insert(data.results[0], (var, assignments[var]));
                counts.entry(data.results[0]).or_default();
            }
            data.results.iter().for_each(|&result| assignments[result] += 1);
        }
    }
    counts
}

fn remove_trivial_phis(editor: &mut Editor, cfg: &Cfg) -> Flow {
    let func = editor.func();
    let mut worklist: VecDeque<Value> =
        cfg.rpo().iter().flat_map(|&block| func[block].params.iter().copied()).collect();
    let mut settled = EntitySet::new();
    while let Some(phi) = worklist.pop_front() {
        let func = editor.func();
        let (block, index) = func.param_place(phi);
        let reachable = cfg.incoming(block).iter().filter(|edge| cfg.is_reachable(edge.from));
        let mut others = reachable.map(|edge| edge.args(func)[index]).filter(|&arg| arg != phi.into());
        let first = others.next().filter(|&first| func.var_in(first).is_none());
        let Some(source) = first.filter(|&first| others.all(|other| other == first)) else {
            settled.insert(phi);
            continue;
        };
        // The φs that this one feeds may now be down to one value as well.
        for (inst, slot) in editor.uses_of(phi) {
            let fed =
                slot.edge.map(|edge| func[func[inst].edges[edge as usize].to].params[slot.index as usize]);
            worklist.extend(fed.filter(|&fed| settled.remove(fed)));
        }
        editor.offer(&ONE_VALUE, facts![phi, block, source], |edit| replace_phi(edit, phi, source))?;
    }
    Ok(())
}

pub(super) fn replace_phi(edit: &mut Rewrite, phi: Value, by: Operand) {
    edit.remove_param(phi);
    edit.replace_uses(phi, by);
}
