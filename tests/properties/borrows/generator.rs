//! Random functions with borrows, each written both in the IR and in Rust.

use fastrand::Rng;

pub const IR_PRELUDE: &str = "data List = Nil | Cons(i64, List)
extern fn random(bound: i64) -> i64
fn coin() -> bool { ret eq(call random(2), 0) }
fn fresh() -> List { ret Cons(1, Nil) }
fn either(a: &'a mut i64, b: &'a mut i64) -> &'a mut i64 { ret select(call coin(), a, b) }
fn first(a: &'a mut i64, b: &'b i64) -> &'a mut i64 { ret a }
fn freeze(a: &mut i64) -> &i64 { ret &*a }
fn split(t: &mut (i64, i64)) -> (&mut i64, &i64) { ret tuple(&mut (*t).0, &(*t).1) }
fn bump(a: &mut i64, by: &i64) { *a := add(*a, *by) }
fn main(var skips: i64) {
  var a = 1
  var b = 2
  var list = Cons(3, Cons(4, Cons(5, Nil)))
skip:
  call coin()
  skips = sub(skips, 1)
  br gt(skips, 0), skip, go
go:
  result = call f(&mut a, &b, &mut list)
  print(*result)
  print(a, list)
}
";

pub const RUST_PRELUDE: &str = "#![allow(warnings)]
pub enum List { Nil, Cons(i64, Box<List>) }
fn coin() -> bool { true }
fn print(x: i64) {}
fn fresh() -> List { List::Nil }
fn either<'a>(a: &'a mut i64, b: &'a mut i64) -> &'a mut i64 { a }
fn first<'a, 'b>(a: &'a mut i64, b: &'b i64) -> &'a mut i64 { a }
fn freeze(a: &mut i64) -> &i64 { a }
fn split(t: &mut (i64, i64)) -> (&mut i64, &i64) { (&mut t.0, &t.1) }
fn bump(a: &mut i64, by: &i64) {}
";

const IR_START: &str = "fn f(var m0: &'a mut i64, var s0: &'b i64, var ml: &'a mut List) -> &'a mut i64 {
  var x0 = 0\n  var x1 = 1\n  var x2 = 2\n  var spare = 3\n  var other = 4\n  var t = tuple(5, 6)\n  var far = tuple(7, 8)
  var l = call fresh()\n  var m1 = &mut spare\n  var s1 = &other\n  var mp = &mut far\n  var late: i64\n  var m2: &mut i64
  var sl: &List\n  var u: (&mut i64, &i64)\n";

const RUST_START: &str = "<'a, 'b>(p0: &'a mut i64, p1: &'b i64, p2: &'a mut List) -> &'a mut i64 {
  let (mut m0, mut s0, mut ml) = (p0, p1, p2);
  let (mut x0, mut x1, mut x2, mut spare, mut other) = (0i64, 1i64, 2i64, 3i64, 4i64);
  let (mut t, mut far, mut l) = ((5i64, 6i64), (7i64, 8i64), fresh());
  let (mut m1, mut s1, mut mp) = (&mut spare, &other, &mut far);
  let mut late: i64; let mut m2: &mut i64; let mut sl: &List; let mut u: (&mut i64, &i64);\n";

pub struct Program {
    /// The function `f`.
    pub ir: String,
    /// What follows a function's name.
    pub rust: String,
}

struct Writer<'r> {
    rng: &'r mut Rng,
    program: Program,
    names: usize,
    /// The open loops, innermost last, each with the number of locals outside it.
    loops: Vec<(usize, usize)>,
    locals: Vec<String>,
    /// The vars that start without a value, once the text has assigned them.
    assigned: Vec<&'static str>,
    /// Labels that any later statement may jump to, which Rust cannot say.
    stray_targets: Option<Vec<String>>,
}

/// With `stray_jumps`, the graph may be irreducible, and the Rust is not the same program.
pub fn program(rng: &mut Rng, stray_jumps: bool) -> Program {
    let program = Program { ir: IR_START.into(), rust: RUST_START.into() };
    let (loops, locals, assigned) = Default::default();
    let mut writer =
        Writer { rng, program, names: 0, loops, locals, assigned, stray_targets: stray_jumps.then(Vec::new) };
    let length = writer.rng.usize(2..8);
    (0..length).for_each(|_| writer.statement(0));
    writer.use_reference();
    let result = if writer.rng.usize(0..8) == 0 { writer.writable() } else { "*m0".into() };
    writer.put(&format!("ret &mut {result}\n}}"), &format!("&mut {result}\n}}"));
    writer.program
}

