//! The one facade, for the page and the command line alike: plain data in, plain data out.

mod analyses;
mod bril;
mod catalog;
mod check;
mod drawing;
mod idle;
mod lenses;
mod link;
mod metrics;
mod naming;
mod problems;
mod running;
mod scene;
mod session;
mod timeline;
mod vetoes;
mod views;
mod workspace;

pub use analyses::{ANALYSES, AnalysisResult};
pub use catalog::*;
pub use check::{CheckReport, Finding};
pub use lenses::*;
pub use link::{decode_link, encode_link};
pub use running::Execution;
pub use session::Session;
pub use views::*;
pub use workspace::*;
