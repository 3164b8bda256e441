//! Induction variables: values that change by the same amount on every trip of their loop.
//!
//! A basic one is a φ of the header that each back edge passes on with an invariant added. A derived one is a sum
//! of others and invariants, or another times an invariant. A [`Counter`] is a basic one that decides an exit.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Incoming, Loop, Nest, Sum, Sums};
use crate::ir::*;

/// A product of invariant sums.
pub type Stride = SmallVec<Sum, 1>;

const MOST_FACTORS: usize = 4;

pub struct Induction {
    pub header: Block,
    pub stride: Stride,
}

impl Induction {
    pub fn constant_stride(&self) -> Option<i64> {
        if let [only] = &self.stride[..] { only.as_number() } else { None }
    }
}

/// The loop goes on past `exit` while `op(basic + offset, bound)`. That is tested on every trip.
#[derive(Clone, Copy)]
pub struct Counter {
    pub exit: Incoming,
    pub test: Inst,
    /// Which of the test's operands is the bound.
    pub bound_at: usize,
    pub op: Op,
    pub basic: Value,
    pub offset: i64,
    pub stride: i64,
}

pub struct Inductions<'n> {
    pub sums: Sums,
    nest: &'n Nest,
    found: FxHashMap<Value, Induction>,
}

impl<'n> Inductions<'n> {
    /// Only the basic ones.
    pub fn basic(func: &Function, nest: &'n Nest) -> Self {
        let mut this = Self { sums: Sums::new(func, &nest.cfg), nest, found: FxHashMap::default() };
        for the_loop in &nest.loops {
            for (index, &phi) in func[the_loop.header].params.iter().enumerate() {
                let next = this.agreed(func, the_loop.back_edges.iter(), index);
                let stride = next.map(|next| next.plus(-1, &Sum::term(phi), func[phi].ty));
                let is_invariant =
                    |sum: &Sum| sum.values().all(|value| nest.is_invariant(func, the_loop, value.into()));
                this.add(phi, the_loop, stride.filter(is_invariant).map(|stride| SmallVec::from([stride])));
            }
        }
        this
    }

    pub fn all(func: &Function, nest: &'n Nest) -> Self {
        let mut this = Self::basic(func, nest);
        for (&block, the_loop) in nest.order.iter().filter_map(|block| Some((block, nest.innermost(*block)?)))
        {
            for inst in func.insts(block).map(|inst| &func[inst]) {
                if let Some(result) = inst.result().filter(|&result| !func.is_var(result)) {
                    this.add(result, the_loop, this.derived(func, the_loop, inst, func[result].ty));
                }
            }
        }
        this
    }

    fn add(&mut self, value: Value, the_loop: &Loop, stride: Option<Stride>) {
        if let Some(stride) =
            stride.filter(|stride| stride[0] != Sum::default() && stride.len() <= MOST_FACTORS)
        {
            self.found.insert(value, Induction { header: the_loop.header, stride });
        }
    }

