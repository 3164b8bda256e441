//! The intrinsics that are hints, plain arithmetic or the handling of `...`. The others stay calls.

use super::constants::global_behind;
use super::statics::relative_table;
use super::*;

/// They tell the optimiser or a debugger something, and compute nothing.
const HINTS: &str = "dbg lifetime assume prefetch donothing sideeffect va_end fake pseudoprobe";

/// They compute their result from their operands alone.
const PURE: &str = "bitreverse bswap ceil copysign cos ctlz ctpop cttz exp exp2 fabs floor fma fshl fshr log log10 log2 \
    maxnum minnum pow powi rint round sadd scmp sin smul sqrt ssub trunc uadd ucmp umul usub";

fn is_among(list: &str, intrinsic: &str) -> bool {
    list.split(' ').any(|listed| listed == family(intrinsic))
}

/// `memcpy` for `memcpy.p0.p0.i64`
fn family(intrinsic: &str) -> &str {
    intrinsic.split('.').next().unwrap_or(intrinsic)
}

/// Those of a function whose declaration was not copied, and those of its parameters.
pub fn attributes(function: &str) -> (Flags, Flags) {
    let returns = Flags::WILLRETURN | Flags::NOUNWIND;
    match function.strip_prefix("llvm.") {
        Some(name) if is_among("memcpy memmove memset", name) => {
            (returns | Flags::ONLY_ARGUMENTS, Flags::NOCAPTURE)
        }
        Some(name) if is_among(PURE, name) => (returns | Flags::NO_ACCESS, Flags::default()),
        _ => Default::default(),
    }
}

/// How a target's `va_list` is filled so that `va_arg` finds every argument on the stack.
struct ListShape {
    size: u64,
    /// Where it points to the next argument on the stack.
    next: u64,
    /// The counts that say that no register is left, and where they are.
    counts: &'static [(u64, i64)],
}

impl ListShape {
    fn of(triple: Option<&str>) -> Self {
        match triple.unwrap_or("x86_64") {
            triple if triple.contains("windows") => Self { size: 8, next: 0, counts: &[] },
            triple if triple.starts_with("x86_64") => {
                Self { size: 24, next: 8, counts: &[(0, 48), (4, 304)] }
            }
            triple if triple.starts_with("aarch64") && !triple.contains("apple") => {
                Self { size: 32, next: 0, counts: &[(24, 0), (28, 0)] }
            }
            _ => Self { size: 8, next: 0, counts: &[] },
        }
    }
}

impl<'u, 's> Body<'_, 'u, 's> {
    /// `name` is without its `llvm.`.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        inst: &'u Instruction<'s>,
        results: &[Value],
    ) -> Option<()> {
        if is_among(HINTS, name)
            || name.starts_with("experimental.noalias")
            || name.starts_with("var.annotation")
        {
            return self.copy(&[], results);
        }
        let mut types = inst.operands.iter().map(|arg| arg.ty).chain([inst.ty]);
        let is_lowered =
            "expect threadlocal fmuladd smax smin umax umin abs is objectsize load va_start va_copy";
        if !is_among(is_lowered, name)
            || !types.all(|ty| self.parts(ty).iter().all(|part| part.ty.is_storable()))
        {
            return None;
        }
        let args = self.operands(&inst.operands[1..]);
        let shape = ListShape::of(self.context.unit.triple);
        match (family(name), &args[..], results) {
            ("expect" | "threadlocal", &[value, ..], _) => self.copy(&[value], results)?,
            ("fmuladd", _, _) if args.len() == 3 * results.len() => {
                for (lane, &result) in results.iter().enumerate() {
                    let [a, b, c] = [0, 1, 2].map(|operand| args[operand * results.len() + lane]);
                    let product = self.compute(Op::Mul, &[a, b], self.type_of(a));
                    self.emit(Op::Add, [product, c], &[result]);
                }
            }
            (which @ ("smax" | "smin" | "umax" | "umin"), &[a, b], [_]) if self.type_of(a).is_int() => {
                let is_less =
                    self.compute(if which.starts_with('s') { Op::Lt } else { Op::Ult }, &[a, b], Type::BOOL);
                self.emit(
                    Op::Select,
                    if which.ends_with("min") { [is_less, a, b] } else { [is_less, b, a] },
                    results,
                );
            }
            ("abs", &[x, _], [_]) => {
                let ty = self.type_of(x);
                let is_negative = self.compute(Op::Lt, &[x, Const::zero(ty).into()], Type::BOOL);
                let negated = self.compute(Op::Neg, &[x], ty);
                self.emit(Op::Select, [is_negative, negated, x], results);
            }
            ("is", _, _) if name.starts_with("is.constant") => {
                self.copy(&[Const::bool(false).into()], results)?
            }
            // The size is unknown, and the second operand says whether the least or the most is wanted then.
            ("objectsize", &[_, Operand::Const(least), ..], &[size]) => {
                self.copy(&[Const::int(self.type_of(size.into()), least.bits as i64 - 1).into()], results)?;
            }
            ("load", &[table, position], [_]) => {
                relative_table(self.context.variables.get(global_behind(&inst.operands[1])?)?)?;
                let position = self.widen(Op::Cast, position);
                let entry = self.compute(Op::Offset, &[table, position, bytes(2)], Type::PTR);
                self.emit(Op::LoadBytes(Type::PTR), [entry], results);
            }
            ("va_start", &[list], []) if self.has_our_pointers() => self.start_arguments(list, &shape),
            ("va_copy", &[to, from], []) if self.has_our_pointers() => self.copy_bytes(to, from, shape.size),
            _ => return None,
        }
        Some(())
    }

    fn start_arguments(&mut self, list: Operand, shape: &ListShape) {
        for &(offset, count) in shape.counts {
            let at = self.moved(list, offset);
            self.emit(Op::StoreBytes(Type::I32), [at, Const::int(Type::I32, count).into()], &[]);
        }
        let (at, first) = (self.moved(list, shape.next), self.compute(Op::VarArgs, &[], Type::PTR));
        self.emit(Op::StoreBytes(Type::PTR), [at, first], &[]);
    }

    /// The `va_arg` instruction.
    pub(super) fn next_argument(&mut self, args: &[Operand], results: &[Value]) -> Option<()> {
        let (&[list], &[result], true) = (args, results, self.has_our_pointers()) else { return None };
        let at = self.moved(list, ListShape::of(self.context.unit.triple).next);
        let argument = self.compute(Op::LoadBytes(Type::PTR), &[at], Type::PTR);
        let next = self.moved(argument, 8);
        self.emit(Op::StoreBytes(Type::PTR), [at, next], &[]);
        self.emit(Op::LoadBytes(self.type_of(result.into())), [argument], results);
        Some(())
    }
}
