//! What the checker can follow. All its rules rely on borrows not being nested.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use crate::ir::*;

/// In one value. A type can be exponentially larger than its text.
const MOST_REFERENCES: usize = 64;
const DEEPEST_TUPLE: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Unsupported {
    /// Its type has a reference inside a referent, a datatype, a sequence, a closure or a mutable tuple.
    Nested(Value),
    TooManyReferences(Value),
    /// Its place leads into an object with a `mut` field, which others may hold too.
    SharedObject(Inst),
    /// It takes a reference or a cell to where no signature says what becomes of it.
    Escape(Inst),
    CellParameter(Value),
}

/// The values that contexts track, or `None` if the function has no reference and no cell.
pub fn slots(module: &Module, func: &Function) -> Result<Option<EntitySet<Value>>, Unsupported> {
    let types = &module.types;
    let params = func.params.iter().chain(func.blocks().flat_map(|block| &func[block].params)).copied();
    let mut values: Vec<Value> = params.collect();
    if let Some(&cell) = values.iter().find(|&&param| types.cell_content(func[param].ty).is_some()) {
        return Err(Unsupported::CellParameter(cell));
    }
    values.extend(func.vars().chain(func.all_insts().flat_map(|inst| func[inst].results.iter().copied())));
    let (mut slots, mut tracked) = (EntitySet::new(), FxHashMap::default());
    for value in values {
        let ty = func[value].ty;
        if *tracked.entry(ty).or_insert_with(|| is_tracked(types, ty)).as_ref().map_err(|why| why(value))? {
            slots.insert(value);
        }
    }
    if slots.is_empty() {
        return Ok(None);
    }
    func.all_insts().try_for_each(|inst| check_instruction(module, func, inst))?;
    slots.extend(func.vars());
    Ok(Some(slots))
}

type Objection = fn(Value) -> Unsupported;

fn is_tracked(types: &Types, ty: Type) -> Result<bool, Objection> {
    let content = types.cell_content(ty).unwrap_or(ty);
    if types.references_in(content) > MOST_REFERENCES {
        return Err(Unsupported::TooManyReferences);
    }
    check_nesting(types, content, 0).map(|()| content != ty || types.references_in(ty) > 0)
}

fn check_nesting(types: &Types, ty: Type, depth: usize) -> Result<(), Objection> {
    let plain =
        |ty: Type| if types.holds(ty, |_| true) { Err(Unsupported::Nested as Objection) } else { Ok(()) };
    match types[ty] {
        TypeData::Ref(Hold::Shared | Hold::Mutable, referent) => plain(referent),
        TypeData::Tuple(ref fields) if types.references_in(ty) > 0 && types.is_plain_tuple(ty) => match depth
        {
            DEEPEST_TUPLE => Err(Unsupported::TooManyReferences),
            _ => fields.iter().try_for_each(|field| check_nesting(types, field.ty, depth + 1)),
        },
        _ => plain(ty),
    }
}

fn check_instruction(module: &Module, func: &Function, inst: Inst) -> Result<(), Unsupported> {
    let (data, types) = (&func[inst], &module.types);
    let into_shared = |(ty, projection): (Type, &Projection)| match projection {
        Projection::Field(member) => {
            types.fields(ty, member.ctor()).is_some_and(|fields| fields.iter().any(|field| field.mutable))
        }
        Projection::Deref => false,
    };
    if module.place_types(func, data).zip(types.projections(data.op)).any(into_shared) {
        return Err(Unsupported::SharedObject(inst));
    }
    let is_cell = |operand: Operand| types.cell_content(func.type_of(operand)).is_some();
    let mut results = data.results.iter().map(|&result| Operand::from(result));
    let passes_cell = data.operands().any(|(slot, operand)| is_cell(operand) && !data.is_place_root(slot))
        || (!data.op.makes_cell() && results.clone().any(is_cell));
    let understood = data.op.path().is_some()
        || data.op.makes_cell()
        || data.op.is_copy()
        || matches!(
            data.op.inner(),
            Op::Call(_) | Op::Apply | Op::Tuple(_) | Op::Field(_) | Op::Select | Op::Print | Op::Ret
        );
    let has_references = |operand: Operand| types.references_in(func.type_of(operand)) > 0;
    let passes_reference =
        !understood && (data.args.iter().copied().any(has_references) || results.any(has_references));
    if passes_cell || passes_reference { Err(Unsupported::Escape(inst)) } else { Ok(()) }
}
