//! Each marked block becomes a function, whose closure is made in the block's immediate dominator.
//!
//! Closures that need each other, as a loop head needs itself, form a group. They capture the same values,
//! and each function of the group makes the others again from its own captures.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::SecondaryMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::blocks::Marking;
use super::start_function;
use crate::facts;
use crate::ir::*;
use crate::passes::inlining::copy_blocks;
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const PLACE: Rule = Rule::rewrite(
    "place-closure",
    "{block} will be a function. Its closure is made in its immediate dominator {idom}, which every path to it passes, \
     and captures {captures}.",
);
pub const LIFT: Rule = Rule::rewrite(
    "lift",
    "Nothing jumps to {block} any more, so it moves to {function}, with the blocks that only it leads to.",
);

struct Group {
    idom: Block,
    /// Each with the members whose closures it needs.
    members: Vec<(Block, Vec<Block>)>,
    captures: Vec<Value>,
}

pub struct Closures {
    /// Inner ones first.
    groups: Vec<Group>,
    pub values: BTreeMap<Block, Value>,
    /// Each marked block's function, and its parameters by the values that they stand for.
    functions: FxHashMap<Block, (Func, FxHashMap<Value, Value>)>,
    /// The marked block whose function each block will be in.
    pub owners: SecondaryMap<Block, Option<Block>>,
}

fn parameters(func: &Function, marking: &Marking, block: Block) -> Vec<Value> {
    func[block].params.iter().chain(marking.bound.get(&block).into_iter().flatten()).copied().collect()
}

impl Closures {
    /// `onward` is the function's own continuation.
    pub fn plan(editor: &mut Editor, marking: &Marking, onward: Value) -> Self {
        let (mut values, mut owners) = (BTreeMap::new(), SecondaryMap::new());
        for &block in marking.dominators.preorder() {
            let is_marked = marking.marked.contains(block);
            owners[block] = if is_marked {
                Some(block)
            } else {
                marking.dominators.idom(block).and_then(|idom| owners[idom])
            };
            if is_marked {
                let func = editor.func();
                let (name, span, params) =
                    (func[block].name, func[block].span, parameters(func, marking, block));
                let ty = editor.intern(TypeData::procedure(params.iter().map(|&param| func[param].ty)));
                values.insert(block, editor.fresh_value(name, ty, span));
            }
        }
        let groups = groups(editor.func(), marking, &values, onward);
        Self { groups, values, functions: FxHashMap::default(), owners }
    }

    pub fn place(&mut self, editor: &mut Editor, marking: &Marking) -> Flow {
        let id = editor.in_focus();
        let mut groups: Vec<&Group> = self.groups.iter().collect();
        groups.sort_by_key(|group| marking.cfg.rpo_number(group.idom));
        for group in groups {
            for &(block, _) in &group.members {
                let captures = if group.captures.is_empty() {
                    Fact::Text("nothing")
                } else {
                    Fact::list(group.captures.iter().copied())
                };
                editor.rewrite(&PLACE, facts![block, group.idom, captures], |edit| {
                    let func = edit.func();
                    let stood_for: Vec<Value> =
                        group.captures.iter().copied().chain(parameters(func, marking, block)).collect();
                    let params: Vec<ValueData> = stood_for
                        .iter()
                        .map(|&value| ValueData { anonymous: false, ..func[value].clone() })
                        .collect();
                    let (span, end) = (
                        func[block].span,
                        marking.calls.get(&group.idom).copied().unwrap_or(func.terminator(group.idom)),
                    );
                    let name = edit.joined_name(func.name, func[block].name);
                    let (function, params) = start_function(edit, name, &params, Vec::new(), span);
                    self.functions.insert(block, (function, stood_for.into_iter().zip(params).collect()));
                    let captures = group.captures.iter().map(|&value| value.into());
                    edit.focus(id).insert_before(
                        end,
                        InstData::new(Op::Closure(function), captures, span).giving([self.values[&block]]),
                    );
                })?;
            }
        }
        Ok(())
    }

