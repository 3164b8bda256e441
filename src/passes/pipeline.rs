//! A pipeline as data, and as text: `ssa(form=minimal),repeat(gvn,dce)`.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::driver::{DEEPEST_REPEAT, MOST_STAGES, too_deep, too_long};
use super::{PASSES, PRESETS, Plan};
use crate::formats::pasted::trimmed;
use crate::trace::Veto;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Stage {
    /// A pass, or `repeat`.
    pub pass: String,
    pub enabled: bool,
    /// Only the options that were set.
    pub options: Vec<(String, String)>,
    /// What a `repeat` runs until nothing changes.
    pub body: Vec<Stage>,
    /// The rewrites that it may not take. The text of a pipeline does not hold them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vetoes: Vec<Veto>,
}

impl Stage {
    pub fn new(pass: &str) -> Self {
        Self { pass: pass.into(), enabled: true, options: Vec::new(), body: Vec::new(), vetoes: Vec::new() }
    }
}

/// Stages are numbered in the order of their text: a `repeat`, then its body.
pub fn stage_mut(stages: &mut [Stage], number: u32) -> Option<&mut Stage> {
    fn find<'s>(stages: &'s mut [Stage], left: &mut u32) -> Option<&'s mut Stage> {
        stages.iter_mut().find_map(|stage| match left.checked_sub(1) {
            None => Some(stage),
            Some(fewer) => {
                *left = fewer;
                find(&mut stage.body, left)
            }
        })
    }
    find(stages, &mut { number })
}

/// Spells presets out, and checks names and options.
pub fn parse_pipeline(text: &str) -> Result<Vec<Stage>, String> {
    let mut reader = Reader { text, rest: trimmed(text) };
    let mut top = Stage::new("");
    reader.items(&mut top, 0)?;
    if !reader.rest.trim().is_empty() {
        return Err(reader.expected("`,`"));
    }
    if let Some((name, value)) = top.options.first() {
        return Err(format!("an option goes in brackets after its pass, as in `pass({name}={value})`"));
    }
    Plan::new(&top.body, PASSES)?;
    Ok(top.body)
}

/// Leaves out the stages that are off.
pub fn pipeline_text(stages: &[Stage]) -> String {
    let texts = stages.iter().filter(|stage| stage.enabled).map(|stage| {
        let body = Some(pipeline_text(&stage.body)).filter(|body| !body.is_empty());
        let options = stage.options.iter().map(|(name, value)| format!("{name}={value}"));
        match body.into_iter().chain(options).collect::<Vec<_>>().join(",") {
            inner if inner.is_empty() => stage.pass.clone(),
            inner => format!("{}({inner})", stage.pass),
        }
    });
    texts.collect::<Vec<_>>().join(",")
}

struct Reader<'t> {
    text: &'t str,
    rest: &'t str,
}

impl<'t> Reader<'t> {
    fn eat(&mut self, symbol: char) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, wanted: &str) -> String {
        let offset = self.text.substr_range(self.rest.trim_start()).map_or(0, |range| range.start);
        let column = self.text[..offset].chars().count() + 1;
        format!("expected {wanted} at column {column} of the pipeline")
    }

    fn word(&mut self, wanted: &str) -> Result<&'t str, String> {
        let start = self.rest.trim_start();
        let rest = start.trim_start_matches(|letter: char| letter.is_alphanumeric() || "-_".contains(letter));
        if rest.len() == start.len() {
            return Err(self.expected(wanted));
        }
        self.rest = rest;
        Ok(&start[..start.len() - rest.len()])
    }

    /// The stages and options between a stage's brackets.
    fn items(&mut self, parent: &mut Stage, depth: usize) -> Result<(), String> {
        if depth > DEEPEST_REPEAT + 1 {
            return Err(too_deep());
        }
        while !matches!(self.rest.trim_start().chars().next(), None | Some(')')) {
            let name = self.word("a pass")?;
            if self.eat('=') {
                parent.options.push((name.into(), self.word("a value")?.into()));
            } else if let Some((_, preset)) = PRESETS.iter().find(|preset| preset.0 == name) {
                parent.body.extend(parse_pipeline(preset)?);
            } else {
                let stage = parent.body.push_mut(Stage::new(name));
                if self.eat('(') {
                    self.items(stage, depth + 1)?;
                    if !self.eat(')') {
                        return Err(self.expected("`,` or `)`"));
                    }
                }
            }
            // Before presets have multiplied a long text.
            if parent.body.len() > MOST_STAGES {
                return Err(too_long());
            }
            if !self.eat(',') {
                break;
            }
        }
        Ok(())
    }
}
