//! A function as it prints at one moment: its lines and its edges.

use rustc_hash::FxHashSet;

use crate::engine::Mark;
use crate::formats::native::{Origin, Printer};
use crate::ir::*;
use crate::trace::Fact;

pub struct Row {
    pub origin: Origin,
    pub block: Option<Block>,
    pub text: String,
    pub span: Span,
    pub mark: Option<Mark>,
    pub emphasis: Option<(u32, u32)>,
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
    pub fn take(module: &Module, id: Func, phi: bool, facts: &[Fact]) -> Self {
        let func = &module[id];
        let (mut rows, mut block) = (Vec::new(), None);
        Printer::new(module, id).lines(phi, |origin, text| {
            let span = match origin {
                Origin::Label(label) => func[*block.insert(label)].span,
                Origin::Var(value) | Origin::Phi(value) => func[value].span,
                Origin::Inst(inst) => func[inst].span,
                Origin::Signature => func.span,
                Origin::Close => Span::default(),
            };
            let block = block.filter(|_| origin != Origin::Close);
            rows.push(Row { origin, block, text: text.into(), span, mark: None, emphasis: None });
        });
        let printed: FxHashSet<Origin> =
            rows.iter().filter(|_| !facts.is_empty()).map(|row| row.origin).collect();
        let cited = facts
            .iter()
            .map(|fact| fact.items().iter().filter_map(|item| line_of(item, func, &printed)).collect());
        Self {
            cited: cited.collect(),
            rows,
            links: func.blocks().flat_map(|block| links(func, block)).collect(),
        }
    }
}

fn links(func: &Function, from: Block) -> impl Iterator<Item = Link> {
    let branch = &func[func.terminator(from)];
    branch.edges.iter().enumerate().map(move |(index, edge)| {
        let label = match (branch.op, index) {
            (Op::Br, _) => Some((index == 0).to_string()),
            (Op::Switch, 0) => Some("else".into()),
            (Op::Switch, _) => branch.args[index].constant().map(|arm| arm.to_string()),
            _ => None,
        };
        Link { from, to: edge.to, label, mark: None }
    })
}

fn line_of(fact: &Fact, func: &Function, printed: &FxHashSet<Origin>) -> Option<Origin> {
    let first_printed = |origins: &[Origin]| origins.iter().copied().find(|origin| printed.contains(origin));
    let holding = |inst: Inst| {
        let onward = std::iter::successors(func.block_of(inst).map(|_| inst), |&inst| func.next_inst(inst));
        onward.map(Origin::Inst).find(|origin| printed.contains(origin))
    };
    match *fact {
        Fact::Inst(inst) => holding(inst),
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
