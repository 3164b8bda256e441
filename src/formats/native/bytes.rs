//! Reads what byte memory adds to the syntax: addresses, statics, promises and the operations on bytes.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::parser::{Parser, at_name, name};
use crate::formats::lexer::{Lexer, Parsed, Token};
use crate::formats::literals::{settle, unquote_bytes};
use crate::ir::*;

/// The functions and statics of a text. After `@`, such a name is an address, and any other reads a global.
pub(super) type Addressable<'s> = FxHashSet<Cow<'s, str>>;

pub(super) fn addressable(text: &str) -> Addressable<'_> {
    let mut names = Addressable::default();
    let mut lexer = Lexer::by_lines(if text.contains('@') { text } else { "" });
    while lexer.token != Token::End {
        if matches!(lexer.advance(), "fn" | "static") && at_name(&lexer) {
            eat_var(&mut lexer);
            names.extend(name(&mut lexer, "a name").map(|word| word.0));
        }
    }
    names
}

pub(super) fn eat_var(lexer: &mut Lexer) -> bool {
    lexer.at_word("var") && at_name(&lexer.ahead(1)) && lexer.eat_word("var")
}

/// The operations on bytes that have types in angle brackets.
pub(super) const TYPED: [&str; 4] = ["load", "store", "callptr", "opaque"];

impl Parser<'_, '_> {
    pub(super) fn at_address(&self) -> bool {
        self.lexer.at('@')
            && name(&mut self.lexer.ahead(1), "").is_ok_and(|word| self.addressable.contains(&word.0))
    }

    /// `@table`, or `@table + 8`.
    pub(super) fn address(&mut self) -> Parsed<Operand> {
        self.lexer.advance();
        let (name, span) = self.name("a name")?;
        let offset = match self.lexer.eat('-') {
            true => self.whole_number::<i128>()?.wrapping_neg() as i64,
            false if self.lexer.eat('+') || self.lexer.token == Token::Number => self.whole_number()?,
            false => 0,
        };
        Ok(self.build.owner.address(&name, offset, span))
    }

    fn whole_number<T: std::str::FromStr>(&mut self) -> Parsed<T> {
        let number = self.lexer.text().parse().map_err(|_| self.lexer.unexpected("a number of bytes"));
        number.inspect(|_| _ = self.lexer.advance())
    }

    /// `load<i32>` and its kin, after their first word. `None` for any other operation.
    pub(super) fn byte_operator(&mut self, word: &str) -> Parsed<Option<Op>> {
        let access: fn(Type) -> Op = match word {
            "volatile" if self.lexer.eat_word("load") => Op::VolatileLoad,
            "volatile" if self.lexer.eat_word("store") => Op::VolatileStore,
            "load" if self.lexer.at('<') => Op::LoadBytes,
            "store" if self.lexer.at('<') => Op::StoreBytes,
            "opaque" => return Ok(Some(Op::Opaque(Text::default()))),
            _ => return Ok(None),
        };
        self.type_argument().map(access).map(Some)
    }

    /// What follows `callptr` or `opaque`: the types of the results, and the operands.
    pub(super) fn blind_call(
        &mut self,
        mut op: Op,
        results: Option<&[Value]>,
        start: Span,
        depth: usize,
    ) -> Parsed<InstData> {
        let mut types = Vec::new();
        if self.lexer.eat('<') {
            types = self.separated(Self::ty)?;
            self.lexer.expect('>')?;
        }
        let mut description = if let Op::Opaque(text) = &mut op { Some(text) } else { None };
        let args = self.bracketed(|parser| match description.take() {
            Some(_) if parser.lexer.token != Token::Quoted => {
                Err(parser.lexer.unexpected("the operation's name in double quotes"))
            }
            Some(text) => {
                let (words, _) = parser.name("a name")?;
                *text = parser.build.owner.module.names.text(&words);
                Ok(None)
            }
            None => parser.operand(depth).map(Some),
        })?;
        let span = start.to(self.lexer.previous);
        let results = match results {
            Some(results) => results.to_vec(),
            None => {
                (0..if depth == 0 { types.len() } else { 1 }).map(|_| self.build.anonymous(span)).collect()
            }
        };
        if results.len() != types.len() {
            return Err(Diagnostic::new(
                span,
                "this needs one type for each result, as in `callptr<i32>(f)`",
            ));
        }
        results.iter().zip(types).for_each(|(&result, ty)| self.build.annotate(result, ty, span));
        Ok(InstData::new(op, args.into_iter().flatten(), span).giving(results))
    }

