//! Following a run line by line: how often it enters each block, and what its values are at one moment.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::{Frame, Machine};
use crate::analysis::dataflow::Liveness;
use crate::analysis::{Cfg, Dominators};
use crate::interp::code::DEFINED;
use crate::interp::show::show;
use crate::interp::{Cause, Trap, Trapped};
use crate::ir::*;
use crate::words::shorten;

const MOST_VALUES: usize = 60;
const LONGEST_VALUE: usize = 80;
const MOST_CALLERS: usize = 6;

/// A tick is one printed line: an instruction with those that nest in it.
#[derive(Default)]
pub struct Watch {
    pub(super) pause_at: Option<u32>,
    pub ticks: u32,
    /// Up to the pause.
    pub counts: BTreeMap<(Func, Block), u32>,
    pub pause: Option<Pause>,
    /// The ticks at which a block is entered, last before the pause and first after it.
    pub previous_block: u32,
    pub next_block: Option<u32>,
}

pub struct Pause {
    pub func: Func,
    pub block: Block,
    /// The line that is about to run.
    pub line: Inst,
    pub callers: Vec<Func>,
    pub depth: u32,
    pub values: Vec<(Value, String)>,
    /// The length of the output so far.
    pub printed: usize,
}

impl Machine<'_> {
    /// Stops the run at the first block after the pause.
    #[inline(never)]
    pub(super) fn tick(&mut self, frame: Frame, regs: &[u64], enters_block: bool) -> Trapped<()> {
        let (func, line) = (frame.func, frame.routine.origins[frame.pc - 1]);
        let block = self.module[func].block_of(line).expect("what runs is in a block");
        let is_pause = self.watch.as_ref().is_some_and(|watch| watch.pause_at == Some(watch.ticks));
        let pause = is_pause.then(|| Pause {
            func,
            block,
            line,
            callers: self.frames.iter().rev().take(MOST_CALLERS).map(|caller| caller.func).collect(),
            depth: self.frames.len() as u32,
            values: self.values_at(frame, regs, block, line),
            printed: self.outcome.output.len(),
        });
        let watch = self.watch.as_mut().expect("only a watched run has ticks");
        if enters_block && watch.pause.is_some() {
            watch.next_block = Some(watch.ticks);
            return Err(Box::new(Trap(Cause::Limit, "the run was paused".into())));
        }
        if enters_block {
            *watch.counts.entry((func, block)).or_default() += 1;
            watch.previous_block = if is_pause { watch.previous_block } else { watch.ticks };
        }
        watch.pause = watch.pause.take().or(pause);
        watch.ticks += 1;
        Ok(())
    }

    /// Those with a definition that dominates the line, the nearest first, and the others that are live.
    fn values_at(&self, frame: Frame, regs: &[u64], block: Block, line: Inst) -> Vec<(Value, String)> {
        let func = &self.module[frame.func];
        let cfg = Cfg::new(func);
        let (dominators, liveness) = (Dominators::new(&cfg), Liveness::new(func, &cfg));
        let mut values: IndexSet<Value> = IndexSet::new();
        for above in
            std::iter::successors(Some(block), |&below| dominators.idom(below).filter(|&up| up != below))
        {
            let next = if above == block { func.expression(line).next() } else { func.last_inst(above) };
            let earlier = std::iter::successors(next, |&inst| func.prev_inst(inst)).skip(1);
            values.extend(earlier.flat_map(|inst| &func[inst].results).chain(&func[above].params));
        }
        values.extend(&func.params);
        values.extend(func.values.keys().filter(|&value| liveness.is_live_in(value, block)));
        let held = |value: Value| {
            let (ty, place) = (func[value].ty, frame.routine.places.get(&value));
            let bits = match (func.constant(value.into()), place) {
                (Some(constant), _) => constant.bits,
                (_, Some(&(_, Some(flag)))) if regs[flag as usize] & DEFINED == 0 => return None,
                (_, place) => regs[place?.0 as usize],
            };
            let mut text = String::new();
            (bits != 0 || !self.module.types.is_object(ty)).then_some(())?;
            show(&mut text, 4 * LONGEST_VALUE, &self.module.types, &self.heap, (ty, bits)).ok()?;
            Some(shorten(&text, LONGEST_VALUE))
        };
        let named = values.into_iter().filter(|&value| !func[value].anonymous).take(MOST_VALUES);
        named.map(|value| (value, held(value).unwrap_or_else(|| "undef".into()))).collect()
    }
}
