//! Passes about the shape of the CFG.

pub mod branches;
pub mod dominators;
pub mod jump_thread;
pub mod leaders;
pub mod post_dominators;
pub mod remove_empty_blocks;
pub mod short_circuit;
pub mod simplify_cfg;
pub mod tail_duplicate;
