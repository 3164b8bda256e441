//! Value flow: which values of the whole program can meet.
//!
//! Each value has an abstract value shaped like its type, and whatever lets one value stand for another
//! joins the two. The parts of an abstract value are made only when an instruction touches them, so a type
//! whose tree is exponentially larger than its text stays cheap.

mod control;
mod places;
mod solver;
mod walk;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use crate::ir::*;

/// An abstract value.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(u32);
entity_impl!(Node, "node");

/// A set of abstract values that were joined.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(u32);
entity_impl!(ClassId, "class");

/// What a client counts as connected.
#[derive(Clone, Copy, PartialEq)]
pub enum Tracking {
    /// All values of a datatype are one class, as a constructor has one layout.
    Layouts,
    /// Values of a datatype are in one class only if they can meet. `bools` follows bools too.
    Uses { bools: bool },
}

/// A constructor's field, or one of `TypeData::parts`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Part {
    pub ctor: Option<Ctor>,
    pub index: usize,
}

/// A place in the program that states a type.
#[derive(Clone, Copy)]
pub enum Site {
    Value(Func, Value),
    Result(Func, usize),
    /// A literal, or `undef`.
    Operand(Func, Inst, Slot),
}

/// Why a class, or one that holds it, must keep its whole representation.
#[derive(Clone, Copy)]
pub enum Pin {
    /// It is in the signature of an extern or an export.
    Public(Func),
    /// An operation depends on it, as `print` does.
    Used(Func, Inst),
    /// All raises and handlers share the one type of exceptions.
    Exception,
}

pub struct FlowClass {
    pub ty: Type,
    /// The function where it first came up.
    pub home: Func,
    /// A part that nothing touches is absent: no value is ever in it.
    pub parts: BTreeMap<Part, ClassId>,
    pub sites: Vec<Site>,
    /// The instructions that build it, access its fields or branch on it.
    pub users: Vec<(Func, Inst)>,
    /// Its constructors as literals: those that are built, and those that are built, tested for or accessed.
    pub built: BTreeSet<Const>,
    pub named: BTreeSet<Const>,
    pub pin: Option<Pin>,
}

#[derive(Clone, Copy)]
pub enum Other {
    Phi(Value),
    Described(&'static str),
    /// The operand is a closure, and what it "takes" or "returns" is joined with what this function does.
    Signature(Func, &'static str),
}

/// One union of two classes.
#[derive(Clone, Copy)]
pub struct Join {
    pub func: Func,
    pub inst: Inst,
    /// The operand or result that flows, and what it is joined with. Absent for the parts of two joined objects.
    pub cause: Option<(Operand, Other)>,
    nodes: [Node; 2],
}

pub struct ValueFlow {
    pub classes: PrimaryMap<ClassId, FlowClass>,
    /// In the order in which they happened.
    pub joins: Vec<Join>,
    /// The types inside pinned classes, whether or not anything touches them.
    pub pinned_types: FxHashMap<Type, Pin>,
    class_of_node: SecondaryMap<Node, Option<ClassId>>,
    values: FxHashMap<(Func, Value), Node>,
}

impl ValueFlow {
    pub fn new(module: &Module, tracking: Tracking) -> Self {
        let mut solver = solver::Solver::new(module, tracking);
        module.items().for_each(|func| solver.walk(func));
        solver.finish()
    }

    /// `None` for a value whose type is not followed.
    pub fn class_of(&self, func: Func, value: Value) -> Option<ClassId> {
        self.class_of_node[*self.values.get(&(func, value))?]
    }

    pub fn class_of_join(&self, join: &Join) -> ClassId {
        self.class_of_node[join.nodes[0]].expect("every node has a class")
    }

    /// Each class before those that it holds. Classes that hold each other form one component.
    pub fn containers_first(&self) -> Vec<Vec<ClassId>> {
        let mut graph = DiGraph::<ClassId, ()>::new();
        self.classes.keys().for_each(|class| _ = graph.add_node(class));
        for (holder, class) in &self.classes {
            class
                .parts
                .values()
                .for_each(|held| _ = graph.add_edge(held.as_u32().into(), holder.as_u32().into(), ()));
        }
        let mut components: Vec<Vec<ClassId>> = kosaraju_scc(&graph)
            .into_iter()
            .map(|nodes| nodes.into_iter().map(|node| graph[node]).collect())
            .collect();
        components.iter_mut().for_each(|component| component.sort());
        components
    }

    /// The joins that connect two values, from the first to the second. `None` if they never meet.
    pub fn chain(&self, from: (Func, Value), to: (Func, Value)) -> Option<Vec<Join>> {
        let (&start, &goal) = (self.values.get(&from)?, self.values.get(&to)?);
        let mut touching: SecondaryMap<Node, Vec<usize>> = SecondaryMap::new();
        for (index, join) in self.joins.iter().enumerate() {
            join.nodes.iter().for_each(|&node| touching[node].push(index));
        }
        // The joins form a forest, so there is one path. Search from its end, then read it from its start.
        let mut onward: SecondaryMap<Node, Option<(Node, usize)>> = SecondaryMap::new();
        let mut pending = VecDeque::from([goal]);
        while let Some(node) = pending.pop_front() {
            for &index in &touching[node] {
                for other in self.joins[index].nodes {
                    if other != node && other != goal && onward[other].is_none() {
                        onward[other] = Some((node, index));
                        pending.push_back(other);
                    }
                }
            }
        }
        let path = std::iter::successors(onward[start], |&(next, _)| onward[next]);
        (start == goal || onward[start].is_some()).then(|| path.map(|(_, index)| self.joins[index]).collect())
    }
}
