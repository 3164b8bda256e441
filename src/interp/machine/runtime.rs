//! The runtime of code in continuation-passing style: closures, a stack of handlers and a trampoline.
//! It never cuts the call stack.

use super::effects::Words;
use super::{Frame, Machine};
use crate::interp::code::{Code, Control, Routine};
use crate::interp::heap::{Kind, Shape};
use crate::interp::{Trap, Trapped};
use crate::ir::{Func, Type};

/// A checked call that would be deeper than this above its trampoline waits for it instead.
const STACK_BUDGET: usize = 64;

// The fields of a fiber, which is one effect handler. Its clauses follow.
const PARENT: usize = 0;
const PARENT_TRAPS: usize = 1;
const ONWARD: usize = 2;
const ONWARD_TYPE: usize = 3;
const CLAUSES: usize = 4;

/// The lists are in the heap, and 0 when empty.
#[derive(Default)]
pub struct Runtime {
    /// The exception handlers of the current fiber.
    pub traps: u64,
    pub fiber: u64,
    /// A closure without parameters that the trampoline is to call next.
    pub pending: u64,
    /// What the callback will return.
    pub finished: Option<Vec<(Type, u64)>>,
    /// The depth of the innermost trampoline, and 0 outside any.
    trampoline: usize,
}

/// A trampoline's frame holds the traps, fiber and trampoline around it, its last continuation and an exception.
pub fn trampoline_routine() -> Routine {
    let again = Code::Jump { cost: 0, to: 0 };
    Routine {
        code: vec![Code::Control(Control::Bounce, 0), again, Code::Control(Control::Catch, 0), again],
        params: 4,
        frame_size: 5,
        references: vec![0, 1, 3, 4],
        lists: vec![0, 0],
        handlers: [(1, (2, 4))].into_iter().collect(),
        ..Routine::default()
    }
}

fn misuse(what: &str) -> Box<Trap> {
    Trap::fault(format!("the runtime is misused: {what}"))
}

