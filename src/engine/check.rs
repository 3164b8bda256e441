//! Holds a trace to its promise: each rewrite verifies, and each pass keeps the behaviour of one run.

use std::fmt::{self, Display};

use super::running::Invocation;
use super::{Session, Told};
use crate::analysis::{verify, verify_function};
use crate::formats::arguments_comment;
use crate::interp::Comparison;
use crate::ir::Func;
use crate::words::{count, grouped};

#[derive(Debug)]
pub struct CheckReport {
    /// How many rewrites were verified. A group counts as one.
    pub verified: usize,
    pub finding: Finding,
    /// Where there is no `main`: how many functions were compared on generated arguments, and of how many.
    pub functions: Option<(usize, usize)>,
}

#[derive(Debug)]
pub enum Finding {
    /// With the instructions executed before and after.
    Same(u64, u64),
    NotCompared(String),
    Wrong {
        step: u32,
        told: Told,
        reason: String,
    },
}

impl Display for CheckReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verified = count(self.verified, "rewrite");
        match &self.finding {
            Finding::Same(before, after) => {
                let (before, after) = (grouped(*before), grouped(*after));
                write!(
                    out,
                    "same: {verified} verified, and each pass kept the output; executed {before} before, {after} after"
                )?;
                self.functions.map_or(Ok(()), |(compared, all)| {
                    write!(out, "; {compared} of {} ran on generated arguments", count(all, "function"))
                })
            }
            Finding::NotCompared(reason) => write!(out, "not compared: {verified} verified, but {reason}"),
            Finding::Wrong { step, told, reason } => {
                write!(
                    out,
                    "wrong at step {step}, {} in `{}`: {}\nAfter it, {reason}.",
                    told.pass, told.function, told.text
                )
            }
        }
    }
}

impl Session {
    /// Fails if `arguments` are given and do not fit `main`.
    pub fn check(&mut self, arguments: Option<&[&str]>) -> Result<CheckReport, String> {
        let invocation = self.invocation(arguments);
        if let (Err(reason), Some(_)) = (&invocation, arguments) {
            return Err(reason.clone());
        }
        let mut rewrites = self.checked_rewrites();
        let invalid = rewrites.iter().enumerate().find_map(|(index, &step)| {
            let (func, is_local) = (self.history.step(step).func, self.history.is_local(step));
            let module = self.history.seek(step);
            let errors = if is_local { verify_function(module, func) } else { verify(module) };
            errors.into_iter().next().map(|error| (index, step, error.message))
        });
        // Only a valid program can run, but an earlier rewrite may already have changed its behaviour.
        rewrites.truncate(invalid.as_ref().map_or(usize::MAX, |invalid| invalid.0));
        let (entries, mut functions) = (self.entries(), None);
        let behaviour =
            if entries.len() > 1 && arguments.is_none() && arguments_comment(self.source()).is_empty() {
                let (finding, compared) = self.behaviour_of_each(&rewrites, &entries);
                functions = Some((compared, entries.len()));
                finding
            } else {
                invocation
                    .map_or_else(Finding::NotCompared, |invocation| self.behaviour(&rewrites, &invocation))
            };
        let finding = match (behaviour, invalid) {
            (wrong @ Finding::Wrong { .. }, _) => wrong,
            (_, Some((_, step, message))) => Finding::Wrong {
                step,
                told: self.tell(step),
                reason: format!("the program is no longer valid: {message}"),
            },
            (finding, None) => finding,
        };
        Ok(CheckReport { verified: rewrites.len(), finding, functions })
    }

    /// Of a group, only the last.
    pub(super) fn checked_rewrites(&self) -> Vec<u32> {
        let is_checked = |&step: &u32| self.history.is_rewrite(step) && self.history.settled(step) == step;
        (1..=self.steps()).filter(is_checked).collect()
    }

    /// With how many of them could be compared.
    fn behaviour_of_each(&mut self, rewrites: &[u32], entries: &[Func]) -> (Finding, usize) {
        let (mut compared, mut executed, mut reasons) = (0, (0, 0), Vec::new());
        for &entry in entries {
            match self.invocation_of(entry, &[]).map(|invocation| self.behaviour(rewrites, &invocation)) {
                Ok(Finding::Same(before, after)) => {
                    (compared, executed) = (compared + 1, (executed.0 + before, executed.1 + after))
                }
                Ok(Finding::NotCompared(reason)) | Err(reason) => reasons.push(reason),
                Ok(Finding::Wrong { step, told, reason }) => {
                    let reason =
                        format!("in a run of `{}`, {reason}", self.history.module().func_name(entry));
                    return (Finding::Wrong { step, told, reason }, compared);
                }
            }
        }
        (
            if compared > 0 {
                Finding::Same(executed.0, executed.1)
            } else {
                Finding::NotCompared(reasons.remove(0))
            },
            compared,
        )
    }

    pub(super) fn behaviour(&mut self, rewrites: &[u32], invocation: &Invocation) -> Finding {
        let (comparison, input) = self.compare_at(0, invocation);
        if let Comparison::NotCompared(reason) = comparison {
            return Finding::NotCompared(reason);
        }
        let start_of_run = |step: u32| self.history.run_of(step).positions.start;
        let passes: Vec<&[u32]> = rewrites.chunk_by(|&a, &b| start_of_run(a) == start_of_run(b)).collect();
        let mut executed = input.counters.executed;
        for pass in passes {
            match self.compare_at(pass[pass.len() - 1], invocation) {
                (Comparison::Same, now) => executed = now.counters.executed,
                (Comparison::NotCompared(reason), _) => return Finding::NotCompared(reason),
                (Comparison::Different(reason), _) => return self.bisect(pass, reason, invocation),
            }
        }
        Finding::Same(input.counters.executed, executed)
    }

    /// The program is right before these rewrites, and wrong for `reason` after the last.
    fn bisect(&mut self, mut rewrites: &[u32], mut reason: String, invocation: &Invocation) -> Finding {
        while rewrites.len() > 1 {
            let (earlier, later) = rewrites.split_at(rewrites.len() / 2);
            match self.compare_at(earlier[earlier.len() - 1], invocation).0 {
                Comparison::Same => rewrites = later,
                Comparison::Different(why) | Comparison::NotCompared(why) => {
                    (rewrites, reason) = (earlier, why)
                }
            }
        }
        Finding::Wrong { step: rewrites[0], told: self.tell(rewrites[0]), reason }
    }
}
