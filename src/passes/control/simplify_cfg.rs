//! CFG clean-up: decided branches, unreachable blocks, straight chains and blocks that only jump.
//!
//! ```text
//! a:  jump b(1)              a:  print(1)
//! b(x: i64):           =>        ret
//!     print(x)
//!     ret
//! ```

use rustc_hash::FxHashMap;

use super::branches::{self, CONSTANT_BRANCH, KNOWN_CTOR, UNREACHABLE};
use crate::analysis::Cfg;
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "simplify-cfg",
    summary: "Turns decided branches into jumps, removes unreachable and empty blocks, and merges chains.",
    idle: "No branch is decided, no block is unreachable, and none can be merged or bypassed.",
    helped_by: &["fold", "sccp", "dce", "copy-prop"],
    lens: None,
    options: &[],
    rules: &[&CONSTANT_BRANCH, &KNOWN_CTOR, &UNREACHABLE, &SAME_WAY, &MERGE, &BYPASS, &PARAM_IN_USE],
    run: &[Work::EachFunction(run)],
};

const SAME_WAY: Rule = Rule::rewrite(
    "same-way",
    "Every edge of {branch} goes to {target} with the same arguments, so it becomes a jump.",
);
const MERGE: Rule = Rule::rewrite(
    "merge",
    "The only way into {block} is the jump that ends {pred}, so it becomes part of {pred}.",
);
pub const BYPASS: Rule = Rule::rewrite(
    "bypass",
    "{block} does nothing but jump to {target}, so the edges into it go straight there.",
);
pub const PARAM_IN_USE: Rule = Rule::remark(
    "param-in-use",
    "{block} does nothing but jump, yet it stays: later code uses its parameter {param}.",
);

/// A merge can decide a branch, which frees the next merge. The bound keeps such chains from being
/// quadratic; `sccp` resolves them at once.
const MOST_SWEEPS: usize = 8;

fn run(editor: &mut Editor, _: &Options) -> Flow {
    for _ in 0..MOST_SWEEPS {
        branches::prune(editor)?;
        let cfg = Cfg::new(editor.func());
        let before = editor.rewrites();
        // In these two orders, an instruction or an edge moves once however long the chain is.
        for &block in cfg.rpo() {
            while editor.func().has_block(block) && merge_successor(editor, block)? {}
        }
        for &block in cfg.rpo().iter().rev() {
            if editor.func().has_block(block) {
                join_equal_edges(editor, block)?;
                bypass(editor, block)?;
            }
        }
        if editor.rewrites() == before {
            break;
        }
    }
    remark_on_kept(editor);
    Ok(())
}

pub fn remark_on_kept(editor: &mut Editor) {
    for block in editor.func().blocks().collect::<Vec<_>>() {
        let func = editor.func();
        if let Some(param) = only_jump(func, block).and_then(|edge| param_used_later(func, block, edge)) {
            editor.note(&PARAM_IN_USE, facts![block, param]);
        }
    }
}

fn merge_successor(editor: &mut Editor, pred: Block) -> Flow<bool> {
    let func = editor.func();
    let jump = func.terminator(pred);
    let Some(Edge { to: block, args }) = func[jump]
        .edges
        .first()
        .filter(|edge| func[jump].op.is_jump() && func[edge.to].edges_in == 1)
        .cloned()
    else {
        return Ok(false);
    };
    let (params, span) = (func[block].params.clone(), func[jump].span);
    editor.offer(&MERGE, facts![block, pred], |edit| {
        params.iter().rev().for_each(|&param| edit.remove_param(param));
        for (param, arg) in params.into_iter().zip(args) {
            match edit.func().var_in(arg) {
                Some(_) => _ = edit.insert_before(jump, InstData::copy(param, arg, span)),
                None => edit.replace_uses(param, arg),
            }
        }
        edit.remove(jump);
        while let Some(inst) = edit.func().first_inst(block) {
            edit.move_to(inst, pred, None);
        }
        edit.remove_block(block);
    })
}

fn join_equal_edges(editor: &mut Editor, block: Block) -> Flow {
    let branch = editor.func().terminator(block);
    let InstData { op, edges, span, .. } = &editor.func()[branch];
    if op.is_jump() || op.is_try() || edges.is_empty() || edges.iter().any(|edge| *edge != edges[0]) {
        return Ok(());
    }
    let jump = InstData::jump(edges[0].clone(), *span);
    editor.offer(&SAME_WAY, facts![branch, jump.edges[0].to], |edit| edit.replace(branch, jump)).map(drop)
}

pub fn bypass(editor: &mut Editor, block: Block) -> Flow {
    let func = editor.func();
    let Some(onward) = only_jump(func, block).filter(|edge| param_used_later(func, block, edge).is_none())
    else {
        return Ok(());
    };
    // What a `try` gives exists only in a block of its own.
    let is_given_a_name = |(inst, edge): (Inst, u32)| {
        func[inst].results_on(edge as usize).iter().any(|&result| func[result].reads > 0)
    };
    if editor.edges_into(block).any(is_given_a_name) {
        return Ok(());
    }
    let shortcut = |(inst, index): (Inst, u32)| {
        let passed = &func[inst].edges[index as usize].args;
        let through = |&arg: &Operand| match arg.value().filter(|&value| func[value].def == Def::Param(block))
        {
            Some(param) => passed[func.param_place(param).1],
            None => arg,
        };
        (inst, index, Edge { to: onward.to, args: onward.args.iter().map(through).collect() })
    };
    let shortcuts: Vec<_> = editor.edges_into(block).map(shortcut).collect();
    editor.offer(&BYPASS, facts![block, onward.to], |edit| {
        shortcuts.into_iter().for_each(|(inst, index, edge)| edit.set_edge(inst, index, edge));
        edit.remove_block(block);
    })?;
    Ok(())
}

/// The edge out of a block that holds just a jump to another block. The entry has to stay.
fn only_jump(func: &Function, block: Block) -> Option<&Edge> {
    let first = &func[func.first_inst(block)?];
    first.edges.first().filter(|edge| first.op.is_jump() && edge.to != block && block != func.entry())
}

fn param_used_later(func: &Function, block: Block, onward: &Edge) -> Option<Value> {
    let mut passed_on: FxHashMap<Operand, u32> = FxHashMap::default();
    onward.args.iter().for_each(|&arg| *passed_on.entry(arg).or_default() += 1);
    let is_used_later = |&param: &Value| func[param].reads > *passed_on.get(&param.into()).unwrap_or(&0);
    func[block].params.iter().copied().find(is_used_later)
}
