//! `passwalk compare`: grades one candidate, or a folder of them.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use passwalk::engine::{Grade, Judgement, Session};
use passwalk::formats::Format;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::arguments::Compare;
use super::input::{open_file, read};
use super::{Outcome, Status, json_line, refuse};

#[derive(Serialize)]
struct Row {
    original: String,
    candidate: String,
    #[serde(flatten)]
    grade: Grade,
}

pub fn compare(out: &mut impl Write, command: &Compare) -> Outcome {
    let Compare { original, candidate, json, .. } = command;
    if let Some(missing) =
        [original, candidate].into_iter().find(|path| !path.exists() && path.as_os_str() != "-")
    {
        return Err(refuse(format!("cannot read {}: there is no such file or folder", missing.display())));
    }
    let mut rows = Vec::new();
    if !original.is_dir() {
        let session = &mut open_file(original)?;
        let candidates = if candidate.is_dir() { programs_in(candidate)? } else { vec![candidate.clone()] };
        rows.extend(
            candidates.iter().map(|candidate| row(original, candidate, grade(session, candidate, command))),
        );
    } else if candidate.is_dir() {
        let candidates = programs_in(candidate)?;
        for file in programs_in(original)? {
            let twin = candidate.join(file.strip_prefix(original).expect("it was found in this folder"));
            let is_twin = |other: &&PathBuf| other.with_extension("") == twin.with_extension("");
            let twin = candidates.iter().find(|other| !twin.exists() && is_twin(other)).unwrap_or(&twin);
            rows.push(row(&file, twin, grade_file(&file, twin, command)));
        }
        let paired: HashSet<_> = rows.iter().map(|row| Path::new(&row.candidate)).collect();
        for stray in candidates.iter().filter(|file| !paired.contains(file.as_path())) {
            eprintln!("note: {} has no original", stray.display());
        }
    } else {
        return Err(refuse("the original is a folder, so the candidate must be one too".into()));
    }
    match &rows[..] {
        _ if *json => rows.iter().try_for_each(|row| json_line(out, row))?,
        [only] if !candidate.is_dir() => describe(out, &only.grade)?,
        _ => table(out, &rows, candidate)?,
    }
    let has = |verdict| rows.iter().any(|row| row.grade.verdict == verdict);
    match () {
        _ if has(Judgement::Different) || has(Judgement::Invalid) => Err(Status::Bad),
        _ if has(Judgement::NotCompared) => Err(Status::NoVerdict),
        _ => Ok(()),
    }
}

fn row(original: &Path, candidate: &Path, grade: Grade) -> Row {
    Row { original: original.display().to_string(), candidate: candidate.display().to_string(), grade }
}

/// The files whose extensions name a format, in order. Hidden ones, and links to folders, are left out.
fn programs_in(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(next) = pending.pop() {
        let entries =
            next.read_dir().map_err(|error| refuse(format!("cannot read {}: {error}", next.display())))?;
        for entry in entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                pending.push(entry.path());
            } else if format_of(&entry.path()).is_some() {
                found.push(entry.path());
            }
        }
    }
    found.sort();
    if found.is_empty() {
        Err(refuse(format!("there is no program in {}", folder.display())))
    } else {
        Ok(found)
    }
}

fn format_of(file: &Path) -> Option<Format> {
    Format::of_file(&file.to_string_lossy())
}

/// An original that cannot be read is no fault of the candidate's, and does not stop the others.
fn grade_file(original: &Path, candidate: &Path, command: &Compare) -> Grade {
    let text = read(original).map_err(|error| error.to_string());
    match text.and_then(|text| Session::open(text, format_of(original), &[]).map_err(|error| error.summary()))
    {
        Ok(mut session) => grade(&mut session, candidate, command),
        Err(reason) => {
            Grade::without_runs(Judgement::NotCompared, format!("the original is invalid: {reason}"))
        }
    }
}

fn grade(original: &mut Session, candidate: &Path, command: &Compare) -> Grade {
    original.set_fuel(command.fuel);
    let words: Option<Vec<&str>> =
        command.arguments.as_ref().map(|words| words.iter().map(String::as_str).collect());
    match read(candidate) {
        Ok(text) => original.grade(text, format_of(candidate), words.as_deref()),
        Err(_) if !candidate.exists() => Grade::without_runs(Judgement::Invalid, "it is missing".into()),
        Err(error) => Grade::without_runs(Judgement::Invalid, format!("cannot read it: {error}")),
    }
}

fn describe(out: &mut impl Write, grade: &Grade) -> Outcome {
    writeln!(out, "{}: {}", grade.verdict.name(), grade.reason)?;
    for (what, counts) in [("executed", grade.executed), ("size", grade.size)] {
        if let Some(counts) = counts {
            writeln!(
                out,
                "{what}: {} in the original, {} in the candidate",
                counts.original, counts.candidate
            )?;
        }
    }
    for failure in grade.failures.iter().filter(|failure| !failure.arguments.is_empty()) {
        writeln!(out, "fails on `{}`: {}", failure.arguments, failure.reason)?;
    }
    tried(out, &grade.tried)
}

/// Says nothing if nothing ran.
pub fn tried(out: &mut impl Write, lists: &[String]) -> Outcome {
    let lists: Vec<String> = lists
        .iter()
        .map(|list| if list.is_empty() { "no arguments".into() } else { format!("`{list}`") })
        .collect();
    if !lists.is_empty() {
        writeln!(out, "This is a test, not a proof. It tried {}.", lists.join(", "))?;
    }
    Ok(())
}

fn table(out: &mut impl Write, rows: &[Row], folder: &Path) -> Outcome {
    let cells = |Row { candidate, grade, .. }: &Row| {
        let name = Path::new(candidate)
            .strip_prefix(folder)
            .map_or(candidate.clone(), |name| name.display().to_string());
        let [before, after, ratio] = grade.executed.map_or(["-", "-", "-"].map(String::from), |counts| {
            let ratio = counts.candidate.max(1) as f64 / counts.original.max(1) as f64;
            [counts.original.to_string(), counts.candidate.to_string(), format!("{ratio:.2}")]
        });
        let reason = if grade.verdict == Judgement::Same { "" } else { &grade.reason };
        [name, grade.verdict.name().into(), before, after, ratio, reason.into()]
    };
    let heading = ["program", "verdict", "original", "candidate", "ratio", ""].map(String::from);
    let lines: Vec<[String; 6]> = [heading].into_iter().chain(rows.iter().map(cells)).collect();
    let [names, verdicts, befores, afters, ratios] =
        [0, 1, 2, 3, 4].map(|column| lines.iter().map(|line| line[column].width()).max().unwrap_or(0));
    for [name, verdict, before, after, ratio, reason] in &lines {
        let gap = " ".repeat(names - name.width());
        let line = format!(
            "{name}{gap}  {verdict:verdicts$}  {before:>befores$}  {after:>afters$}  {ratio:>ratios$}  {reason}"
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    let totals =
        [Judgement::Same, Judgement::Different, Judgement::Invalid, Judgement::NotCompared].map(|verdict| {
            format!("{} {}", rows.iter().filter(|row| row.grade.verdict == verdict).count(), verdict.name())
        });
    Ok(writeln!(out, "\n{}", totals.join(", "))?)
}
