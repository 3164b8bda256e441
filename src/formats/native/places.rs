//! Places, the operations on them, and the regions of a signature.

use super::parser::{Parser, at_name};
use crate::formats::lexer::{Lexer, Parsed, Token};
use crate::ir::*;

type Access = fn(Path) -> Op;

const WORDS: [(&str, Access); 3] = [("copy", Op::Read), ("move", Op::Move), ("peek", Op::Peek)];

struct Place {
    root: Operand,
    projections: Vec<Projection>,
}

fn at_place(lexer: &Lexer) -> bool {
    at_name(lexer) || lexer.at('*') || lexer.at('(')
}

/// A place that no name could be mistaken for.
fn at_projected_place(lexer: &Lexer) -> bool {
    let mut inner = *lexer;
    inner.skip_until(|next| !next.at('(') || next.span.start - lexer.span.start > 2 * NESTING_LIMIT as u32);
    inner.at('*') || (lexer.at('(') && (1..3).any(|tokens| inner.ahead(tokens).at_word("as")))
}

/// `pair.1 = 5` would define a value named `pair.1`, which nobody means in a text that has places.
pub(super) fn field_assignments(text: &str, module: &Module, func: Func) -> Vec<Diagnostic> {
    if !module.types.has_paths() {
        return Vec::new();
    }
    let mut spans: Vec<Span> =
        module.named_like_fields(&module[func]).into_iter().map(|value| module[func][value].span).collect();
    spans.sort();
    let names = spans.into_iter().map(|span| (span, &text[span.range()]));
    let error = |(span, name)| {
        Diagnostic::new(span, format!("this defines a new value named `{name}`, and writes no field"))
            .help(format!("write `{name} := …`; or, if you mean that name, put it in double quotes"))
    };
    names.filter(|(_, name)| name.contains('.') && !name.contains(['"', '('])).map(error).collect()
}

/// The region of each reference that is spelled from `start` up to `end`.
pub(super) fn regions_between<'s>(mut start: Lexer<'s>, end: &Lexer) -> Vec<Option<(&'s str, Span)>> {
    let mut regions = Vec::new();
    while start.span.start < end.span.start {
        match start.token {
            Token::Symbol('&') => regions.push(None),
            Token::Region => {
                regions.push(Some((&start.text()[2..], start.span)).filter(|region| region.0 != "_"))
            }
            _ => {}
        }
        start.advance();
    }
    regions
}

pub(super) fn forbid_regions(start: Lexer, end: &Lexer) -> Parsed<()> {
    regions_between(start, end).into_iter().flatten().next().map_or(Ok(()), |(region, span)| {
        Err(Diagnostic::new(span, "only a function's signature names regions")
            .help(format!("leave `'{region}` out")))
    })
}

