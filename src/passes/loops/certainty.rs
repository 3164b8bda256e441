//! Whether an instruction is sure to run once its loop is entered, and whether it is harmless if it would not.
//!
//! A pass need keep only the runs that end without a fault. Such a run leaves the loop by an exit, or inside a
//! call. An instruction that dominates all of those has run by then.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::rotate;
use crate::analysis::{Effects, Loop, Nest};
use crate::facts;
use crate::ir::*;
use crate::trace::{Fact, Reason, Rule};

pub const CONDITIONAL: Rule = Rule::remark("conditional", "the path by {path} does not run it, and {risk}");
pub const MAY_LEAVE: Rule = Rule::remark("call-may-leave", "{call} may not come back to it, and {risk}");

/// Of a path, only the end is shown.
const LONGEST_PATH: usize = 5;

/// The first and the last of some instructions, in a preorder of the dominator tree. What dominates both
/// dominates them all.
type Extremes = Option<(Inst, Inst)>;

pub struct Certainty<'n> {
    nest: &'n Nest,
    /// Each instruction's block and its rank in that preorder, before any was moved.
    positions: SecondaryMap<Inst, Option<(Block, u32)>>,
    /// By header: the terminators that leave or go round, other than the header's own.
    ends: SecondaryMap<Block, Extremes>,
    /// By header: the calls that may not come back.
    calls: SecondaryMap<Block, Extremes>,
}

impl<'n> Certainty<'n> {
    pub fn new(func: &Function, nest: &'n Nest, effects: &Effects) -> Self {
        let (positions, ends, calls) = Default::default();
        let mut this = Self { nest, positions, ends, calls };
        let mut ranks = 0..;
        for &block in nest.dominators.preorder() {
            let Some(the_loop) = nest.innermost(block) else { continue };
            for inst in func.insts(block) {
                this.positions[inst] = ranks.next().map(|rank| (block, rank));
                if effects.may_leave(&func[inst]) {
                    this.calls[the_loop.header] = this.widened(this.calls[the_loop.header], [inst]);
                }
            }
        }
        for the_loop in nest.loops.iter().rev() {
            let header = the_loop.header;
            let sources = the_loop.exits.iter().chain(&the_loop.back_edges).map(|edge| edge.from);
            this.ends[header] =
                this.widened(None, sources.filter(|&from| from != header).map(|from| func.terminator(from)));
            if let Some((outer, calls)) = nest.around(header).nth(1).zip(this.calls[header]) {
                this.calls[outer.header] = this.widened(this.calls[outer.header], [calls.0, calls.1]);
            }
        }
        this
    }

    fn position(&self, inst: Inst) -> (Block, u32) {
        self.positions[inst].expect("the instruction was in a loop")
    }

    fn widened(&self, extremes: Extremes, more: impl IntoIterator<Item = Inst>) -> Extremes {
        let rank = |&inst: &Inst| self.position(inst).1;
        more.into_iter().fold(extremes, |extremes, inst| {
            let (first, last) = extremes.unwrap_or((inst, inst));
            Some((std::cmp::min_by_key(first, inst, rank), std::cmp::max_by_key(last, inst, rank)))
        })
    }

    /// One of the instructions that `inst` does not dominate.
    fn missed(&self, inst: Inst, extremes: Extremes) -> Option<Inst> {
        let (block, rank) = self.position(inst);
        let is_missed = |&other: &Inst| {
            let (other_block, other_rank) = self.position(other);
            other_rank < rank || !self.nest.dominators.dominates(block, other_block)
        };
        extremes.into_iter().flat_map(<[Inst; 2]>::from).find(is_missed)
    }

    /// Some call in the loop that may not come back.
    pub fn leaving_call(&self, the_loop: &Loop) -> Option<Inst> {
        self.calls[the_loop.header].map(|calls| calls.0)
    }

    /// Why the loop may be entered without running the instruction. `risk` says why that matters.
    pub fn doubts(&self, func: &Function, the_loop: &Loop, inst: Inst, risk: &'static str) -> Vec<Reason> {
        let (header, home) = (the_loop.header, self.position(inst).0);
        let path = |end| Reason::new(&CONDITIONAL, facts![self.path(func, the_loop, home, end), risk]);
        let header_ends_trip = func.edges(header).iter().any(|edge| self.ends_trip(the_loop, edge));
        let conditional = match self.missed(inst, self.ends[header]) {
            Some(end) => Some(path(self.position(end).0)),
            None if header_ends_trip && home != header => {
                Some(path(header).remedy(rotate::applies(func, self.nest, the_loop).then_some("rotate")))
            }
            None => None,
        };
        let call =
            self.missed(inst, self.calls[header]).map(|call| Reason::new(&MAY_LEAVE, facts![call, risk]));
        conditional.into_iter().chain(call).collect()
    }

    fn ends_trip(&self, the_loop: &Loop, edge: &Edge) -> bool {
        edge.to == the_loop.header || !self.nest.contains(the_loop, edge.to)
    }

    /// The edges from the header through `end` that avoid a block.
    fn path(&self, func: &Function, the_loop: &Loop, avoided: Block, end: Block) -> Fact {
        let Nest { cfg, dominators, .. } = self.nest;
        let last =
            func.edges(end).iter().find(|edge| self.ends_trip(the_loop, edge)).map(|edge| (end, edge.to));
        let earlier = |&(block, _): &(Block, Block)| {
            let open = cfg.preds(block).filter(|&pred| !dominators.dominates(avoided, pred));
            let pred = open.min_by_key(|&pred| cfg.rpo_number(pred)).filter(|_| block != the_loop.header)?;
            Some((pred, block))
        };
        let edges: Vec<_> = std::iter::successors(last, earlier).take(LONGEST_PATH).collect();
        Fact::list(edges.into_iter().rev().map(|(from, to)| Fact::Edge(from, to)))
    }
}

/// What can go wrong if the instruction runs where it did not before.
pub fn risk(
    module: &Module,
    func: &Function,
    inst: &InstData,
    undefined: &EntitySet<Value>,
) -> Option<&'static str> {
    let is_total = match inst.op {
        Op::Copy | Op::Set => return None,
        Op::Div | Op::Rem | Op::Udiv | Op::Urem => {
            func.type_of(inst.args[1]).is_float()
                || func.constant(inst.args[1]).is_some_and(|divisor| divisor.bits != 0)
        }
        Op::Cast => func[inst.results[0]].ty != Type::CHAR,
        _ => module.effect(func, inst) == Effect::Pure,
    };
    if !is_total {
        Some("it can fault")
    } else if inst.args.iter().any(|&arg| may_be_undef(arg, undefined)) {
        Some("it faults if its operand is undef")
    } else {
        // After `cps`, a placeholder can stand for any object.
        let on_object = inst.args.iter().any(|&arg| module.types.is_object(func.type_of(arg)));
        on_object.then_some("this pass does not work on an object ahead of need")
    }
}

pub fn may_be_undef(operand: Operand, undefined: &EntitySet<Value>) -> bool {
    matches!(operand, Operand::Undef(_)) || operand.value().is_some_and(|value| undefined.contains(value))
}
