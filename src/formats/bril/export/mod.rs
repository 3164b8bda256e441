//! The IR to Bril. It needs no extension but those for floats, chars and memory, unless a pointer is undefined.
//!
//! Each function is copied, brought down to Bril's operations, given its constants, laid out and written.

mod constants;
mod handing;
mod lower;
mod order;
mod refusals;
mod write;

pub use refusals::refusals;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Text,
    Json,
}

/// The module has no φ, and [`refusals`] finds nothing in it. The literals `as_written` are known to be Bril's.
pub fn export(module: &Module, syntax: Syntax, as_written: &FxHashSet<Const>) -> String {
    let mut writer = write::Writer::new(module, syntax);
    let mut drafts: Vec<_> = module.funcs().map(|id| (id, Draft::lowered(module, id))).collect();
    handing::hand_constants_down(module, &mut drafts);
    for (id, mut draft) in drafts {
        draft.place_constants(as_written);
        writer.function(id, &draft, &order::blocks(&draft.func));
    }
    writer.finish()
}

/// A function on its way to Bril, where any value may be assigned again.
struct Draft {
    func: Function,
    /// The var that holds each literal.
    holders: FxHashMap<Operand, Value>,
}

impl Draft {
    fn lowered(module: &Module, id: Func) -> Self {
        let mut draft = Self { func: module[id].clone(), holders: FxHashMap::default() };
        draft.lower(module);
        draft
    }

    fn holder(&mut self, literal: Operand) -> Value {
        let known = self.holders.get(&literal).copied();
        let holder = known.unwrap_or_else(|| self.temporary(self.func.type_of(literal)));
        *self.holders.entry(literal).or_insert(holder)
    }

    fn temporary(&mut self, ty: Type) -> Value {
        let data = ValueData::new(Name::TEMPORARY, ty, Span::default());
        self.func.values.push(ValueData { anonymous: true, ..data })
    }

    fn insert_before(&mut self, next: Inst, data: InstData) {
        let (block, inst) = (self.func.block_of(next), self.func.create_inst(data));
        self.func.attach_inst(inst, block.expect("the next instruction is in a block"), Some(next));
    }

    fn compute_before(&mut self, next: Inst, op: Op, args: &[Operand], ty: Type) -> Operand {
        let result = self.temporary(ty);
        self.insert_before(next, InstData::new(op, args.iter().copied(), Span::default()).giving([result]));
        result.into()
    }

    /// The instruction keeps its result.
    fn recompute(&mut self, inst: Inst, op: Op, args: &[Operand]) {
        self.func.replace_inst(inst, InstData { op, args: args.into(), ..self.func[inst].clone() });
    }
}

fn int(number: i64) -> Operand {
    Const::int(Type::I64, number).into()
}

fn float(number: f64) -> Operand {
    Const::float(Type::F64, number).into()
}
