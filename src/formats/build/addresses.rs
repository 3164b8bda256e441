//! Addresses of functions and statics, which a text may take before it declares them.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::{ModuleBuilder, unknown};
use crate::ir::*;

impl ModuleBuilder {
    /// Until the module is linked, the operand holds the number of the name, and not the item.
    pub fn address(&mut self, name: &str, offset: i64, span: Span) -> Operand {
        let entry = self.addressed.entry(self.module.names.intern(name));
        let number = entry.index();
        entry.or_insert(span);
        Operand::Address(Func::new(number), offset)
    }

    /// A function whose address is taken may be called from anywhere, so it becomes a root.
    pub(super) fn link_addresses(&mut self, by_name: &FxHashMap<Name, Func>) {
        if self.addressed.is_empty() {
            return;
        }
        let mut items = Vec::new();
        for (&name, &span) in &self.addressed {
            let Some(&item) = by_name.get(&name) else {
                let known = by_name.keys().copied();
                self.errors.push(unknown("function or static", name, span, known, &self.module.names));
                return self.sound.clear();
            };
            if self.module[item].linkage == Linkage::Private {
                self.module[item].linkage = Linkage::Root;
            }
            items.push(item);
        }
        let linked = |operand: Operand| match operand {
            Operand::Address(number, offset) => Some(Operand::Address(items[number.index()], offset)),
            _ => None,
        };
        for func in self.module.functions.values_mut() {
            for operand in func.contents.iter_mut().flat_map(|contents| Rc::make_mut(contents).operands_mut())
            {
                *operand = linked(*operand).unwrap_or(*operand);
            }
            let found = func.all_insts().flat_map(|inst| {
                func[inst].operands().filter_map(move |(slot, operand)| Some((inst, slot, linked(operand)?)))
            });
            for (inst, slot, address) in found.collect::<Vec<_>>() {
                func.replace_operand(inst, slot, address);
            }
        }
    }
}
