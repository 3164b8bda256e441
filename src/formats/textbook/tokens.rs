//! The tokens of a figure. Every way to print an operator becomes one spelling.

use super::Word;
use crate::formats::lexer::{Parsed, line_length};
use crate::formats::pasted::{fence_length, is_blank, is_line_end};
use crate::ir::{Diagnostic, Span, is_accent};
use crate::words::shorten;

#[derive(Clone, Copy, PartialEq)]
pub enum Token {
    Name,
    Number,
    Symbol(&'static str),
    Stray,
    Newline,
    End,
}

/// The first spelling of each stands for the others. A symbol comes before those that it starts with.
#[rustfmt::skip]
const SYMBOLS: &[&[&str]] = &[
    &["->", "-->", "→", "⟶", "⇒", "=>"], &[":=", "←", "⟵", "≔"], &["=="], &["!=", "<>", "≠"],
    &["<=", "≤", "⩽"], &[">=", "≥", "⩾"], &["<<"], &[">>"], &["&&", "∧"], &["||", "∨"], &["++"], &["+="], &["-="], &["*="],
    &["/="], &["?", "...", "…", "⋯", "···"], &["-", "−", "–"], &["*", "×", "∗", "·", "⋅"],
    &["/", "÷"], &["!", "¬"],
];
const SINGLES: &str = "+%<>=&|~()[]{},;:.";

fn symbol(text: &str) -> Option<(Token, usize)> {
    let spelled = SYMBOLS.iter().find_map(|spellings| {
        let found = spellings.iter().find(|spelling| text.starts_with(**spelling))?;
        Some((Token::Symbol(spellings[0]), found.len()))
    });
    spelled.or_else(|| SINGLES.find(text.get(..1)?).map(|place| (Token::Symbol(&SINGLES[place..=place]), 1)))
}

#[derive(Clone, Copy)]
pub struct Tokens<'s> {
    source: &'s str,
    /// How many bytes follow the last `*/`, so that no comment looks for its end in vain.
    tail: usize,
    pub token: Token,
    pub span: Span,
    pub previous: Span,
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s str) -> Self {
        let tail = source.rsplit_once("*/").map_or(source, |(_, tail)| tail).len();
        let mut tokens =
            Self { source, tail, token: Token::End, span: Span::default(), previous: Span::default() };
        tokens.advance();
        tokens
    }

    pub fn word(&self, span: Span) -> Word<'s> {
        Word { text: &self.source[span.range()], span }
    }

    /// Moves on, and returns the word that it leaves.
    pub fn advance(&mut self) -> Word<'s> {
        let rest = skip_blanks(&self.source[self.span.end as usize..], self.tail);
        let (start, (token, length)) = (self.source.len() - rest.len(), next_token(rest));
        (self.previous, self.token, self.span) = (self.span, token, Span::new(start..start + length));
        self.word(self.previous)
    }

    pub fn next(mut self) -> Self {
        self.advance();
        self
    }

    /// At one of these symbols, or one of these keywords in any case.
    pub fn at(&self, choices: &[&str]) -> bool {
        match self.token {
            Token::Symbol(symbol) => choices.contains(&symbol),
            Token::Name => choices.iter().any(|word| word.eq_ignore_ascii_case(self.word(self.span).text)),
            _ => false,
        }
    }

    pub fn eat(&mut self, choices: &[&str]) -> bool {
        self.at(choices).then(|| self.advance()).is_some()
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(&[symbol]) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    pub fn name(&mut self) -> Parsed<Word<'s>> {
        if self.token == Token::Name { Ok(self.advance()) } else { Err(self.unexpected("a name")) }
    }

    pub fn at_label(&self) -> bool {
        matches!(self.token, Token::Name | Token::Number)
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.token, Token::Newline | Token::End)
    }

    pub fn at_statement_end(&self) -> bool {
        self.at_line_end() || self.at(&[";", "->"])
    }

    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let text = self.word(self.span).text;
        let (span, found) = match text.chars().next() {
            _ if self.at_line_end() => (self.previous, "the end of the line".into()),
            Some(odd) if odd.is_control() || odd == '`' => {
                (self.span, format!("the character U+{:04X}", odd as u32))
            }
            _ => (self.span, format!("`{}`", shorten(text, 40))),
        };
        let help = (text == "^").then(|| "write a power as a product, and exclusive or as `xor`".into());
        Diagnostic::new(span, format!("expected {wanted}, found {found}")).maybe_help(help)
    }
}

fn skip_blanks(mut text: &str, tail: usize) -> &str {
    loop {
        text = text.trim_start_matches(|next| is_blank(next) && !is_line_end(next));
        if text.starts_with('#') || text.starts_with("//") {
            text = &text[line_length(text)..];
        } else if let Some(length) = fence_length(text) {
            text = &text[length..];
        } else if let Some(comment) = text.strip_prefix("/*") {
            let end = (comment.len() > tail).then(|| comment.split_once("*/")).flatten();
            text = end.map_or_else(|| &text[line_length(text)..], |(_, after)| after);
        } else {
            return text;
        }
    }
}

fn next_token(text: &str) -> (Token, usize) {
    let length = |from: usize, goes_on: fn(char) -> bool| {
        text[from..].find(|next| !goes_on(next)).map_or(text.len(), |length| from + length)
    };
    // A point is part of a word only before a digit, as in `1.5` and `x.1`.
    let word = |goes_on| {
        let end = length(0, goes_on);
        let has_point = text[end..]
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
        if has_point { length(end + 1, goes_on) } else { end }
    };
    match text.chars().next() {
        None => (Token::End, 0),
        Some('\n' | '\r') => (Token::Newline, 1),
        Some('0'..='9') => (Token::Number, word(|next| next.is_ascii_alphanumeric())),
        Some(first) if first.is_alphabetic() || first == '_' => (
            Token::Name,
            word(|next| next.is_alphanumeric() || is_accent(next) || matches!(next, '_' | '\'' | '’' | '′')),
        ),
        Some(first) => symbol(text).unwrap_or((Token::Stray, first.len_utf8())),
    }
}
