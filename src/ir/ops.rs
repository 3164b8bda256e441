//! The table of operations: spelling, types, effects and laws.

use cranelift_entity::packed_option::PackedOption;

use super::{Ctor, Field, Func, Invoke, Path, Text, Type};

pub struct OpInfo {
    pub name: &'static str,
    pub typing: Typing,
    pub effect: Effect,
    pub commutative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Typing {
    /// `T -> T`
    Unary(Class),
    /// `(T, T) -> T`
    Binary(Class),
    /// `(T, T) -> bool`
    Compare(Class),
    /// `op<U>(T) -> U`
    Convert(Class),
    /// `op<T>(i64) -> ptr<T>`
    Allocate,
    /// The operation has a rule of its own, and this many operands.
    Own(usize),
    /// The operation has a rule of its own, which also says how many operands it has.
    Variadic,
    Terminator,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Any,
    Int,
    Number,
    /// Integers and bool.
    Bits,
    /// Integers and addresses.
    Unsigned,
    /// Numbers and addresses.
    Word,
    /// Numbers, char, bool and addresses.
    Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Effect {
    /// The result depends on the operands alone.
    Pure,
    /// Pure, but some operands make it fault: it may be dropped or merged, but never hoisted.
    Faults,
    /// Depends on memory, and may fault.
    Reads,
    /// Gives a new object each time.
    Allocates,
    /// Must run, used or not.
    Acts,
}

impl Class {
    pub fn admits(self, ty: Type) -> bool {
        match self {
            Class::Any => true,
            Class::Int => ty.is_int(),
            Class::Number => ty.is_int() || ty.is_float(),
            Class::Bits => ty.is_int() || ty == Type::BOOL,
            Class::Unsigned => ty.is_int() || ty == Type::PTR,
            Class::Word => ty.is_int() || ty.is_float() || ty == Type::PTR,
            Class::Scalar => ty.is_storable() || ty == Type::CHAR,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Class::Any => "any value",
            Class::Int | Class::Unsigned => "integers",
            Class::Number | Class::Word => "integers or floats",
            Class::Bits => "integers or bools",
            Class::Scalar => "numbers, chars or bools",
        }
    }
}

/// A field of a tuple, or of a constructor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member(PackedOption<Ctor>, u8);

impl Member {
    pub fn new(ctor: Option<Ctor>, index: usize) -> Self {
        Self(ctor.into(), index as u8)
    }

    pub fn ctor(self) -> Option<Ctor> {
        self.0.expand()
    }

    pub fn index(self) -> usize {
        self.1.into()
    }
}

macro_rules! operations {
    (
        plain { $($op:ident $name:literal $typing:expr, $effect:ident $($commutative:ident)?;)* }
        with_payload { $($held:ident($payload:ty) $held_name:literal $held_typing:expr, $held_effect:ident;)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($op,)*
            $($held($payload),)*
        }

        impl Op {
            /// The operations that their name alone identifies.
            pub const PLAIN: &[Op] = &[$(Op::$op),*];

            pub fn named(name: &str) -> Option<Op> {
                match name {
                    $($name => Some(Op::$op),)*
                    _ => None,
                }
            }

            pub fn info(self) -> &'static OpInfo {
                use {Class::*, Typing::*};
                match self {
                    $(Op::$op => operations!(@row $name $typing, $effect $($commutative)?),)*
                    $(Op::$held(_) => operations!(@row $held_name $held_typing, $held_effect),)*
                }
            }
        }
    };
    (@row $name:literal $typing:expr, $effect:ident) => {
        &OpInfo { name: $name, typing: $typing, effect: Effect::$effect, commutative: false }
    };
    (@row $name:literal $typing:expr, $effect:ident commutative) => {
        &OpInfo { name: $name, typing: $typing, effect: Effect::$effect, commutative: true }
    };
}

operations! {
    plain {
        Copy        "id"          Unary(Any),      Pure;
        Set         "set"         Unary(Any),      Pure;
        Get         "get"         Unary(Any),      Faults;
        Nop         "nop"         Own(0),          Pure;
        Add         "add"         Binary(Number),  Pure commutative;
        Sub         "sub"         Binary(Number),  Pure;
        Mul         "mul"         Binary(Number),  Pure commutative;
        Div         "div"         Binary(Number),  Faults;
        Rem         "rem"         Binary(Number),  Faults;
        Udiv        "udiv"        Binary(Int),     Faults;
        Urem        "urem"        Binary(Int),     Faults;
        Neg         "neg"         Unary(Number),   Pure;
        And         "and"         Binary(Bits),    Pure commutative;
        Or          "or"          Binary(Bits),    Pure commutative;
        Xor         "xor"         Binary(Bits),    Pure commutative;
        Not         "not"         Unary(Bits),     Pure;
        Shl         "shl"         Binary(Int),     Pure;
        Shr         "shr"         Binary(Int),     Pure;
        Ushr        "ushr"        Binary(Int),     Pure;
        Eq          "eq"          Compare(Scalar), Pure commutative;
        Ne          "ne"          Compare(Scalar), Pure commutative;
        Lt          "lt"          Compare(Scalar), Pure;
        Le          "le"          Compare(Scalar), Pure;
        Gt          "gt"          Compare(Scalar), Pure;
        Ge          "ge"          Compare(Scalar), Pure;
        Ult         "ult"         Compare(Unsigned), Pure;
        Ule         "ule"         Compare(Unsigned), Pure;
        Ugt         "ugt"         Compare(Unsigned), Pure;
        Uge         "uge"         Compare(Unsigned), Pure;
        Cast        "cast"        Convert(Scalar), Faults;
        Ucast       "ucast"       Convert(Word),   Pure;
        Bitcast     "bitcast"     Convert(Number), Pure;
        Select      "select"      Own(3),          Pure;
        Alloc       "alloc"       Allocate,        Allocates;
        Slot        "slot"        Allocate,        Allocates;
        PtrAdd      "ptradd"      Own(2),          Pure;
        Load        "load"        Own(1),          Reads;
        Store       "store"       Own(2),          Acts;
        Free        "free"        Own(1),          Acts;
        Alloca      "alloca"      Own(1),          Allocates;
        KeepBytes   "keepbytes"   Own(1),          Allocates;
        Offset      "offset"      Variadic,        Pure;
        VarArgs     "varargs"     Own(0),          Pure;
        CallPtr     "callptr"     Variadic,        Acts;
        Threw       "threw"       Own(0),          Acts;
        Unknown     "unknown"     Own(0),          Acts;
        Either      "either"      Own(0),          Acts;
        Array       "array"       Variadic,        Allocates;
        Length      "length"      Own(1),          Pure;
        Freeze      "freeze"      Own(1),          Reads;
        Weak        "weak"        Own(1),          Allocates;
        WeakGet     "weakget"     Own(1),          Reads;
        Alive       "alive"       Own(1),          Reads;
        Equal       "equal"       Compare(Any),    Faults commutative;
        Same        "same"        Compare(Any),    Pure commutative;
        Apply       "apply"       Variadic,        Acts;
        Handle      "handle"      Variadic,        Acts;
        Resume      "resume"      Own(2),          Acts;
        Discontinue "discontinue" Own(2),          Acts;
        Callback    "callback"    Own(2),          Acts;
        Finish      "finish"      Variadic,        Acts;
        PushTrap    "pushtrap"    Own(1),          Acts;
        PopTrap     "poptrap"     Own(0),          Acts;
        Unwind      "unwind"      Own(1),          Acts;
        Enter       "enter"       Variadic,        Acts;
        Leave       "leave"       Own(0),          Acts;
        Reinstate   "reinstate"   Own(2),          Acts;
        Keep        "keep"        Allocate,        Allocates;
        Placeholder "placeholder" Own(0),          Pure;
        Cell        "cell"        Variadic,        Allocates;
        KeepCell    "keepcell"    Variadic,        Allocates;
        Print       "print"       Variadic,        Acts;
        Jump        "jump"        Terminator,      Acts;
        Fall        "fall"        Terminator,      Acts;
        Br          "br"          Terminator,      Acts;
        Switch      "switch"      Terminator,      Acts;
        Case        "case"        Terminator,      Acts;
        Raise       "raise"       Terminator,      Acts;
        Ret         "ret"         Terminator,      Acts;
        End         "end"         Terminator,      Acts;
        Unreachable "unreachable" Terminator,      Acts;
    }
    with_payload {
        // `Module::effect` sharpens these where the object or the global is mutable.
        Call(Func)       "call"      Variadic, Acts;
        Perform(Func)    "perform"   Variadic, Acts;
        Clause(Func)     "clause"    Own(1),   Pure;
        Capture(Func)    "capture"   Variadic, Acts;
        // Its edges are the normal one and the one for an exception, which is its last result.
        Try(Invoke)      "try"       Terminator, Acts;
        Checked(Invoke)  "checked"   Variadic, Acts;
        Closure(Func)    "closure"   Variadic, Pure;
        Global(Func)     "@"         Own(0),   Faults;
        SetGlobal(Func)  "@"         Own(1),   Acts;
        // Holds a bit for each mutable field.
        Tuple(u32)       "tuple"     Variadic, Pure;
        Construct(Ctor)  "construct" Variadic, Pure;
        Field(Member)    "field"     Own(1),   Faults;
        SetField(Member) "setfield"  Own(2),   Acts;
        // These two hold the number of fields in an element, and the next two the index of one.
        ArrayOf(u8)      "arrayof"   Variadic, Allocates;
        VectorOf(u8)     "vectorof"  Variadic, Pure;
        At(u8)           "at"        Own(2),   Faults;
        SetAt(u8)        "setat"     Own(3),   Acts;
        Read(Path)       "copy"      Own(1),   Reads;
        Peek(Path)       "peek"      Own(1),   Reads;
        Move(Path)       "move"      Own(1),   Acts;
        Share(Path)      "&"         Own(1),   Reads;
        Lend(Path)       "&mut"      Own(1),   Reads;
        Assign(Path)     ":="        Own(2),   Acts;
        Dead(Path)       "dead"      Own(1),   Acts;
        // These hold the type of the bytes.
        LoadBytes(Type)     "load"           Own(1),   Reads;
        StoreBytes(Type)    "store"          Own(2),   Acts;
        VolatileLoad(Type)  "volatile load"  Own(1),   Acts;
        VolatileStore(Type) "volatile store" Own(2),   Acts;
        Opaque(Text)        "opaque"         Variadic, Acts;
    }
}

impl Op {
    pub fn name(self) -> &'static str {
        self.info().name
    }

