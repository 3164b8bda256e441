//! The externs that the interpreter provides. A program declares those that it calls.

use super::code::{Code, LooseCall, Reg, Routine};
use super::libc::{self, Builtin};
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
                            show with any parameters, and much of the C library";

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
        _ if let Some(routine) =
            libc::find(module, id).and_then(|builtin| library_routine(module, id, builtin)) =>
        {
            return routine;
        }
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

/// The registers before a builtin's parameters.
pub const RESULTS: [Reg; 2] = [0, 1];
/// Whether it waits for its comparator, what it asks that to compare, and the reply.
pub const ASKING: Reg = 2;
pub const ASKED: [Reg; 2] = [3, 4];
pub const ANSWER: Reg = 5;

fn library_routine(module: &Module, id: Func, builtin: Builtin) -> Option<Routine> {
    let (func, preset) = (&module[id], vec![0; ANSWER as usize + 1]);
    let end = Code::Return { cost: 0, list: 0, count: func.results.len() as u32 };
    let mut routine = Routine {
        code: vec![Code::Library, end],
        params: func.params.len(),
        frame_size: preset.len() + func.params.len() + usize::from(func.variadic),
        preset,
        lists: vec![RESULTS[0], RESULTS[1], 1, ANSWER],
        builtin: Some(builtin),
        ..Routine::default()
    };
    match (builtin, func.params.len()) {
        _ if func.results.len() > RESULTS.len() => return None,
        (Builtin::Sort, 4) | (Builtin::Search, 5) => {
            let (callee, args) =
                (ANSWER + func.params.len() as Reg, ASKED.map(|reg| (reg, Type::PTR)).into());
            routine.loose_calls.push(LooseCall { callee, args, results: vec![Type::I32], is_direct: false });
            routine.code = vec![
                Code::Library,
                Code::Branch { cost: 0, test: ASKING, then: 2, otherwise: 4 },
                Code::CallLoosely { call: 0, list: 2 },
                Code::Jump { cost: 0, to: 0 },
                end,
            ];
        }
        (Builtin::Sort | Builtin::Search, _) => return None,
        _ => {}
    }
    Some(routine)
}
