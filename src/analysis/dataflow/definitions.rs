//! Reaching definitions: an assignment reaches a point if some path leads from it to there with no other
//! assignment to its variable. The function's parameters are no definitions, as in the books.

use cranelift_entity::SecondaryMap;

use super::{Bits, Direction, GenKill, Paths};
use crate::ir::{Block, Function, Inst, Value};

pub struct Definition {
    pub block: Block,
    /// `None` for a parameter of the block.
    pub inst: Option<Inst>,
    pub variable: Value,
}

impl Definition {
    /// Those of the values that have a name, in the order of the text.
    pub fn all(func: &Function) -> Vec<Definition> {
        let mut all = Vec::new();
        for block in func.blocks() {
            all.extend(func[block].params.iter().map(|&variable| Definition { block, inst: None, variable }));
            for inst in func.insts(block) {
                let named = func[inst].results.iter().filter(|&&result| !func[result].anonymous);
                all.extend(named.map(|&variable| Definition { block, inst: Some(inst), variable }));
            }
        }
        all
    }

    /// Each definition kills the others of its variable. A block generates the last that it has of each.
    pub fn reaching(all: &[Definition]) -> GenKill {
        let mut of_variable: SecondaryMap<Value, Bits> = SecondaryMap::new();
        all.iter().enumerate().for_each(|(number, each)| of_variable[each.variable].insert(number));
        let mut problem = GenKill::new(Direction::Forward, Paths::Any);
        for (number, &Definition { block, variable, .. }) in all.iter().enumerate() {
            let mut others = of_variable[variable].clone();
            others.remove(number);
            problem.gens[block] = problem.gens[block].minus(&others);
            problem.gens[block].insert(number);
            problem.kills[block] = problem.kills[block].union(&others);
        }
        problem
    }
}
