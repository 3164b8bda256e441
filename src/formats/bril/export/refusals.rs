//! What Bril cannot express.

use std::iter::successors;

use rustc_hash::FxHashSet;

use super::lower::can_lower;
use crate::formats::bril::opcodes::{opcode_for, scalar_name};
use crate::ir::*;

/// Each construct once, at its first place.
pub fn refusals(module: &Module) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    let in_function = |id: Func| {
        let func = &module[id];
        let in_body =
            func.all_insts().filter_map(move |inst| Some((func[inst].span, in_inst(module, func, inst)?)));
        in_signature(module, id).map(|lack| (func.span, lack)).into_iter().chain(in_body)
    };
    let found = module.funcs().flat_map(in_function).filter(|(_, lack)| seen.insert(lack.clone()));
    let refusal = |(span, (construct, help)): (Span, Lack)| {
        Diagnostic::unsupported(span, format!("Bril cannot express {construct}"))
            .maybe_help(help.map(Into::into))
    };
    found.take(Diagnostic::MOST).map(refusal).collect()
}

/// The construct, and a way round it.
type Lack = (String, Option<&'static str>);

const INLINE: Option<&str> = Some("the pass `inline` may remove it");

fn in_signature(module: &Module, id: Func) -> Option<Lack> {
    let (func, name) = (&module[id], module.func_name(id));
    match func.results.len() {
        _ if func.is_global() => Some((format!("the global `{name}`"), INLINE)),
        1.. if name == "main" => Some(("a `main` that returns a value".into(), Some("print the value"))),
        2.. => Some((format!("`{name}`, a function with several results"), INLINE)),
        _ => func.param_types().chain(func.results.iter().copied()).find_map(|ty| in_type(module, ty)),
    }
}

fn in_inst(module: &Module, func: &Function, inst: Inst) -> Option<Lack> {
    let data = &func[inst];
    let operands = data.operands().map(|(_, operand)| func.type_of(operand));
    let mut types = operands.chain(data.results.iter().map(|&result| func[result].ty));
    let shown = |ty| module.types.show(ty);
    let construct = match data.op {
        Op::Call(callee) if module[callee].linkage == Linkage::Extern => {
            format!("a call of the extern `{}`", module.func_name(callee))
        }
        Op::Global(global) | Op::SetGlobal(global) => {
            return Some((format!("the global `{}`", module.func_name(global)), INLINE));
        }
        Op::Slot => return Some(("a stack slot".into(), Some("the pass `ssa` may remove it"))),
        Op::Raise | Op::Try(_) => format!("exceptions, such as this `{}`", data.op.name()),
        op if op.is_effect() => format!("effect handlers, such as this `{}`", op.name()),
        _ if let Some(lack) = types.find_map(|ty| in_type(module, ty)) => return Some(lack),
        _ if opcode_for(func, data).is_some() || can_lower(func, data) => return None,
        op if op.takes_type() && !data.args.is_empty() => {
            let (from, to) = (shown(func.type_of(data.args[0])), shown(func[data.results[0]].ty));
            format!("a `{}` from `{from}` to `{to}`", op.name())
        }
        op if op.is_scalar() => format!("`{}` on `{}`", op.name(), shown(func.type_of(data.args[0]))),
        op => format!("`{}`", op.name()),
    };
    Some((construct, None))
}

fn in_type(module: &Module, ty: Type) -> Option<Lack> {
    let innermost = successors(Some(ty), |&ty| module.types.pointee(ty)).last()?;
    let help = Some("Bril has `i64`, `f64`, `bool`, `char` and pointers to them");
    scalar_name(innermost).is_none().then(|| (format!("the type `{}`", module.types.show(ty)), help))
}
