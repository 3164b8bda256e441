//! From the words of a command line, an `ARGS:` comment or the page's field to the inputs of a run.
//!
//! ```text
//! @sum [1, 2, 3] 3 <"typed in\n"
//! ```

use super::Entry;
use crate::formats::{parse_argument, unquote_bytes};
use crate::interp::{Argument, Buffer, Inputs, made_up};
use crate::ir::*;
use crate::words::count;

/// The most bytes that `zeros(n)` may ask for.
const LARGEST_BUFFER: usize = 16 << 20;

/// The function that a first word such as `@sum` names.
pub fn named_function(module: &Module, word: &str) -> Option<Func> {
    let name = word.strip_prefix('@')?;
    module
        .find(name)
        .or_else(|| module.find(&format!("\"{name}\"")))
        .filter(|&func| !module[func].is_global())
}

pub fn keep_named_function(module: &mut Module, arguments: &str) {
    let named = arguments.split_whitespace().next().and_then(|word| named_function(module, word));
    if let Some(func) = named.filter(|&func| !module[func].is_public()) {
        module[func].linkage = Linkage::Root;
    }
}

/// The functions whose arguments can be written down.
pub fn runnable(module: &Module) -> Vec<Entry> {
    let is_written = |ty: Type| ty.scalar_name().is_some();
    let funcs = module
        .funcs()
        .filter(|&func| !module[func].is_global() && module[func].param_types().all(is_written));
    funcs.map(|func| Entry { name: module.func_name(func), parameters: parameters(module, func) }).collect()
}

fn parameters(module: &Module, func: Func) -> Vec<String> {
    let params = module[func].params.iter().map(|&param| &module[func][param]);
    params
        .map(|param| format!("{}: {}", module.names.show(param.name), module.types.show(param.ty)))
        .collect()
}

/// It takes `argc` and `argv`, and perhaps the environment.
fn is_c_main(module: &Module, func: Func) -> bool {
    let types: Vec<Type> = module[func].param_types().collect();
    module.func_name(func) == "main"
        && matches!(types[..], [Type::I32, Type::PTR] | [Type::I32, Type::PTR, Type::PTR])
}

/// A function other than `main` that is given no words gets generated arguments.
pub fn inputs(module: &Module, entry: Func, words: &[&str]) -> Result<Inputs, String> {
    let (func, name, mut words) = (&module[entry], module.func_name(entry), rejoined(words));
    let stdin = words.pop_if(|word| word.starts_with("<\"")).map(|word| text(&word[1..])).transpose()?;
    let mut inputs = Inputs { stdin, ..Inputs::default() };
    if is_c_main(module, entry) {
        return with_argv(inputs, &words, func.params.len());
    }
    if name != "main" && words.is_empty() {
        words.resize(func.params.len(), "_".into());
    }
    let described: Vec<String> = parameters(module, entry).iter().map(|param| format!("`{param}`")).collect();
    if words.len() != func.params.len() {
        let names = if described.is_empty() { String::new() } else { format!(" ({})", described.join(", ")) };
        let hint = if words.is_empty() { "; a `# ARGS:` comment can supply arguments" } else { "" };
        return Err(format!(
            "`{name}` takes {}{names}, but got {}{hint}",
            count(func.params.len(), "argument"),
            words.len()
        ));
    }
    for (word, param) in words.iter().zip(&func.params) {
        let ValueData { name, ty, .. } = func[*param];
        let argument = match &**word {
            _ if ty == Type::PTR => pointer(word, module.names.show(name).to_string(), &mut inputs),
            "_" if ty.is_storable() => Some(Argument::Value(made_up(ty, inputs.arguments.len()))),
            _ => parse_argument(word, ty).map(Argument::Value),
        };
        let misfit = || {
            format!(
                "the argument `{}` does not fit {}",
                word.replace('`', "'"),
                described[inputs.arguments.len()]
            )
        };
        let argument = argument.ok_or_else(misfit)?;
        inputs.arguments.push(argument);
    }
    inputs.reports_memory = name != "main" || !inputs.buffers.is_empty();
    Ok(inputs)
}

