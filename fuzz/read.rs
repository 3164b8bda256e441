//! Feeds every reader, and uses what it accepts. The first byte of an input chooses the reader; `run.sh` has the
//! same letters for its seeds.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use passwalk::engine::*;
use passwalk::formats::{Format, Syntax};
use passwalk::layout::Rect;
use passwalk::passes::{Stage, parse_pipeline, pipeline_text};

const FUEL: u64 = 2_000;
const SCREEN: Rect = Rect { x: 0, y: 0, width: 1200, height: 900 };
/// A function for each kind of parameter.
const CALLEES: &str = "
    fn main(n: i64, x: f32, c: char, b: bool) { print(n, x, c, b) }
    export fn buffers(p: ptr, q: ptr, n: i8) { print(n) }";

fuzz_target!(|input: &str| -> Corpus {
    let Some((reader, text)) = input.split_at_checked(1) else { return Corpus::Reject };
    match reader {
        "i" => program(text, Some(Format::Ir)),
        "b" => program(text, Some(Format::Bril)),
        "j" => program(text, Some(Format::BrilJson)),
        "l" => program(text, Some(Format::Llvm)),
        "t" => program(text, Some(Format::Textbook)),
        "?" => program(text, None),
        "s" => summary(text),
        "p" => pipeline(text),
        "a" => arguments(text),
        "m" => lesson(text),
        "w" => decode_file(text).into_iter().for_each(workspace),
        "#" => decode_link(text).into_iter().for_each(workspace),
        "o" => optimised(text),
        _ => return Corpus::Reject,
    }
    Corpus::Keep
});

fn open(text: &str, format: Option<Format>, pipeline: &[Stage]) -> Option<Session> {
    let mut session = Session::open(text.into(), format, pipeline).ok()?;
    session.set_fuel(FUEL);
    session.outline();
    Some(session)
}

#[track_caller]
fn assert_readable(printed: &str, format: Format) {
    if let Err(rejection) = Session::open(printed.into(), Some(format), &[]) {
        panic!("{}, in:\n{printed}", rejection.summary());
    }
}

fn program(text: &str, format: Option<Format>) {
    let Some(mut session) = open(text, format, &[]) else { return };
    assert_readable(&session.text(0, text.len().is_multiple_of(2)), Format::Ir);
    if let Ok(bril) = session.bril(0, Syntax::Text) {
        assert_readable(&bril, Format::Bril);
    }
    session.report(0, None);
}

fn summary(text: &str) {
    if let Some(mut session) = open(text, Some(Format::Ir), &[]) {
        assert_readable(&(session.summary(0) + "fn uses_the_summary() {}"), Format::Ir);
    }
}

fn pipeline(text: &str) {
    if let Ok(stages) = parse_pipeline(text) {
        assert_eq!(parse_pipeline(&pipeline_text(&stages)), Ok(stages));
    }
}

fn arguments(text: &str) {
    open(CALLEES, None, &[]).expect("the program is valid").report(0, Some(text));
}

fn lesson(text: &str) {
    if let Some(page) = read_lesson(text).ok().and_then(|mut lesson| lesson.pages.pop()) {
        page.check().ok();
    }
}

/// Opens it as the page does.
fn workspace(workspace: Workspace) {
    assert_eq!(decode_link(&encode_link(&workspace)).as_ref(), Ok(&workspace));
    let Workspace { source, format, pipeline, arguments, step, selection, show, view, inquiry, .. } =
        workspace;
    let Some(mut session) = open(&source, format, &pipeline) else { return };
    let step = step.map_or(0, |name| session.find_step(&name).step);
    let at = At { step, show, selection, phi: view.phi, compact: view.compact, ..At::default() };
    session.timeline(&at.show);
    session.frame(&at);
    session.listing(&at, 0, 50);
    session.cfg(&at, SCREEN);
    session.flow(&at, &view.picked);
    session.moment(step, arguments.as_deref(), inquiry.tick).ok();
    inquiry.subject.map(|subject| session.biography(&subject));
}

/// The first line is a pipeline, and the rest a program. No rewrite may be wrong.
fn optimised(text: &str) {
    let Some((Ok(stages), text)) = text.split_once('\n').map(|(line, rest)| (parse_pipeline(line), rest))
    else {
        return;
    };
    let Some(mut session) = open(text, None, &stages).filter(|session| session.waivers().is_empty()) else {
        return;
    };
    if let Ok(report) = session.check(None) {
        assert!(!matches!(report.finding, Finding::Wrong { .. }), "{report}");
    }
    for step in 1..=session.steps() {
        session.tell(step);
    }
}
