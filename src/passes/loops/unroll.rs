//! Loop unrolling: copies of a loop's body follow each other without the test between them.
//!
//! ```text
//! head(i: i64):                                  print(0)
//!     print(i)                         =>        print(1)
//!     br lt(i, 2), head(add(i, 1)), done         print(2)
//! ```
//!
//! A short loop with a known number of trips goes altogether. A longer one does several trips for each test. If
//! the number is not known, a fast loop runs while enough trips are left, and the original finishes the rest.

use cranelift_entity::EntitySet;

use super::arithmetic::Arithmetic;
use super::certainty::may_be_undef;
use super::rotate;
use super::surgery::{self, HAS_TRY, TOO_LARGE, Twin};
use crate::analysis::{Counter, Inductions, Loop, Nest, Sum, maybe_undefined};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "unroll",
    summary: "Writes out the trips of a short counted loop, and gives a longer one several trips for each test.",
    idle: "No innermost loop is both counted and small enough to copy.",
    helped_by: &["rotate", "ssa", "sccp", "licm"],
    lens: None,
    options: &[
        Setting::number(
            "size",
            "The most instructions that a loop may become when it goes altogether.",
            "64",
        ),
        Setting::number("factor", "The trips for each test in a loop that stays. 1 leaves those alone.", "4"),
        Setting::number("body", "The most instructions in a loop that is unrolled by `factor`.", "16"),
    ],
    rules: &[
        &WHOLLY,
        &BY_FACTOR,
        &WITH_REST,
        &STAYS,
        &NOT_COUNTED,
        &UNKNOWN_TRIPS,
        &TESTS_EARLY,
        &WIDE_STRIDE,
        &MAY_WRAP,
        &LEFTOVER,
        &HAS_TRY,
        &TOO_LARGE,
    ],
    run: &[Work::EachFunction(run)],
};

const WHOLLY: Rule = Rule::rewrite(
    "unroll-wholly",
    "The loop of {header} is left when {test} has run {times}, so its trips are written out and no loop remains.",
);
const BY_FACTOR: Rule = Rule::rewrite(
    "unroll-by-factor",
    "The loop of {header} runs {test} {times}, so {peeled} can go before it, and the others in groups of {factor} with one test each.",
);
const WITH_REST: Rule = Rule::rewrite(
    "unroll-with-rest",
    "The loop of {header} counts {counter} towards {bound}, so a copy does {factor} trips for each test while that many are left, \
     and the original does the rest.",
);
const STAYS: Rule = Rule::remark("not-unrolled", "The loop of {header} is not unrolled: {reasons}.");
pub const NOT_COUNTED: Rule = Rule::remark(
    "not-counted",
    "no test on every trip compares a value that goes by a constant with an invariant bound",
);
const TESTS_EARLY: Rule = Rule::remark(
    "tests-early",
    "{test} is not the last thing in a trip, and the number of trips is not known",
);
const UNKNOWN_TRIPS: Rule =
    Rule::remark("unknown-trips", "the number of trips is not known, and `factor` is 1");
const WIDE_STRIDE: Rule =
    Rule::remark("wide-stride", "{counter} goes by {stride}, as in a loop that is unrolled already");
const MAY_WRAP: Rule =
    Rule::remark("may-wrap", "{test} may not end the count before it wraps or meets undef");
const LEFTOVER: Rule =
    Rule::remark("leftover", "it goes on from {count} in an earlier loop, so it is likely to be short");

struct Limits {
    size: u32,
    factor: u32,
    body: u32,
}

