//! Facts about a function, or about the whole program. Each is a snapshot: it does not follow later edits.
//!
//! The stepped analyses take an observer, which is told of each fact as it is found.

mod alias;
pub mod borrows;
mod calls;
mod cfg;
mod conditions;
pub mod dataflow;
mod definedness;
mod dominators;
pub mod flow;
mod frequency;
mod frontiers;
mod induction;
mod live_ranges;
mod loops;
mod nest;
mod occurrences;
mod post_dominators;
mod sums;
mod verify;

pub use alias::{Access, Aliases, Effects, Location, Origin, Verdict};
pub use calls::CallGraph;
pub use cfg::{Cfg, Incoming};
pub use conditions::Conditions;
pub use definedness::maybe_undefined;
pub use dominators::{Dominators, IdomEvent, Visit};
pub use frequency::Frequencies;
pub use frontiers::{FrontierEvent, Frontiers};
pub use induction::{Counter, Inductions};
pub use live_ranges::LiveRanges;
pub use loops::{LoopEvent, Loops};
pub use nest::{Loop, Nest};
pub use occurrences::{Between, FARTHEST_USE, bindings};
pub use post_dominators::PostDominators;
pub use sums::{Sum, Sums};
pub use verify::{undominated_uses, verify, verify_function};
