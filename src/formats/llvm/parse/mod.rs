//! The parser. This file has what stands outside of functions; after an error it goes on at the next such item.

mod attributes;
mod functions;
mod instructions;
mod types;
mod values;

use rustc_hash::FxHashMap;

use super::attributes::{Attributes, Flags};
use super::demangled;
use super::lexer::{Lexer, Token, bare};
use super::syntax::*;
use super::types::{Shape, Signature, Ty};
use crate::formats::lexer::{Parsed, check_depth};
use crate::ir::{Diagnostic, Span};

struct Parser<'s> {
    lexer: Lexer<'s>,
    unit: Unit<'s>,
    errors: Vec<Diagnostic>,
    /// The names of globals may be [demangled].
    demangled: bool,
    depth: usize,
    /// The number that the next local without a name gets.
    unnamed: u64,
}

/// A text that is not valid gets a second try, as one with demangled names.
pub fn parse(text: &str) -> Result<Unit<'_>, Vec<Diagnostic>> {
    Parser::run(text, false).or_else(|strict| {
        let first = strict[0].span;
        Parser::run(text, true)
            .map_err(|lenient| if lenient[0].span.start > first.start { lenient } else { strict })
    })
}

impl<'s> Parser<'s> {
    fn run(text: &'s str, demangled: bool) -> Result<Unit<'s>, Vec<Diagnostic>> {
        let (lexer, unit) = (Lexer::new(text), Unit::default());
        let mut parser = Parser { lexer, unit, errors: Vec::new(), demangled, depth: 0, unnamed: 0 };
        while parser.lexer.token != Token::End && parser.errors.len() < Diagnostic::MOST {
            let start = parser.lexer;
            if let Err(error) = parser.item() {
                parser.errors.push(error);
                parser.lexer = start;
                parser.lexer.skip_line();
                while parser.lexer.token != Token::End && !parser.at_symbol() {
                    parser.lexer.skip_line();
                }
            }
        }
        if demangled {
            tell_apart(&mut parser.unit.functions);
        }
        if parser.errors.is_empty() { Ok(parser.unit) } else { Err(parser.errors) }
    }

    /// At the start of a function or a global.
    fn at_symbol(&self) -> bool {
        self.lexer.token == Token::Global || self.lexer.at_word("define") || self.lexer.at_word("declare")
    }

    fn item(&mut self) -> Parsed<()> {
        match (self.lexer.token, self.lexer.text()) {
            (Token::Word, "define" | "declare") => self.function(),
            (Token::Global, _) => self.global(),
            (Token::Local, _) => self.type_definition(),
            (Token::Metadata, _) => self.metadata_definition(),
            (Token::Word, "attributes") => self.attribute_group(),
            (Token::Word, "target") => self.target(),
            (Token::Word, "source_filename" | "module" | "uselistorder" | "uselistorder_bb")
            | (Token::Symbol('^'), _) => self.ignore_line(),
            (_, comdat) if comdat.starts_with('$') => self.ignore_line(),
            _ => Err(self.lexer.unexpected("`define`, `declare`, a global or a type")),
        }
    }

    fn ignore_line(&mut self) -> Parsed<()> {
        self.lexer.skip_line();
        Ok(())
    }

    fn target(&mut self) -> Parsed<()> {
        self.lexer.advance();
        let what = self.lexer.take(Token::Word, "`datalayout` or `triple`")?;
        self.lexer.expect('=')?;
        let text = self.lexer.take(Token::Quoted, "a string")?.trim_matches('"');
        *(if what == "triple" { &mut self.unit.triple } else { &mut self.unit.layout }) = Some(text);
        Ok(())
    }

    fn type_definition(&mut self) -> Parsed<()> {
        let name = self.local()?;
        self.lexer.expect('=')?;
        if !self.lexer.eat_word("type") {
            return Err(Diagnostic::new(name.span, "this instruction is outside of any function")
                .help("paste the whole function, from `define` to its closing brace"));
        }
        let named = self.unit.types.intern(Shape::Named(name.name));
        let body = if self.lexer.eat_word("opaque") { named } else { self.ty()? };
        self.unit.types.define(named, body);
        Ok(())
    }

    /// Most nodes are never read, so only their line is kept.
    fn metadata_definition(&mut self) -> Parsed<()> {
        let line = self.lexer.rest_of_line();
        self.unit.metadata.extend(self.lexer.text()[1..].parse().ok().map(|number| (number, line)));
        if line.ends_with([')', '}']) {
            return self.ignore_line();
        }
        self.lexer.advance();
        self.lexer.expect('=')?;
        self.lexer.eat_word("distinct");
        self.skip_metadata()
    }

    fn attribute_group(&mut self) -> Parsed<()> {
        self.lexer.advance();
        let number = self.lexer.take(Token::Hash, "a group, such as `#0`")?[1..].parse().ok();
        self.lexer.expect('=')?;
        self.lexer.expect('{')?;
        let attributes = self.attributes(|_| false)?;
        self.unit.attribute_groups.extend(number.map(|number| (number, attributes)));
        self.lexer.expect('}')
    }

    fn global(&mut self) -> Parsed<()> {
        let Label { name, span } = self.global_name(false)?;
        self.lexer.expect('=')?;
        let attributes = self.attributes(|word| matches!(word, "global" | "constant" | "alias" | "ifunc"))?;
        let kind = self.lexer.take(Token::Word, "`global` or `constant`")?;
        let ty = self.ty()?;
        if kind == "alias" {
            self.lexer.expect(',')?;
            let target = if self.at_type() { self.typed()? } else { self.value(Ty::Ptr)? };
            self.unit.aliases.push((name, target));
        } else if kind != "ifunc" {
            let initialiser = (!attributes.flags.has(Flags::EXTERNAL)).then(|| self.value(ty)).transpose()?;
            self.unit.variables.push(Variable {
                name,
                span,
                constant: kind == "constant",
                attributes,
                initialiser,
            });
        }
        // Its section, alignment, metadata and the like.
        if !self.lexer.starts_line && (self.lexer.at(',') || self.lexer.token == Token::Hash) {
            self.lexer.skip_line();
        }
        Ok(())
    }
}

/// Several functions may have one demangled name, as the destructors of a class do. Each gets a number, and the
/// plain name is left to a function that we cannot see.
fn tell_apart(functions: &mut [Procedure]) {
    let mut namesakes: FxHashMap<Id, Vec<usize>> = FxHashMap::default();
    for (index, function) in functions.iter().enumerate() {
        namesakes.entry(function.name.clone()).or_default().push(index);
    }
    for (name, indices) in namesakes.into_iter().filter(|(_, indices)| indices.len() > 1) {
        for (number, index) in (1..).zip(indices) {
            functions[index].name = format!("{name}.{number}").into();
        }
    }
}

/// Names and lists.
impl<'s> Parser<'s> {
    fn local(&mut self) -> Parsed<Label<'s>> {
        let span = self.lexer.span;
        let text = self.lexer.take(Token::Local, "a name, such as `%x`")?;
        let numbered = text.as_bytes()[1].is_ascii_digit();
        Ok(Label { name: if numbered { text.into() } else { bare(&text[1..]) }, span })
    }

