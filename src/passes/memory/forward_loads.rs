//! Load forwarding: a load is replaced by the value that was last stored to its address, or loaded from it.
//!
//! ```text
//! store(p, x)              store(p, x)
//! print(load(p))     =>    print(x)
//! ```
//!
//! The pass walks back from the load along every path, until it meets that value or something that may have
//! changed it. Where paths bring different values, they meet in a φ.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Memory;
use super::obstacles::{self, HELD_IN_VAR, MAY_WRITE, NARROW_INDEX, TOO_FAR};
use super::supply::Supply;
use crate::analysis::{Access, Sum, Verdict};
use crate::facts;
use crate::ir::*;
use crate::passes::out_of_ssa::split_edge;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Fact, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "forward-loads",
    summary: "Replaces a load by the value that every path last stored there or loaded from there.",
    idle: "No load reads a place whose value is known on every path to it.",
    helped_by: &["ssa", "copy-prop", "gvn", "inline", "unroll"],
    lens: None,
    options: &[obstacles::REACH],
    rules: &[
        &FORWARD,
        &MERGE,
        &CARRY,
        &CONSTANT,
        &STORED_BACK,
        &STAYS,
        &MAY_WRITE,
        &NO_VALUE,
        &OTHER_TYPE,
        &NARROW_INDEX,
        &HELD_IN_VAR,
        &TOO_FAR,
    ],
    run: &[Work::EachFunction(run)],
};

const FORWARD: Rule = Rule::rewrite(
    "forward",
    "{load} reads what {source} left there, and nothing can change it in between, so it becomes {value}.",
);
const MERGE: Rule = Rule::rewrite(
    "merge",
    "Every path to {load} brings what {sources} left there, so it becomes the value of the path taken.",
);
const CARRY: Rule = Rule::rewrite(
    "carry",
    "{load} reads what the trip before left there, so it runs only once, before the loop of {header}, and a φ carries the value.",
);
const CONSTANT: Rule = Rule::rewrite("constant", "{load} reads the constant {item}, so it becomes {value}.");
const STORED_BACK: Rule =
    Rule::rewrite("stored-back", "{store} writes what {source} shows to be there already, so it goes.");
const STAYS: Rule = Rule::remark("stays", "{load} has the address of {earlier}, but it stays: {reasons}.");
const NO_VALUE: Rule = Rule::remark("no-value", "the path by {edge} brings no value for it");
const OTHER_TYPE: Rule = Rule::remark("other-type", "{source} takes those bytes as another type");

/// Where a listed instruction is: its block, and its index in the block's list.
type Position = (Block, usize);

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let Some(memory) = Memory::new(editor, |inst| inst.op.is_load()) else { return Ok(()) };
    let mut forwarder = Forwarder {
        memory: &memory,
        reach: options.number("reach") as usize,
        replaced: FxHashMap::default(),
        forwarded_from: FxHashMap::default(),
        added: FxHashSet::default(),
    };
    let mut latest = FxHashMap::default();
    for (block, index, inst) in memory.all() {
        let (func, namesakes) = (editor.func(), memory.namesakes(inst));
        let Some(&first) = namesakes.first() else { continue };
        let earlier = latest
            .insert(first, inst)
            .map(|earlier| forwarder.forwarded_from.get(&earlier).copied().unwrap_or(earlier));
        if let Some((item, value)) = constant_at(editor.module(), &func[inst], &memory.aliases.of(inst)[0]) {
            editor
                .offer(&CONSTANT, facts![inst, item, value], |edit| forwarder.replace(edit, inst, value))?;
        } else if func[inst].stored().is_some() {
            earlier.map_or(Ok(()), |_| forwarder.drop_if_stored_back(editor, inst, (block, index)))?;
        } else if namesakes.len() > 1
            || func[inst]
                .args
                .first()
                .and_then(|&object| func.definition(object))
                .is_some_and(|made| made.op.is_object_literal())
        {
            forwarder.forward(editor, inst, (block, index), earlier)?;
        }
    }
    Ok(())
}

fn constant_at(module: &Module, load: &InstData, access: &Access) -> Option<(Func, Operand)> {
    let (Op::LoadBytes(ty), Some(Sum { terms, constant })) = (load.op, &access.address) else { return None };
    let [(Operand::Address(item, _), 1)] = terms[..] else { return None };
    Some((item, module[item].contents.as_ref().filter(|contents| !contents.mutable)?.read(*constant, ty)?))
}

/// The values that reach a load, and the instructions that left them.
#[derive(Default)]
struct Found {
    supply: Supply,
    sources: Vec<(Inst, Operand)>,
}

