//! What the user has changed about the rules: vetoes, and safety conditions that are off.

use serde::Serialize;
use tsify::Tsify;

use crate::engine::Session;
use crate::trace::{Kind, Veto};

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct StageVeto {
    pub stage: u32,
    pub veto: Veto,
    /// The step that it names: the rewrite itself, or the first of its group.
    pub step: u32,
}

/// A safety condition that is off, in a stage that ran.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Waiver {
    pub stage: u32,
    pub pass: String,
    pub condition: String,
    pub summary: String,
}

impl Session {
    pub fn vetoed(&self) -> Vec<u32> {
        (1..=self.steps()).filter(|&step| self.history.is_vetoed(step)).collect()
    }

    pub fn waivers(&self) -> Vec<Waiver> {
        let ran = (0..).zip(&self.plan.stages).filter(|&(stage, _)| self.rounds[stage as usize] > 0);
        let passes = ran.filter_map(|(stage, planned)| Some((stage, planned.pass?, &planned.options)));
        let waivers = passes.flat_map(|(stage, pass, options)| {
            let off = pass.options.iter().filter(|setting| setting.is_safety && !options.is_on(setting.name));
            off.map(move |setting| Waiver {
                stage,
                pass: pass.name.into(),
                condition: setting.name.into(),
                summary: setting.summary.into(),
            })
        });
        waivers.collect()
    }

    /// `None` for a step that is no rewrite.
    pub fn veto_of(&mut self, step: u32) -> Option<StageVeto> {
        let history = &self.history;
        if !(1..=history.steps()).contains(&step) || history.step(step).rule.kind != Kind::Rewrite {
            return None;
        }
        let stage = history.run_of(step).stage;
        let step = (1..=step).rev().find(|&number| history.is_asked(number))?;
        let kin = |number: u32| (history.step(number).func, history.step(number).rule.name);
        let in_stage = history.runs().iter().filter(|run| run.stage == stage).flat_map(|run| run.steps());
        let candidates: Vec<u32> = in_stage
            .take_while(|&number| number <= step)
            .filter(|&number| kin(number) == kin(step) && history.is_asked(number))
            .collect();
        let name = |number: u32| {
            self.history.seek(number - 1);
            Veto::of(self.history.step(number), self.history.module(), &self.source.lines)
        };
        let mut names: Vec<Veto> = candidates.into_iter().map(name).collect();
        let veto = names.pop()?;
        let nth = names.iter().filter(|earlier| earlier.is_namesake(&veto)).count() as u32;
        Some(StageVeto { stage, veto: Veto { nth, ..veto }, step })
    }
}
