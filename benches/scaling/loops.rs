//! Loop nests over arrays, already in SSA form, with work for each of the loop and memory passes.

use passwalk::formats::Format;

/// `#` stands for the section's number, and `total` for the sum so far.
const SECTION: &str = "
  row# = alloc<i64>(mul(n, n))
  store(cell, 0)
  store(cell, total)
  jump outer#(0)
outer#(i#: i64):
  br lt(i#, n), inner#(0, 0), short#(0, load(cell))
inner#(j#: i64, k#: i64):
  at# = ptradd(row#, add(mul(j#, n), i#))
  store(at#, add(add(mul(n, 3), k#), 1))
  store(cell, add(load(cell), load(at#)))
  br loud, say#, next#
say#:
  print(mul(i#, j#))
next#:
  print(mul(i#, j#))
  br lt(add(j#, 1), n), inner#(add(j#, 1), add(k#, 1)), below#
below#:
  jump outer#(add(i#, 1))
short#(m#: i64, sum#: i64):
  br lt(m#, 3), short#(add(m#, 1), add(sum#, m#)), done#
done#:
  free(row#)
";
const INSTRUCTIONS: usize = 38;

pub fn program(_: Format, functions: usize, instructions: usize) -> String {
    let mut text = String::new();
    for function in 1..=functions {
        text += &format!("fn f{function}(n: i64, loud: bool) -> i64 {{\n  cell = slot<i64>(1)");
        let mut total = String::from("n");
        for section in 0..(instructions / functions).div_ceil(INSTRUCTIONS) {
            text += &SECTION.replace('#', &section.to_string()).replace("total", &total);
            total = format!("sum{section}");
        }
        text += &format!("  ret {total}\n}}\n");
    }
    text
}
