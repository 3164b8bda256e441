//! A run from its start to its end: first values, the entry, and what `atexit` left to do.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::{Machine, Watch, effects, runtime};
use crate::interp::bytes::{Bytes, Owner, address_of, first_bytes};
use crate::interp::heap::Heap;
use crate::interp::memory::Memory;
use crate::interp::snapshot::Snapshot;
use crate::interp::{Counters, Inputs, Limits, Outcome, Trap, Trapped, libc};
use crate::ir::*;

/// The arguments must fit the function's parameters.
pub fn run(module: &Module, entry: Func, arguments: &[Const], limits: Limits) -> Outcome {
    run_with(module, entry, &Inputs::of(arguments), limits)
}

pub fn run_with(module: &Module, entry: Func, inputs: &Inputs, limits: Limits) -> Outcome {
    launch(module, entry, inputs, limits, false, None).0
}

/// Fills the generated buffers with what a trial run reads from them, and learns the types in all buffers.
pub fn generate(module: &Module, entry: Func, inputs: &Inputs, limits: Limits) -> Inputs {
    launch(module, entry, inputs, limits, true, None).1.unwrap_or_default()
}

/// Runs line by line: to the end, or until the block is over in which `pause_at` lines have run.
pub fn watch(
    module: &Module,
    entry: Func,
    inputs: &Inputs,
    limits: Limits,
    pause_at: Option<u32>,
) -> (Outcome, Watch) {
    let (outcome, _, watch) =
        launch(module, entry, inputs, limits, false, Some(Watch { pause_at, ..Watch::default() }));
    (outcome, watch.unwrap_or_default())
}

fn launch(
    module: &Module,
    entry: Func,
    inputs: &Inputs,
    limits: Limits,
    is_trial: bool,
    watch: Option<Watch>,
) -> (Outcome, Option<Inputs>, Option<Watch>) {
    let routines = module.functions.keys().map(|_| OnceCell::new()).collect();
    let (handler, trampoline) = (&effects::handler_routine(), &runtime::trampoline_routine());
    let is_converted = |func: &Function| {
        func.all_insts().any(|inst| func[inst].op == Op::Placeholder || func[inst].op.is_runtime())
    };
    let mut machine = Machine {
        has_control: module.types.exception().is_some() || module.functions.values().any(is_converted),
        widest_call: module.functions.values().map(|func| func.params.len() as u64 + 16).max().unwrap_or(0),
        handler,
        trampoline,
        segments: Vec::new(),
        free_segments: Vec::new(),
        captured_words: 0,
        cps: runtime::Runtime::default(),
        module,
        routines: &routines,
        limits,
        memory: Memory::new(limits.heap),
        bytes: Bytes::new(module, limits.heap.saturating_mul(8)),
        frames: Vec::new(),
        slots: Vec::new(),
        heap: Heap::new(limits.heap),
        globals: SecondaryMap::new(),
        random: 1,
        extra_work: 0,
        libc: libc::State::default(),
        sorts: FxHashMap::default(),
        jump_points: FxHashMap::default(),
        buffers: Vec::new(),
        trial: is_trial.then(|| inputs.clone()),
        watch,
        outcome: Outcome { counters: Counters { max_depth: 1, ..Counters::default() }, ..Outcome::default() },
    };
    let stop = match machine.start(entry, inputs) {
        Ok(()) => machine.leak(),
        Err(trap) => Some(machine.locate(*trap, entry)),
    };
    machine.libc.files.drain(false, &mut machine.outcome.output, true);
    machine.libc.files.drain(true, &mut machine.outcome.errors, true);
    (Outcome { stop, ..machine.outcome }, machine.trial, machine.watch)
}

