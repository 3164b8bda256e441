//! The only way for a pass to change the program. Every change belongs to a step, and is logged.

use cranelift_entity::{EntityRef, PrimaryMap};

use super::edit::Edit;
use super::history::Log;
use super::{Fact, History, Rule, Run, Uses};
use crate::ir::*;

/// The trace has reached its limit. The steps so far stay valid.
#[derive(Debug)]
pub struct Full;

pub type Flow<T = ()> = Result<T, Full>;

/// What the editor derives for each function. None of it is logged.
struct Derived {
    uses: Uses,
    names: FreshNames,
    rewrites: u32,
}

pub struct Editor {
    module: Module,
    log: Log,
    runs: Vec<Run>,
    derived: PrimaryMap<Func, Derived>,
    func: Func,
}

/// For the driver.
impl Editor {
    pub fn new(module: Module) -> Self {
        let derived = module.functions.values().map(|func| Derived {
            uses: Uses::new(func),
            names: FreshNames::avoiding(func.values.values().map(|value| value.name)),
            rewrites: 0,
        });
        Self { derived: derived.collect(), module, log: Log::default(), runs: Vec::new(), func: Func::new(0) }
    }

    /// Records the steps that `work` takes as one run of a pass.
    pub fn run(
        &mut self,
        stage: u32,
        round: u32,
        pass: &'static str,
        work: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let start = self.log.len();
        let flow = work(self);
        self.runs.push(Run { stage, round, pass, positions: start..self.log.len() });
        if self.log.cut_short { Err(Full) } else { flow }
    }

    pub fn focus(&mut self, func: Func) {
        self.func = func;
    }

    /// How many rewrites the function in focus has had.
    pub fn rewrites(&self) -> u32 {
        self.derived[self.func].rewrites
    }

    pub fn finish(self) -> History {
        History::at_end(self.module, self.log, self.runs)
    }
}

/// For passes.
impl Editor {
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The function in focus.
    pub fn func(&self) -> &Function {
        &self.module[self.func]
    }

    pub fn uses_of(&self, value: Value) -> impl Iterator<Item = (Inst, Slot)> + use<> {
        self.derived[self.func].uses.of(self.func(), value).into_iter()
    }

    pub fn edges_into(&self, block: Block) -> impl Iterator<Item = (Inst, u32)> + use<> {
        self.derived[self.func].uses.entering(self.func(), block).into_iter()
    }

    /// Lets a solver read the function while it records its analysis steps.
    pub fn observe(&mut self) -> (&Function, &Uses, Notes<'_>) {
        (
            &self.module[self.func],
            &self.derived[self.func].uses,
            Notes { log: &mut self.log, func: self.func },
        )
    }

    /// Records an analysis step or a remark.
    pub fn note<const N: usize>(&mut self, rule: &'static Rule, facts: [Fact; N]) {
        self.observe().2.note(rule, facts);
    }

    /// Asks to take one step, and takes it. Afterwards the program must verify and behave as before.
    pub fn rewrite<const N: usize>(
        &mut self,
        rule: &'static Rule,
        facts: [Fact; N],
        change: impl FnOnce(&mut Rewrite),
    ) -> Flow {
        if !self.log.open(rule, self.func, facts) {
            return Err(Full);
        }
        let derived = &mut self.derived[self.func];
        derived.rewrites += 1;
        change(&mut Rewrite {
            func: &mut self.module[self.func],
            uses: &mut derived.uses,
            edits: &mut self.log.edits,
        });
        Ok(())
    }

    /// A value that nothing defines yet, named as the next version of another.
    pub fn new_version(&mut self, of: Value, span: Span) -> Value {
        let name = self.derived[self.func].names.like(self.module[self.func][of].name);
        self.new_value(name, self.func()[of].ty, span)
    }

    pub fn new_value(&mut self, name: Name, ty: Type, span: Span) -> Value {
        self.module[self.func].values.push(ValueData::new(name, ty, span))
    }
}

