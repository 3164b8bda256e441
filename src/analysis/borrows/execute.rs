//! Runs one block on a context, and gives the context along each of its edges.

use std::mem::{replace, take};

use super::access::{Access, expanded};
use super::blame::Loss;
use super::{Checked, Checker, Context, Event, Halt, Symbolic};
use crate::ir::*;

impl Checker<'_, '_> {
    /// Returns the edges that can be taken, by their index. Their contexts are tidy.
    pub(super) fn run_block(&mut self, block: Block, context: Context) -> Checked<Vec<(usize, Context)>> {
        (self.block, self.context) = (block, context);
        self.tell(Event::Enter)?;
        let (func, last) = (self.func, self.func.terminator(block));
        let peek = func.prev_inst(last).filter(|&inst| self.is_peek_for(inst, last));
        let mut body = func.insts(block).take_while(|&inst| inst != peek.unwrap_or(last));
        match body.try_for_each(|inst| self.run(inst)).and_then(|()| self.leave(last, peek)) {
            Err(Halt::Trapped) => Ok(Vec::new()),
            edges => edges,
        }
    }

    /// Only a `case` can be trusted to look at nothing but the constructor. Any other `peek` is a copy.
    fn is_peek_for(&self, inst: Inst, last: Inst) -> bool {
        let (data, last) = (&self.func[inst], &self.func[last]);
        matches!((data.op, last.op), (Op::Peek(_), Op::Case))
            && self.slot(data.args[0]).is_some()
            && last.args[0] == data.results[0].into()
            && self.slot(last.args[0]).is_none()
            && self.func[data.results[0]].reads == 1
    }

    pub(super) fn slot(&self, operand: Operand) -> Option<Value> {
        operand.value().filter(|&value| self.slots.contains(value))
    }

    fn run(&mut self, inst: Inst) -> Checked {
        self.spend(1)?;
        let data = &self.func[inst];
        let root = data.args.first().and_then(|&root| self.slot(root));
        let (value, event) = match (data.op, root.map(|root| self.access(inst, root))) {
            (Op::Cell | Op::KeepCell, _) => {
                let first =
                    |checker: &mut Self| Ok(checker.operands(inst, 0)?.pop().unwrap_or(Symbolic::UNSET));
                return self.overwrite(self.access(inst, data.results[0]), first);
            }
            (Op::Assign(_), Some(place)) => {
                return self.overwrite(place, |checker| Ok(checker.operands(inst, 1)?.remove(0)));
            }
            (Op::Dead(_), Some(place)) => {
                return self.overwrite(place, |_| Ok(Symbolic::lost(Loss::Dead(inst))));
            }
            (Op::Read(_) | Op::Move(_), Some(place)) => {
                (self.take(place)?, (!place.reads).then_some(Event::Move(inst)))
            }
            (Op::Peek(_), Some(place)) => (self.take(self.by_type(place, data.results[0]))?, None),
            (Op::Share(_) | Op::Lend(_), Some(place)) => {
                self.borrow(place).map(|(borrow, event)| (borrow, Some(event)))?
            }
            (Op::Field(member), Some(place)) if self.holds_references(place.root.into()) => {
                let place = Access { projections: &[Projection::Field(member)], ..place };
                (self.take(self.by_type(place, data.results[0]))?, None)
            }
            (op, _) if op.is_copy() => (self.operands(inst, 0)?.remove(0), None),
            (Op::Tuple(_), _) if self.holds_references(data.results[0].into()) => {
                (Symbolic::Object(None, self.operands(inst, 0)?), None)
            }
            _ => return self.call(inst, &data.results),
        };
        self.assign(data.results[0], value);
        event.map_or(Ok(()), |event| self.tell(event))
    }

    pub(super) fn assign(&mut self, result: Value, value: Symbolic) {
        if self.slots.contains(result) {
            self.context.set(result, value);
        }
    }

    fn holds_references(&self, operand: Operand) -> bool {
        self.module.types.references_in(self.func.type_of(operand)) > 0
    }

    fn is_move_only(&self, value: Value) -> bool {
        self.holds_references(value.into()) && self.module.types.is_move_only(self.func[value].ty)
    }

