//! Scalar replacement of aggregates: a stack slot that holds a struct or an array becomes one slot for each
//! scalar in it, which `ssa` can then promote.
//!
//! ```text
//! p = alloca(8)                         p_0 = alloca(4)
//! y = offset(p, 4)                      p_y = alloca(4)
//! store<i32>(p, 1)              =>      store<i32>(p_0, 1)
//! store<i32>(y, 2)                      store<i32>(p_y, 2)
//! ```
//!
//! Bytes have no types, so the accesses say where the scalars are.

mod accesses;
mod moving;

use std::ops::Range;

use accesses::{Access, Kind, MOST_PARTS, Part, Uses};
use moving::Mover;
use rustc_hash::FxHashSet;

use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "sroa",
    summary: "Splits a stack slot that holds a struct or an array into one slot for each scalar, for `ssa` to promote.",
    idle: "No `alloca` holds several scalars that are reached only at constant offsets.",
    helped_by: &["ssa", "copy-prop", "inline", "sccp"],
    lens: None,
    options: &[],
    rules: &[
        &SPLIT,
        &MOVE_BULK,
        &MOVE_MIXED,
        &REMOVE,
        &ESCAPES,
        &UNKNOWN_PLACE,
        &VOLATILE,
        &OUTSIDE,
        &COPIES_ITSELF,
        &TOO_MANY,
    ],
    run: &[Work::EachFunction(run)],
};

const SPLIT: Rule = Rule::rewrite(
    "split",
    "Every access to {slot} is at a constant offset, so each scalar in it gets a slot of its own: {parts}.",
);
const MOVE_BULK: Rule =
    Rule::rewrite("split-copy", "{call} covers {count} of {whole}, so it becomes a store for each.");
const MOVE_MIXED: Rule = Rule::rewrite(
    "convert-access",
    "{access} takes the bytes of {parts} as one {type}, so it converts between the two.",
);
const REMOVE: Rule =
    Rule::rewrite("remove-slot", "Nothing accesses {slot} any more, so it goes, with the addresses in it.");
const ESCAPES: Rule = Rule::remark(
    "escapes",
    "{slot} stays whole: {user} uses an address in it for something other than a load, a store or a copy of bytes.",
);
const UNKNOWN_PLACE: Rule = Rule::remark(
    "not-constant",
    "{slot} stays whole: {user} has an index, a length or a byte that is not constant.",
);
const VOLATILE: Rule =
    Rule::remark("volatile", "{slot} stays whole: {user} is volatile, and must stay as it is.");
const OUTSIDE: Rule = Rule::remark("out-of-bounds", "{slot} stays whole: {user} reaches outside of it.");
const COPIES_ITSELF: Rule =
    Rule::remark("copies-itself", "{slot} stays whole: {user} copies from one place in it to another.");
const TOO_MANY: Rule =
    Rule::remark("too-many-parts", "{slot} stays whole: its accesses cut it into more than {most} parts.");

/// How often splitting one slot may show where the scalars of another are, before we guess.
const ROUNDS: usize = 4;

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let func = editor.func();
    let size = |inst: &InstData| func.constant(inst.args[0]).filter(|_| !func.is_var(inst.results[0]));
    let allocas = func.all_insts().filter(|&inst| func[inst].op == Op::Alloca);
    let mut slots: Vec<(Inst, u64)> =
        allocas.filter_map(|slot| Some((slot, size(&func[slot])?.bits))).collect();
    for round in 1..=ROUNDS {
        for (slot, size) in std::mem::take(&mut slots) {
            let Some((uses, parts)) = plan(editor, slot, size) else { continue };
            // Bytes that are only ever copied may yet be cut by the slot at the other end of the copy.
            let is_told = |part: &Part| {
                uses.accesses.iter().any(|access| access.scalar().is_some() && access.covers(&part.bytes))
            };
            if round < ROUNDS && !parts.iter().all(is_told) {
                slots.push((slot, size));
            } else {
                editor.attempt(|editor| editor.group(|editor| split(editor, slot, &uses, &parts)))?;
            }
        }
    }
    Ok(())
}

