//! Who reads each value, and which edges enter each block.
//!
//! The lists only grow, and stale entries are skipped when they are read. An edit so costs the same
//! however many other users there are.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::*;

/// Where a value was put. It moves along an edge's list when an earlier argument goes.
type Site = (Inst, Slot);

#[derive(Default)]
pub struct Uses {
    readers: SecondaryMap<Value, SmallVec<Site, 2>>,
    entering: SecondaryMap<Block, SmallVec<(Inst, u32), 2>>,
}

impl Uses {
    pub(super) fn new(func: &Function) -> Self {
        let mut uses = Self::default();
        uses.readers.resize(func.values.len());
        func.all_insts().for_each(|inst| uses.add_inst(inst, &func[inst]));
        uses
    }

    pub(super) fn add_inst(&mut self, inst: Inst, data: &InstData) {
        data.args.iter().enumerate().for_each(|(at, &arg)| self.add_operand((inst, Slot::arg(at)), arg));
        data.edges.iter().enumerate().for_each(|(index, edge)| self.add_edge(inst, index as u32, edge));
    }

    pub(super) fn add_edge(&mut self, inst: Inst, index: u32, edge: &Edge) {
        self.entering[edge.to].push((inst, index));
        for (at, &arg) in edge.args.iter().enumerate() {
            self.add_operand((inst, Slot::on_edge(index as usize, at)), arg);
        }
    }

    pub(super) fn add_operand(&mut self, site: Site, operand: Operand) {
        if let Some(value) = operand.value().filter(|&value| self.readers[value].last() != Some(&site)) {
            self.readers[value].push(site);
        }
    }

    /// Each place that reads the value, once.
    pub fn of(&self, func: &Function, value: Value) -> SmallVec<Site, 4> {
        let exists = |&(inst, Slot { edge, .. }): &Site| {
            func.block_of(inst).is_some() && edge.is_none_or(|edge| (edge as usize) < func[inst].edges.len())
        };
        let mut sites: SmallVec<Site, 4> = self.readers[value].iter().copied().filter(exists).collect();
        sites.sort_unstable();
        sites.dedup();
        let reads =
            |&(inst, slot): &Site| func[inst].list(slot.edge).get(slot.index as usize) == Some(&value.into());
        let unmoved: SmallVec<Site, 4> = sites.iter().copied().filter(reads).collect();
        // Searching a list of thousands of arguments for each of them would be quadratic.
        if unmoved.len() == func[value].reads as usize {
            return unmoved;
        }
        sites.dedup_by_key(|&mut (inst, slot)| (inst, slot.edge));
        let mut found = SmallVec::new();
        for (inst, Slot { edge, .. }) in sites {
            let reading = (0..).zip(func[inst].list(edge)).filter(|(_, arg)| arg.value() == Some(value));
            found.extend(reading.map(|(index, _)| (inst, Slot { edge, index })));
        }
        found
    }

    /// Each edge into the block, once, as its terminator and its place there.
    pub fn entering(&self, func: &Function, block: Block) -> SmallVec<(Inst, u32), 2> {
        let mut edges = self.entering[block].clone();
        edges.sort_unstable();
        edges.dedup();
        edges.retain(|&(inst, index)| {
            func.block_of(inst).is_some()
                && func[inst].edges.get(index as usize).is_some_and(|edge| edge.to == block)
        });
        edges
    }
}
