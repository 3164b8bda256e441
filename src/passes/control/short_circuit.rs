//! A branch on `not`, `and` or `or` becomes branches on the operands, so that the operation need not run.
//!
//! ```text
//! br and(a, b), yes, no     =>       br a, second, no
//!                                  second:
//!                                    br b, yes, no
//! ```
//!
//! `sink` can then move the work for `b` behind the first branch.

use crate::analysis::Cfg;
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "short-circuit",
    summary: "Turns a branch on `not`, `and` or `or` into branches on their operands.",
    idle: "No branch tests a `not`, or an `and` or `or` that its block computes just for it.",
    helped_by: &["ssa", "copy-prop", "inline"],
    lens: None,
    options: &[],
    rules: &[&NEGATED, &SPLIT, &STAYS, &SHARED, &READS_VAR],
    run: &[Work::EachFunction(run)],
};

const NEGATED: Rule = Rule::rewrite(
    "negated",
    "{branch} tests the opposite of {operand}, so it tests that, with its targets swapped.",
);
const SPLIT: Rule = Rule::rewrite(
    "split",
    "{branch} may be decided by {first} alone, so that is tested first, and {second} only if need be.",
);
const STAYS: Rule = Rule::remark("stays", "{branch} goes on testing {logic} as a whole: {reasons}.");
const SHARED: Rule = Rule::remark("shared", "other code needs its result too");
const READS_VAR: Rule = Rule::remark("reads-var", "{var} is a var, and may have changed since");

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let func = editor.func();
    let cfg = Cfg::new(func);
    // Each branch comes with the block that it was in at first.
    let mut pending: Vec<(Inst, Block)> =
        cfg.rpo().iter().rev().map(|&at| (func.terminator(at), at)).collect();
    while let Some((branch, home)) = pending.pop() {
        let func = editor.func();
        let tested =
            func[branch].args.first().and_then(|arg| arg.value()).filter(|_| func[branch].op == Op::Br);
        let Some((tested, logic)) = tested.and_then(|tested| Some((tested, func.defining_inst(tested)?)))
        else {
            continue;
        };
        let InstData { op, ref args, .. } = func[logic];
        // One from an earlier block may run less often than the branch, and then a second branch costs more.
        if op != Op::Not && !(matches!(op, Op::And | Op::Or) && func.block_of(logic) == Some(home)) {
            continue;
        }
        let vars = args.iter().filter_map(|&arg| func.var_in(arg));
        let mut reasons: Vec<_> =
            vars.map(|var| Reason::new(&READS_VAR, facts![var]).remedy("ssa")).collect();
        reasons.extend((op != Op::Not && func[tested].reads > 1).then(|| Reason::new(&SHARED, [])));
        if !reasons.is_empty() {
            editor.note(&STAYS, facts![branch, logic, reasons]);
        } else if op == Op::Not {
            let operand = args[0];
            editor.offer(&NEGATED, facts![branch, operand], |edit| {
                edit.update(branch, |data| {
                    data.args[0] = operand;
                    data.edges.swap(0, 1);
                });
                if edit.func()[tested].reads == 0 {
                    edit.remove(logic);
                }
                pending.push((branch, home));
            })?;
        } else {
            editor.offer(&SPLIT, facts![branch, args[0], args[1]], |edit| {
                pending.extend([(split(edit, branch, logic), home), (branch, home)])
            })?;
        }
    }
    Ok(())
}

/// Returns the second branch.
fn split(edit: &mut Rewrite, branch: Inst, logic: Inst) -> Inst {
    let (func, InstData { op, args, .. }) = (edit.func(), edit.func()[logic].clone());
    let (block, mut second) = (func.block_of(branch).expect("it ends a block"), func[branch].clone());
    let rest = edit.add_block(func[block].name, second.span, func.next_block(block));
    second.args[0] = args[1];
    edit.set_operand(branch, Slot::arg(0), args[0]);
    edit.set_edge(branch, u32::from(op == Op::Or), Edge::bare(rest));
    edit.remove(logic);
    edit.insert(rest, None, second)
}
