//! Moves the vars that are borrowed, moved or written in part into cells.
//!
//! ```text
//! fn f(var x: i64) {             fn f(x.arg: i64) {
//!                                  x = cell<i64>(x.arg)
//!   p = &mut x           =>        p = &mut x
//!   x = add(x, 1)                  x := add(copy x, 1)
//! ```

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::ir::*;

/// The types must be inferred already.
pub fn give_cells(module: &mut Module, id: Func) -> Vec<Diagnostic> {
    let func = &module[id];
    let in_own_storage = |inst: &&InstData| {
        inst.op.needs_storage() && !module.types.projections(inst.op).contains(&Projection::Deref)
    };
    let roots = func.all_insts().map(|inst| &func[inst]).filter(in_own_storage);
    let mut vars: IndexSet<Value, FxBuildHasher> = (roots.filter_map(|inst| func.var_in(inst.args[0])))
        .filter(|&var| func[var].ty.is_known() && module.types.cell_content(func[var].ty).is_none())
        .collect();
    // Only a cell has a content to read. Of anything else, `copy x` is `x`.
    let is_plain_copy = |&inst: &Inst| {
        let data = &func[inst];
        matches!(data.op, Op::Read(_) | Op::Peek(_))
            && module.types.projections(data.op).is_empty()
            && data.args[0].value().is_none_or(|root| !vars.contains(&root))
            && !module.types.holds(func.type_of(data.args[0]), |hold| hold != Hold::Shared)
    };
    for inst in func.all_insts().filter(is_plain_copy).collect::<Vec<_>>() {
        let copy = InstData { op: Op::Copy, ..module[id][inst].clone() };
        module[id].replace_inst(inst, copy);
    }
    if vars.is_empty() {
        return Vec::new();
    }
    let func = &module[id];
    vars.sort();
    let insts: Vec<Inst> = func.all_insts().collect();
    let mut lowering = Lowering {
        names: FreshNames::avoiding(func.values.values().map(|value| value.name)),
        block_names: FreshNames::avoiding(func.block_names()),
        whole: module.types.intern_path(&[]),
        func: &mut module.functions[id],
        types: &mut module.types,
        vars: &vars,
    };
    let errors = insts.into_iter().filter_map(|inst| lowering.route_through_cells(inst).err()).collect();
    lowering.make_cells(&mut module.names);
    errors
}

struct Lowering<'m> {
    func: &'m mut Function,
    types: &'m mut Types,
    vars: &'m IndexSet<Value, FxBuildHasher>,
    names: FreshNames,
    block_names: FreshNames,
    whole: Path,
}

