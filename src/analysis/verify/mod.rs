//! The verifier. In a valid function:
//!
//! - each block ends in its only terminator, and each edge leads to a block of the function;
//! - the entry has no parameters and no incoming edge;
//! - each edge passes one argument for each parameter of its target;
//! - each instruction has the operands and results that its operation takes, with the right types;
//! - each function, global and constructor that an instruction names is declared;
//! - each value is a declared var, or is defined exactly once;
//! - a value's definition dominates its reachable uses, and precedes those in its own block.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

mod bytes;
mod control;
mod objects;
mod places;

use super::Dominators;
use crate::ir::*;
use crate::words::count;

pub fn verify(module: &Module) -> Vec<Diagnostic> {
    module.funcs().flat_map(|func| verify_function(module, func)).take(Diagnostic::MOST).collect()
}

pub fn verify_function(module: &Module, func: Func) -> Vec<Diagnostic> {
    let verifier = Verifier { module, func: &module[func] };
    let func = verifier.func;
    let shape: Vec<_> = func.blocks().filter_map(|block| verifier.block(block).err()).collect();
    if !shape.is_empty() {
        return shape;
    }
    // An instruction that reads a value of unknown type is blamed only if nothing else explains it.
    let typed = |&inst: &Inst| func[inst].reads().all(|value| func[value].ty.is_known());
    // A wrong instruction may have given its result the wrong type, so that result's users are not blamed.
    let mut doubtful = FxHashSet::default();
    let mistyped = func.all_insts().filter(typed).filter_map(|inst| {
        let error = verifier.inst(&func[inst]).err()?;
        let follows = func[inst].reads().any(|value| doubtful.contains(&value));
        doubtful.extend(func[inst].results.iter().copied());
        (!follows).then_some(error)
    });
    let undominated =
        undominated_uses(func).into_iter().map(|(inst, value)| verifier.undominated(inst, value));
    let mut errors: Vec<_> = mistyped.chain(undominated).take(Diagnostic::MOST).collect();
    if errors.is_empty() {
        errors.extend(func.all_insts().find(|inst| !typed(inst)).map(|inst| untyped(func[inst].span)));
    }
    errors
}

/// The uses that could run before their value's one definition.
pub fn undominated_uses(func: &Function) -> Vec<(Inst, Value)> {
    let dominators = Dominators::of(func);
    let mut passed: SecondaryMap<Inst, bool> = SecondaryMap::new();
    let mut found = Vec::new();
    for block in func.blocks() {
        let unreachable = !dominators.dominates(block, block);
        for inst in func.insts(block) {
            let available = |value| match func.defining_block(value) {
                _ if let Some(edge) = only_along(func, value) => {
                    unreachable || (func[edge].edges_in == 1 && dominators.dominates(edge, block))
                }
                Some(home) if home == block => func.defining_inst(value).is_none_or(|def| passed[def]),
                Some(home) => unreachable || dominators.dominates(home, block),
                None => true,
            };
            func[inst].reads().filter(|&value| !available(value)).for_each(|value| found.push((inst, value)));
            passed[inst] = true;
        }
    }
    found.dedup();
    found
}

/// For a result of a `try`, the target of the one edge along which it exists.
fn only_along(func: &Function, value: Value) -> Option<Block> {
    let made = func.definition(value.into()).filter(|made| made.op.is_try())?;
    made.edges.get(usize::from(!made.returned().contains(&value))).map(|edge| edge.to)
}

struct Verifier<'a> {
    module: &'a Module,
    func: &'a Function,
}

type Checked = Result<(), Diagnostic>;

fn require(holds: bool, span: Span, message: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Diagnostic::new(span, message())) }
}

fn untyped(span: Span) -> Diagnostic {
    Diagnostic::new(span, "nothing here tells the type").help("write it, as in `x: i64 = …` or `undef<i64>`")
}

