//! Types.

use super::*;

const OTHER_WORDS: [&str; 10] =
    ["half", "bfloat", "x86_fp80", "fp128", "ppc_fp128", "x86_mmx", "x86_amx", "token", "metadata", "label"];

fn basic(word: &str) -> Option<Ty> {
    match word {
        "ptr" => Some(Ty::Ptr),
        "void" => Some(Ty::Void),
        "float" => Some(Ty::Float),
        "double" => Some(Ty::Double),
        _ => word.strip_prefix('i')?.parse().ok().filter(|&bits| bits > 0).map(Ty::Int),
    }
}

impl<'s> Parser<'s> {
    pub(super) fn at_type(&self) -> bool {
        match (self.lexer.token, self.lexer.text()) {
            (Token::Word, word) => basic(word).is_some() || OTHER_WORDS.contains(&word) || word == "target",
            (token, _) => matches!(token, Token::Local | Token::Symbol('[' | '{' | '<')),
        }
    }

    pub(super) fn ty(&mut self) -> Parsed<Ty> {
        let mut ty = match basic(self.lexer.text()) {
            Some(ty) => {
                self.lexer.advance();
                ty
            }
            None => {
                let shape = self.nested(Self::shape)?;
                self.unit.types.intern(shape)
            }
        };
        loop {
            if self.lexer.eat('*') {
                ty = Ty::Ptr;
            } else if self.lexer.eat_word("addrspace") {
                self.lexer.skip_group()?;
            } else if self.lexer.at('(') && !matches!(self.unit.types.shape(ty), Some(Shape::Function(_))) {
                let signature = self.nested(|parser| parser.function_type(ty))?;
                ty = self.unit.types.intern(Shape::Function(signature));
            } else {
                return Ok(ty);
            }
        }
    }

    fn shape(&mut self) -> Parsed<Shape<'s>> {
        if !self.at_type() {
            return Err(self.lexer.unexpected("a type"));
        }
        if self.lexer.token == Token::Local {
            return Ok(Shape::Named(self.local()?.name));
        }
        let (shape, close) = match self.lexer.advance() {
            "{" => return Ok(Shape::Struct { fields: self.fields()?, packed: false }),
            "<" if self.lexer.eat('{') => (Shape::Struct { fields: self.fields()?, packed: true }, '>'),
            "<" => {
                let scalable = self.lexer.eat_word("vscale") && self.lexer.eat_word("x");
                let (lanes, lane) = self.repetition()?;
                (Shape::Vector { lanes, lane, scalable }, '>')
            }
            "[" => self.repetition().map(|(length, element)| (Shape::Array(length, element), ']'))?,
            word => {
                if word == "target" {
                    self.lexer.skip_group()?;
                }
                return Ok(Shape::Word(word));
            }
        };
        self.lexer.expect(close)?;
        Ok(shape)
    }

    /// `4 x i32`
    fn repetition(&mut self) -> Parsed<(u64, Ty)> {
        let count = self.lexer.count()?;
        self.lexer.expect_word("x")?;
        Ok((count, self.ty()?))
    }

    fn fields(&mut self) -> Parsed<Vec<Ty>> {
        let mut fields = Vec::new();
        self.list('}', |parser| parser.ty().map(|field| fields.push(field)))?;
        Ok(fields)
    }

    fn function_type(&mut self, result: Ty) -> Parsed<Signature> {
        let mut signature = Signature { result, ..Signature::default() };
        let unnamed = self.unnamed;
        self.params(&mut signature)?;
        self.unnamed = unnamed;
        Ok(signature)
    }
}
