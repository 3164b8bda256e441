//! Induction variable removal. One that repeats another, that only the exit test reads, or that only the code
//! after the loop reads, loses those uses. `dce` then finds that it feeds nothing but itself.
//!
//! ```text
//! head(i: i64, at: i64):                              head(at: i64):
//!     print(at)                                =>         print(at)
//!     br lt(i, 9), head(add(i, 1), add(at, 4)), …         br eq(at, 36), …, head(add(at, 4))
//! ```

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arithmetic::{Arithmetic, difference_type, increment};
use super::surgery;
use super::unroll::NOT_COUNTED;
use crate::analysis::{Counter, Inductions, Loop, Nest, Sum, maybe_undefined};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Fact, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "indvars",
    summary: "Frees an induction variable of its uses if it repeats another, only counts the trips, or is only read after its loop.",
    idle: "Each loop needs all of its induction variables.",
    helped_by: &["strength-reduce", "ssa", "rotate", "dce"],
    lens: None,
    options: &[],
    rules: &[&TWIN, &NEW_TEST, &FINAL_VALUE, &STAYS, &NOT_COUNTED, &UNKNOWN_TRIPS, &MAY_WRAP, &OTHER_EXIT],
    run: &[Work::EachFunction(run)],
};

const TWIN: Rule =
    Rule::rewrite("twin", "{later} starts and grows just as {earlier} does, so its uses read {earlier}.");
const NEW_TEST: Rule = Rule::rewrite(
    "replace-test",
    "Only {test} needs {counter}, and it passes {passes} times, so the loop ends on {other} reaching its last value.",
);
const FINAL_VALUE: Rule = Rule::rewrite(
    "final-value",
    "{counter} is read only after its loop, which adds {stride} to it {passes} times before the last trip, so its final value is computed directly.",
);
const STAYS: Rule =
    Rule::remark("stays", "The loop of {header} has little use for {counter}, yet keeps it up: {reasons}.");
const UNKNOWN_TRIPS: Rule = Rule::remark("unknown-trips", "it is not known how often {test} passes");
const MAY_WRAP: Rule =
    Rule::remark("may-wrap", "{increment} may wrap, and so reach its last value too early")
        .despite(&["nsw", "nuw"]);
const OTHER_EXIT: Rule = Rule::remark("other-exit", "the loop can also be left by {edge}");

/// Later and inner loops go first, as their counts are made of the values of earlier and outer ones.
fn run(editor: &mut Editor, _: &Options) -> Flow {
    let Some(nest) = Nest::if_cyclic(editor.func()) else { return Ok(()) };
    let (inductions, undefined) =
        (Inductions::basic(editor.func(), &nest), maybe_undefined(editor.func(), &nest.dominators));
    let study = |the_loop| Removal::new(editor.func(), &nest, &inductions, the_loop, &undefined);
    let removals: Vec<_> = nest.loops.iter().rev().map(study).collect();
    removals.iter().try_for_each(|removal| removal.run(editor))
}

/// Who reads a basic induction variable, or a value that is an invariant away from it, other than to keep it up.
#[derive(Default)]
struct Readers {
    inside: Vec<Inst>,
    /// Each with that invariant.
    after: Vec<(Inst, Slot, Sum)>,
}

struct Removal<'a> {
    nest: &'a Nest,
    inductions: &'a Inductions<'a>,
    the_loop: &'a Loop,
    undefined: &'a EntitySet<Value>,
    /// The basic induction variables that never meet undef, with their starts and strides.
    phis: Vec<(Value, Option<Sum>, Sum)>,
    /// With how often its test passes, if that is known.
    counter: Option<(Counter, Option<Sum>)>,
}

