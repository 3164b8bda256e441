//! The table of operations: spelling, types, effects and laws.

use super::{Func, Type};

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
    /// Numbers, char and bool.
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
            Class::Scalar => ty.is_int() || ty.is_float() || ty == Type::BOOL || ty == Type::CHAR,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Class::Any => "any value",
            Class::Int => "integers",
            Class::Number => "integers or floats",
            Class::Bits => "integers or bools",
            Class::Scalar => "numbers, chars or bools",
        }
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
        Ult         "ult"         Compare(Int),    Pure;
        Ule         "ule"         Compare(Int),    Pure;
        Ugt         "ugt"         Compare(Int),    Pure;
        Uge         "uge"         Compare(Int),    Pure;
        Cast        "cast"        Convert(Scalar), Faults;
        Ucast       "ucast"       Convert(Number), Pure;
        Bitcast     "bitcast"     Convert(Number), Pure;
        Select      "select"      Own(3),          Pure;
        Alloc       "alloc"       Allocate,        Allocates;
        Slot        "slot"        Allocate,        Allocates;
        PtrAdd      "ptradd"      Own(2),          Pure;
        Load        "load"        Own(1),          Reads;
        Store       "store"       Own(2),          Acts;
        Free        "free"        Own(1),          Acts;
        Print       "print"       Variadic,        Acts;
        Jump        "jump"        Terminator,      Acts;
        Fall        "fall"        Terminator,      Acts;
        Br          "br"          Terminator,      Acts;
        Switch      "switch"      Terminator,      Acts;
        Ret         "ret"         Terminator,      Acts;
        End         "end"         Terminator,      Acts;
        Unreachable "unreachable" Terminator,      Acts;
    }
    with_payload {
        Call(Func)  "call"        Variadic,        Acts;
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

    /// The same operands always give the same result.
    pub fn is_repeatable(self) -> bool {
        self.info().effect <= Effect::Faults
    }

    /// It is written with a type, as in `cast<f64>(x)`.
    pub fn takes_type(self) -> bool {
        matches!(self.info().typing, Typing::Convert(_) | Typing::Allocate)
    }

    /// The operation that gives the same result when the two operands change places.
    pub fn mirrored(self) -> Option<Op> {
        const PAIRS: [(Op, Op); 4] =
            [(Op::Lt, Op::Gt), (Op::Le, Op::Ge), (Op::Ult, Op::Ugt), (Op::Ule, Op::Uge)];
        let mirror = |&(a, b): &(Op, Op)| (a == self).then_some(b).or((b == self).then_some(a));
        if self.info().commutative { Some(self) } else { PAIRS.iter().find_map(mirror) }
    }
}
