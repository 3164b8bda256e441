//! What every reader needs: names to entities, φ-functions to parameters, inferred types, a verified module.

mod addresses;
mod cells;
mod function;
mod infer;
mod linking;
mod phis;
mod vars;

pub use function::FunctionBuilder;
pub use phis::{Phi, PhiRules};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::analysis::verify_function;
use crate::ir::*;
use crate::words::did_you_mean;

#[derive(Default)]
pub struct ModuleBuilder {
    pub module: Module,
    errors: Vec<Diagnostic>,
    /// The functions that had no error so far.
    sound: Vec<Func>,
    calls: Vec<Call>,
    /// Each name whose address is taken, and where it first is.
    addressed: IndexMap<Name, Span, FxBuildHasher>,
    /// Set when a signature could not be read. Calls are then left unchecked.
    pub lost_signature: bool,
}

struct Call {
    caller: Func,
    inst: Inst,
    callee: Name,
    span: Span,
}

impl ModuleBuilder {
    pub fn report(&mut self, error: Diagnostic) {
        self.errors.push(error);
    }

    /// There are as many errors as anyone will read.
    pub fn is_full(&self) -> bool {
        self.errors.len() >= Diagnostic::MOST
    }

    /// `also_check` adds a format's own rules for a function that has passed the verifier.
    pub fn finish(
        mut self,
        also_check: impl Fn(&Module, Func) -> Vec<Diagnostic>,
    ) -> Result<Module, Vec<Diagnostic>> {
        if self.module.funcs().next().is_none() && self.errors.is_empty() {
            let error = Diagnostic::new(Span::default(), "there is no function in this text");
            self.report(error.help("start one with `fn main() {`, or with `@main {` in Bril"));
        }
        if self.lost_signature {
            return Err(self.errors);
        }
        self.link();
        self.sound.retain(|&func| self.module[func].linkage != Linkage::Extern);
        for &func in &self.sound {
            let mut errors = infer::infer_types(&mut self.module, func);
            if errors.is_empty() {
                errors = cells::give_cells(&mut self.module, func);
            }
            if errors.is_empty() {
                errors = verify_function(&self.module, func);
            }
            self.errors.extend(if errors.is_empty() { also_check(&self.module, func) } else { errors });
            if self.is_full() {
                break;
            }
        }
        if self.errors.is_empty() { Ok(self.module) } else { Err(self.errors) }
    }
}

fn unknown(
    kind: &str,
    name: Name,
    span: Span,
    known: impl Iterator<Item = Name>,
    names: &Names,
) -> Diagnostic {
    let name = names.show(name).to_string();
    let help = did_you_mean(&name, known.map(|other| names.show(other).to_string()));
    Diagnostic::new(span, format!("no {kind} `{name}`")).maybe_help(help)
}
