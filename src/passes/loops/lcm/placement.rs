//! Where lazy code motion puts each expression: three dataflow problems, and the equations between them.

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::analysis::dataflow::{Bits, Direction, GenKill, Paths, Solution, solve};
use crate::analysis::{Cfg, Nest, maybe_undefined};
use crate::ir::*;
use crate::passes::loops::certainty::risk;
use crate::trace::Editor;

/// What one block does to the expressions.
#[derive(Clone, Default)]
pub struct Local {
    /// The computations before any kill, and those after the last, by expression.
    pub first: FxHashMap<usize, Inst>,
    pub last: FxHashMap<usize, Inst>,
    pub kills: Bits,
}

/// The expressions that could be redundant: those in several blocks, and those in a loop.
#[derive(Default)]
pub struct Candidates {
    /// One computation of each.
    pub expressions: Vec<Inst>,
    /// With those beyond the limit.
    pub total: usize,
    pub locals: SecondaryMap<Block, Local>,
}

type Expression = (Op, Type, SmallVec<Operand, 2>);

fn expression(func: &Function, inst: &InstData) -> Option<Expression> {
    let computes = (inst.op.is_scalar() && !inst.op.is_copy()) || matches!(inst.op, Op::PtrAdd | Op::Offset);
    let (result, mut args) = (inst.result().filter(|_| computes)?, inst.args.clone());
    if inst.op.info().commutative {
        args.sort_unstable();
    }
    Some((inst.op, func[result].ty, args))
}

impl Candidates {
    pub fn new(editor: &Editor, nest: &Nest, limit: usize) -> Self {
        let func = editor.func();
        let mut computations: IndexMap<Expression, SmallVec<Inst, 2>, FxBuildHasher> = IndexMap::default();
        for inst in nest.order.iter().flat_map(|&block| func.insts(block)) {
            expression(func, &func[inst])
                .into_iter()
                .for_each(|key| computations.entry(key).or_default().push(inst));
        }
        computations.retain(|(_, _, args), insts| {
            let home = func.block_of(insts[0]);
            let may_repeat = |the_loop| {
                args.iter().all(|&arg| func.var_in(arg).is_some() || nest.is_invariant(func, the_loop, arg))
            };
            home != func.block_of(insts[insts.len() - 1])
                || home.and_then(|home| nest.innermost(home)).is_some_and(may_repeat)
        });
        let mut candidates = Self { total: computations.len(), ..Self::default() };
        computations.truncate(limit);
        candidates.expressions = computations.values().map(|insts| insts[0]).collect();
        let numbers = computations
            .values()
            .enumerate()
            .flat_map(|(number, insts)| insts.iter().map(move |&inst| (inst, number)));
        if !computations.is_empty() {
            candidates.study_blocks(editor, nest, &numbers.collect());
        }
        candidates
    }

    /// A call that may not come back kills what can fault, as that must not move above it.
    fn study_blocks(&mut self, editor: &Editor, nest: &Nest, numbers: &FxHashMap<Inst, usize>) {
        let (func, effects, undefined) =
            (editor.func(), editor.effects(), maybe_undefined(editor.func(), &nest.dominators));
        let (mut readers, mut risky) = (FxHashMap::<Value, Bits>::default(), Bits::default());
        for (number, &inst) in self.expressions.iter().enumerate() {
            func[inst].reads().for_each(|value| readers.entry(value).or_default().insert(number));
            risk(editor.module(), func, &func[inst], &undefined)
                .into_iter()
                .for_each(|_| risky.insert(number));
        }
        for &block in &nest.order {
            let local = &mut self.locals[block];
            func[block]
                .params
                .iter()
                .filter_map(|param| readers.get(param))
                .for_each(|killed| local.kill(killed));
            for inst in func.insts(block) {
                if let Some(&number) = numbers.get(&inst) {
                    local.last.insert(number, inst);
                    if !local.kills.contains(number) {
                        local.first.entry(number).or_insert(inst);
                    }
                }
                let assigned = func[inst].results.iter().filter_map(|result| readers.get(result));
                assigned
                    .chain(effects.may_leave(&func[inst]).then_some(&risky))
                    .for_each(|killed| local.kill(killed));
            }
        }
    }
}

impl Local {
    fn kill(&mut self, killed: &Bits) {
        self.kills = self.kills.union(killed);
        self.last.retain(|&number, _| !killed.contains(number));
    }

    pub fn uses(&self) -> Bits {
        self.first.keys().copied().collect()
    }

    pub fn leaves(&self) -> Bits {
        self.last.keys().copied().collect()
    }
}

pub struct Placement {
    pub available: Solution<Bits>,
    pub partly_available: Solution<Bits>,
    pub anticipated: Solution<Bits>,
    pub earliest: FxHashMap<(Block, Block), Bits>,
    pub later: Solution<Bits>,
}

impl Placement {
    pub fn solve(func: &Function, cfg: &Cfg, Candidates { expressions, locals, .. }: &Candidates) -> Self {
        let all = Paths::All(expressions.len());
        let problem = |direction, paths, gens: fn(&Local) -> Bits, kills: fn(&Local) -> Bits| {
            let mut problem = GenKill::new(direction, paths);
            for &block in cfg.rpo() {
                (problem.gens[block], problem.kills[block]) = (gens(&locals[block]), kills(&locals[block]));
            }
            problem
        };
        let kills = |local: &Local| local.kills.clone();
        let available = solve(&problem(Direction::Forward, all, Local::leaves, kills), cfg);
        let partly_available = solve(&problem(Direction::Forward, Paths::Any, Local::leaves, kills), cfg);
        let anticipated = solve(&problem(Direction::Backward, all, Local::uses, kills), cfg);

        let mut delay = problem(Direction::Forward, all, |_| Bits::default(), Local::uses);
        delay.boundary = anticipated.before(func.entry()).clone();
        for &from in cfg.rpo() {
            let safe_earlier = anticipated.after(from).minus(&locals[from].kills);
            for to in func.edges(from).iter().map(|edge| edge.to) {
                let earliest = anticipated.before(to).minus(available.after(from)).minus(&safe_earlier);
                delay.edge_gens.extend((!earliest.is_empty()).then_some(((from, to), earliest)));
            }
        }
        Self {
            available,
            partly_available,
            anticipated,
            later: solve(&delay, cfg),
            earliest: delay.edge_gens,
        }
    }

    /// What can be put off until the edge, and no further.
    pub fn inserted(&self, from: Block, to: Block) -> Bits {
        let none = Bits::default();
        self.earliest
            .get(&(from, to))
            .unwrap_or(&none)
            .union(self.later.after(from))
            .minus(self.later.before(to))
    }
}
