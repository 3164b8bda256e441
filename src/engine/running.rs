//! Running the program at a step, alone or beside the input.

use super::{Problem, RunReport, RunView, Session, Verdict};
use crate::formats::{arguments_comment, parse_argument};
use crate::interp::{self, Cause, Comparison, Counters, Outcome};
use crate::ir::{Const, Func};
use crate::words::count;

/// How much output a page gets, in bytes.
const SHOWN_OUTPUT: usize = 64 << 10;

pub struct Execution {
    pub output: String,
    pub result: Option<String>,
    pub counters: Counters,
    pub stop: Option<(Cause, Problem)>,
}

#[derive(Clone, PartialEq)]
pub struct Invocation {
    main: Func,
    arguments: Vec<Const>,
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
        let Outcome { output, result, counters, stop, .. } = self.execute(step, &invocation);
        let stop = stop.map(|stop| (stop.cause, self.source.problem(&stop.diagnostic)));
        Ok(Execution { output, result, counters, stop })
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

    pub(super) fn invocation(&self, arguments: Option<&[&str]>) -> Result<Invocation, String> {
        let module = self.history.module();
        let main = module.find("main").ok_or("there is no function `main` to run")?;
        let (func, commented) =
            (&module[main], arguments_comment(&self.source.text).split_whitespace().collect());
        let words: Vec<&str> = arguments.map_or(commented, <[_]>::to_vec);
        let described = |index: usize| {
            let param = &func[func.params[index]];
            format!("`{}: {}`", module.names.show(param.name), module.types.show(param.ty))
        };
        if words.len() != func.params.len() {
            let names: Vec<String> = (0..func.params.len()).map(described).collect();
            let names = if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
            let hint = if words.is_empty() { "; a `# ARGS:` comment can supply arguments" } else { "" };
            return Err(format!(
                "`main` takes {}{names}, but got {}{hint}",
                count(func.params.len(), "argument"),
                words.len()
            ));
        }
        let arguments = words.iter().zip(&func.params).enumerate().map(|(index, (word, &param))| {
            let misfit =
                || format!("the argument `{}` does not fit {}", word.replace('`', "'"), described(index));
            parse_argument(word, func[param].ty).ok_or_else(misfit)
        });
        Ok(Invocation { main, arguments: arguments.collect::<Result<_, _>>()? })
    }

    fn execute(&mut self, step: u32, invocation: &Invocation) -> Outcome {
        interp::run(
            self.history.seek(self.history.settled(step)),
            invocation.main,
            &invocation.arguments,
            self.limits,
        )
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

    fn view(&self, outcome: &Outcome) -> RunView {
        let (shown, omitted) = outcome.output.split_at(outcome.output.floor_char_boundary(SHOWN_OUTPUT));
        RunView {
            output: shown.into(),
            omitted_bytes: omitted.len() as u32,
            result: outcome.result.clone(),
            executed: outcome.counters.executed.to_string(),
            allocations: outcome.counters.allocations.to_string(),
            stop: outcome.stop.as_ref().map(|stop| self.source.problem(&stop.diagnostic)),
        }
    }
}
