//! Opens the program that a command names, and shows problems in it.

use std::fs::File;
use std::io::{self, IsTerminal, Read};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use passwalk::engine::{Problem, Session};
use passwalk::formats::{Format, SOURCE_LIMIT};
use passwalk::passes::{Stage, parse_pipeline};

use super::arguments::{From, Input};
use super::{Outcome, Status, refuse};

pub struct Opened {
    pub session: Session,
    pub path: String,
    pub format: Option<Format>,
    pub pipeline: Vec<Stage>,
}

pub fn open(input: &Input) -> Outcome<Opened> {
    let pipeline = parse_pipeline(&input.pipeline).map_err(refuse)?;
    let from_stdin = input.file.as_os_str() == "-";
    let path = if from_stdin { "<stdin>".into() } else { input.file.display().to_string() };
    let text = read(input, from_stdin).map_err(|error| refuse(format!("cannot read {path}: {error}")))?;
    let format = match input.from {
        Some(From::Ir) => Some(Format::Ir),
        Some(From::Bril) => Some(Format::Bril),
        Some(From::BrilJson) => Some(Format::BrilJson),
        None => Format::of_file(&path),
    };
    let session = Session::open(text.clone(), format, &pipeline).map_err(|rejection| {
        rejection.problems.iter().for_each(|problem| show_problem(problem, &path, &text));
        if rejection.unsupported { Status::NoVerdict } else { Status::Bad }
    })?;
    if let Some(warning) = session.warning() {
        eprintln!("warning: {warning}");
    }
    Ok(Opened { session, path, format, pipeline })
}

/// Stops just past the limit. That may be inside a character, so the length is checked first.
fn read(input: &Input, from_stdin: bool) -> io::Result<String> {
    let source: Box<dyn Read> =
        if from_stdin { Box::new(io::stdin()) } else { Box::new(File::open(&input.file)?) };
    let mut bytes = Vec::new();
    if source.take(SOURCE_LIMIT as u64 + 1).read_to_end(&mut bytes)? > SOURCE_LIMIT {
        return Err(io::Error::other(format!("it is longer than the limit of {} MB", SOURCE_LIMIT >> 20)));
    }
    String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8 text; save it as UTF-8"))
}

pub fn show_problem(problem: &Problem, path: &str, text: &str) {
    let snippet = problem.place.as_ref().map(|place| {
        Snippet::source(text).path(path).annotation(AnnotationKind::Primary.span(place.bytes.clone()))
    });
    let group = Group::with_title(Level::ERROR.primary_title(&problem.message))
        .elements(snippet)
        .elements(problem.help.as_ref().map(|help| Level::HELP.message(help)));
    let renderer = if io::stderr().is_terminal() { Renderer::styled() } else { Renderer::plain() };
    eprintln!("{}", renderer.render(&[group]));
}
