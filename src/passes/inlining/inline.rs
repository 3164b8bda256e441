//! Opa's global inliner: propagates globals, calls known closures directly, and puts bodies in the place of calls.
//!
//! ```text
//! fn square(x: i64) -> i64 {
//!   ret mul(x, x)
//! }
//! y = call square(n)        =>      y = mul(n, n)
//! ```
//!
//! Callees go first, so that a body is copied after its own calls have been inlined.

use cranelift_entity::SecondaryMap;

use super::bodies::inline_call;
use super::globals::{self, ALIAS, CONSTANT, MUTABLE};
use super::handlers::inline_tried_call;
use super::policy::{self, Body, DEFAULT_BUDGET, Obstacle};
use crate::analysis::{CallGraph, Cfg};
use crate::facts;
use crate::ir::*;
use crate::passes::interprocedural::unused_functions::{
    Mentions, UNUSED, count_mentions, remove_if_unnamed, remove_unnamed,
};
use crate::passes::{Lens, Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Kind, Rule};

pub const PASS: Pass = Pass {
    name: "inline",
    summary: "Propagates immutable globals, calls known closures directly, and replaces calls by the callee's body.",
    idle: "No global can be propagated, no closure is known where it is called, and no call fits the policy.",
    helped_by: &["ssa", "copy-prop", "fold", "dce"],
    lens: Some(Lens::Calls),
    options: &[
        Setting::choice(
            "policy",
            "`tiny` takes only bodies of one operation. `cost` adds small bodies, and functions that are called once.",
            &["cost", "tiny"],
        ),
        Setting::number("budget", "The most instructions in a small body.", DEFAULT_BUDGET),
        Setting::number("once-budget", "The most instructions in a function that is called once.", "300"),
        Setting::choice(
            "recursive",
            "`once` copies the first level of a small recursive function into a caller that is not recursive.",
            &["never", "once"],
        ),
    ],
    rules: &[
        &CONSTANT,
        &ALIAS,
        &KNOWN_CLOSURE,
        &TINY,
        &CALLED_ONCE,
        &SMALL,
        &FIRST_LEVEL,
        &UNUSED,
        &MUTABLE,
        &UNKNOWN_CLOSURE,
        &CAPTURES_VAR,
        &EXTERN,
        &NOINLINE,
        &RECURSIVE,
        &CLOSURE_CHAIN,
        &STACK_SLOT,
        &CELL,
        &VARIADIC,
        &NOT_TINY,
        &TOO_LARGE,
    ],
    run: &[Work::Module(run)],
};

const KNOWN_CLOSURE: Rule = Rule::rewrite(
    "known-closure",
    "{call} can only get a closure of {callee}, so it becomes a direct call, with the captures first.",
);
const TINY: Rule = Rule::rewrite(
    "tiny",
    "{callee} is at most one operation over names and literals, so its body takes the place of {call}.",
);
const CALLED_ONCE: Rule = Rule::rewrite(
    "called-once",
    "{call} is the only use of {callee}, so the body, of {size}, takes its place.",
);
const SMALL: Rule = Rule::rewrite(
    "small",
    "{callee} has {size}, within the budget of {budget}, so a copy takes the place of {call}.",
);
const FIRST_LEVEL: Rule = Rule::rewrite(
    "first-level",
    "{call} starts a recursion, so a copy of {callee} takes its place, and only the deeper levels stay calls.",
);
const UNKNOWN_CLOSURE: Rule = Rule::remark(
    "unknown-closure",
    "{call} stays: this pass cannot trace {closure} back to a function and its captures.",
);
const CAPTURES_VAR: Rule = Rule::remark(
    "captures-var",
    "{call} stays: its closure captured the var {var}, which may have changed since.",
);
const EXTERN: Rule =
    Rule::remark("extern", "{call} stays: {callee} is an extern, and no summary gives its body.");
const NOINLINE: Rule = Rule::remark(
    "noinline",
    "{call} stays: {callee} is marked `noinline`, so it may be replaced at run time.",
);
const RECURSIVE: Rule =
    Rule::remark("recursive", "{call} stays: {callee} is recursive, so inlining it would have no end.");
