//! One function at one step, as the panes show it: the program after the step, with what the step removed
//! still in place.

mod detour;
mod diff;
mod graph;
mod listing;
mod marked;
mod overlay;
mod selection;
mod site;
mod snapshot;

use std::cell::{OnceCell, RefCell};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use diff::Diff;
use graph::Graph;
pub(super) use marked::marked_so_far;
use overlay::Overlay;
pub use site::Site;
use snapshot::{Link, Row, Snapshot};

use super::lenses::Occurrences;
use super::{At, Extent, FactTable, Frame, Line, Mark, Picture, Session, Told, tables};
use crate::analysis::{Cfg, Dominators, Loops, PostDominators};
use crate::formats::native::Origin;
use crate::ir::{Block, Data, Func, Inst};
use crate::layout::{Rect, Size};
use crate::passes::Lens;
use crate::trace::{Fact, Kind};
use crate::words::shorten;

/// A longer line is cut in the listing.
const LONGEST_LINE: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
struct Key {
    step: u32,
    func: Func,
    phi: bool,
    compact: bool,
    /// Only a lens that adds to the listing, or changes the tree.
    lens: Option<Lens>,
    veiled: bool,
}

pub struct Scene {
    key: Key,
    told: Option<Told>,
    rows: Vec<Row>,
    links: Vec<Link>,
    /// The row that the step is most about.
    focus: Option<usize>,
    names: SecondaryMap<Block, String>,
    cfg: Cfg,
    dominators: Dominators,
    loops: Loops,
    /// Of the blocks that have been selected.
    frontiers: RefCell<FxHashMap<Block, Vec<Block>>>,
    flow: OnceCell<Graph>,
    tree: OnceCell<Graph>,
    occurrences: OnceCell<Occurrences>,
    moved_note: Option<(Inst, String)>,
    overlay: Overlay,
    /// Present when the tree shows them.
    post_dominators: Option<PostDominators>,
}

impl Session {
    /// Leaves the history at the step.
    fn scene(&mut self, at: &At) -> Scene {
        let step = at.step.min(self.steps());
        let lens =
            at.lens.filter(|lens| matches!(lens, Lens::Flow | Lens::Occurrences | Lens::PostDominators));
        let key = Key {
            step,
            func: self.function_in_view(at),
            phi: at.phi,
            compact: at.compact,
            lens,
            veiled: at.veiled,
        };
        let scene =
            self.scene.take().filter(|scene| scene.key == key).unwrap_or_else(|| self.build_scene(key));
        self.history.seek(step);
        scene
    }

    fn with_scene<T>(&mut self, at: &At, query: impl FnOnce(&Scene, &Self) -> T) -> T {
        let scene = self.scene(at);
        let answer = query(&scene, self);
        self.scene = Some(scene);
        answer
    }

    pub(super) fn function_in_view(&mut self, at: &At) -> Func {
        let step = at.step.min(self.steps());
        let nearest = match step {
            _ if at.veiled => self.steps().min(step + 1),
            0 => self.step_of_rank(&at.show, 1),
            _ => step,
        };
        let module = self.history.module();
        // Finding a name looks at every function, and it is nearly always that of the last view.
        let last = self.scene.as_ref().map(|scene| scene.key.func);
        let named = |name: Option<&str>| {
            let name = name?;
            last.filter(|&func| module.func_name(func) == name).or_else(|| module.find(name))
        };
        let selected =
            at.selection.as_ref().filter(|_| step == 0 && !at.veiled).map(|selection| &*selection.function);
        (named(at.function.as_deref().or(at.show.function.as_deref())).or_else(|| named(selected)))
            .or_else(|| (nearest > 0).then(|| self.history.step(nearest).func))
            .or_else(|| named(Some("main")).or_else(|| module.ever_defined().next()))
            .expect("a module has a function")
    }

