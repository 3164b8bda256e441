//! A one-cell stack slot that is only loaded and stored is a var in all but name.

use crate::facts;
use crate::ir::*;
use crate::trace::{Editor, Flow, Rule};

pub const PROMOTE: Rule =
    Rule::rewrite("promote-slot", "{slot} is only ever loaded and stored, so it becomes a var.");
pub const ESCAPES: Rule = Rule::remark(
    "slot-escapes",
    "{slot} stays in memory: {user} uses its address for something other than a load or a store.",
);
pub const MANY_CELLS: Rule =
    Rule::remark("slot-has-many-cells", "{slot} stays in memory: its size is not the constant 1.");

pub fn promote(editor: &mut Editor) -> Flow {
    let func = editor.func();
    let is_slot = |&inst: &Inst| func[inst].op == Op::Slot && !func.is_var(func[inst].results[0]);
    for slot in func.all_insts().filter(is_slot).collect::<Vec<_>>() {
        let func = editor.func();
        let address = func[slot].results[0];
        let uses: Vec<(Inst, Slot)> = editor.uses_of(address).collect();
        let is_access =
            |&&(user, at): &&(Inst, Slot)| matches!(func[user].op, Op::Load | Op::Store) && at.index == 0;
        if func.constant(func[slot].args[0]) != Some(Const::int(Type::I64, 1)) {
            editor.note(&MANY_CELLS, facts![slot]);
        } else if let Some(&(user, _)) = uses.iter().find(|used| !is_access(used)) {
            editor.note(&ESCAPES, facts![slot, user]);
        } else {
            let ty = editor.module().types.pointee(func[address].ty).expect("a slot gives a pointer");
            let var = editor.new_value(func[address].name, ty, func[address].span);
            editor.rewrite(&PROMOTE, facts![slot], |edit| {
                edit.set_def(var, Def::Var);
                for (user, _) in uses {
                    let access = &edit.func()[user];
                    let copy = match access.op {
                        Op::Load => InstData::copy(access.results[0], var.into(), access.span),
                        _ => InstData::copy(var, access.args[1], access.span),
                    };
                    edit.replace(user, copy);
                }
                edit.remove(slot);
            })?;
        }
    }
    Ok(())
}
