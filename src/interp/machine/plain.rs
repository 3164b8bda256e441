//! The inner loop, for the common codes that stay within a frame. It is a function of its own so that its few
//! variables all get registers of the processor.

use super::{Machine, define_shorthands};
use crate::interp::code::*;
use crate::interp::{Trap, Trapped};
use crate::ir::*;

impl Machine<'_> {
    /// Leaves `position` after the first code that it does not run, or that traps.
    #[inline(never)]
    pub(super) fn run_plain(
        &mut self,
        routine: &Routine,
        regs: &mut [u64],
        position: &mut usize,
        tank: &mut i64,
    ) -> Trapped<()> {
        let (code, mut pc, mut fuel) = (&routine.code[..], *position, *tank);
        let ended = 'run: loop {
            define_shorthands!('run, self, regs, fuel);
            macro_rules! compute {
                ($op:expr, $ty:expr, $to:expr, $regs:expr) => {
                    reg!($regs.0) =
                        attempt!(evaluate($op, $ty, $to, reg!($regs.1), reg!($regs.2)).map_err(Trap::fault))
                };
            }
            macro_rules! branch {
                ($cost:expr, $test:expr, $then:expr, $otherwise:expr) => {{
                    charge!($cost);
                    // A jump that the processor can predict is faster here than a conditional move.
                    if $test != 0 {
                        pc = $then as usize;
                    } else {
                        std::hint::cold_path();
                        pc = $otherwise as usize;
                    }
                }};
            }
            macro_rules! dispatch {
                ($($hot:ident $op:ident $ty:ident),*; $($deciding:ident $_plain:ident $test:ident $of:ident),*) => { match code[pc - 1] {
                    $(Code::$hot(at) => compute!(Op::$op, Type::$ty, Type::$ty, at),)*
                    $(Code::$deciding(at) => {
                        compute!(Op::$test, Type::$of, Type::$of, at);
                        let Code::Branch { cost, then, otherwise, .. } = code[pc] else { unreachable!() };
                        pc += 1;
                        branch!(cost, reg!(at.0), then, otherwise);
                    })*
                    Code::Halve { to, from } => {
                        reg!(to) = attempt!(evaluate(Op::Div, Type::I64, Type::I64, reg!(from), 2).map_err(Trap::fault));
                    }
                    Code::Evaluate(index, at) => {
                        let (op, ty, to) = routine.operations[index as usize];
                        reg!(at.0) = attempt!(evaluate_any(op, ty, to, reg!(at.1), reg!(at.2)));
                    }
                    Code::Extend { signed: true, spare, to, from } => reg!(to) = ((reg!(from) as i64) << spare >> spare) as u64,
                    Code::Extend { signed: false, spare, to, from } => reg!(to) = reg!(from) << spare >> spare,
                    Code::Move { to, from } => reg!(to) = reg!(from),
                    Code::MoveIf { to, from, test } => reg!(to) = if reg!(test) != 0 { reg!(from) } else { reg!(to) },
                    Code::MoveFlag { to, from } => reg!(to) = reg!(from) | ASSIGNED,
                    Code::Offset(at) => reg!(at.0) = attempt!(self.memory.offset(reg!(at.1), reg!(at.2) as i64)),
                    Code::Load { to, pointer } => reg!(to) = attempt!(self.memory.load(reg!(pointer))),
                    Code::Store { pointer, from } => attempt!(self.memory.store(reg!(pointer), reg!(from))),
                    Code::Index(stride, at) => reg!(at.0) = reg!(at.1).wrapping_add(reg!(at.2).wrapping_mul(stride.into())),
                    Code::Load8 { to, pointer } => reg!(to) = attempt!(self.bytes.load_inline(Type::I8, reg!(pointer))),
                    Code::Load32 { to, pointer } => reg!(to) = attempt!(self.bytes.load_inline(Type::I32, reg!(pointer))),
                    Code::Load64 { to, pointer } => reg!(to) = attempt!(self.bytes.load_inline(Type::I64, reg!(pointer))),
                    Code::Store8 { pointer, from } => attempt!(self.bytes.store_inline(Type::I8, reg!(pointer), reg!(from))),
                    Code::Store32 { pointer, from } => attempt!(self.bytes.store_inline(Type::I32, reg!(pointer), reg!(from))),
                    Code::Store64 { pointer, from } => attempt!(self.bytes.store_inline(Type::I64, reg!(pointer), reg!(from))),
                    Code::Tag { to, object } => reg!(to) = self.heap.tag(reg!(object)),
                    Code::Field { index, to, object } => reg!(to) = *self.heap.field(reg!(object), index.into()),
                    Code::SetField { index, object, from } => *self.heap.field(reg!(object), index.into()) = reg!(from),
                    Code::At { width, field, regs: at } => {
                        reg!(at.0) = *attempt!(self.heap.element(reg!(at.1), reg!(at.2), width, field));
                    }
                    Code::SetAt { width, field, regs: at } => {
                        *attempt!(self.heap.element(reg!(at.1), reg!(at.2), width, field)) = reg!(at.0);
                    }
                    Code::Length { to, sequence } => reg!(to) = self.heap.length(reg!(sequence)) as u64,
                    Code::Charge { cost } => charge!(cost),
                    Code::Jump { cost, to } => {
                        charge!(cost);
                        pc = to as usize;
                    }
                    Code::Branch { cost, test, then, otherwise } => branch!(cost, reg!(test), then, otherwise),
                    Code::Switch { cost, test, table, otherwise } => {
                        charge!(cost);
                        let arms = &routine.tables[table as usize];
                        let found = arms.binary_search_by_key(&reg!(test), |arm| arm.0);
                        pc = found.map_or(otherwise, |index| arms[index].1) as usize;
                    }
                    _ => break 'run Ok(()),
                }};
            }
            pc += 1;
            with_hot_operations!(dispatch);
        };
        (*position, *tank) = (pc, fuel);
        ended
    }
}

#[inline(never)]
fn evaluate_any(op: Op, ty: Type, to: Type, a: u64, b: u64) -> Trapped<u64> {
    evaluate(op, ty, to, a, b).map_err(Trap::fault)
}
