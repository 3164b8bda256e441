//! Explains why a run stopped, and where.

use super::{Frame, Machine};
use crate::interp::code::ASSIGNED;
use crate::interp::{Cause, Stop, Trap};
use crate::ir::*;
use crate::words::{count, grouped};

impl<'r> Machine<'r> {
    pub(super) fn inst(&self, frame: Frame) -> &'r InstData {
        &self.module[frame.func][frame.routine.origins[frame.pc - 1]]
    }

    #[cold]
    pub(super) fn out_of_fuel(&self) -> Box<Trap> {
        Box::new(Trap(
            Cause::Limit,
            format!("the run used up its fuel of {} instructions", grouped(self.limits.fuel)),
        ))
    }

    #[cold]
    pub(super) fn no_value(&self, frame: Frame, operand: u32, flag: u64) -> Box<Trap> {
        let inst = self.inst(frame);
        let Some(value) = inst.args[operand as usize].value() else {
            return Trap::fault(format!("`{}` uses undef", inst.op.name()));
        };
        let name = self.module.names.show(self.module[frame.func][value].name);
        Trap::fault(match (flag & ASSIGNED, inst.op) {
            (0, Op::Get) => format!("`get` runs before any `set` of `{name}`"),
            (0, _) => format!("`{name}` is read before it is assigned"),
            _ => format!("`{}` uses `{name}`, which is undef", inst.op.name()),
        })
    }

    #[cold]
    pub(super) fn dead_end(&self, frame: Frame) -> Box<Trap> {
        Trap::fault(match self.inst(frame).op {
            Op::Opaque(text) => {
                let message = format!("`{}` is opaque here, so it cannot run", &self.module.names[text]);
                return Box::new(Trap(Cause::Missing, message));
            }
            Op::End => format!("`{}` ends without returning its result", self.module.func_name(frame.func)),
            _ => "the run reached `unreachable`".into(),
        })
    }

    #[cold]
    pub(super) fn unset_global(&self, global: Func) -> Box<Trap> {
        let name = self.module.func_name(global);
        match self.module[global].linkage {
            Linkage::Extern => {
                Box::new(Trap(Cause::Missing, format!("the extern global `{name}` has no value here")))
            }
            _ => Trap::fault(format!("the global `{name}` is read before it has its first value")),
        }
    }

    pub(super) fn locate(&mut self, Trap(cause, message): Trap, entry: Func) -> Stop {
        // What goes wrong in an extern is shown at its call.
        self.frames.retain(|frame| !frame.routine.origins.is_empty());
        // Blocks are charged at their ends, so add what each unfinished one has run.
        for frame in self.frames.iter().filter(|_| cause == Cause::Fault && !self.has_control) {
            let func = &self.module[frame.func];
            let done = std::iter::successors(Some(frame.routine.origins[frame.pc - 1]), |&inst| {
                func.prev_inst(inst)
            });
            self.outcome.counters.executed += done.map(|inst| u64::from(func.cost(inst))).sum::<u64>();
        }
        let span = self.frames.last().map_or(self.module[entry].span, |&trapped| {
            Some(self.inst(trapped).span)
                .filter(|span| !span.is_empty())
                .unwrap_or(self.module[trapped.func].span)
        });
        let help = (cause == Cause::Limit).then(|| "if the program should end, try smaller arguments".into());
        let diagnostic = Diagnostic::new(span, message).maybe_help(help);
        Stop { cause, diagnostic }
    }

    pub(super) fn leak(&self) -> Option<Stop> {
        let message = match self.memory.leaks().count() {
            1 => "this allocation is never freed".into(),
            many => format!("{} are never freed, among them one made here", count(many, "allocation")),
        };
        Some(Stop { cause: Cause::Leak, diagnostic: Diagnostic::new(self.memory.leaks().next()?, message) })
    }
}
