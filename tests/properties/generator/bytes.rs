//! Random code over byte memory, shaped like clang's. Every region has 32 bytes, every pointer has at least
//! 16 ahead of it, and no address reaches the output. The promises that it writes are kept.

use fastrand::Rng;

const DECLARATIONS: &str = "
static constants = i32[3, -1, 0, 65536], \"some text here\\0\\0\"
static var shared = i64[5, -6], zeros(16)
static var holder = ptr[@shared + 8]
extern fn malloc(size: i64) -> ptr [fresh, willreturn]
extern fn memset(to: ptr, byte: i32, size: i64) -> ptr [writeonly, argmemonly, willreturn]
extern fn llvm.memmove.p0.p0.i64(to: ptr, from: ptr, size: i64, volatile: bool) [nocapture(to, from), argmemonly, willreturn]
extern fn llvm.ctpop.i64(x: i64) -> i64 [readnone, willreturn]
extern fn exit(status: i32)
fn peek(p: ptr) -> i64 [nocapture(p), readonly, argmemonly, willreturn] { ret load<i64>(offset(p, 4)) }
noinline fn second(first: i64, ...) -> i64 { ret add(first, load<i64>(offset(varargs(), 8))) }
";

const STORED: &str = "i8 i16 i24 i32 i32 i64 i64 f32 f64 bool";

/// The declarations, and `bytes(n)` for `main` to call.
pub fn functions(rng: &mut Rng) -> String {
    let mut code = Code {
        rng,
        lines: Vec::new(),
        pointers: Vec::new(),
        numbers: Vec::new(),
        names: 0,
        reach: Reach::Arguments,
    };
    code.function("restricted(p: ptr, q: ptr, n: i64) [noalias(p, q), argmemonly]", Reach::Arguments, "");
    code.function("loose(p: ptr, q: ptr, n: i64)", Reach::Statics, "");
    code.function("bytes(n: i64)", Reach::Calls, "p = alloca(32)\nq = call malloc(32)");
    DECLARATIONS.to_owned() + &code.lines.join("\n")
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    Arguments,
    Statics,
    Calls,
}

struct Code<'g> {
    rng: &'g mut Rng,
    lines: Vec<String>,
    /// The values that may be used here.
    pointers: Vec<String>,
    numbers: Vec<String>,
    names: usize,
    reach: Reach,
}

