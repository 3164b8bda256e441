//! For formats whose variables may all be reassigned: one whose only assignment dominates all its reads becomes
//! a plain value, and any other a var.

use rustc_hash::FxHashSet;

use super::FunctionBuilder;
use crate::analysis::{Cfg, undominated_uses};
use crate::ir::*;

impl FunctionBuilder<'_> {
    /// `vars` starts as the variables that have several definitions.
    pub fn choose_vars(&mut self, mut vars: FxHashSet<Value>) {
        let func = &mut self.func;
        let cfg = Cfg::new(func);
        vars.extend(undominated_uses(func).into_iter().map(|(_, value)| value));
        // Without dominance, nothing would keep values in dead code from defining each other.
        let in_dead_code =
            |&value: &Value| func.defining_block(value).is_some_and(|block| !cfg.is_reachable(block));
        vars.extend(func.values.keys().filter(in_dead_code));
        for &var in &vars {
            func.values[var].def = Def::Var;
        }
        let mut fresh = FreshNames::avoiding(func.values.values().map(|value| value.name));
        for block in func.blocks().collect::<Vec<_>>() {
            copy_phis_into_vars(func, block, &mut fresh);
        }
    }
}

/// A parameter cannot be a var, so a φ that assigns one gets a parameter of its own and a copy.
fn copy_phis_into_vars(func: &mut Function, block: Block, fresh: &mut FreshNames) {
    let first = func.first_inst(block);
    for index in 0..func[block].params.len() {
        let var = func[block].params[index];
        if func.is_var(var) {
            let (name, ty, span) = (fresh.like(func[var].name), func[var].ty, func[var].span);
            let param = func.values.push(ValueData::new(name, ty, span));
            func.remove_param(block, index);
            func.insert_param(block, index, param);
            let copy = func.create_inst(InstData::copy(var, param.into(), span));
            func.attach_inst(copy, block, first);
        }
    }
}
