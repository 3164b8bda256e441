//! Turns the calls, jumps, returns and raises of a converted function into tail calls.
//!
//! These calls use up stack. Depth is checked on CPS calls and on backward jumps only: without either,
//! a chain of them is no longer than the text.

use rustc_hash::FxHashMap;

use super::blocks::Marking;
use super::closures::Closures;
use super::helper;
use crate::facts;
use crate::ir::*;
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const CALL: Rule = Rule::rewrite(
    "cps-call",
    "{call} gets {continuation} as its continuation, and becomes a tail call {check}.",
);
pub const TRY: Rule = Rule::rewrite(
    "cps-try",
    "{call} pushes {handler} as a trap, and gets {continuation}, which pops it, as its continuation. It becomes a tail call {check}.",
);
pub const JUMP: Rule = Rule::rewrite(
    "jump-to-call",
    "The edge {edge} goes {direction} to a marked block, so it becomes a call {check}.",
);
pub const RETURN: Rule = Rule::rewrite("return", "{ret} becomes a call of the continuation {continuation}.");
pub const RAISE: Rule =
    Rule::rewrite("raise", "{raise} becomes a call of the handler on top of the runtime's stack.");
pub const CALLBACK: Rule = Rule::rewrite(
    "callback",
    "{call} is at the top level, which stays direct, so it runs in a callback that waits for its result.",
);

/// Holds the small functions that converted code shares, by the type that each is for.
#[derive(Default)]
pub struct Converter {
    checks: bool,
    leavers: FxHashMap<Type, Func>,
    finishers: FxHashMap<Type, Func>,
}

fn last_param(edit: &Rewrite, closure: Type) -> Type {
    *edit.module().types.signature(closure).and_then(|types| types.0.last()).expect("it takes a continuation")
}

impl Converter {
    pub fn new(checks: bool) -> Self {
        Self { checks, ..Self::default() }
    }

    fn tail(&self, op: Op, checked: bool) -> Op {
        op.invoke().filter(|_| checked && self.checks).map_or(op, Op::Checked)
    }

