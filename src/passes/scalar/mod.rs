//! Passes about single values.

pub mod adce;
pub mod copy_prop;
pub mod dce;
mod dead_params;
pub mod fold;
pub mod gvn;
mod identities;
pub mod reassociate;
pub mod sccp;
pub mod sink;

use crate::analysis::Cfg;
use crate::ir::{Function, Inst};

/// The reachable instructions, each after the definitions that it uses.
fn insts_in_order(func: &Function, cfg: &Cfg) -> Vec<Inst> {
    cfg.rpo().iter().flat_map(|&block| func.insts(block)).collect()
}
