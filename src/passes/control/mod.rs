//! Passes about the shape of the CFG.

pub mod branches;
pub mod dominators;
pub mod remove_empty_blocks;
pub mod simplify_cfg;
