//! A stack slot that is only loaded and stored, as one value, is a var in all but name.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Cfg;
use crate::facts;
use crate::ir::*;
use crate::trace::{Editor, Flow, Rule};

pub const PROMOTE: Rule =
    Rule::rewrite("promote-slot", "{slot} is only ever loaded and stored, so it becomes a var.");
pub const PROMOTE_ZEROED: Rule = Rule::rewrite(
    "promote-zeroed-slot",
    "{slot} is only ever loaded and stored, so it becomes a var. A load may come before any store, \
     so it starts as the {zero} that unwritten bytes hold.",
);
pub const ESCAPES: Rule = Rule::remark(
    "slot-escapes",
    "{slot} stays in memory: {user} uses its address for something other than a load or a store.",
);
pub const MANY_CELLS: Rule =
    Rule::remark("slot-has-many-cells", "{slot} stays in memory: its size is not the constant 1.");
pub const VOLATILE: Rule =
    Rule::remark("slot-is-volatile", "{slot} stays in memory: {user} is volatile, and must stay as it is.");
pub const MANY_VALUES: Rule = Rule::remark(
    "slot-has-many-values",
    "{slot} stays in memory: {user} does not take it as one value of one type. `sroa` may split it.",
);

pub fn promote(editor: &mut Editor) -> Flow {
    let func = editor.func();
    let is_slot =
        |&inst: &Inst| matches!(func[inst].op, Op::Slot | Op::Alloca) && !func.is_var(func[inst].results[0]);
    let (slots, mut paths) = (func.all_insts().filter(is_slot).collect::<Vec<_>>(), None);
    for slot in slots {
        let func = editor.func();
        let address = func[slot].results[0];
        let uses: Vec<(Inst, Slot)> = editor.uses_of(address).collect();
        let ty = match held_type(editor.module(), func, slot, &uses) {
            Ok(ty) => ty,
            Err((rule, user)) => {
                editor.note(rule, [slot].into_iter().chain(user).map(Into::into));
                continue;
            }
        };
        let reads_zero = func[slot].op == Op::Alloca
            && paths.get_or_insert_with(|| Paths::new(func)).may_read_unwritten(func, slot, &uses);
        let zero = reads_zero.then_some(Const::zero(ty));
        let (name, span) = (func[address].name, func[address].span);
        let var = editor.new_value(name, ty, span);
        let rule = if reads_zero { &PROMOTE_ZEROED } else { &PROMOTE };
        editor.offer(rule, facts![slot].into_iter().chain(zero.map(Into::into)), |edit| {
            edit.set_def(var, Def::Var);
            for (user, _) in uses {
                let access = &edit.func()[user];
                match access.op {
                    Op::Load | Op::LoadBytes(_) => {
                        edit.replace(user, InstData::copy(access.results[0], var.into(), access.span))
                    }
                    Op::Store | Op::StoreBytes(_) => {
                        edit.replace(user, InstData::copy(var, access.args[1], access.span))
                    }
                    _ => edit.remove(user),
                }
            }
            match zero {
                Some(zero) => edit.replace(slot, InstData::copy(var, zero.into(), edit.func()[slot].span)),
                None => edit.remove(slot),
            }
        })?;
    }
    Ok(())
}

/// The error is the remark, and the use that it is about.
fn held_type(
    module: &Module,
    func: &Function,
    slot: Inst,
    uses: &[(Inst, Slot)],
) -> Result<Type, (&'static Rule, Option<Inst>)> {
    let (size, is_alloca) = (func.constant(func[slot].args[0]), func[slot].op == Op::Alloca);
    if !is_alloca && size != Some(Const::int(Type::I64, 1)) {
        return Err((&MANY_CELLS, None));
    }
    let mut held = module.types.pointee(func[func[slot].results[0]].ty);
    for &(user, at) in uses {
        let is_unread = || func[user].result().is_some_and(|copy| func[copy].reads == 0);
        let obstacle = match func[user].op {
            _ if at != Slot::arg(0) => &ESCAPES,
            Op::Load | Op::Store => continue,
            // With typed pointers, the marks of a slot's lifetime leave such a cast behind.
            Op::Copy if is_alloca && is_unread() => continue,
            Op::LoadBytes(ty) | Op::StoreBytes(ty) => match *held.get_or_insert(ty) {
                first if first == ty && size.is_none_or(|size| ty.size() <= size.bits) => continue,
                _ => &MANY_VALUES,
            },
            Op::Offset => &MANY_VALUES,
            op if op.is_volatile() => &VOLATILE,
            _ => &ESCAPES,
        };
        return Err((obstacle, Some(user)));
    }
    Ok(held.unwrap_or(Type::I8))
}

/// Asks whether a slot is always stored before it is loaded. Most are, and then need no first value.
struct Paths {
    cfg: Cfg,
    positions: SecondaryMap<Inst, u32>,
}

impl Paths {
    /// A longer search gives up, so that many slots in a large function do not take quadratic time.
    const LONGEST_SEARCH: usize = 500;

    fn new(func: &Function) -> Self {
        let mut positions = SecondaryMap::new();
        func.all_insts().zip(0..).for_each(|(inst, position)| positions[inst] = position);
        Self { cfg: Cfg::new(func), positions }
    }

    /// Searches back from each load, for a path to the `alloca` without a store.
    fn may_read_unwritten(&self, func: &Function, slot: Inst, uses: &[(Inst, Slot)]) -> bool {
        let block_of = |inst: Inst| func.block_of(inst).expect("the instruction is in a block");
        let mut first_stores: FxHashMap<Block, u32> = FxHashMap::default();
        for &(store, _) in uses.iter().filter(|used| matches!(func[used.0].op, Op::StoreBytes(_))) {
            let first = first_stores.entry(block_of(store)).or_insert(u32::MAX);
            *first = self.positions[store].min(*first);
        }
        let loads = uses.iter().map(|used| used.0).filter(|&user| matches!(func[user].op, Op::LoadBytes(_)));
        let is_exposed = |&load: &Inst| {
            first_stores.get(&block_of(load)).is_none_or(|&store| self.positions[load] < store)
        };
        let mut pending: Vec<Block> = loads.filter(is_exposed).map(block_of).collect();
        let (home, mut seen) = (block_of(slot), FxHashSet::default());
        if first_stores.contains_key(&home) {
            return pending.contains(&home);
        }
        while let Some(block) = pending.pop() {
            if block == home || seen.len() > Self::LONGEST_SEARCH {
                return true;
            }
            pending.extend(
                self.cfg.preds(block).filter(|pred| !first_stores.contains_key(pred) && seen.insert(*pred)),
            );
        }
        false
    }
}
