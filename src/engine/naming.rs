//! Lasting names for steps. A name uses only what the source text fixes, never an id or a version number.

use super::{Found, Session, StepName};
use crate::ir::Func;
use crate::trace::Run;

impl Session {
    /// `None` for the input.
    pub fn step_name(&self, number: u32) -> Option<StepName> {
        let step = (1..=self.steps()).contains(&number).then(|| self.history.step(number))?;
        let (run, entities) = (self.history.run_of(number), self.entities(number));
        let nth = self
            .namesakes(run, step.rule.name, step.func, &entities)
            .take_while(|&other| other < number)
            .count();
        let function = self.history.module().func_name(step.func);
        Some(StepName {
            stage: run.stage,
            round: run.round,
            rule: step.rule.name.into(),
            function,
            entities,
            nth: nth as u32,
        })
    }

    /// If the rewrite has moved to another round of a `repeat`, it is found there.
    pub fn find_step(&self, name: &StepName) -> Found {
        let mut runs: Vec<&Run> = self.history.runs().iter().filter(|run| run.stage == name.stage).collect();
        runs.sort_by_key(|run| run.round.abs_diff(name.round));
        let found = self.history.module().find(&name.function).and_then(|func| {
            runs.iter()
                .find_map(|run| self.namesakes(run, &name.rule, func, &name.entities).nth(name.nth as usize))
        });
        let start_of_pass = || {
            let later = self.history.runs().iter().find(|run| run.stage > name.stage);
            runs.first()
                .copied()
                .or(later)
                .map_or(self.steps(), |run| run.steps().start.min(run.positions.end))
        };
        Found { step: found.unwrap_or_else(start_of_pass), exact: found.is_some() }
    }

    fn namesakes(&self, run: &Run, rule: &str, func: Func, entities: &[String]) -> impl Iterator<Item = u32> {
        run.steps().filter(move |&number| {
            let step = self.history.step(number);
            step.func == func
                && step.rule.name == rule
                && self.entity_names(number).eq(entities.iter().map(String::as_str))
        })
    }

    fn entities(&self, number: u32) -> Vec<String> {
        self.entity_names(number).collect()
    }

    fn entity_names(&self, number: u32) -> impl Iterator<Item = String> {
        self.history.step(number).entities(self.history.module(), &self.source.lines)
    }
}
