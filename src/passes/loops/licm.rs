//! Loop-invariant code motion: what gives the same result on every trip runs once, before the loop. A store
//! that nothing in the loop looks at runs once, after it.
//!
//! ```text
//! head(i: i64):                         size = mul(w, h)
//!     size = mul(w, h)       =>     head(i: i64):
//!     br lt(i, size), …                 br lt(i, size), …
//! ```
//!
//! Instructions are taken after their operands, and each goes straight to the outermost loop that it can leave.

use std::rc::Rc;

use cranelift_entity::{EntitySet, SecondaryMap};

use super::certainty::{CONDITIONAL, Certainty, MAY_LEAVE, risk};
use super::surgery;
use crate::analysis::{Access, Aliases, Effects, Loop, Nest, maybe_undefined};
use crate::facts;
use crate::ir::*;
use crate::passes::memory::obstacles::{
    self, HELD_IN_VAR, MAY_READ, MAY_WRITE, NARROW_INDEX, READS_VAR, TOO_FAR,
};
use crate::passes::out_of_ssa::split_edge;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Flow, Reason, Rule};

pub const PASS: Pass = Pass {
    name: "licm",
    summary: "Moves arithmetic, loads and pure calls that are the same on every trip out of their loop, and stores after it.",
    idle: "No instruction in a loop is known to give the same result on every trip, and to be safe to run early.",
    helped_by: &["ssa", "rotate", "copy-prop", "reassociate", "inline"],
    lens: None,
    options: &[
        obstacles::REACH,
        Setting::switch("speculate", "Also hoist what only some trips run, which costs time if none does."),
        Setting::safety("sure-to-run", "Hoist what can fault only if the loop is sure to run it."),
    ],
    rules: &[
        &HOIST,
        &HOIST_CERTAIN,
        &HOIST_LOAD,
        &HOIST_CALL,
        &HOIST_UNSURE,
        &SINK,
        &STAYS,
        &READS_VAR,
        &HELD_IN_VAR,
        &MAY_WRITE,
        &MAY_READ,
        &NARROW_INDEX,
        &CONDITIONAL,
        &MAY_LEAVE,
        &ALLOCATES,
        &IMPURE,
        &VOLATILE,
        &SOME_TRIPS,
        &MANY_EXITS,
        &TOO_FAR,
    ],
    run: &[Work::EachFunction(run)],
};

const HOIST: Rule = Rule::rewrite(
    "hoist",
    "{inst} has the same operands on every trip of the loop of {header}, and cannot fault, so it moves before the loop.",
);
const HOIST_CERTAIN: Rule = Rule::rewrite(
    "hoist-certain",
    "{inst} has the same operands on every trip of the loop of {header}, and is sure to run, so it moves before the loop.",
);
const HOIST_LOAD: Rule = Rule::rewrite(
    "hoist-load",
    "{inst} reads memory that nothing in the loop of {header} writes, and running it early adds no fault, so it moves before the loop.",
);
const HOIST_CALL: Rule = Rule::rewrite(
    "hoist-call",
    "{call} is sure to run and has no effect, and the loop of {header} changes nothing that it reads, so it moves before the loop.",
);
const HOIST_UNSURE: Rule = Rule::rewrite(
    "hoist-unsure",
    "{inst} moves before the loop of {header}, as `sure-to-run` is off. It would have stayed: {reasons}.",
);
const SINK: Rule = Rule::rewrite(
    "sink-store",
    "{store} writes the same place on every trip, and nothing else in the loop of {header} touches it, so it moves after the loop.",
);
const STAYS: Rule =
    Rule::remark("stays", "{inst} stays in the loop of {header}: {reasons}.").despite(&["!invariant.load"]);
const ALLOCATES: Rule = Rule::remark("allocates", "it gives different memory each time");
const IMPURE: Rule = Rule::remark("impure", "{callee} is not known to be free of effects");
const VOLATILE: Rule = Rule::remark("volatile", "it is volatile");
const SOME_TRIPS: Rule =
    Rule::remark("some-trips", "a trip can go round without {block}, and `speculate` is off");