    /// What these edges all pass at one index.
    fn agreed<'e>(
        &self,
        func: &Function,
        edges: impl Iterator<Item = &'e Incoming>,
        index: usize,
    ) -> Option<Sum> {
        let mut sums = edges.map(|edge| self.sums.of(func, edge.args(func)[index]));
        let first = sums.next()??;
        sums.all(|other| other.as_ref() == Some(&first)).then_some(first)
    }

    fn derived(&self, func: &Function, the_loop: &Loop, inst: &InstData, ty: Type) -> Option<Stride> {
        let is_invariant = |operand| self.nest.is_invariant(func, the_loop, operand);
        let stride = |operand: Operand| match self.of(the_loop, operand) {
            Some(induction) => Some(induction.stride.clone()),
            None => is_invariant(operand).then(|| SmallVec::from([Sum::default()])),
        };
        let plus = |a: Stride, sign: i64, b: Stride| {
            let keeps = if a[0] == Sum::default() { &b } else { &a };
            let rest: Stride = keeps[1..].iter().cloned().collect();
            let agree = [&a, &b].iter().all(|side| side[0] == Sum::default() || side[1..] == rest[..]);
            agree.then(|| [a[0].clone().plus(sign, &b[0], ty)].into_iter().chain(rest).collect::<Stride>())
        };
        let times = |mut a: Stride, factor: Sum| {
            match (a[0].as_number(), factor.as_number()) {
                (_, Some(number)) => a[0] = a[0].times(number, ty),
                (Some(number), _) => a[0] = factor.times(number, ty),
                _ => a.push(factor),
            }
            a
        };
        let product = |a: Operand, b: Operand| {
            let (varying, factor) = if is_invariant(b) { (a, b) } else { (b, a) };
            Some(times(stride(varying)?, self.sums.of(func, factor).filter(|_| is_invariant(factor))?))
        };
        match (inst.op, &*inst.args) {
            (Op::PtrAdd, &[a, b]) => plus(stride(a)?, 1, stride(b)?),
            (Op::Offset, &[base, ..]) => inst
                .offset_terms()
                .try_fold(stride(base)?, |sum, (index, size)| plus(sum, 1, product(index, size)?)),
            _ if !ty.is_int() => None,
            (Op::Copy, &[a]) => stride(a),
            (Op::Add, &[a, b]) => plus(stride(a)?, 1, stride(b)?),
            (Op::Sub, &[a, b]) => plus(stride(a)?, -1, stride(b)?),
            (Op::Neg, &[a]) => Some(times(stride(a)?, Sum::number(-1))),
            (Op::Mul, &[a, b]) => product(a, b),
            (Op::Shl, &[a, by]) => {
                let by = func.constant(by)?.bits;
                Some(times(stride(a)?, Sum::number((by < ty.bits().into()).then(|| 1 << by)?)))
            }
            _ => None,
        }
    }

    pub fn of(&self, the_loop: &Loop, operand: Operand) -> Option<&Induction> {
        self.found.get(&operand.value()?).filter(|induction| induction.header == the_loop.header)
    }

    /// A basic induction variable's value on the first trip, if every way in agrees on it.
    pub fn start(&self, func: &Function, the_loop: &Loop, phi: Value) -> Option<Sum> {
        let entries = self
            .nest
            .cfg
            .incoming(the_loop.header)
            .iter()
            .filter(|edge| !self.nest.contains(the_loop, edge.from));
        self.agreed(func, entries, func.param_place(phi).1)
    }

    /// The exits that a counter decides.
    pub fn counters(&self, func: &Function, the_loop: &Loop) -> Vec<Counter> {
        the_loop.exits.iter().filter_map(|&exit| self.counter(func, the_loop, exit)).collect()
    }

    fn counter(&self, func: &Function, the_loop: &Loop, exit: Incoming) -> Option<Counter> {
        let branch = Some(&func[func.terminator(exit.from)]).filter(|branch| branch.op == Op::Br)?;
        let test = func.defining_inst(branch.args[0].value()?)?;
        let op = [func[test].op.opposite()?, func[test].op][exit.edge as usize];
        let bound_at = usize::from(self.nest.is_invariant(func, the_loop, func[test].args[1]));
        let (bound, tested) = (func[test].args[bound_at], self.sums.of(func, func[test].args[1 - bound_at])?);
        let [(Operand::Value(basic), 1)] = tested.terms[..] else { return None };
        let stride = self.of(the_loop, basic.into())?.constant_stride()?;
        let fits = func[basic].def == Def::Param(the_loop.header)
            && func[basic].ty.is_int()
            && self.nest.is_invariant(func, the_loop, bound)
            && self.nest.is_directly_in(the_loop, exit.from)
            && self.nest.is_on_every_trip(the_loop, exit.from);
        let op = if bound_at == 1 { op } else { op.mirrored()? };
        fits.then_some(Counter { exit, test, bound_at, op, basic, offset: tested.constant, stride })
    }

    /// How often the counter's test passes before it first fails, if that is a number and nothing wraps.
    pub fn passes(&self, func: &Function, the_loop: &Loop, counter: &Counter) -> Option<u64> {
        let ty = func[counter.basic].ty;
        let span = 1i128 << ty.bits();
        let lowest = if matches!(counter.op, Op::Ult | Op::Ule | Op::Ugt | Op::Uge) { 0 } else { -span / 2 };
        let number = |sum: Sum| Some((i128::from(sum.as_number()?) - lowest).rem_euclid(span));
        let first =
            number(self.start(func, the_loop, counter.basic)?.plus(1, &Sum::number(counter.offset), ty))?;
        let (bound, stride) = (number(self.sums.of(func, counter.bound(func))?)?, i128::from(counter.stride));
        let distance = match counter.op {
            Op::Lt | Op::Ult => (bound - first).max(0),
            Op::Le | Op::Ule => (bound + 1 - first).max(0),
            Op::Gt | Op::Ugt => (bound - first).min(0),
            Op::Ge | Op::Uge => (bound - 1 - first).min(0),
            Op::Ne if (bound - first) % stride == 0 => bound - first,
            _ => return None,
        };
        let passes = distance.unsigned_abs().div_ceil(stride.unsigned_abs()) as i128;
        (distance * stride >= 0 && (0..span).contains(&(first + passes * stride))).then_some(passes as u64)
    }

    /// The same as a sum. That is also known, modulo its width, for a counter that goes by 1 and is sure to meet
    /// its bound.
    pub fn passes_as_sum(&self, func: &Function, the_loop: &Loop, counter: &Counter) -> Option<Sum> {
        if let Some(passes) = self.passes(func, the_loop, counter) {
            return passes.try_into().ok().map(Sum::number);
        }
        let ty = func[counter.basic].ty;
        let first = self.start(func, the_loop, counter.basic)?.plus(1, &Sum::number(counter.offset), ty);
        let bound = self.sums.of(func, counter.bound(func))?;
        let meets = match (counter.op, counter.stride) {
            (Op::Ne, 1 | -1) => true,
            (Op::Lt | Op::Ult, 1) | (Op::Gt | Op::Ugt, -1) => {
                let before = first.clone().plus(-1, &Sum::number(counter.stride), ty);
                [&before, &first]
                    .iter()
                    .any(|start| self.is_guarded(func, the_loop, counter.op, [start, &bound]))
            }
            _ => false,
        };
        // A negative number stands for one that the type cannot hold.
        meets
            .then(|| bound.plus(-1, &first, ty).times(counter.stride, ty))
            .filter(|passes| !passes.terms.is_empty() || passes.constant >= 0)
    }

    /// A branch shortly before the loop lets it be entered only if the comparison holds.
    fn is_guarded(&self, func: &Function, the_loop: &Loop, op: Op, sides: [&Sum; 2]) -> bool {
        const NEAREST: usize = 4;
        let holds_in = |block: Block| {
            let mut ways_in =
                self.nest.cfg.incoming(block).iter().filter(|edge| !self.nest.contains(the_loop, edge.from));
            let edge = ways_in.next().filter(|_| ways_in.next().is_none())?;
            let branch = Some(&func[func.terminator(edge.from)]).filter(|branch| branch.op == Op::Br)?;
            let test = func.definition(branch.args[0]).filter(|test| test.op.opposite().is_some())?;
            let known = if edge.edge == 0 { test.op } else { test.op.opposite()? };
            let [a, b] = [self.sums.of(func, test.args[0])?, self.sums.of(func, test.args[1])?];
            Some((known == op && [&a, &b] == sides) || (known.mirrored() == Some(op) && [&b, &a] == sides))
        };
        let innermost_first = self.nest.dominators.chain(the_loop.header).take(NEAREST);
        // Another loop's header has ways in that the test above does not see.
        innermost_first
            .filter(|&block| block == the_loop.header || self.nest.cfg.incoming(block).len() == 1)
            .any(|block| holds_in(block) == Some(true))
    }
}

impl Counter {
    pub fn bound(&self, func: &Function) -> Operand {
        func[self.test].args[self.bound_at]
    }

    /// The branch's other edge.
    pub fn onward(&self) -> Incoming {
        Incoming { edge: 1 - self.exit.edge, ..self.exit }
    }
}

impl Op {
    /// The comparison of integers that gives the other answer.
    pub fn opposite(self) -> Option<Op> {
        const PAIRS: [[Op; 2]; 5] =
            [[Op::Eq, Op::Ne], [Op::Lt, Op::Ge], [Op::Gt, Op::Le], [Op::Ult, Op::Uge], [Op::Ugt, Op::Ule]];
        PAIRS.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|&op| op == self)?]))
    }
}
