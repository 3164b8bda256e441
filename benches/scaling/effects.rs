//! Programs with effects in loops, handlers, and calls in a `try`, beside code that can stay direct.

use passwalk::formats::Format;

/// In instructions.
const SECTION: usize = 27;

const SHARED: &str = "data Exn = Odd(i64)
effect Ask(x: i64) -> i64
fn pure(x: i64) -> i64 {\n  ret mul(x, 3)\n}
fn risky(x: i64) -> i64 {
  br and(gt(x, 9), lt(perform Ask(x), 0)), bad, good\nbad:\n  raise Odd(x)\ngood:\n  ret x\n}
fn answer(x: i64, k: cont<i64, i64>) -> i64 {\n  ret resume(k, add(x, 1))\n}
fn failed(e: Exn) -> i64 {\n  ret 0\n}\n";

const BODY: &str = "  var i# = 0
  jump head#
head#:
  br lt(i#, n), body#, done#
body#:
  asked# = perform Ask(add(i#, total))
  br gt(asked#, 5), large#, small#
large#:
  got# = try call risky(asked#), fine#, catch e#: caught#
fine#:
  total = add(total, got#)
  jump next#
caught#:
  total = sub(total, field<Odd, 0>(e#))
  jump next#
small#:
  total = add(total, call pure(asked#))
  jump next#
next#:
  i# = add(i#, 1)
  jump head#
done#:
  total = add(total, handle(closure risky(total), closure pure(), closure failed(), clause Ask(closure answer())))\n";

pub fn program(_: Format, functions: usize, instructions: usize) -> String {
    let sections = instructions / SECTION;
    let (functions, mut text) = (functions.min(sections), String::from(SHARED));
    for function in 0..functions {
        let ids = function * sections / functions..(function + 1) * sections / functions;
        let body: String = ids.map(|id| BODY.replace('#', &id.to_string())).collect();
        let start = if function == 0 { "0".into() } else { format!("call part{}(n)", function / 2) };
        text += &format!(
            "export fn part{function}(n: i64) -> i64 {{\n  var total = {start}\n{body}  ret total\n}}\n"
        );
    }
    text
}
