//! One instruction or value through the whole trace: where it came from, each step about it, and what became of it.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Listed;
use super::target::{LONGEST_CODE, Target, value_subject};
use crate::engine::Session;
use crate::ir::*;
use crate::trace::Kind;
use crate::words::{list, shorten};

const MOST_EVENTS: usize = 100;

/// A lasting name for a value or an instruction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Subject {
    pub function: String,
    /// Absent for an instruction.
    pub value: Option<String>,
    /// The instruction's source line, and how many older ones of the function come from that line.
    pub line: u32,
    pub nth: u32,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Biography {
    /// The value's name, or the instruction as it first read.
    pub title: String,
    /// The source line that it comes from, with its number.
    pub source: Option<(u32, String)>,
    /// The rewrites that made it, changed it or speak of it.
    pub events: Vec<Event>,
    /// The remarks about it, each sentence once.
    pub remarks: Vec<Listed>,
    pub omitted: u32,
    /// It is in the pipeline's result.
    pub remains: bool,
    pub fate: String,
    /// What needs it in the result, if it remains.
    pub needed: Option<String>,
    /// The instruction, or all that ever define the value, as [`Line::inst`](crate::engine::Line::inst) has them.
    pub insts: Vec<u32>,
    /// The values that it names, and the instructions that define it.
    pub related: Vec<(String, Subject)>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Event {
    pub listed: Listed,
    /// How it reads after the step, if the step changed that. Empty when it is gone.
    pub becomes: Option<String>,
}

impl Session {
    /// The first of the words that names a value of the function, or else the instruction.
    pub fn subject(&mut self, function: &str, inst: Option<u32>, words: &[String]) -> Option<Subject> {
        let id = self.history.seek(0).find(function)?;
        let module = self.history.module();
        let named = words.iter().find(|word| !values_named(module, id, word).is_empty());
        let by_name = named.map(|name| value_subject(function, name.clone()));
        by_name.or_else(|| self.inst_subject(id, Inst::from_u32(inst?)))
    }

    /// The instructions of the input that a source line gave, without those that nest in them.
    pub fn subjects_on(&mut self, function: &str, line: u32) -> Vec<Subject> {
        let Some(id) = self.history.seek(0).find(function) else { return Vec::new() };
        let func = &self.history.module()[id];
        let roots = func.blocks().flat_map(|block| func.roots(block, |_, _, _| true).into_iter().rev());
        let on_line = roots.filter(|&root| self.source.line(func[root].span) == Some(line));
        on_line.filter_map(|root| self.inst_subject(id, root)).collect()
    }

    /// The history must be at the input, where each instruction is as it was first made.
    fn inst_subject(&self, id: Func, inst: Inst) -> Option<Subject> {
        let func = &self.history.module()[id];
        let line = self.source.line(func[func.inst_ids().find(|&known| known == inst)?].span).unwrap_or(0);
        let nth = self.insts_from(id, line).position(|other| other == inst)? as u32;
        Some(Subject { function: self.history.module().func_name(id), value: None, line, nth })
    }

    fn insts_from(&self, id: Func, line: u32) -> impl Iterator<Item = Inst> {
        let func = &self.history.module()[id];
        func.inst_ids().filter(move |&inst| self.source.line(func[inst].span).unwrap_or(0) == line)
    }

    /// `None` if this trace never has it.
    pub fn biography(&mut self, subject: &Subject) -> Option<Biography> {
        let func = self.history.seek(0).find(&subject.function)?;
        let module = self.history.module();
        let target = match &subject.value {
            Some(name) => Target { func, inst: None, values: values_named(module, func, name) },
            None => {
                let inst = self.insts_from(func, subject.line).nth(subject.nth as usize)?;
                Target { func, inst: Some(inst), values: Vec::new() }
            }
        };
        let value_span = || target.values.first().map(|&value| module[func][value].span);
        let span = target.inst.map(|inst| module[func][inst].span).or_else(value_span)?;
        let source = self.source.line(span).map(|line| {
            let text = self.source.text[self.source.lines.start(line)..].split(['\n', '\r']).next();
            (line, shorten(text.unwrap_or_default().trim(), LONGEST_CODE))
        });
        let mut story =
            Biography { title: subject.value.clone().unwrap_or_default(), source, ..Biography::default() };
        let end = self.follow(&target, &mut story);
        let module = self.history.module();
        story.remains = target.exists(module);
        story.needed = story.remains.then(|| target.need(module));
        story.fate = match end {
            _ if story.remains => format!("It is still there at the end, as `{}`.", target.text(module)),
            Some(pass) => format!("`{pass}` removes it.{}", heirs(module, &target, span)),
            None => "It is never part of the program.".into(),
        };
        self.history.seek(0);
        let definers = story.insts.iter().map(|&inst| Inst::from_u32(inst)).filter(|_| target.inst.is_none());
        let definers = definers.filter_map(|inst| self.inst_subject(func, inst));
        story.related.extend(definers.take(8).map(|definer| (format!("line {}", definer.line), definer)));
        Some(story)
    }

    /// Walks from the input to the end. Returns the pass that last removed the target.
    fn follow(&mut self, target: &Target, story: &mut Biography) -> Option<&'static str> {
        let mut text = target.text(self.history.module());
        target.introduce(self.history.module(), story);
        let mut end = None;
        for step in 1..=self.steps() {
            if !self.history.functions_of(step).any(|func| func == target.func) {
                continue;
            }
            let (existed, kind) =
                (target.exists(self.history.seek(step - 1)), self.history.step(step).rule.kind);
            let is_cited = target.is_cited(self.history.module(), self.history.step(step));
            let edited = self.history.edited_insts(step, target.func);
            let touches =
                |module: &Module| edited.iter().any(|&inst| target.is_in(&module[target.func], inst));
            let was_touched = touches(self.history.module());
            let module = self.history.seek(step);
            let exists = target.exists(module);
            if kind == Kind::Analysis || !(is_cited || was_touched || touches(module) || exists != existed) {
                continue;
            }
            target.introduce(module, story);
            if existed && !exists {
                end = Some(self.history.run_of(step).pass);
            }
            if story.events.len() + story.remarks.len() == MOST_EVENTS {
                story.omitted += 1;
                continue;
            }
            let now = target.text(self.history.module());
            let becomes = (now != text).then(|| now.clone());
            text = now;
            let listed = Listed { step, told: self.tell(step) };
            if kind == Kind::Rewrite {
                story.events.push(Event { listed, becomes });
            } else if story.remarks.iter().all(|earlier| earlier.told.text != listed.told.text) {
                story.remarks.push(listed);
            }
        }
        self.history.seek(self.steps());
        end
    }
}

fn values_named(module: &Module, func: Func, name: &str) -> Vec<Value> {
    let is_named = |data: &ValueData| !data.anonymous && module.names.show(data.name).to_string() == name;
    module[func].values.iter().filter(|(_, data)| is_named(data)).map(|(value, _)| value).collect()
}

/// Inlining and unrolling make copies, which keep the place in the source.
fn heirs(module: &Module, target: &Target, span: Span) -> String {
    let has_copy = |&func: &Func| module[func].all_insts().any(|inst| module[func][inst].span == span);
    let homes: Vec<Func> =
        module.funcs().filter(|_| target.inst.is_some() && !span.is_empty()).filter(has_copy).collect();
    match homes.len() {
        0 => String::new(),
        _ => {
            let names = homes.iter().map(|&func| format!("`{}`", module.func_name(func)));
            format!(" Code that was made from it is still in {}.", list(names))
        }
    }
}
