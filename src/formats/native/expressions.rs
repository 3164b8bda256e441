//! Literals and nested operations. Nesting is only notation: each operation becomes one instruction.

use super::bytes::TYPED;
use super::parser::{Parser, Word};
use super::places::forbid_regions;
use super::types::{self, pointer_to};
use crate::formats::build::FunctionBuilder;
use crate::formats::lexer::{Lexer, Parsed, Token};
use crate::formats::literals::{only_char, parse_number, unquote};
use crate::ir::*;
use crate::words::did_you_mean;

/// The operations that may have numbers or a constructor in angle brackets.
const INDEXED: [&str; 6] = ["field", "setfield", "at", "setat", "arrayof", "vectorof"];

impl<'s> Parser<'s, '_> {
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let (start, ty) = (self.lexer, types::ty(&mut self.lexer, &mut self.build.owner.module.types, 0)?);
        if self.in_signature { Ok(ty) } else { forbid_regions(start, &self.lexer).map(|()| ty) }
    }

    pub(super) fn type_argument(&mut self) -> Parsed<Type> {
        types::type_argument(&mut self.lexer, &mut self.build.owner.module.types, 0)
    }

    pub(super) fn at_ctor(&self) -> Option<Ctor> {
        self.build.owner.module.types.ctor_named(self.lexer.text())
    }

    pub(super) fn ctor(&mut self) -> Parsed<Ctor> {
        let known = self.build.owner.module.types.ctors.values().map(|ctor| &*ctor.name);
        let unknown = || {
            self.lexer.unexpected("a constructor").maybe_help(match self.lexer.text() {
                "_" | "default" => Some("the arm for all others is `else`".into()),
                word => did_you_mean(word, known),
            })
        };
        self.at_ctor().ok_or_else(unknown).inspect(|_| _ = self.lexer.advance())
    }

    pub(super) fn at_literal_word(&self) -> bool {
        self.lexer.token == Token::Name
            && (self.lexer.text() == "undef" || literal_word(self.lexer.text()).is_some())
    }

    pub(super) fn at_operation(&self) -> bool {
        let word = self.lexer.text();
        match (self.lexer.token, self.lexer.ahead(1).token) {
            _ if self.at_place_operation() => true,
            (Token::Symbol('@'), _) => !self.at_address(),
            (Token::Name, Token::Symbol('(')) => true,
            (Token::Name, Token::Symbol('<')) => {
                INDEXED.contains(&word)
                    || TYPED.contains(&word)
                    || Op::named(word).is_some_and(Op::takes_type)
            }
            (Token::Name, next) => {
                word == "call"
                    || (matches!(word, "closure" | "perform" | "clause" | "capture" | "checked" | "volatile")
                        && matches!(next, Token::Name | Token::Quoted))
            }
            _ => false,
        }
    }

    /// `try` and `checked` are words of their own only before a call.
    pub(super) fn at_wrapper(&self, word: &str) -> bool {
        self.lexer.at_word(word) && self.lexer.ahead(1).token == Token::Name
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
            (Token::Symbol('@'), _) => return self.address(),
            (Token::Name, "null") if !self.binds_null => Const::NULL,
            (Token::Name, "undef") => {
                self.lexer.advance();
                return Ok(Operand::Undef(if self.lexer.at('<') {
                    self.type_argument()?
                } else {
                    Type::UNKNOWN
                }));
            }
            (Token::Name, word) if let Some(constant) = literal_word(word) => constant,
            (Token::Name, word) if let Some(ctor) = self.at_ctor() => {
                let types = &self.build.owner.module.types;
                if !types.ctors[ctor].fields.is_empty() {
                    return Err(Diagnostic::new(span, format!("`{word}` has fields"))
                        .help(format!("write `{word}(…)`")));
                }
                types.literal(ctor)
            }
            (Token::Symbol(bracket @ ('(' | '[')), _) => {
                let help = if bracket == '(' {
                    "a tuple is built with `tuple(a, b)`"
                } else {
                    "an array is built with `arrayof(a, b)`"
                };
                return Err(self.lexer.unexpected("a name, a literal or an operation").help(help));
            }
            _ => {
                let (name, span) = self.name("a name, a literal or an operation")?;
                return Ok(self.build.value(&name, span).into());
            }
        };
        self.lexer.advance();
        // `inf<f32>` and `nan<f32>`: a word cannot take a suffix.
        if constant.ty == Type::FLOAT_LITERAL && self.lexer.at('<') && self.lexer.ahead(1).at_word("f32") {
            return Ok(Const::float(self.type_argument()?, f64::from_bits(constant.bits)).into());
        }
        Ok(constant.into())
    }

    /// Without `results`, the operation is a statement at depth 0 and an operand below that.
    pub(super) fn operation(&mut self, results: Option<&[Value]>, start: Span, depth: usize) -> Parsed<Inst> {
        let checked = self.at_wrapper("checked") && self.lexer.eat_word("checked");
        let (mut data, callee) = self.unplaced_operation(results, start, depth)?;
        if checked {
            let call = data.op.invoke().filter(|invoke| matches!(invoke, Invoke::Call(_) | Invoke::Apply));
            data.op = Op::Checked(
                call.ok_or_else(|| Diagnostic::new(data.span, "only `call` and `apply` can be checked"))?,
            );
        }
        Ok(self.place(data, callee))
    }

    pub(super) fn place(&mut self, data: InstData, callee: Option<Word<'s>>) -> Inst {
        let inst = self.build.push(data);
        callee.into_iter().for_each(|(callee, span)| self.build.link(inst, &callee, span));
        inst
    }

    /// The operation, and the function or global that it names. Its operands are already in the block.
    pub(super) fn unplaced_operation(
        &mut self,
        results: Option<&[Value]>,
        start: Span,
        depth: usize,
    ) -> Parsed<(InstData, Option<Word<'s>>)> {
        self.lexer.check_depth(depth).map_err(|error| error.help("give some of the inner results a name"))?;
        if self.at_place_operation() {
            let data = self.place_operation(start, depth)?;
            let results = results.map_or_else(|| vec![self.build.anonymous(data.span)], <[_]>::to_vec);
            return Ok((data.giving(results), None));
        }
        let (mut op, callee) = self.operator()?;
        if op.is_blind_call() {
            return self.blind_call(op, results, start, depth).map(|data| (data, None));
        }
        let written_type = if op.takes_type() { Some(self.type_argument()?) } else { None };
        let mut fields = 0;
        let args = match op {
            Op::Global(_) => Vec::new(),
            Op::Offset => self.offset_operands(depth)?,
            Op::Closure(_) if !self.lexer.at('(') => {
                return Err(self
                    .lexer
                    .unexpected("`(`")
                    .help("the captures go in brackets, even if there are none"));
            }
            _ => self.bracketed(|parser| {
                if let Op::Tuple(mutable) = &mut op
                    && !matches!(parser.lexer.ahead(1).token, Token::Symbol(',' | ')'))
                    && parser.lexer.eat_word("mut")
                {
                    *mutable |= 1u32.unbounded_shl(fields);
                }
                fields += 1;
                parser.operand(depth)
            })?,
        };
        let span = start.to(self.lexer.previous);
        let mut data = InstData::new(op, args, span);
        match results {
            Some(results) => data.results = results.into(),
            None if depth == 0 && !data.gives_result() => {}
            None => data.results.push(self.build.anonymous(span)),
        }
        if let Some((written, result)) = written_type.zip(data.result()) {
            let allocates = op.info().typing == Typing::Allocate;
            let ty = if allocates {
                pointer_to(written, &mut self.build.owner.module.types, span)?
            } else if op.makes_cell() {
                self.build.owner.module.types.intern(TypeData::Ref(Hold::Cell, written))
            } else {
                written
            };
            self.build.annotate(result, ty, span);
        }
        if op.is_effect() || matches!(op, Op::Unwind | Op::Reinstate) {
            self.build.owner.module.types.complete_exceptions();
        }
        Ok((data, callee))
    }

    /// What comes before the operands: the operation, and the function or global that it names.
    fn operator(&mut self) -> Parsed<(Op, Option<Word<'s>>)> {
        let unlinked = FunctionBuilder::unlinked();
        if self.lexer.eat('@') {
            return Ok((Op::Global(unlinked), Some(self.name("a global")?)));
        }
        let (ctor, (word, span)) = (self.at_ctor(), self.name("an operation")?);
        let op = match &*word {
            "call" => return Ok((Op::Call(unlinked), Some(self.name("the function to call")?))),
            "closure" => return Ok((Op::Closure(unlinked), Some(self.name("a function")?))),
            "perform" => return Ok((Op::Perform(unlinked), Some(self.name("an effect")?))),
            "clause" => return Ok((Op::Clause(unlinked), Some(self.name("an effect")?))),
            "capture" => return Ok((Op::Capture(unlinked), Some(self.name("an effect")?))),
            _ if let Some(op) = self.byte_operator(&word)? => op,
            "tuple" => Op::Tuple(0),
            "field" => Op::Field(self.member()?),
            "setfield" => Op::SetField(self.member()?),
            "at" => Op::At(self.optional_number(0)?),
            "setat" => Op::SetAt(self.optional_number(0)?),
            "arrayof" => Op::ArrayOf(self.optional_number(1)?),
            "vectorof" => Op::VectorOf(self.optional_number(1)?),
            _ if let Some(ctor) = ctor => match self.build.owner.module.types.ctors[ctor].fields.len() {
                0 => {
                    return Err(Diagnostic::new(span, format!("`{word}` has no fields"))
                        .help("leave the brackets out"));
                }
                _ => Op::Construct(ctor),
            },
            _ => Op::named(&word)
                .filter(|op| !op.is_terminator())
                .ok_or_else(|| unknown_operation(&word, span, &self.build.owner.module.types))?,
        };
        Ok((op, None))
    }

    /// `<0>` or `<Cons, 0>`.
    fn member(&mut self) -> Parsed<Member> {
        let help =
            |error: Diagnostic| error.help("name the field: `field<0>(pair)`, or `field<Cons, 0>(list)`");
        self.lexer.expect('<').map_err(help)?;
        let ctor = if self.lexer.token == Token::Name { Some(self.ctor()?) } else { None };
        ctor.map_or(Ok(()), |_| self.lexer.expect(',').map_err(help))?;
        Ok(Member::new(ctor, self.closing_number(0)?.into()))
    }

    /// `<n>`, which may be left out where `n` is the least that it can be.
    fn optional_number(&mut self, least: u8) -> Parsed<u8> {
        if self.lexer.eat('<') { self.closing_number(least) } else { Ok(least) }
    }

    fn closing_number(&mut self, least: u8) -> Parsed<u8> {
        let most = least + MOST_FIELDS as u8 - 1;
        let number = self.lexer.text().parse().ok().filter(|number| (least..=most).contains(number));
        let number =
            number.ok_or_else(|| self.lexer.unexpected(&format!("a number from {least} to {most}")))?;
        self.lexer.advance();
        self.lexer.expect('>').map(|()| number)
    }

    /// `@counter = …`
    pub(super) fn set_global(&mut self) -> Parsed<()> {
        let start = self.lexer.span;
        self.lexer.advance();
        let (global, span) = self.name("a global")?;
        self.lexer.expect('=')?;
        let (op, value) = (Op::SetGlobal(FunctionBuilder::unlinked()), self.operand(0)?);
        let inst = self.build.push(InstData::new(op, [value], start.to(self.lexer.previous)));
        self.build.link(inst, &global, span);
        Ok(())
    }
}

