//! The CFG and the dominator tree of a scene: sized, laid out, and cut to a window.

use cranelift_entity::SecondaryMap;
use unicode_width::UnicodeWidthStr;

use super::snapshot::{Link, Row, UNWIND};
use super::{Scene, is_change};
use crate::analysis::PostDominators;
use crate::engine::{Arrow, Line, Mark, Node, Picture, Tone};
use crate::formats::native::Origin;
use crate::ir::Block;
use crate::layout::{self, Layout, Rect, Size};
use crate::trace::Fact;
use crate::words::{count, shorten};

const LONGEST_LINE: usize = 56;
const LONGEST_NAME: usize = 24;
const LONGEST_LABEL: usize = 12;
/// A taller block shows only this many lines.
const MOST_LINES: usize = 40;
const MOST_DETAILED_NODES: usize = 400;
const MOST_NODES: usize = 3000;

pub struct Graph {
    pub layout: Layout,
    cells: Vec<Cell>,
    links: Vec<Link>,
    numbers: SecondaryMap<Block, Option<usize>>,
    is_tree: bool,
}

struct Cell {
    block: Block,
    title: String,
    lines: Vec<Entry>,
    mark: Option<Mark>,
}

enum Entry {
    Row(usize),
    Omitted(usize),
    /// One of the overlay's notes on a block.
    Fact(Block, usize),
}

impl Graph {
    pub fn flow(scene: &Scene) -> Self {
        let mut cells = cells(scene);
        for cell in &mut cells {
            if scene.key.compact {
                cell.shrink_to_name(scene);
            }
            cell.elide(scene);
            cell.add_facts(scene);
        }
        Self::new(scene, cells, scene.links.clone(), layout::flow)
    }

    pub fn tree(scene: &Scene) -> Self {
        let mut cells = cells(scene);
        cells.retain(|cell| scene.cfg.is_reachable(cell.block));
        cells.iter_mut().for_each(|cell| cell.shrink_to_name(scene));
        if let Some(block) = scene.post_dominators.as_ref().map(PostDominators::exit) {
            cells.insert(0, Cell { block, title: scene.names[block].clone(), lines: Vec::new(), mark: None });
        }
        let tree = scene.post_dominators.as_ref().map_or(&scene.dominators, |post| &post.tree);
        let link = |cell: &Cell| {
            Some(Link { from: tree.idom(cell.block)?, to: cell.block, label: None, mark: None })
        };
        let links = cells.iter().filter_map(link).collect();
        Self { is_tree: true, ..Self::new(scene, cells, links, layout::tree) }
    }

    fn new(
        scene: &Scene,
        cells: Vec<Cell>,
        mut links: Vec<Link>,
        lay_out: fn(&[Size], &[layout::Link]) -> Layout,
    ) -> Self {
        let mut numbers = SecondaryMap::new();
        cells.iter().enumerate().for_each(|(number, cell)| numbers[cell.block] = Some(number));
        links
            .iter_mut()
            .flat_map(|link| &mut link.label)
            .for_each(|label| *label = shorten(label, LONGEST_LABEL));
        let number = |block: Block| numbers[block].expect("a link joins two cells");
        let plain = links
            .iter()
            .map(|link| layout::Link::labelled(number(link.from), number(link.to), link.label.as_deref()));
        let sizes: Vec<Size> = cells.iter().map(|cell| cell.size(scene)).collect();
        Self { layout: lay_out(&sizes, &plain.collect::<Vec<_>>()), cells, links, numbers, is_tree: false }
    }

    pub fn rect(&self, block: Block) -> Option<Rect> {
        self.numbers[block].map(|number| self.layout.nodes[number])
    }

    /// Without a window, or with one as wide as can be, it gives everything, however large.
    pub fn picture(&self, scene: &Scene, window: Option<Rect>, selected: Option<Block>) -> Picture {
        let window = window.filter(|window| window.width < i32::MAX);
        let nodes = self.cells.iter().zip(&self.layout.nodes);
        let nodes: Vec<_> =
            nodes.filter(|(_, rect)| window.is_none_or(|window| window.meets(rect))).collect();
        let routes = self.links.iter().zip(&self.layout.routes);
        let routes: Vec<_> =
            routes.filter(|(_, route)| window.is_none_or(|window| route.meets(&window))).collect();
        let thinned =
            window.is_some() && (nodes.len() > MOST_DETAILED_NODES || routes.len() > 2 * MOST_NODES);
        let stride = |total: usize, most| if thinned { total.div_ceil(most).max(1) } else { 1 };
        let (node_stride, route_stride) =
            (stride(nodes.len(), MOST_NODES), stride(routes.len(), 2 * MOST_NODES));
        let tone = |part| (!self.is_tree && scene.overlay.hides(&part)).then_some(Tone::Faint);
        let nodes = nodes.into_iter().step_by(node_stride).map(|(cell, &rect)| Node {
            block: scene.names[cell.block].clone(),
            title: cell.title.clone(),
            rect,
            lines: cell.lines.iter().filter(|_| !thinned).map(|entry| entry.line(scene)).collect(),
            mark: cell.mark,
            tone: tone(Fact::Block(cell.block)).filter(|_| cell.mark.is_none()),
            relation: scene.relation(cell.block, selected),
            unreachable: !self.is_tree
                && !scene.cfg.is_reachable(cell.block)
                && cell.mark != Some(Mark::Removed),
            loop_header: scene.loops.is_header(cell.block),
        });
        let edges = routes.into_iter().step_by(route_stride).map(|(link, route)| Arrow {
            points: route.points.clone(),
            label: link.label.clone(),
            ends: (scene.names[link.from].clone(), scene.names[link.to].clone()),
            back: route.back,
            unwind: link.label.as_deref() == Some(UNWIND),
            mark: link.mark,
            tone: tone(Fact::Edge(link.from, link.to)),
        });
        Picture { nodes: nodes.collect(), edges: edges.collect(), thinned }
    }
}

