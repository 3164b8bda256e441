//! The typing rules. The readers infer with them, the verifier checks with them, and the printer leaves out
//! what they imply. They tolerate a malformed instruction and types that are not known yet.

use super::{Function, InstData, Module, Op, Operand, Slot, Type, Typing};

impl InstData {
    /// The operands that must all have one type.
    pub fn uniform_args(&self) -> &[Operand] {
        match (self.op, self.op.info().typing) {
            (_, Typing::Unary(_) | Typing::Binary(_) | Typing::Compare(_)) | (Op::Switch, _) => &self.args,
            (Op::Select, _) => self.args.get(1..).unwrap_or_default(),
            _ => &[],
        }
    }

    /// Its result has the type of its uniform operands.
    pub fn keeps_type(&self) -> bool {
        self.op == Op::Select || matches!(self.op.info().typing, Typing::Unary(_) | Typing::Binary(_))
    }

    /// Whether the operation gives a result. For a call, its callee decides.
    pub fn gives_result(&self) -> bool {
        !self.op.is_terminator() && !matches!(self.op, Op::Nop | Op::Store | Op::Free | Op::Print)
    }
}

impl Module {
    /// The type that an operand must have, if it follows from something other than the instruction's literals.
    pub fn demanded_type(&self, func: &Function, inst: &InstData, slot: Slot) -> Option<Type> {
        let index = slot.index as usize;
        if let Some(edge) = slot.edge {
            return func[inst.edges[edge as usize].to].params.get(index).map(|&param| func[param].ty);
        }
        match (inst.op, index) {
            (Op::Br | Op::Select, 0) => Some(Type::BOOL),
            (Op::Alloc | Op::Slot, 0) | (Op::PtrAdd, 1) => Some(Type::I64),
            (Op::Store, 1) => self.types.pointee(func.type_of(inst.args[0])),
            (Op::Ret, _) => func.results.get(index).copied(),
            (Op::Call(callee), _) => self[callee].params.get(index).map(|&param| self[callee][param].ty),
            _ => {
                let assigned = inst.result().filter(|&result| inst.keeps_type() && func.is_var(result));
                let tested = if inst.op == Op::Switch { 1 } else { usize::MAX };
                let sibling = inst.uniform_args().iter().take(tested).find_map(|arg| arg.value());
                sibling.or(assigned).map(|value| func[value].ty)
            }
        }
    }

    /// The type of a result, if it follows from the operands whose types are known.
    pub fn result_type(&self, func: &Function, inst: &InstData, index: usize) -> Option<Type> {
        let known = |&arg: &Operand| Some(func.type_of(arg)).filter(|ty| ty.is_known());
        match inst.op {
            Op::Call(callee) => self[callee].results.get(index).copied(),
            Op::PtrAdd => known(inst.args.first()?),
            Op::Load => self.types.pointee(known(inst.args.first()?)?),
            op if matches!(op.info().typing, Typing::Compare(_)) => Some(Type::BOOL),
            _ => inst.uniform_args().iter().find_map(known),
        }
    }
}
