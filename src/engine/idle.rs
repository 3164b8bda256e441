//! Why a pass did nothing. A pass is offered as the remedy only after it was tried and gave this one work.

use super::{Idle, Session};
use crate::passes::{PASSES, Plan, Stage};
use crate::trace::Kind;
use crate::words::count;

impl Session {
    /// `None` unless the stage is a pass that ran and rewrote nothing.
    pub fn why_idle(&mut self, stage: u32) -> Option<Idle> {
        let tally = self.tallies().into_iter().nth(stage as usize).filter(|tally| tally.rewrites == 0)?;
        let start = self.history.runs().iter().find(|run| run.stage == stage)?.positions.start;
        let planned = &self.plan.stages[stage as usize];
        let pass = planned.pass?;
        let mut steps =
            self.history.runs().iter().filter(|run| run.stage == stage).flat_map(|run| run.steps());
        if steps.any(|step| self.history.is_vetoed(step)) {
            return Some(Idle { reason: "It found work, but that was vetoed.".into(), unlock: None });
        }
        let unlock = pass.helped_by.iter().find(|helper| {
            let mut trial =
                Plan::new(&[Stage::new(helper)], PASSES).expect("a pass is helped by real passes");
            trial.stages.push(planned.clone());
            let (history, _) = trial.run(self.history.seek(start).clone());
            let mut steps = history.runs().iter().skip(1).flat_map(|run| run.steps());
            steps.any(|step| history.step(step).rule.kind == Kind::Rewrite)
        });
        let reason = match tally.remarks {
            0 => pass.idle.into(),
            remarks => format!("{} It left {}.", pass.idle, count(remarks as usize, "remark")),
        };
        Some(Idle { reason, unlock: unlock.map(|&helper| helper.into()) })
    }
}
