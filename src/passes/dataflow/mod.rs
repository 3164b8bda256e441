//! The classic dataflow problems, one visit of a block at a time. They change nothing.

mod study;
mod visits;

pub use study::{Study, describe_constants};
use visits::*;
pub use visits::{MOST_BLOCKS, TOO_LARGE};

use crate::analysis::Cfg;
use crate::analysis::dataflow::{Constants, Definition};
use crate::facts;
use crate::ir::{Func, Module};
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Cell, Editor, Fact, Flow, Rule};

pub const ONLY_ANALYSES: &str = "It only analyses, so its steps are all analysis steps.";

const SOLVER: &str =
    "Visit the blocks whose inputs changed, or every block in each round, with a column per round.";
const ORDER: Setting = Setting::choice(
    "order",
    "The order of visits. `best` is reverse postorder for a forward problem, and postorder for a backward one.",
    &["best", "reverse-postorder", "postorder", "text", "reverse-text"],
);

const fn pass(
    name: &'static str,
    summary: &'static str,
    rules: &'static [&'static Rule],
    run: &'static [Work],
) -> Pass {
    const OPTIONS: &[Setting] = &[Setting::choice("solver", SOLVER, &["worklist", "round-robin"]), ORDER];
    Pass { name, summary, idle: ONLY_ANALYSES, helped_by: &[], lens: None, options: OPTIONS, rules, run }
}

/// A problem's own rules, and those of the solver.
macro_rules! rules {
    ($($own:ident),*) => {
        &[$(&$own,)* &START, &ADDS_WORK, &VISIT, &EMPTY, &FIRST_GUESS, &ROUND, &SETTLED, &TOO_LARGE]
    };
}

pub const LIVENESS: Pass = pass(
    "liveness",
    "Steps through which variables may still be read, at the top and the bottom of each block.",
    rules![READS_FIRST],
    &[Work::EachFunction(|editor, options| gen_kill(editor, options, Study::liveness, &READS_FIRST))],
);

pub const REACHING_DEFINITIONS: Pass = pass(
    "reaching-definitions",
    "Steps through which assignments may still hold, at the top and the bottom of each block.",
    rules![DEFINITION, DEFINES],
    &[Work::EachFunction(|editor, options| gen_kill(editor, options, Study::reaching_definitions, &DEFINES))],
);

pub const AVAILABLE_EXPRESSIONS: Pass = pass(
    "available-expressions",
    "Steps through which expressions every path has computed already.",
    rules![COMPUTES_LAST],
    &[Work::EachFunction(|editor, options| {
        gen_kill(editor, options, Study::available_expressions, &COMPUTES_LAST)
    })],
);

pub const VERY_BUSY_EXPRESSIONS: Pass = pass(
    "very-busy-expressions",
    "Steps through which expressions every path will compute, before any of their operands changes.",
    rules![COMPUTES_FIRST],
    &[Work::EachFunction(|editor, options| {
        gen_kill(editor, options, Study::very_busy_expressions, &COMPUTES_FIRST)
    })],
);

pub const CONSTANTS: Pass = pass(
    "constants",
    "Steps through which variables hold a known constant, as a dataflow problem that needs no SSA.",
    rules![],
    &[Work::EachFunction(constants)],
);

pub const DOMINATOR_SETS: Pass = Pass {
    options: &[Setting::choice("solver", SOLVER, &["round-robin", "worklist"]), ORDER],
    ..pass(
        "dominator-sets",
        "Steps through dominators as sets that start with every block, and shrink.",
        rules![],
        &[Work::EachFunction(dominator_sets)],
    )
};

const fn local(sentence: &'static str) -> Rule {
    const CELLS: &[Cell] = &[Cell::sets("{block}", "gen", "{gen}"), Cell::sets("{block}", "kill", "{kill}")];
    Rule::analysis("gen-kill", sentence).fills(TABLE, CELLS)
}

const READS_FIRST: Rule =
    local("{block} generates {gen}: what it reads before assigning it. It kills {kill}: what it assigns.");
const DEFINES: Rule = local(
    "{block} generates {gen}: its last definition of each variable. It kills {kill}: every other definition of what it assigns.",
);
const COMPUTES_LAST: Rule = local(
    "{block} generates {gen}: what it computes with no later change to an operand. It kills {kill}: the others whose operands it may change.",
);
const COMPUTES_FIRST: Rule = local(
    "{block} generates {gen}: what it computes before any change to an operand. It kills {kill}: all whose operands it may change.",
);
const DEFINITION: Rule =
    Rule::analysis("definition", "{definition} is the definition {name}, of {variable}.")
        .fills("Definitions", &[Cell::sets("{definition}", "name", "{name}").drawn("")]);

fn gen_kill(
    editor: &mut Editor,
    options: &Options,
    study: fn(&Module, Func) -> Study,
    local: &'static Rule,
) -> Flow {
    let Some(cfg) = small_cfg(editor) else { return Ok(()) };
    let study = study(editor.module(), editor.in_focus());
    let (func, _, mut notes) = editor.observe();
    for (&Definition { inst, variable, .. }, name) in study.definitions.iter().zip(&study.members) {
        notes.note(&DEFINITION, facts![inst.map_or(variable.into(), Fact::Inst), name.clone(), variable]);
    }
    for block in func.blocks().filter(|&block| cfg.is_reachable(block)) {
        let [gens, kills] = [&study.problem.gens, &study.problem.kills].map(|sets| study.set(&sets[block]));
        notes.note(local, facts![block, gens, kills]);
    }
    step_through(editor, &cfg, options, &study.problem, &study.equations(), &|set| study.set(set));
    Ok(())
}

fn dominator_sets(editor: &mut Editor, options: &Options) -> Flow {
    let Some(cfg) = small_cfg(editor) else { return Ok(()) };
    let study = Study::dominators(editor.func(), &cfg);
    let transfer = |block| Fact::code(facts!["shared ∪ ", Fact::set([block])]);
    let equations = Equations { sides: ["shared", "Dom"], lists_both: false, transfer, ..study.equations() };
    step_through(editor, &cfg, options, &study.problem, &equations, &|set| study.set(set));
    Ok(())
}

fn constants(editor: &mut Editor, options: &Options) -> Flow {
    let Some(cfg) = small_cfg(editor) else { return Ok(()) };
    let (func, show) = (editor.func().clone(), describe_constants(editor.module(), editor.in_focus()));
    let equations = Equations {
        sides: ["in", "out"],
        lists_both: true,
        meet: " ∧ ",
        transfer: |_| "transfer(in)".into(),
        why: "two different constants meet at `⊥`, for not constant. A variable that is left out has no value yet",
    };
    step_through(editor, &cfg, options, &Constants(&func), &equations, &show);
    Ok(())
}

/// Whether the function can be stepped through with whole sets. If not, a remark says so.
pub fn is_small(editor: &mut Editor) -> bool {
    let func = editor.func();
    let fits = func.blocks().count() <= MOST_BLOCKS
        && func.params.len() + func.all_insts().count() <= MOST_INSTRUCTIONS;
    if !fits {
        editor.note(&TOO_LARGE, facts![editor.in_focus(), MOST_BLOCKS, MOST_INSTRUCTIONS]);
    }
    fits
}

/// `None` for a large function, and for a global that is one block, which has nothing to show.
fn small_cfg(editor: &mut Editor) -> Option<Cfg> {
    let is_plain_global = editor.func().is_global() && editor.func().blocks().nth(1).is_none();
    (!is_plain_global && is_small(editor)).then(|| Cfg::new(editor.func()))
}
