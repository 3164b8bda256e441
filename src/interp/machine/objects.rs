//! What the machine does with the heap, and for externs.

use super::{Frame, Machine};
use crate::interp::code::Making;
use crate::interp::externs::{Native, PROVIDED};
use crate::interp::{Cause, Trap, Trapped};
use crate::ir::{Const, Ctor, Type};

impl<'r> Machine<'r> {
    /// Returns the new object, and its size in words.
    pub(super) fn make(
        &mut self,
        stack: &mut [u64],
        frame: Frame<'r>,
        how: Making,
        shape: u32,
        list: u32,
    ) -> Trapped<(u64, u64)> {
        let (operands, width) =
            (frame.routine.counted_list(list), self.heap.shapes[shape as usize].fields.len());
        let first = |stack: &[u64]| stack[frame.base + operands[0] as usize];
        let length = match how {
            Making::Listed => operands.len().checked_div(width).unwrap_or(0) as u64,
            Making::Copied => self.heap.length(first(stack)) as u64,
            Making::Filled if (first(stack) as i64) < 0 => {
                return Err(Trap::fault(format!("cannot make an array of {} elements", first(stack) as i64)));
            }
            Making::Filled => first(stack),
        };
        let words = length.saturating_mul(width as u64).saturating_add(1);
        if !self.heap.has_room(words) {
            self.collect(stack, frame, words)?;
        }
        self.outcome.counters.allocations += 1;
        self.outcome.counters.words += words;
        let values = operands.iter().map(|&reg| stack[frame.base + reg as usize]);
        let object = match how {
            Making::Listed => self.heap.allocate(shape, length as usize, values),
            Making::Filled => {
                self.heap.allocate(shape, length as usize, values.skip(1).cycle().take(words as usize - 1))
            }
            Making::Copied => self.heap.copy(shape, first(stack)),
        };
        Ok((object, words))
    }

    /// The roots are the globals, and every register of an object's type, whether or not it is used again.
    pub(super) fn collect(&mut self, stack: &mut [u64], current: Frame<'r>, wanted: u64) -> Trapped<()> {
        self.heap.collect(wanted, |update| {
            for frame in self.frames.iter().chain([&current]) {
                frame
                    .routine
                    .references
                    .iter()
                    .for_each(|&reg| update(&mut stack[frame.base + reg as usize]));
            }
            for segment in self.segments.iter_mut().flatten() {
                for frame in &segment.frames {
                    frame
                        .routine
                        .references
                        .iter()
                        .for_each(|&reg| update(&mut segment.words[frame.base + reg as usize]));
                }
            }
            let finished =
                self.cps.finished.iter_mut().flatten().filter(|value| self.module.types.is_object(value.0));
            finished
                .map(|value| &mut value.1)
                .chain([&mut self.cps.traps, &mut self.cps.fiber, &mut self.cps.pending])
                .for_each(&mut *update);
            for (global, value) in self.globals.iter_mut() {
                let holds_object = || self.module.types.is_object(self.module[global].results[0]);
                value.iter_mut().filter(|_| holds_object()).for_each(&mut *update);
            }
            current.base + self.captured_words + self.module.functions.len()
        })
    }

    #[cold]
    pub(super) fn wrong_ctor(&self, object: u64, wanted: Ctor) -> Box<Trap> {
        let [found, wanted] =
            [Ctor::of_tag(self.heap.tag(object)), wanted].map(|ctor| &self.module.types.ctors[ctor].name);
        Trap::fault(format!("this accesses a field of `{wanted}`, but the value is a `{found}`"))
    }

    pub(super) fn weak(&mut self, weak: u64, only_ask: bool) -> Trapped<u64> {
        let target = self.heap.weak_target(weak);
        self.outcome.saw_cleared_weak |= target.is_none();
        if only_ask {
            Ok(target.is_some().into())
        } else {
            target.ok_or_else(|| Trap::fault("this weak reference was cleared"))
        }
    }

    /// By Knuth's MMIX generator, whose high bits are the good ones.
    pub(super) fn draw(&mut self, bound: u64) -> u64 {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((u128::from(self.random) * u128::from(bound)) >> 64) as u64
    }

    /// Returns the work done, beyond that of an instruction.
    pub(super) fn native(&mut self, stack: &mut [u64], frame: Frame<'r>, native: Native) -> Trapped<u64> {
        let on_float = |bits: &mut u64, function: fn(f64) -> f64| {
            *bits = Const::float(Type::F64, function(f64::from_bits(*bits))).bits
        };
        let is_placeholder = |(index, ty)| self.module.types.is_object(ty) && stack[frame.base + index] == 0;
        if self.module[frame.func].param_types().enumerate().any(is_placeholder) {
            return Err(Trap::fault("an extern got a placeholder, which stands for undef"));
        }
        match native {
            Native::Sqrt => on_float(&mut stack[frame.base], f64::sqrt),
            Native::Floor => on_float(&mut stack[frame.base], f64::floor),
            Native::Random if stack[frame.base] as i64 <= 0 => {
                return Err(Trap::fault("`random` needs a positive bound"));
            }
            Native::Random => stack[frame.base] = self.draw(stack[frame.base]),
            Native::Putchar => self.print(Type::CHAR, stack[frame.base], false)?,
            Native::Assert if stack[frame.base] == 0 => return Err(Trap::fault("an assertion failed")),
            Native::Assert => {}
            Native::Show => {
                for (index, ty) in self.module[frame.func].param_types().enumerate() {
                    self.print(ty, stack[frame.base + index], index > 0)?;
                }
                self.end_line()?;
            }
            Native::Gc => {
                self.collect(stack, frame, 0)?;
                return Ok((self.heap.size() + frame.base) as u64);
            }
            Native::Missing => {
                let name = self.module.func_name(frame.func);
                let message =
                    format!("the extern `{name}` has no body here; the interpreter provides {PROVIDED}");
                return Err(Box::new(Trap(Cause::Missing, message)));
            }
        }
        Ok(0)
    }
}
