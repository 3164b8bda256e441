//! Strength reduction: a value that grows by the same amount on every trip is kept up by one addition, and no
//! longer computed from the counter.
//!
//! ```text
//!     jump head(0)                             jump head(0, base)
//! head(i: i64):                            head(i: i64, p: ptr<i64>):
//!     p = ptradd(base, mul(i, n))    =>        jump head(add(i, 1), ptradd(p, n))
//!     jump head(add(i, 1))
//! ```

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::arithmetic::{Arithmetic, addition, difference_type, increment};
use super::certainty::may_be_undef;
use super::surgery;
use crate::analysis::{Inductions, Loop, Nest, Sum, maybe_undefined};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "strength-reduce",
    summary: "Gives a value that is computed from a loop's counter a φ of its own, which one addition keeps up.",
    idle: "No loop multiplies an induction variable, or takes several instructions to derive one.",
    helped_by: &["ssa", "licm", "copy-prop", "rotate"],
    lens: None,
    options: &[Setting::choice(
        "goal",
        "`cheaper` also trades one multiplication for one addition; `fewer` acts only where a trip loses an instruction.",
        &["cheaper", "fewer"],
    )],
    rules: &[&REDUCE, &STAYS, &NOT_EVERY_TRIP, &MAY_BE_UNDEF, &MAY_WRAP],
    run: &[Work::EachFunction(run)],
};

const REDUCE: Rule = Rule::rewrite(
    "reduce",
    "{inst} grows by {stride} on every trip of the loop of {header}, so it becomes a φ that one addition keeps up.",
);
const STAYS: Rule =
    Rule::remark("stays", "{inst} is computed anew on every trip of the loop of {header}: {reasons}.");
const NOT_EVERY_TRIP: Rule =
    Rule::remark("not-every-trip", "some trips skip {block}, and an addition would run on all");
const MAY_BE_UNDEF: Rule = Rule::remark("may-be-undef", "{value} may be undef before the loop");
const MAY_WRAP: Rule = Rule::remark("may-wrap", "{increment} may wrap, and its wider copy would then jump")
    .despite(&["nsw", "nuw"]);

/// The most instructions that derive one value.
const LONGEST_DERIVATION: usize = 12;

/// Later and inner loops go first, as their strides are made of the values of earlier and outer ones.
fn run(editor: &mut Editor, options: &Options) -> Flow {
    let Some(nest) = Nest::if_cyclic(editor.func()) else { return Ok(()) };
    let (inductions, undefined) =
        (Inductions::all(editor.func(), &nest), maybe_undefined(editor.func(), &nest.dominators));
    for &block in nest.order.iter().rev() {
        let Some(the_loop) = nest.innermost(block) else { continue };
        let reducer = Reducer { nest: &nest, inductions: &inductions, the_loop, undefined: &undefined };
        for inst in editor.func().insts(block).collect::<Vec<_>>().into_iter().rev() {
            if editor.func().block_of(inst).is_some() {
                reducer.visit(editor, inst, block, options.choice("goal") == "cheaper")?;
            }
        }
    }
    Ok(())
}

struct Reducer<'a> {
    nest: &'a Nest,
    inductions: &'a Inductions<'a>,
    the_loop: &'a Loop,
    undefined: &'a EntitySet<Value>,
}

