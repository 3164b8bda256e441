//! Spells one program in our IR or in Bril, and counts its instructions.

use passwalk::formats::Format;

/// Operands are text: a nested expression in our IR, and in Bril the name of a temporary.
pub struct Writer {
    bril: bool,
    pub instructions: usize,
    pub text: String,
    names: usize,
    vars: String,
    body: String,
}

impl Writer {
    pub fn new(format: Format) -> Self {
        let (text, vars, body) = Default::default();
        Self { bril: format == Format::Bril, instructions: 0, text, names: 0, vars, body }
    }

    pub fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub fn var(&mut self, stem: &str, initial: &str) -> String {
        let var = self.fresh(stem);
        self.vars += &format!("  var {var}: i64\n");
        self.assign(&var, initial);
        var
    }

    pub fn assign(&mut self, name: &str, operand: &str) {
        // An assignment of a nested expression is that expression's own instruction.
        self.instructions -= usize::from(operand.ends_with(')'));
        self.line(format!("{name} = {operand}"), format!("{name}: int = id {operand}"));
    }

    pub fn number(&mut self, number: i64) -> String {
        if self.bril {
            self.expression(String::new(), format!("int = const {number}"))
        } else {
            number.to_string()
        }
    }

    pub fn binary(&mut self, op: &str, left: &str, right: &str) -> String {
        let ty = if matches!(op, "eq" | "lt" | "gt") { "bool" } else { "int" };
        self.expression(format!("{op}({left}, {right})"), format!("{ty} = {op} {left} {right}"))
    }

    pub fn call(&mut self, callee: &str, arg: &str) -> String {
        self.expression(format!("call {callee}({arg})"), format!("int = call @{callee} {arg}"))
    }

    pub fn print(&mut self, operand: &str) {
        self.line(format!("print({operand})"), format!("print {operand}"));
    }

    pub fn jump(&mut self, target: &str) {
        self.line(format!("jump {target}"), format!("jmp .{target}"));
    }

    pub fn branch(&mut self, test: &str, yes: &str, no: &str) {
        self.line(format!("br {test}, {yes}, {no}"), format!("br {test} .{yes} .{no}"));
    }

    pub fn label(&mut self, name: &str) {
        self.body += &format!("{}{name}:\n", if self.bril { "." } else { "" });
    }

    /// Makes a function, with the parameter `n`, of what was written since the last one.
    pub fn finish_function(&mut self, name: &str, result: &str) {
        self.line(format!("ret {result}"), format!("ret {result}"));
        let (vars, body) = (std::mem::take(&mut self.vars), std::mem::take(&mut self.body));
        self.text += &match self.bril {
            true => format!("@{name}(n: int): int {{\n{body}}}\n"),
            false => format!("fn {name}(n: i64) -> i64 {{\n{vars}entry:\n{body}}}\n"),
        };
        self.names = 0;
    }

    fn expression(&mut self, ir: String, bril: String) -> String {
        self.instructions += 1;
        if !self.bril {
            return ir;
        }
        let name = self.fresh("t");
        self.body += &format!("  {name}: {bril};\n");
        name
    }

    fn line(&mut self, ir: String, bril: String) {
        self.instructions += 1;
        self.body += &if self.bril { format!("  {bril};\n") } else { format!("  {ir}\n") };
    }
}
