//! Prints the results and the tables of analyses.

use std::io::Write;

use passwalk::engine::{Lists, Markup, Session, analysis_tables};

use super::arguments::Table;
use super::{Outcome, json_line, refuse};

impl From<Table> for Markup {
    fn from(table: Table) -> Self {
        match table {
            Table::Markdown => Markup::Markdown,
            Table::Latex => Markup::Latex,
        }
    }
}

pub fn result(
    out: &mut impl Write,
    session: &mut Session,
    name: &str,
    json: bool,
    table: Option<Table>,
) -> Outcome {
    let result = session.analyze(session.steps(), name).map_err(refuse)?;
    if json {
        return json_line(out, &result);
    }
    if let Some(table) = table {
        return Ok(write!(out, "{}", analysis_tables(name, &result, table.into()))?);
    }
    let line = |label: &str, list: &[String]| format!("{label}: {}", list.join(", ")).trim_end().to_owned();
    for (function, rows) in result {
        writeln!(out, "fn {function}")?;
        for (block, lists) in rows {
            match lists {
                Lists::One(list) => writeln!(out, "  {}", line(&block, &list))?,
                Lists::Named(lists) => {
                    writeln!(out, "  {block}:")?;
                    lists.iter().try_for_each(|(name, list)| writeln!(out, "    {}", line(name, list)))?;
                }
            }
        }
    }
    Ok(())
}

pub fn why_not(out: &mut impl Write, session: &mut Session, name: &str, blocks: &[String]) -> Outcome {
    if name != "dominators" {
        return Err(refuse("`--why-not` goes with the analysis `dominators`".into()));
    }
    let answers = session.why_not_dominate(session.steps(), &blocks[0], &blocks[1]);
    if answers.is_empty() {
        return Err(refuse(format!(
            "no function has both a block `{}` and a block `{}`",
            blocks[0], blocks[1]
        )));
    }
    answers.iter().try_for_each(|(function, answer)| Ok(writeln!(out, "fn {function}\n  {answer}")?))
}

pub fn tables(out: &mut impl Write, session: &mut Session, table: Table, step: Option<u32>) -> Outcome {
    let text = match step {
        Some(step) if step > session.steps() => {
            return Err(refuse(format!("there is no step {step}: the trace has {}", session.steps())));
        }
        Some(step) => session.tables_at(step, false, table.into()),
        None => session.tables(1..=session.steps(), table.into()),
    };
    if text.is_empty() {
        eprintln!(
            "note: no table has a row here; try `-p liveness`, `-p 'ssa(tables=on)'`, or another `--step`"
        );
    }
    Ok(write!(out, "{text}")?)
}
