//! Ending borrows: on demand, when an access needs a loan back, and on edges, when nothing can use them.

use std::mem::replace;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::blame::{Demand, Loss};
use super::context::Home;
use super::{Checked, Checker, Context, Element, Event, Loan, Symbolic};
use crate::ir::Value;

#[derive(Default)]
pub struct Ended {
    pub loans: Vec<Loan>,
    /// Those that held a borrow of one.
    pub slots: Vec<Value>,
}

impl Context {
    /// Detaches every holder of the loan's borrow, ends the loans inside those in turn, and gives it back.
    /// Detaching comes first, so this stops even if abstractions form a cycle.
    pub(super) fn end(&mut self, demand: Demand) -> Ended {
        let (mut ended, mut pending) = (Ended::default(), vec![demand.loan]);
        while let Some(loan) = pending.pop() {
            let homes = self.take_homes(loan);
            ended.loans.extend((!homes.is_empty()).then_some(loan));
            for &home in &homes {
                if let Home::Abstraction(place) = home {
                    pending.extend(self.remove_holder(place, loan));
                }
                let Some(value) = self.value_at(home) else { continue };
                value.visit_mut(&mut |part| {
                    if let Symbolic::MutBorrow(held, trail, _) | Symbolic::SharedBorrow(held, trail) = *part
                        && held == loan
                    {
                        let old = replace(part, Symbolic::lost(Loss::Ended(demand, trail.0)));
                        pending.extend(old.loans().map(|inner| inner.loan));
                        ended.slots.extend(if let Home::Slot(slot) = home { Some(slot) } else { None });
                    }
                });
            }
            self.give_back(loan, &homes);
        }
        ended
    }

    /// Removes the abstraction if it borrows the loan, and returns the loans that end with it.
    fn remove_holder(&mut self, place: u32, loan: Loan) -> Vec<Loan> {
        let borrows = |elements: &super::Elements| {
            [false, true].into_iter().any(|mutable| elements.contains(&Element::borrow(loan, mutable)))
        };
        let Some(held) = self.abstractions.get(&place).filter(|held| borrows(&held.elements)) else {
            return Vec::new();
        };
        let loans = held
            .elements
            .iter()
            .filter(|element| element.lends || element.mutable)
            .map(|element| element.loan)
            .collect();
        self.abstractions.remove(&place);
        loans
    }

    /// Returns the place of the abstraction that had lent it, if one had.
    fn give_back(&mut self, loan: Loan, homes: &[Home]) -> Option<u32> {
        let mut lender = None;
        for &home in homes {
            if let Home::Abstraction(place) = home
                && let Some(held) = self.abstractions.get_mut(&place)
                && let Some(lent) = [false, true]
                    .map(|mutable| Element::loan(loan, mutable))
                    .iter()
                    .find(|lent| held.elements.contains(lent))
            {
                Arc::make_mut(&mut held.elements).remove(lent);
                lender = Some(place);
            }
            self.value_at(home).into_iter().for_each(|value| {
                value.visit_mut(&mut |part| match part {
                    Symbolic::MutLoan(lent) if *lent == loan => *part = Symbolic::Plain,
                    Symbolic::SharedLoan(lent, inner) if *lent == loan => {
                        *part = replace(inner, Symbolic::Plain)
                    }
                    _ => {}
                });
            });
        }
        lender
    }

    fn release(&mut self, loan: Loan) -> Option<u32> {
        let homes = self.take_homes(loan);
        self.give_back(loan, &homes)
    }

    fn unborrowed_shared_loans(&self) -> Vec<Loan> {
        let (mut loans, mut borrowed) = (Vec::new(), FxHashSet::default());
        let mut sort = |element: Element| match (element.mutable, element.lends) {
            (true, _) => {}
            (false, true) => loans.push(element.loan),
            (false, false) => _ = borrowed.insert(element.loan),
        };
        self.values()
            .for_each(|value| value.visit(&mut |part| part.element().into_iter().for_each(&mut sort)));
        self.abstracted().for_each(sort);
        loans.retain(|loan| !borrowed.contains(loan));
        loans
    }
}

impl Checker<'_, '_> {
    pub(super) fn end(&mut self, demand: Demand) -> Checked {
        let Ended { mut loans, slots } = self.context.end(demand);
        self.spend(loans.len() + slots.len())?;
        loans.retain(|&loan| loan != demand.loan);
        self.tell(Event::End { inst: demand.inst, loan: demand.loan, also: loans, slots })
    }

    /// Turns the anonymous borrows into abstractions, and then ends whatever keeps nothing alive.
    pub(super) fn tidy(&mut self) -> Checked {
        for index in 0..self.context.anonymous.len() {
            let (from, borrow) = replace(&mut self.context.anonymous[index], (None, Symbolic::Plain));
            if let Some(from) = from.filter(|_| borrow.is_borrow()) {
                let abstraction = self.abstraction(borrow.elements());
                self.context.push(abstraction.clone());
                self.tell(Event::Abstract(from, abstraction))?;
            }
        }
        self.context.anonymous.clear();
        let mut pending: Vec<u32> = self.context.abstractions.keys().rev().copied().collect();
        loop {
            self.spend(self.context.size())?;
            while let Some(place) = pending.pop() {
                self.dissolve(place, &mut pending)?;
            }
            for loan in self.context.unborrowed_shared_loans() {
                pending.extend(self.context.release(loan));
                self.tell(Event::Release(loan))?;
            }
            if pending.is_empty() {
                return Ok(());
            }
        }
    }

    /// Ends the abstraction if it has no loans. Those that it borrowed from join `pending`.
    fn dissolve(&mut self, place: u32, pending: &mut Vec<u32>) -> Checked {
        // Loans come last in the order of elements.
        let lends_nothing = |held: &&super::Abstraction| held.elements.last().is_none_or(|last| !last.lends);
        let Some(held) = self.context.abstractions.get(&place).filter(lends_nothing).cloned() else {
            return Ok(());
        };
        self.context.abstractions.remove(&place);
        for borrow in held.elements.iter().filter(|borrow| borrow.mutable) {
            pending.extend(self.context.release(borrow.loan));
        }
        self.tell(Event::Dissolve(held))
    }
}
