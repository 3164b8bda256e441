//! What programs compute, where they fault and what they count. The expected values are worked out from
//! the rules in `docs/ir.md`.

use passwalk::engine::Execution;
use passwalk::formats::{self, Format};
use passwalk::interp::{self, Cause, Counters, Limits};

use crate::{assert_has, open, output};

/// Each expression must print the same when it is run, and when it is folded, printed and read back.
#[track_caller]
fn assert_prints(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        let text = format!("fn main() {{ print({expression}) }}");
        let mut folded = open(&text, "fold");
        for text in [text.clone(), folded.text(folded.steps(), false)] {
            assert_eq!(output(&text), format!("{expected}\n"), "{text}");
        }
    }
}

#[test]
fn integers_wrap_at_their_width() {
    assert_prints(&[
        ("add(127i8, 1)", "-128"),
        ("sub(-32768i16, 1)", "32767"),
        ("mul(65536i32, 65536)", "0"),
        ("add(9223372036854775807, 1)", "-9223372036854775808"),
        ("neg(-128i8)", "-128"),
        ("255i8, 0xffffffffffffffff", "-1 -1"),
    ]);
}

#[test]
fn division_truncates_toward_zero() {
    assert_prints(&[
        ("div(-7, 2), rem(-7, 2), div(7, -2), rem(7, -2)", "-3 -1 -3 1"),
        ("div(-9223372036854775808, -1), rem(-9223372036854775808, -1)", "-9223372036854775808 0"),
        ("div(-128i8, -1)", "-128"),
        ("udiv(-1i8, 2), urem(-1i8, 7)", "127 3"),
    ]);
}

#[test]
fn shifts_take_their_amount_modulo_the_width() {
    assert_prints(&[
        ("shl(1i8, 7), shl(1i8, 8), shl(1, 65), shl(1i32, -1)", "-128 1 2 -2147483648"),
        ("shr(-16i8, 2), ushr(-16i8, 2), ushr(-1, 63)", "-4 60 1"),
    ]);
}

#[test]
fn bits_and_comparisons() {
    assert_prints(&[
        ("and(12, 10), or(12, 10), xor(12, 10), not(0i16)", "8 14 6 -1"),
        ("not(true), xor(true, false), lt(false, true)", "false true true"),
        ("lt(-1i8, 1), ult(-1i8, 1), uge(-1, 1), lt('z', 'é')", "true false true true"),
        ("eq(nan, nan), ne(nan, nan), le(nan, 1.0), eq(0.0, -0.0)", "false true false true"),
        ("select(false, 'a', 'b'), unit", "b unit"),
    ]);
}

#[test]
fn casts() {
    assert_prints(&[
        ("cast<i8>(300), cast<i64>(-1i8), ucast<i64>(-1i8)", "44 -1 255"),
        ("cast<i64>(-2.9), cast<i8>(1e9), cast<i32>(nan), ucast<i8>(-5.0), ucast<i8>(1e9)", "-2 127 0 0 -1"),
        ("cast<f32>(16777217), ucast<f64>(-1i8)", "16777216.00000000000000000 255.00000000000000000"),
        ("cast<bool>(256), cast<bool>(0.5), cast<i64>(true)", "true true 1"),
        ("cast<char>(955), cast<i64>('a')", "λ 97"),
        ("bitcast<i64>(1.0), bitcast<i32>(-2f32)", "4607182418800017408 -1073741824"),
        ("bitcast<i64>(bitcast<f64>(-1))", "-1"),
    ]);
}

#[test]
fn floats_print_as_in_bril() {
    assert_prints(&[
        ("add(0.1, 0.2)", "0.30000000000000004"),
        ("0.1f32", "0.10000000149011612"),
        ("rem(-5.5, 2)", "-1.50000000000000000"),
        ("neg(0.0)", "-0.00000000000000000"),
        ("div(1.0, 0), div(-1.0, 0), div(0.0, 0)", "Infinity -Infinity NaN"),
        ("9999999999.0, 1e10", "9999999999.00000000000000000 1.00000000000000000e+10"),
        ("1.1e-10, -1e-10", "0.00000000011000000 -1.00000000000000004e-10"),
        // 2^-18 and three times it are exact ties at the 17th digit, which round away from zero.
        ("0.000003814697265625, -0.000011444091796875", "0.00000381469726563 -0.00001144409179688"),
    ]);
}

