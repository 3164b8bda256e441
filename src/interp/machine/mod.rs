//! Runs register code: calls, and the other codes that `plain.rs` leaves.

mod buffers;
mod bytes;
mod effects;
mod library;
mod objects;
mod places;
mod plain;
mod runtime;
mod start;
mod stops;
mod watch;

use std::cell::OnceCell;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

pub use start::{generate, run, run_with, watch};
pub use watch::Watch;

use super::bytes::Bytes;
use super::code::*;
use super::compile::{Mode, compile};
use super::heap::{Heap, Kind};
use super::memory::Memory;
use super::show::show;
use super::{Inputs, Limits, Outcome, Trap, Trapped, libc};
use crate::ir::*;

/// A call that waits for its callee, or the one that trapped.
#[derive(Clone, Copy)]
pub struct Frame<'r> {
    func: Func,
    routine: &'r Routine,
    /// The code after the one that it is at.
    pc: usize,
    base: usize,
}

/// Memory that ends with the call that made it.
#[derive(Clone, Copy)]
enum Local {
    Cells(u64),
    Bytes(u64),
}

/// What a frame costs against the limit of the stack, besides its registers.
const FRAME_WORDS: usize = 4;

impl<'r> Frame<'r> {
    /// The registers for the results of the code that it waits at.
    #[inline(always)]
    fn results(self) -> &'r [Reg] {
        match self.routine.code[self.pc - 1] {
            Code::Call { list, .. }
            | Code::Apply { list, .. }
            | Code::CallLoosely { list, .. }
            | Code::Control(_, list) => self.routine.counted_list(list),
            _ => &[],
        }
    }
}

struct Machine<'r> {
    module: &'r Module,
    routines: &'r PrimaryMap<Func, OnceCell<Routine>>,
    limits: Limits,
    memory: Memory,
    bytes: Bytes<'r>,
    frames: Vec<Frame<'r>>,
    /// Each live stack slot, with the depth of the call that owns it.
    slots: Vec<(usize, Local)>,
    has_control: bool,
    /// Room enough for any call that is saved as a closure, in words.
    widest_call: u64,
    handler: &'r Routine,
    trampoline: &'r Routine,
    /// The continuations of direct code that were not resumed yet. One that is dropped stays here.
    segments: Vec<Option<effects::Segment<'r>>>,
    free_segments: Vec<usize>,
    captured_words: usize,
    cps: runtime::Runtime,
    heap: Heap,
    globals: SecondaryMap<Func, Option<u64>>,
    random: u64,
    /// Fuel that went into large allocations and comparisons, and not into instructions.
    extra_work: u64,
    libc: libc::State,
    /// The `qsort` that is under way at each depth of the stack.
    sorts: FxHashMap<usize, libc::Sort>,
    /// For each key that a `jmp_buf` may hold, the frame that called `setjmp`, and its depth.
    jump_points: FxHashMap<u64, (usize, Frame<'r>)>,
    /// The addresses of those in the inputs.
    buffers: Vec<u64>,
    /// In a trial run, the inputs as far as they are generated.
    trial: Option<Inputs>,
    watch: Option<Watch>,
    outcome: Outcome,
}

/// Defines `attempt!`, `charge!` and `reg!` for a loop over codes, which a trap leaves by the label `$run`.
#[rustfmt::skip] // It would indent the inner macros further on every run.
macro_rules! define_shorthands {
    ($run:lifetime, $machine:ident, $regs:ident, $fuel:ident) => {
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(trap) => break $run Err(trap),
                }
            };
        }
        macro_rules! charge {
            ($cost:expr) => {{
                $fuel -= $cost as i64;
                if $fuel < 0 {
                    break $run Err($machine.out_of_fuel());
                }
            }};
        }
        macro_rules! reg {
            ($reg:expr) => {
                $regs[$reg as usize]
            };
        }
    };
}
use define_shorthands;

