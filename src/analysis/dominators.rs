//! Dominators, by the iterative algorithm of Cooper, Harvey and Kennedy.
//!
//! An unreachable block dominates nothing, and nothing dominates it.

use std::iter::successors;

use cranelift_entity::SecondaryMap;

use super::Cfg;
use crate::ir::{Block, Function};

pub enum IdomEvent<'a> {
    /// `idom` is the nearest common dominator of `preds`: the predecessors that have been reached so far.
    Set { block: Block, idom: Block, preds: &'a [Block], before: Option<Block> },
    /// This round, counting from 1, changed nothing.
    Settled { round: usize },
}

/// A move in a depth-first walk of the dominator tree.
#[derive(Clone, Copy)]
pub enum Visit {
    Enter(Block),
    Leave(Block),
}

pub struct Dominators {
    idoms: SecondaryMap<Block, Option<Block>>,
    /// Children are in reverse postorder.
    preorder: Vec<Block>,
    /// The part of `preorder` that each block dominates.
    subtrees: SecondaryMap<Block, (u32, u32)>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Self {
        Self::observed(cfg, |_| {})
    }

    pub fn of(func: &Function) -> Self {
        Self::new(&Cfg::new(func))
    }

    pub fn observed(cfg: &Cfg, mut observe: impl FnMut(IdomEvent)) -> Self {
        let (&entry, rest) = cfg.rpo().split_first().expect("the entry is reachable");
        let mut idoms: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
        let mut climbed = Climbed::default();
        let mut preds = Vec::new();
        for round in 1.. {
            let mut changed = false;
            for &block in rest {
                preds.clear();
                preds.extend(cfg.preds(block).filter(|&pred| pred == entry || idoms[pred].is_some()));
                let idom = climbed.common_dominator(&preds, &idoms, cfg, |finger| {
                    // A change in this round outdates the shortcuts of the blocks that it has yet to visit.
                    !changed || cfg.rpo_number(finger) < cfg.rpo_number(block)
                });
                climbed.add_shortcut(block, idom);
                if idoms[block] != Some(idom) {
                    observe(IdomEvent::Set { block, idom, preds: &preds, before: idoms[block] });
                    idoms[block] = Some(idom);
                    changed = true;
                }
            }
            if !changed {
                observe(IdomEvent::Settled { round });
                break;
            }
        }
        Self::numbered(idoms, cfg)
    }

    /// Lays the tree out in preorder, so that a dominance query is two comparisons.
    fn numbered(idoms: SecondaryMap<Block, Option<Block>>, cfg: &Cfg) -> Self {
        let mut sizes: SecondaryMap<Block, u32> = SecondaryMap::with_default(1);
        for &block in cfg.rpo().iter().rev() {
            if let Some(idom) = idoms[block] {
                sizes[idom] += sizes[block];
            }
        }
        let mut preorder = cfg.rpo().to_vec();
        let mut subtrees: SecondaryMap<Block, (u32, u32)> = SecondaryMap::new();
        for &block in cfg.rpo() {
            // A block's range grows as each child takes the next part of it.
            let start = idoms[block].map_or(0, |idom| {
                subtrees[idom].1 += sizes[block];
                subtrees[idom].1 - sizes[block]
            });
            subtrees[block] = (start, start + 1);
            preorder[start as usize] = block;
        }
        Self { idoms, preorder, subtrees }
    }

    /// `None` for the entry and for unreachable blocks.
    pub fn idom(&self, block: Block) -> Option<Block> {
        self.idoms[block]
    }

    /// The block, its immediate dominator, and so on up to the entry.
    pub fn chain(&self, block: Block) -> impl Iterator<Item = Block> {
        successors(self.dominates(block, block).then_some(block), |&block| self.idom(block))
    }

    /// Every reachable block dominates itself.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (outer, inner) = (self.subtrees[above], self.subtrees[below]);
        inner.0 < inner.1 && outer.0 <= inner.0 && inner.0 < outer.1
    }

    pub fn strictly_dominates(&self, above: Block, below: Block) -> bool {
        above != below && self.dominates(above, below)
    }

    /// The blocks that it dominates, itself first.
    pub fn subtree(&self, block: Block) -> &[Block] {
        let (start, end) = self.subtrees[block];
        &self.preorder[start as usize..end as usize]
    }

    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// The tree, and then each unreachable block on its own.
    pub fn walk_all(&self, func: &Function) -> Vec<Visit> {
        let unreachable = func.blocks().filter(|&block| !self.dominates(block, block));
        self.walk().chain(unreachable.flat_map(|block| [Visit::Enter(block), Visit::Leave(block)])).collect()
    }

    pub fn walk(&self) -> impl Iterator<Item = Visit> {
        let mut ahead = self.preorder.iter().copied().peekable();
        let mut path: Vec<Block> = Vec::new();
        std::iter::from_fn(move || match ahead.next_if(|&block| self.idom(block) == path.last().copied()) {
            Some(block) => {
                path.push(block);
                Some(Visit::Enter(block))
            }
            None => path.pop().map(Visit::Leave),
        })
    }
}

/// Remembers the blocks passed on the way up from one block's predecessors. No path is then climbed twice,
/// which keeps a block with thousands of predecessors linear.
#[derive(Default)]
struct Climbed {
    query: u64,
    passed_in: SecondaryMap<Block, u64>,
    /// An ancestor of each block, and how far up it is.
    shortcuts: SecondaryMap<Block, Option<(Block, u32)>>,
}

impl Climbed {
    /// Two shortcuts of equal length join into one, so any ancestor is logarithmically many steps away.
    fn add_shortcut(&mut self, block: Block, idom: Block) {
        let joined = self.shortcuts[idom].and_then(|(middle, first)| {
            let (top, second) = self.shortcuts[middle]?;
            (first == second).then_some((top, 1 + first + second))
        });
        self.shortcuts[block] = joined.or(Some((idom, 1)));
    }

    fn common_dominator(
        &mut self,
        blocks: &[Block],
        idoms: &SecondaryMap<Block, Option<Block>>,
        cfg: &Cfg,
        has_current_shortcut: impl Fn(Block) -> bool,
    ) -> Block {
        self.query += 1;
        let number = |block| cfg.rpo_number(block);
        let mut common = blocks[0];
        for &block in &blocks[1..] {
            let mut finger = block;
            while finger != common && self.passed_in[finger] != self.query {
                let (lower, upper) = if number(finger) > number(common) {
                    (&mut finger, common)
                } else {
                    (&mut common, finger)
                };
                self.passed_in[*lower] = self.query;
                *lower = match self.shortcuts[*lower] {
                    Some((far, _)) if number(far) >= number(upper) && has_current_shortcut(*lower) => far,
                    _ => idoms[*lower].expect("only the entry has no dominator, and it is never the lower"),
                };
            }
        }
        common
    }
}
