//! Bril's instructions to ours, one for one, so that instruction counts stay Bril's.
//!
//! A variable whose one assignment dominates all its reads becomes a plain value, and any other a var.
//! The shadow that `set` writes and `get` reads becomes a var of its own.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::opcodes::{OPCODES, Opcode, STATEMENTS};
use super::{Instruction, Literal, Signature, Word, refusal};
use crate::formats::build::{FunctionBuilder, ModuleBuilder, PhiRules};
use crate::formats::lexer::Parsed;
use crate::formats::literals::only_char;
use crate::ir::*;
use crate::words::{count, did_you_mean};

#[derive(Default)]
pub struct Importer {
    pub module: ModuleBuilder,
    /// By function, the instructions whose opcode fixes the type of their operands.
    typed: Vec<Vec<(Inst, &'static Opcode)>>,
}

impl Importer {
    pub fn function(&mut self, signature: Signature) -> Body<'_> {
        let mut build = FunctionBuilder::new(&mut self.module, &signature.name.text, signature.name.span);
        build.func.results.extend(signature.result);
        for (name, ty) in signature.params {
            let param = build.value(&name.text, name.span);
            if build.is_defined(param) {
                build.report(Diagnostic::new(
                    name.span,
                    format!("there is already a parameter `{}`", name.text),
                ));
            }
            build.annotate(param, ty, name.span);
            build.func.values[param].def = Def::Argument;
            build.func.params.push(param);
        }
        let typed = self.typed.push_mut(Vec::new());
        Body { build, typed, shadows: IndexMap::new(), reassigned: FxHashSet::default() }
    }

    pub fn finish(self) -> Result<Module, Vec<Diagnostic>> {
        let finished = self.module.finish(|module, id| {
            let func = &module[id];
            let mistyped = self.typed[id.as_u32() as usize].iter().filter_map(|&(inst, opcode)| {
                let ty = Some(func.type_of(func[inst].args[0])).filter(|&ty| Some(ty) != opcode.takes)?;
                let fitting = OPCODES.iter().find(|other| other.op == opcode.op && other.takes == Some(ty));
                let message =
                    format!("`{}` does not take operands of type `{}`", opcode.name, module.types.show(ty));
                let help = fitting.map(|other| format!("did you mean `{}`?", other.name));
                Some(Diagnostic::new(func[inst].span, message).maybe_help(help))
            });
            let dropped = func.all_insts().filter_map(|inst| match func[inst].op {
                Op::Call(callee) if func[inst].results.len() != module[callee].results.len() => {
                    let message = format!(
                        "`{}` returns a value, so its call needs a destination",
                        module.func_name(callee)
                    );
                    Some(Diagnostic::new(func[inst].span, message))
                }
                _ => None,
            });
            mistyped.chain(dropped).collect()
        });
        finished.map_err(|errors| errors.into_iter().map(in_bril_words).collect())
    }
}

/// The verifier speaks of our IR: it has other names for the types, and its fixes are not Bril.
fn in_bril_words(mut error: Diagnostic) -> Diagnostic {
    // A word that is not known is quoted as the user wrote it.
    if error.message.starts_with("no ") {
        return error;
    }
    for (ours, theirs) in [("`i64`", "`int`"), ("<i64>", "<int>"), ("`f64`", "`float`"), ("<f64>", "<float>")]
    {
        error.message = error.message.replace(ours, theirs);
    }
    error.help.take_if(|help| help.contains("cast<") || help.contains("undef<"));
    error
}

pub struct Body<'m> {
    pub build: FunctionBuilder<'m>,
    typed: &'m mut Vec<(Inst, &'static Opcode)>,
    shadows: IndexMap<String, Value>,
    reassigned: FxHashSet<Value>,
}

