//! Unrolling to remove copies. Where a φ's old value is still needed when the next exists, the two cannot share
//! a var, and each trip ends in a copy. With two bodies, two vars take turns.
//!
//! ```text
//! head(a: i64, b: i64):                     head(a: i64, b: i64):
//!     br c, head(b, add(a, b)), done   =>       br c, again(b, add(a, b)), done
//!                                           again(a.1: i64, b.1: i64):
//!                                               br c, head(b.1, add(a.1, b.1)), done
//! ```
//!
//! Both bodies keep their tests, so the number of trips need not be known.

use super::surgery::{self, HAS_TRY, TOO_LARGE, Twin};
use crate::analysis::{Loop, Nest};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "unroll-twice",
    summary: "Gives a short loop a second body, if its φs would otherwise need a copy on every trip.",
    idle: "In no innermost loop does a φ outlive the making of its next value.",
    helped_by: &["ssa", "copy-prop", "sink"],
    lens: None,
    options: &[Setting::number("size", "The most instructions to copy.", "14")],
    rules: &[&TWICE, &STAYS, &HAS_TRY, &TOO_LARGE],
    run: &[Work::EachFunction(run)],
};

const TWICE: Rule = Rule::rewrite(
    "twice",
    "The loop of {header} still needs {phi} when its next value exists, so it gets a second body, in which the two can change roles.",
);
const STAYS: Rule = Rule::remark(
    "stays",
    "The loop of {header} still needs {phi} when its next value exists, yet it keeps one body: {reasons}.",
);

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let Some(nest) = Nest::if_cyclic(editor.func()) else { return Ok(()) };
    for the_loop in nest.loops.iter().filter(|the_loop| the_loop.is_innermost) {
        let Some(phi) = overlapping_phi(editor.func(), &nest, the_loop) else { continue };
        let (header, blocks) = (the_loop.header, nest.blocks(the_loop));
        let (size, mut reasons) = surgery::measure(editor.func(), blocks);
        reasons.extend(surgery::over_limit(size.into(), options.number("size")));
        if !reasons.is_empty() {
            editor.note(&STAYS, facts![header, phi, reasons]);
            continue;
        }
        editor.offer(&TWICE, facts![header, phi], |edit| {
            surgery::close(edit, &nest, blocks);
            let second = Twin::new(edit, blocks, edit.func().next_block(blocks[blocks.len() - 1]));
            for &edge in &the_loop.back_edges {
                surgery::redirect(edit, second.edge(edit.func(), edge), header);
                surgery::redirect(edit, surgery::edge_at(edit.func(), edge), second.of(header));
            }
        })?;
    }
    Ok(())
}

/// One that is read, in the order of the loop's blocks, after its next value is made.
fn overlapping_phi(func: &Function, nest: &Nest, the_loop: &Loop) -> Option<Value> {
    let ([back], phis) = (&the_loop.back_edges[..], &func[the_loop.header].params) else { return None };
    let is_phi = |value: Value| func[value].def == Def::Param(the_loop.header);
    let mut made = set_of(phis.iter().copied());
    for inst in nest.insts(func, the_loop).map(|inst| &func[inst]) {
        let is_outdated = |&phi: &Value| {
            let next = back.args(func)[func.param_place(phi).1].value();
            next.is_some_and(|next| next != phi && made.contains(next))
        };
        let found = inst.reads().filter(|&read| is_phi(read)).find(is_outdated);
        if found.is_some() {
            return found;
        }
        made.extend(inst.results.iter().copied());
    }
    None
}
