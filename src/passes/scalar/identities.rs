//! Algebraic identities, each with the words that justify it.

use crate::ir::*;

pub enum Law {
    Holds(Operand, &'static str),
    FailsOnFloats(&'static str),
    /// It holds unless this instruction overflows.
    FailsOnWrapping(Inst),
}

use Law::*;

/// For a repeatable instruction with one result.
pub fn law_for(func: &Function, inst: &InstData) -> Option<Law> {
    match (inst.op, &*inst.args) {
        (Op::Select, &[_, a, b]) if a == b => Some(Holds(a, "both choices are the same")),
        (Op::Select, &[test, a, b]) => Some(match func.constant(test)?.bits {
            0 => Holds(b, "its condition is false"),
            _ => Holds(a, "its condition is true"),
        }),
        (op @ (Op::Cast | Op::Ucast | Op::Bitcast), &[x]) => {
            on_conversion(func, op, x, func[inst.results[0]].ty)
        }
        (Op::Offset, &[base, ..]) => {
            let is_zero = |factor| func.constant(factor).is_some_and(|factor| factor.bits == 0);
            let stays = inst.offset_terms().all(|(index, stride)| is_zero(index) || is_zero(stride));
            stays.then_some(Holds(base, "moving a pointer by 0 changes nothing"))
        }
        (op @ (Op::Not | Op::Neg), &[x]) => {
            let inner = &func[func.defining_inst(x.value()?)?];
            // A var may have changed since the inner operation read it.
            let undone =
                inner.op == op && func.var_in(inner.args[0]).is_none() && !func.type_of(x).is_float();
            undone.then(|| Holds(inner.args[0], "negating twice changes nothing"))
        }
        (Op::Field(_) | Op::At(_) | Op::Length, &[object, ..]) => {
            on_known_object(func, inst, func.definition(object)?)
        }
        (op, &[a, b]) if a == b => on_equal_operands(op, a, func.type_of(a)),
        (op, &[a, b]) => {
            let swapped =
                || with_constant(op.mirrored().filter(|&mirror| mirror == op)?, b, func.constant(a)?);
            let law = func.constant(b).and_then(|constant| with_constant(op, a, constant)).or_else(swapped);
            law.or_else(|| unless_wrapping(func, op, a, b))
        }
        _ => None,
    }
}

fn on_conversion(func: &Function, op: Op, x: Operand, to: Type) -> Option<Law> {
    let from = func.type_of(x);
    if from == to && !from.is_float() {
        return Some(Holds(x, "that already has this type"));
    }
    let inner = func.definition(x)?;
    // A var may have changed since the inner operation read it.
    let original =
        *inner.args.first().filter(|&&arg| func.type_of(arg) == to && func.var_in(arg).is_none())?;
    let is_undone = match (inner.op, op) {
        // An `f32` does not keep the bits of a NaN.
        (Op::Bitcast, Op::Bitcast) => from != Type::F32,
        (Op::Cast | Op::Ucast, Op::Cast | Op::Ucast) => {
            from.is_int() && (to.is_int() || to == Type::BOOL) && from.bits() >= to.bits()
        }
        _ => false,
    };
    is_undone.then_some(Holds(original, "the second conversion undoes the first, which lost no bit"))
}

/// The instruction is repeatable, so what it reads is immutable.
fn on_known_object(func: &Function, read: &InstData, made: &InstData) -> Option<Law> {
    let (held, why) = match (read.op, made.op) {
        (Op::Field(member), Op::Tuple(_) | Op::Construct(_)) if member.ctor() == made.op.ctor() => {
            (made.args[member.index()], "the object was built with that, and the field is immutable")
        }
        (Op::At(field), Op::VectorOf(width)) => {
            let element =
                made.args.chunks(width.into()).nth(func.constant(read.args[1])?.bits.try_into().ok()?)?;
            (element[usize::from(field)], "the vector was built with that")
        }
        (Op::Length, Op::Array) => (made.args[0], "the array was made with that length"),
        (Op::Length, Op::ArrayOf(width) | Op::VectorOf(width)) => (
            Const::int(Type::I64, (made.args.len() / usize::from(width)) as i64).into(),
            "that many elements are listed",
        ),
        _ => return None,
    };
    // A var may have changed since the object was built.
    func.var_in(held).is_none().then_some(Holds(held, why))
}

/// `x + 1 > x` and `x * k / k`, which C compilers simplify for signed integers.
fn unless_wrapping(func: &Function, op: Op, a: Operand, b: Operand) -> Option<Law> {
    let made = |operand: Operand, by: Op, from: Operand| {
        let inner = func.defining_inst(operand.value()?).filter(|&inner| func[inner].op == by)?;
        let other = func[inner].args[1 - func[inner].args.iter().position(|&arg| arg == from)?];
        (by == Op::Mul || func.constant(other).is_some()).then_some(inner)
    };
    let inner = match op {
        _ if !func.type_of(a).is_int() || func.var_in(a).or(func.var_in(b)).is_some() => None,
        Op::Div | Op::Udiv | Op::Rem | Op::Urem => made(a, Op::Mul, b),
        _ if op.mirrored().is_some_and(|mirror| mirror != op) => made(a, Op::Add, b).or(made(b, Op::Add, a)),
        _ => None,
    };
    inner.map(FailsOnWrapping)
}

fn on_equal_operands(op: Op, x: Operand, ty: Type) -> Option<Law> {
    let zero = Const::int(ty, 0).into();
    Some(match op {
        Op::Sub if ty.is_float() => FailsOnFloats("infinity minus itself is NaN"),
        Op::Eq | Op::Ne | Op::Le | Op::Ge if ty.is_float() => FailsOnFloats("NaN does not equal itself"),
        Op::Sub => Holds(zero, "anything minus itself is 0"),
        Op::Xor => Holds(zero, "no bit differs from itself"),
        Op::And | Op::Or => Holds(x, "combining a value with itself changes nothing"),
        Op::Eq | Op::Le | Op::Ge | Op::Ule | Op::Uge => {
            Holds(Const::bool(true).into(), "a value equals itself")
        }
        Op::Ne => Holds(Const::bool(false).into(), "a value equals itself"),
        Op::Lt | Op::Gt | Op::Ult | Op::Ugt => Holds(Const::bool(false).into(), "no value exceeds itself"),
        _ => return None,
    })
}

/// `op(x, constant)`.
fn with_constant(op: Op, x: Operand, constant: Const) -> Option<Law> {
    let ty = constant.ty;
    if ty.is_float() {
        return match (op, constant.bits) {
            (Op::Add, 0) => Some(FailsOnFloats("-0.0 + 0.0 is 0.0, not -0.0")),
            (Op::Mul, 0) => Some(FailsOnFloats("infinity times 0.0 is NaN")),
            _ => None,
        };
    }
    let (same, is_bool) = (constant.into(), ty == Type::BOOL);
    Some(match (op, constant.bits as i64) {
        (Op::And, 1) if is_bool => Holds(x, "`and` with true changes nothing"),
        (Op::And, 0) if is_bool => Holds(same, "`and` with false is always false"),
        (Op::Or, 1) if is_bool => Holds(same, "`or` with true is always true"),
        (Op::Or | Op::Xor, 0) if is_bool => Holds(x, "combining with false in this way changes nothing"),
        (Op::Eq, 1) | (Op::Ne, 0) if is_bool => Holds(x, "this comparison gives back the bool that it tests"),
        (Op::Add, 0) => Holds(x, "adding 0 changes nothing"),
        (Op::Sub, 0) => Holds(x, "subtracting 0 changes nothing"),
        (Op::PtrAdd, 0) => Holds(x, "moving a pointer by 0 changes nothing"),
        (Op::Mul, 1) => Holds(x, "multiplying by 1 changes nothing"),
        (Op::Mul, 0) => Holds(same, "anything times 0 is 0"),
        (Op::Div | Op::Udiv, 1) => Holds(x, "dividing by 1 changes nothing"),
        (Op::Rem | Op::Urem, 1) => Holds(Const::int(ty, 0).into(), "dividing by 1 leaves no remainder"),
        (Op::Shl | Op::Shr | Op::Ushr, 0) => Holds(x, "shifting by 0 changes nothing"),
        (Op::Or | Op::Xor, 0) => Holds(x, "0 has no bit to contribute"),
        (Op::And, 0) => Holds(same, "`and` with 0 clears every bit"),
        (Op::And, -1) => Holds(x, "`and` with -1 keeps every bit"),
        (Op::Or, -1) => Holds(same, "`or` with -1 sets every bit"),
        _ => return None,
    })
}
