//! Prints the IR so that reading it back gives the same program.
//!
//! An unnamed value nests in its user if it is used once and directly precedes it in evaluation order.

use std::fmt::{Display, Write};

use rustc_hash::FxHashSet;

use crate::analysis::{Cfg, Incoming};
use crate::formats::NESTING_LIMIT;
use crate::ir::*;

/// What a line shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Signature,
    Var(Value),
    Label(Block),
    Phi(Value),
    /// The instruction, and those nested in it.
    Inst(Inst),
    Close,
}

impl Origin {
    pub fn indent(self) -> &'static str {
        if matches!(self, Origin::Var(_) | Origin::Phi(_) | Origin::Inst(_)) { "  " } else { "" }
    }
}

pub fn print(module: &Module, phi: bool) -> String {
    let mut text = String::new();
    for func in module.funcs() {
        if !text.is_empty() {
            text.push('\n');
        }
        Printer::new(module, func).lines(phi, |origin, line| text.extend([origin.indent(), line, "\n"]));
    }
    text
}

pub struct Printer<'m> {
    module: &'m Module,
    func: &'m Function,
    /// Present when block parameters print as φ-functions.
    cfg: Option<Cfg>,
    nested: FxHashSet<Value>,
    line: String,
}

impl<'m> Printer<'m> {
    pub fn new(module: &'m Module, func: Func) -> Self {
        Self { module, func: &module[func], cfg: None, nested: FxHashSet::default(), line: String::new() }
    }

    /// Gives each line, without its indent.
    pub fn lines(mut self, phi: bool, mut emit: impl FnMut(Origin, &str)) {
        let func = self.func;
        self.cfg = phi.then(|| Cfg::new(func));
        let params: FxHashSet<Value> = func.params.iter().copied().collect();
        let mut origins = vec![Origin::Signature];
        origins.extend(func.vars().filter(|var| !params.contains(var)).map(Origin::Var));
        for block in func.blocks() {
            origins.push(Origin::Label(block));
            if self.phi_edges(block).is_some() {
                origins.extend(func[block].params.iter().copied().map(Origin::Phi));
            }
            let first_root = origins.len();
            let mut next_root = func.last_inst(block);
            while let Some(root) = next_root {
                origins.push(Origin::Inst(root));
                next_root = self.nest(root, 0);
            }
            origins[first_root..].reverse();
        }
        for origin in origins.into_iter().chain([Origin::Close]) {
            self.line.clear();
            self.write_line(origin);
            emit(origin, &self.line);
        }
    }

    /// One instruction as its line reads. An unnamed result that has one user is left out.
    pub fn instruction(mut self, inst: Inst) -> String {
        if self.func.block_of(inst).is_some() {
            self.nest(inst, 0);
        }
        match self.func[inst].result().filter(|&result| self.can_nest(result)) {
            Some(_) => self.expression(inst),
            None => self.write_line(Origin::Inst(inst)),
        }
        self.line
    }

    /// An operand by its name, or as its expression if it has no name in the text.
    pub fn mention(mut self, operand: Operand) -> String {
        let unnamed = operand.value().filter(|&value| self.can_nest(value));
        if let Some(inst) = unnamed.and_then(|value| self.func.defining_inst(value)) {
            return self.instruction(inst);
        }
        self.operand(operand, true);
        self.line
    }

    fn can_nest(&self, value: Value) -> bool {
        self.func[value].anonymous && self.func[value].reads == 1
    }

    /// Nests what it can in `user`, and returns the last earlier instruction that it did not take.
    fn nest(&mut self, user: Inst, depth: usize) -> Option<Inst> {
        let func = self.func;
        let mut before = func.prev_inst(user);
        for (slot, operand) in func[user].operands().rev() {
            let in_phi =
                slot.edge.is_some_and(|edge| self.phi_edges(func[user].edges[edge as usize].to).is_some());
            if let Some((value, inst)) = operand.value().zip(before)
                && func[inst].result() == Some(value)
                && self.can_nest(value)
                && !in_phi
                && depth < NESTING_LIMIT
            {
                self.nested.insert(value);
                before = self.nest(inst, depth + 1);
            }
        }
        before
    }

    /// The edges into a block that prints with φ-functions. Two edges from one block have no such form.
    fn phi_edges(&self, block: Block) -> Option<&[Incoming]> {
        self.cfg.as_ref().filter(|cfg| !cfg.has_parallel_edges(block)).map(|cfg| cfg.incoming(block))
    }

    fn put(&mut self, text: impl Display) {
        write!(self.line, "{text}").expect("a String takes any text");
    }

    fn name(&mut self, name: Name) {
        self.put(self.module.names.show(name));
    }

    fn ty(&mut self, ty: Type) {
        self.put(self.module.types.show(ty));
    }

