//! Opa's two inliners: of bindings within a function, and of functions and globals.

pub mod bindings;
mod bodies;
mod globals;
pub mod inline;
mod policy;

pub use policy::summary;