impl<'s> Parser<'s, '_> {
    pub(super) fn at_place_operation(&self) -> bool {
        let by_word =
            || WORDS.iter().any(|word| self.lexer.at_word(word.0)) && at_place(&self.lexer.ahead(1));
        self.lexer.at('&') || at_projected_place(&self.lexer) || by_word()
    }

    /// `&x`, `&mut x`, `copy x`, `move x` or `peek x`. A bare `*p` is a copy.
    pub(super) fn place_operation(&mut self, start: Span, depth: usize) -> Parsed<InstData> {
        let op = if !self.lexer.eat('&') {
            WORDS
                .iter()
                .find(|word| self.lexer.eat_word(word.0))
                .map_or(Op::Read as fn(_) -> _, |word| word.1)
        } else if at_place(&self.lexer.ahead(1)) && self.lexer.eat_word("mut") {
            Op::Lend
        } else {
            Op::Share
        };
        self.access(op, start, depth)
    }

    fn access(&mut self, op: fn(Path) -> Op, start: Span, depth: usize) -> Parsed<InstData> {
        let Place { root, projections } = self.place_at(depth)?;
        self.lexer.check_depth(projections.len())?;
        let path = self.build.owner.module.types.intern_path(&projections);
        Ok(InstData::new(op(path), [root], start.to(self.lexer.previous)))
    }

    /// What a `case` tests. Of a place, it reads only the constructor.
    pub(super) fn tested(&mut self) -> Parsed<Operand> {
        if !at_projected_place(&self.lexer) {
            return self.operand(0);
        }
        let peek = self.access(Op::Peek, self.lexer.span, 0)?;
        let tested = self.build.anonymous(peek.span);
        self.build.push(peek.giving([tested]));
        Ok(tested.into())
    }

    pub(super) fn at_place_statement(&self) -> bool {
        let second = self.lexer.ahead(1);
        match self.lexer.token {
            Token::Name if self.lexer.text() == "dead" && at_name(&second) => true,
            Token::Name | Token::Quoted => second.token == Token::Becomes || field_numbers(&second).is_some(),
            _ => at_place(&self.lexer),
        }
    }

    /// `place := value`, or `dead x`.
    pub(super) fn place_statement(&mut self) -> Parsed<()> {
        let start = self.lexer.span;
        let data = if at_name(&self.lexer.ahead(1)) && self.lexer.eat_word("dead") {
            self.access(Op::Dead, start, 0)?
        } else {
            let mut assign = self.access(Op::Assign, start, 0)?;
            if !self.lexer.at('=') && self.lexer.token != Token::Becomes {
                let help =
                    self.lexer.ahead(1).at('=').then(|| "spell it out, as in `*p := add(*p, 1)`".into());
                return Err(self.lexer.unexpected("`:=`").maybe_help(help));
            }
            self.lexer.advance();
            assign.args.push(self.operand(0)?);
            InstData { span: start.to(self.lexer.previous), ..assign }
        };
        self.build.push(data);
        Ok(())
    }

    fn place_at(&mut self, depth: usize) -> Parsed<Place> {
        self.lexer.check_depth(depth)?;
        if self.lexer.eat('*') {
            let mut place = self.place_at(depth + 1)?;
            place.projections.push(Projection::Deref);
            return Ok(place);
        }
        let (mut place, mut ctor, mut numbers) = if self.lexer.eat('(') {
            let inner = self.place_at(depth + 1)?;
            let ctor = if self.lexer.eat_word("as") { Some(self.ctor()?) } else { None };
            self.lexer.expect(')')?;
            (inner, ctor, "")
        } else {
            let (root, numbers) = self.root()?;
            (Place { root, projections: Vec::new() }, None, numbers)
        };
        if let Some(more) = field_numbers(&self.lexer).filter(|_| numbers.is_empty()) {
            numbers = more;
            self.lexer.advance();
        }
        for number in numbers.split('.').skip(1) {
            let index = number.parse().ok().filter(|&index| index < MOST_FIELDS).ok_or_else(|| {
                Diagnostic::new(self.lexer.previous, format!("`.{number}` is no field"))
                    .help(format!("fields are numbered from 0 to {}", MOST_FIELDS - 1))
            })?;
            place.projections.push(Projection::Field(Member::new(ctor.take(), index)));
        }
        match ctor {
            Some(_) => Err(self.lexer.unexpected("a field").help("write it like `(list as Cons).0`")),
            None => Ok(place),
        }
    }

    /// A name takes in the dots and digits after it, but in a place they are fields, unless they are quoted.
    fn root(&mut self) -> Parsed<(Operand, &'s str)> {
        let (text, span) = (self.lexer.text(), self.lexer.span);
        if self.lexer.at('@') || self.lexer.ahead(1).at('(') {
            return Err(Diagnostic::new(span, "this is no place").help("put it in a `var` first"));
        }
        if self.lexer.token != Token::Name {
            let (name, span) = self.name("a place, such as `x`, `*p` or `pair.0`")?;
            return Ok((self.build.value(&name, span).into(), ""));
        }
        if self.at_literal_word() || self.at_ctor().is_some() {
            return Ok((self.operand(0)?, ""));
        }
        let is_field =
            |&(dot, _): &(usize, _)| text[dot + 1..].starts_with(|next: char| next.is_ascii_digit());
        let (name, numbers) =
            text.split_at(text.match_indices('.').find(is_field).map_or(text.len(), |dot| dot.0));
        self.lexer.advance();
        Ok((self.build.value(name, span).into(), numbers))
    }

    /// Keeps the regions of a parameter's type, or of the results, which were read from `start` on.
    pub(super) fn keep_regions(&mut self, start: Lexer<'s>, param: Option<Value>) -> Parsed<()> {
        let regions = regions_between(start, &self.lexer);
        let Some(&(_, span)) = regions.iter().flatten().next() else { return Ok(()) };
        if let Some(&(_, span)) = regions.iter().flatten().find(|region| region.0 == "static") {
            return Err(Diagnostic::unsupported(span, "there is no `'static` region")
                .help("use another name, such as `'a`"));
        }
        let (func, types) = (&self.build.func, &self.build.owner.module.types);
        let spelled = param.map_or(func.results.clone(), |param| vec![func[param].ty]);
        if spelled.into_iter().map(|ty| types.references_in(ty)).sum::<usize>() != regions.len() {
            return Err(Diagnostic::unsupported(span, "these regions do not line up with the references")
                .help("name regions only where the type is spelled out, with references and tuples"));
        }
        let names = regions.into_iter().map(|region| Some(self.build.intern(region?.0))).collect();
        self.build.func.regions.push((param, names));
        Ok(())
    }
}

/// `.0` and `.0.1` lex as numbers.
fn field_numbers<'s>(lexer: &Lexer<'s>) -> Option<&'s str> {
    Some(lexer.text()).filter(|text| lexer.token == Token::Number && text.starts_with('.'))
}
