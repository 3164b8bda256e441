//! The one IR that every format becomes: a typed CFG with block parameters and reassignable vars.
//!
//! Entities are 32-bit ids into their function. An id is never reused: a removed entity is only detached.

mod bytes;
mod control;
mod datatypes;
mod function;
mod inst;
mod meaning;
mod names;
mod nesting;
mod ops;
mod places;
mod source;
mod statics;
mod types;
mod typing;

use std::ops::{Index, IndexMut};

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, entity_impl};

pub use bytes::{Annotation, Annotations, Promises};
pub use control::Invoke;
pub use datatypes::{Constructor, Datatype};
pub use function::{BlockData, Def, Function, Linkage, Role, ValueData};
pub use inst::{Const, Edge, InstData, Operand, Slot};
pub use meaning::{ArithmeticFault, evaluate};
pub use names::{FreshNames, Name, Names, Text, escape, is_accent, is_name_part, is_name_start, quoted};
pub use nesting::NESTING_LIMIT;
pub use ops::{Class, Effect, Member, Op, OpInfo, Typing};
pub use places::{Hold, Path, Projection, Regions};
pub use source::{Diagnostic, Span, Statement};
pub use statics::{Piece, Static};
pub use types::{Field, MOST_FIELDS, Type, TypeData, Types};
pub use typing::Yield;

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, stringify!($name));
    )*};
}
ids!(Func, Block, Inst, Value, Data, Ctor);

pub fn set_of<E: EntityRef>(entities: impl IntoIterator<Item = E>) -> EntitySet<E> {
    let mut set = EntitySet::new();
    set.extend(entities);
    set
}

#[derive(Clone, Default)]
pub struct Module {
    pub names: Names,
    pub types: Types,
    /// Externs and globals too: a global is the function that computes its first value.
    pub functions: PrimaryMap<Func, Function>,
    pub annotations: Annotations,
    /// What the reader tells the user about how it took the text.
    pub notes: Vec<String>,
    /// Those of a textbook figure, in the order of the text, which is that of their blocks' ids.
    pub statements: Vec<Statement>,
}

impl Module {
    /// The functions and globals that have a body.
    pub fn funcs(&self) -> impl Iterator<Item = Func> + use<> {
        self.items().filter(|&func| self[func].linkage != Linkage::Extern).collect::<Vec<_>>().into_iter()
    }

    /// The functions and globals, externs included.
    pub fn items(&self) -> impl Iterator<Item = Func> {
        self.functions.keys().filter(|&func| !self[func].removed)
    }

    /// The order in which globals get their first values: other units' first, then that of the text.
    pub fn globals_in_order(&self) -> Vec<Func> {
        let mut globals: Vec<Func> = self.funcs().filter(|&func| self[func].is_global()).collect();
        globals.sort_by_key(|&global| self[global].linkage != Linkage::Summary);
        globals
    }

    /// The function itself, unless it is an extern. A step needs a body to be shown in.
    pub fn with_body(&self, func: Func) -> Func {
        let has_body = |&func: &Func| self[func].linkage != Linkage::Extern;
        Some(func).filter(has_body).or_else(|| self.items().find(has_body)).expect("a module has a function")
    }

    pub fn func_name(&self, func: Func) -> String {
        self.names.show(self[func].name).to_string()
    }

    /// The functions and globals that have a body, or had one before a pass removed them.
    pub fn ever_defined(&self) -> impl Iterator<Item = Func> {
        self.functions.keys().filter(|&func| self[func].linkage != Linkage::Extern)
    }

    /// Finds one of those by its printed name.
    pub fn find(&self, name: &str) -> Option<Func> {
        self.ever_defined().find(|&func| self.func_name(func) == name)
    }
}

/// The C functions that `longjmp` makes return again, along an edge that the CFG lacks.
pub fn returns_twice(name: &str) -> bool {
    matches!(name, "setjmp" | "_setjmp" | "sigsetjmp" | "__sigsetjmp")
}

impl Index<Func> for Module {
    type Output = Function;

    fn index(&self, func: Func) -> &Function {
        &self.functions[func]
    }
}

impl IndexMut<Func> for Module {
    fn index_mut(&mut self, func: Func) -> &mut Function {
        &mut self.functions[func]
    }
}
