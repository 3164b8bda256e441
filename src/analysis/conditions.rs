//! What the branches on the way to a point say about the conditions there.

use smallvec::SmallVec;

use super::{Cfg, Dominators};
use crate::ir::*;

/// How far up the dominator tree branches are looked for.
const FARTHEST: usize = 24;

/// A set of the ways in which two values may compare.
type Orders = u8;
const LESS: Orders = 1;
const EQUAL: Orders = 2;
const GREATER: Orders = 4;
/// One is a NaN.
const UNORDERED: Orders = 8;

/// The ways in which a signed comparison is true.
fn orders(op: Op) -> Option<Orders> {
    Some(match op {
        Op::Lt => LESS,
        Op::Le => LESS | EQUAL,
        Op::Eq => EQUAL,
        Op::Ne => LESS | GREATER | UNORDERED,
        Op::Ge => EQUAL | GREATER,
        Op::Gt => GREATER,
        _ => return None,
    })
}

fn mirrored(orders: Orders) -> Orders {
    (orders & (EQUAL | UNORDERED)) | ((orders & LESS) << 2) | ((orders & GREATER) >> 2)
}

pub struct Conditions<'f> {
    func: &'f Function,
    /// What some `br` on the way tested, and found.
    known: SmallVec<(Value, bool), 8>,
}

impl<'f> Conditions<'f> {
    /// The analyses may be older than edits that only copy blocks with several ways in, or remove edges.
    pub fn in_block(func: &'f Function, cfg: &Cfg, dominators: &Dominators, block: Block) -> Self {
        let mut conditions = Self { func, known: SmallVec::new() };
        for above in dominators.chain(block).take(FARTHEST).filter(|&above| func[above].edges_in == 1) {
            if let [only] = cfg.incoming(above)
                && func.edges(only.from).get(only.edge as usize).is_some_and(|edge| edge.to == above)
            {
                conditions.take_edge(func.terminator(only.from), only.edge);
            }
        }
        conditions
    }

    pub fn take_edge(&mut self, branch: Inst, edge: u32) {
        let data = &self.func[branch];
        let tested = data.args.first().and_then(|arg| arg.value()).filter(|_| data.op == Op::Br);
        self.known
            .extend(tested.filter(|&tested| !self.func.is_var(tested)).map(|tested| (tested, edge == 0)));
    }

    pub fn constant(&self, operand: Operand) -> Option<Const> {
        let tested = || self.known.iter().find(|known| operand == known.0.into()).map(|known| known.1);
        let implied = || {
            let made = self.func.definition(operand).filter(|made| made.args.len() == 2)?;
            self.compare(made.op, made.args[0], made.args[1])
        };
        self.func.constant(operand).or_else(|| tested().or_else(implied).map(Const::bool))
    }

    /// The outcome of a comparison, if only one is possible.
    pub fn compare(&self, op: Op, a: Operand, b: Operand) -> Option<bool> {
        let (wanted, ty) = (orders(op)?, self.func.type_of(a));
        if self.func.var_in(a).or(self.func.var_in(b)).is_some() {
            return None;
        }
        let mut possible = LESS | EQUAL | GREATER | if ty.is_float() { UNORDERED } else { 0 };
        self.relations(a).filter(|&(other, _)| other == b).for_each(|(_, found)| possible &= found);
        if ty.is_int() {
            let ((a_low, a_high), (b_low, b_high)) = (self.bounds(a), self.bounds(b));
            let ways = [
                (a_low < b_high, LESS),
                (a_low <= b_high && b_low <= a_high, EQUAL),
                (a_high > b_low, GREATER),
            ];
            possible &= ways.iter().filter(|way| way.0).map(|way| way.1).sum::<Orders>();
        }
        (possible & wanted == 0 || possible & !wanted == 0).then_some(possible & wanted != 0)
    }

    /// What the operand was compared with, and how it may stand to that.
    fn relations(&self, operand: Operand) -> impl Iterator<Item = (Operand, Orders)> {
        self.known.iter().filter_map(move |&(tested, truth)| {
            let made = self.func.definition(tested.into())?;
            let found = orders(made.op).map(|orders| if truth { orders } else { !orders })?;
            let views = [(made.args[0], made.args[1], found), (made.args[1], made.args[0], mirrored(found))];
            views.into_iter().find(|view| view.0 == operand).map(|(_, other, found)| (other, found))
        })
    }

    /// The least and the greatest that an integer may be.
    fn bounds(&self, operand: Operand) -> (i128, i128) {
        let number = |operand| self.func.constant(operand).map(|constant| i128::from(constant.bits as i64));
        let (mut low, mut high) =
            number(operand).map_or((i64::MIN.into(), i64::MAX.into()), |only| (only, only));
        for (limit, found) in
            self.relations(operand).filter_map(|(other, found)| Some((number(other)?, found)))
        {
            let strict = i128::from(found & EQUAL == 0);
            low = if found & LESS == 0 { low.max(limit + strict) } else { low };
            high = if found & GREATER == 0 { high.min(limit - strict) } else { high };
        }
        (low, high)
    }
}
