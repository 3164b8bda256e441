//! Prints a function so that reading it back gives the same program.

mod bytes;

use std::fmt::{Display, Write};
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::analysis::{Cfg, Incoming};

use crate::ir::*;

/// What a line shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Data(Data),
    Alias(Type),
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

/// The declarations that these types need: datatypes, then aliases, each after those that it mentions.
pub fn declarations(types: &Types, mentioned: impl IntoIterator<Item = Type>) -> Vec<Origin> {
    let within = types.within(mentioned);
    let mut datatypes: Vec<Data> = within.iter().filter_map(|&ty| types.datatype(ty)).collect();
    datatypes.sort();
    let aliases = within.into_iter().filter(|&ty| types.has_alias(ty));
    datatypes.into_iter().map(Origin::Data).chain(aliases.map(Origin::Alias)).collect()
}

pub struct Printer<'m> {
    module: &'m Module,
    func: &'m Function,
    linkage: Linkage,
    /// Present when block parameters print as φ-functions.
    cfg: Option<Cfg>,
    nested: FxHashSet<Value>,
    /// Those whose names a reader would refuse without quotes.
    quoted: FxHashSet<Value>,
    line: String,
    /// Where the line shows each value, if anyone wants to know.
    places: Option<Vec<(Range<usize>, Value)>>,
}

impl<'m> Printer<'m> {
    pub fn new(module: &'m Module, func: Func) -> Self {
        let func = &module[func];
        Self {
            module,
            func,
            linkage: func.linkage,
            cfg: None,
            nested: FxHashSet::default(),
            quoted: FxHashSet::default(),
            line: String::new(),
            places: None,
        }
    }

    /// Prints it as another unit sees it.
    pub fn as_linked(self, linkage: Linkage) -> Self {
        Self { linkage, ..self }
    }

    /// Gives each line, without its indent.
    pub fn lines(self, phi: bool, mut emit: impl FnMut(Origin, &str)) {
        self.lines_with_places(phi, false, |origin, line, _| emit(origin, line));
    }

    /// If `wanted`, each line comes with the bytes that show each value: its name, or its nested operation's.
    pub fn lines_with_places(
        mut self,
        phi: bool,
        wanted: bool,
        mut emit: impl FnMut(Origin, &str, Vec<(Range<usize>, Value)>),
    ) {
        self.places = wanted.then(Vec::new);
        let func = self.func;
        if self.linkage == Linkage::Extern {
            self.signature();
            return emit(Origin::Signature, &self.line, Vec::new());
        }
        self.quoted = self.module.named_like_fields(func);
        self.cfg = phi.then(|| Cfg::new(func));
        let params: FxHashSet<Value> = func.params.iter().copied().collect();
        let mut origins = vec![Origin::Signature];
        origins.extend(func.vars().filter(|var| !params.contains(var)).map(Origin::Var));
        for block in func.blocks() {
            origins.push(Origin::Label(block));
            if self.phi_edges(block).is_some() {
                origins.extend(func[block].params.iter().copied().map(Origin::Phi));
            }
            let mut nested = std::mem::take(&mut self.nested);
            let roots = func.roots(block, |user, slot, value| {
                let target = slot.edge.map(|edge| func[user].edges[edge as usize].to);
                target.is_none_or(|target| self.phi_edges(target).is_none()) && nested.insert(value)
            });
            origins.extend(roots.into_iter().rev().map(Origin::Inst));
            self.nested = nested;
        }
        for origin in origins.into_iter().chain([Origin::Close]) {
            self.line.clear();
            self.write_line(origin);
            emit(origin, &self.line, self.places.as_mut().map(std::mem::take).unwrap_or_default());
        }
    }

    /// One instruction as its line reads. An unnamed result that has one user is left out.
    pub fn instruction(mut self, inst: Inst) -> String {
        if self.func.block_of(inst).is_some() {
            self.func.nest(inst, &mut |_, _, value| self.nested.insert(value));
        }
        match self.func[inst].result().filter(|&result| self.func.can_nest(result)) {
            Some(_) => self.expression(inst),
            None => self.write_line(Origin::Inst(inst)),
        }
        self.line
    }

    /// An instruction's operation and operands, without its results.
    pub fn computation(mut self, inst: Inst) -> String {
        self.func.nest(inst, &mut |_, _, value| self.nested.insert(value));
        self.expression(inst);
        self.line
    }

