//! Bril's JSON. Each part is kept as a slice of the text until it is needed, which gives it a span
//! and keeps 64-bit integers exact.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::import::{Body, Importer};
use super::{Instruction, Literal, Signature, Word, import_refusal, scalar_type};

use crate::formats::lexer::{Parsed, check_depth};
use crate::formats::pasted::plain_json;
use crate::ir::*;

#[derive(Deserialize)]
#[serde(expecting = "a Bril program: an object with `functions`")]
struct Program<'s> {
    #[serde(borrow)]
    functions: Vec<Func<'s>>,
    #[serde(default)]
    imports: Vec<&'s RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "a function: an object with a `name`")]
struct Func<'s> {
    #[serde(borrow)]
    name: &'s RawValue,
    #[serde(default)]
    args: Vec<Param<'s>>,
    r#type: Option<&'s RawValue>,
    #[serde(default)]
    instrs: Vec<&'s RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "a parameter: an object with a `name` and a `type`")]
struct Param<'s> {
    #[serde(borrow)]
    name: &'s RawValue,
    r#type: &'s RawValue,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object with an `op` or a `label`")]
struct Item<'s> {
    #[serde(borrow)]
    label: Option<&'s RawValue>,
    op: Option<&'s RawValue>,
    dest: Option<&'s RawValue>,
    r#type: Option<&'s RawValue>,
    value: Option<&'s RawValue>,
    args: Vec<&'s RawValue>,
    funcs: Vec<&'s RawValue>,
    labels: Vec<&'s RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "a type: a string, or an object with `ptr`")]
struct Pointer<'s> {
    #[serde(borrow)]
    ptr: &'s RawValue,
}

pub fn parse_json(text: &str) -> Result<Module, Vec<Diagnostic>> {
    let text = plain_json(text);
    let reader = Reader { source: &text };
    let program: Program = reader.parse(&text).map_err(|error| vec![error])?;
    if let Some(import) = program.imports.first() {
        return Err(vec![import_refusal(reader.span(import.get()))]);
    }
    let mut importer = Importer::default();
    for func in &program.functions {
        match reader.signature(func, &mut importer.module.module.types) {
            Ok(signature) => reader.body(func, importer.function(signature)),
            Err(error) => {
                importer.module.report(error);
                importer.module.lost_signature = true;
            }
        }
    }
    importer.finish()
}

struct Reader<'s> {
    source: &'s str,
}

impl<'s> Reader<'s> {
    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr() as usize - self.source.as_ptr() as usize;
        Span::new(start..start + part.len())
    }

    fn parse<T: Deserialize<'s>>(&self, part: &'s str) -> Parsed<T> {
        serde_json::from_str(part).map_err(|error| {
            let line: usize =
                part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let start = part
                .floor_char_boundary((line + error.column()).min(part.trim_end().len()).saturating_sub(1));
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let kind = if error.is_data() { "this JSON is not Bril" } else { "this is not valid JSON" };
            let place = &part[start..part.ceil_char_boundary(start + 1)];
            Diagnostic::new(self.span(place), format!("{kind}: {cause}"))
        })
    }

    fn word(&self, raw: &'s RawValue) -> Parsed<Word<'s>> {
        #[derive(Deserialize)]
        struct Text<'s>(#[serde(borrow)] std::borrow::Cow<'s, str>);
        Ok(Word { text: self.parse::<Text>(raw.get())?.0, span: self.span(raw.get()) })
    }

    fn words<C: FromIterator<Word<'s>>>(&self, raws: &[&'s RawValue]) -> Parsed<C> {
        raws.iter().map(|raw| self.word(raw)).collect()
    }

    fn ty(&self, raw: &'s RawValue, types: &mut Types) -> Parsed<Type> {
        if raw.get().starts_with('"') {
            return self.word(raw).and_then(|name| scalar_type(&name.text, name.span));
        }
        check_depth(raw.get().matches('{').count(), self.span(raw.get()))?;
        let pointee = self.ty(self.parse::<Pointer>(raw.get())?.ptr, types)?;
        Ok(types.intern(TypeData::Ptr(pointee)))
    }

    fn signature(&self, func: &Func<'s>, types: &mut Types) -> Parsed<Signature<'s>> {
        let params =
            func.args.iter().map(|param| Ok((self.word(param.name)?, self.ty(param.r#type, types)?)));
        let params = params.collect::<Parsed<_>>()?;
        let result = func.r#type.map(|ty| self.ty(ty, types)).transpose()?;
        Ok(Signature { name: self.word(func.name)?, params, result })
    }

    fn body(&self, func: &Func<'s>, mut body: Body) {
        for raw in &func.instrs {
            if body.build.owner.is_full() {
                break;
            }
            if let Err(error) = self.item(raw, &mut body) {
                body.build.report(error);
            }
        }
        body.finish(self.span(func.name.get()));
    }

    fn item(&self, raw: &'s RawValue, body: &mut Body) -> Parsed<()> {
        let (item, span): (Item, _) = (self.parse(raw.get())?, self.span(raw.get()));
        if let Some(label) = item.label {
            body.label(&self.word(label)?);
            return Ok(());
        }
        let literal = item.value.map(|value| match value.get().starts_with('"') {
            true => self.parse(value.get()).map(Literal::Text),
            false => Ok(Literal::Bare(value.get())),
        });
        let bril = Instruction {
            op: self.word(
                item.op.ok_or_else(|| Diagnostic::new(span, "this has neither an `op` nor a `label`"))?,
            )?,
            dest: item.dest.map(|dest| self.word(dest)).transpose()?,
            ty: item.r#type.map(|ty| self.ty(ty, &mut body.build.owner.module.types)).transpose()?,
            args: self.words(&item.args)?,
            funcs: self.words(&item.funcs)?,
            labels: self.words(&item.labels)?,
            literal: literal.transpose()?,
            span,
        };
        body.instruction(&bril)
    }
}