const CLOSURE_CHAIN: Rule = Rule::remark(
    "closure-chain",
    "{call} stays: {callee} was reached through more than {limit} closures in a row, and such a chain may have no end.",
);
const CELL: Rule = Rule::remark(
    "cell",
    "{call} stays: {callee} keeps a var in a cell, which in the caller would outlive each call.",
);
const STACK_SLOT: Rule = Rule::remark(
    "stack-slot",
    "{call} stays: {callee} has a stack slot, which in the caller would outlive each call.",
);
const VARIADIC: Rule = Rule::remark(
    "variadic",
    "{call} stays: {callee} is variadic, and only a call can pack its extra arguments.",
);
const NOT_TINY: Rule = Rule::remark("not-tiny", "{call} stays: {callee} is not tiny, as {why}.");
const TOO_LARGE: Rule =
    Rule::remark("too-large", "{call} stays: {callee} has {size}, which is over the budget of {budget}.");

/// An inlined body may call a closure that is now known, whose body may do the same. Closures can so recurse
/// without any function calling itself.
const DEEPEST_CLOSURE: u32 = 4;

fn run(editor: &mut Editor, options: &Options) -> Flow {
    globals::propagate(editor)?;
    for func in editor.module().funcs() {
        for apply in insts_where(editor.focus(func).func(), |op| op.inner() == Op::Apply) {
            call_directly(editor, apply)?;
        }
    }
    let calls = CallGraph::new(editor.module());
    let mentions = count_mentions(editor.module(), &calls);
    let mut inliner = Inliner { options, calls: &calls, mentions, bodies: SecondaryMap::new() };
    for &func in calls.callees_first() {
        if !editor.module()[func].removed {
            inliner.inline_into(editor, func)?;
        }
    }
    remove_unnamed(editor, &calls, &mut inliner.mentions)
}

/// Code that never runs is left out: it may use its values in a circle, which no body can be put into.
/// A checked call has to stay one, or its check would go.
fn is_inlinable(op: Op) -> bool {
    matches!(op.inner(), Op::Call(_) | Op::Apply) && !matches!(op, Op::Checked(_))
}

fn insts_where(func: &Function, wanted: impl Fn(Op) -> bool) -> Vec<Inst> {
    let cfg = Cfg::new(func);
    let insts = func.blocks().filter(|&block| cfg.is_reachable(block)).flat_map(|block| func.insts(block));
    insts.filter(|&inst| wanted(func[inst].op)).collect()
}

/// The instruction that made a closure: here, or without captures as an immutable global's value.
fn known_closure<'m>(module: &'m Module, func: &'m Function, closure: Operand) -> Option<&'m InstData> {
    let definitions =
        std::iter::successors(func.definition(closure), |made| func.definition(*made.args.first()?));
    let made = definitions.take(NESTING_LIMIT).find(|made| !made.op.is_copy())?;
    match made.op {
        Op::Global(global) => globals::definition(module, global).filter(|made| made.args.is_empty()),
        _ => Some(made),
    }
    .filter(|made| matches!(made.op, Op::Closure(_)))
}

/// Returns whether the call is direct now.
fn call_directly(editor: &mut Editor, call: Inst) -> Flow<bool> {
    let func = editor.func();
    let made = known_closure(editor.module(), func, func[call].args[0]);
    let Some((callee, captures)) = made.and_then(|made| Some((made.op.target()?, made.args.clone()))) else {
        return Ok(false);
    };
    if captures.iter().any(|&capture| func.var_in(capture).is_some()) {
        return Ok(false);
    }
    editor.offer(&KNOWN_CLOSURE, facts![call, callee], |edit| {
        edit.update(call, |data| {
            data.op = data.op.with_inner(Op::Call(callee));
            data.args = captures.into_iter().chain(data.args[1..].iter().copied()).collect();
        });
    })
}

struct Inliner<'p> {
    options: &'p Options,
    calls: &'p CallGraph,
    mentions: Mentions,
    bodies: SecondaryMap<Func, Option<Body>>,
}

