//! Builds `main` from the blocks. What a path may read before assigning it becomes a parameter, an array becomes
//! a global, and a function that is called becomes an extern.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::blocks::{BasicBlock, Graph};
use super::names::{Typed, wider};
use super::{Action, Expr, Form, Statement, Word};
use crate::analysis::Cfg;
use crate::analysis::dataflow::Liveness;
use crate::formats::build::{FunctionBuilder, ModuleBuilder, PhiRules};
use crate::formats::lexer::Parsed;
use crate::ir::{self, *};
use crate::words::{count, natural_key};

const ARRAY_LENGTH: i64 = 10_000;

struct Lowering<'m, 'f> {
    build: FunctionBuilder<'m>,
    typed: &'f Typed<'f>,
    /// Of the statement.
    span: Span,
    /// The `param`s that no call has taken yet.
    params: Vec<(Operand, Span)>,
    reassigned: FxHashSet<Value>,
    arrays: IndexMap<&'f str, Span>,
    /// With the types of the arguments of their first call.
    callees: IndexMap<&'f str, (Vec<Type>, Span)>,
}

pub fn module(text: &str, graph: &Graph, typed: &Typed) -> Result<Module, Vec<Diagnostic>> {
    let mut owner = ModuleBuilder::default();
    let statements = graph.blocks.iter().flat_map(|block| &block.statements);
    let build = FunctionBuilder::new(&mut owner, "main", Span::default());
    let (span, params, reassigned, arrays, callees) = Default::default();
    let mut lowering = Lowering { build, typed, span, params, reassigned, arrays, callees };
    for returning in statements.filter(|statement| matches!(statement.action, Action::Return)) {
        let results = &mut lowering.build.func.results;
        results.resize(results.len().max(returning.exprs.len()), Type::BOOL);
        results.iter_mut().zip(&returning.exprs).for_each(|(ty, expr)| *ty = wider(*ty, typed.of(expr)));
    }
    lowering.body(text, graph);
    let Lowering { build, arrays, callees, .. } = lowering;
    build.finish();
    arrays.into_iter().for_each(|(name, span)| declare_array(&mut owner, name, typed.of_name(name), span));
    callees.into_iter().for_each(|(name, (params, span))| declare_extern(&mut owner, name, &params, span));
    owner.finish(|_, _| Vec::new())
}

/// The statement as typed, on one line and with nothing that would end a span of code.
fn quote(text: &str, statement: &Statement) -> Box<str> {
    let words = text[statement.span.range()].split(|next: char| next.is_whitespace() || next == '`');
    let words = statement.number.map(|number| number.text).into_iter().chain(words);
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").into()
}

fn declare_array(owner: &mut ModuleBuilder, name: &str, element: Type, span: Span) {
    let types = &mut owner.module.types;
    let row = types.intern(TypeData::row([element]));
    let ty = types.intern(TypeData::Array(row));
    let mut build = FunctionBuilder::new(owner, name, span);
    (build.func.role, build.func.results) = (Role::Global, vec![ty]);
    build.label("entry", span);
    let (array, args) = (build.anonymous(span), [Const::int(Type::I64, ARRAY_LENGTH), Const::zero(element)]);
    build.push(InstData::new(Op::Array, args.map(Operand::from), span).giving([array]));
    build.push(InstData::new(Op::Ret, [array.into()], span));
    build.finish();
}

fn declare_extern(owner: &mut ModuleBuilder, name: &str, params: &[Type], span: Span) {
    let mut build = FunctionBuilder::new(owner, name, span);
    (build.func.linkage, build.func.results) = (Linkage::Extern, vec![Type::I64]);
    for (number, &ty) in (1..).zip(params) {
        let data =
            ValueData { def: Def::Argument, ..ValueData::new(build.intern(&format!("x{number}")), ty, span) };
        let param = build.func.values.push(data);
        build.func.params.push(param);
    }
    build.finish();
}

