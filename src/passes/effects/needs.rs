//! Which functions and calls need continuation-passing style.
//!
//! A function that performs, handles or resumes does. So does a call that may reach such a function, the
//! function that holds that call, and every other function that the call may reach.

use std::collections::VecDeque;

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::analysis::CallGraph;
use crate::analysis::flow::{ClassId, Pin, Site, Tracking, ValueFlow};
use crate::facts;
use crate::ir::*;
use crate::passes::{Lens, Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "cps-analysis",
    summary: "Steps through why each function needs continuation-passing style, or does not.",
    idle: "It only analyses, so its steps are all analysis steps and remarks.",
    helped_by: &[],
    lens: Some(Lens::Calls),
    options: &[MODE],
    rules: &[&USES_EFFECT, &CALLS, &MAY_REACH, &SHARES_CALL, &FULL, &STAYS_DIRECT],
    run: &[Work::Module(run)],
};

pub const MODE: Setting = Setting::choice(
    "mode",
    "Convert only the functions that need it, or all of them, for comparison.",
    &["partial", "full"],
);

const WHY: &str = "needs CPS because";
pub const USES_EFFECT: Rule = Rule::analysis(
    "uses-effect",
    "{function} needs CPS: {inst} works on a continuation.",
)
.sets("{function}", WHY, "it uses an effect");
pub const CALLS: Rule = Rule::analysis(
    "calls",
    "{function} needs CPS: in {call} it calls {callee}, which does.",
)
.sets("{function}", WHY, "it calls {callee}");
pub const MAY_REACH: Rule = Rule::analysis(
    "may-reach",
    "{function} needs CPS: {call} may reach a closure that takes a continuation.",
)
.sets("{function}", WHY, "it calls a CPS closure");
pub const SHARES_CALL: Rule = Rule::analysis("shares-call", "{function} needs CPS: {closure} {why}.").sets(
    "{function}",
    WHY,
    "its closure is called with a continuation",
);
pub const FULL: Rule = Rule::analysis(
    "full",
    "{function} is converted because `mode=full` takes every function.",
)
.sets("{function}", WHY, "`mode=full`");
pub const STAYS_DIRECT: Rule = Rule::remark(
    "stays-direct",
    "{function} stays direct: no effect, handler or resume can be reached from it, and no CPS call can reach it.",
);

/// A step, and the function that its instruction is in.
type Reason = (Func, &'static Rule, Vec<Fact>);

pub struct Needs {
    pub flow: ValueFlow,
    pub functions: EntitySet<Func>,
    /// The closures of these classes take a continuation.
    pub classes: EntitySet<ClassId>,
    reasons: Vec<Reason>,
}

enum Pending {
    Function(Func, Reason),
    Class(ClassId, &'static str),
}

fn run(editor: &mut Editor, options: &Options) -> Flow {
    Needs::new(editor.module(), options).tell(editor);
    Ok(())
}

impl Needs {
    pub fn new(module: &Module, options: &Options) -> Self {
        let (flow, calls, full) = (
            ValueFlow::new(module, Tracking::Layouts),
            CallGraph::new(module),
            options.choice("mode") == "full",
        );
        let class_of = |func: Func, operand: Operand| flow.class_of(func, operand.value()?);
        let mut pending = VecDeque::new();
        // The instructions that make each class's closures, and those that call them.
        let mut users: SecondaryMap<ClassId, Vec<(Func, Inst)>> = SecondaryMap::new();
        for func in module.funcs() {
            pending.extend(full.then(|| Pending::Function(func, (func, &FULL, facts![func].into()))));
            for inst in module[func].all_insts() {
                let data = &module[func][inst];
                if data.op.is_effect() {
                    pending
                        .push_back(Pending::Function(func, (func, &USES_EFFECT, facts![func, inst].into())));
                }
                let (closure, handed_over) = match data.op.inner() {
                    Op::Closure(_) => (Some(data.results[0].into()), 0),
                    Op::Apply => (Some(data.args[0]), 0),
                    Op::Handle => (None, 3),
                    Op::Clause(_) => (None, 1),
                    _ => continue,
                };
                closure
                    .and_then(|closure| class_of(func, closure))
                    .into_iter()
                    .for_each(|class| users[class].push((func, inst)));
                let handlers = data.args[..handed_over].iter().filter_map(|&closure| class_of(func, closure));
                pending.extend(handlers.map(|class| Pending::Class(class, "can become part of a handler")));
            }
        }
        let has_effects = !pending.is_empty();
        for (id, class) in
            flow.classes.iter().filter(|(_, class)| has_effects && module.types.signature(class.ty).is_some())
        {
            let escapes = matches!(class.pin, Some(Pin::Public(func)) if module[func].role != Role::Effect);
            // A call of undef itself stays direct, so the type of that undef must too.
            let has_values = class.sites.iter().any(|site| !matches!(site, Site::Operand(..)));
            pending.extend(
                ((full && has_values) || escapes)
                    .then_some(Pending::Class(id, "escapes to code that we cannot see")),
            );
        }

        let (mut functions, mut classes, mut reasons) = (EntitySet::new(), EntitySet::new(), Vec::new());
        while let Some(next) = pending.pop_front() {
            match next {
                Pending::Function(func, reason)
                    if module[func].linkage != Linkage::Extern && functions.insert(func) =>
                {
                    reasons.push(reason);
                    for &(caller, inst) in calls.mentions(func) {
                        pending.extend(match module[caller][inst].op.inner() {
                            Op::Call(_) => Some(Pending::Function(
                                caller,
                                (caller, &CALLS, facts![caller, inst, func].into()),
                            )),
                            Op::Closure(_) => {
                                class_of(caller, module[caller][inst].results[0].into()).map(|class| {
                                    Pending::Class(
                                        class,
                                        "can be called in the same place as a function that does",
                                    )
                                })
                            }
                            _ => None,
                        });
                    }
                }
                Pending::Class(class, why) if classes.insert(class) => {
                    pending.extend(users[class].iter().map(|&(func, inst)| match module[func][inst].op {
                        Op::Closure(member) => {
                            Pending::Function(member, (func, &SHARES_CALL, facts![member, inst, why].into()))
                        }
                        _ => Pending::Function(func, (func, &MAY_REACH, facts![func, inst].into())),
                    }));
                }
                _ => {}
            }
        }
        Self { flow, functions, classes, reasons }
    }

    pub fn tell(&self, editor: &mut Editor) {
        self.reasons
            .iter()
            .for_each(|(func, rule, facts)| editor.focus(*func).note(rule, facts.iter().cloned()));
        for func in editor.module().funcs().filter(|&func| !self.functions.contains(func)) {
            editor.focus(func).note(&STAYS_DIRECT, facts![func]);
        }
    }

    pub fn takes_continuation(&self, func: Func, closure: Operand) -> bool {
        closure
            .value()
            .and_then(|closure| self.flow.class_of(func, closure))
            .is_some_and(|class| self.classes.contains(class))
    }

    /// The instructions of a function that pass a continuation, in order.
    pub fn calls_in(&self, module: &Module, func: Func) -> Vec<Inst> {
        let is_cps = |&inst: &Inst| match module[func][inst].op.inner() {
            Op::Call(callee) => self.functions.contains(callee),
            Op::Apply => self.takes_continuation(func, module[func][inst].args[0]),
            op => op.is_effect(),
        };
        module[func].all_insts().filter(is_cps).collect()
    }
}