impl Machine<'_> {
    fn start(&mut self, entry: Func, inputs: &Inputs) -> Trapped<()> {
        let module = self.module;
        for (item, func) in module.functions.iter() {
            func.contents.iter().try_for_each(|contents| self.bytes.fill_static(item, contents))?;
        }
        if module.functions.values().any(|func| func.linkage == Linkage::Extern) {
            self.libc.files.start(module, &mut self.bytes, inputs.stdin.as_deref())?;
        }
        let mut arguments = self.place_inputs(inputs)?;
        if module[entry].variadic {
            arguments.push(self.bytes.allocate(0, Owner::Arguments)?);
        }
        if inputs.reports_memory {
            self.outcome.given = self.describe_call(entry, &arguments, inputs);
        }
        let called = (module.globals_in_order().into_iter())
            .try_for_each(|global| {
                self.execute(global, &[]).map(|values| self.globals[global] = Some(values[0]))
            })
            .and_then(|()| self.execute(entry, &arguments));
        let values = self.survive_exit(called, entry)?;
        while let Some((handler, argument)) = self.libc.at_exit.pop() {
            let handler = self.function_at(handler)?;
            if module[handler].params.len() > 1 || module[handler].param_types().any(|ty| ty != Type::PTR) {
                return Err(Trap::fault("a function that `atexit` was given takes other types"));
            }
            let called = self.execute(handler, &[argument][..module[handler].params.len()]);
            self.survive_exit(called, entry)?;
        }
        let results: Vec<Const> =
            module[entry].results.iter().zip(values).map(|(&ty, bits)| Const { ty, bits }).collect();
        self.report(&results, self.trial.clone().as_ref().unwrap_or(inputs))
    }

    /// `exit` leaves by a trap, and without results.
    fn survive_exit(&mut self, called: Trapped<Vec<u64>>, entry: Func) -> Trapped<Vec<u64>> {
        match (called, self.libc.exit.take()) {
            (Err(trap), Some(status)) => {
                // This counts what the unfinished blocks have run.
                self.locate(*trap, entry);
                (self.outcome.exit, self.frames, self.slots) = (Some(status), Vec::new(), Vec::new());
                Ok(Vec::new())
            }
            (called, _) => called,
        }
    }

    fn describe_call(&self, entry: Func, arguments: &[u64], inputs: &Inputs) -> Vec<String> {
        let mut snapshot = Snapshot::new(self.module, &self.bytes, &inputs.buffers, &self.buffers);
        let values = self.module[entry]
            .param_types()
            .zip(arguments)
            .map(|(ty, &bits)| snapshot.value(Const { ty, bits }));
        let call = format!("{}({})", self.module.func_name(entry), values.collect::<Vec<_>>().join(", "));
        [call].into_iter().chain(snapshot.lines()).collect()
    }

    fn report(&mut self, results: &[Const], inputs: &Inputs) -> Trapped<()> {
        let mut addresses = Vec::new();
        if inputs.reports_memory {
            let has_changed = |&item: &Func| {
                let now = self.bytes.rest(address_of(item, 0)).filter(|now| !now.is_empty());
                let contents = self.module[item].contents.as_ref().filter(|contents| contents.mutable);
                now.zip(contents).is_some_and(|(now, contents)| now != first_bytes(contents))
            };
            let statics = self.module.items().filter(has_changed).map(|item| address_of(item, 0));
            let regions: Vec<u64> = self.buffers.iter().copied().chain(statics).collect();
            let mut snapshot = Snapshot::new(self.module, &self.bytes, &inputs.buffers, &regions);
            addresses.extend(
                results.iter().map(|&result| (result.ty == Type::PTR).then(|| snapshot.value(result))),
            );
            self.outcome.memory = snapshot.lines();
        }
        let printed = self.outcome.output.len();
        for (index, result) in results.iter().enumerate() {
            match addresses.get(index) {
                Some(Some(address)) => {
                    self.outcome.output.extend([if index > 0 { " " } else { "" }, address])
                }
                _ => self.print(result.ty, result.bits, index > 0)?,
            }
        }
        self.outcome.result =
            Some(self.outcome.output.split_off(printed)).filter(|result| !result.is_empty());
        Ok(())
    }
}
