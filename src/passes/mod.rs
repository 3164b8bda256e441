//! The passes. A new pass is one file and one row of [`PASSES`].
//!
//! Every pass accepts every valid program, and keeps the output and result of any run that does not fault.

pub mod borrows;
mod control;
mod data;
mod dataflow;
mod driver;
mod effects;
mod inlining;
mod interprocedural;
mod local;
mod loops;
mod memory;
mod options;
mod out_of_ssa;
mod pipeline;
mod scalar;
mod sroa;
mod ssa;

pub use data::split_types::tell_join;
pub use dataflow::{Study, describe_constants};
pub use driver::{Plan, Planned, Progress};
pub use effects::MARKED;
pub use inlining::summary;
pub use options::{Options, REPEAT_OPTIONS, Setting};
pub use pipeline::{Stage, parse_pipeline, pipeline_text, stage_mut};

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::trace::{Editor, Flow, Rule};

pub const PASSES: &[Pass] = &[
    control::leaders::PASS,
    control::dominators::PASS,
    dataflow::DOMINATOR_SETS,
    control::post_dominators::PASS,
    dataflow::LIVENESS,
    dataflow::REACHING_DEFINITIONS,
    dataflow::AVAILABLE_EXPRESSIONS,
    dataflow::VERY_BUSY_EXPRESSIONS,
    dataflow::CONSTANTS,
    local::lvn::PASS,
    local::tdce::PASS,
    ssa::PASS,
    sroa::PASS,
    scalar::copy_prop::PASS,
    scalar::fold::PASS,
    scalar::sccp::PASS,
    scalar::gvn::PASS,
    scalar::dce::PASS,
    scalar::adce::PASS,
    scalar::sink::PASS,
    control::simplify_cfg::PASS,
    control::jump_thread::PASS,
    control::short_circuit::PASS,
    control::tail_duplicate::PASS,
    scalar::reassociate::PASS,
    memory::alias::PASS,
    memory::forward_loads::PASS,
    memory::dead_stores::PASS,
    loops::induction::PASS,
    loops::licm::PASS,
    loops::rotate::PASS,
    loops::unswitch::PASS,
    loops::unroll::PASS,
    loops::unroll_twice::PASS,
    loops::strength_reduce::PASS,
    loops::indvars::PASS,
    loops::lcm::PASS,
    inlining::inline::PASS,
    inlining::bindings::PASS,
    interprocedural::tail_recursion::PASS,
    interprocedural::ipcp::PASS,
    interprocedural::unused_functions::PASS,
    data::split_types::PASS,
    data::prune_constructors::PASS,
    data::deep_flatten::PASS,
    data::flatten_params::PASS,
    effects::needs::PASS,
    effects::cps::PASS,
    borrows::PASS,
    control::remove_empty_blocks::PASS,
    out_of_ssa::PASS,
];

pub const PRESETS: &[(&str, &str)] = &[
    ("default", "ssa,copy-prop,sccp,fold,gvn,dce,simplify-cfg"),
    ("llvm-like", "ssa,copy-prop,sccp,fold,simplify-cfg,gvn,forward-loads,licm,adce,simplify-cfg"),
    (
        "max",
        "ssa,\
         repeat(tail-recursion,ipcp,inline(budget=60),split-types(bool=never),prune-constructors,\
         deep-flatten,flatten-params,copy-prop,sccp,fold,gvn,dce,simplify-cfg,short-circuit,jump-thread),\
         unused-functions,inline(recursive=once),adce,rotate,\
         repeat(copy-prop,sccp,fold,reassociate,gvn,dce,simplify-cfg,forward-loads,licm(speculate=off),\
         unroll(size=128,factor=1),jump-thread,rounds=8),\
         dead-stores,adce,unswitch(size=60),indvars,strength-reduce(goal=fewer),copy-prop,dce,simplify-cfg,\
         unroll(rest=off),repeat(copy-prop,fold,reassociate,gvn,forward-loads,dce,simplify-cfg,rounds=4),\
         sink,unroll-twice,copy-prop,tail-duplicate,repeat(copy-prop,fold,gvn,dce,simplify-cfg,rounds=4)",
    ),
];

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// Why it finds no work, when it finds none.
    pub idle: &'static str,
    /// The passes that may give it work, most likely first.
    pub helped_by: &'static [&'static str],
    pub lens: Option<Lens>,
    pub options: &'static [Setting],
    pub rules: &'static [&'static Rule],
    pub run: &'static [Work],
}

#[derive(Clone, Copy)]
pub enum Work {
    /// Called with each function in focus.
    EachFunction(fn(&mut Editor, &Options) -> Flow),
    Module(fn(&mut Editor, &Options) -> Flow),
}

/// A view that belongs to some passes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Lens {
    Flow,
    Memory,
    Occurrences,
    Calls,
    Borrows,
    PostDominators,
}
