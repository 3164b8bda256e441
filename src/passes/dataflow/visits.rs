//! Tells the solver's visits as steps, for any problem.

use crate::analysis::Cfg;
use crate::analysis::dataflow::{Direction, Event, Problem, Schedule, solve_observed};
use crate::facts;
use crate::ir::{Block, Function};
use crate::passes::Options;
use crate::trace::{Cell, Editor, Fact, Rule};

/// Every step holds whole sets, so a trace grows with the product of these.
pub const MOST_BLOCKS: usize = 200;
pub const MOST_INSTRUCTIONS: usize = 2000;

pub const TABLE: &str = "Sets by block";

const GUESSES: [Cell; 2] =
    [Cell::sets("{blocks}", "{near}", ""), Cell::sets("{blocks}", "{far}", "{initial}").drawn("")];
const RESULTS: [Cell; 3] = [
    Cell::sets("{block}", "{near}", "{met}").drawn(""),
    Cell::sets("{block}", "{far}", "{result}").drawn(""),
    Cell::cites("{edges}"),
];
const WORKLIST: Cell = Cell::shows("worklist", "{worklist}");

pub const START: Rule = Rule::analysis(
    "start",
    "Facts flow {direction}, and {why}. Every block's {side} starts as {initial}, and the worklist as {worklist}.",
)
.fills(TABLE, &[GUESSES[0], GUESSES[1], WORKLIST]);
pub const ADDS_WORK: Rule = Rule::analysis(
    "adds-work",
    "{block} leaves the worklist. {meeting}{where} is {met}, so {transfer} is {result}. That is a change, which puts {added} back on the list.",
)
.fills(TABLE, &[RESULTS[0], RESULTS[1], RESULTS[2], WORKLIST]);
pub const VISIT: Rule = Rule::analysis(
    "visit",
    "{block} leaves the worklist. {meeting}{where} is {met}, so {transfer} is {result}. That is {verdict}.",
)
.fills(TABLE, &[RESULTS[0], RESULTS[1], RESULTS[2], WORKLIST]);
pub const EMPTY: Rule =
    Rule::analysis("empty", "The worklist is empty after {visits}, so the sets are final.");

pub const FIRST_GUESS: Rule = Rule::analysis(
    "first-guess",
    "Facts flow {direction}, and {why}. Every block's {side} starts as {initial}, and each round visits {order}.",
)
.fills(TABLE, &[GUESSES[0], GUESSES[1], Cell::shows("order", "{order}")]);
pub const ROUND: Rule = Rule::analysis(
    "round",
    "Round {round} visits {block}. {meeting}{where} is {met}, so {transfer} is {result}. That is {verdict}.",
)
.fills(TABLE, &RESULTS);
pub const SETTLED: Rule = Rule::analysis("settled", "Round {round} changed nothing, so the sets are final.");

pub const TOO_LARGE: Rule = Rule::remark(
    "too-large",
    "{function} gets no table: it is past the limit of {blocks} blocks or {instructions} instructions.",
);

/// How a problem is written down.
pub struct Equations {
    /// The names of a block's facts, before and after its transfer.
    pub sides: [&'static str; 2],
    /// Otherwise the table has only the second.
    pub lists_both: bool,
    pub meet: &'static str,
    pub transfer: fn(Block) -> Fact,
    /// Explains the first guess.
    pub why: &'static str,
}

impl Equations {
    /// `in(B2) = out(B1) ∪ out(B4)`, and `out(B2) = gen ∪ (in − kill)`.
    fn of(&self, block: Block, sources: &[Block]) -> [Fact; 2] {
        let set = |side: usize, block: Block| Fact::code(facts![self.sides[side], "(", block, ")"]);
        let met = Fact::joined(sources.iter().map(|&source| set(1, source)), self.meet);
        [
            if sources.is_empty() { set(0, block) } else { Fact::code(facts![set(0, block), " = ", met]) },
            Fact::code(facts![set(1, block), " = ", (self.transfer)(block)]),
        ]
    }

    /// Round 0 holds the first guess, which has only one side.
    fn columns(&self, round: Option<usize>) -> [Fact; 2] {
        let column =
            |side: &'static str| round.map_or(side.into(), |round| Fact::code(facts![side, " ", round]));
        [
            if self.lists_both && round != Some(0) { column(self.sides[0]) } else { "".into() },
            column(self.sides[1]),
        ]
    }
}

fn schedule(func: &Function, cfg: &Cfg, direction: Direction, options: &Options) -> Schedule {
    let mut order = match options.choice("order") {
        "best" => Schedule::fastest(cfg, direction).order,
        "text" | "reverse-text" => func.blocks().filter(|&block| cfg.is_reachable(block)).collect(),
        _ => cfg.rpo().to_vec(),
    };
    if matches!(options.choice("order"), "postorder" | "reverse-text") {
        order.reverse();
    }
    Schedule { order, round_robin: options.choice("solver") == "round-robin" }
}

pub fn step_through<P: Problem>(
    editor: &mut Editor,
    cfg: &Cfg,
    options: &Options,
    problem: &P,
    equations: &Equations,
    show: &dyn Fn(&P::Fact) -> Fact,
) {
    let (func, _, mut notes) = editor.observe();
    let schedule = schedule(func, cfg, problem.direction(), options);
    let (is_forward, by_rounds) = (problem.direction() == Direction::Forward, schedule.round_robin);
    let [near, far] = equations.columns(by_rounds.then_some(0));
    let opening = facts![
        if is_forward { "forward" } else { "backward" },
        equations.why,
        Fact::code(facts![equations.sides[1]]),
        show(&problem.initial()),
        Fact::queue(schedule.order.iter().copied()),
        Fact::list(func.blocks().filter(|&block| cfg.is_reachable(block))),
        near,
        far,
    ];
    notes.note(if by_rounds { &FIRST_GUESS } else { &START }, opening);

    let (mut visits, mut rounds) = (0, 0);
    solve_observed(problem, cfg, &schedule, &mut |Event {
                                                      round,
                                                      block,
                                                      sources,
                                                      met,
                                                      result,
                                                      changed,
                                                      added,
                                                      waiting,
                                                  }| {
        (visits, rounds) = (visits + 1, round);
        let [meeting, transfer] = equations.of(block, sources);
        let place = match sources {
            [] if is_forward => ", at the entry,",
            [] => ", at an exit,",
            _ => "",
        };
        let (rule, outcome) = match (changed, added) {
            (false, _) => (if by_rounds { &ROUND } else { &VISIT }, "no change".into()),
            _ if by_rounds => (&ROUND, "a change".into()),
            (_, []) => (&VISIT, "a change, but no block needs to be added".into()),
            _ => (&ADDS_WORK, Fact::list(added.iter().copied())),
        };
        let edge =
            |&source: &Block| if is_forward { Fact::Edge(source, block) } else { Fact::Edge(block, source) };
        let [near, far] = equations.columns(by_rounds.then_some(round));
        let edges = Fact::list(sources.iter().map(edge));
        let told =
            facts![block, meeting, place, show(met), transfer, show(result), outcome, near, far, edges];
        let (round, worklist) =
            (by_rounds.then_some(round.into()), (!by_rounds).then(|| Fact::queue(waiting)));
        notes.note(rule, round.into_iter().chain(told).chain(worklist));
    });
    match by_rounds {
        true => notes.note(&SETTLED, facts![rounds]),
        false => notes.note(&EMPTY, [Fact::Count(visits, &"visit")]),
    }
}
