//! Copies a function's body into the place of a call. Arguments are evaluated once, in order, and all
//! copied names are fresh.

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::ir::*;
use crate::trace::Rewrite;

/// Returns the copied instructions.
pub fn inline_call(edit: &mut Rewrite, call: Inst, callee: Func) -> Vec<Inst> {
    let body = &edit.module()[callee];
    let cfg = Cfg::new(body);
    let blocks: Vec<Block> = body.blocks().filter(|&block| cfg.is_reachable(block)).collect();
    let exit = body[body.terminator(body.entry())].clone();
    let straight = returns(body, &exit);
    let mut copier = Copier {
        edit,
        callee,
        values: FxHashMap::default(),
        blocks: FxHashMap::default(),
        copied: Vec::new(),
    };
    copier.bind_arguments(call);
    if straight {
        copier.splice(call, blocks[0], &exit)
    } else {
        copier.graft(call, &blocks)
    }
    copier.copied
}

/// Copies blocks of another function, the first in the place of the terminator that is the entry's last
/// instruction here. `values` says what stands for those that the blocks do not define.
pub fn copy_blocks(edit: &mut Rewrite, from: Func, blocks: &[Block], values: FxHashMap<Value, Value>) {
    let entry = edit.func().entry();
    edit.remove(edit.func().terminator(entry));
    let values = values.into_iter().map(|(original, own)| (original, own.into())).collect();
    let mut copier = Copier { edit, callee: from, values, blocks: FxHashMap::default(), copied: Vec::new() };
    copier.copy_blocks(blocks, entry, None, |_, exit| exit);
}

/// An `end` in a function with results is a fault, not a return.
fn returns(body: &Function, inst: &InstData) -> bool {
    inst.op == Op::Ret || (inst.op == Op::End && body.results.is_empty())
}

struct Copier<'c, 'e> {
    edit: &'c mut Rewrite<'e>,
    callee: Func,
    values: FxHashMap<Value, Operand>,
    blocks: FxHashMap<Block, Block>,
    copied: Vec<Inst>,
}

impl Copier<'_, '_> {
    fn body(&self) -> &Function {
        &self.edit.module()[self.callee]
    }

    fn bind_arguments(&mut self, call: Inst) {
        let InstData { args, span, .. } = self.edit.func()[call].clone();
        for (param, arg) in self.body().params.clone().into_iter().zip(args) {
            // The body may assign its own var, and the call's first result may overwrite the caller's.
            if self.body().is_var(param) || self.edit.func().var_in(arg).is_some() {
                let own = self.value(param);
                self.edit.insert_before(call, InstData::copy(own, arg, span));
            } else {
                self.values.insert(param, arg);
            }
        }
    }

    fn operand(&mut self, operand: Operand) -> Operand {
        let Some(value) = operand.value() else { return operand };
        if let Some(&known) = self.values.get(&value) {
            return known;
        }
        let original = self.body()[value].clone();
        let copy = self.edit.new_value(&original, original.ty);
        if original.def == Def::Var {
            self.edit.set_def(copy, Def::Var);
        }
        self.values.insert(value, copy.into());
        copy.into()
    }

    fn value(&mut self, defined: Value) -> Value {
        self.operand(defined.into()).value().expect("only a parameter becomes a literal")
    }

    fn translate(&mut self, mut data: InstData) -> InstData {
        data.args.iter_mut().for_each(|arg| *arg = self.operand(*arg));
        data.results.iter_mut().for_each(|result| *result = self.value(*result));
        for edge in &mut data.edges {
            edge.to = self.blocks[&edge.to];
            edge.args.iter_mut().for_each(|arg| *arg = self.operand(*arg));
        }
        data
    }

    /// All but the terminator.
    fn copy_instructions(&mut self, from: Block, to: Block, before: Option<Inst>) {
        let body = self.body();
        for data in body
            .insts(from)
            .map(|inst| body[inst].clone())
            .filter(|data| !data.op.is_terminator())
            .collect::<Vec<_>>()
        {
            let data = self.translate(data);
            self.copied.push(self.edit.insert(to, before, data));
        }
    }

    /// A body of one block goes in line.
    fn splice(&mut self, call: Inst, entry: Block, ret: &InstData) {
        let InstData { results, span, .. } = self.edit.func()[call].clone();
        // A returned expression is computed straight into the caller's name for it.
        for (&result, returned) in results.iter().zip(&ret.args) {
            if let Some(value) = returned
                .value()
                .filter(|&value| self.body().can_nest(value) && self.body().defining_inst(value).is_some())
                && !self.edit.func().is_var(result)
            {
                self.values.insert(value, result.into());
            }
        }
        let (block, next) = (
            self.edit.func().block_of(call).expect("a call is in a block"),
            self.edit.func().next_inst(call),
        );
        self.edit.remove(call);
        self.copy_instructions(entry, block, next);
        for (&result, &returned) in results.iter().zip(&ret.args) {
            let returned = self.operand(returned);
            if returned != result.into() {
                let copy = self.edit.insert(block, next, InstData::copy(result, returned, span));
                self.edit.substitute(copy, returned);
            }
        }
    }

    /// The body's entry continues the call's block, and each `ret` jumps to the rest of that block.
    fn graft(&mut self, call: Inst, blocks: &[Block]) {
        let (InstData { results, span, .. }, home) =
            (self.edit.func()[call].clone(), self.edit.func().block_of(call).expect("a call is in a block"));
        let rest = self.edit.split_after(call);
        let first = self.edit.func().first_inst(rest);
        self.edit.remove(call);
        for &result in &results {
            let original = self.edit.func()[result].clone();
            let param =
                if original.def == Def::Var { self.edit.new_value(&original, original.ty) } else { result };
            self.edit.add_param(rest, param, Operand::Undef(original.ty));
            if param != result {
                self.edit.insert(rest, first, InstData::copy(result, param.into(), span));
            }
        }
        self.copy_blocks(blocks, home, Some(rest), |body, exit| match exit.op {
            _ if returns(body, &exit) => {
                InstData::jump(Edge { to: rest, args: exit.args[..results.len()].into() }, exit.span)
            }
            Op::End => InstData::new(Op::Unreachable, [], exit.span),
            _ => exit,
        });
    }

    /// The first block continues `home`, and the others go before `next`.
    fn copy_blocks(
        &mut self,
        blocks: &[Block],
        home: Block,
        next: Option<Block>,
        adjust_exit: impl Fn(&Function, InstData) -> InstData,
    ) {
        self.blocks.insert(blocks[0], home);
        for &block in &blocks[1..] {
            let BlockData { name, span, params, .. } = self.body()[block].clone();
            let copy = self.edit.add_block(name, span, next);
            self.blocks.insert(block, copy);
            for param in params {
                let param = self.value(param);
                self.edit.add_param(copy, param, param.into());
            }
        }
        for &block in blocks {
            let copy = self.blocks[&block];
            self.copy_instructions(block, copy, None);
            let exit = self.translate(self.body()[self.body().terminator(block)].clone());
            let exit = adjust_exit(self.body(), exit);
            self.copied.push(self.edit.insert(copy, None, exit));
        }
    }
}
