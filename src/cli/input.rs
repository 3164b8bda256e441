//! Opens the program that a command names, and shows problems in it.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use passwalk::engine::{Place, Problem, Rejection, Session, Waiver};
use passwalk::formats::{Format, SOURCE_LIMIT};
use passwalk::passes::{PASSES, Stage, parse_pipeline, stage_mut};

use super::arguments::{From, Input};
use super::{Outcome, Status, refuse};

pub struct Opened {
    pub session: Session,
    pub files: Files,
    pub format: Option<Format>,
    pub pipeline: Vec<Stage>,
}

/// The program's file and then the summaries, which are read as one text. Each comes with where it starts.
pub struct Files(Vec<(String, usize)>);

pub fn open(input: &Input) -> Outcome<Opened> {
    open_to_run(input, None)
}

/// With no passes.
pub fn open_file(file: &Path) -> Outcome<Session> {
    Ok(open(&Input { file: file.into(), ..Input::default() })?.session)
}

/// The first argument may name the function to run.
pub fn open_to_run(input: &Input, first_argument: Option<&str>) -> Outcome<Opened> {
    let mut pipeline = parse_pipeline(&input.pipeline).map_err(refuse)?;
    let (mut text, mut files) = (String::new(), Files(Vec::new()));
    for file in [&input.file].into_iter().chain(&input.with) {
        let path = if file.as_os_str() == "-" { "<stdin>".into() } else { file.display().to_string() };
        text.extend((!files.0.is_empty()).then_some('\n'));
        let content = read(file).map_err(|error| refuse(format!("cannot read {path}: {error}")))?;
        files.0.push((path, text.len()));
        text += &content;
    }
    let format = match input.from {
        Some(From::Ir) => Some(Format::Ir),
        Some(From::Bril) => Some(Format::Bril),
        Some(From::BrilJson) => Some(Format::BrilJson),
        Some(From::Textbook) => Some(Format::Textbook),
        Some(From::Llvm) => Some(Format::Llvm),
        None => Format::of_file(&files.0[0].0),
    };
    if !input.with.is_empty() && format.map_or_else(|| Format::of_text(&text), Ok) != Ok(Format::Ir) {
        return Err(refuse(
            "`--with` needs a program in Passwalk's IR, which `passwalk opt FILE` prints".into(),
        ));
    }
    let trace = |pipeline: &[Stage]| {
        Session::to_run(text.clone(), format, pipeline, PASSES, first_argument, None)
            .map_err(|rejection| show_rejection(&rejection, &files, &text))
    };
    let mut session = trace(&pipeline)?;
    for &step in &input.veto {
        let named = session
            .veto_of(step)
            .ok_or_else(|| refuse(format!("step {step} is no rewrite, so it cannot be vetoed")))?;
        stage_mut(&mut pipeline, named.stage).expect("the step's stage ran").vetoes.push(named.veto);
        session = trace(&pipeline)?;
    }
    for Waiver { pass, condition, .. } in session.waivers() {
        eprintln!(
            "warning: the safety condition `{condition}` of `{pass}` is off, so the result may be wrong"
        );
    }
    if let Some(warning) = session.warning() {
        eprintln!("warning: {warning}");
    }
    Ok(Opened { session, files, format, pipeline })
}

/// Stops just past the limit. That may be inside a character, so the length is checked first.
pub fn read(file: &Path) -> io::Result<String> {
    let source: Box<dyn Read> =
        if file.as_os_str() == "-" { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    let mut bytes = Vec::new();
    if source.take(SOURCE_LIMIT as u64 + 1).read_to_end(&mut bytes)? > SOURCE_LIMIT {
        return Err(io::Error::other(format!("it is longer than the limit of {} MB", SOURCE_LIMIT >> 20)));
    }
    String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8 text; save it as UTF-8"))
}

pub fn show_rejection(rejection: &Rejection, files: &Files, text: &str) -> Status {
    rejection.problems.iter().for_each(|problem| show_problem(problem, files, text));
    if rejection.unsupported { Status::NoVerdict } else { Status::Bad }
}

pub fn show_problem(problem: &Problem, files: &Files, text: &str) {
    // The renderer ends no line at a lone carriage return.
    let text = if text.contains('\n') { text } else { &text.replace('\r', "\n") };
    let snippet = problem.place.as_ref().map(|place| {
        let (path, start) = &files.0[files.0.partition_point(|file| file.1 <= place.bytes.start) - 1];
        let span = |place: &Place| place.bytes.start - start..place.bytes.end - start;
        let main =
            AnnotationKind::Primary.span(span(place)).label(problem.labels.first().map(|label| &label.text));
        let others = problem.labels.iter().skip(1).filter(|label| label.place.bytes.start >= *start);
        let others = others.map(|label| AnnotationKind::Context.span(span(&label.place)).label(&label.text));
        Snippet::source(&text[*start..]).path(path).annotation(main).annotations(others)
    });
    let group = Group::with_title(Level::ERROR.primary_title(&problem.message))
        .elements(snippet)
        .elements(problem.help.as_ref().map(|help| Level::HELP.message(help)));
    let renderer = if io::stderr().is_terminal() { Renderer::styled() } else { Renderer::plain() };
    eprintln!("{}", renderer.render(&[group]));
}
