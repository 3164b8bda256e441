//! Passes that change how data is represented. They stand on `analysis::flow`.

pub mod deep_flatten;
pub mod flatten_params;
pub mod prune_constructors;
mod retype;
pub mod split_types;
mod tuples;

pub(super) use retype::Retyper;

use crate::analysis::flow::Pin;
use crate::facts;
use crate::ir::{Data, Type};
use crate::trace::{Editor, Fact, Flow, Rule};

const PUBLIC: Rule = Rule::remark(
    "public",
    "{subject} keeps its representation here: it can reach {function}, whose types code outside this text relies on.",
);
const OBSERVED: Rule = Rule::remark(
    "observed",
    "{subject} keeps its representation here: it can reach {inst}, which depends on that.",
);
const UNDECLARE: Rule =
    Rule::rewrite("undeclare", "The program now does without {datatypes}, which nothing mentions any more.");

fn remark_on_pin(editor: &mut Editor, subject: Fact, pin: Pin, home: crate::ir::Func) {
    match pin {
        Pin::Public(func) => editor.focus(home).note(&PUBLIC, facts![subject, func]),
        // Every program with exceptions would get this remark.
        Pin::Exception => {}
        Pin::Used(func, inst) => editor.focus(func).note(&OBSERVED, facts![subject, inst]),
    }
}

/// Removes those of the datatypes that nothing else mentions. They may mention each other, so it is one step.
fn undeclare_unused(editor: &mut Editor, replaced: &std::collections::BTreeSet<Data>) -> Flow {
    if replaced.is_empty() {
        return Ok(());
    }
    let (module, types) = (editor.module(), &editor.module().types);
    let ty = |data: Data| -> Type { types.datatypes[data].ty };
    let others = types.declared().filter(|data| !replaced.contains(data)).map(ty);
    let mentioned =
        types.within(module.items().flat_map(|func| module[func].mentioned_types()).chain(others));
    let unused: Vec<Data> = replaced.iter().copied().filter(|&data| !mentioned.contains(&ty(data))).collect();
    if unused.is_empty() {
        return Ok(());
    }
    let facts = [Fact::list(unused.iter().copied().map(ty))];
    editor.rewrite(&UNDECLARE, facts, |edit| unused.iter().for_each(|&data| edit.declare(data, None)))
}
