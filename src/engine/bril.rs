//! The program at a step, as Bril.

use super::{Rejection, Session};
use crate::formats::{self, Syntax};
use crate::passes::{PASSES, Plan, Stage};

impl Session {
    /// Any φs are taken out first. Text keeps the `ARGS:` comment. The problems name what Bril cannot express.
    pub fn bril(&mut self, step: u32, syntax: Syntax) -> Result<String, Rejection> {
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
        let code = formats::export_bril(lowered.module(), syntax);
        Ok(if syntax == Syntax::Text { self.with_arguments(code) } else { code })
    }
}