impl Writer<'_> {
    fn put(&mut self, ir: &str, rust: &str) {
        self.program.ir += &format!("  {ir}\n");
        self.program.rust += &format!("  {rust}\n");
    }

    fn name(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    fn label(&mut self, label: String) {
        self.program.ir += &format!("{label}:\n");
        self.stray_targets.iter_mut().for_each(|targets| targets.push(label.clone()));
    }

    /// Those that start without a value are picked only after an assignment, which may be in a branch.
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        let is_ready = |choice: &&&str| {
            ["late", "m2", "sl", "u."].iter().all(|var| !choice.contains(var) || self.assigned.contains(var))
        };
        let ready: Vec<_> = choices.iter().filter(is_ready).collect();
        self.rng.choice(ready).unwrap()
    }

    fn target(&mut self, choices: &[&'static str]) -> &'static str {
        let target = *self.rng.choice(choices).unwrap();
        self.assigned.push(target);
        target
    }

    fn writable(&mut self) -> String {
        match self.rng.choice(&self.locals).filter(|_| self.rng.usize(0..3) == 0) {
            Some(local) => local.clone(),
            None => self
                .pick(&[
                    "x0", "x0", "x1", "x2", "late", "t.0", "t.1", "*m0", "*m1", "*m1", "*m2", "(*mp).0",
                    "(*mp).1", "*u.0",
                ])
                .into(),
        }
    }

    fn readable(&mut self) -> String {
        if self.rng.usize(0..4) == 0 { self.pick(&["*s0", "*s1", "*u.1"]).into() } else { self.writable() }
    }

    /// The same text serves both languages, but for the word `call`.
    fn assign(&mut self, target: impl FnOnce(&mut Self) -> &'static str, value: String) {
        let target = target(self);
        self.put(
            &format!("{target} = {value}"),
            &format!("{target} = {};", value.replace("call ", "").replace("tuple", "")),
        );
    }

    fn use_reference(&mut self) {
        let place = self.pick(&["*m0", "*m1", "*m1", "*m2", "*s0", "*s1", "(*mp).1", "*u.0", "*u.1"]);
        self.put(&format!("print(copy {place})"), &format!("print({place});"));
    }

    fn block(&mut self, depth: usize) {
        let length = self.rng.usize(1..4);
        (0..length).for_each(|_| self.statement(depth + 1));
    }

    fn statement(&mut self, depth: usize) {
        let mutable = |writer: &mut Self| writer.target(&["m1", "m1", "m1", "m1", "m2", "m2", "m2", "m0"]);
        let shared = |writer: &mut Self| writer.target(&["s0", "s1"]);
        let (a, b, read) = (self.writable(), self.writable(), self.readable());
        match self.rng.usize(0..if depth < 3 { 34 } else { 23 }) {
            0..3 => self.assign(mutable, format!("&mut {a}")),
            3..5 => self.assign(shared, format!("&{read}")),
            5..7 => {
                self.put(&format!("{a} := add(copy {read}, 1)"), &format!("{{ let v = {read}; {a} = v; }}"))
            }
            7 => self.put(&format!("print(copy {read})"), &format!("print({read});")),
            8..10 => self.use_reference(),
            10 if a != b => self.assign(mutable, format!("call either(&mut {a}, &mut {b})")),
            11 if a != read => self.assign(mutable, format!("call first(&mut {a}, &{read})")),
            12 => self.assign(shared, format!("call freeze(&mut {a})")),
            13 if a != read => {
                self.put(&format!("call bump(&mut {a}, &{read})"), &format!("bump(&mut {a}, &{read});"))
            }
            14 => {
                let value = if self.rng.bool() {
                    format!("tuple(&mut {a}, &{read})")
                } else {
                    "call split(&mut *mp)".into()
                };
                self.assign(|_| "u", value);
                self.assigned.push("u.");
            }
            15 => self.assign(|_| "mp", "&mut t".into()),
            16 => self.shuffle_references(),
            17 => {
                let var = self.target(&["late", "x1"]);
                self.put(&format!("{var} = 1"), &format!("{var} = 1;"));
            }
            18 => self.put("t = tuple(1, 2)", "t = (1, 2);"),
            19..21 => self.list_statement(),
            21 => self.leave(),
            23..27 => self.branch(depth),
            27..30 => self.repeat(depth),
            30..33 => self.case(depth),
            33 => self.scope(depth),
            _ => self.stray_jump(),
        }
    }

    /// In Rust, only a `let` without a type is sure to move a reference and not borrow it again.
    fn shuffle_references(&mut self) {
        let (from, temporary) = (self.pick(&["m0", "m1", "m2", "u.0"]), self.name());
        match self.rng.usize(0..3) {
            0 => self.put("s0 = s1", "s0 = s1;"),
            1 if from != "m1" => self.put(
                &format!("r{temporary} = move m1\n  m1 = move {from}\n  {from} := r{temporary}"),
                &format!("{{ let r = m1; let q = {from}; m1 = q; {from} = r; }}"),
            ),
            _ => {
                let to = self.target(&["m1", "m2"]);
                self.put(&format!("{to} = move {from}"), &format!("{{ let r = {from}; {to} = r; }}"));
            }
        }
    }

    fn list_statement(&mut self) {
        let (list, name) = (self.pick(&["l", "*ml"]), self.name());
        match self.rng.usize(0..5) {
            0 => self.assign(|_| "ml", format!("&mut {list}")),
            1 | 2 => self.assign(|writer| writer.target(&["sl"]), format!("&{list}")),
            3 => self.put(&format!("{list} := call fresh()"), &format!("{list} = fresh();")),
            _ => self.put(&format!("gone{name} = move l"), "{ let gone = l; }"),
        }
    }

    fn leave(&mut self) {
        let name = self.name();
        let (ir, rust) = match self.loops.last().filter(|_| self.rng.usize(0..4) > 0) {
            Some(&(head, outside)) => {
                let ends: String =
                    self.locals[outside..].iter().map(|local| format!("dead {local}\n  ")).collect();
                let (label, word) = if self.rng.bool() { ("head", "continue") } else { ("after", "break") };
                (format!("{ends}jump {label}{head}"), word.to_string())
            }
            None => {
                let place = self.pick(&["*m0", "*m0", "*m1", "*m2"]);
                (format!("ret &mut {place}"), format!("return &mut {place}"))
            }
        };
        self.put(
            &format!("br call coin(), leave{name}, stay{name}\nleave{name}:\n  {ir}\nstay{name}:"),
            &format!("if coin() {{ {rust}; }}"),
        );
    }

    fn stray_jump(&mut self) {
        let name = self.name();
        if let Some(target) = self.stray_targets.as_ref().and_then(|targets| self.rng.choice(targets)) {
            self.program.ir +=
                &format!("  br and(call coin(), call coin()), {target}, on{name}\non{name}:\n");
        }
    }

    fn branch(&mut self, depth: usize) {
        let name = self.name();
        self.put(&format!("br call coin(), then{name}, else{name}"), "if coin() {");
        self.label(format!("then{name}"));
        self.block(depth);
        self.put(&format!("jump after{name}"), "} else {");
        self.label(format!("else{name}"));
        (self.rng.bool()).then(|| self.block(depth));
        self.program.rust += "  }\n";
        self.label(format!("after{name}"));
    }

    fn repeat(&mut self, depth: usize) {
        let name = self.name();
        self.label(format!("head{name}"));
        self.put(&format!("br call coin(), body{name}, after{name}"), "while coin() {");
        self.label(format!("body{name}"));
        self.loops.push((name, self.locals.len()));
        self.block(depth);
        self.stray_jump();
        self.loops.pop();
        self.put(&format!("jump head{name}"), "}");
        self.label(format!("after{name}"));
    }

    fn case(&mut self, depth: usize) {
        let (list, name) = (self.pick(&["*ml", "*ml", "l", "*sl"]), self.name());
        let (borrow, head, tail) = match list != "*sl" && self.rng.usize(0..3) > 0 {
            true => ("mut ", self.target(&["m1", "m2", "m0"]), "ml"),
            false => ("", self.target(&["s0", "s1"]), "sl"),
        };
        let [takes_head, takes_tail] =
            *self.rng.choice(&[[true, false], [false, true], [true, true]]).unwrap();
        let pattern =
            |taken: bool, name: &str| if taken { format!("ref {borrow}{name}") } else { "_".into() };
        self.put(
            &format!("case {list}, Nil: after{name}, Cons: cons{name}\ncons{name}:"),
            &format!(
                "if let List::Cons({}, {}) = {list} {{",
                pattern(takes_head, "h"),
                pattern(takes_tail, "rest")
            ),
        );
        if takes_head {
            self.put(&format!("{head} = &{borrow}({list} as Cons).0"), &format!("{head} = h;"));
        }
        if takes_tail {
            self.put(&format!("{tail} = &{borrow}({list} as Cons).1"), &format!("{tail} = &{borrow}**rest;"));
            self.assigned.push(tail);
        }
        (self.rng.bool()).then(|| self.block(depth));
        self.program.rust += "  }\n";
        self.label(format!("after{name}"));
    }

    fn scope(&mut self, depth: usize) {
        let local = format!("y{}", self.name());
        self.put(&format!("var {local} = 0"), &format!("{{ let mut {local} = 0i64;"));
        self.locals.push(local.clone());
        self.block(depth);
        self.locals.pop();
        self.put(&format!("dead {local}"), "}");
    }
}
