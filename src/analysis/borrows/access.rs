//! The operations on places. Each first ends the loans that are in its way.

use std::mem::replace;

use super::blame::{Demand, Loss, Trail};
use super::value::Aside;
use super::{Breach, Checked, Checker, Element, Event, Halt, Loan, Symbolic};
use crate::ir::*;

/// A place in a slot, and the instruction that touches it.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub inst: Inst,
    pub root: Value,
    pub projections: &'a [Projection],
    /// A read may pass shared loans.
    pub reads: bool,
}

enum Obstacle {
    Loan(Loan),
    Unusable(Loss),
    /// The walk stops at a shared borrow, since what is behind it can only be some valid value.
    Shared(Loan, Trail),
    OtherConstructor,
}

/// The value at a place, and the trail of the mutable borrow that leads to it.
type Found<'c> = (&'c mut Symbolic, Option<Trail>);

/// The shared borrow that a walk stopped at, if it did.
type Stop = Option<(Loan, Trail)>;

impl<'a> Checker<'a, '_> {
    pub(super) fn access(&self, inst: Inst, root: Value) -> Access<'a> {
        let op = self.func[inst].op;
        let reads = matches!(op, Op::Read(_) | Op::Peek(_) | Op::Share(_));
        Access { inst, root, projections: self.module.types.projections(op), reads }
    }

    /// Expands each σ that it projects from.
    fn walk(&mut self, access: Access) -> Result<Found<'_>, Obstacle> {
        let types = &self.module.types;
        let mut ty = types.cell_content(self.func[access.root].ty).unwrap_or(self.func[access.root].ty);
        let (mut value, mut through) = (self.context.slot(access.root), None);
        for &projection in access.projections {
            if access.reads && matches!(value, Symbolic::SharedLoan(..)) {
                value = &mut value.parts_mut()[0];
            }
            let index = match (projection, &*value) {
                (_, &Symbolic::MutLoan(loan) | &Symbolic::SharedLoan(loan, _)) => {
                    return Err(Obstacle::Loan(loan));
                }
                (_, Symbolic::Unusable(loss)) => return Err(Obstacle::Unusable(loss.0)),
                (_, &Symbolic::SharedBorrow(loan, trail)) => return Err(Obstacle::Shared(loan, trail.0)),
                (Projection::Deref, &Symbolic::MutBorrow(_, trail, _)) => {
                    through = Some(trail.0);
                    0
                }
                (Projection::Field(member), &Symbolic::Object(ctor, _)) if ctor == member.ctor() => {
                    member.index()
                }
                (Projection::Field(member), Symbolic::Plain) => {
                    *value = expanded(types, ty, member.ctor());
                    member.index()
                }
                _ => return Err(Obstacle::OtherConstructor),
            };
            value = &mut value.parts_mut()[index];
            ty = types.project(ty, projection).expect("the place was verified");
        }
        Ok((value, through))
    }

    /// Ends the loans on the way to the place, and those at it that `in_the_way` finds.
    fn clear(&mut self, access: Access, in_the_way: impl Fn(&Symbolic) -> Option<Loan>) -> Checked<Stop> {
        loop {
            let loan = match self.walk(access).map(|(value, _)| in_the_way(value)) {
                Ok(None) => return Ok(None),
                Ok(Some(loan)) | Err(Obstacle::Loan(loan)) => loan,
                Err(Obstacle::Shared(loan, trail)) if access.reads => return Ok(Some((loan, trail))),
                Err(Obstacle::Shared(..)) => return Err(Breach::ThroughShared(access.inst).into()),
                Err(Obstacle::Unusable(loss)) => {
                    return Err(self.unusable(loss, access.inst, access.root.into()));
                }
                Err(Obstacle::OtherConstructor) => {
                    return self.tell(Event::Trap(access.inst)).and(Err(Halt::Trapped));
                }
            };
            self.end(Demand { inst: access.inst, slot: access.root, loan, reads: access.reads })?;
        }
    }

    /// Ends the loans that the value at the place may not have if it is to be read, or else if it is to leave.
    pub(super) fn reclaim(&mut self, access: Access) -> Checked<Stop> {
        self.clear(access, |value| value.first_loan(|loan| loan.mutable || !access.reads))
    }

    fn cleared(&mut self, access: Access) -> Found<'_> {
        self.walk(access).ok().expect("the way was cleared")
    }

    /// The value at a place that was reclaimed, unless some of it is unusable.
    fn whole(&mut self, access: Access) -> Checked<Found<'_>> {
        match self.cleared(access).0.loss() {
            Some(loss) => Err(self.unusable(loss, access.inst, access.root.into())),
            None => Ok(self.cleared(access)),
        }
    }

    pub(super) fn unusable(&self, loss: Loss, used: Inst, value: Operand) -> Halt {
        self.blame.breach(loss, used, value).into()
    }

    /// A copy if the access only reads, and else a move.
    pub(super) fn take(&mut self, access: Access) -> Checked<Symbolic> {
        if !access.reads && access.projections.contains(&Projection::Deref) {
            return Err(Breach::MoveThroughReference(access.inst).into());
        }
        if self.reclaim(access)?.is_some() {
            return Ok(Symbolic::Plain);
        }
        let (value, _) = self.whole(access)?;
        let taken = value.as_read();
        if !access.reads {
            *value = Symbolic::lost(Loss::Moved(access.inst));
        }
        Ok(taken)
    }

    /// A shared borrow if the access only reads. Also returns the event, to be told once the borrow is stored.
    pub(super) fn borrow(&mut self, access: Access) -> Checked<(Symbolic, Event)> {
        if let Some((loan, trail)) = self.reclaim(access)? {
            return Ok((Symbolic::SharedBorrow(loan, Aside(trail)), Event::Reshare(access.inst, loan)));
        }
        let (value, through) = self.whole(access)?;
        let (loan, old) = match replace(value, Symbolic::Plain) {
            Symbolic::SharedLoan(loan, inner) => (loan, inner),
            old => (self.fresh_loan(), old.into()),
        };
        let trail =
            Aside(self.blame.trail(Some((access.inst, Element::borrow(loan, !access.reads))), through));
        let (lent, borrow) = match access.reads {
            true => (Symbolic::SharedLoan(loan, old), Symbolic::SharedBorrow(loan, trail)),
            false => (Symbolic::MutLoan(loan), Symbolic::MutBorrow(loan, trail, old)),
        };
        self.context.note(access.root, lent.element());
        *self.cleared(access).0 = lent;
        Ok((borrow, Event::Borrow(access.inst, loan)))
    }

    /// The new value is taken only once the place's loans have ended, as that may have made it unusable.
    pub(super) fn overwrite(
        &mut self,
        access: Access,
        new: impl FnOnce(&mut Self) -> Checked<Symbolic>,
    ) -> Checked {
        self.clear(access, Symbolic::first_own_loan)?;
        let new = new(self)?;
        self.clear(access, Symbolic::first_own_loan)?;
        self.context.note(access.root, new.elements());
        let old = replace(self.cleared(access).0, new);
        self.context.set_aside(Some(access.root), old);
        Ok(())
    }

    /// Readies a place for `case`, and returns its constructor if that is known.
    pub(super) fn peek(&mut self, access: Access) -> Checked<Option<Ctor>> {
        self.clear(access, |value| if let Symbolic::MutLoan(loan) = *value { Some(loan) } else { None })?;
        match self.tested(access) {
            Some(&mut Symbolic::Unusable(loss)) => {
                Err(self.unusable(loss.0, access.inst, access.root.into()))
            }
            Some(&mut Symbolic::Object(ctor, _)) => Ok(ctor),
            _ => Ok(None),
        }
    }

    /// In an arm of a `case`, the place is known to have that arm's constructor.
    pub(super) fn assume(&mut self, access: Access, ctor: Ctor) {
        let types = &self.module.types;
        if let Some(value @ Symbolic::Plain) = self.tested(access) {
            *value = expanded(types, types.ctors[ctor].ty, Some(ctor));
        }
    }

    fn tested(&mut self, access: Access) -> Option<&mut Symbolic> {
        match self.walk(access).ok()?.0 {
            Symbolic::SharedLoan(_, inner) => Some(inner),
            value => Some(value),
        }
    }
}

pub fn expanded(types: &Types, ty: Type, ctor: Option<Ctor>) -> Symbolic {
    Symbolic::Object(ctor, vec![Symbolic::Plain; types.fields(ty, ctor).map_or(0, <[_]>::len)])
}