    pub fn lift(&self, editor: &mut Editor) -> Flow {
        let mut regions: FxHashMap<Block, Vec<Block>> =
            self.values.keys().map(|&block| (block, vec![block])).collect();
        for block in editor.func().blocks() {
            self.owners[block]
                .filter(|&owner| owner != block)
                .and_then(|owner| regions.get_mut(&owner))
                .into_iter()
                .for_each(|region| region.push(block));
        }
        for group in &self.groups {
            for (block, needed) in &group.members {
                let facts = facts![*block, self.functions[block].0];
                editor
                    .rewrite(&LIFT, facts, |edit| self.move_region(edit, group, &regions[block], needed))?;
            }
        }
        Ok(())
    }

    fn move_region(&self, edit: &mut Rewrite, group: &Group, region: &[Block], needed: &[Block]) {
        let (home, (function, mut values)) = (edit.in_focus(), self.functions[&region[0]].clone());
        let end = edit.module()[function].terminator(edit.module()[function].entry());
        for member in needed {
            let like = edit.module()[home][self.values[member]].clone();
            let again = edit.focus(function).new_value(&like, like.ty);
            let captures = group.captures.iter().map(|capture| values[capture].into());
            edit.insert_before(
                end,
                InstData::new(Op::Closure(self.functions[member].0), captures, like.span).giving([again]),
            );
            values.insert(self.values[member], again);
        }
        copy_blocks(edit.focus(function), home, region, values);
        region.iter().for_each(|&block| edit.focus(home).remove_block(block));
    }
}

/// Goes up the dominator tree, gathering what each subtree uses and does not define.
fn groups(
    func: &Function,
    marking: &Marking,
    closures: &BTreeMap<Block, Value>,
    onward: Value,
) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut free: SecondaryMap<Block, BTreeSet<Value>> = SecondaryMap::new();
    let mut marked_children: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
    for &block in marking.dominators.preorder().iter().rev() {
        let mut used = std::mem::take(&mut free[block]);
        used.extend(func.insts(block).flat_map(|inst| func[inst].reads()));
        used.extend(func.edges(block).iter().filter_map(|edge| closures.get(&edge.to)));
        used.extend(matches!(func[func.terminator(block)].op, Op::Ret | Op::End).then_some(onward));

        let children = std::mem::take(&mut marked_children[block]);
        let mut graph = DiGraph::<Block, ()>::new();
        let nodes: FxHashMap<Value, _> =
            children.iter().map(|&child| (closures[&child], graph.add_node(child))).collect();
        for &child in &children {
            free[child]
                .iter()
                .filter_map(|value| nodes.get(value))
                .for_each(|&other| _ = graph.add_edge(nodes[&closures[&child]], other, ()));
        }
        for component in kosaraju_scc(&graph) {
            let own: BTreeMap<Value, Block> =
                component.iter().map(|&node| (closures[&graph[node]], graph[node])).collect();
            let all: BTreeSet<Value> = own.values().flat_map(|&member| &free[member]).copied().collect();
            let captures: Vec<Value> = all.into_iter().filter(|value| !own.contains_key(value)).collect();
            let members = own.values().map(|&member| {
                (member, free[member].iter().filter_map(|value| own.get(value)).copied().collect())
            });
            used.extend(&captures);
            groups.push(Group { idom: block, members: members.collect(), captures });
        }
        let results = func.insts(block).flat_map(|inst| func[inst].results.iter().copied());
        for defined in results
            .chain(parameters(func, marking, block))
            .chain(children.iter().map(|child| closures[child]))
        {
            used.remove(&defined);
        }
        match marking.dominators.idom(block) {
            Some(idom) if marking.marked.contains(block) => {
                free[block] = used;
                marked_children[idom].push(block);
            }
            Some(idom) => {
                if free[idom].len() < used.len() {
                    std::mem::swap(&mut free[idom], &mut used);
                }
                free[idom].extend(used);
            }
            None => {}
        }
    }
    groups
}
