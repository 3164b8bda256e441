//! The register code that the machine runs. Registers are untyped words; the compiler knows the types.

use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use super::externs::Native;
use super::libc::Builtin;
use crate::ir::{Ctor, Func, Inst, Op, Type, Typing, Value};

/// An index into the frame.
pub type Reg = u32;
/// An index into the routine's code.
pub type Pc = u32;

/// The bits of a flag register. A var starts with neither; a copy of `undef` has only the first.
pub const ASSIGNED: u64 = 1;
pub const DEFINED: u64 = 2;

/// The destination and the two operands.
#[derive(Clone, Copy)]
pub struct Regs(pub Reg, pub Reg, pub Reg);

/// Where a new object's fields come from.
#[derive(Clone, Copy)]
pub enum Making {
    Listed,
    /// The operands are a length, and the fields of every element.
    Filled,
    Copied,
}

/// What changes the stack in other ways than a call and a return do.
#[derive(Clone, Copy, PartialEq)]
pub enum Control {
    Raise,
    Handle,
    /// Calls a handler's body, or its closure for values or for exceptions.
    CallHandler(u8),
    Perform(Func),
    Resume,
    Discontinue,
    /// Of a function, or of a closure.
    Checked(PackedOption<Func>),
    Callback,
    Bounce,
    Catch,
    Finish,
    PushTrap,
    PopTrap,
    Unwind,
    Enter,
    Leave,
    Capture(Func),
    Reinstate,
}

/// Calls `$then!` with the operations that are hot enough for a code of their own, and then with the
/// comparisons that have a second code, for when a branch follows.
macro_rules! with_hot_operations {
    ($then:ident) => {
        $then! {
            AddInt Add I64, SubInt Sub I64, MulInt Mul I64, DivInt Div I64, RemInt Rem I64,
            EqInt Eq I64, NeInt Ne I64, LtInt Lt I64, LeInt Le I64, GtInt Gt I64, GeInt Ge I64,
            AndInt And I64, OrInt Or I64, XorInt Xor I64, NotBool Not BOOL, UltInt Ult I64, UgtInt Ugt I64,
            ShlInt Shl I64, ShrInt Shr I64, UshrInt Ushr I64,
            Add32 Add I32, Sub32 Sub I32, Mul32 Mul I32, Shl32 Shl I32, Shr32 Shr I32, Ushr32 Ushr I32,
            AddFloat Add F64, SubFloat Sub F64, MulFloat Mul F64, DivFloat Div F64,
            EqFloat Eq F64, LtFloat Lt F64, LeFloat Le F64, GtFloat Gt F64, GeFloat Ge F64;
            IfEqInt EqInt Eq I64, IfNeInt NeInt Ne I64, IfLtInt LtInt Lt I64, IfLeInt LeInt Le I64,
            IfGtInt GtInt Gt I64, IfGeInt GeInt Ge I64, IfUltInt UltInt Ult I64, IfAndInt AndInt And I64,
            IfLtFloat LtFloat Lt F64, IfLeFloat LeFloat Le F64, IfGtFloat GtFloat Gt F64
        }
    };
}
pub(super) use with_hot_operations;