    /// A move if what it gives holds a `&mut`, and else a copy.
    fn by_type<'p>(&self, access: Access<'p>, given: Value) -> Access<'p> {
        Access { reads: !self.is_move_only(given), ..access }
    }

    fn as_operand(&self, inst: Inst, slot: Value) -> Access<'static> {
        self.by_type(Access { inst, root: slot, projections: &[], reads: true }, slot)
    }

    /// Uses the arguments from `first` on. All loans end before any is taken, since one may borrow from another.
    pub(super) fn operands(&mut self, inst: Inst, first: usize) -> Checked<Vec<Symbolic>> {
        let args = &self.func[inst].args[first..];
        for &arg in args {
            if let Some(slot) = self.slot(arg) {
                self.reclaim(self.as_operand(inst, slot))?;
            }
        }
        args.iter().map(|&arg| self.operand(inst, arg)).collect()
    }

    fn operand(&mut self, inst: Inst, operand: Operand) -> Checked<Symbolic> {
        let Some(slot) = self.slot(operand) else {
            return if self.holds_references(operand) {
                Err(self.unusable(Loss::Unset, inst, operand))
            } else {
                Ok(self.plain(operand))
            };
        };
        let value = self.take(self.as_operand(inst, slot))?;
        // A nested operation's result has no name that could use it again.
        if self.func.can_nest(slot) && self.func.defining_block(slot) == self.func.block_of(inst) {
            self.context.slots.remove(&slot);
        }
        Ok(value)
    }

    /// An operand that is not tracked is σ, though its constructor may be plain to see.
    pub(super) fn plain(&self, operand: Operand) -> Symbolic {
        let types = &self.module.types;
        let built = self
            .func
            .definition(operand)
            .filter(|made| made.op.is_object_literal())
            .and_then(|made| made.op.ctor());
        let ctor = built.or_else(|| types.ctor_of(self.func.constant(operand)?));
        ctor.map_or(Symbolic::Plain, |ctor| expanded(types, types.ctors[ctor].ty, Some(ctor)))
    }

    fn leave(&mut self, last: Inst, peek: Option<Inst>) -> Checked<Vec<(usize, Context)>> {
        let data = &self.func[last];
        let tested = peek.and_then(|peek| Some(self.access(peek, self.slot(self.func[peek].args[0])?)));
        let known = match (data.op, tested) {
            (Op::Ret | Op::End | Op::Raise, _) => return self.exit(last).map(|()| Vec::new()),
            (_, Some(place)) => self.peek(place)?,
            (Op::Try(_), _) => None,
            _ => match self.operands(last, 0)?.first() {
                Some(&Symbolic::Object(ctor, _)) => ctor,
                _ => None,
            },
        };
        let only = known.map(|ctor| data.edge_taken(self.module.types.literal(ctor)));
        let edges: Vec<usize> =
            (0..data.edges.len()).filter(|&edge| only.is_none_or(|only| only == edge)).collect();
        let contexts = std::iter::repeat_n(take(&mut self.context), edges.len());
        let follow = |(edge, context): (usize, Context)| {
            self.context = context;
            let arm = data.args.get(edge + 1).and_then(|arm| self.module.types.ctor_of(arm.constant()?));
            if let Some((place, ctor)) = tested.zip(arm) {
                self.assume(place, ctor);
            }
            if data.op.is_try() {
                self.call(last, data.results_on(edge))?;
            }
            self.cross(last, &data.edges[edge])?;
            Ok((edge, take(&mut self.context)))
        };
        edges.into_iter().zip(contexts).map(follow).collect()
    }

    /// Passes the edge's arguments, and lets go of the references that are dead at its target.
    fn cross(&mut self, last: Inst, edge: &Edge) -> Checked {
        let params = &self.func[edge.to].params;
        let passed: Vec<Symbolic> =
            edge.args.iter().map(|&arg| self.pass(last, arg)).collect::<Checked<_>>()?;
        params.iter().zip(passed).for_each(|(&param, value)| self.assign(param, value));
        self.block = edge.to;
        let is_dead = |&slot: &Value| match self.func[slot].def == Def::Param(edge.to) {
            true => self.func[slot].reads == 0,
            false => !self.live.is_live_in(slot, edge.to),
        };
        let mut freed = Vec::new();
        self.context.slots.retain(|slot, value| {
            if !is_dead(slot) {
                return true;
            }
            freed.extend(value.take_borrows().into_iter().map(|borrow| (*slot, borrow)));
            // What a dead cell has lent is still out, so it stays.
            self.module.types.cell_content(self.func[*slot].ty).is_some()
        });
        freed.into_iter().for_each(|(slot, borrow)| self.context.set_aside(Some(slot), borrow));
        self.tidy()
    }

    /// An edge only renames a reference, so its loans stay out, and it may be unusable if it is never used.
    fn pass(&mut self, last: Inst, arg: Operand) -> Checked<Symbolic> {
        match self.slot(arg) {
            Some(slot) if self.is_move_only(slot) => {
                Ok(replace(self.context.slot(slot), Symbolic::lost(Loss::Moved(last))))
            }
            Some(slot) if self.holds_references(arg) => Ok(self.context.slot(slot).clone()),
            None if self.holds_references(arg) => Ok(Symbolic::UNSET),
            _ => self.operand(last, arg),
        }
    }
}
