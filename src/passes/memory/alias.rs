//! Steps through the alias analysis: what each callee does, where each pointer comes from, and which accesses
//! can meet. It changes nothing.

use crate::analysis::{Access, Aliases, Cfg, Location, Origin, Verdict};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Notes, Rule};

pub const PASS: Pass = Pass {
    name: "alias",
    summary: "Steps through the effects of calls, the origin and address of each access, and which accesses may touch the same memory.",
    idle: "It only analyses, so its steps are all analysis steps.",
    helped_by: &["ssa"],
    lens: None,
    options: &[Setting::number(
        "pairs",
        "How many of the accesses before it each access is compared with.",
        "8",
    )],
    rules: &[&CALL, &MADE, &ESCAPED, &OUTSIDE, &UNKNOWN, &ADDRESS, &SAME, &APART, &MAYBE],
    run: &[Work::EachFunction(run)],
};

const ORIGIN: &str = "origin";

const CALL: Rule = Rule::analysis("call", "In {call}, {callee} reads {read}, and writes {written}.").sets(
    "{call}",
    ORIGIN,
    "reads {read}; writes {written}",
);
const MADE: Rule = Rule::analysis(
    "private",
    "{access} is within {root}, which is made here and never escapes, so no unknown pointer reaches it.",
)
.sets("{access}", ORIGIN, "{root}, private");
const ESCAPED: Rule = Rule::analysis(
    "escaped",
    "{access} is within {root}, which is made here but escapes by {escape}.",
)
.sets("{access}", ORIGIN, "{root}, escaped");
const OUTSIDE: Rule =
    Rule::analysis("outside", "{access} is within {root}, which was there before this call.")
        .sets("{access}", ORIGIN, "{root}");
const UNKNOWN: Rule = Rule::analysis("unknown", "{access} cannot be traced to one allocation or parameter.")
    .sets("{access}", ORIGIN, "unknown");
const ADDRESS: Rule =
    Rule::analysis("address", "The address of {access} comes to {sum}.").sets("{access}", "address", "{sum}");
const SAME: Rule = Rule::analysis("same", "{access} and {other} have the same address.")
    .adds("{access}", "same as", "{other}");
const APART: Rule = Rule::analysis("apart", "{access} and {other} never touch the same memory, as {why}.")
    .adds("{access}", "apart from", "{other}");
const MAYBE: Rule = Rule::analysis("maybe", "{access} and {other} may touch the same memory, as {why}.")
    .adds("{access}", "may alias", "{other}");

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let cfg = Cfg::new(editor.func());
    let aliases = Aliases::new(editor.module(), editor.func(), &cfg, &editor.effects());
    let (func, _, mut notes) = editor.observe();
    let mut earlier: Vec<Inst> = Vec::new();
    for inst in cfg.rpo().iter().flat_map(|&block| func.insts(block)) {
        match (func[inst].op.inner(), aliases.of(inst)) {
            (Op::Call(callee), accesses) => {
                let (read, written) =
                    (reach(accesses, |access| access.reads), reach(accesses, |access| access.writes));
                notes.note(&CALL, facts![inst, callee, read, written]);
            }
            (_, [access]) => describe(&mut notes, &aliases, inst, access),
            _ => {}
        }
        if !aliases.of(inst).is_empty() {
            for &other in earlier.iter().rev().take(options.number("pairs") as usize).rev() {
                compare(&mut notes, &aliases, inst, other);
            }
            earlier.push(inst);
        }
    }
    Ok(())
}

fn reach(accesses: &[Access], counts: fn(&Access) -> bool) -> Fact {
    let mut places: Vec<Fact> = Vec::new();
    for access in accesses.iter().filter(|access| counts(access)) {
        let place = within(access).unwrap_or("memory that escapes".into());
        places.extend((!places.contains(&place)).then_some(place));
    }
    if places.is_empty() { "nothing".into() } else { Fact::list(places) }
}

/// What the access is known to be within.
fn within(access: &Access) -> Option<Fact> {
    match (access.origin, access.location) {
        (Origin::Made(root) | Origin::Param(root), _) => Some(root.into()),
        (Origin::Static(item), _) | (_, Location::Global(item)) => Some(item.into()),
        _ => None,
    }
}

fn describe(notes: &mut Notes, aliases: &Aliases, inst: Inst, access: &Access) {
    match (access.origin, within(access)) {
        (Origin::Made(root), _) => match aliases.origins.escape_of(root) {
            Some(escape) => notes.note(&ESCAPED, facts![inst, root, escape]),
            None => notes.note(&MADE, facts![inst, root]),
        },
        (_, Some(root)) => notes.note(&OUTSIDE, facts![inst, root]),
        (_, None) => notes.note(&UNKNOWN, facts![inst]),
    }
    if let (Location::Cells(_) | Location::Bytes, Some(address)) = (access.location, &access.address) {
        notes.note(&ADDRESS, facts![inst, address.clone()]);
    }
}

/// Of all the pairs of their accesses, the closest decides. Two that only read are not compared.
fn compare(notes: &mut Notes, aliases: &Aliases, inst: Inst, other: Inst) {
    let pairs = aliases.of(inst).iter().flat_map(|a| aliases.of(other).iter().map(move |b| (a, b)));
    let verdicts = pairs.filter(|(a, b)| a.writes || b.writes).map(|(a, b)| aliases.compare(a, b));
    match verdicts.min_by_key(|verdict| matches!(verdict, Verdict::Apart(_))) {
        Some(Verdict::Same) => notes.note(&SAME, facts![inst, other]),
        Some(Verdict::Apart(why)) => notes.note(&APART, facts![inst, other, why]),
        Some(Verdict::Maybe(why)) => notes.note(&MAYBE, facts![inst, other, why]),
        None => {}
    }
}
