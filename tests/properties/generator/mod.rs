//! Random programs, as text. Any CFG shape can come out, irreducible and unreachable parts included.
//! They all end, as each backward edge spends gas, and most do not fault.

mod bytes;
mod control;
mod loops;
mod objects;

use std::collections::BTreeSet;

use fastrand::Rng;
use objects::World;

const SCALARS: [&str; 11] = ["i64", "i64", "i64", "i64", "bool", "bool", "i32", "i8", "f64", "f32", "char"];

#[derive(Clone)]
pub struct Named {
    name: String,
    ty: String,
}

pub struct Signature {
    params: Vec<Named>,
    results: Vec<String>,
}

pub fn program(rng: &mut Rng) -> String {
    let world = &World::new(rng);
    let mut text = format!("# ARGS: {} {}\n", rng.i64(-3..10), rng.bool());
    for index in 0..world.signatures.len() {
        let (vars, values, recent, lines) = Default::default();
        let mut body = Body { rng, world, index, vars, values, recent, lines, names: 0 };
        text.extend((index == 0).then(|| body.declarations()));
        text += &body.function();
    }
    // Not in every program, as `cps(mode=full)` leaves those with a variadic function alone.
    if rng.bool() {
        text = text.replacen("var gas =", &format!("call bytes({})\nvar gas =", rng.i64(0..4)), 1);
        text += &bytes::functions(rng);
    }
    text + loops::ACCESSORS
}

fn named(name: impl Into<String>, ty: impl Into<String>) -> Named {
    Named { name: name.into(), ty: ty.into() }
}

fn scalar(rng: &mut Rng) -> String {
    rng.choice(SCALARS).unwrap().into()
}

fn function_name(index: usize) -> String {
    if index == 0 { "main".into() } else { format!("f{index}") }
}

/// Each block's successors. Only the first of a block's two may lead backwards.
fn shape(rng: &mut Rng) -> Vec<Vec<usize>> {
    let count = rng.usize(1..11);
    let successors = |block: usize| {
        if block + 1 == count {
            return Vec::new();
        }
        let forward = |rng: &mut Rng| if rng.bool() { block + 1 } else { rng.usize(block + 1..count) };
        match rng.usize(0..20) {
            0 => Vec::new(),
            1..7 => vec![forward(rng)],
            7..12 => vec![block + 1, forward(rng)],
            12..14 => (0..rng.usize(3..5)).map(|_| forward(rng)).collect(),
            _ => vec![rng.usize(block.min(1)..=block).max(1), forward(rng)],
        }
    };
    (0..count).map(successors).collect()
}

/// By the definition: without a dominator, the block cannot be reached.
fn strict_dominators(shape: &[Vec<usize>], block: usize) -> Vec<usize> {
    let reached_without = |removed: usize| {
        let (mut seen, mut pending) = (BTreeSet::from([removed]), vec![0]);
        while let Some(next) = pending.pop() {
            if seen.insert(next) {
                pending.extend(&shape[next]);
            }
        }
        seen.contains(&block)
    };
    (0..block).filter(|&other| !reached_without(other)).collect()
}

struct Body<'g> {
    rng: &'g mut Rng,
    world: &'g World,
    index: usize,
    vars: Vec<Named>,
    /// The values that may be used here.
    values: Vec<Named>,
    /// Expressions to write again, so that there is something redundant.
    recent: Vec<Named>,
    lines: Vec<String>,
    names: usize,
}

