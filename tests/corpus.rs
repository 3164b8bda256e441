//! Bril's own benchmarks and tests. They are not part of this repository: `PASSWALK_BRIL_CORPUS` names a
//! folder with `benchmarks/` and `tests/`, and `./build.sh test` includes these tests when it is set.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn programs(folder: &str) -> Vec<PathBuf> {
    let root = PathBuf::from(std::env::var("PASSWALK_BRIL_CORPUS").expect("PASSWALK_BRIL_CORPUS is set"));
    let (mut pending, mut found) = (vec![root.join(folder)], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "bril") {
            found.push(path);
        }
    }
    assert!(!found.is_empty(), "no programs in {folder}");
    found.sort();
    found
}

fn passwalk(command: &str, program: &Path, flags: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_passwalk")).arg(command).arg(program).args(flags).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

fn beside(program: &Path, extension: &str) -> String {
    fs::read_to_string(program.with_extension(extension)).unwrap()
}

/// Asserts the refusal if the program needs an extension that we do not have.
fn is_refused(program: &Path, output: &Output) -> bool {
    let folder = program.parent().unwrap().file_name().unwrap().to_str().unwrap();
    let Some(extension) = [("spec", "speculation"), ("dynamic", "dynamic types")]
        .iter()
        .find_map(|&(prefix, extension)| folder.starts_with(prefix).then_some(extension))
    else {
        return false;
    };
    assert_eq!(output.status.code(), Some(3), "{program:?}");
    assert!(text(&output.stderr).contains(extension), "{program:?}");
    true
}

#[test]
#[ignore = "needs PASSWALK_BRIL_CORPUS"]
fn benchmarks_give_their_output_and_count() {
    for program in programs("benchmarks") {
        let output = passwalk("run", &program, &["--stats"]);
        assert!(output.status.success(), "{program:?}: {}", text(&output.stderr));
        assert_eq!(text(&output.stdout), beside(&program, "out"), "{program:?}");
        let stats: serde_json::Value =
            serde_json::from_str(text(&output.stderr).lines().last().unwrap()).unwrap();
        assert_eq!(
            format!("total_dyn_inst: {}", stats["executed"]),
            beside(&program, "prof").trim(),
            "{program:?}"
        );
    }
}

#[test]
#[ignore = "needs PASSWALK_BRIL_CORPUS"]
fn benchmarks_pass_the_check() {
    for program in programs("benchmarks") {
        for preset in ["default", "max"] {
            let output = passwalk("check", &program, &["-p", preset]);
            assert!(output.status.success(), "{program:?} under {preset}: {}", text(&output.stdout));
        }
    }
}

#[test]
#[ignore = "needs PASSWALK_BRIL_CORPUS"]
fn cps_leaves_the_benchmarks_alone() {
    for program in programs("benchmarks") {
        let trace = passwalk("trace", &program, &["-p", "cps", "--json"]);
        assert!(trace.status.success(), "{program:?}: {}", text(&trace.stderr));
        assert!(!text(&trace.stdout).contains(r#""kind":"rewrite""#), "{program:?}");
        assert_eq!(passwalk("opt", &program, &["-p", "cps"]), passwalk("opt", &program, &[]), "{program:?}");
    }
}

#[test]
#[ignore = "needs PASSWALK_BRIL_CORPUS"]
fn benchmarks_pass_the_check_in_full_cps() {
    for program in programs("benchmarks") {
        let output = passwalk("check", &program, &["-p", "cps(mode=full)"]);
        assert!(output.status.success(), "{program:?}: {}", text(&output.stdout));
        assert!(text(&output.stdout).starts_with("same"), "{program:?}: {}", text(&output.stdout));
    }
}

#[test]
#[ignore = "needs PASSWALK_BRIL_CORPUS"]
fn benchmarks_keep_output_and_count_when_printed_and_read_back() {
    let printed = Path::new(env!("CARGO_TARGET_TMPDIR")).join("printed.pw");
    for program in programs("benchmarks") {
        fs::write(&printed, passwalk("opt", &program, &[]).stdout).unwrap();
        assert_eq!(
            passwalk("run", &printed, &["--stats"]),
            passwalk("run", &program, &["--stats"]),
            "{program:?}"
        );
    }
}

#[test]
#[ignore = "needs PASSWALK_BRIL_CORPUS"]
fn benchmarks_keep_their_output_when_exported() {
    for program in programs("benchmarks") {
        let source = fs::read_to_string(&program).unwrap();
        let arguments: Vec<&str> = passwalk::formats::arguments_comment(&source).split_whitespace().collect();
        for (pipeline, emit) in [("", "bril"), ("max", "bril"), ("max", "bril-json")] {
            let exported = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("exported.{emit}"));
            fs::write(&exported, passwalk("opt", &program, &["-p", pipeline, "--emit", emit]).stdout)
                .unwrap();
            let output = passwalk("run", &exported, &[&["--"], &arguments[..]].concat());
            assert!(output.status.success(), "{program:?} under `{pipeline}`: {}", text(&output.stderr));
            assert_eq!(text(&output.stdout), beside(&program, "out"), "{program:?} under `{pipeline}`");
        }
    }
}

#[test]
#[ignore = "needs PASSWALK_BRIL_CORPUS"]
fn run_tests_give_their_output() {
    for program in programs("tests/run") {
        for pipeline in ["", "max"] {
            let output = passwalk("run", &program, &["-p", pipeline]);
            if !is_refused(&program, &output) {
                assert!(output.status.success(), "{program:?}: {}", text(&output.stderr));
                assert_eq!(text(&output.stdout), beside(&program, "out"), "{program:?}");
            }
        }
    }
}

#[test]
#[ignore = "needs PASSWALK_BRIL_CORPUS"]
fn error_tests_fail_with_a_place() {
    for program in programs("tests/errors") {
        let output = passwalk("run", &program, &[]);
        if !is_refused(&program, &output) {
            let name = program.file_stem().unwrap().to_str().unwrap();
            let ill_formed = ["call-", "duplicate_", "undefined-func", "wrong_write"]
                .iter()
                .any(|start| name.starts_with(start));
            assert_eq!(output.status.code(), Some(if ill_formed { 1 } else { 2 }), "{program:?}");
            assert!(text(&output.stderr).contains(&format!("{name}.bril:")), "{program:?}");
        }
    }
}

#[test]
#[ignore = "needs PASSWALK_BRIL_CORPUS"]
fn text_and_json_give_the_same_program() {
    for program in programs("tests/parse") {
        let [from_text, from_json] = [program.clone(), program.with_extension("json")].map(|file| {
            let output = passwalk("opt", &file, &[]);
            assert!(output.status.success(), "{file:?}: {}", text(&output.stderr));
            text(&output.stdout).lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n")
        });
        assert_eq!(from_text, from_json, "{program:?}");
    }
}

#[test]
#[ignore = "needs PASSWALK_BRIL_CORPUS"]
fn dominators_agree_with_the_course() {
    type Sets = BTreeMap<String, BTreeSet<String>>;
    for program in programs("tests/dominators") {
        for (analysis, extension) in
            [("dominators", "dom.json"), ("frontiers", "front.json"), ("dominator-tree", "tree.json")]
        {
            let output = passwalk("analyze", &program, &[analysis, "--json"]);
            let ours: BTreeMap<String, Sets> = serde_json::from_slice(&output.stdout).unwrap();
            let expected: Sets = serde_json::from_str(&beside(&program, extension)).unwrap();
            assert_eq!(ours["main"], expected, "{program:?} {analysis}");
        }
    }
}

#[test]
#[ignore = "needs PASSWALK_BRIL_CORPUS"]
fn dataflow_agrees_with_the_course() {
    for program in programs("tests/dataflow") {
        for (analysis, extension) in
            [("liveness", "live.out"), ("defined", "defined.out"), ("constants", "cprop.out")]
        {
            let ours = passwalk("analyze", &program, &[analysis]);
            // The course writes `a: ?` for our `a = ⊥`, `True` for `true`, and `∅` for nothing.
            let respelled = text(&ours.stdout).replace(" = ", ": ").replace('⊥', "?").replace("true", "True");
            let expected = beside(&program, extension).replace('∅', "");
            let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
            assert_eq!(
                words(respelled.strip_prefix("fn main").unwrap()),
                words(&expected),
                "{program:?} {analysis}"
            );
        }
    }
}