impl Code<'_> {
    fn pick<'a>(&mut self, words: &'a str) -> &'a str {
        self.rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// `scalar` and `record` never escape, so they can be promoted and split.
    fn function(&mut self, signature: &str, reach: Reach, prologue: &str) {
        (self.reach, self.numbers, self.pointers) = (reach, vec!["n".into()], vec!["p".into(), "q".into()]);
        self.lines.push(format!("fn {signature} {{\n{prologue}\nscalar = alloca(4)\nrecord = alloca(16)"));
        self.statements(2);
        let shown = ["p", "q", "@shared"]
            .map(|region| format!("load<i64>({region}), load<i64>(offset({region}, 8))"));
        self.lines.extend((reach == Reach::Calls).then(|| format!("print({})", shown.join(", "))));
        let last = self.number(2);
        self.lines.push(format!("store<i64>(q, {last})\n}}"));
    }

    fn statements(&mut self, depth: usize) {
        let scope = (self.pointers.len(), self.numbers.len());
        (0..self.rng.usize(1..3 + 2 * depth)).for_each(|_| self.statement(depth));
        self.pointers.truncate(scope.0);
        self.numbers.truncate(scope.1);
    }

    fn statement(&mut self, depth: usize) {
        let ([a, b], number) = ([self.pointer(), self.pointer()], self.number(2));
        let line = match self.rng.usize(0..22) {
            0..3 if depth > 0 => return self.counted_loop(depth),
            3 | 4 if depth > 0 => return self.conditional(depth),
            5 | 6 => {
                self.numbers.push(format!("v{}", self.lines.len()));
                format!("v{} = {number}", self.lines.len())
            }
            7 => {
                self.pointers.push(format!("r{}", self.lines.len()));
                format!("r{} = select(lt({number}, 1), {a}, {b})", self.lines.len())
            }
            8 => format!(
                "call memset({}, {}, {})",
                self.record_or(a),
                self.rng.u8(0..2) * 129,
                self.pick("4 8 16")
            ),
            9 => format!(
                "call llvm.memmove.p0.p0.i64({}, {}, {}, false)",
                self.record_or(a),
                self.record_or(b),
                self.pick("0 3 8 16")
            ),
            10 if self.reach >= Reach::Statics => format!("print({number})"),
            11 if self.reach >= Reach::Statics => format!("store<ptr>(@holder, {a})"),
            12 if self.reach == Reach::Calls => {
                format!("call restricted({}, {number})", self.pick("p,q q,p @shared,q"))
            }
            13 if self.reach == Reach::Calls => format!(
                "{}{a}, {b}, {number})",
                if self.rng.bool() { "call loose(" } else { "callptr(@loose, " }
            ),
            14 if self.reach >= Reach::Statics && depth == 0 && self.rng.u8(..8) == 0 => {
                "call exit(4)".into()
            }
            _ => {
                let (volatile, ty, address) = self.access();
                format!("{volatile}store<{ty}>({address}, cast<{ty}>({number}))")
            }
        };
        self.lines.push(line);
    }

    fn counted_loop(&mut self, depth: usize) {
        let (i, pointer, rounds) = (self.fresh("i"), self.pointer(), self.pick("0 1 3 4 and(n,3)"));
        self.lines.push(format!(
            "jump head.{i}(0, {pointer})\nhead.{i}({i}: i64, at.{i}: ptr):\nbr lt({i}, {rounds}), body.{i}, done.{i}\nbody.{i}:"
        ));
        let number = self.number(1);
        let walk = [
            format!("store<i32>(at.{i}, cast<i32>({number}))"),
            format!("store<i8>(offset({pointer}, {i} * 2, 1), load<i8>(at.{i}))"),
        ];
        self.lines.extend(walk.into_iter().filter(|_| self.rng.bool()));
        self.numbers.push(i.clone());
        self.statements(depth - 1);
        self.numbers.pop();
        self.lines.push(format!("jump head.{i}(add({i}, 1), offset(at.{i}, 4))\ndone.{i}:"));
    }

    fn conditional(&mut self, depth: usize) {
        let (name, a, b) = (self.fresh("if"), self.pointer(), self.pointer());
        let test = if self.rng.u8(..4) == 0 {
            format!("eq({a}, {b})")
        } else {
            format!("lt({}, 2)", self.number(1))
        };
        self.lines.push(format!("br {test}, then.{name}, join.{name}({a})\nthen.{name}:"));
        self.statements(depth - 1);
        self.lines.push(format!("jump join.{name}({b})\njoin.{name}(chosen.{name}: ptr):"));
        self.pointers.push(format!("chosen.{name}"));
    }

    fn record_or(&mut self, other: String) -> String {
        if self.rng.u8(..3) == 0 { "record".into() } else { other }
    }

    fn pointer(&mut self) -> String {
        match self.rng.usize(0..12) {
            0 if self.reach == Reach::Calls => format!("offset({}, 8)", self.pick("p q")),
            1 => format!("cast<ptr>(cast<i64>({}))", self.pick("p q")),
            2..5 if self.reach >= Reach::Statics => self.pick("@shared @shared+8 load<ptr>(@holder)").into(),
            _ => self.rng.choice(&self.pointers).unwrap().clone(),
        }
    }

    fn access(&mut self) -> (&'static str, &'static str, String) {
        let (volatile, ty) = (if self.rng.u8(..16) == 0 { "volatile " } else { "" }, self.pick(STORED));
        match self.rng.usize(0..10) {
            0 | 1 => ("", "i32", "scalar".into()),
            2 => ("", "i64", "offset(record, 8)".into()),
            3 => ("", self.pick("i32 i32 i32 f32 i16"), format!("offset(record, {})", self.pick("0 4"))),
            4 => (volatile, ty, format!("offset({}, and({}, 1) * 4, 2)", self.pointer(), self.number(0))),
            5 | 6 => (volatile, ty, format!("offset({}, {})", self.pointer(), self.pick("0 1 4 8"))),
            _ => (volatile, ty, self.pointer()),
        }
    }

    /// An `i64`.
    fn number(&mut self, depth: usize) -> String {
        match self.rng.usize(0..if depth == 0 { 3 } else { 14 }) {
            0 => self.pick("0 1 2 -1 255 4294967296").into(),
            1 | 2 => self.rng.choice(&self.numbers).unwrap().clone(),
            3 => format!("call peek({})", self.pointer()),
            4 => format!("call llvm.ctpop.i64({})", self.number(depth - 1)),
            5 if self.reach >= Reach::Statics => format!("call second(1, 2.5, {})", self.number(depth - 1)),
            6 => format!(
                "cast<i64>(load<{}>(@constants + {}))",
                self.pick("i8 i32 i64"),
                self.pick("0 4 14 16")
            ),
            7..10 => {
                let (ty, [a, b]) = (self.pick("i1 i7 i32 i33 i64"), [0, 1].map(|_| self.number(depth - 1)));
                format!(
                    "{}<i64>({}(cast<{ty}>({a}), cast<{ty}>({b})))",
                    self.pick("cast ucast"),
                    self.pick("add sub mul xor shl ushr")
                )
            }
            _ => {
                let (volatile, ty, address) = self.access();
                format!("cast<i64>({volatile}load<{ty}>({address}))")
            }
        }
    }
}
