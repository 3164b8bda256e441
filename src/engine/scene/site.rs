//! Where a step happens, in terms of the program before it: the answer to a prediction.

use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use super::{Key, is_change};
use crate::engine::{At, Session, Told};

#[derive(Debug, Serialize, Tsify)]
pub struct Site {
    pub told: Told,
    /// The blocks that it changes, or else the one that its sentence is about.
    pub blocks: Vec<String>,
    /// The same for the lines of the veiled listing, from 0. Empty when it only adds lines.
    pub lines: Vec<u32>,
}

impl Session {
    /// Of the step that follows a veiled one.
    pub fn site(&mut self, at: &At) -> Option<Site> {
        let key = self.with_scene(at, |scene, _| scene.key);
        let next = (key.step < self.steps())
            .then(|| self.build_scene(Key { step: key.step + 1, veiled: false, ..key }))?;
        let changed = next.rows.iter().filter(|row| is_change(row.mark));
        let rows: Vec<_> = changed.chain(next.focus.map(|focus| &next.rows[focus])).collect();
        let origins: FxHashSet<_> = rows.iter().map(|row| row.origin).collect();
        let touched = crate::ir::set_of(rows.iter().filter_map(|row| row.block));
        let lines = self.with_scene(at, |scene, _| {
            (0..)
                .zip(&scene.rows)
                .filter(|(_, row)| origins.contains(&row.origin))
                .map(|(line, _)| line)
                .collect()
        });
        let blocks = touched.iter().map(|block| next.names[block].clone()).collect();
        Some(Site { told: next.told?, blocks, lines })
    }
}
