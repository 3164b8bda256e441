//! Naming the veto that declines a step.

use super::Session;
use crate::trace::{Kind, Veto};

impl Session {
    /// The stage of a rewrite, and the veto that declines it there. `None` for any other step.
    pub fn veto_of(&mut self, step: u32) -> Option<(u32, Veto)> {
        (1..=self.steps()).contains(&step).then_some(())?;
        let (history, stage) = (&self.history, self.history.run_of(step).stage);
        let is_asked = |&number: &u32| history.is_asked(number);
        (history.step(step).rule.kind == Kind::Rewrite).then_some(())?;
        let asked = (1..=step).rev().find(is_asked)?;
        let kin = |number: u32| (history.step(number).func, history.step(number).rule.name);
        let in_stage = history.runs().iter().filter(|run| run.stage == stage).flat_map(|run| run.steps());
        let candidates: Vec<u32> = in_stage
            .take_while(|&number| number <= asked)
            .filter(|number| kin(*number) == kin(asked) && is_asked(number))
            .collect();
        let name = |number: u32| {
            self.history.seek(number - 1);
            Veto::of(self.history.step(number), self.history.module(), &self.source.lines)
        };
        let mut names: Vec<Veto> = candidates.into_iter().map(name).collect();
        let veto = names.pop()?;
        let nth = names.iter().filter(|earlier| earlier.is_namesake(&veto)).count() as u32;
        Some((stage, Veto { nth, ..veto }))
    }
}
