//! Opa's local inliner: moves a binding's expression to its use, in code with assignments and effects.
//!
//! ```text
//! a = call f()
//! b = mul(n, 2)
//! print(a, b)        =>      print(call f(), mul(n, 2))
//! ```
//!
//! Later bindings go first. An earlier one then finds its way clear, and each expression moves only once.

use rustc_hash::FxHashMap;

use crate::analysis::{Between, Cfg, FARTHEST_USE, Location, bindings};
use crate::facts;
use crate::ir::*;
use crate::passes::{Lens, Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "inline-bindings",
    summary: "Moves each binding that is used once to its use, substitutes trivial ones, and drops unused ones.",
    idle: "No binding is unused, trivial, or used once in a place that it can move to.",
    helped_by: &["ssa", "dce"],
    lens: Some(Lens::Occurrences),
    options: &[
        Setting::number("max-depth", "How deep object literals may nest.", "5"),
        Setting::safety("keep-order", "Never move an effect past another effect, or past a read of memory."),
    ],
    rules: &[
        &USED_NEVER,
        &USED_ONCE,
        &USED_FAR_AWAY,
        &USED_OFTEN,
        &UNUSED,
        &UNUSED_EFFECT,
        &TRIVIAL,
        &TRIVIAL_IN_PART,
        &MOVE_PURE,
        &MOVE_EFFECT,
        &MOVE_PAST,
        &MANY_USES,
        &REASSIGNED,
        &INTO_LOOP,
        &MAY_NOT_RUN,
        &EFFECT_ORDER,
        &CHANGES_READ,
        &WRITE_BETWEEN,
        &TOO_DEEP,
        &OUT_OF_REACH,
    ],
    run: &[Work::EachFunction(run)],
};

const USED_NEVER: Rule = Rule::analysis("used-never", "{name} is never used.").sets("{name}", "uses", "none");
const USED_ONCE: Rule = Rule::analysis(
    "used-once",
    "{name} is used once, in {block}, and that use is {likelihood}. Vars assigned on the way: {vars}.",
)
.sets("{name}", "uses", "one, {likelihood}");
const USED_FAR_AWAY: Rule =
    Rule::analysis("used-far-away", "{name} is used once, far away or in code that never runs.")
        .sets("{name}", "uses", "one");
const USED_OFTEN: Rule =
    Rule::analysis("used-often", "{name} has {count}.").sets("{name}", "uses", "{count}");

const UNUSED: Rule = Rule::rewrite("unused", "Nothing uses {binding}, and it has no effect, so it goes.");
const UNUSED_EFFECT: Rule = Rule::rewrite(
    "unused-effect",
    "Nothing uses the result of {binding}, so the name goes and only the effect stays.",
);
const TRIVIAL: Rule = Rule::rewrite(
    "trivial",
    "{binding} is trivial, and its source does not change before any use, so each use becomes {source} and the binding goes.",
);
const TRIVIAL_IN_PART: Rule = Rule::rewrite(
    "trivial-in-part",
    "{binding} is trivial, so {source} takes its place in the {count} where that var has not changed yet.",
);
const MOVE_PURE: Rule = Rule::rewrite(
    "move-pure",
    "{binding} is used once, has no effect, and nothing that it reads changes on the way, so it moves into {user}.",
);
const MOVE_EFFECT: Rule = Rule::rewrite(
    "move-effect",
    "{binding} has an effect, but its one use is certain to run and no other effect or read of memory lies between, \
     so it moves into {user}.",
);
const MOVE_PAST: Rule = Rule::rewrite(
    "move-past",
    "{binding} has an effect, but with `keep-order` off it moves into {user}, past {other}.",
);

const MANY_USES: Rule =
    Rule::remark("many-uses", "{binding} stays: it has {count}, and each would compute it again.");
const REASSIGNED: Rule =
    Rule::remark("reassigned", "{binding} stays: {assignment} can change {var} before {user}.");
