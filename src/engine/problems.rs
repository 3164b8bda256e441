//! The source text, and diagnostics placed in it.

use super::{Place, Problem, Rejection};
use crate::formats::{Format, LineIndex};
use crate::ir::{Diagnostic, Span};

pub struct Source {
    pub text: String,
    pub lines: LineIndex,
}

impl Source {
    pub fn new(text: String) -> Self {
        Self { lines: LineIndex::new(&text), text }
    }

    /// `None` for what has no source.
    pub fn line(&self, span: Span) -> Option<u32> {
        (!span.is_empty()).then(|| self.lines.line(span.start))
    }

    pub fn place(&self, span: Span) -> Option<Place> {
        self.line(span).map(|line| {
            let bytes = span.range();
            let before = self.text[self.lines.start(line)..bytes.start].trim_start_matches('\u{feff}');
            let from = self.text[..bytes.start].encode_utf16().count() as u32;
            let to = from + self.text[bytes.clone()].encode_utf16().count() as u32;
            Place { line, column: before.chars().count() as u32 + 1, from, to, bytes }
        })
    }

    pub fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        let (help, place) = (diagnostic.help.clone(), self.place(diagnostic.span));
        Problem { help, place, ..Problem::unplaced(diagnostic.message.clone()) }
    }

    pub fn reject(&self, format: Option<Format>, errors: &[Diagnostic]) -> Rejection {
        let problems = errors.iter().map(|error| self.problem(error)).collect();
        Rejection { format, problems, unsupported: errors.iter().any(|error| error.unsupported) }
    }
}

impl Problem {
    pub fn unplaced(message: String) -> Self {
        Self { message, help: None, place: None, labels: Vec::new() }
    }
}

impl Rejection {
    pub fn because(message: String) -> Self {
        Self { format: None, problems: vec![Problem::unplaced(message)], unsupported: false }
    }
}
