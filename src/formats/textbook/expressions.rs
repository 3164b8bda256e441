//! Infix expressions, by precedence climbing.

use super::statements::Parser;
use super::tokens::Token;
use super::{Expr, Form, MEMORY, Word};
use crate::formats::lexer::Parsed;
use crate::formats::literals::parse_number;
use crate::ir::*;

/// Each with its spellings, and how tightly it binds.
pub const INFIX: &[(Op, &[&str], u8)] = &[
    (Op::Or, &["||", "or"], 1),
    (Op::And, &["&&", "and"], 2),
    (Op::Eq, &["==", "="], COMPARISON),
    (Op::Ne, &["!=", "/="], COMPARISON),
    (Op::Lt, &["<"], COMPARISON),
    (Op::Le, &["<="], COMPARISON),
    (Op::Gt, &[">"], COMPARISON),
    (Op::Ge, &[">="], COMPARISON),
    (Op::Or, &["|"], 4),
    (Op::Xor, &["xor"], 5),
    (Op::And, &["&"], 6),
    (Op::Shl, &["<<"], 7),
    (Op::Shr, &[">>"], 7),
    (Op::Add, &["+"], 8),
    (Op::Sub, &["-"], 8),
    (Op::Mul, &["*"], 9),
    (Op::Div, &["/", "div"], 9),
    (Op::Rem, &["%", "mod"], 9),
];
const COMPARISON: u8 = 3;

/// `a[i, j]` is `a[i * ROW + j]`.
const ROW: i64 = 100;

pub fn number<'s>(number: i64) -> Expr<'s> {
    Form::Literal(Const::int(Type::I64, number)).of([])
}

impl<'s> Parser<'s> {
    pub fn expression(&mut self) -> Parsed<Expr<'s>> {
        self.infix(0)
    }

    pub fn expressions(&mut self) -> Parsed<Vec<Expr<'s>>> {
        let mut list = vec![self.expression()?];
        while self.tokens.eat(&[","]) {
            list.push(self.expression()?);
        }
        Ok(list)
    }

    /// The rest of a list whose `(` has been read.
    pub fn arguments(&mut self) -> Parsed<Vec<Expr<'s>>> {
        let list = if self.tokens.at(&[")"]) { Vec::new() } else { self.expressions()? };
        self.tokens.expect(")").map(|()| list)
    }

    fn infix(&mut self, above: u8) -> Parsed<Expr<'s>> {
        let mut left = self.operand()?;
        while let Some(&(op, _, binding)) =
            INFIX.iter().find(|infix| infix.2 > above && self.tokens.at(infix.1))
        {
            self.tokens.advance();
            let sides = [left, self.infix(binding)?];
            let is_logical = binding < COMPARISON;
            left = Form::Operation(op)
                .of(sides.map(|side| if is_logical { Form::Truth.of([side]) } else { side }));
        }
        Ok(left)
    }

    /// Every operand counts against the limit, as a long sum is a deep tree too.
    pub fn operand(&mut self) -> Parsed<Expr<'s>> {
        self.operands += 1;
        let (span, tokens) = (self.tokens.span, &mut self.tokens);
        if self.operands > NESTING_LIMIT {
            return Err(Diagnostic::new(
                span,
                format!("a statement has more than the limit of {NESTING_LIMIT} operands"),
            ));
        }
        Ok(if tokens.eat(&["-", "minus", "uminus"]) {
            match self.tokens.token {
                Token::Number => self.literal("-")?,
                _ => Form::Operation(Op::Neg).of([self.operand()?]),
            }
        } else if tokens.eat(&["not"]) {
            Form::Operation(Op::Not).of([Form::Truth.of([self.infix(COMPARISON - 1)?])])
        } else if tokens.eat(&["!"]) {
            Form::Operation(Op::Not).of([Form::Truth.of([self.operand()?])])
        } else if tokens.eat(&["~"]) {
            Form::Operation(Op::Xor).of([self.operand()?, number(-1)])
        } else if tokens.eat(&["*"]) {
            Form::Element(Word { text: MEMORY, span }).of([self.operand()?])
        } else if tokens.eat(&["&"]) {
            Form::Address(tokens.name()?).of([])
        } else if tokens.eat(&["?"]) {
            Form::Unknown.of([])
        } else if tokens.eat(&["("]) {
            let inner = self.expression()?;
            self.tokens.expect(")").map(|()| inner)?
        } else if tokens.at(&["true", "false"]) {
            Form::Literal(Const::bool(tokens.advance().text.eq_ignore_ascii_case("true"))).of([])
        } else if tokens.token == Token::Number {
            self.literal("")?
        } else if tokens.token == Token::Name && !tokens.at(&["goto", "then", "else"]) {
            self.named()?
        } else {
            return Err(tokens.unexpected("a value"));
        })
    }

    fn literal(&mut self, sign: &str) -> Parsed<Expr<'s>> {
        let Word { text, span } = self.tokens.advance();
        let open =
            parse_number(&format!("{sign}{text}")).map_err(|message| Diagnostic::new(span, message))?;
        let ty = if open.ty.is_int() || open.ty == Type::INT_LITERAL { Type::I64 } else { Type::F64 };
        Ok(Form::Literal(Const { ty, ..open }).of([]))
    }

    fn named(&mut self) -> Parsed<Expr<'s>> {
        let has_keyword = self.tokens.next().token == Token::Name && self.tokens.eat(&["call"]);
        let is_phi = self.tokens.at(&["phi", "φ", "Φ", "ϕ", "ɸ"]);
        let is_input = self.tokens.at(&["read", "input"]);
        let name = self.tokens.advance();
        if self.tokens.eat(&["("]) {
            let args = self.arguments()?;
            let arity = |op: &Op| match op.info().typing {
                Typing::Unary(_) => args.len() == 1,
                Typing::Binary(_) | Typing::Compare(_) => args.len() == 2,
                _ => false,
            };
            let is_infix = |op: &Op| *op == Op::Neg || INFIX.iter().any(|infix| infix.0 == *op);
            let form = match Op::named(name.text).filter(is_infix).filter(arity) {
                _ if is_phi => Form::Phi,
                _ if is_input && args.is_empty() => Form::Unknown,
                Some(op) => Form::Operation(op),
                None => Form::Call(name),
            };
            return Ok(form.of(args));
        }
        if has_keyword {
            self.tokens.eat(&[","]);
            let count = self.tokens.word(self.tokens.span).text.parse().ok();
            count.inspect(|_| _ = self.tokens.advance());
            return Ok(Form::CallWithParams(name, count).of([]));
        }
        let mut indices = Vec::new();
        while self.tokens.eat(&["["]) {
            indices.extend(self.expressions()?);
            self.tokens.expect("]")?;
        }
        let flatten = |row, column| {
            Form::Operation(Op::Add).of([Form::Operation(Op::Mul).of([row, number(ROW)]), column])
        };
        Ok(match indices.into_iter().reduce(flatten) {
            Some(index) => Form::Element(name).of([index]),
            None => Form::Name(name).of([]),
        })
    }
}
