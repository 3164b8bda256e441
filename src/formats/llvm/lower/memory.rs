//! Stack slots, loads, stores and address arithmetic.

use super::*;

impl Body<'_, '_, '_> {
    pub(super) fn alloca(&mut self, inst: &Instruction, args: &[Operand], results: &[Value]) -> Option<()> {
        let is_pointer_slot = inst.element == Ty::Ptr && args.is_empty();
        let each = if is_pointer_slot { Type::PTR.size() } else { self.context.size_of(inst.element)? };
        let size = match args.first() {
            None => bytes(each),
            Some(&count) => match self.widen(Op::Ucast, count) {
                Operand::Const(count) => bytes(count.bits.saturating_mul(each)),
                count if each == 1 => count,
                count => self.compute(Op::Mul, &[count, bytes(each)], Type::I64),
            },
        };
        if is_pointer_slot {
            self.pointer_slots.insert(results[0].into());
        }
        self.emit(Op::Alloca, [size], results);
        Some(())
    }

    /// To an `i64`, by `cast` or `ucast`.
    pub(super) fn widen(&mut self, cast: Op, number: Operand) -> Operand {
        match number {
            _ if self.type_of(number) == Type::I64 => number,
            Operand::Const(known) if let Ok(wide) = cast.apply(&[known], Type::I64) => wide.into(),
            _ => self.compute(cast, &[number], Type::I64),
        }
    }

    /// A load or a store, part by part.
    pub(super) fn access(&mut self, inst: &Instruction, args: &[Operand], results: &[Value]) -> Option<()> {
        let (&address, stored) = args.split_last()?;
        let is_load = inst.opcode == Opcode::Load;
        let parts = self.parts(if is_load { inst.ty } else { inst.operands[0].ty });
        // On a target with smaller pointers, only the slot of a pointer variable has room for one of ours.
        let fits = |part: &parts::Part| {
            part.ty != Type::PTR || self.has_our_pointers() || self.pointer_slots.contains(&address)
        };
        (parts.len() == stored.len() + results.len() && parts.iter().all(fits)).then_some(())?;
        if parts.is_empty() {
            return self.copy(&[], &[]);
        }
        for (index, part) in parts.iter().enumerate() {
            let at = self.moved(address, part.offset);
            match (is_load, inst.flags.has(Flags::VOLATILE)) {
                (true, false) => self.emit(Op::LoadBytes(part.ty), [at], &[results[index]]),
                (true, true) => self.emit(Op::VolatileLoad(part.ty), [at], &[results[index]]),
                (false, false) => self.emit(Op::StoreBytes(part.ty), [at, stored[index]], &[]),
                (false, true) => self.emit(Op::VolatileStore(part.ty), [at, stored[index]], &[]),
            };
        }
        Some(())
    }

    pub(super) fn has_our_pointers(&self) -> bool {
        self.context.layout.pointer_size == Type::PTR.size()
    }

    pub(super) fn moved(&mut self, address: Operand, by: u64) -> Operand {
        match address {
            _ if by == 0 => address,
            Operand::Address(item, offset) => Operand::Address(item, offset.wrapping_add(by as i64)),
            _ => self.compute(Op::Offset, &[address, bytes(by)], Type::PTR),
        }
    }

    pub(super) fn offset(&mut self, inst: &Instruction, args: &[Operand], results: &[Value]) -> Option<()> {
        let steps = self.context.steps(inst).filter(|_| args.len() == inst.operands.len())?;
        let mut terms = Operands::from([args[0]]);
        for &(position, stride) in &steps.scaled {
            terms.extend([self.widen(Op::Cast, args[position]), bytes(stride)]);
        }
        match steps.scaled.last() {
            Some((_, 1)) if steps.bytes == 0 => _ = terms.pop(),
            Some(_) if steps.bytes == 0 => {}
            _ => terms.push(bytes(steps.bytes)),
        }
        self.emit(Op::Offset, terms, results);
        Some(())
    }
}
