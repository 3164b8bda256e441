//! Out of SSA: each φ becomes a var, which the edges into its block assign.
//!
//! ```text
//!     jump head(0)                        i = 0
//! head(i: i64):                       head:
//!     next = add(i, 1)         =>         i = add(i, 1)
//!     br c, head(next), done              br c, head, done
//! ```
//!
//! Critical edges are split first, so that every edge has a place for its copies. Coalescing then removes the
//! copies that it can, and a split that is left empty is undone.

mod coalesce;
mod parallel;

use parallel::Order;

use crate::analysis::Cfg;
use crate::facts;
use crate::ir::*;
use crate::passes::control::simplify_cfg::{BYPASS, bypass};
use crate::passes::loops::surgery::block_named_after;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "out-of-ssa",
    summary: "Turns each φ into a var and copies on its edges, and then coalesces the copies away where it can.",
    idle: "There is no φ.",
    helped_by: &["ssa"],
    lens: None,
    options: &[
        Setting::switch("coalesce", "Give both sides of a copy one var, if they are never live together."),
        Setting::safety(
            "parallel-copy",
            "The φs of a block all read their arguments before any is assigned.",
        ),
    ],
    rules: &[
        &SPLIT,
        &TO_VARS,
        &COPIES,
        &CYCLE,
        &IN_TURN,
        &coalesce::COALESCE,
        &coalesce::SELF_COPY,
        &coalesce::INTERFERE,
        &BYPASS,
    ],
    run: &[Work::EachFunction(run)],
};

const SPLIT: Rule = Rule::rewrite(
    "split-edge",
    "The edge {edge} is critical: at either end, other edges would run its copies too. So it gets a block of its own.",
);
const TO_VARS: Rule = Rule::rewrite(
    "phis-to-vars",
    "{block} gives up its φs. Vars take the place of {phis}, and each edge into it must now assign them.",
);
const COPIES: Rule = Rule::rewrite(
    "parallel-copy",
    "The edge {edge} assigns {vars} by copies, in an order that overwrites no var before it is read.",
);
const CYCLE: Rule = Rule::rewrite(
    "copy-cycle",
    "The edge {edge} assigns {vars} at once. The copies form a cycle, so a temporary first saves {saved}.",
);
const IN_TURN: Rule = Rule::rewrite(
    "in-turn",
    "The edge {edge} assigns {vars} one after another, even if a later copy needs what an earlier one overwrites.",
);

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let func = editor.func();
    let joins: Vec<Block> = func.blocks().filter(|&block| !func[block].params.is_empty()).collect();
    let (mut splits, mut copies) = (Vec::new(), Vec::new());
    for &join in &joins {
        for (branch, index) in editor.edges_into(join) {
            if is_critical(editor.func(), branch, index) {
                let edge = Fact::Edge(home(editor.func(), branch), join);
                editor.offer(&SPLIT, [edge], |edit| splits.push(split_edge(edit, branch, index)))?;
            }
        }
        if !editor.edges_into(join).any(|(branch, index)| is_critical(editor.func(), branch, index)) {
            editor
                .attempt(|editor| editor.group(|editor| remove_phis(editor, join, options, &mut copies)))?;
        }
    }
    if options.is_on("coalesce") && !copies.is_empty() {
        coalesce::run(editor, &Cfg::new(editor.func()), copies)?;
    }
    splits.into_iter().try_for_each(|split| bypass(editor, split))
}

fn home(func: &Function, inst: Inst) -> Block {
    func.block_of(inst).expect("the instruction is in a block")
}

/// A block whose only edge passes its own values never runs, but copies at its top would read those too early.
fn is_critical(func: &Function, branch: Inst, index: u32) -> bool {
    let Edge { to, args } = &func[branch].edges[index as usize];
    let is_own = |arg: &Operand| arg.value().is_some_and(|value| func.defining_block(value) == Some(*to));
    !func[branch].op.is_jump() && (func[*to].edges_in > 1 || args.iter().any(is_own))
}

/// Puts a block on an edge, after the edge's source. The block passes the edge's arguments on.
pub fn split_edge(edit: &mut Rewrite, branch: Inst, index: u32) -> Block {
    let (func, from) = (edit.func(), home(edit.func(), branch));
    let (edge, span, next) =
        (func[branch].edges[index as usize].clone(), func[branch].span, func.next_block(from));
    let split = block_named_after(edit, "to", edge.to, next);
    edit.insert(split, None, InstData::jump(edge, span));
    edit.set_edge(branch, index, Edge::bare(split));
    split
}

/// No edge into the block is critical.
fn remove_phis(editor: &mut Editor, join: Block, options: &Options, copies: &mut Vec<Inst>) -> Flow {
    let phis = editor.func()[join].params.clone();
    let (mut vars, mut edges) = (Vec::new(), Vec::new());
    editor.rewrite(&TO_VARS, facts![join, Fact::list(phis.iter().copied())], |edit| {
        vars.extend(phis.iter().map(|&phi| named(edit, phi)));
        let passed = |(jump, index): (Inst, u32)| (jump, edit.func()[jump].list(Some(index)).to_vec());
        edges.extend(edit.edges_into(join).map(passed));
        phis.iter().rev().for_each(|&phi| edit.remove_param(phi));
        vars.iter().for_each(|&var| edit.set_def(var, Def::Var));
    })?;
    for (jump, args) in edges {
        let moves: Vec<_> = vars.iter().copied().zip(args).filter(|&(var, arg)| arg != var.into()).collect();
        if moves.is_empty() {
            continue;
        }
        let (func, at_once) = (editor.func(), options.is_on("parallel-copy"));
        let order =
            if at_once { parallel::order(&moves) } else { Order { saved: Vec::new(), moves: moves.clone() } };
        let before = if func[jump].op.is_jump() { jump } else { func.first_inst(join).unwrap_or(jump) };
        let saved = (!order.saved.is_empty()).then(|| Fact::list(order.saved.iter().copied()));
        let rule = if saved.is_some() {
            &CYCLE
        } else if at_once {
            &COPIES
        } else {
            &IN_TURN
        };
        let facts = [Fact::Edge(home(func, jump), join), Fact::list(moves.iter().map(|&(var, _)| var))];
        editor.rewrite(rule, facts.into_iter().chain(saved), |edit| {
            copies.extend(order.insert(edit, before))
        })?;
    }
    Ok(())
}

/// The φ, or a stand-in if it has no name: a var needs one.
fn named(edit: &mut Rewrite, phi: Value) -> Value {
    let data = edit.func()[phi].clone();
    if !data.anonymous {
        return phi;
    }
    let var = edit.new_value(&ValueData { anonymous: false, ..data }, data.ty);
    edit.replace_uses(phi, var.into());
    var
}
