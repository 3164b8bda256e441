//! Global value numbering: an instruction that repeats a dominating one is replaced by it.
//!
//! ```text
//! a = add(x, y)            a = add(x, y)
//! b = add(y, x)     =>     print(a)
//! print(b)
//! ```
//!
//! The walk is a preorder of the dominator tree. An earlier instruction that does not dominate the present
//! one dominates no later one either, so the table needs one entry for each expression, and no scopes.
//! Its usable entries are those of the scoped table that books draw, which `tables=on` shows.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::copy_prop::replace_phi;
use crate::analysis::{Cfg, Dominators, Visit};
use crate::facts;
use crate::ir::*;
use crate::passes::dataflow::{TOO_LARGE, is_small};
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Cell, Editor, Fact, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "gvn",
    summary: "Replaces an instruction that repeats a dominating one, and a φ that repeats another.",
    idle: "No instruction is known to give the same value as one that dominates it.",
    helped_by: &["ssa", "copy-prop", "fold", "simplify-cfg"],
    lens: None,
    options: &[
        Setting::switch("commute", "Treat add(a, b) as add(b, a), and lt(a, b) as gt(b, a)."),
        Setting::safety("fresh-memory", "Never merge two allocations, as each gives memory of its own."),
        Setting::tables(
            "Step through the table of expressions, with a scope for each block of the dominator tree.",
        ),
    ],
    rules: &[
        &REPEAT,
        &LOCAL_REPEAT,
        &SAME_PHI,
        &MERGE_ALLOCATIONS,
        &NOT_DOMINATED,
        &READS_VAR,
        &HELD_IN_VAR,
        &READS_MEMORY,
        &ALLOCATES,
        &OPEN,
        &RECORD,
        &CLOSE,
        &TOO_LARGE,
    ],
    run: &[Work::EachFunction(run)],
};

const REPEAT: Rule = Rule::rewrite(
    "repeat",
    "{later} repeats {earlier}, and {above} dominates {below}, so the earlier result is used in its place.",
);
const LOCAL_REPEAT: Rule = Rule::rewrite(
    "local-repeat",
    "{later} repeats {earlier} from earlier in {block}, so that result is used in its place.",
);
const SAME_PHI: Rule = Rule::rewrite(
    "same-phi",
    "The φs {later} and {earlier} of {block} agree on every edge, so uses of {later} become {earlier}.",
);
const MERGE_ALLOCATIONS: Rule = Rule::rewrite(
    "merge-allocations",
    "{later} looks like {earlier}, and with `fresh-memory` off the two become one piece of memory.",
);
const NOT_DOMINATED: Rule = Rule::remark(
    "not-dominated",
    "{later} repeats {earlier}, but {above} does not dominate {below}, so that result may not exist here.",
);
const READS_VAR: Rule = Rule::remark(
    "reads-var",
    "{later} looks like {earlier}, but it reads the var {var}, whose assignments this pass does not follow.",
);
const HELD_IN_VAR: Rule = Rule::remark(
    "held-in-var",
    "{later} repeats {earlier}, but that result is in the var {var}, whose assignments this pass does not follow.",
);
const READS_MEMORY: Rule = Rule::remark(
    "reads-memory",
    "{later} looks like {earlier}, but it reads memory, whose changes this pass does not follow.",
);
const ALLOCATES: Rule =
    Rule::remark("allocates", "{later} looks like {earlier}, but each allocation gives different memory.");

const TABLE: &str = "Scoped table";
const SCOPES: Cell = Cell::shows("scopes", "{scopes}");
const OPEN: Rule = Rule::analysis(
    "open-scope",
    "The walk down the dominator tree enters {block}, and opens a scope for it.",
)
.fills(TABLE, &[SCOPES]);
const RECORD: Rule = Rule::analysis(
    "record",
    "No open scope has {expression}, so it enters that of {block}, with the value {value}.",
)
.fills(
    TABLE,
    &[Cell::sets("{expression}", "value", "{value}"), Cell::sets("{expression}", "scope", "{block}")],
);
const CLOSE: Rule = Rule::analysis(
    "close-scope",
    "The walk leaves {block}, so its scope closes, and its entries go: {expressions}.",
)
.fills(TABLE, &[Cell::drops("{expressions}"), SCOPES]);

type Expression = (Op, Type, SmallVec<Operand, 2>);

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let cfg = Cfg::new(editor.func());
    let dominators = Dominators::new(&cfg);
    let (sources, table) = Default::default();
    let scopes = (options.is_on("tables") && is_small(editor)).then(Vec::new);
    let mut numbering = Numbering {
        dominators: &dominators,
        commute: options.is_on("commute"),
        fresh_memory: options.is_on("fresh-memory"),
        sources,
        table,
        scopes,
    };
    for visit in dominators.walk() {
        numbering.show_scopes(editor, visit);
        let Visit::Enter(block) = visit else { continue };
        numbering.merge_phis(editor, block, &cfg)?;
        let mut next = editor.func().first_inst(block);
        while let Some(inst) = next {
            next = editor.func().next_inst(inst);
            numbering.visit(editor, inst, block)?;
        }
    }
    Ok(())
}

