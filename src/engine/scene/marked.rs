//! What the analysis of `cps` has marked.

use crate::engine::tables::is_about_function;
use crate::passes::MARKED;
use crate::trace::{Fact, History, Step};

/// The functions, or one function's blocks, that the steps up to this one have marked, so that the marks are
/// seen to spread.
pub fn marked_so_far(history: &History, current: u32) -> Fact {
    let (now, steps) = (history.step(current), (history.run_of(current).steps().start..=current).rev());
    let marks_block = |step: Step| step.rule.cell.as_ref().is_some_and(|cell| cell.column == MARKED);
    let marking = steps.map(|number| history.step(number)).take_while(|&step| match is_about_function(now) {
        true => is_about_function(step),
        false => marks_block(step) && step.func == now.func,
    });
    Fact::list(marking.map(|step| step.facts[0].clone()))
}
