//! The pay-off of `split-types`: constructors that are never built go, with their arms, and a datatype with
//! one constructor left becomes a tuple.
//!
//! ```text
//! data Option = None | Some(i64)
//! a = Some(n)                        =>    a = tuple(n)
//! case a, None: no, Some: yes              jump yes
//! ```

use std::collections::BTreeSet;

use super::retype::Retyper;
use super::{OBSERVED, PUBLIC, UNDECLARE, remark_on_pin, undeclare_unused};
use crate::analysis::flow::{FlowClass, Tracking, ValueFlow};
use crate::facts;
use crate::ir::*;
use crate::passes::{Lens, Options, Pass, Work};
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "prune-constructors",
    summary: "Drops constructors that are never built, with their arms, and turns a datatype with one left into a tuple.",
    idle: "Every constructor is built somewhere or is seen from outside, and no datatype can become a tuple.",
    helped_by: &["split-types", "dce"],
    lens: Some(Lens::Flow),
    options: &[],
    rules: &[&NEVER_BUILT, &TO_TUPLE, &UNDECLARE, &RECURSIVE, &PUBLIC, &OBSERVED],
    run: &[Work::Module(run)],
};

const NEVER_BUILT: Rule = Rule::rewrite(
    "never-built",
    "{type} loses {ctors}, which nothing builds, along with any arm that cannot be taken and any field \
     access that could only fault.",
);
const TO_TUPLE: Rule = Rule::rewrite(
    "to-tuple",
    "{type} has only the constructor {ctor}, so it needs no tag, and becomes {tuple}.",
);
const RECURSIVE: Rule = Rule::remark(
    "recursive",
    "{type} has one constructor, but it holds itself, which a tuple's type cannot say.",
);

fn run(editor: &mut Editor, _: &Options) -> Flow {
    if editor.module().types.declared().next().is_none() {
        return Ok(());
    }
    let (mut flow, before) = (ValueFlow::new(editor.module(), Tracking::Layouts), editor.all_rewrites());
    flow.classes.values().try_for_each(|class| drop_unbuilt(editor, class))?;
    if editor.all_rewrites() != before {
        flow = ValueFlow::new(editor.module(), Tracking::Layouts);
    }
    make_tuples(editor, &flow)
}

/// A function where the datatype is built or tested, for its steps to be shown in.
fn home(module: &Module, class: &FlowClass) -> Func {
    module.with_body(class.users.first().map_or(class.home, |user| user.0))
}

fn drop_unbuilt(editor: &mut Editor, class: &FlowClass) -> Flow {
    let (types, home) = (&editor.module().types, home(editor.module(), class));
    let Some(data) = types.datatype(class.ty) else { return Ok(()) };
    let (built, unbuilt): (Vec<Ctor>, Vec<Ctor>) =
        types.ctors_of(class.ty).iter().partition(|&&ctor| class.built.contains(&types.literal(ctor)));
    match class.pin {
        Some(pin) if !unbuilt.is_empty() || built.len() == 1 => {
            remark_on_pin(editor, class.ty.into(), pin, home)
        }
        None if !unbuilt.is_empty() => {
            editor.focus(home).offer(&NEVER_BUILT, facts![class.ty, Fact::list(unbuilt)], |edit| {
                edit.declare(data, Some(built.into()));
                class.users.iter().for_each(|&(func, inst)| do_without(edit.focus(func), inst, &class.built));
            })?;
        }
        _ => {}
    }
    Ok(())
}

fn do_without(edit: &mut Rewrite, inst: Inst, built: &BTreeSet<Const>) {
    let data = &edit.func()[inst];
    if data.op == Op::Case {
        return keep_arms(edit, inst, built);
    }
    // An access to a constructor that no value has could only fault.
    if data.op.ctor().is_some_and(|ctor| !built.contains(&edit.module().types.literal(ctor))) {
        match data.result() {
            Some(result) => {
                edit.replace(inst, InstData::copy(result, Operand::Undef(edit.func()[result].ty), data.span))
            }
            None => edit.remove(inst),
        }
    }
}

fn keep_arms(edit: &mut Rewrite, case: Inst, built: &BTreeSet<Const>) {
    let data = &edit.func()[case];
    let arms = data.args[1..].iter().copied().zip(data.edges.iter().cloned());
    let (patterns, mut edges): (Vec<_>, Vec<_>) =
        arms.filter(|arm| arm.0.constant().is_some_and(|pattern| built.contains(&pattern))).unzip();
    edges.extend(data.edges.last().filter(|_| patterns.len() < built.len()).cloned());
    let kept = match <[Edge; 1]>::try_from(edges) {
        Ok([only]) => InstData::jump(only, data.span),
        Err(edges) => {
            InstData::new(Op::Case, [data.args[0]].into_iter().chain(patterns), data.span).going(edges)
        }
    };
    edit.replace(case, kept);
}

fn make_tuples(editor: &mut Editor, flow: &ValueFlow) -> Flow {
    let mut retyper = Retyper::new(editor.module(), flow, |_| true);
    let mut replaced = BTreeSet::new();
    // Contents first: a tuple's type spells out its fields, so it would change again with each of them.
    let classes = flow.containers_first().into_iter().rev().flatten().map(|id| (id, &flow.classes[id]));
    for (id, class) in classes.filter(|(_, class)| class.pin.is_none()) {
        let types = &editor.module().types;
        let &[ctor] = types.ctors_of(class.ty) else { continue };
        let (fields, data) = (retyper.fields(types, (id, Some(ctor))), types.datatype(class.ty));
        editor.focus(home(editor.module(), class));
        if retyper.holds_itself(id) {
            editor.note(&RECURSIVE, facts![class.ty]);
            continue;
        }
        let construct = Op::tuple(&fields);
        let ty = if fields.is_empty() { Type::UNIT } else { editor.intern(TypeData::Tuple(fields)) };
        editor.offer(&TO_TUPLE, facts![class.ty, ctor, ty], |edit| {
            retyper.tuples.insert(id, ctor);
            retyper.retype(edit, id, ty, |_| Const::UNIT);
            for &(func, inst) in &class.users {
                edit.focus(func).update(inst, |data| match data.op {
                    Op::Case => *data = InstData::jump(data.edges[0].clone(), data.span),
                    Op::Construct(_) => data.op = construct,
                    access => data.op = access.with_ctor(None),
                });
            }
        })?;
        replaced.extend(data);
    }
    undeclare_unused(editor, &replaced)
}
