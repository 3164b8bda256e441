//! Remembers where borrows came from and what ended them, so that an error can name all three places.
//! No verdict depends on any of it.

use cranelift_entity::{EntitySet, PrimaryMap, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Element, Loan};
use crate::ir::{Func, Inst, Operand, Value};

/// How a reference came to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Trail(u32);
entity_impl!(Trail, "Trail");

/// An instruction that asked for a loan back, from the place in this slot.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub inst: Inst,
    pub slot: Value,
    pub loan: Loan,
    /// It only reads, so it has no quarrel with shared borrows.
    pub reads: bool,
}

/// Why a value is unusable.
#[derive(Clone, Copy, Debug)]
pub enum Loss {
    Unset,
    Moved(Inst),
    Dead(Inst),
    Ended(Demand, Trail),
}

/// A borrow error.
#[derive(Clone, Debug, PartialEq)]
pub enum Breach {
    Unset {
        used: Inst,
        value: Operand,
    },
    Moved {
        used: Inst,
        value: Operand,
        moved: Inst,
    },
    Dead {
        used: Inst,
        value: Operand,
        dead: Inst,
    },
    Conflict(Conflict),
    /// A write, or a mutable borrow, through a shared reference.
    ThroughShared(Inst),
    MoveThroughReference(Inst),
    /// A result may come from this parameter, whose region is not its own.
    WrongRegion {
        ret: Inst,
        param: Value,
    },
    /// The function's result has a reference without a region, and its parameters do not have exactly one.
    MissingRegion(Func),
}

/// A borrow was used after something had ended it.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    pub taken: Inst,
    pub ended: Inst,
    /// The slot that `ended` touched.
    pub slot: Value,
    pub used: Inst,
    /// The reference that is used is not known to come from `taken`: a merge made them end together.
    pub tied: bool,
}

struct Origin {
    taken: Option<(Inst, Element)>,
    from: SmallVec<Trail, 2>,
}

#[derive(Default)]
pub struct Blame {
    origins: PrimaryMap<Trail, Origin>,
    /// The loans that a join put behind one of its own.
    covered: FxHashMap<Loan, Vec<Loan>>,
}

impl Blame {
    pub fn trail(&mut self, taken: Option<(Inst, Element)>, from: impl IntoIterator<Item = Trail>) -> Trail {
        self.origins.push(Origin { taken, from: from.into_iter().collect() })
    }

    pub fn cover(&mut self, loan: Loan, covered: impl Iterator<Item = Loan>) {
        self.covered.entry(loan).or_default().extend(covered);
    }

    pub fn breach(&self, loss: Loss, used: Inst, value: Operand) -> Breach {
        match loss {
            Loss::Unset => Breach::Unset { used, value },
            Loss::Moved(moved) => Breach::Moved { used, value, moved },
            Loss::Dead(dead) => Breach::Dead { used, value, dead },
            Loss::Ended(Demand { inst, slot, loan, reads }, trail) => {
                let loans = self.behind(loan);
                let taken = |origin: &Origin| {
                    origin
                        .taken
                        .filter(|taken| loans.contains(&taken.1.loan) && (taken.1.mutable || !reads))
                        .map(|taken| taken.0)
                };
                let ancestor =
                    self.ancestors(trail).into_iter().find_map(|trail| taken(&self.origins[trail]));
                let any =
                    || self.origins.values().find_map(taken).expect("a slot's loan goes back to a borrow");
                Breach::Conflict(Conflict {
                    taken: ancestor.unwrap_or_else(any),
                    ended: inst,
                    slot,
                    used,
                    tied: ancestor.is_none(),
                })
            }
        }
    }

    fn behind(&self, loan: Loan) -> FxHashSet<Loan> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![loan]);
        while let Some(loan) = pending.pop() {
            if found.insert(loan) {
                pending.extend(self.covered.get(&loan).into_iter().flatten());
            }
        }
        found
    }

    /// Itself too, and the nearest first.
    fn ancestors(&self, trail: Trail) -> Vec<Trail> {
        let (mut found, mut seen, mut next) = (vec![trail], EntitySet::new(), 0);
        while let Some(&trail) = found.get(next) {
            found.extend(self.origins[trail].from.iter().filter(|&&earlier| seen.insert(earlier)));
            next += 1;
        }
        found
    }
}
