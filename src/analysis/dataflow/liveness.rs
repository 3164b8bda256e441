//! Liveness: a value or var is live where some path leads to a read of it, with no assignment on the way.
//!
//! The arguments of an edge are read by its jump, and a block's parameters are assigned at its top. So neither
//! is live along the edge for that reason alone.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::{Bits, Direction, GenKill, Paths, Solution, solve};
use crate::analysis::Cfg;
use crate::ir::{Block, Function, InstData, Op, Types, Value};

/// Its sets hold the indices of values.
pub struct Liveness(Solution<Bits>);

impl Liveness {
    pub fn new(func: &Function, cfg: &Cfg) -> Self {
        Self(solve(&Self::problem(func), cfg))
    }

    /// As `new`, but a cell is live only where its content is.
    pub fn of_contents(types: &Types, func: &Function, cfg: &Cfg) -> Self {
        let overwrites_cell = |inst: &InstData| {
            matches!(inst.op, Op::Assign(_) | Op::Dead(_)) && types.projections(inst.op).is_empty()
        };
        Self(solve(&Self::problem_with(func, &overwrites_cell), cfg))
    }

    /// A block generates what it reads before assigning it, and kills what it assigns.
    pub fn problem(func: &Function) -> GenKill {
        Self::problem_with(func, &|_| false)
    }

    fn problem_with(func: &Function, assigns_first_operand: &dyn Fn(&InstData) -> bool) -> GenKill {
        let mut problem = GenKill::new(Direction::Backward, Paths::Any);
        let mut assigned_in: SecondaryMap<Value, Option<Block>> = SecondaryMap::new();
        for block in func.blocks() {
            let (mut read, mut assigned) = (Vec::new(), func[block].params.clone());
            assigned.iter().for_each(|&param| assigned_in[param] = Some(block));
            for inst in func.insts(block).map(|inst| &func[inst]) {
                let overwritten = inst.reads().next().filter(|_| assigns_first_operand(inst));
                let reads = inst.reads().skip(overwritten.is_some().into());
                read.extend(reads.filter(|&value| assigned_in[value] != Some(block)));
                // A `try` leaves its vars as they were on one of its edges.
                for &result in inst
                    .results
                    .iter()
                    .filter(|&&result| !(inst.op.is_try() && func.is_var(result)))
                    .chain(&overwritten)
                {
                    assigned_in[result] = Some(block);
                    assigned.push(result);
                }
            }
            problem.gens[block] = read.into_iter().map(Value::index).collect();
            problem.kills[block] = assigned.into_iter().map(Value::index).collect();
        }
        problem
    }

    pub fn live_in(&self, block: Block) -> impl Iterator<Item = Value> {
        self.0.before(block).iter().map(Value::new)
    }

    pub fn live_out(&self, block: Block) -> impl Iterator<Item = Value> {
        self.0.after(block).iter().map(Value::new)
    }

    pub fn is_live_in(&self, value: Value, block: Block) -> bool {
        self.0.before(block).contains(value.index())
    }

    pub fn is_live_out(&self, value: Value, block: Block) -> bool {
        self.0.after(block).contains(value.index())
    }
}
