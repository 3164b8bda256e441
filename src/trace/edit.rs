//! Reversible edits. Applying one turns it into its own inverse, so undo and redo are the same call.

use std::mem::{replace, swap};

use crate::ir::*;

pub enum Edit {
    AttachInst {
        inst: Inst,
        block: Block,
        before: Option<Inst>,
    },
    DetachInst(Inst),
    AttachBlock {
        block: Block,
        before: Option<Block>,
    },
    DetachBlock(Block),
    InsertParam {
        block: Block,
        index: u32,
        param: Value,
    },
    RemoveParam {
        block: Block,
        index: u32,
    },
    InsertArg {
        inst: Inst,
        edge: u32,
        index: u32,
        operand: Operand,
    },
    RemoveArg {
        inst: Inst,
        edge: u32,
        index: u32,
    },
    SwapOperand {
        inst: Inst,
        slot: Slot,
        operand: Operand,
    },
    SwapEdge {
        inst: Inst,
        index: u32,
        edge: Box<Edge>,
    },
    SwapInst {
        inst: Inst,
        data: Box<InstData>,
    },
    SwapDef {
        value: Value,
        def: Def,
    },
    SwapType {
        value: Value,
        ty: Type,
    },
    ToggleAnonymous(Value),
    /// The parameters, and the types of the results.
    SwapSignature(Box<(Vec<Value>, Vec<Type>)>),
    ToggleRemoved,
    SwapCtors {
        data: Data,
        ctors: Option<Box<[Ctor]>>,
    },
    SwapFields {
        ctor: Ctor,
        fields: Box<[Field]>,
    },
    /// The edits that follow are in this function. A step ends in the function that it began in.
    Focus(Func),
}

impl Edit {
    pub fn flip(&mut self, module: &mut Module, focus: &mut Func) {
        use Edit::*;
        let (func, types) = (&mut module.functions[*focus], &mut module.types);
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
            SwapType { value, ref mut ty } => swap(&mut func.values[value].ty, ty),
            ToggleAnonymous(value) => func.values[value].anonymous ^= true,
            SwapSignature(ref mut signature) => {
                swap(&mut func.params, &mut signature.0);
                swap(&mut func.results, &mut signature.1);
            }
            ToggleRemoved => func.removed ^= true,
            SwapCtors { data, ref mut ctors } => swap(&mut types.datatypes[data].ctors, ctors),
            SwapFields { ctor, ref mut fields } => swap(&mut types.ctors[ctor].fields, fields),
            Focus(ref mut other) => swap(focus, other),
        }
    }
}
