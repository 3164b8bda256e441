//! Passes about natural loops.

mod arithmetic;
mod certainty;
pub mod induction;
pub mod indvars;
pub mod lcm;
pub mod licm;
pub mod rotate;
pub mod strength_reduce;
pub mod surgery;
pub mod unroll;
pub mod unroll_twice;
pub mod unswitch;
