//! Turns rows, columns and tracks into pixels. Channel `n` lies above row `n`, and one more lies below all.

use super::columns::{CELL, Columns};
use super::graph::Graph;
use super::ports::{self, Ports};
use super::tracks::{self, Run, Shape};
use super::{Layout, MARGIN, Point, Rect, Route, Size};

/// Above a channel's first track: room for labels.
const LABEL_ROOM: i32 = 18;
/// Below its last track: room for arrowheads.
const ARROW_ROOM: i32 = 14;
const TRACK_GAP: i32 = 8;

/// Heights on the page.
struct Channel {
    first_track: i32,
    last_track: i32,
    bottom: i32,
}

pub fn draw(graph: &Graph, sizes: &[Size], rows: &[usize], columns: &Columns, ports: &Ports) -> Layout {
    let row_count = rows.iter().max().map_or(0, |row| row + 1);
    let mut row_heights = vec![0; row_count + 1];
    for (size, &row) in sizes.iter().zip(rows) {
        row_heights[row] = size.height.max(row_heights[row]);
    }
    let mut runs = runs(graph, rows, columns, ports);
    runs.sort_unstable_by_key(|run| run.channel);
    let mut track_counts = vec![0; row_count + 1];
    for runs in runs.chunk_by_mut(|a, b| a.channel == b.channel) {
        track_counts[runs[0].channel] = tracks::assign(runs);
    }
    let channels = stack(&track_counts, &row_heights);

    let rect = |node: usize| Rect {
        x: pixels(columns.left[node]),
        y: channels[rows[node]].bottom,
        width: columns.width[node] * CELL,
        height: sizes[node].height,
    };
    let nodes: Vec<Rect> = (0..sizes.len()).map(rect).collect();
    let routes = trace(graph, &nodes, ports, &runs, &channels);
    let size =
        Size { width: pixels(columns.total_width) + MARGIN, height: channels[row_count].bottom + MARGIN };
    Layout { size, nodes, routes }
}

/// A link turns only in the channel below its source and in the one above its target.
fn runs(graph: &Graph, rows: &[usize], columns: &Columns, ports: &Ports) -> Vec<Run> {
    let mut runs = Vec::with_capacity(2 * graph.links.len());
    for (index, link) in graph.links.iter().enumerate() {
        let run =
            |channel, shape, from, to| Run { link: index, channel, shape, from, to, track: 0, dogleg: false };
        let (below_source, above_target) = (rows[link.from] + 1, rows[link.to]);
        let start = ports.start[index];
        match ports::line(link, rows, columns) {
            None => runs.push(run(below_source, Shape::Step, start, ports.entry[link.to])),
            Some(trunk) if below_source < above_target => runs.extend([
                run(below_source, Shape::Step, start, trunk),
                run(above_target, Shape::Step, trunk, ports.entry[link.to]),
            ]),
            Some(lane) => runs.extend([
                run(below_source, Shape::Cup, start, lane),
                run(above_target, Shape::Cap, lane, ports.back_entry[link.to]),
            ]),
        }
    }
    runs
}

fn stack(track_counts: &[i32], row_heights: &[i32]) -> Vec<Channel> {
    let mut channels = Vec::with_capacity(track_counts.len());
    let mut top = MARGIN;
    for (index, (&tracks, row_height)) in track_counts.iter().zip(row_heights).enumerate() {
        let (row_above, row_below) = (index > 0, index + 1 < track_counts.len());
        let in_use = tracks > 0 || row_above && row_below;
        let first_track = top + if in_use && row_above { LABEL_ROOM } else { 0 };
        let last_track = first_track + (tracks - 1).max(0) * TRACK_GAP;
        let bottom = last_track + if in_use && row_below { ARROW_ROOM } else { 0 };
        channels.push(Channel { first_track, last_track, bottom });
        top = bottom + row_height;
    }
    channels
}

/// `runs` are sorted by channel, so a forward link meets its own in order and a back link in reverse.
fn trace(graph: &Graph, nodes: &[Rect], ports: &Ports, runs: &[Run], channels: &[Channel]) -> Vec<Route> {
    let mut routes = Vec::with_capacity(graph.links.len());
    for (link, &start) in graph.links.iter().zip(&ports.start) {
        let mut points = Vec::with_capacity(6);
        points.push(Point { x: pixels(start), y: nodes[link.from].y + nodes[link.from].height });
        routes.push(Route { points, back: nodes[link.to].y <= nodes[link.from].y });
    }
    let is_cap = |run: &&Run| run.shape == Shape::Cap;
    for run in runs.iter().filter(|run| !is_cap(run)).chain(runs.iter().filter(is_cap)) {
        turn(&mut routes[run.link].points, run, &channels[run.channel]);
    }
    for (route, link) in routes.iter_mut().zip(graph.links) {
        let entries = if route.back { &ports.back_entry } else { &ports.entry };
        route.points.push(Point { x: pixels(entries[link.to]), y: nodes[link.to].y });
    }
    routes
}

fn turn(points: &mut Vec<Point>, run: &Run, channel: &Channel) {
    let mut across = |from, to, y| points.extend([Point { x: from, y }, Point { x: to, y }]);
    let (from, to) = (pixels(run.from), pixels(run.to));
    let y = channel.first_track + run.track * TRACK_GAP;
    if run.dogleg {
        across(from, to + CELL / 2, y);
        across(to + CELL / 2, to, channel.last_track);
    } else if from != to {
        across(from, to, y);
    }
}

fn pixels(column: i32) -> i32 {
    MARGIN + column * CELL
}