impl Inliner<'_> {
    fn inline_into(&mut self, editor: &mut Editor, caller: Func) -> Flow {
        // From the last call to the first, so that splitting a block moves each instruction once.
        let mut pending: Vec<(Inst, u32)> = insts_where(editor.focus(caller).func(), is_inlinable)
            .into_iter()
            .map(|call| (call, 0))
            .collect();
        while let Some((call, depth)) = pending.pop() {
            if editor.focus(caller).func()[call].op.inner() == Op::Apply && call_directly(editor, call)? {
                editor.func()[call].op.target().into_iter().for_each(|callee| self.mentions[callee] += 1);
            }
            let Op::Call(callee) = editor.func()[call].op.inner() else {
                remark_on_closure(editor, call);
                continue;
            };
            let (tried, body) = (editor.func()[call].op.is_try(), &editor.module()[callee]);
            // The runtime's operations may raise, and have no form with a handler.
            if tried && body.all_insts().any(|inst| body[inst].op.is_runtime()) {
                continue;
            }
            let (rule, facts) = self.judge(editor.module(), caller, call, callee, depth);
            if rule.kind != Kind::Rewrite {
                editor.note(rule, facts);
                continue;
            }
            let mut copied = Vec::new();
            let inlined = editor.offer(rule, facts, |edit| {
                copied = if tried { inline_tried_call } else { inline_call }(edit, call, callee)
            })?;
            if !inlined {
                continue;
            }
            for &inst in &copied {
                let op = editor.func()[inst].op;
                op.target().into_iter().for_each(|target| self.mentions[target] += 1);
                pending.extend((op.inner() == Op::Apply && is_inlinable(op)).then_some((inst, depth + 1)));
            }
            self.mentions[callee] -= 1;
            remove_if_unnamed(editor, callee, &mut self.mentions)?;
        }
        self.bodies[caller] = None;
        Ok(())
    }

    /// A rewrite rule if the call is to be inlined, and else a remark.
    fn judge(
        &mut self,
        module: &Module,
        caller: Func,
        call: Inst,
        callee: Func,
        depth: u32,
    ) -> (&'static Rule, Vec<Fact>) {
        let body = *self.bodies[callee].get_or_insert_with(|| Body::new(module, self.calls, callee));
        let [small, single] = ["budget", "once-budget"].map(|option| self.options.number(option) as usize);
        let may_peel =
            self.options.choice("recursive") == "once" && depth == 0 && !self.calls.is_recursive(caller);
        if body.obstacle == Some(Obstacle::Recursive) && may_peel && body.size <= small {
            return (&FIRST_LEVEL, facts![call, callee].into());
        }
        // A closure that became known may have made the call, so the call graph does not have it.
        if let Some(obstacle) = body.obstacle.or((callee == caller).then_some(Obstacle::Recursive)) {
            let rule = match obstacle {
                Obstacle::Extern => &EXTERN,
                Obstacle::NoInline => &NOINLINE,
                Obstacle::Recursive => &RECURSIVE,
                Obstacle::Cell => &CELL,
                Obstacle::StackSlot => &STACK_SLOT,
                Obstacle::Variadic => &VARIADIC,
            };
            return (rule, facts![call, callee].into());
        }
        if depth > DEEPEST_CLOSURE {
            return (&CLOSURE_CHAIN, facts![call, callee, DEEPEST_CLOSURE as usize].into());
        }
        let once = self.mentions[callee] == 1 && !module[callee].is_public();
        let (size, budget) =
            (Fact::Count(body.size as u32, &"instruction"), if once { small.max(single) } else { small });
        match policy::why_not_tiny(&module[callee]) {
            None => (&TINY, facts![callee, call].into()),
            Some(why) if self.options.choice("policy") == "tiny" => {
                (&NOT_TINY, facts![call, callee, why].into())
            }
            _ if body.size > budget => (&TOO_LARGE, facts![call, callee, size, budget].into()),
            _ if once => (&CALLED_ONCE, facts![call, callee, size].into()),
            _ => (&SMALL, facts![callee, size, budget, call].into()),
        }
    }
}

fn remark_on_closure(editor: &mut Editor, call: Inst) {
    let (func, closure) = (editor.func(), editor.func()[call].args[0]);
    let made = known_closure(editor.module(), func, closure);
    match made.and_then(|made| made.args.iter().find_map(|&capture| func.var_in(capture))) {
        Some(var) => editor.note(&CAPTURES_VAR, facts![call, var]),
        None => editor.note(&UNKNOWN_CLOSURE, facts![call, closure]),
    }
}