impl<'r> Machine<'r> {
    fn routine(&mut self, func: Func) -> &'r Routine {
        self.routines[func].get_or_init(|| {
            let mode = Mode {
                has_control: self.has_control,
                is_trial: self.trial.is_some(),
                is_watched: self.watch.is_some(),
                checks_copies: self.limits.checks_copies,
            };
            compile(self.module, func, &mut self.heap.shapes, mode)
        })
    }

    fn execute(&mut self, entry: Func, arguments: &[u64]) -> Trapped<Vec<u64>> {
        let mut frame = Frame { func: entry, routine: self.routine(entry), pc: 0, base: 0 };
        let mut stack = frame.routine.preset.clone();
        stack.extend(arguments);
        stack.resize(frame.routine.frame_size, 0);
        let full_tank = self.limits.fuel.min(i64::MAX as u64) as i64;
        let mut fuel = full_tank - (self.outcome.counters.executed + self.extra_work) as i64;
        let (mut pc, mut regs) = (0, &mut stack[..]);

        let ended = 'run: loop {
            define_shorthands!('run, self, regs, fuel);
            macro_rules! charge_extra {
                ($work:expr) => {{
                    let work = $work;
                    self.extra_work += work;
                    charge!(work);
                }};
            }
            attempt!(self.run_plain(frame.routine, regs, &mut pc, &mut fuel));
            match frame.routine.code[pc - 1] {
                Code::Check { flag, bit, operand } => {
                    if reg!(flag) & u64::from(bit) == 0 {
                        break 'run Err(self.no_value(Frame { pc, ..frame }, operand, reg!(flag)));
                    }
                }
                Code::Allocate { to, size, on_stack, kept } => {
                    let size = reg!(size);
                    reg!(to) = attempt!(self.allocate(Frame { pc, ..frame }, size, on_stack, kept));
                    charge_extra!(size / 16);
                }
                Code::Free { pointer } => attempt!(self.memory.free(reg!(pointer))),
                Code::Alloca { to, size, kept } => {
                    let size = reg!(size);
                    reg!(to) = attempt!(self.alloca(size, kept));
                    charge_extra!(size / 128);
                }
                Code::LoadBytes { ty, to, pointer } => reg!(to) = attempt!(self.load(ty, reg!(pointer))),
                Code::StoreBytes { ty, pointer, from } => attempt!(self.store(ty, reg!(pointer), reg!(from))),
                Code::CallLoosely { call, .. } => {
                    frame = attempt!(self.call_loosely(&mut stack, Frame { pc, ..frame }, call));
                    (pc, regs) = (0, &mut stack[frame.base..]);
                }
                Code::Print { from, ty, spaced } => attempt!(self.print(ty, reg!(from), spaced)),
                Code::EndLine => attempt!(self.end_line()),
                Code::Make { how, to, shape, list } => {
                    let (object, words) = attempt!(self.make(&mut stack, frame, how, shape, list));
                    regs = &mut stack[frame.base..];
                    reg!(to) = object;
                    charge_extra!(words / 16);
                }
                Code::CheckTag { object, ctor } => {
                    if self.heap.tag(reg!(object)) != ctor.tag() {
                        break 'run Err(self.wrong_ctor(reg!(object), ctor));
                    }
                }
                Code::Weak { only_ask, to, weak } => reg!(to) = attempt!(self.weak(reg!(weak), only_ask)),
                Code::Equal(at) => {
                    let (equal, work) = attempt!(self.heap.equal(reg!(at.1), reg!(at.2)));
                    reg!(at.0) = equal.into();
                    charge_extra!(work);
                }
                Code::Place(at) => {
                    charge_extra!(attempt!(self.place(&mut stack, Frame { pc, ..frame }, at)));
                    regs = &mut stack[frame.base..];
                }
                Code::Global { to, global } => {
                    reg!(to) = attempt!(self.globals[global].ok_or_else(|| self.unset_global(global)));
                }
                Code::SetGlobal { global, from } => self.globals[global] = Some(reg!(from)),
                Code::Draw { to, below } => regs[to as usize] = self.draw(below.into()),
                Code::Native(native) => {
                    charge_extra!(attempt!(self.native(&mut stack, frame, native)));
                    regs = &mut stack[frame.base..];
                }
                Code::Library => {
                    let work;
                    (frame, work) = attempt!(self.library(&mut stack, Frame { pc, ..frame }));
                    (pc, regs) = (frame.pc, &mut stack[frame.base..]);
                    charge_extra!(work);
                }
                Code::Control(control, list) => {
                    frame = attempt!(self.control(&mut stack, Frame { pc, ..frame }, control, list));
                    (pc, regs) = (frame.pc, &mut stack[frame.base..]);
                }
                Code::CheckObject(object) => {
                    if reg!(object) == 0 {
                        break 'run Err(Trap::fault("this uses a placeholder, which stands for undef"));
                    }
                }
                Code::Tick { enters_block } => attempt!(self.tick(Frame { pc, ..frame }, regs, enters_block)),
                Code::Call { callee, list } => {
                    frame = attempt!(self.call(&mut stack, Frame { pc, ..frame }, callee, None, list));
                    (pc, regs) = (0, &mut stack[frame.base..]);
                }
                Code::Apply { closure, list } => {
                    let closure = reg!(closure);
                    let Kind::Closure(callee) = self.heap.shape(closure).kind else {
                        unreachable!("it was verified")
                    };
                    frame =
                        attempt!(self.call(&mut stack, Frame { pc, ..frame }, callee, Some(closure), list));
                    (pc, regs) = (0, &mut stack[frame.base..]);
                }
                Code::Return { cost, list, count } => {
                    charge!(cost);
                    let values = &frame.routine.lists[list as usize..][..count as usize];
                    let Some(caller) = self.leave(&mut stack, frame, values) else {
                        break 'run Ok(values.iter().map(|&value| stack[value as usize]).collect());
                    };
                    frame = caller;
                    (pc, regs) = (frame.pc, &mut stack[frame.base..]);
                }
                Code::Fail => break 'run Err(self.dead_end(Frame { pc, ..frame })),
                _ => unreachable!("the code is plain"),
            }
        };
        self.outcome.counters.executed = (full_tank - fuel) as u64 - self.extra_work;
        ended.inspect_err(|_| self.frames.push(Frame { pc, ..frame }))
    }

    #[inline(always)]
    fn call(
        &mut self,
        stack: &mut Vec<u64>,
        caller: Frame<'r>,
        func: Func,
        closure: Option<u64>,
        list: u32,
    ) -> Trapped<Frame<'r>> {
        let routine = self.routine(func);
        let frame = self.push_frame(stack, caller, func, routine)?;
        let (below, own) = stack.split_at_mut(frame.base + routine.preset.len());
        let captured = closure.map_or(&[][..], |closure| self.heap.fields(closure));
        let args = &caller.routine.lists[list as usize + 1 + caller.routine.counted_list(list).len()..];
        let (first, others) = own[..routine.params].split_at_mut(captured.len());
        first.iter_mut().zip(captured).for_each(|(param, &bits)| *param = bits);
        others.iter_mut().zip(args).for_each(|(param, &arg)| *param = below[caller.base + arg as usize]);
        Ok(frame)
    }

    /// The parameters are left for the caller to fill.
    #[inline(always)]
    fn push_frame(
        &mut self,
        stack: &mut Vec<u64>,
        caller: Frame<'r>,
        func: Func,
        routine: &'r Routine,
    ) -> Trapped<Frame<'r>> {
        let base = caller.base + caller.routine.frame_size;
        let top = base + routine.frame_size;
        if top + FRAME_WORDS * self.frames.len() + self.captured_words > self.limits.stack {
            return Err(Trap::limit("call stack", self.limits.stack >> 17));
        }
        if top > stack.len() {
            stack.resize(top, 0);
        }
        let own = &mut stack[base..];
        // What an earlier call left here must not look like a reference.
        routine.references.iter().for_each(|&reg| own[reg as usize] = 0);
        own[..routine.preset.len()].copy_from_slice(&routine.preset);
        self.frames.push(caller);
        let deepest = &mut self.outcome.counters.max_depth;
        *deepest = (self.frames.len() as u64 + 1).max(*deepest);
        Ok(Frame { func, routine, pc: 0, base })
    }

    /// Hands the values to the caller, and returns it.
    #[inline]
    fn leave(&mut self, stack: &mut [u64], callee: Frame, values: &[Reg]) -> Option<Frame<'r>> {
        self.release_slots();
        let caller = self.frames.pop()?;
        for (&result, &value) in caller.results().iter().zip(values) {
            stack[caller.base + result as usize] = stack[callee.base + value as usize];
        }
        Some(caller)
    }

    /// Those of the frame that is running.
    #[inline]
    fn release_slots(&mut self) {
        let depth = self.frames.len();
        while let Some((_, slot)) = self.slots.pop_if(|slot| slot.0 == depth) {
            self.release(slot);
        }
    }

    fn release(&mut self, local: Local) {
        match local {
            Local::Cells(pointer) => self.memory.release(pointer),
            Local::Bytes(address) => self.bytes.release(address),
        }
    }

    #[inline(never)]
    fn allocate(&mut self, frame: Frame, size: u64, on_stack: bool, kept: bool) -> Trapped<u64> {
        let pointer = self.memory.allocate(size as i64, on_stack, self.inst(frame).span)?;
        if on_stack && !kept {
            self.slots.push((self.frames.len(), Local::Cells(pointer)));
        } else {
            self.outcome.counters.allocations += 1;
            self.outcome.counters.words += size;
        }
        Ok(pointer)
    }

    #[inline(never)]
    fn print(&mut self, ty: Type, bits: u64, spaced: bool) -> Trapped<()> {
        let Outcome { output, shows_address, .. } = &mut self.outcome;
        output.extend(spaced.then_some(' '));
        *shows_address |= show(output, self.limits.output, &self.module.types, &self.heap, (ty, bits))?;
        self.check_output()
    }

    fn end_line(&mut self) -> Trapped<()> {
        self.outcome.output.push('\n');
        self.check_output()
    }

    fn check_output(&self) -> Trapped<()> {
        if self.outcome.output.len() > self.limits.output {
            Err(Trap::limit("output", self.limits.output >> 20))
        } else {
            Ok(())
        }
    }
}
