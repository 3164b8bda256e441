//! Passes about the shape of the CFG.

pub mod branches;
pub mod dominators;
pub mod simplify_cfg;
