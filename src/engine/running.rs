//! Running the program at a step, alone or beside the input.

use super::arguments::{inputs, named_function};
use super::{Problem, RunReport, RunView, Session, Verdict};
use crate::formats::{Format, arguments_comment};
use crate::interp::{self, Cause, Comparison, Inputs, Limits, Outcome};
use crate::ir::{Func, Type};
use crate::words::shorten;

/// Made-up arguments may well lead to an endless loop, so they get less fuel unless the user sets it.
const FUEL_FOR_GENERATED: u64 = 10_000_000;

/// How much output a page gets, in bytes.
const SHOWN_OUTPUT: usize = 64 << 10;
const SHOWN_BUFFERS: usize = 100;

pub struct Execution {
    /// The function that ran.
    pub function: String,
    pub output: String,
    pub errors: String,
    pub result: Option<String>,
    /// What a C program gave to `exit`, or returned from `main`.
    pub status: Option<i32>,
    /// The call and its buffers, and the memory afterwards.
    pub given: Vec<String>,
    pub memory: Vec<String>,
    pub counters: interp::Counters,
    pub stop: Option<(Cause, Problem)>,
}

#[derive(Clone, PartialEq)]
pub struct Invocation {
    pub entry: Func,
    /// As the words gave them, and with their generated buffers filled.
    asked: Inputs,
    pub inputs: Inputs,
    pub fuel: u64,
}

impl Invocation {
    /// The same call, of another program's function.
    pub fn of(&self, entry: Func) -> Self {
        Self { entry, ..self.clone() }
    }
}

/// The input's run.
pub struct Baseline {
    invocation: Invocation,
    outcome: Outcome,
}

impl Session {
    /// Without `arguments`, it takes those of the `ARGS:` comment.
    pub fn run(&mut self, step: u32, arguments: Option<&[&str]>) -> Result<Execution, String> {
        let invocation = self.invocation(arguments)?;
        let Outcome { output, errors, result, exit, given, memory, counters, stop, .. } =
            self.execute(step, &invocation);
        let stop = stop.map(|stop| (stop.cause, self.source.problem(&stop.diagnostic)));
        let module = self.history.module();
        let function = module.func_name(invocation.entry);
        let is_program = self.format == Format::Llvm
            && function == "main"
            && module[invocation.entry].results == [Type::I32];
        let status = exit.or_else(|| result.as_ref().filter(|_| is_program)?.parse().ok());
        Ok(Execution { function, output, errors, result, status, given, memory, counters, stop })
    }

    /// For runs whose arguments give none. It is empty at first; without one, a run stops at its first read.
    pub fn set_stdin(&mut self, stdin: Option<Vec<u8>>) {
        (self.stdin, self.wants_input) = (stdin, false);
    }

    /// A run has stopped so.
    pub fn wants_input(&self) -> bool {
        self.wants_input
    }

    pub fn report(&mut self, step: u32, arguments: Option<&str>) -> RunReport {
        let words: Option<Vec<&str>> = arguments.map(|text| text.split_whitespace().collect());
        let invocation = match self.invocation(words.as_deref()) {
            Ok(invocation) => invocation,
            Err(reason) => {
                let summary = format!("Nothing ran: {reason}.");
                return RunReport { verdict: Verdict::NotCompared, summary, before: None, now: None };
            }
        };
        let (comparison, now) = self.compare_at(step, &invocation);
        let (verdict, summary) = match comparison {
            Comparison::Same if !now.memory.is_empty() => {
                (Verdict::Same, "The output, the result and the memory are the same as the input's.".into())
            }
            Comparison::Same if now.output.is_empty() && now.result.is_none() => {
                (Verdict::Same, "Both runs finish, and neither prints anything.".into())
            }
            Comparison::Same => (Verdict::Same, "The output is the same as the input's.".into()),
            Comparison::Different(reason) => (Verdict::Different, format!("Different: {reason}.")),
            Comparison::NotCompared(reason) => (Verdict::NotCompared, format!("Not compared: {reason}.")),
        };
        let before = self.baseline.as_ref().map(|baseline| self.view(&baseline.outcome));
        RunReport { verdict, summary, before, now: Some(self.view(&now)) }
    }

    /// Given its name after an `@`.
    pub fn has_function(&self, word: &str) -> bool {
        named_function(self.history.module(), word).is_some()
    }

