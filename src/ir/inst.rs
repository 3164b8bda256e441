//! Instructions and their operands.

use std::fmt::{self, Display};

use smallvec::SmallVec;

use super::{Block, Func, Op, Span, Type, Value, escape};

/// Integers are sign-extended to 64 bits, and an `f32` is held as the `f64` of the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Const {
    pub ty: Type,
    pub bits: u64,
}

impl Const {
    /// Wraps the number to the width of `ty`, which may also be `bool` or `char`.
    #[inline(always)]
    pub fn int(ty: Type, number: i64) -> Self {
        let spare = 64 - ty.bits();
        let wrapped = if ty == Type::BOOL { number & 1 } else { number << spare >> spare };
        Self { ty, bits: wrapped as u64 }
    }

    /// Rounds to `ty`. All NaNs become one, so that no result depends on the processor.
    #[inline(always)]
    pub fn float(ty: Type, number: f64) -> Self {
        let rounded = if ty == Type::F32 { number as f32 as f64 } else { number };
        Self { ty, bits: if rounded.is_nan() { Self::NAN } else { rounded.to_bits() } }
    }

    pub fn bool(truth: bool) -> Self {
        Self { ty: Type::BOOL, bits: truth.into() }
    }

    pub fn char(letter: char) -> Self {
        Self { ty: Type::CHAR, bits: letter.into() }
    }

    pub const UNIT: Const = Const { ty: Type::UNIT, bits: 0 };
    const NAN: u64 = 0x7ff8 << 48;

    /// Only `bitcast` makes the other NaNs, and no literal spells them.
    pub fn has_literal(self) -> bool {
        !self.ty.is_float() || self.bits == Self::NAN || !f64::from_bits(self.bits).is_nan()
    }
}

/// The literal, without a type suffix.
impl Display for Const {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let float = f64::from_bits(self.bits);
        match self.ty {
            Type::BOOL => (self.bits != 0).fmt(out),
            Type::PTR if self.bits == 0 => out.write_str("null"),
            Type::UNIT => out.write_str("unit"),
            Type::CHAR => write!(out, "'{}'", escape(char::from_u32(self.bits as u32).unwrap_or('?'), '\'')),
            Type::F32 | Type::F64 if float.is_nan() => out.write_str("nan"),
            // Literals are read as f64 and then rounded, which nearly always restores the short form.
            Type::F32
                if (float as f32)
                    .to_string()
                    .parse::<f64>()
                    .is_ok_and(|read| read as f32 == float as f32) =>
            {
                write!(out, "{:?}", float as f32)
            }
            Type::F32 | Type::F64 | Type::FLOAT_LITERAL => write!(out, "{float:?}"),
            _ => (self.bits as i64).fmt(out),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operand {
    Value(Value),
    Const(Const),
    Undef(Type),
    /// So many bytes past the start of a static or a function. Only a run knows the number.
    Address(Func, i64),
}

impl Operand {
    pub fn value(self) -> Option<Value> {
        match self {
            Operand::Value(value) => Some(value),
            _ => None,
        }
    }

    /// The static or function that it points into.
    pub fn item(self) -> Option<Func> {
        if let Operand::Address(item, _) = self { Some(item) } else { None }
    }

    pub fn constant(self) -> Option<Const> {
        match self {
            Operand::Const(constant) => Some(constant),
            _ => None,
        }
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Operand::Value(value)
    }
}

impl From<Const> for Operand {
    fn from(constant: Const) -> Self {
        Operand::Const(constant)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub to: Block,
    pub args: Vec<Operand>,
}

impl Edge {
    pub fn bare(to: Block) -> Self {
        Self { to, args: Vec::new() }
    }
}

/// Where an operand sits in its instruction: among its own arguments, or among an edge's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub edge: Option<u32>,
    pub index: u32,
}

impl Slot {
    pub fn arg(index: usize) -> Self {
        Self { edge: None, index: index as u32 }
    }

    pub fn on_edge(edge: usize, index: usize) -> Self {
        Self { edge: Some(edge as u32), index: index as u32 }
    }
}

/// `br` has the true edge first. `switch` has the default edge first, and `args[i]` selects `edges[i]`.
/// In a `case`, `args[i + 1]` selects `edges[i]`, and an edge after those is the default.
#[derive(Clone, Debug, PartialEq)]
pub struct InstData {
    pub op: Op,
    pub args: SmallVec<Operand, 2>,
    pub results: SmallVec<Value, 2>,
    pub edges: Box<[Edge]>,
    pub span: Span,
}

impl InstData {
    pub fn new(op: Op, args: impl IntoIterator<Item = Operand>, span: Span) -> Self {
        Self { op, args: args.into_iter().collect(), results: SmallVec::new(), edges: Box::default(), span }
    }

    pub fn copy(result: Value, source: Operand, span: Span) -> Self {
        Self::new(Op::Copy, [source], span).giving([result])
    }

    pub fn jump(edge: Edge, span: Span) -> Self {
        Self::new(Op::Jump, [], span).going([edge])
    }

    pub fn giving(self, results: impl IntoIterator<Item = Value>) -> Self {
        Self { results: results.into_iter().collect(), ..self }
    }

    pub fn going(self, edges: impl IntoIterator<Item = Edge>) -> Self {
        Self { edges: edges.into_iter().collect(), ..self }
    }

    /// The result, if there is exactly one.
    pub fn result(&self) -> Option<Value> {
        match *self.results {
            [result] => Some(result),
            _ => None,
        }
    }

    /// The instruction's own arguments, or an edge's.
    pub fn list(&self, edge: Option<u32>) -> &[Operand] {
        edge.map_or(&self.args, |edge| &self.edges[edge as usize].args)
    }

    pub fn operand(&self, slot: Slot) -> Operand {
        self.list(slot.edge)[slot.index as usize]
    }

    pub(super) fn operand_mut(&mut self, slot: Slot) -> &mut Operand {
        match slot.edge {
            None => &mut self.args[slot.index as usize],
            Some(edge) => &mut self.edges[edge as usize].args[slot.index as usize],
        }
    }

    /// All operands, in the order in which they are evaluated.
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = (Slot, Operand)> {
        let own = self.args.iter().enumerate().map(|(index, &arg)| (Slot::arg(index), arg));
        let passed = self.edges.iter().enumerate().flat_map(|(edge, Edge { args, .. })| {
            args.iter().enumerate().map(move |(index, &arg)| (Slot::on_edge(edge, index), arg))
        });
        own.chain(passed)
    }

    /// Whether a `case` has a default edge.
    pub fn has_default(&self) -> bool {
        self.edges.len() == self.args.len()
    }

    pub fn reads(&self) -> impl Iterator<Item = Value> {
        self.args.iter().chain(self.edges.iter().flat_map(|edge| &edge.args)).filter_map(|arg| arg.value())
    }

    /// The edge that a `br`, `switch` or `case` takes on this value or constructor.
    pub fn edge_taken(&self, tested: Const) -> usize {
        match self.op {
            Op::Br => usize::from(tested.bits == 0),
            Op::Case => self.args[1..].iter().take_while(|&&arm| arm != tested.into()).count(),
            _ => (1..self.args.len()).find(|&arm| self.args[arm] == tested.into()).unwrap_or(0),
        }
    }
}
