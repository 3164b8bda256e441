//! Whole tables, as Markdown and LaTeX.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use tsify::Tsify;

use super::{Sheet, stretch, table_of};
use crate::engine::{FactTable, Session};

#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Markup {
    Markdown,
    Latex,
}

impl Session {
    /// The tables that a step's pass fills in its function: as they stand at the step, or `finished`.
    pub fn tables_at(&mut self, step: u32, finished: bool, markup: Markup) -> String {
        if !(1..=self.steps()).contains(&step) {
            return String::new();
        }
        let (first, last) = stretch(&self.history, step).into_inner();
        self.tables(first..=if finished { last } else { step }, markup)
    }

    /// Every table that these steps fill, as the last of them leaves it.
    pub fn tables(&mut self, steps: RangeInclusive<u32>, markup: Markup) -> String {
        let (mut texts, mut titled, mut untitled_from) = (Vec::new(), FxHashSet::default(), u32::MAX);
        for last in steps.rev() {
            let (step, run) = (self.history.step(last), self.history.run_of(last));
            let (func, pass) = (step.func, run.pass);
            let is_last = match step.rule.title() {
                Some(title) => titled.insert((run.positions.start, func, title)),
                None => step.rule.cell.is_some() && last < untitled_from,
            };
            let Some((title, first)) = is_last.then(|| table_of(&self.history, last)).flatten() else {
                continue;
            };
            untitled_from = if title.is_none() { first } else { untitled_from };
            let function = self.history.seek(last).func_name(func);
            let table = Sheet::filled(&self.history, title, first..=last).worded(&self.history, last, true);
            let caption = format!(
                "`{pass}` in `{function}`{}",
                title.map_or(String::new(), |title| format!(": {title}"))
            );
            texts.extend((!table.rows.is_empty()).then(|| markup.write(&caption, &table)));
        }
        texts.reverse();
        texts.join("\n")
    }
}

impl Markup {
    /// The texts mark code with backticks. Users' names occur only there.
    pub(in crate::engine) fn write(self, caption: &str, table: &FactTable) -> String {
        let width = table.columns.len();
        match self {
            Markup::Markdown => {
                let line = |cells: &Vec<String>| {
                    cells.iter().map(|cell| format!("| {} ", cell.replace('|', "\\|"))).collect::<String>()
                        + "|\n"
                };
                let body: String = table.rows.iter().map(line).collect();
                format!("{caption}\n\n{}{}|\n{body}", line(&table.columns), "|---".repeat(width))
            }
            Markup::Latex => {
                let line = |cells: &Vec<String>| {
                    cells.iter().map(|cell| latex(cell)).collect::<Vec<_>>().join(" & ") + " \\\\\n"
                };
                let (head, body) = (line(&table.columns), table.rows.iter().map(line).collect::<String>());
                let caption = format!("\\multicolumn{{{width}}}{{l}}{{{}}} \\\\", latex(caption));
                let columns = "l".repeat(width - 1);
                format!(
                    "\\begin{{tabular}}{{l|{columns}}}\n{caption}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n"
                )
            }
        }
    }
}

/// It needs no package.
fn latex(text: &str) -> String {
    let span = |(index, span): (usize, &str)| {
        let escaped: String = span.chars().map(latex_letter).collect();
        if index % 2 == 1 { format!("\\texttt{{{escaped}}}") } else { escaped }
    };
    text.split('`').enumerate().map(span).collect()
}

fn latex_letter(letter: char) -> String {
    const LETTERS: &str = "∅∪∩∧→⊥⊤·αβγδεθλμπστφψωΦϕ←≤≥≠×∗÷¬∨⋯";
    const COMMANDS: &str = "emptyset cup cap wedge to bot top cdot alpha beta gamma delta varepsilon theta lambda mu pi \
                            sigma tau varphi psi omega Phi phi gets le ge ne times ast div neg vee cdots";
    match letter {
        '{' | '}' | '$' | '&' | '#' | '_' | '%' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '…' => "\\ldots{}".into(),
        '−' => "$-$".into(),
        '′' => "$'$".into(),
        '<' | '>' | '|' => format!("${letter}$"),
        '₀'..='₉' => format!("$_{}$", letter as u32 - '₀' as u32),
        _ => match LETTERS.chars().zip(COMMANDS.split(' ')).find(|known| known.0 == letter) {
            Some((_, command)) => format!("$\\{command}$"),
            None => letter.into(),
        },
    }
}
