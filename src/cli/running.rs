//! The commands that run the program.

use std::io::{self, IsTerminal, Read, Write};

use passwalk::engine::{RunView, Session, Verdict};
use passwalk::interp::{Cause, Limits, output_bytes};

use super::arguments::{Input, Running};
use super::compare::tried;
use super::input::{Opened, open_to_run, show_problem};
use super::{Outcome, Status, borrows_hold, json_line, refuse, whole};

fn named_function(running: &Running) -> Option<String> {
    running.function.as_ref().map(|name| format!("@{}", name.trim_start_matches('@')))
}

fn open(input: &Input, running: &Running) -> Outcome<Opened> {
    let function = named_function(running);
    open_to_run(input, function.iter().chain(running.arguments.iter().flatten()).next().map(String::as_str))
}

/// Standard input is read only if a run turns out to want it.
fn ask<T>(
    session: &mut Session,
    running: &Running,
    question: impl Fn(&mut Session, Option<&[&str]>) -> Result<T, String>,
) -> Outcome<T> {
    let function = named_function(running);
    let words: Vec<&str> =
        function.iter().chain(running.arguments.iter().flatten()).map(String::as_str).collect();
    let arguments = (function.is_some() || running.arguments.is_some()).then_some(&words[..]);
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
    answer.map_err(refuse)
}

pub fn run(out: &mut impl Write, input: &Input, running: &Running, stats: bool) -> Outcome {
    let Opened { mut session, files, .. } = open(input, running)?;
    borrows_hold(&session, &files)?;
    let execution = ask(&mut session, running, |session, words| session.run(session.steps(), words))?;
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
    let Opened { mut session, files, .. } = open(input, running)?;
    if let Some(report) = session.borrow_report() {
        writeln!(out, "{report}").and_then(|()| out.flush())?;
        borrows_hold(&session, &files)?;
        // Without rewrites, there are no two programs to compare.
        if !(1..=session.steps()).any(|step| session.history().is_rewrite(step)) {
            return whole(&session);
        }
    }
    let report = ask(&mut session, running, Session::test)?;
    writeln!(out, "{}", report.summary)?;
    if let Some((before, after)) = report.wrong.and_then(|wrong| wrong.runs) {
        show_ending(out, "The input", &before)?;
        show_ending(out, "After the step, it", &after)?;
    }
    tried(out, &report.tried)?;
    match report.verdict {
        Verdict::Same => whole(&session),
        Verdict::NotCompared => Err(Status::NoVerdict),
        Verdict::Different => Err(Status::Bad),
    }
}

fn show_ending(out: &mut impl Write, who: &str, run: &RunView) -> Outcome {
    const MOST_LINES: usize = 20;
    writeln!(out, "{who} prints{}", if run.output.is_empty() { " nothing." } else { ":" })?;
    for (index, line) in run.output.lines().take(MOST_LINES + 1).enumerate() {
        writeln!(out, "    {}", if index < MOST_LINES { line } else { "…" })?;
    }
    run.stop.iter().try_for_each(|stop| Ok(writeln!(out, "    and stops: {}", stop.message)?))
}
