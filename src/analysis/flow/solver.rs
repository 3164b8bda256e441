//! Abstract values, and their union-find. A worklist joins the parts of joined values, so that recursive
//! types lose no update and nothing recurses.

use std::collections::BTreeMap;
use std::mem::take;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::*;

struct NodeData {
    ty: Type,
    home: Func,
    /// Only a set's representative has any.
    parts: BTreeMap<Part, Node>,
}

/// What the walk finds out about a node. It is gathered into the classes at the end.
pub enum Finding {
    Site(Site),
    User(Func, Inst),
    Built(Const),
    Named(Const),
    Pin(Pin),
}

pub struct Solver<'m> {
    pub module: &'m Module,
    tracking: Tracking,
    nodes: PrimaryMap<Node, NodeData>,
    sets: UnionFind<u32>,
    values: FxHashMap<(Func, Value), Node>,
    results: FxHashMap<(Func, usize), Node>,
    datatypes: FxHashMap<Type, Node>,
    findings: Vec<(Node, Finding)>,
    joins: Vec<Join>,
}

/// Nodes are optional throughout: a value whose type is not followed has none, and then nothing happens.
impl<'m> Solver<'m> {
    pub fn new(module: &'m Module, tracking: Tracking) -> Self {
        let (nodes, values, results, datatypes, findings, joins) = Default::default();
        Self {
            module,
            tracking,
            nodes,
            sets: UnionFind::new_empty(),
            values,
            results,
            datatypes,
            findings,
            joins,
        }
    }

    pub fn fresh(&mut self, ty: Type, home: Func) -> Option<Node> {
        let types = &self.module.types;
        if !types.is_object(ty) && (ty != Type::BOOL || self.tracking != (Tracking::Uses { bools: true })) {
            return None;
        }
        let mut add = || {
            self.sets.new_set();
            self.nodes.push(NodeData { ty, home, parts: BTreeMap::new() })
        };
        let shared = self.tracking == Tracking::Layouts && types.datatype(ty).is_some();
        Some(if shared { *self.datatypes.entry(ty).or_insert_with(add) } else { add() })
    }

    pub fn value(&mut self, func: Func, value: Value) -> Option<Node> {
        self.values.get(&(func, value)).copied().or_else(|| {
            let node = self.fresh(self.module[func][value].ty, func)?;
            self.values.insert((func, value), node);
            self.record(Some(node), Finding::Site(Site::Value(func, value)))
        })
    }

    /// A function's result, or a global's value.
    pub fn result(&mut self, func: Func, index: usize) -> Option<Node> {
        self.results.get(&(func, index)).copied().or_else(|| {
            let node = self.fresh(self.module[func].results[index], func)?;
            self.results.insert((func, index), node);
            self.record(Some(node), Finding::Site(Site::Result(func, index)))
        })
    }

    pub fn part(&mut self, whole: Option<Node>, ctor: Option<Ctor>, index: usize) -> Option<Node> {
        let (whole, part, types) = (self.find(whole?), Part { ctor, index }, &self.module.types);
        self.nodes[whole].parts.get(&part).copied().or_else(|| {
            let ty = ctor.map_or_else(
                || types[self.nodes[whole].ty].parts()[index],
                |ctor| types.ctors[ctor].fields[index].ty,
            );
            let node = self.fresh(ty, self.nodes[whole].home)?;
            self.nodes[whole].parts.insert(part, node);
            Some(node)
        })
    }

    pub fn record(&mut self, node: Option<Node>, finding: Finding) -> Option<Node> {
        self.findings.push((node?, finding));
        node
    }

    fn find(&mut self, node: Node) -> Node {
        Node::from_u32(self.sets.find_mut(node.as_u32()))
    }

