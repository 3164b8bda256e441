//! Gives each node a row: below its forward predecessors, and below every loop that they leave to reach it.
//!
//! The rules relate *marks*. Mark `n` is node `n`, and mark `count + n` is the last row of the loop that `n`
//! heads. Sibling loops cannot reach each other both ways, so the rules have no cycle.

use super::graph::{Graph, group};
use super::loops::Loops;

#[derive(Clone, Copy)]
struct Rule {
    upper: usize,
    lower: usize,
    distance: i32,
}

pub fn assign(graph: &Graph, loops: &Loops) -> Vec<usize> {
    let count = graph.node_count();
    let (live, dead): (Vec<Rule>, Vec<Rule>) = sort_downwards(2 * count, &rules(graph, loops))
        .into_iter()
        .partition(|rule| loops.reachable[rule.upper % count]);
    let mut rows = vec![0; 2 * count];
    push_down(&mut rows, &live);
    place_unreachable(&mut rows, dead, |mark| !loops.reachable[mark % count]);
    rows.truncate(count);
    let top = rows.iter().copied().min().unwrap_or(0);
    rows.iter().map(|row| (row - top) as usize).collect()
}

fn rules(graph: &Graph, loops: &Loops) -> Vec<Rule> {
    let count = graph.node_count();
    let last_row = |node: usize| if loops.is_header[node] { count + node } else { node };
    let mut rules = Vec::with_capacity(graph.links.len() + count);
    for (index, link) in graph.links.iter().enumerate() {
        if !loops.back[index] {
            rules.push(Rule {
                upper: loops.leaves[index].map_or(link.from, last_row),
                lower: link.to,
                distance: 1,
            });
        }
    }
    for node in 0..count {
        if loops.is_header[node] {
            rules.push(Rule { upper: node, lower: last_row(node), distance: 0 });
        }
        if let Some(header) = loops.enclosing[node] {
            rules.push(Rule { upper: last_row(node), lower: last_row(header), distance: 0 });
        }
    }
    rules
}

/// Orders the rules so that those which move a mark precede those which depend on it.
fn sort_downwards(mark_count: usize, rules: &[Rule]) -> Vec<Rule> {
    let below = group(mark_count, rules.iter().map(|rule| rule.upper));
    let mut waiting = vec![0; mark_count];
    for rule in rules {
        waiting[rule.lower] += 1;
    }
    let mut ready: Vec<usize> = (0..mark_count).filter(|&mark| waiting[mark] == 0).collect();
    let mut sorted = Vec::with_capacity(rules.len());
    while let Some(mark) = ready.pop() {
        for rule in below[mark].iter().map(|&index| rules[index]) {
            sorted.push(rule);
            waiting[rule.lower] -= 1;
            if waiting[rule.lower] == 0 {
                ready.push(rule.lower);
            }
        }
    }
    sorted
}

fn push_down(rows: &mut [i32], rules: &[Rule]) {
    for rule in rules {
        rows[rule.lower] = rows[rule.lower].max(rows[rule.upper] + rule.distance);
    }
}

/// Unreachable code goes below the rest, or just above what it links to. It never moves a reachable node.
fn place_unreachable(rows: &mut [i32], rules: Vec<Rule>, is_dead: impl Fn(usize) -> bool) {
    let below_all = rows.iter().max().map_or(0, |row| row + 1);
    for mark in (0..rows.len()).filter(|&mark| is_dead(mark)) {
        rows[mark] = below_all;
    }
    let inner: Vec<Rule> = rules.iter().copied().filter(|rule| is_dead(rule.lower)).collect();
    push_down(rows, &inner);
    for rule in rules.iter().rev() {
        rows[rule.upper] = rows[rule.upper].min(rows[rule.lower] - rule.distance);
    }
    // The roots are now settled. Close the gaps that lifting them has left.
    for rule in &inner {
        rows[rule.lower] = i32::MIN;
    }
    push_down(rows, &inner);
}
