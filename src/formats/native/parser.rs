//! A function's labels and statements. After an error, reading goes on at the next line.

use std::borrow::Cow;

use super::bytes::{Addressable, eat_var};
use super::expressions::unexpected_after_operand;
use super::items::{at_item, brace_closes_next};
use super::types::at_declaration;
use crate::formats::build::{FunctionBuilder, PhiRules};
use crate::formats::lexer::{Lexer, Parsed, Token};
use crate::formats::literals::unquote;
use crate::ir::*;
use crate::words::did_you_mean;

/// A name without its quotes, and where it stands.
pub(super) type Word<'s> = (Cow<'s, str>, Span);

pub(super) fn at_name(lexer: &Lexer) -> bool {
    matches!(lexer.token, Token::Name | Token::Quoted)
}

pub(super) fn name<'s>(lexer: &mut Lexer<'s>, of: &str) -> Parsed<Word<'s>> {
    let span = lexer.span;
    match lexer.token {
        Token::Name => Ok((lexer.advance().into(), span)),
        Token::Quoted => {
            match unquote(lexer.advance()) {
                Some(text) => Ok((text.into(), span)),
                None => Err(Diagnostic::new(span, "this name has an unknown escape")
                    .help("write a backslash as `\\\\`")),
            }
        }
        _ => Err(lexer.unexpected(of)),
    }
}

/// Something that reads tokens.
pub(super) trait Reader<'s> {
    fn lexer(&mut self) -> &mut Lexer<'s>;
}

impl<'s> Reader<'s> for Lexer<'s> {
    fn lexer(&mut self) -> &mut Lexer<'s> {
        self
    }
}

impl<'s> Reader<'s> for Parser<'s, '_> {
    fn lexer(&mut self) -> &mut Lexer<'s> {
        &mut self.lexer
    }
}

/// `(a, b)`. The line may break after the bracket and the commas.
pub(super) fn bracketed<'s, R: Reader<'s>, T>(
    reader: &mut R,
    mut item: impl FnMut(&mut R) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    reader.lexer().expect('(')?;
    let mut items = Vec::new();
    loop {
        reader.lexer().skip_newlines();
        if reader.lexer().eat(')') {
            return Ok(items);
        }
        items.push(item(reader)?);
        let (mut next, lexer) = (*reader.lexer(), reader.lexer());
        next.skip_newlines();
        if !lexer.eat(',') && !next.at(')') {
            return Err(unexpected_after_operand(lexer, "`,` or `)`"));
        }
    }
}

pub(super) struct Parser<'s, 'm> {
    pub lexer: Lexer<'s>,
    pub build: FunctionBuilder<'m>,
    /// Types may name regions here.
    pub in_signature: bool,
    /// Second and later definitions, which only a var may have.
    redefined: Vec<(Value, Span)>,
    pub addressable: &'m Addressable<'s>,
    /// The function has a value of that name, which hides the literal.
    pub binds_null: bool,
}

impl<'s, 'm> Parser<'s, 'm> {
    pub fn new(lexer: Lexer<'s>, build: FunctionBuilder<'m>, addressable: &'m Addressable<'s>) -> Self {
        Self { lexer, build, in_signature: false, redefined: Vec::new(), addressable, binds_null: false }
    }

