//! Dominance frontiers: where a block's dominance ends.
//!
//! A join is in the frontier of every block from each of its predecessors up to, but not including,
//! its immediate dominator (Cooper, Harvey and Kennedy).

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::{Cfg, Dominators};
use crate::ir::Block;

/// `block` dominates `pred` but does not strictly dominate `join`, so `join` is in its frontier.
pub struct FrontierEvent {
    pub block: Block,
    pub pred: Block,
    pub join: Block,
}

pub struct Frontiers {
    sets: SecondaryMap<Block, SmallVec<Block, 4>>,
}

impl Frontiers {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        Self::observed(cfg, dominators, |_| {})
    }

    pub fn observed(cfg: &Cfg, dominators: &Dominators, mut observe: impl FnMut(FrontierEvent)) -> Self {
        let mut sets: SecondaryMap<Block, SmallVec<Block, 4>> = SecondaryMap::new();
        for &join in cfg.rpo() {
            for pred in cfg.preds(join) {
                for block in dominators.chain(pred).take_while(|&block| Some(block) != dominators.idom(join))
                {
                    if sets[block].last() == Some(&join) {
                        break;
                    }
                    sets[block].push(join);
                    observe(FrontierEvent { block, pred, join });
                }
            }
        }
        Self { sets }
    }

    /// One block's frontier, from the definition, in reverse postorder. All of them together can be quadratic.
    pub fn of_one(cfg: &Cfg, dominators: &Dominators, block: Block) -> Vec<Block> {
        let is_entered = |join| cfg.preds(join).any(|pred| dominators.dominates(block, pred));
        let joins = cfg.rpo().iter().copied();
        joins.filter(|&join| !dominators.strictly_dominates(block, join) && is_entered(join)).collect()
    }

    /// In reverse postorder.
    pub fn of(&self, block: Block) -> &[Block] {
        &self.sets[block]
    }
}
