//! A function as it prints at one moment: its lines and its edges.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Key;
use crate::engine::Mark;
use crate::formats::native::{Origin, Printer, declarations};
use crate::ir::*;
use crate::passes::Lens;
use crate::trace::Fact;

/// The label of an edge that an exception takes.
pub const UNWIND: &str = "catch";

pub struct Row {
    pub origin: Origin,
    pub block: Option<Block>,
    pub text: String,
    pub span: Span,
    pub mark: Option<Mark>,
    pub emphasis: Option<(u32, u32)>,
    /// Where the text shows each value. Only the flow view asks for this.
    pub places: Vec<(Range<usize>, Value)>,
}

#[derive(Clone)]
pub struct Link {
    pub from: Block,
    pub to: Block,
    pub label: Option<String>,
    pub mark: Option<Mark>,
}

pub struct Snapshot {
    pub rows: Vec<Row>,
    /// In the order of their blocks.
    pub links: Vec<Link>,
    /// For each fact, the lines that show it.
    pub cited: Vec<Vec<Origin>>,
}

impl Snapshot {
    /// Besides the datatypes that the function needs, it shows those of `also` that are declared.
    pub fn take(module: &Module, key: Key, facts: &[Fact], also: &[Data]) -> Self {
        let (func, types) = (&module[key.func], &module.types);
        let (mut rows, mut block, mark) = (Vec::new(), None, func.removed.then_some(Mark::Removed));
        let mut add = |origin, text: &str, places| {
            let span = match origin {
                Origin::Label(label) => func[*block.insert(label)].span,
                Origin::Var(value) | Origin::Phi(value) => func[value].span,
                Origin::Inst(inst) => func[inst].span,
                Origin::Signature => func.span,
                Origin::Data(data) => types.datatypes[data].span,
                Origin::Alias(_) | Origin::Close => Span::default(),
            };
            let block = block.filter(|_| origin != Origin::Close);
            rows.push(Row { origin, block, text: text.into(), span, mark, emphasis: None, places });
        };
        let also =
            also.iter().map(|&data| &types.datatypes[data]).filter(|datatype| datatype.ctors.is_some());
        for origin in declarations(types, func.mentioned_types().chain(also.map(|datatype| datatype.ty))) {
            add(origin, &origin.declaration(types), Vec::new());
        }
        Printer::new(module, key.func).lines_with_places(key.phi, key.lens == Some(Lens::Flow), add);
        let printed: FxHashSet<Origin> =
            rows.iter().filter(|_| !facts.is_empty()).map(|row| row.origin).collect();
        let cited = facts.iter().map(|fact| {
            fact.items().iter().filter_map(|item| line_of(item, types, func, &printed)).collect()
        });
        Self {
            cited: cited.collect(),
            rows,
            links: func.blocks().flat_map(|block| links(types, func, block)).collect(),
        }
    }
}

fn links(types: &Types, func: &Function, from: Block) -> impl Iterator<Item = Link> {
    let branch = &func[func.terminator(from)];
    branch.edges.iter().enumerate().map(move |(index, edge)| {
        let label = match (branch.op, index) {
            (Op::Br, _) => Some((index == 0).to_string()),
            (Op::Try(_), 1) => Some(UNWIND.into()),
            (Op::Case, _) => Some(
                branch
                    .args
                    .get(index + 1)
                    .and_then(|arm| arm.constant())
                    .map_or("else".into(), |arm| types.show_const(arm).to_string()),
            ),
            (Op::Switch, 0) => Some("else".into()),
            (Op::Switch, _) => branch.args[index].constant().map(|arm| arm.to_string()),
            _ => None,
        };
        Link { from, to: edge.to, label, mark: None }
    })
}

fn line_of(fact: &Fact, types: &Types, func: &Function, printed: &FxHashSet<Origin>) -> Option<Origin> {
    let first_printed = |origins: &[Origin]| origins.iter().copied().find(|origin| printed.contains(origin));
    let holding = |inst: Inst| {
        let onward = std::iter::successors(func.block_of(inst).map(|_| inst), |&inst| func.next_inst(inst));
        onward.map(Origin::Inst).find(|origin| printed.contains(origin))
    };
    match *fact {
        Fact::Inst(inst) => holding(inst),
        Fact::Type(ty) => first_printed(&[Origin::Data(types.datatype(ty)?)]),
        Fact::Ctor(ctor) => first_printed(&[Origin::Data(types.datatype(types.ctors[ctor].ty)?)]),
        Fact::Block(block) => first_printed(&[Origin::Label(block)]),
        Fact::Edge(from, _) => holding(func.last_inst(from)?),
        Fact::Operand(Operand::Value(value)) => match func[value].def {
            Def::Result(inst) => holding(inst),
            Def::Param(block) => first_printed(&[Origin::Phi(value), Origin::Label(block)]),
            Def::Var | Def::Argument => first_printed(&[Origin::Var(value), Origin::Signature]),
            Def::Absent => None,
        },
        _ => None,
    }
}
