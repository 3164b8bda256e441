//! A tuple parameter or result that is only taken apart becomes one for each field. Being passed whole is
//! what keeps most tuples boxed, so this opens the way for `deep-flatten`.
//!
//! ```text
//! fn sum(p: (i64, i64)) -> i64 {                fn sum(p.1: i64, p.2: i64) -> i64 {
//!   ret add(field<0>(p), field<1>(p))     =>      ret add(p.1, p.2)
//! ```

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::tuples::{construction, drop_if_unused, drop_unnamed, field_values, forward_fields, spread};
use crate::analysis::{CallGraph, Dominators, maybe_undefined};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "flatten-params",
    summary: "Splits the tuple parameters, φs and results that are only taken apart into one for each field.",
    idle: "No immutable tuple is passed or returned only to be taken apart.",
    helped_by: &["ssa", "deep-flatten", "copy-prop", "prune-constructors", "inline"],
    lens: None,
    options: &[Setting::number(
        "max-width",
        "The most parameters that a function or block may get, and the most results.",
        "16",
    )],
    rules: &[&PARAM, &PHI, &RESULT, &UNUSED_BOX, &USED_WHOLE, &STAYS, &RESULT_USED_WHOLE, &RESULT_STAYS],
    run: &[Work::Module(run)],
};

const PARAM: Rule = Rule::rewrite(
    "parameter",
    "{function} only takes {param} apart, or passes it where that happens, so each call passes its fields instead.",
);
const PHI: Rule = Rule::rewrite(
    "phi",
    "The φ {param} of {block} is only taken apart, or passed where that happens, so each edge passes its fields instead.",
);
const RESULT: Rule = Rule::rewrite(
    "result",
    "The {type} that {function} returns is only taken apart, or passed where that happens, so it returns the fields instead.",
);
const UNUSED_BOX: Rule = Rule::rewrite("unused-box", "Nothing needs {tuple} whole any more, so it goes.");
const USED_WHOLE: Rule = Rule::remark("used-whole", "{param} stays one tuple: {user} needs it whole.");
const STAYS: Rule = Rule::remark("cannot-change", "{param} stays one tuple: {why}.");
const RESULT_USED_WHOLE: Rule = Rule::remark(
    "result-used-whole",
    "The {type} that {function} returns stays one tuple: {user} needs it whole.",
);
const RESULT_STAYS: Rule =
    Rule::remark("result-cannot-change", "The {type} that {function} returns stays one tuple: {why}.");

/// A way for a tuple to enter or leave a function, or to enter a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Port {
    Param(Func, Value),
    Result(Func, usize),
}

#[derive(Clone, Copy)]
enum Obstacle {
    User(Func, Inst),
    Other(&'static str),
}

type Ports = IndexMap<Port, Option<Obstacle>, FxBuildHasher>;

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let calls = CallGraph::new(editor.module());
    let mut ports = ports(editor.module(), &calls, options.number("max-width") as usize);
    find_whole_uses(editor, &calls, &mut ports);
    for (&port, &obstacle) in &ports {
        obstacle.into_iter().for_each(|obstacle| remark(editor, port, obstacle));
    }
    // Until all are done, a tuple may still be passed whole, so each step builds it again from its fields.
    let mut boxes = Vec::new();
    for (&port, _) in ports.iter().filter(|port| port.1.is_none()) {
        match port {
            Port::Param(id, param) => match editor.focus(id).func()[param].def {
                Def::Param(block) => editor
                    .offer(&PHI, facts![param, block], |edit| boxes.push((id, split_phi(edit, param))))
                    .map(drop)?,
                _ => editor
                    .offer(&PARAM, facts![id, param], |edit| {
                        boxes.push((id, split_param(edit, id, param, &calls)))
                    })
                    .map(drop)?,
            },
            Port::Result(id, index) => {
                let ty = editor.focus(id).func().results[index];
                editor.offer(&RESULT, facts![ty, id], |edit| {
                    boxes.extend(split_result(edit, id, index, &calls))
                })?;
            }
        }
    }
    for (id, made) in boxes {
        let func = editor.focus(id).func();
        if func.block_of(made).is_some() && func[func[made].results[0]].reads == 0 {
            editor.offer(&UNUSED_BOX, facts![made], |edit| edit.remove(made))?;
        }
    }
    Ok(())
}

