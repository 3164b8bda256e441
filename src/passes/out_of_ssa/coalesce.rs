//! Chaitin's coalescing: the two sides of a copy share a var if they are never live at the same time.
//! The copies that run most often go first.

use std::mem::take;

use cranelift_entity::SecondaryMap;

use super::home;
use crate::analysis::{Cfg, Frequencies, LiveRanges};
use crate::facts;
use crate::ir::*;
use crate::trace::{Editor, Flow, Rule};

pub const COALESCE: Rule = Rule::rewrite(
    "coalesce",
    "{copy} goes: {gone} and {kept} are never live at the same time, so both become the var {kept}.",
);
pub const SELF_COPY: Rule =
    Rule::rewrite("self-copy", "Both sides of {copy} have become one var, so it goes.");
pub const INTERFERE: Rule = Rule::remark(
    "interfere",
    "{copy} stays: {var} and {source} are both live in {block}, so one var might not hold them both.",
);

/// The copies are those that assign the vars of former φs.
pub fn run(editor: &mut Editor, cfg: &Cfg, mut copies: Vec<Inst>) -> Flow {
    let func = editor.func();
    let mut chosen = set_of(copies.iter().map(|&copy| func[copy].results[0]));
    let may_join = |source: Value| match func[source].def {
        // A var of the user's keeps its name.
        Def::Var => chosen.contains(source),
        Def::Result(inst) => !func[inst].op.is_try(),
        def => def == Def::Argument,
    };
    copies.retain(|&copy| func[copy].reads().any(may_join));
    chosen.extend(copies.iter().flat_map(|&copy| func[copy].reads()));
    let mut live = LiveRanges::new(func, cfg, &chosen);
    let mut assignments: SecondaryMap<Value, Vec<Inst>> = SecondaryMap::new();
    for inst in func.all_insts() {
        func[inst]
            .results
            .iter()
            .filter(|&&to| chosen.contains(to))
            .for_each(|&to| assignments[to].push(inst));
    }
    let frequencies = Frequencies::of(func);
    // The bits of a positive float sort as it does.
    copies.sort_by_key(|&copy| !frequencies.block(home(func, copy)).to_bits());
    let params = set_of(func.params.iter().copied());

    for copy in copies {
        let func = editor.func();
        let (var, source) = (func[copy].results[0], func[copy].args[0].value().expect("it was chosen so"));
        if var == source {
            editor.offer(&SELF_COPY, facts![copy], |edit| edit.remove(copy))?;
            continue;
        }
        if let Some(position) = live.ranges[var].overlap(&live.ranges[source]) {
            editor.note(&INTERFERE, facts![copy, var, source, live.block_at(position)]);
            continue;
        }
        // Renaming the one with fewer mentions keeps a long chain of copies from being quadratic.
        let rank = |value: Value| {
            (params.contains(value), func.is_var(value), func[value].reads + func[value].assignments)
        };
        let (gone, kept) = if rank(source) > rank(var) { (var, source) } else { (source, var) };
        editor.offer(&COALESCE, facts![copy, gone, kept], |edit| {
            edit.remove(copy);
            edit.set_def(kept, Def::Var);
            edit.replace_uses(gone, kept.into());
            for inst in take(&mut assignments[gone]) {
                if edit.func().block_of(inst).is_some() {
                    let rename = |result: &mut Value| *result = if *result == gone { kept } else { *result };
                    edit.update(inst, |data| data.results.iter_mut().for_each(rename));
                    assignments[kept].push(inst);
                }
            }
            edit.set_def(gone, Def::Absent);
            let range = take(&mut live.ranges[gone]);
            live.ranges[kept].absorb(range);
        })?;
    }
    Ok(())
}
