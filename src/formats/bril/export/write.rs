//! Writes functions that hold only what Bril has, as text or as JSON. No name or char in them needs escaping
//! but by [`literal`].

use std::collections::BTreeMap;
use std::hash::Hash;
use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Draft, Syntax};
use crate::formats::bril::opcodes::{opcode_for, scalar_name};
use crate::ir::*;

/// Words that some parser of Bril does not take as a name.
const RESERVED: [&str; 8] = ["const", "import", "as", "from", "struct", "true", "false", "nullptr"];

/// Gives each entity a name of its own that Bril's text syntax allows.
struct Namer<K> {
    given: FxHashMap<K, String>,
    taken: FxHashSet<String>,
    clashes: usize,
}

impl<K: Hash + Eq> Namer<K> {
    fn new() -> Self {
        let taken = RESERVED.into_iter().map(Into::into).collect();
        Self { given: FxHashMap::default(), taken, clashes: 0 }
    }

    fn name(&mut self, key: K, wish: impl FnOnce() -> String) -> String {
        let fresh = || {
            let allowed = |letter: char| if letter.is_ascii() && is_name_part(letter) { letter } else { '_' };
            let mut stem: String = wish().trim_matches('"').chars().map(allowed).collect();
            if !stem.starts_with(is_name_start) {
                stem.insert(0, '_');
            }
            let mut name = stem.clone();
            while !self.taken.insert(name.clone()) {
                self.clashes += 1;
                name = format!("{stem}.{}", self.clashes);
            }
            name
        };
        self.given.entry(key).or_insert_with(fresh).clone()
    }
}

/// A name, with its type as the syntax spells it.
type Typed = (String, String);

#[derive(Default)]
struct Line {
    dest: Option<Typed>,
    op: &'static str,
    funcs: Vec<String>,
    args: Vec<String>,
    labels: Vec<String>,
    value: Option<String>,
}

pub struct Writer<'m> {
    module: &'m Module,
    syntax: Syntax,
    functions: Namer<Func>,
    values: Namer<Value>,
    labels: Namer<Block>,
    written: Vec<String>,
}

impl<'m> Writer<'m> {
    pub fn new(module: &'m Module, syntax: Syntax) -> Self {
        let mut functions = Namer::new();
        module.find("main").into_iter().for_each(|main| _ = functions.name(main, || "main".into()));
        Self { module, syntax, functions, values: Namer::new(), labels: Namer::new(), written: Vec::new() }
    }

    pub fn finish(self) -> String {
        match self.syntax {
            Syntax::Text => self.written.join("\n"),
            Syntax::Json => format!("{{\"functions\": [\n{}\n]}}\n", self.written.join(",\n")),
        }
    }

    pub fn function(&mut self, id: Func, draft: &Draft, order: &[Block]) {
        let func = &draft.func;
        (self.values, self.labels) = (Namer::new(), Namer::new());
        // The user's names go first, so that they are not the ones to give way.
        let assigned = func.params.iter().chain(func.all_insts().flat_map(|inst| &func[inst].results));
        assigned.filter(|&&value| !func[value].anonymous).for_each(|&value| _ = self.value(func, value));
        for (&literal, &holder) in BTreeMap::from_iter(&draft.holders) {
            let spelled = literal.constant().map(|constant| constant.to_string().replace('\'', ""));
            self.values.name(holder, || format!("c{}", spelled.unwrap_or_default()));
        }
        let params: Vec<Typed> = func.params.iter().map(|&param| self.typed(func, param)).collect();
        let falls = |at: usize, inst: &InstData| match inst.op {
            Op::Jump | Op::Fall => order.get(at + 1) == Some(&inst.edges[0].to),
            // `brilirs` cannot run an empty body.
            Op::Ret => {
                inst.args.is_empty() && at + 1 == order.len() && func.all_insts().nth(order.len()).is_some()
            }
            op => matches!(op, Op::End | Op::Unreachable),
        };
        let kept =
            |at: usize| func.insts(order[at]).map(|inst| &func[inst]).filter(move |inst| !falls(at, inst));
        let targets =
            set_of((0..order.len()).flat_map(kept).flat_map(|inst| &inst.edges).map(|edge| edge.to));
        let mut items = Vec::new();
        for (at, &block) in order.iter().enumerate() {
            items.extend(targets.contains(block).then(|| match (self.label(func, block), self.syntax) {
                (label, Syntax::Text) => format!(".{label}:\n"),
                (label, Syntax::Json) => format!("    {{\"label\": \"{label}\"}}"),
            }));
            items.extend(kept(at).map(|inst| self.line(func, inst).spell(self.syntax)));
        }
        let (name, result) = (self.function_name(id), func.results.first().map(|&ty| self.ty(ty)));
        self.written.push(match self.syntax {
            Syntax::Text => text_function(&name, &params, result, &items),
            Syntax::Json => json_function(&name, &params, result, &items),
        });
    }

