//! What a run is given: arguments, the buffers that they point to, and standard input.
//! None of it depends on the module, so two programs can be given the same.

use std::collections::BTreeMap;

use crate::ir::{Const, Type};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    pub arguments: Vec<Argument>,
    pub buffers: Vec<Buffer>,
    /// Without one, the run stops at its first read.
    pub stdin: Option<Vec<u8>>,
    /// The buffers, and the statics that changed, are part of the outcome. For a C `main` they are not.
    pub reports_memory: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Value(Const),
    /// By its index.
    Buffer(usize),
    /// The address of the function or static with this name.
    Item(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Buffer {
    pub name: String,
    pub bytes: Vec<u8>,
    /// What is at each offset, as far as that is known. It only decides how the bytes are shown.
    pub types: BTreeMap<usize, Type>,
    /// The offsets that hold the address of another buffer, each with its index.
    pub links: Vec<(usize, usize)>,
    /// For a buffer that is filled as it is read, how many pointers lead from an argument to it.
    pub generated_at_depth: Option<u32>,
}

impl Buffer {
    const GENERATED_SIZE: usize = 4096;

    pub fn holding(name: String, bytes: Vec<u8>) -> Self {
        Self { name, bytes, ..Self::default() }
    }

    pub fn generated(name: String, depth: u32) -> Self {
        Self { generated_at_depth: Some(depth), ..Self::holding(name, vec![0; Self::GENERATED_SIZE]) }
    }
}

impl Inputs {
    pub fn of(arguments: &[Const]) -> Self {
        Self { arguments: arguments.iter().copied().map(Argument::Value).collect(), ..Self::default() }
    }

    pub fn add(&mut self, buffer: Buffer) -> usize {
        self.buffers.push(buffer);
        self.buffers.len() - 1
    }
}

/// Small and positive, so that it serves as a length or an index. The same seed gives the same.
pub fn made_up(ty: Type, seed: usize) -> Const {
    let digit = ((seed as u64 + 1).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as i64 % 8;
    match ty {
        Type::I8 => Const::int(ty, i64::from(b'a') + digit),
        _ if ty.is_float() => Const::float(ty, (digit + 1) as f64 * 0.75),
        _ => Const::int(ty, digit + 2),
    }
}
