//! The tokens of both text formats. The lexer holds one token, and is cheap to copy for looking ahead.
//!
//! Besides comments it skips what pasting adds: a byte-order mark, any Unicode space and Markdown fences.

use super::pasted::{fence_length, is_blank, is_line_end};
use crate::ir::{Diagnostic, NESTING_LIMIT, Span, is_name_part, is_name_start};
use crate::words::shorten;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Name,
    /// With its sign and any suffix.
    Number,
    Char,
    Quoted,
    Arrow,
    /// `:=`
    Becomes,
    /// `&'a`
    Region,
    Symbol(char),
    Newline,
    End,
}

pub type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy)]
pub struct Lexer<'s> {
    source: &'s str,
    newlines_count: bool,
    pub token: Token,
    pub span: Span,
    pub previous: Span,
}

impl<'s> Lexer<'s> {
    pub fn by_lines(source: &'s str) -> Self {
        Self::new(source, true)
    }

    pub fn free_form(source: &'s str) -> Self {
        Self::new(source, false)
    }

    fn new(source: &'s str, newlines_count: bool) -> Self {
        let start = Span::default();
        let mut lexer = Self { source, newlines_count, token: Token::End, span: start, previous: start };
        lexer.advance();
        lexer
    }

    pub fn text(&self) -> &'s str {
        &self.source[self.span.range()]
    }

    pub fn previous_text(&self) -> &'s str {
        &self.source[self.previous.range()]
    }

    /// From the token on.
    pub fn rest(&self) -> &'s str {
        &self.source[self.span.start as usize..]
    }

    pub fn rest_of_line(&self) -> &'s str {
        &self.rest()[..line_length(self.rest())]
    }

    /// Moves on, and returns the text that it leaves.
    pub fn advance(&mut self) -> &'s str {
        let left = self.text();
        let mut rest = &self.source[self.span.end as usize..];
        loop {
            rest =
                rest.trim_start_matches(|next| is_blank(next) && !(self.newlines_count && is_line_end(next)));
            let skipped = if rest.starts_with('#') { Some(line_length(rest)) } else { fence_length(rest) };
            let Some(length) = skipped else { break };
            rest = &rest[length..];
        }
        let start = self.source.len() - rest.len();
        let (token, length) = next_token(rest);
        (self.previous, self.token, self.span) = (self.span, token, Span::new(start..start + length));
        left
    }

    pub fn ahead(mut self, tokens: usize) -> Self {
        for _ in 0..tokens {
            self.advance();
        }
        self
    }

    pub fn at(&self, symbol: char) -> bool {
        self.token == Token::Symbol(symbol)
    }

    pub fn at_word(&self, word: &str) -> bool {
        self.token == Token::Name && self.text() == word
    }

    pub fn eat(&mut self, symbol: char) -> bool {
        let found = self.at(symbol);
        if found {
            self.advance();
        }
        found
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word).then(|| self.advance()).is_some()
    }

    pub fn expect(&mut self, symbol: char) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let is_end = matches!(self.token, Token::Newline | Token::End);
        unexpected(wanted, self.text(), if is_end { self.previous } else { self.span })
    }

    pub fn check_depth(&self, depth: usize) -> Parsed<()> {
        check_depth(depth, self.span)
    }

    pub fn skip_newlines(&mut self) {
        self.skip_until(|lexer| lexer.token != Token::Newline);
    }

    pub fn skip_line(&mut self) {
        self.skip_until(|lexer| lexer.token == Token::Newline);
    }

    pub fn skip_until(&mut self, stop: impl Fn(&Self) -> bool) {
        while self.token != Token::End && !stop(self) {
            self.advance();
        }
    }
}

/// `token` is the text that stands there instead.
pub fn unexpected(wanted: &str, token: &str, span: Span) -> Diagnostic {
    let found = match token.chars().next() {
        None => "the end of the text".into(),
        Some(end) if is_line_end(end) => "the end of the line".into(),
        Some(symbol) if symbol.is_control() || symbol == '`' => {
            format!("the character U+{:04X}", symbol as u32)
        }
        Some(_) => format!("`{}`", shorten(token, 40)),
    };
    let typographic = token.starts_with(['‘', '’', '“', '”', '–', '—', '−']);
    Diagnostic::new(span, format!("expected {wanted}, found {found}"))
        .maybe_help(typographic.then(|| "a word processor changed this; type a plain quote or minus".into()))
}

pub fn check_depth(depth: usize, span: Span) -> Parsed<()> {
    if depth <= NESTING_LIMIT {
        return Ok(());
    }
    Err(Diagnostic::new(span, format!("this nests deeper than the limit of {NESTING_LIMIT}")))
}

pub fn line_length(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

fn next_token(text: &str) -> (Token, usize) {
    let Some(first) = text.chars().next() else { return (Token::End, 0) };
    let symbol = (Token::Symbol(first), first.len_utf8());
    // A quote that nothing closes takes its line along, or each later quote would search that line again.
    let unclosed = || (Token::Symbol(first), line_length(text));
    match first {
        _ if is_name_start(first) => {
            (Token::Name, text.find(|next| !is_name_part(next)).unwrap_or(text.len()))
        }
        '\n' | '\r' => (Token::Newline, 1),
        '-' if text.starts_with("->") => (Token::Arrow, 2),
        ':' if text.starts_with(":=") => (Token::Becomes, 2),
        '&' if let Some(name) = text.strip_prefix("&'").filter(|name| name.starts_with(is_name_start)) => {
            (Token::Region, 2 + next_token(name).1)
        }
        '0'..='9' | '+' | '-' | '.' => number_length(text).map_or(symbol, |length| (Token::Number, length)),
        '\'' => char_length(text).map_or_else(unclosed, |length| (Token::Char, length)),
        '"' => quoted_length(text).map_or_else(unclosed, |length| (Token::Quoted, length)),
        _ => symbol,
    }
}

fn number_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let sign = usize::from(matches!(bytes[0], b'+' | b'-'));
    let first_digit = sign + usize::from(bytes.get(sign) == Some(&b'.'));
    bytes.get(first_digit).filter(|byte| byte.is_ascii_digit())?;
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    Some((first_digit..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len()))
}

/// Bril leaves a quote and a backslash unescaped, so `'''` and `'\'` are chars too.
fn char_length(text: &str) -> Option<usize> {
    let inner = text[1..].chars().next().filter(|&inner| !is_line_end(inner))?;
    let after = &text[1 + inner.len_utf8()..];
    if after.starts_with('\'') && !(inner == '\\' && after.starts_with("''")) {
        Some(2 + inner.len_utf8())
    } else {
        quoted_length(text)
    }
}

fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            b'\n' | b'\r' => return None,
            byte if byte == bytes[0] => return Some(at + 1),
            b'\\' if bytes.get(at + 1).is_some_and(|&next| next == bytes[0] || next == b'\\') => at += 2,
            _ => at += 1,
        }
    }
}