    pub fn is_terminator(self) -> bool {
        self.info().typing == Typing::Terminator
    }

    pub fn is_jump(self) -> bool {
        matches!(self, Op::Jump | Op::Fall)
    }

    /// Its result is its operand.
    pub fn is_copy(self) -> bool {
        matches!(self, Op::Copy | Op::Set | Op::Get)
    }

    /// A call of any kind that is neither in a `try` nor `checked`.
    pub fn is_call(self) -> bool {
        self.invoke().is_some() || self.is_blind_call()
    }

    /// It makes a new object from its operands.
    pub fn is_object_literal(self) -> bool {
        matches!(self, Op::Tuple(_) | Op::Construct(_) | Op::ArrayOf(_) | Op::VectorOf(_))
    }

    /// The constructor that it builds, or whose field it accesses.
    pub fn ctor(self) -> Option<Ctor> {
        match self {
            Op::Construct(ctor) => Some(ctor),
            Op::Field(member) | Op::SetField(member) => member.ctor(),
            _ => None,
        }
    }

    /// The same construction or access, for another constructor. An access to none is one to a tuple.
    pub fn with_ctor(self, ctor: Option<Ctor>) -> Op {
        match self {
            Op::Construct(old) => Op::Construct(ctor.unwrap_or(old)),
            Op::Field(member) => Op::Field(Member::new(ctor, member.index())),
            Op::SetField(member) => Op::SetField(Member::new(ctor, member.index())),
            other => other,
        }
    }