/// `None` if the slot cannot be split, or is one scalar already.
fn plan(editor: &mut Editor, slot: Inst, size: u64) -> Option<(Uses, Vec<Part>)> {
    let uses = Uses::of(editor, slot, size).map_err(|(rule, user)| {
        // Why a single word stays in memory is for `ssa` to say.
        if size > Type::PTR.size() || rule.name != ESCAPES.name {
            editor.note(rule, facts![slot, user]);
        }
    });
    let uses = uses.ok()?;
    let Some(parts) = uses.parts() else {
        editor.note(&TOO_MANY, facts![slot, MOST_PARTS]);
        return None;
    };
    let is_scalar = match &parts[..] {
        [only] => uses.addresses.is_empty() && uses.accesses.iter().all(|access| fits(access, only)),
        _ => parts.is_empty(),
    };
    (!is_scalar).then_some((uses, parts))
}

fn fits(access: &Access, part: &Part) -> bool {
    access.bytes == part.bytes && access.scalar() == Some(part.ty)
}

fn split(editor: &mut Editor, slot: Inst, uses: &Uses, parts: &[Part]) -> Flow {
    let (whole, span) = (editor.func()[slot].results[0], editor.func()[slot].span);
    let new_slot = |part| {
        let name = editor.name(&name_of(editor, whole, uses, part));
        (part, editor.fresh_value(name, Type::PTR, span))
    };
    let parts: Vec<(&Part, Value)> = parts.iter().map(new_slot).collect();
    let covered = |access: &Access| {
        parts.iter().copied().filter(|part| access.covers(&part.0.bytes)).collect::<Vec<_>>()
    };
    let own_slot = |access: &Access| Some(parts.iter().find(|part| fits(access, part.0))?.1);

    editor.rewrite(&SPLIT, facts![slot, Fact::list(parts.iter().map(|part| part.1))], |edit| {
        for &(part, address) in &parts {
            let size = Const::int(Type::I64, part.ty.size() as i64);
            edit.insert_before(slot, InstData::new(Op::Alloca, [size.into()], span).giving([address]));
        }
        for (access, address) in uses.accesses.iter().filter_map(|access| Some((access, own_slot(access)?))) {
            edit.set_operand(access.inst, Slot::arg(0), address.into());
        }
    })?;
    for access in uses.accesses.iter().filter(|access| own_slot(access).is_none()) {
        let covered = covered(access);
        let (rule, facts) = match access.scalar() {
            Some(ty) => (&MOVE_MIXED, facts![access.inst, Fact::list(covered.iter().map(|part| part.1)), ty]),
            None => (&MOVE_BULK, facts![access.inst, Fact::Count(covered.len() as u32, &"part"), whole]),
        };
        editor.rewrite(rule, facts, |edit| Mover { edit, access }.run(&covered))?;
    }
    editor.rewrite(&REMOVE, facts![slot], |edit| {
        uses.addresses.iter().rev().for_each(|&(address, _)| edit.remove(address));
        edit.remove(slot);
    })
}

/// `p_y` if an address of the part has the name `y` or `y2`, as clang names those of fields. Else `p_4`.
fn name_of(editor: &Editor, whole: Value, uses: &Uses, part: &Part) -> String {
    let (func, names) = (editor.func(), &editor.module().names);
    let own = uses.addresses.iter().rev().filter(|address| address.1 == part.bytes.start);
    let own = own.map(|address| &func[func[address.0].results[0]]).filter(|address| !address.anonymous);
    let mut fields =
        own.map(|address| names.stem(address.name).trim_end_matches(|last: char| last.is_ascii_digit()));
    let field = fields
        .find(|field| field.starts_with(char::is_alphabetic))
        .map_or(part.bytes.start.to_string(), Into::into);
    format!("{}_{field}", names.stem(func[whole].name))
}
