//! Sparse conditional constant propagation (Wegman and Zadeck).
//!
//! It assumes that nothing runs and nothing varies until shown otherwise. So it finds constants that
//! folding cannot: those that hold only because some edge is never taken.
//!
//! ```text
//!     jump head(1)                        jump head
//! head(x: i64):                       head:
//!     br eq(x, 1), body, never    =>      jump body
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;

use super::copy_prop::replace_phi;
use crate::analysis::Cfg;
use crate::analysis::dataflow::Lattice::{self, *};
use crate::facts;
use crate::ir::*;
use crate::passes::control::branches::{self, CONSTANT_BRANCH, KNOWN_CTOR, UNREACHABLE};
use crate::passes::{Options, Pass, Work};
use crate::trace::{Cell, Editor, Fact, Flow, Notes, Rule, Uses};

pub const PASS: Pass = Pass {
    name: "sccp",
    summary: "Finds the values that are constant on every path that can run, and the code that never runs.",
    idle: "It found no value that is always the same constant, and no block that never runs.",
    helped_by: &["ssa", "fold", "gvn"],
    lens: None,
    options: &[],
    rules: &[
        &EDGE_RUNS,
        &COMPUTES,
        &RECEIVES,
        &VARIES,
        &MIXES,
        &CONSTANT,
        &CONSTANT_PHI,
        &CONSTANT_BRANCH,
        &KNOWN_CTOR,
        &UNREACHABLE,
        &IS_VAR,
    ],
    run: &[Work::EachFunction(run)],
};

const TABLE: &str = "Lattice and edges";
const LEGEND: Cell = Cell::shows("not listed", "`⊤`, a value not seen yet, or an edge not known to run");

const fn lowers(row: &'static str, to: &'static str) -> [Cell; 2] {
    [Cell::sets(row, "fact", to).drawn("⊤"), LEGEND]
}

const EDGE_RUNS: Rule = Rule::analysis("edge-runs", "The edge {edge} can run, as {why}.")
    .fills(TABLE, &[Cell::sets("{edge}", "fact", "can run"), Cell::reveals("{edge}"), LEGEND]);
const COMPUTES: Rule = Rule::analysis("computes", "With what is known so far, {value} is {constant}.")
    .fills(TABLE, &lowers("{value}", "{constant}"));
const RECEIVES: Rule = Rule::analysis(
    "receives",
    "The edge {edge} is the first to bring {phi} a value, so for now it is {constant}.",
)
.fills(TABLE, &lowers("{phi}", "{constant}"));
const VARIES: Rule = Rule::analysis("varies", "{value} is not known to be constant, as {why}.")
    .fills(TABLE, &lowers("{value}", "`⊥` varies"));
const MIXES: Rule =
    Rule::analysis("mixes", "The edge {edge} brings {phi} {what}, so {phi} is not known to be constant.")
        .fills(TABLE, &lowers("{phi}", "`⊥` varies"));
const CONSTANT: Rule =
    Rule::rewrite("constant", "{inst} gives {constant} whenever it runs, so it becomes {constant}.");
const CONSTANT_PHI: Rule = Rule::rewrite(
    "constant-phi",
    "No edge that can run brings the φ {phi} of {block} a value other than {constant}, so it becomes {constant}.",
);
const IS_VAR: Rule = Rule::remark(
    "is-var",
    "{var} counts as varying: it is a var, and this pass follows only single assignments.",
);

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let (func, uses, mut notes) = editor.observe();
    func.vars().for_each(|var| notes.note(&IS_VAR, facts![var]));
    let solution = Solver::solve(func, uses, notes);
    for &block in Cfg::new(editor.func()).rpo().iter().filter(|&&block| solution.runs.contains(block)) {
        for phi in editor.func()[block].params.clone() {
            if let Constant(constant) = solution.values[phi] {
                let facts = facts![phi, block, constant];
                editor.offer(&CONSTANT_PHI, facts, |edit| replace_phi(edit, phi, constant.into()))?;
            }
        }
        for inst in editor.func().insts(block).collect::<Vec<_>>() {
            let (func, data) = (editor.func(), &editor.func()[inst]);
            let Some(result) = data.result() else { continue };
            let done = func.is_var(result) && data.op == Op::Copy && data.args[0].constant().is_some();
            if let (Constant(constant), false) = (solution.compute(func, data).0, done) {
                editor.offer(&CONSTANT, facts![inst, constant], |edit| {
                    edit.substitute(inst, constant.into())
                })?;
            }
        }
    }
    branches::prune(editor)
}

#[derive(Default)]
struct Solution {
    values: SecondaryMap<Value, Lattice>,
    runs: EntitySet<Block>,
}

