//! What is known at one point of a function: its slots, and the region abstractions.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Loan, Symbolic, Term};
use crate::ir::{Function, Module, Value};

/// Which of two joined contexts an element belongs to. Markers exist only between a join and its collapse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Marker {
    Both,
    Left,
    Right,
}

impl Display for Marker {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["", "@L", "@R"][*self as usize])
    }
}

/// A borrow or a loan, without its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Element {
    pub lends: bool,
    pub loan: Loan,
    pub mutable: bool,
    pub marker: Marker,
}

impl Element {
    pub fn borrow(loan: Loan, mutable: bool) -> Self {
        Self { lends: false, loan, mutable, marker: Marker::Both }
    }

    pub fn loan(loan: Loan, mutable: bool) -> Self {
        Self::borrow(loan, mutable).counterpart()
    }

    /// The loan of a borrow, or the borrow of a loan.
    pub fn counterpart(self) -> Self {
        Self { lends: !self.lends, ..self }
    }

    pub fn marked(self, marker: Marker) -> Self {
        Self { marker, ..self }
    }

    /// A marked element on the other side.
    pub fn twin(self) -> Option<Self> {
        self.is_marked()
            .then(|| self.marked(if self.marker == Marker::Left { Marker::Right } else { Marker::Left }))
    }

    pub fn is_marked(self) -> bool {
        self.marker != Marker::Both
    }
}

/// As in `MB ℓ0@L`.
impl Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (access, side) = (if self.mutable { 'M' } else { 'S' }, if self.lends { 'L' } else { 'B' });
        write!(out, "{access}{side} {}{}", self.loan, self.marker)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AbstractionId(pub u32);

impl Display for AbstractionId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "A{}", self.0)
    }
}

pub type Elements = Arc<BTreeSet<Element>>;

/// Its borrows stay out until all its loans have come back. It stands for a callee, or for reborrows whose
/// shape was forgotten.
#[derive(Clone, Debug)]
pub struct Abstraction {
    pub id: AbstractionId,
    pub elements: Elements,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Home {
    Slot(Value),
    Anonymous(usize),
    Abstraction(u32),
}

#[derive(Clone, Debug, Default)]
pub struct Context {
    /// A slot that is absent is unset.
    pub slots: BTreeMap<Value, Symbolic>,
    /// The borrows that no slot holds any more, each with the slot that did. A result has none.
    pub anonymous: Vec<(Option<Value>, Symbolic)>,
    /// The caller's loans, by region. These never change, merge or end.
    pub inputs: Arc<[Abstraction]>,
    /// By their place in the order.
    pub abstractions: BTreeMap<u32, Abstraction>,
    homes: Homes,
}

/// Where each loan may be mentioned, so that ending one need not search. It is built when first asked.
#[derive(Debug, Default)]
struct Homes(Option<FxHashMap<Loan, SmallVec<Home, 2>>>);

impl Clone for Homes {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Homes {
    fn note(&mut self, home: Home, elements: impl IntoIterator<Item = Element>) {
        if let Some(homes) = &mut self.0 {
            elements.into_iter().for_each(|element| homes.entry(element.loan).or_default().push(home));
        }
    }
}

impl Context {
    pub(super) fn with_inputs(inputs: Arc<[Abstraction]>) -> Self {
        Self { inputs, ..Self::default() }
    }

    /// Each slot that is not ⊥, and each abstraction but the inputs, as text.
    pub fn entries(&self, module: &Module, func: &Function) -> Vec<String> {
        let usable = self.slots.iter().filter(|(_, value)| **value != Symbolic::UNSET);
        let slots = usable.map(|(&slot, value)| {
            format!("{} = {}", module.names.show(func[slot].name), value.show(&module.types))
        });
        let abstractions =
            self.abstractions.values().map(|held| Term::Elements(held.elements.clone()).to_string());
        slots.chain(abstractions).collect()
    }