fn remark(editor: &mut Editor, port: Port, obstacle: Obstacle) {
    let (Port::Param(owner, _) | Port::Result(owner, _)) = port;
    let (home, cause, rules): (_, Fact, _) = match obstacle {
        Obstacle::User(home, user) => (home, user.into(), [&USED_WHOLE, &RESULT_USED_WHOLE]),
        Obstacle::Other(why) => (owner, why.into(), [&STAYS, &RESULT_STAYS]),
    };
    match port {
        Port::Param(_, param) => editor.focus(home).note(rules[0], facts![param, cause]),
        Port::Result(_, index) => {
            let ty = editor.module()[owner].results[index];
            editor.focus(home).note(rules[1], facts![ty, owner, cause]);
        }
    }
}

/// All ports of a tuple type, each with what rules it out from the start. A function's later results come
/// first, so that splitting one leaves the indexes of the others alone.
fn ports(module: &Module, calls: &CallGraph, max_width: usize) -> Ports {
    let mut ports = Ports::default();
    // A placeholder is passed to functions as undef is to blocks, and has no fields either.
    let insts = module
        .funcs()
        .flat_map(|id| module[id].all_insts().map(move |inst| (&module[id], &module[id][inst])));
    let placeholders: FxHashSet<Type> = insts
        .filter(|found| found.1.op == Op::Placeholder)
        .map(|(func, made)| func[made.results[0]].ty)
        .collect();
    for id in module.funcs().filter(|&id| !module[id].is_global()) {
        let func = &module[id];
        let fixed = (!calls.is_only_called(module, id)).then_some(if func.is_public() {
            "code outside this text relies on the function's signature"
        } else {
            "a closure's type relies on the function's signature"
        });
        let mut add = |list: Vec<(Port, Type, Option<&'static str>)>| {
            let mut width = list.len();
            for (port, ty, obstacle) in list.into_iter().filter(|port| module.types.is_plain_tuple(port.1)) {
                let wider = width + module.types[ty].parts().len() - 1;
                let obstacle = obstacle.or(placeholders
                    .contains(&ty)
                    .then_some("it may be a placeholder, which has no fields to pass"));
                let obstacle = obstacle.or((module.types.references_in(ty) > 0)
                    .then_some("it holds a reference, whose region belongs to the signature"));
                let obstacle = obstacle.or((wider > max_width)
                    .then_some("its fields would make the list longer than `max-width` allows"));
                width = if obstacle.is_none() { wider } else { width };
                ports.insert(port, obstacle.map(Obstacle::Other));
            }
        };
        let param = |param: Value, obstacle| (Port::Param(id, param), func[param].ty, obstacle);
        add(func
            .params
            .iter()
            .map(|&value| param(value, fixed.or(func.is_var(value).then_some("it is a var"))))
            .collect());
        add(func
            .results
            .iter()
            .enumerate()
            .rev()
            .map(|(index, &ty)| (Port::Result(id, index), ty, fixed))
            .collect());
        let undefined = std::cell::LazyCell::new(|| maybe_undefined(func, &Dominators::of(func)));
        for block in func.blocks() {
            let may_be_undef =
                |value: Value| module.types.is_plain_tuple(func[value].ty) && undefined.contains(value);
            let obstacle =
                |value| may_be_undef(value).then_some("it may be undef, which has no fields to pass");
            add(func[block].params.iter().map(|&value| param(value, obstacle(value))).collect());
        }
    }
    ports
}

/// A port stays if its tuple is used whole, or is passed on to a port that stays.
fn find_whole_uses(editor: &mut Editor, calls: &CallGraph, ports: &mut Ports) {
    let mut fed_by: FxHashMap<Port, Vec<(Port, Obstacle)>> = FxHashMap::default();
    let mut stuck = Vec::new();
    for (&port, &obstacle) in &*ports {
        stuck.extend(obstacle.map(|obstacle| (port, obstacle)));
        let carriers: Vec<(Func, Value, Option<Inst>)> = match port {
            _ if obstacle.is_some() => continue,
            Port::Param(func, param) => vec![(func, param, None)],
            Port::Result(func, index) => (calls.mentions(func).iter())
                .filter_map(|&(caller, call)| {
                    Some((caller, *editor.module()[caller][call].results.get(index)?, Some(call)))
                })
                .collect(),
        };
        for (id, tuple, call) in carriers {
            if let Some(call) = call.filter(|_| editor.module()[id].is_var(tuple)) {
                stuck.push((port, Obstacle::User(id, call)));
                continue;
            }
            for (user, slot) in editor.focus(id).uses_of(tuple) {
                let (module, func, index) = (editor.module(), editor.func(), slot.index as usize);
                let onward = match (slot.edge, func[user].op) {
                    (Some(edge), _) => {
                        Some(Port::Param(id, func[func[user].edges[edge as usize].to].params[index]))
                    }
                    (_, Op::Call(callee)) => Some(Port::Param(callee, module[callee].params[index])),
                    (_, Op::Ret) => Some(Port::Result(id, index)),
                    (_, Op::Field(_)) => continue,
                    _ => None,
                };
                let stays = onward
                    .filter(|onward| ports.contains_key(onward))
                    .map_or(&mut stuck, |onward| fed_by.entry(onward).or_default());
                stays.push((port, Obstacle::User(id, user)));
            }
        }
    }
    while let Some((port, obstacle)) = stuck.pop() {
        ports[&port].get_or_insert(obstacle);
        stuck.extend(fed_by.remove(&port).unwrap_or_default());
    }
}

