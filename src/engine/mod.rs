//! The one facade, for the page and the command line alike: plain data in, plain data out.

mod analyses;
mod arguments;
mod borrows;
mod bril;
mod catalog;
mod check;
mod drawing;
mod idle;
mod lenses;
mod lesson;
mod link;
mod metrics;
mod naming;
mod problems;
mod running;
mod scene;
mod session;
mod symbols;
mod timeline;
mod vetoes;
mod views;
mod workspace;

pub use analyses::{ANALYSES, AnalysisResult};
pub use borrows::{BorrowError, BorrowReport};
pub use catalog::*;
pub use check::{CheckReport, Finding};
pub use lenses::*;
pub use lesson::{Lesson, LessonPage, read_lesson};
pub use link::{decode_file, decode_link, encode_file, encode_link};
pub use running::Execution;
pub use scene::Site;
pub use session::Session;
pub use symbols::{NameKind, SourceName};
pub use views::*;
pub use workspace::*;
