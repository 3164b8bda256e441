//! Compiles calls of every kind, exceptions, effects and the runtime's operations.

use super::Compiler;
use crate::interp::code::{Code, Control, Pc};
use crate::ir::*;

impl Compiler<'_> {
    /// `None` for an operation of another kind.
    pub(super) fn control_code(&mut self, inst: &InstData) -> Option<Code> {
        let control = match inst.op.inner() {
            _ if let Some(code) = self.loose_call(inst) => return Some(code),
            Op::Call(_) | Op::Apply if matches!(inst.op, Op::Checked(_)) => {
                Some(Control::Checked(inst.op.target().into()))
            }
            Op::Call(_) | Op::Apply => None,
            op => Some(match op {
                Op::Raise => Control::Raise,
                Op::Handle => Control::Handle,
                Op::Perform(effect) => Control::Perform(effect),
                Op::Resume => Control::Resume,
                Op::Discontinue => Control::Discontinue,
                Op::Callback => Control::Callback,
                Op::Finish => Control::Finish,
                Op::PushTrap => Control::PushTrap,
                Op::PopTrap => Control::PopTrap,
                Op::Unwind => Control::Unwind,
                Op::Enter => Control::Enter,
                Op::Leave => Control::Leave,
                Op::Capture(effect) => Control::Capture(effect),
                Op::Reinstate => Control::Reinstate,
                _ => return None,
            }),
        };
        let (list, args) = (
            self.counted_list(inst.returned().iter().map(|&result| result.into())),
            inst.args.iter().copied(),
        );
        let (_, code) = match (control, inst.op.target()) {
            (Some(control), _) => (self.counted_list(args), Code::Control(control, list)),
            (_, Some(callee)) => (self.list(args), Code::Call { callee, list }),
            _ => (self.list(args.skip(1)), Code::Apply { closure: self.reg(inst.args[0]), list }),
        };
        Some(code)
    }

    /// A `raise`, or a `try` with its two edges.
    pub(super) fn raising_terminator(&mut self, inst: &InstData, cost: u32) {
        self.emit(Code::Charge { cost });
        let code = self.control_code(inst).expect("it raises or calls");
        self.emit(code);
        let after_call = self.routine.code.len() as Pc;
        for (index, edge) in inst.edges.iter().enumerate() {
            if let (1, &[exception]) = (index, inst.results_on(index)) {
                let handler = (self.routine.code.len() as Pc, self.reg(exception));
                self.routine.handlers.insert(after_call, handler);
            }
            self.pass_arguments(edge);
            self.emit(Code::Jump { cost: 0, to: edge.to.as_u32() });
        }
    }

    /// A placeholder may be passed and captured, as undef may be copied, but not looked into or stored.
    pub(super) fn check_placeholders(&mut self, inst: &InstData) {
        let looked_at = match inst.op.inner() {
            Op::Copy | Op::Set | Op::Get | Op::Call(_) | Op::Closure(_) | Op::Ret | Op::Finish => 0,
            Op::Apply => 1,
            _ => inst.args.len(),
        };
        for &arg in &inst.args[..looked_at] {
            if self.module.types.is_object(self.func.type_of(arg)) {
                let object = self.reg(arg);
                self.emit(Code::CheckObject(object));
            }
        }
    }
}
