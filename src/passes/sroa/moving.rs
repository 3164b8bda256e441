//! Rewrites one access of the old slot as accesses of the new ones.

use super::accesses::integer_of;
use super::*;

/// Inserts instructions before the access.
pub struct Mover<'m, 'e> {
    pub edit: &'m mut Rewrite<'e>,
    pub access: &'m Access,
}

impl Mover<'_, '_> {
    /// `parts` are those that the access covers, each with its new slot.
    pub fn run(&mut self, parts: &[(&Part, Value)]) {
        let Access { inst, kind, .. } = *self.access;
        let args = self.edit.func()[inst].args.clone();
        match kind {
            Kind::Load(ty) => {
                let joined = self.join(parts);
                let loaded = self.convert(joined, ty);
                self.edit.update(inst, |load| (load.op, load.args[0]) = (Op::Copy, loaded));
                return;
            }
            Kind::Store(_) => self.scatter(args[1], parts),
            Kind::Fill(byte) => parts.iter().for_each(|&(part, slot)| {
                self.store(
                    slot.into(),
                    Const::from_bytes(part.ty, &[byte; 8][..part.ty.size() as usize]).into(),
                );
            }),
            Kind::CopyIn | Kind::CopyOut => parts.iter().for_each(|&(part, slot)| {
                let other = self.beside(args[usize::from(kind == Kind::CopyIn)], part);
                let (from, to) =
                    if kind == Kind::CopyIn { (other, slot.into()) } else { (slot.into(), other) };
                let value = self.compute(Op::LoadBytes(part.ty), &[from], part.ty);
                self.store(to, value);
            }),
        }
        self.edit.remove(inst);
    }

    /// The parts as one little-endian number, or the only part as it is.
    fn join(&mut self, parts: &[(&Part, Value)]) -> Operand {
        let (whole, mut joined) = (self.whole(), None);
        for &(part, slot) in parts {
            let loaded = self.compute(Op::LoadBytes(part.ty), &[slot.into()], part.ty);
            if parts.len() == 1 {
                return loaded;
            }
            let widened = self.convert(loaded, whole);
            let placed = self.shift(Op::Shl, widened, part);
            joined = Some(joined.map_or(placed, |lower| self.compute(Op::Or, &[lower, placed], whole)));
        }
        joined.expect("a load covers a part")
    }

    fn scatter(&mut self, value: Operand, parts: &[(&Part, Value)]) {
        let value = if parts.len() == 1 { value } else { self.convert(value, self.whole()) };
        for &(part, slot) in parts {
            let lowered = self.shift(Op::Ushr, value, part);
            let piece = self.convert(lowered, part.ty);
            self.store(slot.into(), piece);
        }
    }

    fn whole(&self) -> Type {
        integer_of(self.access.bytes.end - self.access.bytes.start)
    }

    fn shift(&mut self, op: Op, value: Operand, part: &Part) -> Operand {
        match 8 * (part.bytes.start - self.access.bytes.start) {
            0 => value,
            bits => self.compute(op, &[value, Const::int(self.whole(), bits as i64).into()], self.whole()),
        }
    }

    /// The place of a part in the other operand of a `memcpy`.
    fn beside(&mut self, base: Operand, part: &Part) -> Operand {
        match (part.bytes.start - self.access.bytes.start, base) {
            (0, _) => base,
            (by, Operand::Address(item, offset)) => Operand::Address(item, offset.wrapping_add(by as i64)),
            (by, _) => self.compute(Op::Offset, &[base, Const::int(Type::I64, by as i64).into()], Type::PTR),
        }
    }

    /// What a store of the value to zeroed bytes, and a load of this type from there, would give.
    fn convert(&mut self, value: Operand, to: Type) -> Operand {
        let from = self.edit.func().type_of(value);
        let (op, ty) = match (from, to) {
            _ if from == to => return value,
            (Type::F32 | Type::F64, _) => (Op::Bitcast, integer_of(from.size())),
            (Type::BOOL | Type::PTR, _) => (Op::Cast, integer_of(from.size())),
            (_, Type::F32 | Type::F64) if from.bits() == to.bits() => (Op::Bitcast, to),
            (_, Type::F32 | Type::F64) => (Op::Ucast, integer_of(to.size())),
            (_, Type::BOOL) if from.bits() == 1 => (Op::Cast, to),
            (_, Type::BOOL) => (Op::Ucast, Type::int(1).expect("one bit is a width")),
            _ => (Op::Ucast, to),
        };
        let closer = self.compute(op, &[value], ty);
        self.convert(closer, to)
    }

    fn compute(&mut self, op: Op, args: &[Operand], ty: Type) -> Operand {
        self.edit.compute_before(self.access.inst, op, args.iter().copied(), ty)
    }

    fn store(&mut self, address: Operand, value: Operand) {
        let func = self.edit.func();
        let store =
            InstData::new(Op::StoreBytes(func.type_of(value)), [address, value], func[self.access.inst].span);
        self.edit.insert_before(self.access.inst, store);
    }
}
