//! Two pipelines over one input: what each makes of it, and where they part.

use serde::Serialize;
use tsify::Tsify;

use super::Listed;
use crate::engine::{Rejection, RunReport, Session};
use crate::passes::{PASSES, Stage};

/// Of each result, how many lines are shown, and how many of those come before the first difference.
const SHOWN_LINES: usize = 2000;
const LEADING_LINES: usize = 200;

#[derive(Debug, Serialize, Tsify)]
pub struct Contrast {
    /// This session's, and then the other pipeline's.
    pub sides: Vec<Side>,
    /// The first line on which the two results differ, from 0.
    pub first_difference: Option<u32>,
    /// How many lines of each result are left out before those shown.
    pub skipped_lines: u32,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Side {
    pub lines: Vec<String>,
    pub line_count: u32,
    pub size: u32,
    pub rewrites: u32,
    pub vetoed: u32,
    pub run: RunReport,
    /// Its first rewrite that is not the other's too, if it takes any more.
    pub parting: Option<Listed>,
}

impl Session {
    pub fn contrast(
        &mut self,
        pipeline: &[Stage],
        arguments: Option<&str>,
        phi: bool,
    ) -> Result<Contrast, Rejection> {
        let other =
            &mut Session::to_run(self.source().into(), Some(self.format), pipeline, PASSES, arguments, None)?;
        let rewrites = [&*self, &*other].map(|session| -> Vec<u32> {
            (1..=session.steps()).filter(|&step| session.history.is_rewrite(step)).collect()
        });
        let pairs = rewrites[0].iter().zip(&rewrites[1]);
        let shared = pairs
            .take_while(|&(&ours, &theirs)| self.history.sentence(ours) == other.history.sentence(theirs))
            .count();

        let texts = [&mut *self, &mut *other].map(|session| session.text(session.steps(), phi));
        let same_lines = texts[0].lines().zip(texts[1].lines()).take_while(|(a, b)| a == b).count();
        let first_difference = (texts[0] != texts[1]).then_some(same_lines);
        let skipped = first_difference.unwrap_or(0).saturating_sub(LEADING_LINES);
        let side = |((session, text), rewrites): ((&mut Session, &String), &Vec<u32>)| Side {
            lines: text.lines().skip(skipped).take(SHOWN_LINES).map(String::from).collect(),
            line_count: text.lines().count() as u32,
            size: session.size(session.steps()),
            rewrites: rewrites.len() as u32,
            vetoed: session.vetoed().len() as u32,
            run: session.report(session.steps(), arguments),
            parting: rewrites.get(shared).map(|&step| Listed { step, told: session.tell(step) }),
        };
        Ok(Contrast {
            sides: [self, other].into_iter().zip(&texts).zip(&rewrites).map(side).collect(),
            first_difference: first_difference.map(|line| line as u32),
            skipped_lines: skipped as u32,
        })
    }
}
