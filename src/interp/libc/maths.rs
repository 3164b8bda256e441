//! `<math.h>`, and the intrinsics on floats. An `f32` is computed as an `f64` and then rounded.

use std::num::FpCategory;

use super::{Builtin, Call, Function};
use crate::interp::Trapped;
use crate::ir::{Const, Type};

pub fn find(name: &str) -> Option<Builtin> {
    Some(Builtin::Maths(match name {
        "sqrt" => |x, _| x.sqrt(),
        "cbrt" => |x, _| x.cbrt(),
        "fabs" => |x, _| x.abs(),
        "floor" => |x, _| x.floor(),
        "ceil" => |x, _| x.ceil(),
        "trunc" => |x, _| x.trunc(),
        "round" => |x, _| x.round(),
        "rint" | "nearbyint" | "roundeven" => |x, _| x.round_ties_even(),
        "sin" => |x, _| x.sin(),
        "cos" => |x, _| x.cos(),
        "tan" => |x, _| x.tan(),
        "asin" => |x, _| x.asin(),
        "acos" => |x, _| x.acos(),
        "atan" => |x, _| x.atan(),
        "sinh" => |x, _| x.sinh(),
        "cosh" => |x, _| x.cosh(),
        "tanh" => |x, _| x.tanh(),
        "asinh" => |x, _| x.asinh(),
        "acosh" => |x, _| x.acosh(),
        "atanh" => |x, _| x.atanh(),
        "exp" => |x, _| x.exp(),
        "exp2" => |x, _| 2f64.powf(x),
        "exp10" => |x, _| 10f64.powf(x),
        "expm1" => |x, _| x.exp_m1(),
        "log" => |x, _| x.ln(),
        "log2" => |x, _| x.log2(),
        "log10" => |x, _| x.log10(),
        "log1p" => |x, _| x.ln_1p(),
        "atan2" => f64::atan2,
        "pow" => f64::powf,
        "hypot" | "cabs" => f64::hypot,
        "fmod" => |x, y| x % y,
        "fdim" => |x, y| if x <= y { 0.0 } else { x - y },
        "fmin" | "minnum" => f64::min,
        "fmax" | "maxnum" => f64::max,
        "copysign" => f64::copysign,
        _ => return mixed(name).map(Builtin::Plain),
    }))
}

/// Those that take or give more than two floats and one.
fn mixed(name: &str) -> Option<Function> {
    Some(match name {
        "fma" => |c| Ok(c.float(0).mul_add(c.float(1), c.float(2)).to_bits()),
        "lround" | "llround" => |c| Ok(c.float(0).round() as i64 as u64),
        "lrint" | "llrint" => |c| Ok(c.float(0).round_ties_even() as i64 as u64),
        "powi" => |c| Ok(c.float(0).powi(c.arg(1) as i32).to_bits()),
        "ldexp" | "scalbn" => |c| Ok(scaled(c.float(0), c.arg(1) as i32).to_bits()),
        "frexp" => |c| {
            let number = c.float(0);
            // Subnormal numbers have no exponent of their own.
            let lift = if number.is_subnormal() { 64 } else { 0 };
            let biased = (scaled(number, lift).abs().to_bits() >> 52) as i32;
            let exponent = if number.is_finite() && number != 0.0 { biased - 1022 - lift } else { 0 };
            c.also_give(Const::int(Type::I32, exponent.into())).map(|()| scaled(number, -exponent).to_bits())
        },
        "modf" => |c| {
            let number = c.float(0);
            let fraction = if number.is_infinite() { 0.0 } else { number.fract() };
            c.also_give(Const::float(c.ty, number.trunc())).map(|()| fraction.copysign(number).to_bits())
        },
        // Complex division.
        "__divdc3" | "__divsc3" => |c| {
            let [a, b, x, y] = [0, 1, 2, 3].map(|index| c.float(index));
            c.second_result = ((b * x - a * y) / (x * x + y * y)).to_bits();
            Ok(((a * x + b * y) / (x * x + y * y)).to_bits())
        },
        "is.fpclass" => |c| Ok(c.arg(1) >> class(c.float(0), c.ty) & 1),
        _ => return None,
    })
}

/// In three steps, as a power of two may not be a float where the product is.
pub fn scaled(number: f64, exponent: i32) -> f64 {
    let (exponent, power) =
        (exponent.clamp(-3000, 3000), |exponent: i32| f64::from_bits(((exponent + 1023) as u64) << 52));
    number * power(exponent / 3) * power(exponent / 3) * power(exponent - exponent / 3 * 2)
}

/// Its bit in the mask of `llvm.is.fpclass`: two for NaN, and then from minus to plus infinity.
fn class(number: f64, ty: Type) -> u32 {
    let from_zero = match if ty == Type::F32 { (number as f32).classify() } else { number.classify() } {
        FpCategory::Nan => return 1,
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    if number.is_sign_negative() { 5 - from_zero } else { 6 + from_zero }
}

impl Call<'_, '_> {
    /// C's function stores it through its second argument, and the intrinsic returns it.
    fn also_give(&mut self, value: Const) -> Trapped<()> {
        self.second_result = value.bits;
        self.args.get(1).map_or(Ok(()), |&to| self.bytes.store(value.ty, to, value.bits))
    }
}
