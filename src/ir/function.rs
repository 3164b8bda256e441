//! A function's entities and their order. Every change takes constant time, apart from its operand lists,
//! and keeps the derived fields (`def`, `reads`, `assignments`, `edges_in`) right.

use std::iter::successors;
use std::mem::replace;
use std::ops::Index;
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::{
    Block, Const, Edge, Inst, InstData, Name, Op, Operand, Promises, Regions, Slot, Span, Static, Type, Value,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Def {
    /// Reassignable. It may also be a parameter of the function.
    Var,
    /// A parameter of the function.
    Argument,
    Param(Block),
    Result(Inst),
    /// Not defined yet, or a var that is no longer declared.
    Absent,
}

#[derive(Clone, Debug)]
pub struct ValueData {
    pub name: Name,
    /// The user gave it no name, so it prints nested where it can.
    pub anonymous: bool,
    pub ty: Type,
    pub def: Def,
    pub span: Span,
    pub reads: u32,
    /// How many instructions have it as a result.
    pub assignments: u32,
    /// The index that a block parameter was inserted at. Later edits may move it.
    pub inserted_at: u32,
}

impl ValueData {
    pub fn new(name: Name, ty: Type, span: Span) -> Self {
        Self { name, anonymous: false, ty, def: Def::Absent, span, reads: 0, assignments: 0, inserted_at: 0 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub name: Name,
    pub span: Span,
    pub params: Vec<Value>,
    pub edges_in: u32,
    attached: bool,
    insts: Ends<Inst>,
    links: Links<Block>,
}

/// Kept apart from the instructions, so that following the order touches little memory.
#[derive(Clone, Default)]
struct Place {
    block: PackedOption<Block>,
    links: Links<Inst>,
}

/// The previous and the next.
type Links<T> = (PackedOption<T>, PackedOption<T>);
/// The first and the last.
type Ends<T> = (PackedOption<T>, PackedOption<T>);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Function,
    /// A function that may be replaced at run time, so its calls must stay calls.
    NoInline,
    Global,
    MutableGlobal,
    /// Only a signature, which `perform` and `clause` name.
    Effect,
    /// Bytes at a fixed address. Having no blocks, it is an extern even if it has contents.
    Static,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Linkage {
    #[default]
    Private,
    /// `main`; a function whose address is taken; or anything in a text that has no `main` and exports nothing.
    Root,
    Export,
    /// Another unit's export, with a copy of its body.
    Summary,
    /// Its body is elsewhere.
    Extern,
}

/// The first block is the entry. It has no parameters, and no edge leads to it.
#[derive(Clone, Default)]
pub struct Function {
    pub name: Name,
    pub span: Span,
    pub params: Vec<Value>,
    pub results: Vec<Type>,
    pub regions: Regions,
    pub role: Role,
    pub linkage: Linkage,
    pub removed: bool,
    /// A call may pass more arguments than it has parameters.
    pub variadic: bool,
    pub promises: Promises,
    /// Of a static that is defined here.
    pub contents: Option<Rc<Static>>,
    pub values: PrimaryMap<Value, ValueData>,
    insts: PrimaryMap<Inst, InstData>,
    places: PrimaryMap<Inst, Place>,
    blocks: PrimaryMap<Block, BlockData>,
    order: Ends<Block>,
}

/// Reading.
impl Function {
    /// Code that we cannot see may use it, so it must keep its types.
    pub fn is_public(&self) -> bool {
        self.linkage != Linkage::Private
    }

    pub fn is_global(&self) -> bool {
        matches!(self.role, Role::Global | Role::MutableGlobal)
    }

    pub fn param_types(&self) -> impl Iterator<Item = Type> {
        self.params.iter().map(|&param| self[param].ty)
    }

    /// The types of its results, values and literals, in the order of the text.
    pub fn mentioned_types(&self) -> impl Iterator<Item = Type> {
        let in_block = |block: Block| {
            let operands = self.insts(block).flat_map(|inst| {
                self[inst]
                    .operands()
                    .map(|(_, operand)| operand)
                    .chain(self[inst].results.iter().map(|&result| result.into()))
            });
            self[block].params.iter().map(|&param| param.into()).chain(operands)
        };
        let operands = self.vars().map(Operand::from).chain(self.blocks().flat_map(in_block));
        self.param_types()
            .chain(self.results.iter().copied())
            .chain(operands.map(|operand| self.type_of(operand)))
    }

    pub fn entry(&self) -> Block {
        self.order.0.expect("a function has a block")
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        successors(self.order.0.expand(), |&block| self.next_block(block))
    }

    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].links.1.expand()
    }

    pub fn has_block(&self, block: Block) -> bool {
        self.blocks[block].attached
    }

    /// The names of all blocks, detached ones too.
    pub fn block_names(&self) -> impl Iterator<Item = Name> {
        self.blocks.values().map(|block| block.name)
    }

    /// One more than the highest block id, for sizing side tables.
    pub fn block_bound(&self) -> usize {
        self.blocks.len()
    }

    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    pub fn all_insts(&self) -> impl Iterator<Item = Inst> {
        self.blocks().flat_map(|block| self.insts(block))
    }

    /// Every instruction that it has ever had, the oldest first.
    pub fn inst_ids(&self) -> impl Iterator<Item = Inst> {
        self.insts.keys()
    }

    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].insts.0.expand()
    }

    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].insts.1.expand()
    }

    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        self.places[inst].links.0.expand()
    }

    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.places[inst].links.1.expand()
    }

    /// `None` once the instruction is removed.
    pub fn block_of(&self, inst: Inst) -> Option<Block> {
        self.places[inst].block.expand()
    }

    pub fn terminator(&self, block: Block) -> Inst {
        self.last_inst(block).expect("a block ends in a terminator")
    }

    pub fn edges(&self, block: Block) -> &[Edge] {
        self.last_inst(block).map_or(&[], |last| &self[last].edges)
    }

    pub fn is_var(&self, value: Value) -> bool {
        self[value].def == Def::Var
    }

    pub fn vars(&self) -> impl Iterator<Item = Value> {
        self.values.keys().filter(|&value| self.is_var(value))
    }

    /// The var that an operand reads, if it reads one.
    pub fn var_in(&self, operand: Operand) -> Option<Value> {
        operand.value().filter(|&value| self.is_var(value))
    }

    pub fn defining_inst(&self, value: Value) -> Option<Inst> {
        match self[value].def {
            Def::Result(inst) => Some(inst),
            _ => None,
        }
    }

    /// `None` for a var.
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self[value].def {
            Def::Argument => Some(self.entry()),
            Def::Param(block) => Some(block),
            Def::Result(inst) => self.block_of(inst),
            Def::Var | Def::Absent => None,
        }
    }

    /// A block parameter's block, and its index there.
    pub fn param_place(&self, param: Value) -> (Block, usize) {
        let block = self.defining_block(param).expect("a parameter has a block");
        let search = |end: usize| self[block].params.iter().take(end).rposition(|&other| other == param);
        // Removing a parameter moves the later ones forward, so the search goes that way first.
        let index = search(self[param].inserted_at as usize + 1).or_else(|| search(usize::MAX));
        (block, index.expect("the block lists it"))
    }

    /// A literal, or a value that is defined as one.
    pub fn constant(&self, operand: Operand) -> Option<Const> {
        self.definition(operand)
            .filter(|inst| inst.op == Op::Copy)
            .map_or(operand, |copy| copy.args[0])
            .constant()
    }

    /// The one instruction that gives the operand its value.
    pub fn definition(&self, operand: Operand) -> Option<&InstData> {
        self.defining_inst(operand.value()?).map(|inst| &self[inst])
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Value(value) => self[value].ty,
            Operand::Const(constant) => constant.ty,
            Operand::Undef(ty) => ty,
            Operand::Address(..) => Type::PTR,
        }
    }

    /// The operation as it prints and costs: a `fall` whose target no longer follows it is a `jump`.
    pub fn effective_op(&self, inst: Inst) -> Op {
        let data = &self[inst];
        let next = || self.block_of(inst).and_then(|block| self.next_block(block));
        if data.op == Op::Fall && next() != Some(data.edges[0].to) { Op::Jump } else { data.op }
    }

    /// What running the instruction adds to the count, which is Bril's.
    pub fn cost(&self, inst: Inst) -> u32 {
        u32::from(!matches!(self.effective_op(inst), Op::Fall | Op::End))
    }
}

