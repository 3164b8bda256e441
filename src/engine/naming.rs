//! Lasting names for steps. A name uses only what the source text fixes, never an id or a version number.

use super::{Found, Session, StepName};
use crate::ir::Func;
use crate::passes::Stage;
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

    /// A step's name as a lesson spells it: the pass, the rule, the function and the entities.
    pub fn spell_step(&self, number: u32) -> String {
        let Some(name) = self.step_name(number) else { return "input".into() };
        let pass = self.history.run_of(number).pass;
        let first = self.plan.stages.iter().position(|stage| stage.pass.is_some_and(|own| own.name == pass));
        let mut words = vec![pass.into(), name.rule, name.function];
        words.extend(name.entities);
        words.extend((first != Some(name.stage as usize)).then(|| format!("stage={}", name.stage)));
        words.extend((name.round > 0).then(|| format!("round={}", name.round)));
        words.extend((name.nth > 0).then(|| format!("nth={}", name.nth)));
        words.join(" ")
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

/// Reads what `spell_step` wrote.
pub(super) fn parse_step_name(text: &str, pipeline: &[Stage]) -> Result<Option<StepName>, String> {
    let mut words = words(text);
    let mut number =
        |key: &str| words.pop_if(|word| word.starts_with(key)).map(|word| word[key.len()..].parse());
    let [nth, round, stage] = ["nth=", "round=", "stage="].map(|key| number(key).transpose());
    let (Ok(nth), Ok(round), Ok(stage)) = (nth, round, stage) else {
        return Err("`stage=`, `round=` and `nth=` each take a number".into());
    };
    match &words[..] {
        [only] if only == "input" => Ok(None),
        [pass, rule, function, entities @ ..] => Ok(Some(StepName {
            stage: (stage.or_else(|| first_stage(pipeline, pass)))
                .ok_or_else(|| format!("`{pass}` is not in the pipeline"))?,
            round: round.unwrap_or(0),
            rule: rule.clone(),
            function: function.clone(),
            entities: entities.to_vec(),
            nth: nth.unwrap_or(0),
        })),
        _ => Err("`step` takes `input`, or a name that `passwalk trace --names` prints".into()),
    }
}

fn first_stage(pipeline: &[Stage], pass: &str) -> Option<u32> {
    let mut waiting: Vec<&Stage> = pipeline.iter().rev().collect();
    let preorder =
        std::iter::from_fn(|| waiting.pop().inspect(|stage| waiting.extend(stage.body.iter().rev())));
    (0..).zip(preorder).find(|(_, stage)| stage.pass == pass).map(|(number, _)| number)
}

/// Splits at white space, but not inside a quoted name.
pub(super) fn words(text: &str) -> Vec<String> {
    let (mut quoted, mut escaped) = (false, false);
    let is_gap = |letter: char| {
        quoted ^= letter == '"' && !escaped;
        escaped = letter == '\\' && !escaped;
        letter.is_whitespace() && !quoted
    };
    text.split(is_gap).filter(|word| !word.is_empty()).map(String::from).collect()
}
