//! The merge driver, and its two uses: reduce, which shortens chains of reborrows at a loop head, and
//! collapse, which removes the markers of a join.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::merge::merge;
use super::{
    Abstraction, AbstractionId as Id, Checked, Checker, Context, Element, Elements, Event, Limit, Loan,
    Marker,
};

/// Each is taken out of the maps, merged, and put back.
const WORK_PER_MERGED_ELEMENT: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Policy {
    /// Merges a lender with an abstraction that borrows from it.
    Chain,
    /// The same, for a loan and a borrow that exist on one side only.
    MarkedChain,
    /// Merges two abstractions that have the same element, one on each side.
    Twin,
}

/// The elements of one abstraction that a policy is asked about, in turn.
type Order = for<'m> fn(&'m Maps, Id) -> Box<dyn Iterator<Item = &'m Element> + 'm>;

const UNMARKED_LOANS: Order = |maps, id| Box::new(maps.loans_of[&id].iter().filter(|loan| !loan.is_marked()));
const MARKED_LOANS: Order = |maps, id| Box::new(maps.loans_of[&id].iter().filter(|loan| loan.is_marked()));
const MARKED_ELEMENTS: Order = |maps, id| {
    Box::new(maps.borrows_of[&id].iter().chain(&maps.loans_of[&id]).filter(|element| element.is_marked()))
};

impl Policy {
    /// The abstraction that stays in its place, and the one that is merged into it.
    fn pick(self, maps: &Maps, id: Id, element: Element) -> Option<[Id; 2]> {
        let other_with = |element| maps.with(element).find(|&other| other != id);
        if self != Policy::Twin {
            return Some([id, other_with(element.counterpart())?]);
        }
        let twin = other_with(element.twin()?)?;
        let lent: FxHashSet<Loan> = maps.loans_of[&twin].iter().map(|loan| loan.loan).collect();
        Some(if maps.borrows_of[&id].iter().any(|borrow| lent.contains(&borrow.loan)) {
            [twin, id]
        } else {
            [id, twin]
        })
    }
}

/// The abstractions that may merge. Only the ordered parts are ever iterated, so traces are reproducible.
#[derive(Debug, Default, PartialEq)]
struct Maps {
    /// By their place in the context.
    ids: BTreeMap<u32, Id>,
    /// The same, from the other side.
    places: FxHashMap<Id, u32>,
    borrows_of: FxHashMap<Id, BTreeSet<Element>>,
    loans_of: FxHashMap<Id, BTreeSet<Element>>,
    /// Only a shared borrow can have several.
    holders: FxHashMap<Element, BTreeSet<Id>>,
    lender: FxHashMap<Element, Id>,
}

impl Maps {
    fn new(context: &Context, included: impl Fn(&Abstraction) -> bool) -> Self {
        let mut maps = Self::default();
        context
            .abstractions
            .iter()
            .filter(|(_, held)| included(held))
            .for_each(|(&place, held)| maps.add(place, held));
        maps
    }

    fn add(&mut self, place: u32, &Abstraction { id, ref elements }: &Abstraction) {
        let (loans, borrows): (BTreeSet<Element>, BTreeSet<Element>) =
            elements.iter().partition(|element| element.lends);
        self.lender.extend(loans.iter().map(|&loan| (loan, id)));
        borrows.iter().for_each(|&borrow| _ = self.holders.entry(borrow).or_default().insert(id));
        self.ids.insert(place, id);
        self.places.insert(id, place);
        self.loans_of.insert(id, loans);
        self.borrows_of.insert(id, borrows);
    }

    /// Returns its place.
    fn remove(&mut self, id: Id) -> u32 {
        self.loans_of.remove(&id).into_iter().flatten().for_each(|loan| _ = self.lender.remove(&loan));
        for borrow in self.borrows_of.remove(&id).into_iter().flatten() {
            // A third abstraction may hold the same shared borrow.
            if self.holders.get_mut(&borrow).is_some_and(|holders| holders.remove(&id) && holders.is_empty())
            {
                self.holders.remove(&borrow);
            }
        }
        let place = self.places.remove(&id).expect("the maps have it");
        self.ids.remove(&place);
        place
    }

    /// The lowest id first.
    fn with(&self, element: Element) -> impl Iterator<Item = Id> {
        self.lender.get(&element).into_iter().chain(self.holders.get(&element).into_iter().flatten()).copied()
    }

    /// Those that a policy could pair with it: its lenders and its twins.
    fn related(&self, held: &Abstraction) -> impl Iterator<Item = Id> {
        let lent = held.elements.iter().filter(|element| !element.lends).map(|borrow| borrow.counterpart());
        lent.chain(held.elements.iter().filter_map(|element| element.twin()))
            .flat_map(|element| self.with(element))
    }
}

