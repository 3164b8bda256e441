//! Dead store elimination: a store goes if its memory is overwritten or ends before anything can read it.
//!
//! ```text
//! store(p, 1)
//! store(p, 2)     =>     store(p, 2)
//! ```
//!
//! The pass walks on from the store along every path. An allocation that is then only freed goes as well.

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Memory;
use super::obstacles::{self, MAY_READ, NARROW_INDEX, TOO_FAR};
use crate::analysis::{Access, Origin, Verdict};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Fact, Flow, Reason, Rule};

pub const PASS: Pass = Pass {
    name: "dead-stores",
    summary: "Removes a store that nothing can read, and an allocation that is only freed.",
    idle: "Whatever is stored may be read.",
    helped_by: &["forward-loads", "ssa", "dce", "inline"],
    lens: None,
    options: &[obstacles::REACH],
    rules: &[&NEVER_READ, &DEAD, &ONLY_FREED, &STAYS, &MAY_READ, &NARROW_INDEX, &OUTLIVES, &MOVES, &TOO_FAR],
    run: &[Work::EachFunction(run)],
};

const NEVER_READ: Rule = Rule::rewrite(
    "never-read",
    "{store} writes to {memory}, which never escapes and is never read, so it goes.",
);
const DEAD: Rule = Rule::rewrite(
    "dead",
    "Before anything can read what {store} writes, every path overwrites or ends that memory, at {ends}, so it goes.",
);
const ONLY_FREED: Rule =
    Rule::rewrite("only-freed", "Nothing uses {alloc} but to free it, so it goes, with {frees}.");
const STAYS: Rule =
    Rule::remark("stays", "{store} has the address of the later {other}, but it stays: {reasons}.");
const OUTLIVES: Rule = Rule::remark("outlives", "other code can read the memory after {exit}");
const MOVES: Rule = Rule::remark("moves", "the memory is made anew in {block}");

fn run(editor: &mut Editor, options: &Options) -> Flow {
    remove_stores(editor, options)?;
    remove_allocations(editor)
}

fn remove_stores(editor: &mut Editor, options: &Options) -> Flow {
    let Some(memory) = Memory::new(editor, |inst| inst.stored().is_some()) else { return Ok(()) };
    let accesses = memory.all().flat_map(|(_, _, inst)| memory.aliases.of(inst));
    let mut read = EntitySet::new();
    read.extend(accesses.filter(|access| access.reads).filter_map(|access| access.origin.root()));
    let stores: Vec<_> =
        memory.all().filter(|&(_, _, inst)| editor.func()[inst].stored().is_some()).collect();
    let mut latest = FxHashMap::default();
    let mut later: Vec<Option<Inst>> = stores
        .iter()
        .rev()
        .map(|&(_, _, store)| latest.insert(*memory.namesakes(store).first()?, store))
        .collect();
    for (block, index, store) in stores {
        let (origin, later) = (memory.aliases.of(store)[0].origin, later.pop().flatten());
        let walk = Walk { editor, memory: &memory, store, reach: options.number("reach") as usize };
        match origin {
            Origin::Made(root) if !memory.aliases.origins.outlives_call(root) && !read.contains(root) => {
                editor.offer(&NEVER_READ, facts![store, root], |edit| edit.remove(store))?;
            }
            _ if later.is_none() && !matches!(origin, Origin::Made(_)) => {}
            _ => match walk.ends(block, index) {
                Ok(ends) if ends.is_empty() => {}
                Ok(ends) => {
                    _ = editor.offer(&DEAD, facts![store, Fact::list(ends)], |edit| edit.remove(store))?
                }
                Err(reasons) => later
                    .into_iter()
                    .for_each(|later| editor.note(&STAYS, facts![store, later, reasons.clone()])),
            },
        }
    }
    Ok(())
}

struct Walk<'a> {
    editor: &'a Editor,
    memory: &'a Memory,
    store: Inst,
    reach: usize,
}

