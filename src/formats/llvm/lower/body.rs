//! One function: its values, and the choice of how to lower each instruction.

use super::super::locations;
use super::control::Incoming;
use super::*;
use crate::analysis::{Cfg, undominated_uses};
use crate::formats::build::PhiRules;
use crate::words::shorten;

pub type Values = SmallVec<Value, 2>;

pub struct Body<'c, 'u, 's> {
    pub(super) context: &'c mut Context<'u, 's>,
    pub builder: FunctionBuilder<'c>,
    pub function: &'u Procedure<'s>,
    /// Of the instruction that is being lowered.
    pub span: Span,
    pub incoming: Incoming<'u, 's>,
    /// The results of `alloca ptr`.
    pub pointer_slots: FxHashSet<Operand>,
    /// Some value is read before the end of its definition in the text.
    reads_ahead: bool,
}

impl<'c, 'u, 's> Body<'c, 'u, 's> {
    pub(super) fn lower(
        context: &'c mut Context<'u, 's>,
        owner: &'c mut ModuleBuilder,
        function: &'u Procedure<'s>,
    ) {
        let builder = FunctionBuilder::new(owner, &function.name, function.span);
        let (incoming, pointer_slots, reads_ahead) = Default::default();
        let mut body =
            Body { context, builder, function, span: function.span, incoming, pointer_slots, reads_ahead };
        let params = body.signature();
        if let Some(entry) = function.blocks.first() {
            // Some instructions become several.
            let insts: usize = function.blocks.iter().map(|block| block.instructions.len()).sum();
            body.builder.reserve(function.blocks.len(), insts + insts / 8);
            body.collect_phis();
            for block in &function.blocks {
                let label = body.builder.label(&block.label.name, block.label.span);
                if std::ptr::eq(block, entry) {
                    body.prologue(&params);
                }
                block.instructions.iter().for_each(|inst| body.statement(label, inst));
            }
            body.check_phis();
            body.builder.resolve(PhiRules::Exact);
            if body.reads_ahead && body.builder.is_sound() {
                body.untangle_dead_code();
            }
        }
        body.builder.finish();
    }

    /// Gives the value of each parameter that is a pointer.
    fn signature(&mut self) -> Vec<Option<Value>> {
        let (function, mut pointers) = (self.function, Vec::new());
        for (Param { name, attributes }, &ty) in function.params.iter().zip(&function.signature.params) {
            // The parameter's own name goes to the copy.
            let is_copied = attributes.by_value.is_some() && !function.blocks.is_empty();
            let name = if is_copied { format!("{}%original", name.name).into() } else { name.name.clone() };
            let values = self.named(&name, ty, function.span);
            if values.iter().any(|&value| self.builder.is_defined(value)) {
                self.builder
                    .report(Diagnostic::new(function.span, format!("two parameters are named `{name}`")));
            }
            values.iter().for_each(|&value| self.builder.func.values[value].def = Def::Argument);
            pointers.push(values.first().copied().filter(|_| ty == Ty::Ptr));
            self.builder.func.params.extend(values);
        }
        self.builder.func.results =
            self.parts(function.signature.result).iter().map(|part| part.ty).collect();
        self.context.describe(function, &pointers, &mut self.builder.func);
        pointers
    }

    fn statement(&mut self, block: Block, inst: &'u Instruction<'s>) {
        self.span = inst.span;
        self.annotate(inst);
        let results = inst
            .result
            .as_ref()
            .map_or(Values::new(), |result| self.named(&result.name, inst.ty, result.span));
        match inst.opcode {
            Opcode::Phi => self.phi(block, &results),
            opcode if opcode.is_terminator() => self.terminator(block, inst, &results),
            _ => {
                self.instruction(inst, &results);
                self.reads_ahead |= results.iter().any(|&result| self.builder.func[result].reads > 0);
            }
        }
    }

