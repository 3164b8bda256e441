//! Aggressive dead code elimination, after Cytron et al.: a branch too is dead until something live depends on it.
//! So whole loops and conditionals go, where `dce` would keep their tests.
//!
//! ```text
//! head(i: i64):
//!     br lt(i, n), head(add(i, 1)), done    =>    head:
//!                                                     jump done
//! ```

use std::collections::VecDeque;

use cranelift_entity::{EntitySet, SecondaryMap};

use super::dce::{self, Needs, Node};
use crate::analysis::{Cfg, PostDominators};
use crate::facts;
use crate::ir::*;
use crate::passes::control::branches::{self, UNREACHABLE};
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Fact, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "adce",
    summary: "Removes what no effect depends on, by data or by control: branches and whole loops too.",
    idle: "Some effect depends on every instruction and every branch.",
    helped_by: &["ssa", "sccp", "dead-stores", "inline"],
    lens: None,
    options: &[],
    rules: &[
        &HAS_EFFECT,
        &ENDLESS,
        &FEEDS,
        &DECIDES,
        &CHOOSES,
        &DEAD_BRANCH,
        &DEAD_CALL,
        &UNREACHABLE,
        &dce::UNUSED,
        &dce::NOP,
        &dce::UNREAD_VAR,
        &dce::UNUSED_PHI,
        &dce::CYCLE,
        &dce::UNREAD_OBJECT,
    ],
    run: &[Work::EachFunction(run)],
};

const LIVE: &str = "live because";
const HAS_EFFECT: Rule =
    Rule::analysis("has-effect", "{inst} has an effect or leaves the function, so it is live.")
        .sets("{inst}", LIVE, "it acts");
const ENDLESS: Rule = Rule::analysis(
    "endless",
    "{branch} can lead into a loop that has no way out, so it is live.",
)
.sets("{branch}", LIVE, "it may never end");
const FEEDS: Rule = Rule::analysis(
    "feeds",
    "{giver} gives {user} a value, and that is live, so it is live too.",
)
.sets("{giver}", LIVE, "{user} needs it");
const DECIDES: Rule =
    Rule::analysis("decides", "{branch} decides whether {block} runs, and that matters, so it is live.")
        .sets("{branch}", LIVE, "it controls {block}");
const CHOOSES: Rule = Rule::analysis("chooses", "{branch} has an edge to the live φ {phi}, so it is live.")
    .sets("{branch}", LIVE, "it chooses {phi}");
const DEAD_BRANCH: Rule = Rule::rewrite(
    "dead-branch",
    "Nothing live depends on the way that {branch} goes, so it becomes a jump to {target}, the shortest way out.",
);
const DEAD_CALL: Rule =
    Rule::rewrite("dead-call", "Nothing live needs {call}, and {callee} has no effect, so the call goes.");

fn run(editor: &mut Editor, _: &Options) -> Flow {
    branches::remove_unreachable(editor)?;
    let cfg = Cfg::new(editor.func());
    let distances = distances_to_exit(editor.func(), &cfg);
    let live = mark(editor, &cfg, &distances);
    let func = editor.func();
    let is_left_to_us = |inst: &InstData| is_branch(inst) || matches!(inst.op, Op::Call(_));
    let dead: Vec<Inst> =
        func.all_insts().filter(|&inst| is_left_to_us(&func[inst]) && !live.contains(inst)).collect();
    if dead.is_empty() {
        return dce::sweep_function(editor);
    }
    // Until it is swept, dead code may run where its branch no longer guards it.
    editor.group(|editor| {
        for inst in dead {
            let data = editor.func()[inst].clone();
            if let Op::Call(callee) = data.op {
                editor.rewrite(&DEAD_CALL, facts![inst, callee], |edit| edit.discard(inst))?;
            } else if let Some(shortest) = data.edges.iter().min_by_key(|edge| distances[edge.to]) {
                let jump = InstData::jump(shortest.clone(), data.span);
                editor.rewrite(&DEAD_BRANCH, facts![inst, shortest.to], |edit| edit.replace(inst, jump))?;
            }
        }
        branches::remove_unreachable(editor)?;
        dce::sweep_function(editor)
    })
}

fn is_branch(inst: &InstData) -> bool {
    matches!(inst.op, Op::Br | Op::Switch | Op::Case)
}

/// In edges. `None` for a block from which no path leaves the function.
fn distances_to_exit(func: &Function, cfg: &Cfg) -> SecondaryMap<Block, Option<u32>> {
    let mut distances = SecondaryMap::new();
    let exits = func.blocks().filter(|&block| func.edges(block).is_empty());
    let mut pending: VecDeque<(Block, u32)> = exits.map(|exit| (exit, 0)).collect();
    while let Some((block, distance)) = pending.pop_front() {
        if Option::is_none(&distances[block]) {
            distances[block] = Some(distance);
            pending.extend(cfg.preds(block).map(|pred| (pred, distance + 1)));
        }
    }
    distances
}

/// Returns the live instructions.
fn mark(editor: &mut Editor, cfg: &Cfg, distances: &SecondaryMap<Block, Option<u32>>) -> EntitySet<Inst> {
    let effects = editor.effects();
    let (func, uses, mut notes) = editor.observe();
    let unread = dce::unread_writes(func, uses);
    let (needs, controls) = (Needs::new(func), PostDominators::new(func, cfg).control_dependence());
    // Each with its rule, and what made it live.
    let mut pending: VecDeque<(Node, &Rule, Option<Fact>)> = VecDeque::new();
    for inst in func.all_insts() {
        let data = &func[inst];
        let is_harmless = data.op.is_jump()
            || unread.contains(inst)
            || matches!(data.op, Op::Call(callee) if effects.of(callee).is_pure());
        if is_branch(data) && data.edges.iter().any(|edge| distances[edge.to].is_none()) {
            pending.push_back((Node::Inst(inst), &ENDLESS, None));
        } else if data.op.info().effect == Effect::Acts && !is_branch(data) && !is_harmless {
            pending.push_back((Node::Inst(inst), &HAS_EFFECT, None));
        }
    }
    let (mut live, mut live_merges, mut live_blocks) = (EntitySet::new(), EntitySet::new(), EntitySet::new());
    while let Some((node, rule, cause)) = pending.pop_front() {
        let matter: Vec<Block> = match node {
            Node::Inst(inst) if live.insert(inst) => func.block_of(inst).into_iter().collect(),
            Node::Merge(merge) if live_merges.insert(merge) => {
                func.defining_block(merge).into_iter().flat_map(|join| cfg.preds(join)).collect()
            }
            _ => continue,
        };
        notes.note(rule, [node.into()].into_iter().chain(cause));
        needs.of(node, |needed| pending.push_back((needed, &FEEDS, Some(node.into()))));
        for block in matter {
            let exit = func.terminator(block);
            if matches!(node, Node::Merge(_)) && is_branch(&func[exit]) {
                pending.push_back((Node::Inst(exit), &CHOOSES, Some(node.into())));
            }
            if live_blocks.insert(block) {
                let deciders = controls.of(block).iter();
                let branches =
                    deciders.map(|&decider| func.terminator(decider)).filter(|&exit| is_branch(&func[exit]));
                pending.extend(branches.map(|branch| (Node::Inst(branch), &DECIDES, Some(block.into()))));
            }
        }
    }
    live
}
