//! The tokens of LLVM's assembly language. The lexer holds one token, and is cheap to copy for looking ahead.

use std::borrow::Cow;

use crate::formats::lexer::{Parsed, line_length, unexpected};
use crate::formats::pasted::{fence_length, is_blank};
use crate::ir::{Diagnostic, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    /// A keyword or a type.
    Word,
    Number,
    /// `%x`, which may also be a type.
    Local,
    /// `@x`
    Global,
    /// `x:`
    Label,
    /// `!dbg` or `!7`
    Metadata,
    /// `#0` or `#dbg_value`
    Hash,
    Quoted,
    /// `c"…"`
    Bytes,
    Symbol(char),
    End,
}

#[derive(Clone, Copy)]
pub struct Lexer<'s> {
    source: &'s str,
    pub token: Token,
    pub span: Span,
    pub previous: Span,
    /// No other token precedes this one in its line.
    pub starts_line: bool,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s str) -> Self {
        let start = Span::default();
        let mut lexer = Self { source, token: Token::End, span: start, previous: start, starts_line: true };
        lexer.advance();
        lexer
    }

    pub fn text(&self) -> &'s str {
        &self.source[self.span.range()]
    }

    /// From the token on.
    pub fn rest_of_line(&self) -> &'s str {
        let rest = &self.source[self.span.start as usize..];
        &rest[..line_length(rest)]
    }

    pub fn rest_starts_with(&self, text: &str) -> bool {
        self.source[self.span.start as usize..].starts_with(text)
    }

    /// Makes the token this many bytes long.
    pub fn stretch(&mut self, length: usize) {
        self.span.end = self.span.start + length as u32;
    }

    /// Moves on, and returns the text that it leaves.
    pub fn advance(&mut self) -> &'s str {
        let (left, bytes) = (self.text(), self.source.as_bytes());
        let mut at = self.span.end as usize;
        self.starts_line = at == 0;
        while let Some(&byte) = bytes.get(at) {
            at += match byte {
                b' ' | b'\t' => 1 + bytes[at + 1..].iter().take_while(|&&byte| byte == b' ').count(),
                b'\n' | b'\r' => {
                    self.starts_line = true;
                    1
                }
                b';' => line_length(&self.source[at..]),
                b'!'..=b'.' | b'0'..=b'_' | b'a'..=b'~' => break,
                _ => match rare_blank_length(&self.source[at..]) {
                    0 => break,
                    length => length,
                },
            };
        }
        let (token, length) = next_token(&self.source[at..]);
        (self.previous, self.token, self.span) = (self.span, token, Span::new(at..at + length));
        left
    }

    pub fn ahead(mut self) -> Self {
        self.advance();
        self
    }

    pub fn at(&self, symbol: char) -> bool {
        self.token == Token::Symbol(symbol)
    }

    pub fn at_word(&self, word: &str) -> bool {
        self.token == Token::Word && self.text() == word
    }

    pub fn eat(&mut self, symbol: char) -> bool {
        self.at(symbol).then(|| self.advance()).is_some()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word).then(|| self.advance()).is_some()
    }

    pub fn expect(&mut self, symbol: char) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    pub fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    /// The text of a token of this kind.
    pub fn take(&mut self, token: Token, wanted: &str) -> Parsed<&'s str> {
        if self.token == token { Ok(self.advance()) } else { Err(self.unexpected(wanted)) }
    }

    pub fn count(&mut self) -> Parsed<u64> {
        let number = self.text().parse().map_err(|_| self.unexpected("a number from 0 up"))?;
        self.advance();
        Ok(number)
    }

    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        unexpected(wanted, self.text(), if self.token == Token::End { self.previous } else { self.span })
    }

    pub fn skip_line(&mut self) {
        self.stretch(self.rest_of_line().len());
        self.advance();
    }

    /// Skips a token. If that opens a bracket, it skips up to the one that closes it.
    pub fn skip_group(&mut self) -> Parsed<()> {
        let (opening, mut depth) = (self.span, 0);
        loop {
            match self.token {
                Token::Symbol('(' | '[' | '{') => depth += 1,
                Token::Symbol(')' | ']' | '}') => depth -= 1,
                Token::End if depth > 0 => {
                    return Err(Diagnostic::new(opening, "nothing closes this bracket"));
                }
                _ => {}
            }
            self.advance();
            if depth <= 0 {
                return Ok(());
            }
        }
    }
}

/// A block comment, or what pasting adds: a byte-order mark, a Unicode space or a Markdown fence.
fn rare_blank_length(text: &str) -> usize {
    match text.strip_prefix("/*") {
        Some(comment) => comment.find("*/").map_or(text.len(), |length| length + 4),
        None if let Some(length) = fence_length(text) => length,
        None => text.chars().next().filter(|&first| is_blank(first)).map_or(0, char::len_utf8),
    }
}

fn is_name_byte(byte: u8) -> bool {
    // Most of the text goes through here, and one look-up is faster than the comparisons.
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'$');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

fn next_token(text: &str) -> (Token, usize) {
    let bytes = text.as_bytes();
    let Some(first) = text.chars().next() else { return (Token::End, 0) };
    let word_end = |from: usize| from + bytes[from..].iter().take_while(|&&byte| is_name_byte(byte)).count();
    // A quote inside is written `\22`, so the next one is the end.
    let quoted_end = |from: usize| text[from + 1..].find('"').map(|length| from + length + 2);
    let named = |token| match bytes.get(1) {
        Some(b'"') => Some((token, quoted_end(1)?)),
        _ => Some((token, word_end(1))).filter(|&(_, end)| end > 1),
    };
    let or_label =
        |token, end| if bytes.get(end) == Some(&b':') { (Token::Label, end + 1) } else { (token, end) };
    let found = match first {
        '%' => named(Token::Local),
        '@' => named(Token::Global),
        '!' => named(Token::Metadata),
        '#' => named(Token::Hash),
        '"' => quoted_end(0).map(|end| or_label(Token::Quoted, end)),
        'c' if bytes.get(1) == Some(&b'"') => named(Token::Bytes),
        '0'..='9' | '-' | '+' => {
            let end = word_end(1);
            let has_exponent = bytes.get(end) == Some(&b'+') && matches!(bytes[end - 1], b'e' | b'E' | b'p');
            Some(or_label(Token::Number, if has_exponent { word_end(end + 1) } else { end }))
        }
        _ if is_name_byte(bytes[0]) => Some(or_label(Token::Word, word_end(1))),
        _ => None,
    };
    found.unwrap_or((Token::Symbol(first), first.len_utf8()))
}

/// The bytes between the quotes, in which `\\` and `\0A` are escapes.
pub fn unquote(quoted: &str) -> Vec<u8> {
    let inner = &quoted[1..quoted.len() - 1];
    let (mut bytes, mut at) = (Vec::with_capacity(inner.len()), 0);
    while let Some(&byte) = inner.as_bytes().get(at) {
        let escaped = || u8::from_str_radix(inner.get(at + 1..at + 3)?, 16).ok();
        let (byte, length) = match byte {
            b'\\' if let Some(escaped) = escaped() => (escaped, 3),
            b'\\' if inner[at + 1..].starts_with('\\') => (byte, 2),
            _ => (byte, 1),
        };
        bytes.push(byte);
        at += length;
    }
    bytes
}

/// A name without its quotes, if it has them.
pub fn bare(name: &str) -> Cow<'_, str> {
    match name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.contains('\\') => inner.into(),
        Some(_) => String::from_utf8_lossy(&unquote(name)).into_owned().into(),
        None => name.into(),
    }
}
