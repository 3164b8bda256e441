//! The call graph after a step, with what the step removed still in place.

use indexmap::{IndexMap, IndexSet};
use unicode_width::UnicodeWidthStr;

use super::CallView;
use crate::analysis::CallGraph;
use crate::engine::scene::marked_so_far;
use crate::engine::{Arrow, At, Extent, Mark, Node, Picture, Relation, Session};
use crate::ir::*;
use crate::layout::{self, Link, Rect, Size};
use crate::trace::Fact;
use crate::words::shorten;

/// A caller, a callee, and whether it is a closure that names the callee.
type Calls = IndexMap<(Func, Func, bool), usize>;

fn calls_in(module: &Module) -> Calls {
    let mut calls = Calls::new();
    for caller in module.funcs() {
        for op in module[caller].all_insts().map(|inst| module[caller][inst].op.inner()) {
            if let Op::Call(callee) | Op::Closure(callee) = op {
                *calls.entry((caller, callee, !op.is_call())).or_default() += 1;
            }
        }
    }
    calls
}

impl Session {
    pub fn calls(&mut self, at: &At, window: Rect) -> CallView {
        let (in_view, step) = (self.function_in_view(at), at.step.min(self.steps()));
        let module = self.history.seek(step.saturating_sub(u32::from(!at.veiled)));
        let before = calls_in(module);
        let functions =
            module.items().filter(|&func| matches!(module[func].role, Role::Function | Role::NoInline));
        let mut nodes: IndexSet<Func> = module.find("main").into_iter().chain(functions).collect();
        let now = calls_in(self.history.seek(step));
        let edges: IndexSet<(Func, Func, bool)> = before.keys().chain(now.keys()).copied().collect();
        nodes.extend(edges.iter().flat_map(|edge| [edge.0, edge.1]));

        let (module, told) =
            (self.history.module(), (step > 0 && !at.veiled).then(|| self.history.step(step)));
        let marked = told.map(|_| marked_so_far(&self.history, step));
        let facts = told.iter().flat_map(|told| told.facts).chain(marked.iter().flat_map(Fact::items));
        let cited: IndexSet<Func> =
            facts.filter_map(|fact| if let Fact::Func(func) = *fact { Some(func) } else { None }).collect();
        let title = |func: Func| match (module[func].linkage, shorten(&module.func_name(func), 28)) {
            (Linkage::Extern, name) => format!("extern {name}"),
            (_, name) if module[func].is_global() => format!("@{name}"),
            (_, name) => name,
        };
        let label = |edge: &(Func, Func, bool)| match now.get(edge).unwrap_or_else(|| &before[edge]) {
            _ if edge.2 => Some("closure".to_string()),
            1 => None,
            calls => Some(format!("×{calls}")),
        };
        let sizes: Vec<Size> = nodes.iter().map(|&func| Size::of_node(title(func).width(), 0)).collect();
        let number = |func: Func| nodes.get_index_of(&func).expect("each end of an edge is a node");
        let link = |edge: &(Func, Func, bool)| {
            Link::labelled(number(edge.0), number(edge.1), label(edge).as_deref())
        };
        let layout = layout::flow(&sizes, &edges.iter().map(link).collect::<Vec<_>>());

        let graph = CallGraph::new(module);
        let shown_nodes =
            nodes.iter().zip(&layout.nodes).filter(|(_, rect)| window.meets(rect)).map(|(&func, &rect)| {
                Node {
                    block: module.func_name(func),
                    title: title(func),
                    rect,
                    lines: Vec::new(),
                    mark: if module[func].removed {
                        Some(Mark::Removed)
                    } else {
                        cited.contains(&func).then_some(Mark::Cited)
                    },
                    relation: Relation { selected: func == in_view, ..Relation::default() },
                    tone: None,
                    unreachable: module[func].linkage == Linkage::Extern,
                    loop_header: graph.is_recursive(func),
                }
            });
        let shown_edges = edges.iter().zip(&layout.routes).filter(|(_, route)| route.meets(&window)).map(
            |(edge, route)| Arrow {
                points: route.points.clone(),
                label: label(edge),
                ends: (module.func_name(edge.0), module.func_name(edge.1)),
                back: route.back,
                unwind: false,
                tone: None,
                mark: match (before.get(edge), now.get(edge)) {
                    (_, None) => Some(Mark::Removed),
                    (None, _) => Some(Mark::Added),
                    (old, new) if old != new => Some(Mark::Changed),
                    _ => told
                        .filter(|told| told.func == edge.0 && told.facts.contains(&edge.1.into()))
                        .map(|_| Mark::Cited),
                },
            },
        );
        let rect = |func: Func| nodes.get_index_of(&func).map(|number| layout.nodes[number]);
        let focus = cited.first().copied().and_then(rect).or(rect(in_view));
        CallView {
            extent: Extent {
                width: layout.size.width,
                height: layout.size.height,
                focus,
                selected: rect(in_view),
            },
            picture: Picture { nodes: shown_nodes.collect(), edges: shown_edges.collect(), thinned: false },
        }
    }
}
