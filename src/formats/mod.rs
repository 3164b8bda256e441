//! Text to IR, and back.

mod bril;
mod build;
mod lexer;
mod lines;
mod literals;
mod llvm;
pub mod native;
pub(crate) mod pasted;
mod textbook;

use std::path::Path;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use bril::export::{Syntax, export as export_bril, refusals as bril_refusals};
pub use lines::LineIndex;
pub use literals::{parse_argument, unquote_bytes};
pub use textbook::infix;

use crate::ir::{Diagnostic, Module, Span};
use lexer::{Lexer, Token};

/// In bytes.
pub const SOURCE_LIMIT: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Ir,
    Bril,
    BrilJson,
    Llvm,
    Textbook,
}

impl Format {
    pub fn is_bril(self) -> bool {
        matches!(self, Format::Bril | Format::BrilJson)
    }

    pub fn of_file(name: &str) -> Option<Format> {
        match Path::new(name).extension()?.to_ascii_lowercase().to_str()? {
            "pw" => Some(Format::Ir),
            "bril" => Some(Format::Bril),
            "json" => Some(Format::BrilJson),
            "tac" => Some(Format::Textbook),
            "ll" => Some(Format::Llvm),
            _ => None,
        }
    }

    /// Goes by the first line that only one format could have.
    pub fn of_text(text: &str) -> Result<Format, Diagnostic> {
        if llvm::is_llvm(text) {
            return Ok(Format::Llvm);
        }
        let mut lexer = Lexer::by_lines(text);
        lexer.skip_newlines();
        if lexer.at('{') {
            return Ok(Format::BrilJson);
        }
        if textbook::is_likely(text) {
            return Ok(Format::Textbook);
        }
        while lexer.token != Token::End {
            match lexer.text() {
                "fn" | "data" | "static" | "global" | "extern" | "export" | "summary"
                    if lexer.ahead(1).token == Token::Name =>
                {
                    return Ok(Format::Ir);
                }

                "@" if lexer.ahead(2).at('=') => {}
                "@" | "from" | "struct" => return Ok(Format::Bril),
                _ if lexer.rest_of_line().trim_end().ends_with(';') && lexer.ahead(1).at(':') => {
                    return Ok(Format::Bril);
                }
                _ => {}
            }
            lexer.skip_line();
            lexer.skip_newlines();
        }
        Ok(Format::Ir)
    }
}

/// Gives a verified module, or the errors in the order of the text.
pub fn read(text: &str, format: Format) -> Result<Module, Vec<Diagnostic>> {
    if text.len() > SOURCE_LIMIT {
        let message = format!("the text is longer than the limit of {} MB", SOURCE_LIMIT >> 20);
        return Err(vec![
            Diagnostic::new(Span::default(), message).help("keep only the functions that you need"),
        ]);
    }
    let result = match format {
        Format::Ir => native::parse(text),
        Format::Bril => bril::parse_text(text),
        Format::BrilJson => bril::parse_json(text),
        Format::Llvm => llvm::read(text),
        Format::Textbook => textbook::parse(text),
    };
    result.map_err(|errors| {
        let mut errors = llvm::refuse_c(text).map_or(errors, |advice| vec![advice]);
        errors.sort_by_key(|error| error.span.start);
        errors.dedup();
        errors.truncate(Diagnostic::MOST);
        errors
    })
}

/// What follows `ARGS:` in the first comment that has it.
pub fn arguments_comment(text: &str) -> &str {
    comment_after(text, "ARGS:")
}

fn comment_after<'t>(text: &'t str, key: &str) -> &'t str {
    if !text.contains(key) {
        return "";
    }
    let lines = text.split(pasted::is_line_end).map(pasted::trimmed);
    let mut comments =
        lines.filter_map(|line| line.strip_prefix(';').or_else(|| Some(line.split_once('#')?.1)));
    comments
        .find_map(|comment| comment.split_once(key))
        .map_or("", |(_, rest)| rest.trim_matches(pasted::is_blank))
}