    fn check(&self, wanted: bool) -> &'static str {
        if wanted && self.checks { "with a stack check" } else { "without a stack check" }
    }

    pub fn function(
        &mut self,
        editor: &mut Editor,
        marking: &Marking,
        closures: &mut Closures,
        (onward, returns): (Value, bool),
    ) -> Flow {
        for &block in marking.cfg.rpo() {
            let end = editor.func().terminator(block);
            let data = editor.func()[end].clone();
            let closure = |edge: usize| data.edges.get(edge).map_or(onward, |edge| closures.values[&edge.to]);
            let ending = |edit: &mut Rewrite, op, args: Vec<Operand>| {
                edit.insert_before(end, InstData::new(op, args, data.span));
                edit.replace(end, InstData::new(Op::Ret, [], data.span));
            };
            match (marking.calls.get(&block).copied(), data.op) {
                (Some(call), Op::Try(_)) => {
                    editor.rewrite(&TRY, facts![call, closure(1), closure(0), self.check(true)], |edit| {
                        edit.insert_before(end, InstData::new(Op::PushTrap, [closure(1).into()], data.span));
                        let normal = data.edges[0].to;
                        edit.insert(
                            normal,
                            edit.func().first_inst(normal),
                            InstData::new(Op::PopTrap, [], data.span),
                        );
                        let (op, args) = self.call(edit, end, &data, closure(0));
                        ending(edit, op, args);
                    })?
                }
                (Some(call), _) => {
                    editor.rewrite(&CALL, facts![call, closure(0), self.check(true)], |edit| {
                        let (op, args) = self.call(edit, end, &edit.func()[call].clone(), closure(0));
                        edit.remove(call);
                        ending(edit, op, args);
                    })?
                }
                (_, Op::Ret | Op::End) => editor.rewrite(&RETURN, facts![end, onward], |edit| {
                    match data.op == Op::End && returns {
                        true => edit.replace(end, InstData::new(Op::Unreachable, [], data.span)),
                        false => ending(
                            edit,
                            Op::Apply,
                            [onward.into()].into_iter().chain(data.args.iter().copied()).collect(),
                        ),
                    }
                })?,
                (_, Op::Raise) => editor.rewrite(&RAISE, facts![end], |edit| {
                    let handler = thunk(edit, end, Op::Unwind, data.args.to_vec());
                    ending(edit, Op::Apply, vec![handler]);
                })?,
                _ => self.jumps(editor, marking, closures, block)?,
            }
        }
        Ok(())
    }

    fn jumps(&self, editor: &mut Editor, marking: &Marking, closures: &mut Closures, block: Block) -> Flow {
        let end = editor.func().terminator(block);
        let InstData { op, edges, span, .. } = editor.func()[end].clone();
        for (index, edge) in (0..).zip(edges).filter(|(_, edge)| marking.marked.contains(edge.to)) {
            let backward = marking.cfg.rpo_number(edge.to) <= marking.cfg.rpo_number(block);
            let facts = facts![
                Fact::Edge(block, edge.to),
                if backward { "back" } else { "forward" },
                self.check(backward)
            ];
            editor.rewrite(&JUMP, facts, |edit| {
                let (ret, mut last) = (InstData::new(Op::Ret, [], span), end);
                if op.is_jump() {
                    edit.replace(end, ret);
                } else {
                    let stub = edit.add_block(edit.func()[edge.to].name, span, edit.func().next_block(block));
                    closures.owners[stub] = closures.owners[block];
                    edit.set_edge(end, index, Edge::bare(stub));
                    last = edit.insert(stub, None, ret);
                }
                let args = [closures.values[&edge.to].into()].into_iter().chain(edge.args);
                edit.insert_before(last, InstData::new(self.tail(Op::Apply, backward), args, span));
            })?;
        }
        Ok(())
    }

    /// Inserts what the runtime must do first, and returns the tail call.
    fn call(&mut self, edit: &mut Rewrite, end: Inst, call: &InstData, onward: Value) -> (Op, Vec<Operand>) {
        let (args, span) = (&call.args, call.span);
        let with_onward = || args.iter().copied().chain([onward.into()]).collect();
        let applied = match call.op.inner() {
            op @ (Op::Call(_) | Op::Apply) => return (self.tail(op, true), with_onward()),
            Op::Perform(effect) => vec![thunk(edit, end, Op::Capture(effect), with_onward())],
            Op::Handle => {
                edit.insert_before(
                    end,
                    InstData::new(
                        Op::Enter,
                        [onward.into()].into_iter().chain(args[3..].iter().copied()),
                        span,
                    ),
                );
                let trap = self.leaving(edit, end, args[2]);
                edit.insert_before(end, InstData::new(Op::PushTrap, [trap], span));
                vec![args[0], self.leaving(edit, end, args[1])]
            }
            op => {
                let (takes, _) =
                    edit.module().types.continuation(edit.func().type_of(args[0])).expect("it resumes one");
                let ty = edit.intern(TypeData::procedure([takes]));
                let performer = edit.compute_before(end, Op::Reinstate, [args[0], onward.into()], ty);
                if op == Op::Resume {
                    vec![performer, args[1]]
                } else {
                    vec![thunk(edit, end, Op::Unwind, vec![args[1]])]
                }
            }
        };
        (self.tail(Op::Apply, true), applied)
    }

    /// A continuation that leaves the handler, and then calls its closure for values or for exceptions.
    fn leaving(&mut self, edit: &mut Rewrite, end: Inst, closure: Operand) -> Operand {
        let (ty, span, apply) =
            (edit.func().type_of(closure), edit.func()[end].span, self.tail(Op::Apply, true));
        let (taken, onward) = (edit.module().types[ty].parts()[0], last_param(edit, ty));
        let leaver = *self.leavers.entry(ty).or_insert_with(|| {
            let name = edit.name("leave_handler");
            helper(edit, name, (&[ty, taken], Vec::new()), span, |edit, ret, mut args| {
                args.push(edit.compute_before(ret, Op::Leave, [], onward));
                edit.insert_before(ret, InstData::new(apply, args, span));
                Vec::new()
            })
        });
        let continuation = edit.intern(TypeData::procedure([taken]));
        edit.compute_before(end, Op::Closure(leaver), [closure], continuation)
    }

    pub fn callback(&mut self, editor: &mut Editor, call: Inst) -> Flow {
        editor.rewrite(&CALLBACK, facts![call], |edit| {
            let InstData { op, args, span, .. } = edit.func()[call].clone();
            let callee = op.target().expect("the other calls were outlined");
            let onward = edit.module()[callee].param_types().last().expect("it takes a continuation");
            let finisher = *self.finishers.entry(onward).or_insert_with(|| {
                let (name, results) = (edit.name("finish"), edit.module().types[onward].parts());
                helper(edit, name, (&results, Vec::new()), span, |edit, ret, args| {
                    edit.insert_before(ret, InstData::new(Op::Finish, args, span));
                    Vec::new()
                })
            });
            let ty = edit.intern(TypeData::procedure([onward]));
            let closures = [
                edit.compute_before(call, Op::Closure(callee), args, ty),
                edit.compute_before(call, Op::Closure(finisher), [], onward),
            ];
            edit.update(call, |data| (data.op, data.args) = (op.with_inner(Op::Callback), closures.into()));
        })
    }
}

/// An operation of the runtime that gives the call to make next.
fn thunk(edit: &mut Rewrite, end: Inst, op: Op, args: Vec<Operand>) -> Operand {
    let ty = edit.intern(TypeData::procedure([]));
    edit.compute_before(end, op, args, ty)
}
