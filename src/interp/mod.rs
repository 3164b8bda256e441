//! Runs a module. Functions are compiled to register code first; calls use an explicit stack.

mod bytes;
mod cells;
mod code;
mod compare;
mod compile;
mod externs;
mod heap;
mod inputs;
mod libc;
mod machine;
mod memory;
mod show;
mod snapshot;

use serde::Serialize;

pub use compare::{Comparison, compare};
pub use inputs::{Argument, Buffer, Inputs, made_up};
pub use libc::output_bytes;
pub use machine::{generate, run, run_with, watch};

use crate::ir::Diagnostic;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Executed instructions.
    pub fuel: u64,
    /// In 8-byte words.
    pub heap: usize,
    /// In 8-byte words.
    pub stack: usize,
    /// In bytes.
    pub output: usize,
    /// As in Bril, it is a fault to copy a var that nothing has assigned.
    pub checks_copies: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self { fuel: 1_000_000_000, heap: 64 << 20, stack: 32 << 20, output: 64 << 20, checks_copies: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Counters {
    pub executed: u64,
    /// Objects and `alloc`s. Stack slots and constructors without fields are not among them.
    pub allocations: u64,
    /// Their cells and fields, and a header for each object.
    pub words: u64,
    /// The most calls that were active at once, `main` included.
    pub max_depth: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub output: String,
    /// What it wrote to `stderr`.
    pub errors: String,
    /// What it passed to `exit`.
    pub exit: Option<i32>,
    /// If the inputs ask for them: the call and its buffers, and those buffers and the changed statics afterwards.
    pub given: Vec<String>,
    pub memory: Vec<String>,
    /// What the function returned, as `print` would show it.
    pub result: Option<String>,
    pub counters: Counters,
    pub stop: Option<Stop>,
    /// The output or the result holds an address, which no pass has to keep.
    pub shows_address: bool,
    /// What it did may depend on when garbage was collected.
    pub saw_cleared_weak: bool,
    /// It took a `longjmp`, an edge that no pass sees.
    pub jumped: bool,
    /// It stopped for want of a standard input.
    pub wants_input: bool,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub cause: Cause,
    pub diagnostic: Diagnostic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Fault,
    /// The run came to its end with memory still allocated.
    Leak,
    Limit,
    /// It needs an extern that the interpreter does not provide, or reached an opaque operation.
    Missing,
}

/// Why the machine cannot go on. The machine adds the place.
struct Trap(Cause, String);

impl Trap {
    #[cold]
    fn fault(message: impl ToString) -> Box<Trap> {
        Box::new(Trap(Cause::Fault, message.to_string()))
    }

    #[cold]
    fn limit(what: &str, megabytes: usize) -> Box<Trap> {
        Box::new(Trap(Cause::Limit, format!("the {what} grew past its limit of {megabytes} MB")))
    }
}

/// Boxed, so that the usual case stays in registers.
type Trapped<T> = Result<T, Box<Trap>>;
