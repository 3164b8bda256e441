//! The tables of analyses. A trace stores none: each is rebuilt from the cells that its steps have filled.

mod export;

use std::ops::RangeInclusive;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

pub use export::Markup;

use super::FactTable;
use crate::trace::{Cell, Change, Fact, History, Kind, Step, Wording};
use crate::words::shorten;

const MOST_ROWS: usize = 120;
const MOST_COLUMNS: usize = 60;
const LONGEST_CELL: usize = 400;

/// A value in a cell: a step, and the template that it fills.
pub type Entry = (u32, &'static str);

/// A table as its steps have left it, not yet in words.
#[derive(Default)]
struct Sheet {
    title: Option<&'static str>,
    columns: IndexSet<Fact, FxBuildHasher>,
    rows: IndexMap<Fact, Vec<Vec<Entry>>, FxBuildHasher>,
    status: Option<(&'static str, Entry)>,
    /// The rows and columns that the last step changed.
    changed: Vec<(Fact, usize)>,
}

/// The steps around this one that the same run of a pass takes in the same function.
pub fn stretch(history: &History, number: u32) -> RangeInclusive<u32> {
    let (run, func) = (history.run_of(number).steps(), history.step(number).func);
    let belongs = |&other: &u32| history.step(other).func == func;
    let first = (run.start..number).rev().take_while(belongs).last();
    first.unwrap_or(number)..=(number..run.end).take_while(belongs).last().unwrap_or(number)
}

pub fn is_about_function(step: Step) -> bool {
    step.rule.cell.is_some() && matches!(step.facts.first(), Some(Fact::Func(_)))
}

pub fn column_of(step: Step, cell: &Cell) -> Option<Fact> {
    let column =
        if cell.column.starts_with('{') { step.fact(cell.column).clone() } else { cell.column.into() };
    Some(column).filter(|column| *column != Fact::Text(""))
}

/// With `, ` between them.
pub fn word_entries(history: &History, entries: &[Entry]) -> String {
    let word = |&(number, template): &Entry| {
        Wording::new(history.module(), history.step(number)).whole().fill(template)
    };
    entries.iter().map(word).collect::<Vec<_>>().join(", ")
}

/// The title of the table that goes with a step, and the first step that can fill it.
fn table_of(history: &History, current: u32) -> Option<(Option<&'static str>, u32)> {
    let (now, stretch) = (history.step(current), stretch(history, current));
    let title = |number: u32| history.step(number).rule.title();
    if let Some(latest) =
        (*stretch.start()..=current).rev().find_map(title).filter(|_| now.rule.cell.is_none())
    {
        let is_in_use =
            now.rule.kind == Kind::Analysis || (current..=*stretch.end()).any(|later| title(later).is_some());
        return is_in_use.then_some((Some(latest), *stretch.start()));
    }
    // A table about functions spans them all.
    let in_table = |&number: &u32| {
        let step = history.step(number);
        step.rule.kind != Kind::Rewrite
            && is_about_function(step) == is_about_function(now)
            && (is_about_function(now) || step.func == now.func)
    };
    let first = (history.run_of(current).steps().start..=current).rev().take_while(in_table).last();
    first.filter(|_| now.rule.kind == Kind::Analysis).map(|first| (None, first))
}

impl Sheet {
    fn filled(history: &History, title: Option<&'static str>, steps: RangeInclusive<u32>) -> Self {
        let mut sheet = Sheet { title, ..Sheet::default() };
        for number in steps {
            let step = history.step(number);
            sheet.changed.clear();
            if step.rule.title() == title && !history.is_vetoed(number) {
                step.rule.cells().iter().for_each(|cell| sheet.fill(step, cell, (number, cell.value)));
            }
        }
        sheet
    }

    fn fill(&mut self, step: Step, cell: &Cell, entry: Entry) {
        let rows = || step.fact(cell.row).items();
        match cell.change {
            Change::Shows => self.status = Some((cell.column, entry)),
            Change::Drops => rows().iter().rev().for_each(|row| _ = self.rows.shift_remove(row)),
            Change::Reveals | Change::Cites => {}
            Change::Sets | Change::Adds | Change::Pops => {
                let Some((column, _)) = column_of(step, cell).map(|column| self.columns.insert_full(column))
                else {
                    return;
                };
                for row in rows() {
                    let cells = self.rows.entry(row.clone()).or_default();
                    cells.resize(cells.len().max(column + 1), Vec::new());
                    cell.change.apply(&mut cells[column], entry);
                    self.changed.extend(
                        (!cell.value.is_empty() || cell.change == Change::Pops)
                            .then(|| (row.clone(), column)),
                    );
                }
            }
        }
    }

    /// The history must be at a step of the table. Unless it is `whole`, only the part near the change is worded.
    fn worded(&self, history: &History, step: u32, whole: bool) -> FactTable {
        let changed: Vec<_> = self
            .changed
            .iter()
            .filter_map(|(row, column)| Some((self.rows.get_index_of(row)?, *column)))
            .collect();
        let window = |total: usize, centre: usize, most: usize| {
            let start = centre.saturating_sub(most / 2).min(total.saturating_sub(most));
            if whole { 0..total } else { start..total.min(start + most) }
        };
        let centre = changed.first().copied().unwrap_or((0, self.columns.len()));
        let (rows, columns) = (
            window(self.rows.len(), centre.0, MOST_ROWS),
            window(self.columns.len(), centre.1, MOST_COLUMNS),
        );
        let cut = |text: String| {
            let short = shorten(&text, if whole { usize::MAX } else { LONGEST_CELL });
            if short.matches('`').count() % 2 == 1 { short + "`" } else { short }
        };
        let wording = Wording::new(history.module(), history.step(step)).whole();
        let row = |(subject, cells): (&Fact, &Vec<Vec<Entry>>)| {
            let value = |column| {
                cells.get(column).map_or(String::new(), |entries: &Vec<_>| word_entries(history, entries))
            };
            [wording.fact(subject)].into_iter().chain(columns.clone().map(value)).map(cut).collect()
        };
        let changed =
            changed.into_iter().filter(|(row, column)| rows.contains(row) && columns.contains(column));
        FactTable {
            title: self.title.unwrap_or("Facts so far").into(),
            status: self
                .status
                .map(|(label, entry)| format!("{label}: {}", cut(word_entries(history, &[entry])))),
            columns: [String::new()]
                .into_iter()
                .chain(columns.clone().map(|column| wording.bare(&self.columns[column])))
                .collect(),
            rows: self.rows[rows.clone()].iter().map(row).collect(),
            omitted: (self.rows.len() - rows.len()) as u32,
            changed: changed
                .map(|(row, column)| ((row - rows.start) as u32, (column - columns.start) as u32 + 1))
                .collect(),
        }
    }
}

/// The history must be at the step.
pub fn table_at(history: &History, current: u32) -> Option<FactTable> {
    let (title, first) = (current > 0).then(|| table_of(history, current))??;
    let sheet = Sheet::filled(history, title, first..=current);
    (title.is_some() || !sheet.rows.is_empty()).then(|| sheet.worded(history, current, false))
}
