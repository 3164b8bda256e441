//! Who reads each value, and which edges enter each block.
//!
//! The lists only grow, and stale entries are skipped when they are read. An edit so costs the same
//! however many other users there are.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::*;

/// An operand list: an instruction's own, or that of one of its edges.
type Site = (Inst, Option<u32>);

#[derive(Default)]
pub struct Uses {
    readers: SecondaryMap<Value, SmallVec<[Site; 2]>>,
    entering: SecondaryMap<Block, SmallVec<[(Inst, u32); 2]>>,
}

impl Uses {
    pub(super) fn new(func: &Function) -> Self {
        let mut uses = Self::default();
        uses.readers.resize(func.values.len());
        func.all_insts().for_each(|inst| uses.add_inst(inst, &func[inst]));
        uses
    }

    pub(super) fn add_inst(&mut self, inst: Inst, data: &InstData) {
        data.args.iter().for_each(|&arg| self.add_operand((inst, None), arg));
        data.edges.iter().enumerate().for_each(|(index, edge)| self.add_edge(inst, index as u32, edge));
    }

    pub(super) fn add_edge(&mut self, inst: Inst, index: u32, edge: &Edge) {
        self.entering[edge.to].push((inst, index));
        edge.args.iter().for_each(|&arg| self.add_operand((inst, Some(index)), arg));
    }

    pub(super) fn add_operand(&mut self, site: Site, operand: Operand) {
        if let Some(value) = operand.value().filter(|&value| self.readers[value].last() != Some(&site)) {
            self.readers[value].push(site);
        }
    }

    /// Each place that reads the value, once.
    pub fn of(&self, func: &Function, value: Value) -> SmallVec<[(Inst, Slot); 4]> {
        let mut sites = self.readers[value].clone();
        sites.sort_unstable();
        sites.dedup();
        sites.retain(|&mut (inst, edge)| {
            func.block_of(inst).is_some() && edge.is_none_or(|edge| (edge as usize) < func[inst].edges.len())
        });
        let slots = sites.into_iter().flat_map(|(inst, edge)| {
            let reading =
                (0..).zip(func[inst].list(edge)).filter(move |&(_, &operand)| operand == value.into());
            reading.map(move |(index, _)| (inst, Slot { edge, index }))
        });
        slots.collect()
    }

    /// Each edge into the block, once, as its terminator and its place there.
    pub fn entering(&self, func: &Function, block: Block) -> SmallVec<[(Inst, u32); 2]> {
        let mut edges = self.entering[block].clone();
        edges.sort_unstable();
        edges.dedup();
        edges.retain(|&mut (inst, index)| {
            func.block_of(inst).is_some()
                && func[inst].edges.get(index as usize).is_some_and(|edge| edge.to == block)
        });
        edges
    }
}
