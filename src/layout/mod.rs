//! A graph with node sizes in, coordinates out. Knows no IR.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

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

/// Nodes and routes are in the order of the input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub size: Size,
    pub nodes: Vec<Rect>,
    pub routes: Vec<Route>,
}

/// Lays out a control-flow graph whose entry is node 0. A node's links keep their order, left to right.
pub fn flow(_nodes: &[Size], _links: &[Link]) -> Layout {
    todo!()
}

/// Lays out a forest, given as links from parent to child. Children keep the order of their links.
pub fn tree(_nodes: &[Size], _links: &[Link]) -> Layout {
    todo!()
}
