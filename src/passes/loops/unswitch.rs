//! Loop unswitching: a branch that goes the same way on every trip is taken once, to choose between two copies
//! of the loop.
//!
//! ```text
//! loop:                            br loud, loop, loop.1
//!     br loud, say, next     =>    loop:    jump say   …
//!     …                            loop.1:  jump next  …
//! ```

use cranelift_entity::EntitySet;
use indexmap::IndexMap;

use super::arithmetic::Arithmetic;
use super::certainty::may_be_undef;
use super::surgery::{self, HAS_TRY, TOO_LARGE, Twin};
use crate::analysis::{Loop, Nest, maybe_undefined};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "unswitch",
    summary: "Takes a branch that is the same on every trip before its loop, which is copied for each outcome.",
    idle: "No small loop branches on a value that is computed before it.",
    helped_by: &["licm", "ssa"],
    lens: None,
    options: &[Setting::number(
        "size",
        "The most instructions in a loop's copies, once all its branches are out.",
        "100",
    )],
    rules: &[&UNSWITCH, &STAYS, &COMPUTED_INSIDE, &MAY_BE_UNDEF, &HAS_TRY, &TOO_LARGE],
    run: &[Work::EachFunction(run)],
};

const UNSWITCH: Rule = Rule::rewrite(
    "unswitch",
    "{branch} goes the same way on every trip of the loop of {header}, so it is taken once, to choose between two copies of the loop.",
);
const STAYS: Rule = Rule::remark("stays", "{branch} stays in the loop of {header}: {reasons}.");
const COMPUTED_INSIDE: Rule = Rule::remark("computed-inside", "{test} is computed in the loop");
const MAY_BE_UNDEF: Rule = Rule::remark("may-be-undef", "{test} may be undef in a run that never tests it");

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let Some(nest) = Nest::if_cyclic(editor.func()) else { return Ok(()) };
    let undefined = maybe_undefined(editor.func(), &nest.dominators);
    let mut branches: IndexMap<Block, Vec<Block>, rustc_hash::FxBuildHasher> = IndexMap::default();
    for (&block, the_loop) in nest.order.iter().filter_map(|block| Some((block, nest.innermost(*block)?))) {
        if tests_invariant(editor.func(), &nest, the_loop, block) {
            branches.entry(the_loop.header).or_default().push(block);
        }
    }
    let plans: Vec<_> = (nest.loops.iter())
        .filter_map(|the_loop| {
            Some((
                the_loop,
                plan(editor.func(), &nest, the_loop, branches.get(&the_loop.header)?, &undefined, options),
            ))
        })
        .collect();
    // A loop inside one that was copied waits for the next run.
    let mut copied = EntitySet::new();
    for (the_loop, (blocks, reasons)) in plans {
        let (branch, header) = (editor.func().terminator(blocks[0]), the_loop.header);
        if copied.contains(header) {
        } else if !reasons.is_empty() {
            editor.note(&STAYS, facts![branch, header, reasons]);
        } else if editor
            .offer(&UNSWITCH, facts![branch, header], |edit| unswitch(edit, &nest, the_loop, &blocks))?
        {
            copied.extend(nest.blocks(the_loop).iter().copied());
        }
    }
    Ok(())
}

fn tested(func: &Function, block: Block) -> Operand {
    func[func.terminator(block)].args[0]
}

/// The block branches on an invariant, or on a test of invariants that has not been hoisted.
fn tests_invariant(func: &Function, nest: &Nest, the_loop: &Loop, block: Block) -> bool {
    let is_invariant = |&operand: &Operand| nest.is_invariant(func, the_loop, operand);
    let is_hoistable = |test: &InstData| test.op.is_scalar() && test.args.iter().all(is_invariant);
    func[func.terminator(block)].op == Op::Br && {
        let test = tested(func, block);
        test.value().is_some()
            && func.constant(test).is_none()
            && (is_invariant(&test) || func.definition(test).is_some_and(is_hoistable))
    }
}

/// The blocks that branch on the best test to take out, and what is in the way.
fn plan(
    func: &Function,
    nest: &Nest,
    the_loop: &Loop,
    blocks: &[Block],
    undefined: &EntitySet<Value>,
    options: &Options,
) -> (Vec<Block>, Vec<Reason>) {
    let mut tests: Vec<Operand> = blocks.iter().map(|&block| tested(func, block)).collect();
    let against = |&test: &Operand| {
        let inside = (!nest.is_invariant(func, the_loop, test))
            .then(|| Reason::new(&COMPUTED_INSIDE, facts![test]).remedy("licm"));
        inside.or(may_be_undef(test, undefined).then(|| Reason::new(&MAY_BE_UNDEF, facts![test])))
    };
    let best = tests.iter().copied().find(|test| against(test).is_none()).unwrap_or(tests[0]);
    tests.sort_unstable();
    tests.dedup();
    let (size, mut reasons) = surgery::measure(func, nest.blocks(the_loop));
    reasons.extend(against(&best));
    reasons.extend(surgery::over_limit(u64::from(size) << tests.len().min(24), options.number("size")));
    (blocks.iter().copied().filter(|&block| tested(func, block) == best).collect(), reasons)
}

fn unswitch(edit: &mut Rewrite, nest: &Nest, the_loop: &Loop, branching: &[Block]) {
    let (blocks, test) = (nest.blocks(the_loop), tested(edit.func(), branching[0]));
    let entry = surgery::preheader(edit, nest, the_loop);
    // Closing an earlier loop may have made the test a φ of this header.
    let test = Arithmetic { edit, before: entry }.on_entry(test);
    surgery::close(edit, nest, blocks);
    let twin = Twin::new(edit, blocks, edit.func().next_block(blocks[blocks.len() - 1]));
    let (span, into) =
        (edit.func()[edit.func().terminator(branching[0])].span, edit.func()[entry].edges[0].clone());
    let into_twin = Edge { to: twin.of(into.to), ..into.clone() };
    edit.replace(entry, InstData::new(Op::Br, [test], span).going([into, into_twin]));
    for (block, edge) in branching.iter().flat_map(|&block| [(block, 0), (twin.of(block), 1)]) {
        surgery::decide(edit, edit.func().terminator(block), edge);
    }
}
