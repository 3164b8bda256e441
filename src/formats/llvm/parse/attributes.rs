//! Attributes and metadata. Any word is taken as an attribute, so that those of other versions of LLVM pass.

use super::*;

impl Parser<'_> {
    /// Reads attributes until a token that is none, or a word that `ends` them.
    pub(super) fn attributes(&mut self, ends: impl Fn(&str) -> bool) -> Parsed<Attributes> {
        let mut attributes = Attributes::default();
        while self.at_attribute() && !ends(self.lexer.text()) {
            self.attribute(&mut attributes)?;
        }
        Ok(attributes)
    }

    /// Where only the end of the line tells an attribute from a misspelt keyword.
    pub(super) fn attributes_in_line(&mut self, ends: impl Fn(&str) -> bool) -> Parsed<Attributes> {
        let mut attributes = Attributes::default();
        while !self.lexer.starts_line && self.at_attribute() && !ends(self.lexer.text()) {
            self.attribute(&mut attributes)?;
        }
        Ok(attributes)
    }

    pub(super) fn attributes_before_type(&mut self) -> Parsed<Attributes> {
        let mut last = self.lexer;
        let mut attributes = Attributes::default();
        while self.at_attribute() && !self.at_type() {
            last = self.lexer;
            self.attribute(&mut attributes)?;
        }
        // What was skipped last was meant as the type, as the `int` of `define int @f()`.
        if self.at_type() { Ok(attributes) } else { Err(last.unexpected("a type")) }
    }

    fn at_attribute(&self) -> bool {
        matches!(self.lexer.token, Token::Word | Token::Quoted | Token::Hash)
    }

    pub(super) fn attribute(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        let word = self.lexer.advance();
        let has_brackets = self.lexer.at('(') && self.lexer.span.start == self.lexer.previous.end;
        attributes.flags |= Flags::named(word);
        match word {
            "memory" if has_brackets => attributes.flags |= self.memory_effects()?,
            "byval" if has_brackets => {
                self.lexer.advance();
                attributes.by_value = Some(self.ty()?);
                self.lexer.expect(')')?;
            }
            _ if has_brackets => {
                let captures_none = word == "captures" && self.lexer.rest_starts_with("(none)");
                attributes.flags |= Flags::NOCAPTURE.only_if(captures_none);
                self.lexer.skip_group()?;
            }
            "align" if self.lexer.token == Token::Number => attributes.align = self.lexer.count()?,
            "cc" if self.lexer.token == Token::Number => _ = self.lexer.advance(),
            _ if self.lexer.eat('=') => _ = self.lexer.advance(),
            _ => {
                attributes.groups.extend(word.strip_prefix('#').and_then(|number| number.parse::<u32>().ok()))
            }
        }
        Ok(())
    }

    /// `(read, argmem: readwrite)`, as the older attributes that it implies.
    fn memory_effects(&mut self) -> Parsed<Flags> {
        let (mut reads, mut writes, mut elsewhere) = (false, false, false);
        self.lexer.advance();
        self.list(')', |parser| {
            let place = (parser.lexer.token == Token::Label).then(|| parser.lexer.advance());
            let access = parser.lexer.take(Token::Word, "`none`, `read`, `write` or `readwrite`")?;
            reads |= !matches!(access, "none" | "write");
            writes |= !matches!(access, "none" | "read");
            elsewhere |= access != "none" && place != Some("argmem:");
            Ok(())
        })?;
        Ok(Flags::NO_READS.only_if(!reads)
            | Flags::NO_WRITES.only_if(!writes)
            | Flags::ONLY_ARGUMENTS.only_if(!elsewhere))
    }

    /// `!dbg !7`
    pub(super) fn attachment(&mut self, inst: &mut Instruction) -> Parsed<()> {
        match self.lexer.advance() {
            "!dbg" => inst.location = self.lexer.text().strip_prefix('!').and_then(|node| node.parse().ok()),
            kind => inst.flags |= Flags::named(kind),
        }
        self.skip_metadata()
    }

    /// `!7`, `!"text"`, `!{…}` or `!DIExpression(…)`
    pub(super) fn skip_metadata(&mut self) -> Parsed<()> {
        if !self.lexer.eat('!') {
            self.lexer.take(Token::Metadata, "metadata, such as `!0`")?;
            if !self.lexer.at('(') {
                return Ok(());
            }
        }
        self.lexer.skip_group()
    }
}
