//! Compiles the operations on objects and globals.

use super::Compiler;
use crate::interp::code::{Code, Making, Reg, Regs};
use crate::interp::heap::{Kind, Shape};
use crate::ir::*;

impl Compiler<'_> {
    /// `None` for an operation of another kind. The registers are the result's and the first operands'.
    pub(super) fn object_code(&mut self, inst: &InstData, to: Reg, [a, b, c]: [Reg; 3]) -> Option<Code> {
        let (module, func) = (self.module, self.func);
        let row = |operand: Operand| module.types.row(func.type_of(operand)).unwrap_or_default();
        let elements = |sequence: Operand| row(sequence).iter().map(|field| field.ty).collect();
        let operand_types = || inst.args.iter().map(|&arg| func.type_of(arg)).collect();
        if let (Op::Field(_) | Op::SetField(_), Some(ctor)) = (inst.op, inst.op.ctor()) {
            self.emit(Code::CheckTag { object: a, ctor });
        }
        let (kind, how, fields): (Kind, Making, Vec<Type>) = match inst.op {
            Op::Field(member) => return Some(Code::Field { to, object: a, index: member.index() as u8 }),
            Op::SetField(member) => {
                return Some(Code::SetField { object: a, index: member.index() as u8, from: b });
            }
            Op::At(field) => {
                return Some(Code::At { width: row(inst.args[0]).len() as u8, field, regs: Regs(to, a, b) });
            }
            Op::SetAt(field) => {
                return Some(Code::SetAt {
                    width: row(inst.args[0]).len() as u8,
                    field,
                    regs: Regs(c, a, b),
                });
            }
            op if op.makes_cell() || op.path().is_some() => return Some(Code::Place(Regs(to, a, b))),
            Op::Length => return Some(Code::Length { to, sequence: a }),
            Op::WeakGet | Op::Alive => {
                return Some(Code::Weak { to, weak: a, only_ask: inst.op == Op::Alive });
            }
            Op::Equal if module.types.is_object(func.type_of(inst.args[0])) => {
                return Some(Code::Equal(Regs(to, a, b)));
            }
            Op::Global(global) => return Some(Code::Global { to, global }),
            Op::SetGlobal(global) => return Some(Code::SetGlobal { global, from: a }),
            Op::Tuple(_) => (Kind::Tuple, Making::Listed, operand_types()),
            Op::Construct(ctor) => (Kind::Ctor(ctor), Making::Listed, operand_types()),
            Op::Weak => (Kind::Weak, Making::Listed, operand_types()),
            Op::Clause(effect) => (Kind::Clause(effect), Making::Listed, operand_types()),
            Op::Closure(callee) => (Kind::Closure(callee), Making::Listed, operand_types()),
            Op::ArrayOf(_) => (Kind::Array, Making::Listed, elements(inst.results[0].into())),
            Op::VectorOf(_) => (Kind::Vector, Making::Listed, elements(inst.results[0].into())),
            Op::Array => (Kind::Array, Making::Filled, elements(inst.results[0].into())),
            Op::Freeze => (Kind::Vector, Making::Copied, elements(inst.args[0])),
            _ => return None,
        };
        let fields = fields.into_iter().map(|ty| (ty, module.types.is_object(ty))).collect();
        let has_identity = module.effect(func, inst) == Effect::Allocates;
        let shape = self.shapes.insert_full(Shape { kind, fields, has_identity }).0 as u32;
        Some(Code::Make { how, to, shape, list: self.counted_list(inst.args.iter().copied()) })
    }
}