const INTO_LOOP: Rule =
    Rule::remark("into-loop", "{binding} stays: {user} is in a loop, which would compute it on every turn.");
const MAY_NOT_RUN: Rule =
    Rule::remark("may-not-run", "{binding} stays: it has an effect, and {user} is not certain to run.");
const EFFECT_ORDER: Rule = Rule::remark(
    "effect-order",
    "{binding} stays: in {user} its effect would come after that of {other}, not before.",
);
const CHANGES_READ: Rule =
    Rule::remark("changes-read", "{binding} stays: its effect may change what {read} sees before {user}.");
const WRITE_BETWEEN: Rule = Rule::remark(
    "write-between",
    "{binding} stays: {write} may change the memory that it reads before {user}.",
);
const TOO_DEEP: Rule =
    Rule::remark("too-deep", "{binding} stays: in {user}, {what} would nest more than {limit} deep.");
const OUT_OF_REACH: Rule = Rule::remark("out-of-reach", "{binding} stays: {user} {why}.");

/// Half of what a reader accepts.
const DEEPEST_EXPRESSION: usize = NESTING_LIMIT / 2;

type Refusal = (&'static Rule, Vec<Fact>);

fn run(editor: &mut Editor, options: &Options) -> Flow {
    let inliner = Inliner {
        cfg: Cfg::new(editor.func()),
        max_depth: options.number("max-depth") as usize,
        keep_order: options.is_on("keep-order"),
    };
    bindings(editor.func(), &inliner.cfg)
        .into_iter()
        .rev()
        .for_each(|binding| inliner.note_occurrences(editor, binding));
    loop {
        let (before, mut refusals) = (editor.rewrites(), Vec::new());
        // Along a chain of copies the first goes first, or the uses would move once for each link.
        let is_copy = |&binding: &Inst| editor.func()[binding].op == Op::Copy;
        let (copies, others): (Vec<Inst>, Vec<Inst>) =
            bindings(editor.func(), &inliner.cfg).into_iter().partition(is_copy);
        for binding in copies.into_iter().rev().chain(others) {
            // One without a name may have come to nest in a later one, and have gone with it.
            if editor.func().block_of(binding).is_some() && !editor.func()[binding].results.is_empty() {
                refusals.extend(inliner.visit(editor, binding)?);
            }
        }
        if editor.rewrites() == before {
            refusals.into_iter().rev().for_each(|(rule, facts)| editor.note(rule, facts));
            return Ok(());
        }
    }
}

struct Inliner {
    cfg: Cfg,
    max_depth: usize,
    keep_order: bool,
}

impl Inliner {
    fn note_occurrences(&self, editor: &mut Editor, binding: Inst) {
        let (func, name) = (editor.func(), editor.func()[binding].results[0]);
        let Some((user, slot)) = editor.uses_of(name).next() else {
            return editor.note(&USED_NEVER, facts![name]);
        };
        if func[name].reads > 1 {
            return editor.note(&USED_OFTEN, facts![name, Fact::Count(func[name].reads, &"use")]);
        }
        match Between::new(func, &self.cfg, binding, func.evaluation_point(user, slot))
            .zip(func.block_of(user))
        {
            Some((between, block)) => {
                let vars = Fact::list(between.assigned_vars(func));
                editor.note(&USED_ONCE, facts![name, block, between.likelihood(), vars]);
            }
            None => editor.note(&USED_FAR_AWAY, facts![name]),
        }
    }

    fn visit(&self, editor: &mut Editor, binding: Inst) -> Flow<Option<Refusal>> {
        let func = editor.func();
        let (name, expression): (_, Vec<Inst>) =
            (func[binding].results[0], func.expression(binding).collect());
        let acts = expression.iter().any(|&inst| func[inst].op.is_call());
        let Some((user, slot)) = editor.uses_of(name).next() else {
            let rule = if acts { &UNUSED_EFFECT } else { &UNUSED };
            return editor.offer(rule, facts![binding], |edit| discard(edit, &expression)).map(|_| None);
        };
        if func[binding].op == Op::Copy && expression.len() == 1 {
            return self.substitute(editor, binding);
        }
        if func[name].reads > 1 {
            return Ok(Some((&MANY_USES, facts![binding, Fact::Count(func[name].reads, &"use")].into())));
        }
        if func[user].is_place_root(slot) {
            return Ok(Some((
                &OUT_OF_REACH,
                facts![binding, user, "needs a name for its place to start at"].into(),
            )));
        }
        let point = func.evaluation_point(user, slot);
        if func[name].anonymous && func.next_inst(binding) == Some(point) {
            return Ok(None);
        }
        let mut passed = None;
        let refusal = self
            .obstacle(editor, &expression, acts, (user, point), &mut passed)
            .or_else(|| self.too_deep(editor, &expression, user));
        if refusal.is_none() {
            let block = func.block_of(point).expect("the user is in a block");
            let rule = match (acts, passed) {
                (_, Some(_)) => &MOVE_PAST,
                (true, _) => &MOVE_EFFECT,
                (false, _) => &MOVE_PURE,
            };
            editor.offer(rule, facts![binding, user].into_iter().chain(passed.map(Fact::from)), |edit| {
                expression.iter().for_each(|&inst| edit.move_to(inst, block, Some(point)));
                edit.forget_name(name);
            })?;
        }
        Ok(refusal)
    }

    fn substitute(&self, editor: &mut Editor, binding: Inst) -> Flow<Option<Refusal>> {
        let func = editor.func();
        let (name, source) = (func[binding].results[0], func[binding].args[0]);
        let (mut free, mut refusal) = (Vec::new(), None);
        for (user, slot) in editor.uses_of(name) {
            match func.var_in(source).and_then(|var| self.change_before(func, binding, user, var)) {
                Some(reason) => _ = refusal.get_or_insert(reason),
                None => free.push((user, slot)),
            }
        }
        let replace =
            |edit: &mut Rewrite| free.iter().for_each(|&(user, slot)| edit.set_operand(user, slot, source));
        if refusal.is_none() {
            editor.offer(&TRIVIAL, facts![binding, source], |edit| {
                replace(edit);
                edit.remove(binding);
            })?;
        } else if !free.is_empty() {
            editor.offer(
                &TRIVIAL_IN_PART,
                facts![binding, source, Fact::Count(free.len() as u32, &"use")],
                replace,
            )?;
        }
        Ok(refusal)
    }

    /// A var is read when its instruction runs, so all that is nested in the user lies between.
    fn change_before(&self, func: &Function, binding: Inst, user: Inst, var: Value) -> Option<Refusal> {
        if func[user].op == Op::Get {
            return Some((
                &OUT_OF_REACH,
                facts![binding, user, "would fault if the var was never assigned"].into(),
            ));
        }
        let Some(between) = Between::new(func, &self.cfg, binding, user) else {
            return Some(self.out_of_reach(func, binding, user));
        };
        let assignment = between.insts.iter().find(|&&inst| func[inst].results.contains(&var))?;
        Some((&REASSIGNED, facts![binding, *assignment, var, user].into()))
    }

    fn out_of_reach(&self, func: &Function, binding: Inst, user: Inst) -> Refusal {
        const _: () = assert!(FARTHEST_USE == 500, "the sentence below states it");
        let runs = func.block_of(user).is_some_and(|block| self.cfg.is_reachable(block));
        let why = if runs {
            "is more than 500 instructions away, further than this pass looks"
        } else {
            "never runs"
        };
        (&OUT_OF_REACH, facts![binding, user, why].into())
    }

    /// `passed` gets the first obstacle that is none because `keep-order` is off.
    fn obstacle(
        &self,
        editor: &Editor,
        expression: &[Inst],
        acts: bool,
        (user, point): (Inst, Inst),
        passed: &mut Option<Inst>,
    ) -> Option<Refusal> {
        let (module, func, binding) = (editor.module(), editor.func(), expression[expression.len() - 1]);
        let Some(between) = Between::new(func, &self.cfg, binding, point) else {
            return Some(self.out_of_reach(func, binding, user));
        };
        if between.in_loop {
            return Some((&INTO_LOOP, facts![binding, user].into()));
        }
        if acts && !between.certain {
            return Some((&MAY_NOT_RUN, facts![binding, user].into()));
        }
        let vars: Vec<Value> = expression
            .iter()
            .flat_map(|&inst| func[inst].reads())
            .filter(|&read| func.is_var(read))
            .collect();
        let reads: Vec<Location> =
            expression.iter().filter_map(|&inst| Location::read_by(module, func, &func[inst])).collect();
        between
            .insts
            .iter()
            .filter(|&&other| !func[other].op.is_terminator() || func[other].op.is_try())
            .find_map(|&other| {
                let (data, effect) = (&func[other], module.effect(func, &func[other]));
                let overwrites = Location::written_by(func, data)
                    .is_some_and(|write| reads.iter().any(|read| read.may_alias(write)));
                Some(match data.results.iter().find(|result| vars.contains(result)) {
                    Some(&var) => (&REASSIGNED, facts![binding, other, var, user].into()),
                    None if acts && !self.keep_order && matches!(effect, Effect::Acts | Effect::Reads) => {
                        passed.get_or_insert(other);
                        return None;
                    }
                    None if acts && effect == Effect::Acts => {
                        (&EFFECT_ORDER, facts![binding, user, other].into())
                    }
                    None if acts && effect == Effect::Reads => {
                        (&CHANGES_READ, facts![binding, other, user].into())
                    }
                    None if overwrites => (&WRITE_BETWEEN, facts![binding, other, user].into()),
                    None => return None,
                })
            })
    }

    fn too_deep(&self, editor: &Editor, expression: &[Inst], user: Inst) -> Option<Refusal> {
        let (func, binding) = (editor.func(), expression[expression.len() - 1]);
        let one_more = |(all, objects): (usize, usize), inst: Inst| {
            (all + 1, objects + usize::from(func[inst].op.is_object_literal()))
        };
        let mut depths: FxHashMap<Value, (usize, usize)> = FxHashMap::default();
        for &inst in expression {
            let inner = func[inst]
                .reads()
                .filter_map(|read| depths.get(&read))
                .fold((0, 0), |a, b| (b.0.max(a.0), b.1.max(a.1)));
            depths.insert(func[inst].results[0], one_more(inner, inst));
        }
        let own = depths[&func[binding].results[0]];
        let holder = |&inst: &Inst| {
            editor
                .uses_of(func[inst].result().filter(|&result| func.can_nest(result))?)
                .next()
                .map(|used| used.0)
        };
        let (all, objects) =
            std::iter::successors(Some(user), holder).take(DEEPEST_EXPRESSION).fold(own, one_more);
        let (what, limit) = match () {
            _ if own.1 > 0 && objects > self.max_depth.max(own.1) => ("object literals", self.max_depth),
            _ if all > DEEPEST_EXPRESSION => ("the expression", DEEPEST_EXPRESSION),
            _ => return None,
        };
        Some((&TOO_DEEP, facts![binding, user, what, limit].into()))
    }
}

/// Removes an unused expression from the outside in. A call in it stays, with its arguments.
fn discard(edit: &mut Rewrite, expression: &[Inst]) {
    for &inst in expression.iter().rev() {
        let data = &edit.func()[inst];
        match (edit.func()[data.results[0]].reads, data.op.is_call()) {
            (0, true) => edit.update(inst, |call| call.results.clear()),
            (0, false) => edit.remove(inst),
            _ => {}
        }
    }
}