/// Defines the tuple by its fields, just before `next`.
fn rebuild(edit: &mut Rewrite, next: Inst, tuple: Value, fields: &[Value]) -> Inst {
    let made = edit.insert_before(next, construction(tuple, fields, edit.func()[tuple].span));
    forward_fields(edit, tuple, &fields.iter().map(|&field| field.into()).collect::<Vec<_>>());
    made
}

/// Passes the fields of the tuple at `index` in its place.
fn spread_arg(edit: &mut Rewrite, user: Inst, index: usize) {
    let tuple = edit.func()[user].args[index];
    let fields = spread(edit, user, tuple);
    edit.update(user, |data| {
        data.args.splice(index..=index, fields);
    });
    drop_unnamed(edit, &[tuple]);
}

fn start_of(func: &Function, block: Block) -> Inst {
    func.first_inst(block).expect("a block has a terminator")
}

fn split_param(edit: &mut Rewrite, id: Func, param: Value, calls: &CallGraph) -> Inst {
    let index = edit.func().params.iter().position(|&other| other == param).expect("the function lists it");
    let fields = field_values(edit, param);
    fields.iter().for_each(|&field| edit.set_def(field, Def::Argument));
    edit.update_signature(|params, _| _ = params.splice(index..=index, fields.iter().copied()));
    // Undoing the construction has to leave it a parameter again.
    edit.set_def(param, Def::Absent);
    let made = rebuild(edit, start_of(edit.func(), edit.func().entry()), param, &fields);
    calls.mentions(id).iter().for_each(|&(caller, call)| spread_arg(edit.focus(caller), call, index));
    drop_if_unused(edit.focus(id), param);
    made
}

fn split_phi(edit: &mut Rewrite, phi: Value) -> Inst {
    let (block, index) = edit.func().param_place(phi);
    let (fields, first) = (field_values(edit, phi), edit.func()[block].params.len());
    fields.iter().for_each(|&field| edit.add_param(block, field, Operand::Undef(edit.func()[field].ty)));
    let mut tuples = Vec::new();
    for (jump, edge) in edit.edges_into(block) {
        let passed = edit.func()[jump].operand(Slot::on_edge(edge as usize, index));
        tuples.push(passed);
        for (place, field) in (first..).zip(spread(edit, jump, passed)) {
            edit.set_operand(jump, Slot::on_edge(edge as usize, place), field);
        }
    }
    edit.remove_param(phi);
    let made = rebuild(edit, start_of(edit.func(), block), phi, &fields);
    drop_unnamed(edit, &tuples);
    drop_if_unused(edit, phi);
    made
}

fn split_result(edit: &mut Rewrite, id: Func, index: usize, calls: &CallGraph) -> Vec<(Func, Inst)> {
    let field_types = edit.module().types[edit.func().results[index]].parts();
    edit.update_signature(|_, results| _ = results.splice(index..=index, field_types));
    let returns: Vec<Inst> =
        edit.func().all_insts().filter(|&inst| edit.func()[inst].op == Op::Ret).collect();
    returns.into_iter().for_each(|ret| spread_arg(edit, ret, index));
    let mut boxes = Vec::new();
    for &(caller, call) in calls.mentions(id) {
        let Some(&tuple) = edit.focus(caller).func()[call].results.get(index) else { continue };
        let fields = field_values(edit, tuple);
        edit.update(call, |data| {
            data.results.splice(index..=index, fields.iter().copied());
        });
        let made =
            rebuild(edit, edit.func().next_inst(call).expect("a call is no terminator"), tuple, &fields);
        drop_if_unused(edit, tuple);
        boxes.push((caller, made));
    }
    boxes
}
