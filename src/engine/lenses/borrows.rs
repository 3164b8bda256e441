//! The context of a step of `borrow-check`, as a graph whose arrows go from each loan to its borrows.
//!
//! The trace keeps no contexts. The check is deterministic, so it runs again as far as the step.

use std::ops::ControlFlow;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::ContextView;
use crate::analysis::borrows::{self, Abstraction, Context, Element, Event, Loan, Symbolic};
use crate::engine::{Arrow, At, Extent, Line, Mark, Node, Picture, Relation, Session};
use crate::ir::*;
use crate::layout::{self, Layout, Link, Size};
use crate::passes::borrows::{PASS, strategy};
use crate::words::{grouped, shorten};

const MOST_NODES: usize = 40;
const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 60;
/// How many steps on each side of the one asked for are kept, so that stepping seldom runs the check.
const NEIGHBOURS: u32 = 16;

/// Consecutive steps, from `first` on.
#[derive(Default)]
pub struct Contexts {
    first: u32,
    moments: Vec<(Event, Context)>,
}

/// A var, a value that no var holds any more, or an abstraction.
struct Holder {
    name: String,
    title: String,
    lines: Vec<(String, Option<Mark>)>,
    elements: Vec<Element>,
    mark: Option<Mark>,
    /// It is drawn with a dashed border.
    is_abstraction: bool,
}

impl Session {
    /// `None` for a step of another pass.
    pub fn context(&mut self, at: &At) -> Option<ContextView> {
        let step = (1..=self.steps()).contains(&at.step).then_some(at.step)?;
        (self.history.run_of(step).pass == PASS.name).then_some(())?;
        self.history.seek(step);
        if !(0..self.contexts.moments.len() as u32).contains(&step.wrapping_sub(self.contexts.first)) {
            self.contexts = self.contexts_around(step);
        }
        let (event, context) = &self.contexts.moments[(step - self.contexts.first) as usize];
        let module = self.history.module();
        Some(draw(holders(module, &module[self.history.step(step).func], event, context), event))
    }

