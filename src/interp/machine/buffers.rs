//! Gives a run its buffers. To generate one, a trial run watches how it is read, and makes up a value of
//! the right type for each first read: a number, a letter, or the address of another such buffer.

use super::Machine;
use crate::interp::bytes::{Owner, address_of, offset};
use crate::interp::inputs::{Argument, Buffer, Inputs, made_up};
use crate::interp::{Trap, Trapped};
use crate::ir::{Const, Type};

/// Lists and trees end in null after this many links.
const DEEPEST: u32 = 3;
const MOST_BUFFERS: usize = 64;
/// From these offsets on the values are zero, so that a search for a terminator ends.
const TEXT_LENGTH: usize = 11;
const ARRAY_SIZE: usize = 1024;

impl Machine<'_> {
    /// Returns the arguments.
    pub(super) fn place_inputs(&mut self, inputs: &Inputs) -> Trapped<Vec<u64>> {
        for buffer in &inputs.buffers {
            self.place_buffer(buffer)?;
        }
        for (buffer, &address) in inputs.buffers.iter().zip(&self.buffers) {
            for &(at, target) in &buffer.links {
                self.bytes.store(Type::PTR, address + at as u64, self.buffers[target])?;
            }
        }
        let bits = |argument: &Argument| match argument {
            Argument::Value(value) => Ok(value.bits),
            Argument::Buffer(index) => Ok(self.buffers[*index]),
            Argument::Item(name) => (self.module.items().find(|&item| self.module.func_name(item) == *name))
                .map(|item| address_of(item, 0))
                .ok_or_else(|| Trap::fault(format!("there is no function or static `{name}` to pass"))),
        };
        inputs.arguments.iter().map(bits).collect()
    }

    fn place_buffer(&mut self, buffer: &Buffer) -> Trapped<u64> {
        let address = self.bytes.allocate_with(&buffer.bytes, Owner::Buffer(self.buffers.len() as u32))?;
        self.buffers.push(address);
        Ok(address)
    }

    #[inline(never)]
    pub(super) fn load(&mut self, ty: Type, address: u64) -> Trapped<u64> {
        self.watch(ty, address, true)?;
        self.bytes.load(ty, address)
    }

    #[inline(never)]
    pub(super) fn store(&mut self, ty: Type, address: u64, bits: u64) -> Trapped<()> {
        self.watch(ty, address, false)?;
        self.bytes.store(ty, address, bits)
    }

    /// The library takes a buffer that nothing has touched for a string.
    pub(super) fn watch_text(&mut self, address: u64) -> Trapped<()> {
        if let (Some(trial), Owner::Buffer(index)) = (&self.trial, self.bytes.owner(address))
            && trial.buffers[index as usize].types.is_empty()
        {
            (0..TEXT_LENGTH as u64).try_for_each(|at| self.watch(Type::I8, address + at, true))?;
        }
        Ok(())
    }

    fn watch(&mut self, ty: Type, address: u64, is_read: bool) -> Trapped<()> {
        let Some(trial) = &mut self.trial else { return Ok(()) };
        let (Owner::Buffer(index), Ok(now)) =
            (self.bytes.owner(address), self.bytes.read(address, ty.size()))
        else {
            return Ok(());
        };
        let (index, at, next) = (index as usize, offset(address) as usize, trial.buffers.len());
        let buffer = &mut trial.buffers[index];
        let before = buffer.types.range(..at + now.len()).next_back();
        if before.is_some_and(|(start, known)| start + known.size() as usize > at) {
            return Ok(());
        }
        buffer.types.insert(at, ty);
        let is_fresh = is_read && now.iter().all(|&byte| byte == 0);
        let Some(depth) = buffer.generated_at_depth.filter(|_| is_fresh) else { return Ok(()) };
        let value = match ty {
            Type::PTR if depth < DEEPEST && next < MOST_BUFFERS => {
                let target = Buffer::generated(format!("{}.{at}", buffer.name), depth + 1);
                buffer.links.push((at, next));
                trial.add(target.clone());
                let target = self.place_buffer(&target)?;
                return self.bytes.store(ty, address, target);
            }
            Type::PTR => Const::NULL,
            _ if at >= if ty == Type::I8 { TEXT_LENGTH } else { ARRAY_SIZE } => Const::zero(ty),
            _ => made_up(ty, index * ARRAY_SIZE + at),
        };
        buffer.bytes[at..][..now.len()].copy_from_slice(&value.to_bytes()[..now.len()]);
        self.bytes.store(ty, address, value.bits)
    }
}
