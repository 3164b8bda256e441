//! The last step of each function, and how it reads as an error in the source.

use super::Step;
use crate::analysis::borrows::{Breach, Conflict, Limit, Unsupported, Verdict};
use crate::facts;
use crate::ir::*;
use crate::trace::{Fact, Rule};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, tsify::Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Accepted,
    Unsupported,
    GaveUp,
    Rejected,
}

/// All its texts take the facts of its rule.
pub struct Complaint {
    pub rule: Rule,
    pub standing: Standing,
    pub title: &'static str,
    /// Each is a fact that has a place in the source, and what to say there. The first is the main one.
    pub labels: &'static [(&'static str, &'static str)],
    pub help: &'static str,
}

pub const COMPLAINTS: &[Complaint] = &[
    UNSET,
    MOVED,
    DEAD,
    READ,
    TWICE,
    SHARED,
    LENT,
    ASSIGNED,
    MOVED_OUT,
    OUTLIVED,
    RETURNS_LOCAL,
    THROUGH_SHARED,
    MOVE_THROUGH,
    WRONG_REGION,
    MISSING_REGION,
    UNSUPPORTED,
    GAVE_UP,
];

pub const ACCEPTED: Rule =
    Rule::analysis("accepted", "Accepted: on no path does {function} use a value that it has lost.");

type Labels = &'static [(&'static str, &'static str)];

const fn error(
    name: &'static str,
    sentence: &'static str,
    title: &'static str,
    labels: Labels,
    help: &'static str,
) -> Complaint {
    Complaint { rule: Rule::analysis(name, sentence), standing: Standing::Rejected, title, labels, help }
}

pub const UNSET: Complaint = error(
    "unset",
    "Rejected: {used} needs {value}, which may have no value yet.",
    "{value} is used where it may have no value",
    &[("used", "used here")],
    "assign it on every path that leads here",
);
pub const MOVED: Complaint = error(
    "used-after-move",
    "Rejected: {used} needs {value}, but {moved} may have moved it out{when}.",
    "use of moved value {value}",
    &[("used", "used here after the move"), ("moved", "moved here{when}")],
    "`copy` plain data; a `&mut` moves when it is used, unless `&mut *` borrows it again",
);
pub const DEAD: Complaint = error(
    "used-after-dead",
    "Rejected: {used} needs {value}, but {dead} may have ended its scope.",
    "{value} is used after its scope has ended",
    &[("used", "used here"), ("dead", "its scope ends here")],
    "",
);

macro_rules! conflict {
    ($name:literal, $title:literal, $label:literal) => {
        error(
            $name,
            "Rejected: {ended} touches {place}, which ends the borrow from {taken}{when}, but {used} still needs that borrow.{tied}",
            $title,
            &[("ended", $label), ("taken", "the borrow is taken here{when}"), ("used", "the borrow is used later here")],
            "{tied}",
        )
    };
}

const EARLIER: &str = " in an earlier turn of the loop";
const TIED: &str = " A join forgot detail that might tell the two apart, so the program may be safe.";

pub const READ: Complaint = conflict!(
    "read-while-borrowed",
    "cannot use {place} because it is mutably borrowed",
    "reading {place} ends the borrow"
);
pub const TWICE: Complaint = conflict!(
    "borrowed-twice",
    "cannot borrow {place} as mutable more than once at a time",
    "this second mutable borrow ends the first"
);
pub const SHARED: Complaint = conflict!(
    "shared-while-borrowed",
    "cannot share {place} because it is mutably borrowed",
    "sharing {place} ends the borrow"
);
pub const LENT: Complaint = conflict!(
    "borrowed-while-shared",
    "cannot borrow {place} as mutable because it is shared",
    "this mutable borrow ends the shared one"
);
pub const ASSIGNED: Complaint = conflict!(
    "assigned-while-borrowed",
    "cannot assign to {place} because it is borrowed",
    "assigning {place} ends the borrow"
);
pub const MOVED_OUT: Complaint = conflict!(
    "moved-while-borrowed",
    "cannot move out of {place} because it is borrowed",
    "moving {place} ends the borrow"
);
pub const OUTLIVED: Complaint =
    conflict!("outlived", "{place} does not live long enough", "its scope ends here, and with it the borrow");
pub const RETURNS_LOCAL: Complaint = error(
    "returns-local",
    "Rejected: {ret} ends the local {place}, but its result may hold the borrow from {taken}.{tied}",
    "cannot return a reference to the local {place}",
    &[("ret", "returned here, where {place} ends"), ("taken", "the borrow is taken here")],
    "{tied}",
);
pub const THROUGH_SHARED: Complaint = error(
    "write-through-shared",
    "Rejected: {inst} could change {place}, which is behind a shared reference.",
    "cannot change {place}, which is behind a `&` reference",
    &[("inst", "this needs a `&mut`")],
    "",
);
pub const MOVE_THROUGH: Complaint = error(
    "move-through-reference",
    "Rejected: {inst} would leave a hole in {place}, which is only borrowed.",
    "cannot move out of {place}, which is behind a reference",
    &[("inst", "this would leave a hole")],
    "`copy` it, or borrow it",
);
pub const WRONG_REGION: Complaint = error(
    "wrong-region",
    "Rejected: {ret} may return a borrow from {param}, whose region is not that of the result.",
    "the region of {param} may not live long enough",
    &[("ret", "this may return a borrow from {param}"), ("param", "its region is not the result's")],
    "give the parameter and the result the same region",
);
pub const MISSING_REGION: Complaint = error(
    "missing-region",
    "Rejected: {function} returns a reference, and its signature does not say from which parameter.",
    "the result of {function} needs a region",
    &[("function", "its parameters have several regions, or none")],
    "name one, as in `fn first(a: &'a i64, b: &i64) -> &'a i64`",
);
pub const UNSUPPORTED: Complaint = Complaint {
    rule: Rule::analysis("unsupported", "No verdict: {what} {why}."),
    standing: Standing::Unsupported,
    title: "unsupported: {what} {why}",
    labels: &[("what", "`borrow-check` cannot follow this")],
    help: "",
};
pub const GAVE_UP: Complaint = Complaint {
    rule: Rule::analysis(
        "gave-up",
        "The check of {function} gave up at {block}: {why}. That says nothing about the program.",
    ),
    standing: Standing::GaveUp,
    title: "gave up on {function}: {why}",
    labels: &[("function", "neither accepted nor rejected"), ("block", "the check was here")],
    help: "",
};

