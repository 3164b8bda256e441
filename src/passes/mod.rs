//! The passes. A new pass is one file and one row of [`PASSES`].
//!
//! Every pass accepts every valid program, and keeps the output and result of any run that does not fault.

mod control;
mod driver;
mod options;
mod pipeline;
mod scalar;
mod ssa;

pub use driver::{Plan, Planned};
pub use options::{Options, REPEAT_OPTIONS, Setting};
pub use pipeline::{Stage, parse_pipeline, pipeline_text};

use crate::trace::{Editor, Flow, Rule};

pub const PASSES: &[Pass] = &[
    control::dominators::PASS,
    ssa::PASS,
    scalar::copy_prop::PASS,
    scalar::fold::PASS,
    scalar::sccp::PASS,
    scalar::gvn::PASS,
    scalar::dce::PASS,
    control::simplify_cfg::PASS,
];

pub const PRESETS: &[(&str, &str)] = &[
    ("default", "ssa,copy-prop,sccp,fold,gvn,dce,simplify-cfg"),
    ("max", "ssa,repeat(copy-prop,sccp,fold,gvn,dce,simplify-cfg)"),
];

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// Why it finds no work, when it finds none.
    pub idle: &'static str,
    /// The passes that may give it work, most likely first.
    pub helped_by: &'static [&'static str],
    pub options: &'static [Setting],
    pub rules: &'static [&'static Rule],
    /// Called once for each function.
    pub run: fn(&mut Editor, &Options) -> Flow,
}
