//! What each Bril opcode becomes. Bril has one opcode for each type, where we have one operation.

use crate::ir::{Function, InstData, Op, Type};

pub const SCALARS: [(&str, Type); 4] =
    [("int", Type::I64), ("bool", Type::BOOL), ("float", Type::F64), ("char", Type::CHAR)];

pub fn scalar_name(ty: Type) -> Option<&'static str> {
    SCALARS.iter().find(|scalar| scalar.1 == ty).map(|scalar| scalar.0)
}

pub fn opcode_for(func: &Function, inst: &InstData) -> Option<&'static Opcode> {
    let takes = inst.args.first().map(|&arg| func.type_of(arg));
    let gives = inst.result().map(|result| func[result].ty);
    let fits = |wanted: Option<Type>, found| wanted.is_none() || wanted == found;
    OPCODES
        .iter()
        .find(|opcode| opcode.op == inst.op && fits(opcode.takes, takes) && fits(opcode.gives, gives))
}

pub struct Opcode {
    pub name: &'static str,
    pub op: Op,
    /// The type of all its operands, if it fixes one.
    pub takes: Option<Type>,
    /// The type of its result, if its operands do not tell.
    pub gives: Option<Type>,
}

const fn any(name: &'static str, op: Op) -> Opcode {
    Opcode { name, op, takes: None, gives: None }
}

const fn on(takes: Type, name: &'static str, op: Op) -> Opcode {
    Opcode { name, op, takes: Some(takes), gives: None }
}

const fn from(takes: Type, gives: Type, name: &'static str, op: Op) -> Opcode {
    Opcode { name, op, takes: Some(takes), gives: Some(gives) }
}

/// The opcodes that stand without a destination. Only `call` may also have one.
pub const STATEMENTS: [&str; 9] = ["br", "jmp", "ret", "print", "nop", "free", "store", "set", "call"];

/// `const`, `undef`, `call` and `phi` have no row, as they need more than a new name.
pub const OPCODES: &[Opcode] = &[
    any("id", Op::Copy),
    on(Type::I64, "add", Op::Add),
    on(Type::I64, "sub", Op::Sub),
    on(Type::I64, "mul", Op::Mul),
    on(Type::I64, "div", Op::Div),
    any("br", Op::Br),
    any("jmp", Op::Jump),
    any("ret", Op::Ret),
    any("print", Op::Print),
    any("nop", Op::Nop),
    on(Type::I64, "eq", Op::Eq),
    on(Type::I64, "lt", Op::Lt),
    on(Type::I64, "le", Op::Le),
    on(Type::I64, "gt", Op::Gt),
    on(Type::I64, "ge", Op::Ge),
    on(Type::BOOL, "not", Op::Not),
    on(Type::BOOL, "and", Op::And),
    on(Type::BOOL, "or", Op::Or),
    any("alloc", Op::Alloc),
    any("free", Op::Free),
    any("load", Op::Load),
    any("store", Op::Store),
    any("ptradd", Op::PtrAdd),
    any("set", Op::Set),
    any("get", Op::Get),
    on(Type::F64, "fadd", Op::Add),
    on(Type::F64, "fsub", Op::Sub),
    on(Type::F64, "fmul", Op::Mul),
    on(Type::F64, "fdiv", Op::Div),
    on(Type::F64, "feq", Op::Eq),
    on(Type::F64, "flt", Op::Lt),
    on(Type::F64, "fle", Op::Le),
    on(Type::F64, "fgt", Op::Gt),
    on(Type::F64, "fge", Op::Ge),
    on(Type::CHAR, "ceq", Op::Eq),
    on(Type::CHAR, "clt", Op::Lt),
    on(Type::CHAR, "cle", Op::Le),
    on(Type::CHAR, "cgt", Op::Gt),
    on(Type::CHAR, "cge", Op::Ge),
    from(Type::CHAR, Type::I64, "char2int", Op::Cast),
    from(Type::I64, Type::CHAR, "int2char", Op::Cast),
    from(Type::F64, Type::I64, "float2bits", Op::Bitcast),
    from(Type::I64, Type::F64, "bits2float", Op::Bitcast),
];
