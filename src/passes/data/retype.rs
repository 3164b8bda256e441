//! Gives a flow class a new type, and with it everything that holds the class.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::flow::{ClassId, Part, Site, ValueFlow};
use crate::ir::*;
use crate::trace::Rewrite;

/// A class of tuples or rows, or one constructor of a class.
pub type Container = (ClassId, Option<Ctor>);

pub struct Retyper<'f> {
    flow: &'f ValueFlow,
    changed: SecondaryMap<ClassId, Option<Type>>,
    holders: SecondaryMap<ClassId, Vec<Container>>,
    /// As the flow analysis saw them.
    original_ctors: PrimaryMap<Ctor, Constructor>,
    /// The constructor that a class's values now have in the place of an original one. A class that has
    /// none yet shares the original's declaration, which must then stay as it is.
    pub ctors: FxHashMap<(ClassId, Ctor), Ctor>,
    /// The classes of datatypes that have become tuples, with their one constructor.
    pub tuples: FxHashMap<ClassId, Ctor>,
    /// A bit for each field whose tuple lies in line.
    pub flattened: FxHashMap<Container, u32>,
}

impl<'f> Retyper<'f> {
    /// `owns_declaration` says which classes are the only ones of their datatype.
    pub fn new(module: &Module, flow: &'f ValueFlow, owns_declaration: impl Fn(ClassId) -> bool) -> Self {
        let mut holders: SecondaryMap<ClassId, Vec<Container>> = SecondaryMap::new();
        let mut ctors = FxHashMap::default();
        for (id, class) in &flow.classes {
            for (part, &held) in &class.parts {
                holders[held].push((id, part.ctor));
                ctors.extend(part.ctor.filter(|_| owns_declaration(id)).map(|ctor| ((id, ctor), ctor)));
            }
        }
        let (changed, tuples, flattened) = Default::default();
        Self { flow, changed, holders, original_ctors: module.types.ctors.clone(), ctors, tuples, flattened }
    }

    pub fn type_of(&self, class: ClassId) -> Type {
        self.changed[class].unwrap_or(self.flow.classes[class].ty)
    }

    fn part_type(&self, (class, ctor): Container, index: usize, original: Type) -> Type {
        self.flow.classes[class].parts.get(&Part { ctor, index }).map_or(original, |&part| self.type_of(part))
    }

    pub fn original_fields<'a>(&'a self, types: &'a Types, (class, ctor): Container) -> &'a [Field] {
        let of_ctor = ctor.map(|ctor| &*self.original_ctors[ctor].fields);
        of_ctor.or(types.tuple_fields(self.flow.classes[class].ty)).unwrap_or_default()
    }

    /// The fields that a container has now.
    pub fn fields(&self, types: &Types, container: Container) -> Box<[Field]> {
        let flat = self.flattened.get(&container).copied().unwrap_or(0);
        let fields = self.original_fields(types, container).iter().enumerate().flat_map(|(index, field)| {
            let ty = self.part_type(container, index, field.ty);
            let in_line = if flat >> index & 1 == 1 { types[ty].parts() } else { vec![ty] };
            in_line.into_iter().map(|ty| Field { ty, ..*field })
        });
        fields.collect()
    }

    /// The type that follows from a class's parts.
    pub fn rebuilt(&self, types: &Types, class: ClassId) -> TypeData {
        let part = |index, original| self.part_type((class, None), index, original);
        match types[self.flow.classes[class].ty] {
            TypeData::Array(row) => TypeData::Array(part(0, row)),
            TypeData::Vector(row) => TypeData::Vector(part(0, row)),
            TypeData::Cont(takes, gives) => TypeData::Cont(part(0, takes), part(1, gives)),
            TypeData::Clause(gives) => TypeData::Clause(part(0, gives)),
            TypeData::Ref(hold, referent) => TypeData::Ref(hold, part(0, referent)),
            TypeData::Weak(target) => TypeData::Weak(part(0, target)),
            TypeData::Fn { params, ref types } => TypeData::Fn {
                params,
                types: types.iter().enumerate().map(|(index, &ty)| part(index, ty)).collect(),
            },
            _ => TypeData::Tuple(self.fields(types, (class, self.tuples.get(&class).copied()))),
        }
    }

