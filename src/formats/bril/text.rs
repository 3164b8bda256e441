//! Bril's text syntax. After an error, reading goes on at the next instruction.

use super::import::{Body, Importer};
use super::opcodes::STATEMENTS;
use super::{Instruction, Literal, Signature, Word, import_refusal, refusal, scalar_type};
use crate::formats::lexer::{Lexer, Parsed, Token};
use crate::formats::literals::unquote;
use crate::ir::*;

pub fn parse_text(text: &str) -> Result<Module, Vec<Diagnostic>> {
    let mut reader = Reader { source: text, lexer: Lexer::free_form(text) };
    let mut importer = Importer::default();
    while reader.lexer.token != Token::End && !importer.module.is_full() {
        match reader.signature(&mut importer.module.module.types) {
            Ok(signature) => reader.body(importer.function(signature)),
            Err(error) => {
                importer.module.report(error);
                importer.module.lost_signature = true;
                reader.lexer.skip_until(|lexer| lexer.at('}'));
                reader.lexer.advance();
            }
        }
    }
    importer.finish()
}

struct Reader<'s> {
    source: &'s str,
    lexer: Lexer<'s>,
}

impl<'s> Reader<'s> {
    fn word(&mut self, wanted: &str) -> Parsed<Word<'s>> {
        if self.lexer.token != Token::Name {
            return Err(self.lexer.unexpected(wanted));
        }
        Ok(Word { span: self.lexer.span, text: self.lexer.advance().into() })
    }

    fn ty(&mut self, types: &mut Types, depth: usize) -> Parsed<Type> {
        self.lexer.check_depth(depth)?;
        let name = self.word("a type")?;
        if name.text != "ptr" {
            return scalar_type(&name.text, name.span);
        }
        self.lexer.expect('<')?;
        let pointee = self.ty(types, depth + 1)?;
        self.lexer.expect('>')?;
        Ok(types.intern(TypeData::Ptr(pointee)))
    }

    fn annotation(&mut self, types: &mut Types) -> Parsed<Option<Type>> {
        self.lexer.eat(':').then(|| self.ty(types, 0)).transpose()
    }

    fn signature(&mut self, types: &mut Types) -> Parsed<Signature<'s>> {
        match self.lexer.text() {
            "from" => return Err(import_refusal(self.lexer.span)),
            "struct" => return Err(refusal("struct", "`struct`", self.lexer.span)),
            _ => self
                .lexer
                .expect('@')
                .map_err(|error| error.help("code goes inside a function: `@main { … }`"))?,
        }
        let name = self.word("the function's name")?;
        let mut params = Vec::new();
        if self.lexer.eat('(') {
            while !self.lexer.eat(')') {
                let name = self.word("a parameter or `)`")?;
                self.lexer.expect(':')?;
                params.push((name, self.ty(types, 0)?));
                if !self.lexer.eat(',') && !self.lexer.at(')') {
                    return Err(self.lexer.unexpected("`,` or `)`"));
                }
            }
        }
        let result = self.annotation(types)?;
        self.lexer.expect('{')?;
        Ok(Signature { name, params, result })
    }

    fn body(&mut self, mut body: Body) {
        while !self.lexer.eat('}') && !body.build.owner.is_full() {
            if self.lexer.token == Token::End || self.lexer.at('@') {
                body.build.report(Diagnostic::new(body.build.func.span, "this function has no closing `}`"));
                break;
            }
            let start = self.lexer.span;
            if let Err(error) = self.item(&mut body) {
                body.build.report(error);
                if self.lexer.span == start {
                    self.lexer.advance();
                }
                let source = self.source;
                self.lexer.skip_until(|lexer| lexer.at('}') || starts_item(lexer, source));
            }
        }
        body.finish(self.lexer.previous);
    }

    fn item(&mut self, body: &mut Body) -> Parsed<()> {
        if self.lexer.eat('.') {
            body.label(&self.word("a label that starts with a letter")?);
            return self.lexer.expect(':');
        }
        let start = self.lexer.span;
        let op = self.word("an instruction or a label");
        let mut bril =
            Instruction { op: op.map_err(|error| error.maybe_help(self.habit()))?, ..Instruction::default() };
        if self.lexer.at(':') || self.lexer.at('=') {
            if self.lexer.at(':')
                && starts_item(&self.lexer.ahead(1), self.source)
                && !self.lexer.ahead(2).at('=')
            {
                let error = Diagnostic::new(start, "a label starts with a dot");
                return Err(error.help(format!("write `.{}:`", bril.op.text)));
            }
            bril.ty = self.annotation(&mut body.build.owner.module.types)?;
            self.lexer.expect('=')?;
            bril.dest =
                Some(std::mem::replace(&mut bril.op, self.word("an operation, such as `const` or `id`")?));
        }
        if bril.op.text == "const" {
            bril.literal = Some(self.literal()?);
        } else {
            self.operands(&mut bril, body)?;
        }
        if !self.lexer.at(';') && starts_item(&self.lexer, self.source) {
            return Err(
                Diagnostic::new(self.lexer.previous, "this instruction has no `;`").help("add one after it")
            );
        }
        self.lexer.expect(';').map_err(|error| error.maybe_help(self.habit()))?;
        bril.span = start.to(self.lexer.previous);
        body.instruction(&bril)
    }

    /// A fix for an unexpected token that other languages would allow.
    fn habit(&self) -> Option<String> {
        let help = match self.lexer.token {
            Token::Number if self.lexer.text().starts_with('.') => "a label cannot start with a digit",
            Token::Number | Token::Char => {
                "a literal needs its own instruction, such as `one: int = const 1;`"
            }
            Token::Symbol(',' | '(') => "only spaces separate operands, as in `add a b`",
            Token::Symbol('+' | '-' | '*' | '<' | '>') => "the operation comes first, as in `add a b`",
            Token::Symbol('/') => "a comment starts with `#`",
            Token::Quoted => "Bril has no strings",
            _ => return None,
        };
        Some(help.into())
    }

    fn literal(&mut self) -> Parsed<Literal<'s>> {
        match (self.lexer.token, self.lexer.text()) {
            (Token::Number, _) | (Token::Name, "true" | "false") => Ok(Literal::Bare(self.lexer.advance())),
            (Token::Char, token) if let Some(text) = unquote(token) => {
                self.lexer.advance();
                Ok(Literal::Text(text))
            }
            _ => Err(self.lexer.unexpected("a number, a bool or a char")),
        }
    }

    /// Stops at a line that starts another instruction or a label, so that a missing `;` is found in place.
    fn operands(&mut self, bril: &mut Instruction<'s>, body: &mut Body) -> Parsed<()> {
        loop {
            let prefix = usize::from(self.lexer.at('@') || self.lexer.at('.'));
            if starts_item(&self.lexer, self.source)
                && (matches!(self.lexer.ahead(prefix + 1).token, Token::Symbol(':' | '='))
                    || (STATEMENTS.contains(&self.lexer.text()) && !body.has_variable(self.lexer.text())))
            {
                return Ok(());
            }
            if self.lexer.eat('@') {
                bril.funcs.push(self.word("a function's name")?);
            } else if self.lexer.eat('.') {
                bril.labels.push(self.word("a label that starts with a letter")?);
            } else if self.lexer.token == Token::Name {
                bril.args.push(self.word("a variable")?);
            } else {
                return Ok(());
            }
        }
    }
}

/// The token follows a `;`, or is the first on its line.
fn starts_item(lexer: &Lexer, source: &str) -> bool {
    let since = &source[lexer.previous.start as usize..lexer.span.start as usize];
    since.starts_with(';') || since.contains(['\n', '\r'])
}
