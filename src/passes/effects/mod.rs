//! js_of_ocaml's partial CPS transform, which compiles effect handlers away by converting only what needs it.

mod blocks;
mod calls;
mod closures;
pub mod cps;
pub mod needs;
mod prepare;

pub use blocks::MARKED;

use crate::ir::*;
use crate::trace::Rewrite;

/// Declares a function with parameters named after `params`, and leaves the focus on it. Its one block only ends.
fn start_function(
    edit: &mut Rewrite,
    like: Name,
    params: &[ValueData],
    results: Vec<Type>,
    span: Span,
) -> (Func, Vec<Value>) {
    let id = edit.add_function(like, span);
    let params: Vec<Value> = params.iter().map(|param| edit.focus(id).new_value(param, param.ty)).collect();
    params.iter().for_each(|&param| edit.set_def(param, Def::Argument));
    edit.focus(id)
        .update_signature(|own_params, own_results| (*own_params, *own_results) = (params.clone(), results));
    (id, params)
}

/// A function whose body is what `body` inserts before its `ret`, which returns the operands that `body` gives.
fn helper(
    edit: &mut Rewrite,
    like: Name,
    (params, results): (&[Type], Vec<Type>),
    span: Span,
    body: impl FnOnce(&mut Rewrite, Inst, Vec<Operand>) -> Vec<Operand>,
) -> Func {
    let (home, name) = (edit.in_focus(), edit.name("x"));
    let params: Vec<ValueData> = params.iter().map(|&ty| ValueData::new(name, ty, span)).collect();
    let (id, params) = start_function(edit, like, &params, results, span);
    let end = edit.func().terminator(edit.func().entry());
    let returned = body(edit, end, params.into_iter().map(Operand::from).collect());
    edit.replace(end, InstData::new(Op::Ret, returned, span));
    edit.focus(home);
    id
}