    fn label_definition(&mut self) -> Label<'s> {
        let (span, text) = (self.lexer.span, self.lexer.advance());
        let text = &text[..text.len() - 1];
        let numbered = text.as_bytes()[0].is_ascii_digit();
        Label { name: if numbered { ["%", text].concat().into() } else { bare(text) }, span }
    }

    /// A parameter, block or result without a name gets the number after the last one.
    fn define(&mut self, written: Option<Label<'s>>, span: Span) -> Label<'s> {
        let label = written.unwrap_or_else(|| Label { name: format!("%{}", self.unnamed).into(), span });
        if let Some(number) = label.name.strip_prefix('%').and_then(|digits| digits.parse::<u32>().ok()) {
            self.unnamed = u64::from(number) + 1;
        }
        label
    }

    /// `is_callee` says that a list of arguments or parameters follows.
    fn global_name(&mut self, is_callee: bool) -> Parsed<Label<'s>> {
        if self.demangled && self.lexer.text().starts_with('@') && !self.lexer.text().starts_with("@\"") {
            let line = self.lexer.rest_of_line();
            let length =
                if is_callee { demangled::callee_length(line) } else { Some(demangled::value_length(line)) };
            if let Some(length @ 2..) = length {
                self.lexer.stretch(length);
                self.lexer.token = Token::Global;
            }
        }
        let span = self.lexer.span;
        Ok(Label { name: bare(&self.lexer.take(Token::Global, "a name, such as `@f`")?[1..]), span })
    }

    /// Items between commas, and the bracket that closes them.
    fn list(&mut self, close: char, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        while !self.lexer.eat(close) {
            item(self)?;
            if !self.lexer.at(close) && !self.lexer.eat(',') {
                return Err(self.lexer.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(())
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        check_depth(self.depth + 1, self.lexer.span)?;
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }
}
