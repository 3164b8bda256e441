//! Steps through post-dominators and control dependence: the work of `dominators`, on the reversed CFG.

use crate::analysis::{Cfg, Dominators, FrontierEvent, Frontiers, IdomEvent};
use crate::facts;
use crate::ir::Block;
use crate::passes::dataflow::ONLY_ANALYSES;
use crate::passes::{Lens, Options, Pass, Work};
use crate::trace::{Cell, Editor, Fact, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "post-dominators",
    summary: "Steps through immediate post-dominators, and the branches that decide whether each block runs.",
    idle: ONLY_ANALYSES,
    helped_by: &[],
    lens: Some(Lens::PostDominators),
    options: &[],
    rules: &[&EXITS, &ENDLESS, &ONLY_WAY, &MEET, &SETTLED, &DEPENDS],
    run: &[Work::EachFunction(run)],
};

const TABLE: &str = "Post-dominators and control dependence";
const FINDS: &[Cell] = &[Cell::sets("{block}", "post-dominator", "{next}").drawn("")];

const EXITS: Rule =
    Rule::analysis("exits", "{block} leaves the function, so its immediate post-dominator is {next}.")
        .fills(TABLE, FINDS);
const ENDLESS: Rule = Rule::analysis(
    "endless",
    "No path from {block} leaves the function. It is given an edge out, so its immediate post-dominator is {next}.",
)
.fills(TABLE, FINDS);
const ONLY_WAY: Rule = Rule::analysis(
    "only-way",
    "So far the only way out of {block} is to {next}, so that becomes its immediate post-dominator.",
)
.fills(TABLE, FINDS);
const MEET: Rule = Rule::analysis(
    "meet",
    "{block} goes on to {successors}. Climbing the tree from them first meets at {next}, \
     which becomes its immediate post-dominator.",
)
.fills(TABLE, FINDS);
const SETTLED: Rule =
    Rule::analysis("settled", "Round {round} changed nothing, so the post-dominator tree is final.");
const DEPENDS: Rule = Rule::analysis(
    "depends",
    "{block} post-dominates the end of the edge {edge} but does not strictly post-dominate its start, \
     so it is control dependent on {branch}.",
)
.fills(TABLE, &[Cell::adds("{block}", "depends on", "{branch}").drawn("")]);

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let (func, _, mut notes) = editor.observe();
    let reversed = Cfg::new(func).reversed(func);
    let exit = reversed.rpo()[0];
    let name = |block: Block| if block == exit { "the function's end".into() } else { Fact::Block(block) };
    let tree = Dominators::observed(&reversed, |event| match event {
        IdomEvent::Set { block, preds, .. } if preds.contains(&exit) => {
            notes.note(
                if func.edges(block).is_empty() { &EXITS } else { &ENDLESS },
                facts![block, name(exit)],
            );
        }
        IdomEvent::Set { block, preds: &[next], .. } => notes.note(&ONLY_WAY, facts![block, next]),
        IdomEvent::Set { block, idom, preds, .. } => {
            notes.note(&MEET, facts![block, Fact::list(preds.iter().copied()), name(idom)]);
        }
        IdomEvent::Settled { round } => notes.note(&SETTLED, facts![round]),
    });
    Frontiers::observed(&reversed, &tree, |FrontierEvent { block, pred, join }| {
        notes.note(&DEPENDS, facts![block, Fact::Edge(join, pred), join]);
    });
    Ok(())
}