impl Lowering<'_> {
    fn temporary(&mut self, ty: Type, span: Span) -> Value {
        let name = self.names.like(Name::TEMPORARY);
        self.func.values.push(ValueData { anonymous: true, ..ValueData::new(name, ty, span) })
    }

    fn insert_before(&mut self, next: Inst, data: InstData) {
        let inst = self.func.create_inst(data);
        self.func.attach_inst(inst, self.func.block_of(next).expect("it was just read"), Some(next));
    }

    fn route_through_cells(&mut self, inst: Inst) -> Result<(), Diagnostic> {
        self.split_edges(inst);
        self.read_field(inst);
        self.read_operands(inst);
        let mut data = self.func[inst].clone();
        let Some(&first) = data.results.iter().find(|&result| self.vars.contains(result)) else {
            return Ok(());
        };
        let Some(next) = self.func.next_inst(inst) else {
            return Err(Diagnostic::new(data.span, "a `try` cannot assign a var that is borrowed or moved")
                .help("give the result a name of its own, and assign that in the next block"));
        };
        let (span, assign) = (data.span, Op::Assign(self.whole));
        if data.op == Op::Copy && data.args.len() == 1 && data.results.len() == 1 {
            data = InstData::new(assign, [first.into(), data.args[0]], span);
        }
        for result in data.results.iter_mut().filter(|result| self.vars.contains(&**result)) {
            let var = std::mem::replace(result, self.temporary(self.func[*result].ty, span));
            self.insert_before(next, InstData::new(assign, [var.into(), Operand::from(*result)], span));
        }
        self.func.replace_inst(inst, data);
        Ok(())
    }

    /// A branch reads or moves a var only on the edge that passes it.
    fn split_edges(&mut self, inst: Inst) {
        let InstData { edges, span, op, .. } = self.func[inst].clone();
        let passes_var =
            |edge: &Edge| edge.args.iter().filter_map(|arg| arg.value()).any(|arg| self.vars.contains(&arg));
        let vars_passed: Vec<bool> = edges.iter().map(passes_var).collect();
        for (index, edge) in
            edges.into_iter().enumerate().filter(|&(index, _)| !op.is_jump() && vars_passed[index])
        {
            let block = self.func.create_block(self.block_names.like(self.func[edge.to].name), span);
            let next = self.func.block_of(inst).and_then(|home| self.func.next_block(home));
            self.func.attach_block(block, next);
            self.func.replace_edge(inst, index, Edge::bare(block));
            let jump = self.func.create_inst(InstData::jump(edge, span));
            self.func.attach_inst(jump, block, None);
            self.read_operands(jump);
        }
    }

    /// `field<0>(pair)` touches only that field.
    fn read_field(&mut self, inst: Inst) {
        let data = &self.func[inst];
        let (Op::Field(member), &[Operand::Value(var)]) = (data.op, &*data.args) else { return };
        let fields = self
            .types
            .fields(self.func[var].ty, member.ctor())
            .filter(|fields| fields.iter().all(|field| !field.mutable));
        if let Some(field) =
            fields.and_then(|fields| fields.get(member.index())).filter(|_| self.vars.contains(&var))
        {
            let read = if self.types.is_move_only(field.ty) { Op::Move } else { Op::Read };
            let op = read(self.types.intern_path(&[Projection::Field(member)]));
            self.func.replace_inst(inst, InstData { op, ..data.clone() });
        }
    }

    /// Each is read in its turn, before the nested operations to its right, which might borrow it.
    fn read_operands(&mut self, inst: Inst) {
        let data = self.func[inst].clone();
        for (slot, operand) in data.operands() {
            let Some(var) =
                operand.value().filter(|var| !data.is_place_root(slot) && self.vars.contains(var))
            else {
                continue;
            };
            let read = match data.op {
                Op::Case if slot == Slot::arg(0) => Op::Peek,
                _ if self.types.is_move_only(self.func[var].ty) => Op::Move,
                _ => Op::Read,
            };
            let value = self.temporary(self.func[var].ty, data.span);
            let next = self
                .func
                .nest(inst, &mut |user, nested, _| user != inst || (nested > slot && data.op != Op::Case));
            self.insert_before(next, InstData::new(read(self.whole), [operand], data.span).giving([value]));
            self.func.replace_operand(inst, slot, value.into());
        }
    }

    fn make_cells(&mut self, names: &mut Names) {
        let start = self.func.first_inst(self.func.entry()).expect("a block has a terminator");
        let taken: FxHashSet<Name> = self.func.values.values().map(|value| value.name).collect();
        for &var in self.vars {
            let ValueData { name, ty, span, .. } = self.func[var];
            let argument = self.func.params.iter().position(|&param| param == var).map(|index| {
                let name = names.suffixed(name, "arg");
                let name = if taken.contains(&name) { self.names.like(name) } else { name };
                let argument =
                    self.func.values.push(ValueData { def: Def::Argument, ..ValueData::new(name, ty, span) });
                self.func.params[index] = argument;
                self.func
                    .regions
                    .iter_mut()
                    .filter(|named| named.0 == Some(var))
                    .for_each(|named| named.0 = Some(argument));
                argument.into()
            });
            let cell = &mut self.func.values[var];
            (cell.def, cell.ty) = (Def::Absent, self.types.intern(TypeData::Ref(Hold::Cell, ty)));
            self.insert_before(start, InstData::new(Op::Cell, argument, span).giving([var]));
        }
    }
}
