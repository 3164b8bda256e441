//! Lazy code motion (Knoop, Rüthing and Steffen), in Drechsler and Stadel's form on edges. It removes partial
//! redundancy: an expression that some paths have computed already is computed on the others too, and then reused.
//!
//! ```text
//! yes:  a = add(x, y)               yes:  t = add(x, y);  a = t
//! no:                       =>      no:   t = add(x, y)
//! join: b = add(x, y)               join: b = t
//! ```
//!
//! No path computes more than before, and each computation is as late as it can be. The temporary is a var, so
//! the pass needs no SSA form; `ssa` turns it into φs.

mod placement;

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::EntitySet;

use self::placement::{Candidates, Placement};
use super::rotate;
use crate::analysis::dataflow::Bits;
use crate::analysis::{Incoming, Nest};
use crate::facts;
use crate::ir::*;
use crate::passes::out_of_ssa::split_edge;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Cell, Editor, Fact, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "lcm",
    summary: "Lazy code motion: computes an expression on the paths that lack it, so that a later computation can go.",
    idle: "No expression is computed again on a path that has it, with a safe place for the paths that do not.",
    helped_by: &["rotate", "copy-prop", "ssa"],
    lens: None,
    options: &[Setting::number("expressions", "The most expressions to place in one function.", "256")],
    rules: &[
        &LOCAL,
        &AVAILABLE,
        &ANTICIPATED,
        &EARLIEST,
        &LATER,
        &INSERT,
        &SAVE,
        &DELETE,
        &STAYS,
        &NOT_ANTICIPATED,
        &TOO_MANY,
    ],
    run: &[Work::EachFunction(run)],
};

const BLOCKS: &str = "Lazy code motion";

const LOCAL: Rule = Rule::analysis(
    "local",
    "{block} uses {first}: what it computes before any change to an operand. It leaves {last}: what it computes after the last change. It kills {killed}.",
)
.fills(BLOCKS, &[Cell::sets("{block}", "uses", "{first}"), Cell::sets("{block}", "leaves", "{last}"), Cell::sets("{block}", "kills", "{killed}")]);
const AVAILABLE: Rule = Rule::analysis(
    "available",
    "At the end of {block}, {set} is available: what every path has computed, and not killed since.",
)
.fills(BLOCKS, &[Cell::sets("{block}", "available out", "{set}")]);
const ANTICIPATED: Rule =
    Rule::analysis("anticipated", "At the start of {block}, {set} is anticipated: what every path will compute before killing it, and so is safe to compute there.")
        .fills(BLOCKS, &[Cell::sets("{block}", "anticipated in", "{set}")]);
const EARLIEST: Rule = Rule::analysis(
    "earliest",
    "{set} is anticipated in {to}, but is neither available from {from} nor safe any earlier, so that edge is its earliest place.",
)
.fills(BLOCKS, &[Cell::adds("{to}", "earliest", "{set} from {from}")]);
const LATER: Rule = Rule::analysis(
    "later",
    "At the start of {block}, {set} can still come later: what every edge into it can put off.",
)
.fills(BLOCKS, &[Cell::sets("{block}", "later in", "{set}")]);
const INSERT: Rule = Rule::rewrite(
    "insert",
    "{expression} can be put off as far as {edge} and no further, as another way in has it already, so it is computed there.",
);
const SAVE: Rule = Rule::rewrite(
    "save",
    "The value of {inst} reaches a later computation that will go, so it is kept in a temporary.",
);
const DELETE: Rule = Rule::rewrite(
    "delete",
    "Every path to {inst} has now put that value in {temporary}, so it becomes a copy.",
);
const STAYS: Rule =
    Rule::remark("stays", "Some paths to {inst} have that value already, but it stays: {reasons}.");
const NOT_ANTICIPATED: Rule = Rule::remark(
    "not-anticipated",
    "the path by {edge} need not compute it, so the others cannot do so any earlier",
);
const TOO_MANY: Rule =
    Rule::remark("too-many", "{count} could move, and this pass places only the first {limit}.");

