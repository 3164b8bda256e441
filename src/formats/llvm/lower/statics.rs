//! Global variables become statics, with their initialisers laid out as bytes.

use std::rc::Rc;

use super::*;

pub fn declare(owner: &mut ModuleBuilder, name: &str, span: Span, contents: Option<Static>) {
    let mut builder = FunctionBuilder::new(owner, name, span);
    (builder.func.role, builder.func.linkage) = (Role::Static, Linkage::Extern);
    builder.func.contents = contents.map(Rc::new);
    builder.finish();
}

impl<'u, 's> Context<'u, 's> {
    pub(super) fn variable(&mut self, owner: &mut ModuleBuilder, variable: &'u Variable<'s>) {
        let mutable = !variable.constant || variable.attributes.flags.has(Flags::REPLACEABLE);
        let contents = variable.initialiser.as_ref().and_then(|value| {
            let mut contents = Static { mutable, pieces: Vec::new() };
            match relative_table(variable) {
                Some(entries) => {
                    entries.into_iter().try_for_each(|entry| self.write(owner, entry, &mut contents))?
                }
                None => self.write(owner, value, &mut contents)?,
            }
            Some(contents)
        });
        declare(owner, &variable.name, variable.span, contents);
    }

    /// Appends the value with its padding. `None` if its layout is unknown.
    fn write(&mut self, owner: &mut ModuleBuilder, value: &'u Typed<'s>, out: &mut Static) -> Option<()> {
        let size = self.size_of(value.ty)?;
        let is_packed_bits = matches!(self.unit.types.shape(value.ty), Some(Shape::Vector { lane: Ty::Int(bits), .. }) if bits % 8 > 0);
        let written = match &value.term {
            Term::Zero if self.scalar(value.ty).is_none() => 0,
            Term::Bytes(bytes) => {
                out.push(Piece::Text(bytes.clone()));
                bytes.len() as u64
            }
            Term::Aggregate(members) if !is_packed_bits => {
                let mut end = 0;
                for (index, member) in (0..).zip(members) {
                    let start = self.layout.offset(&self.unit.types, value.ty, index)?;
                    out.push(Piece::Zeros(start.checked_sub(end)?));
                    self.write(owner, member, out)?;
                    end = start.checked_add(self.size_of(member.ty)?)?;
                }
                end
            }
            _ => {
                let folded = self
                    .fold(owner, value)
                    .map(|operand| (operand.constant().map_or(Type::PTR, |known| known.ty), operand));
                let piece = match folded {
                    Some((ty, operand)) if ty.size() <= size => Piece::List(ty, vec![operand]),
                    _ => {
                        self.keep_addressed(owner, value);
                        Piece::Opaque(size)
                    }
                };
                let written = piece.size();
                out.push(piece);
                written
            }
        };
        out.push(Piece::Zeros(size.checked_sub(written)?));
        Some(())
    }

    /// A function that an opaque constant names may be called through it.
    fn keep_addressed(&mut self, owner: &mut ModuleBuilder, value: &'u Typed<'s>) {
        match &value.term {
            Term::Global(name) => _ = self.address(owner, name, value.span),
            Term::Expression(inst) => {
                inst.operands.iter().for_each(|inner| self.keep_addressed(owner, inner))
            }
            _ => {}
        }
    }

    /// The functions that `llvm.global_ctors` or `llvm.global_dtors` lists, by their priority.
    pub(super) fn listed(&self, table: &str) -> Vec<&'u Typed<'s>> {
        let members = |value: &'u Typed<'s>| {
            if let Term::Aggregate(members) = &value.term { &members[..] } else { &[] }
        };
        let entries =
            self.variables.get(table).and_then(|table| table.initialiser.as_ref()).map_or(&[][..], members);
        let mut found: Vec<_> = (entries.iter().map(members))
            .filter_map(|entry| {
                if let [Typed { term: Term::Int(priority), .. }, function, ..] = entry {
                    Some((priority, function))
                } else {
                    None
                }
            })
            .collect();
        found.sort_by_key(|entry| entry.0);
        found.into_iter().map(|entry| entry.1).collect()
    }
}

/// The targets of a table of 32-bit distances, which the optimiser makes of a `switch`. Only `llvm.load.relative`
/// reads it, so we can store the addresses themselves.
pub fn relative_table<'u, 's>(variable: &'u Variable<'s>) -> Option<Vec<&'u Typed<'s>>> {
    let inside = |value: &'u Typed<'s>, word: &str| match &value.term {
        Term::Expression(inst) if inst.word == word => inst.operands.first(),
        _ => None,
    };
    let is_made_by_llvm = variable.name.starts_with("reltable.") || variable.name.ends_with(".rel");
    match &variable.initialiser.as_ref().filter(|_| is_made_by_llvm)?.term {
        Term::Aggregate(entries) => {
            entries.iter().map(|entry| inside(inside(inside(entry, "trunc")?, "sub")?, "ptrtoint")).collect()
        }
        _ => None,
    }
}
