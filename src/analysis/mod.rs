//! Facts about a function. Each is a snapshot: it does not follow later edits.
//!
//! The stepped analyses take an observer, which is told of each fact as it is found.

mod cfg;
mod dominators;
mod frontiers;
mod loops;
mod verify;

pub use cfg::{Cfg, Incoming};
pub use dominators::{Dominators, IdomEvent, Visit};
pub use frontiers::{FrontierEvent, Frontiers};
pub use loops::{LoopEvent, Loops};
pub use verify::{undominated_uses, verify, verify_function};
