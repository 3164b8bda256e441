//! How values lie in memory, as boxes and pointers, at two moments.

use indexmap::IndexMap;

use super::{MemoryBox, MemoryCell, MemoryChange};
use crate::engine::{At, Session};
use crate::ir::*;
use crate::trace::Fact;
use crate::words::shorten;

const MOST_VALUES: usize = 6;
const MOST_BOXES: usize = 12;
const DEEPEST: u32 = 2;

/// An object's type as a caption, and its boxes.
type Layouts = IndexMap<Value, (String, Vec<MemoryBox>)>;

impl Session {
    pub fn memory(&mut self, at: &At) -> Vec<MemoryChange> {
        let (func, step) = (self.function_in_view(at), at.step.min(self.steps()));
        let facts = if step > 0 { self.history.step(step).facts } else { &[] };
        let ctor = facts.iter().find_map(|fact| if let Fact::Ctor(ctor) = *fact { Some(ctor) } else { None });
        let now = layouts(self.history.seek(step), func, ctor);
        let mut since = |position, moment: &str| {
            let module = self.history.seek(position);
            compare(module, func, layouts(module, func, ctor), &now, moment)
        };
        let mut by_step = since(step.saturating_sub(1), "Before this step");
        by_step.retain(|change| !change.after.is_empty());
        if by_step.is_empty() { since(0, "In the input") } else { by_step }
    }
}

/// One entry for each way that a layout changed, and then for each that stayed.
fn compare(module: &Module, func: Func, before: Layouts, now: &Layouts, moment: &str) -> Vec<MemoryChange> {
    let mut changes: IndexMap<(String, &str), MemoryChange> = IndexMap::new();
    for (value, (old_type, before)) in before {
        let Some((new_type, after)) = now.get(&value) else { continue };
        let data = &module[func][value];
        changes.entry((old_type.clone(), new_type)).or_insert_with(|| MemoryChange {
            title: if data.anonymous {
                "An unnamed value".into()
            } else {
                format!("`{}`", module.names.show(data.name))
            },
            before_caption: format!("{}: `{old_type}`", if before == *after { "Unchanged" } else { moment }),
            after_caption: format!("Now: `{new_type}`"),
            after: if before == *after { Vec::new() } else { after.clone() },
            before,
        });
    }
    changes.sort_by_cached_key(|_, change| change.after.is_empty());
    changes.into_values().take(MOST_VALUES).collect()
}

/// The function's objects, those with names first. `ctor` is the constructor to draw for its datatype.
fn layouts(module: &Module, id: Func, ctor: Option<Ctor>) -> Layouts {
    const MOST_LOOKED_AT: usize = 200;
    let (func, types) = (&module[id], &module.types);
    let defined = func.blocks().flat_map(|block| {
        func[block].params.iter().chain(func.insts(block).flat_map(|inst| &func[inst].results))
    });
    let mut values: Vec<Value> =
        func.params.iter().chain(defined).copied().filter(|&value| types.is_object(func[value].ty)).collect();
    values.sort_by_key(|&value| func[value].anonymous);
    let drawn = values.into_iter().take(MOST_LOOKED_AT).filter_map(|value| {
        let boxes = Some(boxes(types, func[value].ty, ctor)).filter(|boxes| !boxes.is_empty())?;
        Some((value, (types.show(func[value].ty).to_string(), boxes)))
    });
    drawn.collect()
}

/// What one object of a type is called, its fields, and whether it is a sequence of them.
fn outline(types: &Types, ty: Type, preferred: Option<Ctor>) -> Option<(String, Vec<Field>, bool)> {
    let mutable = |fields: &[Field]| fields.iter().map(|&field| Field { mutable: true, ..field }).collect();
    Some(match &types[ty] {
        TypeData::Tuple(fields) => ("tuple".into(), fields.to_vec(), false),
        TypeData::Array(_) => ("array".into(), mutable(types.row(ty)?), true),
        TypeData::Vector(_) => ("vector".into(), types.row(ty)?.to_vec(), true),
        TypeData::Data(_) => {
            let interest = |&&ctor: &&Ctor| {
                (Some(ctor) == preferred, types.ctors[ctor].fields.iter().any(|field| field.mutable))
            };
            let with_fields = types.ctors_of(ty).iter().filter(|&&ctor| !types.ctors[ctor].fields.is_empty());
            let ctor = &types.ctors[*with_fields.max_by_key(interest)?];
            (ctor.name.to_string(), ctor.fields.to_vec(), false)
        }
        _ => return None,
    })
}

/// Breadth first, so that a cut leaves the nearest boxes. A datatype is not drawn again inside itself.
fn boxes(types: &Types, root: Type, ctor: Option<Ctor>) -> Vec<MemoryBox> {
    let mut queue: Vec<_> = outline(types, root, ctor).map(|first| (root, 0, first)).into_iter().collect();
    let mut boxes = Vec::new();
    while let Some((ty, depth, (title, fields, goes_on))) = queue.get(boxes.len()).cloned() {
        let mut cell = |field: &Field| {
            let has_room = depth < DEEPEST && queue.len() < MOST_BOXES && field.ty != ty && field.ty != root;
            let target = outline(types, field.ty, ctor).filter(|_| has_room);
            let to = target
                .map(|target| queue.push((field.ty, depth + 1, target)))
                .map(|()| queue.len() as u32 - 1);
            MemoryCell { text: shorten(&types.show(field.ty).to_string(), 24), mutable: field.mutable, to }
        };
        let rows = (0..=usize::from(goes_on)).map(|_| fields.iter().map(&mut cell).collect()).collect();
        boxes.push(MemoryBox { title, depth, rows, goes_on });
    }
    boxes
}
