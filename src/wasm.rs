//! The engine's bindings for JavaScript. Views are queries: none depends on an earlier call.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::engine::{self, *};
use crate::formats::{Format, Syntax};
use crate::layout::Rect;
use crate::passes::{self, Stage};

type Js<T> = Result<T, JsError>;

fn plain<T: Tsify + Serialize>(value: &T) -> Js<Ts<T>> {
    Ok(Ts::from_rust(value)?)
}

fn all_plain<T: Tsify + Serialize>(values: &[T]) -> Js<Vec<Ts<T>>> {
    values.iter().map(plain).collect()
}

fn all_rust<T: Tsify + DeserializeOwned>(values: &[Ts<T>]) -> Js<Vec<T>>
where
    T::JsType: Clone,
{
    values.iter().map(|value| Ok(value.to_rust()?)).collect()
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub fn catalog() -> Js<Ts<Catalog>> {
    plain(&engine::catalog())
}

/// Reads a pipeline such as `ssa,repeat(gvn,dce)`, spelling presets out. Throws an `Error` if it is wrong.
#[wasm_bindgen(js_name = parsePipeline)]
pub fn parse_pipeline(text: &str) -> Js<Vec<Ts<Stage>>> {
    all_plain(&passes::parse_pipeline(text).map_err(|message| JsError::new(&message))?)
}

/// The stages that are on, as the command line takes them.
#[wasm_bindgen(js_name = pipelineText)]
pub fn pipeline_text(stages: Vec<Ts<Stage>>) -> Js<String> {
    Ok(passes::pipeline_text(&all_rust(&stages)?))
}

/// The format that a file's extension names, if any.
#[wasm_bindgen(js_name = formatOfFile)]
pub fn format_of_file(name: &str) -> Js<Option<Ts<Format>>> {
    Format::of_file(name).as_ref().map(plain).transpose()
}

/// A URL fragment, without its `#`.
#[wasm_bindgen(js_name = encodeLink)]
pub fn encode_link(workspace: Ts<Workspace>) -> Js<String> {
    Ok(engine::encode_link(&workspace.to_rust()?))
}

/// Throws an `Error` that says what is wrong with a damaged link.
#[wasm_bindgen(js_name = decodeLink)]
pub fn decode_link(fragment: &str) -> Js<Ts<Workspace>> {
    plain(&engine::decode_link(fragment).map_err(|message| JsError::new(&message))?)
}

#[wasm_bindgen(js_name = encodeFile)]
pub fn encode_file(workspace: Ts<Workspace>) -> Js<String> {
    Ok(engine::encode_file(&workspace.to_rust()?))
}

/// Throws an `Error` that says what is wrong with a damaged file.
#[wasm_bindgen(js_name = decodeFile)]
pub fn decode_file(text: &str) -> Js<Ts<Workspace>> {
    plain(&engine::decode_file(text).map_err(|message| JsError::new(&message))?)
}

/// Throws an `Error` that names the line that is wrong.
#[wasm_bindgen(js_name = readLesson)]
pub fn read_lesson(text: &str) -> Js<Ts<Lesson>> {
    plain(&engine::read_lesson(text).map_err(|message| JsError::new(&message))?)
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "((pass: string, rewrites: number) => void)")]
    pub type Progress;

    #[wasm_bindgen(method)]
    fn call(this: &Progress, receiver: JsValue, pass: &str, rewrites: u32);
}

/// A program and the trace of a pipeline over it.
#[wasm_bindgen]
pub struct Session(engine::Session);

#[wasm_bindgen]
impl Session {
    /// Throws a `Rejection`, a plain object, if the text or the pipeline is wrong.
    /// `progress` is called as each pass starts, with the count of rewrites so far.
    pub fn open(
        source: String,
        format: Option<Ts<Format>>,
        pipeline: Vec<Ts<Stage>>,
        arguments: Option<String>,
        progress: Option<Progress>,
    ) -> Result<Self, JsValue> {
        let format = format.map(|format| format.to_rust()).transpose().map_err(JsError::from)?;
        match engine::Session::to_run(
            source,
            format,
            &all_rust(&pipeline)?,
            passes::PASSES,
            arguments.as_deref(),
            Some(&|pass, rewrites| {
                progress.iter().for_each(|progress| progress.call(JsValue::NULL, pass, rewrites))
            }),
        ) {
            Ok(session) => Ok(Self(session)),
            Err(rejection) => Err(plain(&rejection)?.into()),
        }
    }

