//! Decides which tuples keep their boxes. Every immutable tuple starts out flat.
//!
//! Flow is one-way. A boxed tuple may be stored into a flat place, which takes its fields. But a place that is
//! not flat needs a box for all that is stored into it, and so does a place whose tuples need one when read.

use std::collections::{BTreeMap, VecDeque};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::Cfg;
use crate::analysis::flow::{ClassId, Part, Pin, ValueFlow};
use crate::ir::*;
use crate::passes::data::retype::Container;

/// A mutable field, or a field of a sequence's elements.
pub type Place = (ClassId, Part);

/// What could hold a tuple's fields in the place of a pointer to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Value(Func, Value),
    Place(Place),
}

/// The first cause, which spreads unchanged.
#[derive(Clone, Copy)]
pub enum Reason {
    Use { func: Func, tuple: Value, user: Inst, why: &'static str },
    Outside(Place, Pin),
    Width(Place, u32),
}

#[derive(Default)]
pub struct Boxing {
    /// For each holder, those that need a box if it does. Values come after those that they are made from.
    drags: IndexMap<Holder, Vec<Holder>, FxBuildHasher>,
    pub boxed: IndexMap<Holder, Reason, FxBuildHasher>,
    /// An object of each container that has a place.
    pub shown_by: FxHashMap<Container, (Func, Operand)>,
}

impl Boxing {
    pub fn solve(module: &Module, flow: &ValueFlow, max_width: usize) -> Self {
        let mut boxing = Self::default();
        let mut causes = Vec::new();
        for func in module.funcs() {
            boxing.walk(module, flow, func, &mut causes);
        }
        for &holder in boxing.drags.keys() {
            if let Holder::Place(place) = holder {
                causes.extend(flow.classes[place.0].pin.map(|pin| (holder, Reason::Outside(place, pin))));
            }
        }
        boxing.pin(causes);
        let too_wide = boxing.too_wide(module, flow, max_width);
        boxing.pin(too_wide);
        boxing
    }

    fn pin(&mut self, causes: Vec<(Holder, Reason)>) {
        let mut pending = VecDeque::from(causes);
        while let Some((holder, reason)) = pending.pop_front() {
            if let Some(dragged) = self.drags.get(&holder).filter(|_| !self.boxed.contains_key(&holder)) {
                self.boxed.insert(holder, reason);
                pending.extend(dragged.iter().map(|&other| (other, reason)));
            }
        }
    }

    fn flat(&self) -> impl Iterator<Item = Holder> {
        self.drags.keys().copied().filter(|holder| !self.boxed.contains_key(holder))
    }

    fn flat_places(&self) -> impl Iterator<Item = Place> {
        self.flat().filter_map(|holder| if let Holder::Place(place) = holder { Some(place) } else { None })
    }

    pub fn flat_values(&self) -> Vec<(Func, Value)> {
        self.flat()
            .filter_map(
                |holder| if let Holder::Value(func, value) = holder { Some((func, value)) } else { None },
            )
            .collect()
    }

    /// Each with a bit for each flat field. Contents come first, so that a step's new values get their final
    /// types; a constructor comes last, as a datatype's name does not change.
    pub fn flat_containers(&self, flow: &ValueFlow) -> Vec<(Container, u32)> {
        let mut containers: BTreeMap<_, u32> = BTreeMap::new();
        for (class, Part { ctor, index }) in self.flat_places() {
            *containers.entry((ctor, flow.classes[class].ty, class)).or_default() |= 1 << index;
        }
        containers.into_iter().map(|((ctor, _, class), flat)| ((class, ctor), flat)).collect()
    }

    fn too_wide(&self, module: &Module, flow: &ValueFlow, max_width: usize) -> Vec<(Holder, Reason)> {
        let count = |class: ClassId| module.types[flow.classes[class].ty].parts().len();
        let mut widths: FxHashMap<Container, usize> = FxHashMap::default();
        let mut causes = Vec::new();
        for place @ (class, part) in self.flat_places() {
            let own = part.ctor.map_or_else(|| count(class), |ctor| module.types.ctors[ctor].fields.len());
            let width = widths.entry((class, part.ctor)).or_insert(own);
            match *width + count(flow.classes[class].parts[&part]) - 1 {
                wider if wider > max_width => {
                    causes.push((Holder::Place(place), Reason::Width(place, wider as u32)))
                }
                wider => *width = wider,
            }
        }
        causes
    }

