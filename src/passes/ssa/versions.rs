//! Solves SSA construction without changing anything: the versions of each var, and who reads each.
//!
//! It starts from minimal SSA. A var is live at a join exactly when the φ there leads to a real read,
//! so pruning needs no liveness analysis.

use std::collections::VecDeque;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Dominators, Frontiers, Incoming, Visit};
use crate::ir::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Minimal,
    SemiPruned,
    Pruned,
}

pub struct Version {
    pub var: Value,
    pub site: Site,
    pub reads: Vec<(Inst, Slot)>,
    /// False for a φ that is pruned.
    pub kept: bool,
    /// When the walk down the dominator tree came to it.
    pub visited: usize,
}

pub enum Site {
    Entry,
    Assignment {
        inst: Inst,
        index: usize,
    },
    Phi {
        join: Block,
        frontier_of: Block,
        /// `frontier_of` has another φ for the var, and no assignment.
        iterated: bool,
        /// The version that each edge brings. Empty for a φ that is pruned.
        operands: Vec<(Incoming, usize)>,
    },
}

impl Version {
    pub fn new(var: Value, site: Site, visited: usize) -> Self {
        Self { var, kept: !matches!(site, Site::Phi { .. }), site, reads: Vec::new(), visited }
    }
}

/// One turn of a var's worklist.
pub struct Taken {
    /// The worklist. Its first block is taken.
    pub before: Vec<Block>,
    pub frontier: Vec<Block>,
    /// The part of the frontier that had no φ for the var yet.
    pub joins: Vec<Block>,
}

type Observer<'o> = Option<&'o mut dyn FnMut(Value, Taken)>;

/// The versions of each var: the entry's, then the φs in the order of placing, then the assignments.
pub fn solve(func: &Function, form: Form) -> Vec<Vec<Version>> {
    solve_observed(func, form, None)
}

pub fn solve_observed(func: &Function, form: Form, observer: Observer) -> Vec<Vec<Version>> {
    let vars: Vec<Value> = func.vars().collect();
    if vars.is_empty() {
        return Vec::new();
    }
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(&cfg);
    let mut solver = Solver {
        func,
        numbers: vars.iter().copied().zip(0..).collect(),
        versions: vars.iter().map(|&var| vec![Version::new(var, Site::Entry, 0)]).collect(),
        phis: SecondaryMap::new(),
        latest: vec![vec![(0, 0)]; vars.len()],
        ended: SecondaryMap::new(),
        shadowed: Vec::new(),
        visits: 0,
    };
    solver.place_phis(&cfg, &Frontiers::new(&cfg, &dominators), observer);
    solver.find_reads(dominators.walk_all(func));
    for number in 0..vars.len() {
        solver.keep_phis(number, form, &cfg);
    }
    solver.versions
}

struct Solver<'f> {
    func: &'f Function,
    numbers: FxHashMap<Value, usize>,
    /// By var number.
    versions: Vec<Vec<Version>>,
    /// Each block's φs, as a var number and a version.
    phis: SecondaryMap<Block, Vec<(usize, usize)>>,
    /// Each version that has been the top of a var's renaming stack, after the time when it got there.
    latest: Vec<Vec<(usize, usize)>>,
    /// The time when the walk was at the end of each block.
    ended: SecondaryMap<Block, usize>,
    /// The rest of all the stacks.
    shadowed: Vec<(usize, usize)>,
    visits: usize,
}

