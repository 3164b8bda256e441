//! Passes about natural loops.

mod certainty;
pub mod licm;
pub mod rotate;
mod surgery;
