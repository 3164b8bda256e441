//! A compiler pass engine that records every rewrite, with its reason.
//!
//! [`engine`] is the facade. `docs/architecture.md` maps the rest. The library does no I/O.

pub mod analysis;
pub mod engine;
pub mod formats;
pub mod interp;
pub mod ir;
pub mod layout;
pub mod passes;
pub mod trace;
#[cfg(target_arch = "wasm32")]
mod wasm;
mod words;
