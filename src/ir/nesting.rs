//! Which instructions read as one nested expression. It is notation only: storage is flat.
//!
//! An unnamed value nests in its user if it is used once and directly precedes it in evaluation order.

use super::{Block, Function, Inst, Slot, Value};

/// How deep expressions and types may nest.
pub const NESTING_LIMIT: usize = 200;

impl Function {
    pub fn can_nest(&self, value: Value) -> bool {
        self[value].anonymous
            && self[value].reads == 1
            && self.definition(value.into()).is_none_or(|made| !made.op.is_try())
    }

    /// Offers each operand that can nest to `take`, last first, with its user and slot. Returns the first
    /// instruction of the expression that results.
    pub fn nest(&self, root: Inst, take: &mut impl FnMut(Inst, Slot, Value) -> bool) -> Inst {
        self.nest_below(root, 0, take)
    }

    fn nest_below(&self, user: Inst, depth: usize, take: &mut impl FnMut(Inst, Slot, Value) -> bool) -> Inst {
        let mut first = user;
        for (slot, operand) in self[user].operands().rev().filter(|_| depth < NESTING_LIMIT) {
            if let Some((value, inst)) = operand.value().zip(self.prev_inst(first))
                && self[inst].result() == Some(value)
                && self.can_nest(value)
                && !self[user].is_place_root(slot)
                && take(user, slot, value)
            {
                first = self.nest_below(inst, depth + 1, take);
            }
        }
        first
    }

    /// The instructions of a block that have a line of their own, last first.
    pub fn roots(&self, block: Block, mut take: impl FnMut(Inst, Slot, Value) -> bool) -> Vec<Inst> {
        let earlier_root = |&root: &Inst| self.prev_inst(self.nest(root, &mut take));
        std::iter::successors(self.last_inst(block), earlier_root).collect()
    }

    /// An instruction and those nested in it, in order.
    pub fn expression(&self, root: Inst) -> impl Iterator<Item = Inst> {
        let first = self.nest(root, &mut |_, _, _| true);
        std::iter::successors(Some(first), move |&inst| self.next_inst(inst).filter(|_| inst != root))
    }
}
