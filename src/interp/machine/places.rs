//! What the machine does with places. It knows nothing of loans.

use super::{Frame, Machine};
use crate::interp::code::Regs;
use crate::interp::{Trap, Trapped};
use crate::ir::*;

/// Where a walk along a place has got to.
#[derive(Clone, Copy)]
enum Reached {
    Value(u64),
    Node(u64),
}

impl<'r> Machine<'r> {
    /// Runs the instruction that the frame is at. Returns the work done, beyond that of an instruction.
    #[inline(never)]
    pub(super) fn place(&mut self, stack: &mut [u64], frame: Frame<'r>, regs: Regs) -> Trapped<u64> {
        if !self.heap.has_room(1) {
            self.collect(stack, frame, 1)?;
        }
        let (inst, func, types) = (self.inst(frame), &self.module[frame.func], &self.module.types);
        let [to, first, second] = [regs.0, regs.1, regs.2].map(|reg| frame.base + reg as usize);
        let holds_object =
            |cell: Operand| types.cell_content(func.type_of(cell)).map(|ty| types.is_object(ty));
        let mut work = 0;
        if inst.op.makes_cell() {
            let slot = self.memory.allocate(1, true, inst.span)?;
            self.slots
                .extend((inst.op == Op::Cell).then_some((self.frames.len(), super::Local::Cells(slot))));
            let cell = self.heap.new_cell(slot);
            self.start_life(cell, 0, holds_object(inst.results[0].into()) == Some(true))?;
            if !inst.args.is_empty() {
                self.heap.write(self.heap.content(cell), Some(stack[first]), &mut work)?;
            }
            stack[to] = cell;
            return Ok(work);
        }
        let mut reached = match holds_object(inst.args[0]) {
            Some(_) => self.follow(self.heap.content(stack[first]))?,
            None => Reached::Value(stack[first]),
        };
        for &projection in types.projections(inst.op) {
            reached = self.project(reached, projection)?;
        }
        match (inst.op, reached) {
            (_, Reached::Value(value)) => stack[to] = value,
            (Op::Peek(_), Reached::Node(node)) => stack[to] = self.heap.peek(node, &mut work)?,
            (Op::Read(_), Reached::Node(node)) => stack[to] = self.heap.read(node, &mut work)?,
            (Op::Move(_), Reached::Node(node)) => {
                stack[to] = self.heap.read(node, &mut work)?;
                self.heap.write(node, None, &mut work)?;
            }
            (Op::Assign(_), Reached::Node(node)) => self.heap.write(node, Some(stack[second]), &mut work)?,
            (Op::Dead(_), Reached::Node(node)) => {
                self.start_life(
                    stack[first],
                    self.heap.life_of(node).1 + 1,
                    holds_object(inst.args[0]) == Some(true),
                )?;
            }
            (_, Reached::Node(node)) => stack[to] = node,
        }
        Ok(work)
    }

    fn start_life(&mut self, cell: u64, life: u64, holds_object: bool) -> Trapped<()> {
        self.heap.start_life(cell, life, holds_object);
        self.memory.store(self.heap.life_of(cell).0, life)
    }

    fn follow(&mut self, reference: u64) -> Trapped<Reached> {
        let (slot, life) = self.heap.life_of(reference);
        match self.memory.load(slot) {
            Ok(now) if now == life => Ok(Reached::Node(reference)),
            Ok(_) => Err(Trap::fault("this reference leads to a var that is dead")),
            Err(_) => Err(Trap::fault("this reference leads to a var of a call that has returned")),
        }
    }

    fn project(&mut self, whole: Reached, projection: Projection) -> Trapped<Reached> {
        let value = match whole {
            Reached::Value(value) => value,
            Reached::Node(node) => self.heap.outline(node)?,
        };
        let Projection::Field(member) = projection else { return self.follow(value) };
        if let Some(ctor) = member.ctor().filter(|ctor| self.heap.tag(value) != ctor.tag()) {
            return Err(self.wrong_ctor(value, ctor));
        }
        Ok(match whole {
            Reached::Value(object) => Reached::Value(self.heap.fields(object)[member.index()]),
            Reached::Node(node) => Reached::Node(self.heap.child(node, member)?),
        })
    }
}
