//! Judges a program that someone else optimised, by running it beside the original.

use serde::Serialize;
use tsify::Tsify;

use super::nearby::nearby;
use crate::engine::{Rejection, Session};
use crate::formats::Format;
use crate::interp::{self, Comparison};
use crate::words::count;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Judgement {
    Same,
    Different,
    /// The candidate cannot be read, or cannot be called as the original is.
    Invalid,
    #[default]
    NotCompared,
}

impl Judgement {
    pub fn name(self) -> &'static str {
        ["same", "different", "invalid", "not compared"][self as usize]
    }
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Grade {
    pub verdict: Judgement,
    pub reason: String,
    /// The original's own arguments.
    pub arguments: String,
    /// Instructions that the two programs execute on those, if both come to an end.
    pub executed: Option<Both>,
    /// Instructions in the two programs.
    pub size: Option<Both>,
    /// All the arguments on which the two were compared.
    pub tried: Vec<String>,
    pub failures: Vec<Failure>,
    /// Nearby arguments on which the original itself faults, or runs too long.
    pub skipped: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Both {
    pub original: u64,
    pub candidate: u64,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Failure {
    pub arguments: String,
    pub reason: String,
}

impl Grade {
    pub fn without_runs(verdict: Judgement, reason: String) -> Self {
        Self { verdict, reason, ..Self::default() }
    }
}

impl Rejection {
    /// Its first problem, on one line.
    pub fn summary(&self) -> String {
        let first = &self.problems[0];
        let place = first.place.as_ref().map_or(String::new(), |place| format!("line {}: ", place.line));
        let more = match self.problems.len() - 1 {
            0 => String::new(),
            others => format!(" (and {})", count(others, "more error")),
        };
        format!("{place}{}{more}", first.message)
    }
}

impl Session {
    /// Holds a candidate against this session's input. The candidate's own `ARGS:` comment has no say.
    pub fn grade(&mut self, text: String, format: Option<Format>, arguments: Option<&[&str]>) -> Grade {
        let own = self.own_words(arguments);
        let candidate =
            &mut match Session::to_run(text, format, &[], &[], own.first().map(String::as_str), None) {
                Ok(candidate) => candidate,
                Err(rejection) => {
                    let verdict =
                        if rejection.unsupported { Judgement::NotCompared } else { Judgement::Invalid };
                    return Grade::without_runs(verdict, rejection.summary());
                }
            };
        candidate.limits = interp::Limits { checks_copies: candidate.format.is_bril(), ..self.limits };
        let size = Both { original: self.size(0).into(), candidate: candidate.size(0).into() };
        let mut grade = Grade { arguments: own.join(" "), size: Some(size), ..Grade::default() };
        (grade.verdict, grade.reason) =
            self.run_both(candidate, &own, &mut grade).unwrap_or_else(|early| early);
        grade
    }

    fn run_both(
        &mut self,
        candidate: &mut Session,
        own: &[String],
        grade: &mut Grade,
    ) -> Result<(Judgement, String), (Judgement, String)> {
        let ours = self.invoked_with(own).map_err(|reason| (Judgement::NotCompared, reason))?;
        let misfit = |reason| (Judgement::Invalid, format!("in the candidate, {reason}"));
        let entry = candidate.invoked_with(own).map_err(misfit)?.entry;
        let (wanted, found) = (self.parameter_types(ours.entry), candidate.parameter_types(entry));
        if wanted != found {
            return Err(misfit(format!("the parameters are `({found})`, and not `({wanted})`")));
        }
        let (before, after) = (self.execute(0, &ours), candidate.execute(0, &ours.of(entry)));
        let ends = |outcome: &interp::Outcome| {
            outcome.stop.as_ref().is_none_or(|stop| stop.cause == interp::Cause::Leak)
        };
        grade.executed = (ends(&before) && ends(&after))
            .then_some(Both { original: before.counters.executed, candidate: after.counters.executed });

        let mut comparisons = vec![(own.join(" "), interp::compare(&before, &after))];
        for words in nearby(own) {
            let Some(trial) = self.trial(words, before.counters.executed) else {
                grade.skipped += 1;
                continue;
            };
            let after = candidate.execute(0, &trial.invocation.of(entry));
            comparisons.push((trial.words.join(" "), interp::compare(&trial.outcome, &after)));
        }
        let mut doubt = None;
        for (arguments, comparison) in comparisons {
            match comparison {
                Comparison::Same => grade.tried.push(arguments),
                Comparison::NotCompared(reason) => _ = doubt.get_or_insert(on(&arguments, &reason)),
                Comparison::Different(reason) => {
                    grade.tried.push(arguments.clone());
                    grade.failures.push(Failure { arguments, reason });
                }
            }
        }
        Ok(match (grade.failures.first(), doubt) {
            (Some(first), _) => (Judgement::Different, on(&first.arguments, &first.reason)),
            (None, Some(doubt)) => (Judgement::NotCompared, doubt),
            (None, None) => {
                (Judgement::Same, format!("the two agree in {}", count(grade.tried.len(), "run")))
            }
        })
    }

    fn parameter_types(&self, func: crate::ir::Func) -> String {
        let module = self.history.module();
        module[func].param_types().map(|ty| module.types.show(ty).to_string()).collect::<Vec<_>>().join(", ")
    }
}

pub(super) fn on(arguments: &str, reason: &str) -> String {
    if arguments.is_empty() {
        reason.into()
    } else {
        format!("on `{}`, {reason}", arguments.replace('`', "'"))
    }
}
