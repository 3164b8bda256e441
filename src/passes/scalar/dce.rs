//! Dead code elimination, by marking what the program's effects need and sweeping the rest.
//! Unlike counting uses, this also removes values that only feed each other.
//!
//! ```text
//! head(i: i64, unused: i64):                      head(i: i64):
//!     jump head(add(i, 1), add(unused, i))   =>       jump head(add(i, 1))
//! ```

use cranelift_entity::EntitySet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::dead_params::{self, UNUSED_PARAM};
use crate::analysis::Cfg;
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule, Uses};

pub const PASS: Pass = Pass {
    name: "dce",
    summary: "Removes the instructions, objects, φs, vars and parameters that no output, store, call or branch depends on.",
    idle: "Every instruction has an effect, or computes a value or a var that one depends on.",
    helped_by: &["ssa", "fold", "simplify-cfg", "sccp", "gvn"],
    lens: None,
    options: &[],
    rules: &[
        &UNUSED,
        &NOP,
        &UNREAD_VAR,
        &UNUSED_PHI,
        &CYCLE,
        &UNUSED_VAR,
        &UNREAD_OBJECT,
        &UNUSED_PARAM,
        &CALL_MAY_ACT,
        &VAR_IS_READ,
    ],
    run: &[Work::EachFunction(run), Work::Module(|editor, _| dead_params::remove(editor, sweep_function))],
};

pub const UNUSED: Rule =
    Rule::rewrite("unused", "Nothing uses {inst}, and it neither prints nor stores, so it goes.");
pub const NOP: Rule = Rule::rewrite("nop", "{inst} does nothing, so it goes.");
pub const UNREAD_VAR: Rule =
    Rule::rewrite("unread-var", "{inst} assigns {var}, which nothing reads, so it goes.");
pub const UNUSED_PHI: Rule = Rule::rewrite(
    "unused-phi",
    "Nothing uses the φ {phi} of {block}, so it goes, with what the edges pass to it.",
);
pub const UNREAD_OBJECT: Rule =
    Rule::rewrite("unread-object", "{write} writes to {object}, which nothing else ever sees, so it goes.");
pub const CYCLE: Rule =
    Rule::rewrite("dead-cycle", "Nothing outside the cycle of {members} uses its values, so it goes.");
const UNUSED_VAR: Rule = Rule::rewrite("unused-var", "Nothing assigns or reads the var {var}, so it goes.");
const CALL_MAY_ACT: Rule = Rule::remark(
    "call-may-act",
    "Nothing uses the result of {call}, but it stays: this pass does not look for effects inside {callee}.",
);
const VAR_IS_READ: Rule = Rule::remark(
    "var-is-read",
    "Every assignment to {var} stays: the var is read, and this pass cannot tell which of them a read sees.",
);

/// Something that can be needed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Inst(Inst),
    /// A φ or a var.
    Merge(Value),
}

impl From<Node> for Fact {
    fn from(node: Node) -> Fact {
        match node {
            Node::Inst(inst) => inst.into(),
            Node::Merge(merge) => merge.into(),
        }
    }
}

fn run(editor: &mut Editor, _: &Options) -> Flow {
    sweep_function(editor)?;
    for var in editor.func().vars().collect::<Vec<_>>() {
        let (func, data) = (editor.func(), &editor.func()[var]);
        if data.reads == 0 && data.assignments == 0 && !func.params.contains(&var) {
            editor.offer(&UNUSED_VAR, facts![var], |edit| edit.set_def(var, Def::Absent))?;
        } else if data.reads > 0 && data.assignments > 1 {
            editor.note(&VAR_IS_READ, facts![var]);
        }
    }
    let (func, _, mut notes) = editor.observe();
    for call in func.all_insts() {
        if let (Op::Call(callee), Some(result)) = (func[call].op, func[call].result())
            && func[result].reads == 0
        {
            notes.note(&CALL_MAY_ACT, facts![call, callee]);
        }
    }
    Ok(())
}

pub fn sweep_function(editor: &mut Editor) -> Flow {
    // What a veto keeps is needed too, and so the marking starts again.
    let mut kept = Vec::new();
    'marking: loop {
        let (func, uses, _) = editor.observe();
        for group in dead_groups(func, uses, &kept) {
            if !editor.attempt(|editor| sweep(editor, &group))? {
                kept.extend(group);
                continue 'marking;
            }
        }
        return Ok(());
    }
}

/// The writes to objects that are made here, and only ever written to.
pub fn unread_writes(func: &Function, uses: &Uses) -> EntitySet<Inst> {
    let mut unread = EntitySet::new();
    for made in func
        .all_insts()
        .map(|inst| &func[inst])
        .filter(|inst| inst.op.is_object_literal() || inst.op == Op::Array)
    {
        let Some(object) = made.result().filter(|&object| !func.is_var(object)) else { continue };
        let users = uses.of(func, object);
        if users
            .iter()
            .all(|&(user, slot)| matches!(func[user].op, Op::SetField(_) | Op::SetAt(_)) && slot.index == 0)
        {
            unread.extend(users.into_iter().map(|user| user.0));
        }
    }
    unread
}

