//! Iterative dataflow analysis (Kildall): one solver, and the classic problems for it.
//!
//! A [`Problem`] says how facts meet where paths join, and what a block does to them. [`solve`] visits blocks
//! until nothing changes. Most problems are a [`GenKill`].

mod bits;
mod constants;
mod definitions;
mod expressions;
mod gen_kill;
mod liveness;
mod solver;

pub use bits::Bits;
pub use constants::{Constants, Environment, Lattice};
pub use definitions::Definition;
pub use expressions::Expressions;
pub use gen_kill::{GenKill, Paths};
pub use liveness::Liveness;
pub use solver::{Direction, Event, Problem, Schedule, Solution, solve, solve_observed};