/// A list or a quoted text may have been split at its spaces.
fn rejoined(words: &[&str]) -> Vec<String> {
    let (mut joined, mut closer): (Vec<String>, _) = (Vec::new(), None);
    for &word in words {
        let opened = word.trim_start_matches(|letter: char| letter == '<' || letter.is_ascii_alphanumeric());
        let rest = match (joined.last_mut(), closer) {
            (Some(open), Some(_)) => {
                open.extend([" ", word]);
                word
            }
            _ => {
                joined.push(word.into());
                closer = [('[', ']'), ('"', '"')]
                    .into_iter()
                    .find(|pair| opened.len() > 1 && opened.starts_with(pair.0))
                    .map(|pair| pair.1);
                opened.get(1..).unwrap_or_default()
            }
        };
        closer = closer.filter(|&closer| !rest.contains(closer));
    }
    joined
}

/// What is in the quotes, or else the word itself.
fn text(word: &str) -> Result<Vec<u8>, String> {
    match word.len() > 1 && word.starts_with('"') && word.ends_with('"') {
        true => {
            unquote_bytes(word).ok_or_else(|| format!("`{}` has an unknown escape", word.replace('`', "'")))
        }
        false => Ok(word.into()),
    }
}

fn string(name: String, word: &str) -> Result<Buffer, String> {
    Ok(Buffer::holding(name, [text(word)?, vec![0]].concat()))
}

fn with_argv(mut inputs: Inputs, words: &[String], params: usize) -> Result<Inputs, String> {
    let mut argv = Buffer::holding("argv".into(), vec![0; 8 * (words.len() + 2)]);
    for (index, word) in ["program"].into_iter().chain(words.iter().map(String::as_str)).enumerate() {
        argv.links.push((8 * index, inputs.add(string(format!("argv.{index}"), word)?)));
    }
    let [argv, environment] =
        [argv, Buffer::holding("envp".into(), vec![0; 8])].map(|list| Argument::Buffer(inputs.add(list)));
    inputs.arguments =
        [Argument::Value(Const::int(Type::I32, words.len() as i64 + 1)), argv, environment][..params].into();
    Ok(inputs)
}

fn pointer(word: &str, name: String, inputs: &mut Inputs) -> Option<Argument> {
    let buffer = match word {
        "null" => return Some(Argument::Value(Const::NULL)),
        "_" => Buffer::generated(name, 0),
        _ if let Some(item) = word.strip_prefix('@') => return Some(Argument::Item(item.into())),
        _ if let Some(other) = word.strip_prefix('=') => {
            return inputs.buffers.iter().position(|buffer| buffer.name == other).map(Argument::Buffer);
        }
        _ if let Some(size) = word.strip_prefix("zeros(") => {
            let size = size.strip_suffix(')')?.parse().ok().filter(|&size| size <= LARGEST_BUFFER)?;
            Buffer::holding(name, vec![0; size])
        }
        _ if let Some((ty, items)) = word.split_once('[').filter(|_| !word.starts_with('"')) => {
            list(name, ty, items.strip_suffix(']')?)?
        }
        _ => string(name, word).ok()?,
    };
    Some(Argument::Buffer(inputs.add(buffer)))
}

/// Without a type, its items are C's `int` or `double`.
fn list(name: String, ty: &str, items: &str) -> Option<Buffer> {
    let ty = match ty {
        "" if items.contains('.') => Type::F64,
        "" => Type::I32,
        _ => Type::scalar(ty).filter(|ty| ty.is_storable())?,
    };
    let mut buffer = Buffer::holding(name, Vec::new());
    for item in items.split([',', ' ']).filter(|item| !item.is_empty()) {
        buffer.types.insert(buffer.bytes.len(), ty);
        buffer.bytes.extend(&parse_argument(item, ty)?.to_bytes()[..ty.size() as usize]);
    }
    Some(buffer)
}
