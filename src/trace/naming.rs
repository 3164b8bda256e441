//! What a lasting name says of a step's facts: only what the source text fixes, never an id or a version number.

use super::{Fact, Step};
use crate::formats::LineIndex;
use crate::ir::{Block, Module, Name, Operand, Span};

impl Step<'_> {
    /// Lines count from the function's first, so that a name survives edits elsewhere.
    pub fn entities(self, module: &Module, lines: &LineIndex) -> impl Iterator<Item = String> {
        let func = &module[self.func];
        let source_line = |span: Span| (!span.is_empty()).then(|| i64::from(lines.line(span.start)));
        let first_line = source_line(func.span).unwrap_or(0);
        let line = move |span: Span| source_line(span).map_or(0, |line| line - first_line);
        let text = |name: Name| module.names.show(name).to_string();
        let block = move |block: Block| text(func[block].name);
        self.facts.iter().filter_map(move |fact| match *fact {
            Fact::Operand(Operand::Value(value)) => {
                Some(format!("{}@{}", text(func[value].name.stem()), line(func[value].span)))
            }
            Fact::Inst(inst) => Some(format!("@{}", line(func[inst].span))),
            Fact::Block(only) => Some(block(only)),
            Fact::Func(func) => Some(module.func_name(func)),
            Fact::Edge(from, to) => Some(format!("{}>{}", block(from), block(to))),
            _ => None,
        })
    }
}
