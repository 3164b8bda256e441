//! Objects, closures, globals and externs when they run. The expected values are worked out from the rules in
//! `docs/ir.md`.

use passwalk::engine::{Execution, Verdict};
use passwalk::formats::{self, Format};
use passwalk::interp::{self, Cause, Limits, Outcome};

use crate::{assert_has, open, output};

const DECLARATIONS: &str = "
    data List = Nil | Cons(i64, List)
    data Node = Leaf | Node(mut Node)
    extern fn gc()
    extern fn random(bound: i64) -> i64
    extern fn assert(holds: bool)
    fn plus(k: i64, x: i64) -> i64 { ret add(k, x) }
    fn fleeting() -> weak<(mut i64)> { ret weak(tuple(mut 1)) }
    fn count_to(n: i64) -> List {
      jump head(n, Nil)
    head(i: i64, list: List):
      br gt(i, 0), more, done
    more:
      jump head(sub(i, 1), Cons(i, list))
    done:
      ret list
    }";

/// The body starts on line 2.
fn program(body: &str) -> String {
    format!("fn main() {{\n{body}\n}}{DECLARATIONS}")
}

/// Each body must print the same when it is run, and when it is optimised, printed and read back.
#[track_caller]
fn assert_prints(cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        let mut optimised = open(&program(body), "max,inline-bindings");
        for text in [program(body), optimised.text(optimised.steps(), false)] {
            assert_eq!(output(&text), format!("{expected}\n"), "{text}");
        }
    }
}

fn run(text: &str) -> Execution {
    open(text, "").run(0, None).unwrap()
}

fn run_in_one_megabyte(text: &str) -> Outcome {
    let module = formats::read(text, Format::Ir).unwrap();
    interp::run(&module, module.find("main").unwrap(), &[], Limits { heap: 1 << 17, ..Limits::default() })
}

#[test]
fn objects_print_their_contents() {
    assert_prints(&[
        (
            "print(tuple(1, mut true), tuple('a'), Nil, call count_to(2))",
            "(1, true) (a) Nil Cons(1, Cons(2, Nil))",
        ),
        ("print(array(2, 7), array(0, 7), vectorof<2>(1, 'a', 2, 'b'))", "[7, 7] [] [(1, a), (2, b)]"),
        ("print(weak(Nil), closure plus(1))", "<weak> <closure>"),
    ]);
}

#[test]
fn a_write_shows_through_every_alias_but_not_in_a_frozen_copy() {
    assert_prints(&[
        (
            "a = array(2, 0, 'x')\nb = a\nv = freeze(a)\nsetat<1>(b, 1, 'y')\nprint(at<1>(a, 1), v, length(v))",
            "y [(0, x), (0, x)] 2",
        ),
        ("cell = tuple(mut 0)\nrow = array(2, cell)\nsetfield<0>(at(row, 0), 5)\nprint(row)", "[(5), (5)]"),
    ]);
}

#[test]
fn equal_compares_contents_down_to_mutable_objects() {
    assert_prints(&[
        (
            "print(equal(call count_to(3), call count_to(3)), equal(call count_to(3), call count_to(2)))",
            "true false",
        ),
        (
            "print(equal(vectorof(1, 2), freeze(arrayof(1, 2))), equal(vectorof(1), vectorof(1, 1)))",
            "true false",
        ),
        (
            "t = tuple(nan)\nprint(equal(t, t), equal(tuple(0.0), tuple(-0.0)), equal(1, 1))",
            "false true true",
        ),
        ("c = tuple(mut 1)\nprint(equal(tuple(c), tuple(c)), equal(c, tuple(mut 1)))", "true false"),
        ("print(equal(arrayof(1), arrayof(1)), equal(weak(1), weak(1)))", "false false"),
        (
            "n = Node(Leaf)\nsetfield<Node, 0>(n, n)\nprint(equal(n, field<Node, 0>(n)), equal(n, Node(n)))",
            "true false",
        ),
    ]);
}

