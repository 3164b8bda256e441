//! The verifier's rules for exceptions, effects and the runtime of converted code.

use super::{Checked, Verifier, require};
use crate::ir::*;

impl Verifier<'_> {
    pub(super) fn control_operands(&self, inst: &InstData) -> Checked {
        let (module, types, span) = (self.module, &self.module.types, inst.span);
        let (op, name) = (inst.op.inner(), inst.op.inner().name());
        if let Some(target) = op.target() {
            let wanted = matches!(op, Op::Perform(_) | Op::Clause(_) | Op::Capture(_));
            require(wanted == (module[target].role == Role::Effect), span, || {
                match module.func_name(target) {
                    name if wanted => format!("`{name}` is not an effect"),
                    name => format!("`{name}` is an effect, so it is performed: `perform {name}(…)`"),
                }
            })?;
        }
        let assigns_var = inst.op.is_try() && inst.results.iter().any(|&result| self.func.is_var(result));
        require(!assigns_var, span, || "a `try` cannot assign a var".into()).map_err(|error| {
            error.help("give the result a name of its own, and copy it in the next block")
        })?;

        let ty = |index: usize| inst.args.get(index).map_or(Type::UNKNOWN, |&arg| self.func.type_of(arg));
        let signature = |index: usize| types.signature(ty(index));
        let is =
            |index: usize, params: &[Type], results: &[Type]| signature(index) == Some((params, results));
        let clauses_from = |first: usize, gives: Type| {
            (first..inst.args.len()).all(|index| types[ty(index)] == TypeData::Clause(gives))
        };
        let exception = types.exception().unwrap_or(Type::UNKNOWN);
        let (holds, wanted) = match op {
            Op::Handle => (
                matches!((signature(0), signature(1)), (Some(([], [value])), Some(([taken], &[gives])))
                    if value == taken && is(2, &[exception], &[gives]) && clauses_from(3, gives)),
                "closures `fn() -> A`, `fn(A) -> R` and `fn(Exn) -> R`, and then clauses that give `R`",
            ),
            Op::Clause(effect) => (
                self.is_clause(effect, ty(0)),
                "a closure of the effect's parameters and a `cont<A, R>` that gives `R`, where the effect gives `A`",
            ),
            Op::Resume | Op::Discontinue => (types.continuation(ty(0)).is_some(), "a continuation first"),
            Op::Reinstate => (
                types.continuation(ty(0)).is_some_and(|(_, gives)| is(1, &[gives], &[])),
                "a `cont<A, R>` and a `fn(R)`",
            ),
            Op::Capture(effect) => {
                (is(module[effect].params.len(), &module[effect].results, &[]), "a continuation last")
            }
            Op::Enter => (
                matches!(signature(0), Some((&[gives], [])) if clauses_from(1, gives)),
                "a `fn(R)`, and then clauses that give `R`",
            ),
            Op::PushTrap => (is(0, &[exception], &[]), "a `fn(Exn)`"),
            Op::Callback => (
                matches!(signature(1), Some((_, []))) && is(0, &[ty(1)], &[]),
                "a closure that takes a continuation, and that continuation",
            ),
            Op::Call(_) | Op::Apply if matches!(inst.op, Op::Checked(_)) => (
                module.call_results(self.func, inst).is_none_or(|results| results.is_empty()),
                "no result when it is `checked`",
            ),
            _ => return Ok(()),
        };
        require(holds, span, || format!("`{name}` takes {wanted}"))
    }

    /// After `cps` the closure takes one more continuation, and gives nothing.
    fn is_clause(&self, effect: Func, closure: Type) -> bool {
        let (types, payload) = (&self.module.types, self.module[effect].params.len());
        let Some(((params, results), (takes, gives))) =
            types.signature(closure).zip(self.module.clause_continuation(effect, closure))
        else {
            return false;
        };
        let answers = match (&params[payload + 1..], results) {
            ([], &[result]) => result == gives,
            (&[onward], []) => types.signature(onward) == Some((&[gives], &[])),
            _ => false,
        };
        answers
            && self.module[effect].results == [takes]
            && self.module[effect].param_types().eq(params[..payload].iter().copied())
    }
}
