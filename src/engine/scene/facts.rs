//! The table of an analysis, rebuilt from the cells that its steps have set.

use indexmap::{IndexMap, IndexSet};

use crate::engine::FactTable;
use crate::passes::MARKED;
use crate::trace::{Fact, History, Kind, Wording};
use crate::words::list;

const MOST_ROWS: usize = 120;

/// The history must be at the step. Analysis steps change nothing, so all of them word the same there.
pub fn table(history: &History, current: u32) -> Option<FactTable> {
    let func =
        (current > 0).then(|| history.step(current)).filter(|step| step.rule.kind == Kind::Analysis)?.func;
    let in_table =
        |&number: &u32| history.step(number).func == func && history.step(number).rule.kind != Kind::Rewrite;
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

/// The blocks that the steps up to this one have marked, so that the marks are seen to spread.
pub fn marked_so_far(history: &History, current: u32) -> Fact {
    let steps = (1..=current).rev().map(|number| history.step(number));
    let marking = steps.take_while(|step| {
        step.func == history.step(current).func
            && step.rule.cell.as_ref().is_some_and(|cell| cell.column == MARKED)
    });
    Fact::list(marking.map(|step| step.facts[0].clone()))
}
