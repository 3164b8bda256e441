//! The order of the blocks. A jump to the next block is free, and so is a bare `ret` at the very end.
//!
//! As Pettis and Hansen do, it joins blocks into chains along the jumps that run most. A `br` names both its
//! targets, so it gains nothing from the order.

use std::iter::successors;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use petgraph::unionfind::UnionFind;

use crate::analysis::Frequencies;
use crate::ir::*;

pub fn blocks(func: &Function) -> Vec<Block> {
    let frequencies = Frequencies::of(func);
    let exit = |block: Block| &func[func.terminator(block)];
    let mut sources: Vec<Block> = func.blocks().filter(|&block| exit(block).op.is_jump()).collect();
    // Of equally frequent jumps, one that already falls through wins.
    sources.sort_by_key(|&block| {
        (
            !(frequencies.block(block) as f32).to_bits(),
            func.next_block(block) != Some(exit(block).edges[0].to),
        )
    });
    let mut next: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
    let (mut entered, mut chains) = (EntitySet::new(), UnionFind::<usize>::new(func.block_bound()));
    for from in sources {
        let to = exit(from).edges[0].to;
        if !entered.contains(to) && chains.union(from.index(), to.index()) {
            entered.insert(to);
            next[from] = Some(to);
        }
    }
    let returns = func.blocks().filter(|&block| exit(block).op == Op::Ret && func.results.is_empty());
    let last = returns.max_by_key(|&block| (frequencies.block(block) as f32).to_bits());
    let mut heads: Vec<Block> = func.blocks().filter(|&block| !entered.contains(block)).collect();
    heads[1..].sort_by_key(|head| last.is_some_and(|last| chains.equiv(head.index(), last.index())));
    heads.into_iter().flat_map(|head| successors(Some(head), |&block| next[block])).collect()
}
