//! A guess at how often each block and edge runs in one call, from the shape of the CFG alone.
//!
//! A loop goes round [`TRIPS`] times, and is left as often as it is entered. Any other branch is even.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::{Cfg, Dominators, Loops};
use crate::ir::{Block, Function};

const TRIPS: f64 = 8.0;
/// Keeps the sums over deeply nested loops finite.
const HIGHEST: f64 = 1e100;

pub struct Frequencies {
    blocks: SecondaryMap<Block, f64>,
    edges: SecondaryMap<Block, SmallVec<f64, 2>>,
}

impl Frequencies {
    pub fn of(func: &Function) -> Self {
        let cfg = Cfg::new(func);
        Self::new(func, &cfg, &Loops::new(&cfg, &Dominators::new(&cfg)))
    }

    pub fn new(func: &Function, cfg: &Cfg, loops: &Loops) -> Self {
        let exits = Exits::new(func, cfg, loops);
        let (mut blocks, mut edges) = (SecondaryMap::<Block, f64>::new(), SecondaryMap::new());
        blocks[func.entry()] = 1.0;
        for &block in cfg.rpo() {
            if loops.is_header(block) {
                blocks[block] = (blocks[block] * TRIPS).min(HIGHEST);
            }
            let (here, left) = (blocks[block], &exits.left[block]);
            let leaving = |header: Block| blocks[header] / TRIPS / f64::from(exits.counts[header]);
            let gone: f64 = left.iter().flatten().map(|&header| leaving(header)).sum();
            let staying =
                (here - gone).max(here / 2.0) / left.iter().filter(|left| left.is_none()).count() as f64;
            let shares: SmallVec<f64, 2> = left.iter().map(|left| left.map_or(staying, leaving)).collect();
            for (edge, share) in func.edges(block).iter().zip(&shares) {
                if cfg.rpo_number(edge.to) > cfg.rpo_number(block) {
                    blocks[edge.to] += share;
                }
            }
            edges[block] = shares;
        }
        Self { blocks, edges }
    }

    /// 1 for the entry, and 0 for an unreachable block.
    pub fn block(&self, block: Block) -> f64 {
        self.blocks[block]
    }

    pub fn edge(&self, from: Block, index: usize) -> f64 {
        self.edges[from].get(index).copied().unwrap_or(0.0)
    }
}

struct Exits {
    /// For each edge of a block, the outermost loop that it leaves.
    left: SecondaryMap<Block, SmallVec<Option<Block>, 2>>,
    /// By header, how many edges leave the loop and no loop around it.
    counts: SecondaryMap<Block, u32>,
}

impl Exits {
    fn new(func: &Function, cfg: &Cfg, loops: &Loops) -> Self {
        let mut exits = Self { left: SecondaryMap::new(), counts: SecondaryMap::new() };
        for &from in cfg.rpo() {
            for edge in func.edges(from) {
                // An edge enters a loop only at its header, so the next loop out holds both ends.
                let shared = loops
                    .around(edge.to)
                    .find(|&header| header != edge.to || cfg.rpo_number(header) <= cfg.rpo_number(from));
                let left = loops.around(from).take_while(|&header| Some(header) != shared).last();
                left.into_iter().for_each(|header| exits.counts[header] += 1);
                exits.left[from].push(left);
            }
        }
        exits
    }
}