    /// In an unreachable block LLVM allows `%x = add i32 %x, 1`, and we do not. Such a read becomes `undef`.
    fn untangle_dead_code(&mut self) {
        let func = &mut self.builder.func;
        let cfg = Cfg::new(func);
        for (inst, value) in undominated_uses(func) {
            if func.block_of(inst).is_some_and(|block| !cfg.is_reachable(block)) {
                let reads: Vec<_> = func[inst].operands().filter(|read| read.1 == value.into()).collect();
                reads.into_iter().for_each(|(slot, _)| {
                    _ = func.replace_operand(inst, slot, Operand::Undef(func[value].ty))
                });
            }
        }
    }

    fn annotate(&mut self, inst: &Instruction) {
        let ignored = Flags::IGNORED.iter().filter(|ignored| inst.flags.has(ignored.0));
        let annotation = Annotation {
            ignored: ignored.map(|ignored| ignored.1).collect(),
            location: inst.location.and_then(|node| locations::describe(&self.context.unit.metadata, node)),
        };
        if annotation != Annotation::default() {
            self.builder.owner.module.annotations.insert(inst.span, annotation);
        }
    }

    /// Each way of lowering gives `None`, before it has emitted anything, for what it does not model.
    fn instruction(&mut self, inst: &'u Instruction<'s>, results: &[Value]) {
        match inst.opcode {
            Opcode::Call => return self.call(inst, results),
            Opcode::ShuffleVector if self.shuffle(inst, results).is_some() => return,
            _ => {}
        }
        let args = self.operands(&inst.operands);
        let lowered = match inst.opcode {
            Opcode::Select => self.select(inst, &args, results),
            Opcode::Unary if inst.word == "freeze" => self.copy(&args, results),
            Opcode::ExtractValue | Opcode::InsertValue | Opcode::ExtractElement | Opcode::InsertElement => {
                self.member(inst, &args, results)
            }
            _ if !self.are_modelled(&args, results) || inst.flags.has(Flags::ATOMIC) => None,
            Opcode::Binary | Opcode::Compare | Opcode::Convert if inst.is_wide() => {
                self.wide(inst, &args, results)
            }
            Opcode::Alloca | Opcode::VaArg if inst.is_wide() => None,
            Opcode::Binary | Opcode::Compare | Opcode::Unary => self.arithmetic(inst, &args, results),
            Opcode::Convert => self.convert(inst.word, &args, results),
            Opcode::Alloca => self.alloca(inst, &args, results),
            Opcode::Load | Opcode::Store => self.access(inst, &args, results),
            Opcode::GetElementPtr => self.offset(inst, &args, results),
            Opcode::VaArg => self.next_argument(&args, results),
            _ => None,
        };
        if lowered.is_none() {
            self.opaque(&self.describe(inst), args, results);
        }
    }

    pub fn are_modelled(&self, args: &[Operand], results: &[Value]) -> bool {
        let mut all = args.iter().copied().chain(results.iter().map(|&result| result.into()));
        all.all(|operand| self.type_of(operand).is_storable())
    }

