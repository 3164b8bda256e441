//! Inlining into a `try`: whatever may raise in the copied body goes to the call's handler.

use super::bodies::inline_call;
use crate::ir::*;
use crate::trace::Rewrite;

/// Returns the copied instructions.
pub fn inline_tried_call(edit: &mut Rewrite, call: Inst, callee: Func) -> Vec<Inst> {
    let data = edit.func()[call].clone();
    let (block, exception) =
        (edit.func().block_of(call).expect("a call is in a block"), data.results_on(1)[0]);
    let handler = edit.add_block(edit.func()[data.edges[1].to].name, data.span, Some(data.edges[1].to));
    edit.replace(
        call,
        InstData::new(Op::Call(callee), data.args.clone(), data.span).giving(data.returned().iter().copied()),
    );
    edit.insert(block, None, InstData::jump(data.edges[0].clone(), data.span));
    edit.add_param(handler, exception, exception.into());
    edit.insert(handler, None, InstData::jump(data.edges[1].clone(), data.span));
    let copied = inline_call(edit, call, callee);
    for &inst in copied.iter().rev() {
        let InstData { op, args, span, .. } = edit.func()[inst].clone();
        match op.invoke() {
            Some(invoke) => catch(edit, inst, invoke, handler),
            None if op == Op::Raise => {
                edit.replace(inst, InstData::jump(Edge { to: handler, args: args.to_vec() }, span))
            }
            None => {}
        }
    }
    copied
}

fn catch(edit: &mut Rewrite, call: Inst, invoke: Invoke, handler: Block) {
    let (mut data, rest) = (edit.func()[call].clone(), edit.split_after(call));
    // A var is assigned only if the call returns.
    let first = edit.func().first_inst(rest);
    for result in &mut data.results {
        if edit.func().is_var(*result) {
            let var = std::mem::replace(
                result,
                edit.new_value(&edit.func()[*result].clone(), edit.func()[*result].ty),
            );
            edit.insert(rest, first, InstData::copy(var, (*result).into(), data.span));
        }
    }
    let like = edit.func()[edit.func()[handler].params[0]].clone();
    let (exception, landing) =
        (edit.new_value(&like, like.ty), edit.add_block(edit.func()[handler].name, data.span, Some(handler)));
    edit.insert(landing, None, InstData::jump(Edge { to: handler, args: vec![exception.into()] }, data.span));
    data.results.push(exception);
    edit.replace(
        call,
        InstData { op: Op::Try(invoke), ..data }.going([Edge::bare(rest), Edge::bare(landing)]),
    );
}