/// Blocks times expressions. The tables of a larger function are not recorded.
const LARGEST_TABLE: usize = 10_000;

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let (nest, limit) = (Nest::new(editor.func()), options.number("expressions") as usize);
    let candidates = Candidates::new(editor, &nest, limit);
    if candidates.total > limit {
        editor.note(&TOO_MANY, [Fact::Count(candidates.total as u32, &"expression"), limit.into()]);
    }
    if candidates.expressions.is_empty() {
        return Ok(());
    }
    let placement = Placement::solve(editor.func(), &nest.cfg, &candidates);
    let motion = Motion { nest: &nest, candidates, placement };
    if motion.candidates.expressions.len() * nest.order.len() <= LARGEST_TABLE {
        motion.tell(editor);
    }
    let mut places = BTreeMap::new();
    for plan in motion.plans(editor) {
        editor.attempt(|editor| editor.group(|editor| plan.apply(editor, &mut places)))?;
    }
    Ok(())
}

struct Motion<'n> {
    nest: &'n Nest,
    candidates: Candidates,
    placement: Placement,
}

/// What happens to one expression.
#[derive(Clone, Default)]
struct Plan {
    inserts: Vec<(Incoming, Block)>,
    saves: Vec<Inst>,
    deletes: Vec<Inst>,
}

impl Motion<'_> {
    fn tell(&self, editor: &mut Editor) {
        let (func, _, mut notes) = editor.observe();
        let (blocks, placement) = (self.nest.cfg.rpo(), &self.placement);
        let set = |bits: &Bits| {
            Fact::set(bits.iter().map(|number| Fact::Expression(self.candidates.expressions[number])))
        };
        for (block, local) in blocks.iter().map(|&block| (block, &self.candidates.locals[block])) {
            notes.note(&LOCAL, facts![block, set(&local.uses()), set(&local.leaves()), set(&local.kills)]);
        }
        blocks
            .iter()
            .for_each(|&block| notes.note(&AVAILABLE, facts![block, set(placement.available.after(block))]));
        blocks.iter().rev().for_each(|&block| {
            notes.note(&ANTICIPATED, facts![block, set(placement.anticipated.before(block))])
        });
        for (from, to) in blocks.iter().flat_map(|&to| self.nest.cfg.preds(to).map(move |from| (from, to))) {
            placement
                .earliest
                .get(&(from, to))
                .into_iter()
                .for_each(|earliest| notes.note(&EARLIEST, facts![set(earliest), to, from]));
        }
        blocks
            .iter()
            .filter(|&&block| block != func.entry())
            .for_each(|&block| notes.note(&LATER, facts![block, set(placement.later.before(block))]));
    }

    fn plans(&self, editor: &mut Editor) -> Vec<Plan> {
        let (func, _, mut notes) = editor.observe();
        let mut plans = vec![Plan::default(); self.candidates.expressions.len()];
        for &block in self.nest.cfg.rpo() {
            for (edge, to) in (0..).zip(func.edges(block).iter().map(|edge| edge.to)) {
                let inserted = self.placement.inserted(block, to);
                inserted
                    .iter()
                    .for_each(|number| plans[number].inserts.push((Incoming { from: block, edge }, to)));
            }
            let local = &self.candidates.locals[block];
            for (number, inst) in local.uses().iter().map(|number| (number, local.first[&number])) {
                if !self.placement.later.before(block).contains(number) {
                    plans[number].deletes.push(inst);
                } else if let Some(reason) = self.obstacle(func, number, block) {
                    notes.note(&STAYS, facts![inst, vec![reason]]);
                }
            }
        }
        plans.iter_mut().enumerate().for_each(|(number, plan)| self.keep_what_is_needed(func, number, plan));
        plans.retain(|plan| !plan.deletes.is_empty());
        plans
    }

    /// Walks back from the deletions to the insertions and computations that feed them.
    fn keep_what_is_needed(&self, func: &Function, number: usize, plan: &mut Plan) {
        let offered: BTreeSet<Incoming> = plan.inserts.drain(..).map(|(edge, _)| edge).collect();
        let mut pending: Vec<Block> = plan.deletes.iter().filter_map(|&inst| func.block_of(inst)).collect();
        let (deleting, mut ended) = (set_of(pending.iter().copied()), EntitySet::new());
        while let Some(block) = pending.pop() {
            for &edge in
                self.nest.cfg.incoming(block).iter().filter(|edge| self.nest.cfg.is_reachable(edge.from))
            {
                let local = &self.candidates.locals[edge.from];
                if offered.contains(&edge) {
                    plan.inserts.push((edge, block));
                } else if ended.insert(edge.from) {
                    match local.last.get(&number) {
                        Some(_) if deleting.contains(edge.from) && !local.kills.contains(number) => {}
                        Some(&last) => plan.saves.push(last),
                        None => pending.push(edge.from),
                    }
                }
            }
        }
    }

    /// For a computation that stays though some paths have its value, a branch that the others cannot pass.
    fn obstacle(&self, func: &Function, number: usize, block: Block) -> Option<Reason> {
        const FARTHEST: usize = 8;
        let Placement { available, partly_available, anticipated, .. } = &self.placement;
        let is_partial = |&pred: &Block| {
            partly_available.after(pred).contains(number) && !available.after(pred).contains(number)
        };
        let back = std::iter::successors(Some(block), |&block| {
            self.nest.cfg.preds(block).take(FARTHEST).find(is_partial)
        });
        back.skip(1).take(FARTHEST).find_map(|from| {
            let away = func
                .edges(from)
                .iter()
                .take(FARTHEST)
                .find(|edge| !anticipated.before(edge.to).contains(number))?;
            let rotates = self.nest.innermost(from).is_some_and(|the_loop| {
                the_loop.header == from && rotate::applies(func, self.nest, the_loop)
            });
            Some(
                Reason::new(&NOT_ANTICIPATED, [Fact::Edge(from, away.to)])
                    .remedy(rotates.then_some("rotate")),
            )
        })
    }
}

