//! What the operations on places connect. A place names its fields, so all that a reference reaches is pinned.

use super::Other::Described;
use super::walk::Visit;
use super::{Node, Other};
use crate::ir::*;

const CONTENT: Other = Described("the values of that place");

impl Visit<'_, '_> {
    /// Returns false for an operation of another kind.
    pub(super) fn connect_place(&mut self, made: Option<Node>) -> bool {
        let (module, data) = (self.solver.module, self.data);
        if data.op.makes_cell() {
            let content = self.solver.part(made, None, 0);
            (0..data.args.len()).for_each(|index| self.pass(index, content, CONTENT));
            self.pin(made);
            return true;
        }
        if data.op.path().is_none() {
            return false;
        }
        let root = self.arg(0);
        self.pin(root);
        let in_cell = module.types.cell_content(module[self.func].type_of(data.args[0])).is_some();
        let projections =
            in_cell.then_some(&Projection::Deref).into_iter().chain(module.types.projections(data.op));
        let place = projections.fold(root, |whole, projection| match projection {
            Projection::Deref => self.solver.part(whole, None, 0),
            Projection::Field(member) => self.solver.part(whole, member.ctor(), member.index()),
        });
        match data.op {
            Op::Dead(_) => {}
            Op::Share(_) | Op::Lend(_) => {
                let referent = self.solver.part(made, None, 0);
                self.solver.connect(
                    place,
                    referent,
                    (self.func, self.inst),
                    (data.results[0].into(), CONTENT),
                );
                self.pin(made);
            }
            _ => {
                self.access(place, CONTENT);
                self.pin(made);
            }
        }
        true
    }
}
