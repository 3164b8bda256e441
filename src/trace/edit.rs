//! Reversible edits. Applying one turns it into its own inverse, so undo and redo are the same call.

use std::mem::{replace, swap};

use crate::ir::*;

pub enum Edit {
    AttachInst { inst: Inst, block: Block, before: Option<Inst> },
    DetachInst(Inst),
    AttachBlock { block: Block, before: Option<Block> },
    DetachBlock(Block),
    InsertParam { block: Block, index: u32, param: Value },
    RemoveParam { block: Block, index: u32 },
    InsertArg { inst: Inst, edge: u32, index: u32, operand: Operand },
    RemoveArg { inst: Inst, edge: u32, index: u32 },
    SwapOperand { inst: Inst, slot: Slot, operand: Operand },
    SwapEdge { inst: Inst, index: u32, edge: Box<Edge> },
    SwapInst { inst: Inst, data: Box<InstData> },
    SwapDef { value: Value, def: Def },
}

impl Edit {
    pub fn flip(&mut self, func: &mut Function) {
        use Edit::*;
        match *self {
            AttachInst { inst, block, before } => {
                func.attach_inst(inst, block, before);
                *self = DetachInst(inst);
            }
            DetachInst(inst) => {
                let (block, before) = func.detach_inst(inst);
                *self = AttachInst { inst, block, before };
            }
            AttachBlock { block, before } => {
                func.attach_block(block, before);
                *self = DetachBlock(block);
            }
            DetachBlock(block) => *self = AttachBlock { block, before: func.detach_block(block) },
            InsertParam { block, index, param } => {
                func.insert_param(block, index as usize, param);
                *self = RemoveParam { block, index };
            }
            RemoveParam { block, index } => {
                *self = InsertParam { block, index, param: func.remove_param(block, index as usize) };
            }
            InsertArg { inst, edge, index, operand } => {
                func.insert_edge_arg(inst, edge as usize, index as usize, operand);
                *self = RemoveArg { inst, edge, index };
            }
            RemoveArg { inst, edge, index } => {
                let operand = func.remove_edge_arg(inst, edge as usize, index as usize);
                *self = InsertArg { inst, edge, index, operand };
            }
            SwapOperand { inst, slot, ref mut operand } => {
                *operand = func.replace_operand(inst, slot, *operand)
            }
            SwapEdge { inst, index, ref mut edge } => {
                let new = replace(&mut **edge, Edge::bare(func.entry()));
                **edge = func.replace_edge(inst, index as usize, new);
            }
            SwapInst { inst, ref mut data } => {
                let new = replace(&mut **data, InstData::new(Op::Nop, [], Span::default()));
                **data = func.replace_inst(inst, new);
            }
            SwapDef { value, ref mut def } => swap(&mut func.values[value].def, def),
        }
    }
}
