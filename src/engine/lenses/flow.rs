//! The flow classes of datatypes, and of the bools that no operation touches.

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;

use super::{Chain, ChainLink, FlowClass, FlowView, ValueName};
use crate::analysis::flow::{ClassId, Pin, Site, Tracking, ValueFlow};
use crate::engine::{At, Session};
use crate::formats::native::Printer;
use crate::ir::*;
use crate::passes::tell_join;
use crate::trace::{Step, Wording};
use crate::words::{count, shorten};

const MOST_CLASSES: usize = 60;
const MOST_LINES: usize = 200;

pub struct Classes {
    position: u32,
    flow: ValueFlow,
    /// Of the classes that are shown.
    numbers: SecondaryMap<ClassId, Option<u32>>,
}

impl Classes {
    fn new(module: &Module, position: u32) -> Self {
        let flow = ValueFlow::new(module, Tracking::Uses { bools: true });
        let shown = flow.classes.iter().filter(|(_, class)| match class.ty {
            Type::BOOL => class.pin.is_none(),
            ty => module.types.datatype(ty).is_some(),
        });
        let numbers = shown.zip(0..).map(|((class, _), number)| (class, Some(number))).collect();
        Self { position, flow, numbers }
    }

    pub fn number(&self, func: Func, value: Value) -> Option<u32> {
        self.numbers[self.flow.class_of(func, value)?]
    }

    /// A to Z, then A2 and so on.
    pub fn label(number: u32) -> String {
        let letter = char::from(b'A' + (number % 26) as u8);
        if number < 26 { letter.into() } else { format!("{letter}{}", number / 26 + 1) }
    }
}

impl Session {
    /// Inside a group the program is not well typed, so the classes are those at its end.
    pub(in crate::engine) fn update_classes(&mut self, step: u32) {
        let position = self.history.settled(step);
        let known = self.classes.take().filter(|classes| classes.position == position);
        self.classes = Some(known.unwrap_or_else(|| Classes::new(self.history.seek(position), position)));
    }

    pub fn flow(&mut self, at: &At, picked: &[ValueName]) -> FlowView {
        let func = self.function_in_view(at);
        let mut declared = |step| {
            let types = &self.history.seek(step).types;
            types.declared().take(MOST_LINES).map(|data| types.declaration(data)).collect()
        };
        let (datatypes_before, datatypes_now) = (declared(0), declared(at.step));
        self.update_classes(at.step);
        let module = self.history.seek(self.history.settled(at.step));
        let classes = self.classes.as_ref().expect("they were just updated");
        let mut members: IndexMap<ClassId, Vec<Value>> = IndexMap::new();
        for value in module[func].values.keys().filter(|&value| classes.number(func, value).is_some()) {
            classes
                .flow
                .class_of(func, value)
                .into_iter()
                .for_each(|class| members.entry(class).or_default().push(value));
        }
        members.sort_keys();
        let shown = members
            .iter()
            .take(MOST_CLASSES)
            .map(|(&class, values)| describe(module, classes, class, func, values));
        let (shown, omitted) = (shown.collect(), members.len().saturating_sub(MOST_CLASSES) as u32);
        let chain = if let [from, to] = picked { Some(self.chain(from, to)) } else { None };
        FlowView { classes: shown, omitted, datatypes_before, datatypes_now, chain }
    }

    fn chain(&self, from: &ValueName, to: &ValueName) -> Chain {
        let (module, classes) =
            (self.history.module(), self.classes.as_ref().expect("they were just updated"));
        let find = |name: &ValueName| {
            let func = module.find(&name.function)?;
            let named = |&value: &Value| {
                classes.number(func, value).is_some()
                    && module.names.show(module[func][value].name).to_string() == name.value
            };
            Some((func, module[func].values.keys().find(named)?))
        };
        let Some((from, to)) = find(from).zip(find(to)) else {
            return Chain {
                summary: "One of the two picked values has no class at this step.".into(),
                links: Vec::new(),
            };
        };
        let [first, second] =
            [from, to].map(|(func, value)| shorten(&Printer::new(module, func).mention(value.into()), 40));
        let Some(mut joins) = classes.flow.chain(from, to) else {
            return Chain {
                summary: format!("`{first}` and `{second}` never meet: they are in different classes."),
                links: Vec::new(),
            };
        };
        joins.dedup_by_key(|join| (join.func, join.inst, join.cause.is_none()));
        let links = joins.iter().take(MOST_LINES).map(|join| {
            let (rule, facts) = tell_join(module, &classes.flow, join);
            let text = Wording::new(module, Step { rule, func: join.func, facts: &facts }).sentence();
            ChainLink {
                function: module.func_name(join.func),
                text,
                line: self.source.line(module[join.func][join.inst].span),
            }
        });
        Chain {
            summary: format!(
                "`{first}` and `{second}` are in one class, through {}.",
                count(joins.len(), "flow")
            ),
            links: links.collect(),
        }
    }
}

fn describe(module: &Module, classes: &Classes, id: ClassId, func: Func, values: &[Value]) -> FlowClass {
    const MOST_VALUES: usize = 8;
    let (class, number) = (&classes.flow.classes[id], classes.numbers[id].unwrap_or_default());
    let named = values.iter().map(|&value| &module[func][value]).filter(|value| !value.anonymous);
    FlowClass {
        class: number,
        label: Classes::label(number),
        datatype: module.types.show(class.ty).to_string(),
        constructors: class
            .named
            .iter()
            .take(MOST_LINES)
            .map(|&ctor| module.types.show_const(ctor).to_string())
            .collect(),
        values: named.take(MOST_VALUES).map(|value| module.names.show(value.name).to_string()).collect(),
        size: class.sites.iter().filter(|site| !matches!(site, Site::Result(..))).count() as u32,
        pinned: class.pin.map(|pin| match pin {
            Pin::Public(func) => format!(
                "It can reach `{}`, whose types code outside this text relies on.",
                module.func_name(func)
            ),
            Pin::Exception => "All raises and handlers share the one type of exceptions.".into(),
            Pin::Used(func, inst) => {
                format!(
                    "It can reach `{}`, which depends on its representation.",
                    shorten(&Printer::new(module, func).instruction(inst), 60)
                )
            }
        }),
    }
}
