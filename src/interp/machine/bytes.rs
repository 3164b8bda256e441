//! Stack variables, and calls through an address or with extra arguments.

use super::effects::Words;
use super::{Frame, Local, Machine};
use crate::interp::bytes::{Owner, address_of};
use crate::interp::code::Code;
use crate::interp::{Trap, Trapped};
use crate::ir::*;

impl<'r> Machine<'r> {
    #[inline(never)]
    pub(super) fn alloca(&mut self, size: u64, kept: bool) -> Trapped<u64> {
        let address = self.bytes.allocate(size, Owner::Stack)?;
        self.slots.extend((!kept).then_some((self.frames.len(), Local::Bytes(address))));
        Ok(address)
    }

    /// As C's calling conventions do, it puts up with spare arguments and with integers of another width.
    #[inline(never)]
    pub(super) fn call_loosely(
        &mut self,
        stack: &mut Vec<u64>,
        caller: Frame<'r>,
        call: u32,
    ) -> Trapped<Frame<'r>> {
        let call = &caller.routine.loose_calls[call as usize];
        let id = self.function_at(stack[caller.base + call.callee as usize])?;
        let func = &self.module[id];
        let passes_as =
            |(a, b): (Type, Type)| a == b || [a, b].iter().all(|ty| ty.is_storable() && !ty.is_float());
        let given = call.args.iter().map(|arg| arg.1);
        if call.args.len() < func.params.len()
            || !func.param_types().zip(given).all(passes_as)
            || !func.results.iter().copied().zip(call.results.iter().copied()).all(passes_as)
        {
            let name = self.module.func_name(id);
            return Err(Trap::fault(format!("this calls `{name}`, which takes or gives other types")));
        }
        let value = |&(reg, ty): &(u32, Type)| Const { ty, bits: stack[caller.base + reg as usize] };
        let (named, extra) = call.args.split_at(func.params.len());
        let fitted =
            |(arg, ty): (Const, Type)| if arg.ty == ty { arg } else { Const::int(ty, arg.bits as i64) }.bits;
        let mut args: Words = named.iter().map(value).zip(func.param_types()).map(fitted).collect();
        let packed: Vec<u8> =
            extra.iter().filter(|_| func.variadic).flat_map(|arg| value(arg).to_bytes()).collect();
        if func.variadic {
            args.push(self.bytes.allocate_with(&packed, Owner::Arguments)?);
        }
        caller
            .results()
            .iter()
            .skip(func.results.len())
            .for_each(|&reg| stack[caller.base + reg as usize] = 0);
        let routine = self.routine(id);
        let frame = self.enter(stack, caller, id, routine, &args)?;
        self.slots.extend(args.get(named.len()).map(|&extra| (self.frames.len(), Local::Bytes(extra))));
        Ok(frame)
    }

    pub(super) fn function_at(&self, address: u64) -> Trapped<Func> {
        match self.bytes.owner(address) {
            Owner::Item(item)
                if address == address_of(item, 0)
                    && matches!(self.module[item].role, Role::Function | Role::NoInline)
                    && (self.module[item].is_public() || self.module[item].variadic) =>
            {
                Ok(item)
            }
            _ if address == 0 => Err(Trap::fault("this calls a null pointer")),
            _ => Err(Trap::fault(format!("this calls {address:#x}, which is no function's address"))),
        }
    }
}

impl Frame<'_> {
    /// It waits at a `callptr`, which neither an exception nor an effect may cross.
    pub(super) fn is_barrier(self) -> bool {
        matches!(self.routine.code[self.pc - 1], Code::CallLoosely { call, .. } if !self.routine.loose_calls[call as usize].is_direct)
    }
}
