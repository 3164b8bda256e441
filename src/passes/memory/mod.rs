//! Passes about loads and stores, on the alias analysis.

pub mod obstacles;
