//! A text of LLVM IR as the parser gives it. Every instruction has the same few fields, so that one which we
//! do not model still has its operands, its result and its edges.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::attributes::{Attributes, Flags};
use super::types::{Signature, Ty, TypeTable};
use crate::ir::Span;

/// Without its sigil, except that a numbered local keeps the `%`.
pub type Id<'s> = Cow<'s, str>;

#[derive(Default)]
pub struct Unit<'s> {
    pub layout: Option<&'s str>,
    pub triple: Option<&'s str>,
    pub types: TypeTable<'s>,
    pub variables: Vec<Variable<'s>>,
    pub aliases: Vec<(Id<'s>, Typed<'s>)>,
    pub functions: Vec<Procedure<'s>>,
    pub attribute_groups: FxHashMap<u32, Attributes>,
    /// The line that defines each numbered node.
    pub metadata: FxHashMap<u32, &'s str>,
}

pub struct Variable<'s> {
    pub name: Id<'s>,
    pub span: Span,
    pub constant: bool,
    pub attributes: Attributes,
    /// `None` if it is defined elsewhere.
    pub initialiser: Option<Typed<'s>>,
}

/// A `define`, or a `declare`, which has no blocks.
pub struct Procedure<'s> {
    pub name: Id<'s>,
    pub span: Span,
    pub signature: Signature,
    pub params: Vec<Param<'s>>,
    /// With its linkage, and those of its result.
    pub attributes: Attributes,
    pub blocks: Vec<BasicBlock<'s>>,
}

pub struct Param<'s> {
    pub name: Label<'s>,
    pub attributes: Attributes,
}

pub struct BasicBlock<'s> {
    pub label: Label<'s>,
    pub instructions: Vec<Instruction<'s>>,
}

/// The name of a block or a value, where it is written.
#[derive(Clone)]
pub struct Label<'s> {
    pub name: Id<'s>,
    pub span: Span,
}

pub struct Typed<'s> {
    pub ty: Ty,
    pub term: Term<'s>,
    pub span: Span,
}

pub enum Term<'s> {
    Local(Id<'s>),
    Global(Id<'s>),
    Int(i64),
    Float(f64),
    /// Also `null`, `undef` and `poison`.
    Zero,
    /// A string, or a number of a type that we do not have.
    Bytes(Vec<u8>),
    Aggregate(Vec<Typed<'s>>),
    Expression(Box<Instruction<'s>>),
    /// A function, and a block in it.
    BlockAddress(Box<(Id<'s>, Id<'s>)>),
    /// The callee of inline assembly.
    Assembly(&'s str),
    /// Metadata, or a constant that no type of ours holds. Its span has its text.
    Other,
}

#[derive(Default)]
pub struct Instruction<'s> {
    pub opcode: Opcode,
    /// The opcode as written.
    pub word: &'s str,
    /// The predicate of a comparison, or the operation of an `atomicrmw`.
    pub variant: &'s str,
    pub result: Option<Label<'s>>,
    /// Of the result.
    pub ty: Ty,
    /// What an `alloca` holds or a `getelementptr` steps over, or the type that a call gives its callee.
    pub element: Ty,
    /// A call has its callee first, and then its arguments.
    pub operands: Vec<Typed<'s>>,
    /// The targets, or a φ's predecessors.
    pub labels: Vec<Label<'s>>,
    pub flags: Flags,
    /// The node of its debug location.
    pub location: Option<u32>,
    pub rare: Option<Box<Rare<'s>>>,
    pub span: Span,
}

#[derive(Default)]
pub struct Rare<'s> {
    /// Of an `extractvalue` or an `insertvalue`.
    pub indices: Vec<u64>,
    /// The operands that point to a struct that is passed by value, with its type and alignment.
    pub by_value: Vec<(usize, Ty, u64)>,
    /// The operands of a call's bundles.
    pub bundled: Vec<Typed<'s>>,
}

/// Instructions that are parsed and lowered alike share one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Opcode {
    Binary,
    Compare,
    Convert,
    /// `fneg` and `freeze`
    Unary,
    Select,
    Phi,
    Alloca,
    Load,
    Store,
    GetElementPtr,
    ExtractValue,
    InsertValue,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    AtomicRmw,
    CmpXchg,
    Fence,
    VaArg,
    LandingPad,
    /// `catchpad` and `cleanuppad`
    Pad,
    Call,
    Invoke,
    CallBr,
    Ret,
    Br,
    Switch,
    IndirectBr,
    /// The other terminators of exception handling.
    Unwind,
    #[default]
    Unreachable,
}

macro_rules! opcodes {
    ($($opcode:ident: $($word:literal)*;)*) => {
        pub const WORDS: &str = concat!($($($word, " ",)*)*);

        pub fn named(word: &str) -> Option<Opcode> {
            match word {
                $($($word)|* => Some(Opcode::$opcode),)*
                _ => None,
            }
        }
    };
}

impl Opcode {
    opcodes! {
        Load: "load";
        Store: "store";
        Br: "br";
        GetElementPtr: "getelementptr";
        Compare: "icmp" "fcmp";
        Alloca: "alloca";
        Call: "call";
        Convert: "sext" "zext" "trunc" "bitcast" "ptrtoint" "ptrtoaddr" "inttoptr" "addrspacecast"
            "fptrunc" "fpext" "fptoui" "fptosi" "uitofp" "sitofp";
        Binary: "add" "sub" "mul" "udiv" "sdiv" "urem" "srem" "shl" "lshr" "ashr" "and" "or" "xor"
            "fadd" "fsub" "fmul" "fdiv" "frem";
        Unary: "fneg" "freeze";
        Select: "select";
        Phi: "phi";
        ExtractValue: "extractvalue";
        InsertValue: "insertvalue";
        ExtractElement: "extractelement";
        InsertElement: "insertelement";
        ShuffleVector: "shufflevector";
        AtomicRmw: "atomicrmw";
        CmpXchg: "cmpxchg";
        Fence: "fence";
        VaArg: "va_arg";
        LandingPad: "landingpad";
        Pad: "catchpad" "cleanuppad";
        Invoke: "invoke";
        CallBr: "callbr";
        Ret: "ret";
        Switch: "switch";
        IndirectBr: "indirectbr";
        Unwind: "resume" "catchswitch" "catchret" "cleanupret";
        Unreachable: "unreachable";
    }

    pub fn is_call(self) -> bool {
        matches!(self, Opcode::Call | Opcode::Invoke | Opcode::CallBr)
    }

    pub fn is_terminator(self) -> bool {
        use Opcode::*;
        matches!(self, Invoke | CallBr | Ret | Br | Switch | IndirectBr | Unwind | Unreachable)
    }
}

impl<'s> Instruction<'s> {
    pub fn indices(&self) -> &[u64] {
        self.rare.as_ref().map_or(&[], |rare| &rare.indices)
    }

    pub fn by_value(&self, operand: usize) -> Option<(Ty, u64)> {
        let &(_, ty, align) = self.rare.as_ref()?.by_value.iter().find(|found| found.0 == operand)?;
        Some((ty, align))
    }

    /// Those of its bundles too.
    pub fn all_operands(&self) -> impl Iterator<Item = &Typed<'s>> {
        self.operands.iter().chain(self.rare.iter().flat_map(|rare| &rare.bundled))
    }
}
