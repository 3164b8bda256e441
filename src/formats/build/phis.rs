//! Textbook φ-functions become block parameters, and their operands become arguments on the edges.

use rustc_hash::{FxHashMap, FxHashSet};

use super::FunctionBuilder;
use crate::analysis::Cfg;
use crate::ir::*;

pub struct Phi {
    pub block: Block,
    pub param: Value,
    pub operands: Vec<(Block, Operand)>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PhiRules {
    /// A φ has exactly one operand for each predecessor.
    Exact,
    /// A missing or never assigned operand is undef, and one for another block is ignored.
    Bril,
}

impl FunctionBuilder<'_> {
    /// Adds a φ to the open block.
    pub fn phi(
        &mut self,
        param: Value,
        operands: Vec<(Block, Operand)>,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let block = self.open_block().expect("the reader has opened a block");
        if self.func.first_inst(block).is_some() {
            return Err(Diagnostic::new(span, "a φ must come before the other instructions of its block")
                .help("move it up to the label"));
        }
        let count = self.func[block].params.len();
        if count > 0 && self.phis.last().is_none_or(|phi| phi.block != block) {
            return Err(Diagnostic::new(span, "a block has either parameters or φ-functions, not both"));
        }
        self.func.insert_param(block, count, param);
        self.phis.push(Phi { block, param, operands, span });
        Ok(())
    }

    pub(super) fn pass_phi_operands(&mut self, rules: PhiRules) {
        if self.phis.is_empty() {
            return;
        }
        let cfg = Cfg::new(&self.func);
        for phi in std::mem::take(&mut self.phis) {
            if rules == PhiRules::Exact
                && let Err(error) = self.check_phi(&phi, &cfg)
            {
                self.report(error);
                continue;
            }
            let mut operands: FxHashMap<Block, Operand> = phi.operands.iter().rev().copied().collect();
            if rules == PhiRules::Bril {
                operands.retain(|_, operand| operand.value().is_none_or(|value| self.is_defined(value)));
            }
            for incoming in cfg.incoming(phi.block) {
                let operand = operands.get(&incoming.from).copied().unwrap_or(Operand::Undef(Type::UNKNOWN));
                let (jump, index) = (self.func.terminator(incoming.from), incoming.args(&self.func).len());
                self.func.insert_edge_arg(jump, incoming.edge as usize, index, operand);
            }
        }
    }

    fn check_phi(&self, phi: &Phi, cfg: &Cfg) -> Result<(), Diagnostic> {
        let name = |block: Block| self.show(self.func[block].name);
        let fail = |message: String| Err(Diagnostic::new(phi.span, message));
        let mut unmatched: FxHashSet<Block> = cfg.incoming(phi.block).iter().map(|edge| edge.from).collect();
        for &(from, _) in &phi.operands {
            if !unmatched.remove(&from) {
                let repeated = cfg.incoming(phi.block).iter().any(|edge| edge.from == from);
                return fail(match repeated {
                    true => format!(
                        "the φ of `{}` names `{}` twice",
                        self.show(self.func[phi.param].name),
                        name(from)
                    ),
                    false => format!("`{}` is not a predecessor of `{}`", name(from), name(phi.block)),
                });
            }
        }
        match unmatched.into_iter().min() {
            Some(from) => fail(format!("this φ has no operand for the predecessor `{}`", name(from)))
                .map_err(|error| {
                    error.help(format!("add `{}: undef` if that edge brings no value", name(from)))
                }),
            None => Ok(()),
        }
    }
}
