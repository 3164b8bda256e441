//! Exceptions, and effect handlers run directly: a continuation is a piece cut from the stack.
//! This is the reference for what `cps` must keep.

use smallvec::SmallVec;

use super::{Frame, Local, Machine};
use crate::interp::code::{Code, Control, Routine};
use crate::interp::heap::{Kind, Shape};
use crate::interp::{Trap, Trapped};
use crate::ir::{Ctor, Func, Type, Types};

/// Where a handler's frame waits while its body runs.
const IN_BODY: usize = 1;

/// The frames from a handler's up to the one that performed. Bases and depths count from the handler's.
pub struct Segment<'r> {
    pub frames: Vec<Frame<'r>>,
    pub words: Vec<u64>,
    slots: Vec<(usize, Local)>,
}

/// A handler's frame holds its closures and clauses as one object, and then the value that is passing through.
pub fn handler_routine() -> Routine {
    let call = |closure| Code::Control(Control::CallHandler(closure), 0);
    let give_back = Code::Return { cost: 0, list: 1, count: 1 };
    Routine {
        code: vec![call(0), call(1), give_back, call(2), give_back],
        params: 1,
        frame_size: 2,
        references: vec![0],
        lists: vec![1, 1, 0],
        handlers: [(IN_BODY as u32, (3, 1))].into_iter().collect(),
        ..Routine::default()
    }
}

pub type Words = SmallVec<u64, 8>;

