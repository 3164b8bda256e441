//! The part of `dce` that crosses functions: parameters that are never used.

use std::collections::BTreeSet;

use crate::analysis::CallGraph;
use crate::facts;
use crate::ir::*;
use crate::trace::{Editor, Flow, Rule};

pub const UNUSED_PARAM: Rule = Rule::rewrite(
    "unused-parameter",
    "{function} never uses {param}, and all its calls are in sight, so the parameter goes, with what they pass to it.",
);

/// `sweep` removes the dead code of the function in focus. Callees go first, as an argument that goes may be
/// the last use of a parameter of the caller.
pub fn remove(editor: &mut Editor, sweep: fn(&mut Editor) -> Flow) -> Flow {
    let calls = CallGraph::new(editor.module());
    let mut passed_less = BTreeSet::new();
    for &id in calls.callees_first() {
        if passed_less.remove(&id) {
            sweep(editor.focus(id))?;
        }
        if calls.mentions(id).is_empty() || !calls.is_only_called(editor.module(), id) {
            continue;
        }
        for (index, param) in editor.focus(id).func().params.clone().into_iter().enumerate().rev() {
            let func = editor.func();
            let passes_itself =
                |(user, slot): (Inst, Slot)| func[user].op == Op::Call(id) && slot == Slot::arg(index);
            if func[param].assignments > 0 || !editor.uses_of(param).all(passes_itself) {
                continue;
            }
            editor.offer(&UNUSED_PARAM, facts![id, param], |edit| {
                edit.update_signature(|params, _| _ = params.remove(index));
                edit.set_def(param, Def::Absent);
                for &(caller, call) in calls.mentions(id) {
                    edit.focus(caller).update(call, |data| _ = data.args.remove(index));
                    passed_less.insert(caller);
                }
            })?;
        }
    }
    passed_less.into_iter().try_for_each(|id| sweep(editor.focus(id)))
}
