//! Taking immutable tuples apart, for the passes that do without them.

use crate::ir::*;
use crate::trace::Rewrite;

fn field_types(edit: &Rewrite, tuple: Operand) -> Vec<Type> {
    edit.module().types[edit.func().type_of(tuple)].parts()
}

/// The operand leaves its block, and comes back to `reader` through `via`. Only unreachable code can do that
/// without a φ, and there `reader` may come before the operand's definition.
fn loops_back(func: &Function, operand: Operand, via: Inst, reader: Inst) -> bool {
    let home = operand.value().and_then(|value| func.defining_block(value));
    home == func.block_of(reader) && home != func.block_of(via)
}

/// The tuple's fields, as they are just before `next`. They are read out unless its construction shows them.
pub fn spread(edit: &mut Rewrite, next: Inst, tuple: Operand) -> Vec<Operand> {
    let func = edit.func();
    let made = tuple.value().and_then(|tuple| func.defining_inst(tuple));
    let built =
        made.filter(|&made| func[made].op == Op::Tuple(0)).map(|made| (made, func[made].args.clone()));
    let fields = field_types(edit, tuple).into_iter().enumerate();
    let fields = fields.map(|(index, ty)| match built.as_ref().map(|(made, args)| (*made, args[index])) {
        Some((made, arg))
            if edit.func().var_in(arg).is_none() && !loops_back(edit.func(), arg, made, next) =>
        {
            arg
        }
        _ => edit.compute_before(next, Op::Field(Member::new(None, index)), [tuple], ty),
    });
    fields.collect()
}

/// Removes the tuple's construction if nothing uses it.
pub fn drop_if_unused(edit: &mut Rewrite, tuple: Value) {
    let func = edit.func();
    let made = func
        .defining_inst(tuple)
        .filter(|&made| func[made].op == Op::Tuple(0) && func.block_of(made).is_some());
    made.filter(|_| func[tuple].reads == 0).into_iter().for_each(|made| edit.remove(made));
}

/// After its fields were spread, a tuple that was built just for that use has nothing left to do.
pub fn drop_unnamed(edit: &mut Rewrite, operands: &[Operand]) {
    for tuple in operands.iter().filter_map(|operand| operand.value()) {
        if edit.func()[tuple].anonymous {
            drop_if_unused(edit, tuple);
        }
    }
}

/// A value for each field of a tuple, named after it. Nothing defines them yet.
pub fn field_values(edit: &mut Rewrite, tuple: Value) -> Vec<Value> {
    let like = edit.func()[tuple].clone();
    field_types(edit, tuple.into()).into_iter().map(|ty| edit.new_value(&like, ty)).collect()
}

pub fn construction(tuple: Value, fields: &[Value], span: Span) -> InstData {
    InstData::new(Op::Tuple(0), fields.iter().map(|&field| field.into()), span).giving([tuple])
}

/// Each read of one of the tuple's fields becomes that field, which must be no var.
pub fn forward_fields(edit: &mut Rewrite, tuple: Value, fields: &[Operand]) {
    for (user, _) in edit.uses_of(tuple) {
        if let Op::Field(member) = edit.func()[user].op {
            let (field, result) = (fields[member.index()], edit.func()[user].results[0]);
            let too_early = |(reader, _)| loops_back(edit.func(), field, user, reader);
            if edit.func().is_var(result) || !edit.uses_of(result).any(too_early) {
                edit.substitute(user, field);
            }
        }
    }
}
