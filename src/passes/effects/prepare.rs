//! The steps before conversion. After each the program is still direct, and still right.

use super::needs::Needs;
use super::{helper, start_function};
use crate::analysis::{CallGraph, Cfg, Dominators, Loops};
use crate::facts;
use crate::ir::*;
use crate::passes::control::branches;
use crate::passes::inlining::copy_blocks;
use crate::passes::{Options, ssa};
use crate::trace::{Editor, Flow, Rewrite, Rule};

pub const PROMOTE: Rule = Rule::rewrite(
    "promote-vars",
    "The frame of {function} will not outlive a CPS call, so its vars become values that a closure can capture.",
);
pub const KEEP_SLOT: Rule =
    Rule::rewrite("keep-slot", "The frame will not outlive a CPS call, so {slot} takes memory that stays.");
pub const PLACEHOLDERS: Rule = Rule::rewrite(
    "placeholders",
    "A call cannot pass `undef` as a jump can, so each `undef` in {function} becomes a placeholder.",
);
pub const WHOLE_ENTRY: Rule = Rule::rewrite(
    "whole-entry",
    "{function} {why}, so its whole body moves to a function that will run in one callback.",
);
pub const OUTLINE: Rule = Rule::rewrite(
    "outline",
    "{inst} is at the top level, which stays direct, so it moves to a function that will run in a callback.",
);
pub const WRAP_EXTERN: Rule = Rule::rewrite(
    "wrap-extern",
    "{closure} must take a continuation, which an extern cannot, so it gets a function around it.",
);

/// The runtime calls these directly, so they stay direct.
pub fn is_entry(module: &Module, func: Func) -> bool {
    module[func].is_global() || module.func_name(func) == "main"
}

/// A function that must be converted, but that keeps to C's way of calling.
pub fn obstacle(module: &Module, needs: &Needs) -> Option<(Func, &'static str)> {
    let addressed = module.addressed();
    needs.functions.iter().find_map(|id| {
        let func = &module[id];
        let obstacles = [
            (addressed.contains(id), "a call through its address could not pass a continuation"),
            (func.variadic, "it is variadic, so a continuation has no place among its arguments"),
            (func.promises != Promises::default(), "calling a continuation would break its promises"),
        ];
        obstacles.into_iter().find_map(|(holds, why)| holds.then_some((id, why)))
    })
}

pub fn prepare(editor: &mut Editor, needs: &Needs, options: &Options) -> Flow {
    let module = editor.module();
    let graph = CallGraph::new(module);
    let has_work = |&func: &Func| {
        !is_entry(module, func)
            || !needs.calls_in(module, func).is_empty()
            || (!module[func].is_global() && !graph.mentions(func).is_empty())
    };
    let marked: Vec<Func> =
        module.funcs().filter(|&func| needs.functions.contains(func)).filter(has_work).collect();
    let externs = module
        .items()
        .filter(|&func| module[func].linkage == Linkage::Extern && module[func].role != Role::Effect);
    let of_externs: Vec<(Func, Inst)> = (externs.flat_map(|func| graph.mentions(func)).copied())
        .filter(|&(func, inst)| {
            matches!(module[func][inst].op, Op::Closure(_))
                && needs.takes_continuation(func, module[func][inst].results[0].into())
        })
        .collect();
    for (func, closure) in of_externs {
        editor.focus(func).rewrite(&WRAP_EXTERN, facts![closure], |edit| wrap_extern(edit, closure))?;
    }
    marked.iter().try_for_each(|&func| shed_frame(editor.focus(func), func))?;
    // A call of undef is now a call of a placeholder, which has a flow class.
    let needs = Needs::new(editor.module(), options);
    let entries = marked.into_iter().filter(|&func| is_entry(editor.module(), func));
    let entries: Vec<_> = entries.map(|func| (func, needs.calls_in(editor.module(), func))).collect();
    entries.into_iter().try_for_each(|(func, calls)| clear_entry(editor.focus(func), func, calls, &graph))
}

