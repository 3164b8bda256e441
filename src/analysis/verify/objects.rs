//! The verifier's rules for objects, closures and globals.

use rustc_hash::FxHashSet;

use super::{Checked, Verifier, require};
use crate::ir::*;
use crate::words::{count, list};

impl Verifier<'_> {
    pub(super) fn object_operands(&self, inst: &InstData) -> Checked {
        self.names_what_exists(inst)?;
        let (types, name, span) = (&self.module.types, inst.op.name(), inst.span);
        let width = |fields: usize| {
            require((1..=MOST_FIELDS).contains(&fields), span, || {
                format!("`{name}` takes 1 to {MOST_FIELDS} fields, not {fields}")
            })
        };
        match inst.op {
            Op::Tuple(_) => width(inst.args.len())?,
            Op::Array => width(inst.args.len().saturating_sub(1)).map_err(|error| {
                error.help("give the length, then a first value for each field: `array(n, 0)`")
            })?,
            Op::ArrayOf(fields) | Op::VectorOf(fields) => {
                let whole = !inst.args.is_empty() && inst.args.len().is_multiple_of(fields.into());
                require(whole, span, || {
                    format!("`{name}` takes one or more elements of {}", count(fields.into(), "field"))
                })?;
            }
            _ => {}
        }
        let Some(&first) = inst.args.first() else { return Ok(()) };
        let ty = self.func.type_of(first);
        let takes = |holds: bool, wanted: &str| {
            require(holds, span, || {
                format!("`{name}` takes {wanted}, but {} is {}", self.operand(first), self.ty(ty))
            })
        };
        let is_array = matches!(types[ty], TypeData::Array(_));
        match inst.op.inner() {
            Op::Field(member) | Op::SetField(member) => {
                let hint = |error: Diagnostic| {
                    error.help("for a datatype, name the constructor: `field<Cons, 0>(xs)`")
                };
                takes(member.ctor().is_some() || types.tuple_fields(ty).is_some(), "a tuple")
                    .map_err(hint)?;
                self.has_field(inst, member.index())
            }
            Op::At(index) | Op::SetAt(index) => {
                takes(types.row(ty).is_some(), "an array or a vector")?;
                self.has_field(inst, index.into())
            }
            Op::Length => takes(types.row(ty).is_some(), "an array or a vector"),
            Op::Freeze => takes(is_array, "an array"),
            Op::WeakGet | Op::Alive => takes(matches!(types[ty], TypeData::Weak(_)), "a weak reference"),
            Op::Apply => takes(types.signature(ty).is_some(), "a closure first"),
            Op::Equal => takes(
                types.signature(ty).is_none() && types.pointee(ty).is_none() && types.references_in(ty) == 0,
                "no closures, pointers or references",
            ),
            Op::Same => takes(
                is_array || (types.tuple_fields(ty).is_some() && !types.is_plain_tuple(ty)),
                "a mutable object",
            )
            .map_err(|error| {
                error.help("only arrays and tuples with a `mut` field have an identity; use `equal`")
            }),
            Op::Case => takes(types.datatype(ty).is_some(), "a value of a datatype")
                .and_then(|()| self.arms(inst, ty)),
            _ => Ok(()),
        }
    }

    fn names_what_exists(&self, inst: &InstData) -> Checked {
        let (types, span) = (&self.module.types, inst.span);
        let literals = inst.operands().filter_map(|(_, operand)| types.ctor_of(operand.constant()?));
        for ctor in literals.chain(inst.op.ctor()) {
            let Constructor { name, ty, .. } = &types.ctors[ctor];
            require(types.ctors_of(*ty).contains(&ctor), span, || {
                format!("the constructor `{name}` is not declared")
            })?;
        }
        let Some(target) = inst.op.target() else { return Ok(()) };
        let (name, target) = (self.module.func_name(target), &self.module[target]);
        require(!target.removed, span, || format!("`{name}` is gone"))?;
        match (inst.op.inner(), target.role) {
            (Op::Call(_) | Op::Closure(_), Role::Global | Role::MutableGlobal) => {
                Err(Diagnostic::new(span, format!("`{name}` is a global, not a function"))
                    .help(format!("read it with `@{name}`")))
            }
            (Op::Global(_) | Op::SetGlobal(_), Role::Function | Role::NoInline) => {
                Err(Diagnostic::new(span, format!("`{name}` is a function, not a global"))
                    .help(format!("`closure {name}()` makes a value of it")))
            }
            (Op::SetGlobal(_), Role::Global) => {
                Err(Diagnostic::new(span, format!("the global `{name}` is immutable"))
                    .help(format!("declare it as `global var {name}`")))
            }
            _ => Ok(()),
        }
    }

    fn has_field(&self, inst: &InstData, index: usize) -> Checked {
        let owner = match inst.op.ctor() {
            Some(ctor) => format!("`{}`", self.module.types.ctors[ctor].name),
            None => self.ty(self.func.type_of(inst.args[0])),
        };
        match self.module.accessed(self.func, inst) {
            None => Err(Diagnostic::new(inst.span, format!("{owner} has no field {index}"))
                .help("fields count from 0")),
            Some(field) if !field.mutable && !inst.gives_result() => {
                let help = if matches!(inst.op, Op::SetAt(_)) { "use an array" } else { "mark it `mut`" };
                Err(Diagnostic::new(inst.span, format!("field {index} of {owner} is immutable")).help(help))
            }
            Some(_) => Ok(()),
        }
    }

    fn arms(&self, inst: &InstData, ty: Type) -> Checked {
        let types = &self.module.types;
        let named: FxHashSet<Ctor> =
            inst.args[1..].iter().filter_map(|arm| types.ctor_of(arm.constant()?)).collect();
        require(named.len() == inst.args.len() - 1, inst.span, || {
            "the arms of a `case` need distinct constructors".into()
        })?;
        let missing: Vec<_> =
            types.ctors_of(ty).iter().filter(|ctor| !inst.has_default() && !named.contains(ctor)).collect();
        let names = || list(missing.iter().map(|&&ctor| format!("`{}`", types.ctors[ctor].name)));
        require(missing.is_empty(), inst.span, || format!("this `case` has no arm for {}", names()))
            .map_err(|error| error.help("add one, or end with `else: some_block`"))
    }
}