impl Body<'_> {
    pub fn label(&mut self, label: &Word) {
        self.build.label(&label.text, label.span);
    }

    pub fn has_variable(&mut self, name: &str) -> bool {
        let name = self.build.intern(name);
        self.build.has_value(name)
    }

    pub fn instruction(&mut self, bril: &Instruction) -> Parsed<()> {
        self.build.ensure_block("b");
        let dest = bril.dest.as_ref().map(|dest| self.destination(dest, bril.ty));
        let mut args = &bril.args[..];
        let mut data = InstData::new(Op::Copy, [], bril.span).giving(dest);
        let opcode = OPCODES.iter().find(|opcode| opcode.name == bril.op.text);
        check_destination(bril, opcode.is_some())?;
        match (&*bril.op.text, opcode) {
            ("const", _) => data.args.push(constant(bril)?.into()),
            ("undef", _) => {
                takes(bril, "argument", 0, args.len())?;
                data.args.push(Operand::Undef(Type::UNKNOWN));
            }
            ("call", _) => data.op = Op::Call(FunctionBuilder::unlinked()),
            ("phi", _) => return self.phi(bril, dest),
            ("set", _) => {
                takes(bril, "argument", 2, args.len())?;
                data.results.push(self.shadow(&args[0], None));
                args = &args[1..];
            }
            ("get", _) => {
                takes(bril, "argument", 0, args.len())?;
                let shadow = bril.dest.as_ref().map(|dest| self.shadow(dest, bril.ty));
                data.args.extend(shadow.map(Operand::from));
            }
            ("alloc", _) if bril.ty.is_none_or(|ty| ty.scalar_name().is_some()) => {
                return Err(Diagnostic::new(
                    bril.span,
                    "`alloc` needs a destination with a pointer type, such as `ptr<int>`",
                ));
            }
            (name @ ("speculate" | "commit" | "guard"), _) => {
                return Err(refusal("speculation", &format!("`{name}`"), bril.op.span));
            }
            (_, None) => return Err(unknown_operation(bril)),
            _ => {}
        }
        data.op = opcode.map_or(data.op, |opcode| opcode.op);
        let labels = usize::from(data.op == Op::Jump) + 2 * usize::from(data.op == Op::Br);
        takes(bril, "label", labels, bril.labels.len())?;
        takes(bril, "function", matches!(data.op, Op::Call(_)).into(), bril.funcs.len())?;
        data.args.extend(args.iter().map(|arg| Operand::from(self.build.value(&arg.text, arg.span))));
        data.edges =
            bril.labels.iter().map(|label| Edge::bare(self.build.block(&label.text, label.span))).collect();
        if let Some((dest, gives)) = dest.zip(opcode.and_then(|opcode| opcode.gives)) {
            self.build.annotate(dest, gives, bril.span);
        }
        let inst = self.build.push(data);
        self.typed.extend(opcode.filter(|opcode| opcode.takes.is_some()).map(|opcode| (inst, opcode)));
        if let Some(callee) = bril.funcs.first() {
            self.build.link(inst, &callee.text, callee.span);
        }
        Ok(())
    }

    fn destination(&mut self, dest: &Word, ty: Option<Type>) -> Value {
        let value = self.build.value(&dest.text, dest.span);
        if self.build.is_defined(value) {
            self.reassigned.insert(value);
        } else {
            self.build.func.values[value].span = dest.span;
        }
        if let Some(ty) = ty {
            self.build.annotate(value, ty, dest.span);
        }
        value
    }

    fn shadow(&mut self, of: &Word, ty: Option<Type>) -> Value {
        let name = self.build.intern(&format!("{}.shadow", of.text));
        let var = ValueData { def: Def::Var, ..ValueData::new(name, Type::UNKNOWN, of.span) };
        let shadow =
            *self.shadows.entry(of.text.to_string()).or_insert_with(|| self.build.func.values.push(var));
        if let Some(ty) = ty {
            self.build.func.values[shadow].ty = ty;
        }
        shadow
    }

    fn phi(&mut self, bril: &Instruction, dest: Option<Value>) -> Parsed<()> {
        let dest = dest.ok_or_else(|| Diagnostic::new(bril.span, "`phi` needs a destination"))?;
        takes(bril, "label", bril.args.len(), bril.labels.len())?;
        let operands = bril.labels.iter().zip(&bril.args).map(|(label, arg)| {
            (self.build.block(&label.text, label.span), self.build.value(&arg.text, arg.span).into())
        });
        let operands = operands.collect();
        self.build.phi(dest, operands, bril.span)
    }

    pub fn finish(mut self, closing: Span) {
        if self.build.open_block().is_some() || !self.build.has_blocks() {
            self.build.ensure_block("b");
            self.build.push(InstData::new(Op::End, [], closing));
        }
        self.build.resolve(PhiRules::Bril);
        if self.build.is_sound() {
            self.name_shadows();
            self.build.choose_vars(self.reassigned);
        }
        self.build.finish();
    }

    fn name_shadows(&mut self) {
        let func = &self.build.func;
        let mut fresh = FreshNames::avoiding(func.values.values().map(|value| value.name));
        for &shadow in self.shadows.values() {
            let name = self.build.func[shadow].name;
            self.build.func.values[shadow].name =
                if self.build.has_value(name) { fresh.like(name) } else { name };
        }
    }
}

