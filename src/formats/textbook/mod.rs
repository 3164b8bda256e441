//! Figures as textbooks print them: untyped three-address code, a list of edges, or both.
//!
//! `statements` reads the text, `blocks` finds the leaders and edges, `names` decides what each name is, and
//! `lower` builds one function, `main`.

mod blocks;
mod expressions;
mod lower;
mod names;
mod spelling;
mod statements;
mod tokens;

pub use spelling::infix;

use crate::ir::{Const, Diagnostic, Module, Op, Span};
use statements::Parser;

#[derive(Clone, Copy)]
struct Word<'s> {
    text: &'s str,
    span: Span,
}

#[derive(Clone)]
struct Expr<'s> {
    form: Form<'s>,
    args: Vec<Expr<'s>>,
}

#[derive(Clone, Copy)]
enum Form<'s> {
    Literal(Const),
    Unknown,
    Name(Word<'s>),
    /// Its argument is the index.
    Element(Word<'s>),
    Address(Word<'s>),
    Operation(Op),
    /// Whether its argument is not zero.
    Truth,
    Call(Word<'s>),
    /// A call whose arguments are the latest `param`s: this many, or all.
    CallWithParams(Word<'s>, Option<usize>),
    Phi,
}

enum Action<'s> {
    /// Assigns its second expression to its first.
    Assign,
    Evaluate,
    Param,
    Print,
    Skip,
    Return,
    /// A condition alone, whose two ways are in the list of edges.
    Test,
    /// Its expression, if it has one, chooses the first target or the second. `None` is the next statement.
    Jump(Vec<Option<Word<'s>>>),
}

struct Statement<'s> {
    action: Action<'s>,
    exprs: Vec<Expr<'s>>,
    span: Span,
    /// Its number as typed, such as `(3)`, or its name, such as `d3:`.
    number: Option<Word<'s>>,
}

enum Item<'s> {
    /// The flag says that another label directly precedes it on its line.
    Label(Word<'s>, bool),
    Statement(Statement<'s>),
}

#[derive(Default)]
struct Figure<'s> {
    items: Vec<Item<'s>>,
    /// A block may be listed with no successor.
    edges: Vec<(Word<'s>, Option<Word<'s>>)>,
}

/// The array that pointers point into.
const MEMORY: &str = "memory";

impl<'s> Form<'s> {
    fn of(self, args: impl IntoIterator<Item = Expr<'s>>) -> Expr<'s> {
        Expr { form: self, args: args.into_iter().collect() }
    }
}

pub fn parse(text: &str) -> Result<Module, Vec<Diagnostic>> {
    let mut figure = Parser::read(text)?;
    let types = names::settle(&mut figure.items);
    let is_split = super::comment_after(text, "NODES:") == "statements";
    lower::module(text, &blocks::form(&figure, is_split)?, &types)
}

/// Most of its first lines read as a figure's, and none opens a function.
pub fn is_likely(text: &str) -> bool {
    const SAMPLE: usize = 20;
    let (mut good, mut bad) = (0, 0);
    for line in text.split(['\n', '\r']) {
        match Parser::read(line) {
            Ok(figure) => good += usize::from(!figure.items.is_empty() || !figure.edges.is_empty()),
            Err(_) if line.contains(['{', '@']) => return false,
            Err(_) => bad += 1,
        }
        if good + bad == SAMPLE {
            break;
        }
    }
    good > 0 && good >= bad
}
