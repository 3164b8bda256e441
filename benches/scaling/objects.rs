//! Programs as a functional front end writes them: lists, options, arrays of pairs, closures, globals and
//! small helpers, with something for each of the passes on objects and calls to find.

use fastrand::Rng;
use passwalk::formats::Format;

/// In instructions, with its helpers.
const SECTION: usize = 56;

/// All sections share these, so each datatype has as many flow classes as there are sections.
const SHARED: &str = "data Shape = Dot | Line(i64) | Box(i64, i64)
data List = Nil | Cons(Shape, List)
fn square(x: i64) -> i64 {\n  ret mul(x, x)\n}\n";

pub fn program(_: Format, functions: usize, instructions: usize) -> String {
    let (rng, sections) = (&mut Rng::with_seed(1), instructions / SECTION);
    let mut text = String::from(SHARED);
    text.extend((0..sections).map(helpers));
    let functions = functions.min(sections);
    for function in 0..functions {
        let body: String = (function * sections / functions..(function + 1) * sections / functions)
            .map(|id| section(id, rng))
            .collect();
        // The functions call each other as a binary tree does.
        let callees = (2 * function + 1..=2 * function + 2).filter(|&callee| callee < functions);
        let calls: String = callees.map(|callee| format!("  call part{callee}(n)\n")).collect();
        let name = if function == 0 { "main".into() } else { format!("part{function}") };
        text += &format!("fn {name}(n: i64) {{\n{body}{calls}  ret\n}}\n");
    }
    text
}

fn helpers(id: usize) -> String {
    format!(
        "data Option{id} = None{id} | Some{id}(i64)
global base{id}: i64 = {id}
global start{id}: i64 = @base{id}
fn scale{id}(by: i64, pair: (i64, i64)) -> (i64, i64) {{
  ret tuple(mul(by, field<0>(pair)), field<1>(pair))
}}
fn offset{id}(by: i64, x: i64) -> i64 {{
  ret add(x, by)
}}
fn first{id}(list: List) -> i64 {{
  case list, Nil: none, Cons: some
some:
  shape = field<Cons, 0>(list)
  case shape, Line: line, else: none
line:
  ret field<Line, 0>(shape)
none:
  ret 0
}}\n"
    )
}

fn section(id: usize, rng: &mut Rng) -> String {
    let (factor, shape) = (rng.u32(2..9), rng.choice(["Line(i)", "Box(i, n)", "Dot"]).unwrap());
    let text = format!(
        "  pairs# = array(n, tuple(0, @start#))
  cell# = tuple(mut tuple(0, 0))
  shift# = closure offset#(n)
  jump head#(0, Nil, tuple(0, 0))
head#(i#: i64, list#: List, best#: (i64, i64)):
  br lt(i#, n), body#, done#
body#:
  squared# = call square(i#)
  moved# = apply(shift#, squared#)
  scaled# = call scale#({factor}, tuple(moved#, i#))
  setat(pairs#, i#, tuple(field<0>(scaled#), field<1>(scaled#)))
  setfield<0>(cell#, tuple(i#, field<0>(best#)))
  longer# = Cons({}, list#)
  jump head#(add(i#, 1), longer#, tuple(add(field<1>(best#), 1), i#))
done#:
  last# = field<0>(cell#)
  found# = Some#(add(field<0>(last#), field<1>(at(pairs#, 0))))
  case found#, None#: next#, Some#: show#
show#:
  print(field<Some#, 0>(found#), call first#(list#))
  jump next#
next#:\n",
        shape.replace("(i", "(i#")
    );
    text.replace('#', &id.to_string())
}
