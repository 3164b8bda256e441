//! Symbolic values: what is known of a var's content, with the borrows and loans inside it.

use std::fmt::{self, Display};

use super::Element;
use super::blame::{Loss, Trail};
use crate::ir::{Ctor, Types};

/// Pairs a loan with its borrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loan(pub u32);

impl Display for Loan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "ℓ{}", self.0)
    }
}

/// Kept for messages alone, so it never makes two values differ.
#[derive(Clone, Copy, Debug)]
pub struct Aside<T>(pub T);

impl<T> PartialEq for Aside<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Its depth is bounded by that of places and types, since plain data is forgotten when it is read.
#[derive(Clone, Debug, PartialEq)]
pub enum Symbolic {
    /// ⊥
    Unusable(Aside<Loss>),
    /// σ: some valid value without references.
    Plain,
    /// A tuple, or a constructor's value.
    Object(Option<Ctor>, Vec<Symbolic>),
    /// It carries the borrowed value.
    MutBorrow(Loan, Aside<Trail>, Box<Symbolic>),
    /// The hole that such a value left.
    MutLoan(Loan),
    SharedBorrow(Loan, Aside<Trail>),
    /// The value stays, read-only. It is never itself a shared loan.
    SharedLoan(Loan, Box<Symbolic>),
}

use Symbolic::*;

impl Symbolic {
    pub const UNSET: Self = Self::lost(Loss::Unset);

    pub const fn lost(loss: Loss) -> Self {
        Unusable(Aside(loss))
    }

    pub fn parts(&self) -> &[Symbolic] {
        match self {
            Object(_, fields) => fields,
            MutBorrow(_, _, inner) | SharedLoan(_, inner) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    pub(super) fn parts_mut(&mut self) -> &mut [Symbolic] {
        match self {
            Object(_, fields) => fields,
            MutBorrow(_, _, inner) | SharedLoan(_, inner) => std::slice::from_mut(inner),
            _ => &mut [],
        }
    }

    /// The borrow or loan that it is.
    pub fn element(&self) -> Option<Element> {
        match *self {
            MutBorrow(loan, ..) => Some(Element::borrow(loan, true)),
            SharedBorrow(loan, _) => Some(Element::borrow(loan, false)),
            MutLoan(loan) => Some(Element::loan(loan, true)),
            SharedLoan(loan, _) => Some(Element::loan(loan, false)),
            _ => None,
        }
    }

    pub fn is_borrow(&self) -> bool {
        matches!(self, MutBorrow(..) | SharedBorrow(..))
    }

    /// Outer parts first.
    pub(super) fn visit(&self, visitor: &mut impl FnMut(&Symbolic)) {
        visitor(self);
        self.parts().iter().for_each(|part| part.visit(visitor));
    }

    /// Outer parts first. What the visitor puts in a part's place is visited further.
    pub(super) fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Symbolic)) {
        visitor(self);
        self.parts_mut().iter_mut().for_each(|part| part.visit_mut(visitor));
    }

    fn find<T>(&self, found: &impl Fn(&Symbolic) -> Option<T>) -> Option<T> {
        found(self).or_else(|| self.parts().iter().find_map(|part| part.find(found)))
    }

    /// Every borrow and loan inside it.
    pub fn elements(&self) -> Vec<Element> {
        let mut elements = Vec::new();
        self.visit(&mut |part| elements.extend(part.element()));
        elements
    }

    pub(super) fn loans(&self) -> impl Iterator<Item = Element> + use<> {
        self.elements().into_iter().filter(|element| element.lends)
    }

    pub(super) fn first_loan(&self, wanted: impl Fn(Element) -> bool) -> Option<Loan> {
        self.find(&|part| {
            part.element().filter(|&element| element.lends && wanted(element)).map(|element| element.loan)
        })
    }

    /// The first loan of its own storage. Those under a mutable borrow belong to what it borrows.
    pub(super) fn first_own_loan(&self) -> Option<Loan> {
        match *self {
            MutLoan(loan) | SharedLoan(loan, _) => Some(loan),
            Object(_, ref fields) => fields.iter().find_map(Self::first_own_loan),
            _ => None,
        }
    }

    /// Why some part of it is unusable.
    pub(super) fn loss(&self) -> Option<Loss> {
        self.find(&|part| if let Unusable(loss) = part { Some(loss.0) } else { None })
    }

    /// Takes its borrows out, in the order of its fields.
    pub(super) fn take_borrows(&mut self) -> Vec<Symbolic> {
        let mut borrows = Vec::new();
        self.visit_mut(&mut |part| {
            borrows.extend(part.is_borrow().then(|| std::mem::replace(part, Self::UNSET)))
        });
        borrows
    }

    /// What reading it gives: its references, and σ for all else.
    pub(super) fn as_read(&self) -> Symbolic {
        match self {
            MutBorrow(..) | SharedBorrow(..) => self.clone(),
            Object(None, fields) if self.elements().iter().any(|element| !element.lends) => {
                Object(None, fields.iter().map(Self::as_read).collect())
            }
            _ => Plain,
        }
    }

    /// As in `MB ℓ0 Cons(ML ℓ1, σ)`.
    pub fn show<'a>(&'a self, types: &'a Types) -> Box<dyn Display + 'a> {
        Box::new(fmt::from_fn(move |out| match (self, self.element()) {
            (Unusable(_), _) => out.write_str("⊥"),
            (Object(ctor, fields), _) => {
                let name = ctor.map_or("", |ctor| &types.ctors[ctor].name);
                let fields: Vec<String> = fields.iter().map(|field| field.show(types).to_string()).collect();
                if fields.is_empty() {
                    out.write_str(name)
                } else {
                    write!(out, "{name}({})", fields.join(", "))
                }
            }
            (_, Some(element)) => {
                element.fmt(out)?;
                self.parts().iter().try_for_each(|inner| match inner.element() {
                    Some(_) => write!(out, " ({})", inner.show(types)),
                    None => write!(out, " {}", inner.show(types)),
                })
            }
            _ => out.write_str("σ"),
        }))
    }
}
