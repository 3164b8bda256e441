//! The constants that need no instruction: literals, addresses, and expressions over them.

use super::*;

/// What a `getelementptr` adds to its base.
#[derive(Default)]
pub struct Steps {
    /// The operands that are no literals, with their strides.
    pub scaled: SmallVec<(usize, u64), 2>,
    pub bytes: u64,
}

impl<'u, 's> Context<'u, 's> {
    /// A scalar constant. An address stays one where it is cast to an `i64`, which only a static can hold.
    pub(super) fn fold(&mut self, owner: &mut ModuleBuilder, value: &'u Typed<'s>) -> Option<Operand> {
        let ty = self.scalar(value.ty)?;
        match &value.term {
            Term::Int(number) if !ty.is_float() => Some(Const::int(ty, *number).into()),
            Term::Float(number) => Some(Const::float(ty, *number).into()),
            Term::Zero => Some(Const::zero(ty).into()),
            Term::Global(name) => Some(self.address(owner, name, value.span)),
            Term::BlockAddress(place) => Some(self.block_address(&place.0, &place.1).into()),
            Term::Expression(inst) => self.fold_expression(owner, inst, ty),
            _ => None,
        }
    }

    fn fold_expression(
        &mut self,
        owner: &mut ModuleBuilder,
        inst: &'u Instruction<'s>,
        ty: Type,
    ) -> Option<Operand> {
        let first = self.fold(owner, inst.operands.first()?)?;
        let moved = |by: u64| match first {
            Operand::Address(item, offset) => Some(Operand::Address(item, offset.wrapping_add(by as i64))),
            _ => Some(Const::int(ty, first.constant()?.bits.wrapping_add(by) as i64).into()),
        };
        match (inst.word, first) {
            _ if ty.is_float() || first.constant().is_some_and(|first| first.ty.is_float()) => None,
            ("getelementptr", _) => moved(self.steps(inst).filter(|steps| steps.scaled.is_empty())?.bytes),
            ("add", _) => moved(self.fold(owner, &inst.operands[1])?.constant()?.bits),
            ("sub", _) => moved(self.fold(owner, &inst.operands[1])?.constant()?.bits.wrapping_neg()),
            ("bitcast" | "ptrtoint" | "inttoptr", Operand::Address(..)) if ty.size() == 8 => Some(first),
            ("bitcast" | "ptrtoint" | "trunc", Operand::Const(_)) => moved(0),
            ("inttoptr", Operand::Const(number)) => Op::Ucast.apply(&[number], ty).ok().map(Into::into),
            _ => None,
        }
    }

    /// The global that a name stands for. Aliases of aliases are followed, but not in a circle.
    pub(super) fn unalias(&self, name: &'u str) -> &'u str {
        let target = |name: &&'u str| global_behind(self.aliases.get(name)?);
        std::iter::successors(Some(name), target).take(NESTING_LIMIT).last().unwrap_or(name)
    }

    pub(super) fn address(&mut self, owner: &mut ModuleBuilder, name: &'u str, span: Span) -> Operand {
        let name = self.unalias(name);
        if name.starts_with("llvm.") {
            self.called.insert(name);
        }
        if !self.functions.contains_key(name) && !self.variables.contains_key(name) {
            self.undeclared.entry(name).or_insert(span);
        }
        owner.address(name, 0, span)
    }

    pub(super) fn block_address(&mut self, function: &'u str, block: &'u str) -> Const {
        let next = self.block_numbers.len() as i64 + 1;
        Const::int(Type::PTR, *self.block_numbers.entry((function, block)).or_insert(next))
    }

    /// `None` if it steps over a type whose layout the text does not tell.
    pub(super) fn steps(&mut self, inst: &Instruction) -> Option<Steps> {
        let (types, mut steps, mut ty) = (&self.unit.types, Steps::default(), inst.element);
        for (position, index) in inst.operands.iter().enumerate().skip(1) {
            let literal = match (&index.term, self.scalar(index.ty).filter(|ty| ty.is_int())?) {
                (&Term::Int(number), ty) => Some(Const::int(ty, number).bits),
                (Term::Zero, _) => Some(0),
                _ => None,
            };
            let added = if position > 1 && matches!(types.shape(ty), Some(Shape::Struct { .. })) {
                let (whole, field) = (ty, literal?);
                ty = types.member(whole, field)?;
                self.layout.offset(types, whole, field)?
            } else {
                ty = if position > 1 { types.member(ty, 0)? } else { ty };
                let stride = self.size_of(ty)?;
                steps.scaled.extend(literal.is_none().then_some((position, stride)));
                literal.unwrap_or(0).wrapping_mul(stride)
            };
            steps.bytes = steps.bytes.wrapping_add(added);
        }
        Some(steps)
    }
}

/// The global that a constant names, under any casts.
pub fn global_behind<'u>(mut value: &'u Typed) -> Option<&'u str> {
    loop {
        match &value.term {
            Term::Global(name) => return Some(name),
            Term::Expression(cast) if matches!(cast.word, "bitcast" | "ptrtoint") => {
                value = &cast.operands[0]
            }
            _ => return None,
        }
    }
}
