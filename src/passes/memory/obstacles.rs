//! What can stand in the way of moving, reusing or dropping an access, as the reasons of a remark.

use crate::analysis::{Access, Aliases};
use crate::facts;
use crate::ir::*;
use crate::passes::Setting;
use crate::trace::{Editor, Reason, Rule};

/// The bound that keeps these passes linear.
pub const REACH: Setting =
    Setting::number("reach", "The most other accesses to compare one access with.", "200");

const ALIAS_FACTS: &[&str] = &["!tbaa", "!alias.scope"];

pub const READS_VAR: Rule =
    Rule::remark("reads-var", "it reads the var {var}, which this pass does not follow");
pub const HELD_IN_VAR: Rule =
    Rule::remark("held-in-var", "the result is in the var {var}, which this pass does not follow");
pub const MAY_WRITE: Rule =
    Rule::remark("may-write", "{write} may write the same memory, as {why}").despite(ALIAS_FACTS);
pub const MAY_READ: Rule =
    Rule::remark("may-read", "{read} may read the same memory, as {why}").despite(ALIAS_FACTS);
pub const TOO_FAR: Rule =
    Rule::remark("too-far", "there is more to look through than its `reach` of {limit}");

/// The vars that an instruction reads or assigns.
pub fn vars(func: &Function, inst: &InstData) -> Vec<Reason> {
    let read = inst.reads().find(|&value| func.is_var(value)).map(|var| (&READS_VAR, var));
    let assigned = inst.results.iter().find(|&&value| func.is_var(value)).map(|&var| (&HELD_IN_VAR, var));
    read.into_iter().chain(assigned).map(|(rule, var)| Reason::new(rule, facts![var]).remedy("ssa")).collect()
}

/// Whether, and why, another instruction gets in the way of an instruction's access.
pub type Find = fn(&Editor, &Aliases, Inst, (Inst, &Access)) -> Option<Vec<Reason>>;

pub fn writes(editor: &Editor, aliases: &Aliases, other: Inst, own: (Inst, &Access)) -> Option<Vec<Reason>> {
    let why = aliases.conflict(other, own.1, |access| access.writes)?;
    Some(explain(editor, &MAY_WRITE, other, own.0, why))
}

pub fn reads(editor: &Editor, aliases: &Aliases, other: Inst, own: (Inst, &Access)) -> Option<Vec<Reason>> {
    let why = aliases.conflict(other, own.1, |access| access.reads)?;
    Some(explain(editor, &MAY_READ, other, own.0, why))
}

fn explain(editor: &Editor, rule: &'static Rule, other: Inst, own: Inst, why: &'static str) -> Vec<Reason> {
    let (module, func) = (editor.module(), editor.func());
    let through_var = |inst: Inst| func[inst].args.first().is_some_and(|&arg| func.var_in(arg).is_some());
    let remedy = match func[other].op {
        Op::Call(callee) => (module[callee].role == Role::Function
            && module[callee].linkage != Linkage::Extern)
            .then_some("inline"),
        _ => (through_var(other) || through_var(own)).then_some("ssa"),
    };
    vec![Reason::new(rule, facts![other, why]).remedy(remedy)]
}
