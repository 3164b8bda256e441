//! The program's size, and the instructions that it executes, along the timeline.

use serde::Serialize;
use tsify::Tsify;

use super::split_arguments;
use crate::engine::{Session, Show};
use crate::interp::Cause;

const MOST_SAMPLES: u32 = 200;
/// For all runs together. A run also pays for compiling, at about this many instructions for each that it compiles.
const FUEL: u64 = 200_000_000;
const COMPILING: u64 = 200;

#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Sample {
    pub rank: u32,
    pub size: u32,
    /// Absent where the run does not end well, or was left out to save time.
    pub executed: Option<u64>,
}

impl Session {
    /// From the input to the last shown step. A long timeline is sampled evenly, and a long run more thinly still.
    pub fn chart(&mut self, show: &Show, arguments: Option<&str>) -> Vec<Sample> {
        let count = self.shown(show).len() as u32;
        let gaps = count.min(MOST_SAMPLES);
        let invocation = self.invocation(split_arguments(arguments).as_deref()).ok();
        let cost =
            invocation.as_ref().map_or(0, |invocation| self.input_outcome(invocation).counters.executed);
        let stride = (u64::from(gaps) * (cost + COMPILING * u64::from(self.size(0)))).div_ceil(FUEL).max(1);
        let sample = |index: u32| {
            let rank = (u64::from(index) * u64::from(count) / u64::from(gaps.max(1))) as u32;
            let step = self.step_of_rank(show, rank);
            let runs = invocation.as_ref().filter(|_| u64::from(index) % stride == 0 || index == gaps);
            let ended = runs
                .map(|invocation| self.compare_at(step, invocation).1)
                .filter(|outcome| outcome.stop.as_ref().is_none_or(|stop| stop.cause == Cause::Leak));
            Sample { rank, size: self.size(step), executed: ended.map(|outcome| outcome.counters.executed) }
        };
        (0..=gaps).map(sample).collect()
    }
}