macro_rules! define_code {
    ($($hot:ident $op:ident $ty:ident),*; $($deciding:ident $plain:ident $_op:ident $_ty:ident),*) => {
        /// A block's instructions are counted all at once, by the `cost` of the code that ends it.
        #[derive(Clone, Copy)]
        pub enum Code {
            $($hot(Regs),)*
            $(
                /// Also runs the `Branch` after it.
                $deciding(Regs),
            )*
            /// A processor divides slowly.
            Halve { to: Reg, from: Reg },
            /// Any other scalar operation, by its index in `Routine::operations`.
            Evaluate(u16, Regs),
            /// Keeps all but the `spare` highest bits, and fills those with the sign or with zeros.
            Extend { signed: bool, spare: u8, to: Reg, from: Reg },
            Move { to: Reg, from: Reg },
            MoveIf { to: Reg, from: Reg, test: Reg },
            /// Copies a flag, and marks it assigned.
            MoveFlag { to: Reg, from: Reg },
            /// Faults unless the flag of the instruction's operand has the bit.
            Check { flag: Reg, bit: u8, operand: u32 },
            /// `kept` memory is like a slot's, but outlives the call.
            Allocate { to: Reg, size: Reg, on_stack: bool, kept: bool },
            Offset(Regs),
            Load { to: Reg, pointer: Reg },
            Store { pointer: Reg, from: Reg },
            Free { pointer: Reg },
            Alloca { to: Reg, size: Reg, kept: bool },
            /// Adds the second operand times this stride to the first.
            Index(u16, Regs),
            Load8 { to: Reg, pointer: Reg },
            Load32 { to: Reg, pointer: Reg },
            Load64 { to: Reg, pointer: Reg },
            LoadBytes { ty: Type, to: Reg, pointer: Reg },
            Store8 { pointer: Reg, from: Reg },
            Store32 { pointer: Reg, from: Reg },
            Store64 { pointer: Reg, from: Reg },
            StoreBytes { ty: Type, pointer: Reg, from: Reg },
            /// By its index in `Routine::loose_calls`, with the counted list of its results.
            CallLoosely { call: u32, list: u32 },
            Print { from: Reg, ty: Type, spaced: bool },
            EndLine,
            Make { how: Making, to: Reg, shape: u32, list: u32 },
            Tag { to: Reg, object: Reg },
            CheckTag { object: Reg, ctor: Ctor },
            Field { index: u8, to: Reg, object: Reg },
            SetField { index: u8, object: Reg, from: Reg },
            /// The registers are those of the value, the sequence and the index.
            At { width: u8, field: u8, regs: Regs },
            SetAt { width: u8, field: u8, regs: Regs },
            Length { to: Reg, sequence: Reg },
            Weak { only_ask: bool, to: Reg, weak: Reg },
            Equal(Regs),
            /// Any operation on a cell or a place. Its instruction says which.
            Place(Regs),
            Global { to: Reg, global: Func },
            SetGlobal { global: Func, from: Reg },
            Native(Native),
            /// Runs the routine's builtin.
            Library,
            /// The next of the run's random numbers.
            Draw { to: Reg, below: u8 },
            /// `list` is the counted list of the results, and the arguments follow it.
            Call { callee: Func, list: u32 },
            Apply { closure: Reg, list: u32 },
            /// With the counted lists of its results and of its arguments.
            Control(Control, u32),
            /// Faults on a `placeholder`.
            CheckObject(Reg),
            /// Comes before each line of a watched run.
            Tick { enters_block: bool },
            Charge { cost: u32 },
            Jump { cost: u16, to: Pc },
            Branch { cost: u16, test: Reg, then: Pc, otherwise: Pc },
            Switch { cost: u16, test: Reg, table: u32, otherwise: Pc },
            Return { cost: u16, list: u32, count: u32 },
            /// The instruction faults whenever it is reached.
            Fail,
        }

        impl Code {
            /// The code for when a branch on `test` follows.
            pub fn deciding(self, test: Reg) -> Option<Code> {
                match self {
                    $(Code::$plain(regs) if regs.0 == test => Some(Code::$deciding(regs)),)*
                    _ => None,
                }
            }

            pub fn decides(self) -> bool {
                matches!(self, $(Code::$deciding(_))|*)
            }

            pub fn hot(op: Op, ty: Type, regs: Regs) -> Option<Code> {
                // Registers are sign-extended, so these do not depend on the width.
                let any_width = matches!(op, Op::And | Op::Or | Op::Xor) || matches!(op.info().typing, Typing::Compare(_));
                match (op, if any_width && !ty.is_float() { Type::I64 } else { ty }) {
                    $((Op::$op, Type::$ty) => Some(Code::$hot(regs)),)*
                    _ => None,
                }
            }
        }
    };
}
with_hot_operations!(define_code);

/// A call whose callee may turn out to have other parameters than it has arguments.
pub struct LooseCall {
    /// Holds the address.
    pub callee: Reg,
    pub args: Vec<(Reg, Type)>,
    pub results: Vec<Type>,
    /// The program names the callee.
    pub is_direct: bool,
}

/// A compiled function. Its frame starts with `preset`, then come the parameters, then the rest.
#[derive(Default)]
pub struct Routine {
    pub code: Vec<Code>,
    /// The instruction that each code came from. An extern has none.
    pub origins: Vec<Inst>,
    /// Constants and flags.
    pub preset: Vec<u64>,
    pub params: usize,
    pub frame_size: usize,
    /// For the code after each call in a `try`, where its handler is and the exception's register.
    pub handlers: FxHashMap<Pc, (Pc, Reg)>,
    /// The registers that the collector must see.
    pub references: Vec<Reg>,
    /// In a watched run, each value's register and flag.
    pub places: FxHashMap<Value, (Reg, Option<Reg>)>,
    pub lists: Vec<Reg>,
    pub builtin: Option<Builtin>,
    pub loose_calls: Vec<LooseCall>,
    /// An operation, its operands' type and its result's.
    pub operations: Vec<(Op, Type, Type)>,
    /// Each is sorted by the tested value.
    pub tables: Vec<Vec<(u64, Pc)>>,
}

impl Routine {
    /// A list that begins with its length.
    pub fn counted_list(&self, list: u32) -> &[Reg] {
        &self.lists[list as usize + 1..][..self.lists[list as usize] as usize]
    }
}
