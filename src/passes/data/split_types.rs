//! MLton's split-types: a datatype that is used for unrelated purposes becomes several, each with only the
//! constructors that it needs. Later passes can then treat each on its own.
//!
//! ```text
//! data Option = None | Some(i64)          data Option.1 = Some.1(i64)
//! a = Some(1)                       =>    data Option.2 = None.1
//! b = None                                a = Some.1(1)
//!                                         b = None.1
//! ```

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::retype::Retyper;
use super::{OBSERVED, PUBLIC, UNDECLARE, remark_on_pin, undeclare_unused};
use crate::analysis::flow::{ClassId, FlowClass, Join, Other, Pin, Site, Tracking, ValueFlow};
use crate::facts;
use crate::ir::*;
use crate::passes::{Lens, Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "split-types",
    summary: "Gives each set of values that can meet a datatype of its own, with only the constructors it needs.",
    idle: "No datatype has values that never meet, or a constructor that they never name.",
    helped_by: &["ssa", "inline", "dce"],
    lens: Some(Lens::Flow),
    options: &[Setting::choice(
        "bool",
        "Which bools that no operation touches become a datatype: those with fewer than two constructors, all, or none.",
        &["smart", "always", "never"],
    )],
    rules: &[
        &JOIN,
        &JOIN_PARTS,
        &JOIN_CLOSURE,
        &SPLIT,
        &SPLIT_EMPTY,
        &UNDECLARE,
        &ONE_CLASS,
        &BOTH_BOOLS,
        &PUBLIC,
        &OBSERVED,
    ],
    run: &[Work::Module(run)],
};

const JOIN: Rule = Rule::analysis("join", "{inst} puts {value} in one class with {place}.");
const JOIN_PARTS: Rule = Rule::analysis(
    "join-parts",
    "{inst} lets two objects meet, so the {type} values inside them are in one class too.",
);
const JOIN_CLOSURE: Rule = Rule::analysis(
    "join-closure",
    "{inst} puts the {type} that the closure {takes or returns} in one class with the one that {function} \
     {takes or returns}.",
);
const SPLIT: Rule = Rule::rewrite(
    "split",
    "The class of {member} ({size}) meets no other {type} and needs {needed}, so it becomes {new}, with {ctors}.",
);
const SPLIT_EMPTY: Rule = Rule::rewrite(
    "split-empty",
    "The class of {member} meets no other {type}, and nothing builds or tests one, so it becomes {new}, \
     with no constructor.",
);
const ONE_CLASS: Rule = Rule::remark(
    "one-class",
    "All values of {type} can meet, and they need all its constructors, so it stays as it is.",
);
const BOTH_BOOLS: Rule = Rule::remark(
    "both-bools",
    "The class of {member} stays `bool`: it needs both `true` and `false`, and only `bool=always` splits such a class.",
);

/// The rule and the facts that tell of a join.
pub fn tell_join(module: &Module, flow: &ValueFlow, join: &Join) -> (&'static Rule, Vec<Fact>) {
    let ty = flow.classes[flow.class_of_join(join)].ty;
    let (operand, other): (_, Fact) = match join.cause {
        None => return (&JOIN_PARTS, facts![join.inst, ty].into()),
        Some((_, Other::Signature(func, side))) => {
            return (&JOIN_CLOSURE, facts![join.inst, ty, side, func].into());
        }
        Some((operand, Other::Phi(phi))) => (operand, phi.into()),
        Some((operand, Other::Described(words))) => (operand, words.into()),
    };
    let is_result = operand.value().is_some_and(|value| module[join.func][join.inst].result() == Some(value));
    (
        &JOIN,
        facts![join.inst, if is_result { Fact::Text("its result") } else { operand.into() }, other].into(),
    )
}

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let policy = options.choice("bool");
    let flow = ValueFlow::new(editor.module(), Tracking::Uses { bools: policy != "never" });
    let (mut splits, stays) = decide(editor.module(), &flow, policy == "always");
    for join in &flow.joins {
        let class = flow.class_of_join(join);
        if splits.contains(class) || editor.module().types.datatype(flow.classes[class].ty).is_some() {
            let (rule, facts) = tell_join(editor.module(), &flow, join);
            editor.focus(join.func).note(rule, facts);
        }
    }
    for &id in &stays {
        let class = &flow.classes[id];
        match class.pin {
            Some(pin) => remark_on_pin(editor, class.ty.into(), pin, member(editor.module(), class).0),
            None if class.ty == Type::BOOL => {
                let (func, member) = member(editor.module(), class);
                editor.focus(func).note(&BOTH_BOOLS, [member]);
            }
            None => editor.focus(member(editor.module(), class).0).note(&ONE_CLASS, facts![class.ty]),
        }
    }
    let mut retyper = Retyper::new(editor.module(), &flow, |class| !splits.contains(class));
    // A container goes before its contents, so that the constructor that holds them can be retyped with them.
    for component in flow.containers_first() {
        let mut members = component.iter().copied().filter(|&class| splits.contains(class));
        let split_all =
            |editor: &mut Editor| members.try_for_each(|class| split(editor, &mut retyper, &flow, class));
        if !editor.attempt(|editor| editor.group(split_all))? {
            keep_with_contents(&flow, component, &mut splits);
        }
    }
    let replaced =
        splits.iter().filter_map(|class| editor.module().types.datatype(flow.classes[class].ty)).collect();
    undeclare_unused(editor, &replaced)
}

