//! Predecessors and reverse postorder.

use std::collections::VecDeque;
use std::iter::successors;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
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

type Edges = SecondaryMap<Block, SmallVec<Incoming, 2>>;

pub struct Cfg {
    incoming: Edges,
    parallel: SecondaryMap<Block, bool>,
    rpo: Vec<Block>,
    rpo_numbers: SecondaryMap<Block, Option<u32>>,
}

impl Cfg {
    pub fn new(func: &Function) -> Self {
        let mut incoming: Edges = SecondaryMap::new();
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
        let rpo = reverse_postorder(func.entry(), |block| func.edges(block).iter().map(|edge| edge.to));
        Self::numbered(incoming, parallel, rpo)
    }

    /// The reachable blocks with every edge turned round, entered from an imagined block that follows all exits.
    /// It follows the last block of each endless loop too, so that it reaches every block.
    pub fn reversed(&self, func: &Function) -> Self {
        let exit = Block::new(func.block_bound());
        let returning = self.rpo.iter().filter(|&&block| func.edges(block).is_empty());
        let (mut ends, mut reached) = (Vec::new(), EntitySet::new());
        for &end in returning.chain(self.rpo.iter().rev()) {
            let mut pending = vec![end];
            ends.extend((!reached.contains(end)).then_some(end));
            while let Some(block) = pending.pop() {
                if reached.insert(block) {
                    pending.extend(self.preds(block));
                }
            }
        }
        let targets = |block| if block == exit { ends.clone() } else { self.preds(block).collect() };
        let rpo = reverse_postorder(exit, |block| targets(block).into_iter());
        let mut incoming: Edges = SecondaryMap::new();
        for &from in &rpo {
            (0..).zip(targets(from)).for_each(|(edge, to)| incoming[to].push(Incoming { from, edge }));
        }
        Self::numbered(incoming, SecondaryMap::new(), rpo)
    }

    fn numbered(incoming: Edges, parallel: SecondaryMap<Block, bool>, rpo: Vec<Block>) -> Self {
        let mut rpo_numbers = SecondaryMap::new();
        rpo_numbers.resize(incoming.keys().len());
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

    /// A shortest path from the entry to `goal`. There is none if `avoided` dominates it.
    pub fn path_avoiding(&self, avoided: Block, goal: Block) -> Option<Vec<Block>> {
        let mut next: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
        let mut pending = VecDeque::from([goal]);
        while let Some(block) = pending.pop_front() {
            if block == avoided {
                continue;
            } else if block == self.rpo[0] {
                return Some(successors(Some(block), |&block| next[block]).collect());
            }
            for pred in self.preds(block).filter(|&pred| pred != goal) {
                if next[pred].is_none() {
                    next[pred] = Some(block);
                    pending.push_back(pred);
                }
            }
        }
        None
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.rpo_numbers[block].is_some()
    }
}

/// Takes each block's last edge first, so that the order tends to follow the text.
fn reverse_postorder<S: DoubleEndedIterator<Item = Block>>(
    entry: Block,
    targets: impl Fn(Block) -> S,
) -> Vec<Block> {
    let mut seen = EntitySet::new();
    let mut order = Vec::new();
    let mut path = vec![(entry, targets(entry))];
    seen.insert(entry);
    while let Some((block, ahead)) = path.last_mut() {
        match ahead.rfind(|&next| seen.insert(next)) {
            Some(next) => path.push((next, targets(next))),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
