//! Reassociation: integer and pointer arithmetic is regrouped so that constants meet, invariants meet, and sums
//! that are equal in another order are computed once. Wrapping arithmetic allows any order; floats do not.
//!
//! ```text
//! add(add(x, 1), 2)                   =>   add(x, 3)
//! ptradd(p, add(row, j)), in j's loop   =>   ptradd(ptradd(p, row), j)
//! ```
//!
//! An inner operation is taken apart only if nothing else uses it, so the program never grows.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use crate::analysis::{Loop, Nest, Sum, Sums};
use crate::facts;
use crate::ir::*;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Editor, Flow, Reason, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "reassociate",
    summary: "Regroups integer and pointer arithmetic so that constants combine, terms cancel and invariants can be hoisted.",
    idle: "No chain of additions or multiplications gains from another order.",
    helped_by: &["ssa", "copy-prop", "dce", "unroll"],
    lens: None,
    options: &[],
    rules: &[&CANCEL, &SAME_SUM, &NEIGHBOUR, &CONSTANTS, &INVARIANTS, &EQUATION, &STAYS, &SHARED, &FLOATS],
    run: &[Work::EachFunction(run)],
};

const CANCEL: Rule =
    Rule::rewrite("cancel", "The terms of {inst} cancel, all but {rest}, so it becomes that.");
const SAME_SUM: Rule = Rule::rewrite(
    "same-sum",
    "{later} and the dominating {earlier} both come to {sum}, so the earlier result is used in its place.",
);
const NEIGHBOUR: Rule = Rule::rewrite(
    "neighbour",
    "{later} lies {distance} past {earlier}, so it is computed from that, and needs no index of its own.",
);
const CONSTANTS: Rule =
    Rule::rewrite("constants", "Only {outer} uses {inner}, so their constants combine into {constant}.");
const INVARIANTS: Rule = Rule::rewrite(
    "invariants",
    "In {inst}, {first} and {second} are the same on every trip of the loop of {header}, so they combine first, where `licm` can take them.",
);
const EQUATION: Rule =
    Rule::rewrite("equation", "Only {test} uses {inner}, so the term {term} moves to the other side.");
const STAYS: Rule = Rule::remark("stays", "The constants of {outer} and {inner} do not combine: {reasons}.");
const SHARED: Rule = Rule::remark("shared", "{value} has other uses, so it would still be computed");
const FLOATS: Rule =
    Rule::remark("floats", "{inner} rounds its result, so the order matters").despite(&["fast-math"]);

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let nest = Nest::new(editor.func());
    let (sums, (by_sum, by_terms, hoistable)) = (Sums::new(editor.func(), &nest.cfg), Default::default());
    let mut regrouper = Regrouper { nest: &nest, sums, by_sum, by_terms, hoistable };
    for &block in nest.dominators.preorder() {
        let mut next = editor.func().first_inst(block);
        while let Some(inst) = next {
            next = editor.func().next_inst(inst);
            regrouper.visit(editor, inst, block)?;
        }
    }
    Ok(())
}

/// The operation that chains with this one. A subtraction is an addition with a sign.
fn family(op: Op) -> Option<Op> {
    match op {
        Op::Add | Op::Sub => Some(Op::Add),
        Op::Mul | Op::And | Op::Or | Op::Xor | Op::PtrAdd => Some(op),
        _ => None,
    }
}

/// An operand, and whether it is subtracted.
type Signed = (Operand, bool);

/// Both ways to see a binary operation as one operand and the other.
fn sides(inst: &InstData) -> [[Signed; 2]; 2] {
    let (first, second) = ((inst.args[0], false), (inst.args[1], inst.op == Op::Sub));
    [[first, second], [second, first]]
}

/// The instruction of a family that computes an operand from values that cannot have changed since.
fn link(func: &Function, operand: Operand, of_family: Op) -> Option<Inst> {
    let inst = func.defining_inst(operand.value()?)?;
    (family(func[inst].op) == Some(of_family)
        && func[inst].args.iter().all(|&arg| func.var_in(arg).is_none()))
    .then_some(inst)
}

fn has_one_use(func: &Function, inst: Inst) -> bool {
    func[func[inst].results[0]].reads == 1
}

/// As `x op constant`, with the sign in the constant.
fn with_constant(func: &Function, inst: &InstData) -> Option<(Operand, Const)> {
    sides(inst).into_iter().find_map(|[(x, x_is_negated), (constant, is_negated)]| {
        let constant = func.constant(constant).filter(|_| !x_is_negated)?;
        Some((x, if is_negated { Op::Neg.apply(&[constant], constant.ty).ok()? } else { constant }))
    })
}

