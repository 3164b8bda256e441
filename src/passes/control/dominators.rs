//! Steps through the analyses that the other passes stand on. It changes nothing.

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;

use crate::analysis::{Cfg, Dominators, FrontierEvent, Frontiers, IdomEvent, LoopEvent, Loops};
use crate::facts;
use crate::ir::Block;
use crate::passes::dataflow::{MOST_BLOCKS, ONLY_ANALYSES};
use crate::passes::{Options, Pass, Work};
use crate::trace::{Cell, Editor, Fact, Flow, Notes, Rule};

pub const PASS: Pass = Pass {
    name: "dominators",
    summary: "Steps through reverse postorder, immediate dominators, dominance frontiers and natural loops.",
    idle: ONLY_ANALYSES,
    helped_by: &[],
    lens: None,
    options: &[],
    rules: &[
        &ORDER,
        &UNREACHED,
        &ONLY_WAY,
        &MEET,
        &REVISE,
        &SETTLED,
        &FRONTIER,
        &LOOP,
        &IRREDUCIBLE,
        &INSIDE,
        &WHOLE_LOOP,
    ],
    run: &[Work::EachFunction(run)],
};

const TABLE: &str = "Dominator tree, frontiers and loops";
const IDOM: &str = "immediate dominator";

const ORDER: Rule =
    Rule::analysis("order", "{block} is number {number} in reverse postorder, the order of each round.")
        .fills(TABLE, &[Cell::sets("{block}", "order", "{number}").drawn("")]);
const UNREACHED: Rule = Rule::analysis(
    "unreached",
    "No path from the entry reaches {block}, so it stays out of the dominator tree.",
)
.fills(TABLE, &[Cell::sets("{block}", "order", "unreachable").drawn("")]);
const ONLY_WAY: Rule = Rule::analysis(
    "only-way",
    "So far the only way into {block} is from {pred}, so {pred} becomes its immediate dominator.",
)
.fills(TABLE, &[Cell::sets("{block}", IDOM, "{pred}").drawn("")]);
const MEET: Rule = Rule::analysis(
    "meet",
    "{block} is entered from {preds}. Climbing the tree from them first meets at {idom}, \
     which becomes its immediate dominator.",
)
.fills(TABLE, &[Cell::sets("{block}", IDOM, "{idom}").drawn("")]);
const REVISE: Rule = Rule::analysis(
    "revise",
    "{block} is entered from {preds}, which now first meet at {idom}, so {idom} replaces {before} \
     as its immediate dominator.",
)
.fills(TABLE, &[Cell::sets("{block}", IDOM, "{idom}").drawn("")]);
const SETTLED: Rule =
    Rule::analysis("settled", "Round {round} changed nothing, so the dominator tree is final.");
const FRONTIER: Rule = Rule::analysis(
    "frontier",
    "{block} dominates the start of the edge {edge} but does not strictly dominate its end, \
     so {join} is in its frontier.",
)
.fills(TABLE, &[Cell::adds("{block}", "frontier", "{join}").drawn("")]);
const LOOP: Rule = Rule::analysis(
    "loop",
    "{header} dominates the start of {edges}, so it heads a natural loop, which holds {members} \
     (an inner loop is named by its header).",
)
.fills(TABLE, &[Cell::sets("{header}", "loop", "{members}").drawn("")]);
const IRREDUCIBLE: Rule = Rule::analysis(
    "irreducible",
    "The edge {edge} closes a cycle, but its end does not dominate its start. The cycle has another way in, \
     so it is no natural loop.",
);

const INSIDE: Rule = Rule::analysis(
    "inside",
    "{header} is in the loop of {outer}, so its own loop nests there, at depth {depth}.",
)
.fills(TABLE, &[Cell::sets("{header}", "nests in", "{outer}").drawn("")]);
const WHOLE_LOOP: Rule =
    Rule::analysis("whole-loop", "With the loops inside it, the loop of {header} holds {members}.")
        .fills(TABLE, &[Cell::sets("{header}", "loop", "{members}").drawn("")]);

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let (func, _, mut notes) = editor.observe();
    let cfg = Cfg::new(func);
    for (index, &block) in cfg.rpo().iter().enumerate() {
        notes.note(&ORDER, facts![block, index + 1]);
    }
    for block in func.blocks().filter(|&block| !cfg.is_reachable(block)) {
        notes.note(&UNREACHED, facts![block]);
    }
    let blocks = |blocks: &[_]| Fact::list::<Block>(blocks.iter().copied());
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
    let loops = Loops::observed(&cfg, &dominators, |event| match event {
        LoopEvent::Natural { header, latches, members } => {
            let edges = Fact::list(latches.iter().map(|&latch| Fact::Edge(latch, header)));
            notes.note(&LOOP, facts![header, edges, blocks(members)]);
        }
        LoopEvent::Irreducible { from, to } => notes.note(&IRREDUCIBLE, [Fact::Edge(from, to)]),
    });
    tell_nesting(&cfg, &loops, &mut notes);
    Ok(())
}

fn tell_nesting(cfg: &Cfg, loops: &Loops, notes: &mut Notes) {
    let mut depths: SecondaryMap<Block, usize> = SecondaryMap::with_default(1);
    let mut outers = IndexSet::new();
    for &header in cfg.rpo().iter().filter(|&&block| loops.is_header(block)) {
        if let Some(outer) = loops.around(header).nth(1) {
            depths[header] = depths[outer] + 1;
            notes.note(&INSIDE, facts![header, outer, depths[header]]);
            outers.insert(outer);
        }
    }
    for header in outers.into_iter().filter(|_| cfg.rpo().len() <= MOST_BLOCKS) {
        let members = cfg.rpo().iter().filter(|&&block| loops.around(block).any(|around| around == header));
        notes.note(&WHOLE_LOOP, facts![header, Fact::list(members.copied())]);
    }
}
