//! Where each pointer or object comes from, and whether other code can get hold of it.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Effects, Location};
use crate::ir::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Origin {
    /// It was loaded, returned by a call or held in a var, or it has several origins.
    #[default]
    Unknown,
    /// An allocation in this function, or a call that returns a new one.
    Made(Value),
    Param(Value),
    Static(Func),
}

impl Origin {
    pub fn root(self) -> Option<Value> {
        if let Origin::Made(root) | Origin::Param(root) = self { Some(root) } else { None }
    }
}

#[derive(Default)]
pub struct Origins {
    origins: SecondaryMap<Value, Option<Origin>>,
    /// For each root, the first instruction that lets it go where the analysis does not follow.
    escapes: FxHashMap<Value, Inst>,
    returned: EntitySet<Value>,
}

impl Origins {
    pub fn new(module: &Module, func: &Function, effects: &Effects) -> Self {
        let mut origins = Self::default();
        origins.spread(module, func, effects);
        let mut set_jump = None;
        for inst in func.all_insts() {
            func[inst]
                .operands()
                .for_each(|(slot, operand)| origins.note_use(func, effects, inst, slot, operand));
            set_jump = set_jump.or_else(|| is_set_jump(module, func[inst].op).then_some(inst));
        }
        // What it finds on its second return was stored after its first.
        if let Some(call) = set_jump {
            for root in origins.origins.values().flatten().filter_map(|origin| origin.root()) {
                origins.escapes.entry(root).or_insert(call);
            }
        }
        origins
    }

    pub fn of(&self, operand: Operand) -> Origin {
        operand
            .value()
            .and_then(|value| self.origins[value])
            .or(operand.item().map(Origin::Static))
            .unwrap_or_default()
    }

    pub fn escape_of(&self, root: Value) -> Option<Inst> {
        self.escapes.get(&root).copied()
    }

    /// It escapes, or the function returns it.
    pub fn outlives_call(&self, root: Value) -> bool {
        self.escapes.contains_key(&root) || self.returned.contains(root)
    }

    /// A value has no origin until one reaches it, and is unknown once two have.
    fn spread(&mut self, module: &Module, func: &Function, effects: &Effects) {
        let is_reference = |ty: Type| ty == Type::PTR || ty.scalar_name().is_none();
        let refers = |&value: &Value| is_reference(func[value].ty) && !func.is_var(value);
        let mut pending: Vec<(Value, Origin)> =
            func.params.iter().copied().filter(refers).map(|param| (param, Origin::Param(param))).collect();
        let mut heirs: FxHashMap<Value, SmallVec<Value, 4>> = FxHashMap::default();
        for inst in func.all_insts().map(|inst| &func[inst]) {
            let mut passes_on = false;
            inst.operands().for_each(|(slot, operand)| {
                let Some(heir) = heir(func, inst, slot).filter(refers) else { return };
                passes_on |= slot.edge.is_none();
                match operand.value().filter(refers) {
                    Some(source) => heirs.entry(source).or_default().push(heir),
                    None => pending.push((heir, self.of(operand))),
                }
            });
            for result in inst.results.iter().copied().filter(|result| !passes_on && refers(result)) {
                let is_new = module.effect(func, inst) == Effect::Allocates
                    && !matches!(inst.op, Op::Keep | Op::KeepCell)
                    || matches!(inst.op, Op::Call(callee) if effects.of(callee).returns_new);
                pending.push((result, if is_new { Origin::Made(result) } else { Origin::Unknown }));
            }
        }
        while let Some((value, arriving)) = pending.pop() {
            let merged = if self.origins[value].is_none_or(|old| old == arriving) {
                arriving
            } else {
                Origin::Unknown
            };
            if self.origins[value].replace(merged) != Some(merged) {
                pending.extend(heirs.get(&value).into_iter().flatten().map(|&heir| (heir, merged)));
            }
        }
    }

    fn note_use(&mut self, func: &Function, effects: &Effects, inst: Inst, slot: Slot, operand: Operand) {
        let (origin, data) = (self.of(operand), &func[inst]);
        let Some(root) = origin.root() else { return };
        let stays = match data.op.inner() {
            _ if let Some(heir) = heir(func, data, slot) => self.of(heir.into()) == origin,
            Op::Ret => {
                self.returned.insert(root);
                true
            }
            Op::Call(callee) if !data.op.is_runtime() => !effects.of(callee).captures(slot.index as usize),
            Op::Length | Op::Case => true,
            op if matches!(op.info().typing, Typing::Compare(_)) && op != Op::Equal => true,
            _ => slot.index == 0 && Location::is_at_first_operand(func, data),
        };
        if !stays {
            self.escapes.entry(root).or_insert(inst);
        }
    }
}

fn is_set_jump(module: &Module, op: Op) -> bool {
    matches!(op, Op::Call(callee) if module[callee].linkage == Linkage::Extern
        && module[callee].results == [Type::I32] && returns_twice(&module.func_name(callee)))
}

/// The value that may point where this operand does.
fn heir(func: &Function, inst: &InstData, slot: Slot) -> Option<Value> {
    match (slot.edge, inst.op, slot.index) {
        (Some(edge), _, index) => Some(func[inst.edges[edge as usize].to].params[index as usize]),
        (None, Op::Copy | Op::Set | Op::Get | Op::PtrAdd | Op::Offset, 0) | (None, Op::Select, 1..) => {
            inst.result()
        }
        _ => None,
    }
}