/// Gives an instruction other operands, and drops the one that fed it.
fn regroup(edit: &mut Rewrite, outer: Inst, (op, args): (Op, [Operand; 2]), inner: Inst) {
    edit.update(outer, |outer| (outer.op, outer.args) = (op, args.into()));
    edit.remove(inner);
}

/// The operation for two signed operands, and whether its result is to be subtracted.
fn combine(family: Op, (a, minus_a): Signed, (b, minus_b): Signed) -> ((Op, [Operand; 2]), bool) {
    match (minus_a, minus_b) {
        (false, true) => ((Op::Sub, [a, b]), false),
        (true, false) => ((Op::Sub, [b, a]), false),
        (both, _) => ((family, [a, b]), both),
    }
}

struct Regrouper<'n> {
    nest: &'n Nest,
    sums: Sums,
    /// The latest value with each sum. The walk is a preorder of the dominator tree, so no earlier one dominates
    /// a block that the latest has ceased to.
    by_sum: FxHashMap<Sum, Value>,
    /// The latest pointer with each sum, apart from its constant; and that constant.
    by_terms: FxHashMap<Sum, (Value, i64)>,
    /// Values in a loop that are computed from its invariants.
    hoistable: EntitySet<Value>,
}

impl Regrouper<'_> {
    fn visit(&mut self, editor: &mut Editor, inst: Inst, block: Block) -> Flow {
        let (func, data) = (editor.func(), &editor.func()[inst]);
        let is_steady = |&arg: &Operand| func.var_in(arg).is_none();
        let Some(result) =
            data.result().filter(|&result| !func.is_var(result) && data.args.iter().all(is_steady))
        else {
            return Ok(());
        };
        if matches!(data.op, Op::Eq | Op::Ne) {
            return self.solve_equation(editor, inst);
        }
        let Some(family) = family(data.op) else { return Ok(()) };
        let is_exact = !func[result].ty.is_float();
        if is_exact && self.reuse(editor, inst, block)? {
            return Ok(());
        }
        self.combine_constants(editor, inst, family)?;
        match self.nest.innermost(block).filter(|_| is_exact) {
            Some(the_loop) => self.group_invariants(editor, inst, the_loop),
            None => Ok(()),
        }
    }

    /// Returns whether the instruction is gone.
    fn reuse(&mut self, editor: &mut Editor, inst: Inst, block: Block) -> Flow<bool> {
        let (func, result) = (editor.func(), editor.func()[inst].results[0]);
        let Some(sum) = self.sums.of(func, result.into()).filter(|sum| *sum != Sum::term(result)) else {
            return Ok(false);
        };
        let is_at_hand = |value: Value| {
            func.defining_block(value).is_some_and(|home| self.nest.dominators.dominates(home, block))
        };
        let rest = sum.as_term().or(sum.as_number().map(|number| Const::int(func[result].ty, number).into()));
        if let Some(rest) = rest.filter(|rest| rest.value().is_none_or(is_at_hand)) {
            return editor.offer(&CANCEL, facts![inst, rest], |edit| edit.substitute(inst, rest));
        }
        if let Some(&earlier) = self.by_sum.get(&sum).filter(|&&earlier| is_at_hand(earlier)) {
            let facts =
                facts![inst, func.defining_inst(earlier).expect("it is an instruction's result"), sum];
            return editor.offer(&SAME_SUM, facts, |edit| edit.substitute(inst, earlier.into()));
        }
        if func[inst].op == Op::PtrAdd {
            let index =
                link(func, func[inst].args[1], Op::Add).and_then(|index| with_constant(func, &func[index]));
            let latest = self.by_terms.insert(Sum { constant: 0, ..sum.clone() }, (result, sum.constant));
            if let Some((earlier, at)) = latest.filter(|&(earlier, _)| index.is_some() && is_at_hand(earlier))
            {
                let distance = Const::int(Type::I64, sum.constant.wrapping_sub(at));
                editor.offer(&NEIGHBOUR, facts![inst, distance, earlier], |edit| {
                    let index = edit.func()[inst].args[1];
                    edit.update(inst, |inst| inst.args = [earlier.into(), distance.into()].into());
                    // The next link of a chain of indices can then take this one's constant.
                    link(edit.func(), index, Op::Add)
                        .filter(|&index| edit.func()[edit.func()[index].results[0]].reads == 0)
                        .into_iter()
                        .for_each(|index| edit.remove(index));
                })?;
            }
        }
        self.by_sum.insert(sum, result);
        Ok(false)
    }

    fn combine_constants(&self, editor: &mut Editor, outer: Inst, family: Op) -> Flow {
        let func = editor.func();
        let chain = with_constant(func, &func[outer]).and_then(|(operand, second)| {
            let inner = link(func, operand, family)?;
            Some((inner, with_constant(func, &func[inner])?, second))
        });
        let Some((inner, (x, first), second)) = chain else { return Ok(()) };
        let shared =
            (!has_one_use(func, inner)).then(|| Reason::new(&SHARED, facts![func[inner].results[0]]));
        let reasons: Vec<_> = shared
            .into_iter()
            .chain(first.ty.is_float().then(|| Reason::new(&FLOATS, facts![inner])))
            .collect();
        if reasons.is_empty() {
            let on_constants = if family == Op::PtrAdd { Op::Add } else { family };
            let constant = on_constants.apply(&[first, second], first.ty).expect("nothing here divides");
            editor.offer(&CONSTANTS, facts![outer, inner, constant], |edit| {
                regroup(edit, outer, (family, [x, constant.into()]), inner)
            })?;
        } else {
            editor.note(&STAYS, facts![outer, inner, reasons]);
        }
        Ok(())
    }

    /// `(varying op a) op b` becomes `varying op (a op b)`.
    fn group_invariants(&mut self, editor: &mut Editor, outer: Inst, the_loop: &Loop) -> Flow {
        let (func, data) = (editor.func(), &editor.func()[outer]);
        let (family, ty) =
            (family(data.op).expect("it was visited for its family"), func[data.results[0]].ty);
        let is_invariant = |operand: Operand| {
            self.nest.is_invariant(func, the_loop, operand)
                || operand.value().is_some_and(|value| self.hoistable.contains(value))
        };
        if data.args.iter().all(|&arg| is_invariant(arg)) {
            self.hoistable.insert(data.results[0]);
            return Ok(());
        }
        let found = sides(data).into_iter().find_map(|[(operand, minus), b]| {
            let inner_family = if func.type_of(operand) == ty { family } else { Op::Add };
            let inner = link(func, operand, inner_family)
                .filter(|&inner| has_one_use(func, inner) && is_invariant(b.0))?;
            let [varying, a] = sides(&func[inner]).into_iter().find(|[_, a]| is_invariant(a.0))?;
            Some((inner, (varying.0, varying.1 != minus), (a.0, a.1 != minus), b))
        });
        let Some((inner, varying, a, b)) = found else { return Ok(()) };
        // A pointer stays the first operand, and nothing is subtracted from one.
        let is_pointer = |side: Signed| family == Op::PtrAdd && func.type_of(side.0) == ty;
        let (a, b) = if is_pointer(b) { (b, a) } else { (a, b) };
        let negated_constant = func
            .constant(b.0)
            .filter(|_| b.1)
            .map(|constant| Const::int(constant.ty, (constant.bits as i64).wrapping_neg()));
        let (named, b) = (b.0, negated_constant.map_or(b, |constant| (constant.into(), false)));
        if family == Op::PtrAdd && (varying.1 || b.1) {
            return Ok(());
        }
        let (inner_family, inner_ty) = if is_pointer(varying) { (Op::Add, Type::I64) } else { (family, ty) };
        let moves_pointer = is_pointer(a);
        editor.offer(&INVARIANTS, facts![outer, a.0, named, the_loop.header], |edit| {
            let ((op, args), minus) = combine(inner_family, a, b);
            let group = (edit.compute_before(outer, op, args, inner_ty), minus);
            self.hoistable.extend(group.0.value());
            let (first, second) = if moves_pointer { (group, varying) } else { (varying, group) };
            regroup(edit, outer, combine(family, first, second).0, inner);
        })?;
        Ok(())
    }

    /// `a - b = 0` becomes `a = b`, and `x + 1 = 3` becomes `x = 2`.
    fn solve_equation(&self, editor: &mut Editor, test: Inst) -> Flow {
        let (func, op) = (editor.func(), editor.func()[test].op);
        let solved = with_constant(func, &func[test]).filter(|(_, right)| right.ty.is_int()).and_then(
            |(left, right)| {
                let inner = link(func, left, Op::Add).filter(|&inner| has_one_use(func, inner))?;
                match with_constant(func, &func[inner]) {
                    Some((x, term)) => {
                        Some((inner, term.into(), [x, Op::Sub.apply(&[right, term], right.ty).ok()?.into()]))
                    }
                    None if func[inner].op == Op::Sub && right.bits == 0 => {
                        Some((inner, func[inner].args[1], [func[inner].args[0], func[inner].args[1]]))
                    }
                    None => None,
                }
            },
        );
        if let Some((inner, term, args)) = solved {
            editor
                .offer(&EQUATION, facts![test, inner, term], |edit| regroup(edit, test, (op, args), inner))?;
        }
        Ok(())
    }
}
