export const DIAMOND = `# ARGS: 4
fn main(n: i64) {
  var picked: i64
entry:
  six = mul(2, 3)
  jump head(0)
head(i: i64):
  br lt(i, n), body, exit
body:
  br eq(rem(i, 2), 0), left, right
left:
  picked = six
  jump join
right:
  picked = i
  jump join
join:
  print(picked)
  jump head(add(i, 1))
exit:
  ret
}
`;

export const BRIL = `# ARGS: 5
@main(n: int) {
  a: int = const 20;
  b: int = const 22;
  answer: int = add a b;
  twice: int = call @double n;
  print answer twice;
}
@double(x: int): int {
  copy: int = id x;
  sum: int = add copy x;
  ret sum;
}
`;

/** Its constant has no exact JavaScript number. */
export const BRIL_JSON = `{"functions": [{"name": "main", "instrs": [
  {"op": "const", "dest": "big", "type": "int", "value": 9007199254740993},
  {"op": "id", "dest": "same", "type": "int", "args": ["big"]},
  {"op": "print", "args": ["same"]}
]}]}`;

export const ENDLESS = `fn main() {
entry:
  a = add(1, 2)
  b = add(a, 3)
  jump spin(b)
spin(i: i64):
  jump spin(add(i, 1))
}
`;

/** One function of about ten instructions for each link of the chain. */
export function chain(links: number): string {
  const link = (i: number) => `b${i}(x${i}: i64):
  k${i} = add(${i}, 1)
  p${i} = mul(x${i}, k${i})
  q${i} = mul(k${i}, x${i})
  s${i} = add(p${i}, q${i})
  c${i} = lt(s${i}, 0)
  br c${i}, n${i}, b${i + 1}(s${i})
n${i}:
  m${i} = sub(0, s${i})
  r${i} = rem(m${i}, 1000)
  t${i} = add(r${i}, 1)
  jump b${i + 1}(t${i})
`;
  const body = Array.from({ length: links }, (_, i) => link(i)).join("");
  return `# ARGS: 3\nfn main(n: i64) {\nentry:\n  jump b0(n)\n${body}b${links}(last: i64):\n  print(last)\n  ret\n}\n`;
}

/** It has work for `fold`, `split-types`, `deep-flatten` and `inline`. */
export const OBJECTS = `data Option = None | Some(i64)

fn main() {
entry:
  some = Some(add(1, 2))
  other = Some(4)
  cell = tuple(mut tuple(1, 2))
  print(field<Some, 0>(other))
  jump use(some)
use(either: Option):
  setfield<0>(cell, tuple(call twice(field<Some, 0>(either)), 5))
  print(field<0>(field<0>(cell)))
  ret
}

fn twice(x: i64) -> i64 {
  ret add(x, x)
}
`;

/** Its names hold HTML, and what would end a string or a label of DOT. */
export const HOSTILE = String.raw`fn main() {
entry:
  "<img src=x onerror=ran()>" = add(1, 2)
  jump "</text><script>ran()</script>"
"</text><script>ran()</script>":
  call "<u>f</u>"("<img src=x onerror=ran()>")
  jump "\"]; ran [a=\"\\ &lt;\u{1}"
"\"]; ran [a=\"\\ &lt;\u{1}":
  ret
}
fn "<u>f</u>"(x: i64) { print(x) }
`;

export const SUM_OF_MULTIPLES = `# ARGS: 3
fn main(n: i64) {
  var total: i64
entry:
  total = 0
  two = add(1, 1)
  jump head(0)
head(i: i64):
  br lt(i, n), body, done
body:
  scaled = call times(i, two)
  total = add(total, scaled)
  jump head(add(i, 1))
done:
  print(total)
  ret
}
fn times(a: i64, b: i64) -> i64 {
  product = mul(a, b)
  ret product
}`;
