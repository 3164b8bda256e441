//! Calls, and what happens on entering a function.

use super::constants::global_behind;
use super::*;

/// The most bytes of a struct that is passed by value in the `...` of a call.
const LARGEST_SPREAD: u64 = 4096;

/// The functions that the text calls but does not declare, each with the types of its first call. Then those of
/// the C library that lowering calls.
pub fn implied_declarations<'s>(unit: &Unit<'s>) -> Vec<Procedure<'s>> {
    let functions = unit.functions.iter().map(|function| &*function.name);
    let others = unit
        .variables
        .iter()
        .map(|variable| &*variable.name)
        .chain(unit.aliases.iter().map(|alias| &*alias.0));
    let mut known: FxHashSet<&str> = functions.chain(others).collect();
    let blocks = unit.functions.iter().flat_map(|function| &function.blocks);
    let calls = blocks.flat_map(|block| &block.instructions).filter(|inst| inst.opcode.is_call());
    let called = calls.filter_map(|call| {
        let Term::Global(name) = &call.operands[0].term else { return None };
        known.insert(name).then(|| declaration(name.clone(), call.operands[0].span, signature_of(unit, call)))
    });
    let mut implied: Vec<_> = called.collect();
    let mut need = |name: &'static str, result: Ty, params: &[Ty]| {
        let signature = Signature { result, params: params.into(), variadic: false };
        implied.extend(known.insert(name).then(|| declaration(name.into(), Span::default(), signature)));
    };
    need(MEMCPY, Ty::Void, &[Ty::Ptr, Ty::Ptr, Ty::Int(64), Ty::Int(1)]);
    if unit.variables.iter().any(|variable| variable.name == DESTRUCTORS) {
        need("atexit", Ty::Int(32), &[Ty::Ptr]);
    }
    implied
}

const MEMCPY: &str = "llvm.memcpy.p0.p0.i64";
const DESTRUCTORS: &str = "llvm.global_dtors";

fn declaration(name: Id, span: Span, signature: Signature) -> Procedure {
    let (flags, param_flags) = intrinsics::attributes(&name);
    let with = |flags| Attributes { flags, ..Attributes::default() };
    let param = |number| Param {
        name: Label { name: format!("%{number}").into(), span },
        attributes: with(param_flags),
    };
    let params = (0..signature.params.len()).map(param).collect();
    Procedure { name, span, signature, params, attributes: with(flags), blocks: Vec::new() }
}

/// A call spells it out only if it is variadic.
fn signature_of(unit: &Unit, call: &Instruction) -> Signature {
    match unit.types.shape(call.element) {
        Some(Shape::Function(signature)) => signature.clone(),
        _ => Signature {
            result: call.ty,
            params: call.operands[1..].iter().map(|arg| arg.ty).collect(),
            variadic: false,
        },
    }
}

