//! Interned types. Scalars have fixed ids, so asking about one needs no table.

use std::fmt::{self, Display};
use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Scalar(&'static str),
    Ptr(Type),
}

const SCALARS: [&str; 12] =
    ["bool", "i8", "i16", "i32", "i64", "f32", "f64", "char", "unit", "?", "{integer}", "{float}"];

impl Type {
    pub const BOOL: Type = Type(0);
    pub const I8: Type = Type(1);
    pub const I16: Type = Type(2);
    pub const I32: Type = Type(3);
    pub const I64: Type = Type(4);
    pub const F32: Type = Type(5);
    pub const F64: Type = Type(6);
    pub const CHAR: Type = Type(7);
    pub const UNIT: Type = Type(8);
    // These three exist only while a text is being read.
    pub const UNKNOWN: Type = Type(9);
    pub const INT_LITERAL: Type = Type(10);
    pub const FLOAT_LITERAL: Type = Type(11);

    pub fn scalar_names() -> &'static [&'static str] {
        &SCALARS[..=Type::UNIT.0 as usize]
    }

    pub fn scalar(name: &str) -> Option<Type> {
        Type::scalar_names().iter().position(|&scalar| scalar == name).map(|index| Type(index as u32))
    }

    pub fn scalar_name(self) -> Option<&'static str> {
        SCALARS.get(self.0 as usize).copied()
    }

    pub fn is_known(self) -> bool {
        !matches!(self, Type::UNKNOWN | Type::INT_LITERAL | Type::FLOAT_LITERAL)
    }

    pub fn is_int(self) -> bool {
        matches!(self, Type::I8 | Type::I16 | Type::I32 | Type::I64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64)
    }

    pub fn bits(self) -> u32 {
        match self {
            Type::BOOL => 1,
            Type::I8 => 8,
            Type::I16 => 16,
            Type::I32 | Type::F32 | Type::CHAR => 32,
            _ => 64,
        }
    }
}

#[derive(Clone)]
pub struct Types {
    table: IndexSet<TypeData, FxBuildHasher>,
}

impl Default for Types {
    fn default() -> Self {
        Self { table: SCALARS.into_iter().map(TypeData::Scalar).collect() }
    }
}

impl Types {
    pub fn intern(&mut self, data: TypeData) -> Type {
        Type(self.table.insert_full(data).0 as u32)
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self[ty] {
            TypeData::Ptr(pointee) => Some(pointee),
            TypeData::Scalar(_) => None,
        }
    }

    /// Recurses on the type's depth, which readers limit.
    pub fn show(&self, ty: Type) -> Box<dyn Display + '_> {
        Box::new(fmt::from_fn(move |out| match self[ty] {
            TypeData::Scalar(name) => out.write_str(name),
            TypeData::Ptr(pointee) => write!(out, "ptr<{}>", self.show(pointee)),
        }))
    }
}

impl Index<Type> for Types {
    type Output = TypeData;

    fn index(&self, ty: Type) -> &TypeData {
        &self.table[ty.0 as usize]
    }
}
