//! The steps that a filter leaves, and their ranks.

use super::inquiry::Search;
use super::{Segment, Session, Show, Timeline};
use crate::trace::Kind;

pub struct Shown {
    show: Show,
    steps: Vec<u32>,
}

impl Session {
    pub(super) fn shown(&mut self, show: &Show) -> &[u32] {
        self.shown.take_if(|shown| shown.show != *show);
        let history = &mut self.history;
        let shown = self.shown.get_or_insert_with(|| {
            let only = show.function.as_deref().and_then(|name| history.module().find(name));
            let search = Search::new(&show.search);
            let steps = (1..=history.steps()).filter(|&number| {
                let step = history.step(number);
                let wanted = match step.rule.kind {
                    Kind::Rewrite => true,
                    Kind::Analysis => show.analyses,
                    Kind::Remark => show.remarks,
                };
                wanted
                    && only.is_none_or(|func| history.functions_of(number).any(|edited| edited == func))
                    && search.matches(history, number)
            });
            Shown { show: show.clone(), steps: steps.collect() }
        });
        &shown.steps
    }

    /// How many shown steps there are up to and including this one.
    pub(super) fn rank(&mut self, show: &Show, step: u32) -> u32 {
        self.shown(show).partition_point(|&shown| shown <= step) as u32
    }

    pub fn step_of_rank(&mut self, show: &Show, rank: u32) -> u32 {
        let steps = self.shown(show);
        steps[..steps.len().min(rank as usize)].last().copied().unwrap_or(0)
    }

    pub fn timeline(&mut self, show: &Show) -> Timeline {
        let mut segments = Vec::new();
        for run in self.history.runs().to_vec() {
            let (before, after) = (self.rank(show, run.positions.start), self.rank(show, run.positions.end));
            if after > before {
                let (stage, round, pass) = (run.stage, run.round, run.pass.into());
                segments.push(Segment { stage, round, pass, first: before + 1, count: after - before });
            }
        }
        Timeline { count: self.shown(show).len() as u32, segments }
    }
}
