//! What a step says: a rule, and the facts that fill its sentence.

use serde::Serialize;
use tsify::Tsify;

use super::Reason;
use crate::analysis::Sum;
use crate::analysis::borrows::Term;
use crate::ir::{Block, Const, Ctor, Func, Inst, Operand, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The program changes.
    Rewrite,
    /// A table of facts changes.
    Analysis,
    /// A rewrite was considered and declined. The rule is named after the condition that failed.
    Remark,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Rewrite => "rewrite",
            Kind::Analysis => "analysis",
            Kind::Remark => "remark",
        }
    }
}

/// Each `{name}` in the sentence, and then in the cell, takes the step's next fact when it first appears.
pub struct Rule {
    /// Links store this name, so it may not change.
    pub name: &'static str,
    pub kind: Kind,
    pub sentence: &'static str,
    pub cell: Option<Cell>,
    /// The [ignored facts](crate::ir::Annotation) of its instructions that could have decided a remark otherwise.
    pub despite: &'static [&'static str],
}

/// The entry that an analysis step makes in its table.
pub struct Cell {
    /// One placeholder.
    pub row: &'static str,
    pub column: &'static str,
    pub value: &'static str,
    /// The value joins those in the cell, and does not replace them.
    pub accumulates: bool,
}

impl Rule {
    pub const fn rewrite(name: &'static str, sentence: &'static str) -> Self {
        Self { name, kind: Kind::Rewrite, sentence, cell: None, despite: &[] }
    }

    pub const fn analysis(name: &'static str, sentence: &'static str) -> Self {
        Self { name, kind: Kind::Analysis, sentence, cell: None, despite: &[] }
    }

    pub const fn remark(name: &'static str, sentence: &'static str) -> Self {
        Self { name, kind: Kind::Remark, sentence, cell: None, despite: &[] }
    }

    pub const fn despite(self, despite: &'static [&'static str]) -> Self {
        Self { despite, ..self }
    }

    pub const fn sets(self, row: &'static str, column: &'static str, value: &'static str) -> Self {
        Self { cell: Some(Cell { row, column, value, accumulates: false }), ..self }
    }

    pub const fn adds(self, row: &'static str, column: &'static str, value: &'static str) -> Self {
        Self { cell: Some(Cell { row, column, value, accumulates: true }), ..self }
    }
}

/// Worded against the program as it was before the step.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Operand(Operand),
    Inst(Inst),
    Block(Block),
    Edge(Block, Block),
    Func(Func),
    Type(Type),
    Ctor(Ctor),
    /// The place that an instruction borrows, moves or assigns.
    Place(Inst),
    Term(Term),
    Number(usize),
    /// A number with its noun in the singular.
    Count(u32, &'static &'static str),
    Text(&'static str),
    List(Box<[Fact]>),
    /// Every condition that failed.
    Reasons(Box<[Reason]>),
    /// Sums that are multiplied together. Mostly there is one.
    Product(Box<[Sum]>),
}

impl Fact {
    pub fn list<T: Into<Fact>>(items: impl IntoIterator<Item = T>) -> Self {
        Fact::List(items.into_iter().map(Into::into).collect())
    }

    /// The fact, or the items of a list.
    pub fn items(&self) -> &[Fact] {
        match self {
            Fact::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }
}

macro_rules! into_facts {
    ($($from:ty => $make:expr),* $(,)?) => {$(
        impl From<$from> for Fact {
            fn from(item: $from) -> Fact {
                $make(item.into())
            }
        }
    )*};
}

into_facts! {
    Sum => |sum| Fact::Product(Box::new([sum])),
    Operand => Fact::Operand,
    Value => Fact::Operand,
    Const => Fact::Operand,
    Inst => Fact::Inst,
    Block => Fact::Block,
    Func => Fact::Func,
    Type => Fact::Type,
    Ctor => Fact::Ctor,
    Term => Fact::Term,
    usize => Fact::Number,
    &'static str => Fact::Text,
}

/// An array of facts from values of mixed types.
#[macro_export]
macro_rules! facts {
    ($($fact:expr),* $(,)?) => { [$($crate::trace::Fact::from($fact)),*] };
}
