//! A program, and the trace of a pipeline over it. The other files of the engine each add one kind of query.

use super::arguments::{keep_named_function, runnable};
use super::borrows::{self, BorrowReport};
use super::lenses::{Classes, Contexts};
use super::problems::Source;
use super::running::Baseline;
use super::scene::Scene;
use super::timeline::Shown;
use super::{Entry, Outline, Rejection, Tally, Told};
use crate::formats::{self, Format, native};
use crate::interp::Limits;
use crate::passes::{PASSES, Pass, Plan, Progress, Stage, summary};
use crate::trace::{History, Kind, STEP_LIMIT};
use crate::words::grouped;

pub struct Session {
    pub(super) source: Source,
    pub(super) format: Format,
    pub(super) plan: Plan,
    /// How often each stage ran.
    pub(super) rounds: Vec<u32>,
    pub(super) history: History,
    pub(super) limits: Limits,
    /// With their signatures in the input.
    runnable: Vec<Entry>,
    pub(super) stdin: Option<Vec<u8>>,
    pub(super) wants_input: bool,
    pub(super) borrow_report: Option<BorrowReport>,
    // The answers to the latest queries, which the next ones usually share.
    pub(super) shown: Option<Shown>,
    pub(super) scene: Option<Scene>,
    pub(super) baseline: Option<Baseline>,
    pub(super) classes: Option<Classes>,
    pub(super) contexts: Contexts,
}

impl Session {
    pub fn open(text: String, format: Option<Format>, pipeline: &[Stage]) -> Result<Self, Rejection> {
        Self::with_passes(text, format, pipeline, PASSES)
    }

    /// Takes the pipeline's passes from a table of the caller's own.
    pub fn with_passes(
        text: String,
        format: Option<Format>,
        pipeline: &[Stage],
        passes: &'static [Pass],
    ) -> Result<Self, Rejection> {
        Self::to_run(text, format, pipeline, passes, None, None)
    }

    /// If the arguments name a function to run, the passes keep it and its signature, as they do for `main`.
    pub fn to_run(
        text: String,
        format: Option<Format>,
        pipeline: &[Stage],
        passes: &'static [Pass],
        arguments: Option<&str>,
        progress: Option<Progress>,
    ) -> Result<Self, Rejection> {
        let source = Source::new(text);
        let plan = Plan::new(pipeline, passes).map_err(Rejection::because)?;
        let format = format
            .map_or_else(|| Format::of_text(&source.text), Ok)
            .map_err(|error| source.reject(None, &[error]))?;
        let mut module =
            formats::read(&source.text, format).map_err(|errors| source.reject(Some(format), &errors))?;
        keep_named_function(
            &mut module,
            arguments.unwrap_or_else(|| formats::arguments_comment(&source.text)),
        );
        let runnable = runnable(&module);
        let (mut history, rounds) = plan.run_with_vetoes(module, &source.lines, progress);
        let limits = Limits::default();
        Ok(Self {
            borrow_report: borrows::report(&mut history, &source),
            source,
            format,
            plan,
            rounds,
            history,
            limits,
            runnable,
            stdin: Some(Vec::new()),
            wants_input: false,
            shown: None,
            scene: None,
            baseline: None,
            classes: None,
            contexts: Contexts::default(),
        })
    }

    pub fn set_fuel(&mut self, fuel: u64) {
        (self.limits.fuel, self.baseline) = (fuel, None);
    }

    pub fn source(&self) -> &str {
        &self.source.text
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn steps(&self) -> u32 {
        self.history.steps()
    }

    /// Says which limit cut the trace short, if one did.
    pub fn warning(&self) -> Option<String> {
        self.history.is_cut_short().then(|| {
            format!(
                "The trace stops after {} steps, at its limit of {} steps or their equal in edits. \
                 The program is right up to there. To go on, use fewer passes or a smaller input.",
                grouped(self.steps().into()),
                grouped(STEP_LIMIT as u64),
            )
        })
    }

    pub fn outline(&self) -> Outline {
        let module = self.history.module();
        Outline {
            format: self.format,
            functions: module.ever_defined().map(|func| module.func_name(func)).collect(),
            entries: self.runnable.clone(),
            entry: self.entries().first().map(|&func| module.func_name(func)),
            arguments: formats::arguments_comment(&self.source.text).into(),
            steps: self.steps(),
            stages: self.tallies(),
            waivers: self.waivers(),
            vetoed: self.vetoed(),
            warning: self.warning(),
            notes: module.notes.clone(),
            borrows: self.borrow_report.clone(),
        }
    }

    pub(super) fn tallies(&self) -> Vec<Tally> {
        let mut tallies: Vec<Tally> =
            self.rounds.iter().map(|&runs| Tally { runs, ..Tally::default() }).collect();
        for run in self.history.runs() {
            let stage = run.stage as usize;
            let holders: Vec<usize> =
                (0..=stage).filter(|&outer| outer + self.plan.stages[outer].inner >= stage).collect();
            for step in run.steps().filter(|&step| !self.history.is_vetoed(step)) {
                for &holder in &holders {
                    *match self.history.step(step).rule.kind {
                        Kind::Rewrite => &mut tallies[holder].rewrites,
                        Kind::Analysis => &mut tallies[holder].analyses,
                        Kind::Remark => &mut tallies[holder].remarks,
                    } += 1;
                }
            }
        }
        tallies
    }

    /// Cheapest when steps are told in order.
    pub fn tell(&mut self, number: u32) -> Told {
        let (sentence, vetoed) = (self.history.sentence(number), self.history.is_vetoed(number));
        let text = if vetoed { format!("Vetoed, so this does not happen: {sentence}") } else { sentence };
        let (step, run) = (self.history.step(number), self.history.run_of(number));
        // A pass without a view of its own shows a borrowed rule in the view of the pass that it comes from.
        let lists_rule = |pass: &&Pass| pass.rules.iter().any(|rule| rule.sentence == step.rule.sentence);
        let own = self.plan.stages[run.stage as usize].pass.and_then(|pass| pass.lens);
        let lens = own.or_else(|| PASSES.iter().find(lists_rule)?.lens);
        let function = self.history.module().func_name(step.func);
        Told {
            stage: run.stage,
            pass: run.pass.into(),
            kind: step.rule.kind,
            rule: step.rule.name.into(),
            vetoed,
            function,
            text,
            failed: step.reasons().iter().map(|reason| reason.rule.name.into()).collect(),
            remedies: step.remedies().into_iter().map(String::from).collect(),
            lens,
        }
    }

    /// What another unit needs to call the exports at a step, and to inline the small ones.
    pub fn summary(&mut self, step: u32) -> String {
        let module = self.history.seek(step);
        match &summary(module)[..] {
            [] => "# This unit exports nothing.\n".into(),
            items => native::print_items(module, items, std::iter::empty(), false),
        }
    }

    /// The whole program at a step. It keeps the `ARGS:` comment, so that it runs as the input does.
    pub fn text(&mut self, step: u32, phi: bool) -> String {
        let code = native::print(self.history.seek(step), phi);
        self.with_arguments(code)
    }

    pub(super) fn with_arguments(&self, code: String) -> String {
        match formats::arguments_comment(&self.source.text) {
            "" => code,
            arguments => format!("# ARGS: {arguments}\n{code}"),
        }
    }
}
