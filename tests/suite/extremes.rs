//! Programs of extreme shapes, on the command line: each works, or names the limit that it meets.
//! `web/tests/extremes.spec.ts` gives the same to the page.

use std::ops::Range;

use passwalk::passes::parse_pipeline;

use crate::{assert_has, passwalk};

fn each(numbers: Range<u32>, text: impl Fn(u32) -> String) -> String {
    numbers.map(text).collect()
}

#[track_caller]
fn assert_optimised_and_drawn(program: &str, printed: &str) {
    let ran = passwalk(&["run", "-", "-p", "default"], program);
    assert_eq!((ran.status, ran.stdout.trim_end(), &*ran.stderr), (0, printed, ""));
    assert_has(&passwalk(&["opt", "-", "--emit", "svg"], program).stdout, "</svg>");
}

#[test]
fn a_chain_of_100_000_blocks() {
    let blocks = each(0..100_000, |number| format!("b{number}:\n  x = add(x, n)\n"));
    let program = format!("# ARGS: 2\nfn main(n: i64) {{\n  var x = 0\n{blocks}  print(x)\n}}");
    assert_optimised_and_drawn(&program, "200000");
}

#[test]
fn a_switch_with_10_000_arms() {
    let arms = each(0..10_000, |arm| format!(", {arm}: a{arm}"));
    let blocks = each(0..10_000, |arm| format!("a{arm}:\n  x = mul(n, {arm})\n  jump done\n"));
    let program = format!(
        "# ARGS: 9999\nfn main(n: i64) {{\n  var x = 0\n  switch n, done{arms}\n{blocks}done:\n  print(x)\n}}"
    );
    assert_optimised_and_drawn(&program, "99980001");
}

#[test]
fn a_nest_of_1_000_loops() {
    let heads = each(0..1000, |depth| format!("  var i{depth} = 0\nh{depth}:\n"));
    let latches = each(0..1000, |outwards| {
        let depth = 999 - outwards;
        format!(
            "  x = add(x, 1)\n  i{depth} = add(i{depth}, 1)\n  br lt(i{depth}, n), h{depth}, e{depth}\ne{depth}:\n"
        )
    });
    let program = format!("# ARGS: 1\nfn main(n: i64) {{\n  var x = 0\n{heads}{latches}  print(x)\n}}");
    assert_optimised_and_drawn(&program, "1000");
}

#[test]
fn a_recursion_a_million_deep() {
    let program = "fn main() { print(call depth(1000000)) }
        fn depth(n: i64) -> i64 {
          br eq(n, 0), done, more
        more:
          ret add(call depth(sub(n, 1)), 1)
        done:
          ret 0
        }";
    assert_eq!(passwalk(&["run", "-"], program).stdout, "1000000\n");
}

#[test]
fn endless_work_meets_the_default_limits() {
    let wide_line = format!("print({})", ["true"; 200].join(", "));
    let cases = [
        (&*wide_line, "the output grew past its limit of 64 MB"),
        ("call main()", "the call stack grew past its limit of 256 MB"),
        ("alloc<i64>(1000000000000)", "the heap grew past its limit of 512 MB"),
        ("array(1000000000000, 0)", "the heap grew past its limit of 512 MB"),
        ("alloca(1000000000000)", "the heap grew past its limit of 512 MB"),
    ];
    for (line, limit) in cases {
        let ended = passwalk(&["run", "-"], format!("fn main() {{\nagain:\n  {line}\n  jump again\n}}"));
        assert_has(&ended.stderr, limit);
        assert_eq!(ended.status, 3);
    }
}

#[test]
fn nested_brackets_get_a_short_error_in_every_format() {
    let cases = [
        ("ir", "fn main() { print(", "neg("),
        ("ir", "fn main() { print(", "("),
        ("ir", "fn main(x: ", "("),
        ("ir", "fn main(x: ", "array<"),
        ("ir", "fn main() ", "{"),
        ("bril", "@main(p: ", "ptr<"),
        ("bril-json", "{\"functions\": ", "["),
        ("bril-json", "{\"functions\": [{\"name\": \"main\", \"type\": ", "{\"ptr\": "),
        ("llvm", "@g = global ", "{"),
        ("llvm", "@g = global i64 ", "add (i64 "),
        ("llvm", "!0 = ", "!{"),
        ("textbook", "x = ", "("),
        ("textbook", "x = ", "a["),
    ];
    for (format, start, bracket) in cases {
        let ended = passwalk(&["opt", "-", "--from", format], start.to_owned() + &bracket.repeat(100_000));
        assert!(ended.status == 1 && ended.stderr.len() < 10_000, "{start}{bracket}: {ended:.500?}");
        assert_has(&ended.stderr, "<stdin>:1:");
    }
}

#[test]
fn a_pipeline_has_limits() {
    assert_has(&parse_pipeline(&"repeat(".repeat(100_000)).unwrap_err(), "limit of 4");
    assert_has(&parse_pipeline(&"max,".repeat(1_000_000)).unwrap_err(), "limit of 500 stages");
}
