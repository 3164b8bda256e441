//! Borrow checking, stepped. It changes nothing: each event of `analysis::borrows` becomes a sentence.
//!
//! ```text
//! p = &mut x        x = ML ℓ0, p = MB ℓ0 σ
//! y = copy x        x = σ,     p = ⊥          reading x ends the borrow
//! *p := 1           error
//! ```

mod verdicts;

use std::ops::ControlFlow;

pub use verdicts::{ACCEPTED, COMPLAINTS, Complaint, Standing};

use crate::analysis::borrows::{self, Abstraction, Element, Event, Loan, Policy, Strategy, Term};
use crate::facts;
use crate::ir::*;
use crate::passes::{Lens, Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "borrow-check",
    summary: "Runs each function on unknown inputs, and rejects a use of a reference whose borrow has ended.",
    idle: "No function has a reference, or a var that is moved.",
    helped_by: &[],
    lens: Some(Lens::Borrows),
    options: &[Setting::switch(
        "joins",
        "Join contexts where paths meet. Without joins, it follows each path, for 250 blocks in all.",
    )],
    rules: &[
        &START,
        &ENTER,
        &BORROW,
        &SHARE,
        &RESHARE,
        &MOVE,
        &CALL,
        &END,
        &END_SEVERAL,
        &TRAP,
        &RETURN,
        &ABSTRACT,
        &DISSOLVE,
        &RELEASE,
        &JOIN,
        &CHAIN,
        &MARKED_CHAIN,
        &TWIN,
        &UNMARK,
        &DISCARD,
        &WIDEN,
        &STABLE,
        &ACCEPTED,
        &verdicts::UNSET.rule,
        &verdicts::MOVED.rule,
        &verdicts::DEAD.rule,
        &verdicts::READ.rule,
        &verdicts::TWICE.rule,
        &verdicts::SHARED.rule,
        &verdicts::LENT.rule,
        &verdicts::ASSIGNED.rule,
        &verdicts::MOVED_OUT.rule,
        &verdicts::OUTLIVED.rule,
        &verdicts::RETURNS_LOCAL.rule,
        &verdicts::THROUGH_SHARED.rule,
        &verdicts::MOVE_THROUGH.rule,
        &verdicts::WRONG_REGION.rule,
        &verdicts::MISSING_REGION.rule,
        &verdicts::UNSUPPORTED.rule,
        &verdicts::GAVE_UP.rule,
    ],
    run: &[Work::EachFunction(run)],
};

const START: Rule = Rule::analysis(
    "start",
    "The check runs {function} on unknown inputs. Any reference that it is given is a borrow from its caller.",
);
const ENTER: Rule =
    Rule::analysis("enter", "The check enters {block}, and runs its instructions on the context.");
const BORROW: Rule = Rule::analysis(
    "borrow",
    "{inst} moves the value of {place} into the mutable borrow {loan}, and leaves that loan in its place.",
);
const SHARE: Rule = Rule::analysis(
    "share",
    "{inst} shares {place} as {loan}: the value stays, but is read-only while it is lent.",
);
const RESHARE: Rule =
    Rule::analysis("reshare", "{inst} goes through the shared borrow {loan}, so it gives that borrow again.");
const MOVE: Rule =
    Rule::analysis("move", "{inst} takes the value out, so {place} is unusable until it is assigned.");
const CALL: Rule = Rule::analysis(
    "call",
    "{id} = {elements} stands for a region of {inst}: what went in stays borrowed until what came out is given back.",
);
const END: Rule =
    Rule::analysis("end", "{inst} needs {loan} back, so that borrow ends, which makes {slots} unusable.");
const END_SEVERAL: Rule = Rule::analysis(
    "end-several",
    "{inst} needs {loan} back, so that borrow ends and with it {others}, which makes {slots} unusable.",
);
const TRAP: Rule = Rule::analysis(
    "trap",
    "{inst} would fault, as its place has another constructor here, so this path ends.",
);
const RETURN: Rule = Rule::analysis(
    "return",
    "{inst} may leave the function: no result borrows from a local, or from a region not its own.",
);
const ABSTRACT: Rule = Rule::analysis(
    "abstract",
    "From {block} on, nothing can use the borrow that {slot} held, so it becomes the abstraction {id} = {elements}.",
);
const DISSOLVE: Rule = Rule::analysis(
    "dissolve",
    "Before {block}, {id} = {elements} lends nothing, so it ends and gives its borrows back.",
);
const RELEASE: Rule =
    Rule::analysis("release", "Before {block}, nothing borrows {loan} any more, so that shared loan ends.");