    /// The same access, to another field.
    pub fn with_index(self, index: usize) -> Op {
        match self {
            Op::Field(member) => Op::Field(Member::new(member.ctor(), index)),
            Op::SetField(member) => Op::SetField(Member::new(member.ctor(), index)),
            Op::At(_) => Op::At(index as u8),
            Op::SetAt(_) => Op::SetAt(index as u8),
            other => other,
        }
    }

    /// Builds a tuple with these fields.
    pub fn tuple(fields: &[Field]) -> Op {
        Op::Tuple(fields.iter().rev().fold(0, |mutable, field| mutable << 1 | u32::from(field.mutable)))
    }

    /// The function or global that it names.
    pub fn target(mut self) -> Option<Func> {
        self.target_mut().copied()
    }

    pub fn target_mut(&mut self) -> Option<&mut Func> {
        match self {
            Op::Call(func) | Op::Closure(func) | Op::Global(func) | Op::SetGlobal(func) => Some(func),
            Op::Perform(func) | Op::Clause(func) | Op::Capture(func) => Some(func),
            Op::Try(Invoke::Call(func) | Invoke::Perform(func)) | Op::Checked(Invoke::Call(func)) => {
                Some(func)
            }
            _ => None,
        }
    }

    /// It is written with a type, as in `cast<f64>(x)`.
    pub fn takes_type(self) -> bool {
        matches!(self.info().typing, Typing::Convert(_) | Typing::Allocate)
            || matches!(self, Op::Leave | Op::Placeholder | Op::Cell | Op::KeepCell)
    }

    /// The operation that gives the same result when the two operands change places.
    pub fn mirrored(self) -> Option<Op> {
        const PAIRS: [(Op, Op); 4] =
            [(Op::Lt, Op::Gt), (Op::Le, Op::Ge), (Op::Ult, Op::Ugt), (Op::Ule, Op::Uge)];
        let mirror = |&(a, b): &(Op, Op)| (a == self).then_some(b).or((b == self).then_some(a));
        if self.info().commutative { Some(self) } else { PAIRS.iter().find_map(mirror) }
    }
}

impl Effect {
    /// The same operands always give the same result.
    pub fn is_repeatable(self) -> bool {
        self <= Effect::Faults
    }
}