    pub fn outline(&self) -> Js<Ts<Outline>> {
        plain(&self.0.outline())
    }

    /// Tries other passes before the stage, so it costs about as much as running them.
    #[wasm_bindgen(js_name = whyIdle)]
    pub fn why_idle(&mut self, stage: u32) -> Js<Option<Ts<Idle>>> {
        self.0.why_idle(stage).as_ref().map(plain).transpose()
    }

    pub fn timeline(&mut self, show: Ts<Show>) -> Js<Ts<Timeline>> {
        plain(&self.0.timeline(&show.to_rust()?))
    }

    /// The step with this rank among the shown ones. Rank 0 is the input, and a rank past the end is the last.
    #[wasm_bindgen(js_name = stepOfRank)]
    pub fn step_of_rank(&mut self, show: Ts<Show>, rank: u32) -> Js<u32> {
        Ok(self.0.step_of_rank(&show.to_rust()?, rank))
    }

    pub fn frame(&mut self, at: Ts<At>) -> Js<Ts<Frame>> {
        plain(&self.0.frame(&at.to_rust()?))
    }

    pub fn listing(&mut self, at: Ts<At>, first: u32, count: u32) -> Js<Vec<Ts<Line>>> {
        all_plain(&self.0.listing(&at.to_rust()?, first, count))
    }

    pub fn cfg(&mut self, at: Ts<At>, window: Ts<Rect>) -> Js<Ts<Picture>> {
        plain(&self.0.cfg(&at.to_rust()?, window.to_rust()?))
    }

    /// The dominator tree. Its nodes have no lines.
    pub fn tree(&mut self, at: Ts<At>, window: Ts<Rect>) -> Js<Ts<Picture>> {
        plain(&self.0.tree(&at.to_rust()?, window.to_rust()?))
    }

    pub fn flow(&mut self, at: Ts<At>, picked: Vec<Ts<ValueName>>) -> Js<Ts<FlowView>> {
        plain(&self.0.flow(&at.to_rust()?, &all_rust(&picked)?))
    }

    /// The object that the step is about, before and after it; else the function's objects, in the input and now.
    pub fn memory(&mut self, at: Ts<At>) -> Js<Vec<Ts<MemoryChange>>> {
        all_plain(&self.0.memory(&at.to_rust()?))
    }

    pub fn calls(&mut self, at: Ts<At>, window: Ts<Rect>) -> Js<Ts<CallView>> {
        plain(&self.0.calls(&at.to_rust()?, window.to_rust()?))
    }

    /// Absent for a step that is not of `borrow-check`.
    pub fn context(&mut self, at: Ts<At>) -> Js<Option<Ts<ContextView>>> {
        self.0.context(&at.to_rust()?).as_ref().map(plain).transpose()
    }

    /// The marks on source lines `first` to `last`, both included.
    #[wasm_bindgen(js_name = sourceMarks)]
    pub fn source_marks(&mut self, at: Ts<At>, first: u32, last: u32) -> Js<Vec<Ts<SourceMark>>> {
        all_plain(&self.0.source_marks(&at.to_rust()?, first, last))
    }

    /// The block that holds, at this step, what a source line gave.
    #[wasm_bindgen(js_name = blockAt)]
    pub fn block_at(&mut self, step: u32, line: u32) -> Js<Option<Ts<Selection>>> {
        self.0.block_at(step, line).as_ref().map(plain).transpose()
    }

    /// The whole tables of the step's pass and function: as they stand at the step, or finished.
    pub fn tables(&mut self, step: u32, finished: bool, markup: Ts<Markup>) -> Js<String> {
        Ok(self.0.tables_at(step, finished, markup.to_rust()?))
    }

    /// The whole program at a step, as text.
    pub fn text(&mut self, step: u32, phi: bool) -> String {
        self.0.text(step, phi)
    }

    /// The whole program at a step, as Bril. Throws a `Rejection` that names what Bril cannot express.
    pub fn bril(&mut self, step: u32, json: bool) -> Result<String, JsValue> {
        match self.0.bril(step, if json { Syntax::Json } else { Syntax::Text }) {
            Ok(text) => Ok(text),
            Err(rejection) => Err(plain(&rejection)?.into()),
        }
    }