    fn build_scene(&mut self, key: Key) -> Scene {
        let told = (key.step > 0 && !key.veiled).then(|| self.tell(key.step));
        let own_step =
            told.as_ref().map(|_| self.history.step(key.step)).filter(|step| step.func == key.func);
        // The facts so far are what the next one is predicted from.
        let is_analysis = |step| {
            (1..=self.steps()).contains(&step) && {
                let step = self.history.step(step);
                step.func == key.func && step.rule.kind == Kind::Analysis
            }
        };
        let has_facts =
            own_step.is_some() || key.veiled && is_analysis(key.step) && is_analysis(key.step + 1);
        let rewrites = told.as_ref().is_some_and(|told| told.kind == Kind::Rewrite);
        let reasons = own_step.into_iter().flat_map(|step| step.reasons());
        let mut facts: Vec<Fact> = reasons.filter_map(|reason| reason.facts.first().cloned()).collect();
        let obstacles = facts.len();
        facts.extend(own_step.into_iter().flat_map(|step| step.facts.to_vec()));
        facts.extend(own_step.map(|_| marked_so_far(&self.history, key.step)));
        let moved_note = self.note_before(key, &facts).filter(|_| rewrites);
        let datatypes = if rewrites { self.datatypes_around(key, &facts) } else { Vec::new() };
        let mut snapshot = |step| Snapshot::take(self.history.seek(step), key, &facts, &datatypes);
        let before = rewrites.then(|| snapshot(key.step - 1));
        let diff = diff::merge(before, snapshot(key.step), &facts, obstacles);
        let overlay =
            if has_facts { Overlay::new(&self.history, key.step, key.phi) } else { Overlay::default() };
        Scene { moved_note, overlay, ..self.scene_of(key, told, diff) }
    }

    /// Those that the function needs before or after the step, and those that it speaks of. With the same
    /// ones on both sides, a declaration is marked only if it really changes.
    fn datatypes_around(&mut self, key: Key, facts: &[Fact]) -> Vec<Data> {
        let cited = facts
            .iter()
            .flat_map(Fact::items)
            .filter_map(|fact| if let Fact::Type(ty) = *fact { Some(ty) } else { None });
        let mut found = Vec::new();
        if self.history.module().types.datatypes.is_empty() {
            return found;
        }
        for position in [key.step - 1, key.step] {
            let module = self.history.seek(position);
            let within = module.types.within(module[key.func].mentioned_types().chain(cited.clone()));
            found.extend(within.into_iter().filter_map(|ty| module.types.datatype(ty)));
        }
        found
    }

    fn scene_of(&self, key: Key, told: Option<Told>, Diff { rows, links, focus }: Diff) -> Scene {
        let module = self.history.module();
        let func = &module[key.func];
        let mut names = SecondaryMap::new();
        for row in &rows {
            if let Origin::Label(block) = row.origin {
                names[block] = module.names.show(func[block].name).to_string();
            }
        }
        let cfg = Cfg::new(func);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        let post_dominators =
            (key.lens == Some(Lens::PostDominators)).then(|| PostDominators::new(func, &cfg));
        post_dominators.iter().for_each(|post| names[post.exit()] = "(end)".into());
        let (frontiers, flow, tree, occurrences) = Default::default();
        Scene {
            key,
            told,
            rows,
            links,
            focus,
            names,
            cfg,
            dominators,
            loops,
            frontiers,
            flow,
            tree,
            occurrences,
            moved_note: None,
            overlay: Overlay::default(),
            post_dominators,
        }
    }