    fn function_name(&mut self, id: Func) -> String {
        self.functions.name(id, || self.module.func_name(id))
    }

    fn label(&mut self, func: &Function, block: Block) -> String {
        self.labels.name(block, || self.module.names.show(func[block].name).to_string())
    }

    fn value(&mut self, func: &Function, value: Value) -> String {
        self.values.name(value, || self.module.names.show(func[value].name).to_string())
    }

    fn typed(&mut self, func: &Function, value: Value) -> Typed {
        (self.value(func, value), self.ty(func[value].ty))
    }

    fn ty(&self, ty: Type) -> String {
        let layers: Vec<Type> = successors(Some(ty), |&ty| self.module.types.pointee(ty)).collect();
        let depth = layers.len() - 1;
        let name = scalar_name(layers[depth]).expect("other types are refused");
        match self.syntax {
            Syntax::Text => format!("{}{name}{}", "ptr<".repeat(depth), ">".repeat(depth)),
            Syntax::Json => format!("{}\"{name}\"{}", "{\"ptr\": ".repeat(depth), "}".repeat(depth)),
        }
    }

    fn line(&mut self, func: &Function, inst: &InstData) -> Line {
        let mut line = Line { dest: inst.result().map(|dest| self.typed(func, dest)), ..Line::default() };
        line.op = match (inst.op, inst.args.first()) {
            (_, Some(&Operand::Undef(ty))) if scalar_name(ty).is_none() => "undef",
            (_, Some(&literal_arg @ (Operand::Const(_) | Operand::Undef(_)))) => {
                let any = Const { ty: func.type_of(literal_arg), bits: 0 };
                line.value = Some(literal(literal_arg.constant().unwrap_or(any), self.syntax));
                "const"
            }
            (Op::Call(callee), _) => {
                line.funcs.push(self.function_name(callee));
                "call"
            }
            (Op::Fall, _) => "jmp",
            _ => opcode_for(func, inst).expect("other operations are lowered or refused").name,
        };
        line.args = inst.reads().map(|arg| self.value(func, arg)).collect();
        line.labels = inst.edges.iter().map(|edge| self.label(func, edge.to)).collect();
        line
    }
}

fn literal(constant: Const, syntax: Syntax) -> String {
    let letter = char::from_u32(constant.bits as u32).unwrap_or_default();
    match (constant.ty, syntax, constant.bits) {
        (Type::CHAR, Syntax::Json, _) => serde_json::to_string(&letter).expect("a char is a string"),
        (Type::CHAR, _, 0) => "'\\0'".into(),
        (Type::CHAR, _, code @ 7..=13) => format!("'\\{}'", b"abtnvfr"[code as usize - 7] as char),
        (Type::CHAR, ..) => format!("'{letter}'"),
        _ => constant.to_string(),
    }
}

impl Line {
    fn spell(self, syntax: Syntax) -> String {
        let lists = [("funcs", "@", self.funcs), ("args", "", self.args), ("labels", ".", self.labels)];
        let mut text = String::new();
        if syntax == Syntax::Text {
            text.extend(self.dest.map(|(name, ty)| format!("{name}: {ty} = ")));
            text += self.op;
            for (_, sigil, names) in lists {
                text.extend(names.iter().map(|name| format!(" {sigil}{name}")));
            }
            text.extend(self.value.map(|value| format!(" {value}")));
            return format!("  {text};\n");
        }
        text.extend(self.dest.map(|(name, ty)| format!(", \"dest\": \"{name}\", \"type\": {ty}")));
        for (key, _, names) in lists.into_iter().filter(|list| !list.2.is_empty()) {
            text += &format!(", \"{key}\": [\"{}\"]", names.join("\", \""));
        }
        text.extend(self.value.map(|value| format!(", \"value\": {value}")));
        format!("    {{\"op\": \"{}\"{text}}}", self.op)
    }
}

fn text_function(name: &str, params: &[Typed], result: Option<String>, items: &[String]) -> String {
    let params: Vec<String> = params.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
    let params = if params.is_empty() { String::new() } else { format!("({})", params.join(", ")) };
    let result = result.map(|ty| format!(": {ty}")).unwrap_or_default();
    format!("@{name}{params}{result} {{\n{}}}\n", items.concat())
}

fn json_function(name: &str, params: &[Typed], result: Option<String>, items: &[String]) -> String {
    let params: Vec<String> =
        params.iter().map(|(name, ty)| format!("{{\"name\": \"{name}\", \"type\": {ty}}}")).collect();
    let result = result.map(|ty| format!(", \"type\": {ty}")).unwrap_or_default();
    let (params, items) = (params.join(", "), items.join(",\n"));
    format!("  {{\"name\": \"{name}\", \"args\": [{params}]{result}, \"instrs\": [\n{items}\n  ]}}")
}