#[test]
fn edges_pass_their_arguments_all_at_once() {
    let text = "fn main() {
          jump swap(1, 2, true)
        swap(a, b, again):
          br again, swap(b, a, false), done
        done:
          switch a, other, 1: other, 2: two
        other:
          unreachable
        two:
          q, r = call both(7, a)
          print(a, b, q, r)
        }
        fn both(x: i64, y: i64) -> i64, i64 { ret div(x, y), rem(x, y) }";
    assert_eq!(output(text), "2 1 3 1\n");
}

fn run(text: &str) -> Execution {
    open(text, "").run(0, None).unwrap()
}

#[test]
fn a_fault_has_its_place_and_keeps_the_output_so_far() {
    // The lines before the one that faults, that line, the faulting part of it, and the message.
    let cases = [
        ("", "print(add(1, div(1, 0)))", "div(1, 0)", "division by zero"),
        ("", "cast<char>(55296)", "cast", "no char has the code 55296"),
        ("", "alloc<i64>(0)", "alloc", "cannot allocate 0 cells"),
        ("", "load(p)", "load", "cell 0, which was never written"),
        ("", "store(ptradd(p, 2), 1)", "store", "offset 2 is outside this allocation of 2 cells"),
        ("", "load(ptradd(p, 4294967296))", "load", "offset 4294967296 is outside"),
        ("", "free(ptradd(p, 1))", "free", "not offset 1"),
        ("free(p)", "free(p)", "free", "already freed"),
        ("free(p)\nq = alloc<i64>(2)", "store(p, 1)", "store", "was freed"),
        ("", "free(slot<i64>(1))", "free", "a stack slot cannot be freed"),
        ("", "load(call dangling())", "load", "a call that has returned"),
        ("var v: i64", "print(v)", "print", "`v` is read before it is assigned"),
        ("u = undef<i64>\nw = u", "neg(w)", "neg", "`w`, which is undef"),
        ("", "unreachable", "unreachable", "reached `unreachable`"),
    ];
    for (before, line, part, message) in cases {
        let head = format!("fn main() {{\np = alloc<i64>(2)\nprint(0)\n{before}\n");
        let execution = run(&format!("{head}{line}\n}}\nfn dangling() -> ptr<i64> {{ ret slot<i64>(1) }}"));
        let (cause, problem) = execution.stop.expect(line);
        let place = problem.place.unwrap();
        assert_eq!((cause, &*execution.output), (Cause::Fault, "0\n"), "{line}");
        assert_has(&problem.message, message);
        let expected = (head.lines().count() + 1, line.find(part).unwrap() + 1);
        assert_eq!((place.line as usize, place.column as usize), expected, "{line}");
    }
}

#[test]
fn a_leak_is_reported_at_its_allocation_after_all_output() {
    let execution = run("fn main() {\np = alloc<i64>(1)\nprint(1)\n}");
    let (cause, problem) = execution.stop.unwrap();
    assert_eq!((cause, problem.place.unwrap().line, &*execution.output), (Cause::Leak, 2, "1\n"));
}

#[test]
fn counters() {
    // `main` executes 6, with nothing for `fall` and `end`. `down` executes 5, 5 and 3.
    let execution = run("fn main() {
          p = alloc<i64>(3)
          s = slot<i64>(9)
          free(p)
        next:
          free(alloc<i64>(40))
          call down(2)
        }
        fn down(n: i64) {
          br eq(n, 0), done, more
        more:
          call down(sub(n, 1))
        done:
          ret
        }");
    assert_eq!(execution.counters, Counters { executed: 19, allocations: 2, words: 43, max_depth: 4 });
}

#[test]
fn each_limit_names_itself() {
    let limits =
        Limits { fuel: 1_000_000, heap: 1 << 17, stack: 1 << 17, output: 1 << 20, ..Limits::default() };
    let cases = [
        ("", "fuel of 1,000,000 instructions"),
        ("alloc<i64>(100)", "the heap grew past its limit of 1 MB"),
        ("alloc<i64>(9223372036854775807)", "the heap grew"),
        ("call main()", "the call stack grew past its limit of 1 MB"),
        ("print(1.0)", "the output grew past its limit of 1 MB"),
    ];
    for (line, message) in cases {
        let module =
            formats::read(&format!("fn main() {{\nagain:\n{line}\njump again\n}}"), Format::Ir).unwrap();
        let stop = interp::run(&module, module.find("main").unwrap(), &[], limits).stop.unwrap();
        assert_eq!(stop.cause, Cause::Limit);
        assert_has(&stop.diagnostic.message, message);
    }
}