impl<'a> Removal<'a> {
    fn new(
        func: &Function,
        nest: &'a Nest,
        inductions: &'a Inductions,
        the_loop: &'a Loop,
        undefined: &'a EntitySet<Value>,
    ) -> Self {
        let is_defined = |sum: &Sum| sum.values().all(|value| !undefined.contains(value));
        let with_stride = |&phi: &Value| {
            let stride = Some(inductions.of(the_loop, phi.into())?.stride[0].clone());
            Some((
                phi,
                inductions.start(func, the_loop, phi),
                stride.filter(|stride| is_defined(stride) && !undefined.contains(phi))?,
            ))
        };
        let counted =
            |counter| (counter, inductions.passes_as_sum(func, the_loop, &counter).filter(is_defined));
        let phis = func[the_loop.header].params.iter().filter_map(with_stride).collect();
        Self {
            undefined,
            nest,
            inductions,
            the_loop,
            phis,
            counter: inductions.counters(func, the_loop).pop().map(counted),
        }
    }

    fn run(&self, editor: &mut Editor) -> Flow {
        let (mut seen, mut needed, mut counts_only) = (FxHashMap::default(), Vec::new(), None);
        for &(phi, ref start, ref stride) in &self.phis {
            let (func, readers) = (editor.func(), self.readers(editor, phi));
            if readers.inside.is_empty() && readers.after.is_empty() {
                continue;
            }
            let earlier =
                start.as_ref().map_or(phi, |start| *seen.entry((func[phi].ty, start, stride)).or_insert(phi));
            let is_test = |&reader: &Inst| {
                let is_counters = self.counter.as_ref().is_some_and(|counted| counted.0.test == reader);
                is_counters && func[func[reader].results[0]].reads == 1
            };
            if earlier != phi {
                // The roles of the others are now out of date.
                return editor
                    .offer(&TWIN, facts![phi, earlier], |edit| edit.replace_uses(phi, earlier.into()))
                    .map(drop);
            } else if readers.inside.is_empty() {
                self.compute_final_value(editor, phi, stride, &readers)?;
            } else if readers.after.is_empty() && readers.inside.iter().all(is_test) {
                counts_only = Some(phi);
            } else {
                needed.extend(stride.as_number().map(|stride| (phi, stride)));
            }
        }
        counts_only.map_or(Ok(()), |phi| self.replace_test(editor, phi, &needed))
    }

    fn readers(&self, editor: &Editor, phi: Value) -> Readers {
        let (func, mut readers) = (editor.func(), Readers::default());
        // A block that this pass has added counts as inside.
        let is_outside =
            |block| self.nest.place(block).is_some() && !self.nest.contains(self.the_loop, block);
        let offset_of = |value: Value| {
            let offset = self.inductions.sums.of(func, value.into())?.plus(-1, &Sum::term(phi), func[phi].ty);
            let is_ready = |term: Value| {
                self.nest.is_invariant(func, self.the_loop, term.into()) && !self.undefined.contains(term)
            };
            Some(offset).filter(|offset| func[value].ty == func[phi].ty && offset.values().all(is_ready))
        };
        let (mut pending, mut seen) = (vec![(phi, Sum::default())], FxHashSet::from_iter([phi]));
        while let Some((value, offset)) = pending.pop() {
            for (user, slot) in editor.uses_of(value) {
                let target = slot.edge.map(|edge| func[user].edges[edge as usize].to);
                let heir =
                    target.map_or(func[user].result(), |to| Some(func[to].params[slot.index as usize]));
                if func.block_of(user).into_iter().chain(target).any(is_outside) {
                    readers.after.push((user, slot, offset.clone()));
                } else if let Some((heir, offset)) = heir.and_then(|heir| Some((heir, offset_of(heir)?))) {
                    pending.extend(seen.insert(heir).then_some((heir, offset)));
                } else {
                    readers.inside.push(user);
                }
            }
        }
        readers
    }

    /// The counter, and how often its test passes, or else why that is not known.
    fn count(&self, func: &Function) -> Result<(&Counter, &Sum), Reason> {
        let (counter, passes) = self.counter.as_ref().ok_or_else(|| Reason::new(&NOT_COUNTED, []))?;
        let remedy = super::rotate::applies(func, self.nest, self.the_loop).then_some("rotate");
        Ok((
            counter,
            passes
                .as_ref()
                .ok_or_else(|| Reason::new(&UNKNOWN_TRIPS, facts![counter.test]).remedy(remedy))?,
        ))
    }

