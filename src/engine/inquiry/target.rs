//! What a subject is in the program at one position: whether it exists, how it reads, and what needs it.

use super::biography::{Biography, Subject};
use crate::formats::native::Printer;
use crate::ir::*;
use crate::trace::{Fact, Kind, Step};
use crate::words::shorten;

pub const LONGEST_CODE: usize = 120;

/// A subject, as ids. Several values may have had one name, as a slot and the var that replaces it do.
pub struct Target {
    pub func: Func,
    pub inst: Option<Inst>,
    pub values: Vec<Value>,
}

impl Target {
    /// The instruction is the target, nests in it, or defines it.
    pub fn is_in(&self, func: &Function, inst: Inst) -> bool {
        let nests =
            |root: Inst| func.block_of(root).is_some() && func.expression(root).any(|part| part == inst);
        self.inst.is_some_and(|own| own == inst || nests(own))
            || func[inst].results.iter().any(|result| self.values.contains(result))
    }

    pub fn is_cited(&self, module: &Module, step: Step) -> bool {
        let func = &module[self.func];
        let given = self.inst.map_or(&self.values[..], |inst| &func[inst].results);
        let reasons = step.reasons().iter().flat_map(|reason| &reason.facts);
        let mut facts = step.facts.iter().chain(reasons).flat_map(Fact::items);
        step.func == self.func
            && facts.any(|fact| match *fact {
                Fact::Inst(inst) => self.is_in(func, inst),
                // A var has other assignments, and the rewrites of those are not about this one.
                Fact::Operand(Operand::Value(value)) => {
                    given.contains(&value)
                        && (self.inst.is_none() || !func.is_var(value) || step.rule.kind == Kind::Remark)
                }
                _ => false,
            })
    }

    fn present_value(&self, func: &Function) -> Option<Value> {
        self.values.iter().copied().find(|&value| match func[value].def {
            Def::Result(inst) => func.block_of(inst).is_some() && func[inst].results.contains(&value),
            Def::Param(block) => func.has_block(block) && func[block].params.contains(&value),
            Def::Var | Def::Argument => true,
            Def::Absent => false,
        })
    }

    pub fn exists(&self, module: &Module) -> bool {
        let func = &module[self.func];
        let is_placed = self.inst.is_some_and(|inst| func.block_of(inst).is_some());
        !func.removed && (is_placed || self.present_value(func).is_some())
    }

    /// Empty while it does not exist.
    pub fn text(&self, module: &Module) -> String {
        let func = &module[self.func];
        let name = |value: Value| module.names.show(func[value].name);
        match (self.inst, self.present_value(func)) {
            _ if !self.exists(module) => String::new(),
            (Some(inst), _) => code(module, self.func, inst),
            (None, Some(value)) => match func[value].def {
                Def::Result(inst) => code(module, self.func, inst),
                Def::Param(block) => format!("{}({}: …)", module.names.show(func[block].name), name(value)),
                Def::Var => format!("var {}", name(value)),
                _ => format!("{}({}: …)", module.func_name(self.func), name(value)),
            },
            (None, None) => String::new(),
        }
    }

    /// Adds what the story lacks of the target as it is now.
    pub fn introduce(&self, module: &Module, story: &mut Biography) {
        let func = &module[self.func];
        if !self.exists(module) {
            return;
        }
        if story.title.is_empty() {
            story.title = self.text(module);
        }
        let is_first = story.insts.is_empty();
        let own = self.inst.or_else(|| func.defining_inst(self.present_value(func)?));
        let assignments = func.all_insts().take(if is_first && own.is_none() { usize::MAX } else { 0 });
        for inst in own.into_iter().chain(assignments.filter(|&inst| self.is_in(func, inst))) {
            story.insts.extend(Some(inst.as_u32()).filter(|id| !story.insts.contains(id)));
        }
        let parts = own.into_iter().flat_map(|inst| func.expression(inst));
        for value in parts.flat_map(|inst| func[inst].results.iter().copied().chain(func[inst].reads())) {
            let name = module.names.show(func[value].name).to_string();
            let is_new = name != story.title && story.related.iter().all(|known| known.0 != name);
            if !func[value].anonymous && is_new && story.related.len() < 12 {
                story.related.push((name.clone(), value_subject(&module.func_name(self.func), name)));
            }
        }
    }

    /// Why the result cannot do without it, as far as the program itself tells.
    pub fn need(&self, module: &Module) -> String {
        let func = &module[self.func];
        let given = self.inst.map_or(&self.values[..], |inst| &func[inst].results);
        let roots = func.blocks().flat_map(|block| func.roots(block, |_, _, _| true).into_iter().rev());
        let reads = |&root: &Inst| {
            func.expression(root).any(|part| func[part].reads().any(|read| given.contains(&read)))
        };
        match (self.inst.map(|inst| &func[inst]), roots.into_iter().find(reads)) {
            (Some(data), _) if data.op.is_terminator() => "It ends its block.".into(),
            (_, Some(user)) => format!("`{}` uses it.", code(module, self.func, user)),
            (Some(data), _) if module.effect(func, data) == Effect::Acts => "It may have an effect.".into(),
            _ => "Nothing uses it, but no pass that removes such code has come after.".into(),
        }
    }
}

pub fn value_subject(function: &str, name: String) -> Subject {
    Subject { function: function.into(), value: Some(name), line: 0, nth: 0 }
}

fn code(module: &Module, func: Func, inst: Inst) -> String {
    shorten(&Printer::new(module, func).instruction(inst), LONGEST_CODE)
}
