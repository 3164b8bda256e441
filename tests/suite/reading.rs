//! Bril's odd but legal forms, and the readers' limits.

use passwalk::engine::{Problem, Session};
use passwalk::formats::SOURCE_LIMIT;
use passwalk::ir::NESTING_LIMIT;

use crate::{assert_has, open, output};

pub const JSON: &str = r#"{"functions": [{"name": "main", "instrs": [
  {"op": "const", "dest": "m", "type": "int", "value": 36},
  {"op": "print", "args": ["m"]}
]}]}
"#;

pub fn first_problem(text: &str) -> Problem {
    Session::open(text.into(), None, &[]).err().expect("the text is refused").problems.remove(0)
}

#[test]
fn odd_but_legal_bril() {
    let cases = [
        (r"a: char = const '#'; b: char = const '\'; c: char = const '''; print a b c;", "# \\ '\n"),
        (r"a: char = const '\t'; n: int = char2int a; print n; print;", "9\n\n"),
        ("true: bool = const false; add: int = const +007; print true add;", "false 7\n"),
        ("ret: int = const 1; print\nret;", "1\n"),
        (
            "a: float = const -0; b: float = const -.5E1; print a b;",
            "0.00000000000000000 -5.00000000000000000\n",
        ),
        ("big: int = const 9007199254740993; print big;", "9007199254740993\n"),
        ("%untyped.1 = const 2; x = call@twice %untyped.1; y: int = call x @twice; print y;", "8\n"),
        ("c: bool = const true; br .a c .b; .a: x: int = const 1; .b: .c: print x;", "1\n"),
        ("x: int = const 1; .join: y: int = phi x .b1; print y;", "1\n"),
        (
            "a: int = const 1; b: int = const 2; set a b; set b a; a: int = get; b: int = get; print a b;",
            "2 1\n",
        ),
    ];
    for (body, expected) in cases {
        let text = format!("@main()\n{{ {body} }}\n@twice(n :int,) : int {{ m: int = add n n; ret m; }}");
        assert_eq!(output(&text), expected, "{body}");
    }
}

#[test]
fn json_keeps_large_integers_and_any_name() {
    let text = JSON.replace("36", "9007199254740993").replace("\"m\"", r#""a \"b\" `c`""#);
    assert_eq!(output(&text), "9007199254740993\n");
    assert_eq!(output(&open(&text, "").text(0, false)), "9007199254740993\n");
}

#[test]
fn arguments_follow_the_types_of_main() {
    let text = "\n#ARGS: -08 3 true é\r\n@main(i: int, f: float, b: bool, c: char) { print i f b c; }";
    assert_eq!(output(text), "-8 3.00000000000000000 true é\n");
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| format!("fn main() {{ print({}1{}) }}", "neg(".repeat(depth), ")".repeat(depth));
    assert_eq!(output(&nested(NESTING_LIMIT)), "1\n");
    let deep = 10_000;
    let pointer = format!("{}\"int\"{}", "{\"ptr\":".repeat(deep), "}".repeat(deep));
    for text in [nested(deep), format!("@f(p: {}", "ptr<".repeat(deep)), JSON.replace("\"int\"", &pointer)] {
        assert_has(&first_problem(&text).message, "deeper than the limit of 200");
    }
}

#[test]
fn the_text_and_its_errors_have_limits() {
    assert_has(&first_problem(&"#".repeat(SOURCE_LIMIT + 1)).message, "limit of 16 MB");
    let rejection =
        Session::open(format!("fn main() {{\n{}}}", "?\n".repeat(1000)), None, &[]).err().unwrap();
    assert_eq!(rejection.problems.len(), 20);
}

/// Each would take minutes if every mark searched the rest of the text.
#[test]
fn marks_that_nothing_closes_are_read_in_one_sweep() {
    for mark in [r#"\""#, r"\'"] {
        assert_has(
            &first_problem(&format!("fn main() {{\n{}\n}}", mark.repeat(300_000))).message,
            "expected",
        );
    }
    assert_eq!(output(&format!("print 1\n{}", "/*\n".repeat(300_000))), "1\n");
}
