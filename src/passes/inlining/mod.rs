//! Opa's two inliners: of bindings within a function, and of functions and globals.

pub mod bindings;
mod bodies;
mod globals;
mod handlers;
pub mod inline;
mod policy;

pub use bodies::copy_blocks;
pub use globals::is_trivial as is_trivial_global;
pub use policy::summary;