impl Verifier<'_> {
    fn block(&self, block: Block) -> Checked {
        let (func, data) = (self.func, &self.func[block]);
        let name = self.module.names.show(data.name);
        let closed = func.last_inst(block).is_some_and(|last| func[last].op.is_terminator());
        require(closed, data.span, || format!("`{name}` does not end in a terminator"))?;
        require(block != func.entry() || (data.params.is_empty() && data.edges_in == 0), data.span, || {
            format!("the entry `{name}` has parameters or predecessors")
        })?;
        for &param in &data.params {
            let defined_once = func[param].def == Def::Param(block) && func[param].assignments == 0;
            require(defined_once, data.span, || format!("{} is defined twice", self.operand(param.into())))?;
        }
        for inst in func.insts(block) {
            let InstData { op, span, results, edges, .. } = &func[inst];
            let early = op.is_terminator() && func.next_inst(inst).is_some();
            require(!early, *span, || format!("`{}` is not last in `{name}`", op.name()))?;
            require(edges.iter().all(|edge| func.has_block(edge.to)), *span, || "the target is gone".into())?;
            for &result in results {
                let once = func.is_var(result) || func[result].assignments == 1;
                require(once, *span, || format!("{} is defined twice", self.operand(result.into())))?;
            }
            for value in func[inst].reads() {
                require(self.is_defined(value), *span, || {
                    format!("{} is not defined", self.operand(value.into()))
                })?;
            }
        }
        Ok(())
    }

    fn is_defined(&self, value: Value) -> bool {
        let func = self.func;
        match func[value].def {
            Def::Var => true,
            Def::Argument => func.params.contains(&value),
            Def::Param(block) => {
                let params = &func[block].params;
                let unmoved = params.get(func[value].inserted_at as usize) == Some(&value);
                func.has_block(block) && (unmoved || params.contains(&value))
            }
            Def::Result(inst) => func.block_of(inst).is_some() && func[inst].results.contains(&value),
            Def::Absent => false,
        }
    }

    fn inst(&self, inst: &InstData) -> Checked {
        self.arity(inst)?;
        if inst.operands().any(|(_, operand)| operand == Operand::Undef(Type::UNKNOWN)) {
            return Err(untyped(inst.span));
        }
        self.byte_operands(inst)?;
        let hint = |error: Diagnostic| {
            error.maybe_help(
                inst.args.first().and_then(|&first| self.reference_hint(self.func.type_of(first), None)),
            )
        };
        self.operand_kinds(inst).map_err(hint)?;
        self.control_operands(inst)?;
        self.object_operands(inst).map_err(hint)?;
        self.place_operands(inst)?;
        let first_uniform = inst.uniform_args().first().map(|&arg| self.func.type_of(arg));
        for (slot, operand) in inst.operands() {
            let stored = || self.module.type_from_result(self.func, inst, slot);
            let demanded = self.module.demanded_type(self.func, inst, slot).or(first_uniform).or_else(stored);
            let ty = self.func.type_of(operand);
            if let Some(demanded) = demanded.filter(|&demanded| demanded != ty) {
                let (operand, user) = (self.operand(operand), self.user(inst, slot));
                let message =
                    format!("{operand} is {}, but {user} needs {} here", self.ty(ty), self.ty(demanded));
                let convertible = Class::Scalar.admits(ty) && Class::Scalar.admits(demanded);
                let fix = || format!("convert it with `cast<{}>(…)`", self.module.types.show(demanded));
                return Err(Diagnostic::new(inst.span, message)
                    .maybe_help(convertible.then(fix).or(self.reference_hint(ty, Some(demanded)))));
            }
        }
        for (index, &result) in inst.results.iter().enumerate() {
            let declared = self.func[result].ty;
            let Some(given) = self.module.result_type(self.func, inst, index) else { continue };
            require(given.find(&self.module.types) == Some(declared), inst.span, || {
                let mut types = self.module.types.clone();
                let given = given.intern(&mut types);
                format!(
                    "{} is {}, but this gives `{}`",
                    self.operand(result.into()),
                    self.ty(declared),
                    types.show(given)
                )
            })?;
        }
        Ok(())
    }

    fn arity(&self, inst: &InstData) -> Checked {
        let applied =
            inst.args.first().and_then(|&closure| self.module.types.signature(self.func.type_of(closure)));
        let op = inst.op.inner();
        let (args, edges) = match (op, op.info().typing) {
            (Op::Raise, _) => (1, 0),
            (Op::Capture(effect), _) => (self.module[effect].params.len() + 1, 0),
            (Op::Call(callee), _) if self.module[callee].variadic => {
                (self.module[callee].params.len().max(inst.args.len()), 0)
            }
            (Op::Call(callee) | Op::Perform(callee), _) => (self.module[callee].params.len(), 0),
            (Op::Ret, _) => (self.func.results.len(), 0),
            (Op::Closure(callee), _) => (inst.args.len().min(self.module[callee].params.len()), 0),
            (Op::Construct(ctor), _) => (self.module.types.ctors[ctor].fields.len(), 0),
            (Op::Apply, _) => (applied.map_or(inst.args.len().max(1), |(params, _)| params.len() + 1), 0),
            (Op::Case, _) => (inst.args.len().max(1), inst.args.len() - usize::from(!inst.has_default())),
            (Op::Jump | Op::Fall, _) => (0, 1),
            (Op::Br, _) => (1, 2),
            (Op::Switch, _) => (inst.edges.len(), inst.args.len().max(1)),
            (_, Typing::Terminator) => (0, 0),
            (_, Typing::Unary(_) | Typing::Convert(_) | Typing::Allocate) => (1, 0),
            (_, Typing::Binary(_) | Typing::Compare(_)) => (2, 0),
            (_, Typing::Own(args)) => (args, 0),
            (_, Typing::Variadic) => (inst.args.len(), 0),
        };
        let edges = if inst.op.is_try() { 2 } else { edges };
        let taken = inst.returned().len();
        let results = match self.module.call_results(self.func, inst) {
            Some(given) if taken > 0 => given.len(),
            _ if op.is_call() => taken,
            _ => inst.gives_result().into(),
        };
        let agree = |slot, verb: &str, noun: &str, wanted: usize, found: usize| {
            require(wanted == found, inst.span, || {
                format!("{} {verb} {}, not {found}", self.user(inst, slot), count(wanted, noun))
            })
        };
        let (verb, noun) = if inst.op == Op::Ret { ("returns", "value") } else { ("takes", "argument") };
        agree(Slot::arg(0), verb, noun, args, inst.args.len())?;
        agree(Slot::arg(0), "gives", "result", results, taken)?;
        agree(Slot::arg(0), "takes", "target", edges, inst.edges.len())?;
        inst.edges.iter().enumerate().try_for_each(|(index, edge)| {
            agree(
                Slot::on_edge(index, 0),
                "takes",
                "argument",
                self.func[edge.to].params.len(),
                edge.args.len(),
            )
        })
    }

    /// The demands that name a class of types, and no single one.
    fn operand_kinds(&self, inst: &InstData) -> Checked {
        let Some(&first) = inst.args.first() else { return Ok(()) };
        let (name, ty) = (inst.op.name(), self.func.type_of(first));
        let result = inst.result().map_or(Type::UNIT, |result| self.func[result].ty);
        let is_pointer = |ty| self.module.types.pointee(ty).is_some();
        let takes = |holds: bool, wanted: &str| {
            require(holds, inst.span, || {
                format!("`{name}` takes {wanted}, but {} is {}", self.operand(first), self.ty(ty))
            })
        };
        let gives = |holds: bool| {
            require(holds, inst.span, || {
                format!("`{name}` cannot turn {} into {}", self.ty(ty), self.ty(result))
            })
        };
        match (inst.op, inst.op.info().typing) {
            (Op::Load | Op::Store | Op::Free | Op::PtrAdd, _) => {
                takes(is_pointer(ty), "a pointer").map_err(|error| {
                    error.maybe_help(
                        (ty == Type::PTR).then(|| {
                            "bytes have `load<T>`, `store<T>`, `offset` and the extern `free`".into()
                        }),
                    )
                })
            }
            (Op::Switch, _) => {
                let fix = self.module.types.datatype(ty).map(|_| "branch on a datatype with `case`".into());
                takes(Class::Scalar.admits(ty) && !ty.is_float(), "an integer, a char or a bool")
                    .map_err(|error| error.maybe_help(fix))?;
                let mut seen = FxHashSet::default();
                let distinct = inst.args[1..].iter().all(|&arm| arm.constant().is_some() && seen.insert(arm));
                require(distinct, inst.span, || "the arms of a `switch` need distinct literals".into())
            }
            (Op::Eq | Op::Ne, Typing::Compare(class)) if self.module.types.is_object(ty) => {
                takes(false, class.describe()).map_err(|error| {
                    error.help("`equal` compares objects by content, and `same` by identity")
                })
            }
            (_, Typing::Unary(class) | Typing::Binary(class) | Typing::Compare(class)) => {
                takes(class.admits(ty), class.describe())
            }
            (op, Typing::Convert(class)) => {
                takes(class.admits(ty), class.describe())?;
                gives(class.admits(result) && (op != Op::Bitcast || ty.bits() == result.bits()))
            }
            (_, Typing::Allocate) => gives(is_pointer(result)),
            _ => Ok(()),
        }
    }

    fn undominated(&self, inst: Inst, value: Value) -> Diagnostic {
        if let Some(target) = only_along(self.func, value) {
            let [name, target] =
                [self.func[value].name, self.func[target].name].map(|name| self.module.names.show(name));
            return Diagnostic::new(
                self.func[inst].span,
                format!("`{name}` exists only along the edge from its `try` to `{target}`"),
            )
            .help(format!("use it below `{target}`, and let nothing else lead to that block"));
        }
        let (func, names) = (self.func, &self.module.names);
        let (name, ty) = (names.show(func[value].name), self.module.types.show(func[value].ty));
        let message =
            match func.defining_block(value).zip(func.block_of(inst)).filter(|(home, here)| home != here) {
                Some((home, here)) => {
                    let (home, here) = (names.show(func[home].name), names.show(func[here].name));
                    format!(
                        "`{name}` is defined in `{home}`, but some path reaches `{here}` without passing it"
                    )
                }
                None => format!("`{name}` is used before its definition"),
            };
        Diagnostic::new(func[inst].span, message)
            .help(format!("pass it as a block parameter, or declare `var {name}: {ty}`"))
    }

    /// Who demands something of the operand in this slot.
    fn user(&self, inst: &InstData, slot: Slot) -> String {
        let name = match (slot.edge, inst.op, inst.result()) {
            (Some(edge), ..) => self.func[inst.edges[edge as usize].to].name,
            (_, op, _) if let Some(target) = op.target() => self.module[target].name,
            (_, Op::Construct(ctor), _) => return format!("`{}`", self.module.types.ctors[ctor].name),
            (_, Op::Ret, _) => self.func.name,
            (_, Op::Copy, Some(result)) => self.func[result].name,
            _ => return format!("`{}`", inst.op.name()),
        };
        format!("`{}`", self.module.names.show(name))
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Value(value) => {
                match self.func.defining_inst(value).filter(|_| self.func[value].anonymous) {
                    Some(inst) => format!("the result of {}", self.user(&self.func[inst], Slot::arg(0))),
                    None => format!("`{}`", self.module.names.show(self.func[value].name)),
                }
            }
            Operand::Const(constant) => format!("`{}`", self.module.types.show_const(constant)),
            Operand::Undef(_) => "`undef`".into(),
            Operand::Address(item, _) => format!("`@{}`", self.module.func_name(item)),
        }
    }

    fn ty(&self, ty: Type) -> String {
        format!("`{}`", self.module.types.show(ty))
    }
}
