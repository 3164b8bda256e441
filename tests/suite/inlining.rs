//! What the two inliners have besides their traces: summaries, limits and views.

use std::fs;

use passwalk::engine::{At, Mark};
use passwalk::layout::Rect;
use passwalk::passes::Lens;

use crate::{assert_has, open, passwalk};

#[track_caller]
fn stdout(arguments: &[&str], stdin: &str) -> String {
    let ended = passwalk(arguments, stdin);
    assert_eq!(ended.status, 0, "{ended:?}");
    ended.stdout
}

fn summary(text: &str) -> String {
    open(text, "").summary(0)
}

const NUMBERS: &str = "tests/units/numbers-summary.pw";
const CLIENT: &str = "fn main() {\n  print(call area(Square(3)))\n}\n";

#[test]
fn a_summary_carries_what_its_bodies_need_from_other_units() {
    assert_eq!(summary(include_str!("../units/numbers.pw")), include_str!("../units/numbers-summary.pw"));
    let text = stdout(&["opt", "tests/units/shapes.pw", "--with", NUMBERS, "--emit", "summary"], "");
    let shapes = format!("{}/shapes-summary.pw", env!("CARGO_TARGET_TMPDIR"));
    fs::write(&shapes, &text).unwrap();
    for part in
        ["data Shape = Square(i64)\n", "summary fn area(", "summary fn square(", "extern fn count() -> i64\n"]
    {
        assert_has(&text, part);
    }
    assert!(["Secret", "made", "scale"].iter().all(|unneeded| !text.contains(unneeded)), "{text}");

    let optimised = stdout(&["opt", "-", "--with", &shapes, "-p", "max"], CLIENT);
    assert_has(&optimised, "fn main() {\nentry:\n  print(9)\n");
    assert_eq!(stdout(&["opt", "-", "-p", "max"], &format!("{CLIENT}{text}")), optimised);
    assert_eq!(stdout(&["run", "-", "--with", &shapes, "--with", NUMBERS, "--with", &shapes], CLIENT), "9\n");
}

#[test]
fn an_error_in_a_summary_names_that_file() {
    let ended = passwalk(&["opt", "-", "--with", NUMBERS], "extern fn square(x: f64) -> f64\nfn main() {}");
    assert_eq!(ended.status, 1);
    assert_has(&ended.stderr, "`square` is declared again");
    assert_has(&ended.stderr, "numbers-summary.pw:3:12");
}

#[test]
fn a_summary_has_no_body_that_another_unit_may_not_inline() {
    let long = format!("export fn f() {{\n{}}}", "print(1)\n".repeat(30));
    let cases = [
        ("export fn f() { call helper() }\nfn helper() {}", "extern fn f()"),
        ("export fn f() { print(closure helper()) }\nfn helper() {}", "extern fn f()"),
        ("export fn f() { call main() }\nfn main() {}", "extern fn f()"),
        ("export fn f() { call f() }", "extern fn f()"),
        ("export fn f() { p = slot<i64>(1) }", "extern fn f()"),
        ("export noinline fn f() {}", "extern noinline fn f()"),
        (&long, "extern fn f()"),
        ("export global var g: i64 = 1", "extern global var g: i64"),
        ("export global g: array<i64> = arrayof(1)", "extern global g: array<i64>"),
        ("export global g: i64 {\nprint(1)\nret 1\n}", "extern global g: i64"),
        ("export global g: i64 = 1", "summary global g: i64 = 1"),
        ("fn main() {}", "# This unit exports nothing."),
    ];
    for (unit, expected) in cases {
        assert_eq!(summary(unit), format!("{expected}\n"), "{unit}");
    }
}

fn rules(text: &str, pipeline: &str) -> Vec<String> {
    let mut session = open(text, pipeline);
    (1..=session.steps()).map(|step| session.tell(step).rule).collect()
}

#[test]
fn aliases_that_go_in_a_circle_are_not_followed() {
    let text = "global a: i64 = @b\nglobal b: i64 = @c\nglobal c: i64 = @a\nfn main() { print(@a) }";
    assert_eq!(rules(text, "inline"), [""; 0]);
}

#[test]
fn a_binding_stays_if_its_use_is_too_far_away() {
    for binding in ["add(v, 1)", "v"] {
        let text =
            |gap| format!("fn main(var v: i64) {{\nx = {binding}\n{}print(x)\n}}", "nop()\n".repeat(gap));
        assert_eq!(rules(&text(501), "inline-bindings"), ["used-far-away", "out-of-reach"]);
        assert!(!rules(&text(500), "inline-bindings").contains(&"out-of-reach".into()));
    }
}

#[test]
fn a_long_chain_nests_no_deeper_than_can_be_read_back() {
    let chain: String = (0..450).map(|n| format!("x{} = neg(x{n})\n", n + 1)).collect();
    let text = format!("fn main(x0: i64) {{\n{chain}print(x450)\n}}");
    assert_eq!(rules(&text, "inline-bindings").iter().filter(|&rule| rule == "too-deep").count(), 4);
    let mut session = open(&text, "inline-bindings");
    assert_eq!(stdout(&["run", "-", "7"], &session.text(session.steps(), false)), "7\n");
}

#[test]
fn each_binding_has_a_note_on_its_uses() {
    let text = "fn main(var v: i64, c: bool) {
          unused = neg(v)
          often = neg(v)
          next = neg(v)
          maybe = neg(v)
          looped = neg(v)
          print(next, often, often)
          v = 0
        again:
          print(looped)
          br c, again, out
        out:
          br c, then, done
        then:
          print(maybe)
        done:
        }";
    let lines = open(text, "").listing(&At { lens: Some(Lens::Occurrences), ..At::default() }, 0, 100);
    let expected = [
        "unused",
        "many: 2 uses",
        "once, certain to run",
        "once, in `then`, not certain to run, `v` assigned between",
        "once, in `again`, in a loop, `v` assigned between",
    ];
    assert_eq!(lines.into_iter().filter_map(|line| line.note).collect::<Vec<_>>(), expected);
}

#[test]
fn the_call_graph_marks_what_inlining_changes() {
    let text = "fn main() {\ncall relay()\nprint(closure spin())\n}\nfn relay() { call spin() }\nfn spin() { call spin() }";
    let mut session = open(text, "inline");
    let step = (1..=session.steps()).find(|&step| session.tell(step).rule == "tiny").unwrap();
    let everywhere = Rect { x: 0, y: 0, width: i32::MAX, height: i32::MAX };
    let picture = session.calls(&At { step, ..At::default() }, everywhere).picture;
    let nodes: Vec<_> = picture.nodes.iter().map(|node| (&*node.title, node.loop_header)).collect();
    assert_eq!(nodes, [("main", false), ("relay", false), ("spin", true)]);
    let edges: Vec<_> = picture
        .edges
        .iter()
        .map(|edge| (&*edge.ends.0, &*edge.ends.1, edge.label.as_deref(), edge.mark))
        .collect();
    let expected = [
        ("main", "relay", None, Some(Mark::Removed)),
        ("main", "spin", Some("closure"), None),
        ("relay", "spin", None, None),
        ("spin", "spin", None, None),
        ("main", "spin", None, Some(Mark::Added)),
    ];
    assert_eq!(edges, expected);
}
