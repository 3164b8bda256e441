//! Constant propagation (Kildall): at each point, every variable has a place in a lattice of three levels.
//!
//! It takes every edge as one that can run. The pass `sccp` uses the same lattice, and does not.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{Direction, Problem};
use crate::ir::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Lattice {
    /// No value has been seen. `undef` stays here, as a run that computes with it faults.
    #[default]
    Unseen,
    Constant(Const),
    Varying,
}

use Lattice::*;

impl Lattice {
    pub fn meet(self, other: Lattice) -> Lattice {
        match (self, other) {
            (Unseen, known) | (known, Unseen) => known,
            _ if self == other => self,
            _ => Varying,
        }
    }

    pub fn of(operand: Operand, known: impl Fn(Value) -> Lattice) -> Lattice {
        match operand {
            Operand::Const(constant) => Constant(constant),
            Operand::Undef(_) => Unseen,
            Operand::Address(..) => Varying,
            Operand::Value(value) => known(value),
        }
    }

    /// What an instruction's results are, and why if they vary.
    pub fn of_results(
        func: &Function,
        inst: &InstData,
        known: &dyn Fn(Operand) -> Lattice,
    ) -> (Lattice, &'static str) {
        const OPERAND_VARIES: &str = "an operand varies";
        let arg = |index: usize| known(inst.args[index]);
        if inst.op == Op::Select {
            let chosen = match arg(0) {
                Unseen => Unseen,
                Constant(test) => arg(if test.bits != 0 { 1 } else { 2 }),
                Varying => arg(1).meet(arg(2)),
            };
            return (chosen, "what it chooses varies");
        }
        if !inst.op.is_scalar() {
            let why = if inst.op.inner().is_call() {
                "calls are not followed"
            } else {
                "memory and objects are not followed"
            };
            return (Varying, why);
        }
        let mut constants = SmallVec::<Const, 2>::new();
        for index in 0..inst.args.len() {
            match arg(index) {
                Varying => return (Varying, OPERAND_VARIES),
                Constant(constant) => constants.push(constant),
                Unseen => {}
            }
        }
        if constants.len() < inst.args.len() {
            return (Unseen, "");
        }
        match inst.op.apply(&constants, func[inst.results[0]].ty) {
            Ok(constant) if constant.has_literal() => (Constant(constant), ""),
            Ok(_) => (Varying, "no literal spells its NaN"),
            Err(_) => (Varying, "it faults on the operands seen so far"),
        }
    }
}

/// It leaves out what is `Unseen`, and the function's parameters that are never assigned.
pub type Environment = BTreeMap<Value, Lattice>;

pub struct Constants<'f>(pub &'f Function);

impl Constants<'_> {
    fn look_up(&self, known: &Environment, operand: Operand) -> Lattice {
        let unlisted = |value: Value| if self.0[value].def == Def::Argument { Varying } else { Unseen };
        Lattice::of(operand, |value| known.get(&value).copied().unwrap_or(unlisted(value)))
    }
}

fn assign(known: &mut Environment, variable: Value, place: Lattice) {
    match place {
        Unseen => known.remove(&variable),
        _ => known.insert(variable, place),
    };
}

impl Problem for Constants<'_> {
    type Fact = Environment;

    fn direction(&self) -> Direction {
        Direction::Forward
    }

    fn boundary(&self) -> Environment {
        self.0.params.iter().filter(|&&param| self.0.is_var(param)).map(|&param| (param, Varying)).collect()
    }

    fn initial(&self) -> Environment {
        Environment::new()
    }

    fn meet(&self, one: &Environment, other: &Environment) -> Environment {
        let mut met = one.clone();
        for (&variable, &place) in other {
            met.entry(variable).and_modify(|known| *known = known.meet(place)).or_insert(place);
        }
        met
    }

    fn transfer(&self, block: Block, known: &Environment) -> Environment {
        let (func, mut known) = (self.0, known.clone());
        let is_nested = |value: Value| func.can_nest(value) && func.defining_block(value) == Some(block);
        for inst in func.insts(block).map(|inst| &func[inst]) {
            for &result in
                inst.results.iter().filter(|&&result| !func[result].anonymous || func[result].reads > 0)
            {
                let (place, _) = Lattice::of_results(func, inst, &|operand| self.look_up(&known, operand));
                assign(&mut known, result, place);
            }
            for spent in inst.args.iter().filter_map(|arg| arg.value()).filter(|&value| is_nested(value)) {
                known.remove(&spent);
            }
        }
        known
    }

    /// An edge assigns the parameters of its end.
    fn along(&self, from: Block, to: Block, known: &Environment) -> Option<Environment> {
        let params = Some(&self.0[to].params).filter(|params| !params.is_empty())?;
        let mut after = known.clone();
        for (index, &param) in params.iter().enumerate() {
            let edges = self.0.edges(from).iter().filter(|edge| edge.to == to);
            let brought = edges.map(|edge| self.look_up(known, edge.args[index]));
            assign(&mut after, param, brought.fold(Unseen, Lattice::meet));
        }
        Some(after)
    }
}
