//! Integers of 65 to 127 bits, as a low word and the rest. C has no such type, but clang makes them for packed
//! bit-fields, and for the closed form of a sum.

use super::parts::Part;
use super::*;

const WORD: u32 = 64;

/// A low and a high `i64`.
type Pair = [Operand; 2];

pub fn wide_parts(ty: Ty) -> Option<Parts> {
    let Ty::Int(bits @ 65..128) = ty else { return None };
    Some(Parts::from([Part { ty: Type::I64, offset: 0 }, Part { ty: Type::int(bits - WORD)?, offset: 8 }]))
}

/// The parts of a literal, from its bytes in memory.
pub fn wide_literal(ty: Ty, bytes: &[u8]) -> Option<impl Iterator<Item = Operand>> {
    let number = bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte));
    let part = move |part: Part| Const::int(part.ty, (number >> (8 * part.offset)) as i64).into();
    Some(wide_parts(ty)?.into_iter().map(part))
}

impl Instruction<'_> {
    pub(super) fn is_wide(&self) -> bool {
        self.operands.iter().map(|operand| operand.ty).chain([self.ty]).any(|ty| wide_parts(ty).is_some())
    }
}

impl Body<'_, '_, '_> {
    pub(super) fn wide(&mut self, inst: &Instruction, args: &[Operand], results: &[Value]) -> Option<()> {
        let is_signed = matches!(inst.word, "sext" | "ashr") || inst.variant.starts_with('s');
        let is_number = |ty: Ty| matches!(ty, Ty::Int(2..));
        let gives_number = inst.word == "icmp" || is_number(inst.ty);
        (gives_number && inst.operands.iter().all(|operand| is_number(operand.ty))).then_some(())?;
        let pair = match (inst.word, args) {
            ("zext" | "sext" | "trunc", _) => self.extended(args, is_signed),
            ("icmp", [_, _, _, _]) => return self.compare_pairs(inst.variant, args, results),
            ("shl" | "lshr" | "ashr", [_, _, by, _]) => {
                let by = u32::try_from(by.constant()?.bits).ok().filter(|&by| by < 2 * WORD)?;
                let pair = self.extended(&args[..2], is_signed);
                self.shifted(inst.word, pair, by)
            }
            ("add" | "sub" | "mul" | "and" | "or" | "xor", [_, _, _, _]) => {
                let [a, b] = [&args[..2], &args[2..]].map(|parts| self.extended(parts, false));
                self.combined(Op::named(inst.word)?, a, b)
            }
            _ => return None,
        };
        for (word, &result) in pair.into_iter().zip(results) {
            let op = if self.type_of(result.into()) == Type::I64 { Op::Copy } else { Op::Cast };
            self.emit(op, [word], &[result]);
        }
        Some(())
    }

    fn word(&mut self, op: Op, a: Operand, b: Operand) -> Operand {
        self.compute(op, &[a, b], Type::I64)
    }

    /// 1 or 0.
    fn is_below(&mut self, a: Operand, b: Operand) -> Operand {
        let below = self.compute(Op::Ult, &[a, b], Type::BOOL);
        self.compute(Op::Cast, &[below], Type::I64)
    }

    /// What lies above the word.
    fn filling(&mut self, word: Operand, is_signed: bool) -> Operand {
        if is_signed { self.word(Op::Shr, word, bytes(63)) } else { bytes(0) }
    }

    /// Of one part or two.
    fn extended(&mut self, parts: &[Operand], is_signed: bool) -> Pair {
        let top = self.widen(if is_signed { Op::Cast } else { Op::Ucast }, parts[parts.len() - 1]);
        if let [low, _] = *parts { [low, top] } else { [top, self.filling(top, is_signed)] }
    }

    fn shifted(&mut self, word: &str, [low, high]: Pair, by: u32) -> Pair {
        let right = if word == "ashr" { Op::Shr } else { Op::Ushr };
        let [within, across] = [by % WORD, WORD - by % WORD].map(|count| bytes(count.into()));
        match (word, by) {
            (_, 0) => [low, high],
            ("shl", WORD..) => [bytes(0), self.word(Op::Shl, low, within)],
            (_, WORD..) => [self.word(right, high, within), self.filling(high, word == "ashr")],
            ("shl", _) => {
                let (kept, crossed) = (self.word(Op::Shl, high, within), self.word(Op::Ushr, low, across));
                [self.word(Op::Shl, low, within), self.word(Op::Or, kept, crossed)]
            }
            _ => {
                let (kept, crossed) = (self.word(Op::Ushr, low, within), self.word(Op::Shl, high, across));
                [self.word(Op::Or, kept, crossed), self.word(right, high, within)]
            }
        }
    }

    fn combined(&mut self, op: Op, [a, a_high]: Pair, [b, b_high]: Pair) -> Pair {
        let low = self.word(op, a, b);
        let (high, carried) = match op {
            Op::Add => (self.word(op, a_high, b_high), self.is_below(low, a)),
            Op::Sub => (self.word(op, a_high, b_high), self.is_below(a, b)),
            Op::Mul => {
                let (first, second) = (self.word(op, a, b_high), self.word(op, a_high, b));
                (self.word(Op::Add, first, second), self.high_product(a, b))
            }
            _ => return [low, self.word(op, a_high, b_high)],
        };
        [low, self.word(if op == Op::Sub { op } else { Op::Add }, high, carried)]
    }

    /// Long multiplication, with digits of 32 bits.
    fn high_product(&mut self, a: Operand, b: Operand) -> Operand {
        let [[a0, a1], [b0, b1]] = [a, b].map(|word| self.digits(word));
        let [lowest, left, right, highest] =
            [(a0, b0), (a1, b0), (a0, b1), (a1, b1)].map(|(a, b)| self.word(Op::Mul, a, b));
        let carry = self.word(Op::Ushr, lowest, bytes(32));
        let left = self.word(Op::Add, left, carry);
        let [middle, left_carry] = self.digits(left);
        let middle = self.word(Op::Add, middle, right);
        let carry = self.word(Op::Ushr, middle, bytes(32));
        let carries = self.word(Op::Add, left_carry, carry);
        self.word(Op::Add, highest, carries)
    }

    fn digits(&mut self, word: Operand) -> [Operand; 2] {
        [self.word(Op::And, word, bytes(u32::MAX.into())), self.word(Op::Ushr, word, bytes(32))]
    }

    /// The high parts decide, unless they are equal.
    fn compare_pairs(&mut self, predicate: &str, args: &[Operand], results: &[Value]) -> Option<()> {
        let [by_low, by_high] = [(); 2].map(|()| self.temporary(Type::BOOL));
        self.on_integers(&predicate.replace('s', "u"), args[0], args[2], by_low);
        self.on_integers(predicate, args[1], args[3], by_high);
        let is_tie = self.compute(Op::Eq, &[args[1], args[3]], Type::BOOL);
        self.emit(Op::Select, [is_tie, by_low.into(), by_high.into()], results);
        Some(())
    }
}
