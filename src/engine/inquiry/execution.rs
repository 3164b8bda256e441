//! A run of the program at a step, line by line.

use serde::Serialize;
use tsify::Tsify;

use super::split_arguments;
use crate::engine::{Problem, Session};
use crate::formats::native::Printer;
use crate::interp::{self, Limits};
use crate::ir::{Block, Func};

/// Each moment is found by running to it, so a run is followed only this far.
const FUEL: u64 = 20_000_000;
/// How much of the output is shown, in bytes from its end.
const SHOWN_OUTPUT: usize = 4 << 10;

#[derive(Debug, Serialize, Tsify)]
pub struct Moment {
    /// How many lines have run.
    pub tick: u32,
    /// The ticks at which the run last entered a block before this moment, and next does after it.
    pub previous_block: u32,
    pub next_block: Option<u32>,
    /// Absent once the run is over.
    pub next: Option<NextLine>,
    /// How often each block has been entered so far.
    pub counts: Vec<BlockCount>,
    /// Its end, if it is long.
    pub output: String,
    pub result: Option<String>,
    pub stop: Option<Problem>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct NextLine {
    pub function: String,
    pub block: String,
    /// As [`Line::inst`](crate::engine::Line::inst) has it.
    pub inst: u32,
    pub text: String,
    /// The innermost of the calls that wait for this one, and how many there are.
    pub callers: Vec<String>,
    pub depth: u32,
    /// Names and what they hold, the latest to be defined first.
    pub values: Vec<(String, String)>,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct BlockCount {
    pub function: String,
    pub block: String,
    pub count: u32,
}

impl Session {
    /// The run once `tick` lines have run, or else at its end.
    pub fn moment(
        &mut self,
        step: u32,
        arguments: Option<&str>,
        tick: Option<u32>,
    ) -> Result<Moment, String> {
        let invocation = self.invocation(split_arguments(arguments).as_deref())?;
        let module = self.history.seek(self.history.settled(step));
        let limits = Limits { fuel: invocation.fuel.min(FUEL), ..self.limits };
        let (outcome, watch) = interp::watch(module, invocation.entry, &invocation.inputs, limits, tick);
        let block_name = |func: Func, block: Block| module.names.show(module[func][block].name).to_string();
        let output =
            &outcome.output[..watch.pause.as_ref().map_or(outcome.output.len(), |pause| pause.printed)];
        let next = watch.pause.map(|pause| {
            let func = &module[pause.func];
            let named = |(value, held)| (module.names.show(func.values[value].name).to_string(), held);
            NextLine {
                function: module.func_name(pause.func),
                block: block_name(pause.func, pause.block),
                inst: pause.line.as_u32(),
                text: Printer::new(module, pause.func).instruction(pause.line),
                callers: pause.callers.iter().map(|&caller| module.func_name(caller)).collect(),
                depth: pause.depth,
                values: pause.values.into_iter().map(named).collect(),
            }
        });
        let counts = watch.counts.into_iter().map(|((func, block), count)| BlockCount {
            function: module.func_name(func),
            block: block_name(func, block),
            count,
        });
        Ok(Moment {
            tick: tick.unwrap_or(u32::MAX).min(watch.ticks),
            previous_block: watch.previous_block,
            next_block: watch.next_block,
            counts: counts.collect(),
            output: output[output.floor_char_boundary(output.len().saturating_sub(SHOWN_OUTPUT))..].into(),
            result: outcome.result.filter(|_| next.is_none()),
            stop: outcome.stop.filter(|_| next.is_none()).map(|stop| self.source.problem(&stop.diagnostic)),
            next,
        })
    }
}
