//! Types, and the `data` and `type` declarations that name them.

use super::parser::{bracketed, name};
use super::places::forbid_regions;
use crate::formats::build::ModuleBuilder;
use crate::formats::lexer::{Lexer, Parsed, Token};
use crate::ir::*;
use crate::words::did_you_mean;

const TYPE_WORDS: [&str; 8] = ["cont", "clause", "ptr", "array", "vector", "weak", "fn", "mut"];

pub fn at_declaration(lexer: &Lexer) -> bool {
    (lexer.at_word("data") || lexer.at_word("type")) && lexer.ahead(1).token == Token::Name
}

/// A datatype's constructors may go on in later lines, each beginning with `|`.
pub fn skip_declaration(lexer: &mut Lexer) {
    while {
        lexer.skip_line();
        lexer.skip_newlines();
        lexer.at('|')
    } {}
}

/// Reads the declarations ahead of the code, so that a type can be used above its declaration.
/// Datatypes may mention each other in any order; an alias may mention only the aliases before it.
pub fn declare_types(text: &str, module: &mut ModuleBuilder) {
    let words = || Types::RAISED_BY_RUNTIME.into_iter().chain([Types::EXCEPTION]);
    let names_exceptions = words().any(|word| text.contains(word)) && {
        let mut lexer = Lexer::free_form(text);
        lexer.skip_until(|lexer| words().any(|word| lexer.at_word(word)));
        lexer.token != Token::End
    };
    if names_exceptions {
        module.module.types.add_datatype(Types::EXCEPTION, Span::default());
    }
    if text.contains("data") || text.contains("type") {
        read_declarations(text, module);
    }
    if names_exceptions {
        module.module.types.complete_exceptions();
    }
}

fn read_declarations(text: &str, module: &mut ModuleBuilder) {
    let (mut lexer, mut starts) = (Lexer::by_lines(text), Vec::new());
    while lexer.token != Token::End {
        starts.extend(at_declaration(&lexer).then_some(lexer));
        lexer.skip_line();
        lexer.skip_newlines();
    }
    let (datatypes, aliases): (Vec<Lexer>, Vec<Lexer>) =
        starts.into_iter().partition(|start| start.at_word("data"));
    type Read = fn(&mut Lexer, &mut Types) -> Parsed<()>;
    for (starts, read) in [(&datatypes, datatype_name as Read), (&aliases, alias), (&datatypes, constructors)]
    {
        for start in starts {
            if let Err(error) = read(&mut start.ahead(1), &mut module.module.types) {
                module.report(error);
                module.lost_signature = true;
                // Every mention of a lost alias would be an error too.
                if start.at_word("type") || module.is_full() {
                    return;
                }
            }
        }
    }
}

fn taken(lexer: &Lexer) -> Diagnostic {
    Diagnostic::new(lexer.span, format!("there is already a different type `{}`", lexer.text()))
        .help("rename one of them")
}

fn datatype_name(lexer: &mut Lexer, types: &mut Types) -> Parsed<()> {
    match types.named(lexer.text()) {
        None if !TYPE_WORDS.contains(&lexer.text()) => _ = types.add_datatype(lexer.text(), lexer.span),
        Some(ty) if types.datatype(ty).is_some() => {}
        _ => return Err(taken(lexer)),
    }
    Ok(())
}

fn alias(lexer: &mut Lexer, types: &mut Types) -> Parsed<()> {
    let (clash, name) = (taken(lexer), lexer.advance());
    lexer.expect('=')?;
    let has_choices = lexer.rest_of_line().split('#').next().is_some_and(|code| code.contains('|'));
    let start = *lexer;
    let aliased =
        ty(lexer, types, 0).map_err(|error| match has_choices || lexer.previous_text() == name {
            true => error.help("a type that has constructors, or that holds itself, is declared with `data`"),
            false => error,
        })?;
    forbid_regions(start, lexer)?;
    if TYPE_WORDS.contains(&name) || types.named(name).is_some_and(|earlier| earlier != aliased) {
        return Err(clash);
    }
    types.add_alias(name, aliased);
    end_of_line(lexer, "the end of the line")
}

