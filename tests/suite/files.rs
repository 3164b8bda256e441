//! Tests that are files. Each has its snapshot beside it; `INSTA_UPDATE=always` rewrites those.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use passwalk::engine::{Finding, Session};
use passwalk::passes::PASSES;

use crate::{open, passwalk};

fn snapshot_each(folder: &str, mut render: impl FnMut(&Path) -> String) {
    insta::glob!("..", &format!("{folder}/*.{{pw,tac,bril,json,ll}}"), |path| {
        let mut settings = insta::Settings::new();
        settings.set_snapshot_path(path.parent().unwrap());
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(file_name(path), render(path)));
    });
}

fn file_name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn traced(path: &Path) -> Session {
    let text = fs::read_to_string(path).unwrap();
    let pipeline = text.lines().find_map(|line| line.strip_prefix("# PIPELINE:"));
    open(&text, pipeline.expect("a trace file names its pipeline"))
}

#[test]
fn traces() {
    snapshot_each("traces", |path| {
        let mut session = traced(path);
        let report = session.check(None).unwrap();
        assert!(matches!(report.finding, Finding::Same(..)), "{path:?}: {report}");
        let mut text = String::new();
        for step in 1..=session.steps() {
            let told = session.tell(step);
            writeln!(text, "{} {} {}: {}", told.pass, told.kind.name(), told.rule, told.text).unwrap();
            told.remedies.iter().for_each(|pass| writeln!(text, "  offers {pass}").unwrap());
        }
        text + "\n" + &session.text(session.steps(), false)
    });
}

#[test]
fn every_rule_fires_in_some_trace() {
    let mut fired = BTreeSet::new();
    insta::glob!("..", "traces/*.{pw,tac,bril}", |path| {
        let mut session = traced(path);
        for told in (1..=session.steps()).map(|step| session.tell(step)) {
            fired.extend(told.failed.into_iter().chain([told.rule]).map(|rule| (told.pass.clone(), rule)));
        }
    });
    let listed: BTreeSet<(String, String)> = PASSES
        .iter()
        .flat_map(|pass| pass.rules.iter().map(|rule| (pass.name.into(), rule.name.into())))
        .collect();
    let odd: Vec<_> = listed.symmetric_difference(&fired).collect();
    assert!(odd.is_empty(), "these rules never fire, or their pass does not list them: {odd:?}");
}

#[test]
fn errors() {
    snapshot_each("errors", |path| {
        let ended = passwalk(&["opt", &format!("tests/errors/{}", file_name(path))], "");
        assert_eq!(ended.stdout, "", "{path:?}");
        format!("{}exit status {}", ended.stderr, ended.status)
    });
}
