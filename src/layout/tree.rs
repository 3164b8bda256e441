//! Tidy forests after Reingold and Tilford: each subtree slides left until its outline meets its siblings'.

use std::mem::{swap, take};

use super::graph::Graph;
use super::{Layout, Link, MARGIN, Point, Rect, Route, Size};

const NODE_GAP: i32 = 12;
const LEVEL_GAP: i32 = 24;

pub fn draw(graph: &Graph, sizes: &[Size]) -> Layout {
    let roots: Vec<usize> = graph.sources().collect();
    let (downwards, levels) = breadth_first(graph, &roots);
    let centres = centres(graph, sizes, &roots, &downwards);

    let mut level_heights = vec![0; sizes.len()];
    for (size, &level) in sizes.iter().zip(&levels) {
        level_heights[level] = size.height.max(level_heights[level]);
    }
    let mut tops = vec![MARGIN];
    for level in 0..levels.iter().copied().max().unwrap_or(0) {
        tops.push(tops[level] + level_heights[level] + LEVEL_GAP);
    }

    let rect = |(node, &Size { width, height }): (usize, &Size)| Rect {
        x: centres[node] - width / 2,
        y: tops[levels[node]],
        width,
        height,
    };
    let nodes: Vec<Rect> = sizes.iter().enumerate().map(rect).collect();
    let route = |link: &Link| {
        let start = Point { x: centres[link.from], y: nodes[link.from].y + nodes[link.from].height };
        elbow(start, Point { x: centres[link.to], y: nodes[link.to].y })
    };
    let size = Size {
        width: nodes.iter().map(|node| node.x + node.width).fold(MARGIN, i32::max) + MARGIN,
        height: nodes.iter().map(|node| node.y + node.height).fold(MARGIN, i32::max) + MARGIN,
    };
    Layout { size, routes: graph.links.iter().map(route).collect(), nodes }
}

/// The nodes with parents before children, and the level of each.
fn breadth_first(graph: &Graph, roots: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let mut order = roots.to_vec();
    let mut levels = vec![0; graph.node_count()];
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        for child in graph.successors(node) {
            debug_assert_eq!(graph.incoming[child].len(), 1, "node {child} has several parents");
            if levels[child] == 0 {
                levels[child] = levels[node] + 1;
                order.push(child);
            }
        }
        next += 1;
    }
    (order, levels)
}

fn centres(graph: &Graph, sizes: &[Size], roots: &[usize], downwards: &[usize]) -> Vec<i32> {
    // On the way up, a centre is relative to the first sibling's, and then to the parent's.
    let mut centres = vec![0; sizes.len()];
    let mut outlines = vec![Outline::default(); sizes.len()];
    for &node in downwards.iter().rev() {
        let mut outline = Outline::default();
        let mut middle = 0;
        for child in graph.successors(node) {
            centres[child] = outline.append(take(&mut outlines[child]));
            middle = centres[child] / 2;
        }
        for child in graph.successors(node) {
            centres[child] -= middle;
        }
        outline.shift -= middle;
        outline.crown(sizes[node].width);
        outlines[node] = outline;
    }

    let mut forest = Outline::default();
    for &root in roots {
        centres[root] = forest.append(take(&mut outlines[root]));
    }
    let left_edge = forest.levels.iter().map(|level| level.left + forest.shift).min().unwrap_or(0);
    for &root in roots {
        centres[root] += MARGIN - left_edge;
    }
    for &node in downwards {
        for child in graph.successors(node) {
            centres[child] += centres[node];
        }
    }
    centres
}

fn elbow(start: Point, end: Point) -> Route {
    let y = end.y - LEVEL_GAP / 2;
    let points = if start.x == end.x {
        vec![start, end]
    } else {
        vec![start, Point { y, ..start }, Point { y, ..end }, end]
    };
    Route { points, back: false }
}

#[derive(Clone, Copy)]
struct Extent {
    left: i32,
    right: i32,
}

/// How far some neighbouring subtrees reach on each level.
#[derive(Clone, Default)]
struct Outline {
    /// The deepest comes first, so that a parent can be pushed.
    levels: Vec<Extent>,
    /// Yet to be added to every extent.
    shift: i32,
}

impl Outline {
    /// Adds a node centred on 0 above the top level.
    fn crown(&mut self, width: i32) {
        let left = -(width / 2) - self.shift;
        self.levels.push(Extent { left, right: left + width });
    }

    /// Packs `next` on the right and returns how far it moved. Touches only the levels that both have, which
    /// makes the whole layout linear.
    fn append(&mut self, mut next: Outline) -> i32 {
        let facing = self.levels.iter().rev().zip(next.levels.iter().rev());
        let overlap = facing.map(|(ours, theirs)| ours.right + self.shift - theirs.left - next.shift).max();
        let distance = overlap.map_or(0, |overlap| overlap + NODE_GAP);
        next.shift += distance;
        if next.levels.len() > self.levels.len() {
            swap(self, &mut next);
        }
        let rebase = next.shift - self.shift;
        for (kept, other) in self.levels.iter_mut().rev().zip(next.levels.iter().rev()) {
            kept.left = kept.left.min(other.left + rebase);
            kept.right = kept.right.max(other.right + rebase);
        }
        distance
    }
}
