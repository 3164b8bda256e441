//! Trivial dead code elimination: an instruction goes if nothing at all reads its result, or if its block
//! assigns the same var again before reading it.
//!
//! ```text
//! a = 4
//! b = 1
//! a = 2        =>     a = 2
//! print(a)            print(a)
//! ```

use std::iter::successors;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "tdce",
    summary: "Removes an instruction whose result nothing reads, or that its block overwrites before any read.",
    idle: "Every result is read somewhere, and no block overwrites one unread.",
    helped_by: &["lvn", "copy-prop", "fold"],
    lens: None,
    options: &[],
    rules: &[&UNREAD, &OVERWRITTEN, &STAYS, &HAS_EFFECT, &READS_ITSELF],
    run: &[Work::EachFunction(run)],
};

const UNREAD: Rule = Rule::rewrite("unread", "{inst} goes: nothing in the function reads {result}.");
const OVERWRITTEN: Rule =
    Rule::rewrite("overwritten", "{inst} goes: {later} assigns {var} again before anything reads it.");
const STAYS: Rule =
    Rule::remark("stays", "{inst} gives nothing that other code reads, yet it stays: {reasons}.");
const HAS_EFFECT: Rule = Rule::remark("has-effect", "it may do more than give a value");
const READS_ITSELF: Rule = Rule::remark("reads-itself", "it reads {var} itself, and any read counts");

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let func = editor.func();
    let mut assigned_in: SecondaryMap<Value, Vec<Block>> = SecondaryMap::new();
    for block in func.blocks() {
        func.insts(block).flat_map(|inst| &func[inst].results).for_each(|&to| assigned_in[to].push(block));
    }
    let mut pending: Vec<Block> = func.blocks().collect();
    let mut is_pending = set_of(func.blocks());
    while let Some(block) = pending.pop() {
        is_pending.remove(block);
        for unread in sweep(editor, block)? {
            pending.extend(assigned_in[unread].drain(..).filter(|&block| is_pending.insert(block)));
        }
    }
    remark_on_kept(editor);
    Ok(())
}

/// Goes backwards, so that a removal frees the instructions above it. Returns what has lost its last read.
fn sweep(editor: &mut Editor, block: Block) -> Flow<Vec<Value>> {
    let func = editor.func();
    let mut next_assignment: FxHashMap<Value, Inst> = FxHashMap::default();
    let mut unread = Vec::new();
    for inst in successors(func.last_inst(block), |&inst| func.prev_inst(inst)).collect::<Vec<_>>() {
        let (func, remove) = (editor.func(), |edit: &mut Rewrite| edit.remove(inst));
        if let Some(result) = func[inst].result().filter(|_| !acts(&func[inst])) {
            if func[result].reads == 0 {
                editor.offer(&UNREAD, facts![inst, result], remove)?;
            } else if let Some(&later) = next_assignment.get(&result) {
                editor.offer(&OVERWRITTEN, facts![inst, later, result], remove)?;
            }
        }
        let func = editor.func();
        if func.block_of(inst).is_some() {
            next_assignment.extend(func[inst].results.iter().map(|&result| (result, inst)));
            func[inst].reads().for_each(|read| _ = next_assignment.remove(&read));
        } else {
            unread.extend(func[inst].reads().filter(|&read| func[read].reads == 0));
        }
    }
    Ok(unread)
}

fn acts(inst: &InstData) -> bool {
    inst.op.info().effect == Effect::Acts
}

fn remark_on_kept(editor: &mut Editor) {
    let (func, _, mut notes) = editor.observe();
    for inst in func.all_insts() {
        let Some(result) = func[inst].result() else { continue };
        let own_reads = func[inst].reads().filter(|&read| read == result).count();
        let reasons: Vec<Reason> = [
            acts(&func[inst]).then(|| Reason::new(&HAS_EFFECT, [])),
            (own_reads > 0).then(|| Reason::new(&READS_ITSELF, facts![result]).remedy("dce")),
        ]
        .into_iter()
        .flatten()
        .collect();
        if func[result].reads as usize == own_reads && !reasons.is_empty() {
            notes.note(&STAYS, facts![inst, reasons]);
        }
    }
}
