//! Places in the source text, and messages about them.

use std::ops::Range;

/// A range of bytes. It is empty for what has no source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn to(self, last: Span) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// A statement of a textbook figure, as it was typed.
#[derive(Clone)]
pub struct Statement {
    pub block: super::Block,
    pub span: Span,
    pub text: Box<str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    /// A likely fix.
    pub help: Option<String>,
    /// The input may be valid, but needs something that Passwalk does not have.
    pub unsupported: bool,
}

impl Diagnostic {
    /// Readers stop after this many.
    pub const MOST: usize = 20;

    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None, unsupported: false }
    }

    pub fn unsupported(span: Span, message: impl Into<String>) -> Self {
        Self { unsupported: true, ..Self::new(span, message) }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    /// Keeps the help that it has, if there is no other.
    pub fn maybe_help(self, help: Option<String>) -> Self {
        Self { help: help.or(self.help), ..self }
    }
}
