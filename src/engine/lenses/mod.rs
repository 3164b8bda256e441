//! The views that belong to single passes. Each is computed on demand, from the program at a step.

mod borrows;
mod calls;
mod flow;
mod memory;
mod occurrences;
mod views;

pub(super) use borrows::Contexts;
pub(super) use flow::Classes;
pub(super) use occurrences::Occurrences;
pub use views::*;
