//! What the checker tells its observer, and what it concludes.

use std::fmt::{self, Display};

use super::{Abstraction, AbstractionId, Breach, Element, Elements, Loan, Merged, Policy, Unsupported};
use crate::ir::{Block, Inst, Value};

/// Each comes with the context after it. A merge comes with the one before, which still has its two halves.
#[derive(Clone, Debug)]
pub enum Event {
    Start,
    /// The context is the block's entry context, until another event of this kind for the same block.
    Enter,
    Borrow(Inst, Loan),
    /// A borrow through a shared borrow, which gives that borrow again.
    Reshare(Inst, Loan),
    Move(Inst),
    /// An abstraction stands for one region of the callee.
    Call(Inst, Abstraction),
    /// The instruction needs a loan back. With it end those in `also`, and the borrows in `slots`.
    End {
        inst: Inst,
        loan: Loan,
        also: Vec<Loan>,
        slots: Vec<Value>,
    },
    /// The place has another constructor than the instruction names.
    Trap(Inst),
    Return(Inst),
    /// A borrow that can no longer be used, from this slot, becomes an abstraction.
    Abstract(Value, Abstraction),
    /// An abstraction without loans gives its borrows back.
    Dissolve(Abstraction),
    /// A shared loan has no borrow left.
    Release(Loan),
    /// The right context comes from this block.
    Join {
        from: Block,
        made: Vec<AbstractionId>,
    },
    Merge {
        policy: Policy,
        because: Element,
        pair: [AbstractionId; 2],
        id: AbstractionId,
        merged: Merged,
    },
    /// Borrows that may as well count on both sides.
    Unmark(Vec<Element>),
    /// Marked shared loans that nothing borrows.
    Discard(Vec<Element>),
    /// An edge from this block leads back to the block at hand, which gets a new entry context or keeps its own.
    Back {
        from: Block,
        changed: bool,
    },
    Verdict(Verdict),
}

impl Event {
    pub(super) fn is_in_join(&self) -> bool {
        matches!(self, Event::Join { .. } | Event::Merge { .. } | Event::Unmark(_) | Event::Discard(_))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    Rejected(Breach),
    Unsupported(Unsupported),
    /// It says nothing about the program.
    GaveUp(Block, Limit),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Work,
    Updates,
    Paths,
    /// A collapse left a marker, which the rules should make impossible.
    Marker,
}

/// A piece of a context that a sentence names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Loan(Loan),
    Abstraction(AbstractionId),
    Element(Element),
    Elements(Elements),
    /// One of `Context::entries`.
    Entry(Box<str>),
}

impl Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Term::Loan(loan) => loan.fmt(out),
            Term::Abstraction(id) => id.fmt(out),
            Term::Entry(text) => text.fmt(out),
            Term::Element(element) => element.fmt(out),
            Term::Elements(elements) => {
                write!(out, "{{{}}}", elements.iter().map(Element::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
