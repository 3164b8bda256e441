//! Immutable globals that are bound to a literal, or to another global.

use cranelift_entity::SecondaryMap;

use crate::facts;
use crate::ir::*;
use crate::trace::{Editor, Flow, Rule};

pub const CONSTANT: Rule = Rule::rewrite(
    "constant-global",
    "The global {global} is immutable and bound to {literal}, so {read} becomes that.",
);
pub const ALIAS: Rule =
    Rule::rewrite("alias", "The global {global} is only another name for {original}, so {read} reads that.");
pub const MUTABLE: Rule =
    Rule::remark("mutable-global", "{read} stays: the global {global} can be assigned.");

/// What an immutable global's body returns, if it has at most one instruction besides.
fn bound_to(module: &Module, id: Func) -> Option<Operand> {
    let global = Some(&module[id]).filter(|global| global.role == Role::Global)?;
    let ret = global.all_insts().take(2).map(|inst| &global[inst]).find(|inst| inst.op.is_terminator())?;
    ret.args.first().copied().filter(|_| ret.op == Op::Ret)
}

/// The one instruction that computes an immutable global.
pub fn definition(module: &Module, id: Func) -> Option<&InstData> {
    module[id].definition(bound_to(module, id)?)
}

/// Computing its value does nothing else.
pub fn is_trivial(module: &Module, id: Func) -> bool {
    bound_to(module, id).is_some()
        && module[id]
            .all_insts()
            .map(|inst| module[id][inst].op)
            .all(|op| op.info().effect != Effect::Acts || op == Op::Ret)
}

pub fn literal(module: &Module, id: Func) -> Option<Const> {
    module[id].constant(bound_to(module, id)?)
}

fn aliased(module: &Module, id: Func) -> Option<Func> {
    let Op::Global(other) = definition(module, id)?.op else { return None };
    (module[other].role == Role::Global).then_some(other)
}

pub fn propagate(editor: &mut Editor) -> Flow {
    // A global that works names only those before it, so one sweep in that order follows every chain.
    let mut originals: SecondaryMap<Func, Option<Func>> = SecondaryMap::new();
    let module = editor.module();
    for alias in module.globals_in_order() {
        originals[alias] = aliased(module, alias)
            .map(|other| originals[other].unwrap_or(other))
            .filter(|&other| other != alias);
    }
    for id in editor.module().funcs() {
        for read in editor.focus(id).func().all_insts().collect::<Vec<_>>() {
            let Op::Global(global) = editor.func()[read].op else { continue };
            let original = originals[global].unwrap_or(global);
            if let Some(literal) = literal(editor.module(), original) {
                editor.offer(&CONSTANT, facts![global, literal, read], |edit| {
                    edit.substitute(read, literal.into())
                })?;
            } else if original != global && originals[original].is_none() {
                editor.offer(&ALIAS, facts![global, original, read], |edit| {
                    edit.update(read, |data| data.op = Op::Global(original))
                })?;
            } else if editor.module()[global].role == Role::MutableGlobal {
                editor.note(&MUTABLE, facts![read, global]);
            }
        }
    }
    Ok(())
}
