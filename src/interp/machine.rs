//! The loop that runs register code.

use std::cell::OnceCell;

use cranelift_entity::PrimaryMap;

use super::code::*;
use super::compile::compile;
use super::memory::Memory;
use super::show::show;
use super::{Cause, Counters, Limits, Outcome, Stop, Trap, Trapped};
use crate::ir::*;
use crate::words::{count, grouped};

/// The arguments must fit the function's parameters.
pub fn run(module: &Module, entry: Func, arguments: &[Const], limits: Limits) -> Outcome {
    let routines = module.funcs().map(|_| OnceCell::new()).collect();
    let mut machine = Machine {
        module,
        routines: &routines,
        limits,
        memory: Memory::new(limits.heap),
        frames: Vec::new(),
        slots: Vec::new(),
        allocating: 0,
        outcome: Outcome {
            output: String::new(),
            result: None,
            counters: Counters { max_depth: 1, ..Counters::default() },
            stop: None,
            shows_address: false,
        },
    };
    let stop = match machine.execute(entry, arguments) {
        Ok(()) => machine.leak(),
        Err(trap) => Some(machine.locate(*trap)),
    };
    Outcome { stop, ..machine.outcome }
}

/// A call that waits for its callee, or the one that trapped.
#[derive(Clone, Copy)]
struct Frame<'r> {
    func: Func,
    routine: &'r Routine,
    /// The code after the one that it is at.
    pc: usize,
    base: usize,
}

struct Machine<'r> {
    module: &'r Module,
    routines: &'r PrimaryMap<Func, OnceCell<Routine>>,
    limits: Limits,
    memory: Memory,
    frames: Vec<Frame<'r>>,
    /// Each live stack slot, with the depth of the call that owns it.
    slots: Vec<(usize, u64)>,
    /// Fuel that went into clearing large allocations, and not into instructions.
    allocating: u64,
    outcome: Outcome,
}

