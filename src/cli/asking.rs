//! `passwalk why`: the history of one value or instruction.

use std::io::Write;

use passwalk::engine::{Biography, Session, Subject};

use super::{Outcome, json_line, refuse};

pub fn why(
    out: &mut impl Write,
    session: &mut Session,
    name: &str,
    function: Option<&str>,
    json: bool,
) -> Outcome {
    let functions = function.map_or_else(|| session.outline().functions, |only| vec![only.into()]);
    let subjects: Vec<Subject> = match name.parse() {
        Ok(line) => functions.iter().flat_map(|function| session.subjects_on(function, line)).collect(),
        Err(_) => {
            functions.iter().filter_map(|function| session.subject(function, None, &[name.into()])).collect()
        }
    };
    if subjects.is_empty() {
        return Err(refuse(format!("`{name}` is neither a value nor the line of an instruction")));
    }
    for subject in subjects {
        match session.biography(&subject) {
            Some(story) if json => json_line(out, &story)?,
            Some(story) => tell(out, &subject.function, &story)?,
            None => {}
        }
    }
    Ok(())
}

fn tell(out: &mut impl Write, function: &str, story: &Biography) -> Outcome {
    let from =
        story.source.as_ref().map_or(String::new(), |(line, text)| format!(", from line {line}: {text}"));
    writeln!(out, "`{}` in `{function}`{from}", story.title)?;
    for listed in story.events.iter().map(|event| &event.listed).chain(&story.remarks) {
        writeln!(
            out,
            "{:>6} {:<8} {}: {}",
            listed.step,
            listed.told.kind.name(),
            listed.told.pass,
            listed.told.text
        )?;
    }
    if story.omitted > 0 {
        writeln!(out, "       and {} more", story.omitted)?;
    }
    Ok(writeln!(out, "{}", format!("{} {}", story.fate, story.needed.as_deref().unwrap_or("")).trim_end())?)
}