pub struct Needs<'f> {
    func: &'f Function,
    cfg: Cfg,
    assignments: FxHashMap<Value, Vec<Inst>>,
}

impl<'f> Needs<'f> {
    pub fn new(func: &'f Function) -> Self {
        let mut assignments: FxHashMap<Value, Vec<Inst>> = FxHashMap::default();
        for inst in func.all_insts() {
            for &var in func[inst].results.iter().filter(|&&result| func.is_var(result)) {
                assignments.entry(var).or_default().push(inst);
            }
        }
        Self { func, cfg: Cfg::new(func), assignments }
    }

    pub fn of(&self, node: Node, mut need: impl FnMut(Node)) {
        let func = self.func;
        let giver = |operand: Operand| match func[operand.value()?].def {
            Def::Result(inst) => Some(Node::Inst(inst)),
            Def::Var | Def::Param(_) => operand.value().map(Node::Merge),
            Def::Argument | Def::Absent => None,
        };
        match node {
            // What an edge passes is needed by the φ that receives it, not by the jump.
            Node::Inst(inst) => func[inst].args.iter().filter_map(|&arg| giver(arg)).for_each(need),
            Node::Merge(var) if func.is_var(var) => {
                self.assignments.get(&var).into_iter().flatten().for_each(|&inst| need(Node::Inst(inst)));
            }
            Node::Merge(phi) => {
                let (block, index) = func.param_place(phi);
                self.cfg
                    .incoming(block)
                    .iter()
                    .filter_map(|edge| giver(edge.args(func)[index]))
                    .for_each(need);
            }
        }
    }
}

/// The dead code, with each cycle as one group, and users before what they use.
fn dead_groups(func: &Function, uses: &Uses, kept: &[Node]) -> Vec<Vec<Node>> {
    let needs = Needs::new(func);
    let (mut pending, unread) = (kept.to_vec(), unread_writes(func, uses));
    for inst in func.all_insts() {
        pending.extend(
            (func[inst].op.info().effect == Effect::Acts && !unread.contains(inst))
                .then_some(Node::Inst(inst)),
        );
    }
    let (mut live_insts, mut live_merges) = (EntitySet::new(), EntitySet::new());
    let mut mark = |node| match node {
        Node::Inst(inst) => live_insts.insert(inst),
        Node::Merge(value) => live_merges.insert(value),
    };
    while let Some(node) = pending.pop() {
        if mark(node) {
            needs.of(node, |needed| pending.push(needed));
        }
    }

    let in_block = |block: Block| {
        func[block].params.iter().copied().map(Node::Merge).chain(func.insts(block).map(Node::Inst))
    };
    let all = func.vars().map(Node::Merge).chain(func.blocks().flat_map(in_block));
    let mut graph = DiGraph::<Node, ()>::new();
    let dead: FxHashMap<Node, NodeIndex> =
        all.filter(|&node| mark(node)).map(|node| (node, graph.add_node(node))).collect();
    for user in graph.node_indices() {
        needs.of(graph[user], |needed| {
            if let Some(&needed) = dead.get(&needed) {
                graph.add_edge(user, needed, ());
            }
        });
    }
    let groups = kosaraju_scc(&graph).into_iter().rev().map(|mut group| {
        group.sort();
        let nodes = group.into_iter().map(|index| graph[index]);
        nodes.filter(|&node| !matches!(node, Node::Merge(var) if func.is_var(var))).collect::<Vec<_>>()
    });
    groups.filter(|group| !group.is_empty()).collect()
}

fn sweep(editor: &mut Editor, group: &[Node]) -> Flow {
    let func = editor.func();
    let remove = |edit: &mut Rewrite| {
        for &node in group {
            match node {
                Node::Inst(inst) => edit.remove(inst),
                Node::Merge(phi) => edit.remove_param(phi),
            }
        }
    };
    match *group {
        [Node::Merge(phi)] if func[phi].reads == 0 => {
            editor.rewrite(&UNUSED_PHI, facts![phi, func.param_place(phi).0], remove)
        }
        [Node::Inst(inst)] if func[inst].results.iter().all(|&result| func[result].reads == 0) => {
            match func[inst].result() {
                Some(var) if func.is_var(var) => editor.rewrite(&UNREAD_VAR, facts![inst, var], remove),
                Some(_) => editor.rewrite(&UNUSED, facts![inst], remove),
                None if let Some(&object) = func[inst].args.first() => {
                    editor.rewrite(&UNREAD_OBJECT, facts![inst, object], remove)
                }
                None => editor.rewrite(&NOP, facts![inst], remove),
            }
        }
        _ => editor.rewrite(&CYCLE, [Fact::list(group.iter().copied())], remove),
    }
}
