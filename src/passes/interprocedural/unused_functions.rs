//! Removes the functions and globals that no code in use names.
//!
//! ```text
//! fn main() { }
//! fn ping() { call pong() }     =>     fn main() { }
//! fn pong() { call ping() }
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::analysis::CallGraph;
use crate::facts;
use crate::ir::*;
use crate::passes::inlining::is_trivial_global;
use crate::passes::{Lens, Options, Pass, Work};
use crate::trace::{Editor, Fact, Flow, Reason, Rule};

pub const PASS: Pass = Pass {
    name: "unused-functions",
    summary: "Removes the functions and globals that `main` and the exports cannot reach.",
    idle: "`main` or an export can reach every function and global.",
    helped_by: &["sccp", "simplify-cfg", "dce"],
    lens: Some(Lens::Calls),
    options: &[],
    rules: &[&UNUSED, &UNREACHED, &STAYS, &EXPORTED, &INITIALISER_ACTS],
    run: &[Work::Module(run)],
};

pub const UNUSED: Rule = Rule::rewrite("unused", "Nothing names {item}, and it is not exported, so it goes.");
const UNREACHED: Rule = Rule::rewrite(
    "unreached",
    "Only their own code names {items}. Nothing in use leads there, so that code goes.",
);
const STAYS: Rule = Rule::remark("stays", "Nothing here names {item}, yet it stays: {reasons}.");
const EXPORTED: Rule = Rule::remark("exported", "other units may use it");
const INITIALISER_ACTS: Rule =
    Rule::remark("initialiser-acts", "computing its first value may have an effect");

/// How many instructions name each function or global now.
pub type Mentions = SecondaryMap<Func, usize>;

pub fn count_mentions(module: &Module, calls: &CallGraph) -> Mentions {
    let mut mentions = SecondaryMap::new();
    module.items().for_each(|func| mentions[func] = calls.mentions(func).len());
    mentions
}

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let calls = CallGraph::new(editor.module());
    let mut mentions = count_mentions(editor.module(), &calls);
    remove_unnamed(editor, &calls, &mut mentions)?;

    let module = editor.module();
    let (roots, rest): (Vec<Func>, Vec<Func>) =
        module.funcs().partition(|&id| mentions[id] == 0 || !reasons_to_keep(module, id).is_empty());
    let (mut reached, mut pending) = (EntitySet::new(), roots.clone());
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(named_by(&module[id]));
        }
    }
    let dead: Vec<Func> = rest.into_iter().filter(|&id| !reached.contains(id)).collect();
    if let Some(&first) = dead.first() {
        editor.focus(first).rewrite(&UNREACHED, [Fact::list(dead.iter().copied())], |edit| {
            dead.iter().for_each(|&id| edit.focus(id).remove_function())
        })?;
    }
    for id in roots.into_iter().filter(|&id| mentions[id] == 0) {
        let reasons = reasons_to_keep(editor.module(), id);
        if !reasons.is_empty() && editor.module()[id].linkage != Linkage::Root {
            editor.focus(id).note(&STAYS, facts![id, reasons]);
        }
    }
    Ok(())
}

fn reasons_to_keep(module: &Module, id: Func) -> Vec<Reason> {
    let acts = module[id].is_global() && !is_trivial_global(module, id);
    let reasons = [(module[id].is_public(), &EXPORTED), (acts, &INITIALISER_ACTS)];
    reasons.into_iter().filter(|reason| reason.0).map(|(_, rule)| Reason::new(rule, [])).collect()
}

fn named_by(func: &Function) -> impl Iterator<Item = Func> {
    func.all_insts().filter_map(|inst| func[inst].op.target())
}

/// Removes what nothing names, and then what only that named.
pub fn remove_unnamed(editor: &mut Editor, calls: &CallGraph, mentions: &mut Mentions) -> Flow {
    let mut pending = calls.callees_first().to_vec();
    while let Some(func) = pending.pop() {
        pending.extend(remove_if_unnamed(editor, func, mentions)?);
    }
    Ok(())
}

/// Returns what has lost a mention.
pub fn remove_if_unnamed(editor: &mut Editor, id: Func, mentions: &mut Mentions) -> Flow<Vec<Func>> {
    let mut named = Vec::new();
    if mentions[id] == 0 && !editor.module()[id].removed && reasons_to_keep(editor.module(), id).is_empty() {
        editor.focus(id).offer(&UNUSED, facts![id], |edit| {
            named.extend(named_by(edit.func()));
            edit.remove_function()
        })?;
    }
    named.iter().for_each(|&target| mentions[target] -= 1);
    Ok(named)
}