const MANY_EXITS: Rule = Rule::remark("many-exits", "the loop does not have exactly one exit to move it to");

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let Some(nest) = Nest::if_cyclic(editor.func()) else { return Ok(()) };
    let mut motion = Motion::new(editor, &nest, options);
    let mut stores = Vec::new();
    for (&block, the_loop) in nest.order.iter().filter_map(|block| Some((block, nest.innermost(*block)?))) {
        for inst in editor.func().insts(block).collect::<Vec<_>>() {
            match editor.func()[inst].stored() {
                Some(_) => stores.push((inst, the_loop)),
                None => motion.hoist(editor, inst, block)?,
            }
        }
    }
    stores.into_iter().try_for_each(|(store, the_loop)| motion.sink(editor, store, the_loop))
}

/// Instructions in the order of [`Nest::order`], with their blocks' places there.
#[derive(Clone, Default)]
struct Placed(Vec<(u32, Inst)>);

impl Placed {
    fn within(&self, the_loop: &Loop) -> &[(u32, Inst)] {
        let before = |place| self.0.partition_point(|&(at, _)| at < place);
        &self.0[before(the_loop.places.start)..before(the_loop.places.end)]
    }
}

struct Motion<'n> {
    nest: &'n Nest,
    reach: usize,
    must_be_sure: bool,
    speculates: bool,
    effects: Rc<Effects>,
    aliases: Aliases,
    certainty: Certainty<'n>,
    undefined: EntitySet<Value>,
    readers: Placed,
    writers: Placed,
    assignments: SecondaryMap<Value, Placed>,
    /// The outermost loop that each hoisted value has left.
    left: SecondaryMap<Value, Option<&'n Loop>>,
}

impl<'n> Motion<'n> {
    fn new(editor: &Editor, nest: &'n Nest, options: &Options) -> Self {
        let (reach, must_be_sure) = (options.number("reach") as usize, options.is_on("sure-to-run"));
        let (func, effects) = (editor.func(), editor.effects());
        let aliases = Aliases::new(editor.module(), func, &nest.cfg, &effects);
        let (certainty, undefined) =
            (Certainty::new(func, nest, &effects), maybe_undefined(func, &nest.dominators));
        let (readers, writers, assignments, left) = Default::default();
        let mut motion = Self {
            nest,
            reach,
            must_be_sure,
            speculates: options.is_on("speculate"),
            effects,
            aliases,
            certainty,
            undefined,
            readers,
            writers,
            assignments,
            left,
        };
        for (place, &block) in (0..).zip(&nest.order).filter(|&(_, &block)| nest.innermost(block).is_some()) {
            for inst in func.insts(block) {
                let accesses = motion.aliases.of(inst);
                motion.readers.0.extend(accesses.iter().any(|access| access.reads).then_some((place, inst)));
                motion.writers.0.extend(accesses.iter().any(|access| access.writes).then_some((place, inst)));
                for &var in func[inst].results.iter().filter(|&&result| func.is_var(result)) {
                    motion.assignments[var].0.push((place, inst));
                }
            }
        }
        motion
    }

    /// A var that the loop does not assign counts, so that it gets a remark.
    fn is_invariant(&self, func: &Function, the_loop: &Loop, operand: Operand) -> bool {
        match operand.value() {
            Some(var) if func.is_var(var) => self.assignments[var].within(the_loop).is_empty(),
            Some(value) if let Some(left) = self.left[value] => {
                left.header == the_loop.header || !self.nest.contains(the_loop, left.header)
            }
            _ => self.nest.is_invariant(func, the_loop, operand),
        }
    }

    fn hoist(&mut self, editor: &mut Editor, inst: Inst, block: Block) -> Flow {
        let (module, func, data) = (editor.module(), editor.func(), &editor.func()[inst]);
        let effect = module.effect(func, data);
        let computes = matches!(data.op, Op::Call(_)) || (effect != Effect::Acts && data.op.path().is_none());
        if (data.results.is_empty() || !computes) && !data.op.is_volatile() {
            return Ok(());
        }
        let risk = risk(module, func, data, &self.undefined)
            .filter(|_| !self.aliases.is_in_bounds(module, func, inst));
        let (mut outermost, mut refusal) = (None, None);
        for the_loop in self.nest.around(block) {
            if !data.args.iter().all(|&arg| self.is_invariant(func, the_loop, arg)) {
                break;
            }
            let mut reasons = self.against_hoisting(editor, the_loop, inst);
            if !self.speculates && !self.nest.is_on_every_trip(the_loop, block) {
                reasons.push(Reason::new(&SOME_TRIPS, facts![block]));
            }
            let doubts =
                risk.map(|risk| self.certainty.doubts(func, the_loop, inst, risk)).unwrap_or_default();
            if !reasons.is_empty() || (self.must_be_sure && !doubts.is_empty()) {
                reasons.extend(doubts.into_iter().filter(|_| self.must_be_sure));
                refusal = Some(facts![inst, the_loop.header, reasons]);
                break;
            }
            outermost = Some((the_loop, doubts));
        }
        if let Some((the_loop, doubts)) = outermost {
            let rule = match effect {
                _ if !doubts.is_empty() => &HOIST_UNSURE,
                Effect::Acts => &HOIST_CALL,
                Effect::Reads => &HOIST_LOAD,
                _ if risk.is_some() => &HOIST_CERTAIN,
                _ => &HOIST,
            };
            let overridden = (!doubts.is_empty()).then(|| doubts.into());
            editor.offer(rule, facts![inst, the_loop.header].into_iter().chain(overridden), |edit| {
                let jump = surgery::preheader(edit, self.nest, the_loop);
                edit.move_to(inst, edit.func().block_of(jump).expect("a jump is in a block"), Some(jump));
                edit.func()[inst].results.iter().for_each(|&result| self.left[result] = Some(the_loop));
            })?;
        }
        refusal.into_iter().for_each(|facts| editor.note(&STAYS, facts));
        Ok(())
    }

