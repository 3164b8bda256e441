//! Byte memory as C sees it: accesses, address arithmetic, and what a function promises about them.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::*;

impl Type {
    /// Its values can be kept in bytes.
    pub fn is_storable(self) -> bool {
        self.is_int() || self.is_float() || self == Type::BOOL || self == Type::PTR
    }

    /// How many bytes a load or a store of it touches.
    pub fn size(self) -> u64 {
        self.bits().div_ceil(8).into()
    }
}

impl Const {
    pub const NULL: Const = Const::zero(Type::PTR);

    /// What unwritten bytes read as.
    pub const fn zero(ty: Type) -> Self {
        Self { ty, bits: 0 }
    }

    /// The value that these little-endian bytes hold.
    pub fn from_bytes(ty: Type, bytes: &[u8]) -> Self {
        let raw = bytes.iter().rev().fold(0, |raw, &byte| raw << 8 | u64::from(byte));
        Self { ty, bits: meaning::reinterpret(Type::I64, ty, raw) }
    }

    /// The first `ty.size()` of these are what a store writes.
    pub fn to_bytes(self) -> [u8; 8] {
        let raw = meaning::reinterpret(self.ty, Type::I64, self.bits);
        meaning::unsigned(self.ty, raw as i64).to_le_bytes()
    }
}

impl Op {
    /// The type that it loads from bytes or stores to them, volatile or not.
    pub fn byte_access(self) -> Option<Type> {
        match self {
            Op::LoadBytes(ty) | Op::StoreBytes(ty) | Op::VolatileLoad(ty) | Op::VolatileStore(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn is_volatile(self) -> bool {
        matches!(self, Op::VolatileLoad(_) | Op::VolatileStore(_))
    }

    /// It runs code that the program does not name, and gives whatever types it is written with.
    pub fn is_blind_call(self) -> bool {
        matches!(self, Op::CallPtr | Op::Opaque(_))
    }
}

impl InstData {
    /// What an `offset` adds to its base, as pairs of an index and its stride. Plain bytes have the stride 1.
    pub fn offset_terms(&self) -> impl Iterator<Item = (Operand, Operand)> {
        let one = Const::int(Type::I64, 1).into();
        self.args[1..].chunks(2).map(move |term| (term[0], term.get(1).copied().unwrap_or(one)))
    }

    /// The functions and statics whose address is among its operands.
    pub fn addressed(&self) -> impl Iterator<Item = Func> {
        self.operands().filter_map(|(_, operand)| operand.item())
    }
}

impl Module {
    /// The functions and statics whose address some instruction or static holds.
    pub fn addressed(&self) -> EntitySet<Func> {
        let mut addressed = EntitySet::new();
        for func in self.items().map(|item| &self[item]) {
            addressed.extend(func.all_insts().flat_map(|inst| func[inst].addressed()));
            for piece in func.contents.iter().flat_map(|contents| &contents.pieces) {
                if let Piece::List(Type::PTR, items) = piece {
                    addressed.extend(items.iter().filter_map(|item| item.item()));
                }
            }
        }
        addressed
    }
}

/// What a function's author vouches for. The words are LLVM's, and nothing checks them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Promises {
    /// During a call, memory that is written and reached through one of these is reached in no other way.
    pub noalias: Vec<Value>,
    /// No copy of these pointers outlives the call.
    pub nocapture: Vec<Value>,
    pub readnone: bool,
    pub readonly: bool,
    pub writeonly: bool,
    /// It touches only what its pointer arguments point into.
    pub argmemonly: bool,
    /// It neither loops forever, exits nor throws.
    pub willreturn: bool,
    /// Its result points to memory that no other pointer reaches, as `malloc`'s does.
    pub fresh: bool,
}

impl Promises {
    /// Those about parameters, by their spelling.
    pub fn lists(&mut self) -> [(&'static str, &mut Vec<Value>); 2] {
        [("noalias", &mut self.noalias), ("nocapture", &mut self.nocapture)]
    }

    /// The others, by their spelling.
    pub fn flags(&mut self) -> [(&'static str, &mut bool); 6] {
        [
            ("readnone", &mut self.readnone),
            ("readonly", &mut self.readonly),
            ("writeonly", &mut self.writeonly),
            ("argmemonly", &mut self.argmemonly),
            ("willreturn", &mut self.willreturn),
            ("fresh", &mut self.fresh),
        ]
    }
}

/// What the source said of an instruction, beyond its meaning here.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotation {
    /// Facts that no pass uses, such as `nsw` and `!tbaa`.
    pub ignored: Vec<&'static str>,
    /// Its place in the program that the source was compiled from.
    pub location: Option<String>,
}

/// Kept by source position, which follows an instruction through every copy and move.
#[derive(Clone, Default)]
pub struct Annotations(FxHashMap<u32, Annotation>);

impl Annotations {
    pub fn insert(&mut self, span: Span, annotation: Annotation) {
        self.0.insert(span.start, annotation);
    }

    pub fn get(&self, span: Span) -> Option<&Annotation> {
        self.0.get(&span.start).filter(|_| !span.is_empty())
    }
}