impl Checker<'_, '_> {
    /// Merges the first pair that the policy picks, until it picks none. Returns whether any merged.
    fn drive(
        &mut self,
        excluded: &dyn Fn(&Abstraction) -> bool,
        order: Order,
        policy: Policy,
    ) -> Checked<bool> {
        let left_out: FxHashSet<Id> =
            self.context.abstractions.values().filter(|held| excluded(held)).map(|held| held.id).collect();
        let included = |held: &Abstraction| !left_out.contains(&held.id);
        let mut maps = Maps::new(&self.context, included);
        let before = maps.ids.len();
        self.spend(self.context.size())?;
        // The places of those that may have a partner. All others were asked, and nothing near them has changed.
        let mut unasked: BTreeSet<u32> = maps.ids.keys().copied().collect();
        while let Some(place) = unasked.pop_first() {
            let Some(&asked) = maps.ids.get(&place) else { continue };
            let found =
                order(&maps, asked).find_map(|&element| Some((element, policy.pick(&maps, asked, element)?)));
            let Some((because, pair)) = found else { continue };
            let places = pair.map(|id| maps.remove(id));
            let [first, second] = places.map(|place| &self.context.abstractions[&place].elements);
            let (merged, id) = (merge(first, second), self.fresh_id());
            let abstraction = Abstraction { id, elements: merged.elements.clone() };
            self.tell(Event::Merge { policy, because, pair, id, merged })?;
            maps.add(places[0], &abstraction);
            let near: Vec<u32> = maps.related(&abstraction).map(|id| maps.places[&id]).collect();
            self.spend(near.len() + WORK_PER_MERGED_ELEMENT * abstraction.elements.len())?;
            unasked.extend(near.into_iter().chain([places[0]]));
            self.context.abstractions.remove(&places[1]);
            self.context.put(places[0], abstraction);
            debug_assert_eq!(maps, Maps::new(&self.context, included));
        }
        debug_assert!(
            maps.ids
                .values()
                .all(|&id| order(&maps, id).all(|&element| policy.pick(&maps, id, element).is_none()))
        );
        Ok(maps.ids.len() < before)
    }

    /// The widening: a chain of reborrows of any length becomes one abstraction. `fixed` ones stay apart.
    pub(super) fn reduce(&mut self, fixed: &FxHashSet<Elements>) -> Checked {
        self.tidy()?;
        self.drive(&|held| fixed.contains(&held.elements), UNMARKED_LOANS, Policy::Chain)?;
        self.tidy()
    }

    /// Removes the markers, and merges only because of them.
    pub(super) fn collapse(&mut self) -> Checked {
        // No policy here would pick these, so leaving them out only saves work.
        let unmarked = &|held: &Abstraction| !held.elements.iter().any(|element| element.is_marked());
        while self.context.abstracted().any(Element::is_marked) {
            // One more shared borrow does no harm, if its loan exists on both sides.
            let lent_on_one_side: FxHashSet<Loan> = self
                .context
                .abstracted()
                .filter(|loan| loan.lends && loan.is_marked())
                .map(|loan| loan.loan)
                .collect();
            self.unmark(|element| !element.mutable && !lent_on_one_side.contains(&element.loan))?;
            let chained = self.drive(unmarked, MARKED_LOANS, Policy::MarkedChain)?;
            if !self.drive(unmarked, MARKED_ELEMENTS, Policy::Twin)? && !chained {
                break;
            }
        }
        // The other side has given such a borrow back to the caller, who discards it.
        let inputs: FxHashSet<Loan> = self.context.input_loans().map(|loan| loan.loan).collect();
        self.unmark(|element| inputs.contains(&element.loan))?;
        let discarded = self.replace_marked(|element| element.lends && !element.mutable, |_| None);
        if !discarded.is_empty() {
            self.tell(Event::Discard(discarded))?;
        }
        if self.context.abstracted().any(Element::is_marked) {
            return Err(self.give_up(Limit::Marker));
        }
        self.tidy()
    }

    fn unmark(&mut self, chosen: impl Fn(Element) -> bool) -> Checked {
        let unmarked = self.replace_marked(chosen, |element| Some(element.marked(Marker::Both)));
        if unmarked.is_empty() { Ok(()) } else { self.tell(Event::Unmark(unmarked)) }
    }

    /// Returns the elements as they were.
    fn replace_marked(
        &mut self,
        chosen: impl Fn(Element) -> bool,
        new: fn(Element) -> Option<Element>,
    ) -> Vec<Element> {
        let mut replaced = Vec::new();
        for held in self.context.abstractions.values_mut() {
            let start = replaced.len();
            replaced.extend(held.elements.iter().filter(|&&element| element.is_marked() && chosen(element)));
            for &old in &replaced[start..] {
                let elements = Arc::make_mut(&mut held.elements);
                elements.remove(&old);
                elements.extend(new(old));
            }
        }
        replaced
    }
}
