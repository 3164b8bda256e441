//! Interned types, and the datatypes that a module declares. Scalars have fixed ids, so asking about one
//! needs no table. A type's parts are interned before it, so they have lower ids.

use std::fmt::{self, Display};
use std::ops::Index;

use cranelift_entity::PrimaryMap;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Const, Constructor, Ctor, Data, Datatype, Hold, Projection, Span, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub ty: Type,
    pub mutable: bool,
}

/// In a tuple, a constructor or a sequence's element.
pub const MOST_FIELDS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Scalar(&'static str),
    Ptr(Type),
    /// Another format's type, by its spelling there. Its values can only be passed on.
    Opaque(Box<str>),
    Tuple(Box<[Field]>),
    /// Holds its row: the fields of one element, as an immutable tuple type. They lie in line.
    Array(Type),
    Vector(Type),
    Weak(Type),
    Ref(Hold, Type),
    /// A continuation: what it is resumed with, and what it then gives.
    Cont(Type, Type),
    /// What a handler does on one effect, with the type that it gives.
    Clause(Type),
    /// A closure. The first `params` types are its parameters, and the rest its results.
    Fn {
        params: usize,
        types: Box<[Type]>,
    },
    Data(Data),
}

impl TypeData {
    /// The types directly inside it. A datatype is known by its name, and has none.
    pub fn parts(&self) -> Vec<Type> {
        match self {
            Self::Scalar(_) | Self::Opaque(_) | Self::Data(_) => Vec::new(),
            Self::Ptr(part)
            | Self::Array(part)
            | Self::Vector(part)
            | Self::Weak(part)
            | Self::Ref(_, part)
            | Self::Clause(part) => vec![*part],
            Self::Tuple(fields) => fields.iter().map(|field| field.ty).collect(),
            Self::Cont(takes, gives) => vec![*takes, *gives],
            Self::Fn { types, .. } => types.to_vec(),
        }
    }

    pub fn row(types: impl IntoIterator<Item = Type>) -> Self {
        Self::Tuple(types.into_iter().map(|ty| Field { ty, mutable: false }).collect())
    }
}

/// An integer type's id is its width.
#[rustfmt::skip]
const SCALARS: [&str; 73] = [
    "bool",
    "i1", "i2", "i3", "i4", "i5", "i6", "i7", "i8", "i9", "i10", "i11", "i12", "i13",
    "i14", "i15", "i16", "i17", "i18", "i19", "i20", "i21", "i22", "i23", "i24", "i25", "i26",
    "i27", "i28", "i29", "i30", "i31", "i32", "i33", "i34", "i35", "i36", "i37", "i38", "i39",
    "i40", "i41", "i42", "i43", "i44", "i45", "i46", "i47", "i48", "i49", "i50", "i51", "i52",
    "i53", "i54", "i55", "i56", "i57", "i58", "i59", "i60", "i61", "i62", "i63", "i64",
    "f32", "f64", "char", "unit", "ptr", "?", "{integer}", "{float}",
];

impl Type {
    pub const BOOL: Type = Type(0);
    pub const I8: Type = Type(8);
    pub const I16: Type = Type(16);
    pub const I32: Type = Type(32);
    pub const I64: Type = Type(64);
    pub const F32: Type = Type(65);
    pub const F64: Type = Type(66);
    pub const CHAR: Type = Type(67);
    pub const UNIT: Type = Type(68);
    /// The address of a byte.
    pub const PTR: Type = Type(69);
    // These three exist only while a text is being read.
    pub const UNKNOWN: Type = Type(70);
    pub const INT_LITERAL: Type = Type(71);
    pub const FLOAT_LITERAL: Type = Type(72);

    /// The usual ones, to suggest.
    pub fn scalar_names() -> &'static [&'static str] {
        &["bool", "i8", "i16", "i32", "i64", "f32", "f64", "char", "unit"]
    }

    pub fn scalar(name: &str) -> Option<Type> {
        SCALARS[..=Type::PTR.0 as usize].iter().rposition(|&scalar| scalar == name).map(|id| Type(id as u32))
    }

    pub fn int(bits: u32) -> Option<Type> {
        Some(Type(bits)).filter(|ty| ty.is_int())
    }

    pub fn scalar_name(self) -> Option<&'static str> {
        SCALARS.get(self.0 as usize).copied()
    }

    pub fn id(self) -> u32 {
        self.0
    }

    pub fn is_known(self) -> bool {
        !matches!(self, Type::UNKNOWN | Type::INT_LITERAL | Type::FLOAT_LITERAL)
    }

    pub fn is_int(self) -> bool {
        (1..=64).contains(&self.0)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64)
    }

    pub fn bits(self) -> u32 {
        match self {
            Type::BOOL => 1,
            Type::F32 | Type::CHAR => 32,
            Type(id) => id.min(64),
        }
    }
}

/// A type that would print with more parts than this prints through an alias.
const LARGEST_SPELLED: u32 = 24;

