//! Chooses where links meet the borders of nodes, in grid cells. Ports slide along a border to save bends.

use super::columns::{CELL, Columns};
use super::graph::Graph;
use super::{Link, Size};

/// From a corner to the nearest port. The entry for back links lies halfway.
const INSET: i32 = 2;
/// Pixels on both sides of a label, together.
const LABEL_PADDING: i32 = 8;

pub struct Ports {
    /// By link: where it leaves its source.
    pub start: Vec<i32>,
    /// By node: where forward links enter.
    pub entry: Vec<i32>,
    /// By node: where back links enter.
    pub back_entry: Vec<i32>,
}

/// By node: a width that holds its content, its ports and their labels.
pub fn widths(graph: &Graph, sizes: &[Size]) -> Vec<i32> {
    let width =
        |(node, size): (usize, &Size)| cells(size.width).max(INSET + total_room(graph, node).max(INSET));
    sizes.iter().enumerate().map(width).collect()
}

/// By link: the least distance from the left edge of its source to its port.
pub fn offsets(graph: &Graph) -> Vec<i32> {
    let mut next = vec![INSET; graph.node_count()];
    let take = |link: &Link| {
        let offset = next[link.from];
        next[link.from] += room(link);
        offset
    };
    graph.links.iter().map(take).collect()
}

pub fn place(graph: &Graph, rows: &[usize], columns: &Columns) -> Ports {
    let nodes = 0..graph.node_count();
    let right = |node: usize| columns.left[node] + columns.width[node];

    let mut start = vec![0; graph.links.len()];
    for node in nodes.clone() {
        let mut first = columns.left[node] + INSET;
        let mut last = right(node) - total_room(graph, node);
        for &index in &graph.outgoing[node] {
            let link = &graph.links[index];
            let wish = line(link, rows, columns).unwrap_or(columns.left[link.to] + INSET);
            start[index] = wish.clamp(first, last);
            first = start[index] + room(link);
            last += room(link);
        }
    }

    let entry = |node: usize| {
        let nearest = |x: i32| x.clamp(columns.left[node] + INSET, right(node) - INSET);
        let forward = graph.incoming[node].iter().filter(|&&link| rows[graph.links[link].from] < rows[node]);
        let arrivals = forward.map(|&link| line(&graph.links[link], rows, columns).unwrap_or(start[link]));
        nearest(arrivals.min_by_key(|&x| ((x - nearest(x)).abs(), x)).unwrap_or(0))
    };
    let back_entry = |node: usize| {
        columns.lane[node].unwrap_or(0).clamp(columns.left[node] + INSET / 2, right(node) - INSET / 2)
    };
    Ports { entry: nodes.clone().map(entry).collect(), back_entry: nodes.map(back_entry).collect(), start }
}

/// The lane or trunk that a link takes. One that leads to the next row needs neither.
pub fn line(link: &Link, rows: &[usize], columns: &Columns) -> Option<i32> {
    match rows[link.to].saturating_sub(rows[link.from]) {
        0 => columns.lane[link.to],
        1 => None,
        _ => columns.trunk[link.to],
    }
}

/// What a port keeps free on its right.
fn room(link: &Link) -> i32 {
    cells(link.label_width + LABEL_PADDING).max(INSET)
}

fn total_room(graph: &Graph, node: usize) -> i32 {
    graph.outgoing[node].iter().map(|&link| room(&graph.links[link])).sum()
}

fn cells(pixels: i32) -> i32 {
    (pixels + CELL - 1) / CELL
}
