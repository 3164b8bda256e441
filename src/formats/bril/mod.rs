//! Bril, as text and as JSON. Both are read into the same flat syntax, which `import` turns into the IR.
//! `export` goes the other way.

pub mod export;
mod import;
mod json;
mod opcodes;
mod text;

use std::borrow::Cow;

use smallvec::SmallVec;

pub(super) use json::parse_json;
pub(super) use text::parse_text;

use opcodes::SCALARS;

use crate::ir::{Diagnostic, Span, Type};
use crate::words::did_you_mean;

#[derive(Clone, Default)]
struct Word<'s> {
    text: Cow<'s, str>,
    span: Span,
}

struct Signature<'s> {
    name: Word<'s>,
    params: Vec<(Word<'s>, Type)>,
    result: Option<Type>,
}

#[derive(Default)]
struct Instruction<'s> {
    op: Word<'s>,
    dest: Option<Word<'s>>,
    ty: Option<Type>,
    args: SmallVec<Word<'s>, 2>,
    funcs: SmallVec<Word<'s>, 1>,
    labels: SmallVec<Word<'s>, 2>,
    literal: Option<Literal<'s>>,
    span: Span,
}

enum Literal<'s> {
    /// A number or a bool, as written: its type decides how to read it.
    Bare(&'s str),
    Text(String),
}

fn scalar_type(name: &str, span: Span) -> Result<Type, Diagnostic> {
    if name == "any" {
        return Err(refusal("dynamic types", "`any`", span));
    }
    let found = SCALARS.iter().find(|scalar| scalar.0 == name).map(|scalar| scalar.1);
    found.ok_or_else(|| {
        Diagnostic::new(span, format!("no type `{name}`"))
            .help("Bril's types are int, bool, float, char and ptr<T>")
            .maybe_help(did_you_mean(name, SCALARS.map(|scalar| scalar.0)))
    })
}

fn refusal(extension: &str, construct: &str, span: Span) -> Diagnostic {
    Diagnostic::unsupported(
        span,
        format!("{construct} belongs to Bril's {extension} extension, which is not supported"),
    )
    .help("Passwalk reads core Bril with floats, chars, memory, bitcasts and SSA")
}

fn import_refusal(span: Span) -> Diagnostic {
    refusal("import", "importing functions", span).help("paste the imported functions into this text")
}