    fn contexts_around(&self, step: u32) -> Contexts {
        let (run, func) = (self.history.run_of(step), self.history.step(step).func);
        let earlier =
            (run.steps().start..step).rev().take_while(|&other| self.history.step(other).func == func);
        let mut number = earlier.last().unwrap_or(step);
        let mut kept = Contexts { first: number.max(step.saturating_sub(NEIGHBOURS)), moments: Vec::new() };
        let strategy = strategy(&self.plan.stages[run.stage as usize].options);
        borrows::check(self.history.module(), func, strategy, &mut |event, _, context| {
            kept.moments.extend((number >= kept.first).then(|| (event.clone(), context.clone())));
            number += 1;
            if number > step + NEIGHBOURS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        kept
    }
}

/// The loan that the event makes, or that brings its pair together.
fn cited_loan(event: &Event) -> Option<Loan> {
    match *event {
        Event::Borrow(_, loan) | Event::Reshare(_, loan) => Some(loan),
        Event::Merge { because, .. } => Some(because.loan),
        _ => None,
    }
}

fn holders(module: &Module, func: &Function, event: &Event, context: &Context) -> Vec<Holder> {
    let is_cited = |element: &Element| match event {
        Event::Unmark(elements) => elements.iter().any(|unmarked| unmarked.loan == element.loan),
        _ => Some(element.loan) == cited_loan(event),
    };
    let abstraction = |held: &Abstraction, owner: &str| {
        let (mark, note) = match event {
            Event::Merge { pair, .. } if pair.contains(&held.id) => (Some(Mark::Cited), " · to merge"),
            Event::Join { made, .. } if made.contains(&held.id) => (Some(Mark::Added), ""),
            Event::Call(_, new) | Event::Abstract(_, new) if new.id == held.id => (Some(Mark::Added), ""),
            _ => (None, ""),
        };
        let line = |element: &Element| (element.to_string(), is_cited(element).then_some(Mark::Cited));
        Holder {
            name: held.id.to_string(),
            title: format!("{}{owner}{note}", held.id),
            lines: held.elements.iter().take(MOST_LINES + 1).map(line).collect(),
            elements: held.elements.iter().copied().collect(),
            mark,
            is_abstraction: true,
        }
    };
    let held_by = |name: String, title: String, value: &Symbolic, changed: bool| {
        let elements = value.elements();
        let mark =
            if changed { Some(Mark::Changed) } else { elements.iter().any(is_cited).then_some(Mark::Cited) };
        let lines = vec![(shorten(&value.show(&module.types).to_string(), LONGEST_LINE), None)];
        Holder { name, title, lines, elements, mark, is_abstraction: false }
    };
    let name = |slot: Value| shorten(&module.names.show(func[slot].name).to_string(), 24);
    let is_changed = |slot: Value| match *event {
        Event::End { inst, ref slots, .. } => {
            slots.contains(&slot) || func[inst].args.first() == Some(&slot.into())
        }
        Event::Move(inst) => func[inst].args[0] == slot.into(),
        _ => false,
    };
    let slots = context.slots.iter().map(|(&slot, value)| {
        held_by(format!("var {}", module.names.show(func[slot].name)), name(slot), value, is_changed(slot))
    });
    let anonymous = context.anonymous.iter().enumerate().filter(|(_, held)| held.1.is_borrow()).map(
        |(index, (from, value))| {
            held_by(
                format!("anonymous {index}"),
                from.map_or("result".into(), |slot| format!("old {}", name(slot))),
                value,
                false,
            )
        },
    );
    let inputs = context.inputs.iter().map(|input| abstraction(input, " · caller"));
    let others = context.abstractions.values().map(|held| abstraction(held, ""));
    inputs.chain(slots).chain(anonymous).chain(others).collect()
}

/// A lender, a holder of the borrow, and the element that has the marker, if either has one.
type Lending = (usize, usize, Element);

fn lendings(holders: &[Holder]) -> Vec<Lending> {
    let all = || {
        holders
            .iter()
            .enumerate()
            .flat_map(|(index, holder)| holder.elements.iter().map(move |&element| (index, element)))
    };
    let mut lenders: FxHashMap<Loan, Vec<(usize, Element)>> = FxHashMap::default();
    all()
        .filter(|(_, loan)| loan.lends)
        .for_each(|(index, loan)| lenders.entry(loan.loan).or_default().push((index, loan)));
    let to_holder = |(holder, borrow): (usize, Element)| {
        let on_its_side = move |(_, loan): &&(usize, Element)| {
            !loan.is_marked() || !borrow.is_marked() || loan.marker == borrow.marker
        };
        let sources = lenders.get(&borrow.loan).into_iter().flatten().filter(on_its_side);
        sources.map(move |&(lender, loan)| (lender, holder, if loan.is_marked() { loan } else { borrow }))
    };
    all().filter(|(_, borrow)| !borrow.lends).flat_map(to_holder).collect()
}

/// Of a large context, what the step is about, and then what is linked to that.
fn nearest(holders: &[Holder], lendings: &[Lending]) -> IndexSet<usize> {
    let mut chosen: IndexSet<usize> =
        (0..holders.len()).filter(|&index| holders[index].mark.is_some()).take(MOST_NODES).collect();
    let mut next = 0;
    while let Some(&near) = chosen.get_index(next).filter(|_| chosen.len() < MOST_NODES) {
        chosen.extend(
            lendings.iter().filter(|link| link.0 == near || link.1 == near).flat_map(|link| [link.0, link.1]),
        );
        next += 1;
    }
    chosen.extend(0..holders.len().min(MOST_NODES));
    chosen.truncate(MOST_NODES);
    chosen.sort();
    chosen
}

fn draw(holders: Vec<Holder>, event: &Event) -> ContextView {
    let lendings = lendings(&holders);
    let chosen = nearest(&holders, &lendings);
    let shown = |&(from, to, element): &Lending| {
        Some((chosen.get_index_of(&from)?, chosen.get_index_of(&to)?, element))
    };
    let lendings: Vec<Lending> = lendings.iter().filter_map(shown).collect();
    let label = |element: Element| format!("{}{}", element.loan, element.marker);
    let mut nodes: Vec<Node> = chosen.iter().map(|&index| node(&holders[index])).collect();
    let link = |&(from, to, element): &Lending| Link::labelled(from, to, Some(&label(element)));
    let layout = lay_out(&nodes, lendings.iter().map(link).collect());
    nodes.iter_mut().zip(layout.nodes).for_each(|(node, rect)| node.rect = rect);
    let edges = lendings.iter().zip(layout.routes).map(|(&(from, to, element), route)| Arrow {
        tone: None,
        points: route.points,
        label: Some(label(element)),
        ends: (nodes[from].block.clone(), nodes[to].block.clone()),
        back: element.is_marked(),
        unwind: false,
        mark: (Some(element.loan) == cited_loan(event)).then_some(Mark::Cited),
    });
    let (edges, focus) =
        (edges.collect(), nodes.iter().find(|node| node.mark.is_some()).map(|node| node.rect));
    ContextView {
        extent: Extent { width: layout.size.width, height: layout.size.height, focus, selected: None },
        omitted: (holders.len() - nodes.len()) as u32,
        picture: Picture { nodes, edges, thinned: false },
    }
}

/// A flow graph has one entry. An unseen one leads to all who borrow nothing, so that those share the top row.
fn lay_out(nodes: &[Node], links: Vec<Link>) -> Layout {
    let size = |node: &Node| {
        let widths = node.lines.iter().map(|line| line.text.width());
        Size::of_node(widths.fold(node.title.width(), usize::max), node.lines.len())
    };
    let sizes: Vec<Size> = [Size::default()].into_iter().chain(nodes.iter().map(size)).collect();
    let owners = (0..nodes.len()).filter(|&node| links.iter().all(|link| link.to != node));
    let shifted = links.iter().map(|link| Link { from: link.from + 1, to: link.to + 1, ..*link });
    let all: Vec<Link> = shifted.chain(owners.map(|owner| Link::labelled(0, owner + 1, None))).collect();
    let mut layout = layout::flow(&sizes, &all);
    let entry = layout.nodes.remove(0);
    layout.routes.truncate(links.len());
    let spare = layout.nodes.iter().map(|rect| rect.y - entry.y).min().unwrap_or(0);
    layout.nodes.iter_mut().for_each(|rect| rect.y -= spare);
    layout.routes.iter_mut().flat_map(|route| &mut route.points).for_each(|point| point.y -= spare);
    layout.size.height -= spare;
    layout
}

fn node(holder: &Holder) -> Node {
    let mut lines: Vec<Line> = holder
        .lines
        .iter()
        .map(|(text, mark)| Line { text: text.clone(), mark: *mark, ..Line::default() })
        .collect();
    if let Some(last) = lines.get_mut(MOST_LINES) {
        last.text = format!("… {} more", grouped((holder.elements.len() - MOST_LINES) as u64));
    }
    Node {
        tone: None,
        block: holder.name.clone(),
        title: holder.title.clone(),
        rect: Default::default(),
        lines,
        mark: holder.mark,
        relation: Relation::default(),
        unreachable: holder.is_abstraction,
        loop_header: false,
    }
}
