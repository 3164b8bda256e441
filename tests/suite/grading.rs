//! `passwalk compare`.

use std::fs;

use passwalk::engine::{Grade, Judgement};

use crate::{assert_has, open, passwalk};

fn program(body: &str) -> String {
    format!("# ARGS: 6\nfn main(n: i64) {{\n{body}\n}}")
}

fn grade(original: &str, candidate: &str) -> Grade {
    let mut session = open(&program(original), "");
    session.set_fuel(20_000);
    session.grade(program(candidate), None, None)
}

#[test]
fn a_right_candidate_is_the_same_and_counted() {
    let grade = grade("print(add(mul(n, 1), 0))", "print(n)");
    let executed = grade.executed.unwrap();
    assert_eq!((grade.verdict, executed.original, executed.candidate), (Judgement::Same, 3, 1));
    assert!(grade.tried.len() > 8 && grade.tried[0] == "6", "{:?}", grade.tried);
}

#[test]
fn nearby_arguments_catch_what_the_files_own_do_not() {
    let halved = grade("print(div(n, 4))", "print(shr(n, 2))");
    assert_eq!(halved.verdict, Judgement::Different);
    assert!(halved.failures.iter().all(|failure| failure.arguments.starts_with('-')), "{halved:?}");
    assert_eq!(grade("print(mul(n, n))", "print(36)").verdict, Judgement::Different);
}

#[test]
fn a_new_fault_or_leak_is_different() {
    assert_has(&grade("print(n)", "x = div(1, n)\nprint(n)").reason, "on `0`, the new program faults");
    let leaking = grade("p = alloc<i64>(1)\nfree(p)", "p = alloc<i64>(1)");
    assert_eq!(leaking.verdict, Judgement::Different);
    assert_has(&leaking.reason, "leaks");
}

#[test]
fn arguments_on_which_the_original_faults_or_never_ends_are_skipped() {
    let countdown =
        "jump head(n)\nhead(i: i64):\nbr eq(i, 0), done, head(sub(i, 1))\ndone:\nprint(div(n, n))";
    let grade = grade(countdown, "print(1)");
    assert_eq!((grade.verdict, grade.skipped), (Judgement::Same, 3));
}

#[test]
fn a_run_that_does_not_finish_is_never_the_same() {
    assert_eq!(
        grade("print(n)", "jump spin\nspin:\nbr eq(n, 0), spin, done\ndone:\nprint(n)").verdict,
        Judgement::NotCompared
    );
    assert_eq!(grade("print(div(1, sub(n, 6)))", "print(div(1, sub(n, 6)))").verdict, Judgement::NotCompared);
}

#[test]
fn a_candidate_that_cannot_stand_in_is_invalid() {
    assert_has(&grade("print(n)", "print(m)").reason, "line 3: ");
    for candidate in
        ["", "fn main() { print(6) }", "fn main(n: f64) { print(n) }", "fn other(n: i64) { print(n) }"]
    {
        let grade = open(&program("print(n)"), "").grade(candidate.into(), None, None);
        assert_eq!(grade.verdict, Judgement::Invalid, "{candidate}: {}", grade.reason);
    }
}

#[test]
fn without_arguments_some_are_made_up() {
    let mut session = open("fn main(a: i64, b: bool) { print(a, b) }", "");
    let grade = session.grade("fn main(a: i64, b: bool) { print(a, true) }".into(), None, None);
    assert_eq!((grade.verdict, &*grade.arguments), (Judgement::Different, "5 true"));
}

#[test]
fn folders_give_a_table_and_the_worst_status() {
    let root = format!("{}/grading", env!("CARGO_TARGET_TMPDIR"));
    let files = [
        ("given/a.pw", program("print(mul(n, 1))")),
        ("given/deep/b.pw", program("print(n)")),
        ("given/lost.pw", program("print(n)")),
        ("handed/a.bril", "@main(n: int) { print n; }".into()),
        ("handed/deep/b.pw", program("print(6)")),
        ("handed/notes.txt", "no program".into()),
    ];
    ["given", "handed"]
        .iter()
        .for_each(|folder| fs::create_dir_all(format!("{root}/{folder}/deep")).unwrap());
    files.iter().for_each(|(path, text)| fs::write(format!("{root}/{path}"), text).unwrap());
    let compare = |paths: [&str; 2], flags: &[&str]| {
        let [original, candidate] = paths.map(|path| format!("{root}/{path}"));
        passwalk(&[&["compare", &original, &candidate], flags].concat(), "")
    };

    let ended = compare(["given", "handed"], &[]);
    assert_has(&ended.stdout, "a.bril     same              2          1   0.50\n");
    assert_has(&ended.stdout, "deep/b.pw  different");
    assert_has(&ended.stdout, "1 same, 1 different, 1 invalid, 0 not compared");
    assert_eq!(ended.status, 1);

    let lines = compare(["given/a.pw", "handed"], &["--json"]).stdout;
    let rows: Vec<serde_json::Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        (rows.len(), &rows[0]["verdict"], &rows[1]["failures"][0]["arguments"]),
        (2, &"same".into(), &"0".into())
    );
    assert_eq!(compare(["given/a.pw", "handed/a.bril"], &[]).status, 0);
    assert_eq!(compare(["given/a.pw", "handed/a.bril"], &["--fuel", "1"]).status, 3);
    assert_eq!(compare(["given", "handed/a.bril"], &[]).status, 1);
}

#[test]
fn in_bril_a_copy_of_an_unassigned_variable_is_a_new_fault() {
    let verdict = |before: &str| {
        let candidate = format!("@main(n: int) {{ {before} y: int = id x; print n; x: int = id n; }}");
        open(&program("print(n)"), "").grade(candidate, None, None).verdict
    };
    assert_eq!([verdict(""), verdict("x: int = undef;")], [Judgement::Different, Judgement::Same]);
}
