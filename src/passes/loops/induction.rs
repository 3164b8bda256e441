//! Steps through the induction variables of each loop, and the tests that count its trips. It changes nothing.

use crate::analysis::{Inductions, Nest};
use crate::facts;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Fact, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "induction",
    summary: "Steps through each loop's basic and derived induction variables, and how many trips it makes.",
    idle: "It only analyses, so its steps are all analysis steps.",
    helped_by: &["ssa", "licm"],
    lens: None,
    options: &[],
    rules: &[&BASIC, &START, &NOT_BASIC, &DERIVED, &COUNTED, &COUNTS],
    run: &[Work::EachFunction(run)],
};

const GROWS: &str = "grows by";
const PASSES: &str = "its test passes";

const BASIC: Rule = Rule::analysis(
    "basic",
    "Every way back to {header} adds the invariant {stride} to {phi}, so that is a basic induction variable.",
)
.sets("{phi}", GROWS, "{stride}");
const START: Rule =
    Rule::analysis("start", "{phi} enters the loop as {start}.").sets("{phi}", "starts at", "{start}");
const NOT_BASIC: Rule = Rule::analysis(
    "not-basic",
    "The ways back to {header} do not all add one invariant to {phi}, so that is no induction variable.",
)
.sets("{phi}", GROWS, "no fixed amount");
const DERIVED: Rule = Rule::analysis(
    "derived",
    "{inst} is linear in induction variables, with invariant factors, so {value} is a derived one, which grows by {stride}.",
)
.sets("{value}", GROWS, "{stride}");
const COUNTED: Rule = Rule::analysis(
    "counted",
    "{test} compares {phi} with an invariant on every trip, and keeps the loop going {passes} times.",
)
.sets("{phi}", PASSES, "{passes} times");
const COUNTS: Rule = Rule::analysis(
    "counts",
    "{test} compares {phi} with an invariant on every trip, but no formula is known for how often that keeps the loop going.",
)
.sets("{phi}", PASSES, "unknown");

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let (func, _, mut notes) = editor.observe();
    let Some(nest) = Nest::if_cyclic(func) else { return Ok(()) };
    let inductions = Inductions::all(func, &nest);
    for (&block, the_loop) in nest.order.iter().filter_map(|block| Some((block, nest.innermost(*block)?))) {
        let stride =
            |value| inductions.of(the_loop, value).map(|found| Fact::Product(found.stride[..].into()));
        for &phi in func[block].params.iter().filter(|_| block == the_loop.header) {
            let Some(stride) = stride(phi.into()) else {
                notes.note(&NOT_BASIC, facts![block, phi]);
                continue;
            };
            notes.note(&BASIC, facts![block, stride, phi]);
            inductions
                .start(func, the_loop, phi)
                .into_iter()
                .for_each(|start| notes.note(&START, facts![phi, start]));
        }
        for (inst, value) in func.insts(block).filter_map(|inst| Some((inst, func[inst].result()?))) {
            stride(value.into())
                .into_iter()
                .for_each(|stride| notes.note(&DERIVED, facts![inst, value, stride]));
        }
    }
    for the_loop in &nest.loops {
        for counter in inductions.counters(func, the_loop) {
            match inductions.passes_as_sum(func, the_loop, &counter) {
                Some(passes) => notes.note(&COUNTED, facts![counter.test, counter.basic, passes]),
                None => notes.note(&COUNTS, facts![counter.test, counter.basic]),
            }
        }
    }
    Ok(())
}
