//! Types, literals and nested operations. Nesting is only notation: each operation becomes one instruction.

use super::parser::Parser;
use crate::formats::build::FunctionBuilder;
use crate::formats::lexer::{Parsed, Token};
use crate::formats::literals::{only_char, parse_number, unquote};
use crate::ir::*;
use crate::words::did_you_mean;

impl Parser<'_, '_> {
    pub(super) fn ty(&mut self, depth: usize) -> Parsed<Type> {
        self.lexer.check_depth(depth)?;
        let (name, span) = self.name("a type")?;
        if name == "ptr" {
            let pointee = self.type_argument(depth + 1)?;
            return Ok(self.build.owner.module.types.intern(TypeData::Ptr(pointee)));
        }
        Type::scalar(&name).ok_or_else(|| {
            let help = match &*name {
                "int" | "long" => "write `i64`".into(),
                "float" | "double" => "write `f64`".into(),
                _ => did_you_mean(&name, Type::scalar_names())
                    .unwrap_or(format!("the types are {} and ptr<T>", Type::scalar_names().join(", "))),
            };
            Diagnostic::new(span, format!("no type `{name}`")).help(help)
        })
    }

    fn type_argument(&mut self, depth: usize) -> Parsed<Type> {
        self.lexer.expect('<').map_err(|error| error.help("a type goes here, such as `<i64>`"))?;
        let ty = self.ty(depth)?;
        self.lexer.expect('>').map(|()| ty)
    }

    pub(super) fn at_literal_word(&self) -> bool {
        self.lexer.token == Token::Name
            && (self.lexer.text() == "undef" || literal_word(self.lexer.text()).is_some())
    }

    pub(super) fn at_operation(&self) -> bool {
        let typed = || Op::named(self.lexer.text()).is_some_and(Op::takes_type);
        self.lexer.token == Token::Name
            && match self.lexer.ahead(1).token {
                Token::Symbol('(') => true,
                Token::Symbol('<') => typed(),
                _ => self.lexer.text() == "call",
            }
    }

    pub(super) fn operand(&mut self, depth: usize) -> Parsed<Operand> {
        let span = self.lexer.span;
        if self.at_operation() {
            let inst = self.operation(None, span, depth + 1)?;
            return Ok(self.build.func[inst].results[0].into());
        }
        let constant = match (self.lexer.token, self.lexer.text()) {
            (Token::Number, text) => parse_number(text).map_err(|message| Diagnostic::new(span, message))?,
            (Token::Char, text) => (unquote(text).as_deref().and_then(only_char))
                .ok_or_else(|| Diagnostic::new(span, "a char holds exactly one character"))?,
            (Token::Symbol('-'), _) if self.lexer.ahead(1).at_word("inf") => {
                self.lexer.advance();
                Const::float(Type::FLOAT_LITERAL, f64::NEG_INFINITY)
            }
            (Token::Name, "undef") => {
                self.lexer.advance();
                return Ok(Operand::Undef(if self.lexer.at('<') {
                    self.type_argument(0)?
                } else {
                    Type::UNKNOWN
                }));
            }
            (Token::Name, word) if let Some(constant) = literal_word(word) => constant,
            _ => {
                let (name, span) = self.name("a name, a literal or an operation")?;
                return Ok(self.build.value(&name, span).into());
            }
        };
        self.lexer.advance();
        // `inf<f32>` and `nan<f32>`: a word cannot take a suffix.
        if constant.ty == Type::FLOAT_LITERAL && self.lexer.at('<') && self.lexer.ahead(1).at_word("f32") {
            return Ok(Const::float(self.type_argument(0)?, f64::from_bits(constant.bits)).into());
        }
        Ok(constant.into())
    }

    /// Without `results`, the operation is a statement at depth 0 and an operand below that.
    pub(super) fn operation(&mut self, results: Option<&[Value]>, start: Span, depth: usize) -> Parsed<Inst> {
        self.lexer.check_depth(depth).map_err(|error| error.help("give some of the inner results a name"))?;
        let (word, word_span) = self.name("an operation")?;
        let callee = if word == "call" { Some(self.name("the function to call")?) } else { None };
        let op = match Op::named(&word).filter(|op| !op.is_terminator()) {
            _ if callee.is_some() => FunctionBuilder::unlinked_call(),
            Some(op) => op,
            None => return Err(unknown_operation(&word, word_span)),
        };
        let written_type = if op.takes_type() { Some(self.type_argument(0)?) } else { None };
        let args = self.bracketed(|parser| parser.operand(depth))?;
        let span = start.to(self.lexer.previous);
        let mut data = InstData::new(op, args, span);
        match results {
            Some(results) => data.results = results.into(),
            None if depth == 0 && (callee.is_some() || !data.gives_result()) => {}
            None => data.results.push(self.build.anonymous(span)),
        }
        if let Some((written, result)) = written_type.zip(data.result()) {
            let allocates = op.info().typing == Typing::Allocate;
            let ty = if allocates {
                self.build.owner.module.types.intern(TypeData::Ptr(written))
            } else {
                written
            };
            self.build.annotate(result, ty, span);
        }
        let inst = self.build.push(data);
        if let Some((callee, span)) = callee {
            self.build.link(inst, &callee, span);
        }
        Ok(inst)
    }

    /// People who know other languages write `a + b`, or end a line in `;`.
    pub(super) fn unexpected_after_operand(&self, wanted: &str) -> Diagnostic {
        const INFIX: [(&str, Op); 13] = [
            ("+", Op::Add),
            ("-", Op::Sub),
            ("*", Op::Mul),
            ("/ ", Op::Div),
            ("%", Op::Rem),
            ("&", Op::And),
            ("|", Op::Or),
            ("==", Op::Eq),
            ("!=", Op::Ne),
            ("<=", Op::Le),
            ("<", Op::Lt),
            (">=", Op::Ge),
            (">", Op::Gt),
        ];
        let rest = self.lexer.rest_of_line();
        let help = match INFIX.iter().find(|(symbol, _)| rest.starts_with(symbol)) {
            Some((_, op)) => Some(format!("operations come first: `{}(a, b)`", op.name())),
            None if self.lexer.previous_text() == "const" => Some("a literal needs no `const`".into()),
            None if Op::named(self.lexer.previous_text()).is_some()
                && matches!(self.lexer.token, Token::Name | Token::Number) =>
            {
                Some(format!("operands go in brackets: `{}(…)`", self.lexer.previous_text()))
            }
            None if rest.starts_with("//") => Some("a comment starts with `#`".into()),
            None => rest.starts_with(';').then(|| "each statement has its own line, without a `;`".into()),
        };
        self.lexer.unexpected(wanted).maybe_help(help)
    }
}

fn literal_word(word: &str) -> Option<Const> {
    match word {
        "true" | "false" => Some(Const::bool(word == "true")),
        "unit" => Some(Const::UNIT),
        "inf" => Some(Const::float(Type::FLOAT_LITERAL, f64::INFINITY)),
        "nan" => Some(Const::float(Type::FLOAT_LITERAL, f64::NAN)),
        _ => None,
    }
}

fn unknown_operation(word: &str, span: Span) -> Diagnostic {
    let operations = Op::PLAIN.iter().filter(|op| !op.is_terminator()).map(|op| op.name());
    let call = format!("to call a function, write `call {word}(…)`");
    let guess =
        if word == "mod" { Some("did you mean `rem`?".into()) } else { did_you_mean(word, operations) };
    let help = guess.map_or(call.clone(), |guess| format!("{guess} Or, {call}"));
    Diagnostic::new(span, format!("no operation `{word}`")).help(help)
}
