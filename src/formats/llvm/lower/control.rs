//! Terminators and φs. Every edge stays an edge: where we do not model what picks it, an opaque operation does.

use super::*;

/// What the φs of a block take from a predecessor, in their order. The key is the predecessor and the block.
pub type Incoming<'u, 's> = IndexMap<(Block, Block), Passed<'u, 's>, FxBuildHasher>;

#[derive(Default)]
pub struct Passed<'u, 's> {
    values: Vec<&'u Typed<'s>>,
    /// The predecessor has such an edge.
    taken: bool,
}

impl<'u, 's> Body<'_, 'u, 's> {
    pub(super) fn collect_phis(&mut self) {
        for block in &self.function.blocks {
            let phis = block.instructions.iter().take_while(|inst| inst.opcode == Opcode::Phi);
            for (index, phi) in phis.enumerate() {
                let to = self.block(&block.label);
                for (value, from) in phi.operands.iter().zip(&phi.labels) {
                    let from = self.block(from);
                    let passed = self.incoming.entry((from, to)).or_default();
                    // A predecessor with several edges is named once for each.
                    passed.values.extend((passed.values.len() == index).then_some(value));
                }
            }
        }
    }

    pub(super) fn phi(&mut self, block: Block, results: &[Value]) {
        if self.builder.func.first_inst(block).is_some() {
            let error =
                Diagnostic::new(self.span, "a `phi` must come before the other instructions of its block");
            self.builder.report(error);
        }
        for &result in results {
            if self.builder.is_defined(result) {
                let name = self.builder.show(self.builder.func[result].name);
                self.builder.report(Diagnostic::new(self.span, format!("`{name}` is defined twice")));
            }
            self.builder.func.values[result].span = self.span;
            self.builder.func.insert_param(block, self.builder.func[block].params.len(), result);
        }
    }

    /// Each edge has a value for each φ, and each value has an edge.
    pub(super) fn check_phis(&mut self) {
        let func = &self.builder.func;
        let name = |block: Block| self.builder.show(func[block].name);
        let unused =
            self.incoming.iter().filter(|(_, passed)| !passed.taken).filter_map(|(&(from, to), passed)| {
                let message = format!("`{}` is not a predecessor of `{}`", name(from), name(to));
                Some(Diagnostic::new(passed.values.first()?.span, message))
            });
        let edges = func.blocks().flat_map(|from| func.edges(from).iter().map(move |edge| (from, edge)));
        let missing = edges.filter_map(|(from, edge)| {
            let phi = *func[edge.to].params.get(edge.args.len())?;
            Some(Diagnostic::new(
                func[phi].span,
                format!("this `phi` has no value for the predecessor `{}`", name(from)),
            ))
        });
        let first = missing.chain(unused).next();
        if let Some(error) = first {
            self.builder.report(error);
        }
    }

    fn block(&mut self, label: &Label) -> Block {
        self.builder.block(&label.name, label.span)
    }

    fn edge(&mut self, from: Block, label: &Label) -> Edge {
        let to = self.block(label);
        let values = self.incoming.get_mut(&(from, to)).map_or(Vec::new(), |passed| {
            passed.taken = true;
            passed.values.clone()
        });
        Edge { to, args: self.operands(values).into_vec() }
    }

    pub(super) fn terminator(&mut self, block: Block, inst: &'u Instruction<'s>, results: &[Value]) {
        let mut labels: SmallVec<&Label, 2> = inst.labels.iter().collect();
        let (op, args) = match inst.opcode {
            Opcode::Ret => (Op::Ret, self.operands(&inst.operands)),
            Opcode::Br => (if labels.len() == 1 { Op::Jump } else { Op::Br }, self.operands(&inst.operands)),
            Opcode::Switch if self.context.scalar(inst.operands[0].ty).is_some() => {
                (Op::Switch, self.operands(&inst.operands))
            }
            Opcode::Unreachable => (Op::Unreachable, Operands::new()),
            Opcode::Invoke => {
                self.call(inst, results);
                labels.reverse();
                (Op::Br, Operands::from([self.compute(Op::Threw, &[], Type::BOOL)]))
            }
            Opcode::IndirectBr if !labels.is_empty() => (Op::Switch, self.computed_goto(inst)),
            _ => self.opaque_choice(inst, results),
        };
        let edges: Vec<Edge> = labels.into_iter().map(|label| self.edge(block, label)).collect();
        self.builder.push(InstData::new(op, args, self.span).going(edges));
    }

    /// The first target serves as the default. One that is listed again gets a number that no block has.
    fn computed_goto(&mut self, inst: &'u Instruction<'s>) -> Operands {
        let (mut args, mut seen) = (self.operands(&inst.operands), FxHashSet::default());
        for (position, label) in (1..).zip(&inst.labels[1..]) {
            let number = self.context.block_address(&self.function.name, &label.name);
            args.push(if seen.insert(number) { number } else { Const::int(Type::PTR, -position) }.into());
        }
        args
    }

    /// An opaque operation gives the number of the edge, after the results that the instruction has.
    fn opaque_choice(&mut self, inst: &'u Instruction<'s>, results: &[Value]) -> (Op, Operands) {
        let skipped = usize::from(inst.opcode.is_call());
        let args = self.operands(inst.all_operands().skip(skipped));
        let choice = (inst.labels.len() > 1).then(|| self.temporary(Type::I32));
        let results: Vec<Value> = results.iter().copied().chain(choice).collect();
        self.opaque(
            &if skipped > 0 { self.describe_call(inst) } else { self.describe(inst) },
            args,
            &results,
        );
        let arms = (1..inst.labels.len()).map(|arm| Const::int(Type::I32, arm as i64).into());
        match choice {
            Some(choice) => (Op::Switch, std::iter::once(choice.into()).chain(arms).collect()),
            None => (if inst.labels.is_empty() { Op::Unreachable } else { Op::Jump }, Operands::new()),
        }
    }
}
