//! The reader of LLVM's textual IR. `parse` gives the [syntax], and `lower` turns that into our IR.
//!
//! What we do not model becomes an opaque operation with the same operands, result and edges.

mod attributes;
mod demangled;
mod layout;
mod lexer;
mod locations;
mod lower;
mod parse;
mod syntax;
mod types;

use super::pasted::{is_blank, is_line_end, trimmed};
use crate::ir::{Diagnostic, Module, Span};

/// Gives IR that has its names and its stack slots, and the facts that the optimiser would get.
const CLANG: &str = "clang -O1 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm";

pub fn read(text: &str) -> Result<Module, Vec<Diagnostic>> {
    lower::lower(text, parse::parse(text)?)
}

/// Whether it has a line that only LLVM IR could have.
pub fn is_llvm(text: &str) -> bool {
    lines(text).any(|line| {
        let mut words = line.split(is_blank).filter(|word| !word.is_empty());
        match words.next() {
            Some("define" | "declare") => line.contains('@'),
            Some(";") => words.next() == Some("ModuleID"),
            Some("source_filename") => line.contains('"'),
            Some("target") => matches!(words.next(), Some("datalayout" | "triple")),
            _ => false,
        }
    })
}

/// For a text that could not be read: how to make IR of it, if it is C.
pub fn refuse_c(text: &str) -> Option<Diagnostic> {
    let is_ours =
        |line: &str| ["fn ", "export fn ", "@", "define "].iter().any(|start| line.starts_with(start));
    let line = lines(text).find(|line| is_c(line)).filter(|_| !lines(text).any(is_ours))?;
    let start = line.as_ptr().addr() - text.as_ptr().addr();
    let message = "this looks like C, and Passwalk reads the LLVM IR that clang makes of it";
    let error = Diagnostic::unsupported(Span::new(start..start + line.len()), message);
    Some(error.help(format!("run `{CLANG} program.c`, and paste `program.ll`")))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_line_end).map(trimmed)
}

/// An `#include`, a declaration that starts with a type, or a `main` without one.
fn is_c(line: &str) -> bool {
    const TYPES: &str =
        "int void char long short unsigned signed float double bool static const inline typedef struct";
    let (first, rest) = line.split_once([' ', '*', '<', '\t']).unwrap_or_default();
    let is_type = TYPES.split(' ').any(|word| word == first) || first.ends_with("_t");
    let is_named =
        rest.trim_start_matches([' ', '*']).starts_with(|next: char| next.is_alphabetic() || next == '_');
    first == "#include"
        || line.starts_with("main(")
        || (is_type && is_named && rest.contains(['(', ';', '{']))
}