fn end_of_line(lexer: &Lexer, wanted: &str) -> Parsed<()> {
    if matches!(lexer.token, Token::Newline | Token::End) { Ok(()) } else { Err(lexer.unexpected(wanted)) }
}

/// A datatype may be declared again in the same words, as a summary from another unit does.
fn constructors(lexer: &mut Lexer, types: &mut Types) -> Parsed<()> {
    let clash = taken(lexer);
    let Some(data) = types.named(lexer.advance()).and_then(|ty| types.datatype(ty)) else { return Ok(()) };
    let mut ctors = Vec::new();
    let bar = |lexer: &mut Lexer| {
        let mut next = *lexer;
        next.skip_newlines();
        next.eat('|').then(|| *lexer = next).is_some()
    };
    let mut more = lexer.eat('=');
    more |= bar(lexer);
    while more {
        let span = lexer.span;
        if lexer.token != Token::Name || !lexer.text().starts_with(char::is_uppercase) {
            return Err(lexer.unexpected("a constructor").help(match lexer.token {
                Token::Newline => "to go on in the next line, begin that line with `|`",
                _ => "a constructor starts with a capital letter",
            }));
        }
        let name = lexer.advance();
        let (start, fields) = (*lexer, if lexer.at('(') { fields(lexer, types, 0)? } else { Box::default() });
        forbid_regions(start, lexer)?;
        ctors.push(match types.ctor_named(name) {
            None => types.add_ctor(name, data, fields),
            Some(ctor) if types.datatypes[data].ctors.is_some() && types.ctors[ctor].fields == fields => ctor,
            Some(_) => {
                let error = Diagnostic::new(span, format!("there is already a constructor `{name}`"));
                return Err(error.help("all datatypes share their constructors' names, so rename one"));
            }
        });
        more = bar(lexer);
    }
    end_of_line(lexer, "`|` or the end of the line").map_err(|error| {
        error.help(match lexer.at('<') {
            true => "a datatype has no type parameters; declare one for each use",
            false => "a datatype is written like `data List = Nil | Cons(i64, List)`",
        })
    })?;
    if **types.datatypes[data].ctors.get_or_insert(ctors[..].into()) == ctors { Ok(()) } else { Err(clash) }
}

fn fields(lexer: &mut Lexer, types: &mut Types, depth: usize) -> Parsed<Box<[Field]>> {
    let start = lexer.span;
    let fields = bracketed(lexer, |lexer| {
        let mutable = lexer.eat_word("mut");
        if lexer.ahead(1).at(':') {
            return Err(Diagnostic::new(lexer.span, "fields have no names").help("list only their types"));
        }
        Ok(Field { mutable, ty: ty(lexer, types, depth + 1)? })
    })?;
    check_width(fields.len(), start.to(lexer.previous))?;
    Ok(fields.into())
}

fn check_width(fields: usize, span: Span) -> Parsed<()> {
    match fields {
        0 => Err(Diagnostic::new(span, "this has no field")
            .help("leave the brackets out, or write `unit` for the type")),
        1..=MOST_FIELDS => Ok(()),
        _ => Err(Diagnostic::new(span, format!("this has more than the limit of {MOST_FIELDS} fields"))),
    }
}

/// `a, b` up to and including the closing symbol.
fn list(lexer: &mut Lexer, types: &mut Types, depth: usize, close: char) -> Parsed<Vec<Type>> {
    let mut list = vec![ty(lexer, types, depth + 1)?];
    while lexer.eat(',') {
        list.push(ty(lexer, types, depth + 1)?);
    }
    lexer.expect(close).map(|()| list)
}