impl Body<'_> {
    fn one_in(&mut self, odds: usize) -> bool {
        self.rng.usize(0..odds) == 0
    }

    fn pick<'a>(&mut self, words: &'a str) -> &'a str {
        self.rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
    }

    fn fresh(&mut self, ty: String) -> Named {
        self.names += 1;
        let stem = self.pick("v v v x0. ret %");
        named(format!("{stem}{}", self.names), ty)
    }

    fn function(mut self) -> String {
        let signature = &self.world.signatures[self.index];
        let mut params = Vec::new();
        for param in &signature.params {
            let is_var = self.one_in(3);
            params.push(format!("{}{}: {}", if is_var { "var " } else { "" }, param.name, param.ty));
            if is_var { &mut self.vars } else { &mut self.values }.push(param.clone());
        }
        self.prologue();
        self.blocks(&signature.results);
        let arrow = if signature.results.is_empty() { "" } else { " -> " };
        let (name, params, results) =
            (function_name(self.index), params.join(", "), signature.results.join(", "));
        let modifier = if self.index > 0 && self.one_in(6) { self.pick("export noinline") } else { "" };
        format!("{modifier} fn {name}({params}){arrow}{results} {{\n{}\n}}\n", self.lines.join("\n"))
    }

    fn prologue(&mut self) {
        self.lines.push(format!(
            "var gas = {}\nheap = alloc<i64>(4)\ncell = slot<i64>(1)\nstore(cell, 7)",
            self.rng.usize(0..7)
        ));
        self.lines.extend((self.index == 0).then(|| "print(call recur(gas, 1, 2))".into()));
        self.lines.extend((0..4).map(|offset| format!("store(ptradd(heap, {offset}), {offset})")));
        for index in 0..self.rng.usize(0..5) {
            let var = named(format!("x{index}"), self.world.any(self.rng));
            self.lines.push(format!("var {}: {}", var.name, var.ty));
            if !self.one_in(15) {
                let first = self.expression(&var.ty, 1);
                self.lines.push(format!("{} = {first}", var.name));
            }
            self.vars.push(var);
        }
    }

    fn blocks(&mut self, results: &[String]) {
        let shape = shape(self.rng);
        let mut params = vec![Vec::new()];
        for _ in 1..shape.len() {
            let types: Vec<String> =
                (0..self.rng.usize(0..5).saturating_sub(1)).map(|_| self.world.any(self.rng)).collect();
            params.push(types.into_iter().map(|ty| self.fresh(ty)).collect::<Vec<_>>());
        }
        let mut scopes: Vec<(Vec<Named>, Vec<Named>)> = Vec::new();
        for (block, successors) in shape.iter().enumerate() {
            if block > 0 {
                let list: Vec<String> =
                    params[block].iter().map(|param| format!("{}: {}", param.name, param.ty)).collect();
                self.lines.push(format!("b{block}({}):", list.join(", ")));
                (self.values, self.recent) =
                    scopes[*strict_dominators(&shape, block).last().unwrap()].clone();
                self.values.extend(params[block].clone());
            }
            if (self.index, block) == (0, 0) {
                self.loop_nest();
            }
            for _ in 0..self.rng.usize(0..11).saturating_sub(2) {
                self.statement();
            }
            self.terminator(block, successors, &params, results);
            scopes.push((self.values.clone(), self.recent.clone()));
        }
    }

    fn terminator(&mut self, block: usize, successors: &[usize], params: &[Vec<Named>], results: &[String]) {
        let edges: Vec<String> = (successors.iter())
            .map(|&to| {
                let args: Vec<String> = params[to].iter().map(|param| self.argument(&param.ty)).collect();
                format!("b{to}({})", args.join(", "))
            })
            .collect();
        let line = match *successors {
            [] => {
                let shown: Vec<String> = self
                    .vars
                    .iter()
                    .filter(|var| !self.world.is_object(&var.ty))
                    .take(2)
                    .map(|var| var.name.clone())
                    .collect();
                let values: Vec<String> = results.iter().map(|ty| self.expression(ty, 1)).collect();
                format!("print({})\nfree(heap)\nret {}", shown.join(", "), values.join(", "))
            }
            [_] => format!("{} {}", self.pick("jump jump fall"), edges[0]),
            [back, _] if back <= block => format!("gas = sub(gas, 1)\nbr gt(gas, 0), {}", edges.join(", ")),
            [_, _] => format!("br {}, {}", self.expression("bool", 2), edges.join(", ")),
            _ => {
                let arms: String =
                    edges.iter().enumerate().skip(1).map(|(arm, edge)| format!(", {arm}: {edge}")).collect();
                format!("switch {}, {}{arms}", self.expression("i64", 1), edges[0])
            }
        };
        self.lines.push(line);
    }

    fn argument(&mut self, ty: &str) -> String {
        let depth = usize::from(self.one_in(4));
        if self.one_in(80) { "undef".into() } else { self.expression(ty, depth) }
    }

    fn statement(&mut self) {
        let ty = self.world.any(self.rng);
        let line = match self.rng.usize(0..26) {
            _ if self.world.has_control && self.one_in(6) => self.control_statement(),
            16.. if let Some(line) = self.object_statement() => line,
            0..5 => {
                let (source, value) = (self.expression(&ty, 2), self.fresh(ty));
                self.values.push(value.clone());
                format!("{} = {source}", value.name)
            }
            5..9 if let Some(var) = self.rng.choice(&self.vars).cloned() => {
                format!("{} = {}", var.name, self.expression(&var.ty, 2))
            }
            9 => format!("store({}, {})", self.address(), self.expression("i64", 1)),
            10 | 11 if self.index + 1 < self.world.first_leaf => self.call(),
            12 if self.one_in(4) => "nop()".into(),
            _ => {
                let (ty, latest) =
                    (scalar(self.rng), self.values.last().filter(|value| !self.world.is_object(&value.ty)));
                let latest = latest.map_or(String::new(), |value| format!(", {}", value.name));
                format!("print({}{latest})", self.expression(&ty, 2))
            }
        };
        self.lines.push(line);
    }

    fn call(&mut self) -> String {
        let callee = self.rng.usize(self.index + 1..self.world.signatures.len());
        let signature = &self.world.signatures[callee];
        let args: Vec<String> = signature.params.iter().map(|param| self.expression(&param.ty, 1)).collect();
        let call = format!("call {}({})", function_name(callee), args.join(", "));
        if self.world.has_control && (self.index == 0 || self.one_in(3)) {
            return self.tried(&call, signature.results == ["i64"]);
        }
        if signature.results.is_empty() || self.one_in(5) {
            return call;
        }
        let mut results = Vec::new();
        for ty in &signature.results {
            let var = self.vars.iter().find(|var| var.ty == *ty).filter(|_| self.rng.bool()).cloned();
            let result = var.unwrap_or_else(|| self.fresh(ty.clone()));
            results.push(result.name.clone());
            self.values.push(result);
        }
        format!("{} = {call}", results.join(", "))
    }

    /// It counts `n` down, and hands `step` on. The φs of its loop take turns.
    fn recursive_function(&mut self) -> String {
        let call = format!("call recur(sub(n, 1), {}, step)", self.pick("x n add(x,step)"));
        let result = match self.pick("id id add mul xor and sub") {
            "id" => call,
            op => format!("{op}({}, {call})", self.pick("x n step")),
        };
        format!(
            "fn recur(n: i64, x: i64, step: i64) -> i64 {{\njump turn(0, 1)\n\
             turn(a: i64, b: i64):\nprint(a)\nbr lt(a, n), turn(b, add(a, b)), test\n\
             test:\nbr and(gt(n, 0), {}(x, 9)), more, exit({})\n\
             more:\n{}({result})\nexit(result: i64):\nret result\n}}\n",
            self.pick("lt ne"),
            self.pick("x 1 step"),
            if self.one_in(3) { "jump exit" } else { "ret id" },
        )
    }

    fn address(&mut self) -> String {
        match self.rng.usize(0..12) {
            0 => format!("select({}, cell, heap)", self.expression("bool", 0)),
            1..6 => "cell".into(),
            _ => format!("ptradd(heap, and({}, 3))", self.expression("i64", 0)),
        }
    }

    fn literal(&mut self, ty: &str) -> String {
        match ty {
            _ if let Some(object) = self.construction(ty, None) => object,
            "bool" => self.pick("true false").into(),
            "char" => self.pick(r"'a' 'b' '\n' '`' '\'' '#' 'é'").into(),
            "f64" => self.pick("0.0 -0.0 1.0 2.5 -1e300 1e-12 inf -inf nan").into(),
            "f32" => self.pick("0.0f32 1f32 0.1f32 -3e38f32 nan<f32> -inf<f32>").into(),
            "i64" => self.pick("0 0 1 1 2 3 -1 7 64 9223372036854775807 -9223372036854775808").into(),
            _ => format!("{}{ty}", self.pick("0 1 2 -1 127 -128")),
        }
    }

    fn of_type(&mut self, candidates: &[Named], ty: &str) -> Option<String> {
        let fitting: Vec<&Named> = candidates.iter().filter(|candidate| candidate.ty == ty).collect();
        self.rng.choice(fitting).map(|chosen| chosen.name.clone())
    }

    fn named_of_type(&mut self, ty: &str) -> Option<String> {
        self.of_type(&[&self.vars[..], &self.values[..]].concat(), ty)
    }

    fn expression(&mut self, ty: &str, depth: usize) -> String {
        if depth == 0 || self.one_in(4) {
            return (!self.one_in(4))
                .then(|| self.named_of_type(ty))
                .flatten()
                .unwrap_or_else(|| self.literal(ty));
        }
        let recent = if self.one_in(4) { self.recent.clone() } else { Vec::new() };
        self.of_type(&recent, ty).unwrap_or_else(|| {
            let text = self.operation(ty, depth - 1);
            self.recent.push(named(&text, ty));
            text
        })
    }

    fn operation(&mut self, ty: &str, depth: usize) -> String {
        let extracted = self.one_in(3).then(|| self.extraction(ty)).flatten();
        if let Some(text) =
            extracted.or_else(|| (!self.one_in(6)).then(|| self.construction(ty, Some(depth))).flatten())
        {
            return text;
        }
        let (a, b) = (self.expression(ty, depth), self.expression(ty, depth));
        let other = scalar(self.rng);
        let is_number = |ty: &str| ty.starts_with(['i', 'f']);
        match (ty, self.rng.usize(0..16)) {
            (_, 0) => format!("select({}, {a}, {b})", self.expression("bool", depth)),
            (_, 1) => format!("{}({a})", self.pick("id set get")),
            _ if self.world.is_object(ty) => a,
            ("char", _) => format!("cast<char>(and({}, 127))", self.expression("i64", depth)),
            (_, 2) => format!("cast<{ty}>({})", self.expression(&other, depth)),
            (_, 3) if is_number(ty) && is_number(&other) => {
                format!("ucast<{ty}>({})", self.expression(&other, depth))
            }
            ("i64", 4) => format!("bitcast<i64>({})", self.expression("f64", depth)),
            ("f64", 4) => format!("bitcast<f64>({})", self.expression("i64", depth)),
            ("i64", 10) if self.one_in(2) => format!("call recur(and({a}, 3), {b}, 2)"),
            ("i64", 9) => format!("call tiny({a}, {b})"),
            ("i64", 5) => format!("load({})", self.address()),
            ("bool", 3..6) => format!("{}({a}, {b})", self.pick("and or xor")),
            ("bool", 6) => format!("not({a})"),
            ("bool", _) => {
                let op = self.pick(if other.starts_with('i') {
                    "eq ne lt le gt ge ult ule ugt uge"
                } else {
                    "eq ne lt le gt ge"
                });
                format!("{op}({}, {})", self.expression(&other, depth), self.expression(&other, depth))
            }
            (_, 6) => format!("neg({a})"),
            ("f32" | "f64", _) => format!("{}({a}, {b})", self.pick("add sub mul div rem")),
            (_, 7) if self.one_in(8) => format!("div({a}, {b})"),
            (_, 7) => format!("{}({a}, or({b}, 1))", self.pick("div rem udiv urem")),
            (_, 8) => format!("not({a})"),
            _ => format!("{}({a}, {b})", self.pick("add add sub mul and or xor shl shr ushr")),
        }
    }
}