    /// What runs when the arguments name no function: `main`, or else any that C code exports.
    pub(super) fn entries(&self) -> Vec<Func> {
        let module = self.history.module();
        let exported = module.funcs().filter(|&func| self.format == Format::Llvm && module[func].is_public());
        module.find("main").map_or_else(|| exported.collect(), |main| vec![main])
    }

    pub(super) fn invocation(&mut self, arguments: Option<&[&str]>) -> Result<Invocation, String> {
        let comment = arguments_comment(&self.source.text).to_owned();
        let words: Vec<&str> = arguments.map_or(comment.split_whitespace().collect(), <[_]>::to_vec);
        match words.first().and_then(|word| named_function(self.history.module(), word)) {
            Some(entry) => self.invocation_of(entry, &words[1..]),
            None => {
                let entry = self.entries().first().copied();
                self.invocation_of(entry.ok_or("there is no function `main` to run")?, &words)
            }
        }
    }

    pub(super) fn invocation_of(&mut self, entry: Func, words: &[&str]) -> Result<Invocation, String> {
        let module = self.history.module();
        if !module[entry].is_public() {
            return Err(format!(
                "`{}` is private, and the passes were not told to keep it",
                module.func_name(entry)
            ));
        }
        let mut asked = inputs(module, entry, words)?;
        asked.stdin = asked.stdin.or_else(|| self.stdin.clone());
        let is_generated = asked.reports_memory && (words.is_empty() || words.contains(&"_"));
        let fuel = match self.limits.fuel {
            fuel if is_generated && fuel == Limits::default().fuel => FUEL_FOR_GENERATED,
            fuel => fuel,
        };
        let known = self.baseline.as_ref().map(|baseline| &baseline.invocation);
        let inputs = match known.filter(|known| known.entry == entry && known.asked == asked) {
            Some(known) => known.inputs.clone(),
            None if asked.reports_memory && !asked.buffers.is_empty() => {
                let limits = Limits { fuel: fuel.min(FUEL_FOR_GENERATED), ..self.limits };
                interp::generate(self.history.seek(0), entry, &asked, limits)
            }
            None => asked.clone(),
        };
        Ok(Invocation { entry, asked, inputs, fuel })
    }

    pub(super) fn execute(
        &mut self,
        step: u32,
        Invocation { entry, inputs, fuel, .. }: &Invocation,
    ) -> Outcome {
        let limits = Limits { fuel: *fuel, ..self.limits };
        let outcome = interp::run_with(self.history.seek(self.history.settled(step)), *entry, inputs, limits);
        self.wants_input |= outcome.wants_input;
        outcome
    }

    pub(super) fn input_outcome(&mut self, invocation: &Invocation) -> &Outcome {
        let known = self.baseline.take().filter(|baseline| baseline.invocation == *invocation);
        let baseline = known.unwrap_or_else(|| Baseline {
            outcome: self.execute(0, invocation),
            invocation: invocation.clone(),
        });
        &self.baseline.insert(baseline).outcome
    }

    pub(super) fn compare_at(&mut self, step: u32, invocation: &Invocation) -> (Comparison, Outcome) {
        let now =
            if step == 0 { self.input_outcome(invocation).clone() } else { self.execute(step, invocation) };
        (interp::compare(self.input_outcome(invocation), &now), now)
    }

    pub(super) fn view(&self, outcome: &Outcome) -> RunView {
        let start = |text: &String| text[..text.floor_char_boundary(SHOWN_OUTPUT)].to_owned();
        let lines = |lines: &[String]| {
            lines.iter().take(SHOWN_BUFFERS).map(|line| shorten(line, 400).to_string()).collect()
        };
        let shown = start(&outcome.output);
        RunView {
            omitted_bytes: (outcome.output.len() - shown.len()) as u32,
            output: shown,
            errors: start(&outcome.errors),
            exit: outcome.exit,
            given: lines(&outcome.given),
            memory: lines(&outcome.memory),
            result: outcome.result.clone(),
            executed: outcome.counters.executed.to_string(),
            allocations: outcome.counters.allocations.to_string(),
            stop: outcome.stop.as_ref().map(|stop| self.source.problem(&stop.diagnostic)),
        }
    }
}