#[derive(Clone)]
pub struct Types {
    /// Each type, with how many parts it prints with.
    table: IndexMap<TypeData, u32, FxBuildHasher>,
    aliases: FxHashMap<Type, Box<str>>,
    /// Datatypes and aliases.
    by_name: FxHashMap<Box<str>, Type>,
    ctors_by_name: FxHashMap<Box<str>, Ctor>,
    latest_version: FxHashMap<Box<str>, u32>,
    /// For the types that have any, how many references they spell, through tuples and referents.
    references: FxHashMap<Type, u32>,
    pub(super) paths: IndexSet<Box<[Projection]>, FxBuildHasher>,
    pub datatypes: PrimaryMap<Data, Datatype>,
    pub ctors: PrimaryMap<Ctor, Constructor>,
}

impl Default for Types {
    fn default() -> Self {
        let table = SCALARS.into_iter().map(|name| (TypeData::Scalar(name), 1)).collect();
        let (aliases, by_name, ctors_by_name, latest_version, datatypes, ctors) = Default::default();
        let (references, paths) = Default::default();
        Self { table, aliases, by_name, ctors_by_name, latest_version, references, paths, datatypes, ctors }
    }
}

impl Types {
    pub fn intern(&mut self, data: TypeData) -> Type {
        self.find(&data).unwrap_or_else(|| {
            let size =
                self.spelled_parts(&data).into_iter().map(|part| self.printed_size(part)).sum::<u32>() + 1;
            let inner = || data.parts().into_iter().map(|part| self.references_in(part) as u32);
            let references = match data {
                TypeData::Ref(Hold::Shared | Hold::Mutable, _) => inner().fold(1, u32::saturating_add),
                TypeData::Tuple(_) => inner().fold(0, u32::saturating_add),
                _ => 0,
            };
            let ty = Type(self.table.insert_full(data, size).0 as u32);
            self.references.extend((references > 0).then_some((ty, references)));
            ty
        })
    }

    /// How many references it spells, through tuples and referents. A signature can name a region for each.
    pub fn references_in(&self, ty: Type) -> usize {
        self.references.get(&ty).map_or(0, |&count| count as usize)
    }

    pub fn find(&self, data: &TypeData) -> Option<Type> {
        self.table.get_index_of(data).map(|index| Type(index as u32))
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        if let TypeData::Ptr(pointee) = self[ty] { Some(pointee) } else { None }
    }

    pub fn datatype(&self, ty: Type) -> Option<Data> {
        if let TypeData::Data(data) = self[ty] { Some(data) } else { None }
    }

    pub fn tuple_fields(&self, ty: Type) -> Option<&[Field]> {
        if let TypeData::Tuple(fields) = &self[ty] { Some(fields) } else { None }
    }

    /// The fields of an element of an array or a vector.
    pub fn row(&self, ty: Type) -> Option<&[Field]> {
        if let TypeData::Array(row) | TypeData::Vector(row) = self[ty] {
            self.tuple_fields(row)
        } else {
            None
        }
    }

    /// A closure's parameters and results.
    pub fn signature(&self, ty: Type) -> Option<(&[Type], &[Type])> {
        if let TypeData::Fn { params, types } = &self[ty] { Some(types.split_at(*params)) } else { None }
    }

    /// Its values live in the collected heap.
    pub fn is_object(&self, ty: Type) -> bool {
        !matches!(self[ty], TypeData::Scalar(_) | TypeData::Opaque(_) | TypeData::Ptr(_))
    }

    /// A tuple whose fields are all immutable, so that nothing can tell it from its fields.
    pub fn is_plain_tuple(&self, ty: Type) -> bool {
        self.tuple_fields(ty).is_some_and(|fields| fields.iter().all(|field| !field.mutable))
    }
}

/// Names.
impl Types {
    pub fn named(&self, name: &str) -> Option<Type> {
        Type::scalar(name).or_else(|| self.user_named(name))
    }

    /// A datatype or an alias.
    pub fn user_named(&self, name: &str) -> Option<Type> {
        self.by_name.get(name).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        Type::scalar_names().iter().copied().chain(self.by_name.keys().map(|name| &**name))
    }

    pub fn ctor_named(&self, name: &str) -> Option<Ctor> {
        self.ctors_by_name.get(name).copied()
    }

    /// A tuple, sequence or closure type then prints by the first alias that it got.
    pub fn add_alias(&mut self, name: &str, ty: Type) {
        self.by_name.insert(name.into(), ty);
        if !matches!(self[ty], TypeData::Scalar(_) | TypeData::Data(_)) {
            self.aliases.entry(ty).or_insert(name.into());
        }
    }

    /// It has no constructors, and is not declared yet.
    pub fn add_datatype(&mut self, name: &str, span: Span) -> Data {
        let ty = self.intern(TypeData::Data(self.datatypes.next_key()));
        self.by_name.insert(name.into(), ty);
        self.datatypes.push(Datatype { name: name.into(), ty, span, ctors: None })
    }