pub fn step(module: &Module, id: Func, verdict: &Verdict) -> Step {
    match *verdict {
        Verdict::Accepted => (&ACCEPTED, facts![id].into()),
        Verdict::Rejected(ref breach) => rejection(&module.types, &module[id], breach),
        Verdict::Unsupported(ref unsupported) => (&UNSUPPORTED.rule, objection(unsupported).into()),
        Verdict::GaveUp(block, limit) => {
            let why = match limit {
                Limit::Work => {
                    "it used up its budget of work, which deeply nested loops do; move inner ones to functions"
                }
                Limit::Updates => "a loop's context still changed after ten rounds",
                Limit::Paths => "without joins, its paths did not end within 250 blocks",
                Limit::Marker => "a collapse left a marker, which is a fault of the checker",
            };
            (&GAVE_UP.rule, facts![id, block, why].into())
        }
    }
}

fn rejection(types: &Types, func: &Function, breach: &Breach) -> Step {
    match *breach {
        Breach::Unset { used, value } => (&UNSET.rule, facts![used, value].into()),
        Breach::Moved { used, value, moved } => {
            let once = func[used].operands().filter(|(_, operand)| *operand == value).count() == 1;
            (&MOVED.rule, facts![used, value, moved, if used == moved && once { EARLIER } else { "" }].into())
        }
        Breach::Dead { used, value, dead } => (&DEAD.rule, facts![used, value, dead].into()),
        Breach::Conflict(ref found) => conflict(types, func, found),
        Breach::ThroughShared(inst) => (&THROUGH_SHARED.rule, facts![inst, Fact::Place(inst)].into()),
        Breach::MoveThroughReference(inst) => (&MOVE_THROUGH.rule, facts![inst, Fact::Place(inst)].into()),
        Breach::WrongRegion { ret, param } => (&WRONG_REGION.rule, facts![ret, param].into()),
        Breach::MissingRegion(function) => (&MISSING_REGION.rule, facts![function].into()),
    }
}

fn conflict(types: &Types, func: &Function, &Conflict { taken, ended, slot, used, tied }: &Conflict) -> Step {
    let op = func[ended].op;
    let names_place = op.path().is_some() && func[ended].args[0] == slot.into();
    // A join of two constructors lends the whole value for a loan of one field.
    let mut paths = types.projections(op).iter().zip(types.projections(func[taken].op));
    let apart =
        names_place && func[taken].args[0] == slot.into() && paths.any(|(ours, theirs)| ours != theirs);
    let tied = if tied || apart { TIED } else { "" };
    let place = if names_place { Fact::Place(ended) } else { slot.into() };
    let rule = match op {
        // A reference that is used as an operand moves, and a cell's loans end only as it does.
        Op::Ret if func.definition(slot.into()).is_some_and(|made| made.op.makes_cell()) => {
            return (&RETURNS_LOCAL.rule, facts![ended, place, taken, tied].into());
        }
        Op::Cell | Op::KeepCell if func[ended].results[0] == slot => &OUTLIVED.rule,
        _ if !names_place => &MOVED_OUT.rule,
        Op::Lend(_) if matches!(func[taken].op, Op::Lend(_)) => &TWICE.rule,
        Op::Lend(_) => &LENT.rule,
        Op::Share(_) => &SHARED.rule,
        Op::Assign(_) => &ASSIGNED.rule,
        Op::Dead(_) => &OUTLIVED.rule,
        Op::Move(_) => &MOVED_OUT.rule,
        _ => &READ.rule,
    };
    (rule, facts![ended, place, taken, if taken == ended { EARLIER } else { "" }, used, tied].into())
}

fn objection(unsupported: &Unsupported) -> [Fact; 2] {
    match *unsupported {
        Unsupported::Nested(value) => {
            facts![value, "has a reference inside a referent, a datatype or another shared object"]
        }
        Unsupported::TooManyReferences(value) => {
            facts![value, "holds more than 64 references, or holds one more than 16 tuples deep"]
        }
        Unsupported::CellParameter(value) => facts![value, "is a cell that is passed as a value"],
        Unsupported::SharedObject(inst) => {
            facts![inst, "leads into an object with a `mut` field, which others may hold too"]
        }
        Unsupported::Escape(inst) => {
            facts![inst, "passes a reference or a cell to where no signature says what becomes of it"]
        }
    }
}
