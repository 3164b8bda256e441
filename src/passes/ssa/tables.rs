//! SSA construction in the order of a lecture, with its two tables: first every φ, from a worklist, and then
//! one walk down the dominator tree, with a stack of names for each var.
//!
//! It gives the same program as the usual order. But between two of its renamings the program is not whole, so
//! they form a group.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::versions::{Form, Site, Taken, Version, solve_observed};
use super::{name_versions, place_phi, retire};
use crate::analysis::{Cfg, Dominators, Visit};
use crate::facts;
use crate::ir::*;
use crate::trace::{Cell, Editor, Fact, Flow, Rule};

const WORKLISTS: &str = "φ worklists";
const STACKS: &str = "Renaming stacks";
const PUSHES: &[Cell] =
    &[Cell::adds("{var}", "stack", "{version}"), Cell::adds("{var}", "all names", "{version}")];

pub const SEED: Rule =
    Rule::analysis("seed-worklist", "The worklist of {var} starts with the blocks that assign it: {blocks}.")
        .fills(
            WORKLISTS,
            &[Cell::sets("{var}", "assigned in", "{blocks}"), Cell::sets("{var}", "worklist", "{worklist}")],
        );
pub const TAKE: Rule = Rule::analysis(
    "take-block",
    "{block} leaves the worklist of {var}. Its dominance frontier is {frontier}, and the part that is new for {var} is {joins}. \
     The worklist is now {worklist}.",
)
.fills(WORKLISTS, &[Cell::sets("{var}", "worklist", "{worklist}")]);
pub const PLACED: Rule = Rule::analysis(
    "worklist-empty",
    "The worklist of {var} is empty. The set of blocks with a φ for it is {blocks}.",
)
.fills(WORKLISTS, &[Cell::sets("{var}", "φ in", "{blocks}")]);
pub const BOTTOM: Rule =
    Rule::analysis("start-stack", "The stack of {var} starts with what it holds on entry: {version}.")
        .fills(STACKS, &[Cell::adds("{var}", "stack", "{version}")]);
pub const ENTER: Rule = Rule::analysis("enter", "The walk down the dominator tree enters {block}.")
    .fills(STACKS, &[Cell::shows("in the tree at", "{path}")]);
pub const PUSH_PHI: Rule =
    Rule::analysis("push-phi", "The φ {version} goes on the stack of {var}.").fills(STACKS, PUSHES);
pub const READ_TOPS: Rule =
    Rule::rewrite("read-tops", "{inst} reads {vars}, so it takes what is on top of the stack: {tops}.")
        .fills(STACKS, &[]);
pub const PASS_TOPS: Rule = Rule::rewrite(
    "pass-tops",
    "The edge {edge} brings {vars} to a φ, so it takes what is on top of the stack: {tops}.",
)
.fills(STACKS, &[]);
pub const PUSH: Rule = Rule::rewrite(
    "push",
    "{assignment} gets a name of its own, {version}, which goes on the stack of {var}.",
)
.fills(STACKS, PUSHES);
pub const LEAVE: Rule =
    Rule::analysis("leave", "The walk leaves {block}, and pops the names that it pushed: {versions}.")
        .fills(STACKS, &[Cell::pops("{vars}", "stack"), Cell::shows("in the tree at", "{path}")]);

pub fn run(editor: &mut Editor, form: Form) -> Flow {
    let mut taken: FxHashMap<Value, Vec<Taken>> = FxHashMap::default();
    let solved =
        solve_observed(editor.func(), form, Some(&mut |var, step| taken.entry(var).or_default().push(step)));
    let mut renaming = Renaming::default();
    for versions in solved {
        let (var, names) = (versions[0].var, name_versions(editor, &versions));
        if editor.attempt(|editor| {
            place_phis(editor, &versions, &names, &taken.remove(&var).unwrap_or_default())
        })? {
            renaming.add(editor.func(), &versions, &names);
        }
    }
    let vars: Vec<Value> = renaming.stacks.keys().copied().collect();
    if !vars.is_empty() && editor.attempt(|editor| editor.group(|editor| renaming.walk(editor)))? {
        for var in vars {
            editor.attempt(|editor| retire(editor, &Version::new(var, Site::Entry, 0)))?;
        }
    }
    Ok(())
}

