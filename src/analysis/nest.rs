//! The natural loops of a function as the loop passes need them: each with its blocks, latches and exits.

use std::iter::successors;
use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::{Cfg, Dominators, Incoming, Loops};
use crate::ir::{Block, Function, Inst, Operand};

pub struct Loop {
    pub header: Block,
    /// 1 for a loop that is in no other.
    pub depth: u32,
    pub is_innermost: bool,
    /// The edges back to the header.
    pub back_edges: Vec<Incoming>,
    /// The edges that leave.
    pub exits: Vec<Incoming>,
    /// Its part of [`Nest::order`].
    pub places: Range<u32>,
    outer: Option<u32>,
}

pub struct Nest {
    pub cfg: Cfg,
    pub dominators: Dominators,
    /// A loop comes before the loops that its header dominates.
    pub loops: Vec<Loop>,
    /// The reachable blocks. Each follows its dominators, and those of a loop lie together.
    pub order: Vec<Block>,
    places: SecondaryMap<Block, Option<u32>>,
    innermost: SecondaryMap<Block, Option<u32>>,
    preorder_numbers: SecondaryMap<Block, u32>,
}

impl Nest {
    /// `None` for a function without a cycle, which is quicker to tell than to analyse.
    pub fn if_cyclic(func: &Function) -> Option<Self> {
        let cfg = Cfg::new(func);
        let closes_cycle = |&block: &Block| {
            func.edges(block).iter().any(|edge| cfg.rpo_number(edge.to) <= cfg.rpo_number(block))
        };
        cfg.rpo().iter().any(closes_cycle).then(|| Self::with_cfg(func, cfg))
    }

    pub fn new(func: &Function) -> Self {
        Self::with_cfg(func, Cfg::new(func))
    }

    fn with_cfg(func: &Function, cfg: Cfg) -> Self {
        let dominators = Dominators::new(&cfg);
        let found = Loops::new(&cfg, &dominators);
        let (loops, places, innermost, preorder_numbers) = Default::default();
        let mut nest =
            Self { order: cfg.rpo().to_vec(), cfg, dominators, loops, places, innermost, preorder_numbers };
        for (number, &block) in (0..).zip(nest.dominators.preorder()) {
            nest.preorder_numbers[block] = number;
        }
        nest.lay_out(&found);
        nest.find_edges(func);
        nest
    }

    fn lay_out(&mut self, found: &Loops) {
        let parent = |block| found.around(block).find(|&header| header != block);
        let mut sizes: SecondaryMap<Block, u32> = SecondaryMap::with_default(1);
        for &block in self.cfg.rpo().iter().rev() {
            if let Some(header) = parent(block) {
                sizes[header] += sizes[block];
            }
        }
        let mut outside_all = 0;
        for &block in self.cfg.rpo() {
            let outer = parent(block).and_then(|header| self.innermost[header]);
            // A loop's range grows as each member takes the next part of it.
            let end = outer.map_or(&mut outside_all, |outer| &mut self.loops[outer as usize].places.end);
            let place = std::mem::replace(end, *end + sizes[block]);
            (self.places[block], self.order[place as usize], self.innermost[block]) =
                (Some(place), block, outer);
            if found.is_header(block) {
                let depth = outer.map_or(0, |outer| {
                    self.loops[outer as usize].is_innermost = false;
                    self.loops[outer as usize].depth
                }) + 1;
                let (back_edges, exits, places) = (Vec::new(), Vec::new(), place..place + 1);
                self.innermost[block] = Some(self.loops.len() as u32);
                self.loops.push(Loop {
                    header: block,
                    depth,
                    is_innermost: true,
                    back_edges,
                    exits,
                    places,
                    outer,
                });
            }
        }
    }

    fn find_edges(&mut self, func: &Function) {
        for &from in self.cfg.rpo() {
            for (edge, target) in (0..).zip(func.edges(from)) {
                let mut around = self.innermost[from];
                while let Some(the_loop) = around.map(|index| &mut self.loops[index as usize]) {
                    if self.places[target.to].is_some_and(|place| the_loop.places.contains(&place)) {
                        the_loop
                            .back_edges
                            .extend((target.to == the_loop.header).then_some(Incoming { from, edge }));
                        break;
                    }
                    the_loop.exits.push(Incoming { from, edge });
                    around = the_loop.outer;
                }
            }
        }
    }

    /// The header is first.
    pub fn blocks(&self, the_loop: &Loop) -> &[Block] {
        &self.order[the_loop.places.start as usize..the_loop.places.end as usize]
    }

    pub fn insts<'a>(&'a self, func: &'a Function, the_loop: &Loop) -> impl Iterator<Item = Inst> + use<'a> {
        self.blocks(the_loop).iter().flat_map(|&block| func.insts(block))
    }

    /// The block's index in [`Nest::order`].
    pub fn place(&self, block: Block) -> Option<u32> {
        self.places[block]
    }

    /// The block's index in a preorder of the dominator tree.
    pub fn preorder_number(&self, block: Block) -> u32 {
        self.preorder_numbers[block]
    }

    pub fn contains(&self, the_loop: &Loop, block: Block) -> bool {
        self.places[block].is_some_and(|place| the_loop.places.contains(&place))
    }

    pub fn innermost(&self, block: Block) -> Option<&Loop> {
        self.innermost[block].map(|index| &self.loops[index as usize])
    }

    /// The loops that hold the block, innermost first.
    pub fn around(&self, block: Block) -> impl Iterator<Item = &Loop> {
        successors(self.innermost(block), |inner| inner.outer.map(|index| &self.loops[index as usize]))
    }

    /// The block is in the loop, and in none of its inner loops.
    pub fn is_directly_in(&self, the_loop: &Loop, block: Block) -> bool {
        self.innermost(block).is_some_and(|inner| inner.header == the_loop.header)
    }

    /// Every trip that goes round again runs the block.
    pub fn is_on_every_trip(&self, the_loop: &Loop, block: Block) -> bool {
        the_loop.back_edges.iter().all(|edge| self.dominators.dominates(block, edge.from))
    }

    /// A literal, or a value that is defined outside the loop. A var never is.
    pub fn is_invariant(&self, func: &Function, the_loop: &Loop, operand: Operand) -> bool {
        operand
            .value()
            .is_none_or(|value| func.defining_block(value).is_some_and(|home| !self.contains(the_loop, home)))
    }
}
