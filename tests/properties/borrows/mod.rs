//! `borrow-check` against three judges: its own rules without joins, the interpreter, and rustc.

mod generator;

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::ControlFlow;
use std::process::{Command, Stdio};

use fastrand::Rng;
use generator::{IR_PRELUDE, RUST_PRELUDE};
use passwalk::analysis::borrows::{self, Event, Limit, Strategy, Verdict};
use passwalk::analysis::verify;
use passwalk::formats::native;
use passwalk::interp::{self, Comparison};
use passwalk::ir::Module;
use passwalk::passes::parse_pipeline;

use crate::{Case, pipeline, read, seeds};

fn case(seed: u64, stray_jumps: bool) -> (Case, String) {
    let rng = &mut Rng::with_seed(seed);
    let program = generator::program(rng, stray_jumps);
    (
        Case { seed, text: format!("# ARGS: 1\n{IR_PRELUDE}{}", program.ir), pipeline: pipeline(rng, 0) },
        program.rust,
    )
}

fn verdict(module: &Module, strategy: Strategy) -> Verdict {
    let mut last = None;
    borrows::check(module, module.find("f").unwrap(), strategy, &mut |event, _, _| {
        last = Some(event.clone());
        ControlFlow::Continue(())
    });
    let Some(Event::Verdict(verdict)) = last else { panic!("{last:?}") };
    verdict
}

/// Returns whether it was accepted.
fn assert_sound(case: &mut Case, module: &Module) -> bool {
    let joined = verdict(module, Strategy::Joins);
    assert!(matches!(joined, Verdict::Accepted | Verdict::Rejected(_)), "{joined:?}");
    if joined == Verdict::Accepted {
        let unjoined = verdict(module, Strategy::Paths);
        assert!(matches!(unjoined, Verdict::Accepted | Verdict::GaveUp(_, Limit::Paths)), "{unjoined:?}");
        for skips in 1..9 {
            case.text.replace_range(8..9, &skips.to_string());
            assert!(case.run(module).stop.is_none(), "{:?}", case.run(module).stop);
        }
    }
    joined == Verdict::Accepted
}

#[test]
fn an_accepted_program_has_no_error_on_any_path_and_never_faults() {
    let (mut total, mut accepted) = (0, 0);
    for (index, seed) in seeds(2).enumerate() {
        let (mut case, _) = case(seed, index % 2 == 1);
        case.pipeline = parse_pipeline("ssa").unwrap();
        let mut history = case.history();
        assert_sound(&mut case, history.module());
        (total, accepted) = (total + 1, accepted + usize::from(assert_sound(&mut case, history.seek(0))));
    }
    println!("{accepted} of {total} accepted");
    assert!(accepted * 5 > total);
}

#[test]
fn the_other_passes_keep_programs_with_references() {
    for (index, seed) in seeds(8).enumerate() {
        let (mut case, _) = case(seed, index % 2 == 1);
        if index % 3 == 0 {
            case.pipeline = parse_pipeline("max").unwrap();
        }
        let mut history = case.history();
        let before = case.run(history.seek(0));
        for run in history.runs().to_vec().into_iter().filter(|run| !run.positions.is_empty()) {
            let module = history.seek(run.positions.end);
            assert_eq!(verify(module), [], "after {}", run.pass);
            let comparison = interp::compare(&before, &case.run(module));
            assert!(
                comparison == Comparison::Same || before.stop.is_some(),
                "after {}: {comparison:?}",
                run.pass
            );
        }
        let text = native::print(history.module(), false);
        assert_eq!(native::print(&read(&text), false), text);
    }
}

/// The first error of each function, by its place in the list.
fn rustc_errors(functions: &[String]) -> BTreeMap<usize, String> {
    let one_line_each = functions
        .iter()
        .enumerate()
        .map(|(index, rest)| format!("pub fn f{index}{}\n", rest.replace('\n', "")));
    let mut rustc = Command::new("rustc")
        .args(["-", "--edition=2021", "--crate-type=lib", "--emit=metadata", "--error-format=short"])
        .args(["--out-dir", env!("CARGO_TARGET_TMPDIR")])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    rustc
        .stdin
        .take()
        .unwrap()
        .write_all((RUST_PRELUDE.to_owned() + &one_line_each.collect::<String>()).as_bytes())
        .unwrap();
    let messages = String::from_utf8(rustc.wait_with_output().unwrap().stderr).unwrap();
    let located = messages.lines().rev().filter_map(|line| line.strip_prefix("<anon>:")?.split_once(':'));
    let errors = located.map(|(line, message)| {
        let is_borrow_error = ["[E038", "[E049", "[E05", "lifetime may not", "[E0621"]
            .iter()
            .any(|code| message.contains(code));
        assert!(is_borrow_error, "the generator wrote bad Rust: {message}");
        (line.parse::<usize>().unwrap() - RUST_PRELUDE.lines().count() - 1, message.into())
    });
    errors.collect()
}

/// `--nocapture` shows the disagreements.
#[test]
fn nearly_all_verdicts_are_those_of_rustc() {
    let seeds: Vec<u64> = seeds(3).collect();
    let mut tally: BTreeMap<(bool, bool), usize> = BTreeMap::new();
    for batch in seeds.chunks(500) {
        let (cases, rust): (Vec<Case>, Vec<String>) = batch.iter().map(|&seed| case(seed, false)).unzip();
        let errors = rustc_errors(&rust);
        for (index, case) in cases.into_iter().enumerate() {
            let ours = verdict(&read(&case.text), Strategy::Joins);
            let verdicts = (ours == Verdict::Accepted, !errors.contains_key(&index));
            if verdicts.0 != verdicts.1 {
                let unjoined = verdict(&read(&case.text), Strategy::Paths);
                let body = rust[index].lines().skip(6).collect::<Vec<_>>().join("\n");
                println!(
                    "seed {}: {ours:?}, without joins {unjoined:?}, rustc {:?}\n{body}",
                    case.seed,
                    errors.get(&index)
                );
            }
            *tally.entry(verdicts).or_default() += 1;
        }
    }
    println!("accepted by us and by rustc: {tally:?}");
    let [both, neither] =
        [(true, true), (false, false)].map(|verdicts| tally.get(&verdicts).copied().unwrap_or(0));
    assert!(both * 4 >= seeds.len() && neither * 4 >= seeds.len());
    assert!((both + neither) * 100 >= seeds.len() * 98);
}
