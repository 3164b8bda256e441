//! Expressions as the text spells them, and the two classic problems about them.
//!
//! An expression is *available* where every path has computed it since its operands were last assigned. It is
//! *very busy* where every path will compute it before they are next assigned.

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Bits, Direction, GenKill, Paths};
use crate::analysis::Location;
use crate::ir::*;

pub struct Expressions<'m> {
    module: &'m Module,
    func: &'m Function,
    /// For each expression, the first instruction that computes it.
    pub first: Vec<Inst>,
    numbers: FxHashMap<Inst, usize>,
    /// The expressions that read each variable, and each kind of memory.
    readers: SecondaryMap<Value, Bits>,
    loaders: Vec<(Memory, Bits)>,
}

/// With the global that holds it, if that has an array of its own.
type Memory = (Location, Option<Func>);

#[derive(PartialEq, Eq, Hash)]
enum Part {
    Operand(Operand),
    Nested(usize),
}

#[derive(Default)]
struct Term {
    /// `None` until it is seen as more than a test or the name of an array.
    number: Option<usize>,
    reads: Vec<Value>,
    loads: Vec<Memory>,
}

impl<'m> Expressions<'m> {
    pub fn new(module: &'m Module, func: &'m Function) -> Self {
        let (first, numbers, readers, loaders) = Default::default();
        let mut found = Self { module, func, first, numbers, readers, loaders };
        let mut terms: IndexMap<(Op, Type, Vec<Part>), Term, FxBuildHasher> = IndexMap::default();
        // The unnamed values that nothing can have outdated yet.
        let mut nested: FxHashMap<Value, usize> = FxHashMap::default();
        for inst in func.all_insts() {
            let data = &func[inst];
            let part = |&arg: &Operand| match arg.value().filter(|&value| func.can_nest(value)) {
                Some(value) => nested.remove(&value).map(Part::Nested),
                None => Some(Part::Operand(arg)),
            };
            let computes =
                module.effect(func, data) <= Effect::Reads && !data.op.is_copy() && data.op.path().is_none();
            let parts: Option<Vec<Part>> = data.args.iter().map(part).collect();
            let result = data.result().filter(|_| computes);
            if !result.is_some_and(|result| func.can_nest(result)) {
                nested = FxHashMap::default();
            }
            let Some((result, parts)) = result.zip(parts) else { continue };
            let mut term = Term::default();
            term.loads
                .extend(Location::read_by(module, func, data).map(|kind| (kind, found.own_array(data))));
            for part in &parts {
                match *part {
                    Part::Operand(operand) => term.reads.extend(operand.value()),
                    Part::Nested(inner) => {
                        term.reads.extend(&terms[inner].reads);
                        term.loads.extend(&terms[inner].loads);
                    }
                }
            }
            let entry = terms.entry((data.op, func[result].ty, parts));
            nested.extend(func.can_nest(result).then_some((result, entry.index())));
            let term = entry.or_insert(term);
            let is_test = func.can_nest(result) && func[result].ty == Type::BOOL;
            if !is_test && !(data.args.is_empty() && term.loads.is_empty()) {
                found.count(inst, term);
            }
        }
        found
    }

    fn count(&mut self, inst: Inst, term: &mut Term) {
        let number = *term.number.get_or_insert(self.first.len());
        self.numbers.insert(inst, number);
        if number < self.first.len() {
            return;
        }
        self.first.push(inst);
        term.reads.iter().for_each(|&read| self.readers[read].insert(number));
        for &memory in &term.loads {
            match self.loaders.iter_mut().find(|known| known.0 == memory) {
                Some((_, loaders)) => loaders.insert(number),
                None => self.loaders.push((memory, Bits::from_iter([number]))),
            }
        }
    }

    fn own_array(&self, access: &InstData) -> Option<Func> {
        let Op::Global(global) = self.func.definition(*access.args.first()?)?.op else { return None };
        let body = Some(&self.module[global])
            .filter(|body| body.role == Role::Global && body.linkage != Linkage::Extern)?;
        let last = Some(&body[body.terminator(body.entry())]).filter(|last| last.op == Op::Ret)?;
        let is_element = matches!(access.op, Op::At(_) | Op::SetAt(_));
        (is_element && body.definition(last.args[0])?.op == Op::Array).then_some(global)
    }

    /// Those whose value the instruction may change.
    fn killed_by(&self, inst: &InstData) -> Bits {
        let written = Location::written_by(self.func, inst).map(|kind| (kind, self.own_array(inst)));
        let overlap = |(one, other): (Memory, Memory)| {
            one.0.may_alias(other.0) && one.1.zip(other.1).is_none_or(|(a, b)| a == b)
        };
        let loaders =
            self.loaders.iter().filter(|loaded| written.is_some_and(|written| overlap((written, loaded.0))));
        let readers = inst.results.iter().map(|&result| &self.readers[result]);
        readers.chain(loaders.map(|loaded| &loaded.1)).fold(Bits::default(), |all, killed| all.union(killed))
    }

    /// A block generates what it computes after the last kill, or going backward, before the first.
    pub fn problem(&self, direction: Direction) -> GenKill {
        let mut problem = GenKill::new(direction, Paths::All(self.first.len()));
        for block in self.func.blocks() {
            let params = self.func[block].params.iter();
            let mut kills = params.fold(Bits::default(), |all, &param| all.union(&self.readers[param]));
            let mut gens = Bits::default();
            for inst in self.func.insts(block) {
                let is_exposed =
                    |number: &&usize| direction == Direction::Forward || !kills.contains(**number);
                self.numbers
                    .get(&inst)
                    .filter(is_exposed)
                    .into_iter()
                    .for_each(|&number| gens.insert(number));
                for killed in self.killed_by(&self.func[inst]).iter() {
                    kills.insert(killed);
                    if direction == Direction::Forward {
                        gens.remove(killed);
                    }
                }
            }
            problem.kills[block] = if direction == Direction::Forward { kills.minus(&gens) } else { kills };
            problem.gens[block] = gens;
        }
        problem
    }
}
