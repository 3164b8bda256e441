//! Builds one function from a stream of labels and instructions. Names may be used before they are defined.

use cranelift_entity::EntityRef;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Call, ModuleBuilder, Phi, PhiRules, unknown};
use crate::ir::*;
use crate::words::did_you_mean;

pub struct FunctionBuilder<'m> {
    pub owner: &'m mut ModuleBuilder,
    pub func: Function,
    errors_before: usize,
    values: IndexMap<Name, Value, FxBuildHasher>,
    blocks: IndexMap<Name, Block, FxBuildHasher>,
    /// The block that has no terminator yet.
    open: Option<Block>,
    /// Blocks without a label, and the stem of the name that each will get.
    unlabelled: Vec<(Block, &'static str)>,
    pub(super) phis: Vec<Phi>,
}

impl<'m> FunctionBuilder<'m> {
    pub fn new(owner: &'m mut ModuleBuilder, name: &str, span: Span) -> Self {
        let mut func = Function::default();
        (func.name, func.span) = (owner.module.names.intern(name), span);
        let errors_before = owner.errors.len();
        let (values, blocks, unlabelled, phis) = Default::default();
        Self { owner, func, errors_before, values, blocks, open: None, unlabelled, phis }
    }

    pub fn reserve(&mut self, blocks: usize, insts: usize) {
        self.func.reserve(blocks, insts);
        self.blocks.reserve(blocks);
        self.values.reserve(insts);
    }

    pub fn report(&mut self, error: Diagnostic) {
        self.owner.report(error);
    }

    pub fn is_sound(&self) -> bool {
        self.owner.errors.len() == self.errors_before
    }

    pub fn show(&self, name: Name) -> String {
        self.owner.module.names.show(name).to_string()
    }

    pub fn intern(&mut self, name: &str) -> Name {
        self.owner.module.names.intern(name)
    }

    pub fn value(&mut self, name: &str, span: Span) -> Value {
        let name = self.intern(name);
        *self
            .values
            .entry(name)
            .or_insert_with(|| self.func.values.push(ValueData::new(name, Type::UNKNOWN, span)))
    }

    pub fn has_value(&self, name: Name) -> bool {
        self.values.contains_key(&name)
    }

    pub fn anonymous(&mut self, span: Span) -> Value {
        self.func
            .values
            .push(ValueData { anonymous: true, ..ValueData::new(Name::TEMPORARY, Type::UNKNOWN, span) })
    }

    /// Whether anything has declared or assigned the value so far.
    pub fn is_defined(&self, value: Value) -> bool {
        self.func[value].def != Def::Absent
    }

    pub fn annotate(&mut self, value: Value, ty: Type, span: Span) {
        let before = self.func[value].ty;
        if before.is_known() && before != ty {
            let (name, types) = (self.show(self.func[value].name), &self.owner.module.types);
            let message =
                format!("`{name}` is `{}` here, but `{}` earlier", types.show(ty), types.show(before));
            self.report(
                Diagnostic::new(span, message).help("a name has one type in a function; use a second name"),
            );
        } else {
            self.func.values[value].ty = ty;
        }
    }

    pub fn block(&mut self, name: &str, span: Span) -> Block {
        let name = self.intern(name);
        *self.blocks.entry(name).or_insert_with(|| self.func.create_block(name, span))
    }

    /// Starts a labelled block. The block before it falls through, if it is still open.
    pub fn label(&mut self, name: &str, span: Span) -> Block {
        let mut block = self.block(name, span);
        let name = self.func[block].name;
        if self.func.has_block(block) {
            let message = format!("there is already a block `{}`", self.show(name));
            self.report(Diagnostic::new(span, message).help("rename one of them"));
            block = self.func.create_block(name, span);
        }
        self.func.label_block(block, name, span);
        if self.open.is_some() {
            self.push(InstData::new(Op::Fall, [], Span::default()).going([Edge::bare(block)]));
        }
        self.func.attach_block(block, None);
        *self.open.insert(block)
    }

    pub fn open_block(&self) -> Option<Block> {
        self.open
    }

    pub fn has_blocks(&self) -> bool {
        self.func.blocks().next().is_some()
    }

    /// The open block, or else a new one that is named after `stem` in the end.
    pub fn ensure_block(&mut self, stem: &'static str) -> Block {
        let block = self.open.unwrap_or_else(|| self.unlabelled_block(stem, None));
        *self.open.insert(block)
    }

    fn unlabelled_block(&mut self, stem: &'static str, before: Option<Block>) -> Block {
        let block = self.func.create_block(Name::default(), Span::default());
        self.func.attach_block(block, before);
        self.unlabelled.push((block, stem));
        block
    }