const JOIN: Rule = Rule::analysis(
    "join",
    "At {block}, the context so far (L) is joined with the one from {from} (R). Their differences make {made}.",
);
const CHAIN: Rule = Rule::analysis(
    "chain",
    "Reduce at {block}: {first} lends {loan} to {second}, so they merge into {id} = {elements}. Loans that cancel: {cancelled}. Markers that fuse: {fused}.",
);
const MARKED_CHAIN: Rule = Rule::analysis(
    "marked-chain",
    "Collapse at {block}: {first} has the loan {loan}, whose borrow {second} has on the same side, so they merge into \
     {id} = {elements}. Loans that cancel: {cancelled}. Markers that fuse: {fused}.",
);
const TWIN: Rule = Rule::analysis(
    "twin",
    "Collapse at {block}: {first} and {second} both have {element}, one on each side, so they merge into \
     {id} = {elements}. Loans that cancel: {cancelled}. Markers that fuse: {fused}.",
);
const UNMARK: Rule = Rule::analysis(
    "unmark",
    "Collapse at {block}: the marker goes from {elements}, as what is borrowed is lent on both sides.",
);
const DISCARD: Rule =
    Rule::analysis("discard", "Collapse at {block}: nothing borrows {elements} any more, so that goes.");
const WIDEN: Rule = Rule::analysis(
    "widen",
    "The edge back from {from} brings something new, so {head} gets this context and runs again.",
);
const STABLE: Rule = Rule::analysis(
    "stable",
    "With the edge back from {from}, {head} has the context that it had, up to the names of loans: a fixed point.",
);

pub fn strategy(options: &Options) -> Strategy {
    if options.is_on("joins") { Strategy::Joins } else { Strategy::Paths }
}

/// Takes exactly one step for each event, which is how a view finds a step's context again.
fn run(editor: &mut Editor, options: &Options) -> Flow {
    let (module, id, mut steps) = (editor.module(), editor.in_focus(), Vec::new());
    borrows::check(module, id, strategy(options), &mut |event, block, _| {
        steps.push(step(module, id, event, block));
        ControlFlow::Continue(())
    });
    steps.into_iter().for_each(|(rule, facts)| editor.note(rule, facts));
    Ok(())
}

type Step = (&'static Rule, Vec<Fact>);

fn step(module: &Module, id: Func, event: &Event, block: Block) -> Step {
    let whole =
        |held: &Abstraction| facts![Term::Abstraction(held.id), Term::Elements(held.elements.clone())];
    let loans = |loans: &[Loan]| Fact::list(loans.iter().copied().map(Term::Loan));
    let elements = |elements: &[Element]| Fact::list(elements.iter().copied().map(Term::Element));
    let or = |list: Fact, none| if list.items().is_empty() { Fact::Text(none) } else { list };
    match *event {
        Event::Start => (&START, facts![id].into()),
        Event::Enter => (&ENTER, facts![block].into()),
        Event::Borrow(inst, loan) => {
            let rule = if matches!(module[id][inst].op, Op::Lend(_)) { &BORROW } else { &SHARE };
            (rule, facts![inst, Fact::Place(inst), Term::Loan(loan)].into())
        }
        Event::Reshare(inst, loan) => (&RESHARE, facts![inst, Term::Loan(loan)].into()),
        Event::Move(inst) => (&MOVE, facts![inst, Fact::Place(inst)].into()),
        Event::Call(inst, ref held) => (&CALL, [&whole(held)[..], &facts![inst]].concat()),
        Event::End { inst, loan, ref also, ref slots } => {
            let slots = or(Fact::list(slots.iter().copied()), "nothing else");
            match also[..] {
                [] => (&END, facts![inst, Term::Loan(loan), slots].into()),
                _ => (&END_SEVERAL, facts![inst, Term::Loan(loan), loans(also), slots].into()),
            }
        }
        Event::Trap(inst) => (&TRAP, facts![inst].into()),
        Event::Return(inst) => (&RETURN, facts![inst].into()),
        Event::Abstract(slot, ref held) => (&ABSTRACT, [facts![block, slot], whole(held)].concat()),
        Event::Dissolve(ref held) => (&DISSOLVE, [&facts![block][..], &whole(held)].concat()),
        Event::Release(loan) => (&RELEASE, facts![block, Term::Loan(loan)].into()),
        Event::Join { from, ref made } => {
            let made = Fact::list(made.iter().copied().map(Term::Abstraction));
            (&JOIN, facts![block, from, or(made, "no new abstraction")].into())
        }
        Event::Merge { policy, because, pair, id, ref merged } => {
            let [first, second] = pair.map(Term::Abstraction);
            let (rule, reason) = match policy {
                Policy::Chain => (&CHAIN, [first, Term::Loan(because.loan), second]),
                Policy::MarkedChain => (&MARKED_CHAIN, [first, Term::Element(because), second]),
                Policy::Twin => {
                    (&TWIN, [first, second, Term::Element(because.marked(borrows::Marker::Both))])
                }
            };
            let made = whole(&Abstraction { id, elements: merged.elements.clone() });
            (
                rule,
                [
                    &facts![block][..],
                    &reason.map(Fact::from),
                    &made,
                    &[loans(&merged.cancelled), elements(&merged.fused)],
                ]
                .concat(),
            )
        }
        Event::Unmark(ref unmarked) => (&UNMARK, facts![block, elements(unmarked)].into()),
        Event::Discard(ref loans) => (&DISCARD, facts![block, elements(loans)].into()),
        Event::Back { from, changed } => (if changed { &WIDEN } else { &STABLE }, facts![from, block].into()),
        Event::Verdict(ref verdict) => verdicts::step(module, id, verdict),
    }
}
