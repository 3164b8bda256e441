//! The one walk over the program: what each instruction connects.

use super::Other::Described;
use super::solver::{Finding, Solver};
use super::{Node, Other, Pin, Site};
use crate::ir::*;

const PARAMETER: Other = Described("the parameter that receives it");
const RESULT: Other = Described("the function's result");
const FIELD: Other = Described("the values of that field");
const ELEMENTS: Other = Described("the elements of that sequence");
const TARGET: Other = Described("the target of that weak reference");
const GLOBAL: Other = Described("the values of that global");

impl Solver<'_> {
    pub fn walk(&mut self, id: Func) {
        let func = &self.module[id];
        let params: Vec<_> = func.params.iter().map(|&param| self.value(id, param)).collect();
        let results: Vec<_> = (0..func.results.len()).map(|index| self.result(id, index)).collect();
        for node in params.into_iter().chain(results).filter(|_| func.is_public()) {
            self.record(node, Finding::Pin(Pin::Public(id)));
        }
        for value in func.vars().chain(func.blocks().flat_map(|block| func[block].params.iter().copied())) {
            self.value(id, value);
        }
        func.all_insts().for_each(|inst| Visit { solver: self, func: id, inst, data: &func[inst] }.connect());
    }
}

pub(super) struct Visit<'s, 'm> {
    pub solver: &'s mut Solver<'m>,
    pub func: Func,
    pub inst: Inst,
    pub data: &'m InstData,
}

impl Visit<'_, '_> {
    fn connect(&mut self) {
        let (module, data) = (self.solver.module, self.data);
        let (args, results) = (0..data.args.len(), 0..data.returned().len());
        data.results_on(1).iter().for_each(|&exception| _ = self.solver.value(self.func, exception));
        let made = data.returned().first().and_then(|&result| self.solver.value(self.func, result));
        match data.op.inner() {
            _ if self.connect_control(made) || self.connect_place(made) => {}
            Op::Copy | Op::Set | Op::Get => self.pass(0, made, Described("its copy")),
            Op::Select => {
                self.pin_arg(0);
                [1, 2].into_iter().for_each(|index| self.pass(index, made, Described("what is chosen")));
            }
            Op::Equal | Op::Same => {
                let other = self.arg(1);
                self.pass(0, other, Described("what it is compared to"));
                self.pin(made);
            }
            Op::Tuple(_) | Op::Construct(_) | Op::Weak => {
                self.uses(made, data.op.ctor(), Finding::Built);
                for index in args {
                    let field = self.solver.part(made, data.op.ctor(), index);
                    self.pass(index, field, if data.op == Op::Weak { TARGET } else { FIELD });
                }
            }
            Op::Field(member) | Op::SetField(member) => {
                let object = self.arg(0);
                self.uses(object, member.ctor(), Finding::Named);
                let field = self.solver.part(object, member.ctor(), member.index());
                self.access(field, FIELD);
            }
            Op::WeakGet => {
                let weak = self.arg(0);
                let target = self.solver.part(weak, None, 0);
                self.receive(0, target, TARGET);
            }
            Op::Array | Op::ArrayOf(_) | Op::VectorOf(_) => {
                let row = self.row(made);
                let width = module.types.row(module[self.func][data.results[0]].ty).map_or(1, <[_]>::len);
                for (position, index) in args.skip((data.op == Op::Array).into()).enumerate() {
                    let field = self.solver.part(row, None, position % width);
                    self.pass(index, field, ELEMENTS);
                }
            }
            Op::At(index) | Op::SetAt(index) => {
                let sequence = self.arg(0);
                let row = self.row(sequence);
                let field = self.solver.part(row, None, index.into());
                self.access(field, ELEMENTS);
            }
            Op::Freeze => {
                let rows = [self.arg(0), made].map(|sequence| self.solver.part(sequence, None, 0));
                self.solver.connect(
                    rows[0],
                    rows[1],
                    (self.func, self.inst),
                    (data.args[0], Described("its frozen copy")),
                );
            }
            Op::Length | Op::Alive => {
                self.arg(0);
                self.pin(made);
            }
            Op::Call(callee) | Op::Perform(callee) | Op::Closure(callee) => {
                let params: Vec<_> =
                    module[callee].params.iter().map(|&param| self.solver.value(callee, param)).collect();
                let gives: Vec<_> = (0..module[callee].results.len())
                    .map(|index| self.solver.result(callee, index))
                    .collect();
                args.clone().for_each(|index| match params.get(index) {
                    Some(&param) => self.pass(index, param, PARAMETER),
                    None => self.pin_arg(index),
                });
                let is_call = data.op.inner().is_call();
                results.filter(|_| is_call).for_each(|index| self.receive(index, gives[index], RESULT));
                for (index, &open) in
                    params.iter().skip(args.end).chain(&gives).enumerate().filter(|_| !is_call)
                {
                    let part = self.solver.part(made, None, index);
                    let side = if args.end + index < params.len() { "takes" } else { "returns" };
                    let cause = (data.results[0].into(), Other::Signature(callee, side));
                    self.solver.connect(part, open, (self.func, self.inst), cause);
                }
            }
            Op::Apply => {
                let closure = self.arg(0);
                for index in args.clone().skip(1) {
                    let param = self.solver.part(closure, None, index - 1);
                    self.pass(index, param, PARAMETER);
                }
                for index in results {
                    let result = self.solver.part(closure, None, args.len() - 1 + index);
                    self.receive(index, result, RESULT);
                }
            }
            Op::Global(global) | Op::SetGlobal(global) => {
                let held = self.solver.result(global, 0);
                self.access(held, GLOBAL);
            }
            Op::Ret => args.for_each(|index| {
                let result = self.solver.result(self.func, index);
                self.pass(index, result, if module[self.func].is_global() { GLOBAL } else { RESULT });
            }),
            Op::Br | Op::Case => {
                let tested = self.arg(0);
                self.uses(tested, None, Finding::Named);
                let both = [false, true].map(Const::bool).into_iter().filter(|_| data.op == Op::Br);
                for pattern in data.args[1..].iter().filter_map(|pattern| pattern.constant()).chain(both) {
                    self.solver.record(tested, Finding::Named(pattern));
                }
            }
            _ => {
                args.for_each(|index| self.pin_arg(index));
                for &result in data.returned() {
                    let result = self.solver.value(self.func, result);
                    self.pin(result);
                }
            }
        }
        for (edge, Edge { to, .. }) in data.edges.iter().enumerate() {
            for (index, &param) in module[self.func][*to].params.iter().enumerate() {
                let node = self.solver.value(self.func, param);
                self.pass_slot(Slot::on_edge(edge, index), node, Other::Phi(param));
            }
        }
    }

