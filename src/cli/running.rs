//! The commands that run the program.

use std::io::{self, IsTerminal, Read, Write};

use passwalk::engine::{Finding, Session};
use passwalk::interp::{Cause, Limits, output_bytes};

use super::arguments::{Input, Running};
use super::input::{Opened, open_to_run, show_problem};
use super::{Outcome, Status, json_line, refuse, whole};

/// Opens the program and puts the question. Standard input is read only if a run turns out to want it.
fn ask<T>(
    input: &Input,
    running: &Running,
    question: impl Fn(&mut Session, Option<&[&str]>) -> Result<T, String>,
) -> Outcome<(Opened, T)> {
    let function = running.function.as_ref().map(|name| format!("@{}", name.trim_start_matches('@')));
    let words: Vec<&str> =
        function.iter().chain(running.arguments.iter().flatten()).map(String::as_str).collect();
    let arguments = (function.is_some() || running.arguments.is_some()).then_some(&words[..]);
    let mut opened = open_to_run(input, words.first().copied())?;
    let session = &mut opened.session;
    if let Some(name) = function.as_ref().filter(|name| !session.has_function(name)) {
        return Err(refuse(format!("there is no function `{}` to run", &name[1..])));
    }
    session.set_fuel(running.fuel);
    session.set_stdin(None);
    let mut answer = question(session, arguments);
    if session.wants_input() {
        if io::stdin().is_terminal() {
            eprintln!("note: the program reads standard input; type all of it, and end with Ctrl-D");
        }
        let mut stdin = Vec::new();
        let read = io::stdin().take(Limits::default().output as u64 + 1).read_to_end(&mut stdin);
        if read.map_err(|error| refuse(format!("cannot read standard input: {error}")))?
            > Limits::default().output
        {
            return Err(refuse(format!(
                "standard input is longer than the limit of {} MB",
                Limits::default().output >> 20
            )));
        }
        session.set_stdin(Some(stdin));
        answer = question(session, arguments);
    }
    Ok((opened, answer.map_err(refuse)?))
}

pub fn run(out: &mut impl Write, input: &Input, running: &Running, stats: bool) -> Outcome {
    let (Opened { session, files, .. }, execution) =
        ask(input, running, |session, words| session.run(session.steps(), words))?;
    for (index, line) in execution.given.iter().enumerate() {
        eprintln!("{} {line}", if index == 0 { "running" } else { "   with" });
    }
    out.write_all(&output_bytes(&execution.output))?;
    out.flush()?;
    io::stderr().write_all(&output_bytes(&execution.errors))?;
    if let Some(result) = execution.result.as_ref().filter(|_| execution.status.is_none()) {
        eprintln!("{} returned {result}", execution.function);
    }
    execution.memory.iter().for_each(|line| eprintln!("leaving {line}"));
    if let Some((_, problem)) = &execution.stop {
        show_problem(problem, &files, session.source());
        if execution.counters.executed > running.fuel {
            eprintln!("note: `--fuel N` allows more instructions");
        }
    }
    if stats {
        json_line(&mut io::stderr(), &execution.counters)?;
    }
    match (execution.stop, execution.status) {
        (Some((Cause::Limit | Cause::Missing, _)), _) => Err(Status::NoVerdict),
        (Some(_), _) => Err(Status::Faulted),
        (None, status) => status.map_or(Ok(()), |status| Err(Status::Exited(status as u8))),
    }
}

pub fn check(out: &mut impl Write, input: &Input, running: &Running) -> Outcome {
    let (opened, report) = ask(input, running, Session::check)?;
    writeln!(out, "{report}")?;
    match report.finding {
        Finding::Same(..) => whole(&opened.session),
        Finding::NotCompared(_) => Err(Status::NoVerdict),
        Finding::Wrong { .. } => Err(Status::Bad),
    }
}
