//! Whether a changed program kept the promise of every pass: a run without a fault keeps its output and result.

use super::{Cause, Outcome};
use crate::words::shorten;

/// The last two hold their reason.
#[derive(Clone, Debug, PartialEq)]
pub enum Comparison {
    Same,
    Different(String),
    NotCompared(String),
}

use Comparison::*;

pub fn compare(before: &Outcome, after: &Outcome) -> Comparison {
    let stop =
        |outcome: &Outcome| outcome.stop.as_ref().map(|stop| (stop.cause, stop.diagnostic.message.clone()));
    match (stop(before), stop(after)) {
        _ if before.saw_cleared_weak || after.saw_cleared_weak => {
            NotCompared("a run saw a cleared weak reference, which depends on the collector".into())
        }
        (Some((Cause::Fault, message)), _) => NotCompared(format!("the original faults: {message}")),
        (Some((Cause::Limit | Cause::Missing, message)), _) => {
            NotCompared(format!("the original did not finish: {message}"))
        }
        _ if before.shows_address => {
            NotCompared("the original shows an address, which passes may change".into())
        }
        _ if before.jumped => NotCompared("the original takes a `longjmp`, which passes do not see".into()),
        (_, Some((Cause::Limit | Cause::Missing, message))) => {
            NotCompared(format!("the new program did not finish: {message}"))
        }
        (_, Some((Cause::Fault, message))) => Different(format!("the new program faults: {message}")),
        _ if before.output != after.output => {
            Different(first_difference("the output", &before.output, &after.output))
        }
        _ if before.errors != after.errors => {
            Different(first_difference("`stderr`", &before.errors, &after.errors))
        }
        _ if before.exit != after.exit => {
            let [was, is] =
                [before, after].map(|run| quoted(run.exit.map(|status| status.to_string()).as_deref()));
            Different(format!("the status given to `exit` was {was}, and is now {is}"))
        }
        _ if before.result != after.result => Different(format!(
            "the result was {}, and is now {}",
            quoted(before.result.as_deref()),
            quoted(after.result.as_deref())
        )),
        _ if before.memory != after.memory => {
            let same = before.memory.iter().zip(&after.memory).take_while(|(a, b)| a == b).count();
            let [was, is] = [before, after].map(|run| quoted(run.memory.get(same).map(String::as_str)));
            Different(format!("the memory ended with {was}, and now ends with {is}"))
        }
        (None, Some((Cause::Leak, message))) => Different(format!("the new program leaks: {message}")),
        _ => Same,
    }
}

fn first_difference(of: &str, before: &str, after: &str) -> String {
    let same =
        before.split_inclusive('\n').zip(after.split_inclusive('\n')).take_while(|(a, b)| a == b).count();
    let [was, is] = [before, after].map(|output| quoted(output.lines().nth(same)));
    format!("line {} of {of} was {was}, and is now {is}", same + 1)
}

fn quoted(text: Option<&str>) -> String {
    text.map_or("missing".into(), |text| format!("`{}`", shorten(text, 60).replace('`', "'")))
}