#[test]
fn same_compares_identities_and_a_collection_keeps_them() {
    assert_prints(&[(
        "a = arrayof(1)\nholder = tuple(mut a)\ncall gc()\nprint(same(a, field<0>(holder)), same(a, arrayof(1)))",
        "true false",
    )]);
}

#[test]
fn equal_does_not_walk_shared_parts_once_for_each_path() {
    let levels: String = (0..60).map(|n| format!("t{} = tuple(t{n}, t{n})\n", n + 1)).collect();
    assert_eq!(output(&program(&format!("t0 = tuple(1)\n{levels}print(equal(t60, t60))"))), "true\n");
}

#[test]
fn a_closure_holds_the_values_that_its_captures_had() {
    assert_prints(&[
        ("var k = 1\nf = closure plus(k)\nk = 100\ncall gc()\nprint(apply(f, 1), k)", "2 100"),
        ("print(apply(closure plus(), 1, 2), apply(closure plus(1, 2)), apply(closure random(1)))", "3 3 0"),
    ]);
}

#[test]
fn a_fault_has_its_place() {
    // The line before the one that faults, that line, the faulting part of it, and the message.
    let cases = [
        ("", "print(at(arrayof(1, 2), 2))", "at(", "index 2 is outside a sequence of 2 elements"),
        ("", "setat(arrayof(1), -1, 0)", "setat", "index -1 is outside a sequence of 1 element"),
        ("", "print(array(-1, 0))", "array", "cannot make an array of -1 elements"),
        ("", "print(field<Cons, 0>(Nil))", "field", "a field of `Cons`, but the value is a `Nil`"),
        ("", "setfield<Node, 0>(Leaf, Leaf)", "setfield", "but the value is a `Leaf`"),
        ("u = undef<i64>", "print(tuple(u))", "tuple", "`u`, which is undef"),
        ("t = tuple(closure plus(1))", "print(equal(t, t))", "equal", "`equal` met closures"),
        ("n = Node(Leaf)\nsetfield<Node, 0>(n, n)", "print(n)", "print", "this value contains itself"),
        ("w = call fleeting()\ncall gc()", "print(weakget(w))", "weakget", "was cleared"),
        ("", "print(call random(0))", "call", "needs a positive bound"),
        ("call assert(true)", "call assert(false)", "call", "an assertion failed"),
    ];
    for (before, line, part, message) in cases {
        let (cause, problem) = run(&program(&format!("{before}\n{line}"))).stop.expect(line);
        let place = problem.place.unwrap();
        assert_eq!(cause, Cause::Fault, "{line}");
        assert_has(&problem.message, message);
        let expected = (2 + before.split('\n').count(), line.find(part).unwrap() + 1);
        assert_eq!((place.line as usize, place.column as usize), expected, "{line}");
    }
}

#[test]
fn an_object_counts_its_fields_and_a_header() {
    let cases = [
        ("Nil", 0, 0),
        ("tuple(1, 2, 3)", 1, 4),
        ("Cons(1, Cons(2, Nil))", 2, 6),
        ("array(10, 0, 0)", 1, 21),
        ("array(10, tuple(0, 0))", 2, 14),
        ("freeze(arrayof(1, 2))", 2, 6),
        ("weak(Nil)", 1, 2),
        ("closure plus()", 1, 1),
        ("closure plus(1)", 1, 2),
    ];
    for (expression, allocations, words) in cases {
        let counters = run(&program(&format!("x = {expression}"))).counters;
        assert_eq!((counters.allocations, counters.words), (allocations, words), "{expression}");
    }
}

