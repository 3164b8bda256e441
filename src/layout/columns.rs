//! Gives each piece its horizontal place, in grid cells.
//!
//! Width comes first: packing everything to the left tells how wide the drawing must be, and nodes line up
//! with their predecessors only within that budget, so branches cannot drift off to the right. Nodes align on
//! their left edges, which keeps a block in place when its text changes.

use super::graph::{Graph, List};
use super::order::{Kind, Order, Piece};
use super::ports;
use super::skyline::Skyline;

/// Pixels per cell. Vertical lines lie on the grid, so two of them either coincide or are clearly apart.
pub const CELL: i32 = 12;
const BLOCK_GAP: i32 = 2;
const LINE_GAP: i32 = 1;
/// Any drawing may grow this wide for the sake of alignment.
const FREE_WIDTH: i32 = 34;
/// The most lines that may pass on the left of the spine before they start to indent it.
const MAX_GUTTER: i32 = 8;
/// Nodes this close to being aligned look like a mistake.
const NEAR_MISS: i32 = 3;

/// All by node.
pub struct Columns {
    pub left: Vec<i32>,
    pub width: Vec<i32>,
    pub trunk: Vec<Option<i32>>,
    pub lane: Vec<Option<i32>>,
    pub total_width: i32,
}

pub fn place(graph: &Graph, rows: &[usize], order: &Order, width: Vec<i32>) -> Columns {
    let mut block = vec![0; graph.node_count()];
    for (index, piece) in order.pieces.iter().enumerate().filter(|(_, piece)| piece.kind == Kind::Block) {
        block[piece.node] = index;
    }
    let placer = Placer {
        graph,
        rows,
        order,
        width: &width,
        block,
        neighbours: left_neighbours(&order.pieces),
        port_offsets: ports::offsets(graph),
    };
    let xs = placer.close_gaps(&placer.follow_predecessors());

    let origin = xs.iter().copied().min().unwrap_or(0);
    let total_width = placer.right_edge(&xs) - origin;
    let count = graph.node_count();
    let mut columns = Columns {
        left: vec![0; count],
        width,
        trunk: vec![None; count],
        lane: vec![None; count],
        total_width,
    };
    for (piece, x) in order.pieces.iter().zip(xs) {
        match piece.kind {
            Kind::Block => columns.left[piece.node] = x - origin,
            Kind::Trunk => columns.trunk[piece.node] = Some(x - origin),
            Kind::Lane => columns.lane[piece.node] = Some(x - origin),
        }
    }
    columns
}

fn left_neighbours(pieces: &[Piece]) -> Vec<List> {
    let mut skyline = Skyline::default();
    let mut neighbours = vec![List::new(); pieces.len()];
    for (index, piece) in pieces.iter().enumerate() {
        skyline.cover(piece.rows.clone(), index, |hidden| neighbours[index].push(hidden));
    }
    neighbours
}

/// Names pieces by their place in the order; `xs` holds their left edges.
struct Placer<'a> {
    graph: &'a Graph<'a>,
    rows: &'a [usize],
    order: &'a Order,
    width: &'a [i32],
    /// By node: its piece.
    block: Vec<usize>,
    /// By piece: those directly on its left in some row.
    neighbours: Vec<List>,
    port_offsets: Vec<i32>,
}

