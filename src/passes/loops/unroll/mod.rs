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

mod copies;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use self::copies::{Unrolling, approach};
use super::certainty::may_be_undef;
use super::rotate;
use super::surgery::{self, HAS_TRY, TOO_LARGE};
use crate::analysis::{Counter, Inductions, Loop, Nest, Sum, maybe_undefined};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Reason, Rule};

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
        Setting::switch(
            "rest",
            "Also unroll a loop whose trips are not known. A very short one then runs more tests.",
        ),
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
    Rule::remark("unknown-trips", "the number of trips is not known, and `factor` is 1 or `rest` is off");
const WIDE_STRIDE: Rule =
    Rule::remark("wide-stride", "{counter} goes by {stride}, as in a loop that is unrolled already");
const MAY_WRAP: Rule =
    Rule::remark("may-wrap", "{test} may not end the count before it wraps or meets undef");
const LEFTOVER: Rule = Rule::remark("leftover", "it only finishes what the unrolled loop of {fast} leaves");

struct Limits {
    size: u32,
    factor: u32,
    allows_rest: bool,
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
        allows_rest: options.is_on("rest"),
        body: options.number("body"),
    };
    let (func, factor) = (editor.func(), limits.factor);
    let planner = Planner::new(func, &nest, limits);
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
    /// The loops that go by more than 1, by the source of their branch. Another loop from the same source does
    /// the rest of one of these, and unrolling it in turn would never end.
    fast_loops: FxHashMap<u32, Block>,
}

fn source_of(func: &Function, counter: &Counter) -> u32 {
    func[func.terminator(counter.exit.from)].span.start
}

impl<'a> Planner<'a> {
    fn new(func: &'a Function, nest: &'a Nest, limits: Limits) -> Self {
        let (inductions, mut fast_loops) = (Inductions::basic(func, nest), FxHashMap::default());
        for the_loop in nest.loops.iter().filter(|the_loop| the_loop.is_innermost) {
            let wide = inductions
                .counters(func, the_loop)
                .into_iter()
                .filter(|counter| counter.stride.unsigned_abs() > 1);
            fast_loops.extend(wide.map(|counter| (source_of(func, &counter), the_loop.header)));
        }
        Self {
            func,
            nest,
            inductions,
            undefined: maybe_undefined(func, &nest.dominators),
            limits,
            fast_loops,
        }
    }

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
        // The test and the branch do not last in the copies. The increment becomes a literal, which may need a place.
        let written_out = trips.map(|trips| trips.saturating_mul(size.saturating_sub(2).max(1).into()));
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
        if self.limits.factor == 1 || !self.limits.allows_rest {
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
        let fast =
            self.fast_loops.get(&source_of(func, counter)).filter(|_| counter.stride.unsigned_abs() == 1);
        reasons.extend(fast.map(|&fast| Reason::new(&LEFTOVER, facts![fast])));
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
}
