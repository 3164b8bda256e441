//! Why one block does not dominate another: a path from the entry that avoids it.

use rustc_hash::FxHashSet;

use super::Scene;
use crate::engine::{At, Detour, Picture, Selection, Session, Tone};
use crate::ir::Block;

const MOST_CHOICES: usize = 300;
const LONGEST_PATH: usize = 16;

impl Session {
    fn avoided_block(&self, scene: &Scene, at: &At) -> Option<Block> {
        let name = at.selection.as_ref()?.avoiding.as_ref()?;
        self.history.module()[scene.key.func].blocks().find(|&block| scene.names[block] == *name)
    }

    pub(super) fn detour(&self, scene: &Scene, at: &At) -> Option<Detour> {
        let goal = self.selected_block(scene, at).filter(|&goal| scene.cfg.is_reachable(goal))?;
        let others = self.history.module()[scene.key.func]
            .blocks()
            .filter(|&other| !scene.dominators.dominates(other, goal));
        Some(Detour {
            choices: others.take(MOST_CHOICES).map(|other| scene.names[other].clone()).collect(),
            answer: self.avoided_block(scene, at).map(|avoided| scene.explain(avoided, goal, LONGEST_PATH)),
        })
    }

    /// Makes the path stand out from the rest of the CFG.
    pub(super) fn draw_detour(&self, scene: &Scene, at: &At, picture: &mut Picture) {
        let Some((avoided, goal)) = self.avoided_block(scene, at).zip(self.selected_block(scene, at)) else {
            return;
        };
        let Some(path) = scene.cfg.path_avoiding(avoided, goal) else { return };
        let names: Vec<&str> = path.iter().map(|&block| &*scene.names[block]).collect();
        let (blocks, edges): (FxHashSet<_>, FxHashSet<_>) =
            (names.iter().copied().collect(), names.windows(2).collect());
        let tone = |is_on_path| Some(if is_on_path { Tone::Path } else { Tone::Faint });
        for node in &mut picture.nodes {
            node.tone = if node.block == scene.names[avoided] {
                Some(Tone::Avoided)
            } else {
                tone(blocks.contains(&*node.block))
            };
        }
        for arrow in &mut picture.edges {
            arrow.tone = tone(edges.contains(&[&*arrow.ends.0, &*arrow.ends.1][..]));
        }
    }

    /// One answer for each function that has both blocks, after its name.
    pub fn why_not_dominate(&mut self, step: u32, above: &str, below: &str) -> Vec<(String, String)> {
        let module = self.history.seek(step);
        let functions: Vec<String> = module.funcs().map(|func| module.func_name(func)).collect();
        let answer = |function: String| {
            let selection =
                Selection { function: function.clone(), block: below.into(), avoiding: Some(above.into()) };
            let mut at = At { step, selection: Some(selection), ..At::default() };
            at.show.function = Some(function.clone());
            self.with_scene(&at, |scene, session| {
                let (avoided, goal) =
                    session.avoided_block(scene, &at).zip(session.selected_block(scene, &at))?;
                Some((function, scene.explain(avoided, goal, usize::MAX)))
            })
        };
        functions.into_iter().filter_map(answer).collect()
    }
}

impl Scene {
    fn explain(&self, avoided: Block, goal: Block, longest: usize) -> String {
        let name = |block: Block| format!("`{}`", self.names[block]);
        let (above, below) = (name(avoided), name(goal));
        match self.cfg.path_avoiding(avoided, goal) {
            Some(path) => {
                let mut names: Vec<String> = path.into_iter().map(name).collect();
                if names.len() > longest {
                    names.splice(longest / 2..names.len() - longest / 2, ["…".into()]);
                }
                format!("{above} does not dominate {below}: the path {} avoids it.", names.join(" → "))
            }
            None if self.cfg.is_reachable(goal) => {
                format!("{above} does dominate {below}: every path from the entry passes it.")
            }
            None => format!("No path from the entry reaches {below}, so it is not in the dominator tree."),
        }
    }
}
