//! The edits that a step can make. They apply at once, to the function in focus.

use cranelift_entity::PrimaryMap;

use super::Uses;
use super::edit::Edit;
use super::editor::Derived;
use crate::ir::*;

pub struct Rewrite<'e> {
    module: &'e mut Module,
    derived: &'e mut PrimaryMap<Func, Derived>,
    edits: &'e mut Vec<Edit>,
    function_names: &'e mut FreshNames,
    focus: Func,
}

impl<'e> Rewrite<'e> {
    pub(super) fn new(
        module: &'e mut Module,
        derived: &'e mut PrimaryMap<Func, Derived>,
        edits: &'e mut Vec<Edit>,
        function_names: &'e mut FreshNames,
        focus: Func,
    ) -> Self {
        derived[focus].rewrites += 1;
        Self { module, derived, edits, function_names, focus }
    }

    pub fn module(&self) -> &Module {
        self.module
    }

    pub fn func(&self) -> &Function {
        &self.module[self.focus]
    }

    pub fn in_focus(&self) -> Func {
        self.focus
    }

    pub fn name(&mut self, text: &str) -> Name {
        self.module.names.intern(text)
    }

    pub fn joined_name(&mut self, outer: Name, inner: Name) -> Name {
        self.module.names.join(outer, inner)
    }

    /// Goes on in another function.
    pub fn focus(&mut self, func: Func) -> &mut Self {
        if func != self.focus {
            self.derived[func].rewrites += 1;
            self.apply(Edit::Focus(func));
        }
        self
    }

    pub fn uses_of(&self, value: Value) -> impl Iterator<Item = (Inst, Slot)> + use<> {
        self.derived[self.focus].uses.of(self.func(), value).into_iter()
    }

    pub fn edges_into(&self, block: Block) -> impl Iterator<Item = (Inst, u32)> + use<> {
        self.derived[self.focus].uses.entering(self.func(), block).into_iter()
    }

    fn uses(&mut self) -> &mut Uses {
        &mut self.derived[self.focus].uses
    }

    fn apply(&mut self, mut edit: Edit) {
        edit.flip(self.module, &mut self.focus);
        self.edits.push(edit);
    }
}

/// Instructions and operands.
impl Rewrite<'_> {
    pub fn insert_before(&mut self, next: Inst, data: InstData) -> Inst {
        self.insert(self.func().block_of(next).expect("the next instruction is in a block"), Some(next), data)
    }

    /// Before another instruction, or last in the block.
    pub fn insert(&mut self, block: Block, before: Option<Inst>, data: InstData) -> Inst {
        let func = &mut self.module[self.focus];
        let inst = func.create_inst(data);
        self.derived[self.focus].uses.add_inst(inst, &func[inst]);
        self.apply(Edit::AttachInst { inst, block, before });
        inst
    }

    pub fn remove(&mut self, inst: Inst) {
        self.apply(Edit::DetachInst(inst));
    }

    /// Removes an instruction whose results only dead code still reads. That code gets `undef`.
    pub fn discard(&mut self, inst: Inst) {
        for result in self.func()[inst].results.clone() {
            if !self.func().is_var(result) {
                self.replace_uses(result, Operand::Undef(self.func()[result].ty));
            }
        }
        self.remove(inst);
    }

    /// Before another instruction, or last in the block.
    pub fn move_to(&mut self, inst: Inst, block: Block, before: Option<Inst>) {
        self.apply(Edit::DetachInst(inst));
        self.apply(Edit::AttachInst { inst, block, before });
    }

    /// The instruction keeps its id and its place.
    pub fn replace(&mut self, inst: Inst, data: InstData) {
        self.uses().add_inst(inst, &data);
        self.apply(Edit::SwapInst { inst, data: data.into() });
    }

    /// Replaces an instruction by a changed copy of itself.
    pub fn update(&mut self, inst: Inst, change: impl FnOnce(&mut InstData)) {
        let mut data = self.func()[inst].clone();
        change(&mut data);
        self.replace(inst, data);
    }

    pub fn set_operand(&mut self, inst: Inst, slot: Slot, operand: Operand) {
        self.uses().add_operand((inst, slot), operand);
        self.apply(Edit::SwapOperand { inst, slot, operand });
    }

    pub fn set_edge(&mut self, inst: Inst, index: u32, edge: Edge) {
        self.uses().add_edge(inst, index, &edge);
        self.apply(Edit::SwapEdge { inst, index, edge: edge.into() });
    }

    pub fn replace_uses(&mut self, value: Value, operand: Operand) {
        self.uses_of(value).for_each(|(inst, slot)| self.set_operand(inst, slot, operand));
    }

    /// Puts an operand in the place of an instruction with one result. Where either is a var, it matters
    /// when it is read or written, so a copy stays.
    pub fn substitute(&mut self, inst: Inst, operand: Operand) {
        let (func, result) = (self.func(), self.func()[inst].results[0]);
        if func.is_var(result) || func.var_in(operand).is_some() {
            self.replace(inst, InstData::copy(result, operand, func[inst].span));
        } else {
            self.replace_uses(result, operand);
            self.remove(inst);
        }
    }

    /// The operand, or for a var a copy of the value that it has just before `next`.
    pub fn fix_before(&mut self, next: Inst, operand: Operand) -> Operand {
        let Some(var) = self.func().var_in(operand) else { return operand };
        let copy = self.new_value(&self.func()[var].clone(), self.func()[var].ty);
        self.insert_before(next, InstData::copy(copy, operand, self.func()[next].span));
        copy.into()
    }
}