impl Solver<'_> {
    fn place_phis(&mut self, cfg: &Cfg, frontiers: &Frontiers, mut observer: Observer) {
        let func = self.func;
        let mut assigned_in = vec![VecDeque::new(); self.versions.len()];
        for &block in cfg.rpo() {
            for result in
                func.insts(block).flat_map(|inst| &func[inst].results).filter(|&&result| func.is_var(result))
            {
                let blocks = &mut assigned_in[self.numbers[result]];
                if blocks.back() != Some(&(block, false)) {
                    blocks.push_back((block, false));
                }
            }
        }
        // The last var whose worklist each block has been on.
        let mut listed_for: SecondaryMap<Block, Option<usize>> = SecondaryMap::new();
        for (number, mut worklist) in assigned_in.into_iter().enumerate() {
            let versions = &mut self.versions[number];
            worklist.iter().for_each(|&(block, _)| listed_for[block] = Some(number));
            while let Some(&(frontier_of, iterated)) = worklist.front() {
                let frontier = frontiers.of(frontier_of);
                let lacks_phi = |&join: &Block| self.phis[join].last().is_none_or(|phi| phi.0 != number);
                let joins: Vec<Block> = frontier.iter().copied().filter(lacks_phi).collect();
                if let Some(observe) = &mut observer {
                    let before = worklist.iter().map(|waiting| waiting.0).collect();
                    observe(
                        versions[0].var,
                        Taken { before, frontier: frontier.into(), joins: joins.clone() },
                    );
                }
                worklist.pop_front();
                for join in joins {
                    self.phis[join].push((number, versions.len()));
                    let site = Site::Phi { join, frontier_of, iterated, operands: Vec::new() };
                    versions.push(Version::new(versions[0].var, site, 0));
                    if listed_for[join].replace(number) != Some(number) {
                        worklist.push_back((join, true));
                    }
                }
            }
        }
    }

    fn find_reads(&mut self, walk: Vec<Visit>) {
        let mut heights = Vec::new();
        for visit in walk {
            match visit {
                Visit::Enter(block) => {
                    heights.push(self.shadowed.len());
                    self.enter(block);
                }
                Visit::Leave(_) => {
                    let height = heights.pop().expect("the block was entered");
                    self.visits += 1;
                    for (number, version) in self.shadowed.drain(height..).rev() {
                        self.latest[number].push((self.visits, version));
                    }
                }
            }
        }
    }

    fn enter(&mut self, block: Block) {
        let func = self.func;
        for index in 0..self.phis[block].len() {
            let (number, version) = self.phis[block][index];
            self.make_current(number, version);
        }
        for inst in func.insts(block) {
            for (slot, var) in
                func[inst].operands().filter_map(|(slot, operand)| Some((slot, func.var_in(operand)?)))
            {
                let number = self.numbers[&var];
                let current = self.current(number);
                self.versions[number][current].reads.push((inst, slot));
            }
            for (index, &var) in
                func[inst].results.iter().enumerate().filter(|&(_, &result)| func.is_var(result))
            {
                let number = self.numbers[&var];
                self.versions[number].push(Version::new(var, Site::Assignment { inst, index }, 0));
                self.make_current(number, self.versions[number].len() - 1);
            }
        }
        self.ended[block] = self.visits;
    }

    fn current(&self, number: usize) -> usize {
        self.latest[number].last().expect("the entry's version comes first").1
    }

    fn make_current(&mut self, number: usize, version: usize) {
        self.visits += 1;
        self.versions[number][version].visited = self.visits;
        self.shadowed.push((number, self.current(number)));
        self.latest[number].push((self.visits, version));
    }

    /// Only the φs that are kept get operands. The join of a large switch has a dead φ for the vars of every
    /// arm, and filling those would be quadratic.
    fn keep_phis(&mut self, number: usize, form: Form, cfg: &Cfg) {
        let (func, versions, latest) = (self.func, &mut self.versions[number], &self.latest[number]);
        let stays_in_its_block = |version: &Version| match version.site {
            Site::Assignment { inst, .. } => {
                version.reads.iter().all(|read| func.block_of(read.0) == func.block_of(inst))
            }
            _ => version.reads.is_empty(),
        };
        let all =
            form == Form::Minimal || (form == Form::SemiPruned && !versions.iter().all(stays_in_its_block));
        let mut needed: Vec<usize> =
            (0..versions.len()).filter(|&index| all || !versions[index].reads.is_empty()).collect();
        let at_end_of = |block| latest[latest.partition_point(|&(time, _)| time <= self.ended[block]) - 1].1;
        while let Some(index) = needed.pop() {
            if let Version { site: Site::Phi { join, operands, .. }, kept: kept @ false, .. } =
                &mut versions[index]
            {
                *kept = true;
                *operands = cfg.incoming(*join).iter().map(|&edge| (edge, at_end_of(edge.from))).collect();
                needed.extend(operands.iter().map(|operand| operand.1));
            }
        }
    }
}
