//! Problems whose facts are sets, where a block removes some members and adds others.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::{Bits, Direction, Problem};
use crate::ir::Block;

#[derive(Clone, Copy, PartialEq)]
pub enum Paths {
    /// A member holds if it does on some path. Sets meet by union, and start empty.
    Any,
    /// A member holds if it does on every path. Sets meet by intersection, and start with this many members.
    All(usize),
}

/// A block takes a set `x` to `gens ∪ (x − kills)`.
pub struct GenKill {
    pub direction: Direction,
    pub paths: Paths,
    pub boundary: Bits,
    pub gens: SecondaryMap<Block, Bits>,
    pub kills: SecondaryMap<Block, Bits>,
    /// What an edge adds, by its start and its end.
    pub edge_gens: FxHashMap<(Block, Block), Bits>,
}

impl GenKill {
    /// All its sets are empty.
    pub fn new(direction: Direction, paths: Paths) -> Self {
        let (boundary, gens, kills, edge_gens) = Default::default();
        Self { direction, paths, boundary, gens, kills, edge_gens }
    }
}

impl Problem for GenKill {
    type Fact = Bits;

    fn direction(&self) -> Direction {
        self.direction
    }

    fn boundary(&self) -> Bits {
        self.boundary.clone()
    }

    fn initial(&self) -> Bits {
        match self.paths {
            Paths::Any => Bits::default(),
            Paths::All(count) => Bits::below(count),
        }
    }

    fn meet(&self, one: &Bits, other: &Bits) -> Bits {
        if self.paths == Paths::Any { one.union(other) } else { one.intersection(other) }
    }

    fn transfer(&self, block: Block, set: &Bits) -> Bits {
        self.gens[block].union(&set.minus(&self.kills[block]))
    }

    fn along(&self, from: Block, to: Block, set: &Bits) -> Option<Bits> {
        self.edge_gens.get(&(from, to)).map(|added| added.union(set))
    }
}
