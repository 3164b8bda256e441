//! How values lie in memory, as boxes and pointers, at two moments.

use indexmap::IndexMap;

use super::{MemoryBox, MemoryCell, MemoryChange};
use crate::analysis::flow::{FlowClass, Part, Tracking, ValueFlow};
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
        // Inside a group the program is not well typed, so the whole group counts as the step.
        let before =
            (0..step).rev().find(|&position| self.history.settled(position) == position).unwrap_or(0);
        let now = layouts(self.history.seek(self.history.settled(step)), func, ctor);
        let mut since = |position, moment: &str| {
            let module = self.history.seek(position);
            compare(module, func, layouts(module, func, ctor), &now, moment)
        };
        let mut by_step = since(before, "Before this step");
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
    let flow = std::cell::LazyCell::new(|| ValueFlow::new(module, Tracking::Uses { bools: false }));
    let drawn = values.into_iter().take(MOST_LOOKED_AT).filter_map(|value| {
        let boxes = Some(boxes(types, &flow, &flow.classes[flow.class_of(id, value)?], ctor))
            .filter(|boxes| !boxes.is_empty())?;
        Some((value, (types.show(func[value].ty).to_string(), boxes)))
    });
    drawn.collect()
}

/// One object of a type.
#[derive(Clone)]
struct Object<'f> {
    ty: Type,
    title: String,
    ctor: Option<Ctor>,
    fields: Vec<Field>,
    is_sequence: bool,
    /// The class whose parts are its fields, if anything touches them.
    class: Option<&'f FlowClass>,
}

impl<'f> Object<'f> {
    /// For a datatype it is a constructor that the class can really have.
    fn new(
        types: &Types,
        flow: &'f ValueFlow,
        ty: Type,
        class: Option<&'f FlowClass>,
        preferred: Option<Ctor>,
    ) -> Option<Self> {
        let tuple =
            Self { ty, title: "tuple".into(), ctor: None, fields: Vec::new(), is_sequence: false, class };
        let sequence = |title: &str, mutable| {
            let fields = types.row(ty)?.iter().map(|&field| Field { mutable, ..field }).collect();
            Some(Self { title: title.into(), fields, is_sequence: true, class: tuple.part(flow, 0), ..tuple })
        };
        match &types[ty] {
            TypeData::Tuple(fields) => Some(Self { fields: fields.to_vec(), ..tuple }),
            TypeData::Array(_) => sequence("array", true),
            TypeData::Vector(_) => sequence("vector", false),
            _ => {
                let is_built = |ctor| {
                    class
                        .is_none_or(|class| class.pin.is_some() || class.built.contains(&types.literal(ctor)))
                };
                let ctors = types
                    .ctors_of(ty)
                    .iter()
                    .copied()
                    .filter(|&ctor| is_built(ctor) && !types.ctors[ctor].fields.is_empty());
                let ctor = ctors.max_by_key(|&ctor| {
                    (Some(ctor) == preferred, types.ctors[ctor].fields.iter().any(|field| field.mutable))
                })?;
                let Constructor { name, fields, .. } = &types.ctors[ctor];
                Some(Self { title: name.to_string(), ctor: Some(ctor), fields: fields.to_vec(), ..tuple })
            }
        }
    }

    fn part(&self, flow: &'f ValueFlow, index: usize) -> Option<&'f FlowClass> {
        self.class?.parts.get(&Part { ctor: self.ctor, index }).map(|&part| &flow.classes[part])
    }
}

/// Breadth first, so that a cut leaves the nearest boxes. A field of a box's own type points back at it.
fn boxes(types: &Types, flow: &ValueFlow, root: &FlowClass, ctor: Option<Ctor>) -> Vec<MemoryBox> {
    let mut queue: Vec<_> =
        Object::new(types, flow, root.ty, Some(root), ctor).map(|first| (first, 0)).into_iter().collect();
    let mut boxes = Vec::new();
    while let Some((object, depth)) = queue.get(boxes.len()).cloned() {
        let mut cell = |(index, field): (usize, &Field)| {
            let to = match field.ty {
                ty if ty == object.ty => Some(boxes.len()),
                ty if ty == root.ty => Some(0),
                _ if depth == DEEPEST || queue.len() == MOST_BOXES => None,
                ty => Object::new(types, flow, ty, object.part(flow, index), ctor).map(|target| {
                    queue.push((target, depth + 1));
                    queue.len() - 1
                }),
            };
            let text = shorten(&types.show(field.ty).to_string(), 24);
            MemoryCell { text, mutable: field.mutable, to: to.map(|to| to as u32) }
        };
        let rows = (0..=usize::from(object.is_sequence))
            .map(|_| object.fields.iter().enumerate().map(&mut cell).collect())
            .collect();
        boxes.push(MemoryBox { title: object.title, depth, rows, goes_on: object.is_sequence });
    }
    boxes
}
