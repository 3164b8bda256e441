//! Tail duplication: a jump to a short block becomes a copy of that block. Only one jump into a block can fall
//! through, so each other costs an instruction. The copy also sees the constants that its edge passes.
//!
//! ```text
//! a:  jump join(1)                 a:  print(1)
//! b:  jump join(2)                     ret
//! join(x: i64):            =>      b:  jump join(2)
//!     print(x)                     join(x: i64):
//!     ret                              …
//! ```

use crate::analysis::Nest;
use crate::facts;
use crate::passes::loops::surgery::{self, EdgeAt, HAS_TRY, TOO_LARGE};
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "tail-duplicate",
    summary: "Gives each jump into a short block a copy of its own, which `simplify-cfg` can merge with its source.",
    idle: "No short block that branches or returns has several jumps into it.",
    helped_by: &["simplify-cfg", "rotate"],
    lens: None,
    options: &[Setting::number("size", "The most instructions to copy for one block.", "12")],
    rules: &[&DUPLICATE, &STAYS, &TOO_LARGE, &HAS_TRY],
    run: &[Work::EachFunction(run)],
};

const DUPLICATE: Rule = Rule::rewrite(
    "duplicate",
    "{block} is short, and only one way can fall into it, so {edges} get a copy each.",
);
const STAYS: Rule = Rule::remark("stays", "The ways into {block} go on sharing it: {reasons}.");

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let nest = Nest::new(editor.func());
    for &block in nest.dominators.preorder() {
        let func = editor.func();
        // An edge that passes arguments may need copies, and then a jump after them.
        let has_params = !func[block].params.is_empty();
        let needs_jump = |&(inst, _): &EdgeAt| has_params || func[inst].op.is_jump();
        let edges: Vec<EdgeAt> = editor.edges_into(block).filter(needs_jump).collect();
        let is_header = nest.innermost(block).is_some_and(|around| around.header == block);
        if edges.len() < 2 || is_header || func[func.terminator(block)].op.is_jump() {
            continue;
        }
        let (size, mut reasons) = surgery::measure(func, &[block]);
        reasons
            .extend(surgery::over_limit(u64::from(size) * (edges.len() as u64 - 1), options.number("size")));
        if !reasons.is_empty() {
            editor.note(&STAYS, facts![block, reasons]);
            continue;
        }
        let facts = facts![block, surgery::listed(func, &edges)];
        editor.offer(&DUPLICATE, facts, |edit| {
            surgery::close(edit, &nest, &[block]);
            edges[1..].iter().for_each(|&edge| _ = surgery::copy_for(edit, block, &[edge]));
        })?;
    }
    Ok(())
}