    pub fn name(&mut self, of: &str) -> Parsed<Word<'s>> {
        name(&mut self.lexer, of)
    }

    pub fn bracketed<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        bracketed(self, item)
    }

    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.lexer.eat(',') {
            self.lexer.skip_newlines();
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn parameter(&mut self) -> Parsed<Value> {
        let is_var = eat_var(&mut self.lexer);
        let (start, param) = (self.lexer, self.binding(true)?);
        self.keep_regions(start, Some(param))?;
        self.build.func.values[param].def = if is_var { Def::Var } else { Def::Argument };
        Ok(param)
    }

    pub fn end_of_line(&self) -> Parsed<()> {
        match self.lexer.token {
            Token::Newline | Token::End | Token::Symbol('}') => Ok(()),
            _ => Err(unexpected_after_operand(&self.lexer, "the end of the line")),
        }
    }

    pub fn body(&mut self) {
        loop {
            self.lexer.skip_newlines();
            if self.lexer.eat('}') || self.build.owner.is_full() {
                break;
            }
            if self.lexer.token == Token::End || (at_item(&self.lexer) && !brace_closes_next(&self.lexer)) {
                let error = Diagnostic::new(self.build.func.span, "this function has no closing `}`");
                break self.build.report(error);
            }
            let start = self.lexer;
            if let Err(error) = self.line() {
                self.build.report(error);
                self.lexer = start.ahead(1);
                self.lexer.skip_until(|lexer| lexer.token == Token::Newline || lexer.at('}'));
            }
        }
        self.close(self.lexer.previous);
    }

    pub fn close(&mut self, brace: Span) {
        if self.build.is_sound() && (self.build.open_block().is_some() || !self.build.has_blocks()) {
            if !self.build.func.results.is_empty() {
                let error = Diagnostic::new(brace, "the function ends without returning its result");
                self.build.report(error.help("end its last block with `ret` and a value"));
            }
            self.build.ensure_block("entry");
            self.build.push(InstData::new(Op::End, [], brace));
        }
        self.build.resolve(PhiRules::Exact);
        for (value, span) in std::mem::take(&mut self.redefined) {
            let data = &self.build.func[value];
            if data.def != Def::Var {
                let name = self.build.show(data.name);
                let help = match self.build.func.params.contains(&value) {
                    true => format!("write the parameter as `var {name}`, or use a new name"),
                    false => format!("write `var {name}` where it is first assigned, or use a new name"),
                };
                let message = format!("`{name}` is assigned again, but it is not a var");
                self.build.report(Diagnostic::new(span, message).help(help));
            }
        }
    }

    fn line(&mut self) -> Parsed<()> {
        if self.lexer.at('@') {
            self.enter_block(self.lexer.span)?;
            self.set_global()?;
            return self.end_of_line();
        }
        if self.at_place_statement() {
            self.enter_block(self.lexer.span)?;
            self.place_statement()?;
            return self.end_of_line();
        }
        if at_item(&self.lexer) || at_declaration(&self.lexer) {
            let message = format!("`{}` cannot stand inside a function", self.lexer.text());
            // Its uses would only give errors that follow from this one.
            self.build.owner.lost_signature = true;
            return Err(Diagnostic::new(self.lexer.span, message).help("move it above the function"));
        }
        if !at_name(&self.lexer) {
            let help = match self.lexer.token {
                Token::Symbol('/' | ';') => Some("a comment starts with `#`".into()),
                Token::Symbol('.') => Some("a label has no dot before it".into()),
                _ => None,
            };
            return Err(self.lexer.unexpected("a label or an instruction").maybe_help(help));
        }
        let second = self.lexer.ahead(1);
        if at_label(second) {
            return self.label();
        }
        let start = self.lexer.span;
        if eat_var(&mut self.lexer) {
            self.declaration(start)?;
        } else if second.at('=') || second.at(',') || second.at(':') {
            let results = self.separated(|parser| parser.binding(false))?;
            self.assignment(results, start)?;
        } else if second.token == Token::Newline && Op::named(self.lexer.text()).is_none() {
            return Err(unknown_statement(&self.lexer));
        } else {
            self.enter_block(start)?;
            self.statement()?;
        }
        self.end_of_line()
    }

    /// A name that is being defined, perhaps with its type.
    fn binding(&mut self, is_param: bool) -> Parsed<Value> {
        if self.at_literal_word() || self.at_ctor().is_some() {
            let error = Diagnostic::new(
                self.lexer.span,
                format!(
                    "`{}` is {}",
                    self.lexer.text(),
                    if self.at_ctor().is_some() { "a constructor" } else { "a reserved word" }
                ),
            );
            return Err(error.help("pick another name, or put this one in double quotes"));
        }
        self.binds_null |= self.lexer.at_word("null");
        let (name, span) = self.name("a name")?;
        let value = self.build.value(&name, span);
        match (self.build.is_defined(value), is_param) {
            (true, true) => {
                return Err(Diagnostic::new(span, format!("there is already a `{name}` in this function")));
            }
            (true, false) => self.redefined.push((value, span)),
            (false, _) => self.build.func.values[value].span = span,
        }
        if self.lexer.eat(':') {
            let ty = self.ty()?;
            self.build.annotate(value, ty, span);
        } else if is_param && !self.build.has_blocks() {
            let help = Type::scalar_names()
                .contains(&&*name)
                .then(|| format!("a parameter needs a name: `x: {name}`"));
            return Err(self.lexer.unexpected("`:` and a type").maybe_help(help));
        }
        Ok(value)
    }

    fn declaration(&mut self, start: Span) -> Parsed<()> {
        let vars = self.separated(|parser| parser.binding(false))?;
        let last_type = self.build.func[vars[vars.len() - 1]].ty;
        for &var in &vars {
            if let Def::Param(_) = self.build.func[var].def {
                return Err(param_is_no_var(start));
            }
            self.build.func.values[var].def = Def::Var;
        }
        if self.lexer.at('=') {
            return self.assignment(vars, start);
        }
        if !last_type.is_known() {
            return Err(self.lexer.unexpected("`:` and a type, or `=` and a first value"));
        }
        for var in vars {
            let data = &mut self.build.func.values[var];
            data.ty = if data.ty.is_known() { data.ty } else { last_type };
        }
        Ok(())
    }

    fn label(&mut self) -> Parsed<()> {
        let (name, span) = self.name("a label")?;
        let block = self.build.label(&name, span);
        if self.lexer.at('(') {
            self.bracketed(|parser| {
                let param = parser.binding(true)?;
                parser.build.func.insert_param(block, parser.build.func[block].params.len(), param);
                Ok(())
            })?;
        }
        self.lexer.expect(':')
    }

    fn enter_block(&mut self, span: Span) -> Parsed<()> {
        let stranded = self.build.open_block().is_none() && self.build.has_blocks();
        self.build.ensure_block("entry");
        // After an error, the label may be on the line that could not be read.
        if stranded && self.build.is_sound() {
            return Err(Diagnostic::new(span, "this follows a terminator, so it is in no block")
                .help("put a label before it, or remove it"));
        }
        Ok(())
    }

    fn assignment(&mut self, results: Vec<Value>, start: Span) -> Parsed<()> {
        self.lexer.expect('=')?;
        self.enter_block(start)?;
        if (self.lexer.at_word("phi") || self.lexer.at_word("φ")) && self.lexer.ahead(1).at('(') {
            return self.phi(&results, start);
        }
        if self.at_wrapper("try") {
            return self.tried_call(&results, start);
        }
        if self.at_operation() {
            return self.operation(Some(&results), start, 0).map(drop);
        }
        let source = self.operand(0)?;
        self.build.push(InstData::new(Op::Copy, [source], start.to(self.lexer.previous)).giving(results));
        Ok(())
    }

    fn phi(&mut self, results: &[Value], start: Span) -> Parsed<()> {
        self.lexer.advance();
        let operands = self.bracketed(|parser| {
            let (name, span) = parser.name("a predecessor, as in `phi(entry: 0, body: next)`")?;
            parser
                .lexer
                .expect(':')
                .map_err(|error| error.help("name each edge: `phi(entry: 0, body: next)`"))?;
            if parser.at_operation() {
                return Err(Diagnostic::new(parser.lexer.span, "a φ takes only names and literals")
                    .help(format!("compute this in `{name}`, and give it a name")));
            }
            Ok((parser.build.block(&name, span), parser.operand(0)?))
        })?;
        let span = start.to(self.lexer.previous);
        match *results {
            [result] if self.build.func.is_var(result) => Err(param_is_no_var(span)),
            [result] => self.build.phi(result, operands, span),
            _ => Err(Diagnostic::new(span, "a φ gives one result")),
        }
    }

    /// `try call f(x), ok, catch e: failed`
    fn tried_call(&mut self, results: &[Value], start: Span) -> Parsed<()> {
        self.build.owner.module.types.complete_exceptions();
        self.lexer.advance();
        let (mut data, callee) = self.unplaced_operation(Some(results), start, 0)?;
        let shape = |error: Diagnostic| error.help("write it like `x = try call f(), ok, catch e: failed`");
        data.op = Op::Try(
            data.op.invoke().ok_or_else(|| shape(Diagnostic::new(data.span, "only a call can be tried")))?,
        );
        self.lexer.expect(',').map_err(shape)?;
        self.lexer.skip_newlines();
        let normal = self.edge()?;
        self.lexer.expect(',').map_err(shape)?;
        self.lexer.skip_newlines();
        if !self.lexer.eat_word("catch") {
            return Err(shape(self.lexer.unexpected("`catch`")));
        }
        data.results.push(if self.lexer.ahead(1).at(':') {
            let (name, span) = self.name("a name for the exception")?;
            self.lexer.advance();
            let exception = self.build.value(&name, span);
            self.redefined.extend(self.build.is_defined(exception).then_some((exception, span)));
            exception
        } else {
            self.build.anonymous(start)
        });
        let data =
            InstData { edges: [normal, self.edge()?].into(), span: start.to(self.lexer.previous), ..data };
        self.place(data, callee);
        Ok(())
    }

    fn statement(&mut self) -> Parsed<()> {
        let start = self.lexer.span;
        if self.at_wrapper("try") {
            return self.tried_call(&[], start);
        }
        let Some(op) = Op::named(self.lexer.text()).filter(|op| op.is_terminator()) else {
            return match self.at_operation() {
                true => self.operation(None, start, 0).map(drop),
                false => Err(unknown_statement(&self.lexer)),
            };
        };
        self.lexer.advance();
        let (mut args, mut edges) = (Vec::new(), Vec::new());
        match op {
            Op::Ret if !matches!(self.lexer.token, Token::Newline | Token::End | Token::Symbol('}')) => {
                args = self.separated(|parser| parser.operand(0))?;
            }
            Op::Raise => {
                self.build.owner.module.types.complete_exceptions();
                args.push(self.operand(0)?);
            }
            Op::Jump | Op::Fall => edges.push(self.edge()?),
            Op::Case => {
                args.push(self.tested()?);
                while self.lexer.eat(',') {
                    self.lexer.skip_newlines();
                    if edges.len() == args.len() {
                        return Err(Diagnostic::new(self.lexer.span, "this arm comes after `else`")
                            .help("put `else` last"));
                    }
                    args.extend(self.pattern()?);
                    edges.push(self.edge()?);
                }
            }
            Op::Br | Op::Switch => {
                args.push(self.operand(0)?);
                if !self.lexer.eat(',') {
                    return Err(unexpected_after_operand(&self.lexer, "`,` and a block"));
                }
                edges = self
                    .separated(|parser| {
                        if op == Op::Switch && parser.lexer.ahead(1).at(':') {
                            args.push(parser.operand(0)?);
                            parser.lexer.advance();
                        }
                        parser.edge().map(|edge| (edge, args.len()))
                    })
                    .and_then(|arms| in_switch_order(op, arms, start))?;
            }
            _ => {}
        }
        self.build.push(InstData::new(op, args, start.to(self.lexer.previous)).going(edges));
        Ok(())
    }

    /// `Nil:`, or `else:`, which has no literal.
    fn pattern(&mut self) -> Parsed<Option<Operand>> {
        let ctor = if self.lexer.eat_word("else") { None } else { Some(self.ctor()?) };
        let help = match self.lexer.at('(') {
            true => "an arm binds no fields; read them in its block, as in `field<Cons, 0>(xs)`",
            false => "write it like `case xs, Nil: done, Cons: more`",
        };
        self.lexer.expect(':').map_err(|error| error.help(help))?;
        Ok(ctor.map(|ctor| self.build.owner.module.types.literal(ctor).into()))
    }

    fn edge(&mut self) -> Parsed<Edge> {
        let (name, span) = self.name("a block")?;
        let to = self.build.block(&name, span);
        let args = if self.lexer.at('(') { self.bracketed(|parser| parser.operand(0))? } else { Vec::new() };
        Ok(Edge { to, args })
    }
}

