//! The dataflow problems against their definitions by paths.

use std::collections::BTreeSet;

use passwalk::analysis::dataflow::Liveness;
use passwalk::ir::{Block, Function, Value};

use crate::graphs::for_each_function;

fn is_read_from(func: &Function, start: Block, value: Value) -> bool {
    let (mut pending, mut seen) = (vec![start], BTreeSet::new());
    while let Some(block) = pending.pop() {
        if !seen.insert(block) || func[block].params.contains(&value) {
            continue;
        }
        for inst in func.insts(block).map(|inst| &func[inst]) {
            if inst.reads().any(|read| read == value) {
                return true;
            }
            if inst.results.contains(&value) && !(inst.op.is_try() && func.is_var(value)) {
                break;
            }
            pending.extend(inst.edges.iter().map(|edge| edge.to));
        }
    }
    false
}

#[test]
fn a_value_is_live_where_a_path_reads_it() {
    for_each_function(|func, cfg, _| {
        let liveness = Liveness::new(func, cfg);
        for &block in cfg.rpo() {
            let expected = func.values.keys().filter(|&value| is_read_from(func, block, value));
            assert_eq!(liveness.live_in(block).collect::<Vec<_>>(), expected.collect::<Vec<_>>());
        }
    });
}
