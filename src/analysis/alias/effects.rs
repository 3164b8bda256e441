//! What a call of each function can do. Callees are summarised before their callers, and a recursive group
//! starts from doing nothing and grows until it is stable.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;

use super::{Access, Location, Origin, Origins, accesses_of};
use crate::analysis::CallGraph;
use crate::ir::*;

/// A function that touches more kinds of memory than this counts as touching anything.
const MOST_ACCESSES: usize = 16;

#[derive(Clone, Default, PartialEq)]
pub struct Summary {
    /// The memory that it reads or writes, apart from what it allocates itself.
    pub accesses: Vec<Access>,
    /// It does something else that can be seen, such as printing or handing out a new object.
    pub acts: bool,
    /// It may raise, perform an effect or end the run, and so not come back.
    pub may_leave: bool,
    /// Its result is new memory that nothing else refers to.
    pub returns_new: bool,
    /// By parameter: it may keep the pointer, or return it.
    captured: Vec<bool>,
}

impl Summary {
    pub fn captures(&self, param: usize) -> bool {
        self.captured.get(param).copied().unwrap_or(true)
    }

    /// Its results depend only on its arguments and on memory, which it leaves as it is.
    pub fn is_pure(&self) -> bool {
        !self.acts && !self.may_leave && self.accesses.iter().all(|access| !access.writes)
    }

    /// Without a body to trust, a function may do all that it does not promise not to.
    fn from_promises(func: &Function) -> Self {
        let promises = &func.promises;
        let writes = !promises.readnone && !promises.readonly;
        let access = |origin| Access { origin, reads: !promises.writeonly, writes, ..Access::ANYTHING };
        let lent = func
            .params
            .iter()
            .filter(|&&param| func[param].ty == Type::PTR)
            .map(|&param| Origin::Param(param));
        let elsewhere = (!promises.argmemonly || func.variadic).then_some(Origin::Unknown);
        Self {
            accesses: lent.chain(elsewhere).filter(|_| !promises.readnone).map(access).collect(),
            acts: writes,
            may_leave: !promises.willreturn,
            returns_new: promises.fresh,
            captured: func.params.iter().map(|param| !promises.nocapture.contains(param)).collect(),
        }
    }

    fn add(&mut self, access: &Access) {
        let is_same = |(location, origin), old: &Access| (old.location, old.origin) == (location, origin);
        let mut key = (access.location, access.origin);
        if self.accesses.len() >= MOST_ACCESSES && !self.accesses.iter().any(|old| is_same(key, old)) {
            key =
                (Location::Anything, if matches!(key.1, Origin::Param(_)) { key.1 } else { Origin::Unknown });
        }
        let index = self.accesses.iter().position(|old| is_same(key, old)).unwrap_or_else(|| {
            self.accesses.push(Access {
                location: key.0,
                origin: key.1,
                reads: false,
                writes: false,
                ..Access::ANYTHING
            });
            self.accesses.len() - 1
        });
        self.accesses[index].reads |= access.reads;
        self.accesses[index].writes |= access.writes;
    }
}

pub struct Effects {
    summaries: SecondaryMap<Func, Summary>,
}

impl Effects {
    pub fn new(module: &Module) -> Self {
        let calls = CallGraph::new(module);
        let mut effects = Self { summaries: SecondaryMap::new() };
        module.items().for_each(|id| effects.summaries[id] = Summary::from_promises(&module[id]));
        let mut ranks: SecondaryMap<Func, Option<usize>> = SecondaryMap::new();
        for (rank, &id) in calls.callees_first().iter().enumerate() {
            // A `noinline` function may be replaced, so its body promises nothing.
            if module[id].role == Role::Function && !calls.mentions(id).is_empty() {
                effects.summaries[id] =
                    Summary { captured: vec![false; module[id].params.len()], ..Summary::default() };
                ranks[id] = Some(rank);
            }
        }
        let mut pending: BTreeSet<usize> = ranks.values().flatten().copied().collect();
        while let Some(id) = pending.pop_first().map(|rank| calls.callees_first()[rank]) {
            let grown = effects.grown(module, id, calls.is_recursive(id));
            if grown != effects.summaries[id] {
                effects.summaries[id] = grown;
                pending.extend(calls.mentions(id).iter().filter_map(|&(caller, _)| ranks[caller]));
            }
        }
        effects
    }

    pub fn of(&self, func: Func) -> &Summary {
        &self.summaries[func]
    }

    /// The instruction may not go on to the next one, in a run that ends without a fault.
    pub fn may_leave(&self, inst: &InstData) -> bool {
        match inst.op.inner() {
            _ if inst.op.is_runtime() => true,
            Op::Call(callee) => self.of(callee).may_leave,
            op => op == Op::Raise || op.is_call(),
        }
    }

    fn grown(&self, module: &Module, id: Func, is_recursive: bool) -> Summary {
        let (func, mut summary) = (&module[id], self.of(id).clone());
        let origins = Origins::new(module, func, self);
        summary.returns_new = !is_recursive && func.results.len() == 1;
        for inst in func.all_insts().map(|inst| &func[inst]) {
            for access in accesses_of(module, func, inst, self, &origins) {
                if !matches!(access.origin, Origin::Made(_)) {
                    summary.add(&access);
                }
            }
            summary.may_leave |= self.may_leave(inst);
            summary.acts |= self.acts(module, func, inst, &origins);
            if inst.op == Op::Ret && summary.returns_new {
                summary.returns_new = matches!(origins.of(inst.args[0]), Origin::Made(root) if origins.escape_of(root).is_none());
            }
        }
        for (captured, &param) in summary.captured.iter_mut().zip(&func.params) {
            *captured |= func.is_var(param) || origins.outlives_call(param);
        }
        summary
    }

    fn acts(&self, module: &Module, func: &Function, inst: &InstData, origins: &Origins) -> bool {
        let is_scratch =
            |&made: &Value| origins.of(made.into()) == Origin::Made(made) && !origins.outlives_call(made);
        match (inst.op.inner(), module.effect(func, inst)) {
            (Op::Call(callee), _) => self.of(callee).acts,
            (op, _) if op.path().is_some() || op.is_volatile() => true,
            (_, Effect::Allocates) => !inst.results.iter().all(is_scratch),
            (op, Effect::Acts) => {
                !op.is_terminator()
                    && Location::written_by(func, inst).is_none_or(|to| to == Location::Anything)
            }
            _ => false,
        }
    }
}
