//! Chooses where links meet the borders of nodes, in grid cells. Ports slide along a border to save bends.

use super::columns::{CELL, Columns};
use super::graph::Graph;
use super::{Link, Size};

/// From a node's side to the nearest port.
const INSET: i32 = 2;
/// The same for the entry of back links, and for a port that saves two bends by moving out.
const CORNER: i32 = 1;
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
    let start = starts(graph, rows, columns);
    let entries_of = |node: usize| {
        let (left, right) = (columns.left[node], columns.left[node] + columns.width[node]);
        let back_entry = columns.lane[node].map(|lane| lane.clamp(left + CORNER, right - CORNER));
        let meet = |x: i32| {
            let fits = (left + CORNER..=right - CORNER).contains(&x) && back_entry != Some(x);
            if fits { x } else { x.clamp(left + INSET, right - INSET) }
        };
        let forward = graph.incoming[node].iter().filter(|&&link| rows[graph.links[link].from] < rows[node]);
        let arrivals = forward.map(|&link| line(&graph.links[link], rows, columns).unwrap_or(start[link]));
        let nearest = arrivals.min_by_key(|&x| ((x - meet(x)).abs(), x));
        (meet(nearest.unwrap_or(left)), back_entry.unwrap_or(left))
    };
    let (entry, back_entry) = (0..graph.node_count()).map(entries_of).unzip();
    Ports { start, entry, back_entry }
}

fn starts(graph: &Graph, rows: &[usize], columns: &Columns) -> Vec<i32> {
    let mut starts = vec![0; graph.links.len()];
    for (node, links) in graph.outgoing.iter().enumerate() {
        let mut first = columns.left[node] + INSET;
        let mut last = columns.left[node] + columns.width[node] - total_room(graph, node);
        for &index in links {
            let link = &graph.links[index];
            let wish = line(link, rows, columns).unwrap_or(columns.left[link.to] + INSET);
            let fits_in_corner = links.first() == Some(&index) && wish == first - (INSET - CORNER)
                || links.last() == Some(&index) && wish == last + (INSET - CORNER);
            starts[index] = if fits_in_corner { wish } else { wish.clamp(first, last) };
            first = starts[index] + room(link);
            last += room(link);
        }
    }
    starts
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
