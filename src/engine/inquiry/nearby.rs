//! Arguments near the given ones. They come from a fixed seed, so that a verdict can be repeated.

use crate::engine::Session;
use crate::engine::running::Invocation;
use crate::formats::arguments_comment;
use crate::interp::{self, Comparison, Outcome};
use crate::ir::Type;

const TRIALS: usize = 16;
/// Other arguments may make a program run for ever. They get twice the fuel that its own took, within these bounds.
const FUEL: [u64; 2] = [1_000_000, 20_000_000];
/// A changed program may be this many times slower before its run is given up.
const SLOWDOWN: u64 = 10;

/// Arguments on which the input ends well, and how it ends.
pub struct Trial {
    pub words: Vec<String>,
    /// With the fuel for a changed program.
    pub invocation: Invocation,
    pub outcome: Outcome,
}

impl Session {
    /// The given arguments, else those of the `ARGS:` comment, else plain ones of the types that `main` takes.
    pub(super) fn own_words(&self, arguments: Option<&[&str]>) -> Vec<String> {
        let commented: Vec<&str> = arguments_comment(self.source()).split_whitespace().collect();
        let module = self.history.module();
        let plain = |ty: Type| match ty {
            Type::BOOL => Some("true"),
            Type::CHAR => Some("a"),
            _ if ty.is_float() => Some("2.5"),
            _ => ty.is_int().then_some("5"),
        };
        let made_up = || module[module.find("main")?].param_types().map(plain).collect::<Option<Vec<_>>>();
        let words = match arguments {
            Some(given) => given.to_vec(),
            None if commented.is_empty() => made_up().unwrap_or_default(),
            None => commented,
        };
        words.into_iter().map(String::from).collect()
    }

    pub(super) fn invoked_with(&mut self, words: &[String]) -> Result<Invocation, String> {
        self.invocation(Some(&words.iter().map(String::as_str).collect::<Vec<_>>()))
    }

    /// `None` if the input faults on these arguments, or does not end soon. It took `executed` on its own.
    pub(super) fn trial(&mut self, words: Vec<String>, executed: u64) -> Option<Trial> {
        let mut invocation = self.invoked_with(&words).ok()?;
        let most = invocation.fuel;
        invocation.fuel = (2 * executed).clamp(FUEL[0], FUEL[1]).min(most);
        let outcome = self.execute(0, &invocation);
        invocation.fuel = (SLOWDOWN * outcome.counters.executed + FUEL[0]).min(most);
        (interp::compare(&outcome, &outcome) == Comparison::Same).then_some(Trial {
            words,
            invocation,
            outcome,
        })
    }
}

/// First the edge cases of each argument on its own, as far as they fit, and then mixtures.
pub fn nearby(own: &[String]) -> Vec<Vec<String>> {
    let choices: Vec<Vec<String>> = own.iter().map(|word| neighbours(word)).collect();
    let varied = |pick: &mut dyn FnMut(usize) -> Option<usize>| -> Vec<String> {
        let chosen =
            |(index, word)| pick(index).and_then(|place| choices[index].get(place)).unwrap_or(word).clone();
        own.iter().enumerate().map(chosen).collect()
    };
    let mut seed = 0x9e37_79b9_7f4a_7c15_u64;
    let mut random = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % bound
    };
    let mut lists = indexmap::IndexSet::from([own.to_vec(), varied(&mut |_| Some(0))]);
    for turn in 0..TRIALS / 2 * usize::from(!own.is_empty()) {
        lists.insert(varied(&mut |index| (index == turn % own.len()).then_some(turn / own.len())));
    }
    for _ in 0..8 * TRIALS {
        lists.insert(varied(&mut |index| Some(random(choices[index].len() * 3 / 2 + 1))));
    }
    lists.into_iter().skip(1).take(TRIALS).collect()
}

/// The likeliest to show a mistake come first.
fn neighbours(word: &str) -> Vec<String> {
    if let Ok(number) = word.parse::<i64>() {
        let near = [-1, 1, -2, 2, 3, 7].map(|offset| number.saturating_add(offset));
        let scaled = [number.saturating_neg(), number / 2, number.saturating_mul(2), -1, 2];
        [0, 1]
            .into_iter()
            .chain(near[..2].iter().copied())
            .chain(scaled)
            .chain(near)
            .map(|n| n.to_string())
            .collect()
    } else if let Ok(number) = word.parse::<f64>() {
        [0.0, 1.0, -number, number / 2.0, number * 2.0, number + 1.0, -0.0].map(|n| format!("{n:?}")).into()
    } else if let Ok(truth) = word.parse::<bool>() {
        vec![(!truth).to_string()]
    } else if word.parse::<char>().is_ok_and(char::is_alphabetic) {
        ["a", "z", "A", "0"].map(String::from).into()
    } else {
        Vec::new()
    }
}
