//! The only way for a pass to change the program. Every change belongs to a step, and is logged.

use std::cell::OnceCell;
use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap};

use super::history::{Answer, Log};
use super::veto::Ruling;
use super::{Fact, History, Rewrite, Rule, Run, Uses, Vetoes};
use crate::analysis::Effects;
use crate::ir::*;

/// Why a pass cannot go on. The steps so far stay valid.
#[derive(Debug)]
pub enum Halt {
    /// The trace has reached its limit.
    Full,
    /// The user declined a rewrite. It unwinds to the nearest [`Editor::attempt`], or else to the driver.
    Vetoed,
}

pub type Flow<T = ()> = Result<T, Halt>;

/// What the editor derives for each function. None of it is logged.
pub(super) struct Derived {
    pub uses: Uses,
    pub names: FreshNames,
    pub block_names: FreshNames,
    pub rewrites: u32,
}

impl Derived {
    pub fn new(func: &Function) -> Self {
        let names = FreshNames::avoiding(func.values.values().map(|value| value.name));
        Self {
            uses: Uses::new(func),
            names,
            block_names: FreshNames::avoiding(func.block_names()),
            rewrites: 0,
        }
    }
}

pub struct Editor {
    module: Module,
    log: Log,
    runs: Vec<Run>,
    derived: PrimaryMap<Func, Derived>,
    func: Func,
    all_rewrites: u32,
    function_names: FreshNames,
    /// Those of the stage that is running.
    vetoes: Option<Vetoes>,
    effects: OnceCell<Rc<Effects>>,
}

/// For the driver.
impl Editor {
    pub fn new(module: Module) -> Self {
        let derived = module.functions.values().map(Derived::new);
        let function_names = FreshNames::avoiding(module.functions.values().map(|func| func.name));
        Self {
            derived: derived.collect(),
            module,
            log: Log::default(),
            runs: Vec::new(),
            func: Func::new(0),
            all_rewrites: 0,
            function_names,
            vetoes: None,
            effects: OnceCell::new(),
        }
    }

    /// Records the steps that `work` takes as one run of a pass.
    pub fn run(
        &mut self,
        stage: u32,
        round: u32,
        pass: &'static str,
        vetoes: &mut Option<Vetoes>,
        work: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let start = self.log.len();
        self.vetoes = vetoes.take();
        self.effects.take();
        let flow = work(self);
        *vetoes = self.vetoes.take();
        self.runs.push(Run { stage, round, pass, positions: start..self.log.len() });
        if self.log.cut_short { Err(Halt::Full) } else { flow }
    }

    /// How many rewrites the module has had.
    pub fn all_rewrites(&self) -> u32 {
        self.all_rewrites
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

    /// What calls can do, as it was when this run of the pass first asked. A pass that adds effects or changes
    /// signatures must not rely on it.
    pub fn effects(&self) -> Rc<Effects> {
        self.effects.get_or_init(|| Effects::new(&self.module).into()).clone()
    }

    /// Chooses the function that the next steps are about.
    pub fn focus(&mut self, func: Func) -> &mut Self {
        self.func = func;
        self
    }

    pub fn in_focus(&self) -> Func {
        self.func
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
    pub fn note(&mut self, rule: &'static Rule, facts: impl IntoIterator<Item = Fact>) {
        self.observe().2.note(rule, facts);
    }

    /// Asks to take one step, and takes it. Afterwards the program must verify and behave as before.
    /// If it is vetoed, `?` gives up on all that would follow, so the rest of a pass may rely on it.
    pub fn rewrite(
        &mut self,
        rule: &'static Rule,
        facts: impl IntoIterator<Item = Fact>,
        change: impl FnOnce(&mut Rewrite),
    ) -> Flow {
        let is_asked = !self.log.is_group_under_way();
        if !self.log.open(rule, self.func, facts) {
            return Err(Halt::Full);
        }
        if is_asked {
            self.ask()?;
        }
        self.all_rewrites += 1;
        let mut edit = Rewrite::new(
            &mut self.module,
            &mut self.derived,
            &mut self.log.edits,
            &mut self.function_names,
            self.func,
        );
        change(&mut edit);
        edit.focus(self.func);
        Ok(())
    }

    /// A rewrite that the rest of the pass does not rely on. Returns whether it was taken.
    pub fn offer(
        &mut self,
        rule: &'static Rule,
        facts: impl IntoIterator<Item = Fact>,
        change: impl FnOnce(&mut Rewrite),
    ) -> Flow<bool> {
        self.attempt(|editor| editor.rewrite(rule, facts, change))
    }

    /// Work that the rest of the pass does not rely on. A veto ends it where it has got to, and the pass goes on.
    /// Returns whether it came to its end.
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Flow) -> Flow<bool> {
        let first = self.vetoes.as_ref().map_or(0, Vetoes::allowed);
        match (work(self), &mut self.vetoes) {
            (Err(Halt::Vetoed), Some(vetoes)) if !self.log.in_group => {
                vetoes.decline_from(first);
                Ok(false)
            }
            (flow, _) => flow.map(|()| true),
        }
    }

    /// Puts the step that was just opened to the vetoes. The trace shows a vetoed step once, without edits.
    fn ask(&mut self) -> Flow {
        let step = self.log.step(self.log.len());
        match self.vetoes.as_mut().map_or(Ruling::Allowed, |vetoes| vetoes.rule_on(step, &self.module)) {
            Ruling::Allowed => {
                self.log.answer(Answer::Allowed);
                return Ok(());
            }
            Ruling::Vetoed => self.log.answer(Answer::Vetoed),
            Ruling::VetoedBefore => self.log.discard_last(),
        }
        Err(Halt::Vetoed)
    }

    /// The program need verify only after the last of the rewrites that `work` takes. They are vetoed together:
    /// only the first is asked.
    pub fn group(&mut self, work: impl FnOnce(&mut Self) -> Flow) -> Flow {
        if self.log.in_group {
            return work(self);
        }
        self.log.set_in_group(true);
        let flow = work(self);
        self.log.set_in_group(false);
        flow
    }

    pub fn name(&mut self, text: &str) -> Name {
        self.module.names.intern(text)
    }

    pub fn intern(&mut self, data: TypeData) -> Type {
        self.module.types.intern(data)
    }

    /// A datatype that is not declared yet, named as the next version of another.
    pub fn new_datatype(&mut self, like: &str, span: Span) -> Data {
        let name = self.module.types.fresh_name(like);
        self.module.types.add_datatype(&name, span)
    }

    pub fn new_ctor(&mut self, like: &str, data: Data) -> Ctor {
        let name = self.module.types.fresh_name(like);
        self.module.types.add_ctor(&name, data, Box::default())
    }

    /// A value that nothing defines yet, named as the next version of another.
    pub fn new_version(&mut self, of: Value, span: Span) -> Value {
        self.fresh_value(self.func()[of].name, self.func()[of].ty, span)
    }

    pub fn fresh_value(&mut self, like: Name, ty: Type, span: Span) -> Value {
        let name = self.derived[self.func].names.like(like);
        self.new_value(name, ty, span)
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
    pub fn note(&mut self, rule: &'static Rule, facts: impl IntoIterator<Item = Fact>) {
        self.log.open(rule, self.func, facts);
    }
}
