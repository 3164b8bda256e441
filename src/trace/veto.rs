//! The rewrites that the user has declined.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Fact, Step};
use crate::formats::LineIndex;
use crate::ir::{Func, Module};

/// Names a rewrite of one stage, as a link names a step. A group is named by its first rewrite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Veto {
    pub rule: String,
    pub function: String,
    pub entities: Vec<String>,
    /// How many earlier rewrites of the stage, in any round, have the same name otherwise.
    pub nth: u32,
}

impl Veto {
    /// As the first of its name.
    pub fn of(step: Step, module: &Module, lines: &LineIndex) -> Self {
        let (rule, function) = (step.rule.name.into(), module.func_name(step.func));
        Self { rule, function, entities: step.entities(module, lines).collect(), nth: 0 }
    }

    pub fn is_namesake(&self, other: &Veto) -> bool {
        (&self.rule, &self.function, &self.entities) == (&other.rule, &other.function, &other.entities)
    }
}

/// A rewrite as the pass knows it, which tells it from its namesakes when the pass proposes it again.
pub(super) struct Proposal {
    name: Veto,
    func: Func,
    /// Its first instruction, or else its first fact.
    subject: Option<Fact>,
}

impl Proposal {
    /// An instruction is left alone by every rule, as a later round may find another reason for the same change.
    fn repeats(&self, other: &Proposal) -> bool {
        let by_any_rule = matches!(self.subject, Some(Fact::Inst(_)));
        (self.func, &self.subject) == (other.func, &other.subject)
            && (by_any_rule || self.name.is_namesake(&other.name))
    }
}

#[derive(PartialEq)]
pub(super) enum Ruling {
    Allowed,
    Vetoed,
    VetoedBefore,
}

/// The vetoes of one stage, through all its rounds.
pub struct Vetoes {
    lines: LineIndex,
    /// The `nth` of each counts down as its namesakes go by.
    awaited: Vec<Veto>,
    declined: Vec<Proposal>,
    /// The rewrites so far, of which an attempt that ends in a veto withdraws its own.
    allowed: Vec<Proposal>,
}

impl Vetoes {
    /// `None` when there are none, so that a pass pays nothing for asking.
    pub fn new(vetoes: &[Veto], lines: &LineIndex) -> Option<Self> {
        let (declined, allowed) = Default::default();
        (!vetoes.is_empty()).then(|| Self {
            lines: lines.clone(),
            awaited: vetoes.to_vec(),
            declined,
            allowed,
        })
    }

    pub(super) fn rule_on(&mut self, step: Step, module: &Module) -> Ruling {
        let name = Veto::of(step, module, &self.lines);
        let subject = step.facts.iter().find(|fact| matches!(fact, Fact::Inst(_))).or(step.facts.first());
        let proposal = Proposal { name, func: step.func, subject: subject.cloned() };
        if self.declined.iter().any(|declined| proposal.repeats(declined)) {
            return Ruling::VetoedBefore;
        }
        let mut vetoed = false;
        for veto in self.awaited.iter_mut().filter(|veto| veto.is_namesake(&proposal.name)) {
            vetoed |= veto.nth == 0;
            veto.nth = veto.nth.wrapping_sub(1);
        }
        if vetoed {
            self.declined.push(proposal);
            return Ruling::Vetoed;
        }
        self.allowed.push(proposal);
        Ruling::Allowed
    }

    pub(super) fn allowed(&self) -> usize {
        self.allowed.len()
    }

    /// These led up to a vetoed rewrite. A later round would only do them again, and stop at the same place.
    pub(super) fn decline_from(&mut self, first: usize) {
        self.declined.extend(self.allowed.drain(first..));
    }
}
