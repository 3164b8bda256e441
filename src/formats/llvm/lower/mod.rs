//! From LLVM's syntax to our IR. This file has the module: its symbols, and the signatures of its functions.

mod arithmetic;
mod body;
mod calls;
mod constants;
mod control;
mod intrinsics;
mod memory;
mod notes;
mod parts;
mod statics;
mod wide;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::attributes::{Attributes, Flags};
use super::layout::DataLayout;
use super::syntax::*;
use super::types::{Shape, Signature, Ty};
use crate::formats::build::{FunctionBuilder, ModuleBuilder};
use crate::ir::*;
use body::Body;
use parts::Parts;

type Operands = SmallVec<Operand, 4>;

/// What lowering knows about the whole text.
struct Context<'u, 's> {
    source: &'s str,
    unit: &'u Unit<'s>,
    layout: DataLayout,
    parts: FxHashMap<Ty, Parts>,
    /// In the order of the text, and then those that it only calls.
    functions: IndexMap<&'u str, &'u Procedure<'s>, FxBuildHasher>,
    variables: FxHashMap<&'u str, &'u Variable<'s>>,
    aliases: FxHashMap<&'u str, &'u Typed<'s>>,
    /// What the text uses as an address, but never declares.
    undeclared: IndexMap<&'u str, Span, FxBuildHasher>,
    /// The intrinsics that stay calls.
    called: FxHashSet<&'u str>,
    /// The numbers that stand for the addresses of blocks, by function and block.
    block_numbers: FxHashMap<(&'u str, &'u str), i64>,
    /// As at `-O0`, where clang puts it on every function.
    noinline_is_everywhere: bool,
}

pub fn lower(source: &str, unit: Unit) -> Result<Module, Vec<Diagnostic>> {
    if unit.functions.iter().all(|function| function.blocks.is_empty()) {
        let error = Diagnostic::new(Span::default(), "no function in this text has a body");
        return Err(vec![error.help("paste one from `define` to its closing brace")]);
    }
    let implied = calls::implied_declarations(&unit);
    let (mut context, mut owner) = (Context::new(source, &unit, &implied), ModuleBuilder::default());
    unit.variables.iter().for_each(|variable| context.variable(&mut owner, variable));
    let (defined, declared): (Vec<_>, Vec<_>) =
        unit.functions.iter().chain(&implied).partition(|function| !function.blocks.is_empty());
    for function in defined.into_iter().chain(declared) {
        let is_needed = !function.name.starts_with("llvm.") || context.called.contains(&*function.name);
        if is_needed && !owner.is_full() {
            Body::lower(&mut context, &mut owner, function);
        }
    }
    for (name, span) in std::mem::take(&mut context.undeclared) {
        statics::declare(&mut owner, name, span, None);
    }
    owner.module.notes = context.notes(&owner.module);
    // The verifier's advice is in the words of our IR.
    let is_ours = |help: &String| help.contains("`var ") || help.contains("`cast<");
    let plain = |error: Diagnostic| Diagnostic { help: error.help.filter(|help| !is_ours(help)), ..error };
    owner.finish(|_, _| Vec::new()).map_err(|errors| errors.into_iter().map(plain).collect())
}

impl<'u, 's> Context<'u, 's> {
    fn new(source: &'s str, unit: &'u Unit<'s>, implied: &'u [Procedure<'s>]) -> Self {
        let mut context = Context {
            source,
            unit,
            layout: DataLayout::new(unit.layout),
            parts: FxHashMap::default(),
            functions: unit
                .functions
                .iter()
                .chain(implied)
                .map(|function| (&*function.name, function))
                .collect(),
            variables: unit.variables.iter().map(|variable| (&*variable.name, variable)).collect(),
            aliases: unit.aliases.iter().map(|(name, target)| (&**name, target)).collect(),
            undeclared: IndexMap::default(),
            called: FxHashSet::default(),
            block_numbers: FxHashMap::default(),
            noinline_is_everywhere: false,
        };
        let everywhere = context.defined().all(|flags| flags.has(Flags::NOINLINE | Flags::ALWAYSINLINE));
        context.noinline_is_everywhere = everywhere;
        context
    }

    /// The flags of each function that has a body.
    fn defined(&self) -> impl Iterator<Item = Flags> {
        let defined = self.unit.functions.iter().filter(|function| !function.blocks.is_empty());
        defined.map(|function| self.flags(&function.attributes))
    }

    /// With those of its groups. A group that was not copied adds nothing.
    fn flags(&self, attributes: &Attributes) -> Flags {
        let groups = attributes.groups.iter().filter_map(|group| self.unit.attribute_groups.get(group));
        groups.fold(attributes.flags, |flags, group| flags | group.flags)
    }

    fn ignores_noinline(&self, flags: Flags) -> bool {
        flags.has(Flags::OPTNONE) || self.noinline_is_everywhere
    }

    /// Sets all that the attributes say about a function. `params` has a value for each of its pointers.
    fn describe(&self, function: &Procedure, params: &[Option<Value>], func: &mut Function) {
        let flags = self.flags(&function.attributes);
        func.variadic = function.signature.variadic;
        func.linkage = match &*function.name {
            _ if function.blocks.is_empty() => Linkage::Extern,
            "main" => Linkage::Root,
            _ if flags.has(Flags::LOCAL) => Linkage::Private,
            _ => Linkage::Export,
        };
        let calls =
            function.blocks.iter().flat_map(|block| &block.instructions).filter(|inst| inst.opcode.is_call());
        let mut callees = calls.filter_map(|call| constants::global_behind(&call.operands[0]));
        let stays_a_call = callees.any(returns_twice)
            || flags.has(Flags::REPLACEABLE)
            || (flags.has(Flags::NOINLINE) && !self.ignores_noinline(flags));
        if stays_a_call && !function.blocks.is_empty() {
            func.role = Role::NoInline;
        }
        let marked = |flag: Flags| {
            let marked =
                function.params.iter().zip(params).filter(|(param, _)| param.attributes.flags.has(flag));
            marked.filter_map(|(_, &value)| value).collect()
        };
        // LLVM counts the copy of a `byval` argument as the caller's doing. Here the callee makes it.
        let copies = function.params.iter().any(|param| param.attributes.by_value.is_some());
        let reads = copies || !flags.has(Flags::NO_ACCESS | Flags::NO_READS);
        let writes = !flags.has(Flags::NO_ACCESS | Flags::NO_WRITES);
        func.promises = Promises {
            noalias: marked(Flags::NOALIAS),
            nocapture: marked(Flags::NOCAPTURE),
            readnone: !reads && !writes,
            readonly: reads && !writes,
            writeonly: writes && !reads,
            argmemonly: (reads || writes) && flags.has(Flags::ONLY_ARGUMENTS | Flags::NO_ACCESS),
            willreturn: flags.has(Flags::WILLRETURN) && flags.has(Flags::NOUNWIND),
            fresh: flags.has(Flags::NOALIAS),
        };
    }

    fn size_of(&mut self, ty: Ty) -> Option<u64> {
        Some(self.layout.of(&self.unit.types, ty)?.size)
    }
}

fn bytes(count: u64) -> Operand {
    Const::int(Type::I64, count as i64).into()
}
