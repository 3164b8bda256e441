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
        /// The version that each edge brings.
        operands: Vec<(Incoming, usize)>,
    },
}

impl Version {
    fn new(var: Value, site: Site, visited: usize) -> Self {
        Self { var, site, reads: Vec::new(), kept: true, visited }
    }
}

/// The versions of each var: the entry's, then the φs in the order of placing, then the assignments.
pub fn solve(func: &Function, form: Form) -> Vec<Vec<Version>> {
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
        current: vec![0; vars.len()],
        shadowed: Vec::new(),
        visits: 0,
    };
    solver.place_phis(&cfg, &Frontiers::new(&cfg, &dominators));
    let unreachable = func.blocks().filter(|&block| !cfg.is_reachable(block));
    solver.find_reads(
        dominators.walk().chain(unreachable.flat_map(|block| [Visit::Enter(block), Visit::Leave(block)])),
    );
    for versions in &mut solver.versions {
        prune(func, versions, form);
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
    /// The top of each var's renaming stack. `shadowed` holds the rest of all the stacks.
    current: Vec<usize>,
    shadowed: Vec<(usize, usize)>,
    visits: usize,
}

impl Solver<'_> {
    fn place_phis(&mut self, cfg: &Cfg, frontiers: &Frontiers) {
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
        for (number, mut worklist) in assigned_in.into_iter().enumerate() {
            let versions = &mut self.versions[number];
            while let Some((frontier_of, iterated)) = worklist.pop_front() {
                for &join in frontiers.of(frontier_of) {
                    if self.phis[join].last().is_none_or(|phi| phi.0 != number) {
                        self.phis[join].push((number, versions.len()));
                        let site = Site::Phi { join, frontier_of, iterated, operands: Vec::new() };
                        versions.push(Version::new(versions[0].var, site, 0));
                        worklist.push_back((join, true));
                    }
                }
            }
        }
    }

    fn find_reads(&mut self, walk: impl Iterator<Item = Visit>) {
        let mut heights = Vec::new();
        for visit in walk {
            match visit {
                Visit::Enter(block) => {
                    heights.push(self.shadowed.len());
                    self.enter(block);
                }
                Visit::Leave(_) => {
                    let height = heights.pop().expect("the block was entered");
                    for (number, version) in self.shadowed.drain(height..).rev() {
                        self.current[number] = version;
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
                self.versions[number][self.current[number]].reads.push((inst, slot));
            }
            for (index, &var) in
                func[inst].results.iter().enumerate().filter(|&(_, &result)| func.is_var(result))
            {
                let number = self.numbers[&var];
                self.versions[number].push(Version::new(var, Site::Assignment { inst, index }, 0));
                self.make_current(number, self.versions[number].len() - 1);
            }
        }
        for (edge, Edge { to, .. }) in (0..).zip(func.edges(block)) {
            for &(number, phi) in &self.phis[*to] {
                if let Site::Phi { operands, .. } = &mut self.versions[number][phi].site {
                    operands.push((Incoming { from: block, edge }, self.current[number]));
                }
            }
        }
    }

    fn make_current(&mut self, number: usize, version: usize) {
        self.visits += 1;
        self.versions[number][version].visited = self.visits;
        self.shadowed.push((number, std::mem::replace(&mut self.current[number], version)));
    }
}

fn prune(func: &Function, versions: &mut [Version], form: Form) {
    let stays_in_its_block = |version: &Version| match version.site {
        Site::Assignment { inst, .. } => {
            version.reads.iter().all(|read| func.block_of(read.0) == func.block_of(inst))
        }
        _ => version.reads.is_empty(),
    };
    if form == Form::Minimal || (form == Form::SemiPruned && !versions.iter().all(stays_in_its_block)) {
        return;
    }
    for version in versions.iter_mut() {
        version.kept = !matches!(version.site, Site::Phi { .. });
    }
    let mut needed: Vec<usize> =
        (0..versions.len()).filter(|&index| !versions[index].reads.is_empty()).collect();
    while let Some(index) = needed.pop() {
        if let Version { site: Site::Phi { operands, .. }, kept: kept @ false, .. } = &mut versions[index] {
            *kept = true;
            needed.extend(operands.iter().map(|operand| operand.1));
        }
    }
}
