//! What each command prints.

mod analyses;
mod arguments;
mod asking;
mod compare;
mod input;
mod running;

use std::io::{self, BufWriter, Write};

use passwalk::engine::{self, Session, Show, Workspace};
use passwalk::formats::Syntax;
use passwalk::passes::borrows::Standing;
use passwalk::trace::Kind;
use serde::Serialize;

pub use arguments::Arguments;
use arguments::{Command, Emit, Input};
use input::{Files, Opened, open, open_to_run, show_problem, show_rejection};

#[derive(Clone, Copy)]
pub enum Status {
    Fine,
    Bad,
    Faulted,
    NoVerdict,
    /// What a C program exited with.
    Exited(u8),
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Status::Fine => 0,
            Status::Bad => 1,
            Status::Faulted => 2,
            Status::NoVerdict => 3,
            Status::Exited(code) => code,
        }
    }
}

/// A command that fails has already said why.
type Outcome<T = ()> = Result<T, Status>;

fn refuse(message: String) -> Status {
    eprintln!("error: {message}");
    Status::Bad
}

impl From<io::Error> for Status {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Status::Fine
        } else {
            refuse(format!("cannot write: {error}"))
        }
    }
}

pub fn execute(command: Command) -> Status {
    let out = &mut BufWriter::new(io::stdout().lock());
    let outcome = match command {
        Command::Run { input, running, stats } => running::run(out, &input, &running, stats),
        Command::Opt { input, emit, phi } => opt(out, &input, emit, phi),
        Command::Trace { input, table: Some(table), step, .. } => {
            with_session(&input, |session| analyses::tables(out, session, table, step))
        }
        Command::Trace { input, json, names, find, .. } => {
            with_session(&input, |session| trace(out, session, json, names, find))
        }
        Command::Check { input, running } => running::check(out, &input, &running),
        Command::Compare(command) => compare::compare(out, &command),
        Command::Why { input, name, function, json } => {
            with_session(&input, |session| asking::why(out, session, &name, function.as_deref(), json))
        }
        Command::Analyze { input, name, why_not: Some(blocks), .. } => {
            with_session(&input, |session| analyses::why_not(out, session, &name, &blocks))
        }
        Command::Analyze { input, name, json, table, .. } => {
            with_session(&input, |session| analyses::result(out, session, &name, json, table))
        }
        Command::Passes { json } => passes(out, json),
        Command::Lesson { file } => lesson(out, &file),
        Command::Link { input, base, step, arguments } => link(out, &input, &base, step, arguments),
    };
    outcome.and(out.flush().map_err(Status::from)).err().unwrap_or(Status::Fine)
}

fn with_session(input: &Input, command: impl FnOnce(&mut Session) -> Outcome) -> Outcome {
    let Opened { mut session, files, .. } = open(input)?;
    command(&mut session)?;
    borrows_hold(&session, &files)?;
    whole(&session)
}

/// Shows what `borrow-check` objects to, if it ran.
fn borrows_hold(session: &Session, files: &Files) -> Outcome {
    let Some(report) = session.borrow_report() else { return Ok(()) };
    report.errors.iter().for_each(|error| show_problem(&error.problem, files, session.source()));
    match report.standing {
        Standing::Accepted => Ok(()),
        Standing::Rejected => Err(Status::Bad),
        Standing::GaveUp | Standing::Unsupported => Err(Status::NoVerdict),
    }
}

/// A trace that was cut short answers for only part of the pipeline.
fn whole(session: &Session) -> Outcome {
    session.warning().map_or(Ok(()), |_| Err(Status::NoVerdict))
}