impl<'f> Lowering<'_, 'f> {
    fn body(&mut self, text: &str, Graph { blocks, order }: &'f Graph) {
        let ids: Vec<Block> = blocks.iter().map(|block| self.build.block(&block.name, block.span)).collect();
        for (&block, own) in ids.iter().zip(blocks) {
            let quoted =
                |each: &&Statement| ir::Statement { block, span: each.span, text: quote(text, each) };
            self.build.owner.module.statements.extend(own.statements.iter().map(quoted));
        }
        let mut preds = vec![Vec::new(); blocks.len()];
        for &from in order {
            blocks[from].successors.iter().for_each(|&to| preds[to].push(ids[from]));
        }
        for &index in order {
            let block = &blocks[index];
            self.build.label(&block.name, block.span);
            preds[index].dedup();
            for statement in &block.statements {
                self.span = statement.span;
                if let Err(error) = self.statement(statement, &preds[index]) {
                    self.build.report(error);
                }
            }
            if let Err(error) = self.terminator(block, &ids) {
                self.build.report(error);
            }
        }
        if let Some(&(_, span)) = self.params.first() {
            self.build.report(Diagnostic::new(span, "no call takes this `param`"));
        }
        self.find_inputs();
    }

    fn find_inputs(&mut self) {
        let build = &mut self.build;
        let mut inputs: Vec<Value> =
            build.func.values.keys().filter(|&value| !build.is_defined(value)).collect();
        inputs.iter().for_each(|&input| build.func.values[input].def = Def::Argument);
        build.resolve(PhiRules::Exact);
        if build.is_sound() {
            build.choose_vars(std::mem::take(&mut self.reassigned));
            let func = &build.func;
            let liveness = Liveness::new(func, &Cfg::new(func));
            inputs.extend(liveness.live_in(func.entry()).filter(|&value| func.is_var(value)));
            let mut named: Vec<_> =
                inputs.into_iter().map(|input| (build.show(func[input].name), input)).collect();
            named.sort_by(|a, b| natural_key(&a.0).cmp(&natural_key(&b.0)));
            build.func.params = named.into_iter().map(|(_, input)| input).collect();
        }
    }

    fn statement(&mut self, statement: &'f Statement, preds: &[Block]) -> Parsed<()> {
        let exprs = &statement.exprs;
        match statement.action {
            Action::Assign => {
                return exprs.chunks(2).try_for_each(|pair| self.assign(&pair[0], &pair[1], preds));
            }
            Action::Evaluate => {
                let call = self.operation(&exprs[0])?;
                self.emit(call, &exprs[0]);
            }
            Action::Param => {
                let operand = self.operand(&exprs[0])?;
                self.params.push((operand, self.span));
            }
            Action::Print => {
                let args = self.operands(exprs, None)?;
                self.build.push(self.inst(Op::Print, args));
            }
            Action::Skip => _ = self.build.push(self.inst(Op::Nop, [])),
            Action::Return | Action::Test | Action::Jump(_) => {}
        }
        Ok(())
    }

    fn assign(&mut self, place: &'f Expr, value: &'f Expr, preds: &[Block]) -> Parsed<()> {
        let ty = self.typed.of(place);
        let Form::Name(name) = place.form else {
            let mut store = self.operation(place)?;
            store.args.push(self.operand_as(value, ty)?);
            self.build.push(InstData { op: Op::SetAt(0), ..store });
            return Ok(());
        };
        let var = self.variable(name);
        self.reassigned.extend(self.build.is_defined(var).then_some(var));
        if let Form::Phi = value.form {
            return self.phi(var, value, preds);
        }
        if self.params.iter().any(|param| param.0 == var.into()) {
            let saved = self.temporary(self.inst(Op::Copy, [var.into()]), ty);
            self.params.iter_mut().filter(|param| param.0 == var.into()).for_each(|param| param.0 = saved);
        }
        let is_leaf = matches!(value.form, Form::Literal(_) | Form::Name(_));
        if is_leaf || self.typed.of(value) != ty {
            let source = self.operand(value)?;
            let data = match self.literal_as(source, ty) {
                Some(same) => self.inst(Op::Copy, [same]),
                None => self.inst(Op::Cast, [source]),
            };
            self.build.push(data.giving([var]));
        } else {
            let data = self.operation(value)?;
            self.emit(data.giving([var]), value);
        }
        Ok(())
    }

    /// Its operands go with the predecessors in the order of the text.
    fn phi(&mut self, var: Value, phi: &'f Expr, preds: &[Block]) -> Parsed<()> {
        if phi.args.len() != preds.len() {
            let (operands, preds) = (count(phi.args.len(), "operand"), count(preds.len(), "predecessor"));
            return Err(Diagnostic::new(
                self.span,
                format!("this φ has {operands}, but its block has {preds}"),
            ));
        }
        if !phi.args.iter().all(|arg| matches!(arg.form, Form::Name(_) | Form::Literal(_))) {
            return Err(Diagnostic::new(self.span, "a φ takes only variables and numbers"));
        }
        let operands = self.operands(&phi.args, Some(self.build.func[var].ty))?;
        self.build.phi(var, preds.iter().copied().zip(operands).collect(), self.span)
    }

    fn terminator(&mut self, block: &'f BasicBlock, ids: &[Block]) -> Parsed<()> {
        let last = block.last_jump();
        let exprs = last.map_or(&[][..], |last| &last.exprs);
        self.span = last.map(|last| last.span).or(block.listed_at).unwrap_or_default();
        let data = match (block.successors.len(), exprs) {
            (0, _) => {
                let results = self.build.func.results.clone();
                let result = |(index, &ty)| match exprs.get(index) {
                    Some(expr) => self.operand_as(expr, ty),
                    None => Ok(Const::zero(ty).into()),
                };
                let args: Vec<Operand> = results.iter().enumerate().map(result).collect::<Parsed<_>>()?;
                self.inst(if last.is_none() && args.is_empty() { Op::End } else { Op::Ret }, args)
            }
            (1, _) => self.inst(if last.is_some() { Op::Jump } else { Op::Fall }, []),
            (2, _) => {
                let test = match exprs {
                    [test] => self.operand(test)?,
                    _ => self.temporary(self.inst(Op::Either, []), Type::BOOL),
                };
                self.inst(Op::Br, [test])
            }
            (ways, _) => {
                let arms = (1..ways).map(|arm| Const::int(Type::I64, arm as i64).into());
                let tested = self.temporary(self.inst(Op::Unknown, []), Type::I64);
                self.inst(Op::Switch, [tested].into_iter().chain(arms))
            }
        };
        self.build.push(data.going(block.successors.iter().map(|&to| Edge::bare(ids[to]))));
        Ok(())
    }
}