    fn against_hoisting(&self, editor: &Editor, the_loop: &Loop, inst: Inst) -> Vec<Reason> {
        let (module, func, data) = (editor.module(), editor.func(), &editor.func()[inst]);
        let mut reasons = obstacles::vars(func, data);
        match data.op {
            Op::Call(callee) if !self.effects.of(callee).is_pure() => {
                reasons.push(Reason::new(&IMPURE, facts![callee]))
            }
            op if op.is_volatile() => reasons.push(Reason::new(&VOLATILE, [])),
            _ if module.effect(func, data) == Effect::Allocates => reasons.push(Reason::new(&ALLOCATES, [])),
            _ => {
                reasons.extend(self.conflicts(editor, inst, self.writers.within(the_loop), obstacles::writes))
            }
        }
        reasons
    }

    fn conflicts(
        &self,
        editor: &Editor,
        inst: Inst,
        others: &[(u32, Inst)],
        find: obstacles::Find,
    ) -> Vec<Reason> {
        let conflict = |access: &Access| match others.len() {
            count if count <= self.reach => (others.iter().filter(|other| other.1 != inst))
                .find_map(|&(_, other)| find(editor, &self.aliases, other, (inst, access))),
            _ => Some(vec![Reason::new(&TOO_FAR, facts![self.reach])]),
        };
        self.aliases.of(inst).iter().find_map(conflict).unwrap_or_default()
    }

    /// A store that dominates the only exit stored the value that its operand has there.
    fn sink(&self, editor: &mut Editor, store: Inst, the_loop: &Loop) -> Flow {
        let (func, data) = (editor.func(), &editor.func()[store]);
        if !data.args[..data.args.len() - 1].iter().all(|&arg| self.is_invariant(func, the_loop, arg)) {
            return Ok(());
        }
        let mut reasons = obstacles::vars(func, data);
        reasons.extend(self.conflicts(editor, store, self.readers.within(the_loop), obstacles::reads));
        reasons.extend(self.conflicts(editor, store, self.writers.within(the_loop), obstacles::writes));
        reasons.extend(self.certainty.doubts(func, the_loop, store, "the memory must then stay as it was"));
        if let Some(call) = self.certainty.leaving_call(the_loop)
            && !reasons.iter().any(|reason| reason.rule.name == MAY_LEAVE.name)
        {
            reasons
                .push(Reason::new(&MAY_LEAVE, facts![call, "a store after the loop would then never run"]));
        }
        let exit = match the_loop.exits[..] {
            [exit] if !func[func.terminator(exit.from)].op.is_try() => Some(exit),
            _ => None,
        };
        reasons.extend(exit.is_none().then(|| Reason::new(&MANY_EXITS, [])));
        let Some(exit) = exit.filter(|_| reasons.is_empty()) else {
            editor.note(&STAYS, facts![store, the_loop.header, reasons]);
            return Ok(());
        };
        editor.offer(&SINK, facts![store, the_loop.header], |edit| {
            let mut after = edit.func().edges(exit.from)[exit.edge as usize].to;
            if edit.func()[after].edges_in > 1 {
                after = split_edge(edit, edit.func().terminator(exit.from), exit.edge);
            }
            edit.move_to(store, after, edit.func().first_inst(after));
        })?;
        Ok(())
    }
}
