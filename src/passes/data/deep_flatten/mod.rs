//! MLton's deep-flatten: an array of pairs holds the pairs' fields in line, and a mutable cell that holds a
//! pair becomes two mutable fields.
//!
//! ```text
//! setat(a, i, tuple(x, y))           setat<0>(a, i, x)
//!                              =>    setat<1>(a, i, y)
//! p = at(a, j)                       p.1 = at<0>(a, j)
//! print(field<0>(p))                 print(p.1)
//! ```
//!
//! Each container changes in one step, which builds the tuples that it reads from their fields. Those tuples,
//! and all others that are only taken apart, go in steps of their own.

mod boxing;
mod containers;
mod remarks;

use boxing::Boxing;

use super::retype::{Container, Retyper};
use super::tuples::{forward_fields, spread};
use super::{OBSERVED, PUBLIC};
use crate::analysis::flow::{Tracking, ValueFlow};
use crate::facts;
use crate::ir::*;
use crate::passes::{Lens, Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "deep-flatten",
    summary: "Puts the fields of tuples in line in the arrays, vectors and mutable fields that hold them.",
    idle: "There is no immutable tuple that could do without its box.",
    helped_by: &["ssa", "flatten-params", "inline", "prune-constructors"],
    lens: Some(Lens::Memory),
    options: &[
        Setting::number(
            "max-width",
            "The most fields that an object or an element may get. It is never more than 32.",
            "16",
        ),
        Setting::safety(
            "copy-on-read",
            "Copy all of a flat tuple's fields where it is read, so that a later write cannot show through.",
        ),
    ],
    rules: &[
        &FLATTEN,
        &FLATTEN_CTOR,
        &UNBOX,
        &UNREAD_FIELD,
        &READ_LATE,
        &remarks::USED_WHOLE,
        &remarks::MEETS_BOXED,
        &remarks::PLACE_PINNED,
        &remarks::FIXED_PLACE,
        &remarks::TOO_WIDE,
        &remarks::NO_ROOM,
        &PUBLIC,
        &OBSERVED,
    ],
    run: &[Work::Module(run)],
};

const FLATTEN: Rule = Rule::rewrite(
    "flatten",
    "No {tuples} read from {object} needs its box, so the fields go in line: {before} becomes {after}.",
);
const FLATTEN_CTOR: Rule = Rule::rewrite(
    "flatten-constructor",
    "No {tuples} read from a mutable field of {ctor} needs its box, so the fields go in line: it now holds {after}.",
);
const UNBOX: Rule = Rule::rewrite(
    "unbox",
    "{tuple} is only taken apart, so it is never built: each read of a field becomes that field's value.",
);
const UNREAD_FIELD: Rule =
    Rule::rewrite("unread-field", "Nothing uses the field that {read} reads, so the read goes.");
const READ_LATE: Rule = Rule::rewrite(
    "read-late",
    "With `copy-on-read` off, {user} does not take the copy that {read} made, but reads the field again.",
);

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let flow = ValueFlow::new(editor.module(), Tracking::Layouts);
    let boxing = Boxing::solve(editor.module(), &flow, MOST_FIELDS.min(options.number("max-width") as usize));
    for (&holder, &reason) in &boxing.boxed {
        remarks::remark(editor, &flow, &boxing, holder, reason);
    }
    let mut retyper = Retyper::new(editor.module(), &flow, |_| true);
    let mut reads = Vec::new();
    for (container, flat) in boxing.flat_containers(&flow) {
        flatten(editor, &flow, &mut retyper, (container, flat), boxing.shown_by[&container], &mut reads)?;
    }
    for &(func, tuple) in boxing.flat_values().iter().rev() {
        let made = editor.focus(func).func().defining_inst(tuple).expect("only a result can be flat");
        // After a veto, a container may still hold the box, or a user need it.
        let is_held = matches!(editor.func()[made].op, Op::At(_) | Op::Field(_));
        let takes_apart = |(user, _): (Inst, Slot)| matches!(editor.func()[user].op, Op::Field(_));
        if editor.func().block_of(made).is_some() && !is_held && editor.uses_of(tuple).all(takes_apart) {
            editor.offer(&UNBOX, facts![made], |edit| unbox(edit, made, tuple))?;
        }
    }
    for (func, read) in reads {
        editor.focus(func);
        if !options.is_on("copy-on-read") {
            read_late(editor, read)?;
        }
        let func = editor.func();
        if func[func[read].results[0]].reads == 0 {
            editor.offer(&UNREAD_FIELD, facts![read], |edit| edit.remove(read))?;
        }
    }
    Ok(())
}