    pub fn push(&mut self, data: InstData) -> Inst {
        let block = self.open.expect("the reader has opened a block");
        if data.op.is_terminator() {
            self.open = None;
        }
        let inst = self.func.create_inst(data);
        self.func.attach_inst(inst, block, None);
        inst
    }

    /// Stands for a function or global that is not known yet. `link` names it.
    pub fn unlinked() -> Func {
        Func::new(0)
    }

    pub fn link(&mut self, inst: Inst, callee: &str, span: Span) {
        let call =
            Call { caller: self.owner.module.functions.next_key(), inst, callee: self.intern(callee), span };
        self.owner.calls.push(call);
    }

    /// Completes the CFG and checks the names. The last block must have its terminator.
    pub fn resolve(&mut self, rules: PhiRules) {
        if !self.is_sound() {
            return;
        }
        let first = self.func.entry();
        if self.func[first].edges_in > 0 || !self.func[first].params.is_empty() {
            self.open = Some(self.unlabelled_block("entry", Some(first)));
            self.push(InstData::new(Op::Fall, [], self.func[first].span).going([Edge::bare(first)]));
        }
        self.name_unlabelled_blocks(rules);
        self.pass_phi_operands(rules);
        self.report_unknown_names();
    }

    /// Bril's tools number such blocks from `b1` and `entry1`. In our IR the first try is the bare stem.
    fn name_unlabelled_blocks(&mut self, rules: PhiRules) {
        let mut tried: IndexMap<&str, u32> = IndexMap::new();
        for (block, stem) in std::mem::take(&mut self.unlabelled) {
            let number = tried.entry(stem).or_insert((rules == PhiRules::Bril).into());
            let name = loop {
                let name = self.intern(&if *number == 0 { stem.into() } else { format!("{stem}{number}") });
                *number += 1;
                if self.blocks.get(&name).is_none_or(|&taken| !self.func.has_block(taken)) {
                    break name;
                }
            };
            // Only a φ may refer to a block by such a name, and it then means this block.
            if let Some(&mentioned) = self.blocks.get(&name).filter(|&&block| self.func[block].edges_in == 0)
            {
                let operands = self.phis.iter_mut().flat_map(|phi| &mut phi.operands);
                operands.filter(|operand| operand.0 == mentioned).for_each(|operand| operand.0 = block);
            }
            self.func.label_block(block, name, Span::default());
        }
    }

    fn report_unknown_names(&mut self) {
        let (func, names) = (&self.func, &self.owner.module.names);
        let blocks =
            self.blocks.values().filter(|&&block| !func.has_block(block) && func[block].edges_in > 0);
        let blocks = blocks.map(|&block| {
            unknown(
                "block",
                func[block].name,
                func[block].span,
                func.blocks().map(|block| func[block].name),
                names,
            )
        });
        let defined =
            || self.values.values().filter(|&&value| self.is_defined(value)).map(|&value| func[value].name);
        let values = self.values.values().filter(|&&value| !self.is_defined(value) && func[value].reads > 0);
        let values = values.map(|&value| {
            let error = unknown("value", func[value].name, func[value].span, defined(), names);
            let help = self.other_meaning(func[value].name).or(error.help.clone());
            error.help(help.unwrap_or("nothing in this function assigns it".into()))
        });
        let errors: Vec<_> = blocks.chain(values).take(Diagnostic::MOST).collect();
        self.owner.errors.extend(errors);
    }

    /// A name that is no value may be meant as a global or a constructor.
    fn other_meaning(&self, name: Name) -> Option<String> {
        let module = &self.owner.module;
        let text = module.names.show(name).to_string();
        if module.functions.values().any(|global| global.is_global() && global.name == name) {
            return Some(format!("a global is read with `@{text}`"));
        }
        if self
            .values
            .keys()
            .any(|&whole| text.strip_prefix(&self.show(whole)).is_some_and(|rest| rest.starts_with('.')))
        {
            return Some(format!(
                "a field of a place is read with `copy {text}`, or for a `case` with `peek {text}`"
            ));
        }
        let ctors = module.types.ctors.values().map(|ctor| &*ctor.name);
        did_you_mean(&text, ctors).filter(|_| text.starts_with(char::is_uppercase))
    }

    pub fn finish(mut self) {
        let mut fresh = FreshNames::avoiding(self.func.values.values().map(|value| value.name));
        for value in self.func.values.values_mut().filter(|value| value.anonymous) {
            value.name = fresh.like(Name::TEMPORARY);
        }
        let sound = self.is_sound();
        let id = self.owner.module.functions.push(self.func);
        if sound {
            self.owner.sound.push(id);
        }
    }
}