pub struct Notes<'e> {
    log: &'e mut Log,
    func: Func,
}

impl Notes<'_> {
    pub fn note<const N: usize>(&mut self, rule: &'static Rule, facts: [Fact; N]) {
        self.log.open(rule, self.func, facts);
    }
}

/// The edits of one step.
pub struct Rewrite<'e> {
    func: &'e mut Function,
    uses: &'e mut Uses,
    edits: &'e mut Vec<Edit>,
}

impl Rewrite<'_> {
    pub fn func(&self) -> &Function {
        self.func
    }

    fn apply(&mut self, mut edit: Edit) {
        edit.flip(self.func);
        self.edits.push(edit);
    }

    pub fn insert_before(&mut self, next: Inst, data: InstData) {
        let inst = self.func.create_inst(data);
        self.uses.add_inst(inst, &self.func[inst]);
        let block = self.func.block_of(next).expect("the next instruction is in a block");
        self.apply(Edit::AttachInst { inst, block, before: Some(next) });
    }

    pub fn remove(&mut self, inst: Inst) {
        self.apply(Edit::DetachInst(inst));
    }

    pub fn move_to_end(&mut self, inst: Inst, block: Block) {
        self.apply(Edit::DetachInst(inst));
        self.apply(Edit::AttachInst { inst, block, before: None });
    }

    /// The instruction keeps its id and its place.
    pub fn replace(&mut self, inst: Inst, data: InstData) {
        self.uses.add_inst(inst, &data);
        self.apply(Edit::SwapInst { inst, data: data.into() });
    }

    pub fn set_operand(&mut self, inst: Inst, slot: Slot, operand: Operand) {
        self.uses.add_operand((inst, slot), operand);
        self.apply(Edit::SwapOperand { inst, slot, operand });
    }

    pub fn set_edge(&mut self, inst: Inst, index: u32, edge: Edge) {
        self.uses.add_edge(inst, index, &edge);
        self.apply(Edit::SwapEdge { inst, index, edge: edge.into() });
    }

    /// Declares a var, drops its declaration, or makes a parameter of the function a plain one.
    pub fn set_def(&mut self, value: Value, def: Def) {
        self.apply(Edit::SwapDef { value, def });
    }

    pub fn replace_uses(&mut self, value: Value, operand: Operand) {
        for (inst, slot) in self.uses.of(self.func, value) {
            self.set_operand(inst, slot, operand);
        }
    }

    /// Puts an operand in the place of an instruction with one result. Where either is a var, it matters
    /// when it is read or written, so a copy stays.
    pub fn substitute(&mut self, inst: Inst, operand: Operand) {
        let result = self.func[inst].results[0];
        if self.func.is_var(result) || self.func.var_in(operand).is_some() {
            self.replace(inst, InstData::copy(result, operand, self.func[inst].span));
        } else {
            self.replace_uses(result, operand);
            self.remove(inst);
        }
    }

    /// Appends a parameter, for which every edge passes `arg`.
    pub fn add_param(&mut self, block: Block, param: Value, arg: Operand) {
        let index = self.func[block].params.len() as u32;
        self.apply(Edit::InsertParam { block, index, param });
        for (inst, edge) in self.uses.entering(self.func, block) {
            self.uses.add_operand((inst, Slot { edge: Some(edge), index }), arg);
            self.apply(Edit::InsertArg { inst, edge, index, operand: arg });
        }
    }

    /// Removes a parameter, and what each edge passes for it.
    pub fn remove_param(&mut self, param: Value) {
        let (block, index) = self.func.param_place(param);
        self.apply(Edit::RemoveParam { block, index: index as u32 });
        for (inst, edge) in self.uses.entering(self.func, block) {
            self.apply(Edit::RemoveArg { inst, edge, index: index as u32 });
        }
    }

    /// Removes a block with its instructions.
    pub fn remove_block(&mut self, block: Block) {
        while let Some(inst) = self.func.last_inst(block) {
            self.remove(inst);
        }
        self.apply(Edit::DetachBlock(block));
    }
}
