//! The solver. It goes round the blocks in a fixed order, and visits those that are on the worklist. Round-robin
//! is the same, except that every block is visited until a whole round changes nothing.

use cranelift_entity::SecondaryMap;

use crate::analysis::Cfg;
use crate::ir::Block;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

pub trait Problem {
    type Fact: Clone + PartialEq;

    fn direction(&self) -> Direction;

    /// What holds at the entry or, going backward, at each exit.
    fn boundary(&self) -> Self::Fact;

    /// The first guess for every block. Meeting it with a fact gives that fact.
    fn initial(&self) -> Self::Fact;

    fn meet(&self, one: &Self::Fact, other: &Self::Fact) -> Self::Fact;

    /// Takes a fact through the block, in the problem's direction. It must be monotone.
    fn transfer(&self, block: Block, fact: &Self::Fact) -> Self::Fact;

    /// Takes a fact along an edge of the CFG. `None` leaves it as it is.
    fn along(&self, _from: Block, _to: Block, _fact: &Self::Fact) -> Option<Self::Fact> {
        None
    }
}

pub struct Schedule {
    /// The reachable blocks, each once.
    pub order: Vec<Block>,
    pub round_robin: bool,
}

impl Schedule {
    /// A worklist in the order that follows the flow of facts, which needs the fewest visits.
    pub fn fastest(cfg: &Cfg, direction: Direction) -> Self {
        let mut order = cfg.rpo().to_vec();
        if direction == Direction::Backward {
            order.reverse();
        }
        Self { order, round_robin: false }
    }
}

/// One visit: the facts of `sources` were met, and taken through the block.
pub struct Event<'a, F> {
    pub round: usize,
    pub block: Block,
    pub sources: &'a [Block],
    pub met: &'a F,
    pub result: &'a F,
    pub changed: bool,
    /// The blocks that this puts on the worklist.
    pub added: &'a [Block],
    /// The whole worklist, with the next block first.
    pub waiting: &'a mut dyn Iterator<Item = Block>,
}

/// An unreachable block keeps the first guess, and has no effect on the others.
pub struct Solution<F: Clone> {
    direction: Direction,
    initial: F,
    /// The facts on the near and the far side of each block that has been visited.
    visited: SecondaryMap<Block, Option<(F, F)>>,
}

impl<F: Clone> Solution<F> {
    /// What holds at the top of the block: its *in*.
    pub fn before(&self, block: Block) -> &F {
        self.side(block, self.direction == Direction::Forward)
    }

    /// What holds at the bottom of the block: its *out*.
    pub fn after(&self, block: Block) -> &F {
        self.side(block, self.direction == Direction::Backward)
    }

    fn side(&self, block: Block, near: bool) -> &F {
        self.visited[block].as_ref().map_or(&self.initial, |(met, result)| if near { met } else { result })
    }
}

pub fn solve<P: Problem>(problem: &P, cfg: &Cfg) -> Solution<P::Fact> {
    solve_observed(problem, cfg, &Schedule::fastest(cfg, problem.direction()), &mut |_| {})
}

pub fn solve_observed<P: Problem>(
    problem: &P,
    cfg: &Cfg,
    Schedule { order, round_robin }: &Schedule,
    observe: &mut dyn FnMut(Event<P::Fact>),
) -> Solution<P::Fact> {
    let direction = problem.direction();
    let [sources, targets] = neighbours(cfg, direction);
    let mut solution = Solution { direction, initial: problem.initial(), visited: SecondaryMap::new() };
    let mut waiting: SecondaryMap<Block, bool> = SecondaryMap::with_default(true);
    for round in 1.. {
        let mut settled = true;
        for (place, &block) in order.iter().enumerate() {
            if !std::mem::take(&mut waiting[block]) && !round_robin {
                continue;
            }
            let sources = &sources[block];
            let met = meet_all(problem, &solution, block, sources);
            let result = problem.transfer(block, &met);
            let changed = result != *solution.side(block, false);
            let is_added = |&target: &Block| changed && !std::mem::replace(&mut waiting[target], true);
            let added: Vec<Block> = targets[block].iter().copied().filter(is_added).collect();
            let (behind, ahead) = order.split_at(place + 1);
            let waiting = &mut ahead.iter().chain(behind).copied().filter(|&block| waiting[block]);
            observe(Event {
                round,
                block,
                sources,
                met: &met,
                result: &result,
                changed,
                added: &added,
                waiting,
            });
            solution.visited[block] = Some((met, result));
            settled &= !changed;
        }
        if settled {
            break;
        }
    }
    solution
}

/// For each block, those that its facts come from, and those that they go to.
fn neighbours(cfg: &Cfg, direction: Direction) -> [SecondaryMap<Block, Vec<Block>>; 2] {
    let [mut preds, mut successors] = [SecondaryMap::new(), SecondaryMap::<Block, Vec<Block>>::new()];
    for &block in cfg.rpo() {
        preds[block] = cfg.preds(block).collect();
        cfg.preds(block).for_each(|pred| successors[pred].push(block));
    }
    if direction == Direction::Forward { [preds, successors] } else { [successors, preds] }
}

fn meet_all<P: Problem>(problem: &P, known: &Solution<P::Fact>, block: Block, sources: &[Block]) -> P::Fact {
    let brought = |&source: &Block| {
        let fact = known.side(source, false);
        let (from, to) =
            if known.direction == Direction::Forward { (source, block) } else { (block, source) };
        problem.along(from, to, fact).unwrap_or_else(|| fact.clone())
    };
    let met = sources.iter().map(brought).reduce(|met, fact| problem.meet(&met, &fact));
    met.unwrap_or_else(|| problem.boundary())
}