fn json_line(out: &mut impl Write, value: &impl Serialize) -> Outcome {
    serde_json::to_writer(&mut *out, value).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

fn opt(out: &mut impl Write, input: &Input, emit: Emit, phi: bool) -> Outcome {
    let Opened { mut session, files, .. } = open(input)?;
    borrows_hold(&session, &files)?;
    let text = match emit {
        Emit::Bril | Emit::BrilJson => {
            let syntax = if matches!(emit, Emit::Bril) { Syntax::Text } else { Syntax::Json };
            let exported = session.bril(session.steps(), syntax);
            exported.map_err(|rejection| show_rejection(&rejection, &files, session.source()))?
        }
        Emit::Ir => session.text(session.steps(), phi),
        Emit::Dot => session.dot(session.steps(), phi),
        Emit::Summary => session.summary(session.steps()),
        Emit::Svg => session.svg(session.steps(), phi),
    };
    out.write_all(text.as_bytes())?;
    whole(&session)
}

fn trace(out: &mut impl Write, session: &mut Session, json: bool, names: bool, search: String) -> Outcome {
    #[derive(Serialize)]
    struct Numbered {
        step: u32,
        #[serde(flatten)]
        told: engine::Told,
    }
    if session.steps() == 0 {
        eprintln!("note: there are no steps; name passes that have work with `-p`, as in `-p default`");
    }
    let mut heading = None;
    let show = Show { remarks: true, analyses: true, function: None, search };
    for rank in 1..=session.timeline(&show).count {
        let step = session.step_of_rank(&show, rank);
        let told = session.tell(step);
        if json {
            json_line(out, &Numbered { step, told })?;
            continue;
        }
        let here = Some((told.stage, told.function.clone()));
        if heading != here {
            writeln!(out, "{} in {}", told.pass, told.function)?;
            heading = here;
        }
        writeln!(out, "{step:>6} {:<8} {}", told.kind.name(), told.text)?;
        for pass in told.remedies {
            writeln!(out, "{:>6} {:<8} Running `{pass}` first may help.", "", "")?;
        }
        if names {
            writeln!(out, "{:16}step: {}", "", session.spell_step(step))?;
        }
    }
    Ok(())
}

fn passes(out: &mut impl Write, json: bool) -> Outcome {
    let catalog = engine::catalog();
    if json {
        return json_line(out, &catalog);
    }
    let passes = catalog.passes.iter().map(|pass| (&*pass.name, &*pass.summary, &pass.options));
    let repeat = (
        "repeat(…)",
        "Runs the passes in its brackets until none of them changes anything.",
        &catalog.repeat_options,
    );
    for (name, summary, options) in passes.chain([repeat]) {
        writeln!(out, "{name:<22}{summary}")?;
        for option in options {
            let values = if option.choices.is_empty() { "N".into() } else { option.choices.join("|") };
            writeln!(
                out,
                "{:<24}{}={values} (default {}): {}",
                "", option.name, option.default, option.summary
            )?;
        }
    }
    writeln!(out, "\nPresets:")?;
    catalog.presets.iter().try_for_each(|preset| Ok(writeln!(out, "{:<22}{}", preset.name, preset.text)?))
}

fn lesson(out: &mut impl Write, file: &std::path::Path) -> Outcome {
    let text =
        input::read(file).map_err(|error| refuse(format!("cannot read {}: {error}", file.display())))?;
    let mut outcome = Ok(());
    for (number, page) in (1..).zip(engine::read_lesson(&text).map_err(refuse)?.pages) {
        match page.check() {
            Ok(sentence) => {
                writeln!(out, "{}", format!("{number:>3} {}\n    {sentence}", page.title).trim_end())?
            }
            Err(why) => outcome = Err(refuse(format!("page {number}, \"{}\": {why}", page.title))),
        }
    }
    out.flush()?;
    outcome
}

fn link(
    out: &mut impl Write,
    input: &Input,
    base: &str,
    step: u32,
    arguments: Option<Vec<String>>,
) -> Outcome {
    let Opened { mut session, format, pipeline, .. } =
        open_to_run(input, arguments.as_ref().and_then(|words| words.first()).map(String::as_str))?;
    if step > session.steps() {
        return Err(refuse(format!("there is no step {step}: the trace has {}", session.steps())));
    }
    let kind = (step > 0).then(|| session.tell(step).kind);
    let workspace = Workspace {
        source: session.source().into(),
        format,
        pipeline,
        arguments: arguments.map(|arguments| arguments.join(" ")),
        step: session.step_name(step),
        show: Show {
            remarks: kind == Some(Kind::Remark),
            analyses: kind == Some(Kind::Analysis),
            ..Show::default()
        },
        ..Workspace::default()
    };
    let page = base.split_once('#').map_or(base, |(page, _)| page);
    Ok(writeln!(out, "{page}#{}", engine::encode_link(&workspace))?)
}
