//! Natural loops and their nesting.
//!
//! An edge to a block that dominates its source is a back edge, and its target heads a loop. A cycle with
//! several entries has no such edge: it is irreducible, and no natural loop.

use std::iter::successors;

use cranelift_entity::SecondaryMap;
use petgraph::unionfind::UnionFind;

use super::{Cfg, Dominators};
use crate::ir::Block;

pub enum LoopEvent<'a> {
    /// `members` are the blocks directly in the loop, and the headers of the loops directly in it.
    Natural { header: Block, latches: &'a [Block], members: &'a [Block] },
    /// The edge closes a cycle, but its target does not dominate its source.
    Irreducible { from: Block, to: Block },
}

#[derive(Default)]
pub struct Loops {
    /// The header of the innermost loop that holds each block. A header is in its own loop.
    innermost: SecondaryMap<Block, Option<Block>>,
    /// For each header, the header of the loop around its own.
    outer: SecondaryMap<Block, Option<Block>>,
}

impl Loops {
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        Self::observed(cfg, dominators, |_| {})
    }

    /// Finds inner loops first, and from then on treats each as its header alone.
    pub fn observed(cfg: &Cfg, dominators: &Dominators, mut observe: impl FnMut(LoopEvent)) -> Self {
        let mut loops = Self::default();
        let number = |block| cfg.rpo_number(block).expect("loops hold only reachable blocks");
        let mut merged = UnionFind::<u32>::new(cfg.rpo().len());
        let mut header_of_set = cfg.rpo().to_vec();
        for &header in cfg.rpo().iter().rev() {
            let retreating = cfg.preds(header).filter(|&pred| number(pred) >= number(header));
            let (latches, strays): (Vec<Block>, Vec<Block>) =
                retreating.partition(|&pred| dominators.dominates(header, pred));
            for from in strays {
                observe(LoopEvent::Irreducible { from, to: header });
            }
            if latches.is_empty() {
                continue;
            }
            let mut members = vec![header];
            let mut pending = latches.clone();
            loops.innermost[header] = Some(header);
            while let Some(block) = pending.pop() {
                let member = header_of_set[merged.find_mut(number(block)) as usize];
                if merged.union(number(header), number(member)) {
                    header_of_set[merged.find_mut(number(header)) as usize] = header;
                    let owner = if loops.is_header(member) { &mut loops.outer } else { &mut loops.innermost };
                    owner[member] = Some(header);
                    members.push(member);
                    pending.extend(cfg.preds(member));
                }
            }
            members.sort_by_key(|&member| number(member));
            observe(LoopEvent::Natural { header, latches: &latches, members: &members });
        }
        loops
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.innermost[block] == Some(block)
    }

    /// The headers of the loops that hold the block, innermost first.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Block> {
        successors(self.innermost[block], |&header| self.outer[header])
    }
}
