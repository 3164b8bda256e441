//! The passes that a course teaches before SSA. They follow vars, but only within a block.

pub mod lvn;
mod numbering;
pub mod tdce;