/// Each edge comes with the number of operands read by then, which shows whether it had a literal.
fn in_switch_order(op: Op, arms: Vec<(Edge, usize)>, span: Span) -> Parsed<Vec<Edge>> {
    if op == Op::Switch && arms.iter().enumerate().any(|(index, arm)| arm.1 != index + 1) {
        return Err(Diagnostic::new(
            span,
            "a `switch` has its default block first, and a literal on each other arm",
        )
        .help("write it like `switch x, other, 1: one, 2: two`"));
    }
    Ok(arms.into_iter().map(|arm| arm.0).collect())
}

/// Given the token after a line's first name. `x: i64 = …` and `print(x)` are no labels.
fn at_label(mut lexer: Lexer) -> bool {
    if lexer.eat(':') {
        let is_type = match lexer.ahead(1).token {
            _ if lexer.at('(') || lexer.at('&') || lexer.token == Token::Region || lexer.at_word("fn") => {
                true
            }
            Token::Symbol('<') => !matches!(lexer.text(), "setat" | "setfield" | "store" | "callptr"),
            second => lexer.token == Token::Name && matches!(second, Token::Symbol('=' | ',')),
        };
        return !is_type;
    }
    if !lexer.eat('(') {
        return false;
    }
    lexer.skip_until(|lexer| !at_name(lexer) && !lexer.at(',') && lexer.token != Token::Newline);
    lexer.eat(')');
    lexer.at(':')
}

