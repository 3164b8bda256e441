//! Predecessors and reverse postorder.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{Block, Function, Operand};

/// An edge, seen from its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Incoming {
    pub from: Block,
    /// Its place among the edges of `from`.
    pub edge: u32,
}

impl Incoming {
    pub fn args(self, func: &Function) -> &[Operand] {
        &func.edges(self.from)[self.edge as usize].args
    }
}

pub struct Cfg {
    incoming: SecondaryMap<Block, SmallVec<[Incoming; 2]>>,
    parallel: SecondaryMap<Block, bool>,
    rpo: Vec<Block>,
    rpo_numbers: SecondaryMap<Block, Option<u32>>,
}

impl Cfg {
    pub fn new(func: &Function) -> Self {
        let mut incoming: SecondaryMap<Block, SmallVec<[Incoming; 2]>> = SecondaryMap::new();
        let mut parallel = SecondaryMap::new();
        incoming.resize(func.block_bound());
        for from in func.blocks() {
            for (index, edge) in func.edges(from).iter().enumerate() {
                if incoming[edge.to].last().is_some_and(|last| last.from == from) {
                    parallel[edge.to] = true;
                }
                incoming[edge.to].push(Incoming { from, edge: index as u32 });
            }
        }
        let rpo = reverse_postorder(func);
        let mut rpo_numbers = SecondaryMap::with_capacity(func.block_bound());
        for (number, &block) in rpo.iter().enumerate() {
            rpo_numbers[block] = Some(number as u32);
        }
        Self { incoming, parallel, rpo, rpo_numbers }
    }

    /// Every edge into the block, from unreachable blocks too. Edges from one block are adjacent.
    pub fn incoming(&self, block: Block) -> &[Incoming] {
        &self.incoming[block]
    }

    /// Some block has two edges into this one.
    pub fn has_parallel_edges(&self, block: Block) -> bool {
        self.parallel[block]
    }

    /// The reachable predecessors, each once.
    pub fn preds(&self, block: Block) -> impl Iterator<Item = Block> {
        let by_source = self.incoming[block].chunk_by(|a, b| a.from == b.from);
        by_source.map(|edges| edges[0].from).filter(|&pred| self.is_reachable(pred))
    }

    /// The reachable blocks. Each comes before its successors, except along edges that close a cycle.
    pub fn rpo(&self) -> &[Block] {
        &self.rpo
    }

    /// `None` for an unreachable block.
    pub fn rpo_number(&self, block: Block) -> Option<u32> {
        self.rpo_numbers[block]
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.rpo_numbers[block].is_some()
    }
}

/// Takes each block's last edge first, so that the order tends to follow the text.
fn reverse_postorder(func: &Function) -> Vec<Block> {
    let mut seen: SecondaryMap<Block, bool> = SecondaryMap::with_capacity(func.block_bound());
    let mut order = Vec::new();
    let mut path = vec![(func.entry(), func.edges(func.entry()).iter())];
    seen[func.entry()] = true;
    while let Some((block, edges)) = path.last_mut() {
        match edges.next_back() {
            Some(edge) if seen[edge.to] => {}
            Some(edge) => {
                seen[edge.to] = true;
                path.push((edge.to, func.edges(edge.to).iter()));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
