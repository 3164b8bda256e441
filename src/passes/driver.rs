//! Checks a pipeline against a table of passes, and runs it.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::{Options, PRESETS, Pass, REPEAT_OPTIONS, Stage, Work};
use crate::formats::LineIndex;
use crate::ir::{Func, Module};
use crate::trace::{Editor, Flow, Halt, History, Veto, Vetoes};
use crate::words::did_you_mean;

pub(super) const DEEPEST_REPEAT: usize = 4;
pub(super) const MOST_STAGES: usize = 500;

pub(super) fn too_deep() -> String {
    format!("`repeat` nests deeper than the limit of {DEEPEST_REPEAT}")
}

pub(super) fn too_long() -> String {
    format!("the pipeline has more than the limit of {MOST_STAGES} stages")
}

/// Is told the name of each pass as it starts, and the count of rewrites so far.
pub type Progress<'p> = &'p dyn Fn(&str, u32);

/// The stages in the order of their numbers: a `repeat`, then its body.
pub struct Plan {
    pub stages: Vec<Planned>,
}

#[derive(Clone)]
pub struct Planned {
    /// `None` for a `repeat`.
    pub pass: Option<&'static Pass>,
    pub options: Options,
    pub enabled: bool,
    pub vetoes: Vec<Veto>,
    /// How many of the following stages are inside it.
    pub inner: usize,
}

impl Plan {
    pub fn new(stages: &[Stage], table: &'static [Pass]) -> Result<Self, String> {
        let mut plan = Self { stages: Vec::new() };
        plan.add(stages, table, 0)?;
        Ok(plan)
    }

    fn add(&mut self, stages: &[Stage], table: &'static [Pass], depth: usize) -> Result<(), String> {
        for stage in stages {
            let pass = (stage.pass != "repeat").then(|| find(&stage.pass, table)).transpose()?;
            if let Some((pass, inner)) = pass.zip(stage.body.first()) {
                return Err(format!(
                    "`{}` takes options as `name=value`, so it cannot take `{}`",
                    pass.name, inner.pass
                ));
            }
            if pass.is_none() && depth == DEEPEST_REPEAT {
                return Err(too_deep());
            }
            if self.stages.len() == MOST_STAGES {
                return Err(too_long());
            }
            let options =
                Options::new(&stage.pass, pass.map_or(REPEAT_OPTIONS, |pass| pass.options), &stage.options)?;
            let number = self.stages.len();
            let (enabled, vetoes) = (stage.enabled, stage.vetoes.clone());
            self.stages.push(Planned { pass, options, enabled, vetoes, inner: 0 });
            self.add(&stage.body, table, depth + 1)?;
            self.stages[number].inner = self.stages.len() - number - 1;
        }
        Ok(())
    }

    /// Returns the history at its end, and how often each stage ran. It takes no notice of vetoes.
    pub fn run(&self, module: Module) -> (History, Vec<u32>) {
        self.drive(module, self.stages.iter().map(|_| None).collect(), None)
    }

    /// Vetoes name their rewrites by the `lines` of the module's source.
    pub fn run_with_vetoes(
        &self,
        module: Module,
        lines: &LineIndex,
        progress: Option<Progress>,
    ) -> (History, Vec<u32>) {
        self.drive(
            module,
            self.stages.iter().map(|stage| Vetoes::new(&stage.vetoes, lines)).collect(),
            progress,
        )
    }

    fn drive(
        &self,
        module: Module,
        vetoes: Vec<Option<Vetoes>>,
        progress: Option<Progress>,
    ) -> (History, Vec<u32>) {
        let count = self.stages.len();
        let last_starts = vec![LastStart::default(); count];
        let mut driver = Driver {
            plan: self,
            editor: Editor::new(module),
            rounds: vec![0; count],
            last_starts,
            vetoes,
            progress,
        };
        // A full trace is no failure: the history says that it was cut short.
        driver.sequence(0..count).ok();
        (driver.editor.finish(), driver.rounds)
    }
}

fn find(name: &str, table: &'static [Pass]) -> Result<&'static Pass, String> {
    table.iter().find(|pass| pass.name == name).ok_or_else(|| {
        let names = || table.iter().map(|pass| pass.name);
        let help = did_you_mean(name, names().chain(PRESETS.iter().map(|preset| preset.0)).chain(["repeat"]))
            .unwrap_or_else(|| format!("there are {}", names().collect::<Vec<_>>().join(", ")));
        format!("no pass `{name}`; {help}")
    })
}

struct Driver<'p> {
    plan: &'p Plan,
    editor: Editor,
    rounds: Vec<u32>,
    /// By stage.
    last_starts: Vec<LastStart>,
    vetoes: Vec<Option<Vetoes>>,
    progress: Option<Progress<'p>>,
}

/// The count of rewrites at which a stage last started.
#[derive(Clone, Default)]
struct LastStart {
    on_module: Option<u32>,
    on_function: SecondaryMap<Func, Option<u32>>,
}

impl Driver<'_> {
    /// Returns whether anything was rewritten.
    fn sequence(&mut self, mut numbers: Range<usize>) -> Flow<bool> {
        let mut changed = false;
        while let Some(number) = numbers.next() {
            let stage = &self.plan.stages[number];
            let body = numbers.start..numbers.start + stage.inner;
            numbers.start = body.end;
            match stage.pass {
                _ if !stage.enabled => {}
                Some(pass) => changed |= self.pass(number, pass, &stage.options)?,
                None => {
                    for _ in 0..stage.options.number("rounds") {
                        self.rounds[number] += 1;
                        if !self.sequence(body.clone())? {
                            break;
                        }
                        changed = true;
                    }
                }
            }
        }
        Ok(changed)
    }

    fn pass(&mut self, number: usize, pass: &Pass, options: &Options) -> Flow<bool> {
        let (before, last) = (self.editor.all_rewrites(), &mut self.last_starts[number]);
        self.rounds[number] += 1;
        if let Some(progress) = self.progress {
            progress(pass.name, before);
        }
        // What nothing has touched since the last round would only give the same remarks again.
        let is_new = |last: &mut Option<u32>, now: u32| last.replace(now) != Some(now);
        let work = if is_new(&mut last.on_module, before) { pass.run } else { &[] };
        // A veto that the pass does not catch ends only this piece of its work.
        let up_to_veto = |flow: Flow| if let Err(Halt::Vetoed) = flow { Ok(()) } else { flow };
        self.editor.run(
            number as u32,
            self.rounds[number] - 1,
            pass.name,
            &mut self.vetoes[number],
            |editor| {
                work.iter().try_for_each(|work| match work {
                    Work::Module(run) => up_to_veto(run(editor, options)),
                    Work::EachFunction(run) => editor.module().funcs().try_for_each(|func| {
                        if is_new(&mut last.on_function[func], editor.focus(func).rewrites()) {
                            up_to_veto(run(editor, options))
                        } else {
                            Ok(())
                        }
                    }),
                })
            },
        )?;
        Ok(self.editor.all_rewrites() != before)
    }
}
