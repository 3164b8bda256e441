//! Arithmetic, comparisons and conversions, and taking aggregates apart.

use super::*;

impl<'u, 's> Body<'_, 'u, 's> {
    /// Lane by lane. The lanes of the second operand follow those of the first.
    pub(super) fn arithmetic(
        &mut self,
        inst: &Instruction,
        args: &[Operand],
        results: &[Value],
    ) -> Option<()> {
        let lanes = results.len();
        (lanes > 0 && args.len() == lanes * inst.operands.len()).then_some(())?;
        for (lane, &result) in results.iter().enumerate() {
            let (a, b) = (args[lane], args[args.len() - lanes + lane]);
            if inst.word.starts_with('f') != self.type_of(a).is_float() {
                let message = format!(
                    "`{}` does not take `{}`",
                    inst.word,
                    self.context.unit.types.spell(inst.operands[0].ty)
                );
                self.builder.report(Diagnostic::new(inst.span, message));
            }
            match inst.word {
                "fneg" => _ = self.emit(Op::Neg, [a], &[result]),
                "fcmp" => self.compare_floats(inst.variant, a, b, result),
                "icmp" => self.on_integers(inst.variant, a, b, result),
                word => self.on_integers(word, a, b, result),
            }
        }
        Some(())
    }

    /// Also the arithmetic of floats, which has the same operations.
    pub(super) fn on_integers(&mut self, word: &str, a: Operand, b: Operand, result: Value) {
        let op = match word {
            "lshr" => Some(Op::Ushr),
            "ashr" => Some(Op::Shr),
            "shl" | "sub" => Op::named(word),
            _ => Op::named(word.strip_prefix(['s', 'f']).unwrap_or(word)),
        };
        let Some(op) = op.filter(|op| matches!(op.info().typing, Typing::Binary(_) | Typing::Compare(_)))
        else {
            return self.no_such_predicate(word);
        };
        let is_bool = self.type_of(a) == Type::BOOL;
        match op {
            Op::Add | Op::Sub if is_bool => self.emit(Op::Xor, [a, b], &[result]),
            Op::Mul if is_bool => self.emit(Op::And, [a, b], &[result]),
            Op::Xor if is_bool && b == Const::bool(true).into() => self.emit(Op::Not, [a], &[result]),
            // As a number with a sign, true is -1.
            _ if is_bool && !matches!(op, Op::And | Op::Or | Op::Xor | Op::Eq | Op::Ne) => {
                let bit = Type::int(1).expect("one bit is a width");
                let args = [a, b].map(|arg| self.compute(Op::Cast, &[arg], bit));
                let compares = matches!(op.info().typing, Typing::Compare(_));
                let answer = self.compute(op, &args, if compares { Type::BOOL } else { bit });
                self.emit(Op::Cast, [answer], &[result])
            }
            _ => self.emit(op, [a, b], &[result]),
        };
    }

    /// An `o` predicate is false on a NaN, as ours are but for `ne`. A `u` predicate negates an `o` one.
    fn compare_floats(&mut self, predicate: &str, a: Operand, b: Operand, result: Value) {
        let opposite = match predicate {
            "ult" => "oge",
            "ule" => "ogt",
            "ugt" => "ole",
            "uge" => "olt",
            "ueq" => "one",
            _ => "",
        };
        let mut both = |join: Op, tests: [(Op, Operand, Operand); 2]| {
            (join, tests.map(|(op, a, b)| self.compute(op, &[a, b], Type::BOOL)).to_vec())
        };
        let (op, args) = match predicate {
            "true" | "false" => (Op::Copy, vec![Const::bool(predicate == "true").into()]),
            "one" => both(Op::Or, [(Op::Lt, a, b), (Op::Gt, a, b)]),
            "ord" => both(Op::And, [(Op::Eq, a, a), (Op::Eq, b, b)]),
            "uno" => both(Op::Or, [(Op::Ne, a, a), (Op::Ne, b, b)]),
            "oeq" | "olt" | "ole" | "ogt" | "oge" | "une" => {
                (Op::named(&predicate[1..]).expect("it compares"), vec![a, b])
            }
            _ if opposite.is_empty() => return self.no_such_predicate(predicate),
            _ => {
                let ordered = self.temporary(Type::BOOL);
                self.compare_floats(opposite, a, b, ordered);
                (Op::Not, vec![ordered.into()])
            }
        };
        self.emit(op, args, &[result]);
    }

    fn no_such_predicate(&mut self, predicate: &str) {
        self.builder
            .report(Diagnostic::new(self.span, format!("this comparison has no predicate `{predicate}`")));
    }

    pub(super) fn convert(&mut self, word: &str, args: &[Operand], results: &[Value]) -> Option<()> {
        let (&[x], &[result]) = (args, results) else {
            return if word == "bitcast" { self.repack(args, results) } else { None };
        };
        let (from, to) = (self.type_of(x), self.type_of(result.into()));
        let number = |value: i64| Operand::from(Const::int(to, value));
        match word {
            "addrspacecast" => return None,
            "bitcast" => self.emit(if from == to { Op::Copy } else { Op::Bitcast }, [x], results),
            "sext" if from == Type::BOOL => self.emit(Op::Select, [x, number(-1), number(0)], results),
            "sitofp" if from == Type::BOOL => {
                self.emit(Op::Select, [x, Const::float(to, -1.0).into(), Const::zero(to).into()], results)
            }
            _ if to == Type::BOOL && from.is_int() => {
                let lowest = self.compute(Op::And, &[x, Const::int(from, 1).into()], from);
                self.emit(Op::Cast, [lowest], results)
            }
            "zext" | "uitofp" | "fptoui" | "inttoptr" if from != Type::BOOL && to != Type::BOOL => {
                self.emit(Op::Ucast, [x], results)
            }
            _ => self.emit(Op::Cast, [x], results),
        };
        Some(())
    }

    /// A `bitcast` between two floats and one scalar of 64 bits.
    fn repack(&mut self, args: &[Operand], results: &[Value]) -> Option<()> {
        match (args, results) {
            (&[whole], [_, _]) if self.type_of(whole).size() == 8 => {
                let low = self.compute(Op::Bitcast, &[whole], Type::I64);
                let high = self.compute(Op::Ushr, &[low, bytes(32)], Type::I64);
                for (half, &result) in [low, high].into_iter().zip(results) {
                    let bits = self.compute(Op::Cast, &[half], Type::I32);
                    self.emit(Op::Bitcast, [bits], &[result]);
                }
            }
            (&[low, high], [_]) => {
                let whole = self.join_floats(low, high);
                self.emit(Op::Bitcast, [whole], results);
            }
            _ => return None,
        }
        Some(())
    }

    /// The one word that the halves of a `<2 x float>` share.
    pub(super) fn join_floats(&mut self, low: Operand, high: Operand) -> Operand {
        let [low, high] = [low, high].map(|half| {
            let bits = self.compute(Op::Bitcast, &[half], Type::I32);
            self.compute(Op::Ucast, &[bits], Type::I64)
        });
        let high = self.compute(Op::Shl, &[high, bytes(32)], Type::I64);
        self.compute(Op::Or, &[low, high], Type::I64)
    }

    pub(super) fn select(&mut self, inst: &Instruction, args: &[Operand], results: &[Value]) -> Option<()> {
        let count = results.len();
        (!self.context.unit.types.is_vector(inst.operands[0].ty) && args.len() == 1 + 2 * count).then(|| {
            for (index, &result) in results.iter().enumerate() {
                self.emit(Op::Select, [args[0], args[1 + index], args[1 + count + index]], &[result]);
            }
        })
    }

    /// Reading or replacing a member of an aggregate is copying its parts.
    pub(super) fn member(&mut self, inst: &Instruction, args: &[Operand], results: &[Value]) -> Option<()> {
        let (whole, lane);
        let indices = match inst.opcode {
            Opcode::ExtractElement | Opcode::InsertElement => {
                lane = [args.last()?.constant()?.bits];
                &lane
            }
            _ => inst.indices(),
        };
        let first =
            self.context.first_part(&mut self.builder.owner.module.types, inst.operands[0].ty, indices)?;
        let sources = match inst.opcode {
            Opcode::ExtractValue | Opcode::ExtractElement => args.get(first..first + results.len())?,
            _ => {
                let count = self.parts(inst.operands[1].ty).len();
                let (old, new) = args.split_at_checked(results.len())?;
                whole = [old.get(..first)?, new.get(..count)?, old.get(first + count..)?].concat();
                &whole
            }
        };
        self.copy(sources, results)
    }

    /// Of vectors that are held as their lanes. The mask is a constant of a type that is not.
    pub(super) fn shuffle(&mut self, inst: &'u Instruction<'s>, results: &[Value]) -> Option<()> {
        let lane = |index: &Typed| if let Term::Int(lane) = index.term { lane as usize } else { 0 };
        let mask = match &inst.operands[2].term {
            Term::Aggregate(mask) => mask.iter().map(lane).collect(),
            _ => vec![0; results.len()],
        };
        let is_pair = self.parts(inst.operands[0].ty).len() == 2 && results.len() == 2;
        let lanes = is_pair.then(|| self.operands(&inst.operands[..2]))?;
        let picked: Option<Operands> = mask.into_iter().map(|lane| lanes.get(lane).copied()).collect();
        self.copy(&picked?, results)
    }
}
