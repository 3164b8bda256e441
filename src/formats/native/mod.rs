//! Our own IR as text. `docs/ir.md` describes it.

mod bytes;
mod expressions;
mod items;
mod modules;
mod parser;
mod places;
mod printer;
mod types;

pub(super) use items::parse;
pub use modules::{print, print_items};
pub use printer::{Origin, Printer, declarations};
