//! Compiles the operations on bytes, and calls whose callee or arguments only the run can settle.

use super::Compiler;
use crate::interp::bytes::address_of;
use crate::interp::code::{Code, LooseCall, Reg, Regs};
use crate::ir::*;

impl Compiler<'_> {
    /// Returns whether the operation is of this kind.
    pub(super) fn byte_instruction(&mut self, inst: &InstData, to: Reg, [a, b]: [Reg; 2]) -> bool {
        match inst.op {
            Op::Alloca | Op::KeepBytes => {
                self.emit(Code::Alloca { to, size: a, kept: inst.op == Op::KeepBytes })
            }
            Op::LoadBytes(ty) | Op::VolatileLoad(ty) => self.emit(match ty {
                _ if self.mode.is_trial => Code::LoadBytes { ty, to, pointer: a },
                Type::I8 => Code::Load8 { to, pointer: a },
                Type::I32 => Code::Load32 { to, pointer: a },
                Type::I64 | Type::F64 | Type::PTR => Code::Load64 { to, pointer: a },
                _ => Code::LoadBytes { ty, to, pointer: a },
            }),
            Op::StoreBytes(ty) | Op::VolatileStore(ty) => self.emit(match ty {
                _ if self.mode.is_trial => Code::StoreBytes { ty, pointer: a, from: b },
                Type::I8 => Code::Store8 { pointer: a, from: b },
                Type::I32 => Code::Store32 { pointer: a, from: b },
                Type::I64 | Type::F64 | Type::PTR => Code::Store64 { pointer: a, from: b },
                _ => Code::StoreBytes { ty, pointer: a, from: b },
            }),
            Op::Offset => self.offset(inst, to, a),
            // The extra arguments come as one more parameter.
            Op::VarArgs => {
                self.emit(Code::Move { to, from: (self.routine.preset.len() + self.routine.params) as Reg })
            }
            Op::Threw => self.emit(Code::Move { to, from: self.constants[&0] }),
            Op::Opaque(_) => self.emit(Code::Fail),
            _ => return false,
        }
        true
    }

    fn offset(&mut self, inst: &InstData, to: Reg, mut base: Reg) {
        let terms = inst.args.len() / 2;
        if terms == 0 {
            self.emit(Code::Move { to, from: base });
        }
        for (done, (index, stride)) in (1..).zip(inst.offset_terms()) {
            let (sum, index) = (if done == terms { to } else { self.temporary() }, self.reg(index));
            if let Some(stride) = stride.constant().and_then(|stride| stride.bits.try_into().ok()) {
                self.emit(Code::Index(stride, Regs(sum, base, index)));
            } else {
                let (bytes, stride) = (self.temporary(), self.reg(stride));
                self.emit(Code::MulInt(Regs(bytes, index, stride)));
                self.emit(Code::AddInt(Regs(sum, base, bytes)));
            }
            base = sum;
        }
    }

    /// The address that a `callptr` or a call of a variadic function goes to, and the arguments.
    pub(super) fn loose_call(&mut self, inst: &InstData) -> Option<Code> {
        let (callee, args) = match inst.op.inner() {
            Op::CallPtr => (self.reg(inst.args[0]), &inst.args[1..]),
            Op::Call(callee) if self.module[callee].variadic => {
                (self.constants[&address_of(callee, 0)], &inst.args[..])
            }
            _ => return None,
        };
        let args = args.iter().map(|&arg| (self.reg(arg), self.func.type_of(arg))).collect();
        let results = inst.returned().iter().map(|&result| self.func[result].ty).collect();
        self.routine.loose_calls.push(LooseCall { callee, args, results, is_direct: inst.op != Op::CallPtr });
        let list = self.counted_list(inst.returned().iter().map(|&result| result.into()));
        Some(Code::CallLoosely { call: self.routine.loose_calls.len() as u32 - 1, list })
    }

    /// What an address leads to may return an integer of another width.
    pub(super) fn narrow_results(&mut self, inst: &InstData) {
        for &result in inst.results.iter().filter(|_| inst.op == Op::CallPtr) {
            let (ty, reg) = (self.func[result].ty, self.reg(result));
            if ty.is_int() || ty == Type::BOOL {
                self.scalar(Op::Cast, Type::I64, ty, Regs(reg, reg, reg));
            }
        }
    }
}
