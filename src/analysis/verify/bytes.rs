//! The verifier's rules for byte memory, addresses and calls through them.

use super::{Checked, Verifier, require};
use crate::ir::*;

impl Verifier<'_> {
    pub(super) fn byte_operands(&self, inst: &InstData) -> Checked {
        let (module, name, span) = (self.module, inst.op.name(), inst.span);
        for item in inst.addressed() {
            require(module[item].is_public() && !module[item].removed, span, || {
                format!("`{}` is gone, or is not known to have its address taken", module.func_name(item))
            })?;
        }
        if let Some(target) = inst.op.target() {
            let named = || module.func_name(target);
            require(module[target].role != Role::Static, span, || format!("`{}` is a static", named()))
                .map_err(|error| {
                    error.help(format!("`@{}` is its address; use `load` and `store`", named()))
                })?;
            require(
                !module[target].variadic
                    || (inst.op.inner() == Op::Call(target) && !matches!(inst.op, Op::Checked(_))),
                span,
                || format!("`{}` is variadic, so it can only be called", named()),
            )?;
        }
        let passed = match inst.op.inner() {
            Op::CallPtr | Op::Offset if inst.args.is_empty() => {
                return Err(Diagnostic::new(span, format!("`{name}` takes a `ptr` first")));
            }
            Op::VarArgs => {
                return require(self.func.variadic, span, || {
                    "only a function with `...` has `varargs`".into()
                });
            }
            op if let Some(ty) = op.byte_access() => {
                return require(ty.is_storable(), span, || format!("bytes cannot hold {}", self.ty(ty)));
            }
            Op::CallPtr | Op::Opaque(_) => &inst.args[..],
            Op::Call(callee) if module[callee].variadic => &inst.args[module[callee].params.len()..],
            _ => return Ok(()),
        };
        // The collector could not follow these.
        let results = inst.results.iter().filter(|_| inst.op.is_blind_call()).map(|&result| result.into());
        let types = passed.iter().copied().chain(results).map(|operand| self.func.type_of(operand));
        types.into_iter().try_for_each(|ty| {
            require(ty.is_storable() || matches!(module.types[ty], TypeData::Opaque(_)), span, || {
                format!("this `{name}` can pass numbers, bools and addresses, but not {}", self.ty(ty))
            })
        })
    }
}
