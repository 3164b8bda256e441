//! The join of two contexts. Where they differ in their borrows, new abstractions say what is known on each side.

use std::collections::BTreeSet;
use std::mem::take;

use rustc_hash::FxHashSet;

use super::value::Aside;
use super::{
    Abstraction, AbstractionId, Checked, Checker, Context, Element, Elements, Event, Loan, Marker, Symbolic,
};
use crate::ir::{Block, Value};

use Symbolic::*;

/// The elements of each abstraction that a join makes.
type Made = Vec<Vec<Element>>;

impl Checker<'_, '_> {
    /// Joins `right`, which comes from the block `from`, into the context at hand. Both must be tidy.
    pub(super) fn join(&mut self, right: &Context, from: Block) -> Checked {
        let left = take(&mut self.context);
        self.spend(left.size() + right.size())?;
        self.context = Context::with_inputs(left.inputs.clone());
        self.join_abstractions(&left, right);
        let mut made = Made::new();
        let mut slots: Vec<Value> = left.slots.keys().chain(right.slots.keys()).copied().collect();
        slots.sort();
        slots.dedup();
        let (mut sides, unset) = ([&left, right].map(|side| side.slots.iter().peekable()), &Symbolic::UNSET);
        let join_slot = |slot: Value| {
            let [ours, theirs] = sides
                .each_mut()
                .map(|side| side.next_if(|next| *next.0 == slot).map_or(unset, |next| next.1));
            (slot, self.join_values(ours, theirs, &mut made))
        };
        self.context.slots = slots.into_iter().map(join_slot).collect();
        let mut ids = Vec::new();
        for elements in made {
            let abstraction = self.abstraction(elements);
            ids.push(abstraction.id);
            self.context.push(abstraction);
        }
        self.tell(Event::Join { from, made: ids })?;
        self.collapse()
    }

    /// Those that both sides have come first, and then the others, marked with their side.
    fn join_abstractions(&mut self, left: &Context, right: &Context) {
        let [ours, theirs] = [left, right]
            .map(|side| side.abstractions.values().map(|held| &held.elements).collect::<FxHashSet<_>>());
        let (common, only_left): (Vec<_>, Vec<_>) =
            left.abstractions.values().partition(|held| theirs.contains(&held.elements));
        common.into_iter().for_each(|held| self.context.push(held.clone()));
        let taken: FxHashSet<AbstractionId> = left.abstractions.values().map(|held| held.id).collect();
        let only_right = right.abstractions.values().filter(|held| !ours.contains(&held.elements));
        let sides = only_left
            .into_iter()
            .map(|held| (held, Marker::Left))
            .chain(only_right.map(|held| (held, Marker::Right)));
        for (held, side) in sides {
            let id =
                if side == Marker::Right && taken.contains(&held.id) { self.fresh_id() } else { held.id };
            let elements = Elements::new(held.elements.iter().map(|element| element.marked(side)).collect());
            self.context.push(Abstraction { id, elements });
        }
    }

    fn join_values(&mut self, left: &Symbolic, right: &Symbolic, made: &mut Made) -> Symbolic {
        let marked =
            |value: &Symbolic, side| value.elements().into_iter().map(move |element| element.marked(side));
        match (left, right) {
            _ if left == right => left.clone(),
            (Object(ctor, ours), Object(other, theirs)) if ctor == other => Object(
                *ctor,
                ours.iter().zip(theirs).map(|(ours, theirs)| self.join_values(ours, theirs, made)).collect(),
            ),
            (Object(None, fields), Plain | Unusable(_)) => {
                self.join_values(left, &Object(None, vec![right.clone(); fields.len()]), made)
            }
            (Plain | Unusable(_), Object(None, fields)) => {
                self.join_values(&Object(None, vec![left.clone(); fields.len()]), right, made)
            }
            (&SharedLoan(loan, ref ours), &SharedLoan(other, ref theirs)) if loan == other => {
                let joined = self.join_values(ours, theirs, made);
                SharedLoan(loan, self.absorb_shared_loan(loan, joined, made).into())
            }
            (&MutBorrow(a, ours, _), &MutBorrow(b, theirs, _))
            | (&SharedBorrow(a, ours), &SharedBorrow(b, theirs)) => {
                let loan = if a == b { a } else { self.fresh_loan() };
                let trail = Aside(self.blame.trail(None, [ours.0, theirs.0]));
                let joined = match (left.parts(), right.parts()) {
                    ([ours], [theirs]) => MutBorrow(loan, trail, self.join_values(ours, theirs, made).into()),
                    _ => SharedBorrow(loan, trail),
                };
                let mutable = matches!(joined, MutBorrow(..));
                let sides = [(a, Marker::Left), (b, Marker::Right)]
                    .map(|(loan, side)| Element::borrow(loan, mutable).marked(side));
                made.extend((a != b).then(|| [&sides[..], &[Element::loan(loan, mutable)]].concat()));
                joined
            }
            (MutBorrow(..) | SharedBorrow(..), _) => {
                made.push(marked(left, Marker::Left).collect());
                right.clone()
            }
            (_, MutBorrow(..) | SharedBorrow(..)) => {
                made.push(marked(right, Marker::Right).collect());
                left.clone()
            }
            _ => self.join_plain(left, right, made),
        }
    }

    /// For values without references. One fresh loan stands for all the loans of both.
    fn join_plain(&mut self, left: &Symbolic, right: &Symbolic, made: &mut Made) -> Symbolic {
        let rest = left.loss().or(right.loss()).map_or(Plain, Symbolic::lost);
        let [ours, theirs] = [left, right].map(|value| value.loans().collect::<BTreeSet<Element>>());
        if ours.is_empty() && theirs.is_empty() {
            return rest;
        }
        let side = |loan: &Element| match (ours.contains(loan), theirs.contains(loan)) {
            (true, true) => Marker::Both,
            (true, false) => Marker::Left,
            (false, _) => Marker::Right,
        };
        let loans: Vec<Element> = ours.union(&theirs).map(|loan| loan.marked(side(loan))).collect();
        let (loan, mutable) = (self.fresh_loan(), rest == Plain && loans.iter().any(|loan| loan.mutable));
        self.blame.cover(loan, loans.iter().map(|covered| covered.loan));
        made.push([&[Element::borrow(loan, mutable)], &loans[..]].concat());
        if mutable { MutLoan(loan) } else { SharedLoan(loan, rest.into()) }
    }

    /// A fresh shared loan directly under an old one becomes that one. Else they pile up, and loops never settle.
    fn absorb_shared_loan(&mut self, outer: Loan, value: Symbolic, made: &mut Made) -> Symbolic {
        let (SharedLoan(fresh, inner), Some(abstraction)) = (&value, made.last_mut()) else { return value };
        abstraction[0].loan = outer;
        self.blame.cover(outer, [*fresh].into_iter());
        *inner.clone()
    }
}
