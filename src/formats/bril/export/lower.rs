//! Spells out the operations that Bril lacks in those that it has.

use cranelift_entity::EntitySet;

use super::{Draft, float, int};
use crate::analysis::{Cfg, LiveRanges};
use crate::ir::*;

pub fn can_lower(func: &Function, inst: &InstData) -> bool {
    let ty = inst.args.first().map(|&arg| func.type_of(arg));
    match inst.op {
        Op::Call(_) | Op::Fall | Op::End | Op::Unreachable | Op::Switch | Op::Select | Op::Neg => true,
        Op::Eq | Op::Ne => true,
        Op::Xor => ty == Some(Type::BOOL),
        Op::Rem | Op::Not => ty == Some(Type::I64),
        Op::Shl => func.constant(inst.args[1]).is_some(),
        _ => false,
    }
}

impl Draft {
    pub(super) fn lower(&mut self, module: &Module) {
        let cfg = Cfg::new(&self.func);
        for block in self.func.blocks().filter(|&block| !cfg.is_reachable(block)).collect::<Vec<_>>() {
            self.func
                .insts(block)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|inst| _ = self.func.detach_inst(inst));
            self.func.detach_block(block);
        }
        // Last first, so that splitting a block moves each instruction once.
        for inst in self.func.all_insts().collect::<Vec<_>>().into_iter().rev() {
            self.lower_inst(module, inst);
        }
        self.assign_the_unassigned();
    }

    fn lower_inst(&mut self, module: &Module, inst: Inst) {
        let InstData { op, args, results, .. } = self.func[inst].clone();
        let ty = args.first().map_or(Type::UNIT, |&arg| self.func.type_of(arg));
        match op {
            Op::Set | Op::Get => self.recompute(inst, Op::Copy, &args),
            Op::Call(callee) if results.len() < module[callee].results.len() => {
                let unused = self.temporary(module[callee].results[0]);
                self.func.replace_inst(inst, self.func[inst].clone().giving([unused]));
            }
            Op::Ne | Op::Xor => {
                let equal = self.compute_before(inst, Op::Eq, &args, Type::BOOL);
                self.lower_inst(module, self.func.prev_inst(inst).expect("it was just inserted"));
                self.recompute(inst, Op::Not, &[equal]);
            }
            Op::Eq if ty == Type::BOOL => {
                let [both, either] = [Op::And, Op::Or].map(|op| self.compute_before(inst, op, &args, ty));
                let neither = self.compute_before(inst, Op::Not, &[either], ty);
                self.recompute(inst, Op::Or, &[both, neither]);
            }
            Op::Neg if ty.is_float() => self.recompute(inst, Op::Mul, &[args[0], float(-1.0)]),
            Op::Neg => self.recompute(inst, Op::Sub, &[int(0), args[0]]),
            Op::Not if ty.is_int() => self.recompute(inst, Op::Sub, &[int(-1), args[0]]),
            Op::Shl if let Some(amount) = self.func.constant(args[1]) => {
                self.recompute(inst, Op::Mul, &[args[0], int(1i64.wrapping_shl(amount.bits as u32))]);
            }
            Op::Rem => {
                let quotient = self.compute_before(inst, Op::Div, &args, ty);
                let whole = self.compute_before(inst, Op::Mul, &[quotient, args[1]], ty);
                self.recompute(inst, Op::Sub, &[args[0], whole]);
            }
            Op::Select => self.lower_select(inst),
            Op::Switch => self.lower_switch(module, inst),
            Op::End if self.func.results.is_empty() => self.recompute(inst, Op::Ret, &[]),
            // Bril has no trap, but this faults as surely.
            Op::End | Op::Unreachable => _ = self.compute_before(inst, Op::Div, &[int(0), int(0)], Type::I64),
            _ => {}
        }
    }

    fn block_after(&mut self, block: Block) -> Block {
        let new = self.func.create_block(self.func[block].name, Span::default());
        self.func.attach_block(new, self.func.next_block(block));
        new
    }

    fn append(&mut self, block: Block, data: InstData) -> Inst {
        let inst = self.func.create_inst(data);
        self.func.attach_inst(inst, block, None);
        inst
    }

    fn lower_select(&mut self, select: Inst) {
        let InstData { args, results, span, .. } = self.func[select].clone();
        let block = self.func.block_of(select).expect("the instruction is in a block");
        let rest = self.block_after(block);
        while let Some(next) = self.func.next_inst(select) {
            self.func.detach_inst(next);
            self.func.attach_inst(next, rest, None);
        }
        let arms = [args[1], args[2]].map(|chosen| {
            let arm = self.block_after(block);
            self.append(arm, InstData::copy(results[0], chosen, span));
            self.append(arm, InstData::jump(Edge::bare(rest), span));
            Edge::bare(arm)
        });
        self.func.replace_inst(select, InstData::new(Op::Br, [args[0]], span).going(arms));
    }

    fn lower_switch(&mut self, module: &Module, switch: Inst) {
        let InstData { args, edges, span, .. } = self.func[switch].clone();
        let mut block = self.func.detach_inst(switch).0;
        for (&arm, edge) in args.iter().zip(&edges).skip(1) {
            let (is_arm, next) = (self.temporary(Type::BOOL), self.block_after(block));
            let test = self.append(block, InstData::new(Op::Eq, [args[0], arm], span).giving([is_arm]));
            self.append(
                block,
                InstData::new(Op::Br, [is_arm.into()], span).going([edge.clone(), Edge::bare(next)]),
            );
            self.lower_inst(module, test);
            block = next;
        }
        self.append(block, InstData::jump(edges[0].clone(), span));
    }

    /// We may copy a var that has no value, but Bril may not, and `brilirs` wants an assignment to every name.
    /// Where either matters, the var gets a value at the entry. Any will do, so `x = undef` can go.
    fn assign_the_unassigned(&mut self) {
        let (mut read, mut copied) = (EntitySet::new(), EntitySet::new());
        for inst in self.func.all_insts().collect::<Vec<_>>() {
            let data = &self.func[inst];
            read.extend(data.reads().filter(|&value| self.func.is_var(value)));
            match (data.op, data.args.first()) {
                (Op::Copy, Some(Operand::Undef(_))) => {
                    read.insert(data.results[0]);
                    self.func.detach_inst(inst);
                }
                (Op::Copy, _) => copied.extend(data.reads()),
                _ => {}
            }
        }
        let at_risk = |&value: &Value| copied.contains(value) || self.func[value].assignments == 0;
        let chosen = set_of(read.iter().filter(at_risk));
        let live = LiveRanges::new(&self.func, &Cfg::new(&self.func), &chosen);
        for var in chosen.iter().filter(|&var| live.ranges[var].starts_unassigned()) {
            let first = self.func.first_inst(self.func.entry()).expect("a block has a terminator");
            self.insert_before(
                first,
                InstData::copy(var, Operand::Undef(self.func[var].ty), Span::default()),
            );
        }
    }
}
