//! Each problem, with the names of what its sets hold.

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};

use super::Equations;
use crate::analysis::Cfg;
use crate::analysis::dataflow::*;
use crate::facts;
use crate::ir::{Const, Func, Function, Module, Type, Value};
use crate::trace::Fact;
use crate::words::natural_key;

pub struct Study {
    pub problem: GenKill,
    /// In the order in which sets list them.
    pub members: Vec<Fact>,
    /// For each number that a set can hold, its place among `members`, if it is shown.
    places: Vec<Option<usize>>,
    /// For reaching definitions, what each member stands for.
    pub definitions: Vec<Definition>,
}

/// The values that print by name, sorted by it.
fn named_values(module: &Module, func: &Function) -> Vec<Value> {
    let mut nested = EntitySet::new();
    func.blocks().for_each(|block| _ = func.roots(block, |_, _, value| nested.insert(value)));
    let named = func.values.keys().filter(|&value| !nested.contains(value));
    let mut named: Vec<_> =
        named.map(|value| (module.names.show(func[value].name).to_string(), value)).collect();
    named.sort_by(|a, b| natural_key(&a.0).cmp(&natural_key(&b.0)));
    named.into_iter().map(|(_, value)| value).collect()
}

impl Study {
    fn new(problem: GenKill, members: impl Iterator<Item = Fact>) -> Self {
        let members: Vec<Fact> = members.collect();
        Self { problem, places: (0..members.len()).map(Some).collect(), members, definitions: Vec::new() }
    }

    pub fn liveness(module: &Module, id: Func) -> Self {
        let (func, named) = (&module[id], named_values(module, &module[id]));
        let mut places = vec![None; func.values.len()];
        named.iter().enumerate().for_each(|(place, value)| places[value.index()] = Some(place));
        Self { places, ..Self::new(Liveness::problem(func), named.into_iter().map(Fact::from)) }
    }

    pub fn reaching_definitions(module: &Module, id: Func) -> Self {
        let all = Definition::all(&module[id]);
        let names =
            (1..=all.len()).map(|number| Fact::code(facts!["d", Const::int(Type::I64, number as i64)]));
        let study = Self::new(Definition::reaching(&all), names);
        Self { definitions: all, ..study }
    }

    pub fn available_expressions(module: &Module, id: Func) -> Self {
        Self::expressions(module, id, Direction::Forward)
    }

    pub fn very_busy_expressions(module: &Module, id: Func) -> Self {
        Self::expressions(module, id, Direction::Backward)
    }

    fn expressions(module: &Module, id: Func, direction: Direction) -> Self {
        let expressions = Expressions::new(module, &module[id]);
        Self::new(expressions.problem(direction), expressions.first.iter().copied().map(Fact::Expression))
    }

    /// A block is dominated by itself, and by what dominates all its predecessors.
    pub fn dominators(func: &Function, cfg: &Cfg) -> Self {
        let blocks = || func.blocks().filter(|&block| cfg.is_reachable(block));
        let mut problem = GenKill::new(Direction::Forward, Paths::All(cfg.rpo().len()));
        blocks().enumerate().for_each(|(number, block)| problem.gens[block].insert(number));
        Self::new(problem, blocks().map(Fact::Block))
    }

    pub fn set(&self, set: &Bits) -> Fact {
        let places: Bits = set.iter().filter_map(|number| self.places[number]).collect();
        Fact::set(places.iter().map(|place| self.members[place].clone()))
    }

    pub(super) fn equations(&self) -> Equations {
        let (meet, why) = match self.problem.paths {
            Paths::Any => (" ∪ ", "one path is enough for a fact, so the sets start empty and grow"),
            Paths::All(_) => (" ∩ ", "a fact must hold on every path, so the sets start full and shrink"),
        };
        let (sides, transfer): (_, fn(_) -> _) = match self.problem.direction {
            Direction::Forward => (["in", "out"], |_| "gen ∪ (in − kill)".into()),
            Direction::Backward => (["out", "in"], |_| "gen ∪ (out − kill)".into()),
        };
        Equations { sides, lists_both: true, meet, transfer, why }
    }
}

/// Gives an environment as a set such as `{a = 1, b = ⊥}`.
pub fn describe_constants(module: &Module, id: Func) -> impl Fn(&Environment) -> Fact + use<> {
    let mut places: SecondaryMap<Value, Option<usize>> = SecondaryMap::new();
    named_values(module, &module[id])
        .into_iter()
        .enumerate()
        .for_each(|(place, value)| places[value] = Some(place));
    move |known| {
        let mut named: Vec<_> = known.iter().filter(|entry| places[*entry.0].is_some()).collect();
        named.sort_by_key(|entry| places[*entry.0]);
        Fact::set(named.into_iter().map(|(&variable, &place)| {
            let value =
                if let Lattice::Constant(constant) = place { constant.into() } else { Fact::Text("⊥") };
            Fact::code(facts![variable, " = ", value])
        }))
    }
}
