//! Which blocks become functions: those that a CPS call returns or raises to, and then, transitively, the
//! dominance frontier of every marked block. There the code that runs later meets the code that runs now.

use std::collections::VecDeque;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Dominators, Frontiers};
use crate::facts;
use crate::ir::*;
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const SPLIT: Rule = Rule::rewrite(
    "split-block",
    "{call} will not return to this frame, so it ends its block, and what follows gets its own.",
);
pub const AFTER_CALL: Rule = Rule::analysis("after-call", "{block} is marked: it is where {call} goes on.")
    .sets("{block}", MARKED, "a CPS call goes on there");
pub const HANDLER: Rule = Rule::analysis(
    "handler",
    "{block} is marked: it catches what {call} raises, which may be after this frame is gone.",
)
.sets("{block}", MARKED, "it catches for a CPS call");
pub const FRONTIER: Rule = Rule::analysis(
    "frontier",
    "{block} is marked: it is in the dominance frontier of {marked}, so code in another function will jump to it.",
)
.sets("{block}", MARKED, "frontier of {marked}");
pub const STAYS_BLOCK: Rule = Rule::remark(
    "stays-block",
    "{blocks} can stay in place: no CPS call goes on there, and no marked block's frontier reaches there.",
);

/// A view marks the subjects of this column, as they add up.
pub const MARKED: &str = "marked because";

pub struct Marking {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub marked: EntitySet<Block>,
    /// The CPS call that ends each block.
    pub calls: FxHashMap<Block, Inst>,
    /// The results of a `try` that a block's function takes as parameters.
    pub bound: FxHashMap<Block, Vec<Value>>,
}

pub fn mark(editor: &mut Editor, calls: &[Inst]) -> Flow<Marking> {
    // From the last to the first, so that each instruction moves once.
    for &call in calls.iter().rev() {
        if !ends_block(editor.module(), editor.func(), call) {
            editor.rewrite(&SPLIT, facts![call], |edit| split(edit, call))?;
        }
    }
    let (func, _, mut notes) = editor.observe();
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(&cfg);
    let calls: Vec<(Block, Inst)> =
        calls.iter().filter_map(|&call| Some((func.block_of(call)?, call))).collect();
    let (mut marked, mut bound, mut pending) = (EntitySet::new(), FxHashMap::default(), VecDeque::new());
    for &(block, call) in &calls {
        for (index, edge) in func.edges(block).iter().enumerate() {
            bound.extend(func[call].op.is_try().then(|| (edge.to, func[call].results_on(index).to_vec())));
            if marked.insert(edge.to) {
                notes.note(if index == 0 { &AFTER_CALL } else { &HANDLER }, facts![edge.to, call]);
                pending.push_back(edge.to);
            }
        }
    }
    let frontiers = std::cell::LazyCell::new(|| Frontiers::new(&cfg, &dominators));
    while let Some(from) = pending.pop_front() {
        for &block in frontiers.of(from).iter().filter(|&&block| marked.insert(block)) {
            notes.note(&FRONTIER, facts![block, from]);
            pending.push_back(block);
        }
    }
    let staying: Vec<Block> = func.blocks().skip(1).filter(|&block| !marked.contains(block)).collect();
    if !staying.is_empty() {
        notes.note(&STAYS_BLOCK, [Fact::list(staying)]);
    }
    drop(frontiers);
    Ok(Marking { cfg, dominators, marked, calls: calls.into_iter().collect(), bound })
}

/// The next block takes just the call's results, so its closure can be the continuation as it is. Or the call
/// is a tail call, which passes its function's own continuation on.
fn ends_block(module: &Module, func: &Function, call: Inst) -> bool {
    let data = &func[call];
    if module.call_results(func, data).is_some_and(|results| results.len() != data.returned().len()) {
        return false;
    }
    let Some(next) = func.next_inst(call).map(|next| &func[next]) else {
        return data.edges.iter().all(|edge| func[edge.to].edges_in == 1 && edge.args.is_empty());
    };
    let passed = match next.op {
        Op::Jump | Op::Fall => &next.edges[0].args[..],
        Op::Ret => &next.args,
        Op::End if func.results.is_empty() => &[],
        _ => return false,
    };
    passed.iter().copied().eq(data.results.iter().map(|&result| result.into()))
        && data.results.iter().all(|&result| func[result].reads == 1)
}

fn split(edit: &mut Rewrite, call: Inst) {
    let data = edit.func()[call].clone();
    let types = edit.module().call_results(edit.func(), &data).unwrap_or_default();
    let results = if data.returned().len() == types.len() {
        data.returned().to_vec()
    } else {
        edit.temporaries(&types, data.span)
    };
    if data.op.is_try() {
        edit.update(call, |data| data.results = results.iter().chain(data.results.last()).copied().collect());
        for (index, edge) in (0..).zip(&data.edges) {
            if edit.func()[edge.to].edges_in > 1 || !edge.args.is_empty() {
                let landing = edit.add_block(edit.func()[edge.to].name, data.span, Some(edge.to));
                edit.insert(landing, None, InstData::jump(edge.clone(), data.span));
                edit.set_edge(call, index, Edge::bare(landing));
            }
        }
        return;
    }
    let (block, rest, passed) = (
        edit.func().block_of(call).expect("a call is in a block"),
        edit.split_after(call),
        edit.temporaries(&types, data.span),
    );
    edit.update(call, |data| data.results = passed[..].into());
    results.into_iter().for_each(|result| edit.add_param(rest, result, result.into()));
    edit.insert(
        block,
        None,
        InstData::jump(Edge { to: rest, args: passed.into_iter().map(Operand::from).collect() }, data.span),
    );
}
