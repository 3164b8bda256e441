//! Byte memory, addresses and calls through them. The expected values follow from `docs/bytes.md`.

use passwalk::engine::{Finding, Session};
use passwalk::interp::Cause;

use crate::{assert_has, open, output};

const EVERYTHING: &str = r#"static ".text" = "a\"\\\n\x01é\xff\0"
static var table = i16[1, -2], f32[1.5], ptr[@".text" + 1, null, @sum], bool[true], zeros(3)
static unknown = opaque(8)
extern static stdout
extern fn elsewhere(p: ptr, v: opaque<"<4 x float>">) -> ptr [nocapture(p), readonly, fresh]

fn sum(n: i32, ...) -> i32, i24 {
entry:
  rest = varargs()
  ret add(n, load<i32>(offset(rest, 8))), cast<i24>(load<f64>(rest))
}

fn never(p: ptr, v: opaque<"<4 x float>">) [noalias(p), argmemonly] {
entry:
  a, b = opaque<i32, opaque<"i128">>("cmpxchg", p, v, 1i7, 16ptr, null)
  opaque("fence")
  call elsewhere(@table - 4, undef)
  end
}

fn main() {
entry:
  p = alloca(32)
  "null" = eq(p, null)
  volatile store<i64>(offset(p, 1 * 4, 2 * 8, 4), -2)
  store<i24>(p, -1)
  a, b = callptr<i32, i24>(load<ptr>(@table + 24), 1i32, 2.5, 7i32)
  c, d = call sum(2, -1.0, 3i32)
  br threw(), bad, good
bad:
  unreachable
good:
  print(volatile load<i16>(offset(p, 24)), load<i32>(p), a, b, c, d, "null", ult(p, offset(p, 1)))
  print(load<i8>(load<ptr>(@table + 8)), load<i32>(@table), load<f32>(@table + 4), load<bool>(@table + 32))
  end
}
"#;

#[test]
fn every_form_prints_as_it_was_written() {
    assert_eq!(open(EVERYTHING, "").text(0, false), EVERYTHING);
}

#[test]
fn every_form_runs_and_survives_the_passes() {
    assert_eq!(output(EVERYTHING), "-2 16777215 8 2 5 -1 false true\n34 -131071 1.50000000000000000 true\n");
    for pipeline in ["default", "max", "cps(mode=full)"] {
        let mut session = open(EVERYTHING, pipeline);
        let report = session.check(None).unwrap();
        assert!(matches!(report.finding, Finding::Same(..)), "{pipeline}: {report}");
        assert_eq!(session.text(session.steps(), true).matches("volatile").count(), 2);
    }
}

#[test]
fn integers_of_any_width_wrap() {
    let text =
        "fn main() { print(add(3i3, 1), ucast<i64>(-1i33), mul(4097i24, 4096), ushr(-1i5, 3), cast<i1>(3)) }";
    assert_eq!(output(text), "-4 8589934591 4096 3 -1\n");
}

#[test]
fn a_value_may_still_be_named_null() {
    assert_eq!(output("fn main() {\n null = 3\n print(null) }"), "3\n");
}

#[test]
fn bad_accesses_stop_where_they_are() {
    let prelude = "static fixed = i32[1]\nstatic odd = opaque(4)\nfn stale() -> ptr { ret alloca(4) }\n\
                   fn raises() { raise Unhandled }\nfn spare(...) { load<i8>(varargs()) }\n";
    for (line, cause, message) in [
        ("load<i32>(null)", Cause::Fault, "reads 4 bytes through a null pointer"),
        ("load<i32>(@fixed + 1)", Cause::Fault, "at offset 1 of `fixed`, which has 4 bytes"),
        ("store<i8>(offset(alloca(2), -1), 0)", Cause::Fault, "at offset -1 of a stack variable"),
        ("store<i8>(@fixed, 0)", Cause::Fault, "`fixed`, which is constant"),
        ("store<ptr>(call stale(), call stale())", Cause::Fault, "whose function has returned"),
        ("load<i8>(@stale)", Cause::Fault, "of the function `stale`"),
        ("load<i8>(-8)", Cause::Fault, "where there is no memory"),
        ("callptr(@fixed)", Cause::Fault, "no function's address"),
        ("callptr<f64>(@stale)", Cause::Fault, "takes or gives other types"),
        ("call spare()", Cause::Fault, "more arguments than the call passed"),
        ("alloca(-1)", Cause::Limit, "the heap grew past its limit"),
        ("load<i8>(@odd)", Cause::Missing, "the bytes of `odd` are not known"),
        ("opaque(\"asm nop\")", Cause::Missing, "`asm nop` is opaque"),
    ] {
        let stop = open(&format!("{prelude}fn main() {{ {line} }}"), "").run(0, None).unwrap().stop.unwrap();
        assert_eq!(stop.0, cause, "{line}");
        assert_has(&stop.1.message, message);
    }
}

#[test]
fn malformed_forms_are_refused() {
    for (text, message) in [
        ("fn f(p: ptr) { load<char>(p) }", "bytes cannot hold `char`"),
        ("fn f(p: ptr) { load(p) }", "takes a pointer"),
        ("fn f(p: ptr) { offset(p, 1, 2) }", "plain bytes come last"),
        ("fn f(p: ptr) { x = callptr(p) }", "one type for each result"),
        ("fn f(p: ptr) { callptr(p, tuple(1)) }", "but not `(i64)`"),
        ("fn f() { varargs() }", "only a function with `...`"),
        ("fn f(...) { closure f() }", "can only be called"),
        ("fn f(n: i64) [noalias(n)] {}", "no parameter of type `ptr`"),
        ("fn f() [pure] {}", "expected a promise"),
        ("static s = i8[300]\nfn f() {}", "a literal of type `i8`"),
        ("static s = i8[1]\nfn f() { call s() }", "`s` is a static"),
    ] {
        let Err(rejection) = Session::open(text.into(), None, &[]) else { panic!("{text}") };
        assert_has(&format!("{rejection:?}"), message);
    }
}

#[test]
fn an_alloca_outlives_the_frame_that_cps_ends() {
    let text = "fn next(p: ptr) -> i32 { ret add(load<i32>(p), 1) }\n\
                fn count() -> i32 {\n p = alloca(4)\n store<i32>(p, call next(p))\n ret call next(p)\n}\n\
                fn main() { print(call count()) }";
    let mut session = open(text, "cps(mode=full)");
    let converted = session.text(session.steps(), false);
    assert_has(&converted, "keepbytes(4)");
    assert_eq!(output(&converted), "2\n");
}
