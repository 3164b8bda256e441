//! Type inference. Types flow from operands to results and along edges, in any order of blocks.
//! Only where that leaves a value open does a literal decide: `f64` if it has a point, else `i64`.

use rustc_hash::FxHashMap;

use crate::formats::literals::settle;
use crate::ir::*;

/// One way for a value to learn its type.
#[derive(Clone, Copy)]
enum Source {
    Result { inst: Inst, index: usize },
    Argument(Operand),
}

pub fn infer_types(module: &mut Module, func: Func) -> Vec<Diagnostic> {
    let sources = sources(&module[func]);
    let mut inference = Inference { module, func, waiting: FxHashMap::default() };
    for &(value, source) in &sources {
        match inference.type_from(source) {
            Some(ty) => inference.learn(value, ty),
            None => inference.wait(value, source),
        }
    }
    for (literal, ty) in [(Type::FLOAT_LITERAL, Type::F64), (Type::INT_LITERAL, Type::I64)] {
        for &(value, source) in &sources {
            if inference.offers(source, literal) {
                inference.learn(value, ty);
            }
        }
    }
    // A parameter that only ever gets undef says nothing about its type.
    let body = &inference.module[func];
    let params: Vec<Value> = body.blocks().flat_map(|block| body[block].params.iter().copied()).collect();
    params.into_iter().for_each(|param| inference.learn(param, Type::I64));
    settle_literals(module, func)
}

fn sources(func: &Function) -> Vec<(Value, Source)> {
    let mut sources = Vec::new();
    for inst in func.all_insts() {
        let results = func[inst].results.iter().enumerate();
        let results = results.map(|(index, &result)| (result, Source::Result { inst, index }));
        let passed = func[inst].edges.iter().flat_map(|edge| func[edge.to].params.iter().zip(&edge.args));
        let passed = passed.map(|(&param, &arg)| (param, Source::Argument(arg)));
        sources.extend(results.chain(passed).filter(|&(value, _)| !func[value].ty.is_known()));
    }
    sources
}

struct Inference<'m> {
    module: &'m mut Module,
    func: Func,
    /// What to try again once a value's type is known.
    waiting: FxHashMap<Value, Vec<(Value, Source)>>,
}

impl Inference<'_> {
    fn type_from(&mut self, source: Source) -> Option<Type> {
        let func = &self.module[self.func];
        match source {
            Source::Result { inst, index } => {
                self.module.result_type(func, &func[inst], index).map(|ty| ty.intern(&mut self.module.types))
            }
            Source::Argument(arg) => Some(func.type_of(arg)).filter(|ty| ty.is_known()),
        }
    }

    fn offers(&self, source: Source, literal: Type) -> bool {
        let func = &self.module[self.func];
        match source {
            Source::Result { inst, .. } => {
                func[inst].uniform_args().iter().any(|&arg| func.type_of(arg) == literal)
            }
            Source::Argument(arg) => func.type_of(arg) == literal,
        }
    }

    fn wait(&mut self, value: Value, source: Source) {
        let operands = match &source {
            Source::Result { inst, .. } => &self.module[self.func][*inst].args[..],
            Source::Argument(arg) => std::slice::from_ref(arg),
        };
        for awaited in operands.iter().filter_map(|operand| operand.value()) {
            self.waiting.entry(awaited).or_default().push((value, source));
        }
    }

    fn learn(&mut self, value: Value, ty: Type) {
        let mut learnt = smallvec::SmallVec::<_, 1>::from([(value, ty)]);
        while let Some((value, ty)) = learnt.pop() {
            if self.module[self.func][value].ty.is_known() {
                continue;
            }
            self.module[self.func].values[value].ty = ty;
            for (waiter, source) in self.waiting.remove(&value).unwrap_or_default() {
                learnt.extend(self.type_from(source).map(|ty| (waiter, ty)));
            }
        }
    }
}

/// Gives each open literal the type that its place demands. Where it cannot have that, the verifier objects.
fn settle_literals(module: &mut Module, id: Func) -> Vec<Diagnostic> {
    let func = &module[id];
    let mut settled = Vec::new();
    let mut errors = Vec::new();
    for inst in func.all_insts() {
        let data = &func[inst];
        for (slot, operand) in data.operands() {
            if operand.value().is_some() || func.type_of(operand).is_known() {
                continue;
            }
            let result = module.type_from_result(func, data, slot);
            let siblings = || data.uniform_args().iter().map(|&arg| func.type_of(arg));
            let wanted = (module.demanded_type(func, data, slot).or(result).filter(|ty| ty.is_known()))
                .or_else(|| siblings().find(|ty| ty.is_known()))
                .or_else(|| siblings().any(|ty| ty == Type::FLOAT_LITERAL).then_some(Type::F64));
            let Operand::Const(open) = operand else {
                settled.extend(wanted.map(|ty| (inst, slot, Operand::Undef(ty))));
                continue;
            };
            let fitted = wanted.and_then(|ty| settle(open, ty));
            if let Some(ty) =
                wanted.filter(|ty| fitted.is_none() && ty.is_int() && open.ty == Type::INT_LITERAL)
            {
                errors.push(Diagnostic::new(
                    data.span,
                    format!("`{open}` does not fit `{}`", module.types.show(ty)),
                ));
            }
            let default =
                Const { ty: if open.ty == Type::INT_LITERAL { Type::I64 } else { Type::F64 }, ..open };
            settled.push((inst, slot, fitted.unwrap_or(default).into()));
        }
    }
    for (inst, slot, operand) in settled {
        module[id].replace_operand(inst, slot, operand);
    }
    errors
}
