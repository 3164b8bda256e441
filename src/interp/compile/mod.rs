//! Compiles a function to register code.

mod bytes;
mod control;
mod objects;
mod sharing;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::bytes::{address_of, fixed_bits};
use super::code::*;
use super::externs;
use super::heap::Shapes;
use super::memory::NOWHERE;
use crate::analysis::{Dominators, maybe_undefined};
use crate::ir::*;

#[derive(Clone, Copy)]
pub struct Mode {
    /// A call may never return to its frame, and an object may be a placeholder.
    pub has_control: bool,
    /// Every access to bytes keeps its type.
    pub is_trial: bool,
    pub is_watched: bool,
    pub checks_copies: bool,
}

pub fn compile(module: &Module, id: Func, shapes: &mut Shapes, mode: Mode) -> Routine {
    let func = &module[id];
    if func.linkage == Linkage::Extern {
        return externs::routine(module, id);
    }
    let dominators = Dominators::of(func);
    let blocks: Vec<Block> = func.blocks().filter(|&block| dominators.dominates(block, block)).collect();
    let flagged = maybe_undefined(func, &dominators);
    let shared =
        (!mode.is_watched).then(|| sharing::shared_registers(func, &module.types, &blocks, &flagged));
    let mut compiler = Compiler {
        module,
        func,
        shapes,
        mode,
        routine: Routine { params: func.params.len(), ..Routine::default() },
        constants: FxHashMap::default(),
        flags: FxHashMap::default(),
        registers: SecondaryMap::new(),
        shared: shared.unwrap_or_default(),
        labels: vec![Pc::MAX; func.block_bound()],
        inst: func.terminator(func.entry()),
    };
    compiler.lay_out_frame(&blocks, &flagged);
    for &block in &blocks {
        compiler.block(block);
    }
    if mode.is_watched {
        let place = |(value, reg): (Value, &Option<Reg>)| {
            Some((value, ((*reg)?, compiler.flags.get(&value).copied())))
        };
        compiler.routine.places = compiler.registers.iter().filter_map(place).collect();
    }
    compiler.resolve_labels()
}

struct Compiler<'f> {
    module: &'f Module,
    func: &'f Function,
    shapes: &'f mut Shapes,
    mode: Mode,
    routine: Routine,
    constants: FxHashMap<u64, Reg>,
    flags: FxHashMap<Value, Reg>,
    registers: SecondaryMap<Value, Option<Reg>>,
    shared: FxHashMap<Value, Value>,
    /// Where each label is. A block's label is its id, and edges that pass arguments add more.
    labels: Vec<Pc>,
    inst: Inst,
}