    /// Can take seconds. The input's run is kept for as long as the arguments stay the same.
    pub fn run(&mut self, step: u32, arguments: Option<String>) -> Js<Ts<RunReport>> {
        plain(&self.0.report(step, arguments.as_deref()))
    }

    #[wasm_bindgen(js_name = stepName)]
    pub fn step_name(&mut self, step: u32) -> Js<Option<Ts<StepName>>> {
        self.0.step_name(step).as_ref().map(plain).transpose()
    }

    /// The step's name as a lesson spells it.
    #[wasm_bindgen(js_name = spellStep)]
    pub fn spell_step(&self, step: u32) -> String {
        self.0.spell_step(step)
    }

    /// Steps `first` to `last`, or to the end of the trace.
    pub fn tell(&mut self, first: u32, last: u32) -> Js<Vec<Ts<Told>>> {
        (first.max(1)..=last.min(self.0.steps())).map(|step| plain(&self.0.tell(step))).collect()
    }

    /// Where the step after a veiled one happens.
    pub fn site(&mut self, at: Ts<At>) -> Js<Option<Ts<Site>>> {
        self.0.site(&at.to_rust()?).as_ref().map(plain).transpose()
    }

    /// The names that start with `prefix`, of those that a source line can use.
    #[wasm_bindgen(js_name = namesAt)]
    pub fn names_at(&mut self, line: u32, prefix: &str) -> Js<Vec<Ts<SourceName>>> {
        all_plain(&self.0.names_at(line, prefix))
    }

    #[wasm_bindgen(js_name = findStep)]
    pub fn find_step(&mut self, name: Ts<StepName>) -> Js<Ts<Found>> {
        plain(&self.0.find_step(&name.to_rust()?))
    }
}

/// Questions and experiments. Those that take arguments run the program, and can take seconds.
#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = vetoOf)]
    pub fn veto_of(&mut self, step: u32) -> Js<Option<Ts<StageVeto>>> {
        self.0.veto_of(step).as_ref().map(plain).transpose()
    }

    #[wasm_bindgen(js_name = listSteps)]
    pub fn list_steps(&mut self, show: Ts<Show>, skipped: u32, count: u32) -> Js<Vec<Ts<Listed>>> {
        all_plain(&self.0.list_steps(&show.to_rust()?, skipped, count))
    }

    /// The first of the words that names a value of the function, or else the instruction.
    pub fn subject(&mut self, func: &str, inst: Option<u32>, words: Vec<String>) -> Js<Option<Ts<Subject>>> {
        self.0.subject(func, inst, &words).as_ref().map(plain).transpose()
    }

    pub fn biography(&mut self, subject: Ts<Subject>) -> Js<Option<Ts<Biography>>> {
        self.0.biography(&subject.to_rust()?).as_ref().map(plain).transpose()
    }

    pub fn chart(&mut self, show: Ts<Show>, words: Option<String>) -> Js<Vec<Ts<Sample>>> {
        all_plain(&self.0.chart(&show.to_rust()?, words.as_deref()))
    }

    pub fn moment(&mut self, step: u32, words: Option<String>, tick: Option<u32>) -> Js<Ts<Moment>> {
        plain(&self.0.moment(step, words.as_deref(), tick).map_err(|message| JsError::new(&message))?)
    }

    pub fn test(&mut self, words: Option<String>) -> Js<Ts<TestReport>> {
        plain(
            &self
                .0
                .test(split_arguments(words.as_deref()).as_deref())
                .map_err(|message| JsError::new(&message))?,
        )
    }

    pub fn contrast(&mut self, rival: Vec<Ts<Stage>>, words: Option<String>, phi: bool) -> Js<Ts<Contrast>> {
        let contrast = self.0.contrast(&all_rust(&rival)?, words.as_deref(), phi);
        plain(&contrast.map_err(|rejection| JsError::new(&rejection.summary()))?)
    }

    pub fn grade(&mut self, candidate: String, words: Option<String>) -> Js<Ts<Grade>> {
        plain(&self.0.grade(candidate, None, split_arguments(words.as_deref()).as_deref()))
    }

    /// The whole program at a step, or at the end of the step's group, where it is valid.
    #[wasm_bindgen(js_name = settledText)]
    pub fn settled_text(&mut self, step: u32, phi: bool) -> String {
        self.0.text(self.0.history().settled(step), phi)
    }
}
