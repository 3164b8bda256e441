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
    Rule::remark("held-in-var", "the value is in the var {var}, which this pass does not follow");
pub const MAY_WRITE: Rule =
    Rule::remark("may-write", "{write} may write the same memory, as {why}").despite(ALIAS_FACTS);
pub const MAY_READ: Rule =
    Rule::remark("may-read", "{read} may read the same memory, as {why}").despite(ALIAS_FACTS);
pub const NARROW_INDEX: Rule =
    Rule::remark("narrow-index", "{index} may wrap before it is widened").despite(&["nsw", "nuw"]);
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
    Some(explain(editor, aliases, &MAY_WRITE, other, own.0, why))
}

pub fn reads(editor: &Editor, aliases: &Aliases, other: Inst, own: (Inst, &Access)) -> Option<Vec<Reason>> {
    let why = aliases.conflict(other, own.1, |access| access.reads)?;
    Some(explain(editor, aliases, &MAY_READ, other, own.0, why))
}

fn explain(
    editor: &Editor,
    aliases: &Aliases,
    rule: &'static Rule,
    other: Inst,
    own: Inst,
    why: &'static str,
) -> Vec<Reason> {
    let (module, func) = (editor.module(), editor.func());
    let through_var = |inst: Inst| func[inst].args.first().is_some_and(|&arg| func.var_in(arg).is_some());
    let remedy = match func[other].op {
        Op::Call(callee) => (module[callee].role == Role::Function
            && module[callee].linkage != Linkage::Extern)
            .then_some("inline"),
        _ => (through_var(other) || through_var(own)).then_some("ssa"),
    };
    let narrow = narrow_index(func, aliases.of(own), aliases.of(other))
        .map(|index| Reason::new(&NARROW_INDEX, facts![index]));
    [Reason::new(rule, facts![other, why]).remedy(remedy)].into_iter().chain(narrow).collect()
}

/// An addition that hides the distance of two addresses with one origin, as in C's `a[i]` and `a[i + 1]`.
fn narrow_index(func: &Function, own: &[Access], other: &[Access]) -> Option<Inst> {
    let ([own], [other]) = (own, other) else { return None };
    let (a, b) = own
        .address
        .as_ref()
        .zip(other.address.as_ref())
        .filter(|(a, b)| own.origin == other.origin && a.terms != b.terms)?;
    a.values().chain(b.values()).find_map(|term| {
        let widened = func.definition(term.into()).filter(|made| matches!(made.op, Op::Cast | Op::Ucast))?;
        func.defining_inst(widened.args[0].value()?)
            .filter(|&index| matches!(func[index].op, Op::Add | Op::Sub))
    })
}
