//! The order in which blocks run, and the fixed points at loop heads.
//!
//! Blocks are swept in reverse postorder, with loop bodies before their exits. An edge to the same or an
//! earlier block makes that a head. Nothing asks for a head to dominate, so irreducible graphs work too.

use std::collections::{BTreeMap, VecDeque};
use std::mem::{replace, take};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::{Checked, Checker, Context, Elements, Event, Limit, Loan};
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::Block;

/// Since the head was last forgotten. One is the norm.
const MOST_UPDATES: u32 = 10;
const MOST_BLOCKS_ON_PATHS: usize = 250;

struct Head {
    context: Context,
    /// The abstractions that it first had. Reduce leaves them, so borrows from before the loop stay apart.
    fixed: FxHashSet<Elements>,
    updates: u32,
}

impl Head {
    fn new(context: Context) -> Self {
        Self {
            fixed: context.abstractions.values().map(|held| held.elements.clone()).collect(),
            context,
            updates: 0,
        }
    }
}

/// Blocks go by their number in the order.
struct Sweep {
    order: Vec<Block>,
    numbers: SecondaryMap<Block, Option<usize>>,
    heads: BTreeMap<usize, Head>,
    /// The contexts of forward edges, by their source and their index there.
    sent: BTreeMap<(usize, usize), Context>,
    /// The edges that have been joined. They are needed again only if the sweep goes back.
    joined: Vec<(usize, usize)>,
}

/// Keeps each natural loop together.
fn block_order(cfg: &Cfg) -> Vec<Block> {
    let (loops, mut order) = (Loops::new(cfg, &Dominators::new(cfg)), cfg.rpo().to_vec());
    order.sort_by_cached_key(|&block| {
        let mut key: Vec<_> =
            [block].into_iter().chain(loops.around(block)).map(|block| cfg.rpo_number(block)).collect();
        key.reverse();
        key
    });
    order
}

impl Checker<'_, '_> {
    pub(super) fn sweep(&mut self) -> Checked {
        let (order, mut numbers) = (block_order(self.cfg), SecondaryMap::new());
        order.iter().enumerate().for_each(|(number, &block)| numbers[block] = Some(number));
        let mut sweep =
            Sweep { order, numbers, heads: BTreeMap::new(), sent: BTreeMap::new(), joined: Vec::new() };
        sweep.heads.insert(0, Head::new(take(&mut self.context)));
        let (mut number, mut last_latch) = (0, 0);
        while let Some(&block) = sweep.order.get(number) {
            if number > last_latch {
                sweep.heads.clear();
                sweep.joined.drain(..).for_each(|edge| _ = sweep.sent.remove(&edge));
            }
            let latch = self
                .cfg
                .preds(block)
                .filter_map(|pred| sweep.numbers[pred])
                .max()
                .filter(|&latch| latch >= number);
            last_latch = last_latch.max(latch.unwrap_or(0));
            let context = match sweep.heads.get(&number) {
                Some(head) => Some(head.context.clone()),
                None => self.join_forward_edges(&mut sweep, block)?,
            };
            number = match context {
                Some(context) => {
                    if latch.is_some() {
                        sweep.heads.entry(number).or_insert_with(|| Head::new(context.clone()));
                    }
                    self.run_and_send(&mut sweep, number, context)?
                }
                None => number + 1,
            };
        }
        Ok(())
    }

    /// `None` if no edge has reached the block yet.
    fn join_forward_edges(&mut self, sweep: &mut Sweep, block: Block) -> Checked<Option<Context>> {
        let mut reached = false;
        self.block = block;
        for incoming in self.cfg.incoming(block) {
            let Some(edge) = sweep.numbers[incoming.from].map(|from| (from, incoming.edge as usize)) else {
                continue;
            };
            let Some(context) = sweep.sent.get(&edge) else { continue };
            sweep.joined.push(edge);
            if replace(&mut reached, true) {
                self.join(context, incoming.from)?;
            } else {
                self.context = context.clone();
            }
        }
        Ok(reached.then(|| take(&mut self.context)))
    }

    /// Returns the number of the block to go on with.
    fn run_and_send(&mut self, sweep: &mut Sweep, number: usize, context: Context) -> Checked<usize> {
        let block = sweep.order[number];
        for (edge, context) in self.run_block(block, context)? {
            let target = self.func.edges(block)[edge].to;
            let head = sweep.numbers[target].expect("the target of a reachable block has a number");
            (self.block, self.context) = (target, context);
            if head > number {
                sweep.sent.insert((number, edge), take(&mut self.context));
            } else if self.update_head(&mut sweep.heads, head, block)? {
                sweep.sent.split_off(&(head, 0));
                sweep.heads.split_off(&(head + 1));
                return Ok(head);
            }
        }
        Ok(number + 1)
    }

    /// Widens a head's context by the one at hand. Returns whether that changed it.
    fn update_head(
        &mut self,
        heads: &mut BTreeMap<usize, Head>,
        number: usize,
        from: Block,
    ) -> Checked<bool> {
        let Some(head) = heads.get_mut(&number) else {
            heads.insert(number, Head::new(self.context.clone()));
            return self.tell(Event::Back { from, changed: true }).map(|()| true);
        };
        self.reduce(&head.fixed)?;
        let arrived = replace(&mut self.context, head.context.clone());
        self.join(&arrived, from)?;
        self.reduce(&head.fixed)?;
        let in_fixed = head.fixed.iter().flat_map(|elements| elements.iter().copied());
        let kept: FxHashSet<Loan> =
            self.context.input_loans().chain(in_fixed).map(|element| element.loan).collect();
        let changed = !self.context.is_equivalent(&head.context, &kept);
        if changed {
            head.updates += 1;
            if head.updates > MOST_UPDATES {
                return Err(self.give_up(Limit::Updates));
            }
            head.context = self.context.clone();
        }
        self.tell(Event::Back { from, changed }).map(|()| changed)
    }

    /// Runs the shortest paths first, and never joins.
    pub(super) fn follow_paths(&mut self) -> Checked {
        let mut pending = VecDeque::from([(self.func.entry(), take(&mut self.context))]);
        for _ in 0..MOST_BLOCKS_ON_PATHS {
            let Some((block, context)) = pending.pop_front() else { break };
            let edges = self.run_block(block, context)?.into_iter();
            pending.extend(edges.map(|(edge, context)| (self.func.edges(block)[edge].to, context)));
        }
        if pending.is_empty() { Ok(()) } else { Err(self.give_up(Limit::Paths)) }
    }
}
