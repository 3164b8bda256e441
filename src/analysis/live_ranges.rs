//! Where a few chosen values are live, as ranges of positions in the text.
//!
//! Each read is followed backwards to the assignments that reach it, so the work is the size of the answer.
//! An instruction reads at an even position and writes at the next. So in `a = b`, the last read of `b` ends
//! its range just where that of `a` starts.

use std::collections::BTreeMap;
use std::mem::swap;
use std::ops::Range;

use cranelift_entity::{EntitySet, SecondaryMap};

use super::Cfg;
use crate::ir::*;

/// Disjoint ranges, each as its start and its end.
#[derive(Clone, Default)]
pub struct LiveRange(BTreeMap<u32, u32>);

impl LiveRange {
    /// Some path from the entry reads the value before anything assigns it. Parameters count as assigned.
    pub fn starts_unassigned(&self) -> bool {
        self.0.contains_key(&0)
    }

    /// A position where both are live.
    pub fn overlap(&self, other: &Self) -> Option<u32> {
        let (small, large) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        small.0.iter().find_map(|(&start, &end)| {
            let (&other_start, &other_end) = large.0.range(..end).next_back()?;
            (other_end > start).then_some(start.max(other_start))
        })
    }

    pub fn absorb(&mut self, mut other: Self) {
        if self.0.len() < other.0.len() {
            swap(self, &mut other);
        }
        self.0.extend(other.0);
    }
}

pub struct LiveRanges {
    pub ranges: SecondaryMap<Value, LiveRange>,
    /// In the order of the text.
    starts: Vec<(u32, Block)>,
}

#[derive(Clone, Copy)]
struct Touch {
    block: Block,
    position: u32,
    writes: bool,
}

impl LiveRanges {
    pub fn new(func: &Function, cfg: &Cfg, chosen: &EntitySet<Value>) -> Self {
        let mut touches: SecondaryMap<Value, Vec<Touch>> = SecondaryMap::new();
        let mut extents: SecondaryMap<Block, Range<u32>> = SecondaryMap::new();
        let mut position = 0;
        for block in func.blocks() {
            let start = position;
            let params = if block == func.entry() { &func.params } else { &func[block].params };
            let mut touch = |value: Value, position: u32| {
                if chosen.contains(value) {
                    touches[value].push(Touch { block, position, writes: position % 2 == 1 });
                }
            };
            params.iter().for_each(|&param| touch(param, position + 1));
            for inst in func.insts(block) {
                position += 2;
                func[inst].reads().for_each(|value| touch(value, position));
                func[inst].results.iter().for_each(|&value| touch(value, position + 1));
            }
            position += 2;
            extents[block] = start..position;
        }
        let mut walk = Walk { cfg, extents: &extents, live_out: SecondaryMap::new() };
        let mut ranges = SecondaryMap::new();
        chosen.iter().for_each(|value| ranges[value] = walk.range(value, &touches[value]));
        Self { ranges, starts: func.blocks().map(|block| (extents[block].start, block)).collect() }
    }

    pub fn block_at(&self, position: u32) -> Block {
        self.starts[self.starts.partition_point(|&(start, _)| start <= position) - 1].1
    }
}

struct Walk<'a> {
    cfg: &'a Cfg,
    extents: &'a SecondaryMap<Block, Range<u32>>,
    /// The latest value that was found live at the end of each block.
    live_out: SecondaryMap<Block, Option<Value>>,
}

impl Walk<'_> {
    fn range(&mut self, value: Value, touches: &[Touch]) -> LiveRange {
        let writes: Vec<u32> =
            touches.iter().filter(|touch| touch.writes).map(|touch| touch.position).collect();
        let mut pending: Vec<(Block, u32)> =
            touches.iter().map(|touch| (touch.block, touch.position + 1)).collect();
        let mut pieces = Vec::new();
        while let Some((block, end)) = pending.pop() {
            let start = self.extents[block].start;
            let written =
                writes[..writes.partition_point(|&write| write < end)].last().filter(|&&at| at > start);
            pieces.push((written.copied().unwrap_or(start), end));
            for edge in self.cfg.incoming(block).iter().take_while(|_| written.is_none()) {
                if self.live_out[edge.from].replace(value) != Some(value) {
                    pending.push((edge.from, self.extents[edge.from].end));
                }
            }
        }
        pieces.sort_unstable();
        pieces.dedup_by(|next, joined| {
            let touching = next.0 <= joined.1;
            joined.1 = if touching { joined.1.max(next.1) } else { joined.1 };
            touching
        });
        LiveRange(pieces.into_iter().collect())
    }
}