struct Numbering<'d> {
    dominators: &'d Dominators,
    commute: bool,
    fresh_memory: bool,
    /// What each copy stands for.
    sources: SecondaryMap<Value, Option<Operand>>,
    table: FxHashMap<Expression, Inst>,
    /// The open scopes and their entries, if they are shown.
    scopes: Option<Vec<(Block, Vec<Inst>)>>,
}

impl Numbering<'_> {
    fn show_scopes(&mut self, editor: &mut Editor, visit: Visit) {
        let Some(scopes) = &mut self.scopes else { return };
        let (rule, block, closed) = match visit {
            Visit::Enter(block) => (&OPEN, scopes.push_mut((block, Vec::new())).0, None),
            Visit::Leave(block) => (&CLOSE, block, scopes.pop()),
        };
        let entries = closed.map(|scope| Fact::list(scope.1.into_iter().map(Fact::Expression)));
        let open = Fact::queue(scopes.iter().map(|scope| scope.0));
        editor.note(rule, [block.into()].into_iter().chain(entries).chain([open]));
    }

    /// The instruction has become the leader of its expression. It is shown only if a repeat could use it.
    fn show_entry(&mut self, editor: &mut Editor, inst: Inst) {
        let Some((block, entries)) = self.scopes.as_mut().and_then(|scopes| scopes.last_mut()) else {
            return;
        };
        let (func, data) = (editor.func(), &editor.func()[inst]);
        let has_var = data.reads().chain(data.result()).any(|value| func.is_var(value));
        if !has_var && editor.module().effect(func, data).is_repeatable() {
            entries.push(inst);
            editor.note(&RECORD, facts![Fact::Expression(inst), *block, data.results[0]]);
        }
    }

    fn number(&self, operand: Operand) -> Operand {
        operand.value().and_then(|value| self.sources[value]).unwrap_or(operand)
    }

    fn expression(&self, inst: &InstData, ty: Type) -> Expression {
        let (op, args) = (inst.op, inst.args.iter().map(|&arg| self.number(arg)).collect::<SmallVec<_, 2>>());
        match op.mirrored().filter(|_| self.commute && args[1] < args[0]) {
            Some(mirror) => (mirror, ty, [args[1], args[0]].into()),
            None => (op, ty, args),
        }
    }

    fn visit(&mut self, editor: &mut Editor, later: Inst, below: Block) -> Flow {
        let (func, data) = (editor.func(), &editor.func()[later]);
        let effect = editor.module().effect(func, data);
        let Some(result) = data.result().filter(|_| effect != Effect::Acts) else { return Ok(()) };
        let read_var = data.args.iter().find_map(|&arg| func.var_in(arg));
        if data.op.is_copy() {
            // Assigning a var is no computation to save.
            if func.is_var(result) || read_var.is_some() {
                return Ok(());
            }
            self.sources[result] = Some(self.number(data.args[0]));
        }
        let leader = self.table.entry(self.expression(data, func[result].ty)).or_insert(later);
        let earlier = *leader;
        if earlier == later {
            self.show_entry(editor, later);
            return Ok(());
        }
        let (held, above) =
            (func[earlier].results[0], func.block_of(earlier).expect("a leader is never removed"));
        if effect == Effect::Allocates && self.fresh_memory {
            editor.note(&ALLOCATES, facts![later, earlier]);
        } else if effect == Effect::Reads {
            editor.note(&READS_MEMORY, facts![later, earlier]);
        } else if let Some(var) = read_var {
            editor.note(&READS_VAR, facts![later, earlier, var]);
        } else if !self.dominators.dominates(above, below) {
            editor.note(&NOT_DOMINATED, facts![later, earlier, above, below]);
        } else if func.is_var(held) {
            editor.note(&HELD_IN_VAR, facts![later, earlier, held]);
        } else if effect == Effect::Allocates {
            let facts = facts![later, earlier];
            return editor
                .offer(&MERGE_ALLOCATIONS, facts, |edit| edit.substitute(later, held.into()))
                .map(drop);
        } else if above == below {
            let facts = facts![later, earlier, below];
            return editor.offer(&LOCAL_REPEAT, facts, |edit| edit.substitute(later, held.into())).map(drop);
        } else {
            let facts = facts![later, earlier, above, below];
            return editor.offer(&REPEAT, facts, |edit| edit.substitute(later, held.into())).map(drop);
        }
        *leader = later;
        self.show_entry(editor, later);
        Ok(())
    }

    fn merge_phis(&self, editor: &mut Editor, block: Block, cfg: &Cfg) -> Flow {
        if editor.func()[block].params.len() < 2 {
            return Ok(());
        }
        let mut seen = FxHashMap::default();
        for later in editor.func()[block].params.clone() {
            let func = editor.func();
            let index = func.param_place(later).1;
            // `None` stands for the φ itself, so that two φs that each keep their value agree.
            let args = cfg.incoming(block).iter().map(|edge| self.number(edge.args(func)[index]));
            let args: Vec<_> = args.map(|arg| (arg != later.into()).then_some(arg)).collect();
            let earlier = *seen.entry((func[later].ty, args)).or_insert(later);
            if earlier != later {
                let facts = facts![later, earlier, block];
                editor.offer(&SAME_PHI, facts, |edit| replace_phi(edit, later, earlier.into()))?;
            }
        }
        Ok(())
    }
}
