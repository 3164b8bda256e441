//! Our own IR as text. `docs/ir.md` describes it.

mod expressions;
mod parser;
mod printer;

pub(super) use parser::parse;
pub use printer::{Origin, Printer, print};