impl Placer<'_> {
    /// Puts each piece under what it comes from, or as near as its neighbours and the budget allow.
    fn follow_predecessors(&self) -> Vec<i32> {
        let gutter = self.gutter();
        let floor = |index: usize| if self.kind(index) == Kind::Block { gutter } else { 0 };
        let needed = self.right_edge(&self.pack_left(|index, _| floor(index)));
        let limits = self.pack_right(FREE_WIDTH.max(needed + NEAR_MISS), |_, _| i32::MAX);
        let leads = self.leads();
        self.pack_left(|index, xs| {
            let Piece { kind, node, .. } = self.order.pieces[index];
            let wish = match kind {
                Kind::Block => self.anchor(node, xs).map(|x| x - leads[node]),
                // The trunk of a branch waits for `close_gaps`, or it would push the other arm aside.
                Kind::Trunk => {
                    self.order.stem[node].filter(|&link| self.is_jump(link)).map(|link| self.port(link, xs))
                }
                Kind::Lane => None,
            };
            wish.unwrap_or(0).min(limits[index]).max(floor(index))
        })
    }

    /// The left edge of the leftmost predecessor. A node with no other branch on its left has none, and so
    /// returns to the spine.
    fn anchor(&self, node: usize, xs: &[i32]) -> Option<i32> {
        if self.neighbours[self.block[node]].iter().all(|&left| self.kind(left) == Kind::Lane) {
            return None;
        }
        let above = self.graph.predecessors(node).filter(|&source| self.rows[source] < self.rows[node]);
        above.filter_map(|source| xs.get(self.block[source]).copied()).min()
    }

    /// Moves pieces right into room that is left over: lines to what they serve, nodes over their successors.
    fn close_gaps(&self, xs: &[i32]) -> Vec<i32> {
        self.pack_right(self.right_edge(xs), |index, moved| {
            let Piece { kind, node, .. } = self.order.pieces[index];
            let wish = match kind {
                Kind::Block => self.leader(node, xs).map(|leader| moved[leader]),
                Kind::Trunk => self.order.stem[node].map(|link| self.port(link, xs)),
                Kind::Lane => (index < self.block[node]).then_some(i32::MAX),
            };
            wish.unwrap_or(0).max(xs[index])
        })
    }

    /// The piece that `node` should move over, having been unable to bring it under itself.
    fn leader(&self, node: usize, xs: &[i32]) -> Option<usize> {
        let &child =
            self.order.children[node].iter().find(|&&child| self.rows[child] == self.rows[node] + 1)?;
        let is_chain = self.graph.outgoing[node].len() == 1 && self.graph.incoming[child].len() == 1;
        (is_chain || xs[self.block[child]] - xs[self.block[node]] <= NEAR_MISS).then_some(self.block[child])
    }

    /// The room that lines need on the left if the first nodes of all rows are to line up.
    fn gutter(&self) -> i32 {
        let xs = self.pack_left(|_, _| 0);
        let mut indents = vec![i32::MAX; self.rows.len()];
        for (&row, &piece) in self.rows.iter().zip(&self.block) {
            indents[row] = indents[row].min(xs[piece]);
        }
        indents.into_iter().filter(|&indent| indent <= MAX_GUTTER).max().unwrap_or(0)
    }

    /// By node: how far left of its parent it should be, so that the sibling with the most descendants can be
    /// straight below.
    fn leads(&self) -> Vec<i32> {
        let mut descendants = vec![0; self.rows.len()];
        let mut leads = vec![0; self.rows.len()];
        for piece in self.order.pieces.iter().rev().filter(|piece| piece.kind == Kind::Block) {
            let children = &self.order.children[piece.node];
            descendants[piece.node] = children.iter().map(|&child| descendants[child] + 1).sum::<usize>();
            let next_row = children.iter().copied().rev().filter(|&child| self.rows[child] == piece.rows.end);
            let heaviest = next_row.clone().max_by_key(|&child| descendants[child]);
            let mut lead = 0;
            for child in next_row.skip_while(|&child| Some(child) != heaviest).skip(1) {
                lead += self.width[child] + BLOCK_GAP;
                leads[child] = lead;
            }
        }
        leads
    }

    /// Places pieces from the left, each at its `wish` or further right. A wish sees the earlier pieces.
    fn pack_left(&self, wish: impl Fn(usize, &[i32]) -> i32) -> Vec<i32> {
        let mut xs = Vec::with_capacity(self.neighbours.len());
        for index in 0..self.neighbours.len() {
            let wished = wish(index, &xs);
            let bounds = self.neighbours[index].iter().map(|&left| xs[left] + self.distance(left, index));
            xs.push(bounds.fold(wished, i32::max));
        }
        xs
    }

    /// Places pieces from `edge` backwards, each at its `wish` or further left. A wish sees the later pieces.
    fn pack_right(&self, edge: i32, wish: impl Fn(usize, &[i32]) -> i32) -> Vec<i32> {
        let mut xs: Vec<i32> = (0..self.neighbours.len()).map(|index| edge - self.extent(index)).collect();
        for index in (0..xs.len()).rev() {
            xs[index] = xs[index].min(wish(index, &xs));
            for &left in &self.neighbours[index] {
                xs[left] = xs[left].min(xs[index] - self.distance(left, index));
            }
        }
        xs
    }

    fn right_edge(&self, xs: &[i32]) -> i32 {
        xs.iter().enumerate().map(|(index, x)| x + self.extent(index)).max().unwrap_or(0)
    }

    fn port(&self, link: usize, xs: &[i32]) -> i32 {
        xs[self.block[self.graph.links[link].from]] + self.port_offsets[link]
    }

    fn is_jump(&self, link: usize) -> bool {
        self.graph.outgoing[self.graph.links[link].from].len() == 1
    }

    fn kind(&self, index: usize) -> Kind {
        self.order.pieces[index].kind
    }

    fn extent(&self, index: usize) -> i32 {
        let piece = &self.order.pieces[index];
        if piece.kind == Kind::Block { self.width[piece.node] } else { 0 }
    }

    /// The least distance between the left edges of two neighbours.
    fn distance(&self, left: usize, right: usize) -> i32 {
        let both_blocks = [left, right].iter().all(|&index| self.kind(index) == Kind::Block);
        self.extent(left) + if both_blocks { BLOCK_GAP } else { LINE_GAP }
    }
}
