//! The values of our IR that hold one of LLVM's. A small struct or array is held as its scalars.

use super::*;

/// A larger aggregate is one opaque value.
const MOST_PARTS: usize = 64;

#[derive(Clone, Copy)]
pub struct Part {
    pub ty: Type,
    /// Where it lies when the whole is in memory.
    pub offset: u64,
}

pub type Parts = SmallVec<Part, 2>;

impl Context<'_, '_> {
    pub(super) fn scalar(&self, ty: Ty) -> Option<Type> {
        match self.unit.types.resolve(ty) {
            Ty::Int(1) => Some(Type::BOOL),
            Ty::Int(bits) => Type::int(bits),
            Ty::Float => Some(Type::F32),
            Ty::Double => Some(Type::F64),
            Ty::Ptr => Some(Type::PTR),
            Ty::Void | Ty::Other(_) => None,
        }
    }

    pub(super) fn parts(&mut self, types: &mut Types, ty: Ty) -> Parts {
        if let Some(ty) = self.scalar(ty) {
            return Parts::from([Part { ty, offset: 0 }]);
        }
        if !self.parts.contains_key(&ty) {
            let parts = self.split(types, ty).unwrap_or_else(|| {
                let opaque = types.intern(TypeData::Opaque(self.unit.types.spell(ty).into()));
                Parts::from([Part { ty: opaque, offset: 0 }])
            });
            self.parts.insert(ty, parts);
        }
        self.parts[&ty].clone()
    }

    /// How many members it has, if it is held as those.
    pub(super) fn members(&mut self, ty: Ty) -> Option<u64> {
        let count = match *self.unit.types.shape(ty)? {
            Shape::Array(length, _) => length,
            Shape::Struct { ref fields, .. } => fields.len() as u64,
            // This is how x86-64 passes a struct of two floats.
            Shape::Vector { lanes: 2, lane: Ty::Float, scalable: false } => 2,
            _ => return None,
        };
        // A type with a size does not contain itself.
        self.size_of(ty).and(Some(count)).filter(|&count| count <= MOST_PARTS as u64)
    }

    fn split(&mut self, types: &mut Types, ty: Ty) -> Option<Parts> {
        if let Some(parts) = wide::wide_parts(ty) {
            return Some(parts);
        }
        let mut parts = Parts::new();
        if ty == Ty::Void || self.unit.types.shape(ty) == Some(&Shape::Word("metadata")) {
            return Some(parts);
        }
        for index in 0..self.members(ty)? {
            let start = self.layout.offset(&self.unit.types, ty, index)?;
            let inner = self.parts(types, self.unit.types.member(ty, index)?);
            parts.extend(inner.into_iter().map(|part| Part { offset: start + part.offset, ..part }));
        }
        (parts.len() <= MOST_PARTS).then_some(parts)
    }

    /// Whether the aggregate is held as its members.
    pub(super) fn is_split(&mut self, types: &mut Types, ty: Ty) -> bool {
        self.members(ty).is_some() && self.split(types, ty).is_some()
    }

    /// The index of the first part of the member that the indices lead to.
    pub(super) fn first_part(&mut self, types: &mut Types, mut ty: Ty, indices: &[u64]) -> Option<usize> {
        let mut first = 0;
        for &index in indices {
            if !self.is_split(types, ty) || index >= self.members(ty)? {
                return None;
            }
            for earlier in 0..index {
                first += self.parts(types, self.unit.types.member(ty, earlier)?).len();
            }
            ty = self.unit.types.member(ty, index)?;
        }
        Some(first)
    }
}