impl<'r> Machine<'r> {
    /// Returns the frame to go on in.
    #[inline(never)]
    pub(super) fn control(
        &mut self,
        stack: &mut Vec<u64>,
        frame: Frame<'r>,
        control: Control,
        list: u32,
    ) -> Trapped<Frame<'r>> {
        // What follows makes a few small objects, and holds references while it does.
        const MOST_WORDS: u64 = 256;
        let regs = frame.routine.counted_list(list + 1 + frame.routine.counted_list(list).len() as u32);
        let wanted = (MOST_WORDS + 2 * regs.len() as u64).max(self.widest_call);
        if !self.heap.has_room(wanted) {
            self.collect(stack, frame, wanted)?;
        }
        let args: Words = regs.iter().map(|&reg| stack[frame.base + reg as usize]).collect();
        match control {
            Control::Raise => self.raise(stack, frame, args[0]),
            Control::Handle => {
                let handler = self.object(Kind::Tuple, args.iter().map(|&closure| (closure, true)));
                self.enter(stack, frame, frame.func, self.handler, &[handler])
            }
            Control::CallHandler(index) => {
                let closure = self.heap.fields(stack[frame.base])[usize::from(index)];
                let passing = [stack[frame.base + 1]];
                self.apply(stack, frame, closure, &passing[..usize::from(index > 0)])
            }
            Control::Perform(effect) => self.perform(stack, frame, effect, args),
            Control::Resume | Control::Discontinue => match self.take_once(args[0], Kind::Segment)? {
                None => self.raise_own(stack, frame, 1),
                Some(place) => {
                    let performer = self.reattach(stack, frame, place as usize - 1)?;
                    if control == Control::Resume {
                        Ok(self.deliver(stack, performer, &args[1..]))
                    } else {
                        self.raise(stack, performer, args[1])
                    }
                }
            },
            _ => self.runtime(stack, frame, control, args),
        }
    }

    /// An object of the machine's own. With each field comes whether it is a reference.
    pub(super) fn object(&mut self, kind: Kind, fields: impl IntoIterator<Item = (u64, bool)>) -> u64 {
        let (words, fields): (Words, Vec<_>) =
            fields.into_iter().map(|(word, is_reference)| (word, (Type::I64, is_reference))).unzip();
        self.outcome.counters.allocations += 1;
        self.outcome.counters.words += words.len() as u64 + 1;
        let shape = self.heap.shapes.insert_full(Shape { kind, fields, has_identity: true }).0;
        self.heap.allocate(shape as u32, 1, words)
    }

    /// The first field of a continuation, which is cleared for the next to ask.
    pub(super) fn take_once(&mut self, continuation: u64, kind: Kind) -> Trapped<Option<u64>> {
        if self.heap.shape(continuation).kind != kind {
            return Err(Trap::fault("direct and converted code cannot resume each other's continuations"));
        }
        Ok(Some(std::mem::take(self.heap.field(continuation, 0))).filter(|&first| first != 0))
    }

    /// A closure's function, and its captures followed by `args`.
    pub(super) fn saturate(&self, closure: u64, args: &[u64]) -> Trapped<(Func, Words)> {
        match (self.heap.shape(closure).kind, self.heap.fields(closure)) {
            (Kind::Closure(func), captured)
                if captured.len() + args.len() == self.module[func].params.len() =>
            {
                Ok((func, captured.iter().chain(args).copied().collect()))
            }
            _ => Err(Trap::fault("direct and converted code cannot share a handler's clause")),
        }
    }

    pub(super) fn apply(
        &mut self,
        stack: &mut Vec<u64>,
        caller: Frame<'r>,
        closure: u64,
        args: &[u64],
    ) -> Trapped<Frame<'r>> {
        let (func, args) = self.saturate(closure, args)?;
        let routine = self.routine(func);
        self.enter(stack, caller, func, routine, &args)
    }

    pub(super) fn enter(
        &mut self,
        stack: &mut Vec<u64>,
        caller: Frame<'r>,
        func: Func,
        routine: &'r Routine,
        args: &[u64],
    ) -> Trapped<Frame<'r>> {
        let frame = self.push_frame(stack, caller, func, routine)?;
        stack[frame.base + routine.preset.len()..][..args.len()].copy_from_slice(args);
        Ok(frame)
    }

    /// Gives a frame the results of the code that it waits at.
    pub(super) fn deliver(&self, stack: &mut [u64], frame: Frame<'r>, values: &[u64]) -> Frame<'r> {
        frame
            .results()
            .iter()
            .zip(values)
            .for_each(|(&reg, &value)| stack[frame.base + reg as usize] = value);
        frame
    }

    pub(super) fn raise(
        &mut self,
        stack: &mut [u64],
        raiser: Frame<'r>,
        exception: u64,
    ) -> Trapped<Frame<'r>> {
        let mut frame = raiser;
        loop {
            if let Some(&(pc, reg)) = frame.routine.handlers.get(&(frame.pc as u32)) {
                stack[frame.base + reg as usize] = exception;
                return Ok(Frame { pc: pc as usize, ..frame });
            }
            self.release_slots();
            let Some(caller) = self.frames.pop().filter(|caller| !caller.is_barrier()) else {
                let name = &self.module.types.ctors[Ctor::of_tag(self.heap.tag(exception))].name;
                // The place of the raise, unless that was the runtime's own.
                self.frames.push(raiser);
                return Err(Trap::fault(format!("nothing catches the exception `{name}`")));
            };
            frame = caller;
        }
    }

    /// Raises one of `Types::RAISED_BY_RUNTIME`.
    pub(super) fn raise_own(
        &mut self,
        stack: &mut [u64],
        frame: Frame<'r>,
        which: usize,
    ) -> Trapped<Frame<'r>> {
        let ctor =
            self.module.types.ctor_named(Types::RAISED_BY_RUNTIME[which]).expect("a reader declares these");
        self.raise(stack, frame, ctor.tag())
    }

    /// The closure of the first of these clauses that takes the effect.
    pub(super) fn clause_for(&self, effect: Func, clauses: &[u64]) -> Option<u64> {
        clauses
            .iter()
            .find(|&&clause| self.heap.shape(clause).kind == Kind::Clause(effect))
            .map(|&clause| self.heap.fields(clause)[0])
    }

    fn perform(
        &mut self,
        stack: &mut Vec<u64>,
        frame: Frame<'r>,
        effect: Func,
        mut args: Words,
    ) -> Trapped<Frame<'r>> {
        let found = self.frames.iter().enumerate().rev().find_map(|(depth, waiting)| {
            let handles = std::ptr::eq(waiting.routine, self.handler) && waiting.pc == IN_BODY;
            Some((
                depth,
                self.clause_for(
                    effect,
                    &self.heap.fields(*stack.get(waiting.base).filter(|_| handles)?)[3..],
                )?,
            ))
        });
        let Some((depth, clause)) = found else { return self.raise_own(stack, frame, 0) };
        if self.frames[depth..].iter().any(|waiting| waiting.is_barrier()) {
            return Err(Trap::fault("an effect cannot reach a handler through a `callptr`"));
        }
        let base = self.frames[depth].base;
        let frames = self
            .frames
            .drain(depth..)
            .chain([frame])
            .map(|frame| Frame { base: frame.base - base, ..frame })
            .collect();
        let slots = self.slots.split_off(self.slots.partition_point(|slot| slot.0 < depth));
        let slots = slots.into_iter().map(|(owner, slot)| (owner - depth, slot)).collect();
        let segment =
            Segment { frames, words: stack[base..frame.base + frame.routine.frame_size].to_vec(), slots };
        self.captured_words += segment.size();
        let place = self.free_segments.pop().unwrap_or(self.segments.len());
        self.segments.resize_with(self.segments.len().max(place + 1), || None);
        self.segments[place] = Some(segment);
        args.push(self.object(Kind::Segment, [(place as u64 + 1, false)]));
        // The clause takes the handler's place, so it answers whoever installed or last resumed that.
        let asker = self.frames.pop().expect("something installed the handler");
        self.apply(stack, asker, clause, &args)
    }

    /// Puts a segment on top of the frame, and returns the frame that performed.
    fn reattach(&mut self, stack: &mut Vec<u64>, resumer: Frame<'r>, place: usize) -> Trapped<Frame<'r>> {
        let segment = self.segments[place].take().expect("a continuation is resumed once");
        self.free_segments.push(place);
        self.captured_words -= segment.size();
        self.frames.push(resumer);
        let (base, depth) = (resumer.base + resumer.routine.frame_size, self.frames.len());
        stack.resize(stack.len().max(base + segment.words.len()), 0);
        stack[base..][..segment.words.len()].copy_from_slice(&segment.words);
        self.slots.extend(segment.slots.into_iter().map(|(owner, slot)| (owner + depth, slot)));
        self.frames
            .extend(segment.frames.into_iter().map(|frame| Frame { base: frame.base + base, ..frame }));
        let deepest = &mut self.outcome.counters.max_depth;
        *deepest = (self.frames.len() as u64).max(*deepest);
        Ok(self.frames.pop().expect("a segment has a frame"))
    }
}

impl Segment<'_> {
    /// In words, against the limit of the stack.
    fn size(&self) -> usize {
        self.words.len() + super::FRAME_WORDS * (self.frames.len() + 4)
    }
}
