//! A function's call of itself becomes a jump to its start, if it only returns what that call gives.
//!
//! ```text
//! fn fact(n: i64) -> i64 {                     jump loop(n, 1)
//!   br eq(n, 0), base, more                  loop(n.1: i64, acc: i64):
//! base:                                        br eq(n.1, 0), base, more
//!   ret 1                              =>    base:
//! more:                                        ret mul(acc, 1)
//!   ret mul(n, call fact(sub(n, 1)))         more:
//! }                                            jump loop(sub(n.1, 1), mul(acc, n.1))
//! ```
//!
//! One associative and commutative operation may lie between the call and the return. An accumulator then
//! does it on the way in.

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "tail-recursion",
    summary: "Turns a function's calls of itself into a loop, where nothing is left to do after them.",
    idle: "No function calls itself as its last act.",
    helped_by: &["ssa", "copy-prop", "jump-thread", "inline"],
    lens: None,
    options: &[Setting::switch(
        "accumulate",
        "Also take calls whose result is added or multiplied on the way out.",
    )],
    rules: &[
        &TAIL_CALL,
        &ACCUMULATE,
        &STAYS,
        &WORK_REMAINS,
        &ROUNDS,
        &OTHER_RESULT,
        &OTHER_OPERATION,
        &FRAME,
    ],
    run: &[Work::EachFunction(run)],
};

const TAIL_CALL: Rule = Rule::rewrite(
    "tail-call",
    "After {calls}, {function} only returns what it got, so a jump back to its start does as well.",
);
const ACCUMULATE: Rule = Rule::rewrite(
    "accumulate",
    "After {calls}, {function} at most applies {op} to the result. The order of those does not matter, \
     so an accumulator gathers them first, and the function becomes a loop.",
);
const STAYS: Rule = Rule::remark("stays", "{call} stays a call: {reasons}.");
const WORK_REMAINS: Rule = Rule::remark("work-remains", "{inst} has to wait for it");
const ROUNDS: Rule = Rule::remark("rounds", "{inst} is on floats, which round differently in another order");
const OTHER_RESULT: Rule = Rule::remark("other-result", "{ret} does not return just what it gave");
const OTHER_OPERATION: Rule = Rule::remark("other-operation", "another call needs the accumulator for {op}");
const FRAME: Rule =
    Rule::remark("frame", "the function is `noinline` or variadic, so its calls must stay calls");

/// How many instructions may lie between a call and its return.
const FARTHEST_RETURN: usize = 32;

struct TailCall {
    call: Inst,
    /// The operation that is applied to the result, with its other operand.
    pending: Option<(Op, Operand)>,
    /// What follows the call in its block, but does not depend on it.
    independent: Vec<Inst>,
}

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let (id, func) = (editor.in_focus(), editor.func());
    let mut calls: Vec<Inst> = func.all_insts().filter(|&inst| func[inst].op == Op::Call(id)).collect();
    if calls.is_empty() {
        return Ok(());
    }
    let cfg = Cfg::new(func);
    calls.retain(|&call| func.block_of(call).is_some_and(|block| cfg.is_reachable(block)));
    let (mut tails, mut gathered) = (Vec::new(), None);
    for call in calls {
        let (tail, mut reasons) = follow(editor.module(), editor.func(), call, options.is_on("accumulate"));
        let op = tail.pending.map(|pending| pending.0);
        if let Some(other) = gathered.filter(|&other| op.is_some_and(|op| op != other)) {
            reasons.push(Reason::new(&OTHER_OPERATION, facts![other.name()]));
        }
        if editor.func().role == Role::NoInline || editor.func().variadic {
            reasons.push(Reason::new(&FRAME, []));
        }
        if reasons.is_empty() {
            gathered = gathered.or(op);
            tails.push(tail);
        } else {
            editor.note(&STAYS, facts![call, reasons]);
        }
    }
    if tails.is_empty() {
        return Ok(());
    }
    let facts = facts![Fact::list(tails.iter().map(|tail| tail.call)), id];
    let rule = if gathered.is_some() { &ACCUMULATE } else { &TAIL_CALL };
    editor.rewrite(rule, facts.into_iter().chain(gathered.map(|op| op.name().into())), |edit| {
        make_loop(edit, &tails, gathered)
    })
}

/// The value that leaves the other operand as it is, for an associative and commutative operation.
fn neutral(op: Op, ty: Type) -> Option<Const> {
    let number = match op {
        Op::Add | Op::Or | Op::Xor => 0,
        Op::Mul => 1,
        Op::And => -1,
        _ => return None,
    };
    Class::Bits.admits(ty).then(|| Const::int(ty, number))
}

