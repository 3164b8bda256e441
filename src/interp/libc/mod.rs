//! The C library and LLVM's intrinsics, as glibc has them on x86-64. A run sees no real file, clock or
//! environment, so it always goes the same way.

mod format;
mod intrinsics;
mod maths;
mod scan;
mod sorting;
mod stdio;
mod stdlib;
mod strings;

use rustc_hash::FxHashMap;

pub use sorting::{Question, Sort, search};
pub use stdio::{Files, output_bytes};
pub use strings::classes;

use super::bytes::{Bytes, Owner};
use super::{Outcome, Trapped};
use crate::ir::{Func, Module, Type};

type Function = fn(&mut Call) -> Trapped<u64>;

#[derive(Clone, Copy)]
pub enum Builtin {
    Plain(Function),
    /// With the second operand, or 0.
    Maths(fn(f64, f64) -> f64),
    /// Takes a character.
    IsOfClass(u16),
    // The rest need the machine's stack.
    Sort,
    Search,
    SetJump,
    LongJump,
    SaveStack,
    RestoreStack,
}

/// What the library keeps between calls.
#[derive(Default)]
pub struct State {
    pub files: Files,
    /// Set by `exit`, whose trap is then no fault.
    pub exit: Option<i32>,
    /// What to call at the exit, each with its argument.
    pub at_exit: Vec<(u64, u64)>,
    /// The library's own memory, by what it is for.
    own: FxHashMap<&'static str, u64>,
    random: stdlib::Random,
}

pub struct Call<'c, 'm> {
    pub bytes: &'c mut Bytes<'m>,
    pub state: &'c mut State,
    pub outcome: &'c mut Outcome,
    pub output_limit: usize,
    /// The extra arguments of a variadic call are among them.
    pub args: &'c [u64],
    /// Of the first parameter, which tells an intrinsic its width.
    pub ty: Type,
    pub second_result: u64,
    /// How many bytes it went through.
    pub work: u64,
}

pub fn find(module: &Module, id: Func) -> Option<Builtin> {
    let (func, name) = (&module[id], module.func_name(id));
    if !func.param_types().chain(func.results.iter().copied()).all(Type::is_storable) {
        return None;
    }
    let name = ["__isoc99_", "__isoc23_"].iter().fold(&*name, |name, prefix| name.trim_start_matches(prefix));
    // An intrinsic's name ends in its types: `llvm.ctpop.i32`.
    let is_type = |part: &&str| part.starts_with(['i', 'f', 'p']) && part[1..].starts_with(char::is_numeric);
    let words: Vec<&str> =
        name.split('.').filter(|&part| part != "llvm").take_while(|part| !is_type(part)).collect();
    let name = &*words.join(".");
    if func.param_types().next().is_some_and(Type::is_float) {
        return maths::find(name).or_else(|| maths::find(name.strip_suffix('f')?));
    }
    // A fortified function, such as `__strcpy_chk`, also gets the size of its target. Every access is checked here.
    let unchecked = name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk")).unwrap_or(name);
    let plain = stdio::find(name)
        .or_else(|| [strings::find, stdlib::find, intrinsics::find].iter().find_map(|find| find(unchecked)));
    Some(match name {
        _ if let Some(function) = plain => Builtin::Plain(function),
        "qsort" => Builtin::Sort,
        "bsearch" => Builtin::Search,
        _ if crate::ir::returns_twice(name) => Builtin::SetJump,
        "longjmp" | "_longjmp" | "siglongjmp" => Builtin::LongJump,
        "stacksave" => Builtin::SaveStack,
        "stackrestore" => Builtin::RestoreStack,
        _ => Builtin::IsOfClass(strings::class_tested_by(name)?),
    })
}

const EOF: u64 = u64::MAX;

impl Call<'_, '_> {
    /// A declaration may have too few parameters.
    pub fn arg(&self, index: usize) -> u64 {
        self.args.get(index).copied().unwrap_or(0)
    }

    fn float(&self, index: usize) -> f64 {
        f64::from_bits(self.arg(index))
    }

    /// The characters of `unit` bytes before the first zero, but at most `most` of them.
    fn text_at(&mut self, address: u64, unit: usize, most: u64) -> Trapped<Vec<u8>> {
        let rest = self.bytes.rest(address).unwrap_or_default();
        let letters = rest.chunks_exact(unit).take(most.try_into().unwrap_or(usize::MAX));
        let length = letters.take_while(|letter| letter.iter().any(|&byte| byte != 0)).count();
        // The zero must be there too.
        self.bytes.read(address, most.min(length as u64 + 1) * unit as u64)?;
        self.work += length as u64;
        Ok(rest[..length * unit].to_vec())
    }

    /// The string that an argument points to.
    fn text(&mut self, index: usize) -> Trapped<Vec<u8>> {
        self.text_at(self.arg(index), 1, u64::MAX)
    }

    /// Returns the address.
    fn put(&mut self, address: u64, bytes: &[u8]) -> Trapped<u64> {
        self.work += bytes.len() as u64;
        self.bytes.write(address, bytes.len() as u64)?.copy_from_slice(bytes);
        Ok(address)
    }

    /// The same, with a zero after it.
    fn put_text(&mut self, address: u64, text: &[u8]) -> Trapped<u64> {
        self.put(address, &[text, &[0]].concat())
    }

    /// Memory that is made at its first use, and then stays.
    fn own(&mut self, purpose: &'static str, first: &dyn Fn() -> Vec<u8>) -> Trapped<u64> {
        if !self.state.own.contains_key(purpose) {
            self.state.own.insert(purpose, self.bytes.allocate_with(&first(), Owner::Library)?);
        }
        Ok(self.state.own[purpose])
    }

    /// A word of the library's own, such as `errno`.
    fn own_word(&mut self, purpose: &'static str) -> Trapped<u64> {
        self.own(purpose, &|| vec![0; 8])
    }

    fn set_errno(&mut self, code: u64) -> Trapped<()> {
        let errno = self.own_word("errno")?;
        self.bytes.store(Type::I32, errno, code)
    }

    /// What is left in a `va_list`. By the target, that is the address of the next argument or holds it.
    fn va_list(&self, index: usize) -> Vec<u64> {
        let list = self.arg(index);
        let held = [8, 0].into_iter().filter_map(|at| self.bytes.load(Type::PTR, list.wrapping_add(at)).ok());
        let next = [list].into_iter().chain(held).find(|&next| self.bytes.owner(next) == Owner::Arguments);
        self.bytes.words(next.unwrap_or(0)).collect()
    }

    fn args_from(&self, index: usize) -> Vec<u64> {
        self.args.get(index..).unwrap_or_default().to_vec()
    }
}
