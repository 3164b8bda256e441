//! Writes out the arithmetic that a loop pass needs before a loop, leaving out what constants decide.

use crate::analysis::{Loop, Sum};
use crate::ir::*;
use crate::trace::{Fact, Rewrite};

/// Inserts before one instruction.
pub struct Arithmetic<'a, 'e> {
    pub edit: &'a mut Rewrite<'e>,
    pub before: Inst,
}

impl Arithmetic<'_, '_> {
    pub fn binary(&mut self, op: Op, a: Operand, b: Operand) -> Operand {
        let func = self.edit.func();
        let ty = if matches!(op.info().typing, Typing::Compare(_)) { Type::BOOL } else { func.type_of(a) };
        let number = |operand| func.constant(operand).map(|constant| constant.bits);
        match (op, number(a), number(b)) {
            _ if let Some((a, b)) = func.constant(a).zip(func.constant(b)).filter(|_| op.is_scalar()) => {
                op.apply(&[a, b], ty).expect("nothing here divides").into()
            }
            (Op::Add | Op::Sub | Op::PtrAdd | Op::Offset, _, Some(0))
            | (Op::Mul, _, Some(1))
            | (Op::Mul, Some(0), _) => a,
            (Op::Add, Some(0), _) | (Op::Mul, Some(1), _) | (Op::Mul, _, Some(0)) => b,
            _ => self.edit.compute_before(self.before, op, [a, b], ty),
        }
    }

    /// `base + amount`, for an integer or a pointer.
    pub fn advance(&mut self, base: Operand, amount: Operand) -> Operand {
        self.binary(addition(self.edit.func().type_of(base)), base, amount)
    }

    pub fn sum(&mut self, sum: &Sum, ty: Type) -> Operand {
        let number = |number| Operand::from(Const::int(ty, number));
        let (added, taken): (Vec<_>, Vec<_>) = sum.terms.iter().partition(|term| term.1 != -1);
        let total = added.into_iter().fold(number(sum.constant), |total, (term, factor)| {
            let product = self.binary(Op::Mul, term, number(factor));
            self.binary(Op::Add, product, total)
        });
        taken.into_iter().fold(total, |total, (term, _): (Operand, i64)| self.binary(Op::Sub, total, term))
    }

    pub fn product(&mut self, factors: &[Sum], ty: Type) -> Operand {
        factors.iter().fold(Const::int(ty, 1).into(), |product, factor| {
            let factor = self.sum(factor, ty);
            self.binary(Op::Mul, product, factor)
        })
    }

    /// For a φ of the header, what the preheader's jump passes for it. Any other operand is left as it is.
    pub fn on_entry(&mut self, operand: impl Into<Operand>) -> Operand {
        let (func, operand) = (self.edit.func(), operand.into());
        let edge = &func[self.before].edges[0];
        match operand.value().filter(|&value| func[value].def == Def::Param(edge.to)) {
            Some(phi) => self.edit.fix_before(self.before, edge.args[func.param_place(phi).1]),
            None => operand,
        }
    }
}

pub fn addition(ty: Type) -> Op {
    match ty {
        Type::PTR => Op::Offset,
        _ if ty.is_int() => Op::Add,
        _ => Op::PtrAdd,
    }
}

/// The type of the difference of two values.
pub fn difference_type(ty: Type) -> Type {
    if ty.is_int() { ty } else { Type::I64 }
}

/// The instruction that computes an induction variable, or for a φ its next value, for a remark to cite.
pub fn increment(func: &Function, the_loop: &Loop, mut value: Value) -> Fact {
    if func[value].def == Def::Param(the_loop.header) {
        value = the_loop.back_edges[0].args(func)[func.param_place(value).1].value().unwrap_or(value);
    }
    func.defining_inst(value).map_or(value.into(), Fact::Inst)
}
