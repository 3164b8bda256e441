//! Spells an expression as a book would, for tables: `a + b[i]`.

use super::expressions::INFIX;
use crate::formats::native::Printer;
use crate::ir::*;

/// An operation that has no symbol keeps the IR's spelling.
pub fn infix(module: &Module, func: Func, inst: Inst) -> String {
    spell(module, func, inst, 0, 0)
}

/// In brackets, unless it binds more tightly than `around`.
fn spell(module: &Module, id: Func, inst: Inst, around: u8, depth: usize) -> String {
    let (func, data) = (&module[id], &module[id][inst]);
    let operand = |index: usize, around| {
        let unnamed = data.args[index].value().filter(|&value| func.can_nest(value) && depth < NESTING_LIMIT);
        match unnamed.and_then(|value| func.defining_inst(value)) {
            Some(nested) => spell(module, id, nested, around, depth + 1),
            None => Printer::new(module, id).mention(data.args[index]),
        }
    };
    match (data.op, INFIX.iter().rfind(|infix| infix.0 == data.op)) {
        (_, Some(&(_, symbols, binding))) => {
            let text = format!("{} {} {}", operand(0, binding - 1), symbols[0], operand(1, binding));
            if binding > around { text } else { format!("({text})") }
        }
        (Op::Copy, _) => operand(0, around),
        (Op::Neg, _) => format!("-{}", operand(0, u8::MAX)),
        (Op::At(0), _) => format!("{}[{}]", operand(0, u8::MAX).trim_start_matches('@'), operand(1, 0)),
        _ => Printer::new(module, id).computation(inst),
    }
}