/// One for each block, in the order of the listing. A label that changed shows among the lines.
fn cells(scene: &Scene) -> Vec<Cell> {
    let mut cells: Vec<Cell> = Vec::new();
    let mut numbers: SecondaryMap<Block, Option<usize>> = SecondaryMap::new();
    for (index, row) in scene.rows.iter().enumerate() {
        let Some(block) = row.block else { continue };
        let number = *numbers[block].get_or_insert(cells.len());
        if number == cells.len() {
            cells.push(Cell { block, title: String::new(), lines: Vec::new(), mark: None });
        }
        let (cell, is_label) = (&mut cells[number], matches!(row.origin, Origin::Label(_)));
        if is_label {
            let title =
                if row.emphasis.is_some() { &scene.names[block] } else { row.text.trim_end_matches(':') };
            cell.title = shorten(title, LONGEST_LINE);
        }
        if !is_label || row.emphasis.is_some() {
            cell.lines.push(Entry::Row(index));
        }
        cell.mark = match (cell.mark, row.mark) {
            (_, whole) if is_label && row.emphasis.is_none() && is_change(whole) => whole,
            (whole, _) if is_change(whole) => whole,
            (_, line) if is_change(line) => Some(Mark::Changed),
            (earlier, line) => earlier.or(line),
        };
    }
    cells
}

impl Cell {
    fn shrink_to_name(&mut self, scene: &Scene) {
        (self.title, self.lines) = (shorten(&scene.names[self.block], LONGEST_NAME), Vec::new());
    }

    fn add_facts(&mut self, scene: &Scene) {
        let notes = scene.overlay.of_block(self.block);
        let entries = |is_on_top| (0..notes.len()).filter(move |&index| notes[index].is_on_top == is_on_top);
        self.lines.splice(..0, entries(true).map(|index| Entry::Fact(self.block, index)));
        self.lines.extend(entries(false).map(|index| Entry::Fact(self.block, index)));
    }

    /// Keeps the lines around the step's change, and the terminator.
    fn elide(&mut self, scene: &Scene) {
        let total = self.lines.len();
        if total <= MOST_LINES + 2 {
            return;
        }
        let find = |wanted: &dyn Fn(usize) -> bool| {
            self.lines.iter().position(|entry| matches!(*entry, Entry::Row(row) if wanted(row)))
        };
        let centre =
            find(&|row| Some(row) == scene.focus).or_else(|| find(&|row| scene.rows[row].mark.is_some()));
        let start = centre.unwrap_or(0).saturating_sub(MOST_LINES / 2).min(total - MOST_LINES);
        for hidden in [start + MOST_LINES..total - 1, 0..start].into_iter().filter(|hidden| hidden.len() > 1)
        {
            self.lines.splice(hidden.clone(), [Entry::Omitted(hidden.len())]);
        }
    }

    fn size(&self, scene: &Scene) -> Size {
        let width = |entry: &Entry| match *entry {
            Entry::Row(row) => {
                let Row { text, origin, .. } = &scene.rows[row];
                let code =
                    if text.len() <= LONGEST_LINE { text.width() } else { entry.line(scene).text.width() };
                code + scene.overlay.beside(*origin).map_or(0, |(_, room)| room)
            }
            Entry::Fact(block, index) => scene.overlay.of_block(block)[index].width,
            Entry::Omitted(_) => entry.line(scene).text.width(),
        };
        Size::of_node(self.lines.iter().map(width).fold(self.title.width(), usize::max), self.lines.len())
    }
}

impl Entry {
    fn line(&self, scene: &Scene) -> Line {
        match *self {
            Entry::Row(row) => scene.line(&scene.rows[row], "", LONGEST_LINE, None),
            Entry::Fact(block, index) => {
                let note = &scene.overlay.of_block(block)[index];
                Line {
                    fact: Some(note.text.clone()),
                    mark: (note.is_new && !scene.key.veiled).then_some(Mark::Cited),
                    ..Line::default()
                }
            }
            Entry::Omitted(lines) => {
                Line { text: format!("# {} not shown", count(lines, "line")), ..Line::default() }
            }
        }
    }
}
