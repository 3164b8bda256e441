//! Which bodies may be inlined: here, and through a summary in other units.

use std::collections::BTreeMap;

use super::globals;
use crate::analysis::CallGraph;
use crate::ir::*;

pub const DEFAULT_BUDGET: &str = "30";

#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    Extern,
    NoInline,
    Recursive,
    StackSlot,
    Cell,
    Variadic,
}

#[derive(Clone, Copy)]
pub struct Body {
    /// In instructions.
    pub size: usize,
    /// What rules it out under any policy.
    pub obstacle: Option<Obstacle>,
}

impl Body {
    pub fn new(module: &Module, calls: &CallGraph, id: Func) -> Self {
        let func = &module[id];
        let obstacles = [
            (func.linkage == Linkage::Extern, Obstacle::Extern),
            (func.role == Role::NoInline, Obstacle::NoInline),
            (
                func.all_insts().any(|inst| matches!(func[inst].op, Op::Slot | Op::Alloca)),
                Obstacle::StackSlot,
            ),
            (func.variadic, Obstacle::Variadic),
            (func.all_insts().any(|inst| func[inst].op == Op::Cell), Obstacle::Cell),
            (calls.is_recursive(id), Obstacle::Recursive),
        ];
        Self {
            size: func.all_insts().count(),
            obstacle: obstacles.into_iter().find_map(|(holds, why)| holds.then_some(why)),
        }
    }
}

/// Opa's rule: the body is one operation, field read, array literal or call, over names and literals.
/// A global counts as a name, except as an argument of a call.
pub fn why_not_tiny(func: &Function) -> Option<&'static str> {
    let is_name = |inst: &&InstData| matches!(inst.op, Op::Global(_));
    if func[func.terminator(func.entry())].op == Op::Raise {
        return Some("it raises");
    }
    if func.blocks().nth(1).is_some() {
        return Some("it has more than one block");
    }
    let mut work =
        func.all_insts().map(|inst| &func[inst]).filter(|inst| !is_name(inst) && !inst.op.is_terminator());
    let (only, None) = (work.next()?, work.next()) else { return Some("it has more than one operation") };
    match only.op {
        Op::Call(_) | Op::Apply => {
            let mut args = only.args.iter().skip((only.op == Op::Apply).into());
            args.any(|&arg| func.definition(arg).is_some())
                .then_some("its call has an argument that is neither a parameter nor a literal")
        }
        Op::Select | Op::Field(_) | Op::At(_) | Op::Length | Op::ArrayOf(_) | Op::VectorOf(_) => None,
        op if op.is_scalar() => None,
        _ => Some("its operation is none of arithmetic, a field read, an array literal and a call"),
    }
}

/// What other units get: each export, with its body if they could inline it, and whatever those bodies name.
/// A body that names something private is left out.
pub fn summary(module: &Module) -> Vec<(Func, Linkage)> {
    let calls = CallGraph::new(module);
    let named = |id: Func| {
        module[id]
            .all_insts()
            .flat_map(move |inst| module[id][inst].addressed().chain(module[id][inst].op.target()))
    };
    let is_shared = |id: Func| {
        !matches!(module[id].linkage, Linkage::Private | Linkage::Root) && module[id].contents.is_none()
    };
    let mut pending: Vec<Func> = module.items().filter(|&id| module[id].linkage == Linkage::Export).collect();
    let mut items = BTreeMap::new();
    while let Some(id) = pending.pop() {
        items.entry(id).or_insert_with(|| {
            let body = Body::new(module, &calls, id);
            let inlinable = match module[id].is_global() {
                true => globals::literal(module, id).is_some() && globals::is_trivial(module, id),
                false => {
                    body.obstacle.is_none() && DEFAULT_BUDGET.parse().is_ok_and(|budget| body.size <= budget)
                }
            };
            if !inlinable || !named(id).all(is_shared) {
                return Linkage::Extern;
            }
            pending.extend(named(id));
            Linkage::Summary
        });
    }
    items.into_iter().collect()
}