enum Plan {
    Wholly { trips: u32 },
    ByFactor { trips: u64 },
    WithRest,
}

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let Some(nest) = Nest::if_cyclic(editor.func()) else { return Ok(()) };
    let limits = Limits {
        size: options.number("size"),
        factor: options.number("factor"),
        body: options.number("body"),
    };
    let (func, factor) = (editor.func(), limits.factor);
    let planner = Planner {
        func,
        nest: &nest,
        inductions: Inductions::basic(func, &nest),
        undefined: maybe_undefined(func, &nest.dominators),
        limits,
    };
    let innermost = nest.loops.iter().filter(|the_loop| the_loop.is_innermost);
    for (the_loop, plan) in innermost.map(|the_loop| (the_loop, planner.plan(the_loop))).collect::<Vec<_>>() {
        let header = the_loop.header;
        let (counter, plan) = match plan {
            Ok(planned) => planned,
            Err(reasons) => {
                editor.note(&STAYS, facts![header, reasons]);
                continue;
            }
        };
        let unrolling = Unrolling { nest: &nest, the_loop, counter };
        let times = |trips: u64| {
            u32::try_from(trips).map_or("billions of times".into(), |trips| Fact::Count(trips, &"time"))
        };
        match plan {
            Plan::Wholly { trips } => {
                editor.offer(&WHOLLY, facts![header, counter.test, times(trips.into())], |edit| {
                    unrolling.wholly(edit, trips)
                })
            }
            Plan::ByFactor { trips } => {
                let peeled = (trips % u64::from(factor)) as u32;
                let facts =
                    facts![header, counter.test, times(trips), Fact::Count(peeled, &"trip"), factor as usize];
                editor.offer(&BY_FACTOR, facts, |edit| unrolling.by_factor(edit, peeled, factor))
            }
            Plan::WithRest => {
                let facts = facts![header, counter.basic, counter.bound(editor.func()), factor as usize];
                editor.offer(&WITH_REST, facts, |edit| unrolling.with_rest(edit, factor))
            }
        }?;
    }
    Ok(())
}

struct Planner<'a> {
    func: &'a Function,
    nest: &'a Nest,
    inductions: Inductions<'a>,
    undefined: EntitySet<Value>,
    limits: Limits,
}

impl Planner<'_> {
    fn plan(&self, the_loop: &Loop) -> Result<(Counter, Plan), Vec<Reason>> {
        let (func, limits) = (self.func, &self.limits);
        let (size, mut reasons) = surgery::measure(func, self.nest.blocks(the_loop));
        let trips_of = |counter: &Counter| self.inductions.passes(func, the_loop, counter)?.checked_add(1);
        let counters =
            self.inductions.counters(func, the_loop).into_iter().map(|counter| (counter, trips_of(&counter)));
        let Some((counter, trips)) = counters.rev().min_by_key(|&(_, trips)| trips.unwrap_or(u64::MAX))
        else {
            let has_vars = self
                .nest
                .insts(func, the_loop)
                .any(|inst| func[inst].results.iter().any(|&result| func.is_var(result)));
            reasons.push(Reason::new(&NOT_COUNTED, []).remedy(has_vars.then_some("ssa")));
            return Err(reasons);
        };
        // The test, the branch and the increment do not last in the copies.
        let written_out = trips.map(|trips| trips.saturating_mul(size.saturating_sub(3).max(1).into()));
        let plan = match (trips, written_out.and_then(|size| surgery::over_limit(size, limits.size))) {
            (Some(trips), None) => Plan::Wholly { trips: trips as u32 },
            (Some(trips), Some(too_large)) if limits.factor == 1 || trips < 2 * u64::from(limits.factor) => {
                reasons.push(too_large);
                return Err(reasons);
            }
            (trips, _) => {
                reasons.extend(surgery::over_limit(
                    u64::from(size) * u64::from(limits.factor),
                    limits.body * limits.factor,
                ));
                if counter.stride.unsigned_abs() != 1 {
                    let stride = Const::int(func[counter.basic].ty, counter.stride);
                    reasons.push(Reason::new(&WIDE_STRIDE, facts![counter.basic, stride]));
                }
                reasons.extend(
                    trips.map_or_else(|| self.against_a_fast_loop(the_loop, &counter), |_| Vec::new()),
                );
                trips.map_or(Plan::WithRest, |trips| Plan::ByFactor { trips })
            }
        };
        if reasons.is_empty() { Ok((counter, plan)) } else { Err(reasons) }
    }

    fn against_a_fast_loop(&self, the_loop: &Loop, counter: &Counter) -> Vec<Reason> {
        let (func, mut reasons) = (self.func, Vec::new());
        if self.limits.factor == 1 {
            return vec![Reason::new(&UNKNOWN_TRIPS, [])];
        }
        if the_loop.back_edges != [counter.onward()] {
            let remedy = rotate::applies(func, self.nest, the_loop).then_some("rotate");
            reasons.push(Reason::new(&TESTS_EARLY, facts![counter.test]).remedy(remedy));
        }
        let is_defined = |operand| !may_be_undef(operand, &self.undefined);
        if self.has_room(the_loop, counter) != Some(true)
            || ![counter.basic.into(), counter.bound(func)].into_iter().all(is_defined)
        {
            reasons.push(Reason::new(&MAY_WRAP, facts![counter.test]));
        }
        reasons
            .extend(self.earlier_count(the_loop, counter).map(|count| Reason::new(&LEFTOVER, facts![count])));
        reasons
    }

    /// The counter moves towards its bound, and constants do not rule out a group of trips before that. With a
    /// constant start too, the trips would be known unless it wrapped.
    fn has_room(&self, the_loop: &Loop, counter: &Counter) -> Option<bool> {
        let (func, ty, (_, strictly)) = (self.func, self.func[counter.basic].ty, approach(counter)?);
        let number = |sum: Option<Sum>| sum?.as_number();
        let fits = u64::from(self.limits.factor) < 1 << (ty.bits() - 1);
        let Some(bound) = number(self.inductions.sums.of(func, counter.bound(func))) else {
            return Some(fits);
        };
        let limit = bound.wrapping_sub(counter.stride.wrapping_mul((self.limits.factor - 1).into()));
        let is_exact =
            strictly.apply(&[limit, bound].map(|side| Const::int(ty, side)), Type::BOOL).ok()?.bits == 1;
        Some(fits && is_exact && number(self.inductions.start(func, the_loop, counter.basic)).is_none())
    }

    /// A value of an earlier loop that the counter starts from. This keeps the loop that does the rest from
    /// being unrolled in turn.
    fn earlier_count(&self, the_loop: &Loop, counter: &Counter) -> Option<Value> {
        const MOST_VALUES: usize = 16;
        let (func, mut values) = (self.func, vec![counter.basic]);
        for next in 0..MOST_VALUES {
            let value = *values.get(next)?;
            let home = func.defining_block(value)?;
            match self.nest.innermost(home) {
                Some(other) if !self.nest.contains(other, the_loop.header) => return Some(value),
                Some(outer) if outer.header == home && next > 0 => {}
                _ if func[value].def == Def::Param(home) => {
                    let index = func.param_place(value).1;
                    let edges = self
                        .nest
                        .cfg
                        .incoming(home)
                        .iter()
                        .filter(|edge| !self.nest.contains(the_loop, edge.from));
                    for sum in edges
                        .take(MOST_VALUES)
                        .filter_map(|edge| self.inductions.sums.of(func, edge.args(func)[index]))
                    {
                        values.extend(sum.values());
                    }
                }
                _ => {}
            }
        }
        None
    }
}