impl Plan {
    /// `places` has the instruction to insert before, for each edge that has had an insertion.
    fn apply(&self, editor: &mut Editor, places: &mut BTreeMap<Incoming, Inst>) -> Flow {
        let (model, func) = (self.deletes[0], editor.func());
        let (expression, like) = (func[model].clone(), &func[func[model].results[0]]);
        let temporary = editor.fresh_value(Name::TEMPORARY, like.ty, like.span);
        let compute = |edit: &mut Rewrite, before: Inst| {
            if !edit.func().is_var(temporary) {
                edit.set_def(temporary, Def::Var);
            }
            edit.insert_before(before, expression.clone().giving([temporary]));
        };
        let reuse = |edit: &mut Rewrite, inst: Inst| {
            edit.replace(
                inst,
                InstData::copy(edit.func()[inst].results[0], temporary.into(), edit.func()[inst].span),
            );
        };
        for &(edge, to) in &self.inserts {
            editor.rewrite(&INSERT, [Fact::Expression(model), Fact::Edge(edge.from, to)], |edit| {
                let before = *places.entry(edge).or_insert_with(|| {
                    let last = edit.func().terminator(edge.from);
                    let block = if edit.func()[last].op.is_jump() {
                        edge.from
                    } else {
                        split_edge(edit, last, edge.edge)
                    };
                    edit.func().terminator(block)
                });
                compute(edit, before);
            })?;
        }
        for &inst in &self.saves {
            editor.rewrite(&SAVE, facts![inst], |edit| {
                compute(edit, inst);
                reuse(edit, inst);
            })?;
        }
        self.deletes
            .iter()
            .try_for_each(|&inst| editor.rewrite(&DELETE, facts![inst, temporary], |edit| reuse(edit, inst)))
    }
}
