//! The verifier's rules for cells and places. Who may use a place when is for `borrow-check` to say.

use super::{Checked, Verifier, require};
use crate::ir::*;

impl Verifier<'_> {
    pub(super) fn place_operands(&self, inst: &InstData) -> Checked {
        let (types, span) = (&self.module.types, inst.span);
        if inst.op.makes_cell() {
            let gives_cell = types.cell_content(self.func[inst.results[0]].ty).is_some();
            return require(gives_cell && inst.args.len() < 2, span, || {
                "a cell takes at most one argument, its first content".into()
            });
        }
        if inst.op.path().is_none() {
            return Ok(());
        }
        let (root, projections) = (self.operand(inst.args[0]), types.projections(inst.op));
        let (fitting, ty) =
            self.module.place_types(self.func, inst).enumerate().last().expect("it has a root");
        let place = || match fitting {
            0 => root.clone(),
            _ => format!("`{}`", self.module.spell_place(root.trim_matches('`'), &projections[..fitting])),
        };
        if let Some(&misfit) = projections.get(fitting) {
            let (lack, help) = self.misfit(ty, misfit);
            return Err(Diagnostic::new(span, format!("{} is {}, which {lack}", place(), self.ty(ty)))
                .maybe_help(help));
        }
        let in_cell = types.cell_content(self.func.type_of(inst.args[0])).is_some();
        match inst.op {
            Op::Dead(_) if !projections.is_empty() => {
                Err(Diagnostic::new(span, "`dead` takes a whole var, and no part of one"))
            }
            Op::Read(_) if types.is_move_only(ty) => {
                Err(Diagnostic::new(span, format!("{} is {}, so it cannot be copied", place(), self.ty(ty)))
                    .help("`move` it, or borrow again with `&mut *`"))
            }
            op if op.needs_storage() && !in_cell && !projections.contains(&Projection::Deref) => {
                let help = match types.project(ty, Projection::Deref) {
                    Some(_) => {
                        "to reach what it points at, put `*` before it; to change it itself, make it a `var`"
                    }
                    None => "write `var` before its name where it is introduced",
                };
                Err(Diagnostic::new(span, format!("`{}` needs a var, but {root} is not one", op.name()))
                    .help(help))
            }
            _ => Ok(()),
        }
    }

    /// How to get one type from another, where a reference is all the difference.
    pub(super) fn reference_hint(&self, found: Type, demanded: Option<Type>) -> Option<String> {
        let types = &self.module.types;
        let hint = match (&types[found], demanded.map(|ty| &types[ty])) {
            (&TypeData::Ref(Hold::Mutable, ours), Some(&TypeData::Ref(Hold::Shared, theirs)))
                if ours == theirs =>
            {
                "share what it points at, as in `&*p`"
            }
            (_, Some(&TypeData::Ref(Hold::Shared, referent))) if referent == found => "borrow it, as in `&x`",
            (_, Some(&TypeData::Ref(Hold::Mutable, referent))) if referent == found => {
                "borrow it, as in `&mut x`, or write through the reference with `*p := x`"
            }
            (&TypeData::Ref(Hold::Shared | Hold::Mutable, referent), _)
                if demanded.is_none_or(|ty| ty == referent) =>
            {
                "read what it points at, as in `*p`"
            }
            _ => return None,
        };
        Some(hint.into())
    }

    fn misfit(&self, ty: Type, projection: Projection) -> (String, Option<String>) {
        let types = &self.module.types;
        let Projection::Field(member) = projection else {
            let help = types.pointee(ty).map(|_| "a pointer is read with `load`, and written with `store`");
            return ("is no reference".into(), help.map(Into::into));
        };
        let of_ctor = member.ctor().map(|ctor| format!(" in `{}`", types.ctors[ctor].name));
        let help = match types[ty] {
            TypeData::Ref(..) => "go through the reference first: `(*p).0`",
            TypeData::Data(_) if member.ctor().is_none() => "name the constructor: `(list as Cons).0`",
            _ => "fields count from 0; a name with a dot goes in quotes here, as in `*\"p.1\"`",
        };
        (format!("has no field {}{}", member.index(), of_ctor.unwrap_or_default()), Some(help.into()))
    }
}