    /// An operand by its name, or as its expression if it has no name in the text.
    pub fn mention(mut self, operand: Operand) -> String {
        let unnamed = operand.value().filter(|&value| self.func.can_nest(value));
        if let Some(inst) = unnamed.and_then(|value| self.func.defining_inst(value)) {
            return self.instruction(inst);
        }
        self.operand(operand, true);
        self.line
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

    /// In quotes if a constructor or a literal has the same name.
    fn value(&mut self, value: Value) {
        let start = self.line.len();
        self.name(self.func[value].name);
        if self.quoted.contains(&value)
            || self.module.types.ctor_named(&self.line[start..]).is_some()
            // Another format may use the names that our reader declares by itself.
            || Types::RAISED_BY_RUNTIME.contains(&&self.line[start..])
            || &self.line[start..] == "null"
        {
            self.line.insert(start, '"');
            self.line.push('"');
        }
        self.places.iter_mut().for_each(|places| places.push((start..self.line.len(), value)));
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
        self.value(value);
        self.line.push_str(": ");
        self.types_with_regions(&[self.func[value].ty], Some(value));
    }

    /// Those of a parameter, or the results.
    fn types_with_regions(&mut self, types: &[Type], param: Option<Value>) {
        let (module, named) = (self.module, self.func.regions_of(param));
        let spell = |name: Name| format!("'{} ", module.names.show(name).to_string().trim_matches('"'));
        let mut regions = named.iter().map(|region| region.map(spell).unwrap_or_default());
        self.each(types, |printer, &ty| match named {
            [] => printer.ty(ty),
            _ => printer.put(module.types.spell_with_regions(ty, &mut regions)),
        });
    }

    fn write_line(&mut self, origin: Origin) {
        let func = self.func;
        match origin {
            Origin::Data(_) | Origin::Alias(_) => self.put(origin.declaration(&self.module.types)),
            Origin::Signature => {
                self.signature();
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
            Origin::Inst(inst) if func[inst].op.is_try() => self.tried_call(inst),
            Origin::Inst(inst) if func[inst].op.is_terminator() => self.terminator(inst),
            Origin::Inst(inst) => {
                self.each(&func[inst].results, |printer, &result| printer.value(result));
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

    fn signature(&mut self) {
        let func = self.func;
        if func.role == Role::Static {
            return self.static_item();
        }
        self.line.push_str(match self.linkage {
            Linkage::Private | Linkage::Root => "",
            Linkage::Export => "export ",
            Linkage::Summary => "summary ",
            Linkage::Extern if func.role == Role::Effect => "",
            Linkage::Extern => "extern ",
        });
        self.line.push_str(match func.role {
            Role::Function | Role::Static => "fn ",
            Role::NoInline => "noinline fn ",
            Role::Effect => "effect ",
            Role::Global => "global ",
            Role::MutableGlobal => "global var ",
        });
        self.name(func.name);
        if func.is_global() {
            self.line.push_str(": ");
        } else {
            let params = func.params.iter().copied().map(Some).chain(func.variadic.then_some(None));
            self.bracketed(params, |printer, param| match param {
                Some(param) => printer.binding(param),
                None => printer.line.push_str("..."),
            });
            self.line.push_str(if func.results.is_empty() { "" } else { " -> " });
        }
        self.types_with_regions(&func.results, None);
        self.promises();
    }

    fn phi(&mut self, param: Value) {
        let func = self.func;
        let (block, index) = func.param_place(param);
        match func[param].ty {
            Type::I64 => self.value(param),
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

    fn tried_call(&mut self, inst: Inst) {
        let (func, data) = (self.func, &self.func[inst]);
        self.each(data.returned().iter().copied(), Self::value);
        self.line.push_str(if data.returned().is_empty() { "" } else { " = " });
        self.expression(inst);
        self.line.push_str(", ");
        self.edge(inst, 0);
        self.line.push_str(", catch ");
        for &exception in
            data.results_on(1).iter().filter(|&&value| !func[value].anonymous || func[value].reads > 0)
        {
            self.value(exception);
            self.line.push_str(": ");
        }
        self.edge(inst, 1);
    }

    fn terminator(&mut self, inst: Inst) {
        let (func, data) = (self.func, &self.func[inst]);
        self.line.push_str(func.effective_op(inst).name());
        if !data.args.is_empty() || !data.edges.is_empty() {
            self.line.push(' ');
        }
        if data.op == Op::Case {
            self.operand_in(inst, Slot::arg(0));
            for index in 0..data.edges.len() {
                self.line.push_str(", ");
                match data.args.get(index + 1) {
                    Some(&pattern) => self.operand(pattern, true),
                    None => self.line.push_str("else"),
                }
                self.line.push_str(": ");
                self.edge(inst, index);
            }
            return;
        }
        if data.edges.is_empty() {
            return self
                .each((0..data.args.len()).map(Slot::arg), |printer, slot| printer.operand_in(inst, slot));
        }
        self.each(0..data.edges.len(), |printer, index| {
            if index < data.args.len() {
                printer.operand_in(inst, Slot::arg(index));
                printer.line.push_str(if index == 0 { ", " } else { ": " });
            }
            printer.edge(inst, index);
        });
    }

    fn edge(&mut self, inst: Inst, index: usize) {
        let edge = &self.func[inst].edges[index];
        self.name(self.func[edge.to].name);
        if !edge.args.is_empty() && self.phi_edges(edge.to).is_none() {
            let slots = (0..edge.args.len()).map(|arg| Slot::on_edge(index, arg));
            self.bracketed(slots, |printer, slot| printer.operand_in(inst, slot));
        }
    }

    fn expression(&mut self, inst: Inst) {
        let (module, data) = (self.module, &self.func[inst]);
        if data.op.path().is_some() {
            return self.place_operation(inst);
        }
        let ctor = data.op.ctor().map(|ctor| &*module.types.ctors[ctor].name);
        let op = data.op.inner();
        if op != data.op {
            self.line.extend([data.op.name(), " "]);
        }
        self.line.push_str(ctor.filter(|_| matches!(op, Op::Construct(_))).unwrap_or(op.name()));
        match op {
            Op::Offset | Op::CallPtr | Op::Opaque(_) => return self.byte_operands(inst),
            _ if let Some(ty) = op.byte_access() => self.put(format_args!("<{}>", module.types.show(ty))),
            Op::Global(global) => return self.name(module[global].name),
            Op::SetGlobal(global) => {
                self.put(format_args!("{} = ", module.names.show(module[global].name)));
                return self.operand_in(inst, Slot::arg(0));
            }
            _ if let Some(callee) = op.target() => {
                self.put(format_args!(" {}", module.names.show(module[callee].name)))
            }
            Op::Field(member) | Op::SetField(member) => match ctor {
                Some(ctor) => self.put(format_args!("<{ctor}, {}>", member.index())),
                None => self.put(format_args!("<{}>", member.index())),
            },
            Op::At(index) | Op::SetAt(index)
                if module.types.row(self.func.type_of(data.args[0])).is_some_and(|row| row.len() > 1) =>
            {
                self.put(format_args!("<{index}>"));
            }
            Op::ArrayOf(width @ 2..) | Op::VectorOf(width @ 2..) => self.put(format_args!("<{width}>")),
            _ => {}
        }
        if data.op.takes_type() {
            let (types, ty) = (&self.module.types, self.func[data.results[0]].ty);
            let ty = types.cell_content(ty).filter(|_| op.makes_cell()).unwrap_or(ty);
            self.put(format_args!(
                "<{}>",
                types.show(types.pointee(ty).filter(|_| op.info().typing == Typing::Allocate).unwrap_or(ty))
            ));
        }
        self.bracketed(0..data.args.len(), |printer, index| {
            if matches!(data.op, Op::Tuple(mutable) if mutable.unbounded_shr(index as u32) & 1 == 1) {
                printer.line.push_str("mut ");
            }
            printer.operand_in(inst, Slot::arg(index));
        });
    }

    fn place_operation(&mut self, inst: Inst) {
        let data = &self.func[inst];
        match data.op {
            Op::Assign(_) => {}
            Op::Share(_) => self.line.push('&'),
            op => self.line.extend([op.name(), " "]),
        }
        self.write_place(inst);
        if let Op::Assign(_) = data.op {
            self.line.push_str(" := ");
            self.operand_in(inst, Slot::arg(1));
        }
    }

    pub fn place(mut self, inst: Inst) -> String {
        self.write_place(inst);
        self.line
    }

    fn write_place(&mut self, inst: Inst) {
        let (data, start, places) = (&self.func[inst], self.line.len(), self.places.take());
        self.operand(data.args[0], false);
        let mut root = self.line.split_off(start);
        // Its own dots would read as fields.
        if data.args[0].value().is_some() && root.contains('.') && !root.starts_with('"') {
            root = format!("\"{root}\"");
        }
        self.put(self.module.spell_place(&root, self.module.types.projections(data.op)));
        let start = self.line.len() - self.line[start..].trim_start_matches(['*', '(']).len();
        self.places = places;
        for (places, value) in self.places.iter_mut().zip(data.args[0].value()) {
            places.push((start..start + root.len(), value));
        }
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
                    Some(inst) => {
                        let start = self.line.len();
                        self.expression(inst);
                        let head = || {
                            self.line[start..]
                                .find(['(', '<'])
                                .map_or(self.line.len(), |length| start + length)
                        };
                        self.places.iter_mut().for_each(|places| places.push((start..head(), value)));
                    }
                    None => self.value(value),
                }
            }
            Operand::Address(item, offset) => self.address(item, offset),
            Operand::Undef(_) if implied => self.line.push_str("undef"),
            Operand::Undef(ty) => self.put(format_args!("undef<{}>", self.module.types.show(ty))),
            Operand::Const(constant) => {
                self.put(self.module.types.show_const(constant));
                match constant.ty {
                    _ if implied => {}
                    Type::F32 if !f64::from_bits(constant.bits).is_finite() => self.line.push_str("<f32>"),
                    Type::I64 | Type::F64 | Type::BOOL => {}
                    ty if ty.is_storable() && constant != Const::NULL => self.ty(ty),
                    _ => {}
                }
            }
        }
    }
}
