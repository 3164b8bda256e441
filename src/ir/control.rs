//! Calls of every kind, and the two ways to wrap one: `try`, and the stack check of converted code.

use super::*;

/// An operation that runs other code, and so may raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Invoke {
    Call(Func),
    Apply,
    Perform(Func),
    Handle,
    Resume,
    Discontinue,
    Callback,
}

impl Op {
    /// `None` for a call that is already wrapped, or that no exception can leave.
    pub fn invoke(self) -> Option<Invoke> {
        Some(match self {
            Op::Call(callee) => Invoke::Call(callee),
            Op::Apply => Invoke::Apply,
            Op::Perform(effect) => Invoke::Perform(effect),
            Op::Handle => Invoke::Handle,
            Op::Resume => Invoke::Resume,
            Op::Discontinue => Invoke::Discontinue,
            Op::Callback => Invoke::Callback,
            _ => return None,
        })
    }

    /// The operation without its `try` or `checked`.
    pub fn inner(self) -> Op {
        match self {
            Op::Try(invoke) | Op::Checked(invoke) => match invoke {
                Invoke::Call(callee) => Op::Call(callee),
                Invoke::Apply => Op::Apply,
                Invoke::Perform(effect) => Op::Perform(effect),
                Invoke::Handle => Op::Handle,
                Invoke::Resume => Op::Resume,
                Invoke::Discontinue => Op::Discontinue,
                Invoke::Callback => Op::Callback,
            },
            plain => plain,
        }
    }

    /// Another call, in the same wrapping.
    pub fn with_inner(self, inner: Op) -> Op {
        match (self, inner.invoke()) {
            (Op::Try(_), Some(invoke)) => Op::Try(invoke),
            (Op::Checked(_), Some(invoke)) => Op::Checked(invoke),
            _ => inner,
        }
    }

    pub fn is_try(self) -> bool {
        matches!(self, Op::Try(_))
    }

    /// It captures, resumes or delimits a continuation.
    pub fn is_effect(self) -> bool {
        matches!(self.inner(), Op::Perform(_) | Op::Handle | Op::Resume | Op::Discontinue)
    }

    /// It belongs to the runtime of code in continuation-passing style.
    pub fn is_runtime(self) -> bool {
        use Op::*;
        self.inner() == Callback
            || matches!(
                self,
                Checked(_) | Finish | PushTrap | PopTrap | Unwind | Enter | Leave | Capture(_) | Reinstate
            )
    }
}

impl InstData {
    /// The results without the exception, which is a `try`'s last.
    pub fn returned(&self) -> &[Value] {
        &self.results[..self.results.len().saturating_sub(self.op.is_try().into())]
    }

    /// The results that exist only along one edge of a `try`: the normal edge is first.
    pub fn results_on(&self, edge: usize) -> &[Value] {
        match edge {
            _ if !self.op.is_try() => &[],
            0 => self.returned(),
            _ => &self.results[self.returned().len()..],
        }
    }
}

impl Types {
    pub const EXCEPTION: &str = "Exn";
    /// What performing an effect without a handler raises, and what a second resume does.
    pub const RAISED_BY_RUNTIME: [&str; 2] = ["Unhandled", "AlreadyResumed"];

    /// The one type of exceptions, if the program has any.
    pub fn exception(&self) -> Option<Type> {
        self.user_named(Self::EXCEPTION).filter(|&ty| self.datatype(ty).is_some())
    }

    /// Declares the type of exceptions if the text has not, and gives it the runtime's constructors.
    pub fn complete_exceptions(&mut self) {
        let declared = self.exception().and_then(|ty| self.datatype(ty));
        let data = declared.unwrap_or_else(|| self.add_datatype(Self::EXCEPTION, Span::default()));
        let mut ctors = self.datatypes[data].ctors.take().unwrap_or_default().into_vec();
        for name in Self::RAISED_BY_RUNTIME {
            ctors.extend(self.ctor_named(name).is_none().then(|| self.add_ctor(name, data, Box::default())));
        }
        self.datatypes[data].ctors = Some(ctors.into());
    }

    /// What a continuation is resumed with, and what it then gives.
    pub fn continuation(&self, ty: Type) -> Option<(Type, Type)> {
        if let TypeData::Cont(takes, gives) = self[ty] { Some((takes, gives)) } else { None }
    }
}

impl TypeData {
    /// A closure without results, as a continuation is after `cps`.
    pub fn procedure(params: impl IntoIterator<Item = Type>) -> Self {
        let types: Box<[Type]> = params.into_iter().collect();
        Self::Fn { params: types.len(), types }
    }
}

impl Module {
    /// The types that a call gives, whether or not it takes them.
    pub fn call_results(&self, func: &Function, inst: &InstData) -> Option<Vec<Type>> {
        let arg = |index: usize| inst.args.get(index).map(|&arg| func.type_of(arg));
        Some(match inst.op.inner() {
            Op::Call(callee) | Op::Perform(callee) => self[callee].results.clone(),
            Op::Apply => self.types.signature(arg(0)?)?.1.to_vec(),
            Op::Handle => self.types.signature(arg(1)?)?.1.to_vec(),
            Op::Resume | Op::Discontinue => vec![self.types.continuation(arg(0)?)?.1],
            Op::Callback => self.types.signature(arg(1)?)?.0.to_vec(),
            _ => return None,
        })
    }

    /// The continuation that the closure of a `clause` takes, after the effect's own parameters.
    pub fn clause_continuation(&self, effect: Func, closure: Type) -> Option<(Type, Type)> {
        self.types.continuation(*self.types.signature(closure)?.0.get(self[effect].params.len())?)
    }
}