impl Solution {
    fn of(&self, func: &Function, operand: Operand) -> Lattice {
        let varies = |value: Value| matches!(func[value].def, Def::Var | Def::Argument);
        Lattice::of(operand, |value| if varies(value) { Varying } else { self.values[value] })
    }

    fn compute(&self, func: &Function, inst: &InstData) -> (Lattice, &'static str) {
        Lattice::of_results(func, inst, &|operand| self.of(func, operand))
    }
}

struct Solver<'e> {
    func: &'e Function,
    notes: Notes<'e>,
    solution: Solution,
    taken: FxHashSet<(Inst, u32)>,
    new_blocks: Vec<Block>,
    lowered: Vec<Value>,
}

impl<'e> Solver<'e> {
    fn solve(func: &'e Function, uses: &Uses, notes: Notes<'e>) -> Solution {
        let (solution, taken, lowered) = Default::default();
        let mut solver = Self { func, notes, solution, taken, new_blocks: vec![func.entry()], lowered };
        loop {
            if let Some(value) = solver.lowered.pop() {
                uses.of(func, value).into_iter().for_each(|(inst, slot)| solver.revisit(inst, slot));
            } else if let Some(block) = solver.new_blocks.pop() {
                if solver.solution.runs.insert(block) {
                    func.insts(block).for_each(|inst| solver.visit(inst));
                }
            } else {
                return solver.solution;
            }
        }
    }

    fn revisit(&mut self, inst: Inst, slot: Slot) {
        let runs = self.func.block_of(inst).is_some_and(|block| self.solution.runs.contains(block));
        match slot.edge {
            None if runs => self.visit(inst),
            Some(edge) if self.taken.contains(&(inst, edge)) => self.pass(inst, edge, slot.index as usize),
            _ => {}
        }
    }

    fn visit(&mut self, inst: Inst) {
        let (func, data) = (self.func, &self.func[inst]);
        match data.op {
            Op::Jump | Op::Fall => self.take(inst, 0, "its block runs and has no other way out"),
            Op::Br | Op::Switch | Op::Case => match self.solution.of(func, data.args[0]) {
                Unseen => {}
                Constant(tested) => {
                    self.take(inst, data.edge_taken(tested), "the value seen so far selects it")
                }
                Varying => {
                    (0..data.edges.len()).for_each(|edge| self.take(inst, edge, "the tested value varies"))
                }
            },
            _ => {
                (0..data.edges.len()).for_each(|edge| self.take(inst, edge, "a call may return or raise"));
                for &result in data.results.iter().filter(|&&result| !func.is_var(result)) {
                    let (computed, why) = self.solution.compute(func, data);
                    match self.lower(result, computed) {
                        Some(Constant(constant)) => self.notes.note(&COMPUTES, facts![result, constant]),
                        Some(_) => self.notes.note(&VARIES, facts![result, why]),
                        None => {}
                    }
                }
            }
        }
    }

    fn take(&mut self, jump: Inst, edge: usize, why: &'static str) {
        if self.taken.insert((jump, edge as u32)) {
            self.notes.note(&EDGE_RUNS, facts![self.edge_fact(jump, edge as u32), why]);
            let Edge { to, args } = &self.func[jump].edges[edge];
            (0..args.len()).for_each(|index| self.pass(jump, edge as u32, index));
            self.new_blocks.push(*to);
        }
    }

    fn pass(&mut self, jump: Inst, edge: u32, index: usize) {
        let Edge { to, args } = &self.func[jump].edges[edge as usize];
        let (phi, brought) = (self.func[*to].params[index], self.solution.of(self.func, args[index]));
        let what = if brought == Varying { "a value that varies" } else { "a second constant" };
        match self.lower(phi, brought) {
            Some(Constant(constant)) => {
                self.notes.note(&RECEIVES, facts![self.edge_fact(jump, edge), phi, constant])
            }
            Some(_) => self.notes.note(&MIXES, facts![self.edge_fact(jump, edge), phi, what]),
            None => {}
        }
    }

    /// Returns the value's new place in the lattice, if it moved.
    fn lower(&mut self, value: Value, with: Lattice) -> Option<Lattice> {
        let before = self.solution.values[value];
        let after = Some(before.meet(with)).filter(|&after| after != before)?;
        self.solution.values[value] = after;
        self.lowered.push(value);
        Some(after)
    }

    fn edge_fact(&self, jump: Inst, edge: u32) -> Fact {
        Fact::Edge(
            self.func.block_of(jump).expect("it ends a block"),
            self.func[jump].edges[edge as usize].to,
        )
    }
}
