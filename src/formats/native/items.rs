//! The top level of a text: functions, externs and globals, with their modifiers.

use super::bytes::{Addressable, addressable, eat_var};
use super::parser::{Parser, at_name, name};
use super::places::field_assignments;
use super::types::{at_declaration, declare_types, skip_declaration};
use crate::formats::build::{FunctionBuilder, ModuleBuilder};
use crate::formats::lexer::{Lexer, Parsed, Token};
use crate::ir::*;

pub fn parse(text: &str) -> Result<Module, Vec<Diagnostic>> {
    let mut lexer = Lexer::by_lines(text);
    let mut module = ModuleBuilder::default();
    declare_types(text, &mut module);
    // Without its types, the code would only give errors that follow from those.
    let types_are_sound = !module.lost_signature;
    let addressable = addressable(text);
    lexer.skip_newlines();
    while lexer.token != Token::End && !module.is_full() && types_are_sound {
        if at_declaration(&lexer) {
            skip_declaration(&mut lexer);
        } else if let Err(error) = item(&mut lexer, &mut module, &addressable) {
            module.report(error);
            module.lost_signature = true;
            lexer.skip_line();
            lexer.skip_until(at_item);
        }
        lexer.skip_newlines();
    }
    module.finish(|module, func| field_assignments(text, module, func))
}

pub(super) fn at_item(lexer: &Lexer) -> bool {
    let starts = matches!(
        lexer.text(),
        "fn" | "global" | "static" | "export" | "extern" | "summary" | "noinline" | "effect"
    );
    starts && lexer.token == Token::Name && at_name(&lexer.ahead(1))
}

/// Tells a declaration inside a function from one after a function that lacks its `}`.
pub(super) fn brace_closes_next(lexer: &Lexer) -> bool {
    let mut brace = *lexer;
    brace.skip_until(|lexer| lexer.at('{') || lexer.at('}'));
    brace.at('}')
}

fn item<'s>(lexer: &mut Lexer<'s>, module: &mut ModuleBuilder, addressable: &Addressable<'s>) -> Parsed<()> {
    const LINKAGES: [(&str, Linkage); 3] =
        [("export", Linkage::Export), ("extern", Linkage::Extern), ("summary", Linkage::Summary)];
    let linkage = LINKAGES
        .iter()
        .find(|linkage| lexer.eat_word(linkage.0))
        .map_or(Linkage::Private, |linkage| linkage.1);
    let is_effect = linkage == Linkage::Private && lexer.eat_word("effect");
    let linkage = if is_effect { Linkage::Extern } else { linkage };
    let role = if is_effect {
        module.module.types.complete_exceptions();
        Role::Effect
    } else if lexer.eat_word("static") {
        Role::Static
    } else if lexer.eat_word("global") {
        if eat_var(lexer) { Role::MutableGlobal } else { Role::Global }
    } else {
        let role = if lexer.eat_word("noinline") { Role::NoInline } else { Role::Function };
        if !lexer.eat_word("fn") {
            return Err(lexer.unexpected("`fn`").help(match lexer.text() {
                "var" | "const" | "let" => "a global is written like `global var count: i64 = 0`",
                "enum" | "struct" => "a datatype is written like `data List = Nil | Cons(i64, List)`",
                _ if (linkage, role) != Default::default() => {
                    "the words come in this order: `export noinline fn f()`"
                }
                _ => "code goes inside a function: `fn main() { … }`",
            }));
        }
        role
    };
    if role == Role::Global && lexer.at_word("mut") && at_name(&lexer.ahead(1)) {
        return Err(lexer.unexpected("a name").help("a global that can be assigned is a `global var`"));
    }
    let mutable = role == Role::Static && eat_var(lexer);
    let (name, span) = name(lexer, "a name")?;
    let mut build = FunctionBuilder::new(module, &name, span);
    (build.func.role, build.func.linkage) =
        (role, if role == Role::Static { Linkage::Extern } else { linkage });
    let mut parser = Parser::new(*lexer, build, addressable);
    let read = match role {
        Role::Static if linkage == Linkage::Extern => parser.end_of_line(),
        Role::Static => parser.contents(mutable),
        Role::Global | Role::MutableGlobal => parser.global(),
        _ => parser.function(),
    };
    *lexer = parser.lexer;
    parser.build.finish();
    read
}

impl Parser<'_, '_> {
    fn function(&mut self) -> Parsed<()> {
        if self.lexer.at('<') {
            let help = "a function has no type parameters, and a region such as `'a` needs no declaration";
            return Err(self.lexer.unexpected("`(`").help(help));
        }
        self.in_signature = true;
        if self.lexer.at('(') {
            self.build.func.params = self.parameters()?;
        }
        if self.lexer.token == Token::Arrow {
            self.lexer.advance();
            let start = self.lexer;
            self.build.func.results = self.separated(Self::ty)?;
            self.keep_regions(start, None)?;
        }
        self.in_signature = false;
        self.promises()?;
        if self.build.func.role == Role::Effect && self.build.func.results.len() != 1 {
            let error = Diagnostic::new(self.build.func.span, "an effect gives exactly one result");
            return Err(error.help("write it like `effect Yield(x: i64) -> unit`"));
        }
        if self.build.func.linkage == Linkage::Extern {
            return self.end_of_extern();
        }
        self.lexer.skip_newlines();
        self.lexer
            .expect('{')
            .map_err(|error| error.help("a function starts like `fn f(n: i64) -> i64 {`"))?;
        self.body();
        Ok(())
    }

    fn end_of_extern(&self) -> Parsed<()> {
        self.end_of_line()
            .map_err(|error| error.help("an extern is defined elsewhere, so it ends with its types"))
    }

    /// `global limit: i64 = 10` is short for a body in braces that returns 10.
    fn global(&mut self) -> Parsed<()> {
        let help = |error: Diagnostic| error.help("a global is written like `global limit: i64 = 10`");
        self.lexer.expect(':').map_err(help)?;
        self.build.func.results = vec![self.ty()?];
        if self.build.func.linkage == Linkage::Extern {
            return self.end_of_extern();
        }
        if self.lexer.eat('{') {
            self.body();
            return Ok(());
        }
        self.lexer.expect('=').map_err(help)?;
        self.build.ensure_block("entry");
        let (start, first_value) = (self.lexer.span, self.operand(0)?);
        self.build.push(InstData::new(Op::Ret, [first_value], start.to(self.lexer.previous)));
        self.close(self.lexer.previous);
        self.end_of_line()
    }
}
