//! The input, indexed by node. Nodes and links are named by their place in the input.

use smallvec::SmallVec;

use super::Link;

pub type List = SmallVec<usize, 2>;

pub struct Graph<'a> {
    pub links: &'a [Link],
    pub outgoing: Vec<List>,
    pub incoming: Vec<List>,
}

impl<'a> Graph<'a> {
    pub fn new(node_count: usize, links: &'a [Link]) -> Self {
        Self {
            links,
            outgoing: group(node_count, links.iter().map(|link| link.from)),
            incoming: group(node_count, links.iter().map(|link| link.to)),
        }
    }

    pub fn node_count(&self) -> usize {
        self.outgoing.len()
    }

    pub fn successors(&self, node: usize) -> impl Iterator<Item = usize> {
        self.outgoing[node].iter().map(|&link| self.links[link].to)
    }

    pub fn predecessors(&self, node: usize) -> impl Iterator<Item = usize> {
        self.incoming[node].iter().map(|&link| self.links[link].from)
    }

    pub fn sources(&self) -> impl Iterator<Item = usize> {
        (0..self.node_count()).filter(|&node| self.incoming[node].is_empty())
    }
}

/// For each key below `count`, the positions at which it occurs.
pub fn group(count: usize, keys: impl Iterator<Item = usize>) -> Vec<List> {
    let mut groups = vec![List::new(); count];
    for (position, key) in keys.enumerate() {
        groups[key].push(position);
    }
    groups
}
