//! The typing rules. The readers infer with them, the verifier checks with them, and the printer leaves out
//! what they imply. They tolerate a malformed instruction and types that are not known yet.

use super::*;

/// A result's type, which may not be interned yet.
pub enum Yield {
    Known(Type),
    New(TypeData),
    /// How to make the sequence, and its row.
    Sequence(fn(Type) -> TypeData, TypeData),
}

impl Yield {
    pub fn intern(self, types: &mut Types) -> Type {
        let data = match self {
            Yield::Known(ty) => return ty,
            Yield::New(data) => data,
            Yield::Sequence(sequence, row) => sequence(types.intern(row)),
        };
        types.intern(data)
    }

    pub fn find(&self, types: &Types) -> Option<Type> {
        match self {
            Yield::Known(ty) => Some(*ty),
            Yield::New(data) => types.find(data),
            Yield::Sequence(sequence, row) => types.find(&sequence(types.find(row)?)),
        }
    }
}

impl InstData {
    /// The operands that must all have one type.
    pub fn uniform_args(&self) -> &[Operand] {
        match (self.op, self.op.info().typing) {
            (_, Typing::Unary(_) | Typing::Binary(_) | Typing::Compare(_)) => &self.args,
            (Op::Switch | Op::Case, _) => &self.args,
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
        let of_runtime = matches!(self.op, Op::Unwind | Op::Leave | Op::Capture(_) | Op::Reinstate);
        of_runtime
            || matches!(self.op, Op::Move(_) | Op::VolatileLoad(_) | Op::Threw | Op::Unknown | Op::Either)
            || (self.op != Op::Nop && self.op.info().effect != Effect::Acts)
    }
}

impl Module {
    /// The type that an operand must have, if it follows from something other than the instruction's literals.
    pub fn demanded_type(&self, func: &Function, inst: &InstData, slot: Slot) -> Option<Type> {
        let index = slot.index as usize;
        if let Some(edge) = slot.edge {
            return func[inst.edges[edge as usize].to].params.get(index).map(|&param| func[param].ty);
        }
        match (inst.op.inner(), index) {
            (Op::Raise | Op::Unwind, 0) | (Op::Discontinue, 1) => self.types.exception(),
            (Op::Resume, 1) => self.types.continuation(func.type_of(inst.args[0])).map(|types| types.0),
            (Op::Perform(effect) | Op::Capture(effect), _) => self[effect].param_types().nth(index),
            (Op::Br | Op::Select, 0) => Some(Type::BOOL),
            (Op::Alloc | Op::Slot | Op::Keep | Op::Array, 0) | (Op::PtrAdd | Op::At(_) | Op::SetAt(_), 1) => {
                Some(Type::I64)
            }
            (Op::Offset | Op::CallPtr, 0) => Some(Type::PTR),
            (Op::Offset | Op::Alloca | Op::KeepBytes, _) => Some(Type::I64),
            (op, _) if let Some(ty) = op.byte_access() => Some(if index == 0 { Type::PTR } else { ty }),
            (Op::Store, 1) => self.types.pointee(func.type_of(inst.args[0])),
            (Op::Ret, _) => func.results.get(index).copied(),
            (Op::Call(callee) | Op::Closure(callee), _) => self[callee].param_types().nth(index),
            (Op::Apply, 1..) => self.types.signature(func.type_of(inst.args[0]))?.0.get(index - 1).copied(),
            (Op::Construct(ctor), _) => self.types.ctors[ctor].fields.get(index).map(|field| field.ty),
            (Op::Field(member) | Op::SetField(member), 0) => {
                member.ctor().map(|ctor| self.types.ctors[ctor].ty)
            }
            (Op::SetField(_), 1) | (Op::SetAt(_), 2) => self.accessed(func, inst).map(|field| field.ty),
            (Op::Assign(_), 1) => self.place_type(func, inst),
            (Op::Cell | Op::KeepCell, 0) => self.types.cell_content(func[inst.result()?].ty),
            (Op::SetGlobal(global), 0) => self[global].results.first().copied(),
            _ => {
                let tested = if inst.op.is_terminator() { 1 } else { usize::MAX };
                let sibling = inst.uniform_args().iter().take(tested).find_map(|arg| arg.value());
                let assigned =
                    || self.type_from_result(func, inst, slot).filter(|_| func.is_var(inst.results[0]));
                sibling.map(|value| func[value].ty).or_else(assigned)
            }
        }
    }

    /// The type that an operand must have for the result to have the type that it has.
    pub fn type_from_result(&self, func: &Function, inst: &InstData, slot: Slot) -> Option<Type> {
        let (result, index) = (func[inst.result()?].ty, slot.index as usize);
        let field = match inst.op {
            Op::Tuple(_) => self.types.tuple_fields(result)?.get(index),
            Op::Array => self.types.row(result)?.get(index.checked_sub(1)?),
            Op::ArrayOf(width) | Op::VectorOf(width) => {
                self.types.row(result)?.get(index % usize::from(width))
            }
            _ => return inst.keeps_type().then_some(result),
        };
        field.map(|field| field.ty)
    }