struct Forwarder<'m> {
    memory: &'m Memory,
    reach: usize,
    /// What the result of each removed load became.
    replaced: FxHashMap<Operand, Operand>,
    /// The one source of a removed load, which a sentence cites in its place.
    forwarded_from: FxHashMap<Inst, Inst>,
    /// The blocks that this pass has put on edges.
    added: FxHashSet<Block>,
}

impl Forwarder<'_> {
    fn forward(&mut self, editor: &mut Editor, load: Inst, at: Position, earlier: Option<Inst>) -> Flow {
        let (block, result) = (at.0, editor.func()[load].results[0]);
        match self.search(editor, load, at, None) {
            Ok(found) => {
                let (source, value) = found.sources[0];
                let (rule, facts) = match found.sources.len() {
                    1 => (&FORWARD, facts![load, source, value].to_vec()),
                    _ => (
                        &MERGE,
                        facts![load, Fact::list(found.sources.iter().map(|source| source.0))].to_vec(),
                    ),
                };
                editor.offer(rule, facts, |edit| {
                    let value = if found.sources.len() == 1 {
                        value
                    } else {
                        found.supply.deliver(edit, &self.memory.cfg, block, result)
                    };
                    self.replace(edit, load, value);
                    self.forwarded_from.extend((found.sources.len() == 1).then_some((load, source)));
                })?;
            }
            Err(_) if let Some((entry, found)) = self.known_round_the_loop(editor, load, at) => {
                editor.offer(&CARRY, facts![load, block], |edit| {
                    self.carry(edit, load, block, entry, found.supply)
                })?;
            }
            Err(reasons) => earlier
                .into_iter()
                .for_each(|earlier| editor.note(&STAYS, facts![load, earlier, reasons.clone()])),
        }
        Ok(())
    }

    fn replace(&mut self, edit: &mut Rewrite, load: Inst, value: Operand) {
        let result = edit.func()[load].results[0];
        // A var keeps its copy, and holds other values at other times.
        self.replaced.extend((!edit.func().is_var(result)).then_some((result.into(), value)));
        edit.substitute(load, value);
    }

    /// For a load that starts each trip of a loop, the loop's one way in, and the values on all the others.
    fn known_round_the_loop(
        &self,
        editor: &Editor,
        load: Inst,
        (block, index): Position,
    ) -> Option<((Inst, u32), Found)> {
        let (func, cfg, effects) = (editor.func(), &self.memory.cfg, editor.effects());
        let is_back_edge = |edge: &(Inst, u32)| {
            func.block_of(edge.0).is_some_and(|from| cfg.rpo_number(from) >= cfg.rpo_number(block))
        };
        let is_ready = |&arg: &Operand| {
            arg.value().is_none_or(|value| func.defining_block(value).is_some_and(|home| home != block))
        };
        if func[block].edges_in as usize > self.reach
            || index > self.reach
            || !func[load].args.iter().all(is_ready)
        {
            return None;
        }
        let (back, entries): (Vec<_>, Vec<_>) = editor.edges_into(block).partition(is_back_edge);
        let is_sure =
            !self.memory.by_block[block][..index].iter().any(|&inst| effects.may_leave(&func[inst]));
        match entries[..] {
            [entry] if is_sure && !back.is_empty() && !func[entry.0].op.is_try() => {
                let found = self.search(editor, load, (block, index), Some(entry)).ok()?;
                Some((entry, found)).filter(|(_, found)| !found.sources.is_empty())
            }
            _ => None,
        }
    }

    fn carry(
        &mut self,
        edit: &mut Rewrite,
        load: Inst,
        header: Block,
        mut entry: (Inst, u32),
        mut supply: Supply,
    ) {
        if !edit.func()[entry.0].op.is_jump() {
            let between = split_edge(edit, entry.0, entry.1);
            self.added.insert(between);
            entry = (edit.func().terminator(between), 0);
        }
        let data = edit.func()[load].clone();
        let (result, original) = (data.results[0], edit.func()[data.results[0]].clone());
        let first = edit.new_value(&original, original.ty);
        edit.insert_before(entry.0, data.giving([first]));
        supply.on_edges.push((entry, first.into()));
        let value = supply.deliver(edit, &self.memory.cfg, header, result);
        self.replace(edit, load, value);
    }

    fn drop_if_stored_back(&self, editor: &mut Editor, store: Inst, at: Position) -> Flow {
        let data = &editor.func()[store];
        // Loading bytes as some types loses bits, which the store would then clear.
        let is_exact =
            data.op.byte_access().is_none_or(|ty| ty != Type::F32 && u64::from(ty.bits()) == 8 * ty.size());
        let is_loaded = data
            .stored()
            .and_then(|value| editor.func().definition(value))
            .is_some_and(|made| made.op.is_load());
        if is_exact
            && is_loaded
            && let Ok(Found { sources, .. }) = self.search(editor, store, at, None)
            && sources.iter().all(|source| Some(source.1) == data.stored())
        {
            editor.offer(&STORED_BACK, facts![store, sources[0].0], |edit| edit.remove(store))?;
        }
        Ok(())
    }

    /// Walks back from an access along every edge but one.
    fn search(
        &self,
        editor: &Editor,
        own: Inst,
        (home, index): Position,
        skipped: Option<(Inst, u32)>,
    ) -> Result<Found, Vec<Reason>> {
        let (func, memory, mut found) = (editor.func(), self.memory, Found::default());
        let mut budget = self.reach;
        if let Some(source) = self.scan(editor, own, &memory.by_block[home][..index], &mut budget)? {
            return Ok(Found { sources: vec![source], ..found });
        }
        let (mut pending, mut gap, mut obstacle) = (vec![(home, None)], None, Vec::new());
        while let Some((block, onward)) = pending.pop().filter(|_| budget > 0) {
            if block == func.entry() || memory.births[own] == Some(block) {
                let way = onward.map_or(block.into(), |to| Fact::Edge(block, to));
                gap.get_or_insert(Reason::new(&NO_VALUE, [way]));
                continue;
            }
            budget = budget.saturating_sub(func[block].edges_in as usize);
            let edges = (budget > 0).then(|| editor.edges_into(block)).into_iter().flatten();
            for from in edges.filter(|&edge| Some(edge) != skipped).filter_map(|edge| func.block_of(edge.0)) {
                if found.supply.ends.contains_key(&from)
                    || !(memory.cfg.is_reachable(from) || self.added.contains(&from))
                {
                    continue;
                }
                // Coming round to the access itself leads on to the start of its block, which is seen to.
                let listed = &memory.by_block[from][if from == home { index + 1 } else { 0 }..];
                let scanned = self.scan(editor, own, listed, &mut budget);
                found
                    .supply
                    .ends
                    .insert(from, scanned.as_ref().ok().and_then(|source| Some(source.as_ref()?.1)));
                match scanned {
                    Ok(Some(source)) => {
                        found.sources.extend((!found.sources.contains(&source)).then_some(source))
                    }
                    Ok(None) => pending.extend((from != home).then_some((from, Some(block)))),
                    Err(reasons) if obstacle.is_empty() => obstacle = reasons,
                    Err(_) => {}
                }
            }
        }
        obstacle.extend(gap);
        if obstacle.is_empty() && budget == 0 {
            obstacle.push(Reason::new(&TOO_FAR, facts![self.reach]));
        }
        if obstacle.is_empty() { Ok(found) } else { Err(obstacle) }
    }

    /// The last of these instructions to leave a value at the access's address, and that value.
    fn scan(
        &self,
        editor: &Editor,
        own: Inst,
        listed: &[Inst],
        budget: &mut usize,
    ) -> Result<Option<(Inst, Operand)>, Vec<Reason>> {
        let (func, aliases) = (editor.func(), &self.memory.aliases);
        let access = &aliases.of(own)[0];
        for &other in listed.iter().rev() {
            *budget = budget.checked_sub(1).ok_or_else(|| vec![Reason::new(&TOO_FAR, facts![self.reach])])?;
            let data = &func[other];
            let value = match (func[own].op, aliases.of(other)) {
                (Op::Field(member), _)
                    if data.op.is_object_literal() && func[own].args[0] == data.results[0].into() =>
                {
                    data.args.get(member.index()).filter(|_| member.ctor() == data.op.ctor()).copied()
                }
                (_, [theirs]) if aliases.compare(theirs, access) == Verdict::Same => {
                    data.stored().or(data.result().map(Operand::from))
                }
                _ => None,
            };
            match value.map(|value| self.resolved(value)) {
                Some(value) if let Some(var) = func.var_in(value) => {
                    return Err(vec![Reason::new(&HELD_IN_VAR, facts![var]).remedy("ssa")]);
                }
                Some(_) if data.op.byte_access() != func[own].op.byte_access() => {
                    return Err(vec![Reason::new(&OTHER_TYPE, facts![other])]);
                }
                Some(value) => {
                    return Ok(Some((self.forwarded_from.get(&other).copied().unwrap_or(other), value)));
                }
                None => obstacles::writes(editor, aliases, other, (own, access)).map_or(Ok(()), Err)?,
            }
        }
        Ok(None)
    }

    fn resolved(&self, mut value: Operand) -> Operand {
        while let Some(&next) = self.replaced.get(&value) {
            value = next;
        }
        value
    }
}
