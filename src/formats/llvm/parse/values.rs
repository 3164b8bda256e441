//! Operands: names, literals, aggregates and constant expressions.

use super::super::lexer::unquote;
use super::*;

/// Whether a value can start with this word. Any other, before an argument, is an attribute.
pub fn starts_value(word: &str) -> bool {
    matches!(
        word,
        "true" | "false" | "null" | "none" | "undef" | "poison" | "zeroinitializer" | "asm" | "splat"
    ) || matches!(word, "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth")
        || word.get(1..3) == Some("0x")
        || Opcode::named(word).is_some()
}

impl<'s> Parser<'s> {
    pub(super) fn typed(&mut self) -> Parsed<Typed<'s>> {
        let ty = self.ty()?;
        self.value(ty)
    }

    pub(super) fn value(&mut self, ty: Ty) -> Parsed<Typed<'s>> {
        let start = self.lexer.span;
        let term = match self.lexer.token {
            _ if self.unit.types.shape(ty) == Some(&Shape::Word("metadata")) => {
                self.nested(Self::metadata_argument)?
            }
            Token::Local => Term::Local(self.local()?.name),
            Token::Global | Token::Symbol('@') => Term::Global(self.global_name(false)?.name),
            Token::Number => self.number(ty)?,
            Token::Bytes => Term::Bytes(unquote(&self.lexer.advance()[1..])),
            Token::Symbol('[' | '{' | '<') => self.nested(Self::aggregate)?,
            Token::Word if starts_value(self.lexer.text()) => self.nested(|parser| parser.worded(ty))?,
            _ => return Err(self.lexer.unexpected("a value")),
        };
        Ok(Typed { ty, term, span: start.to(self.lexer.previous) })
    }

    fn metadata_argument(&mut self) -> Parsed<Term<'s>> {
        if self.at_type() { self.typed().map(drop) } else { self.skip_metadata() }?;
        Ok(Term::Other)
    }

    fn number(&mut self, ty: Ty) -> Parsed<Term<'s>> {
        let (text, ty) = (self.lexer.text(), self.unit.types.resolve(ty));
        let term = match ty {
            Ty::Int(..=64) => integer(text).map(Term::Int),
            Ty::Float | Ty::Double => float(text, ty).map(Term::Float),
            Ty::Int(bits) => Some(wide_integer(text, bits).map_or(Term::Other, Term::Bytes)),
            _ => matches!(self.unit.types.shape(ty), Some(Shape::Word(_)))
                .then(|| odd_float(text).map_or(Term::Other, Term::Bytes)),
        };
        let term = term.ok_or_else(|| {
            self.lexer.unexpected(&format!("a value of type `{}`", self.unit.types.spell(ty)))
        });
        self.lexer.advance();
        term
    }

    fn aggregate(&mut self) -> Parsed<Term<'s>> {
        let (close, packed) = match self.lexer.advance() {
            "[" => (']', false),
            "{" => ('}', false),
            _ if self.lexer.eat('{') => ('}', true),
            _ => ('>', false),
        };
        let mut members = Vec::new();
        self.list(close, |parser| parser.typed().map(|member| members.push(member)))?;
        if packed {
            self.lexer.expect('>')?;
        }
        Ok(Term::Aggregate(members))
    }

    fn worded(&mut self, ty: Ty) -> Parsed<Term<'s>> {
        if self.lexer.text().get(1..3) == Some("0x") {
            return self.number(ty);
        }
        if Opcode::named(self.lexer.text()).is_some() {
            return Ok(Term::Expression(Box::new(self.constant_expression(ty)?)));
        }
        Ok(match self.lexer.advance() {
            "true" => Term::Int(1),
            "false" => Term::Int(0),
            "dso_local_equivalent" | "no_cfi" => self.value(ty)?.term,
            "blockaddress" => {
                self.lexer.expect('(')?;
                let function = self.global_name(false)?.name;
                self.lexer.expect(',')?;
                let block = self.local()?.name;
                self.lexer.expect(')')?;
                Term::BlockAddress(Box::new((function, block)))
            }
            "asm" => {
                self.attributes(|word| word.starts_with('"'))?;
                let code = self.lexer.take(Token::Quoted, "the assembly")?;
                self.lexer.expect(',')?;
                self.lexer.take(Token::Quoted, "its constraints")?;
                Term::Assembly(code)
            }
            "splat"
                if let Some(&Shape::Vector { lanes: 2, scalable: false, .. }) = self.unit.types.shape(ty) =>
            {
                self.lexer.expect('(')?;
                let start = self.lexer;
                let first = self.typed()?;
                self.lexer = start;
                let lanes = vec![first, self.typed()?];
                self.lexer.expect(')')?;
                Term::Aggregate(lanes)
            }
            "splat" | "ptrauth" => self.lexer.skip_group().map(|()| Term::Other)?,
            _ => Term::Zero,
        })
    }
}

fn integer(text: &str) -> Option<i64> {
    match text.strip_prefix("u0x").or(text.strip_prefix("s0x")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|bits| bits as i64),
        None => text.parse().ok().or_else(|| text.parse::<u64>().ok().map(|bits| bits as i64)),
    }
}

/// Its bytes in memory, so that a static can hold it.
fn wide_integer(text: &str, bits: u32) -> Option<Vec<u8>> {
    let number = text.parse::<i128>().ok()? as u128 & u128::MAX >> 128u32.checked_sub(bits)?;
    Some(number.to_le_bytes()[..bits.div_ceil(8) as usize].into())
}

/// The same for a `long double` or a float of 16 bits.
fn odd_float(text: &str) -> Option<Vec<u8>> {
    let (kind, digits) = text.strip_prefix("0x")?.split_at_checked(1)?;
    let bits = u128::from_str_radix(digits, 16).ok()?;
    // An `fp128` is written with its low half first.
    let bits = if kind == "L" { bits.rotate_left(64) } else { bits };
    Some(bits.to_le_bytes().get(..digits.len() / 2).filter(|_| "HRKL".contains(kind))?.into())
}

/// After `0x` come the bits of a double, even for a float. After `f0x` come those of the type itself.
fn float(text: &str, ty: Ty) -> Option<f64> {
    let Some((prefix, digits)) = text.split_once("0x") else {
        return if text.ends_with("nan") { Some(f64::NAN) } else { text.parse().ok() };
    };
    match (prefix, ty) {
        ("f", Ty::Float) => Some(f32::from_bits(u32::from_str_radix(digits, 16).ok()?).into()),
        ("f" | "", _) => Some(f64::from_bits(u64::from_str_radix(digits, 16).ok()?)),
        _ => None,
    }
}
