//! Jump threading: where the way into a block decides its branch, that way gets a copy of the block that jumps.
//!
//! ```text
//!     jump test(true)                      jump yes
//! test(found: bool):              =>   test(found: bool):
//!     br found, yes, no                    br found, yes, no
//! ```
//!
//! An edge decides by the constants that it passes, and by the branches that were taken to reach it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::branches::{self, UNREACHABLE};
use crate::analysis::{Conditions, Nest};
use crate::facts;
use crate::ir::*;
use crate::passes::loops::surgery::{self, EdgeAt, TOO_LARGE};
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "jump-thread",
    summary: "Sends an edge past a branch whose outcome is known along it, and past a block that only returns.",
    idle: "No edge is known to decide the branch that follows it, and none leads to a bare return of a φ.",
    helped_by: &["ssa", "inline", "gvn", "short-circuit"],
    lens: None,
    options: &[Setting::number("size", "The most instructions to copy.", "12")],
    rules: &[&THREAD, &IMPLIED, &RETURN, &UNREACHABLE, &STAYS, &TOO_LARGE, &ENTERS_LOOP],
    run: &[Work::EachFunction(run)],
};

const THREAD: Rule = Rule::rewrite(
    "thread",
    "{branch} always goes to {target} after {edges}, so that way gets a copy of {block} that jumps there.",
);
const IMPLIED: Rule = Rule::rewrite(
    "implied",
    "{branch} goes to {target} on every way that leads to it, so it becomes a jump.",
);
const RETURN: Rule =
    Rule::rewrite("return", "{ret} is all that {block} does, so each edge into it gets a return of its own.");
const STAYS: Rule = Rule::remark(
    "stays",
    "{branch} always goes to {target} after {edges}, yet it is still tested there: {reasons}.",
);
const ENTERS_LOOP: Rule =
    Rule::remark("enters-loop", "a jump past {header} would give its loop a second way in");

/// Dominators go first, which keeps the analyses true of the blocks that are yet to come.
fn run(editor: &mut Editor, options: &Options) -> Flow {
    let (nest, before) = (Nest::new(editor.func()), editor.rewrites());
    for &block in &nest.dominators.preorder()[1..] {
        let (func, exit) = (editor.func(), editor.func().terminator(block));
        match func[exit].op {
            Op::Br | Op::Switch => thread_edges(editor, &nest, block, options.number("size"))?,
            Op::Ret
                if func.prev_inst(exit).is_none()
                    && !func[block].params.is_empty()
                    && func[block].edges_in > 1 =>
            {
                _ = editor.offer(&RETURN, facts![exit, block], |edit| copy_return(edit, block))?
            }
            _ => {}
        }
    }
    if editor.rewrites() == before { Ok(()) } else { branches::remove_unreachable(editor) }
}

fn copy_return(edit: &mut Rewrite, block: Block) {
    edit.edges_into(block).skip(1).for_each(|edge| _ = surgery::copy_for(edit, block, &[edge]));
}

