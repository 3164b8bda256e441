//! The record of what passes did. Passes write it through the [`Editor`], and [`History`] moves along it.
//!
//! A step stores ids and reversible edits, never text, so its cost follows its change.

mod cell;
mod edit;
mod editor;
mod history;
mod naming;
mod reason;
mod rewrite;
mod rule;
mod sentence;
mod uses;
mod veto;

pub use cell::{Cell, Change};
pub use editor::{Editor, Flow, Halt, Notes};
pub use history::{History, Run, STEP_LIMIT, Step};
pub use reason::Reason;
pub use rewrite::Rewrite;
pub use rule::{Fact, Kind, Rule};
pub use sentence::Wording;
pub use uses::Uses;
pub use veto::{Veto, Vetoes};