impl<'r> Machine<'r> {
    fn routine(&self, func: Func) -> &'r Routine {
        self.routines[func].get_or_init(|| compile(&self.module[func]))
    }

    fn execute(&mut self, entry: Func, arguments: &[Const]) -> Trapped<()> {
        let mut frame = Frame { func: entry, routine: self.routine(entry), pc: 0, base: 0 };
        let mut stack = frame.routine.preset.clone();
        stack.extend(arguments.iter().map(|argument| argument.bits));
        stack.resize(frame.routine.frame_size, 0);
        let full_tank = self.limits.fuel.min(i64::MAX as u64) as i64;
        let mut fuel = full_tank;
        let (mut code, mut pc, mut regs) = (&frame.routine.code[..], 0, &mut stack[..]);

        let ended = 'run: loop {
            macro_rules! attempt {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(trap) => break 'run Err(trap),
                    }
                };
            }
            macro_rules! charge {
                ($cost:expr) => {{
                    fuel -= $cost as i64;
                    if fuel < 0 {
                        break 'run Err(self.out_of_fuel());
                    }
                }};
            }
            macro_rules! reg {
                ($reg:expr) => {
                    regs[$reg as usize]
                };
            }
            macro_rules! compute {
                ($op:expr, $ty:expr, $to:expr, $regs:expr) => {
                    reg!($regs.0) =
                        attempt!(evaluate($op, $ty, $to, reg!($regs.1), reg!($regs.2)).map_err(Trap::fault))
                };
            }
            macro_rules! dispatch {
                ($($hot:ident $op:ident $ty:ident),*) => { match code[pc - 1] {
                    $(Code::$hot(at) => compute!(Op::$op, Type::$ty, Type::$ty, at),)*
                    Code::Evaluate(index, at) => {
                        let (op, ty, to) = frame.routine.operations[index as usize];
                        reg!(at.0) = attempt!(evaluate_any(op, ty, to, reg!(at.1), reg!(at.2)));
                    }
                    Code::Move { to, from } => reg!(to) = reg!(from),
                    Code::MoveIf { to, from, test } => reg!(to) = if reg!(test) != 0 { reg!(from) } else { reg!(to) },
                    Code::MoveFlag { to, from } => reg!(to) = reg!(from) | ASSIGNED,
                    Code::Check { flag, bit, operand } => {
                        if reg!(flag) & u64::from(bit) == 0 {
                            break 'run Err(self.no_value(Frame { pc, ..frame }, operand, reg!(flag)));
                        }
                    }
                    Code::Allocate { to, size, on_stack } => {
                        let size = reg!(size);
                        reg!(to) = attempt!(self.allocate(Frame { pc, ..frame }, size, on_stack));
                        self.allocating += size / 16;
                        charge!(size / 16);
                    }
                    Code::Offset(at) => reg!(at.0) = attempt!(self.memory.offset(reg!(at.1), reg!(at.2) as i64)),
                    Code::Load { to, pointer } => reg!(to) = attempt!(self.memory.load(reg!(pointer))),
                    Code::Store { pointer, from } => attempt!(self.memory.store(reg!(pointer), reg!(from))),
                    Code::Free { pointer } => attempt!(self.memory.free(reg!(pointer))),
                    Code::Print { from, ty, spaced } => self.print(ty, reg!(from), spaced),
                    Code::EndLine => attempt!(self.end_line()),
                    Code::Charge { cost } => charge!(cost),
                    Code::Jump { cost, to } => {
                        charge!(cost);
                        pc = to as usize;
                    }
                    Code::Branch { cost, test, then, otherwise } => {
                        charge!(cost);
                        // A jump that the processor can predict is faster here than a conditional move.
                        if reg!(test) != 0 {
                            pc = then as usize;
                        } else {
                            std::hint::cold_path();
                            pc = otherwise as usize;
                        }
                    }
                    Code::Switch { cost, test, table, otherwise } => {
                        charge!(cost);
                        let arms = &frame.routine.tables[table as usize];
                        let found = arms.binary_search_by_key(&reg!(test), |arm| arm.0);
                        pc = found.map_or(otherwise, |index| arms[index].1) as usize;
                    }
                    Code::Call { callee, list, .. } => {
                        frame = attempt!(self.call(&mut stack, Frame { pc, ..frame }, callee, list));
                        (code, pc, regs) = (&frame.routine.code, 0, &mut stack[frame.base..]);
                    }
                    Code::Return { cost, list, count } => {
                        charge!(cost);
                        let values = &frame.routine.lists[list as usize..][..count as usize];
                        let Some(caller) = self.leave(&mut stack, frame, values) else { break 'run Ok(()) };
                        frame = caller;
                        (code, pc, regs) = (&frame.routine.code, frame.pc, &mut stack[frame.base..]);
                    }
                    Code::Fail => break 'run Err(self.dead_end(Frame { pc, ..frame })),
                }};
            }
            pc += 1;
            with_hot_operations!(dispatch);
        };
        self.outcome.counters.executed = (full_tank - fuel) as u64 - self.allocating;
        self.frames.push(Frame { pc, ..frame });
        ended
    }

    #[inline]
    fn call(&mut self, stack: &mut Vec<u64>, caller: Frame<'r>, func: Func, list: u32) -> Trapped<Frame<'r>> {
        const FRAME_WORDS: usize = 4;
        let (routine, base) = (self.routine(func), caller.base + caller.routine.frame_size);
        let top = base + routine.frame_size;
        if top + FRAME_WORDS * self.frames.len() > self.limits.stack {
            return Err(Trap::limit("call stack", self.limits.stack >> 17));
        }
        if top > stack.len() {
            stack.resize(top, 0);
        }
        let (below, own) = stack.split_at_mut(base);
        let (preset, params) = own.split_at_mut(routine.preset.len());
        preset.copy_from_slice(&routine.preset);
        for (param, &arg) in params.iter_mut().zip(&caller.routine.lists[list as usize..][..routine.params]) {
            *param = below[caller.base + arg as usize];
        }
        self.frames.push(caller);
        let deepest = &mut self.outcome.counters.max_depth;
        *deepest = (self.frames.len() as u64 + 1).max(*deepest);
        Ok(Frame { func, routine, pc: 0, base })
    }

    /// Hands the values to the caller, and returns it.
    #[inline]
    fn leave(&mut self, stack: &mut [u64], callee: Frame, values: &[Reg]) -> Option<Frame<'r>> {
        let depth = self.frames.len();
        while let Some((_, slot)) = self.slots.pop_if(|slot| slot.0 == depth) {
            self.memory.release(slot);
        }
        let Some(caller) = self.frames.pop() else {
            self.set_result(callee.func, values.iter().map(|&value| stack[value as usize]));
            return None;
        };
        if let Code::Call { list, results, .. } = caller.routine.code[caller.pc - 1] {
            let results = &caller.routine.lists[list as usize + callee.routine.params..][..results as usize];
            for (&result, &value) in results.iter().zip(values) {
                stack[caller.base + result as usize] = stack[callee.base + value as usize];
            }
        }
        Some(caller)
    }

    fn set_result(&mut self, func: Func, values: impl Iterator<Item = u64>) {
        let printed = self.outcome.output.len();
        for (index, (&ty, bits)) in self.module[func].results.iter().zip(values).enumerate() {
            self.print(ty, bits, index > 0);
        }
        self.outcome.result =
            Some(self.outcome.output.split_off(printed)).filter(|result| !result.is_empty());
    }

    #[inline(never)]
    fn allocate(&mut self, frame: Frame, size: u64, on_stack: bool) -> Trapped<u64> {
        let pointer = self.memory.allocate(size as i64, on_stack, self.inst(frame).span)?;
        if on_stack {
            self.slots.push((self.frames.len(), pointer));
        } else {
            self.outcome.counters.allocations += 1;
            self.outcome.counters.words += size;
        }
        Ok(pointer)
    }

    #[inline(never)]
    fn print(&mut self, ty: Type, bits: u64, spaced: bool) {
        self.outcome.output.extend(spaced.then_some(' '));
        self.outcome.shows_address |= self.module.types.pointee(ty).is_some();
        show(&mut self.outcome.output, ty, bits);
    }

    fn end_line(&mut self) -> Trapped<()> {
        self.outcome.output.push('\n');
        if self.outcome.output.len() > self.limits.output {
            return Err(Trap::limit("output", self.limits.output >> 20));
        }
        Ok(())
    }
}