    pub fn connect(
        &mut self,
        a: Option<Node>,
        b: Option<Node>,
        (func, inst): (Func, Inst),
        cause: (Operand, Other),
    ) {
        let mut pending: Vec<_> = a.zip(b).map(|(a, b)| ([a, b], Some(cause))).into_iter().collect();
        while let Some((nodes, cause)) = pending.pop() {
            let roots = nodes.map(|node| self.find(node));
            if !self.sets.union(roots[0].as_u32(), roots[1].as_u32()) {
                continue;
            }
            self.joins.push(Join { func, inst, cause, nodes });
            let mut parts = roots.map(|root| take(&mut self.nodes[root].parts));
            parts.sort_by_key(BTreeMap::len);
            let [fewer, mut more] = parts;
            for (part, node) in fewer {
                pending.push(([*more.entry(part).or_insert(node), node], None));
            }
            let root = self.find(nodes[0]);
            self.nodes[root].parts = more;
        }
    }

    pub fn finish(mut self) -> ValueFlow {
        let mut classes: PrimaryMap<ClassId, FlowClass> = PrimaryMap::new();
        let mut class_of_node: SecondaryMap<Node, Option<ClassId>> = SecondaryMap::new();
        for node in self.nodes.keys() {
            let (root, NodeData { ty, home, .. }) = (self.find(node), &self.nodes[node]);
            let (parts, sites, users, built, named) = Default::default();
            let class = || {
                classes.push(FlowClass { ty: *ty, home: *home, parts, sites, users, built, named, pin: None })
            };
            class_of_node[node] = Some(*class_of_node[root].get_or_insert_with(class));
        }
        let class_of = |node: Node| class_of_node[node].expect("every node has a class");
        for (node, data) in &self.nodes {
            classes[class_of(node)]
                .parts
                .extend(data.parts.iter().map(|(&part, &node)| (part, class_of(node))));
        }
        let exception = self.module.types.exception();
        let mut pins: Vec<_> = classes
            .iter()
            .filter(|class| Some(class.1.ty) == exception)
            .map(|class| (class.0, Pin::Exception))
            .collect();
        for (node, finding) in self.findings {
            let class = &mut classes[class_of(node)];
            match finding {
                Finding::Site(site) => class.sites.push(site),
                Finding::User(func, inst) => class.users.push((func, inst)),
                Finding::Built(ctor) => {
                    [&mut class.built, &mut class.named].into_iter().for_each(|set| _ = set.insert(ctor))
                }
                Finding::Named(ctor) => _ = class.named.insert(ctor),
                Finding::Pin(pin) => pins.push((class_of(node), pin)),
            }
        }
        let pinned_types = spread(
            pins.iter()
                .map(|&(class, pin)| (classes[class].ty, pin))
                .chain(exception.map(|ty| (ty, Pin::Exception))),
            |ty| self.module.types.contents(ty),
        );
        // The outside may make or read any value of a datatype that it knows, even in a part that we never touch.
        let shared = classes.iter().filter(|(_, class)| self.datatypes.contains_key(&class.ty));
        pins.extend(shared.filter_map(|(id, class)| Some((id, *pinned_types.get(&class.ty)?))));
        let pinned = spread(pins.into_iter(), |class| classes[class].parts.values().copied().collect());
        classes.iter_mut().for_each(|(id, class)| class.pin = pinned.get(&id).copied());
        ValueFlow { classes, joins: self.joins, pinned_types, class_of_node, values: self.values }
    }
}

/// Gives all that lies inside a pinned thing the first pin that reaches it.
fn spread<T: Copy + Eq + std::hash::Hash>(
    pins: impl Iterator<Item = (T, Pin)>,
    inside: impl Fn(T) -> Vec<T>,
) -> FxHashMap<T, Pin> {
    let mut pinned = FxHashMap::default();
    for (root, pin) in pins {
        let mut pending = vec![root];
        while let Some(next) = pending.pop() {
            pinned.entry(next).or_insert_with(|| {
                pending.extend(inside(next));
                pin
            });
        }
    }
    pinned
}
