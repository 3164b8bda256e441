//! Branches that are already decided, and the blocks that they cut off. `sccp` and `simplify-cfg` share these.
//!
//! ```text
//! br true, then, else   =>   jump then
//! ```

use cranelift_entity::EntitySet;

use crate::facts;
use crate::ir::{Block, InstData, Op};
use crate::trace::{Editor, Fact, Flow, Rule};

pub const CONSTANT_BRANCH: Rule = Rule::rewrite(
    "constant-branch",
    "{branch} tests the constant {tested}, so it always goes to {target} and becomes a jump.",
);
pub const KNOWN_CTOR: Rule = Rule::rewrite(
    "known-constructor",
    "{branch} tests a value that was built as a {ctor}, so it always goes to {target} and becomes a jump.",
);
pub const UNREACHABLE: Rule =
    Rule::rewrite("unreachable", "No path from the entry reaches {blocks}, so that code goes.");

/// Follows the edges that remain from the entry, so that it spends no step on a branch in dead code.
pub fn prune(editor: &mut Editor) -> Flow {
    editor.attempt(|editor| sweep(editor, decide)).map(drop)
}

pub fn remove_unreachable(editor: &mut Editor) -> Flow {
    sweep(editor, |_, _| Ok(()))
}

fn sweep(editor: &mut Editor, visit: fn(&mut Editor, Block) -> Flow) -> Flow {
    let mut reached = EntitySet::new();
    let mut pending = vec![editor.func().entry()];
    while let Some(block) = pending.pop() {
        if reached.insert(block) {
            visit(editor, block)?;
            pending.extend(editor.func().edges(block).iter().rev().map(|edge| edge.to));
        }
    }
    let dead: Vec<Block> = editor.func().blocks().filter(|&block| !reached.contains(block)).collect();
    if dead.is_empty() {
        return Ok(());
    }
    // One step, as these blocks may jump to each other and use each other's values.
    editor.rewrite(&UNREACHABLE, [Fact::list(dead.iter().copied())], |edit| {
        dead.iter().for_each(|&block| edit.remove_block(block));
    })
}

fn decide(editor: &mut Editor, block: Block) -> Flow {
    let (func, branch) = (editor.func(), editor.func().terminator(block));
    let data = &func[branch];
    let Some(&arg) = data.args.first().filter(|_| !data.edges.is_empty() && !data.op.is_try()) else {
        return Ok(());
    };
    let (rule, known, tested): (_, Fact, _) =
        match (func.constant(arg), func.definition(arg).map(|made| made.op)) {
            (Some(constant), _) => (&CONSTANT_BRANCH, constant.into(), constant),
            (_, Some(Op::Construct(ctor))) => (&KNOWN_CTOR, ctor.into(), editor.module().types.literal(ctor)),
            _ => return Ok(()),
        };
    let jump = InstData::jump(data.edges[data.edge_taken(tested)].clone(), data.span);
    editor.offer(rule, facts![branch, known, jump.edges[0].to], |edit| edit.replace(branch, jump)).map(drop)
}
