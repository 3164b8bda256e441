//! Constant folding and algebraic identities, one instruction at a time.
//!
//! ```text
//! a = add(2, 3)
//! b = mul(x, 1)     =>
//! print(a, b)                print(5, x)
//! ```

use smallvec::SmallVec;

use super::identities::{Law, law_for};
use super::insts_in_order;
use crate::analysis::Cfg;
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "fold",
    summary: "Computes operations on constants, and applies identities such as x + 0 = x.",
    idle: "No operation has constant operands that it can compute on, and no identity applies.",
    helped_by: &["ssa", "copy-prop", "gvn", "sccp"],
    lens: None,
    options: &[Setting::switch("identities", "Apply algebraic identities too.")],
    rules: &[&CONSTANT, &IDENTITY, &WOULD_FAULT, &NO_LITERAL, &NOT_FOR_FLOATS, &MAY_WRAP],
    run: &[Work::EachFunction(run)],
};

const CONSTANT: Rule =
    Rule::rewrite("constant", "{inst} has only constant operands ({operands}), so it becomes {value}.");
const IDENTITY: Rule = Rule::rewrite("identity", "{inst} becomes {value}, because {law}.");
const WOULD_FAULT: Rule = Rule::remark(
    "would-fault",
    "{inst} has only constant operands, but it faults on them, so it has no value to become.",
);
const NO_LITERAL: Rule =
    Rule::remark("no-literal", "{inst} stays: it gives a NaN whose bits no literal spells.");
const NOT_FOR_FLOATS: Rule =
    Rule::remark("not-for-floats", "{inst} stays: the identity for integers fails on floats, as {why}.")
        .despite(&["fast-math"]);
const MAY_WRAP: Rule = Rule::remark(
    "may-wrap",
    "{inst} stays: it would simplify on unbounded integers, but {inner} may wrap around.",
)
.despite(&["nsw", "nuw"]);

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let identities = options.is_on("identities");
    for inst in insts_in_order(editor.func(), &Cfg::new(editor.func())) {
        let (func, data) = (editor.func(), &editor.func()[inst]);
        let Some(result) = data
            .result()
            .filter(|_| editor.module().effect(func, data).is_repeatable() && !data.op.is_copy())
        else {
            continue;
        };
        let constants: Option<SmallVec<Const, 2>> = data.args.iter().map(|&arg| func.constant(arg)).collect();
        if let Some(constants) = constants.filter(|_| data.op.is_scalar()) {
            match data.op.apply(&constants, func[result].ty) {
                Ok(value) if value.has_literal() => {
                    let facts = facts![inst, Fact::list(constants), value];
                    editor.offer(&CONSTANT, facts, |edit| edit.substitute(inst, value.into()))?;
                }
                Ok(_) => editor.note(&NO_LITERAL, facts![inst]),
                Err(_) => editor.note(&WOULD_FAULT, facts![inst]),
            }
        } else if identities {
            match law_for(func, data) {
                Some(Law::Holds(value, law)) => {
                    editor.offer(&IDENTITY, facts![inst, value, law], |edit| edit.substitute(inst, value))?;
                }
                Some(Law::FailsOnFloats(why)) => editor.note(&NOT_FOR_FLOATS, facts![inst, why]),
                Some(Law::FailsOnWrapping(inner)) => editor.note(&MAY_WRAP, facts![inst, inner]),
                None => {}
            }
        }
    }
    Ok(())
}
