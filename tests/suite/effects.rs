//! Exceptions and effect handlers, before and after `cps`.
//!
//! Each program in `tests/effects/` has a twin in OCaml. Its `.out` is what `ocaml NAME.ml` prints with
//! OCaml 5.3.0, which these tests do not need.

use std::fs;

use passwalk::engine::Finding;
use passwalk::interp::Counters;

use crate::{ROOT, open, output};

const GENERATOR: &str = include_str!("../../web/examples/generator.pw");
const HOT_LOOP: &str = include_str!("../../web/examples/hot-loop.pw");
const STATE: &str = include_str!("../../web/examples/state.pw");

struct Twin {
    name: String,
    text: String,
    expected: String,
}

fn twins() -> Vec<Twin> {
    let paths = fs::read_dir(format!("{ROOT}/tests/effects")).unwrap().map(|entry| entry.unwrap().path());
    let twins: Vec<Twin> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "ml"))
        .map(|path| Twin {
            name: path.file_stem().unwrap().to_string_lossy().into(),
            text: fs::read_to_string(path.with_extension("pw")).unwrap(),
            expected: fs::read_to_string(path.with_extension("out")).unwrap(),
        })
        .collect();
    assert!(twins.len() >= 12);
    twins
}

fn after(text: &str, pipeline: &str) -> String {
    let mut session = open(text, pipeline);
    session.text(session.steps(), false)
}

#[track_caller]
fn counters(text: &str, pipeline: &str, n: u64) -> Counters {
    let mut session = open(text, pipeline);
    let [before, after] =
        [0, session.steps()].map(|step| session.run(step, Some(&[&n.to_string()])).unwrap());
    assert!(after.stop.is_none(), "{pipeline}: {:?}", after.stop);
    assert_eq!(after.output, before.output, "{pipeline}");
    after.counters
}

fn has_effect_instruction(text: &str) -> bool {
    let code = text.lines().filter(|line| line.starts_with(' '));
    code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)))
        .any(|word| ["perform", "handle", "resume", "discontinue"].contains(&word))
}

fn function<'a>(text: &'a str, name: &str) -> &'a str {
    let start = text.find(&format!("fn {name}(")).unwrap_or_else(|| panic!("no `{name}` in:\n{text}"));
    text[start..].split_once("\n}").unwrap().0
}

#[test]
fn programs_print_what_ocaml_prints() {
    for Twin { name, text, expected } in twins() {
        for pipeline in ["", "cps", "cps(mode=full)", "cps(checks=off)", "cps,max", "max,cps", "cps,cps"] {
            let mut session = open(&text, pipeline);
            let report = session.check(None).unwrap();
            assert!(matches!(report.finding, Finding::Same(..)), "{name} under {pipeline:?}: {report}");
            assert_eq!(
                session.run(session.steps(), None).unwrap().output,
                expected,
                "{name} under {pipeline:?}"
            );
            let printed = session.text(session.steps(), false);
            assert_eq!(output(&printed), expected, "{name} under {pipeline:?}, read back");
        }
    }
}

#[test]
fn cps_leaves_no_effect_instruction() {
    for Twin { name, text, .. } in twins() {
        assert!(has_effect_instruction(&after(&text, "")), "{name}");
        for pipeline in ["cps", "cps(mode=full)", "max,cps"] {
            let converted = after(&text, pipeline);
            assert!(!has_effect_instruction(&converted), "{name} under {pipeline}:\n{converted}");
        }
    }
}

#[test]
fn the_analysis_changes_nothing() {
    for Twin { name, text, .. } in twins() {
        assert!(open(&text, "cps-analysis").steps() > 0, "{name}");
        assert_eq!(after(&text, "cps-analysis"), after(&text, ""), "{name}");
    }
}

#[test]
fn stack_checks_bound_a_generators_depth() {
    let depth = |pipeline, n| counters(GENERATOR, pipeline, n).max_depth;
    assert_eq!(depth("cps", 1_000_000), depth("cps", 10_000));
    assert!(depth("cps(checks=off)", 20_000) >= depth("cps(checks=off)", 10_000) + 10_000);
}

#[test]
fn an_unmarked_function_is_left_as_it_was() {
    for (text, direct, marked) in [(HOT_LOOP, "mix", "work"), (STATE, "square", "bump")] {
        let [before, partial, full] = ["", "cps", "cps(mode=full)"].map(|pipeline| after(text, pipeline));
        assert_eq!(function(&partial, direct), function(&before, direct));
        assert_ne!(function(&partial, marked), function(&before, marked));
        assert_ne!(function(&full, direct), function(&before, direct));
    }
}

#[test]
fn a_loop_without_effects_allocates_only_in_full_cps() {
    let allocations = |pipeline, n| counters(HOT_LOOP, pipeline, n).allocations;
    assert_eq!(allocations("cps", 10_000), allocations("cps", 10));
    assert!(allocations("cps(mode=full)", 10_000) >= 10_000);
}
