//! Which mutable memory an instruction reads or writes. Two places may be the same if their types are.

use crate::ir::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Location {
    Cells(Type),
    Field(Type, Member),
    Elements(Type),
    Global(Func),
    /// The vars that live in cells.
    Places,
    /// What weak references see. Only a call can collect garbage on purpose.
    Collector,
    Bytes,
    Anything,
}

impl Location {
    pub fn may_alias(self, other: Location) -> bool {
        self == other || self == Location::Anything || other == Location::Anything
    }

    pub fn read_by(module: &Module, func: &Function, inst: &InstData) -> Option<Location> {
        Self::accessed(func, inst)
            .filter(|_| inst.op.inner().is_call() || module.effect(func, inst) == Effect::Reads)
    }

    pub fn written_by(func: &Function, inst: &InstData) -> Option<Location> {
        Self::accessed(func, inst).filter(|_| inst.op.info().effect == Effect::Acts)
    }

    /// The instruction accesses memory that its first operand refers to.
    pub(super) fn is_at_first_operand(func: &Function, inst: &InstData) -> bool {
        matches!(
            Self::accessed(func, inst),
            Some(Self::Cells(_) | Self::Field(..) | Self::Elements(_) | Self::Bytes)
        )
    }

    fn accessed(func: &Function, inst: &InstData) -> Option<Location> {
        let object = || func.type_of(inst.args[0]);
        Some(match inst.op {
            Op::Load | Op::Store | Op::Free => Location::Cells(object()),
            Op::Field(member) | Op::SetField(member) => Location::Field(object(), member),
            Op::At(_) | Op::SetAt(_) | Op::Freeze => Location::Elements(object()),
            Op::Global(global) | Op::SetGlobal(global) => Location::Global(global),
            op if op.byte_access().is_some() => Location::Bytes,
            Op::WeakGet | Op::Alive => Location::Collector,
            op if op.path().is_some() => Location::Places,
            op if op.inner().is_call() || op.is_runtime() => Location::Anything,
            _ => return None,
        })
    }
}