    /// The φ's value on the last trip.
    fn last_value(&self, edit: &mut Rewrite, phi: Value, stride: &Sum, passes: &Sum) -> (Inst, Operand) {
        let (ty, entry) =
            (difference_type(edit.func()[phi].ty), surgery::preheader(edit, self.nest, self.the_loop));
        let mut before = Arithmetic { edit, before: entry };
        let (start, growth) = (before.on_entry(phi), before.product(&[passes.clone(), stride.clone()], ty));
        (entry, before.advance(start, growth))
    }

    fn compute_final_value(&self, editor: &mut Editor, phi: Value, stride: &Sum, readers: &Readers) -> Flow {
        let (func, ty) = (editor.func(), difference_type(editor.func()[phi].ty));
        let count = self.count(func).and_then(|(counter, passes)| {
            match self.the_loop.exits.iter().find(|&&exit| exit != counter.exit) {
                Some(exit) => Err(Reason::new(
                    &OTHER_EXIT,
                    [Fact::Edge(exit.from, func.edges(exit.from)[exit.edge as usize].to)],
                )),
                None if passes.terms.is_empty() || func[counter.basic].ty == ty => Ok(passes),
                None => Err(Reason::new(&UNKNOWN_TRIPS, facts![counter.test])),
            }
        });
        match count {
            Ok(passes) => {
                editor.offer(&FINAL_VALUE, facts![phi, stride.clone(), passes.clone()], |edit| {
                    let (entry, last) = self.last_value(edit, phi, stride, passes);
                    for &(user, slot, ref offset) in &readers.after {
                        let mut before = Arithmetic { edit, before: entry };
                        let offset = before.sum(offset, ty);
                        let value = before.advance(last, offset);
                        edit.set_operand(user, slot, value);
                    }
                })?;
            }
            Err(reason) => editor.note(&STAYS, facts![self.the_loop.header, phi, vec![reason]]),
        }
        Ok(())
    }

    /// The other variable must not take its last value any earlier. With an odd stride it runs through all
    /// numbers before it repeats one.
    fn replace_test(&self, editor: &mut Editor, phi: Value, needed: &[(Value, i64)]) -> Flow {
        let func = editor.func();
        let mut comparable =
            needed.iter().copied().filter(|&(other, _)| Class::Unsigned.admits(func[other].ty)).peekable();
        let Some(&(first, _)) = comparable.peek() else { return Ok(()) };
        let choice = self.count(func).and_then(|(counter, passes)| {
            let never_repeats = |&(other, stride): &(Value, i64)| match passes.as_number() {
                Some(passes) => {
                    u128::from(passes as u64) * u128::from(stride.unsigned_abs()) < 1 << func[other].ty.bits()
                }
                None => stride % 2 != 0 && difference_type(func[other].ty) == func[phi].ty,
            };
            Ok((
                counter,
                passes,
                comparable
                    .find(never_repeats)
                    .ok_or_else(|| Reason::new(&MAY_WRAP, [increment(func, self.the_loop, first)]))?,
            ))
        });
        let (counter, passes, (other, stride)) = match choice {
            Ok(choice) => choice,
            Err(reason) => {
                editor.note(&STAYS, facts![self.the_loop.header, phi, vec![reason]]);
                return Ok(());
            }
        };
        editor.offer(&NEW_TEST, facts![counter.test, phi, passes.clone(), other], |edit| {
            let (entry, mut last) = self.last_value(edit, other, &Sum::number(stride), passes);
            let (branch, mut tested) = (edit.func().terminator(counter.exit.from), other.into());
            // At the bottom of the loop the next value is at hand, and the old one need not be kept.
            if self.the_loop.back_edges.contains(&counter.onward()) {
                tested = counter.onward().args(edit.func())[edit.func().param_place(other).1];
                let stride = Const::int(difference_type(edit.func()[other].ty), stride);
                last = Arithmetic { edit, before: entry }.advance(last, stride.into());
            }
            let is_last = edit.compute_before(branch, Op::Eq, [tested, last], Type::BOOL);
            edit.update(branch, |branch| {
                branch.args[0] = is_last;
                branch.edges.swap(0, counter.exit.edge as usize);
            });
        })?;
        Ok(())
    }
}