fn check_destination(bril: &Instruction, in_table: bool) -> Parsed<()> {
    let name = &*bril.op.text;
    let message = match (&bril.dest, STATEMENTS.contains(&name)) {
        _ if name == "call" => return Ok(()),
        (Some(_), true) => format!("`{name}` gives no value, so it takes no destination"),
        (None, false) if in_table || name == "const" || name == "undef" => {
            format!("`{name}` needs a destination")
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::new(bril.span, message))
}

fn unknown_operation(bril: &Instruction) -> Diagnostic {
    let name = &*bril.op.text;
    let known = OPCODES.iter().map(|opcode| opcode.name).chain(["const", "undef", "call", "phi"]);
    let help = match name {
        "ne" | "neq" => Some("use `eq`, then `not`".into()),
        "mod" | "rem" => Some("compute a remainder with `div`, `mul` and `sub`".into()),
        "return" => Some("write `ret`".into()),
        "jump" | "goto" => Some("write `jmp`".into()),
        _ if bril.dest.is_some() && bril.args.is_empty() && bril.literal.is_none() => {
            Some(format!("to copy a variable, write `id {name}`"))
        }
        _ => did_you_mean(name, known),
    };
    Diagnostic::new(bril.op.span, format!("no Bril operation `{name}`")).maybe_help(help)
}

fn takes(bril: &Instruction, noun: &str, wanted: usize, found: usize) -> Parsed<()> {
    if wanted == found {
        return Ok(());
    }
    let help = match noun {
        "label" if found < wanted => Some("a label starts with a dot, as in `.done`".into()),
        "function" if found < wanted => Some("a function starts with `@`, as in `@main`".into()),
        _ => None,
    };
    let message = format!("`{}` takes {}, not {found}", bril.op.text, count(wanted, noun));
    Err(Diagnostic::new(bril.span, message).maybe_help(help))
}

fn constant(bril: &Instruction) -> Parsed<Const> {
    let fail = |message: &str| Diagnostic::new(bril.span, message);
    let text = match bril.literal.as_ref().ok_or_else(|| fail("`const` needs a value"))? {
        Literal::Text(text) => {
            return only_char(text).ok_or_else(|| fail("a char holds exactly one character"));
        }
        Literal::Bare(text) => *text,
    };
    let is_whole = text.trim_start_matches(['+', '-']).bytes().all(|byte| byte.is_ascii_digit());
    if let Ok(truth) = text.parse() {
        Ok(Const::bool(truth))
    } else if is_whole && bril.ty != Some(Type::F64) {
        text.parse()
            .map(|whole| Const::int(Type::I64, whole))
            .map_err(|_| fail(&format!("`{text}` does not fit an int")))
    } else {
        let float: f64 = text.parse().map_err(|_| fail(&format!("`{text}` is no number, bool or char")))?;
        // Written as an integer, `-0` is plain zero.
        Ok(Const::float(Type::F64, if is_whole { float + 0.0 } else { float }))
    }
}
