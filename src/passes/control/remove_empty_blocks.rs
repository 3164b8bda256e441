//! A jump to an empty block goes straight on, with the block's parameters replaced by what it was passed.
//!
//! ```text
//! a:  jump b(1)
//! b(x: i64):          =>      a:  jump c(1, 1)
//!     jump c(x, x)
//! ```

use super::simplify_cfg::{BYPASS, PARAM_IN_USE, bypass, remark_on_kept};
use crate::analysis::Cfg;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Flow};

pub const PASS: Pass = Pass {
    name: "remove-empty-blocks",
    summary: "Sends the edges into a block that only jumps straight on to its target.",
    idle: "No block does nothing but jump on, with parameters that nothing else uses.",
    helped_by: &["dce", "copy-prop"],
    lens: None,
    options: &[],
    rules: &[&BYPASS, &PARAM_IN_USE],
    run: &[Work::EachFunction(run)],
};

/// Targets go first, so that an edge moves once. A cycle of empty blocks ends as one block that jumps to itself.
fn run(editor: &mut Editor, _: &Options) -> Flow {
    Cfg::new(editor.func()).rpo().iter().rev().try_for_each(|&block| bypass(editor, block))?;
    remark_on_kept(editor);
    Ok(())
}