/// Changing. Each of these returns what is needed to undo it.
impl Function {
    /// Room for so many more, for a reader that knows. Most instructions have one result.
    pub fn reserve(&mut self, blocks: usize, insts: usize) {
        self.blocks.reserve(blocks);
        self.insts.reserve(insts);
        self.places.reserve(insts);
        self.values.reserve(insts);
    }

    pub fn create_block(&mut self, name: Name, span: Span) -> Block {
        self.blocks.push(BlockData { name, span, ..BlockData::default() })
    }

    pub fn label_block(&mut self, block: Block, name: Name, span: Span) {
        (self.blocks[block].name, self.blocks[block].span) = (name, span);
    }

    pub fn create_inst(&mut self, data: InstData) -> Inst {
        self.places.push(Place::default());
        self.insts.push(data)
    }

    /// Puts the block before another, or last.
    pub fn attach_block(&mut self, block: Block, before: Option<Block>) {
        let prev = before.map_or(self.order.1, |next| self.blocks[next].links.0);
        self.blocks[block].attached = true;
        self.join_blocks(prev, block.into());
        self.join_blocks(block.into(), before.into());
    }

    /// Returns the block that followed it.
    pub fn detach_block(&mut self, block: Block) -> Option<Block> {
        let (prev, next) = self.blocks[block].links;
        self.blocks[block].attached = false;
        self.join_blocks(prev, next);
        next.expand()
    }

