//! Datatypes and their constructors.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Const, Ctor, Data, Field, Span, Type, Types};

#[derive(Clone)]
pub struct Datatype {
    pub name: Box<str>,
    pub ty: Type,
    pub span: Span,
    /// `None` while it is not declared. A declared datatype may have no constructor.
    pub ctors: Option<Box<[Ctor]>>,
}

#[derive(Clone)]
pub struct Constructor {
    pub name: Box<str>,
    pub ty: Type,
    pub fields: Box<[Field]>,
}

impl Ctor {
    /// It is odd, which no reference is: a constructor without fields is its tag, and needs no memory.
    pub fn tag(self) -> u64 {
        u64::from(self.as_u32()) << 1 | 1
    }

    pub fn of_tag(tag: u64) -> Ctor {
        Ctor::from_u32((tag >> 1) as u32)
    }
}

impl Types {
    /// The value of a constructor without fields, and the pattern of any constructor in a `case`.
    pub fn literal(&self, ctor: Ctor) -> Const {
        Const { ty: self.ctors[ctor].ty, bits: ctor.tag() }
    }

    pub fn ctor_of(&self, constant: Const) -> Option<Ctor> {
        self.datatype(constant.ty).map(|_| Ctor::of_tag(constant.bits))
    }

    /// Empty for a type that is no declared datatype.
    pub fn ctors_of(&self, ty: Type) -> &[Ctor] {
        self.datatype(ty).and_then(|data| self.datatypes[data].ctors.as_deref()).unwrap_or_default()
    }

    pub fn declared(&self) -> impl Iterator<Item = Data> {
        self.datatypes.iter().filter(|(_, datatype)| datatype.ctors.is_some()).map(|(data, _)| data)
    }

    /// The types directly inside a type, or inside a datatype's constructors.
    pub fn contents(&self, ty: Type) -> Vec<Type> {
        let fields =
            self.ctors_of(ty).iter().flat_map(|&ctor| self.ctors[ctor].fields.iter().map(|field| field.ty));
        self.spelled_parts(&self[ty]).into_iter().chain(fields).collect()
    }

    /// The roots and all that they contain, each once. A type follows its parts, so aliases are in order.
    pub fn within(&self, roots: impl IntoIterator<Item = Type>) -> IndexSet<Type, FxBuildHasher> {
        let mut found: IndexSet<Type, FxBuildHasher> = IndexSet::default();
        let mut unopened = 0;
        let visit = |found: &mut IndexSet<Type, FxBuildHasher>, root: Type| {
            let mut pending = vec![(root, false)];
            while let Some((ty, parts_done)) = pending.pop() {
                if parts_done {
                    found.insert(ty);
                } else if !found.contains(&ty) {
                    pending.push((ty, true));
                    pending.extend(self.spelled_parts(&self[ty]).into_iter().rev().map(|part| (part, false)));
                }
            }
        };
        roots
            .into_iter()
            .filter(|&root| root.scalar_name().is_none())
            .for_each(|root| visit(&mut found, root));
        while let Some(&ty) = found.get_index(unopened) {
            unopened += 1;
            if self.datatype(ty).is_some() {
                self.contents(ty).into_iter().for_each(|inner| visit(&mut found, inner));
            }
        }
        found
    }

    /// `data List = Nil | Cons(i64, List)`
    pub fn declaration(&self, data: Data) -> String {
        let datatype = &self.datatypes[data];
        let ctors = self.ctors_of(datatype.ty).iter().map(|&ctor| match &self.ctors[ctor] {
            Constructor { name, fields, .. } if fields.is_empty() => name.to_string(),
            Constructor { name, fields, .. } => format!("{name}{}", self.show_fields(fields)),
        });
        match ctors.collect::<Vec<_>>().join(" | ") {
            ctors if ctors.is_empty() => format!("data {}", datatype.name),
            ctors => format!("data {} = {ctors}", datatype.name),
        }
    }
}