/// Leaves nothing in the frame that a closure could not capture.
fn shed_frame(editor: &mut Editor, id: Func) -> Flow {
    branches::remove_unreachable(editor)?;
    if editor.func().vars().next().is_some() {
        editor.rewrite(&PROMOTE, facts![id], ssa::promote_at_once)?;
    }
    let func = editor.func();
    let lasting = |inst: Inst| match func[inst].op {
        Op::Slot => Some((inst, Op::Keep)),
        Op::Cell => Some((inst, Op::KeepCell)),
        Op::Alloca => Some((inst, Op::KeepBytes)),
        _ => None,
    };
    for (slot, kept) in func.all_insts().filter_map(lasting).collect::<Vec<_>>() {
        editor.rewrite(&KEEP_SLOT, facts![slot], |edit| edit.update(slot, |data| data.op = kept))?;
    }
    let func = editor.func();
    let operands = func
        .all_insts()
        .flat_map(|inst| func[inst].operands().map(move |(slot, operand)| (inst, slot, operand)));
    let undefs: Vec<_> = operands.filter(|found| matches!(found.2, Operand::Undef(_))).collect();
    if undefs.is_empty() {
        return Ok(());
    }
    editor.rewrite(&PLACEHOLDERS, facts![id], |edit| {
        for (inst, slot, undef) in undefs {
            let placeholder = edit.compute_before(inst, Op::Placeholder, [], edit.func().type_of(undef));
            edit.set_operand(inst, slot, placeholder);
        }
    })
}

/// Leaves direct calls, outside loops, as the entry's only CPS instructions.
fn clear_entry(editor: &mut Editor, id: Func, mut calls: Vec<Inst>, graph: &CallGraph) -> Flow {
    let func = editor.func();

    let cfg = Cfg::new(func);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let in_loop = calls
        .iter()
        .any(|&call| func.block_of(call).is_some_and(|block| loops.around(block).next().is_some()));
    if !func.is_global() && (in_loop || !graph.mentions(id).is_empty()) {
        let why = if in_loop {
            "has a CPS call in a loop, where each turn would cost a callback"
        } else {
            "is also called by the program itself"
        };
        return editor.rewrite(&WHOLE_ENTRY, facts![id, why], |edit| move_body(edit, id, graph));
    }
    calls.retain(|&call| !matches!(func[call].op.inner(), Op::Call(_)));
    calls.into_iter().try_for_each(|call| editor.rewrite(&OUTLINE, facts![call], |edit| outline(edit, call)))
}

/// A function that passes its parameters to one instruction, and returns its results.
fn forwarder(
    edit: &mut Rewrite,
    like: Name,
    op: Op,
    (params, results): (&[Type], Vec<Type>),
    span: Span,
) -> Func {
    helper(edit, like, (params, results.clone()), span, |edit, end, args| {
        let values = edit.temporaries(&results, span);
        edit.insert_before(end, InstData::new(op, args, span).giving(values.iter().copied()));
        values.into_iter().map(Operand::from).collect()
    })
}

fn outline(edit: &mut Rewrite, inst: Inst) {
    let (func, data) = (edit.func(), edit.func()[inst].clone());
    let params: Vec<Type> = data.args.iter().map(|&arg| func.type_of(arg)).collect();
    let results = data.returned().iter().map(|&result| func[result].ty).collect();
    let outlined = forwarder(edit, func.name, data.op.inner(), (&params, results), data.span);
    edit.update(inst, |data| data.op = data.op.with_inner(Op::Call(outlined)));
}

fn wrap_extern(edit: &mut Rewrite, closure: Inst) {
    let (data, module) = (&edit.func()[closure], edit.module());
    let target = data.op.target().expect("a closure names a function");
    let (params, results): (Vec<Type>, _) =
        (module[target].param_types().collect(), module[target].results.clone());
    let wrapper = forwarder(edit, module[target].name, Op::Call(target), (&params, results), data.span);
    edit.update(closure, |data| data.op = Op::Closure(wrapper));
}

fn move_body(edit: &mut Rewrite, id: Func, graph: &CallGraph) {
    let func = edit.func();
    let (own, results, span, entry) = (func.params.clone(), func.results.clone(), func.span, func.entry());
    let (blocks, params): (Vec<Block>, Vec<ValueData>) =
        (func.blocks().collect(), own.iter().map(|&param| func[param].clone()).collect());
    let (moved, new_params) = start_function(edit, func.name, &params, results.clone(), span);
    for &(caller, inst) in graph.mentions(id) {
        if edit.module()[caller].block_of(inst).is_some() {
            edit.focus(caller)
                .update(inst, |data| data.op.target_mut().into_iter().for_each(|target| *target = moved));
        }
    }
    copy_blocks(edit.focus(moved), id, &blocks, own.iter().copied().zip(new_params).collect());
    edit.focus(id);
    blocks[1..].iter().for_each(|&block| edit.remove_block(block));
    while let Some(inst) = edit.func().last_inst(entry) {
        edit.remove(inst);
    }
    let values = edit.temporaries(&results, span);
    edit.insert(
        entry,
        None,
        InstData::new(Op::Call(moved), own.into_iter().map(Operand::from), span)
            .giving(values.iter().copied()),
    );
    edit.insert(entry, None, InstData::new(Op::Ret, values.into_iter().map(Operand::from), span));
}
