//! Each command, and each exit status.

use passwalk::engine::decode_link;
use passwalk::formats::SOURCE_LIMIT;
use passwalk::passes::PASSES;
use serde_json::{Value, json};

use crate::{assert_has, passwalk};

const PROGRAM: &str = "# ARGS: 5\nfn main(n: i64) {\n  print(div(add(4, 6), n))\n}\n";
const LOOP: &str = "fn main() {\nentry:\n  jump head(0)\nhead(i: i64):\n  br lt(i, 3), body, done\n\
                    body:\n  jump head(add(i, 1))\ndone:\n  ret\n}\n";

fn words(command: &str) -> Vec<&str> {
    command.split_whitespace().collect()
}

#[track_caller]
fn stdout(command: &str, stdin: &str) -> String {
    let ended = passwalk(&words(command), stdin);
    assert_eq!(ended.status, 0, "{ended:?}");
    ended.stdout
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn run_takes_arguments_from_the_line_or_else_the_comment() {
    assert_eq!(stdout("run -", PROGRAM), "2\n");
    assert_eq!(stdout("run - -- -2", PROGRAM), "-5\n");
    assert_eq!(stdout("run - -2 -p default", PROGRAM), "-5\n");
    assert_eq!(stdout("run tests/traces/bril-phi.bril", ""), "2 1 1\n");
}

#[test]
fn run_ends_stderr_with_the_counters() {
    for (command, executed) in [("run - --stats", 3), ("run - --stats -p fold", 2), ("run - --stats -- 0", 2)]
    {
        let stderr = passwalk(&words(command), PROGRAM).stderr;
        let expected = json!({"executed": executed, "allocations": 0, "words": 0, "max_depth": 1});
        assert_eq!(parsed(stderr.lines().last().unwrap()), expected, "{command}");
    }
}

#[test]
fn run_keeps_the_result_apart_from_the_output() {
    let ended = passwalk(&["run", "-"], "fn main() -> i64 { ret 7 }");
    assert_eq!((ended.status, &*ended.stdout, &*ended.stderr), (0, "", "main returned 7\n"));
}

#[test]
fn each_failure_has_its_status_and_says_why() {
    let cases = [
        ("run", "", 1, "<FILE>"),
        ("run no-such-file.pw", "", 1, "cannot read no-such-file.pw"),
        ("run - -- 1 2", PROGRAM, 1, "`main` takes 1 argument (`n: i64`), but got 2"),
        ("run - -- five", PROGRAM, 1, "`five` does not fit `n: i64`"),
        ("run -", "fn other() {}", 1, "no function `main`"),
        ("run - --from bril", PROGRAM, 1, "expected `@`"),
        ("run tests/traces/bril-phi.bril --from ir", "", 1, "expected `fn`"),
        ("run - --from json", PROGRAM, 1, "not valid JSON"),
        ("opt - -p gnv", PROGRAM, 1, "did you mean `gvn`?"),
        ("opt - -p ssa(form=tiny)", PROGRAM, 1, "not `tiny`"),
        ("opt - -p repeat(gvn", PROGRAM, 1, "at column 11"),
        ("analyze - dominator", PROGRAM, 1, "did you mean `dominators`?"),
        ("link - --base x --step 9", PROGRAM, 1, "there is no step 9"),
        ("check - -- five", PROGRAM, 1, "does not fit"),
        ("run - -- 0", PROGRAM, 2, "<stdin>:3:9"),
        ("run -", "fn main() { alloc<i64>(1) }", 2, "never freed"),
        ("run - --fuel 5", LOOP, 3, "`--fuel N`"),
        ("run -", "@main { speculate; }", 3, "speculation"),
        ("check - -p fold -- 0", PROGRAM, 3, "not compared: 1 rewrite verified, but the original faults"),
        ("check - -p fold --fuel 5", LOOP, 3, "the original did not finish"),
    ];
    for (command, stdin, status, message) in cases {
        let ended = passwalk(&words(command), stdin);
        assert_eq!(ended.status, status, "{command}: {ended:?}");
        assert_has(&(ended.stdout + &ended.stderr), message);
    }
}

#[test]
fn bytes_that_cannot_be_a_program_are_refused() {
    for (bytes, message) in
        [(vec![0xff, 0xfe], "not UTF-8"), ("é".repeat(SOURCE_LIMIT).into(), "limit of 16 MB")]
    {
        let ended = passwalk(&["run", "-"], bytes);
        assert_eq!(ended.status, 1);
        assert_has(&ended.stderr, message);
    }
}

#[test]
fn opt_prints_text_or_a_drawing() {
    let folded = "# ARGS: 5\nfn main(n: i64) {\nentry:\n  print(div(10, n))\n  end\n}\n";
    assert_eq!(stdout("opt - -p fold", PROGRAM), folded);
    assert_has(&stdout("opt - --phi", LOOP), "head:\n  i = φ(entry: 0, body: t.2)\n");
    assert_has(&stdout("opt - --emit dot", LOOP), r#""0.body" -> "0.head" [label="", style=dashed];"#);
    assert_eq!(stdout("opt - --emit svg", LOOP).matches("<polyline").count(), 4);
}

#[test]
fn trace_prints_each_step() {
    let text = "`add(4, 6)` has only constant operands (`4` and `6`), so it becomes `10`.";
    assert_eq!(stdout("trace - -p fold", PROGRAM), format!("fold in main\n     1 rewrite  {text}\n"));
    let expected = json!({
        "step": 1, "stage": 1, "pass": "fold", "kind": "rewrite", "rule": "constant", "function": "main", "text": text,
    });
    let lines: Vec<Value> = stdout("trace - -p dce,fold --json", PROGRAM).lines().map(parsed).collect();
    assert_eq!(lines, [expected]);
    assert_has(&passwalk(&["trace", "-"], PROGRAM).stderr, "`-p default`");
}

#[test]
fn check_gives_its_verdict_with_the_counts() {
    assert_eq!(
        stdout("check - -p default", PROGRAM),
        "same: 1 rewrite verified, and each pass kept the output; executed 3 before, 2 after\n\
         This is a test, not a proof. It tried `5`, `1`, `4`, `6`, `-5`, `2`, `10`, `-1`, `12`, `7`, `8`, `3`.\n"
    );
}

#[test]
fn analyze_prints_each_analysis() {
    let cases = [
        ("cfg", json!({"entry": ["head"], "head": ["body", "done"], "body": ["head"], "done": []})),
        ("rpo", json!({"entry": ["entry", "head", "body", "done"]})),
        ("dominator-tree", json!({"entry": ["head"], "head": ["body", "done"], "body": [], "done": []})),
        ("frontiers", json!({"entry": [], "head": ["head"], "body": ["head"], "done": []})),
        ("loops", json!({"head": ["head", "body"]})),
    ];
    for (name, expected) in cases {
        assert_eq!(parsed(&stdout(&format!("analyze - {name} --json"), LOOP))["main"], expected, "{name}");
    }
    assert_eq!(
        stdout("analyze - dominators", LOOP),
        "fn main\n  entry: entry\n  head: head, entry\n  body: body, head, entry\n  done: done, head, entry\n"
    );
}

#[test]
fn passes_lists_the_table() {
    let (text, catalog) = (stdout("passes", ""), parsed(&stdout("passes --json", "")));
    for (index, pass) in PASSES.iter().enumerate() {
        assert_has(&text, pass.summary);
        assert_eq!(catalog["passes"][index]["name"], pass.name);
    }
    assert_eq!(catalog["presets"][0]["name"], "default");
}

#[test]
fn link_holds_the_program_and_spells_presets_out() {
    let link = stdout("link - -p default --base https://example.org/walk/#old --step 1 -- 2", PROGRAM);
    let workspace = decode_link(link.trim_end().strip_prefix("https://example.org/walk/#").unwrap()).unwrap();
    assert_eq!((&*workspace.source, workspace.arguments.as_deref()), (PROGRAM, Some("2")));
    assert_eq!(workspace.pipeline[0].pass, "ssa");
    assert_eq!(workspace.step.unwrap().rule, "computes");
    assert!(workspace.show.analyses, "the step must be among those shown");
}
