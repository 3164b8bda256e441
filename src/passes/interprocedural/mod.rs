//! Passes about calls.

pub mod ipcp;
pub mod tail_recursion;
pub mod unused_functions;
