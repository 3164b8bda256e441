//! The program at a step, as Bril.

use rustc_hash::FxHashSet;

use super::{Rejection, Session};
use crate::formats::{self, Syntax};
use crate::ir::{Const, Type};
use crate::passes::{PASSES, Plan, Stage};

impl Session {
    /// Any φs are taken out first. Text keeps the `ARGS:` comment. The problems name what Bril cannot express.
    pub fn bril(&mut self, step: u32, syntax: Syntax) -> Result<String, Rejection> {
        let as_written = if self.format.is_bril() { self.integers_of_input() } else { FxHashSet::default() };
        let module = self.history.seek(self.history.settled(step));
        let refusals = formats::bril_refusals(module);
        if !refusals.is_empty() {
            return Err(self.source.reject(Some(self.format), &refusals));
        }
        let plan = Plan::new(&[Stage::new("out-of-ssa")], PASSES).expect("the pass exists");
        let (lowered, _) = plan.run(module.clone());
        if lowered.is_cut_short() {
            return Err(Rejection::because("the program has too many φs to export".into()));
        }
        let code = formats::export_bril(lowered.module(), syntax, &as_written);
        Ok(if syntax == Syntax::Text { self.with_arguments(code) } else { code })
    }

    fn integers_of_input(&mut self) -> FxHashSet<Const> {
        let module = self.history.seek(0);
        let insts = module
            .funcs()
            .map(|id| &module[id])
            .flat_map(|func| func.all_insts().map(move |inst| &func[inst]));
        insts
            .filter_map(|inst| inst.args.first()?.constant())
            .filter(|literal| literal.ty == Type::I64)
            .collect()
    }
}