/// People who know other languages write `a + b`, or end a line in `;`.
pub(super) fn unexpected_after_operand(lexer: &Lexer, wanted: &str) -> Diagnostic {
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
    let rest = lexer.rest_of_line();
    let help = match INFIX.iter().find(|(symbol, _)| rest.starts_with(symbol)) {
        _ if lexer.at('<') && lexer.previous_text() == "array" => {
            Some("an array takes its type from its first value: `array(n, 0)`".into())
        }
        _ if lexer.at('[') => Some(format!("write `at({}, index)`", lexer.previous_text())),
        Some((_, op)) => Some(format!("operations come first: `{}(a, b)`", op.name())),
        None if lexer.previous_text() == "const" => Some("a literal needs no `const`".into()),
        None if Op::named(lexer.previous_text()).is_some()
            && matches!(lexer.token, Token::Name | Token::Number) =>
        {
            Some(format!("operands go in brackets: `{}(…)`", lexer.previous_text()))
        }
        None if rest.starts_with("//") => Some("a comment starts with `#`".into()),
        None => rest.starts_with(';').then(|| "each statement has its own line, without a `;`".into()),
    };
    lexer.unexpected(wanted).maybe_help(help)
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

fn unknown_operation(word: &str, span: Span, types: &Types) -> Diagnostic {
    if word.starts_with(char::is_uppercase) {
        let help = did_you_mean(word, types.ctors.values().map(|ctor| &*ctor.name));
        return Diagnostic::new(span, format!("no constructor `{word}`"))
            .help(help.unwrap_or("declare it with `data`".into()));
    }
    let operations = Op::PLAIN.iter().filter(|op| !op.is_terminator()).map(|op| op.name());
    let call = format!("to call a function, write `call {word}(…)`");
    let guess = match word {
        "drop" => Some("`dead x` ends a var, and `move x` takes its value.".into()),
        "mod" => Some("did you mean `rem`?".into()),
        "len" | "size" => Some("did you mean `length`?".into()),
        _ => did_you_mean(word, operations.chain(INDEXED).chain(["tuple"])),
    };
    let help = guess.map_or(call.clone(), |guess| format!("{guess} Or, {call}"));
    Diagnostic::new(span, format!("no operation `{word}`")).help(help)
}
