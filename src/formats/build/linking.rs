//! Resolves the names of functions and globals, and decides which of them the outside can see.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Call, ModuleBuilder, unknown};
use crate::ir::*;

impl ModuleBuilder {
    pub(super) fn link(&mut self) {
        let by_name = self.definitions();
        self.link_addresses(&by_name);
        for &Call { caller, inst, callee, span } in &self.calls {
            let mut linked = self.module[caller][inst].clone();
            if let Some((&callee, target)) = by_name.get(&callee).zip(linked.op.target_mut()) {
                *target = callee;
                self.module[caller].replace_inst(inst, linked);
            } else if self.errors.len() < Diagnostic::MOST {
                let kind = match linked.op.inner() {
                    Op::Call(_) | Op::Closure(_) => "function",
                    Op::Global(_) | Op::SetGlobal(_) => "global",
                    _ => "effect",
                };
                let error = unknown(kind, callee, span, by_name.keys().copied(), &self.module.names);
                let help = self.closure_hint(caller, callee).filter(|_| linked.op.is_call());
                self.errors.push(Diagnostic { help: help.or(error.help), ..error });
                self.sound.retain(|&func| func != caller);
            } else {
                return self.sound.clear();
            }
        }
        let main = self.module.find("main");
        if let Some(main) = main.map(|main| &self.module[main]).filter(|main| main.is_global()) {
            let error = Diagnostic::new(main.span, "a run starts at `main`, so it cannot be a global");
            self.errors.push(error.help("pick another name"));
        }
        let exports = self.module.functions.values().any(|func| func.linkage == Linkage::Export);
        for (id, func) in
            self.module.functions.iter_mut().filter(|(_, func)| func.linkage == Linkage::Private)
        {
            if main.map_or(!exports, |main| main == id) {
                func.linkage = Linkage::Root;
            }
        }
    }

    /// For a call that names one of the caller's closures. Types are not inferred yet.
    fn closure_hint(&self, caller: Func, name: Name) -> Option<String> {
        let func = &self.module[caller];
        let (value, data) = func.values.iter().find(|(_, data)| data.name == name)?;
        let made = func.definition(value.into()).is_some_and(|made| matches!(made.op, Op::Closure(_)));
        (made || self.module.types.signature(data.ty).is_some())
            .then(|| format!("to call a closure, write `apply({}, …)`", self.module.names.show(name)))
    }

    /// An extern or a summary may repeat what is declared already, as units that are put together do.
    fn definitions(&mut self) -> FxHashMap<Name, Func> {
        let mut by_name = FxHashMap::default();
        for later in self.module.functions.keys() {
            let Entry::Occupied(mut entry) = by_name.entry(self.module[later].name) else {
                by_name.insert(self.module[later].name, later);
                continue;
            };
            let (first, second) = (&self.module[*entry.get()], &self.module[later]);
            let name = self.module.func_name(later);
            let kind = |func: &Function| (func.is_global() || func.role == Role::Static).then_some(func.role);
            let alike = first.param_types().eq(second.param_types())
                && (first.variadic, &first.contents) == (second.variadic, &second.contents)
                && (&first.results, kind(first)) == (&second.results, kind(second));
            let repeat = match (first.linkage, second.linkage) {
                (Linkage::Extern, Linkage::Summary | Linkage::Export) if alike => entry.insert(later),
                (
                    Linkage::Extern | Linkage::Summary | Linkage::Export,
                    Linkage::Extern | Linkage::Summary,
                ) if alike => later,
                (Linkage::Extern | Linkage::Summary, Linkage::Extern | Linkage::Summary) => {
                    let message = format!("`{name}` is declared again, with other types or as another kind");
                    self.errors.push(
                        Diagnostic::new(second.span, message)
                            .help("fix the `extern` declaration, or make the summary again"),
                    );
                    continue;
                }
                _ => {
                    let message = format!(
                        "there is already a {} `{name}`",
                        if first.is_global() { "global" } else { "function" }
                    );
                    self.errors
                        .push(Diagnostic::new(second.span, message).help("rename or remove one of them"));
                    continue;
                }
            };
            (self.module[repeat].linkage, self.module[repeat].removed) = (Linkage::Extern, true);
        }
        by_name
    }
}
