//! Calls the C library, and does the parts of it that work on the machine's stack.

use super::effects::Words;
use super::{Frame, Local, Machine};
use crate::interp::externs::{ANSWER, ASKED, ASKING, RESULTS};
use crate::interp::libc::{Builtin, Call, Question, Sort, classes, search};
use crate::interp::{Trap, Trapped};
use crate::ir::{Const, Type};

impl<'r> Machine<'r> {
    /// Returns the frame to go on in, and how much fuel it took.
    #[inline(never)]
    pub(super) fn library(&mut self, stack: &mut [u64], frame: Frame<'r>) -> Trapped<(Frame<'r>, u64)> {
        let func = &self.module[frame.func];
        let (own, params) = stack[frame.base..].split_at_mut(frame.routine.preset.len());
        let mut args = Words::from(&params[..func.params.len()]);
        if func.variadic {
            args.extend(self.bytes.words(params[func.params.len()]));
        }
        if self.trial.is_some() && !self.module.func_name(frame.func).contains("mem") {
            args.iter().try_for_each(|&arg| self.watch_text(arg))?;
        }
        let mut call = Call {
            bytes: &mut self.bytes,
            state: &mut self.libc,
            outcome: &mut self.outcome,
            output_limit: self.limits.output,
            args: &args,
            ty: func.param_types().next().unwrap_or(Type::I64),
            second_result: 0,
            work: 0,
        };
        let [first, second] = [0, 1].map(|index| call.arg(index));
        let builtin = frame.routine.builtin.expect("only a builtin's routine has this code");
        let result = match builtin {
            Builtin::Plain(function) => function(&mut call)?,
            Builtin::Maths(function) => function(f64::from_bits(first), f64::from_bits(second)).to_bits(),
            Builtin::IsOfClass(class) => (classes(first) & class).into(),
            Builtin::Sort | Builtin::Search => {
                let answer = (own[ASKING as usize] != 0).then(|| (own[ANSWER as usize] as i32).cmp(&0));
                let question = match builtin {
                    Builtin::Search => search(params.first_chunk_mut().expect("it has five"), answer),
                    _ => {
                        if answer.is_none() {
                            self.sorts
                                .insert(self.frames.len(), Sort::new(call.bytes, first, second, args[2])?);
                        }
                        self.sorts
                            .get_mut(&self.frames.len())
                            .expect("it has begun")
                            .next(call.bytes, answer)?
                    }
                };
                own[ASKING as usize] = matches!(question, Question::Compare(..)).into();
                match question {
                    Question::Compare(a, b) => {
                        [own[ASKED[0] as usize], own[ASKED[1] as usize]] = [a, b];
                        0
                    }
                    Question::Done(result) => result,
                }
            }
            Builtin::SetJump => {
                // The key is in the buffer, as programs copy those.
                if let Some(&caller) = self.frames.last() {
                    let key = (self.frames.len() as u64) << 32 | caller.pc as u64;
                    call.bytes.store(Type::I64, first, key)?;
                    self.jump_points.insert(key, (self.frames.len() - 1, caller));
                }
                0
            }
            Builtin::LongJump => return self.long_jump(stack, first, second).map(|frame| (frame, 0)),
            Builtin::SaveStack => self.slots.len() as u64,
            Builtin::RestoreStack => {
                self.restore_stack(first);
                return Ok((frame, 0));
            }
        };
        for ((reg, bits), &ty) in RESULTS.into_iter().zip([result, call.second_result]).zip(&func.results) {
            let fitted = if ty.is_float() {
                Const::float(ty, f64::from_bits(bits))
            } else {
                Const::int(ty, bits as i64)
            };
            own[reg as usize] = fitted.bits;
        }
        Ok((frame, call.work / 16))
    }

    /// Ends the caller's `alloca`s since the stack had this height.
    fn restore_stack(&mut self, height: u64) {
        let depth = self.frames.len();
        while self.slots.len() as u64 > height
            && let Some((_, local)) =
                self.slots.pop_if(|slot| slot.0 + 1 == depth && matches!(slot.1, Local::Bytes(_)))
        {
            self.release(local);
        }
    }

    fn long_jump(&mut self, stack: &mut [u64], buffer: u64, value: u64) -> Trapped<Frame<'r>> {
        let is_waiting = |&(depth, target): &(usize, Frame)| {
            self.frames.get(depth).is_some_and(|now| (now.func, now.base) == (target.func, target.base))
        };
        let key = self.bytes.load(Type::I64, buffer)?;
        let (depth, target) = (self.jump_points.get(&key).copied().filter(is_waiting))
            .ok_or_else(|| Trap::fault("this jumps to no `setjmp` whose function is still running"))?;
        while self.frames.len() > depth {
            self.release_slots();
            self.frames.pop();
        }
        self.outcome.jumped = true;
        Ok(self.deliver(stack, target, &[if value == 0 { 1 } else { value }]))
    }
}
