//! The part of an analysis' tables that the CFG and the listing show.
//!
//! Every fact has room from the pass's first step on, as wide as it will get, so that blocks stay where they are.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use unicode_width::UnicodeWidthStr;

use crate::engine::tables::{Entry, column_of, stretch, word_entries};
use crate::formats::native::Origin;
use crate::ir::{Block, Def, Operand};
use crate::trace::{Change, Fact, History, Kind, Wording};
use crate::words::shorten;

const MOST_STEPS: usize = 20_000;
const LONGEST: usize = 56;

#[derive(Default)]
pub struct Overlay {
    /// By the line that they go with. A label's are lines of their own in its block.
    pub notes: FxHashMap<Origin, Vec<Note>>,
    /// `None` unless the pass reveals the graph part by part.
    revealed: Option<FxHashSet<Fact>>,
}

pub struct Note {
    pub text: String,
    pub width: usize,
    pub is_on_top: bool,
    pub is_new: bool,
}

#[derive(Default)]
struct Slot {
    now: Vec<Entry>,
    until_set: &'static str,
    is_new: bool,
    latest: Vec<Entry>,
    largest: (usize, Vec<Entry>),
}

impl Overlay {
    /// The history must be at the step.
    pub fn new(history: &History, current: u32, phi: bool) -> Self {
        let (mut overlay, step) = (Self::default(), history.step(current));
        if step.rule.kind != Kind::Analysis || stretch(history, current).count() > MOST_STEPS {
            return overlay;
        }
        let wording = Wording::new(history.module(), step);
        let func = &history.module()[step.func];
        for ((row, column), slot) in overlay.gather(history, current) {
            let (origin, label) = match *row {
                Fact::Block(block) => (Origin::Label(block), Some(&column)),
                Fact::Inst(inst) => (Origin::Inst(inst), None),
                Fact::Operand(Operand::Value(value)) => match func[value].def {
                    Def::Result(inst) => (Origin::Inst(inst), None),
                    Def::Param(_) if phi => (Origin::Phi(value), None),
                    Def::Param(block) => (Origin::Label(block), Some(row)),
                    _ => continue,
                },
                _ => continue,
            };
            let label = label.map_or(String::new(), |label| wording.bare(label) + ": ");
            let word = |entries: &[Entry]| match word_entries(history, entries).replace('`', "") {
                _ if entries.is_empty() && slot.until_set.is_empty() => String::new(),
                value => shorten(
                    &format!("{label}{}", if entries.is_empty() { slot.until_set } else { &value }),
                    LONGEST,
                ),
            };
            let text = word(&slot.now);
            let width = text.width().max(word(&slot.largest.1).width());
            let is_on_top = column == Fact::Text("in") || !matches!(row, Fact::Block(_));
            overlay.notes.entry(origin).or_default().push(Note {
                text,
                width,
                is_on_top,
                is_new: slot.is_new,
            });
        }
        overlay
    }

    fn gather<'h>(
        &mut self,
        history: &'h History,
        current: u32,
    ) -> IndexMap<(&'h Fact, Fact), Slot, FxBuildHasher> {
        let mut slots: IndexMap<_, Slot, _> = IndexMap::default();
        for (number, step) in stretch(history, current).map(|number| (number, history.step(number))) {
            for cell in step.rule.cells() {
                if cell.change == Change::Reveals {
                    let shown = (number <= current).then(|| step.fact(cell.row).clone());
                    let revealed = self.revealed.get_or_insert_default();
                    if let Some(Fact::Edge(from, to)) = shown {
                        revealed.extend([Fact::Block(from), Fact::Block(to)]);
                    }
                    revealed.extend(shown);
                }
                let Some((until_set, column)) = cell.drawn.zip(column_of(step, cell)) else { continue };
                // The columns of all rounds share one line.
                let column = if let Fact::Code(parts) = column { parts[0].clone() } else { column };
                let size =
                    if cell.value.starts_with('{') { step.fact(cell.value).size() } else { cell.value.len() };
                for row in step.fact(cell.row).items() {
                    let slot = slots.entry((row, column.clone())).or_default();
                    slot.until_set = until_set;
                    cell.change.apply(&mut slot.latest, (number, cell.value));
                    if size * slot.latest.len() >= slot.largest.0 {
                        slot.largest = (size * slot.latest.len(), slot.latest.clone());
                    }
                    if number <= current {
                        cell.change.apply(&mut slot.now, (number, cell.value));
                        slot.is_new = number == current;
                    }
                }
            }
        }
        slots
    }

    pub fn of_block(&self, block: Block) -> &[Note] {
        self.notes.get(&Origin::Label(block)).map_or(&[], Vec::as_slice)
    }

    /// What goes beside a line, and the most room that it will need.
    pub fn beside(&self, origin: Origin) -> Option<(String, usize)> {
        let notes = self.notes.get(&origin).filter(|_| !matches!(origin, Origin::Label(_)))?;
        let texts: Vec<&str> = notes.iter().map(|note| &*note.text).filter(|text| !text.is_empty()).collect();
        Some((texts.join(", "), notes.iter().map(|note| note.width + 2).sum()))
    }

    pub fn hides(&self, part: &Fact) -> bool {
        self.revealed.as_ref().is_some_and(|revealed| !revealed.contains(part))
    }
}
