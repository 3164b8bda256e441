//! Borrow checking by symbolic execution, after Aeneas (Ho, Fromherz and Protzenko, ICFP 2024).
//!
//! A function runs on unknown inputs, in a [`Context`] that says who has lent what to whom. A borrow ends
//! only when an access needs its loan back, and using it after that is the error. Where paths meet their
//! contexts are joined, and at a loop head that repeats until nothing changes. `docs/borrows.md` has the rules.

mod access;
mod blame;
mod context;
mod driver;
mod ending;
mod events;
mod execute;
mod join;
mod merge;
mod schedule;
mod signature;
mod support;
mod value;

use std::ops::ControlFlow;

pub use blame::{Breach, Conflict};
pub use context::{Abstraction, AbstractionId, Context, Element, Elements, Marker};
pub use driver::Policy;
pub use events::{Event, Limit, Term, Verdict};
pub use merge::Merged;
pub use support::Unsupported;
pub use value::{Loan, Symbolic};

use super::Cfg;
use super::dataflow::Liveness;
use crate::ir::*;

/// Is told of each event, with the block at hand and the context. It may stop the check.
pub type Observer<'a> = dyn FnMut(&Event, Block, &Context) -> ControlFlow<()> + 'a;

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    Joins,
    /// Follows each path on its own. It loses no precision, but a loop has no end of paths.
    Paths,
}

/// The last event is the verdict. A function without references and cells has no events.
pub fn check(module: &Module, id: Func, strategy: Strategy, observer: &mut Observer) {
    let func = &module[id];
    let slots = match support::slots(module, func) {
        Ok(Some(slots)) => slots,
        Ok(None) => return,
        Err(why) => {
            _ = observer(&Event::Verdict(Verdict::Unsupported(why)), func.entry(), &Context::default());
            return;
        }
    };
    let cfg = Cfg::new(func);
    let mut checker = Checker {
        module,
        id,
        func,
        live: Liveness::of_contents(&module.types, func, &cfg),
        slots,
        cfg: &cfg,
        observer,
        block: func.entry(),
        context: Context::default(),
        blame: blame::Blame::default(),
        next_loan: 0,
        next_abstraction: 0,
        budget: (BASE_BUDGET + BUDGET_PER_INSTRUCTION * func.all_insts().count() as u64).min(LARGEST_BUDGET),
    };
    let checked = checker.start().and_then(|()| match strategy {
        Strategy::Joins => checker.sweep(),
        Strategy::Paths => checker.follow_paths(),
    });
    let verdict = match checked {
        Ok(()) => Verdict::Accepted,
        Err(Halt::Verdict(verdict)) => verdict,
        Err(Halt::Stopped | Halt::Trapped) => return,
    };
    _ = (checker.observer)(&Event::Verdict(verdict), checker.block, &checker.context);
}

/// Work is counted in entries of a context that are visited. It is exponential in the nesting of loops.
const BASE_BUDGET: u64 = 500_000;
const BUDGET_PER_INSTRUCTION: u64 = 5_000;
const LARGEST_BUDGET: u64 = 20_000_000;
const WORK_PER_EVENT: usize = 30;

enum Halt {
    Verdict(Verdict),
    /// By the observer.
    Stopped,
    /// The path ends here, as a run would fault.
    Trapped,
}

type Checked<T = ()> = Result<T, Halt>;

struct Checker<'a, 'o> {
    module: &'a Module,
    id: Func,
    func: &'a Function,
    cfg: &'a Cfg,
    /// What contexts track: vars, cells, and values that hold references. All else is a plain σ.
    slots: cranelift_entity::EntitySet<Value>,
    live: Liveness,
    observer: &'a mut Observer<'o>,
    block: Block,
    context: Context,
    blame: blame::Blame,
    next_loan: u32,
    next_abstraction: u32,
    budget: u64,
}

impl Checker<'_, '_> {
    fn tell(&mut self, event: Event) -> Checked {
        debug_assert!(
            event.is_in_join() || self.context.is_well_formed(),
            "{event:?} leaves {:?}",
            self.context
        );
        self.spend(WORK_PER_EVENT)?;
        (self.observer)(&event, self.block, &self.context).continue_value().ok_or(Halt::Stopped)
    }

    fn spend(&mut self, work: usize) -> Checked {
        self.budget = self.budget.checked_sub(work as u64).ok_or_else(|| self.give_up(Limit::Work))?;
        Ok(())
    }

    fn give_up(&self, limit: Limit) -> Halt {
        Halt::Verdict(Verdict::GaveUp(self.block, limit))
    }

    fn fresh_loan(&mut self) -> Loan {
        self.next_loan += 1;
        Loan(self.next_loan - 1)
    }

    fn fresh_id(&mut self) -> AbstractionId {
        self.next_abstraction += 1;
        AbstractionId(self.next_abstraction - 1)
    }

    fn abstraction(&mut self, elements: impl IntoIterator<Item = Element>) -> Abstraction {
        Abstraction { id: self.fresh_id(), elements: Elements::new(elements.into_iter().collect()) }
    }
}

impl From<Breach> for Halt {
    fn from(breach: Breach) -> Self {
        Halt::Verdict(Verdict::Rejected(breach))
    }
}