fn thread_edges(editor: &mut Editor, nest: &Nest, block: Block, most: u32) -> Flow {
    let (func, branch) = (editor.func(), editor.func().terminator(block));
    let slice = slice_for(func, branch);
    let mut by_outcome: Vec<Vec<EdgeAt>> = vec![Vec::new(); func[branch].edges.len()];
    for edge in editor.edges_into(block) {
        outcome(func, nest, edge, block, &slice).into_iter().for_each(|taken| by_outcome[taken].push(edge));
    }
    let (size, _) = surgery::measure(func, &[block]);
    let mut is_closed = false;
    for (taken, edges) in (0..).zip(by_outcome).filter(|(_, edges)| !edges.is_empty()) {
        let func = editor.func();
        let target = func[branch].edges[taken as usize].to;
        if edges.len() == func[block].edges_in as usize {
            editor.offer(&IMPLIED, facts![branch, target], |edit| surgery::decide(edit, branch, taken))?;
            break;
        }
        let headed =
            nest.innermost(block).filter(|around| around.header == block && nest.contains(around, target));
        let is_second_way = |&(jump, _): &EdgeAt| {
            let is_inside = |from| target != block && nest.dominators.dominates(target, from);
            func.block_of(jump).is_some_and(|from| from == block || (headed.is_some() && !is_inside(from)))
        };
        let (entering, edges): (Vec<EdgeAt>, Vec<EdgeAt>) = edges.into_iter().partition(is_second_way);
        let [facts, declined] =
            [&edges, &entering].map(|edges| facts![branch, target, surgery::listed(func, edges)]);
        let too_large = surgery::over_limit(size.into(), most);
        if !entering.is_empty() {
            let reasons = [Reason::new(&ENTERS_LOOP, facts![block]).remedy("rotate")]
                .into_iter()
                .chain(too_large.clone());
            editor.note(&STAYS, declined.into_iter().chain(facts![Vec::from_iter(reasons)]));
        }
        if edges.is_empty() {
            continue;
        }
        if let Some(reason) = too_large {
            editor.note(&STAYS, facts.into_iter().chain(facts![vec![reason]]));
            continue;
        }
        editor.offer(&THREAD, facts.into_iter().chain(facts![block]), |edit| {
            if !std::mem::replace(&mut is_closed, true) {
                surgery::close(edit, nest, &[block]);
            }
            let copy = surgery::copy_for(edit, block, &edges);
            surgery::decide(edit, edit.func().terminator(copy), taken);
        })?;
    }
    Ok(())
}

/// How many instructions before a branch are evaluated for each edge.
const LONGEST_SLICE: usize = 8;

/// The scalar operations of its block that the branch depends on, in order.
fn slice_for(func: &Function, branch: Inst) -> Vec<Inst> {
    let (mut slice, mut needed) = (Vec::new(), func[branch].args[..1].to_vec());
    let earlier = std::iter::successors(func.prev_inst(branch), |&inst| func.prev_inst(inst));
    for inst in earlier.filter(|&inst| func[inst].op.is_scalar()) {
        if slice.len() < LONGEST_SLICE && needed.contains(&func[inst].results[0].into()) {
            needed.extend(func[inst].args.iter().copied());
            slice.push(inst);
        }
    }
    slice.reverse();
    slice
}

/// Which of its edges the block takes after this one, if that is known.
fn outcome(
    func: &Function,
    nest: &Nest,
    (jump, index): EdgeAt,
    block: Block,
    slice: &[Inst],
) -> Option<usize> {
    let mut conditions = Conditions::in_block(func, &nest.cfg, &nest.dominators, func.block_of(jump)?);
    conditions.take_edge(jump, index);
    let mut computed: FxHashMap<Value, Const> = FxHashMap::default();
    // An operand in terms of what exists on the edge, where the block's own values are still the last trip's.
    let on_edge = |computed: &FxHashMap<Value, Const>, operand: Operand| {
        let Some(value) = operand.value() else { return Some(operand) };
        match func[value].def {
            Def::Var => None,
            Def::Param(home) if home == block => {
                Some(func[jump].list(Some(index))[func.param_place(value).1])
            }
            Def::Result(inst) if func.block_of(inst) == Some(block) => Some((*computed.get(&value)?).into()),
            _ => Some(operand),
        }
    };
    for data in slice.iter().map(|&inst| &func[inst]) {
        let Some(args) =
            data.args.iter().map(|&arg| on_edge(&computed, arg)).collect::<Option<SmallVec<_, 2>>>()
        else {
            continue;
        };
        let constants: Option<SmallVec<Const, 2>> =
            args.iter().map(|&arg| conditions.constant(arg)).collect();
        let folded = constants.and_then(|constants| data.op.apply(&constants, func[data.results[0]].ty).ok());
        let implied = || conditions.compare(data.op, args[0], *args.get(1)?).map(Const::bool);
        computed.extend(folded.or_else(implied).map(|constant| (data.results[0], constant)));
    }
    let branch = &func[func.terminator(block)];
    Some(branch.edge_taken(conditions.constant(on_edge(&computed, branch.args[0])?)?))
}