/// Expressions.
impl<'f> Lowering<'_, 'f> {
    fn inst(&self, op: Op, args: impl IntoIterator<Item = Operand>) -> InstData {
        InstData::new(op, args, self.span)
    }

    fn variable(&mut self, name: Word) -> Value {
        let value = self.build.value(name.text, name.span);
        self.build.func.values[value].ty = self.typed.of_name(name.text);
        value
    }

    fn anonymous(&mut self, ty: Type) -> Value {
        let value = self.build.anonymous(self.span);
        self.build.func.values[value].ty = ty;
        value
    }

    fn temporary(&mut self, data: InstData, ty: Type) -> Operand {
        let value = self.anonymous(ty);
        self.build.push(data.giving([value]));
        value.into()
    }

    /// Adds the last instruction of an expression.
    fn emit(&mut self, data: InstData, expr: &Expr) {
        let inst = self.build.push(data);
        if let Form::Call(callee) | Form::CallWithParams(callee, _) = expr.form {
            self.build.link(inst, callee.text, callee.span);
        }
    }

    fn operand(&mut self, expr: &'f Expr) -> Parsed<Operand> {
        Ok(match expr.form {
            Form::Literal(constant) => constant.into(),
            Form::Name(name) => self.variable(name).into(),
            Form::Truth if self.typed.of(&expr.args[0]) == Type::BOOL => self.operand(&expr.args[0])?,
            _ => {
                let (data, value) = (self.operation(expr)?, self.anonymous(self.typed.of(expr)));
                self.emit(data.giving([value]), expr);
                value.into()
            }
        })
    }

    /// The operand with this type, if that takes no instruction.
    fn literal_as(&self, operand: Operand, ty: Type) -> Option<Operand> {
        let converted = || Op::Cast.apply(&[operand.constant()?], ty).ok().map(Operand::from);
        if self.build.func.type_of(operand) == ty { Some(operand) } else { converted() }
    }

    fn operand_as(&mut self, expr: &'f Expr, ty: Type) -> Parsed<Operand> {
        let operand = self.operand(expr)?;
        Ok(self.literal_as(operand, ty).unwrap_or_else(|| self.temporary(self.inst(Op::Cast, [operand]), ty)))
    }

    fn operands(&mut self, exprs: &'f [Expr], ty: Option<Type>) -> Parsed<Vec<Operand>> {
        exprs.iter().map(|expr| self.operand_as(expr, ty.unwrap_or_else(|| self.typed.of(expr)))).collect()
    }

    /// Adds what the operands need, and returns the expression's own instruction, which has no result yet.
    fn operation(&mut self, expr: &'f Expr) -> Parsed<InstData> {
        let (op, args) = match expr.form {
            Form::Unknown => (Op::Unknown, Vec::new()),
            Form::Truth if matches!(expr.args[0].form, Form::Unknown) => (Op::Either, Vec::new()),
            Form::Truth => {
                let zero = Const::zero(self.typed.of(&expr.args[0]));
                (Op::Ne, vec![self.operand(&expr.args[0])?, zero.into()])
            }
            Form::Operation(op) => (op, self.operands(&expr.args, Some(self.typed.of_operands(expr)))?),
            Form::Element(name) => {
                self.arrays.entry(name.text).or_insert(name.span);
                let array = self.build.anonymous(self.span);
                let read =
                    self.build.push(self.inst(Op::Global(FunctionBuilder::unlinked()), []).giving([array]));
                self.build.link(read, name.text, name.span);
                (Op::At(0), vec![array.into(), self.operand_as(&expr.args[0], Type::I64)?])
            }
            Form::Call(callee) => {
                let args = self.operands(&expr.args, None)?;
                return Ok(self.call(callee, args));
            }
            Form::CallWithParams(callee, wanted) => {
                let given = self.params.len();
                let first = given.checked_sub(wanted.unwrap_or(given)).ok_or_else(|| {
                    Diagnostic::new(self.span, format!("this call follows only {}", count(given, "`param`")))
                })?;
                let args = self.params.drain(first..).map(|param| param.0).collect();
                return Ok(self.call(callee, args));
            }
            Form::Phi => {
                return Err(Diagnostic::new(self.span, "a φ must be all that is assigned to a variable"));
            }
            Form::Literal(_) | Form::Name(_) | Form::Address(_) => unreachable!("a leaf is an operand"),
        };
        Ok(self.inst(op, args))
    }

    fn call(&mut self, callee: Word<'f>, args: Vec<Operand>) -> InstData {
        let types = args.iter().map(|&arg| self.build.func.type_of(arg)).collect();
        self.callees.entry(callee.text).or_insert((types, callee.span));
        self.inst(Op::Call(FunctionBuilder::unlinked()), args)
    }
}
