//! The table of an analysis, rebuilt from the cells that its steps have set.

use indexmap::{IndexMap, IndexSet};

use crate::engine::FactTable;
use crate::passes::MARKED;
use crate::trace::{Fact, History, Kind, Step, Wording};
use crate::words::list;

const MOST_ROWS: usize = 120;

/// The history must be at the step. Analysis steps change nothing, so all of them word the same there.
pub fn table(history: &History, current: u32) -> Option<FactTable> {
    let func =
        (current > 0).then(|| history.step(current)).filter(|step| step.rule.kind == Kind::Analysis)?.func;
    // A table about functions spans them all.
    let spans_module = is_about_function(history.step(current));
    let in_table = |&number: &u32| {
        let step = history.step(number);
        step.rule.kind != Kind::Rewrite
            && is_about_function(step) == spans_module
            && (spans_module || step.func == func)
    };
    let first = (history.run_of(current).steps().start..=current).rev().take_while(in_table).last()?;

    let mut columns = IndexSet::new();
    // For each subject and column, the steps whose values the cell holds.
    let mut rows: IndexMap<&Fact, Vec<Vec<u32>>, rustc_hash::FxBuildHasher> = IndexMap::default();
    let mut changed = None;
    for number in first..=current {
        let step = history.step(number);
        let Some(cell) = &step.rule.cell else { continue };
        let (column, entry) = (columns.insert_full(cell.column).0, rows.entry(step.fact(cell.row)));
        changed = (number == current).then_some((entry.index(), column));
        let cells = entry.or_default();
        cells.resize(cells.len().max(column + 1), Vec::new());
        cells[column].retain(|_| cell.accumulates);
        cells[column].push(number);
    }

    if rows.is_empty() {
        return None;
    }
    let centre = changed.map_or(0, |changed| changed.0);
    let start = centre.saturating_sub(MOST_ROWS / 2).min(rows.len().saturating_sub(MOST_ROWS));
    let word = |number: u32, of_row: bool| {
        let step = history.step(number);
        let template = step.rule.cell.as_ref().map_or("", |cell| if of_row { cell.row } else { cell.value });
        Wording::new(history.module(), step).fill(template)
    };
    let shown = rows.values().skip(start).take(MOST_ROWS).map(|cells| {
        let subject = cells.iter().flatten().next().map(|&number| word(number, true));
        let values =
            (0..columns.len()).map(|column| match cells.get(column).filter(|steps| !steps.is_empty()) {
                Some(steps) => list(steps.iter().map(|&number| word(number, false))),
                None => String::new(),
            });
        subject.into_iter().chain(values).collect()
    });
    Some(FactTable {
        columns: [""].iter().chain(&columns).map(|&column| column.into()).collect(),
        omitted: rows.len().saturating_sub(MOST_ROWS) as u32,
        rows: shown.collect(),
        changed: changed.map(|(row, column)| ((row - start) as u32, column as u32 + 1)),
    })
}

fn is_about_function(step: Step) -> bool {
    step.rule.cell.is_some() && matches!(step.facts.first(), Some(Fact::Func(_)))
}

/// The functions, or one function's blocks, that the steps up to this one have marked, so that the marks are
/// seen to spread.
pub fn marked_so_far(history: &History, current: u32) -> Fact {
    let (now, steps) = (history.step(current), (history.run_of(current).steps().start..=current).rev());
    let marks_block = |step: Step| step.rule.cell.as_ref().is_some_and(|cell| cell.column == MARKED);
    let marking = steps.map(|number| history.step(number)).take_while(|&step| match is_about_function(now) {
        true => is_about_function(step),
        false => marks_block(step) && step.func == now.func,
    });
    Fact::list(marking.map(|step| step.facts[0].clone()))
}
