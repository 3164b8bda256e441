//! Programs for the passes on calls and branches: flags that a later branch tests, compound conditions, idle
//! loops, tail recursion, constant parameters and functions that nothing calls.

use std::fmt::Write;

use passwalk::formats::Format;

/// The instructions in one search.
const SECTION: usize = 16;

pub fn program(_: Format, functions: usize, instructions: usize) -> String {
    let mut text = String::from("fn main(n: i64) {\n");
    (0..functions).step_by(2).for_each(|number| writeln!(text, "  print(call f{number}(n, 3))").unwrap());
    text += "}\n";
    for number in 0..functions {
        writeln!(text, "fn f{number}(n: i64, step: i64) -> i64 {{").unwrap();
        (0..(instructions / functions / SECTION).max(1)).for_each(|at| text += &search(at));
        write!(
            text,
            "  br le(n, 0), base, more\nbase:\n  ret 1\nmore:\n  ret mul(n, call f{number}(sub(n, step), step))\n}}\n"
        )
        .unwrap();
    }
    text
}

fn search(at: usize) -> String {
    format!(
        "  square{at} = mul(n, add(n, {at}))
  jump head{at}(0, 1)
head{at}(a{at}: i64, b{at}: i64):
  br and(lt(a{at}, n), gt(b{at}, 0)), body{at}, test{at}(false)
body{at}:
  br eq(b{at}, {at}), test{at}(true), head{at}(b{at}, add(a{at}, b{at}))
test{at}(found{at}: bool):
  br found{at}, show{at}, idle{at}(0)
show{at}:
  print(square{at})
  jump idle{at}(1)
idle{at}(i{at}: i64):
  br lt(i{at}, n), idle{at}(add(i{at}, step)), done{at}
done{at}:
"
    )
}
