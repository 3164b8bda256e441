//! Counted loops over an array, with the invariants, induction variables and accesses that loop passes look for.

use super::{Body, named};

const CELLS: usize = 8;

/// Callees whose effects the alias analysis has to see through, and bytes. An `alloca` would keep `cps` away.
pub const ACCESSORS: &str = "fn fetch(p: ptr<i64>) -> i64 { ret load(p) }
fn bump(p: ptr<i64>, by: i64) { store(p, add(load(p), by)) }
static var loop_bytes = zeros(32)
";

impl Body<'_> {
    /// It stays in one block of the function's shape, under labels of its own.
    pub(super) fn loop_nest(&mut self) {
        let row = self.fresh("ptr<i64>".into()).name;
        let known = self.fresh("i64".into()).name;
        let (made, value) = (self.pick("alloc alloc slot"), self.expression("i64", 1));
        self.lines.push(format!("{row} = {made}<i64>({CELLS})\n{known} = xor({value}, load(heap))"));
        self.lines.extend((0..CELLS).map(|at| format!("store(ptradd({row}, {at}), {at})")));
        self.counted_loop(&row, &known, 0);
        self.small_loop(&known);
        self.lines.push("print(load<i64>(@loop_bytes))".into());
        let shown = self.rng.usize(0..CELLS);
        self.lines.push(format!("print(load(ptradd({row}, {shown})))"));
        self.lines.extend((made == "alloc").then(|| format!("free({row})")));
    }

    /// One that is sure to have an invariant branch, a derived induction variable and a needless one.
    fn small_loop(&mut self, known: &str) {
        let (start, stride, factor) = (self.pick("0 0 1"), self.pick("1 1 3"), self.pick("4 -3"));
        let (bound, last) = (self.pick("2 9"), self.pick("turn after"));
        self.lines.push(format!(
            "is_odd = eq(and({known}, 1), 1)\njump turns(0, {start})\nturns(turn: i64, spare: i64):\n\
             br is_odd, loudly, quietly\nloudly:\nprint(turn)\nquietly:\n\
             print(add(mul(turn, {factor}), {known}))\nafter = add(turn, 1)\n\
             br lt({last}, {bound}), turns(after, add(spare, {stride})), turned\nturned:\nprint(spare)"
        ));
    }

    /// The counter's type, start, test, bound and step. One of 8 bits may wrap, and ends all the same.
    fn counting(&mut self, known: &str, depth: usize) -> [String; 5] {
        if depth == 0 && self.one_in(5) {
            let (test, step) = self.pick("lt:1 gt:-1 ne:1 ne:-1 ult:1 ugt:-1").split_once(':').unwrap();
            let mut end = || match self.pick("127 125 120 -128 -126 -121 0 2 -3 ? ? ?") {
                "?" => format!("add(cast<i8>({known}), {})", self.pick("0 120 -128 126")),
                number => format!("{number}i8"),
            };
            return ["i8".into(), end(), test.into(), end(), step.into()];
        }
        let low = if self.one_in(4) { format!("and({known}, 1)") } else { self.pick("0 0 1").into() };
        let high = if self.one_in(3) { self.pick("0 1 3 6 11").into() } else { format!("and({known}, 11)") };
        match self.pick("lt:1 lt:1 lt:1 le:1 lt:2 gt:-1 ge:-1 ge:-3 ne:-1").split_once(':').unwrap() {
            ("ne", step) => ["i64".into(), format!("add({high}, 1)"), "ne".into(), "0".into(), step.into()],
            (test, step @ ("1" | "2")) => ["i64".into(), low, test.into(), high, step.into()],
            (test, step) => ["i64".into(), high, test.into(), low, step.into()],
        }
    }

    fn counted_loop(&mut self, row: &str, known: &str, depth: usize) {
        let [ty, start, test, bound, step] = self.counting(known, depth);
        self.names += 1;
        let (id, at_top) = (self.names, !self.one_in(3));
        let (first, stride) = (self.pick("0 0 5"), self.pick("1 1 3 4 -1 0"));
        self.lines.push(format!("n{id}: {ty} = {bound}\nflag{id} = lt({known}, 2)"));
        self.lines.push(format!(
            "jump head{id}({start}, {first}, 0)\nhead{id}(i{id}: {ty}, j{id}: i64, sum{id}: i64):"
        ));
        self.lines.extend(
            at_top.then(|| format!("br {test}(i{id}, n{id}), body{id}, done{id}(sum{id})\nbody{id}:")),
        );
        let scope = (self.values.clone(), self.recent.clone());
        let index = if ty == "i64" && !self.one_in(4) { format!("i{id}") } else { format!("j{id}") };
        let mut sum = format!("sum{id}");
        for _ in 0..self.rng.usize(1..4) {
            let term = self.loop_work(row, known, &index, id, if ty == "i8" { 2 } else { depth });
            let next = self.fresh("i64".into()).name;
            self.lines.push(format!("{next} = add({sum}, {term})"));
            sum = next;
        }
        (self.values, self.recent) = scope;
        let again = format!("head{id}(next{id}, add(j{id}, {stride}), {sum})");
        self.lines.push(format!("next{id} = add(i{id}, {step})"));
        self.lines.push(match at_top {
            true => format!("jump {again}"),
            false => format!("br {test}(next{id}, n{id}), {again}, done{id}({sum})"),
        });
        let counter = if self.rng.bool() { format!(", {}{id}", self.pick("i j j")) } else { String::new() };
        self.lines.push(format!("done{id}(total{id}: i64):\nprint(total{id}{counter})"));
    }

    /// Writes some statements, and returns a number that they computed.
    fn loop_work(&mut self, row: &str, known: &str, index: &str, id: usize, depth: usize) -> String {
        self.names += 1;
        let here = self.names;
        let mut address = || match self.rng.usize(0..6) {
            0 => format!("ptradd({row}, and({index}, 7))"),
            1 => format!("ptradd({row}, add(and({known}, 3), {}))", self.rng.usize(0..2)),
            2 => self.address(),
            _ => format!("ptradd({row}, {})", self.rng.usize(0..2)),
        };
        let (place, other) = (address(), address());
        let (line, number) = match self.rng.usize(0..18) {
            12 => (format!("call bump({place}, {index})"), format!("call fetch({other})")),
            13 => (String::new(), format!("add(call fetch({place}), load({other}))")),
            14 => {
                let line = format!("at{here} = and({index}, 3)\nprint(load(ptradd({row}, at{here})))");
                (line, format!("load(ptradd({row}, add(at{here}, 1)))"))
            }
            15 => {
                let mut access = || {
                    let (ty, moving) =
                        (self.pick("i64 i32 i32 i8"), if self.one_in(4) { index } else { known });
                    (ty, format!("offset(@loop_bytes, and({moving}, 1) * 8, {})", self.pick("0 0 3 4")))
                };
                let ((stored, to), (loaded, from)) = (access(), access());
                (
                    format!("store<{stored}>({to}, cast<{stored}>({index}))"),
                    format!("cast<i64>(load<{loaded}>({from}))"),
                )
            }
            0 if depth == 0 => {
                self.counted_loop(row, known, 1);
                return known.into();
            }
            1 if depth < 2 => {
                self.values.push(named(index, "i64"));
                self.statement();
                return index.into();
            }
            2 => (format!("br eq({index}, 5), done{id}(-1), on{here}\non{here}:"), index.into()),
            3..6 => {
                let test = if self.one_in(3) { format!("lt({index}, 2)") } else { format!("flag{id}") };
                let then = match self.rng.usize(0..3) {
                    0 => format!("store({place}, {index})"),
                    _ => format!("print(mul({known}, {index}))"),
                };
                let line = format!("br {test}, then{here}, join{here}\nthen{here}:\n{then}\njoin{here}:");
                (line, format!("add(mul({known}, {index}), load({other}))"))
            }
            6 => {
                let guarded = format!("jump join{here}(div(7, {known}))\njoin{here}(q{here}: i64):");
                (
                    format!("br eq({known}, 0), join{here}(0), then{here}\nthen{here}:\n{guarded}"),
                    format!("q{here}"),
                )
            }
            7 => (format!("store({place}, add(load({place}), {index}))"), format!("load({other})")),
            8 => (format!("store({place}, {index})"), format!("call tiny({known}, 1)")),
            9 => (
                String::new(),
                format!("sub(add(add({known}, {index}), 3), {})", self.pick(&format!("1 {known} {index}"))),
            ),
            10 => (
                String::new(),
                format!("add(mul({index}, {}), {known})", self.pick(&format!("4 -3 {known}"))),
            ),
            11 => (format!("print(eq(sub({index}, {known}), 0))"), format!("shl({index}, 2)")),
            _ => (String::new(), format!("mul(load({place}), mul({index}, 3))")),
        };
        self.lines.push(line);
        number
    }
}
