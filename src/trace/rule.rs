//! What a step says: a rule, and the facts that fill its sentence.

use serde::Serialize;
use tsify::Tsify;

use super::{Cell, Reason};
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

/// Each `{name}` in the sentence, and then in the cells, takes the step's next fact when it first appears.
pub struct Rule {
    /// Links store this name, so it may not change.
    pub name: &'static str,
    pub kind: Kind,
    pub sentence: &'static str,
    /// Its entry in a table without a title, which lasts until the next rewrite.
    pub cell: Option<Cell>,
    /// The title of a table that lasts for the pass's work on the function, and what the step does to it.
    pub table: Option<(&'static str, &'static [Cell])>,
    /// The [ignored facts](crate::ir::Annotation) of its instructions that could have decided a remark otherwise.
    pub despite: &'static [&'static str],
}

impl Rule {
    pub const fn rewrite(name: &'static str, sentence: &'static str) -> Self {
        Self { name, kind: Kind::Rewrite, sentence, cell: None, table: None, despite: &[] }
    }

    pub const fn analysis(name: &'static str, sentence: &'static str) -> Self {
        Self { name, kind: Kind::Analysis, sentence, cell: None, table: None, despite: &[] }
    }

    pub const fn remark(name: &'static str, sentence: &'static str) -> Self {
        Self { name, kind: Kind::Remark, sentence, cell: None, table: None, despite: &[] }
    }

    pub const fn despite(self, despite: &'static [&'static str]) -> Self {
        Self { despite, ..self }
    }

    pub const fn sets(self, row: &'static str, column: &'static str, value: &'static str) -> Self {
        Self { cell: Some(Cell::sets(row, column, value)), ..self }
    }

    pub const fn adds(self, row: &'static str, column: &'static str, value: &'static str) -> Self {
        Self { cell: Some(Cell::adds(row, column, value)), ..self }
    }

    pub const fn fills(self, title: &'static str, cells: &'static [Cell]) -> Self {
        Self { table: Some((title, cells)), ..self }
    }

    pub fn title(&self) -> Option<&'static str> {
        self.table.map(|table| table.0)
    }

    pub fn cells(&self) -> &[Cell] {
        self.table.map_or(self.cell.as_slice(), |table| table.1)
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
    /// In braces. Unlike a list's, its members are not marked in the views.
    Set(Box<[Fact]>),
    /// Its parts, run together as one span of code.
    Code(Box<[Fact]>),
    /// What the instruction computes, with infix operators.
    Expression(Inst),
    /// One of the module's `statements`.
    Statement(u32),
    /// Every condition that failed.
    Reasons(Box<[Reason]>),
    /// Sums that are multiplied together. Mostly there is one.
    Product(Box<[Sum]>),
}

impl Fact {
    pub fn list<T: Into<Fact>>(items: impl IntoIterator<Item = T>) -> Self {
        Fact::List(items.into_iter().map(Into::into).collect())
    }

    pub fn set<T: Into<Fact>>(members: impl IntoIterator<Item = T>) -> Self {
        Fact::Set(members.into_iter().map(Into::into).collect())
    }

    pub fn code(parts: impl IntoIterator<Item = Fact>) -> Self {
        Fact::Code(parts.into_iter().collect())
    }

    /// As code, with a separator between each two.
    pub fn joined<T: Into<Fact>>(items: impl IntoIterator<Item = T>, separator: &'static str) -> Self {
        Fact::code(items.into_iter().flat_map(|item| [separator.into(), item.into()]).skip(1))
    }

    /// A worklist, with its next item first.
    pub fn queue<T: Into<Fact>>(items: impl IntoIterator<Item = T>) -> Self {
        Fact::code(["[".into(), Fact::joined(items, ", "), "]".into()])
    }

    /// How many facts it is made of.
    pub fn size(&self) -> usize {
        match self {
            Fact::List(parts) | Fact::Set(parts) | Fact::Code(parts) => {
                1 + parts.iter().map(Fact::size).sum::<usize>()
            }
            _ => 1,
        }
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