/// A comparison that implies the counter's own, and holds for all earlier counts if it holds for a later one;
/// and its strict form.
fn approach(counter: &Counter) -> Option<(Op, Op)> {
    Some(match (counter.op, counter.stride > 0) {
        (Op::Ne, true) => (Op::Lt, Op::Lt),
        (Op::Ne, false) => (Op::Gt, Op::Gt),
        (op @ (Op::Lt | Op::Le), true) => (op, Op::Lt),
        (op @ (Op::Ult | Op::Ule), true) => (op, Op::Ult),
        (op @ (Op::Gt | Op::Ge), false) => (op, Op::Gt),
        (op @ (Op::Ugt | Op::Uge), false) => (op, Op::Ugt),
        _ => return None,
    })
}

struct Unrolling<'a> {
    nest: &'a Nest,
    the_loop: &'a Loop,
    counter: Counter,
}

impl Unrolling<'_> {
    /// Copies of the loop, before it. Each goes on to the next, and the last to the original, without the test.
    fn chain(&self, edit: &mut Rewrite, count: u32) -> Vec<Twin> {
        let (blocks, header) = (self.nest.blocks(self.the_loop), self.the_loop.header);
        let mut ways_in = surgery::entries(edit, self.nest, self.the_loop);
        surgery::close(edit, self.nest, blocks);
        let mut twins = Vec::new();
        for _ in 0..count {
            let twin = Twin::new(edit, blocks, Some(header));
            ways_in.iter().for_each(|&edge| surgery::redirect(edit, edge, twin.of(header)));
            let (branch, onward) = twin.edge(edit.func(), self.counter.onward());
            ways_in = self.the_loop.back_edges.iter().map(|&edge| twin.edge(edit.func(), edge)).collect();
            ways_in.iter_mut().filter(|edge| edge.0 == branch).for_each(|edge| edge.1 = 0);
            surgery::decide(edit, branch, onward);
            twins.push(twin);
        }
        ways_in.iter().for_each(|&edge| surgery::redirect(edit, edge, header));
        twins
    }

    fn bind(&self, edit: &mut Rewrite, twins: &[Twin]) {
        twins.iter().for_each(|twin| surgery::bind_params(edit, twin.of(self.the_loop.header)));
    }

    fn wholly(&self, edit: &mut Rewrite, trips: u32) {
        let twins = self.chain(edit, trips - 1);
        let (branch, exit) = surgery::edge_at(edit.func(), self.counter.exit);
        surgery::decide(edit, branch, exit);
        self.bind(edit, &twins);
    }

    fn by_factor(&self, edit: &mut Rewrite, peeled: u32, factor: u32) {
        let twins = self.chain(edit, peeled + factor - 1);
        for &edge in &self.the_loop.back_edges {
            surgery::redirect(
                edit,
                surgery::edge_at(edit.func(), edge),
                twins[peeled as usize].of(self.the_loop.header),
            );
        }
        self.bind(edit, &twins);
    }

    /// With `ahead` the distance of `factor - 1` trips, the fast loop goes on while the count is short of
    /// `bound - ahead`. It is entered only if that subtraction does not wrap.
    fn with_rest(&self, edit: &mut Rewrite, factor: u32) {
        let (Counter { basic, offset, stride, bound_at, .. }, header) = (self.counter, self.the_loop.header);
        let (op, strictly) = approach(&self.counter).expect("the plan checked it");
        let (ty, bound) = (edit.func()[basic].ty, self.counter.bound(edit.func()));
        let ahead = Operand::from(Const::int(ty, stride * i64::from(factor - 1)));
        let entry = surgery::preheader(edit, self.nest, self.the_loop);

        let mut before = Arithmetic { edit, before: entry };
        // Closing an earlier loop may have made the bound a φ of this header.
        let (start, bound) = (before.on_entry(basic), before.on_entry(bound));
        let count = before.binary(Op::Add, start, Const::int(ty, offset.wrapping_sub(stride)).into());
        let reach = count.constant().map(|_| before.binary(Op::Add, count, ahead));
        let has_room =
            match reach.filter(|&reach| before.binary(strictly, count, reach) == Const::bool(true).into()) {
                Some(reach) => before.binary(op, reach, bound),
                None => {
                    let limit = before.binary(Op::Sub, bound, ahead);
                    let (is_short, is_exact) =
                        (before.binary(op, count, limit), before.binary(strictly, limit, bound));
                    before.binary(Op::And, is_short, is_exact)
                }
            };
        let slow = edit.func()[entry].edges[0].clone();

        let mut twins = self.chain(edit, factor - 1);
        let last = Twin::new(edit, self.nest.blocks(self.the_loop), Some(header));
        let into_last = twins[twins.len() - 1].edge(edit.func(), self.counter.onward()).0;
        surgery::redirect(edit, (into_last, 0), last.of(header));
        let fast = twins[0].of(header);
        let into_fast = surgery::funnel(edit, &[(entry, 0)], fast);
        let limit = Arithmetic { edit, before: into_fast }.binary(Op::Sub, bound, ahead);
        let InstData { edges, span, .. } = edit.func()[entry].clone();
        edit.replace(entry, InstData::new(Op::Br, [has_room], span).going([edges[0].clone(), slow]));

        // The last copy's own test is needed only once the fast loop has ended.
        let (branch, onward) = last.edge(edit.func(), self.counter.onward());
        let InstData { args, edges, span, .. } = edit.func()[branch].clone();
        let test = edit
            .func()
            .defining_inst(args[0].value().expect("it is a test's result"))
            .expect("it is a test's result");
        let (latch, rest) =
            (last.of(self.counter.exit.from), surgery::block_named_after(edit, "rest", header, Some(header)));
        edit.move_to(branch, rest, None);
        surgery::redirect(edit, (branch, onward), header);
        let again = Edge { to: fast, args: edges[onward as usize].args.clone() };
        let round = edit.insert(
            latch,
            None,
            InstData::new(Op::Br, args.clone(), span).going([again, Edge::bare(rest)]),
        );
        let tested = edit.func()[test].args[1 - bound_at];
        let is_short = edit.compute_before(round, op, [tested, limit], Type::BOOL);
        edit.set_operand(round, Slot::arg(0), is_short);
        if edit.func()[edit.func()[test].results[0]].reads == 1 {
            edit.move_to(test, rest, Some(branch));
        }
        twins.push(last);
        self.bind(edit, &twins);
    }
}
