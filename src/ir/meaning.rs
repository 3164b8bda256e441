//! What each scalar operation computes. Constant folding and the interpreter both call this.

use std::fmt::{self, Display};

use super::{Const, Op, Type, Typing};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArithmeticFault {
    DivisionByZero,
    NoSuchChar(i64),
}

impl Display for ArithmeticFault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::DivisionByZero => out.write_str("division by zero"),
            Self::NoSuchChar(code) => write!(out, "no char has the code {code}"),
        }
    }
}

impl Op {
    /// Whether [`evaluate`] gives its meaning.
    pub fn is_scalar(self) -> bool {
        matches!(
            self.info().typing,
            Typing::Unary(_) | Typing::Binary(_) | Typing::Compare(_) | Typing::Convert(_)
        )
    }

    /// A scalar operation on one or two constants.
    pub fn apply(self, args: &[Const], to: Type) -> Result<Const, ArithmeticFault> {
        let second = args.get(1).map_or(0, |second| second.bits);
        evaluate(self, args[0].ty, to, args[0].bits, second).map(|bits| Const { ty: to, bits })
    }
}

/// The result, of type `to`, of a unary, binary, comparing or converting operation on operands of type `ty`.
/// It is inlined so that a caller who fixes the operation and the types gets just that case.
#[inline(always)]
pub fn evaluate(op: Op, ty: Type, to: Type, a: u64, b: u64) -> Result<u64, ArithmeticFault> {
    match op {
        Op::Copy | Op::Set | Op::Get => Ok(a),
        Op::Cast | Op::Ucast => convert(op == Op::Cast, ty, to, a),
        Op::Bitcast => Ok(reinterpret(ty, to, a)),
        _ if ty.is_float() => Ok(on_floats(op, ty, f64::from_bits(a), f64::from_bits(b))),
        _ => on_ints(op, ty, a as i64, b as i64),
    }
}

#[inline(always)]
pub(super) fn unsigned(ty: Type, number: i64) -> u64 {
    number as u64 & (u64::MAX >> (64 - ty.bits()))
}

#[inline(always)]
fn on_ints(op: Op, ty: Type, a: i64, b: i64) -> Result<u64, ArithmeticFault> {
    let (ua, ub) = (unsigned(ty, a), unsigned(ty, b));
    let shift = ub % u64::from(ty.bits());
    let number = match op {
        Op::Div | Op::Rem | Op::Udiv | Op::Urem if b == 0 => return Err(ArithmeticFault::DivisionByZero),
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::Div => a.wrapping_div(b),
        Op::Rem => a.wrapping_rem(b),
        Op::Udiv => (ua / ub) as i64,
        Op::Urem => (ua % ub) as i64,
        Op::Neg => a.wrapping_neg(),
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Not => !a,
        Op::Shl => a << shift,
        Op::Shr => a >> shift,
        Op::Ushr => (ua >> shift) as i64,
        Op::Ult | Op::Ule | Op::Ugt | Op::Uge => return Ok(compare(op, ua, ub)),
        _ => return Ok(compare(op, a, b)),
    };
    Ok(Const::int(ty, number).bits)
}

#[inline(always)]
fn on_floats(op: Op, ty: Type, a: f64, b: f64) -> u64 {
    // Working in f64 and rounding afterwards is exact for these operations on f32.
    let number = match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div => a / b,
        Op::Rem => a % b,
        Op::Neg => -a,
        _ => return compare(op, a, b),
    };
    Const::float(ty, number).bits
}

#[inline(always)]
fn compare<T: PartialOrd>(op: Op, a: T, b: T) -> u64 {
    u64::from(match op {
        Op::Eq | Op::Equal | Op::Same => a == b,
        Op::Ne => a != b,
        Op::Lt | Op::Ult => a < b,
        Op::Le | Op::Ule => a <= b,
        Op::Gt | Op::Ugt => a > b,
        Op::Ge | Op::Uge => a >= b,
        _ => unreachable!("`{}` is no scalar operation", op.name()),
    })
}

fn convert(signed: bool, from: Type, to: Type, bits: u64) -> Result<u64, ArithmeticFault> {
    let float = f64::from_bits(bits);
    let whole = match from.is_float() {
        true if to.is_float() => return Ok(Const::float(to, float).bits),
        true if to == Type::BOOL => return Ok(u64::from(float != 0.0)),
        true => saturate(float, to, signed),
        false if signed => i128::from(bits as i64),
        false => i128::from(unsigned(from, bits as i64)),
    };
    let constant = match to {
        Type::BOOL => Const::bool(whole != 0),
        Type::F32 => Const::float(to, f64::from(whole as f32)),
        Type::F64 => Const::float(to, whole as f64),
        Type::CHAR => Const::char(
            u32::try_from(whole)
                .ok()
                .and_then(char::from_u32)
                .ok_or(ArithmeticFault::NoSuchChar(whole as i64))?,
        ),
        _ => Const::int(to, whole as i64),
    };
    Ok(constant.bits)
}

fn saturate(float: f64, to: Type, signed: bool) -> i128 {
    let values = 1i128 << to.bits();
    let lowest = if signed { -values / 2 } else { 0 };
    (float as i128).clamp(lowest, lowest + values - 1)
}

#[inline(always)]
pub(super) fn reinterpret(from: Type, to: Type, bits: u64) -> u64 {
    let raw = if from == Type::F32 { narrowed(bits).into() } else { bits };
    match to {
        Type::F32 => widened(raw as u32),
        Type::F64 => raw,
        _ => Const::int(to, raw as i64).bits,
    }
}

/// How many more bits the fraction of an `f64` has than that of an `f32`.
const EXTRA_FRACTION: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;

/// The processor would change a NaN, so its sign and fraction are moved as bits.
#[inline(always)]
fn widened(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        float if float.is_nan() => {
            u64::from(bits >> 31) << 63 | f64::INFINITY.to_bits() | u64::from(bits) << EXTRA_FRACTION
        }
        float => f64::from(float).to_bits(),
    }
}

#[inline(always)]
fn narrowed(bits: u64) -> u32 {
    match f64::from_bits(bits) {
        float if float.is_nan() => {
            ((bits >> 63) as u32) << 31 | (bits >> EXTRA_FRACTION) as u32 & u32::MAX >> 1
        }
        float => (float as f32).to_bits(),
    }
}