    fn each<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.line.push_str(", ");
            }
            write(self, item);
        }
    }

    fn bracketed<T>(&mut self, items: impl IntoIterator<Item = T>, write: impl FnMut(&mut Self, T)) {
        self.line.push('(');
        self.each(items, write);
        self.line.push(')');
    }

    fn binding(&mut self, value: Value) {
        if self.func.is_var(value) {
            self.line.push_str("var ");
        }
        self.name(self.func[value].name);
        self.line.push_str(": ");
        self.ty(self.func[value].ty);
    }

    fn write_line(&mut self, origin: Origin) {
        let func = self.func;
        match origin {
            Origin::Signature => {
                self.line.push_str("fn ");
                self.name(func.name);
                self.bracketed(func.params.iter().copied(), Self::binding);
                self.line.push_str(if func.results.is_empty() { "" } else { " -> " });
                self.each(func.results.iter().copied(), Self::ty);
                self.line.push_str(" {");
            }
            Origin::Var(var) => self.binding(var),
            Origin::Label(block) => {
                self.name(func[block].name);
                if !func[block].params.is_empty() && self.phi_edges(block).is_none() {
                    self.bracketed(func[block].params.iter().copied(), Self::binding);
                }
                self.line.push(':');
            }
            Origin::Phi(param) => self.phi(param),
            Origin::Inst(inst) if func[inst].op.is_terminator() => self.terminator(inst),
            Origin::Inst(inst) => {
                self.each(&func[inst].results, |printer, &result| printer.name(func[result].name));
                self.line.push_str(if func[inst].results.is_empty() { "" } else { " = " });
                let is_nested = |arg: Operand| arg.value().is_some_and(|value| self.nested.contains(&value));
                match func[inst].op {
                    Op::Copy if !is_nested(func[inst].args[0]) => self.operand_in(inst, Slot::arg(0)),
                    _ => self.expression(inst),
                }
            }
            Origin::Close => self.line.push('}'),
        }
    }

    fn phi(&mut self, param: Value) {
        let func = self.func;
        let (block, index) = func.param_place(param);
        match func[param].ty {
            Type::I64 => self.name(func[param].name),
            _ => self.binding(param),
        }
        self.line.push_str(" = φ");
        let edges = self.phi_edges(block).unwrap_or_default().to_vec();
        self.bracketed(edges, |printer, edge| {
            printer.name(func[edge.from].name);
            printer.line.push_str(": ");
            printer.operand(edge.args(func)[index], true);
        });
    }

    fn terminator(&mut self, inst: Inst) {
        let (func, data) = (self.func, &self.func[inst]);
        self.line.push_str(func.effective_op(inst).name());
        if !data.args.is_empty() || !data.edges.is_empty() {
            self.line.push(' ');
        }
        if data.edges.is_empty() {
            return self
                .each((0..data.args.len()).map(Slot::arg), |printer, slot| printer.operand_in(inst, slot));
        }
        self.each(data.edges.iter().enumerate(), |printer, (index, edge)| {
            if index < data.args.len() {
                printer.operand_in(inst, Slot::arg(index));
                printer.line.push_str(if index == 0 { ", " } else { ": " });
            }
            printer.name(func[edge.to].name);
            if !edge.args.is_empty() && printer.phi_edges(edge.to).is_none() {
                let slots = (0..edge.args.len()).map(|arg| Slot::on_edge(index, arg));
                printer.bracketed(slots, |printer, slot| printer.operand_in(inst, slot));
            }
        });
    }

    fn expression(&mut self, inst: Inst) {
        let data = &self.func[inst];
        self.line.push_str(data.op.name());
        if let Op::Call(callee) = data.op {
            self.line.push(' ');
            self.name(self.module[callee].name);
        }
        if data.op.takes_type() {
            let (types, ty) = (&self.module.types, self.func[data.results[0]].ty);
            self.put(format_args!("<{}>", types.show(types.pointee(ty).unwrap_or(ty))));
        }
        self.bracketed((0..data.args.len()).map(Slot::arg), |printer, slot| printer.operand_in(inst, slot));
    }

    fn operand_in(&mut self, inst: Inst, slot: Slot) {
        let data = &self.func[inst];
        let operand = data.operand(slot);
        let implied = operand.value().is_some() || self.module.demanded_type(self.func, data, slot).is_some();
        self.operand(operand, implied);
    }

    /// `implied` says that the reader will know the operand's type from its place.
    fn operand(&mut self, operand: Operand, implied: bool) {
        match operand {
            Operand::Value(value) => {
                match self.func.defining_inst(value).filter(|_| self.nested.contains(&value)) {
                    Some(inst) => self.expression(inst),
                    None => self.name(self.func[value].name),
                }
            }
            Operand::Undef(_) if implied => self.line.push_str("undef"),
            Operand::Undef(ty) => self.put(format_args!("undef<{}>", self.module.types.show(ty))),
            Operand::Const(constant) => {
                self.put(constant);
                match constant.ty {
                    _ if implied => {}
                    Type::F32 if !f64::from_bits(constant.bits).is_finite() => self.line.push_str("<f32>"),
                    Type::I8 | Type::I16 | Type::I32 | Type::F32 => self.ty(constant.ty),
                    _ => {}
                }
            }
        }
    }
}