    pub(super) fn arg(&mut self, index: usize) -> Option<Node> {
        self.operand(Slot::arg(index))
    }

    fn operand(&mut self, slot: Slot) -> Option<Node> {
        let operand = self.data.operand(slot);
        if let Some(value) = operand.value() {
            return self.solver.value(self.func, value);
        }
        let node = self.solver.fresh(self.solver.module[self.func].type_of(operand), self.func);
        self.solver.record(node, Finding::Site(Site::Operand(self.func, self.inst, slot)));
        match operand.constant() {
            Some(literal) => _ = self.solver.record(node, Finding::Built(literal)),
            // Such an instruction always faults. Pinning it spares passes from tracking where its undef moves.
            None if slot.edge.is_none() && !self.data.op.is_copy() => self.pin(node),
            None => {}
        }
        node
    }

    pub(super) fn pass(&mut self, index: usize, to: Option<Node>, what: Other) {
        self.pass_slot(Slot::arg(index), to, what);
    }

    fn pass_slot(&mut self, slot: Slot, to: Option<Node>, what: Other) {
        let from = self.operand(slot);
        self.solver.connect(from, to, (self.func, self.inst), (self.data.operand(slot), what));
    }

    fn receive(&mut self, index: usize, from: Option<Node>, what: Other) {
        let result = self.data.results[index];
        let to = self.solver.value(self.func, result);
        self.solver.connect(from, to, (self.func, self.inst), (result.into(), what));
    }

    /// A read gives its result, and a write takes its last operand.
    pub(super) fn access(&mut self, place: Option<Node>, what: Other) {
        if self.data.gives_result() {
            self.receive(0, place, what)
        } else {
            self.pass(self.data.args.len() - 1, place, what)
        }
    }

    fn row(&mut self, sequence: Option<Node>) -> Option<Node> {
        let row = self.solver.part(sequence, None, 0);
        self.solver.record(row, Finding::User(self.func, self.inst))
    }

    fn uses(&mut self, object: Option<Node>, ctor: Option<Ctor>, finding: fn(Const) -> Finding) {
        self.solver.record(object, Finding::User(self.func, self.inst));
        if let Some(ctor) = ctor {
            self.solver.record(object, finding(self.solver.module.types.literal(ctor)));
        }
    }

    fn pin_arg(&mut self, index: usize) {
        let node = self.arg(index);
        self.pin(node);
    }

    pub(super) fn pin(&mut self, node: Option<Node>) {
        self.solver.record(node, Finding::Pin(Pin::Used(self.func, self.inst)));
    }
}
