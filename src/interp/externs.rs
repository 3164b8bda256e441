//! The externs that the interpreter provides. A program declares those that it calls.

use super::code::{Code, Routine};
use crate::ir::{Func, Module, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Native {
    Sqrt,
    Floor,
    Putchar,
    /// The same sequence in every run, below the bound that it is given.
    Random,
    Assert,
    /// Prints whatever it is declared to take, as `print` does.
    Show,
    /// Collects garbage now.
    Gc,
    /// Anything else. Calling it ends the run without a verdict.
    Missing,
}

pub const PROVIDED: &str = "sqrt(f64) -> f64, floor(f64) -> f64, random(i64) -> i64, putchar(char), assert(bool), gc(), \
                            and show with any parameters";

/// The first register holds the first argument, and then the result.
pub fn routine(module: &Module, id: Func) -> Routine {
    let func = &module[id];
    let params: Vec<Type> = func.param_types().collect();
    let native = match (&*module.func_name(id), &params[..], &func.results[..]) {
        ("sqrt", [Type::F64], [Type::F64]) => Native::Sqrt,
        ("floor", [Type::F64], [Type::F64]) => Native::Floor,
        ("random", [Type::I64], [Type::I64]) => Native::Random,
        ("putchar", [Type::CHAR], []) => Native::Putchar,
        ("assert", [Type::BOOL], []) => Native::Assert,
        ("gc", [], []) => Native::Gc,
        ("show", _, []) => Native::Show,
        _ => Native::Missing,
    };
    Routine {
        code: vec![Code::Native(native), Code::Return { cost: 0, list: 0, count: func.results.len() as u32 }],
        params: params.len(),
        frame_size: params.len() + usize::from(func.variadic),
        lists: vec![0],
        ..Routine::default()
    }
}
