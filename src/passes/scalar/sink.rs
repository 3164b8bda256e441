//! Code sinking: an instruction moves down to its uses, if those run less often than it does.
//!
//! ```text
//!     half = div(n, 2)                   br c, then, done
//!     br c, then, done        =>     then:
//! then:                                  half = div(n, 2)
//!     print(half)                        print(half)
//! ```
//!
//! It never moves into a loop, so it runs at most as often as before. Within a block, the next value of a φ
//! moves below the last read of the old one, which saves `out-of-ssa` a copy.

use std::iter::successors;

use crate::analysis::{Cfg, Dominators, Frequencies, Loops};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Flow, Reason, Rule};

pub const PASS: Pass = Pass {
    name: "sink",
    summary: "Moves an instruction down to its uses, so that the paths that do not need it skip it.",
    idle: "No result is needed only in a part of the function that runs less often than its instruction.",
    helped_by: &["ssa", "short-circuit", "dce"],
    lens: None,
    options: &[],
    rules: &[&SINK, &DELAY, &STAYS, &READS_VAR, &READS_MEMORY],
    run: &[Work::EachFunction(run)],
};

const SINK: Rule = Rule::rewrite(
    "sink",
    "{inst} moves to {target}, which dominates all its uses and should run less often than {home}.",
);
const DELAY: Rule = Rule::rewrite(
    "delay",
    "{inst} gives {phi} its next value, so it waits until {reader} has read the old one. Both can then share a var.",
);
const STAYS: Rule = Rule::remark("stays", "{inst} is needed only from {target} on, yet it stays: {reasons}.");
const READS_VAR: Rule = Rule::remark("reads-var", "{var} is a var, and may change on the way");
const READS_MEMORY: Rule = Rule::remark("reads-memory", "it reads memory, which may change on the way");

/// How far up the dominator tree from a use the search for a place goes.
const FARTHEST: usize = 64;
/// How many instructions one may be delayed by.
const LONGEST_DELAY: usize = 64;
/// Smaller gains may be mere rounding.
const WORTH_IT: f64 = 0.95;

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let cfg = Cfg::new(editor.func());
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let frequencies = Frequencies::new(editor.func(), &cfg, &loops);
    // Users go first, so that their operands can follow them.
    for &home in cfg.rpo().iter().rev() {
        let mut is_last_to_act = true;
        for inst in editor.func().insts(home).collect::<Vec<_>>().into_iter().rev() {
            let (func, effect) = (editor.func(), editor.module().effect(editor.func(), &editor.func()[inst]));
            is_last_to_act &= effect != Effect::Acts || func[inst].op == Op::Br;
            let Some(result) = func[inst].result().filter(|&to| !func.is_var(to) && effect <= Effect::Reads)
            else {
                continue;
            };
            let users: Vec<Block> =
                editor.uses_of(result).filter_map(|(user, _)| func.block_of(user)).collect();
            let Some(&first) = users.first().filter(|_| !users.contains(&home)) else { continue };
            let between = dominators.chain(first).take(FARTHEST).take_while(|&block| block != home);
            let places = between
                .skip_while(|&block| !users.iter().all(|&user| dominators.dominates(block, user)))
                .filter(|&block| {
                    loops.around(block).next().is_none_or(|inner| loops.around(home).any(|own| own == inner))
                })
                .filter(|&block| frequencies.block(block) < frequencies.block(home) * WORTH_IT);
            let Some(target) = places.min_by_key(|&block| (frequencies.block(block) as f32).to_bits()) else {
                continue;
            };
            let vars = func[inst].reads().filter(|&read| func.is_var(read));
            let mut reasons: Vec<_> =
                vars.map(|var| Reason::new(&READS_VAR, facts![var]).remedy("ssa")).collect();
            let is_next =
                is_last_to_act && func[target].edges_in == 1 && dominators.idom(target) == Some(home);
            reasons.extend((effect == Effect::Reads && !is_next).then(|| Reason::new(&READS_MEMORY, [])));
            if reasons.is_empty() {
                editor.offer(&SINK, facts![inst, target, home], |edit| {
                    edit.move_to(inst, target, edit.func().first_inst(target))
                })?;
            } else {
                editor.note(&STAYS, facts![inst, target, reasons]);
            }
        }
    }
    for &block in cfg.rpo() {
        for edge in editor.func().edges(block).to_vec() {
            for (phi, next) in editor.func()[edge.to].params.clone().into_iter().zip(edge.args) {
                delay(editor, phi, next)?;
            }
        }
    }
    Ok(())
}

/// What needs the next value moves with it, so all of that must be free to move, and must not need the old one.
fn delay(editor: &mut Editor, phi: Value, next: Operand) -> Flow {
    let func = editor.func();
    let Some(inst) = next.value().and_then(|next| func.defining_inst(next)) else { return Ok(()) };
    let later = || successors(func.next_inst(inst), |&at| func.next_inst(at)).take(LONGEST_DELAY);
    let reads = |user: Inst, value: Value| func[user].reads().any(|read| read == value);
    let Some(reader) = later().filter(|&user| reads(user, phi)).last() else { return Ok(()) };
    // Two instructions that each read the other's φ would change places for ever.
    let is_sibling = |read: Value| read != phi && func[read].def == func[phi].def;
    let mut moved = vec![inst];
    for user in later().take_while(|&user| Some(user) != func.next_inst(reader)) {
        let waits =
            moved.iter().flat_map(|&earlier| &func[earlier].results).any(|&result| reads(user, result));
        moved.extend(waits.then_some(user));
    }
    let is_free = |&member: &Inst| {
        let data = &func[member];
        editor.module().effect(func, data).is_repeatable()
            && !data.reads().chain(data.results.iter().copied()).any(|value| func.is_var(value))
            && (member == inst || !reads(member, phi))
            && !data.reads().any(is_sibling)
    };
    if let Some((block, below)) =
        func.block_of(inst).zip(func.next_inst(reader)).filter(|_| moved.iter().all(is_free))
    {
        editor.offer(&DELAY, facts![inst, phi, reader], |edit| {
            moved.iter().for_each(|&member| edit.move_to(member, block, Some(below)))
        })?;
    }
    Ok(())
}