pub fn type_argument(lexer: &mut Lexer, types: &mut Types, depth: usize) -> Parsed<Type> {
    lexer.expect('<').map_err(|error| error.help("a type goes here, such as `<i64>`"))?;
    let ty = ty(lexer, types, depth + 1)?;
    lexer.expect('>').map(|()| ty)
}

/// Raw memory is not scanned for garbage, so it may not hold objects.
pub fn pointer_to(pointee: Type, types: &mut Types, span: Span) -> Parsed<Type> {
    if types.is_object(pointee) {
        let error = Diagnostic::new(span, format!("raw memory cannot hold `{}`", types.show(pointee)));
        return Err(error.help("keep objects in an array, or in a tuple with a `mut` field"));
    }
    Ok(types.intern(TypeData::Ptr(pointee)))
}

pub fn ty(lexer: &mut Lexer, types: &mut Types, depth: usize) -> Parsed<Type> {
    lexer.check_depth(depth)?;
    if lexer.at('(') {
        let fields = fields(lexer, types, depth)?;
        return Ok(types.intern(TypeData::Tuple(fields)));
    }
    if lexer.at('&') || lexer.token == Token::Region {
        lexer.advance();
        let hold = if lexer.eat_word("mut") { Hold::Mutable } else { Hold::Shared };
        let referent = ty(lexer, types, depth + 1)?;
        return Ok(types.intern(TypeData::Ref(hold, referent)));
    }
    let (word, span) = name(lexer, "a type")?;
    let data = match &*word {
        "cell" if lexer.at('<') => TypeData::Ref(Hold::Cell, type_argument(lexer, types, depth)?),
        "opaque" if lexer.eat('<') => {
            let (spelling, _) = name(lexer, "the type's name in double quotes")?;
            lexer.expect('>').map(|()| TypeData::Opaque(spelling.into()))?
        }
        "ptr" if lexer.at('<') => {
            return pointer_to(type_argument(lexer, types, depth)?, types, span.to(lexer.previous));
        }
        "weak" => TypeData::Weak(type_argument(lexer, types, depth)?),
        "clause" => TypeData::Clause(type_argument(lexer, types, depth)?),
        "cont" => match lexer.expect('<').and_then(|()| list(lexer, types, depth, '>'))?[..] {
            [takes, gives] => TypeData::Cont(takes, gives),
            _ => {
                return Err(Diagnostic::new(
                    span,
                    "`cont` takes two types: what it is resumed with, and what it gives",
                ));
            }
        },
        "array" | "vector" => {
            lexer.expect('<').map_err(|error| error.help("the elements' type goes here, such as `<i64>`"))?;
            let fields = list(lexer, types, depth, '>')?;
            check_width(fields.len(), span.to(lexer.previous))?;
            let row = types.intern(TypeData::row(fields));
            if word == "array" { TypeData::Array(row) } else { TypeData::Vector(row) }
        }
        "fn" => {
            let mut all = bracketed(lexer, |lexer| ty(lexer, types, depth + 1))?;
            let params = all.len();
            if lexer.token == Token::Arrow {
                lexer.advance();
                all.extend(if lexer.eat('[') {
                    list(lexer, types, depth, ']')?
                } else {
                    vec![ty(lexer, types, depth + 1)?]
                });
            }
            TypeData::Fn { params, types: all.into() }
        }
        _ => return types.named(&word).ok_or_else(|| unknown_type(&word, span, types)),
    };
    Ok(types.intern(data))
}

fn unknown_type(word: &str, span: Span, types: &Types) -> Diagnostic {
    let help = match word {
        "int" | "long" => "write `i64`".into(),
        "float" | "double" => "write `f64`".into(),
        _ => did_you_mean(word, types.names().chain(TYPE_WORDS)).unwrap_or(format!(
            "the scalar types are {}; declare others with `data` or `type`",
            Type::scalar_names().join(", ")
        )),
    };
    Diagnostic::new(span, format!("no type `{word}`")).help(help)
}
