//! The table of `lvn`: gives a number to each value of one block, and the same number to equal values.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::facts;
use crate::ir::*;
use crate::passes::Options;
use crate::trace::{Editor, Fact, Reason, Rule};

pub const INPUT: Rule = Rule::analysis(
    "input",
    "{name} has its value from outside this block's instructions, so that value gets the number {number}.",
)
.sets("{number}", "value", "{name} on entry");
pub const LITERAL: Rule = Rule::analysis("literal", "The literal {literal} gets the number {number}.").sets(
    "{number}",
    "value",
    "{literal}",
);
pub const NEW: Rule = Rule::analysis(
    "new-value",
    "{inst} is {op} of {operands} in value numbers. The table lacks that, so it gets the number {number}.",
)
.sets("{number}", "value", "{op} of {operands}");
pub const UNIQUE: Rule = Rule::analysis(
    "unique-value",
    "What {inst} gives does not follow from its operands alone, so it gets a number of its own, {number}.",
)
.sets("{number}", "value", "{inst}");
pub const HOLDS: Rule = Rule::analysis("holds", "{name} now holds value {number}, {why}.").adds(
    "{number}",
    "assigned to",
    "{name}",
);
pub const STAYS: Rule = Rule::remark("stays", "{later} looks like {earlier}, but it stays: {reasons}.");
pub const READS_MEMORY: Rule =
    Rule::remark("reads-memory", "it reads memory, which this pass does not follow");
pub const ALLOCATES: Rule = Rule::remark("allocates", "each allocation gives different memory");
pub const ACTS: Rule = Rule::remark("acts", "it may have an effect");

pub type Number = usize;

/// What the table says of one instruction.
pub struct Numbered {
    pub inst: Inst,
    /// In the order of [`InstData::operands`].
    pub operands: SmallVec<Number, 2>,
    pub results: SmallVec<(Value, Number), 1>,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub enum Origin {
    New,
    Repeats(Inst),
    Folds(Const),
}

#[derive(Default)]
pub struct Table {
    /// Numbers go on from block to block, so that each names one value of the function.
    last: Number,
    numbers: FxHashMap<Operand, Number>,
    constants: FxHashMap<Number, Const>,
    expressions: FxHashMap<(Op, Type, SmallVec<Number, 2>), (Number, Inst)>,
    /// The instructions whose value is wanted again after their var has been overwritten.
    pub outlived: Vec<Inst>,
}

impl Table {
    pub fn number_block(&mut self, editor: &mut Editor, block: Block, options: &Options) -> Vec<Numbered> {
        *self = Self { last: self.last, ..Self::default() };
        let insts: Vec<Inst> = editor.func().insts(block).collect();
        insts.into_iter().map(|inst| self.number_inst(editor, inst, options)).collect()
    }

    fn number_inst(&mut self, editor: &mut Editor, inst: Inst, options: &Options) -> Numbered {
        let data = editor.func()[inst].clone();
        let operands: SmallVec<Number, 2> =
            data.operands().map(|used| self.operand(editor, used.1)).collect();
        let mut numbered = Numbered { inst, operands, results: SmallVec::new(), origin: Origin::New };
        for &result in &data.results {
            let (number, why) = self.result(editor, &mut numbered, result, options);
            self.numbers.insert(result.into(), number);
            numbered.results.push((result, number));
            editor.note(&HOLDS, facts![result, number, why]);
        }
        numbered
    }

    fn fresh(&mut self) -> Number {
        self.last += 1;
        self.last
    }

    fn operand(&mut self, editor: &mut Editor, operand: Operand) -> Number {
        if let Some(&known) = self.numbers.get(&operand) {
            return known;
        }
        let number = self.fresh();
        self.numbers.insert(operand, number);
        self.constants.extend(operand.constant().map(|constant| (number, constant)));
        editor.note(if operand.value().is_some() { &INPUT } else { &LITERAL }, facts![operand, number]);
        number
    }

    fn result(
        &mut self,
        editor: &mut Editor,
        numbered: &mut Numbered,
        result: Value,
        options: &Options,
    ) -> (Number, &'static str) {
        const IS_NEW: &str = "which is new";
        let (func, inst) = (editor.func(), numbered.inst);
        let (data, ty) = (&func[inst], func[result].ty);
        let (mut op, mut args, effect) =
            (data.op, numbered.operands.clone(), editor.module().effect(func, data));
        if op.is_copy() && (options.is_on("copies") || data.args[0].value().is_none()) {
            return (args[0], "as a copy makes no new value");
        }
        if let Some(constant) = self.fold(op, &args, ty).filter(|_| options.is_on("fold")) {
            numbered.origin = Origin::Folds(constant);
            return (self.operand(editor, constant.into()), "which its constant operands give");
        }
        if let Some(mirror) = op.mirrored().filter(|_| options.is_on("commute") && args[1] < args[0]) {
            op = mirror;
            args.swap(0, 1);
        }
        let (operands, is_single) = (Fact::list(args.iter().copied()), data.results.len() == 1);
        let (number, earlier) = *self.expressions.entry((op, ty, args)).or_insert((self.last + 1, inst));
        if !effect.is_repeatable() || !is_single {
            let reason = match effect {
                Effect::Reads => Reason::new(&READS_MEMORY, []).remedy("forward-loads"),
                Effect::Allocates => Reason::new(&ALLOCATES, []),
                _ => Reason::new(&ACTS, []),
            };
            if earlier != inst && is_single {
                editor.note(&STAYS, facts![inst, earlier, vec![reason]]);
            }
            editor.note(&UNIQUE, facts![inst, self.fresh()]);
            return (self.last, IS_NEW);
        }
        if earlier == inst {
            editor.note(&NEW, facts![inst, op.name(), operands, self.fresh()]);
            return (number, IS_NEW);
        }
        let is_overwritten = self.numbers[&func[earlier].results[0].into()] != number;
        self.outlived.extend(is_overwritten.then_some(earlier));
        numbered.origin = Origin::Repeats(earlier);
        (number, "as the table has this operation on these values")
    }

    fn fold(&self, op: Op, args: &[Number], ty: Type) -> Option<Const> {
        let constants: Option<SmallVec<Const, 2>> =
            args.iter().map(|arg| self.constants.get(arg).copied()).collect();
        let folded = op.apply(&constants.filter(|_| op.is_scalar() && !op.is_copy())?, ty);
        folded.ok().filter(|constant| constant.has_literal())
    }
}