    /// The class and those whose type spells it out, each with how many of its parts are among them.
    /// A datatype is known by its name, so the search ends at constructors.
    fn spelled_in(&self, class: ClassId) -> IndexMap<ClassId, u32, FxBuildHasher> {
        let mut found = IndexMap::from_iter([(class, 0)]);
        let mut next = 0;
        while let Some((&held, _)) = found.get_index(next) {
            self.structural_holders(held).for_each(|holder| *found.entry(holder).or_default() += 1);
            next += 1;
        }
        found
    }

    fn structural_holders(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        let structural = |&&(holder, ctor): &&Container| ctor.is_none() || self.tuples.contains_key(&holder);
        self.holders[class].iter().filter(structural).map(|holder| holder.0)
    }

    /// As a tuple, the class's type would have to spell itself out.
    pub fn holds_itself(&self, class: ClassId) -> bool {
        self.spelled_in(class).keys().any(|&held| self.holders[held].iter().any(|holder| holder.0 == class))
    }

    /// `literal` translates the class's own literals.
    pub fn retype(&mut self, edit: &mut Rewrite, class: ClassId, ty: Type, literal: impl Fn(Const) -> Const) {
        let mut waiting = self.spelled_in(class);
        let mut ready = vec![class];
        while let Some(next) = ready.pop() {
            let ty = if next == class { ty } else { edit.intern(self.rebuilt(&edit.module().types, next)) };
            self.changed[next] = Some(ty);
            self.flow.classes[next].sites.iter().for_each(|&site| restate(edit, site, ty, &literal));
            for holder in self.structural_holders(next) {
                waiting[&holder] -= 1;
                ready.extend((waiting[&holder] == 0).then_some(holder));
            }
        }
        for &(holder, ctor) in waiting.keys().flat_map(|&held| &self.holders[held]) {
            if let Some(ctor) = ctor.filter(|_| !self.tuples.contains_key(&holder)) {
                self.update_ctor(edit, holder, ctor);
            }
        }
    }

    /// Gives every class the type that `adjust` makes of the one that follows from its parts.
    pub fn retype_all(
        &mut self,
        edit: &mut Rewrite,
        adjust: impl Fn(&mut Rewrite, ClassId, TypeData) -> TypeData,
    ) {
        let classes = &self.flow.classes;
        let mut inside_out: Vec<ClassId> = classes
            .keys()
            .filter(|&class| edit.module().types.datatype(classes[class].ty).is_none())
            .collect();
        inside_out.sort_by_key(|&class| classes[class].ty);
        for class in inside_out {
            let data = adjust(edit, class, self.rebuilt(&edit.module().types, class));
            let ty = edit.intern(data);
            if ty != classes[class].ty {
                self.changed[class] = Some(ty);
                classes[class].sites.iter().for_each(|&site| restate(edit, site, ty, |literal| literal));
            }
        }
        for (id, class) in classes {
            let changed = class.parts.iter().filter(|part| self.changed[*part.1].is_some());
            changed.filter_map(|part| part.0.ctor).for_each(|ctor| self.update_ctor(edit, id, ctor));
        }
    }

    pub fn update_ctor(&self, edit: &mut Rewrite, class: ClassId, original: Ctor) {
        if let Some(&ctor) = self.ctors.get(&(class, original)) {
            edit.set_fields(ctor, self.fields(&edit.module().types, (class, Some(original))));
        }
    }
}

fn restate(edit: &mut Rewrite, site: Site, ty: Type, literal: impl Fn(Const) -> Const) {
    match site {
        Site::Value(func, value) => edit.focus(func).set_type(value, ty),
        Site::Result(func, index) => edit.focus(func).update_signature(|_, results| results[index] = ty),
        Site::Operand(func, inst, slot) => {
            // It is gone if it was passed on a default edge that has been dropped since.
            let data = &edit.focus(func).func()[inst];
            if slot.edge.is_none_or(|edge| (edge as usize) < data.edges.len())
                && let Some(&operand) = data.list(slot.edge).get(slot.index as usize)
            {
                edit.set_operand(
                    inst,
                    slot,
                    operand.constant().map_or(Operand::Undef(ty), |old| literal(old).into()),
                );
            }
        }
    }
}
