//! Steps through the analyses that the other passes stand on. It changes nothing.

use crate::analysis::{Cfg, Dominators, FrontierEvent, Frontiers, IdomEvent, LoopEvent, Loops};
use crate::facts;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Fact, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "dominators",
    summary: "Steps through reverse postorder, immediate dominators, dominance frontiers and natural loops.",
    idle: "It only analyses, so its steps are all analysis steps.",
    helped_by: &[],
    lens: None,
    options: &[],
    rules: &[&ORDER, &UNREACHED, &ONLY_WAY, &MEET, &REVISE, &SETTLED, &FRONTIER, &LOOP, &IRREDUCIBLE],
    run: &[Work::EachFunction(run)],
};

const IDOM: &str = "immediate dominator";

const ORDER: Rule =
    Rule::analysis("order", "{block} is number {number} in reverse postorder, the order of each round.")
        .sets("{block}", "order", "{number}");
const UNREACHED: Rule = Rule::analysis(
    "unreached",
    "No path from the entry reaches {block}, so it stays out of the dominator tree.",
)
.sets("{block}", "order", "unreachable");
const ONLY_WAY: Rule = Rule::analysis(
    "only-way",
    "So far the only way into {block} is from {pred}, so {pred} becomes its immediate dominator.",
)
.sets("{block}", IDOM, "{pred}");
const MEET: Rule = Rule::analysis(
    "meet",
    "{block} is entered from {preds}. Climbing the tree from them first meets at {idom}, \
     which becomes its immediate dominator.",
)
.sets("{block}", IDOM, "{idom}");
const REVISE: Rule = Rule::analysis(
    "revise",
    "{block} is entered from {preds}, which now first meet at {idom}, so {idom} replaces {before} \
     as its immediate dominator.",
)
.sets("{block}", IDOM, "{idom}");
const SETTLED: Rule =
    Rule::analysis("settled", "Round {round} changed nothing, so the dominator tree is final.");
const FRONTIER: Rule = Rule::analysis(
    "frontier",
    "{block} dominates the start of the edge {edge} but does not strictly dominate its end, \
     so {join} is in its frontier.",
)
.adds("{block}", "frontier", "{join}");
const LOOP: Rule = Rule::analysis(
    "loop",
    "{header} dominates the start of {edges}, so it heads a natural loop, which holds {members} \
     (an inner loop is named by its header).",
)
.sets("{header}", "loop", "{members}");
const IRREDUCIBLE: Rule = Rule::analysis(
    "irreducible",
    "The edge {edge} closes a cycle, but its end does not dominate its start. The cycle has another way in, \
     so it is no natural loop.",
);

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let (func, _, mut notes) = editor.observe();
    let cfg = Cfg::new(func);
    for (index, &block) in cfg.rpo().iter().enumerate() {
        notes.note(&ORDER, facts![block, index + 1]);
    }
    for block in func.blocks().filter(|&block| !cfg.is_reachable(block)) {
        notes.note(&UNREACHED, facts![block]);
    }
    let blocks = |blocks: &[_]| Fact::list::<crate::ir::Block>(blocks.iter().copied());
    let dominators = Dominators::observed(&cfg, |event| match event {
        IdomEvent::Set { block, idom, preds, before: Some(before) } => {
            notes.note(&REVISE, facts![block, blocks(preds), idom, before]);
        }
        IdomEvent::Set { block, preds: &[pred], .. } => notes.note(&ONLY_WAY, facts![block, pred]),
        IdomEvent::Set { block, idom, preds, .. } => notes.note(&MEET, facts![block, blocks(preds), idom]),
        IdomEvent::Settled { round } => notes.note(&SETTLED, facts![round]),
    });
    Frontiers::observed(&cfg, &dominators, |FrontierEvent { block, pred, join }| {
        notes.note(&FRONTIER, facts![block, Fact::Edge(pred, join), join]);
    });
    Loops::observed(&cfg, &dominators, |event| match event {
        LoopEvent::Natural { header, latches, members } => {
            let edges = Fact::list(latches.iter().map(|&latch| Fact::Edge(latch, header)));
            notes.note(&LOOP, facts![header, edges, blocks(members)]);
        }
        LoopEvent::Irreducible { from, to } => notes.note(&IRREDUCIBLE, [Fact::Edge(from, to)]),
    });
    Ok(())
}
