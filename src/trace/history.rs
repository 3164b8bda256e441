//! A module, the steps that were taken on it, and a position among them.

use std::ops::Range;

use super::edit::Edit;
use super::{Fact, Kind, Rule, Wording};
use crate::ir::{Func, Inst, Module};

pub const STEP_LIMIT: usize = 3_000_000;
/// Facts and edits together. One step can hold thousands.
const DETAIL_LIMIT: usize = 8 * STEP_LIMIT;

/// One run of one pass over the module.
#[derive(Clone, Debug)]
pub struct Run {
    pub stage: u32,
    /// How often the stage had run before.
    pub round: u32,
    pub pass: &'static str,
    /// The positions before and after it.
    pub positions: Range<u32>,
}

impl Run {
    pub fn steps(&self) -> Range<u32> {
        self.positions.start + 1..self.positions.end + 1
    }
}

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub rule: &'static Rule,
    pub func: Func,
    pub facts: &'a [Fact],
}

struct Record {
    rule: &'static Rule,
    func: Func,
    first_fact: u32,
    first_edit: u32,
    /// It is in a group, and not last: the program after it need not verify.
    pending: bool,
    answer: Answer,
}

/// What the vetoes said to a step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    /// It is no rewrite, or it goes on with a group.
    NotAsked,
    Allowed,
    Vetoed,
}

#[derive(Default)]
pub(super) struct Log {
    records: Vec<Record>,
    facts: Vec<Fact>,
    pub edits: Vec<Edit>,
    listed_facts: usize,
    pub cut_short: bool,
    pub in_group: bool,
    group_under_way: bool,
}

impl Log {
    /// Starts a step, unless the trace is full. The edits that follow belong to it.
    pub fn open(&mut self, rule: &'static Rule, func: Func, facts: impl IntoIterator<Item = Fact>) -> bool {
        let details = self.facts.len() + self.listed_facts + self.edits.len();
        self.cut_short |=
            !self.group_under_way && (self.records.len() >= STEP_LIMIT || details >= DETAIL_LIMIT);
        if !self.cut_short {
            let (first_fact, first_edit) = (self.facts.len() as u32, self.edits.len() as u32);
            let (pending, answer) = (self.group_under_way, Answer::NotAsked);
            self.records.push(Record { rule, func, first_fact, first_edit, pending, answer });
            self.facts.extend(facts.into_iter().inspect(|fact| self.listed_facts += fact.size() - 1));
        }
        !self.cut_short
    }

    /// A group is under way from its first rewrite on.
    pub fn is_group_under_way(&self) -> bool {
        self.group_under_way
    }

    pub fn answer(&mut self, answer: Answer) {
        self.group_under_way = self.in_group && answer == Answer::Allowed;
        let last = self.records.last_mut().expect("a step is open");
        (last.answer, last.pending) = (answer, self.group_under_way);
    }

    /// The step must have no edits.
    pub fn discard_last(&mut self) {
        let last = self.records.pop().expect("a step is open");
        self.facts.truncate(last.first_fact as usize);
    }

    pub fn step(&self, number: u32) -> Step<'_> {
        let Record { rule, func, .. } = self.records[number as usize - 1];
        let facts = self.range(number, |record| record.first_fact, self.facts.len());
        Step { rule, func, facts: &self.facts[facts] }
    }

    pub fn set_in_group(&mut self, in_group: bool) {
        (self.in_group, self.group_under_way) = (in_group, false);
        self.records.last_mut().into_iter().for_each(|last| last.pending = false);
    }

    pub fn len(&self) -> u32 {
        self.records.len() as u32
    }

    fn edits_of(&self, number: u32) -> Range<usize> {
        self.range(number, |record| record.first_edit, self.edits.len())
    }

    fn range(&self, number: u32, first: fn(&Record) -> u32, total: usize) -> Range<usize> {
        let end = self.records.get(number as usize).map_or(total, |next| first(next) as usize);
        first(&self.records[number as usize - 1]) as usize..end
    }
}

/// Steps count from 1. Position `n` is the program after step `n`, and position 0 is the input.
pub struct History {
    module: Module,
    log: Log,
    runs: Vec<Run>,
    position: u32,
}