/// Treats the tuple as a view of its container, which is wrong once that is written to.
fn read_late(editor: &mut Editor, read: Inst) -> Flow {
    let InstData { op, args, results, .. } = editor.func()[read].clone();
    let ty = editor.func()[results[0]].ty;
    for (user, slot) in editor.uses_of(results[0]).filter(|_| matches!(op, Op::At(_) | Op::Field(_))) {
        editor.offer(&READ_LATE, facts![user, read], |edit| {
            let again = edit.compute_before(user, op, args.iter().copied(), ty);
            edit.set_operand(user, slot, again);
        })?;
    }
    Ok(())
}

fn flatten(
    editor: &mut Editor,
    flow: &ValueFlow,
    retyper: &mut Retyper,
    (container @ (class, ctor), flat): (Container, u32),
    (func, object): (Func, Operand),
    reads: &mut Vec<(Func, Inst)>,
) -> Flow {
    let old = retyper.fields(&editor.module().types, container);
    let tuples: indexmap::IndexSet<Type> =
        (0..old.len()).filter(|index| flat >> index & 1 == 1).map(|index| old[index].ty).collect();
    retyper.flattened.insert(container, flat);
    let row = editor.intern(TypeData::Tuple(retyper.fields(&editor.module().types, container)));
    let (tuples, before) = (Fact::list(tuples), editor.focus(func).func().type_of(object));
    let after = match editor.module().types[before] {
        TypeData::Array(_) => editor.intern(TypeData::Array(row)),
        TypeData::Vector(_) => editor.intern(TypeData::Vector(row)),
        _ => row,
    };
    let (rule, facts): (_, Vec<Fact>) = match ctor {
        Some(ctor) => (&FLATTEN_CTOR, facts![tuples, ctor, after].into()),
        None => (&FLATTEN, facts![tuples, object, before, after].into()),
    };
    let flattened = editor.offer(rule, facts, |edit| {
        match ctor {
            Some(ctor) => retyper.update_ctor(edit, class, ctor),
            None => retyper.retype(edit, class, row, |literal| literal),
        }
        let layout = containers::Layout::new(&edit.module().types, &old, flat, row);
        for &(func, inst) in &flow.classes[class].users {
            if edit.module()[func][inst].op.ctor() == ctor {
                reads.extend(layout.rewrite(edit.focus(func), inst).into_iter().map(|read| (func, read)));
            }
        }
    })?;
    if !flattened {
        retyper.flattened.remove(&container);
    }
    Ok(())
}

/// The tuple's users come first, so by now they only read its fields.
fn unbox(edit: &mut Rewrite, made: Inst, tuple: Value) {
    let InstData { op, args, .. } = edit.func()[made].clone();
    let fields: Vec<Operand> = match op {
        Op::Tuple(_) => args.into_iter().map(|arg| edit.fix_before(made, arg)).collect(),
        Op::Select => {
            let choices = spread(edit, made, args[1]).into_iter().zip(spread(edit, made, args[2]));
            choices
                .map(|(a, b)| edit.compute_before(made, Op::Select, [args[0], a, b], edit.func().type_of(a)))
                .collect()
        }
        _ => spread(edit, made, args[0]),
    };
    forward_fields(edit, tuple, &fields);
    edit.remove(made);
}
