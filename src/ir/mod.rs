//! The one IR that every format becomes: a typed CFG with block parameters and reassignable vars.
//!
//! Entities are 32-bit ids into their function. An id is never reused: a removed entity is only detached.

mod function;
mod inst;
mod meaning;
mod names;
mod ops;
mod source;
mod types;
mod typing;

use std::ops::{Index, IndexMut};

use cranelift_entity::{PrimaryMap, entity_impl};

pub use function::{BlockData, Def, Function, ValueData};
pub use inst::{Const, Edge, InstData, Operand, Slot};
pub use meaning::{ArithmeticFault, evaluate};
pub use names::{FreshNames, Name, Names, escape, is_name_part, is_name_start};
pub use ops::{Class, Effect, Op, OpInfo, Typing};
pub use source::{Diagnostic, Span};
pub use types::{Type, TypeData, Types};

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, stringify!($name));
    )*};
}
ids!(Func, Block, Inst, Value);

#[derive(Clone, Default)]
pub struct Module {
    pub names: Names,
    pub types: Types,
    pub functions: PrimaryMap<Func, Function>,
}

impl Module {
    pub fn funcs(&self) -> impl Iterator<Item = Func> + use<> {
        self.functions.keys()
    }

    pub fn func_name(&self, func: Func) -> String {
        self.names.show(self[func].name).to_string()
    }

    /// Finds a function by its printed name.
    pub fn find(&self, name: &str) -> Option<Func> {
        self.funcs().find(|&func| self.func_name(func) == name)
    }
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
