//! What a user asks of a trace beyond its steps, and the experiments on it. Each file holds one kind, with its answer.

mod biography;
mod chart;
mod contrast;
mod execution;
mod grading;
mod nearby;
mod search;
mod target;
mod testing;
mod vetoes;

pub use biography::{Biography, Subject};
pub use chart::Sample;
pub use contrast::Contrast;
pub use execution::Moment;
pub use grading::{Grade, Judgement};
pub use search::Listed;
pub(super) use search::Search;
pub use testing::TestReport;
pub use vetoes::{StageVeto, Waiver};

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Session;
use crate::passes::Stage;

/// The questions that a link holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct Inquiry {
    /// The open tool, by the page's own name.
    pub tool: Option<String>,
    pub subject: Option<Subject>,
    /// How many lines of the run have been stepped through. Absent at its end.
    pub tick: Option<u32>,
    /// The pipeline that this one is compared with.
    pub rival: Option<Vec<Stage>>,
    /// The text of the program to grade.
    pub candidate: Option<String>,
    pub chart: bool,
    /// The list of passes folds away those that did nothing.
    pub fold_idle: bool,
}

impl Inquiry {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Session {
    /// How many instructions the program has at a step, counted as a run counts them.
    fn size(&mut self, step: u32) -> u32 {
        let module = self.history.seek(step);
        let funcs = module.funcs().map(|func| &module[func]);
        funcs.map(|func| func.all_insts().map(|inst| func.cost(inst)).sum::<u32>()).sum()
    }
}

pub fn split_arguments(arguments: Option<&str>) -> Option<Vec<&str>> {
    arguments.map(|text| text.split_whitespace().collect())
}