impl Walk<'_> {
    /// The instructions at which the stored value ends, unread, on each path.
    fn ends(&self, home: Block, index: usize) -> Result<Vec<Inst>, Vec<Reason>> {
        let (func, memory) = (self.editor.func(), self.memory);
        let exact = &memory.aliases.of(self.store)[0];
        // Once a value in the address is computed anew, only the origin is still known.
        let vague = &Access { address: None, ..exact.clone() };
        let made_in = exact.origin.root().and_then(|root| func.defining_block(root));
        let (mut pending, mut seen) = (vec![(home, index + 1, true)], FxHashSet::default());
        let (mut ends, mut budget) = (Vec::new(), self.reach);
        'paths: while let Some((block, first, is_exact)) = pending.pop() {
            let (listed, last) = (&memory.by_block[block][first..], func.terminator(block));
            for &inst in listed.iter().chain([&last]) {
                budget =
                    budget.checked_sub(1).ok_or_else(|| vec![Reason::new(&TOO_FAR, facts![self.reach])])?;
                if func.block_of(inst).is_some()
                    && self.ends_at(inst, if is_exact { exact } else { vague })?
                {
                    ends.extend((!ends.contains(&inst)).then_some(inst));
                    continue 'paths;
                }
            }
            for edge in func.edges(block).iter().take(self.reach + 1) {
                if made_in == Some(edge.to) {
                    return Err(vec![Reason::new(&MOVES, facts![edge.to])]);
                }
                let next = (edge.to, 0, is_exact && memory.births[self.store] != Some(edge.to));
                pending.extend(seen.insert(next).then_some(next));
            }
            budget = budget.saturating_sub(func.edges(block).len());
        }
        Ok(ends)
    }

    fn ends_at(&self, inst: Inst, access: &Access) -> Result<bool, Vec<Reason>> {
        let (func, aliases) = (self.editor.func(), &self.memory.aliases);
        let (data, root) = (&func[inst], access.origin.root());
        obstacles::reads(self.editor, aliases, inst, (self.store, access)).map_or(Ok(()), Err)?;
        let is_on_stack = root
            .and_then(|root| func.definition(root.into()))
            .is_some_and(|made| matches!(made.op, Op::Slot | Op::Alloca));
        let is_private = aliases.is_private(access.origin);
        let is_seen_later = match data.op {
            Op::Unreachable => return Ok(true),
            Op::Ret | Op::End | Op::Raise => {
                !is_on_stack && (!is_private || root.is_some_and(|root| aliases.origins.outlives_call(root)))
            }
            _ => !is_private && self.editor.effects().may_leave(data),
        };
        if is_seen_later {
            return Err(vec![Reason::new(&OUTLIVES, facts![inst])]);
        }
        Ok(match (data.op, aliases.of(inst)) {
            (Op::Ret | Op::End | Op::Raise, _) => true,
            (Op::Free, _) => root.is_some_and(|root| data.args[0] == root.into()),
            // Coming round to the store itself ends nothing: the path goes on as it did the first time.
            (_, [other]) => {
                inst != self.store && other.writes && aliases.compare(other, access) == Verdict::Same
            }
            _ => false,
        })
    }
}

fn remove_allocations(editor: &mut Editor) -> Flow {
    let func = editor.func();
    let is_alloc = |&inst: &Inst| func[inst].op == Op::Alloc && !func.is_var(func[inst].results[0]);
    for alloc in func.all_insts().filter(is_alloc).collect::<Vec<_>>() {
        let func = editor.func();
        let frees: Vec<Inst> = editor.uses_of(func[alloc].results[0]).map(|(user, _)| user).collect();
        if !frees.is_empty() && frees.iter().all(|&user| func[user].op == Op::Free) {
            editor.offer(&ONLY_FREED, facts![alloc, Fact::list(frees.iter().copied())], |edit| {
                frees.iter().chain([&alloc]).for_each(|&inst| edit.remove(inst));
            })?;
        }
    }
    Ok(())
}
