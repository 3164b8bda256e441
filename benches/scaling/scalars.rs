//! Programs as a simple front end writes them: vars, nested loops and diamonds, with constants, repeats and
//! dead code for the passes to find.

use fastrand::Rng;
use passwalk::formats::Format;

use crate::writer::Writer;

const DEEPEST: usize = 3;
/// In instructions. Each section has vars of its own, so their number grows with the function.
const SECTION: usize = 100;

pub fn program(format: Format, functions: usize, instructions: usize) -> String {
    let mut generator =
        Generator { out: Writer::new(format), rng: Rng::with_seed(1), vars: Vec::new(), end: 0 };
    for number in 1..=functions {
        let total = generator.body(number - 1, instructions * number / functions);
        generator.out.finish_function(&format!("f{number}"), &total);
    }
    generator.out.text
}

struct Generator {
    out: Writer,
    rng: Rng,
    vars: Vec<String>,
    /// The count of instructions at which the section stops growing.
    end: usize,
}

impl Generator {
    /// Returns the var that holds the result.
    fn body(&mut self, earlier_functions: usize, end: usize) -> String {
        let start = match earlier_functions {
            0 => "n".into(),
            count => self.out.call(&format!("f{}", self.rng.usize(1..=count)), "n"),
        };
        let total = self.out.var("total", &start);
        while self.out.instructions + SECTION / 4 < end {
            self.section(&total, end.min(self.out.instructions + SECTION));
        }
        total
    }

    fn section(&mut self, total: &str, end: usize) {
        (self.vars, self.end) = (vec![total.into()], end);
        for stem in ["a", "b", "c"] {
            let initial = if self.rng.bool() { self.number() } else { "n".into() };
            self.vars.push(self.out.var(stem, &initial));
        }
        while self.out.instructions < end {
            self.statement(0);
        }
        let sum = self.out.binary("add", total, &self.vars[1]);
        self.out.assign(total, &sum);
    }

    fn statements(&mut self, depth: usize) {
        for _ in 0..self.rng.usize(1..=3) {
            if self.out.instructions < self.end {
                self.statement(depth);
            }
        }
    }

    fn statement(&mut self, depth: usize) {
        match self.rng.usize(..if depth < DEEPEST { 10 } else { 6 }) {
            0..=2 => {
                let (var, value) = (self.var(), self.expression());
                self.out.assign(&var, &value);
            }
            3 => {
                let (name, value) = (self.out.fresh("unused"), self.expression());
                self.out.assign(&name, &value);
            }
            4 | 5 => self.repeat(),
            6 | 7 => self.diamond(depth),
            _ => self.counted_loop(depth),
        }
    }

    fn repeat(&mut self) {
        let (a, b) = (self.var(), self.var());
        let (first, second) = (self.out.binary("mul", &a, &b), self.out.binary("mul", &b, &a));
        let sum = self.out.binary("add", &first, &second);
        self.out.print(&sum);
    }

    fn diamond(&mut self, depth: usize) {
        let [yes, no, join] = ["then", "else", "join"].map(|stem| self.out.fresh(stem));
        let (left, right) = (self.operand(), self.number());
        let test = self.out.binary("lt", &left, &right);
        self.out.branch(&test, &yes, &no);
        for arm in [yes, no] {
            self.out.label(&arm);
            self.statements(depth + 1);
            self.out.jump(&join);
        }
        self.out.label(&join);
    }

    fn counted_loop(&mut self, depth: usize) {
        let [head, body, done] = ["head", "body", "done"].map(|stem| self.out.fresh(stem));
        let zero = self.out.number(0);
        let counter = self.out.var("i", &zero);
        self.out.jump(&head);
        self.out.label(&head);
        let test = self.out.binary("lt", &counter, "n");
        self.out.branch(&test, &body, &done);
        self.out.label(&body);
        self.statements(depth + 1);
        let one = self.out.number(1);
        let next = self.out.binary("add", &counter, &one);
        self.out.assign(&counter, &next);
        self.out.jump(&head);
        self.out.label(&done);
    }

    fn expression(&mut self) -> String {
        let (left, right) = (self.operand(), self.operand());
        self.out.binary(["add", "sub", "mul"][self.rng.usize(..3)], &left, &right)
    }

    fn operand(&mut self) -> String {
        if self.rng.usize(..3) == 0 { self.number() } else { self.var() }
    }

    fn number(&mut self) -> String {
        self.out.number(self.rng.i64(0..8))
    }

    fn var(&mut self) -> String {
        self.vars[self.rng.usize(..self.vars.len())].clone()
    }
}
