//! Copies that happen at once, as copies that happen in turn.
//!
//! ```text
//! a, b, c = b, a, a     =>     c = a;  old = a;  a = b;  b = old
//! ```

use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::trace::Rewrite;

pub struct Order {
    /// One var of each cycle. A temporary holds its old value.
    pub saved: Vec<Value>,
    pub moves: Vec<(Value, Operand)>,
}

/// A var is assigned once no copy waits to read it. What then remains are cycles.
pub fn order(moves: &[(Value, Operand)]) -> Order {
    let mut waiting: FxHashMap<Value, Operand> = moves.iter().copied().collect();
    let mut readers: FxHashMap<Operand, u32> = FxHashMap::default();
    moves.iter().for_each(|&(_, source)| *readers.entry(source).or_default() += 1);
    let mut order = Order { saved: Vec::new(), moves: Vec::new() };
    for in_cycles in [false, true] {
        for &(first, _) in moves {
            if !waiting.contains_key(&first) || (!in_cycles && readers.contains_key(&first.into())) {
                continue;
            }
            order.saved.extend(in_cycles.then_some(first));
            let mut next = Some(first);
            while let Some((var, source)) = next.and_then(|var| waiting.remove_entry(&var)) {
                order.moves.push((var, source));
                let left = readers.entry(source).and_modify(|count| *count -= 1).or_default();
                next = source.value().filter(|_| *left == 0);
            }
        }
    }
    order
}

impl Order {
    /// Returns the copies that assign the vars.
    pub fn insert(&self, edit: &mut Rewrite, before: Inst) -> Vec<Inst> {
        let span = edit.func()[before].span;
        let mut to_save = self.saved.iter().peekable();
        let mut saved: Option<(Operand, Operand)> = None;
        let mut copies = Vec::new();
        for &(var, source) in &self.moves {
            if to_save.next_if_eq(&&var).is_some() {
                saved = Some((var.into(), edit.fix_before(before, var.into())));
            }
            let source = saved.filter(|&(var, _)| var == source).map_or(source, |(_, old)| old);
            copies.push(edit.insert_before(before, InstData::copy(var, source, span)));
        }
        copies
    }
}
