//! What a reader of the trace should know about how this text was read.

use std::collections::BTreeSet;

use super::*;
use crate::words::{count, list};

impl Context<'_, '_> {
    pub(super) fn notes(&self, module: &Module) -> Vec<String> {
        let code = |words: Vec<&str>| list(words.into_iter().map(|word| format!("`{word}`")));
        let mut notes = vec!["These are Passwalk's passes, not LLVM's.".to_string()];

        let blocks = self.unit.functions.iter().flat_map(|function| &function.blocks);
        let seen = blocks
            .flat_map(|block| &block.instructions)
            .fold(Flags::default(), |seen, inst| seen | inst.flags);
        let mut ignored: Vec<&str> =
            Flags::IGNORED.iter().filter(|fact| seen.has(fact.0)).map(|fact| fact.1).collect();
        ignored.extend(self.defined().any(|flags| flags.has(Flags::OPTNONE)).then_some("optnone"));
        let is_ignored = |flags: Flags| flags.has(Flags::NOINLINE) && self.ignores_noinline(flags);
        ignored.extend(self.defined().any(is_ignored).then_some("noinline"));
        let ignoring =
            if ignored.is_empty() { String::new() } else { format!(", and they ignore {}", code(ignored)) };
        notes.push(format!("Their rules differ from those of `opt`{ignoring}."));

        let ops = module.functions.values().flat_map(|func| func.all_insts().map(|inst| func[inst].op));
        let opaque: Vec<&str> = ops
            .filter_map(|op| if let Op::Opaque(what) = op { Some(&module.names[what]) } else { None })
            .collect();
        if !opaque.is_empty() {
            let kinds: BTreeSet<&str> = opaque.iter().filter_map(|what| what.split(' ').next()).collect();
            notes.push(format!(
                "The program has {} ({}). Passes assume the worst of one, and a run stops at it.",
                count(opaque.len(), "opaque operation"),
                code(kinds.into_iter().collect()),
            ));
        }
        let unknown = self.unit.types.undefined().map(|ty| self.unit.types.spell(ty)).collect::<Vec<_>>();
        if !unknown.is_empty() {
            let names = code(unknown.iter().map(String::as_str).collect());
            notes.push(format!(
                "The text does not define {names}. Paste the `type` lines too, for the layout."
            ));
        }
        if self.layout.big_endian {
            notes.push("The target is big-endian, but memory is read as little-endian.".into());
        }
        if self.layout.pointer_size != Type::PTR.size() {
            notes.push(
                "The target's pointers are not 64 bits wide, so most loads and stores of one are opaque."
                    .into(),
            );
        }
        notes
    }
}
