//! Signatures and bodies. After an error in a body, the parser goes on at the next statement.

use super::*;

impl<'s> Parser<'s> {
    pub(super) fn function(&mut self) -> Parsed<()> {
        let has_body = self.lexer.advance() == "define";
        self.skip_attachments()?;
        let mut attributes = self.attributes_before_type()?;
        let mut signature = Signature { result: self.ty()?, ..Signature::default() };
        let Label { name, span } = self.global_name(true)?;
        self.unnamed = 0;
        let params = self.params(&mut signature)?;
        self.function_attributes(&mut attributes, has_body)?;
        let blocks = if has_body { self.body(span)? } else { Vec::new() };
        self.unit.functions.push(Procedure { name, span, signature, params, attributes, blocks });
        Ok(())
    }

    pub(super) fn params(&mut self, signature: &mut Signature) -> Parsed<Vec<Param<'s>>> {
        let mut params = Vec::new();
        self.lexer.expect('(')?;
        self.list(')', |parser| {
            if parser.lexer.eat_word("...") {
                signature.variadic = true;
                return Ok(());
            }
            let start = parser.lexer.span;
            signature.params.push(parser.ty()?);
            let attributes = parser.attributes(|_| false)?;
            let written = (parser.lexer.token == Token::Local).then(|| parser.local()).transpose()?;
            params.push(Param { name: parser.define(written, start), attributes });
            Ok(())
        })?;
        Ok(params)
    }

    /// All between the parameters and the body.
    fn function_attributes(&mut self, attributes: &mut Attributes, has_body: bool) -> Parsed<()> {
        let takes_constant = |word: &str| matches!(word, "personality" | "prefix" | "prologue");
        loop {
            let more = match has_body {
                true => self.attributes(|word| takes_constant(word) || Opcode::named(word).is_some())?,
                false => self.attributes_in_line(|word| {
                    takes_constant(word) || matches!(word, "define" | "declare")
                })?,
            };
            attributes.flags |= more.flags;
            attributes.groups.extend(more.groups);
            if !takes_constant(self.lexer.text()) {
                return if has_body { self.skip_attachments() } else { Ok(()) };
            }
            self.lexer.advance();
            self.typed()?;
        }
    }

    fn skip_attachments(&mut self) -> Parsed<()> {
        while self.lexer.token == Token::Metadata {
            self.attachment(&mut Instruction::default())?;
        }
        Ok(())
    }

    fn body(&mut self, function: Span) -> Parsed<Vec<BasicBlock<'s>>> {
        let (mut blocks, errors_before) = (Vec::new(), self.errors.len());
        self.lexer.expect('{')?;
        while !self.lexer.at('}') && self.errors.len() < Diagnostic::MOST {
            if self.lexer.token == Token::End || self.lexer.at_word("define") {
                return Err(Diagnostic::new(function, "this function has no closing brace")
                    .help("paste it down to its `}`"));
            }
            let start = self.lexer;
            if let Err(error) = self.statement(&mut blocks, self.errors.len() == errors_before) {
                self.errors.push(error);
                self.recover(start);
            }
        }
        if self.errors.len() == errors_before {
            self.errors.extend(self.check_closed(&blocks).err());
        }
        self.lexer.advance();
        Ok(blocks)
    }

    /// Goes to the next line that starts a statement.
    fn recover(&mut self, statement: Lexer<'s>) {
        self.lexer = statement;
        loop {
            self.lexer.skip_line();
            let starts =
                matches!(self.lexer.token, Token::End | Token::Label | Token::Local | Token::Symbol('}'));
            if starts || Opcode::named(self.lexer.text()).is_some() || self.at_symbol() {
                return;
            }
        }
    }

    /// `sound` is false after an error, which may have swallowed a terminator.
    fn statement(&mut self, blocks: &mut Vec<BasicBlock<'s>>, sound: bool) -> Parsed<()> {
        let start = self.lexer.span;
        if self.lexer.token == Token::Hash {
            // A debug record is no instruction.
            self.lexer.advance();
            return self.lexer.skip_group();
        }
        if self.lexer.at_word("uselistorder") {
            return self.ignore_line();
        }
        let written = (self.lexer.token == Token::Label).then(|| self.label_definition());
        if written.is_some() && sound && !blocks.is_empty() {
            self.errors.extend(self.check_closed(blocks).err());
        }
        let has_label = written.is_some();
        if has_label || blocks.last().is_none_or(is_closed) {
            blocks.push(BasicBlock { label: self.define(written, start), instructions: Vec::new() });
        }
        if !has_label {
            blocks.last_mut().expect("a block is open").instructions.push(self.instruction()?);
        }
        Ok(())
    }

    fn check_closed(&self, blocks: &[BasicBlock]) -> Parsed<()> {
        match blocks.last() {
            Some(last) if is_closed(last) => Ok(()),
            last => {
                let span =
                    last.map(|last| last.instructions.last().map_or(last.label.span, |inst| inst.span));
                Err(Diagnostic::new(
                    span.unwrap_or(self.lexer.span),
                    "the block ends here without a terminator",
                )
                .help("end it with `br`, `ret` or `unreachable`"))
            }
        }
    }
}

fn is_closed(block: &BasicBlock) -> bool {
    block.instructions.last().is_some_and(|last| last.opcode.is_terminator())
}
