//! Integers and pointers as sums, such as `base + 4·i + 8`. Arithmetic wraps, so two values with the same sum
//! are equal, whatever order computed them.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::Cfg;
use crate::ir::*;

/// A longer sum counts as one term, which keeps the analysis linear.
const MOST_TERMS: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    /// Sorted, each with a factor other than 0. None is a var or a number.
    pub terms: SmallVec<(Operand, i64), 1>,
    pub constant: i64,
}

impl Sum {
    pub fn number(constant: i64) -> Self {
        Self { terms: SmallVec::new(), constant }
    }

    pub fn term(term: impl Into<Operand>) -> Self {
        Self { terms: SmallVec::from([(term.into(), 1)]), constant: 0 }
    }

    pub fn as_number(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The one term that it equals.
    pub fn as_term(&self) -> Option<Operand> {
        if let ([(term, 1)], 0) = (&*self.terms, self.constant) { Some(*term) } else { None }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.terms.iter().filter_map(|term| term.0.value())
    }

    /// `self + factor·other`, wrapped to the type.
    pub fn plus(mut self, factor: i64, other: &Sum, ty: Type) -> Self {
        let add =
            |old: i64, more: i64| Const::int(ty, old.wrapping_add(more.wrapping_mul(factor))).bits as i64;
        for &(term, more) in &other.terms {
            match self.terms.binary_search_by_key(&term, |own| own.0) {
                Ok(index) => self.terms[index].1 = add(self.terms[index].1, more),
                Err(index) => self.terms.insert(index, (term, add(0, more))),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self.constant = add(self.constant, other.constant);
        self
    }

    pub fn times(&self, factor: i64, ty: Type) -> Self {
        Self::default().plus(factor, self, ty)
    }

    pub fn spell(&self, name: impl Fn(Operand) -> String) -> String {
        let terms = self.terms.iter().map(|&(term, factor)| match factor.unsigned_abs() {
            1 => (factor, name(term)),
            size => (factor, format!("{size}·{}", name(term))),
        });
        let constant = Some(self.constant).filter(|&constant| constant != 0 || self.terms.is_empty());
        let parts = terms.chain(constant.map(|constant| (constant, constant.unsigned_abs().to_string())));
        parts.fold(String::new(), |text, (sign, part)| match (text.is_empty(), sign < 0) {
            (true, false) => part,
            (true, true) => format!("-{part}"),
            (false, false) => format!("{text} + {part}"),
            (false, true) => format!("{text} - {part}"),
        })
    }
}

pub struct Sums {
    /// One more than the index into `sums`. A value with 0 is its own one term.
    indices: SecondaryMap<Value, u32>,
    sums: Vec<Sum>,
}

impl Sums {
    pub fn new(func: &Function, cfg: &Cfg) -> Self {
        let mut sums = Self { indices: SecondaryMap::with_capacity(func.values.len()), sums: Vec::new() };
        for &block in cfg.rpo() {
            if let [only] = cfg.incoming(block) {
                for (&param, &arg) in func[block].params.iter().zip(only.args(func)) {
                    sums.set(param, sums.of(func, arg));
                }
            }
            for inst in func.insts(block).map(|inst| &func[inst]) {
                if let Some(result) = inst.result().filter(|&result| !func.is_var(result)) {
                    sums.set(result, sums.computed_by(func, inst, func[result].ty));
                }
            }
        }
        sums
    }

    fn set(&mut self, value: Value, sum: Option<Sum>) {
        if let Some(sum) = sum.filter(|sum| sum.terms.len() <= MOST_TERMS) {
            self.sums.push(sum);
            self.indices[value] = self.sums.len() as u32;
        }
    }

    /// `None` for a var and for `undef`.
    pub fn of(&self, func: &Function, operand: Operand) -> Option<Sum> {
        match operand {
            Operand::Const(constant) if constant.ty.is_int() => Some(Sum::number(constant.bits as i64)),
            Operand::Value(value) if func.is_var(value) => None,
            Operand::Value(value) if self.indices[value] > 0 => {
                Some(self.sums[self.indices[value] as usize - 1].clone())
            }
            Operand::Address(item, constant) => {
                Some(Sum { constant, ..Sum::term(Operand::Address(item, 0)) })
            }
            Operand::Undef(_) => None,
            _ => Some(Sum::term(operand)),
        }
    }

    fn computed_by(&self, func: &Function, inst: &InstData, ty: Type) -> Option<Sum> {
        let arg = |index: usize| self.of(func, inst.args[index]);
        Some(match inst.op {
            op if op.is_copy() => arg(0)?,
            Op::PtrAdd => arg(0)?.plus(1, &arg(1)?, Type::I64),
            Op::Offset => inst.offset_terms().try_fold(arg(0)?, |sum, (index, stride)| {
                Some(sum.plus(func.constant(stride)?.bits as i64, &self.of(func, index)?, Type::I64))
            })?,
            _ if !ty.is_int() => return None,
            Op::Add => arg(0)?.plus(1, &arg(1)?, ty),
            Op::Sub => arg(0)?.plus(-1, &arg(1)?, ty),
            Op::Neg => arg(0)?.times(-1, ty),
            Op::Shl => {
                arg(0)?.times(1 << arg(1)?.as_number().filter(|by| (0..ty.bits().into()).contains(by))?, ty)
            }
            Op::Mul => match (arg(0)?, arg(1)?) {
                (sum, factor) | (factor, sum) if factor.terms.is_empty() => sum.times(factor.constant, ty),
                _ => return None,
            },
            _ => return None,
        })
    }
}
