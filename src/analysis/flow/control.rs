//! What handlers, clauses and continuations connect.

use super::Other::Described;
use super::walk::Visit;
use super::{Node, Other};
use crate::ir::*;

const HANDLER: Other = Described("what its handler passes on");

impl Visit<'_, '_> {
    /// Returns false for any other operation.
    pub(super) fn connect_control(&mut self, made: Option<Node>) -> bool {
        let (module, data) = (self.solver.module, self.data);
        let mut pairs = Vec::new();
        match data.op.inner() {
            Op::Handle => {
                let [body, on_value, on_exception] = [0, 1, 2].map(|index| self.arg(index));
                let gives = self.solver.part(on_value, None, 1);
                pairs.push((self.solver.part(body, None, 0), self.solver.part(on_value, None, 0)));
                pairs.push((self.solver.part(on_exception, None, 1), gives));
                for clause in 3..data.args.len() {
                    let clause = self.arg(clause);
                    pairs.push((self.solver.part(clause, None, 0), gives));
                }
                pairs.push((made, gives));
            }
            Op::Clause(effect) => {
                let (closure, payload) = (self.arg(0), module[effect].params.len());
                for (index, &param) in module[effect].params.iter().enumerate() {
                    pairs.push((self.solver.part(closure, None, index), self.solver.value(effect, param)));
                }
                let continuation = self.solver.part(closure, None, payload);
                let (gives, mut answer) =
                    (self.solver.part(continuation, None, 1), self.solver.part(closure, None, payload + 1));
                if module
                    .types
                    .signature(module[self.func].type_of(data.args[0]))
                    .is_some_and(|types| types.1.is_empty())
                {
                    answer = self.solver.part(answer, None, 0);
                }
                pairs.push((self.solver.part(continuation, None, 0), self.solver.result(effect, 0)));
                pairs.extend([(answer, gives), (self.solver.part(made, None, 0), gives)]);
            }
            op @ (Op::Resume | Op::Discontinue) => {
                let (continuation, given) = (self.arg(0), self.arg(1));
                pairs.push((made, self.solver.part(continuation, None, 1)));
                pairs.extend((op == Op::Resume).then(|| (given, self.solver.part(continuation, None, 0))));
            }
            _ => return false,
        }
        for (a, b) in pairs {
            self.solver.connect(a, b, (self.func, self.inst), (data.args[0], HANDLER));
        }
        true
    }
}