/// Follows the results of a call to the return, through copies and jumps. Gives what is in the way too.
fn follow(module: &Module, func: &Function, call: Inst, accumulate: bool) -> (TailCall, Vec<Reason>) {
    let (mut tail, mut reasons) = (TailCall { call, pending: None, independent: Vec::new() }, Vec::new());
    // The names that stand for each result. `None` is for the other names that are assigned on the way.
    let mut carried: FxHashMap<Operand, Option<usize>> =
        func[call].results.iter().enumerate().map(|(index, &result)| (result.into(), Some(index))).collect();
    let mut inst = call;
    for _ in 0..FARTHEST_RETURN {
        inst = match &*func[inst].edges {
            [edge] => func.first_inst(edge.to),
            _ => func.next_inst(inst),
        }
        .expect("a block ends in a terminator");
        let (data, is_home) = (&func[inst], func.block_of(inst) == func.block_of(call));
        let result_in = |operand: &Operand| carried.get(operand).copied().flatten();
        let free: Vec<Operand> = data.args.iter().copied().filter(|arg| !carried.contains_key(arg)).collect();
        let combines = func.results.len() == 1
            && free.len() == 1
            && data.args.iter().any(|arg| result_in(arg).is_some());
        match data.op {
            Op::Ret | Op::End => {
                if !data.args.iter().map(result_in).eq((0..func.results.len()).map(Some)) {
                    reasons.push(Reason::new(&OTHER_RESULT, facts![inst]));
                }
                return (tail, reasons);
            }
            Op::Jump | Op::Fall => {
                let passed: Vec<_> = data.edges[0].args.iter().map(result_in).collect();
                carried.extend(func[data.edges[0].to].params.iter().map(|&param| param.into()).zip(passed));
            }
            Op::Copy if free.is_empty() => {
                _ = carried.insert(data.results[0].into(), result_in(&data.args[0]))
            }
            Op::Nop => {}
            _ if is_home
                && free.len() == data.args.len()
                && module.effect(func, data) == Effect::Pure
                && !data.results.iter().any(|&result| func.is_var(result)) =>
            {
                tail.independent.push(inst)
            }
            Op::Add | Op::Mul if combines && func.results[0].is_float() => {
                reasons.push(Reason::new(&ROUNDS, facts![inst]));
                carried.insert(data.results[0].into(), Some(0));
            }
            op if accumulate
                && combines
                && is_home
                && tail.pending.is_none()
                && neutral(op, func.results[0]).is_some() =>
            {
                tail.pending = Some((op, free[0]));
                carried.values_mut().for_each(|result| *result = None);
                carried.insert(data.results[0].into(), Some(0));
            }
            _ => break,
        }
    }
    let reason = Reason::new(&WORK_REMAINS, facts![inst]);
    let has_vars =
        func[inst].reads().chain(func[inst].results.iter().copied()).any(|value| func.is_var(value));
    reasons.push(if has_vars && func[inst].op.is_scalar() { reason.remedy("ssa") } else { reason });
    (tail, reasons)
}

fn make_loop(edit: &mut Rewrite, tails: &[TailCall], gathered: Option<Op>) {
    let (entry, span) = (edit.func().entry(), edit.func().span);
    let name = edit.name("loop");
    let head = edit.add_block(name, span, edit.func().next_block(entry));
    while let Some(inst) = edit.func().first_inst(entry) {
        edit.move_to(inst, head, None);
    }
    edit.insert(entry, None, InstData::new(Op::Fall, [], span).going([Edge::bare(head)]));
    // The operand of a pending operation may be a parameter, which is about to be renamed.
    let mut renamed: FxHashMap<Operand, Operand> = FxHashMap::default();
    for param in edit.func().params.clone() {
        let like = edit.func()[param].clone();
        let phi = edit.new_value(&like, like.ty);
        if like.def == Def::Var {
            edit.insert(head, edit.func().first_inst(head), InstData::copy(param, phi.into(), span));
        } else {
            edit.replace_uses(param, phi.into());
            renamed.insert(param.into(), phi.into());
        }
        edit.add_param(head, phi, param.into());
    }
    let accumulator = gathered.map(|op| {
        let ty = edit.func().results[0];
        let like = ValueData::new(edit.name("acc"), ty, span);
        let phi = edit.new_value(&like, ty);
        edit.add_param(head, phi, neutral(op, ty).expect("the operation was chosen so").into());
        (op, Operand::from(phi), ty)
    });
    for tail in tails {
        let mut args = edit.func()[tail.call].args.to_vec();
        let jump = cut_after(edit, tail);
        args.extend(accumulator.map(|(op, so_far, ty)| match tail.pending {
            Some((_, other)) => {
                edit.compute_before(jump, op, [so_far, *renamed.get(&other).unwrap_or(&other)], ty)
            }
            None => so_far,
        }));
        edit.replace(jump, InstData::jump(Edge { to: head, args }, edit.func()[jump].span));
    }
    let Some((op, so_far, ty)) = accumulator else { return };
    for ret in edit.func().all_insts().filter(|&inst| edit.func()[inst].op == Op::Ret).collect::<Vec<_>>() {
        let whole = edit.compute_before(ret, op, [so_far, edit.func()[ret].args[0]], ty);
        edit.set_operand(ret, Slot::arg(0), whole);
    }
}

/// Removes the call and all that waits for it in its block, but for the terminator, which it returns.
fn cut_after(edit: &mut Rewrite, tail: &TailCall) -> Inst {
    let mut inst = tail.call;
    while let Some(next) = edit.func().next_inst(inst) {
        if !tail.independent.contains(&inst) {
            edit.discard(inst);
        }
        inst = next;
    }
    inst
}