/// A class that is vetoed goes on sharing its declaration, which fixes the types of all that it holds.
fn keep_with_contents(flow: &ValueFlow, mut pending: Vec<ClassId>, splits: &mut EntitySet<ClassId>) {
    let mut seen = EntitySet::new();
    while let Some(class) = pending.pop() {
        if seen.insert(class) {
            splits.remove(class);
            pending.extend(flow.classes[class].parts.values());
        }
    }
}

/// The classes to split, and those that stay and deserve a remark.
fn decide(module: &Module, flow: &ValueFlow, all_bools: bool) -> (EntitySet<ClassId>, Vec<ClassId>) {
    let mut class_counts: FxHashMap<Type, u32> = FxHashMap::default();
    flow.classes.values().for_each(|class| *class_counts.entry(class.ty).or_default() += 1);
    let (mut splits, mut stays) = (EntitySet::new(), Vec::new());
    for (id, class) in &flow.classes {
        let gains = match class.ty {
            Type::BOOL if matches!(class.pin, Some(Pin::Used(..))) => continue,
            Type::BOOL => all_bools || class.named.len() < 2,
            ty if module.types.datatype(ty).is_none() => continue,
            ty => {
                class_counts[&ty] > 1
                    || flow.pinned_types.contains_key(&ty)
                    || class.named.len() < module.types.ctors_of(ty).len()
            }
        };
        if gains && class.pin.is_none() { _ = splits.insert(id) } else { stays.push(id) }
    }
    (splits, stays)
}

/// Something in the text to call the class by, and the function that it is in.
fn member(module: &Module, class: &FlowClass) -> (Func, Fact) {
    let rank = |&site: &Site| match site {
        Site::Value(func, value) => (module[func][value].anonymous as u8, func, value.into()),
        Site::Operand(func, inst, slot) => (
            2,
            func,
            module[func][inst].operands().find(|at| at.0 == slot).map_or(inst.into(), |at| at.1.into()),
        ),
        Site::Result(func, _) => (3, func, Fact::Text("a result")),
    };
    let sites = class.sites.iter().map(rank).filter(|site| module[site.1].linkage != Linkage::Extern);
    sites
        .min_by_key(|site| site.0)
        .map_or_else(|| (module.with_body(class.home), Fact::Text("a field")), |(_, func, fact)| (func, fact))
}

fn split(editor: &mut Editor, retyper: &mut Retyper, flow: &ValueFlow, id: ClassId) -> Flow {
    let (class, types) = (&flow.classes[id], &editor.module().types);
    let original = types.datatype(class.ty).map(|data| &types.datatypes[data]);
    let (name, span) = original.map_or(("Bool".into(), Span::default()), |old| (old.name.clone(), old.span));
    let data = editor.new_datatype(&name, span);
    let mut renamed: BTreeMap<Const, Ctor> = BTreeMap::new();
    for &old in &class.named {
        let types = &editor.module().types;
        let name = types.ctor_of(old).map_or(if old.bits == 0 { "False" } else { "True" }.into(), |ctor| {
            types.ctors[ctor].name.clone()
        });
        renamed.insert(old, editor.new_ctor(&name, data));
    }
    let (ty, (func, member)) = (editor.module().types.datatypes[data].ty, member(editor.module(), class));
    let size = Fact::Count(
        class.sites.iter().filter(|site| !matches!(site, Site::Result(..))).count() as u32,
        &"value",
    );
    let (rule, facts): (_, Vec<Fact>) = match renamed.len() {
        0 => (&SPLIT_EMPTY, facts![member, class.ty, ty].into()),
        _ => {
            let (old, new) = (Fact::list(renamed.keys().copied()), Fact::list(renamed.values().copied()));
            (&SPLIT, facts![member, size, class.ty, old, ty, new].into())
        }
    };
    editor.focus(func).rewrite(rule, facts, |edit| {
        let pairs: BTreeSet<(Ctor, Ctor)> = renamed
            .iter()
            .filter_map(|(&old, &new)| Some((edit.module().types.ctor_of(old)?, new)))
            .collect();
        retyper.ctors.extend(pairs.iter().map(|&(old, new)| ((id, old), new)));
        edit.declare(data, Some(renamed.values().copied().collect()));
        retyper.retype(edit, id, ty, |old| Const { ty, bits: renamed[&old].tag() });
        pairs.iter().for_each(|&(old, _)| retyper.update_ctor(edit, id, old));
        for &(func, inst) in &class.users {
            rename_ctors(edit.focus(func), inst, class.ty, ty, &renamed);
        }
    })
}

fn rename_ctors(edit: &mut Rewrite, inst: Inst, old: Type, new: Type, renamed: &BTreeMap<Const, Ctor>) {
    let ctor = |ctor: Ctor| renamed[&Const { ty: old, bits: ctor.tag() }];
    edit.update(inst, |data| {
        data.op = data.op.with_ctor(data.op.ctor().map(ctor));
        if data.op == Op::Br {
            data.op = Op::Case;
            data.args.extend([true, false].map(|truth| Operand::from(Const::bool(truth))));
        }
        if data.op == Op::Case {
            for pattern in &mut data.args[1..] {
                *pattern = pattern
                    .constant()
                    .map_or(*pattern, |old| Const { ty: new, bits: renamed[&old].tag() }.into());
            }
            // Arms that cover the class leave nothing for a default.
            if data.args.len() - 1 == renamed.len() {
                data.edges = data.edges[..renamed.len()].into();
            }
        }
    });
}