impl Compiler<'_> {
    fn lay_out_frame(&mut self, blocks: &[Block], flagged: &EntitySet<Value>) {
        let func = self.func;
        let literals = blocks.iter().flat_map(|&block| func.insts(block)).flat_map(|inst| {
            let implied = match func[inst].op.inner() {
                Op::Threw => Some(0),
                Op::Call(callee) if self.module[callee].variadic => Some(address_of(callee, 0)),
                _ => None,
            };
            func[inst].operands().filter_map(|(_, operand)| fixed_bits(operand)).chain(implied)
        });
        let preset = &mut self.routine.preset;
        let mut add = |bits| {
            preset.push(bits);
            preset.len() as Reg - 1
        };
        for bits in [ASSIGNED, ASSIGNED | DEFINED]
            .into_iter()
            .chain([0, NOWHERE].into_iter().filter(|_| self.mode.has_control))
            .chain(literals)
        {
            self.constants.entry(bits).or_insert_with(|| add(bits));
        }
        for value in flagged.iter() {
            self.flags.insert(value, add(if func.params.contains(&value) { ASSIGNED | DEFINED } else { 0 }));
        }
        self.routine.frame_size = preset.len();
        for &param in &func.params {
            self.reg(param);
        }
        self.routine.frame_size += usize::from(func.variadic);
    }

    fn temporary(&mut self) -> Reg {
        self.routine.frame_size += 1;
        self.routine.frame_size as Reg - 1
    }

    fn reg(&mut self, operand: impl Into<Operand>) -> Reg {
        let operand = operand.into();
        let operand =
            operand.value().and_then(|value| self.shared.get(&value)).map_or(operand, |&owner| owner.into());
        match (fixed_bits(self.func.constant(operand).map_or(operand, Operand::from)), operand.value()) {
            (Some(bits), _) => self.constants[&bits],
            (_, Some(value)) => self.registers[value].unwrap_or_else(|| {
                let reg = self.temporary();
                self.routine
                    .references
                    .extend(self.module.types.is_object(self.func[value].ty).then_some(reg));
                *self.registers[value].insert(reg)
            }),
            // Nothing looks at the bits of undef.
            _ => 0,
        }
    }

    /// `None` if the operand always has a value.
    fn flag(&self, operand: Operand) -> Option<Reg> {
        match operand {
            Operand::Value(value) => self.flags.get(&value).copied(),
            Operand::Undef(_) => Some(self.constants[&ASSIGNED]),
            Operand::Const(_) | Operand::Address(..) => None,
        }
    }

    fn emit(&mut self, code: Code) {
        self.routine.code.push(code);
        self.routine.origins.push(self.inst);
    }

    fn list(&mut self, operands: impl IntoIterator<Item = Operand>) -> u32 {
        let start = self.routine.lists.len() as u32;
        for operand in operands {
            let reg = self.reg(operand);
            self.routine.lists.push(reg);
        }
        start
    }

    fn counted_list(&mut self, operands: impl ExactSizeIterator<Item = Operand>) -> u32 {
        self.routine.lists.push(operands.len() as u32);
        self.list(operands) - 1
    }

    fn block(&mut self, block: Block) {
        let func = self.func;
        self.labels[block.as_u32() as usize] = self.routine.code.len() as Pc;
        let mut cost = 0;
        let mut lines = if self.mode.is_watched { func.roots(block, |_, _, _| true) } else { Vec::new() };
        for inst in func.insts(block) {
            if let Some(line) = lines.pop_if(|&mut line| func.expression(line).next() == Some(inst)) {
                self.inst = line;
                self.emit(Code::Tick { enters_block: func.prev_inst(inst).is_none() });
            }
            self.inst = inst;
            cost += func.cost(inst);
            self.check_operands(&func[inst]);
            let op = func[inst].op;
            if self.mode.has_control {
                self.check_placeholders(&func[inst]);
                if op.is_call() || (op.is_runtime() && !op.is_try()) {
                    self.emit(Code::Charge { cost: std::mem::take(&mut cost) });
                }
            }
            if op.is_try() || op == Op::Raise {
                self.raising_terminator(&func[inst], cost);
            } else if op.is_terminator() {
                self.terminator(&func[inst], cost, func.next_block(block));
            } else {
                self.instruction(&func[inst]);
            }
        }
    }

    fn check_operands(&mut self, inst: &InstData) {
        let bit = match inst.op {
            Op::Copy if self.mode.checks_copies && inst.args[0].value().is_some() => ASSIGNED as u8,
            Op::Copy | Op::Set | Op::Opaque(_) => return,
            Op::Get => ASSIGNED as u8,
            _ => DEFINED as u8,
        };
        for (operand, &arg) in (0..).zip(&inst.args) {
            if let Some(flag) = self.flag(arg) {
                self.emit(Code::Check { flag, bit, operand });
            }
        }
    }

    fn instruction(&mut self, inst: &InstData) {
        if inst.op.is_copy() {
            return self.copy(&[(inst.results[0], inst.args[0])], None);
        }
        let [a, b, c] = [0, 1, 2].map(|index| inst.args.get(index).map_or(0, |&arg| self.reg(arg)));
        let to = inst.results.first().map_or(0, |&result| self.reg(result));
        match inst.op {
            Op::Nop => {}
            Op::Unknown => self.emit(Code::Draw { to, below: 10 }),
            Op::Either => self.emit(Code::Draw { to, below: 2 }),
            Op::Select => {
                let chosen = self.temporary();
                self.emit(Code::Move { to: chosen, from: c });
                self.emit(Code::MoveIf { to: chosen, from: b, test: a });
                self.emit(Code::Move { to, from: chosen });
            }
            Op::Alloc | Op::Slot | Op::Keep => self.emit(Code::Allocate {
                to,
                size: a,
                on_stack: inst.op != Op::Alloc,
                kept: inst.op == Op::Keep,
            }),
            Op::Placeholder => {
                let is_pointer = self.module.types.pointee(self.func[inst.results[0]].ty).is_some();
                self.emit(Code::Move { to, from: self.constants[&if is_pointer { NOWHERE } else { 0 }] });
            }
            Op::PtrAdd => self.emit(Code::Offset(Regs(to, a, b))),
            Op::Load => self.emit(Code::Load { to, pointer: a }),
            Op::Store => self.emit(Code::Store { pointer: a, from: b }),
            Op::Free => self.emit(Code::Free { pointer: a }),
            Op::Print => {
                for (index, &arg) in inst.args.iter().enumerate() {
                    let from = self.reg(arg);
                    self.emit(Code::Print { from, ty: self.func.type_of(arg), spaced: index > 0 });
                }
                self.emit(Code::EndLine);
            }
            _ if self.byte_instruction(inst, to, [a, b]) => {}
            _ if let Some(code) = self.control_code(inst) => {
                self.emit(code);
                self.narrow_results(inst);
            }
            _ if let Some(code) = self.object_code(inst, to, [a, b, c]) => self.emit(code),
            op => self.scalar(
                op,
                self.func.type_of(inst.args[0]),
                self.func[inst.results[0]].ty,
                Regs(to, a, b),
            ),
        }
        for &result in &inst.results {
            if let Some(to) = self.flag(result.into()) {
                self.emit(Code::Move { to, from: self.constants[&(ASSIGNED | DEFINED)] });
            }
        }
    }

    fn scalar(&mut self, op: Op, ty: Type, result: Type, regs: Regs) {
        let is_word = |ty: Type| Class::Unsigned.admits(ty);
        if matches!(op, Op::Cast | Op::Ucast) && (is_word(ty) || ty == Type::BOOL) && is_word(result) {
            let signed = op == Op::Cast || result.bits() <= ty.bits();
            let spare = 64 - if signed { result } else { ty }.bits() as u8;
            return self.emit(Code::Extend { signed, spare, to: regs.0, from: regs.1 });
        }
        if op == Op::Div && ty == Type::I64 && self.constants.get(&2) == Some(&regs.2) {
            return self.emit(Code::Halve { to: regs.0, from: regs.1 });
        }
        let code = Code::hot(op, ty, regs).unwrap_or_else(|| {
            let (known, operation) = (&mut self.routine.operations, (op, ty, result));
            let index = known.iter().position(|&other| other == operation).unwrap_or(known.len());
            known.extend((index == known.len()).then_some(operation));
            Code::Evaluate(index as u16, regs)
        });
        self.emit(code);
    }

    /// Copies all at once. A source that is a parameter of `target` is saved first, as it may be overwritten.
    fn copy(&mut self, pairs: &[(Value, Operand)], target: Option<Block>) {
        let mut moves = Vec::new();
        for &(result, source) in
            pairs.iter().filter(|&&(result, source)| source != result.into() || target.is_none())
        {
            let is_param =
                |value: Value| target.is_some_and(|block| self.func[value].def == Def::Param(block));
            let at_risk = source.value().is_some_and(is_param);
            let source_flag = self.flag(source).unwrap_or(self.constants[&(ASSIGNED | DEFINED)]);
            let value = (self.reg(result), self.reg(source), false);
            for (to, mut from, is_flag) in
                [value].into_iter().chain(self.flag(result.into()).map(|to| (to, source_flag, true)))
            {
                if at_risk {
                    let saved = self.temporary();
                    self.emit(Code::Move { to: saved, from });
                    from = saved;
                }
                match is_flag {
                    true => moves.push(Code::MoveFlag { to, from }),
                    false => moves.extend((to != from).then_some(Code::Move { to, from })),
                }
            }
        }
        moves.into_iter().for_each(|code| self.emit(code));
    }

    fn pass_arguments(&mut self, edge: &Edge) {
        let pairs: Vec<_> =
            self.func[edge.to].params.iter().copied().zip(edge.args.iter().copied()).collect();
        self.copy(&pairs, Some(edge.to));
    }

    fn terminator(&mut self, inst: &InstData, cost: u32, next: Option<Block>) {
        let never_built = inst.op == Op::Case && inst.edges.is_empty();
        if inst.op == Op::Unreachable || never_built || (inst.op == Op::End && !self.func.results.is_empty())
        {
            return self.emit(Code::Fail);
        }
        let falls = inst.op.is_jump() && next == Some(inst.edges[0].to);
        let small_cost = u16::try_from(cost).ok().filter(|_| !falls);
        if small_cost.is_none() && cost > 0 {
            self.emit(Code::Charge { cost });
        }
        let cost = small_cost.unwrap_or(0);
        match inst.op {
            Op::Ret | Op::End => {
                let list = self.list(inst.args.iter().copied());
                self.emit(Code::Return { cost, list, count: inst.args.len() as u32 });
            }
            Op::Jump | Op::Fall => {
                self.pass_arguments(&inst.edges[0]);
                if !falls {
                    self.jump(cost, inst.edges[0].to);
                }
            }
            _ => self.branch(inst, cost),
        }
    }

    /// A jump back to a block that only tests becomes a copy of that test.
    fn jump(&mut self, cost: u16, to: Block) {
        let (Routine { code, origins, .. }, start) =
            (&mut self.routine, self.labels[to.as_u32() as usize] as usize);
        if let Some(&[compare, Code::Branch { cost: more, test, then, otherwise }, ..]) = code.get(start..)
            && let Some(cost) = cost.checked_add(more).filter(|_| compare.decides())
        {
            code.extend([compare, Code::Branch { cost, test, then, otherwise }]);
            return origins.extend_from_within(start..start + 2);
        }
        self.emit(Code::Jump { cost, to: to.as_u32() });
    }

    fn branch(&mut self, inst: &InstData, cost: u16) {
        let label = |edge: &Edge| match edge.args.is_empty() {
            true => edge.to.as_u32(),
            false => {
                self.labels.push(0);
                self.labels.len() as Pc - 1
            }
        };
        let labels: Vec<Pc> = inst.edges.iter().map(label).collect();
        let mut test = self.reg(inst.args[0]);
        if inst.op == Op::Case {
            let to = self.temporary();
            self.emit(Code::Tag { to, object: std::mem::replace(&mut test, to) });
        }
        if inst.op == Op::Br {
            if let Some(last) = self.routine.code.last_mut() {
                *last = last.deciding(test).unwrap_or(*last);
            }
            self.emit(Code::Branch { cost, test, then: labels[0], otherwise: labels[1] });
        } else {
            let (arms, otherwise) = if inst.op == Op::Case {
                (&labels[..], labels[labels.len() - 1])
            } else {
                (&labels[1..], labels[0])
            };
            let arms = inst.args[1..].iter().zip(arms);
            let mut table: Vec<_> =
                arms.filter_map(|(arm, &label)| Some((arm.constant()?.bits, label))).collect();
            table.sort_unstable();
            self.emit(Code::Switch { cost, test, table: self.routine.tables.len() as u32, otherwise });
            self.routine.tables.push(table);
        }
        for (edge, label) in inst.edges.iter().zip(labels).filter(|(edge, _)| !edge.args.is_empty()) {
            self.labels[label as usize] = self.routine.code.len() as Pc;
            self.pass_arguments(edge);
            self.jump(0, edge.to);
        }
    }

    fn resolve_labels(mut self) -> Routine {
        let resolve = |label: &mut Pc| *label = self.labels[*label as usize];
        for code in &mut self.routine.code {
            match code {
                Code::Jump { to, .. } | Code::Switch { otherwise: to, .. } => resolve(to),
                Code::Branch { then, otherwise, .. } => [then, otherwise].into_iter().for_each(resolve),
                _ => {}
            }
        }
        self.routine.tables.iter_mut().flatten().for_each(|arm| resolve(&mut arm.1));
        self.routine
    }
}