impl History {
    pub(super) fn at_end(module: Module, log: Log, runs: Vec<Run>) -> Self {
        Self { module, position: log.len(), log, runs }
    }

    pub fn steps(&self) -> u32 {
        self.log.len()
    }

    pub fn is_cut_short(&self) -> bool {
        self.log.cut_short
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn run_of(&self, number: u32) -> &Run {
        &self.runs[self.runs.partition_point(|run| run.positions.end < number)]
    }

    pub fn step(&self, number: u32) -> Step<'_> {
        self.log.step(number)
    }

    /// It is a rewrite that a veto can name: one on its own, or the first of a group.
    pub fn is_asked(&self, number: u32) -> bool {
        self.log.records[number as usize - 1].answer != Answer::NotAsked
    }

    /// It is a rewrite that was not taken.
    pub fn is_vetoed(&self, number: u32) -> bool {
        self.log.records[number as usize - 1].answer == Answer::Vetoed
    }

    /// It is a rewrite that was taken.
    pub fn is_rewrite(&self, number: u32) -> bool {
        self.step(number).rule.kind == Kind::Rewrite && !self.is_vetoed(number)
    }

    /// The first position from here on that is not inside a group, where the program verifies and can run.
    pub fn settled(&self, position: u32) -> u32 {
        let pending = |&position: &u32| position > 0 && self.log.records[position as usize - 1].pending;
        (position.min(self.steps())..)
            .find(|position| !pending(position))
            .expect("a trace does not end inside a group")
    }

    /// The step's function, and any others that it edits. They may repeat.
    pub fn functions_of(&self, number: u32) -> impl Iterator<Item = Func> {
        let others = self.log.edits[self.log.edits_of(number)]
            .iter()
            .filter_map(|edit| if let Edit::Focus(func) = *edit { Some(func) } else { None });
        [self.step(number).func].into_iter().chain(others)
    }

    /// The instructions of a function that the step adds, removes, moves or changes. They may repeat.
    pub fn edited_insts(&mut self, number: u32, func: Func) -> Vec<Inst> {
        use Edit::*;
        // A `Focus` names where it leads only while its step is undone.
        self.seek(number - 1);
        let mut focus = self.step(number).func;
        let edited = self.log.edits[self.log.edits_of(number)].iter().filter_map(|edit| match *edit {
            AttachInst { inst, .. }
            | DetachInst(inst)
            | InsertArg { inst, .. }
            | RemoveArg { inst, .. }
            | SwapOperand { inst, .. }
            | SwapEdge { inst, .. }
            | SwapInst { inst, .. } => (focus == func).then_some(inst),
            Focus(other) => {
                focus = other;
                None
            }
            _ => None,
        });
        edited.collect()
    }

    /// The step changes nothing that another function depends on.
    pub fn is_local(&self, number: u32) -> bool {
        use Edit::*;
        let is_shared = |edit: &Edit| {
            matches!(
                edit,
                Focus(_)
                    | SwapType { .. }
                    | SwapSignature(_)
                    | ToggleRemoved
                    | SwapCtors { .. }
                    | SwapFields { .. }
            )
        };
        !self.log.edits[self.log.edits_of(number)].iter().any(is_shared)
    }

    /// The program at the current position.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Costs as much as the edits between here and there.
    pub fn seek(&mut self, position: u32) -> &Module {
        let position = position.min(self.steps());
        for number in (position + 1..=self.position).rev() {
            self.flip(number, true);
        }
        for number in self.position + 1..=position {
            self.flip(number, false);
        }
        self.position = position;
        &self.module
    }

    fn flip(&mut self, number: u32, backwards: bool) {
        let mut focus = self.log.records[number as usize - 1].func;
        let range = self.log.edits_of(number);
        let edits = self.log.edits[range].iter_mut();
        if backwards {
            edits.rev().for_each(|edit| edit.flip(&mut self.module, &mut focus));
        } else {
            edits.for_each(|edit| edit.flip(&mut self.module, &mut focus));
        }
    }

    /// Leaves the position just before the step.
    pub fn sentence(&mut self, number: u32) -> String {
        self.seek(number - 1);
        Wording::new(&self.module, self.step(number)).sentence()
    }
}
