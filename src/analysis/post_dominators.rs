//! Post-dominators and control dependence: the dominators and the frontiers of the reversed CFG (Cytron et al.).
//!
//! All exits lead to one imagined block. So does one block of each loop that never ends.

use super::{Cfg, Dominators, Frontiers};
use crate::ir::{Block, Function};

pub struct PostDominators {
    /// Its entry is the imagined exit.
    pub reversed: Cfg,
    pub tree: Dominators,
}

impl PostDominators {
    pub fn new(func: &Function, cfg: &Cfg) -> Self {
        let reversed = cfg.reversed(func);
        Self { tree: Dominators::new(&reversed), reversed }
    }

    /// The imagined block, which the function does not have.
    pub fn exit(&self) -> Block {
        self.reversed.rpo()[0]
    }

    /// The nearest other block that every path to an exit passes. `None` if there is none, or it is unreachable.
    pub fn immediate(&self, block: Block) -> Option<Block> {
        self.tree.idom(block).filter(|&next| next != self.exit())
    }

    /// Every reachable block post-dominates itself.
    pub fn post_dominates(&self, later: Block, earlier: Block) -> bool {
        self.tree.dominates(later, earlier)
    }

    /// For each block, those whose branches decide whether it runs.
    pub fn control_dependence(&self) -> Frontiers {
        Frontiers::new(&self.reversed, &self.tree)
    }
}