fn param_is_no_var(span: Span) -> Diagnostic {
    Diagnostic::new(span, "a block parameter or φ cannot be a var")
        .help("copy it into a var with another name")
}

fn unknown_statement(lexer: &Lexer) -> Diagnostic {
    let word = lexer.text();
    let terminators = Op::PLAIN.iter().filter(|op| op.is_terminator()).map(|op| op.name());
    let help = match word {
        "return" => Some("write `ret`".into()),
        "let" if lexer.ahead(1).at_word("mut") => Some("write `var x = 1`".into()),
        "let" => Some("leave it out: `x = 1`".into()),
        "goto" | "jmp" => Some("write `jump`".into()),
        "if" => Some("write `br condition, then_block, else_block`".into()),
        _ if Op::named(word).is_some() => Some(format!("operands go in brackets: `{word}(…)`")),
        "match" => Some("write it like `case xs, Nil: done, Cons: more`".into()),
        _ if lexer.ahead(1).at('[') => Some(format!("write `setat({word}, index, value)`")),
        _ if lexer.ahead(1).token == Token::Newline => Some(format!("a label ends in a colon: `{word}:`")),
        _ => did_you_mean(word, terminators.chain(["call", "var"])),
    };
    Diagnostic::new(lexer.span, format!("no instruction starts with `{word}` like this")).maybe_help(help)
}
