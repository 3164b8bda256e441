//! The partial CPS transform. A converted function takes a continuation, and returns by calling it.
//!
//! ```text
//! fn f(n: i64) -> i64 {              fn f(n: i64, k.1: fn(i64)) {
//!   x = perform Ask()          =>      rest = closure f_rest(n, k.1)
//!   ret add(x, n)                      checked apply(capture Ask(rest))
//! ```
//!
//! Preparing and marking keep the program right at each step. The conversion itself is one group.

use indexmap::IndexSet;

use super::blocks::{self, Marking};
use super::calls::{self, Converter};
use super::closures::{self, Closures};
use super::needs::{self, MODE, Needs};
use super::prepare::{self, is_entry};
use crate::facts;
use crate::ir::*;
use crate::passes::control::branches::UNREACHABLE;
use crate::passes::data::Retyper;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "cps",
    summary: "Compiles effect handlers away, by turning only the functions and blocks that need it into continuation-passing style.",
    idle: "No function performs, handles or resumes an effect.",
    helped_by: &[],
    lens: None,
    options: &[MODE, Setting::switch("checks", "Check the stack's depth on CPS calls and backward jumps.")],
    rules: &[
        &needs::USES_EFFECT,
        &needs::CALLS,
        &needs::MAY_REACH,
        &needs::SHARES_CALL,
        &needs::FULL,
        &needs::STAYS_DIRECT,
        &CONVERTED,
        &FIXED_FRAME,
        &UNREACHABLE,
        &prepare::PROMOTE,
        &prepare::KEEP_SLOT,
        &prepare::PLACEHOLDERS,
        &prepare::WRAP_EXTERN,
        &prepare::WHOLE_ENTRY,
        &prepare::OUTLINE,
        &blocks::SPLIT,
        &blocks::AFTER_CALL,
        &blocks::HANDLER,
        &blocks::FRONTIER,
        &blocks::STAYS_BLOCK,
        &RETYPE,
        &SIGNATURE,
        &closures::PLACE,
        &calls::CALL,
        &calls::TRY,
        &calls::JUMP,
        &calls::RETURN,
        &calls::RAISE,
        &closures::LIFT,
        &calls::CALLBACK,
    ],
    run: &[Work::Module(run)],
};

const CONVERTED: Rule = Rule::remark(
    "already-converted",
    "Nothing changes: {inst} shows that this program is already converted.",
);
const FIXED_FRAME: Rule = Rule::remark("fixed-frame", "Nothing changes: {function} needs CPS, but {why}.");
const RETYPE: Rule = Rule::rewrite(
    "retype-closures",
    "Closures that will be called with a continuation get a type that takes one. They are among those of {types}.",
);
const SIGNATURE: Rule =
    Rule::rewrite("signature", "{function} takes a continuation, and will return by calling it.");

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let module = editor.module();
    let runtime =
        |func: Func| Some((func, module[func].all_insts().find(|&inst| module[func][inst].op.is_runtime())?));
    if let Some((func, inst)) = module.funcs().find_map(runtime) {
        editor.focus(func).note(&CONVERTED, facts![inst]);
        return Ok(());
    }
    let needs = Needs::new(module, options);
    needs.tell(editor);
    if needs.functions.is_empty() {
        return Ok(());
    }
    if let Some((func, why)) = prepare::obstacle(editor.module(), &needs) {
        editor.focus(func).note(&FIXED_FRAME, facts![func, why]);
        return Ok(());
    }
    prepare::prepare(editor, &needs, options)?;
    // Preparing adds values and functions.
    let needs = Needs::new(editor.module(), options);
    let (mut entries, mut functions) = (Vec::new(), Vec::new());
    for func in editor.module().funcs().filter(|&func| needs.functions.contains(func)) {
        let calls = needs.calls_in(editor.module(), func);
        match is_entry(editor.module(), func) {
            true => entries.extend(calls.into_iter().map(|call| (func, call))),
            false => functions.push((func, blocks::mark(editor.focus(func), &calls)?)),
        }
    }
    // And so does splitting.
    let needs = Needs::new(editor.module(), options);
    editor.group(|editor| convert(editor, &needs, &functions, &entries, options.is_on("checks")))
}

fn convert(
    editor: &mut Editor,
    needs: &Needs,
    functions: &[(Func, Marking)],
    entries: &[(Func, Inst)],
    checks: bool,
) -> Flow {
    if let Some(first) = needs.classes.iter().next() {
        let home = editor.module().with_body(needs.flow.classes[first].home);
        let types: IndexSet<Type> = needs.classes.iter().map(|class| needs.flow.classes[class].ty).collect();
        editor.focus(home).rewrite(&RETYPE, [Fact::list(types)], |edit| retype_closures(edit, needs))?;
    }
    let mut continuations = Vec::new();
    for &(func, _) in functions {
        editor
            .focus(func)
            .rewrite(&SIGNATURE, facts![func], |edit| continuations.push(take_continuation(edit)))?;
    }
    let mut converter = Converter::new(checks);
    for (&(func, ref marking), onward) in functions.iter().zip(continuations) {
        let mut closures = Closures::plan(editor.focus(func), marking, onward.0);
        closures.place(editor, marking)?;
        converter.function(editor, marking, &mut closures, onward)?;
        closures.lift(editor)?;
    }
    entries.iter().try_for_each(|&(func, call)| converter.callback(editor.focus(func), call))
}

fn retype_closures(edit: &mut Rewrite, needs: &Needs) {
    Retyper::new(edit.module(), &needs.flow, |_| true).retype_all(edit, |edit, class, data| match data {
        TypeData::Fn { params, types } if needs.classes.contains(class) => {
            let onward = edit.intern(TypeData::procedure(types[params..].iter().copied()));
            TypeData::procedure(types[..params].iter().copied().chain([onward]))
        }
        other => other,
    });
}

/// Returns the continuation, and whether the function had results.
fn take_continuation(edit: &mut Rewrite) -> (Value, bool) {
    let (results, span, name) = (edit.func().results.clone(), edit.func().span, edit.name("k"));
    let ty = edit.intern(TypeData::procedure(results.iter().copied()));
    let onward = edit.new_value(&ValueData::new(name, ty, span), ty);
    edit.set_def(onward, Def::Argument);
    edit.update_signature(|params, results| {
        params.push(onward);
        results.clear();
    });
    (onward, !results.is_empty())
}