    /// `(p, i * 4, 8)`. Only the last term may go without a stride.
    pub(super) fn offset_operands(&mut self, depth: usize) -> Parsed<Vec<Operand>> {
        let mut args = Vec::new();
        self.bracketed(|parser| {
            if args.len() > 1 && args.len().is_multiple_of(2) {
                let error = Diagnostic::new(parser.lexer.span, "plain bytes come last in an `offset`");
                return Err(error.help("write it like `offset(p, i * 4, j * 1, 8)`"));
            }
            args.push(parser.operand(depth)?);
            if args.len() > 1 && parser.lexer.eat('*') {
                args.push(parser.operand(depth)?);
            }
            Ok(())
        })?;
        Ok(args)
    }

    /// A function's parameters, which may end in `...`.
    pub(super) fn parameters(&mut self) -> Parsed<Vec<Value>> {
        let params = self.bracketed(|parser| {
            if !parser.lexer.rest().starts_with("...") {
                return parser.parameter().map(Some);
            }
            parser.lexer = parser.lexer.ahead(3);
            parser.build.func.variadic = true;
            if parser.lexer.at(',') { Err(parser.lexer.unexpected("`)` after `...`")) } else { Ok(None) }
        })?;
        Ok(params.into_iter().flatten().collect())
    }

    /// `[noalias(p), readonly]`, if it is there.
    pub(super) fn promises(&mut self) -> Parsed<()> {
        if !self.lexer.eat('[') {
            return Ok(());
        }
        let mut promises = Promises::default();
        self.separated(|parser| {
            if let Some((_, flag)) = promises.flags().into_iter().find(|flag| parser.lexer.eat_word(flag.0)) {
                *flag = true;
            } else if let Some((_, list)) =
                promises.lists().into_iter().find(|list| parser.lexer.eat_word(list.0))
            {
                list.extend(parser.bracketed(Self::promised_parameter)?);
            } else {
                let help = format!(
                    "write `noalias(p)`, `nocapture(p)`, {}",
                    promises.flags().map(|flag| format!("`{}`", flag.0)).join(", ")
                );
                return Err(parser.lexer.unexpected("a promise").help(help));
            }
            Ok(())
        })?;
        self.build.func.promises = promises;
        self.lexer.expect(']')
    }

    fn promised_parameter(&mut self) -> Parsed<Value> {
        let (name, span) = self.name("a parameter")?;
        let value = self.build.value(&name, span);
        match self.build.func[value].ty {
            Type::PTR => Ok(value),
            _ => Err(Diagnostic::new(span, format!("`{name}` is no parameter of type `ptr`"))),
        }
    }

    /// `= "text", i32[1, 2], zeros(8)`
    pub(super) fn contents(&mut self, mutable: bool) -> Parsed<()> {
        self.lexer
            .expect('=')
            .map_err(|error| error.help("a static is written like `static var n = i32[0]`"))?;
        let pieces = self.separated(Self::piece)?;
        self.build.func.contents = Some(Rc::new(Static { mutable, pieces }));
        self.end_of_line()
    }

    fn piece(&mut self) -> Parsed<Piece> {
        let span = self.lexer.span;
        if self.lexer.token == Token::Quoted {
            let text = unquote_bytes(self.lexer.advance()).map(Piece::Text);
            return text.ok_or_else(|| Diagnostic::new(span, "this text has an unknown escape"));
        }
        for (word, piece) in [("zeros", Piece::Zeros as fn(u64) -> Piece), ("opaque", Piece::Opaque)] {
            if self.lexer.eat_word(word) {
                self.lexer.expect('(')?;
                let size = self.whole_number()?;
                return self.lexer.expect(')').map(|()| piece(size));
            }
        }
        let ty = Type::scalar(self.lexer.text()).filter(|ty| ty.is_storable());
        let ty =
            ty.ok_or_else(|| self.lexer.unexpected("text in quotes, `zeros(8)` or a list like `i32[1, 2]`"))?;
        self.lexer.advance();
        self.lexer.expect('[')?;
        let items = self.separated(|parser| {
            let at = parser.lexer;
            let item = match (!parser.at_operation()).then(|| parser.operand(0)).transpose()? {
                Some(Operand::Const(open)) if open.ty != ty => settle(open, ty).map(Operand::from),
                Some(address @ Operand::Address(..)) if ty == Type::PTR => Some(address),
                other => other.filter(|item| item.constant().is_some()),
            };
            let wanted = || format!("a literal of type `{}`", parser.build.owner.module.types.show(ty));
            item.ok_or_else(|| at.unexpected(&wanted()))
        })?;
        self.lexer.expect(']').map(|()| Piece::List(ty, items))
    }
}
