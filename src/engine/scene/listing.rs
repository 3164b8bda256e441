//! A scene's lines, with what a lens adds to them.

use super::snapshot::Row;
use super::{Key, LONGEST_LINE, Scene};
use crate::analysis::Cfg;
use crate::engine::lenses::{Classes, Occurrences};
use crate::engine::{At, Line, Mark, Session, Tag};
use crate::formats::native::Origin;
use crate::ir::Inst;
use crate::passes::Lens;
use crate::trace::Fact;

impl Session {
    pub fn listing(&mut self, at: &At, first: u32, count: u32) -> Vec<Line> {
        if at.lens == Some(Lens::Flow) {
            self.update_classes(at.step);
        }
        self.with_scene(at, |scene, session| {
            let selected = session.selected_block(scene, at);
            let rows = scene.rows.iter().skip(first as usize).take(count as usize);
            let line = |row: &Row| Line {
                tags: session.tags(scene, row),
                note: (at.lens == Some(Lens::Occurrences)).then(|| session.note(scene, row)).flatten(),
                source_line: session.source.line(row.span),
                ..scene.line(row, row.origin.indent(), LONGEST_LINE, selected)
            };
            rows.map(line).collect()
        })
    }

    fn tags(&self, scene: &Scene, row: &Row) -> Vec<Tag> {
        let (module, func) = (self.history.module(), scene.key.func);
        let units =
            |bytes: usize| (row.origin.indent().len() + row.text[..bytes].encode_utf16().count()) as u32;
        let places = row.places.iter().filter(|(bytes, _)| bytes.end < LONGEST_LINE);
        let tags = places.filter_map(|&(ref bytes, value)| {
            let class = self.classes.as_ref()?.number(func, value)?;
            let value = module.names.show(module[func][value].name).to_string();
            Some(Tag {
                from: units(bytes.start),
                to: units(bytes.end),
                class,
                label: Classes::label(class),
                value,
            })
        });
        let mut tags: Vec<Tag> = tags.collect();
        tags.sort_by_key(|tag| tag.from);
        tags
    }

    fn note(&self, scene: &Scene, row: &Row) -> Option<String> {
        let (module, func) = (self.history.module(), &self.history.module()[scene.key.func]);
        let Origin::Inst(binding) = row.origin else { return None };
        if row.mark == Some(Mark::Removed) {
            return scene.moved_note.as_ref().filter(|moved| moved.0 == binding).map(|moved| moved.1.clone());
        }
        scene.occurrences.get_or_init(|| Occurrences::new(func)).note(
            &module.names,
            func,
            &scene.cfg,
            binding,
        )
    }

    /// How the binding that a step is about was used before it.
    pub(super) fn note_before(&mut self, key: Key, facts: &[Fact]) -> Option<(Inst, String)> {
        let (Some(&Fact::Inst(binding)), Some(Lens::Occurrences)) = (facts.first(), key.lens) else {
            return None;
        };
        let module = self.history.seek(key.step - 1);
        let func = &module[key.func];
        Some((binding, Occurrences::new(func).note(&module.names, func, &Cfg::new(func), binding)?))
    }
}
