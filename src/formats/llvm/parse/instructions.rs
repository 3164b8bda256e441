//! Instructions. Most are a list of typed operands and labels; the others have a function of their own here.

use super::values::starts_value;
use super::*;
use crate::words::did_you_mean;

impl<'s> Parser<'s> {
    pub(super) fn instruction(&mut self) -> Parsed<Instruction<'s>> {
        let start = self.lexer.span;
        let written = (self.lexer.token == Token::Local).then(|| self.local()).transpose()?;
        if written.is_some() {
            self.lexer.expect('=')?;
        }
        if matches!(self.lexer.text(), "tail" | "musttail" | "notail") {
            self.lexer.advance();
        }
        let mut inst = self.opcode()?;
        self.operands(&mut inst)?;
        self.trailer(&mut inst)?;
        inst.span = start.to(self.lexer.previous);
        self.complete(&mut inst)?;
        inst.result = match (written, inst.ty) {
            (Some(name), Ty::Void) => {
                return Err(Diagnostic::new(name.span, "this instruction has no result to name"));
            }
            (None, Ty::Void) => None,
            (written, _) => Some(self.define(written, start)),
        };
        Ok(inst)
    }

    /// `getelementptr inbounds (i8, ptr @table, i64 4)`
    pub(super) fn constant_expression(&mut self, ty: Ty) -> Parsed<Instruction<'s>> {
        let start = self.lexer.span;
        let mut inst = self.opcode()?;
        inst.flags = self.attributes(|_| false)?.flags;
        self.lexer.expect('(')?;
        if inst.opcode == Opcode::GetElementPtr {
            inst.element = self.ty()?;
            self.lexer.expect(',')?;
        }
        self.list(')', |parser| {
            parser.lexer.eat_word("inrange");
            parser.list_item(&mut inst)?;
            if parser.lexer.eat_word("to") { parser.ty().map(drop) } else { Ok(()) }
        })?;
        (inst.ty, inst.span) = (ty, start.to(self.lexer.previous));
        let is_pure = !inst.opcode.is_terminator() && !inst.opcode.is_call() && inst.opcode != Opcode::Phi;
        if is_pure && has_its_operands(&inst) { Ok(inst) } else { Err(malformed(&inst)) }
    }

    fn opcode(&mut self) -> Parsed<Instruction<'s>> {
        let word = self.lexer.text();
        let opcode = Opcode::named(word).ok_or_else(|| {
            self.lexer.unexpected("an instruction").maybe_help(did_you_mean(word, Opcode::WORDS.split(' ')))
        })?;
        self.lexer.advance();
        let mut inst = Instruction { opcode, word, ..Instruction::default() };
        if matches!(opcode, Opcode::Compare | Opcode::AtomicRmw) {
            // It is the last word before the operands, after any flags.
            while self.lexer.token == Token::Word && !self.at_type() {
                inst.variant = self.lexer.advance();
                inst.flags |= Flags::named(inst.variant);
            }
        }
        Ok(inst)
    }

    fn operands(&mut self, inst: &mut Instruction<'s>) -> Parsed<()> {
        use Opcode::*;
        match inst.opcode {
            Unreachable => return Ok(()),
            Ret if self.lexer.eat_word("void") => {
                // Or it starts the type of a pointer to a function.
                if self.lexer.at('(') {
                    self.lexer.skip_group()?;
                    while self.lexer.eat('*') {}
                    inst.operands.push(self.value(Ty::Ptr)?);
                }
                return Ok(());
            }
            Fence | Pad | Unwind => return self.loose_operands(inst),
            _ => inst.flags |= self.attributes_before_type()?.flags,
        }
        match inst.opcode {
            Call | Invoke | CallBr => self.call(inst)?,
            Phi => self.phi(inst)?,
            LandingPad => self.landing_pad(inst)?,
            Binary | Compare => {
                let first = self.typed()?;
                self.lexer.expect(',')?;
                let second = self.value(first.ty)?;
                inst.operands = vec![first, second];
            }
            Convert | VaArg => {
                inst.operands = vec![self.typed()?];
                if inst.opcode == Convert { self.lexer.expect_word("to") } else { self.lexer.expect(',') }?;
                inst.ty = self.ty()?;
            }
            Alloca | Load | GetElementPtr => inst.element = self.ty()?,
            _ => self.list_item(inst)?,
        }
        Ok(())
    }

    fn list_item(&mut self, inst: &mut Instruction<'s>) -> Parsed<()> {
        if self.lexer.eat_word("label") {
            inst.labels.push(self.local()?);
        } else if self.lexer.token == Token::Number
            && matches!(inst.opcode, Opcode::ExtractValue | Opcode::InsertValue)
        {
            inst.rare.get_or_insert_default().indices.push(self.lexer.count()?);
        } else {
            // Few instructions have more.
            inst.operands.reserve_exact(if inst.operands.is_empty() { 2 } else { 0 });
            inst.operands.push(self.typed()?);
        }
        Ok(())
    }

    /// The rest of the list, a table of targets, an atomic ordering, an alignment and metadata.
    fn trailer(&mut self, inst: &mut Instruction<'s>) -> Parsed<()> {
        let is_atomic =
            inst.flags.has(Flags::ATOMIC) || matches!(inst.opcode, Opcode::AtomicRmw | Opcode::CmpXchg);
        loop {
            if is_atomic {
                self.attributes_in_line(|word| Opcode::named(word).is_some())?;
            }
            let has_comma = self.lexer.eat(',');
            if matches!(inst.opcode, Opcode::Switch | Opcode::IndirectBr) && self.lexer.at('[') {
                self.targets(inst)?;
            } else if !has_comma {
                return Ok(());
            } else if self.lexer.token == Token::Metadata {
                self.attachment(inst)?;
            } else if self.lexer.eat_word("align") || self.lexer.eat_word("addrspace") {
                self.lexer.skip_group()?;
            } else {
                self.list_item(inst)?;
            }
        }
    }

    /// A list in square brackets, whose commas may be left out.
    fn targets(&mut self, inst: &mut Instruction<'s>) -> Parsed<()> {
        self.lexer.expect('[')?;
        while !self.lexer.eat(']') {
            self.list_item(inst)?;
            self.lexer.eat(',');
        }
        Ok(())
    }

    /// For the instructions of exception handling, which mix operands and labels with words.
    fn loose_operands(&mut self, inst: &mut Instruction<'s>) -> Parsed<()> {
        while !self.lexer.starts_line {
            if self.lexer.eat_word("within") || self.lexer.eat_word("from") {
                let token = self.unit.types.intern(Shape::Word("token"));
                let pad = self.value(token)?;
                inst.operands.extend(matches!(pad.term, Term::Local(_)).then_some(pad));
            } else if self.lexer.at('[') {
                self.targets(inst)?;
            } else if self.at_type() {
                self.list_item(inst)?;
            } else if self.lexer.token == Token::Word {
                self.attribute(&mut Attributes::default())?;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn phi(&mut self, inst: &mut Instruction<'s>) -> Parsed<()> {
        inst.ty = self.ty()?;
        while self.lexer.eat('[') {
            inst.operands.push(self.value(inst.ty)?);
            self.lexer.expect(',')?;
            inst.labels.push(self.local()?);
            self.lexer.expect(']')?;
            if self.lexer.at(',') && self.lexer.ahead().at('[') {
                self.lexer.advance();
            }
        }
        Ok(())
    }

    fn landing_pad(&mut self, inst: &mut Instruction<'s>) -> Parsed<()> {
        inst.ty = self.ty()?;
        self.lexer.eat_word("cleanup");
        while self.lexer.eat_word("catch") || self.lexer.eat_word("filter") {
            inst.operands.push(self.typed()?);
        }
        Ok(())
    }

    fn call(&mut self, inst: &mut Instruction<'s>) -> Parsed<()> {
        inst.element = self.ty()?;
        inst.ty = match self.unit.types.shape(inst.element) {
            Some(Shape::Function(signature)) => signature.result,
            _ => inst.element,
        };
        inst.operands.push(match self.lexer.text().starts_with('@') {
            true => self.global_name(true).map(|Label { name, span }| Typed {
                ty: Ty::Ptr,
                term: Term::Global(name),
                span,
            })?,
            false => self.value(Ty::Ptr)?,
        });
        self.lexer.expect('(')?;
        self.list(')', |parser| parser.argument(inst))?;
        self.attributes_in_line(|word| word == "to" || Opcode::named(word).is_some())?;
        if self.lexer.eat('[') {
            self.list(']', |parser| parser.bundle(&mut inst.rare.get_or_insert_default().bundled))?;
        }
        if inst.opcode != Opcode::Call {
            self.lexer.expect_word("to")?;
            self.list_item(inst)?;
            match inst.opcode {
                Opcode::Invoke => self.lexer.expect_word("unwind").and_then(|()| self.list_item(inst))?,
                _ => self.targets(inst)?,
            }
        }
        Ok(())
    }

    fn argument(&mut self, call: &mut Instruction<'s>) -> Parsed<()> {
        // A `musttail` call may pass on its caller's extra arguments.
        if self.lexer.eat_word("...") {
            return Ok(());
        }
        let ty = self.ty()?;
        let is_metadata = self.unit.types.shape(ty) == Some(&Shape::Word("metadata"));
        let attributes = self.attributes(|word| is_metadata || starts_value(word))?;
        if let Some(passed) = attributes.by_value {
            call.rare.get_or_insert_default().by_value.push((call.operands.len(), passed, attributes.align));
        }
        call.operands.push(self.value(ty)?);
        Ok(())
    }

    /// `"funclet"(token %pad)`
    fn bundle(&mut self, operands: &mut Vec<Typed<'s>>) -> Parsed<()> {
        self.lexer.take(Token::Quoted, "the tag of a bundle")?;
        self.lexer.expect('(')?;
        self.list(')', |parser| parser.typed().map(|operand| operands.push(operand)))
    }

    /// Checks the number of operands, and works out the type of the result where that is not written.
    fn complete(&mut self, inst: &mut Instruction<'s>) -> Parsed<()> {
        use Opcode::*;
        if !has_its_operands(inst) {
            return Err(malformed(inst));
        }
        let (types, of) = (&mut self.unit.types, |operand: usize| inst.operands[operand].ty);
        let ty = match inst.opcode {
            Binary | Unary | InsertValue | InsertElement => Some(of(0)),
            Select | AtomicRmw => Some(of(1)),
            Compare => Some(types.with_lanes_of(of(0), Ty::Int(1))),
            Alloca => Some(Ty::Ptr),
            Load => Some(inst.element),
            GetElementPtr => Some(inst.operands.iter().fold(Ty::Ptr, |found, operand| match found {
                Ty::Ptr => types.with_lanes_of(operand.ty, Ty::Ptr),
                vector => vector,
            })),
            ExtractValue => inst.indices().iter().try_fold(of(0), |ty, &index| types.member(ty, index)),
            ExtractElement => types.member(of(0), 0),
            ShuffleVector => types.member(of(0), 0).map(|lane| types.with_lanes_of(of(2), lane)),
            CmpXchg => Some(types.intern(Shape::Struct { fields: vec![of(1), Ty::Int(1)], packed: false })),
            _ if inst.opcode == Pad || inst.word == "catchswitch" => Some(types.intern(Shape::Word("token"))),
            _ => Some(inst.ty),
        };
        inst.ty = ty.ok_or_else(|| {
            let unknown = matches!(types.shape(of(0)), Some(Shape::Named(_)));
            Diagnostic::new(inst.span, format!("`{}` has no such member", types.spell(of(0))))
                .maybe_help(unknown.then(|| "paste the line that defines this type too".into()))
        })?;
        Ok(())
    }
}

fn has_its_operands(inst: &Instruction) -> bool {
    use Opcode::*;
    let (operands, labels) = (inst.operands.len(), inst.labels.len());
    match inst.opcode {
        Br => matches!((operands, labels), (0, 1) | (1, 2)),
        Switch => operands == labels && operands > 0,
        Phi => operands == labels,
        Invoke => labels == 2,
        CallBr => labels > 0,
        IndirectBr => operands == 1,
        Unwind => true,
        _ if labels > 0 => false,
        Unreachable | Fence => operands == 0,
        Alloca | Ret => operands <= 1,
        Convert | Unary | Load | VaArg | ExtractValue => operands == 1,
        Binary | Compare | Store | InsertValue | ExtractElement | AtomicRmw => operands == 2,
        Select | InsertElement | ShuffleVector | CmpXchg => operands == 3,
        GetElementPtr => operands > 0,
        Call | LandingPad | Pad => true,
    }
}

fn malformed(inst: &Instruction) -> Diagnostic {
    Diagnostic::new(inst.span, format!("these are not the operands that `{}` takes", inst.word))
}
