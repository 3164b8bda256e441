//! References, and the places that they point to.
//!
//! A var that is borrowed, moved or written in part lives in a cell. The cell is an ordinary value, which
//! never changes, so passes need not know which writes go through a reference.

use cranelift_entity::entity_impl;
use rustc_hash::{FxHashMap, FxHashSet};

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hold {
    /// A var's own storage. A place that starts at a cell means its content.
    Cell,
    Shared,
    Mutable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Projection {
    Deref,
    Field(Member),
}

/// The projections that lead from an instruction's first operand to its place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Path(u32);
entity_impl!(Path, "Path");

/// The regions that a signature names: for a parameter, or for the results, one entry for each reference.
pub type Regions = Vec<(Option<Value>, Box<[Option<Name>]>)>;

impl Op {
    pub fn path(self) -> Option<Path> {
        use Op::*;
        match self {
            Read(path) | Peek(path) | Move(path) | Share(path) | Lend(path) | Assign(path) | Dead(path) => {
                Some(path)
            }
            _ => None,
        }
    }

    /// Its place must be storage, and not a mere value.
    pub fn needs_storage(self) -> bool {
        self.path().is_some() && !matches!(self, Op::Read(_) | Op::Peek(_))
    }

    pub fn makes_cell(self) -> bool {
        matches!(self, Op::Cell | Op::KeepCell)
    }
}

impl InstData {
    pub fn is_place_root(&self, slot: Slot) -> bool {
        self.op.path().is_some() && slot == Slot::arg(0)
    }
}

impl Types {
    pub fn intern_path(&mut self, projections: &[Projection]) -> Path {
        Path(self.paths.insert_full(projections.into()).0 as u32)
    }

    pub fn has_paths(&self) -> bool {
        !self.paths.is_empty()
    }

    /// None for an operation that has no place.
    pub fn projections(&self, op: Op) -> &[Projection] {
        op.path().map_or(&[], |path| &self.paths[path.0 as usize])
    }

    pub fn cell_content(&self, ty: Type) -> Option<Type> {
        if let TypeData::Ref(Hold::Cell, content) = self[ty] { Some(content) } else { None }
    }

    /// Whether a value of the type can hold a reference of this kind. A closure's type says only what it takes and gives.
    pub fn holds(&self, ty: Type, wanted: impl Fn(Hold) -> bool) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![ty]);
        while let Some(next) = pending.pop() {
            match self[next] {
                TypeData::Ref(hold, _) if wanted(hold) => return true,
                TypeData::Scalar(_) | TypeData::Fn { .. } | TypeData::Cont(..) | TypeData::Clause(_) => {}
                _ => pending.extend(self.contents(next).into_iter().filter(|&part| seen.insert(part))),
            }
        }
        false
    }

    /// A copy of such a value would be a second way to write.
    pub fn is_move_only(&self, ty: Type) -> bool {
        self.holds(ty, |hold| hold == Hold::Mutable)
    }

    /// `None` if the type has no such part.
    pub fn project(&self, ty: Type, projection: Projection) -> Option<Type> {
        match (projection, &self[ty]) {
            (Projection::Deref, &TypeData::Ref(Hold::Shared | Hold::Mutable, referent)) => Some(referent),
            (Projection::Deref, _) => None,
            (Projection::Field(member), _) => Some(self.fields(ty, member.ctor())?.get(member.index())?.ty),
        }
    }

    /// The fields of a tuple type, or of one of a datatype's constructors.
    pub fn fields(&self, ty: Type, ctor: Option<Ctor>) -> Option<&[Field]> {
        match ctor {
            Some(ctor) => (self.ctors[ctor].ty == ty).then_some(&self.ctors[ctor].fields),
            None => self.tuple_fields(ty),
        }
    }

    /// The type with a region on each of its references, in the order of the text.
    pub fn spell_with_regions(&self, ty: Type, regions: &mut dyn Iterator<Item = String>) -> String {
        match self[ty] {
            TypeData::Ref(hold @ (Hold::Shared | Hold::Mutable), referent) => {
                let (region, mutable) = (regions.next().unwrap_or_default(), hold == Hold::Mutable);
                let referent = self.spell_with_regions(referent, regions);
                format!("&{region}{}{referent}", if mutable { "mut " } else { "" })
            }
            TypeData::Tuple(ref fields) if self.references_in(ty) > 0 => {
                let spell = |field: &Field| {
                    let mutable = if field.mutable { "mut " } else { "" };
                    format!("{mutable}{}", self.spell_with_regions(field.ty, regions))
                };
                format!("({})", fields.iter().map(spell).collect::<Vec<_>>().join(", "))
            }
            _ => self.show(ty).to_string(),
        }
    }
}

impl Function {
    /// The region of each reference in a parameter, or in the results, as far as the text names them.
    pub fn regions_of(&self, param: Option<Value>) -> &[Option<Name>] {
        self.regions.iter().find(|named| named.0 == param).map_or(&[], |named| &named.1)
    }
}

impl Module {
    /// The type at the root of an instruction's place, and after each projection, as far as they fit.
    pub fn place_types(&self, func: &Function, inst: &InstData) -> impl Iterator<Item = Type> {
        let root = inst.args.first().map(|&root| func.type_of(root));
        let mut projections = self.types.projections(inst.op).iter();
        std::iter::successors(root.map(|ty| self.types.cell_content(ty).unwrap_or(ty)), move |&ty| {
            self.types.project(ty, *projections.next()?)
        })
    }

    pub fn place_type(&self, func: &Function, inst: &InstData) -> Option<Type> {
        self.place_types(func, inst).nth(self.types.projections(inst.op).len()).filter(|ty| ty.is_known())
    }

    /// The values whose definition reads like a write to a field, as `pair.1 = 5` does if nothing reads `pair.1`.
    pub fn named_like_fields(&self, func: &Function) -> FxHashSet<Value> {
        let tuple_var = |data: &ValueData| {
            let ty = self.types.cell_content(data.ty).or((data.def == Def::Var).then_some(data.ty))?;
            Some((self.types.tuple_fields(ty)?.len(), ty))
                .map(|tuple| (self.names.show(data.name).to_string(), tuple))
        };
        let tuples: FxHashMap<String, (usize, Type)> = func.values.values().filter_map(tuple_var).collect();
        let is_like_field = |data: &ValueData| {
            let name = self.names.show(data.name).to_string();
            let (whole, numbers) = name.split_once('.')?;
            let (index, &(fields, ty)) =
                (numbers.split('.').next()?.parse::<usize>().ok()?, tuples.get(whole)?);
            // No pass numbers a version 0.
            Some(index < fields && data.ty != ty && (data.reads == 0 || index == 0))
        };
        let assigned = func.values.iter().filter(|(_, data)| !tuples.is_empty() && data.assignments > 0);
        assigned.filter(|(_, data)| is_like_field(data) == Some(true)).map(|(value, _)| value).collect()
    }

    /// A place as the IR spells it, given the spelling of its root.
    pub fn spell_place(&self, root: &str, projections: &[Projection]) -> String {
        let mut text = root.to_string();
        for &projection in projections {
            text = match projection {
                Projection::Deref => format!("*{text}"),
                Projection::Field(member) => match member.ctor() {
                    Some(ctor) => format!("({text} as {}).{}", self.types.ctors[ctor].name, member.index()),
                    None if text.starts_with('*') => format!("({text}).{}", member.index()),
                    None => format!("{text}.{}", member.index()),
                },
            };
        }
        text
    }
}
