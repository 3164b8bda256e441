//! Prints addresses, statics, promises and the operations on bytes.

use super::Printer;
use crate::ir::*;

impl Printer<'_> {
    pub(super) fn address(&mut self, item: Func, offset: i64) {
        self.line.push('@');
        self.name(self.module[item].name);
        if offset != 0 {
            self.put(format_args!(" {} {}", if offset < 0 { '-' } else { '+' }, offset.unsigned_abs()));
        }
    }

    /// What follows the name of an `offset`, a `callptr` or an `opaque`.
    pub(super) fn byte_operands(&mut self, inst: Inst) {
        let (func, data) = (self.func, &self.func[inst]);
        if data.op.is_blind_call() && !data.results.is_empty() {
            self.line.push('<');
            self.each(data.results.iter().map(|&result| func[result].ty), Self::ty);
            self.line.push('>');
        }
        self.line.push('(');
        if let Op::Opaque(text) = data.op {
            self.put(quoted(self.module.names[text].as_bytes()));
        }
        for index in 0..data.args.len() {
            self.line.push_str(match (data.op, index) {
                (Op::Offset | Op::CallPtr, 0) => "",
                (Op::Offset, _) if index.is_multiple_of(2) => " * ",
                _ => ", ",
            });
            self.operand_in(inst, Slot::arg(index));
        }
        self.line.push(')');
    }

    pub(super) fn promises(&mut self) {
        let (func, mut promises) = (self.func, self.func.promises.clone());
        let mut separator = " [";
        for (word, params) in promises.lists() {
            // A pass may have removed one.
            params.retain(|param| func.params.contains(param));
            if !params.is_empty() {
                self.line.extend([std::mem::replace(&mut separator, ", "), word]);
                self.bracketed(params.iter().copied(), Self::value);
            }
        }
        for (word, _) in promises.flags().into_iter().filter(|flag| *flag.1) {
            self.line.extend([std::mem::replace(&mut separator, ", "), word]);
        }
        self.line.push_str(if separator == ", " { "]" } else { "" });
    }

    pub(super) fn static_item(&mut self) {
        let contents = self.func.contents.as_deref();
        self.line.push_str(match contents {
            None => "extern static ",
            Some(Static { mutable: true, .. }) => "static var ",
            Some(_) => "static ",
        });
        self.name(self.func.name);
        let Some(Static { pieces, .. }) = contents else { return };
        self.line.push_str(if pieces.is_empty() { " = zeros(0)" } else { " = " });
        self.each(pieces, |printer, piece| match piece {
            Piece::Text(bytes) => printer.put(quoted(bytes)),
            Piece::Zeros(size) => printer.put(format_args!("zeros({size})")),
            Piece::Opaque(size) => printer.put(format_args!("opaque({size})")),
            Piece::List(ty, items) => {
                printer.ty(*ty);
                printer.line.push('[');
                printer.each(items, |printer, &item| printer.operand(item, true));
                printer.line.push(']');
            }
        });
    }
}
