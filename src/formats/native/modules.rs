//! Prints whole modules, and the summaries that let another unit inline from one.

use super::printer::{Origin, Printer, declarations};
use crate::ir::*;

pub fn print(module: &Module, phi: bool) -> String {
    let items: Vec<(Func, Linkage)> = module.items().map(|func| (func, module[func].linkage)).collect();
    let declared = module.types.declared().map(|data| module.types.datatypes[data].ty);
    print_items(module, &items, declared, phi)
}

/// Prints each item with the linkage beside it, after the types that they and `more_types` need.
pub fn print_items(
    module: &Module,
    items: &[(Func, Linkage)],
    more_types: impl Iterator<Item = Type>,
    phi: bool,
) -> String {
    let mentioned = items.iter().flat_map(|&(func, linkage)| {
        let func = &module[func];
        func.mentioned_types().take(if linkage == Linkage::Extern {
            func.params.len() + func.results.len()
        } else {
            usize::MAX
        })
    });
    let mut text = String::new();
    for origin in declarations(&module.types, more_types.chain(mentioned)) {
        text.extend([&origin.declaration(&module.types), "\n"]);
    }
    let mut after_one_liner = false;
    for &(func, linkage) in items {
        let mut lines = Vec::new();
        Printer::new(module, func)
            .as_linked(linkage)
            .lines(phi, |origin, line| lines.push(format!("{}{line}\n", origin.indent())));
        if let [head, label, only, _] = &lines[..]
            && module[func].is_global()
            && label == "entry:\n"
            && let Some(first_value) = only.strip_prefix("  ret ")
        {
            lines = vec![format!("{}= {first_value}", head.trim_end_matches("{\n"))];
        }
        let continues = text.is_empty() || (after_one_liner && lines.len() == 1);
        if !continues {
            text.push('\n');
        }
        after_one_liner = lines.len() == 1;
        text.extend(lines);
    }
    text
}

impl Origin {
    /// The line of a `Data` or an `Alias`.
    pub fn declaration(self, types: &Types) -> String {
        match self {
            Origin::Data(data) => types.declaration(data),
            Origin::Alias(ty) => format!("type {} = {}", types.show(ty), types.spell(ty)),
            _ => unreachable!("{self:?} declares no type"),
        }
    }
}
