//! A few words beside each binding on how it is used.

use rustc_hash::FxHashMap;

use crate::analysis::{Between, Cfg};
use crate::ir::*;
use crate::words::list;

pub struct Occurrences {
    /// For each value that is read once.
    only_uses: FxHashMap<Value, (Inst, Slot)>,
}

impl Occurrences {
    pub fn new(func: &Function) -> Self {
        let uses = func.all_insts().flat_map(|inst| {
            func[inst].operands().filter_map(move |(slot, operand)| Some((operand.value()?, (inst, slot))))
        });
        Self { only_uses: uses.filter(|&(value, _)| func[value].reads == 1).collect() }
    }

    /// `None` if the instruction binds no name.
    pub fn note(&self, names: &Names, func: &Function, cfg: &Cfg, binding: Inst) -> Option<String> {
        let value =
            func[binding].result().filter(|&result| !func.is_var(result) && !func[binding].op.is_try())?;
        let Some(&(user, slot)) = self.only_uses.get(&value) else {
            return Some(if func[value].reads == 0 {
                "unused".into()
            } else {
                format!("many: {} uses", func[value].reads)
            });
        };
        let Some(between) = Between::new(func, cfg, binding, func.evaluation_point(user, slot)) else {
            return Some("once".into());
        };
        let code = |name: Name| format!("`{}`", names.show(name));
        let mut words = vec!["once".into()];
        words.extend(
            func.block_of(user)
                .filter(|&block| Some(block) != func.block_of(binding))
                .map(|block| format!("in {}", code(func[block].name))),
        );
        words.push(between.likelihood().into());
        let assigned = between.assigned_vars(func).into_iter().map(|var| code(func[var].name));
        words.extend((assigned.len() > 0).then(|| format!("{} assigned between", list(assigned))));
        Some(words.join(", "))
    }
}
