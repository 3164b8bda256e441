//! The selected block, and how every other block stands to it.

use std::cell::RefMut;

use super::Scene;
use crate::analysis::Frontiers;
use crate::engine::{At, Relation, Selection, Session, SourceMark};
use crate::ir::{Block, Function, Span};
use crate::words::list;

impl Session {
    pub(super) fn selected_block(&self, scene: &Scene, at: &At) -> Option<Block> {
        let module = self.history.module();
        let selection =
            at.selection.as_ref().filter(|chosen| chosen.function == module.func_name(scene.key.func))?;
        module[scene.key.func].blocks().find(|&block| scene.names[block] == selection.block)
    }

    pub fn source_marks(&mut self, at: &At, first: u32, last: u32) -> Vec<SourceMark> {
        self.with_scene(at, |scene, session| {
            let Some(selected) = session.selected_block(scene, at) else { return Vec::new() };
            let func = &session.history.module()[scene.key.func];
            let mut marks = Vec::new();
            for block in func.blocks() {
                let relation = scene.relation(block, Some(selected));
                let lines = spans(func, block).filter_map(|span| session.source.line(span));
                let wanted =
                    lines.filter(|line| relation != Relation::default() && (first..=last).contains(line));
                marks.extend(wanted.map(|line| SourceMark { line, relation }));
            }
            marks.sort_by_key(|mark| (mark.line, !mark.relation.selected));
            marks.dedup_by_key(|mark| mark.line);
            marks
        })
    }

    pub fn block_at(&mut self, step: u32, line: u32) -> Option<Selection> {
        let (module, lines) = (self.history.seek(step), &self.source.lines);
        let covers = |span: Span| {
            !span.is_empty() && (lines.line(span.start)..=lines.line(span.end - 1)).contains(&line)
        };
        module.funcs().find_map(|id| {
            let func = &module[id];
            // An added entry borrows the first label's span, so the later of the two is meant.
            let block = func.blocks().filter(|&block| spans(func, block).any(covers)).last()?;
            Some(Selection {
                function: module.func_name(id),
                block: module.names.show(func[block].name).to_string(),
                avoiding: None,
            })
        })
    }
}

fn spans(func: &Function, block: Block) -> impl Iterator<Item = Span> {
    let params = func[block].params.iter().map(|&param| func[param].span);
    [func[block].span].into_iter().chain(params).chain(func.insts(block).map(|inst| func[inst].span))
}

impl Scene {
    fn frontier(&self, block: Block) -> RefMut<'_, [Block]> {
        RefMut::map(self.frontiers.borrow_mut(), |known| {
            &mut known.entry(block).or_insert_with(|| Frontiers::of_one(&self.cfg, &self.dominators, block))[..]
        })
    }

    pub(super) fn relation(&self, block: Block, selected: Option<Block>) -> Relation {
        let Some(selected) = selected else { return Relation::default() };
        let order = |&block: &Block| self.cfg.rpo_number(block);
        Relation {
            selected: block == selected,
            dominator: self.dominators.strictly_dominates(block, selected),
            dominated: self.dominators.strictly_dominates(selected, block),
            frontier: self.frontier(selected).binary_search_by_key(&order(&block), order).is_ok(),
        }
    }

    pub(super) fn describe(&self, block: Block) -> String {
        let name = |block: Block| format!("`{}`", self.names[block]);
        let names = |blocks: &[Block]| list(blocks.iter().map(|&block| name(block)));
        let Some((_, below)) = self.dominators.subtree(block).split_first() else {
            return format!(
                "No path from the entry reaches {}, so it is not in the dominator tree.",
                name(block)
            );
        };
        let above = match &self.dominators.chain(block).skip(1).collect::<Vec<_>>()[..] {
            [] => "is the entry".into(),
            above => format!("is dominated by {}", names(above)),
        };
        let below = if below.is_empty() { "no other block".into() } else { names(below) };
        let frontier = match &*self.frontier(block) {
            [] => "empty".into(),
            joins => names(joins),
        };
        let looping = match self.loops.around(block).next() {
            Some(header) if header == block => " It heads a loop.".into(),
            Some(header) => format!(" It is in the loop of {}.", name(header)),
            None => String::new(),
        };
        format!("{} {above}, and dominates {below}. Its frontier is {frontier}.{looping}", name(block))
    }
}
