//! Export, on random structured programs that Bril can express. They have the flags, compound conditions,
//! counted loops and recursion that give `max` the most to do.

use fastrand::Rng;
use passwalk::engine::Session;
use passwalk::formats::Syntax;
use passwalk::passes::parse_pipeline;

use crate::{Case, seeds};

const FUNCTIONS: usize = 3;

struct Writer {
    rng: Rng,
    text: String,
    labels: usize,
    /// A function calls only the ones before it, and itself.
    function: usize,
}

impl Writer {
    fn pick(&mut self, words: &'static str) -> &'static str {
        self.rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
    }

    fn int(&mut self, depth: usize) -> String {
        if depth == 0 {
            return self.pick("a a b b c c n 0 1 2 -3 9007199254740993").into();
        }
        let (x, y) = (self.int(depth - 1), self.int(0));
        match self.rng.usize(0..12) {
            0 => format!("{}({x}, {})", self.pick("div rem shl"), self.pick("2 3 -1 7")),
            1 => format!("{}({x})", self.pick("neg not")),
            2 => format!("select({}, {x}, {y})", self.condition(0)),
            3 => format!("load({})", self.address()),
            4 | 5 if self.function > 0 => {
                format!("call f{}({}, {x}, {y}, cells)", self.rng.usize(0..self.function), self.pick("0 1 2"))
            }
            6 | 7 => x,
            _ => format!("{}({x}, {y})", self.pick("add add sub mul")),
        }
    }

    fn address(&mut self) -> String {
        format!("ptradd(cells, {})", self.pick("0 1 2 n"))
    }

    fn condition(&mut self, depth: usize) -> String {
        match self.rng.usize(0..if depth > 0 { 9 } else { 5 }) {
            0 => self.pick("flag flag true false").into(),
            1 => format!("{}(x, {})", self.pick("eq ne lt ge"), self.pick("x 0.0 1.5")),
            2..5 => format!("{}({}, {})", self.pick("eq ne lt le gt ge"), self.int(depth), self.int(0)),
            5 => format!("not({})", self.condition(depth - 1)),
            _ => format!(
                "{}({}, {})",
                self.pick("and and or or xor eq"),
                self.condition(depth - 1),
                self.condition(0)
            ),
        }
    }

    fn statements(&mut self, depth: usize) -> String {
        (0..self.rng.usize(1..4)).map(|_| self.statement(depth)).collect::<Vec<_>>().join("\n")
    }

    fn statement(&mut self, depth: usize) -> String {
        self.labels += 1;
        let id = self.labels;
        match self.rng.usize(0..if depth > 0 { 14 } else { 8 }) {
            0..3 => format!("{} = {}", self.pick("a b c"), self.int(2)),
            3 => format!("old{id} = a\na = b\nb = old{id}"),
            4 => format!("flag = {}", self.condition(0)),
            5 => {
                format!("x = {}(x, {})", self.pick("add sub mul div"), self.pick("x neg(x) 0.0 -0.0 2.5 inf"))
            }
            6 => format!("store({}, {})", self.address(), self.int(1)),
            7 => format!("print({}, {})", self.int(1), self.pick(r"flag x 'q' '\'' '\\' 'λ' '\t'")),
            8..12 => {
                let test = match self.rng.usize(0..6) {
                    0 => format!("switch {}, yes{id}, 0: no{id}, 1: join{id}", self.int(0)),
                    _ => format!("br {}, yes{id}, {}{id}", self.condition(2), self.pick("no join")),
                };
                let [yes, no] = [(); 2].map(|()| self.statements(depth - 1));
                format!("{test}\nyes{id}:\n{yes}\njump join{id}\nno{id}:\n{no}\njoin{id}:")
            }
            _ => {
                let (bound, body, onward) =
                    (self.pick("n n 0 3 9"), self.statements(depth - 1), self.pick("true flag"));
                format!(
                    "jump head{id}(0)\nhead{id}(i{id}: i64):\nbr and({onward}, lt(i{id}, {bound})), body{id}, done{id}\n\
                     body{id}:\nc = add(c, i{id})\n{body}\njump head{id}(add(i{id}, 1))\ndone{id}:"
                )
            }
        }
    }

    fn function(&mut self) {
        let (name, body, base) = (self.function, self.statements(2), self.int(1));
        let again = format!("call f{name}(sub(n, 1), {}, a, cells)", self.int(1));
        let last = match self.rng.usize(0..5) {
            0 => again,
            1 | 2 => format!("{}(c, {again})", self.pick("add mul sub")),
            _ => self.int(2),
        };
        self.text += &format!(
            "fn f{name}(n: i64, var a: i64, var b: i64, cells: ptr<i64>) -> i64 {{\nvar c = 1\nvar flag = true\n\
             var x = 1.0\n{body}\nbr le(n, 0), base, more\nbase:\nret {base}\nmore:\nret {last}\n}}\n"
        );
        self.function += 1;
    }
}

fn program(seed: u64) -> String {
    let mut writer = Writer { rng: Rng::with_seed(seed), text: String::new(), labels: 0, function: 0 };
    (0..FUNCTIONS).for_each(|_| writer.function());
    let (n, a, last) = (writer.rng.u8(0..3), writer.rng.i64(-2..9), FUNCTIONS - 1);
    format!(
        "# ARGS: {n} {a}\n{}fn main(n: i64, a: i64) {{\ncells = alloc<i64>(3)\nstore(cells, 4)\n\
         store(ptradd(cells, 1), a)\nstore(ptradd(cells, 2), 0)\nprint(call f{last}(n, a, 5, cells), load(cells))\n\
         free(cells)\n}}\n",
        writer.text
    )
}

fn output(session: &mut Session, arguments: &[&str]) -> String {
    let execution = session.run(0, Some(arguments)).unwrap();
    assert!(execution.stop.is_none(), "{:?}", execution.stop);
    execution.output
}

#[test]
fn exported_programs_read_back_and_print_the_same() {
    for seed in seeds(10) {
        let case = Case { seed, text: program(seed), pipeline: parse_pipeline("max").unwrap() };
        let arguments: Vec<&str> = passwalk::formats::arguments_comment(&case.text).split(' ').collect();
        let mut session = Session::open(case.text.clone(), None, &case.pipeline).unwrap();
        let expected = output(&mut session, &arguments);
        let midway = Rng::with_seed(seed).u32(0..=session.steps());
        for (step, syntax) in [(0, Syntax::Text), (midway, Syntax::Json), (session.steps(), Syntax::Text)] {
            let exported = session.bril(step, syntax).unwrap();
            let mut again = Session::open(exported.clone(), None, &[]).unwrap();
            assert_eq!(output(&mut again, &arguments), expected, "step {step}:\n{exported}");
        }
    }
}