    /// `atomic load i32`, `add <4 x i32>`
    pub fn describe(&self, inst: &Instruction) -> String {
        let subject = match inst.opcode {
            Opcode::Alloca | Opcode::GetElementPtr | Opcode::Load => inst.element,
            Opcode::LandingPad | Opcode::Pad | Opcode::Unwind => Ty::Void,
            Opcode::AtomicRmw | Opcode::CmpXchg => inst.operands[1].ty,
            _ => inst.operands.first().map_or(Ty::Void, |first| first.ty),
        };
        let word = |flag: Flags, word| if inst.flags.has(flag) { word } else { "" };
        let spell = |ty| self.context.unit.types.spell(ty);
        let subject = match inst.opcode {
            _ if subject == Ty::Void => String::new(),
            Opcode::Convert => format!("{} to {}", spell(subject), spell(inst.ty)),
            _ => spell(subject),
        };
        let words = [
            word(Flags::VOLATILE, "volatile"),
            word(Flags::ATOMIC, "atomic"),
            inst.word,
            inst.variant,
            &subject,
        ];
        words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

/// Values.
impl<'u, 's> Body<'_, 'u, 's> {
    pub fn parts(&mut self, ty: Ty) -> Parts {
        self.context.parts(&mut self.builder.owner.module.types, ty)
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        self.builder.func.type_of(operand)
    }

    /// The parts of `pair` are `pair%0` and `pair%1`, which LLVM could only write in quotes.
    pub fn named(&mut self, name: &str, ty: Ty, span: Span) -> Values {
        let parts = self.parts(ty);
        let mut value = |(index, part): (usize, &parts::Part)| {
            let value = match parts.len() {
                1 => self.builder.value(name, span),
                _ => self.builder.value(&format!("{name}%{index}"), span),
            };
            self.builder.annotate(value, part.ty, span);
            value
        };
        parts.iter().enumerate().map(&mut value).collect()
    }

    pub fn temporary(&mut self, ty: Type) -> Value {
        let value = self.builder.anonymous(self.span);
        self.builder.func.values[value].ty = ty;
        value
    }

    /// The parts of all of them, in a row.
    pub fn operands(&mut self, values: impl IntoIterator<Item = &'u Typed<'s>>) -> Operands {
        let mut operands = Operands::new();
        values.into_iter().for_each(|value| self.append(value, &mut operands));
        operands
    }

    /// A constant that is no literal is computed here.
    pub fn append(&mut self, value: &'u Typed<'s>, out: &mut Operands) {
        if let Term::Local(name) = &value.term {
            return out.extend(self.named(name, value.ty, value.span).into_iter().map(Operand::from));
        }
        let (parts, text) = (self.parts(value.ty), &self.context.source[value.span.range()]);
        let folded = self.context.fold(self.builder.owner, value);
        match &value.term {
            _ if let Some(folded) = folded.filter(|&folded| self.type_of(folded) == parts[0].ty) => {
                out.push(folded)
            }
            Term::Bytes(bytes) if let Some(words) = wide::wide_literal(value.ty, bytes) => out.extend(words),
            Term::Aggregate(members)
                if self.context.is_split(&mut self.builder.owner.module.types, value.ty) =>
            {
                members.iter().for_each(|member| self.append(member, out));
            }
            Term::Expression(inst) => {
                let results: Values = parts.iter().map(|part| self.temporary(part.ty)).collect();
                self.instruction(inst, &results);
                out.extend(results.into_iter().map(Operand::from));
            }
            term => out.extend(parts.iter().map(|part| match term {
                Term::Zero if part.ty.is_storable() => Const::zero(part.ty).into(),
                Term::Zero if matches!(text, "undef" | "poison") => Operand::Undef(part.ty),
                _ => {
                    let result = self.temporary(part.ty);
                    let what = format!("constant {} {text}", self.context.unit.types.spell(value.ty));
                    self.opaque(&what, [], &[result]);
                    result.into()
                }
            })),
        }
    }
}

/// Emitting.
impl Body<'_, '_, '_> {
    pub fn emit(&mut self, op: Op, args: impl IntoIterator<Item = Operand>, results: &[Value]) -> Inst {
        self.builder.push(InstData::new(op, args, self.span).giving(results.iter().copied()))
    }

    /// Emits an instruction whose one result has no name.
    pub fn compute(&mut self, op: Op, args: &[Operand], ty: Type) -> Operand {
        let result = self.temporary(ty);
        self.emit(op, args.iter().copied(), &[result]);
        result.into()
    }

    pub fn opaque(&mut self, what: &str, args: impl IntoIterator<Item = Operand>, results: &[Value]) {
        const LONGEST: usize = 60;
        let what = self.builder.owner.module.names.text(&shorten(what, LONGEST));
        self.emit(Op::Opaque(what), args, results);
    }

    /// An instruction without any part leaves a `nop`, so that it can still be found.
    pub fn copy(&mut self, sources: &[Operand], results: &[Value]) -> Option<()> {
        (sources.len() == results.len()).then(|| {
            if results.is_empty() {
                self.emit(Op::Nop, [], &[]);
            }
            sources
                .iter()
                .zip(results)
                .for_each(|(&source, &result)| _ = self.emit(Op::Copy, [source], &[result]));
        })
    }
}