/// Values and blocks.
impl Rewrite<'_> {
    /// A value that nothing defines yet. It is named after `like`, which may be another function's.
    pub fn new_value(&mut self, like: &ValueData, ty: Type) -> Value {
        let name = self.derived[self.focus].names.like(like.name);
        self.module[self.focus]
            .values
            .push(ValueData { anonymous: like.anonymous, ..ValueData::new(name, ty, like.span) })
    }

    /// Values without names, which nothing defines yet.
    pub fn temporaries(&mut self, types: &[Type], span: Span) -> Vec<Value> {
        let unnamed = ValueData { anonymous: true, ..ValueData::new(Name::TEMPORARY, Type::UNIT, span) };
        types.iter().map(|&ty| self.new_value(&unnamed, ty)).collect()
    }

    /// Inserts an instruction whose one result has no name.
    pub fn compute_before(
        &mut self,
        next: Inst,
        op: Op,
        args: impl IntoIterator<Item = Operand>,
        ty: Type,
    ) -> Operand {
        let span = self.func()[next].span;
        let result = self.temporaries(&[ty], span)[0];
        self.insert_before(next, InstData::new(op, args, span).giving([result]));
        result.into()
    }

    /// Declares a var, drops its declaration, or makes a value a plain parameter of the function.
    pub fn set_def(&mut self, value: Value, def: Def) {
        self.apply(Edit::SwapDef { value, def });
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.apply(Edit::SwapType { value, ty });
    }

    /// The value then prints nested where it can.
    pub fn forget_name(&mut self, value: Value) {
        if !self.func()[value].anonymous {
            self.apply(Edit::ToggleAnonymous(value));
        }
    }

    /// Appends a parameter, for which every edge passes `arg`.
    pub fn add_param(&mut self, block: Block, param: Value, arg: Operand) {
        let index = self.func()[block].params.len() as u32;
        self.apply(Edit::InsertParam { block, index, param });
        for (inst, edge) in self.edges_into(block) {
            self.uses().add_operand((inst, Slot { edge: Some(edge), index }), arg);
            self.apply(Edit::InsertArg { inst, edge, index, operand: arg });
        }
    }

    /// Removes a parameter, and what each edge passes for it.
    pub fn remove_param(&mut self, param: Value) {
        let (block, index) = self.func().param_place(param);
        self.apply(Edit::RemoveParam { block, index: index as u32 });
        for (inst, edge) in self.edges_into(block) {
            self.apply(Edit::RemoveArg { inst, edge, index: index as u32 });
        }
    }

    /// An empty block, before another or last.
    pub fn add_block(&mut self, like: Name, span: Span, before: Option<Block>) -> Block {
        let name = self.derived[self.focus].block_names.like(like);
        let block = self.module[self.focus].create_block(name, span);
        self.apply(Edit::AttachBlock { block, before });
        block
    }

    /// Moves all that follows the instruction to a new block, and leaves its own without a terminator.
    pub fn split_after(&mut self, inst: Inst) -> Block {
        let (func, block) = (self.func(), self.func().block_of(inst).expect("the instruction is in a block"));
        let rest = self.add_block(func[block].name, func[inst].span, func.next_block(block));
        while let Some(next) = self.func().next_inst(inst) {
            self.move_to(next, rest, None);
        }
        rest
    }

    /// Removes a block with its instructions.
    pub fn remove_block(&mut self, block: Block) {
        while let Some(inst) = self.func().last_inst(block) {
            self.remove(inst);
        }
        self.apply(Edit::DetachBlock(block));
    }
}

/// Functions and types.
impl Rewrite<'_> {
    /// `change` gets the parameters, and the types of the results.
    pub fn update_signature(&mut self, change: impl FnOnce(&mut Vec<Value>, &mut Vec<Type>)) {
        let (mut params, mut results) = (self.func().params.clone(), self.func().results.clone());
        change(&mut params, &mut results);
        self.apply(Edit::SwapSignature((params, results).into()));
    }

    /// A private function, named as the next version of another. Its one block is just `unreachable`.
    pub fn add_function(&mut self, like: Name, span: Span) -> Func {
        let mut func = Function::default();
        (func.name, func.span, func.removed) = (self.function_names.like(like), span, true);
        let (entry, end) = (
            func.create_block(self.name("entry"), span),
            func.create_inst(InstData::new(Op::Unreachable, [], span)),
        );
        func.attach_block(entry, None);
        func.attach_inst(end, entry, None);
        self.derived.push(Derived::new(&func));
        let (home, id) = (self.focus, self.module.functions.push(func));
        self.focus(id).apply(Edit::ToggleRemoved);
        self.focus(home);
        id
    }

    pub fn remove_function(&mut self) {
        self.apply(Edit::ToggleRemoved);
    }

    pub fn intern(&mut self, data: TypeData) -> Type {
        self.module.types.intern(data)
    }

    /// `None` removes the datatype's declaration.
    pub fn declare(&mut self, data: Data, ctors: Option<Box<[Ctor]>>) {
        self.apply(Edit::SwapCtors { data, ctors });
    }

    pub fn set_fields(&mut self, ctor: Ctor, fields: Box<[Field]>) {
        self.apply(Edit::SwapFields { ctor, fields });
    }
}
