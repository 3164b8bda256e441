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

use boxing::{Boxing, Holder, Reason};

use super::retype::{Container, Retyper};
use super::tuples::{forward_fields, spread};
use super::{OBSERVED, PUBLIC, remark_on_pin};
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
    options: &[Setting {
        name: "max-width",
        summary: "The most fields that an object or an element may get. It is never more than 32.",
        default: "16",
        choices: &[],
    }],
    rules: &[
        &FLATTEN,
        &FLATTEN_CTOR,
        &UNBOX,
        &UNREAD_FIELD,
        &USED_WHOLE,
        &MEETS_BOXED,
        &PLACE_PINNED,
        &FIXED_PLACE,
        &TOO_WIDE,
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
const USED_WHOLE: Rule = Rule::remark("used-whole", "{tuple} stays boxed: {user} {why}.");
const MEETS_BOXED: Rule = Rule::remark(
    "meets-boxed",
    "A {type} made in {function} stays boxed: it can end up in the same place as {tuple}, and {user} {why}.",
);
const PLACE_PINNED: Rule = Rule::remark(
    "place-pinned",
    "{container} keeps each {type} in a box: one of them can end up in the same place as {tuple}, and {user} {why}.",
);
const FIXED_PLACE: Rule = Rule::remark(
    "fixed-place",
    "{subject} keeps its box: it can end up in a place whose layout cannot change.",
);
const TOO_WIDE: Rule = Rule::remark(
    "too-wide",
    "{container} keeps each {type} in a box: in line it would have {width}, which is more than `max-width` allows.",
);

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let flow = ValueFlow::new(editor.module(), Tracking::Layouts);
    let boxing = Boxing::solve(editor.module(), &flow, MOST_FIELDS.min(options.number("max-width") as usize));
    for (&holder, &reason) in &boxing.boxed {
        remark(editor, &flow, &boxing, holder, reason);
    }
    let mut retyper = Retyper::new(editor.module(), &flow, |_| true);
    let mut reads = Vec::new();
    for (container, flat) in boxing.flat_containers(&flow) {
        flatten(editor, &flow, &mut retyper, (container, flat), boxing.shown_by[&container], &mut reads)?;
    }
    for &(func, tuple) in boxing.flat_values().iter().rev() {
        let made = editor.focus(func).func().defining_inst(tuple).expect("only a result can be flat");
        if editor.func().block_of(made).is_some() {
            editor.rewrite(&UNBOX, facts![made], |edit| unbox(edit, made, tuple))?;
        }
    }
    for (func, read) in reads {
        let func = editor.focus(func).func();
        if func[func[read].results[0]].reads == 0 {
            editor.rewrite(&UNREAD_FIELD, facts![read], |edit| edit.remove(read))?;
        }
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
    let (rule, facts): (_, Vec<Fact>) = match (ctor, &editor.module().types[before]) {
        (Some(ctor), _) => (&FLATTEN_CTOR, facts![tuples, ctor, row].into()),
        (_, TypeData::Array(_)) => {
            (&FLATTEN, facts![tuples, object, before, editor.intern(TypeData::Array(row))].into())
        }
        (_, TypeData::Vector(_)) => {
            (&FLATTEN, facts![tuples, object, before, editor.intern(TypeData::Vector(row))].into())
        }
        _ => (&FLATTEN, facts![tuples, object, before, row].into()),
    };
    editor.rewrite(rule, facts, |edit| {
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
    })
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

/// Speaks of each place and each construction that keeps its box.
fn remark(editor: &mut Editor, flow: &ValueFlow, boxing: &Boxing, holder: Holder, reason: Reason) {
    let module = editor.module();
    match holder {
        Holder::Value(home, value) => {
            let Some(made) =
                module[home].defining_inst(value).filter(|&made| module[home][made].op == Op::Tuple(0))
            else {
                return;
            };
            let ty = module[home][value].ty;
            match reason {
                Reason::Use { func, tuple, user, why } if (func, tuple) == (home, value) => {
                    editor.focus(func).note(&USED_WHOLE, facts![tuple, user, why]);
                }
                Reason::Use { func, tuple, user, why } => {
                    editor.focus(func).note(&MEETS_BOXED, facts![ty, home, tuple, user, why])
                }
                _ => editor.focus(home).note(&FIXED_PLACE, facts![made]),
            }
        }
        Holder::Place(class, part) => {
            let ty = flow.classes[flow.classes[class].parts[&part]].ty;
            let (home, object) = boxing.shown_by[&(class, part.ctor)];
            let container = part.ctor.map_or(module[home].type_of(object).into(), Fact::from);
            match reason {
                Reason::Use { func, tuple, user, why } => {
                    editor.focus(func).note(&PLACE_PINNED, facts![container, ty, tuple, user, why]);
                }
                Reason::Outside(place, pin) if place == holder => remark_on_pin(editor, container, pin, home),
                Reason::Width(place, width) if place == holder => {
                    editor.focus(home).note(&TOO_WIDE, facts![container, ty, Fact::Count(width, &"field")]);
                }
                _ => editor.focus(home).note(&FIXED_PLACE, facts![ty]),
            }
        }
    }
}
