//! The check as a user gets it: on nearby arguments too, with what it tried and, for a wrong step, both outputs.

use serde::Serialize;
use tsify::Tsify;

use super::grading::on;
use super::nearby::nearby;
use crate::analysis::verify;
use crate::engine::{Finding, RunView, Session, Told, Verdict};
use crate::interp::{self, Comparison};

#[derive(Debug, Serialize, Tsify)]
pub struct TestReport {
    pub verdict: Verdict,
    pub summary: String,
    /// The arguments of each run that was compared. It is a test of those, and no proof.
    pub tried: Vec<String>,
    pub wrong: Option<WrongStep>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct WrongStep {
    pub step: u32,
    pub told: Told,
    pub reason: String,
    pub arguments: String,
    /// The input's run, and the run after the step. Absent if the step left no valid program.
    pub runs: Option<(RunView, RunView)>,
}

impl Session {
    /// Fails if `arguments` are given and do not fit `main`.
    pub fn test(&mut self, arguments: Option<&[&str]>) -> Result<TestReport, String> {
        let mut report = self.check(arguments)?;
        let mut words = self.own_words(arguments);
        let (mut tried, mut lists) = (Vec::new(), nearby(&words));
        match report.finding {
            _ if report.functions.is_some() => lists.clear(),
            // They may have been made up only now.
            Finding::NotCompared(_) => lists.insert(0, words.clone()),
            _ => tried.push(words.join(" ")),
        }
        let executed = if let Finding::Same(executed, _) = report.finding { executed } else { 0 };
        for near in lists {
            if matches!(report.finding, Finding::Wrong { .. }) {
                break;
            }
            let Some(trial) = self.trial(near, executed) else { continue };
            match interp::compare(&trial.outcome, &self.execute(self.steps(), &trial.invocation)) {
                Comparison::NotCompared(_) => continue,
                Comparison::Same => {}
                Comparison::Different(_) => {
                    report.finding = self.behaviour(&self.checked_rewrites(), &trial.invocation);
                    words.clone_from(&trial.words);
                }
            }
            tried.push(trial.words.join(" "));
        }
        let verdict = match report.finding {
            Finding::Same(..) => Verdict::Same,
            Finding::NotCompared(_) => Verdict::NotCompared,
            Finding::Wrong { .. } => Verdict::Different,
        };
        let mut wrong = None;
        if let Finding::Wrong { step, told, reason } = &mut report.finding {
            let (arguments, runs) = (words.join(" "), self.evidence(*step, &words));
            if runs.is_some() {
                *reason = on(&arguments, reason);
            }
            wrong =
                Some(WrongStep { step: *step, told: told.clone(), reason: reason.clone(), arguments, runs });
        }
        Ok(TestReport { verdict, summary: report.to_string(), tried, wrong })
    }

    fn evidence(&mut self, step: u32, words: &[String]) -> Option<(RunView, RunView)> {
        let invocation =
            self.invoked_with(words).ok().filter(|_| verify(self.history.seek(step)).is_empty())?;
        let (Comparison::Different(_), after) = self.compare_at(step, &invocation) else { return None };
        let before = self.input_outcome(&invocation).clone();
        Some((self.view(&before), self.view(&after)))
    }
}
