//! Puts everything that takes room in a row into one left-to-right order.
//!
//! Each node hangs from its highest predecessor, and the order is a walk of that tree. So the links of the
//! tree never cross, a loop's body stays together under its header, and a local edit has a local effect.

use std::ops::Range;

use super::graph::{Graph, List};
use super::loops::Loops;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Block,
    /// The vertical line shared by all forward links that skip rows on their way to the node.
    Trunk,
    /// The vertical line shared by all back links to the node.
    Lane,
}

pub struct Piece {
    pub kind: Kind,
    pub node: usize,
    pub rows: Range<usize>,
}

pub struct Order {
    pub pieces: Vec<Piece>,
    /// By node: the link that it hangs from.
    pub stem: Vec<Option<usize>>,
    /// By node: those that hang from it, left to right.
    pub children: Vec<List>,
}

pub fn arrange(graph: &Graph, loops: &Loops, rows: &[usize]) -> Order {
    let stem = stems(graph, loops, rows);
    let mut children = vec![List::new(); graph.node_count()];
    for (index, link) in graph.links.iter().enumerate() {
        if stem[link.to] == Some(index) {
            children[link.from].push(link.to);
        }
    }

    let pull = rightward_pull(graph, loops);
    let roots = loops.preorder.iter().filter(|&&node| stem[node].is_none());
    let mut pending: Vec<_> = roots.rev().map(|&node| (Kind::Trunk, node)).collect();
    let mut pieces = Vec::with_capacity(2 * graph.node_count());
    while let Some((kind, node)) = pending.pop() {
        let source_rows = graph.predecessors(node).map(|source| rows[source]);
        let span = match kind {
            Kind::Block => rows[node]..rows[node] + 1,
            Kind::Trunk => source_rows.min().map_or(0..0, |highest| highest + 1..rows[node]),
            Kind::Lane => source_rows.max().map_or(0..0, |lowest| rows[node]..lowest + 1),
        };
        if !span.is_empty() {
            pieces.push(Piece { kind, node, rows: span });
        }
        if kind == Kind::Trunk {
            let lane = (Kind::Lane, node);
            pending.extend((pull[node] > 0).then_some(lane));
            pending.extend(children[node].iter().rev().map(|&child| (Kind::Trunk, child)));
            pending.push((Kind::Block, node));
            pending.extend((pull[node] <= 0).then_some(lane));
        }
    }
    Order { pieces, stem, children }
}

fn stems(graph: &Graph, loops: &Loops, rows: &[usize]) -> Vec<Option<usize>> {
    let mut stem: Vec<Option<usize>> = vec![None; graph.node_count()];
    for &source in &loops.preorder {
        for &link in &graph.outgoing[source] {
            let target = graph.links[link].to;
            let eligible = !loops.back[link] && loops.reachable[source] == loops.reachable[target];
            if eligible && stem[target].is_none_or(|best| rows[source] < rows[graph.links[best].from]) {
                stem[target] = Some(link);
            }
        }
    }
    stem
}

/// By header: positive if its lane crosses less on the right. A lane wants to be on the side where its links
/// start, and away from the side where the loop's exits start.
fn rightward_pull(graph: &Graph, loops: &Loops) -> Vec<i32> {
    let mut pull = vec![0; graph.node_count()];
    for (node, links) in graph.outgoing.iter().enumerate() {
        let (Some(header), &[first, .., last]) = (loops.innermost(node), links.as_slice()) else { continue };
        for (link, side) in [(first, -1), (last, 1)] {
            let target = graph.links[link].to;
            if loops.back[link] {
                pull[target] += 2 * side;
            }
            if loops.leaves[link].is_some() || loops.back[link] && target != header {
                pull[header] -= side;
            }
        }
    }
    pull
}
