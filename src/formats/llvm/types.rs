//! The types of LLVM, interned.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ty {
    #[default]
    Void,
    Int(u32),
    Float,
    Double,
    /// To anything: typed pointers lose their type.
    Ptr,
    /// A word, such as `x86_fp80` or `token`, or a type with parts.
    Other(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape<'s> {
    Array(u64, Ty),
    Vector { lanes: u64, lane: Ty, scalable: bool },
    Struct { fields: Vec<Ty>, packed: bool },
    Named(Cow<'s, str>),
    Function(Signature),
    Word(&'s str),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Ty,
    pub params: Vec<Ty>,
    pub variadic: bool,
}

#[derive(Default)]
pub struct TypeTable<'s> {
    shapes: IndexSet<Shape<'s>, FxBuildHasher>,
    /// What the named types stand for. An opaque one stands for itself.
    definitions: FxHashMap<Ty, Ty>,
}

impl<'s> TypeTable<'s> {
    pub fn intern(&mut self, shape: Shape<'s>) -> Ty {
        Ty::Other(self.shapes.insert_full(shape).0 as u32)
    }

    pub fn define(&mut self, named: Ty, body: Ty) {
        self.definitions.insert(named, self.resolve(body));
    }

    /// The names that no line of the text defines.
    pub fn undefined(&self) -> impl Iterator<Item = Ty> {
        let all = (0..self.shapes.len() as u32).map(Ty::Other);
        all.filter(|ty| {
            !self.definitions.contains_key(ty) && matches!(self.shape(*ty), Some(Shape::Named(_)))
        })
    }

    /// Looks through a name, if the text defines it.
    pub fn resolve(&self, ty: Ty) -> Ty {
        if let Ty::Other(_) = ty { *self.definitions.get(&ty).unwrap_or(&ty) } else { ty }
    }

    pub fn shape(&self, ty: Ty) -> Option<&Shape<'s>> {
        if let Ty::Other(index) = self.resolve(ty) { Some(&self.shapes[index as usize]) } else { None }
    }

    /// The type of a field, an element or a lane.
    pub fn member(&self, ty: Ty, index: u64) -> Option<Ty> {
        match *self.shape(ty)? {
            Shape::Array(_, element) | Shape::Vector { lane: element, .. } => Some(element),
            Shape::Struct { ref fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    pub fn is_vector(&self, ty: Ty) -> bool {
        matches!(self.shape(ty), Some(Shape::Vector { .. }))
    }

    /// `lane`, or a vector of it if `like` is a vector.
    pub fn with_lanes_of(&mut self, like: Ty, lane: Ty) -> Ty {
        match self.shape(like) {
            Some(&Shape::Vector { lanes, scalable, .. }) => {
                self.intern(Shape::Vector { lanes, lane, scalable })
            }
            _ => lane,
        }
    }

    /// As LLVM writes it. Names and the parser's nesting limit bound the recursion.
    pub fn spell(&self, ty: Ty) -> String {
        let list = |types: &[Ty]| types.iter().map(|&ty| self.spell(ty)).collect::<Vec<_>>().join(", ");
        match ty {
            Ty::Void => "void".into(),
            Ty::Int(bits) => format!("i{bits}"),
            Ty::Float => "float".into(),
            Ty::Double => "double".into(),
            Ty::Ptr => "ptr".into(),
            Ty::Other(index) => match &self.shapes[index as usize] {
                &Shape::Array(length, element) => format!("[{length} x {}]", self.spell(element)),
                &Shape::Vector { lanes, lane, scalable } => {
                    format!("<{}{lanes} x {}>", if scalable { "vscale x " } else { "" }, self.spell(lane))
                }
                Shape::Struct { fields, packed: false } => format!("{{ {} }}", list(fields)),
                Shape::Struct { fields, packed: true } => format!("<{{ {} }}>", list(fields)),
                Shape::Named(name) => format!("%{}", name.trim_start_matches('%')),
                Shape::Function(Signature { result, params, .. }) => {
                    format!("{} ({})", self.spell(*result), list(params))
                }
                Shape::Word(word) => word.to_string(),
            },
        }
    }
}
