//! Finds the copies whose two sides can share a register, and so need no code. Front ends write many.
//!
//! ```text
//! a = i
//! b = add(a, 1)   =>   i = add(i, 1)
//! i = b
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::ir::*;

/// A copy in the present block.
struct Twin {
    source: Value,
    /// How often the source had been written by then.
    writes: u32,
    reads_left: u32,
}

/// For some values, another one whose register they use. That one has a register of its own.
pub fn shared_registers(
    func: &Function,
    types: &Types,
    blocks: &[Block],
    flagged: &EntitySet<Value>,
) -> FxHashMap<Value, Value> {
    let mut reads: SecondaryMap<Value, u32> = SecondaryMap::new();
    func.all_insts().flat_map(|inst| func[inst].reads()).for_each(|value| reads[value] += 1);
    let can_share =
        |value: Value| !func.is_var(value) && !flagged.contains(value) && !types.is_object(func[value].ty);

    let mut shared = FxHashMap::default();
    let mut writes: SecondaryMap<Value, u32> = SecondaryMap::new();
    for &block in blocks {
        let mut twins: FxHashMap<Value, Twin> = FxHashMap::default();
        for inst in func.insts(block) {
            let data = &func[inst];
            // The last operand, or what it still equals. Arguments of edges are left out, as they move at once.
            let mut last = None;
            for read in data.args.iter().filter_map(|arg| arg.value()) {
                let twin = twins.get_mut(&read).filter(|twin| twin.writes == writes[twin.source]);
                last = Some(twin.map_or(read, |twin| {
                    twin.reads_left -= 1;
                    shared.extend((twin.reads_left == 0).then_some((read, twin.source)));
                    twin.source
                }));
            }
            data.results.iter().for_each(|&result| writes[result] += 1);

            let (Op::Copy, Some(source), Some(result)) = (data.op, last, data.result()) else { continue };
            let was_just_computed = || {
                let before = func.prev_inst(inst).map(|before| &func[before]);
                before.is_some_and(|before| {
                    before.op.is_scalar() && !before.op.is_copy() && before.results[..] == [source]
                })
            };
            if can_share(result) {
                twins.insert(result, Twin { source, writes: writes[source], reads_left: reads[result] });
            } else if func.is_var(result) && can_share(source) && reads[source] == 1 && was_just_computed() {
                shared.insert(source, result);
            }
        }
    }
    shared
}