    pub fn frame(&mut self, at: &At) -> Frame {
        let step = at.step.min(self.steps());
        let rank = self.rank(&at.show, step);
        let shown = self.step_of_rank(&at.show, rank) == step;
        self.with_scene(at, |scene, session| {
            let selected = session.selected_block(scene, at);
            let focused = scene.focus.and_then(|row| scene.rows[row].block);
            let extent = |graph: &Graph| Extent {
                width: graph.layout.size.width,
                height: graph.layout.size.height,
                focus: focused.and_then(|block| graph.rect(block)),
                selected: selected.and_then(|block| graph.rect(block)),
            };
            let label_row = |block| scene.rows.iter().rposition(|row| row.origin == Origin::Label(block));
            let width = |row: &Row| row.origin.indent().len() + row.text.width().min(LONGEST_LINE);
            Frame {
                step,
                rank,
                shown,
                function: session.history.module().func_name(scene.key.func),
                told: scene.told.clone(),
                facts: tables::table_at(&session.history, step).filter(|_| shown || !at.veiled).map(
                    |table| FactTable {
                        changed: if at.veiled { Vec::new() } else { table.changed },
                        ..table
                    },
                ),
                line_count: scene.rows.len() as u32,
                columns: scene.rows.iter().map(width).max().unwrap_or(0) as u32,
                focus_line: scene.focus.map(|row| row as u32),
                selected_line: selected.and_then(label_row).map(|row| row as u32),
                source_lines: session.source_lines(scene),
                cfg: extent(scene.flow()),
                tree: extent(scene.tree()),
                selected: selected.map(|block| scene.describe(block)),
                detour: session.detour(scene, at),
            }
        })
    }

    pub fn cfg(&mut self, at: &At, window: Rect) -> Picture {
        self.with_scene(at, |scene, session| {
            let mut picture = scene.flow().picture(scene, Some(window), session.selected_block(scene, at));
            session.draw_detour(scene, at, &mut picture);
            picture
        })
    }

    pub fn tree(&mut self, at: &At, window: Rect) -> Picture {
        self.with_scene(at, |scene, session| {
            scene.tree().picture(scene, Some(window), session.selected_block(scene, at))
        })
    }

    /// A function's whole CFG, with no change marked.
    pub(super) fn whole_cfg(&mut self, step: u32, func: Func, phi: bool) -> (Size, Picture) {
        let key = Key { step, func, phi, compact: false, lens: None, veiled: false };
        let snapshot = Snapshot::take(self.history.seek(step), key, &[], &[]);
        let scene = self.scene_of(key, None, diff::merge(None, snapshot, &[], 0));
        (scene.flow().layout.size, scene.flow().picture(&scene, None, None))
    }

    fn source_lines(&self, scene: &Scene) -> Vec<u32> {
        const MOST: usize = 200;
        let marked = scene.rows.iter().filter(|row| row.mark.is_some()).take(MOST);
        let rows = scene.focus.map(|focus| &scene.rows[focus]).into_iter().chain(marked);
        let lines: indexmap::IndexSet<u32> = rows.filter_map(|row| self.source.line(row.span)).collect();
        lines.into_iter().collect()
    }
}

impl Scene {
    fn flow(&self) -> &Graph {
        self.flow.get_or_init(|| Graph::flow(self))
    }

    fn tree(&self) -> &Graph {
        self.tree.get_or_init(|| Graph::tree(self))
    }

    fn line(&self, row: &Row, indent: &str, longest: usize, selected: Option<Block>) -> Line {
        let text = format!("{indent}{}", shorten(&row.text, longest));
        let length = text.encode_utf16().count() as u32;
        let shift = |offset: u32| (offset + indent.len() as u32).min(length);
        Line {
            emphasis: row
                .emphasis
                .map(|(start, end)| (shift(start), shift(end)))
                .filter(|(start, end)| start < end),
            text,
            mark: row.mark,
            fact: self.overlay.beside(row.origin).map(|(text, _)| text).filter(|text| !text.is_empty()),
            block: row.block.map(|block| self.names[block].clone()),
            inst: if let Origin::Inst(inst) = row.origin { Some(inst.as_u32()) } else { None },
            label: matches!(row.origin, Origin::Label(_)),
            relation: row.block.map(|block| self.relation(block, selected)).unwrap_or_default(),
            ..Line::default()
        }
    }
}

fn is_change(mark: Option<Mark>) -> bool {
    matches!(mark, Some(Mark::Added | Mark::Removed))
}
