//! Passes about loads and stores, on the alias analysis.

pub mod alias;
pub mod dead_stores;
pub mod forward_loads;
pub mod obstacles;
mod supply;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::analysis::{Access, Aliases, Cfg, Location, Sum};
use crate::ir::*;
use crate::trace::Editor;

/// A function's accesses, for passes that walk from one to the others. Those that a pass removes stay listed.
struct Memory {
    cfg: Cfg,
    aliases: Aliases,
    /// With the objects that are built there, and the calls that may not come back.
    by_block: SecondaryMap<Block, Vec<Inst>>,
    /// The loads and stores of each address, in reverse postorder.
    by_address: FxHashMap<(Location, Sum), Vec<Inst>>,
    /// The last block to define a value in each address. Beyond it, the same sum is another address.
    births: SecondaryMap<Inst, Option<Block>>,
}

impl Memory {
    /// `None` if the function has no instruction that the pass is about.
    fn new(editor: &Editor, is_wanted: fn(&InstData) -> bool) -> Option<Self> {
        let func = editor.func();
        func.all_insts().find(|&inst| is_wanted(&func[inst]))?;
        let (cfg, effects) = (Cfg::new(func), editor.effects());
        let aliases = Aliases::new(editor.module(), func, &cfg, &effects);
        let (mut by_block, mut by_address, mut births): (
            SecondaryMap<_, Vec<_>>,
            FxHashMap<_, Vec<_>>,
            SecondaryMap<_, _>,
        ) = Default::default();
        for (block, inst) in
            cfg.rpo().iter().flat_map(|&block| func.insts(block).map(move |inst| (block, inst)))
        {
            if !aliases.of(inst).is_empty()
                || func[inst].op.is_object_literal()
                || effects.may_leave(&func[inst])
            {
                by_block[block].push(inst);
            }
            if let [Access { location, address: Some(address), .. }] = aliases.of(inst) {
                by_address.entry((*location, address.clone())).or_default().push(inst);
                let homes = address.values().filter_map(|value| func.defining_block(value));
                births[inst] = homes.max_by_key(|&home| cfg.rpo_number(home));
            }
        }
        Some(Self { cfg, aliases, by_block, by_address, births })
    }

    /// Each listed instruction, with its block and its index there.
    fn all(&self) -> impl Iterator<Item = (Block, usize, Inst)> {
        let in_block = |&block: &Block| {
            self.by_block[block].iter().enumerate().map(move |(index, &inst)| (block, index, inst))
        };
        self.cfg.rpo().iter().flat_map(in_block)
    }

    /// The loads and stores of the same address, itself among them. Empty if the address is not known.
    fn namesakes(&self, inst: Inst) -> &[Inst] {
        match self.aliases.of(inst) {
            [Access { location, address: Some(address), .. }] => {
                &self.by_address[&(*location, address.clone())]
            }
            _ => &[],
        }
    }
}