impl<'u, 's> Body<'_, 'u, 's> {
    pub(super) fn call(&mut self, inst: &'u Instruction<'s>, results: &[Value]) {
        let name = global_behind(&inst.operands[0]).map(|name| self.context.unalias(name));
        let intrinsic = name.and_then(|name| name.strip_prefix("llvm."));
        if intrinsic
            .is_some_and(|intrinsic| !inst.is_wide() && self.intrinsic(intrinsic, inst, results).is_some())
        {
            return;
        }
        if self.is_opaque_call(inst, intrinsic.is_some()) {
            let skipped =
                usize::from(intrinsic.is_some() || matches!(inst.operands[0].term, Term::Assembly(_)));
            let args = self.operands(inst.all_operands().skip(skipped));
            return self.opaque(&self.describe_call(inst), args, results);
        }
        // A call may disagree with its callee, as one without a prototype does. It then goes through the address.
        let fits = |callee: &&&Procedure| {
            let Signature { result, params, variadic } = &callee.signature;
            let passed = inst.operands[1..].iter().map(|arg| &arg.ty).take(if *variadic {
                params.len()
            } else {
                usize::MAX
            });
            *result == inst.ty && passed.eq(params)
        };
        let callee = name.and_then(|name| self.context.functions.get(name)).filter(fits).copied();
        let mut args = self.operands(callee.is_none().then_some(&inst.operands[0]));
        let fixed = match self.context.unit.types.shape(inst.element) {
            Some(Shape::Function(signature)) => signature.params.len(),
            _ => usize::MAX,
        };
        let mut extra = Operands::new();
        for (position, arg) in inst.operands.iter().enumerate().skip(1) {
            match position > fixed {
                true => self.append_extra(arg, inst.by_value(position), &mut extra),
                false => self.append(arg, &mut args),
            }
        }
        args.append(&mut extra);
        match callee {
            Some(callee) => self.call_named(&callee.name, args, results),
            None => _ = self.emit(Op::CallPtr, args, results),
        }
    }

    /// Inline assembly, an intrinsic on vectors or wide integers, or a call with more to it than its arguments.
    fn is_opaque_call(&mut self, inst: &Instruction, is_intrinsic: bool) -> bool {
        let types = &self.context.unit.types;
        let has_vectors =
            inst.operands.iter().map(|arg| arg.ty).chain([inst.ty]).any(|ty| types.is_vector(ty));
        let is_unusual = |rare: &Rare| {
            let is_variadic = matches!(types.shape(inst.element), Some(Shape::Function(_)));
            let mut is_small = |ty| self.context.size_of(ty).is_some_and(|size| size <= LARGEST_SPREAD);
            !rare.bundled.is_empty()
                || (is_variadic && !rare.by_value.iter().all(|passed| is_small(passed.1)))
        };
        matches!(inst.operands[0].term, Term::Assembly(_))
            || (is_intrinsic && (has_vectors || inst.is_wide()))
            || inst.rare.as_deref().is_some_and(is_unusual)
    }

    pub(super) fn describe_call(&self, inst: &Instruction) -> String {
        match &inst.operands[0].term {
            Term::Assembly(code) => format!("asm {}", code.trim_matches('"')).trim_end().into(),
            Term::Global(name) if name.starts_with("llvm.") => name.to_string(),
            _ => inst.word.into(),
        }
    }

    /// An argument in the `...` becomes the words that `va_arg` looks for on the stack.
    fn append_extra(&mut self, arg: &'u Typed<'s>, by_value: Option<(Ty, u64)>, words: &mut Operands) {
        let parts = self.operands([arg]);
        match (&parts[..], by_value) {
            (&[address], Some((ty, align))) if let Some(size) = self.context.size_of(ty) => {
                let words_apart = (align.clamp(8, LARGEST_SPREAD) / 8) as usize;
                words.resize(words.len().next_multiple_of(words_apart), bytes(0));
                for start in (0..size).step_by(8) {
                    let ty = Type::int(8 * (size - start).min(8) as u32).expect("it has 1 to 8 bytes");
                    let at = self.moved(address, start);
                    let word = self.compute(Op::LoadBytes(ty), &[at], ty);
                    words.push(self.widen(Op::Ucast, word));
                }
            }
            (&[low, high], _) if [low, high].iter().all(|&half| self.type_of(half) == Type::F32) => {
                words.push(self.join_floats(low, high))
            }
            _ => words.extend(parts),
        }
    }

    fn call_named(&mut self, callee: &'u str, args: impl IntoIterator<Item = Operand>, results: &[Value]) {
        if callee.starts_with("llvm.") {
            self.context.called.insert(callee);
        }
        let call = self.emit(Op::Call(FunctionBuilder::unlinked()), args, results);
        self.builder.link(call, callee, self.span);
    }

    pub(super) fn copy_bytes(&mut self, to: Operand, from: Operand, size: u64) {
        self.call_named(MEMCPY, [to, from, bytes(size), Const::bool(false).into()], &[]);
    }

    /// Copies the structs that are passed by value. In `main` it also does what a C runtime does before that.
    pub(super) fn prologue(&mut self, params: &[Option<Value>]) {
        for (param, &original) in self.function.params.iter().zip(params) {
            let Some((ty, original)) = param.attributes.by_value.zip(original) else { continue };
            self.span = param.name.span;
            let copy = self.named(&param.name.name, Ty::Ptr, self.span);
            match self.context.size_of(ty) {
                Some(size) => {
                    self.emit(Op::Alloca, [bytes(size)], &copy);
                    self.copy_bytes(copy[0].into(), original.into(), size);
                }
                None => self.opaque(
                    &format!("byval {}", self.context.unit.types.spell(ty)),
                    [original.into()],
                    &copy,
                ),
            }
        }
        if self.function.name == "main" {
            for (table, is_deferred) in [(DESTRUCTORS, true), ("llvm.global_ctors", false)] {
                for function in self.context.listed(table) {
                    self.span = function.span;
                    let address = self.operands([function]);
                    if is_deferred {
                        self.call_named("atexit", address, &[]);
                    } else {
                        self.emit(Op::CallPtr, address, &[]);
                    }
                }
            }
        }
    }
}