impl Reducer<'_> {
    /// The instruction that derives an induction variable of this loop.
    fn deriver(&self, func: &Function, operand: Operand) -> Option<Inst> {
        self.inductions.of(self.the_loop, operand).and(func.defining_inst(operand.value()?))
    }

    fn visit(&self, editor: &mut Editor, inst: Inst, block: Block, trades: bool) -> Flow {
        let (func, header) = (editor.func(), self.the_loop.header);
        let Some(result) = func[inst].result().filter(|&result| func[result].reads > 0) else {
            return Ok(());
        };
        let Some(induction) = self.inductions.of(self.the_loop, result.into()) else {
            if let (Op::Cast | Op::Ucast, &[Operand::Value(counter)]) = (func[inst].op, &*func[inst].args)
                && self.inductions.of(self.the_loop, counter.into()).is_some()
                && func[result].ty.is_int()
                && func[result].ty.bits() > func[counter].ty.bits()
            {
                editor.note(
                    &STAYS,
                    facts![
                        inst,
                        header,
                        vec![Reason::new(&MAY_WRAP, [increment(func, self.the_loop, counter)])]
                    ],
                );
            }
            return Ok(());
        };
        let Some(derivation) = self.derivation(func, inst) else { return Ok(()) };
        let (saved, multiplies) = self.savings(editor, &derivation);
        if !(saved > 1.0 || (trades && multiplies)) || self.is_increment(func, result) {
            return Ok(());
        }
        let mut reasons = Vec::new();
        if !self.nest.is_on_every_trip(self.the_loop, block) {
            reasons.push(Reason::new(&NOT_EVERY_TRIP, facts![block]));
        }
        let inputs = derivation.iter().flat_map(|&inst| func[inst].args.iter().copied());
        let mut inputs = inputs.chain(induction.stride.iter().flat_map(Sum::values).map(Operand::from));
        reasons.extend(
            inputs
                .find(|&input| may_be_undef(input, self.undefined))
                .map(|input| Reason::new(&MAY_BE_UNDEF, facts![input])),
        );
        if reasons.is_empty() {
            let facts = facts![inst, Fact::Product(induction.stride[..].into()), header];
            editor.offer(&REDUCE, facts, |edit| self.reduce(edit, &derivation, &induction.stride))?;
        } else {
            editor.note(&STAYS, facts![inst, header, reasons]);
        }
        Ok(())
    }

    /// It is what a basic induction variable becomes on the next trip.
    fn is_increment(&self, func: &Function, value: Value) -> bool {
        self.the_loop.back_edges.iter().any(|edge| edge.args(func).contains(&value.into()))
    }

    /// The instructions that compute the value from the header's φs, each before its users.
    fn derivation(&self, func: &Function, last: Inst) -> Option<Vec<Inst>> {
        let (mut order, mut pending) = (Vec::new(), vec![last]);
        while let Some(inst) = pending.pop().filter(|_| order.len() <= LONGEST_DERIVATION) {
            order.push(inst);
            pending.extend(func[inst].args.iter().filter_map(|&arg| self.deriver(func, arg)));
        }
        let mut seen = EntitySet::new();
        (order.len() <= LONGEST_DERIVATION)
            .then(|| order.into_iter().rev().filter(|&inst| seen.insert(inst)).collect())
    }

    /// How many instructions would go, and whether one of them multiplies. One that feeds only induction
    /// variables counts for each of them in part.
    fn savings(&self, editor: &Editor, derivation: &[Inst]) -> (f32, bool) {
        const MOST_USERS: u32 = 8;
        let func = editor.func();
        let (&last, earlier) = derivation.split_last().expect("a derivation has an instruction");
        let feeds_inductions = |value: Value| {
            let derives = |(user, _): (Inst, Slot)| {
                func[user].result().is_some_and(|made| self.deriver(func, made.into()).is_some())
            };
            func[value].reads <= MOST_USERS && editor.uses_of(value).all(derives)
        };
        let mut shares = vec![(last, 1.0)];
        for &inst in earlier.iter().rev().filter(|&&inst| feeds_inductions(func[inst].results[0])) {
            let value = func[inst].results[0];
            let users = shares.iter().filter(|(user, _)| func[*user].args.contains(&value.into()));
            shares.push((inst, users.map(|user| user.1).sum::<f32>() / func[value].reads as f32));
        }
        shares.retain(|&(inst, share)| share > 0.0 && func[inst].op != Op::Copy);
        let multiplies = shares.iter().any(|&(inst, _)| matches!(func[inst].op, Op::Mul | Op::Shl));
        (shares.iter().map(|share| share.1).sum(), multiplies)
    }

    fn reduce(&self, edit: &mut Rewrite, derivation: &[Inst], stride: &[Sum]) {
        let header = self.the_loop.header;
        let result = edit.func()[derivation[derivation.len() - 1]].results[0];
        let (ty, entry) = (edit.func()[result].ty, surgery::preheader(edit, self.nest, self.the_loop));
        let mut before = Arithmetic { edit, before: entry };
        let (start, stride) =
            (first_value(&mut before, derivation), before.product(stride, difference_type(ty)));

        let (index, original) = (edit.func()[header].params.len(), edit.func()[result].clone());
        let phi = edit.new_value(&ValueData { anonymous: false, ..original }, ty);
        edit.add_param(header, phi, start);
        for &edge in &self.the_loop.back_edges {
            let latch = edit.func().terminator(edge.from);
            let next = edit.compute_before(latch, addition(ty), [phi.into(), stride], ty);
            edit.set_operand(latch, Slot::on_edge(edge.edge as usize, index), next);
        }
        edit.replace_uses(result, phi.into());
        for &inst in derivation.iter().rev() {
            if edit.func()[edit.func()[inst].results[0]].reads == 0 {
                edit.remove(inst);
            }
        }
    }
}

/// Repeats a derivation before the loop, on the values that the φs start with.
fn first_value(before: &mut Arithmetic, derivation: &[Inst]) -> Operand {
    let mut firsts: FxHashMap<Operand, Operand> = FxHashMap::default();
    let mut first = Operand::Undef(Type::UNIT);
    for &inst in derivation {
        let InstData { op, mut args, results, .. } = before.edit.func()[inst].clone();
        for arg in &mut args {
            *arg = firsts.get(arg).copied().unwrap_or_else(|| before.on_entry(*arg));
        }
        first = match (op, &*args) {
            (Op::Copy, &[source]) => source,
            (_, &[a, b]) => before.binary(op, a, b),
            _ => before.edit.compute_before(before.before, op, args, before.edit.func()[results[0]].ty),
        };
        firsts.insert(results[0].into(), first);
    }
    first
}
