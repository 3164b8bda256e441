//! The verdicts of `borrow-check`, as errors with their places in the source.

use std::fmt::{self, Display};

use serde::Serialize;
use tsify::Tsify;

use super::problems::Source;
use super::{Label, Problem, Session};
use crate::ir::{Diagnostic, Module, Operand, Span};
use crate::passes::borrows::{ACCEPTED, COMPLAINTS, Complaint, PASS, Standing};
use crate::trace::{Fact, History, Step, Wording};
use crate::words::count;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct BorrowReport {
    /// The worst of any function.
    pub standing: Standing,
    /// How many times a function was accepted.
    pub accepted: u32,
    /// The first few. A function has at most one.
    pub errors: Vec<BorrowError>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct BorrowError {
    pub step: u32,
    /// The name of that step's rule.
    pub kind: String,
    pub standing: Standing,
    pub problem: Problem,
}

impl Display for BorrowReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.standing, count(self.accepted as usize, "function")) {
            (Standing::Accepted, _) if self.accepted == 0 => {
                write!(out, "accepted: no function has references")
            }
            (Standing::Accepted, functions) => write!(out, "accepted: the borrows of {functions} hold"),
            (Standing::Rejected, _) => write!(out, "rejected: there is a borrow error"),
            (Standing::GaveUp, _) => write!(out, "gave up: the borrow check has no verdict"),
            (Standing::Unsupported, _) => write!(out, "unsupported: the borrow check has no verdict"),
        }
    }
}

impl Session {
    /// `None` unless `borrow-check` ran.
    pub fn borrow_report(&self) -> Option<&BorrowReport> {
        self.borrow_report.as_ref()
    }
}

pub(super) fn report(history: &mut History, source: &Source) -> Option<BorrowReport> {
    let runs: Vec<_> =
        history.runs().iter().filter(|run| run.pass == PASS.name).map(|run| run.steps()).collect();
    let mut report = runs.first().map(|_| BorrowReport {
        standing: Standing::Accepted,
        accepted: 0,
        errors: Vec::new(),
    })?;
    for number in runs.into_iter().flatten() {
        let name = history.step(number).rule.name;
        report.accepted += u32::from(name == ACCEPTED.name);
        let Some(complaint) = COMPLAINTS.iter().find(|complaint| complaint.rule.name == name) else {
            continue;
        };
        report.standing = report.standing.max(complaint.standing);
        if report.errors.len() < Diagnostic::MOST {
            history.seek(number);
            let problem = problem(complaint, history.module(), history.step(number), source);
            // A signature's fault is met by each caller too, and a `repeat` meets all again.
            if report.errors.iter().all(|earlier| earlier.problem != problem) {
                report.errors.push(BorrowError {
                    step: number,
                    kind: name.into(),
                    standing: complaint.standing,
                    problem,
                });
            }
        }
    }
    Some(report)
}

fn problem(complaint: &Complaint, module: &Module, step: Step, source: &Source) -> Problem {
    let (wording, func) = (Wording::new(module, step), &module[step.func]);
    let span = |fact: &Fact| match *fact {
        Fact::Inst(inst) => func[inst].span,
        Fact::Operand(Operand::Value(value)) => func[value].span,
        Fact::Block(block) => func[block].span,
        Fact::Func(other) => module[other].span,
        _ => Span::default(),
    };
    let label = |&(fact, text): &(&str, &str)| {
        Some(Label { text: wording.fill(text), place: source.place(span(step.fact(fact)))? })
    };
    let labels: Vec<Label> = complaint.labels.iter().filter_map(label).collect();
    Problem {
        message: wording.fill(complaint.title),
        help: Some(wording.fill(complaint.help).trim().to_string()).filter(|help| !help.is_empty()),
        place: labels.first().map(|main| main.place.clone()),
        labels,
    }
}