    /// The type of a result, if it follows from the operands whose types are known.
    /// A literal that goes into a new object has its default type.
    pub fn result_type(&self, func: &Function, inst: &InstData, index: usize) -> Option<Yield> {
        let known = |&arg: &Operand| Some(func.type_of(arg)).filter(|ty| ty.is_known());
        let stored = |&arg: &Operand| match func.type_of(arg) {
            Type::INT_LITERAL => Some(Type::I64),
            Type::FLOAT_LITERAL => Some(Type::F64),
            _ => known(&arg),
        };
        let first = || known(inst.args.first()?);
        let ty = match inst.op {
            Op::Try(_) if index + 1 == inst.results.len() => self.types.exception(),
            op if op.inner().is_call() => self.call_results(func, inst)?.get(index).copied(),
            Op::Clause(effect) => {
                return Some(Yield::New(TypeData::Clause(self.clause_continuation(effect, first()?)?.1)));
            }
            Op::Unwind | Op::Capture(_) => return Some(Yield::New(TypeData::procedure([]))),
            Op::Reinstate => {
                return Some(Yield::New(TypeData::procedure([self.types.continuation(first()?)?.0])));
            }
            Op::Tuple(mutable) => {
                let field = |(index, arg): (u32, _)| {
                    Some(Field { ty: stored(arg)?, mutable: mutable.checked_shr(index)? & 1 == 1 })
                };
                return (0..)
                    .zip(&inst.args)
                    .map(field)
                    .collect::<Option<_>>()
                    .map(TypeData::Tuple)
                    .map(Yield::New);
            }
            Op::Array => {
                let row: Option<Vec<Type>> = inst.args.iter().skip(1).map(stored).collect();
                return Some(Yield::Sequence(TypeData::Array, TypeData::row(row?)));
            }
            Op::ArrayOf(width) | Op::VectorOf(width) => {
                let column = |index: usize| {
                    let mut args = inst.args.iter().skip(index).step_by(width.into());
                    let fractional = args.clone().any(|&arg| func.type_of(arg) == Type::FLOAT_LITERAL);
                    let awaited = args.clone().any(|arg| arg.value().is_some());
                    let default = args.clone().find_map(stored).filter(|_| !awaited);
                    args.find_map(known).or(default.map(|ty| if fractional { Type::F64 } else { ty }))
                };
                let row: Option<Vec<Type>> = (0..width.into()).map(column).collect();
                let sequence =
                    if matches!(inst.op, Op::ArrayOf(_)) { TypeData::Array } else { TypeData::Vector };
                return Some(Yield::Sequence(sequence, TypeData::row(row?)));
            }
            Op::Freeze => {
                return self
                    .types
                    .row(first()?)
                    .map(|row| Yield::Sequence(TypeData::Vector, TypeData::Tuple(row.into())));
            }
            Op::Weak => return Some(Yield::New(TypeData::Weak(stored(inst.args.first()?)?))),
            Op::Closure(callee) => {
                let params = self[callee].params.len().checked_sub(inst.args.len())?;
                let types = self[callee]
                    .param_types()
                    .skip(inst.args.len())
                    .chain(self[callee].results.iter().copied());
                return Some(Yield::New(TypeData::Fn { params, types: types.collect() }));
            }
            Op::Share(_) | Op::Lend(_) => {
                let hold = if matches!(inst.op, Op::Lend(_)) { Hold::Mutable } else { Hold::Shared };
                return Some(Yield::New(TypeData::Ref(hold, self.place_type(func, inst)?)));
            }
            Op::Read(_) | Op::Peek(_) | Op::Move(_) => self.place_type(func, inst),
            Op::Global(global) => self[global].results.get(index).copied(),
            Op::Construct(ctor) => Some(self.types.ctors[ctor].ty),
            Op::Field(_) | Op::At(_) => self.accessed(func, inst).map(|field| field.ty),
            Op::WeakGet => self.types[first()?].parts().first().copied(),
            Op::Length => Some(Type::I64),
            Op::PtrAdd => first(),
            Op::Alloca | Op::KeepBytes | Op::Offset | Op::VarArgs => Some(Type::PTR),
            Op::LoadBytes(ty) | Op::VolatileLoad(ty) => Some(ty),
            Op::Threw | Op::Either => Some(Type::BOOL),
            Op::Unknown => Some(Type::I64),
            Op::Load => self.types.pointee(first()?),
            op if op == Op::Alive || matches!(op.info().typing, Typing::Compare(_)) => Some(Type::BOOL),
            _ => inst.uniform_args().iter().find_map(known),
        };
        ty.map(Yield::Known)
    }

    /// The field that an instruction reads or writes. All fields of an array's elements are mutable.
    pub fn accessed(&self, func: &Function, inst: &InstData) -> Option<Field> {
        let object = func.type_of(*inst.args.first()?);
        match inst.op {
            Op::Field(member) | Op::SetField(member) => {
                let of_ctor = member.ctor().map(|ctor| &*self.types.ctors[ctor].fields);
                of_ctor.or_else(|| self.types.tuple_fields(object))?.get(member.index()).copied()
            }
            Op::At(index) | Op::SetAt(index) => {
                let field = self.types.row(object)?.get(usize::from(index))?;
                Some(Field { mutable: matches!(self.types[object], TypeData::Array(_)), ..*field })
            }
            _ => None,
        }
    }

    /// The operation's effect, given whether what it makes or reads is mutable.
    pub fn effect(&self, func: &Function, inst: &InstData) -> Effect {
        match inst.op {
            Op::Tuple(1..) => Effect::Allocates,
            Op::Construct(ctor) if self.types.ctors[ctor].fields.iter().any(|field| field.mutable) => {
                Effect::Allocates
            }
            Op::Field(_) | Op::At(_) if self.accessed(func, inst).is_some_and(|field| field.mutable) => {
                Effect::Reads
            }
            Op::Global(global) if self[global].role == Role::MutableGlobal => Effect::Reads,
            Op::Cast if inst.result().is_some_and(|result| func[result].ty != Type::CHAR) => Effect::Pure,
            op => op.info().effect,
        }
    }
}