    fn walk(&mut self, module: &Module, flow: &ValueFlow, id: Func, causes: &mut Vec<(Holder, Reason)>) {
        let func = &module[id];
        let is_tuple = |operand: Operand| module.types.is_plain_tuple(func.type_of(operand));
        if !func.mentioned_types().any(|ty| module.types.is_plain_tuple(ty)) {
            return;
        }
        let cfg = Cfg::new(func);
        for block in cfg.rpo().iter().copied().chain(func.blocks().filter(|&block| !cfg.is_reachable(block)))
        {
            for inst in func.insts(block) {
                let data = &func[inst];
                let pin =
                    |tuple, why| (Holder::Value(id, tuple), Reason::Use { func: id, tuple, user: inst, why });
                // Unreachable code has no order of definitions to unbox in, so its own tuples stay.
                let result =
                    data.result().filter(|&result| is_tuple(result.into()) && cfg.is_reachable(block));
                let passes_on = result.is_some() && (data.op.is_copy() || data.op == Op::Select);
                if let Some(result) = result {
                    let (made, source) =
                        (Holder::Value(id, result), self.place(module, flow, id, data, None));
                    if data.op == Op::Tuple(0) || passes_on || source.is_some() {
                        self.drags.entry(made).or_default();
                        source.into_iter().for_each(|place| self.tie(made, place));
                        causes.extend(func.is_var(result).then(|| pin(result, "keeps it in a var")));
                    }
                }
                for (slot, operand) in data.operands().filter(|&(_, operand)| is_tuple(operand)) {
                    let own = operand
                        .value()
                        .map(|value| Holder::Value(id, value))
                        .filter(|own| self.drags.contains_key(own));
                    if let Some(place) = self.place(module, flow, id, data, Some(slot)) {
                        self.drags[&place].extend(operand.value().map(|value| Holder::Value(id, value)));
                    } else if passes_on {
                        match own {
                            Some(own) => self.tie(own, Holder::Value(id, data.results[0])),
                            None => causes.push(pin(data.results[0], "takes it from a tuple that has a box")),
                        }
                    } else if !matches!(data.op, Op::Field(_)) {
                        causes.extend(operand.value().map(|tuple| pin(tuple, why_boxed(module, data, slot))));
                    }
                }
            }
        }
    }

    fn tie(&mut self, a: Holder, b: Holder) {
        self.drags[&a].push(b);
        self.drags[&b].push(a);
    }

    /// The place that an instruction stores an operand into or, without a slot, reads its result from.
    fn place(
        &mut self,
        module: &Module,
        flow: &ValueFlow,
        id: Func,
        data: &InstData,
        stored: Option<Slot>,
    ) -> Option<Holder> {
        let (func, types) = (&module[id], &module.types);
        let (object, index) = match (data.op, stored.map(|slot| slot.index as usize)) {
            (Op::Field(member), None) | (Op::SetField(member), Some(1)) => (data.args[0], member.index()),
            (Op::At(index), None) | (Op::SetAt(index), Some(2)) => (data.args[0], index.into()),
            (Op::Tuple(_) | Op::Construct(_), Some(index)) => (data.results[0].into(), index),
            (Op::Array, Some(index)) => (data.results[0].into(), index - 1),
            (Op::ArrayOf(width) | Op::VectorOf(width), Some(index)) => {
                (data.results[0].into(), index % usize::from(width))
            }
            _ => return None,
        };
        let (ty, ctor) = (func.type_of(object), data.op.ctor());
        let fields = ctor.map(|ctor| &*types.ctors[ctor].fields).or(types.tuple_fields(ty));
        let class = match (fields, flow.class_of(id, object.value()?)?) {
            (Some(fields), class) => fields[index].mutable.then_some(class)?,
            (None, sequence) => flow.classes[sequence].parts[&Part { ctor: None, index: 0 }],
        };
        self.shown_by.entry((class, ctor)).or_insert((id, object));
        let place = Holder::Place((class, Part { ctor, index }));
        self.drags.entry(place).or_default();
        Some(place)
    }
}

/// Completes "… stays boxed: `instruction` …".
fn why_boxed(module: &Module, user: &InstData, slot: Slot) -> &'static str {
    match user.op {
        _ if slot.edge.is_some() => "passes it to a block",
        Op::Equal | Op::Same => "compares it",
        Op::Weak => "refers to it weakly",
        Op::Print => "prints it",
        Op::Call(callee) if module[callee].linkage == Linkage::Extern => "gives it to an extern",
        Op::Call(_) | Op::Apply => "passes it to a function",
        Op::Closure(_) => "captures it",
        Op::Tuple(_) | Op::Construct(_) => "holds it in an immutable field",
        Op::SetGlobal(_) => "keeps it in a global",
        Op::Ret => "returns it",
        _ => "uses it whole",
    }
}