#[test]
fn garbage_is_freed_and_what_is_reachable_is_kept() {
    let outcome = run_in_one_megabyte(&program(
        "kept = call count_to(1000)
         var turn = 0
       again:
         ring = Node(Leaf)
         setfield<Node, 0>(ring, ring)
         call count_to(1000)
         turn = add(turn, 1)
         br lt(turn, 500), again, done
       done:
         print(equal(kept, call count_to(1000)))",
    ));
    assert_eq!((&*outcome.output, outcome.counters.words), ("true\n", 502 * 3000 + 500 * 2));
}

#[test]
fn live_objects_hit_the_heap_limit() {
    for body in ["call count_to(50000)", "x = array(9223372036854775807, 0, 0)"] {
        let stop = run_in_one_megabyte(&program(body)).stop.expect(body);
        assert_eq!(stop.cause, Cause::Limit);
        assert_has(&stop.diagnostic.message, "the heap grew past its limit of 1 MB");
    }
}

#[test]
fn a_list_of_a_million_cells_needs_no_native_stack() {
    let printed = output(&program(
        "var list = call count_to(1000000)
         print(equal(list, call count_to(1000000)))
         call gc()
         print(list)
         list = Nil
         call gc()",
    ));
    assert!(printed.starts_with("true\nCons(1, Cons(2, "));
    assert!(printed.ends_with(&format!("Cons(1000000, Nil{}\n", ")".repeat(1_000_000))));
}

#[test]
fn a_collection_clears_only_weak_references_to_garbage() {
    let text = program(
        "kept = tuple(mut 2)
         gone = call fleeting()
         held = weak(kept)
         zero = weak(0)
         print(alive(gone))
         call gc()
         print(alive(gone), same(weakget(held), kept), weakget(zero))",
    );
    assert_eq!(output(&text), "true\nfalse true 0\n");
    let report = open(&text, "").report(0, None);
    assert_eq!(report.verdict, Verdict::NotCompared);
    assert_has(&report.summary, "cleared weak reference");
}

#[test]
fn globals_are_computed_once_and_in_order_before_main() {
    let text = "global first: i64 = call say(@theirs)
        global var rows: array<i64> = arrayof(call say(add(@first, 1)))
        fn main() {
          call say(0)
          @rows = arrayof(at(@rows, 0), @first)
          call gc()
          print(@rows)
        }
        fn say(n: i64) -> i64 {
          print(n)
          ret n
        }
        extern fn gc()
        summary global theirs: i64 = 1";
    assert_eq!(output(text), "1\n2\n0\n[2, 1]\n");
    let (cause, problem) = run("global a: i64 = @b\nglobal b: i64 = 1\nfn main() {}").stop.unwrap();
    assert_eq!((cause, problem.place.unwrap().line), (Cause::Fault, 1));
    assert_has(&problem.message, "`b` is read before it has its first value");
}

#[test]
fn the_provided_externs() {
    let text = "extern fn sqrt(x: f64) -> f64
        extern fn floor(x: f64) -> f64
        extern fn putchar(c: char)
        extern fn show(a: bool, b: (i64, i64))
        fn main() {
          print(call sqrt(6.25), call floor(-1.5), call sqrt(-1.0))
          call putchar('λ')
          call show(true, tuple(1, 2))
        }";
    assert_eq!(output(text), "2.50000000000000000 -2.00000000000000000 NaN\nλtrue (1, 2)\n");
}

#[test]
fn random_covers_its_range_and_repeats_in_every_run() {
    let text = program(&"print(call random(3))\n".repeat(40));
    let printed = output(&text);
    assert_eq!(printed.lines().collect::<std::collections::BTreeSet<_>>(), ["0", "1", "2"].into());
    assert_eq!(output(&text), printed);
}

#[test]
fn any_other_extern_ends_the_run_without_a_verdict() {
    for text in [
        "extern fn sqrt(x: i64) -> i64\nfn main() { print(call sqrt(4)) }",
        "extern global limit: i64\nfn main() { print(@limit) }",
    ] {
        let (cause, problem) = run(text).stop.unwrap();
        assert_eq!((cause, problem.place.unwrap().line), (Cause::Missing, 2));
    }
}
