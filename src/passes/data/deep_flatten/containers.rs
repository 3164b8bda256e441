//! Rewrites the instructions on a container whose tuples go in line.

use std::ops::Range;

use crate::ir::*;
use crate::passes::data::tuples::{construction, drop_unnamed, field_values, spread};
use crate::trace::Rewrite;

pub struct Layout {
    /// Where each old field lies now, and whether it is flat.
    places: Vec<(Range<usize>, bool)>,
    fields: Box<[Field]>,
}

impl Layout {
    pub fn new(types: &Types, old: &[Field], flat: u32, new: Type) -> Self {
        let mut end = 0;
        let places = old.iter().enumerate().map(|(index, field)| {
            let (start, is_flat) = (end, flat >> index & 1 == 1);
            end += if is_flat { types[field.ty].parts().len() } else { 1 };
            (start..end, is_flat)
        });
        Self { places: places.collect(), fields: types.tuple_fields(new).unwrap_or_default().into() }
    }

    /// Returns the reads of single fields that it adds.
    pub fn rewrite(&self, edit: &mut Rewrite, inst: Inst) -> Vec<Inst> {
        let data = edit.func()[inst].clone();
        let (place, is_flat) = match data.op {
            Op::Field(member) | Op::SetField(member) => self.places[member.index()].clone(),
            Op::At(index) | Op::SetAt(index) => self.places[usize::from(index)].clone(),
            _ => {
                self.construct(edit, inst, data);
                return Vec::new();
            }
        };
        let on_field = |index: usize| InstData { op: data.op.with_index(index), ..data.clone() };
        if !is_flat {
            edit.replace(inst, on_field(place.start));
        } else if let Some(tuple) = data.result() {
            // Every field is read now, so that a later write cannot show through.
            let fields = field_values(edit, tuple);
            let reads = place
                .zip(&fields)
                .map(|(index, &field)| edit.insert_before(inst, on_field(index).giving([field])))
                .collect();
            edit.replace(inst, construction(tuple, &fields, data.span));
            return reads;
        } else {
            let last = data.args.len() - 1;
            for (index, field) in place.zip(spread(edit, inst, data.args[last])) {
                let mut write = on_field(index);
                write.args[last] = field;
                edit.insert_before(inst, write);
            }
            edit.remove(inst);
            drop_unnamed(edit, &data.args);
        }
        Vec::new()
    }

    fn construct(&self, edit: &mut Rewrite, inst: Inst, data: InstData) {
        let (length, stored) = data.args.split_at((data.op == Op::Array).into());
        let mut args = length.to_vec();
        for (&arg, &(_, is_flat)) in stored.iter().zip(self.places.iter().cycle()) {
            args.extend(if is_flat { spread(edit, inst, arg) } else { vec![arg] });
        }
        let op = match data.op {
            Op::Tuple(_) => Op::tuple(&self.fields),
            Op::ArrayOf(_) => Op::ArrayOf(self.fields.len() as u8),
            Op::VectorOf(_) => Op::VectorOf(self.fields.len() as u8),
            unchanged => unchanged,
        };
        edit.replace(inst, InstData { op, args: args.into(), ..data.clone() });
        drop_unnamed(edit, &data.args);
    }
}
