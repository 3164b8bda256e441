//! Finds the loop nest of any graph in one depth-first search.
//!
//! A loop is a header with those of its descendants that lead back to it. When the search leaves a header,
//! the loop is collapsed into it (Tarjan, Havlak). A link is ignored until the search leaves the common
//! ancestor of its ends, so side entries of irreducible loops are looked at only once (Ramalingam).

use std::mem::take;

use petgraph::unionfind::UnionFind;

use super::graph::{Graph, List};

pub struct Loops {
    /// All nodes in the order of discovery, so the reachable ones come first.
    pub preorder: Vec<usize>,
    pub reachable: Vec<bool>,
    pub is_header: Vec<bool>,
    /// By node: the header of the innermost loop round it, other than its own.
    pub enclosing: Vec<Option<usize>>,
    /// By link: whether it closes a cycle.
    pub back: Vec<bool>,
    /// By forward link: the header of the outermost loop that it leaves.
    pub leaves: Vec<Option<usize>>,
}

impl Loops {
    pub fn innermost(&self, node: usize) -> Option<usize> {
        if self.is_header[node] { Some(node) } else { self.enclosing[node] }
    }
}

pub fn find(graph: &Graph) -> Loops {
    let count = graph.node_count();
    let mut search = Search {
        graph,
        loops: Loops {
            preorder: Vec::with_capacity(count),
            reachable: vec![false; count],
            is_header: vec![false; count],
            enclosing: vec![None; count],
            back: vec![false; graph.links.len()],
            leaves: vec![None; graph.links.len()],
        },
        discovered: vec![None; count],
        postponed: vec![List::new(); count],
        entries: vec![List::new(); count],
        collapsed: UnionFind::new(count),
        header_of_set: (0..count).collect(),
    };
    for root in (0..count).take(1).chain(graph.sources()).chain(0..count) {
        if search.discovered[root].is_none() {
            search.explore(root);
        }
    }
    for link in take(&mut search.entries).into_iter().flatten() {
        search.note_exit(link);
    }
    search.loops
}

struct Search<'a> {
    graph: &'a Graph<'a>,
    loops: Loops,
    /// By node: its place in the preorder.
    discovered: Vec<Option<usize>>,
    /// By node: the forward links whose ends have it as their nearest common ancestor.
    postponed: Vec<List>,
    /// By outermost node: the links into it that no loop holds yet.
    entries: Vec<List>,
    collapsed: UnionFind<usize>,
    header_of_set: Vec<usize>,
}

impl Search<'_> {
    fn explore(&mut self, root: usize) {
        let graph = self.graph;
        self.discover(root, root);
        let mut path = vec![(root, graph.outgoing[root].iter())];
        while let Some((node, links)) = path.last_mut() {
            let node = *node;
            let Some(&link) = links.next() else {
                self.collapse(node);
                path.pop();
                continue;
            };
            let target = graph.links[link].to;
            if self.discovered[target].is_none() {
                self.postponed[node].push(link);
                self.discover(target, root);
                path.push((target, graph.outgoing[target].iter()));
                continue;
            }
            let shared = path.partition_point(|(node, _)| self.discovered[*node] <= self.discovered[target]);
            match path[..shared].last() {
                Some(&(ancestor, _)) if ancestor == target => self.loops.back[link] = true,
                Some(&(ancestor, _)) => self.postponed[ancestor].push(link),
                // An earlier search found the target, so its loops are complete.
                None => self.entries[target].push(link),
            }
        }
    }

    fn discover(&mut self, node: usize, root: usize) {
        self.discovered[node] = Some(self.loops.preorder.len());
        self.loops.preorder.push(node);
        self.loops.reachable[node] = root == 0;
    }

    /// Collects the loop that `header` heads, if any, by walking backwards from its latches.
    fn collapse(&mut self, header: usize) {
        let graph = self.graph;
        for link in take(&mut self.postponed[header]) {
            let target = self.outermost(graph.links[link].to);
            self.entries[target].push(link);
        }
        let mut pending: List =
            graph.incoming[header].iter().copied().filter(|&link| self.loops.back[link]).collect();
        let is_header = !pending.is_empty();
        let mut body = List::new();
        while let Some(link) = pending.pop() {
            let member = self.outermost(graph.links[link].from);
            if member != header && self.loops.enclosing[member].replace(header).is_none() {
                body.push(member);
                for entry in take(&mut self.entries[member]) {
                    self.note_exit(entry);
                    pending.push(entry);
                }
            }
        }
        // Only now, or links from the header into its body would have counted as exits.
        self.loops.is_header[header] = is_header;
        for member in body {
            self.collapsed.union(header, member);
        }
        self.header_of_set[self.collapsed.find_mut(header)] = header;
    }

    /// Called just before both ends of `link` come to lie in one loop, or at the end if they never do.
    fn note_exit(&mut self, link: usize) {
        let source = self.outermost(self.graph.links[link].from);
        self.loops.leaves[link] = self.loops.is_header[source].then_some(source);
    }

    /// The header of the largest finished loop round `node`, or else `node`.
    fn outermost(&mut self, node: usize) -> usize {
        self.header_of_set[self.collapsed.find_mut(node)]
    }
}