    /// Its datatype does not list it yet.
    pub fn add_ctor(&mut self, name: &str, data: Data, fields: Box<[Field]>) -> Ctor {
        let ctor = self.ctors.push(Constructor { name: name.into(), ty: self.datatypes[data].ty, fields });
        self.ctors_by_name.insert(name.into(), ctor);
        ctor
    }

    /// `List.1`, `List.2` and so on, for a new datatype or constructor.
    pub fn fresh_name(&mut self, like: &str) -> String {
        let stem = like
            .rsplit_once('.')
            .filter(|(_, digits)| digits.parse::<u32>().is_ok())
            .map_or(like, |split| split.0);
        let latest = self.latest_version.entry(stem.into()).or_default();
        loop {
            *latest += 1;
            let name = format!("{stem}.{latest}");
            if !self.by_name.contains_key(&*name) && !self.ctors_by_name.contains_key(&*name) {
                return name;
            }
        }
    }
}

/// Printing.
impl Types {
    /// The parts that its spelling mentions: a sequence spells the fields of its row.
    pub fn spelled_parts(&self, data: &TypeData) -> Vec<Type> {
        if let TypeData::Array(row) | TypeData::Vector(row) = *data {
            self[row].parts()
        } else {
            data.parts()
        }
    }

    pub fn has_alias(&self, ty: Type) -> bool {
        self.aliases.contains_key(&ty)
            || (self.table[ty.0 as usize] > LARGEST_SPELLED && self.pointee(ty).is_none())
    }

    fn printed_size(&self, ty: Type) -> u32 {
        if self.has_alias(ty) { 1 } else { self.table[ty.0 as usize] }
    }

    pub fn show(&self, ty: Type) -> Box<dyn Display + '_> {
        if !self.has_alias(ty) {
            return Box::new(self.spell(ty));
        }
        let invented = || {
            (0..)
                .map(|marks| format!("T{}{}", ty.0, "_".repeat(marks)))
                .find(|name| self.named(name).is_none())
        };
        Box::new(self.aliases.get(&ty).map(ToString::to_string).or_else(invented).unwrap_or_default())
    }

    /// The type without its own alias. Aliases and the readers' nesting limit bound the recursion.
    pub fn spell(&self, ty: Type) -> impl Display {
        let list =
            |types: &[Type]| types.iter().map(|&ty| self.show(ty).to_string()).collect::<Vec<_>>().join(", ");
        fmt::from_fn(move |out| match self[ty] {
            TypeData::Scalar(name) => out.write_str(name),
            TypeData::Opaque(ref text) => write!(out, "opaque<{}>", quoted(text.as_bytes())),
            TypeData::Data(data) => out.write_str(&self.datatypes[data].name),
            TypeData::Ptr(pointee) => write!(out, "ptr<{}>", self.show(pointee)),
            TypeData::Weak(target) => write!(out, "weak<{}>", self.show(target)),
            TypeData::Ref(Hold::Cell, content) => write!(out, "cell<{}>", self.show(content)),
            TypeData::Ref(Hold::Shared, referent) => write!(out, "&{}", self.show(referent)),
            TypeData::Ref(Hold::Mutable, referent) => write!(out, "&mut {}", self.show(referent)),
            TypeData::Cont(takes, gives) => write!(out, "cont<{}>", list(&[takes, gives])),
            TypeData::Clause(gives) => write!(out, "clause<{}>", self.show(gives)),
            TypeData::Array(row) => write!(out, "array<{}>", list(&self[row].parts())),
            TypeData::Vector(row) => write!(out, "vector<{}>", list(&self[row].parts())),
            TypeData::Tuple(ref fields) => self.show_fields(fields).fmt(out),
            TypeData::Fn { params, ref types } => match types.split_at(params) {
                (params, []) => write!(out, "fn({})", list(params)),
                (params, &[result]) => write!(out, "fn({}) -> {}", list(params), self.show(result)),
                (params, results) => write!(out, "fn({}) -> [{}]", list(params), list(results)),
            },
        })
    }

    pub fn show_fields(&self, fields: &[Field]) -> String {
        let show =
            |field: &Field| format!("{}{}", if field.mutable { "mut " } else { "" }, self.show(field.ty));
        format!("({})", fields.iter().map(show).collect::<Vec<_>>().join(", "))
    }

    /// A literal, without a type suffix.
    pub fn show_const(&self, constant: Const) -> impl Display {
        fmt::from_fn(move |out| match self.ctor_of(constant) {
            Some(ctor) => out.write_str(&self.ctors[ctor].name),
            None => constant.fmt(out),
        })
    }
}

impl Index<Type> for Types {
    type Output = TypeData;

    fn index(&self, ty: Type) -> &TypeData {
        self.table.get_index(ty.0 as usize).expect("the type is this module's").0
    }
}
