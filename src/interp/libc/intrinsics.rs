//! LLVM's intrinsics on integers, which come in every width.

use super::{Call, Function};
use crate::interp::{Trap, Trapped};
use crate::ir::Const;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "ctpop" => |c| Ok(c.unsigned(0).count_ones().into()),
        "ctlz" => |c| Ok((c.unsigned(0).leading_zeros() + c.ty.bits() - 128).into()),
        "cttz" => |c| Ok(c.unsigned(0).trailing_zeros().min(c.ty.bits()).into()),
        "bswap" => |c| Ok(c.arg(0).swap_bytes() >> (64 - c.ty.bits())),
        "bitreverse" => |c| Ok(c.arg(0).reverse_bits() >> (64 - c.ty.bits())),
        "fshl" => |c| Ok(c.funnel(|by, width| width - by)),
        "fshr" => |c| Ok(c.funnel(|by, _| by)),
        "scmp" => |c| Ok(c.signed(0).cmp(&c.signed(1)) as i64 as u64),
        "ucmp" => |c| Ok(c.unsigned(0).cmp(&c.unsigned(1)) as i64 as u64),
        "sadd.with.overflow" => |c| c.checked(true, c.signed(0) + c.signed(1)),
        "ssub.with.overflow" => |c| c.checked(true, c.signed(0) - c.signed(1)),
        "smul.with.overflow" => |c| c.checked(true, c.signed(0) * c.signed(1)),
        "uadd.with.overflow" => |c| c.checked(false, c.unsigned(0) + c.unsigned(1)),
        "usub.with.overflow" => |c| c.checked(false, c.unsigned(0) - c.unsigned(1)),
        "umul.with.overflow" => |c| c.checked(false, c.unsigned(0).wrapping_mul(c.unsigned(1))),
        "sadd.sat" => |c| Ok(c.saturated(true, c.signed(0) + c.signed(1)) as u64),
        "ssub.sat" => |c| Ok(c.saturated(true, c.signed(0) - c.signed(1)) as u64),
        "uadd.sat" => |c| Ok(c.saturated(false, c.unsigned(0) + c.unsigned(1)) as u64),
        "usub.sat" => |c| Ok(c.saturated(false, c.unsigned(0) - c.unsigned(1)) as u64),
        "ptrmask" => |c| Ok(c.arg(0) & c.arg(1)),
        "trap" | "debugtrap" | "ubsantrap" => |_| Err(Trap::fault("the program reached a trap")),
        "prefetch" => |_| Ok(0),
        _ => return None,
    })
}

impl Call<'_, '_> {
    fn signed(&self, index: usize) -> i128 {
        (self.arg(index) as i64).into()
    }

    fn unsigned(&self, index: usize) -> i128 {
        u64::from_le_bytes(Const { ty: self.ty, bits: self.arg(index) }.to_bytes()).into()
    }

    /// Joins the first two operands, and shifts that right by what follows from the third and the width.
    fn funnel(&self, shift: fn(u32, u32) -> u32) -> u64 {
        let width = self.ty.bits();
        ((self.unsigned(0) << width | self.unsigned(1))
            >> shift((self.unsigned(2) % i128::from(width)) as u32, width)) as u64
    }

    fn saturated(&self, signed: bool, exact: i128) -> i128 {
        let values = 1 << self.ty.bits();
        let lowest = if signed { -values / 2 } else { 0 };
        exact.clamp(lowest, lowest + values - 1)
    }

    fn checked(&mut self, signed: bool, exact: i128) -> Trapped<u64> {
        self.second_result = (self.saturated(signed, exact) != exact).into();
        Ok(exact as u64)
    }
}