#[inline(never)]
fn evaluate_any(op: Op, ty: Type, to: Type, a: u64, b: u64) -> Trapped<u64> {
    evaluate(op, ty, to, a, b).map_err(Trap::fault)
}

/// Explaining why a run stopped.
impl<'r> Machine<'r> {
    fn inst(&self, frame: Frame) -> &'r InstData {
        &self.module[frame.func][frame.routine.origins[frame.pc - 1]]
    }

    #[cold]
    fn out_of_fuel(&self) -> Box<Trap> {
        Box::new(Trap(
            Cause::Limit,
            format!("the run used up its fuel of {} instructions", grouped(self.limits.fuel)),
        ))
    }

    #[cold]
    fn no_value(&self, frame: Frame, operand: u32, flag: u64) -> Box<Trap> {
        let inst = self.inst(frame);
        let Some(value) = inst.args[operand as usize].value() else {
            return Trap::fault(format!("`{}` uses undef", inst.op.name()));
        };
        let name = self.module.names.show(self.module[frame.func][value].name);
        Trap::fault(match (flag & ASSIGNED, inst.op) {
            (0, Op::Get) => format!("`get` runs before any `set` of `{name}`"),
            (0, _) => format!("`{name}` is read before it is assigned"),
            _ => format!("`{}` uses `{name}`, which is undef", inst.op.name()),
        })
    }

    #[cold]
    fn dead_end(&self, frame: Frame) -> Box<Trap> {
        Trap::fault(match self.inst(frame).op {
            Op::End => format!("`{}` ends without returning its result", self.module.func_name(frame.func)),
            _ => "the run reached `unreachable`".into(),
        })
    }

    fn locate(&mut self, Trap(cause, message): Trap) -> Stop {
        // Blocks are charged at their ends, so add what each unfinished one has run.
        for frame in self.frames.iter().filter(|_| cause == Cause::Fault) {
            let func = &self.module[frame.func];
            let done = std::iter::successors(Some(frame.routine.origins[frame.pc - 1]), |&inst| {
                func.prev_inst(inst)
            });
            self.outcome.counters.executed += done.map(|inst| u64::from(func.cost(inst))).sum::<u64>();
        }
        let trapped = *self.frames.last().expect("the frame that trapped was saved");
        let span = Some(self.inst(trapped).span).filter(|span| !span.is_empty());
        let help = (cause == Cause::Limit).then(|| "if the program should end, try smaller arguments".into());
        let diagnostic =
            Diagnostic::new(span.unwrap_or(self.module[trapped.func].span), message).maybe_help(help);
        Stop { cause, diagnostic }
    }

    fn leak(&self) -> Option<Stop> {
        let message = match self.memory.leaks().count() {
            1 => "this allocation is never freed".into(),
            many => format!("{} are never freed, among them one made here", count(many, "allocation")),
        };
        Some(Stop { cause: Cause::Leak, diagnostic: Diagnostic::new(self.memory.leaks().next()?, message) })
    }
}
