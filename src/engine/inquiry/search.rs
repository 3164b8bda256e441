//! Finding steps: `gvn`, `rule:repeat`, `pass:dce fn:main`, `value:total`. A step must match every term.

use serde::Serialize;
use tsify::Tsify;

use crate::engine::{Session, Show, Told};
use crate::trace::History;

pub struct Search<'s>(Vec<(&'s str, &'s str)>);

const FIELDS: [&str; 5] = ["pass", "rule", "fn", "function", "value"];

impl<'s> Search<'s> {
    pub fn new(text: &'s str) -> Self {
        let term = |word: &'s str| {
            word.split_once(':').filter(|term| FIELDS.contains(&term.0)).unwrap_or(("", word))
        };
        Self(text.split_whitespace().map(term).filter(|term| !term.1.is_empty()).collect())
    }

    /// Cheapest when steps are tried in order.
    pub fn matches(&self, history: &mut History, number: u32) -> bool {
        self.0.iter().all(|&(field, wanted)| {
            let (step, pass) = (history.step(number), history.run_of(number).pass);
            let (in_pass, in_rule) = (pass.starts_with(wanted), step.rule.name.starts_with(wanted));
            let in_function = history.module().func_name(step.func) == wanted;
            match field {
                "pass" => in_pass,
                "rule" => in_rule,
                "fn" | "function" => in_function,
                "value" => {
                    history.sentence(number).split('`').skip(1).step_by(2).any(|code| names(code, wanted))
                }
                _ => in_pass || in_rule || in_function || names(&history.sentence(number), wanted),
            }
        })
    }
}

/// The text has this word, or a version of it such as `total.2`.
fn names(text: &str, wanted: &str) -> bool {
    let wanted = wanted.trim_start_matches(['%', '@']);
    text.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter))
        .filter_map(|word| word.strip_prefix(wanted))
        .any(|rest| rest.is_empty() || rest.starts_with('.'))
}

#[derive(Debug, Serialize, Tsify)]
pub struct Listed {
    pub step: u32,
    pub told: Told,
}

impl Session {
    /// Some of the shown steps, after the first `skipped`.
    pub fn list_steps(&mut self, show: &Show, skipped: u32, count: u32) -> Vec<Listed> {
        let steps: Vec<u32> =
            self.shown(show).iter().skip(skipped as usize).take(count as usize).copied().collect();
        steps.into_iter().map(|step| Listed { step, told: self.tell(step) }).collect()
    }
}