impl<'r> Machine<'r> {
    pub(super) fn runtime(
        &mut self,
        stack: &mut Vec<u64>,
        frame: Frame<'r>,
        control: Control,
        args: Words,
    ) -> Trapped<Frame<'r>> {
        let func = &self.module[frame.func];
        let result = match control {
            Control::Checked(callee) => {
                let (callee, args) = callee.expand().map_or_else(
                    || self.saturate(args[0], &args[1..]),
                    |callee| Ok((callee, args.clone())),
                )?;
                if self.cps.trampoline == 0 || self.frames.len() < self.cps.trampoline + STACK_BUDGET {
                    let routine = self.routine(callee);
                    return self.enter(stack, frame, callee, routine, &args);
                }
                self.cps.pending = self.thunk_of(callee, &args);
                None
            }
            Control::Callback => {
                self.cps.pending = self.thunk(args[0], &args[1..])?;
                let outer = [
                    std::mem::take(&mut self.cps.traps),
                    std::mem::take(&mut self.cps.fiber),
                    self.cps.trampoline as u64,
                    args[1],
                ];
                self.cps.trampoline = self.frames.len() + 1;
                return self.enter(stack, frame, frame.func, self.trampoline, &outer);
            }
            Control::Bounce if self.cps.pending != 0 => {
                let next = std::mem::take(&mut self.cps.pending);
                return self.apply(stack, frame, next, &[]);
            }
            Control::Bounce => {
                let (types, values): (Vec<Type>, Words) = self
                    .cps
                    .finished
                    .take()
                    .ok_or_else(|| misuse("a callback ended without `finish`"))?
                    .into_iter()
                    .unzip();
                let (last, all) = self.saturate(stack[frame.base + 3], &values)?;
                if !self.module[last].param_types().skip(all.len() - values.len()).eq(types) {
                    return Err(misuse("`finish` got other types than its callback gives"));
                }
                self.close_trampoline(stack, frame);
                let caller = self.frames.pop().expect("a callback has a caller");
                return Ok(self.deliver(stack, caller, &values));
            }
            // An exception from direct code, or from the runtime, goes to the top trap all the same.
            Control::Catch if self.cps.traps != 0 => {
                self.cps.pending = self.unwind(stack[frame.base + 4])?;
                None
            }
            Control::Catch => {
                let exception = stack[frame.base + 4];
                self.close_trampoline(stack, frame);
                return self.raise(stack, frame, exception);
            }
            Control::Finish => {
                self.cps.finished =
                    Some(self.inst(frame).args.iter().map(|&arg| func.type_of(arg)).zip(args).collect());
                None
            }
            Control::PushTrap => {
                self.cps.traps = self.object(Kind::Tuple, [(args[0], true), (self.cps.traps, true)]);
                None
            }
            Control::PopTrap => self.pop_trap().map(|_| None)?,
            Control::Unwind if self.cps.traps == 0 => return self.raise(stack, frame, args[0]),
            Control::Unwind => Some(self.unwind(args[0])?),
            Control::Enter => {
                let onward_type = func.type_of(self.inst(frame).args[0]).id();
                let own = [
                    (self.cps.fiber, true),
                    (std::mem::take(&mut self.cps.traps), true),
                    (args[0], true),
                    (onward_type.into(), false),
                ];
                self.cps.fiber = self.object(
                    Kind::Tuple,
                    own.into_iter().chain(args[1..].iter().map(|&clause| (clause, true))),
                );
                None
            }
            Control::Leave => {
                let wanted = u64::from(func[self.inst(frame).results[0]].ty.id());
                let fiber = Some(self.cps.fiber)
                    .filter(|&fiber| fiber != 0 && self.heap.fields(fiber)[ONWARD_TYPE] == wanted);
                Some(self.leave_fiber(fiber.ok_or_else(|| misuse("`leave` has no `enter` of its type"))?))
            }
            Control::Capture(effect) => match self.capture(effect, args)? {
                None => return self.raise_own(stack, frame, 0),
                clause => clause,
            },
            Control::Reinstate => match self.take_once(args[0], Kind::Fibers)? {
                None => return self.raise_own(stack, frame, 1),
                Some(performer) => {
                    let [_, traps, innermost, outermost] = *self.heap.fields(args[0]) else {
                        unreachable!("`capture` made it")
                    };
                    for (field, now) in
                        [(PARENT, self.cps.fiber), (PARENT_TRAPS, self.cps.traps), (ONWARD, args[1])]
                    {
                        *self.heap.field(outermost, field) = now;
                    }
                    (self.cps.fiber, self.cps.traps) = (innermost, traps);
                    Some(performer)
                }
            },
            _ => unreachable!("the direct operations are handled before"),
        };
        Ok(self.deliver(stack, frame, result.as_slice()))
    }

    fn close_trampoline(&mut self, stack: &[u64], frame: Frame) {
        (self.cps.traps, self.cps.fiber, self.cps.trampoline) =
            (stack[frame.base], stack[frame.base + 1], stack[frame.base + 2] as usize);
    }

    /// The call of a closure, as a closure without parameters.
    fn thunk(&mut self, closure: u64, args: &[u64]) -> Trapped<u64> {
        self.saturate(closure, args).map(|(func, args)| self.thunk_of(func, &args))
    }

    fn thunk_of(&mut self, func: Func, args: &[u64]) -> u64 {
        let fields =
            self.module[func].param_types().map(|ty| (ty, self.module.types.is_object(ty))).collect();
        let shape =
            self.heap.shapes.insert_full(Shape { kind: Kind::Closure(func), fields, has_identity: false }).0;
        self.outcome.counters.allocations += 1;
        self.outcome.counters.words += args.len() as u64 + 1;
        self.heap.allocate(shape as u32, 1, args.iter().copied())
    }

    fn pop_trap(&mut self) -> Trapped<u64> {
        let top =
            Some(self.cps.traps).filter(|&top| top != 0).ok_or_else(|| misuse("there is no trap to pop"))?;
        self.cps.traps = self.heap.fields(top)[1];
        Ok(self.heap.fields(top)[0])
    }

    fn unwind(&mut self, exception: u64) -> Trapped<u64> {
        let handler = self.pop_trap()?;
        self.thunk(handler, &[exception])
    }

    /// Goes back to what was around the fiber, and returns its continuation.
    fn leave_fiber(&mut self, fiber: u64) -> u64 {
        let fields = self.heap.fields(fiber);
        (self.cps.fiber, self.cps.traps) = (fields[PARENT], fields[PARENT_TRAPS]);
        fields[ONWARD]
    }

    /// Takes the fibers up to the effect's handler into a continuation. Returns the call of its clause.
    fn capture(&mut self, effect: Func, mut args: Words) -> Trapped<Option<u64>> {
        let fibers = std::iter::successors(Some(self.cps.fiber), |&fiber| {
            (fiber != 0).then(|| self.heap.fields(fiber)[PARENT])
        });
        let found = fibers
            .take_while(|&fiber| fiber != 0)
            .find_map(|fiber| Some((fiber, self.clause_for(effect, &self.heap.fields(fiber)[CLAUSES..])?)));
        let Some((outermost, clause)) = found else { return Ok(None) };
        let performer = args.pop().expect("the continuation is last");
        args.push(self.object(
            Kind::Fibers,
            [performer, self.cps.traps, self.cps.fiber, outermost].map(|field| (field, true)),
        ));
        args.push(self.leave_fiber(outermost));
        self.thunk(clause, &args).map(Some)
    }
}