fn place_phis(editor: &mut Editor, versions: &[Version], names: &[Option<Value>], taken: &[Taken]) -> Flow {
    let var = versions[0].var;
    let Some(first) = taken.first() else { return Ok(()) };
    let (mut phis, mut placed) = (versions.iter().zip(names).skip(1), Vec::new());
    editor.note(&SEED, facts![var, Fact::set(first.before.clone()), Fact::queue(first.before.clone())]);
    for (index, Taken { before, frontier, joins }) in taken.iter().enumerate() {
        let after = Fact::queue(taken.get(index + 1).map_or(Vec::new(), |next| next.before.clone()));
        editor.note(
            &TAKE,
            facts![before[0], var, Fact::set(frontier.clone()), Fact::set(joins.clone()), after],
        );
        for (&join, (version, &name)) in joins.iter().zip(&mut phis) {
            place_phi(editor, version, name)?;
            placed.extend(name.map(|_| join));
        }
    }
    editor.note(&PLACED, facts![var, Fact::set(placed)]);
    Ok(())
}

#[derive(Default)]
struct Renaming {
    stacks: IndexMap<Value, Vec<Operand>, FxBuildHasher>,
    /// The var of each new φ.
    phis: FxHashMap<Value, Value>,
    /// The new name of each result, by its instruction and index.
    results: FxHashMap<(Inst, usize), Value>,
    /// The blocks that the walk is in, each with the vars that it has pushed a name for.
    path: Vec<(Block, Vec<Value>)>,
}

impl Renaming {
    fn add(&mut self, func: &Function, versions: &[Version], names: &[Option<Value>]) {
        let var = versions[0].var;
        self.stacks.insert(
            var,
            vec![if func.params.contains(&var) { var.into() } else { Operand::Undef(func[var].ty) }],
        );
        for (version, &name) in versions.iter().zip(names) {
            match (&version.site, name) {
                (&Site::Assignment { inst, index }, Some(name)) => self.results.insert((inst, index), name),
                (_, Some(phi)) => self.phis.insert(phi, var),
                _ => None,
            };
        }
    }

    fn walk(&mut self, editor: &mut Editor) -> Flow {
        self.stacks.iter().for_each(|(&var, stack)| editor.note(&BOTTOM, facts![var, stack[0]]));
        let cfg = Cfg::new(editor.func());
        for visit in Dominators::new(&cfg).walk_all(editor.func()) {
            match visit {
                Visit::Enter(block) => self.enter(editor, block)?,
                Visit::Leave(block) => {
                    let (_, vars) = self.path.pop().expect("the block was entered");
                    let popped = Fact::list(vars.iter().rev().filter_map(|var| self.stacks[var].pop()));
                    editor.note(&LEAVE, facts![block, popped, Fact::list(vars), self.place()]);
                }
            }
        }
        Ok(())
    }

    fn place(&self) -> Fact {
        Fact::queue(self.path.iter().map(|open| open.0))
    }

    fn push(&mut self, var: Value, version: Value) {
        self.stacks[&var].push(version.into());
        self.path.last_mut().expect("the walk is in a block").1.push(var);
    }

    fn enter(&mut self, editor: &mut Editor, block: Block) -> Flow {
        self.path.push((block, Vec::new()));
        editor.note(&ENTER, facts![block, self.place()]);
        for phi in editor.func()[block].params.clone() {
            if let Some(&var) = self.phis.get(&phi) {
                self.push(var, phi);
                editor.note(&PUSH_PHI, facts![phi, var]);
            }
        }
        for inst in editor.func().insts(block).collect::<Vec<_>>() {
            self.read(editor, inst, block)?;
            for (index, var) in editor.func()[inst].results.clone().into_iter().enumerate() {
                if let Some(&name) = self.results.get(&(inst, index)) {
                    self.push(var, name);
                    editor.rewrite(&PUSH, facts![inst, name, var], |edit| {
                        edit.update(inst, |data| data.results[index] = name)
                    })?;
                }
            }
        }
        Ok(())
    }

    /// One step for the instruction's own operands, and one for each of its edges.
    fn read(&self, editor: &mut Editor, inst: Inst, block: Block) -> Flow {
        let renamed = |(slot, read): (Slot, Operand)| {
            Some((slot, read, *self.stacks.get(&read.value()?)?.last().filter(|&&top| top != read)?))
        };
        let reads: Vec<(Slot, Operand, Operand)> =
            editor.func()[inst].operands().filter_map(renamed).collect();
        for reads in reads.chunk_by(|a, b| a.0.edge == b.0.edge) {
            let (rule, subject) = match reads[0].0.edge {
                None => (&READ_TOPS, inst.into()),
                Some(edge) => (&PASS_TOPS, Fact::Edge(block, editor.func()[inst].edges[edge as usize].to)),
            };
            let (vars, tops) =
                (Fact::list(reads.iter().map(|read| read.1)), Fact::list(reads.iter().map(|read| read.2)));
            editor.rewrite(rule, [subject, vars, tops], |edit| {
                reads.iter().for_each(|&(slot, _, top)| edit.set_operand(inst, slot, top))
            })?;
        }
        Ok(())
    }
}
