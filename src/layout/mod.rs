//! A graph with node sizes in, coordinates out. Knows no IR.
//!
//! A flow graph passes through `graph`, `loops`, `rows` and `order`, which see only its structure, and then
//! through `columns`, `ports`, `tracks` and `routes`, which see sizes too.

mod columns;
mod graph;
mod loops;
mod order;
mod ports;
mod routes;
mod rows;
mod skyline;
mod tracks;
mod tree;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Free space round the whole drawing.
const MARGIN: i32 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn meets(&self, other: &Rect) -> bool {
        let overlap = |a: i32, a_length: i32, b: i32, b_length: i32| {
            a <= b.saturating_add(b_length) && b <= a.saturating_add(a_length)
        };
        overlap(self.x, self.width, other.x, other.width)
            && overlap(self.y, self.height, other.y, other.height)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// Room to keep free to the right of the link's start.
    pub label_width: i32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub points: Vec<Point>,
    /// It closes a cycle, and runs upwards.
    pub back: bool,
}

impl Route {
    pub fn meets(&self, rect: &Rect) -> bool {
        self.points.array_windows().any(|[a, b]| {
            rect.meets(&Rect {
                x: a.x.min(b.x),
                y: a.y.min(b.y),
                width: (a.x - b.x).abs(),
                height: (a.y - b.y).abs(),
            })
        })
    }
}

/// Nodes and routes are in the order of the input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub size: Size,
    pub nodes: Vec<Rect>,
    pub routes: Vec<Route>,
}

/// Lays out a control-flow graph whose entry is node 0. A node's links keep their order, left to right.
pub fn flow(nodes: &[Size], links: &[Link]) -> Layout {
    let graph = graph::Graph::new(nodes.len(), links);
    let loops = loops::find(&graph);
    let rows = rows::assign(&graph, &loops);
    let order = order::arrange(&graph, &loops, &rows);
    let columns = columns::place(&graph, &rows, &order, ports::widths(&graph, nodes));
    let ports = ports::place(&graph, &rows, &columns);
    routes::draw(&graph, nodes, &rows, &columns, &ports)
}

/// Lays out a forest, given as links from parent to child. Children keep the order of their links.
pub fn tree(nodes: &[Size], links: &[Link]) -> Layout {
    tree::draw(&graph::Graph::new(nodes.len(), links), nodes)
}
