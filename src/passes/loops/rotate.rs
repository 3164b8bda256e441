//! Loop rotation: a loop that tests at its top becomes a guard, and a loop that tests at its bottom. Each trip
//! then saves a jump, and the body is sure to run once the loop is entered.
//!
//! ```text
//!     jump head(0)                          br lt(0, n), body(0), done
//! head(i: i64):                         body(i: i64):
//!     br lt(i, n), body, done    =>         next = add(i, 1)
//! body:                                     br lt(next, n), body(next), done
//!     jump head(add(i, 1))
//! ```

use super::surgery::{self, HAS_TRY, TOO_LARGE, Twin};
use crate::analysis::{Incoming, Loop, Nest};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "rotate",
    summary: "Turns a loop that tests at its top into a guard and a loop that tests at its bottom.",
    idle: "No loop starts with a test that can be copied to its bottom.",
    helped_by: &["simplify-cfg", "dce"],
    lens: None,
    options: &[Setting::number("size", "The most instructions to copy.", "16")],
    rules: &[&ROTATE, &STAYS, &NO_TEST, &HAS_TRY, &TOO_LARGE],
    run: &[Work::EachFunction(run)],
};

const ROTATE: Rule = Rule::rewrite(
    "rotate",
    "{header} tests before each trip, so it stays as a guard that runs once, and a copy of it tests at the bottom \
     of the loop, which now starts at {body}.",
);
const STAYS: Rule = Rule::remark("not-rotated", "The loop of {header} is not rotated: {reasons}.");
const NO_TEST: Rule = Rule::remark("no-test", "{end} does not choose between one way on and leaving");

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let Some(nest) = Nest::if_cyclic(editor.func()) else { return Ok(()) };
    for the_loop in &nest.loops {
        let (func, header) = (editor.func(), the_loop.header);
        if tests_at_bottom(func, &nest, the_loop) {
            continue;
        }
        let (size, mut reasons) = surgery::measure(func, &[header]);
        reasons.extend(surgery::over_limit(size.into(), options.number("size")));
        let (onward, end) = (way_on(func, &nest, the_loop), func.terminator(header));
        if onward.is_none() {
            let merges = func[end].op.is_jump() && func[func[end].edges[0].to].edges_in == 1;
            reasons.push(Reason::new(&NO_TEST, facts![end]).remedy(merges.then_some("simplify-cfg")));
        }
        match onward.filter(|_| reasons.is_empty()) {
            Some(edge) => {
                let facts = facts![header, func.edges(header)[edge as usize].to];
                editor.offer(&ROTATE, facts, |edit| rotate(edit, &nest, the_loop, edge))?;
            }
            None => editor.note(&STAYS, facts![header, reasons]),
        }
    }
    Ok(())
}

/// Whether this pass would take the loop, size aside.
pub(super) fn applies(func: &Function, nest: &Nest, the_loop: &Loop) -> bool {
    !tests_at_bottom(func, nest, the_loop) && way_on(func, nest, the_loop).is_some()
}

/// Some latch can leave. A block that does nothing but copy and jump back counts as part of the edge into it.
fn tests_at_bottom(func: &Function, nest: &Nest, the_loop: &Loop) -> bool {
    the_loop.back_edges.iter().any(|edge| {
        let only_jumps = func.insts(edge.from).all(|inst| func[inst].op.is_copy() || func[inst].op.is_jump());
        let latch = match nest.cfg.incoming(edge.from) {
            [only] if only_jumps => only.from,
            _ => edge.from,
        };
        func.edges(latch).iter().any(|edge| !nest.contains(the_loop, edge.to))
    })
}

/// The header's one edge that stays in the loop, if it has others.
fn way_on(func: &Function, nest: &Nest, the_loop: &Loop) -> Option<u32> {
    let edges = func.edges(the_loop.header);
    let mut staying = (0..).zip(edges).filter(|(_, edge)| nest.contains(the_loop, edge.to));
    let (index, _) = staying.next()?;
    (edges.len() > 1 && staying.next().is_none()).then_some(index)
}

fn rotate(edit: &mut Rewrite, nest: &Nest, the_loop: &Loop, edge: u32) {
    let (func, header) = (edit.func(), the_loop.header);
    let (onward, body) = (Incoming { from: header, edge }, func.edges(header)[edge as usize].to);
    let last_latch = the_loop.back_edges.last().expect("a loop has a back edge").from;
    let (below, heads_inner_loop) = (func.next_block(last_latch), !nest.is_directly_in(the_loop, body));
    surgery::close(edit, nest, &[header]);
    let bottom = Twin::new(edit, &[header], below);
    for &back_edge in &the_loop.back_edges {
        surgery::redirect(edit, surgery::edge_at(edit.func(), back_edge), bottom.of(header));
    }
    // Two loops with one header would be one loop.
    if heads_inner_loop {
        let edges = [surgery::edge_at(edit.func(), onward), bottom.edge(edit.func(), onward)];
        surgery::funnel(edit, &edges, body);
    }
    surgery::bind_params(edit, header);
}