    fn join_blocks(&mut self, prev: PackedOption<Block>, next: PackedOption<Block>) {
        *prev.expand().map_or(&mut self.order.0, |prev| &mut self.blocks[prev].links.1) = next;
        *next.expand().map_or(&mut self.order.1, |next| &mut self.blocks[next].links.0) = prev;
    }

    /// Puts the instruction before another, or last in the block.
    pub fn attach_inst(&mut self, inst: Inst, block: Block, before: Option<Inst>) {
        let prev = before.map_or(self.blocks[block].insts.1, |next| self.places[next].links.0);
        self.places[inst].block = block.into();
        self.join_insts(block, prev, inst.into());
        self.join_insts(block, inst.into(), before.into());
        self.count_inst(inst, 1);
    }

    /// Returns its block, and the instruction that followed it.
    pub fn detach_inst(&mut self, inst: Inst) -> (Block, Option<Inst>) {
        let block = self.places[inst].block.take().expect("the instruction is in a block");
        let (prev, next) = self.places[inst].links;
        self.join_insts(block, prev, next);
        self.count_inst(inst, -1);
        (block, next.expand())
    }

    fn join_insts(&mut self, block: Block, prev: PackedOption<Inst>, next: PackedOption<Inst>) {
        let ends = &mut self.blocks[block].insts;
        *prev.expand().map_or(&mut ends.0, |prev| &mut self.places[prev].links.1) = next;
        *next.expand().map_or(&mut ends.1, |next| &mut self.places[next].links.0) = prev;
    }

    pub fn replace_inst(&mut self, inst: Inst, data: InstData) -> InstData {
        self.count_inst(inst, -1);
        let old = replace(&mut self.insts[inst], data);
        self.count_inst(inst, 1);
        old
    }

    pub fn replace_operand(&mut self, inst: Inst, slot: Slot, operand: Operand) -> Operand {
        let old = replace(self.insts[inst].operand_mut(slot), operand);
        count_reads(&mut self.values, &[old], -1);
        count_reads(&mut self.values, &[operand], 1);
        old
    }

    pub fn replace_edge(&mut self, inst: Inst, index: usize, edge: Edge) -> Edge {
        count_edge(&mut self.values, &mut self.blocks, &edge, 1);
        let old = replace(&mut self.insts[inst].edges[index], edge);
        count_edge(&mut self.values, &mut self.blocks, &old, -1);
        old
    }

    pub fn insert_edge_arg(&mut self, inst: Inst, edge: usize, index: usize, operand: Operand) {
        self.insts[inst].edges[edge].args.insert(index, operand);
        count_reads(&mut self.values, &[operand], 1);
    }

    pub fn remove_edge_arg(&mut self, inst: Inst, edge: usize, index: usize) -> Operand {
        let old = self.insts[inst].edges[edge].args.remove(index);
        count_reads(&mut self.values, &[old], -1);
        old
    }

    pub fn insert_param(&mut self, block: Block, index: usize, param: Value) {
        self.blocks[block].params.insert(index, param);
        self.values[param].def = Def::Param(block);
        self.values[param].inserted_at = index as u32;
    }

    pub fn remove_param(&mut self, block: Block, index: usize) -> Value {
        self.blocks[block].params.remove(index)
    }

    fn count_inst(&mut self, inst: Inst, change: i32) {
        let data = &self.insts[inst];
        count_reads(&mut self.values, &data.args, change);
        for edge in &data.edges {
            count_edge(&mut self.values, &mut self.blocks, edge, change);
        }
        for &result in &data.results {
            let result = &mut self.values[result];
            result.assignments = result.assignments.strict_add_signed(change);
            if change > 0 && result.def != Def::Var {
                result.def = Def::Result(inst);
            }
        }
    }
}

fn count_reads(values: &mut PrimaryMap<Value, ValueData>, operands: &[Operand], change: i32) {
    for value in operands.iter().filter_map(|operand| operand.value()) {
        values[value].reads = values[value].reads.strict_add_signed(change);
    }
}

fn count_edge(
    values: &mut PrimaryMap<Value, ValueData>,
    blocks: &mut PrimaryMap<Block, BlockData>,
    edge: &Edge,
    change: i32,
) {
    count_reads(values, &edge.args, change);
    blocks[edge.to].edges_in = blocks[edge.to].edges_in.strict_add_signed(change);
}

impl Index<Value> for Function {
    type Output = ValueData;

    fn index(&self, value: Value) -> &ValueData {
        &self.values[value]
    }
}

impl Index<Inst> for Function {
    type Output = InstData;

    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block]
    }
}
