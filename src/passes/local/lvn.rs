//! Local value numbering: within a block, a value is computed once, and read from the first name that holds it.
//! It needs no SSA, as the table tells values apart where a var's name does not.
//!
//! ```text
//! a = add(x, y)            a = add(x, y)
//! b = add(y, x)     =>     b = a
//! c = mul(a, b)            c = mul(a, a)
//! ```
//!
//! The copies that it leaves are for `tdce`.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::numbering::{self, Number, Numbered, Origin, Table};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "lvn",
    summary: "Numbers the values of each block, vars and all, and reuses a value that the block has already computed.",
    idle: "No block computes a value twice, reads a copy, or operates on constants.",
    helped_by: &["simplify-cfg", "inline"],
    lens: None,
    options: &[
        Setting::switch("copies", "Give a copy the number of its source."),
        Setting::switch("commute", "Treat add(a, b) as add(b, a), and lt(a, b) as gt(b, a)."),
        Setting::switch("fold", "Compute operations on constants."),
    ],
    rules: &[
        &numbering::INPUT,
        &numbering::LITERAL,
        &numbering::NEW,
        &numbering::UNIQUE,
        &numbering::HOLDS,
        &REUSE,
        &FOLD,
        &CANONICAL,
        &PRESERVE,
        &numbering::STAYS,
        &numbering::READS_MEMORY,
        &numbering::ALLOCATES,
        &numbering::ACTS,
    ],
    run: &[Work::EachFunction(run)],
};

const REUSE: Rule = Rule::rewrite(
    "reuse",
    "{inst} gives value {number}, as {earlier} did, so it becomes a copy of {holder}.",
);
const FOLD: Rule =
    Rule::rewrite("fold", "Every operand of {inst} is a constant here, so it gives {constant}.");
const CANONICAL: Rule = Rule::rewrite(
    "canonical",
    "{inst} reads {name}, which holds value {number}. {holder} held that first and still does, so it is read instead.",
);
const PRESERVE: Rule = Rule::rewrite(
    "preserve",
    "The value of {inst} is needed after {var} is overwritten, so it gets a name of its own.",
);

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let mut table = Table::default();
    for block in editor.func().blocks().collect::<Vec<_>>() {
        let numbered = table.number_block(editor, block, options);
        table.outlived.sort_unstable();
        let mut holders = Holders::default();
        for entry in numbered {
            editor.attempt(|editor| rewrite(editor, &entry, &mut holders))?;
            if table.outlived.binary_search(&entry.inst).is_ok() {
                editor.attempt(|editor| preserve(editor, &entry, &mut holders))?;
            }
            entry.results.iter().for_each(|&(result, number)| holders.assign(result, number));
        }
    }
    Ok(())
}

fn rewrite(editor: &mut Editor, entry: &Numbered, holders: &mut Holders) -> Flow {
    let (inst, data) = (entry.inst, editor.func()[entry.inst].clone());
    let read = || {
        data.operands()
            .zip(&entry.operands)
            .filter_map(|((slot, used), &number)| Some((slot, used.value()?, number)))
    };
    read().for_each(|(_, name, number)| holders.meet(name, number));
    let copy_of = |source: Operand| InstData::copy(data.results[0], source, data.span);
    match entry.origin {
        Origin::Folds(constant) => {
            editor.rewrite(&FOLD, facts![inst, constant], |edit| edit.replace(inst, copy_of(constant.into())))
        }
        Origin::Repeats(earlier) if let Some(holder) = holders.first(entry.results[0].1) => {
            let facts = facts![inst, entry.results[0].1, earlier, holder];
            editor.rewrite(&REUSE, facts, |edit| edit.replace(inst, copy_of(holder.into())))
        }
        // `get` faults on a var that was never assigned, but not on a copy of one.
        _ if data.op == Op::Get => Ok(()),
        _ => read().try_for_each(|(slot, name, number)| match holders.first(number) {
            Some(holder) if holder != name => {
                let facts = facts![inst, name, number, holder];
                editor.rewrite(&CANONICAL, facts, |edit| edit.set_operand(inst, slot, holder.into()))
            }
            _ => Ok(()),
        }),
    }
}

fn preserve(editor: &mut Editor, entry: &Numbered, holders: &mut Holders) -> Flow {
    let (inst, (var, number)) = (entry.inst, entry.results[0]);
    editor.rewrite(&PRESERVE, facts![inst, var], |edit| {
        let (like, span) = (edit.func()[var].clone(), edit.func()[inst].span);
        let (own, next) = (edit.new_value(&like, like.ty), edit.func().next_inst(inst));
        edit.update(inst, |data| data.results[0] = own);
        edit.insert_before(next.expect("a terminator follows"), InstData::copy(var, own.into(), span));
        holders.assign(own, number);
    })
}

/// Which names hold which value, at one point of the block.
#[derive(Default)]
struct Holders {
    held: FxHashMap<Value, Number>,
    /// Earliest first. Some have since been overwritten.
    names: FxHashMap<Number, VecDeque<Value>>,
}

impl Holders {
    fn assign(&mut self, name: Value, number: Number) {
        self.held.insert(name, number);
        self.names.entry(number).or_default().push_back(name);
    }

    /// Notes a name that is read, in case it comes from outside the block.
    fn meet(&mut self, name: Value, number: Number) {
        if !self.held.contains_key(&name) {
            self.assign(name, number);
        }
    }

    fn first(&mut self, number: Number) -> Option<Value> {
        let names = self.names.get_mut(&number)?;
        while names.pop_front_if(|name| self.held[name] != number).is_some() {}
        names.front().copied()
    }
}