    pub(super) fn size(&self) -> usize {
        let elements = self.abstractions.values().map(|abstraction| abstraction.elements.len());
        1 + self.slots.len() + self.anonymous.len() + elements.sum::<usize>()
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Symbolic> {
        self.slots.values().chain(self.anonymous.iter().map(|(_, value)| value))
    }

    pub(super) fn abstracted(&self) -> impl Iterator<Item = Element> {
        self.abstractions.values().flat_map(|abstraction| abstraction.elements.iter().copied())
    }

    pub(super) fn input_loans(&self) -> impl Iterator<Item = Element> {
        self.inputs.iter().flat_map(|input| input.elements.iter().copied())
    }

    pub(super) fn slot(&mut self, slot: Value) -> &mut Symbolic {
        self.slots.entry(slot).or_insert(Symbolic::UNSET)
    }

    /// Must follow whatever puts a borrow or a loan into a slot.
    pub(super) fn note(&mut self, slot: Value, elements: impl IntoIterator<Item = Element>) {
        self.homes.note(Home::Slot(slot), elements);
    }

    /// The borrows of an overwritten value are not ended by that.
    pub(super) fn set_aside(&mut self, from: Option<Value>, mut old: Symbolic) {
        for borrow in old.take_borrows() {
            self.homes.note(Home::Anonymous(self.anonymous.len()), borrow.elements());
            self.anonymous.push((from, borrow));
        }
    }

    pub(super) fn set(&mut self, slot: Value, value: Symbolic) {
        self.note(slot, value.elements());
        let old = std::mem::replace(self.slot(slot), value);
        self.set_aside(Some(slot), old);
    }

    pub(super) fn push(&mut self, abstraction: Abstraction) {
        self.put(self.abstractions.last_key_value().map_or(0, |last| last.0 + 1), abstraction);
    }

    pub(super) fn put(&mut self, place: u32, abstraction: Abstraction) {
        self.homes.note(Home::Abstraction(place), abstraction.elements.iter().copied());
        self.abstractions.insert(place, abstraction);
    }

    /// The places that mention the loan, and perhaps others. They are forgotten, as the loan is about to go.
    pub(super) fn take_homes(&mut self, loan: Loan) -> SmallVec<Home, 2> {
        if self.homes.0.is_none() {
            let homes = &mut self.homes;
            homes.0 = Some(FxHashMap::default());
            self.slots.iter().for_each(|(&slot, value)| homes.note(Home::Slot(slot), value.elements()));
            (self.anonymous.iter().enumerate())
                .for_each(|(index, held)| homes.note(Home::Anonymous(index), held.1.elements()));
            (self.abstractions.iter()).for_each(|(&place, held)| {
                homes.note(Home::Abstraction(place), held.elements.iter().copied())
            });
        }
        self.homes.0.as_mut().and_then(|homes| homes.remove(&loan)).unwrap_or_default()
    }

    pub(super) fn value_at(&mut self, home: Home) -> Option<&mut Symbolic> {
        match home {
            Home::Slot(slot) => self.slots.get_mut(&slot),
            Home::Anonymous(index) => self.anonymous.get_mut(index).map(|(_, value)| value),
            Home::Abstraction(_) => None,
        }
    }

    /// Every borrow has one loan, every mutable loan outside the inputs has one borrow, and nothing is marked.
    pub(super) fn is_well_formed(&self) -> bool {
        let own: Vec<Element> = self.values().flat_map(Symbolic::elements).chain(self.abstracted()).collect();
        let mut counts: FxHashMap<Element, u32> = FxHashMap::default();
        own.iter()
            .copied()
            .chain(self.input_loans())
            .for_each(|element| *counts.entry(element).or_default() += 1);
        let is_unique = |element: Element| counts.get(&element) == Some(&1);
        own.iter().all(|&element| {
            !element.is_marked()
                && is_unique(Element { lends: true, ..element })
                && (!element.mutable || is_unique(Element { lends: false, ..element }))
        })
    }

    /// Whether two tidy contexts differ only in the names of loans. Those in `kept` must have the same name.
    pub(super) fn is_equivalent(&self, other: &Context, kept: &FxHashSet<Loan>) -> bool {
        self.canonical(kept) == other.canonical(kept)
    }

    fn canonical(&self, kept: &FxHashSet<Loan>) -> (Vec<(Value, Symbolic)>, BTreeSet<BTreeSet<Element>>) {
        let mut names: FxHashMap<Loan, Loan> = FxHashMap::default();
        let mut rename = |loan: Loan| {
            let next = Loan(u32::MAX - names.len() as u32);
            if kept.contains(&loan) { loan } else { *names.entry(loan).or_insert(next) }
        };
        let slots = self.slots.iter().map(|(&slot, value)| (slot, canonical_value(value, &mut rename)));
        let slots = slots.filter(|(_, value)| *value != Symbolic::UNSET).collect();
        let abstractions = self.abstractions.values().map(|abstraction| {
            abstraction
                .elements
                .iter()
                .map(|&element| Element { loan: rename(element.loan), ..element })
                .collect()
        });
        (slots, abstractions.collect())
    }
}

/// A tuple of σs says no more than one σ, and a tuple of ⊥s no more than one ⊥.
fn canonical_value(value: &Symbolic, rename: &mut impl FnMut(Loan) -> Loan) -> Symbolic {
    use Symbolic::*;
    match *value {
        MutBorrow(loan, trail, ref inner) => {
            MutBorrow(rename(loan), trail, canonical_value(inner, rename).into())
        }
        SharedLoan(loan, ref inner) => SharedLoan(rename(loan), canonical_value(inner, rename).into()),
        MutLoan(loan) => MutLoan(rename(loan)),
        SharedBorrow(loan, trail) => SharedBorrow(rename(loan), trail),
        Object(ctor, ref fields) => {
            let fields: Vec<Symbolic> = fields.iter().map(|field| canonical_value(field, rename)).collect();
            let uniform = |like: &Symbolic| ctor.is_none() && fields.iter().all(|field| field == like);
            [Plain, Symbolic::UNSET].into_iter().find(uniform).unwrap_or(Object(ctor, fields))
        }
        Plain | Unusable(_) => value.clone(),
    }
}
