//! The three ways to unroll a loop, as edits.

use crate::analysis::{Counter, Loop, Nest};
use crate::ir::*;
use crate::passes::loops::arithmetic::Arithmetic;
use crate::passes::loops::surgery::{self, Twin};
use crate::trace::Rewrite;

/// A comparison that implies the counter's own, and holds for all earlier counts if it holds for a later one;
/// and its strict form.
pub fn approach(counter: &Counter) -> Option<(Op, Op)> {
    Some(match (counter.op, counter.stride > 0) {
        (Op::Ne, true) => (Op::Lt, Op::Lt),
        (Op::Ne, false) => (Op::Gt, Op::Gt),
        (op @ (Op::Lt | Op::Le), true) => (op, Op::Lt),
        (op @ (Op::Ult | Op::Ule), true) => (op, Op::Ult),
        (op @ (Op::Gt | Op::Ge), false) => (op, Op::Gt),
        (op @ (Op::Ugt | Op::Uge), false) => (op, Op::Ugt),
        _ => return None,
    })
}

pub struct Unrolling<'a> {
    pub nest: &'a Nest,
    pub the_loop: &'a Loop,
    pub counter: Counter,
}

impl Unrolling<'_> {
    /// Copies of the loop, before it. Each goes on to the next, and the last to the original, without the test.
    fn chain(&self, edit: &mut Rewrite, count: u32) -> Vec<Twin> {
        let (blocks, header) = (self.nest.blocks(self.the_loop), self.the_loop.header);
        let mut ways_in = surgery::entries(edit, self.nest, self.the_loop);
        surgery::close(edit, self.nest, blocks);
        let mut twins = Vec::new();
        for _ in 0..count {
            let twin = Twin::new(edit, blocks, Some(header));
            ways_in.iter().for_each(|&edge| surgery::redirect(edit, edge, twin.of(header)));
            let (branch, onward) = twin.edge(edit.func(), self.counter.onward());
            ways_in = self.the_loop.back_edges.iter().map(|&edge| twin.edge(edit.func(), edge)).collect();
            ways_in.iter_mut().filter(|edge| edge.0 == branch).for_each(|edge| edge.1 = 0);
            surgery::decide(edit, branch, onward);
            twins.push(twin);
        }
        ways_in.iter().for_each(|&edge| surgery::redirect(edit, edge, header));
        twins
    }

    fn bind(&self, edit: &mut Rewrite, twins: &[Twin]) {
        twins.iter().for_each(|twin| surgery::bind_params(edit, twin.of(self.the_loop.header)));
    }

    pub fn wholly(&self, edit: &mut Rewrite, trips: u32) {
        let twins = self.chain(edit, trips - 1);
        let (branch, exit) = surgery::edge_at(edit.func(), self.counter.exit);
        surgery::decide(edit, branch, exit);
        self.bind(edit, &twins);
    }

    pub fn by_factor(&self, edit: &mut Rewrite, peeled: u32, factor: u32) {
        let twins = self.chain(edit, peeled + factor - 1);
        for &edge in &self.the_loop.back_edges {
            surgery::redirect(
                edit,
                surgery::edge_at(edit.func(), edge),
                twins[peeled as usize].of(self.the_loop.header),
            );
        }
        self.bind(edit, &twins);
    }

    /// With `ahead` the distance of `factor - 1` trips, the fast loop goes on while the count is short of
    /// `bound - ahead`. It is entered only if that subtraction does not wrap.
    pub fn with_rest(&self, edit: &mut Rewrite, factor: u32) {
        let (Counter { basic, offset, stride, bound_at, .. }, header) = (self.counter, self.the_loop.header);
        let (op, strictly) = approach(&self.counter).expect("the plan checked it");
        let (ty, bound) = (edit.func()[basic].ty, self.counter.bound(edit.func()));
        let ahead = Operand::from(Const::int(ty, stride * i64::from(factor - 1)));
        let entry = surgery::preheader(edit, self.nest, self.the_loop);

        let mut before = Arithmetic { edit, before: entry };
        // Closing an earlier loop may have made the bound a φ of this header.
        let (start, bound) = (before.on_entry(basic), before.on_entry(bound));
        let count = before.binary(Op::Add, start, Const::int(ty, offset.wrapping_sub(stride)).into());
        let reach = count.constant().map(|_| before.binary(Op::Add, count, ahead));
        let has_room =
            match reach.filter(|&reach| before.binary(strictly, count, reach) == Const::bool(true).into()) {
                Some(reach) => before.binary(op, reach, bound),
                None => {
                    let limit = before.binary(Op::Sub, bound, ahead);
                    let (is_short, is_exact) =
                        (before.binary(op, count, limit), before.binary(strictly, limit, bound));
                    before.binary(Op::And, is_short, is_exact)
                }
            };
        let slow = edit.func()[entry].edges[0].clone();

        let mut twins = self.chain(edit, factor - 1);
        let last = Twin::new(edit, self.nest.blocks(self.the_loop), Some(header));
        let into_last = twins[twins.len() - 1].edge(edit.func(), self.counter.onward()).0;
        surgery::redirect(edit, (into_last, 0), last.of(header));
        let fast = twins[0].of(header);
        let into_fast = surgery::funnel(edit, &[(entry, 0)], fast);
        let limit = Arithmetic { edit, before: into_fast }.binary(Op::Sub, bound, ahead);
        let InstData { edges, span, .. } = edit.func()[entry].clone();
        edit.replace(entry, InstData::new(Op::Br, [has_room], span).going([edges[0].clone(), slow]));

        // The last copy's own test is needed only once the fast loop has ended.
        let (branch, onward) = last.edge(edit.func(), self.counter.onward());
        let InstData { args, edges, span, .. } = edit.func()[branch].clone();
        let test = edit
            .func()
            .defining_inst(args[0].value().expect("it is a test's result"))
            .expect("it is a test's result");
        let (latch, rest) =
            (last.of(self.counter.exit.from), surgery::block_named_after(edit, "rest", header, Some(header)));
        edit.move_to(branch, rest, None);
        surgery::redirect(edit, (branch, onward), header);
        let again = Edge { to: fast, args: edges[onward as usize].args.clone() };
        let round = edit.insert(
            latch,
            None,
            InstData::new(Op::Br, args.clone(), span).going([again, Edge::bare(rest)]),
        );
        let tested = edit.func()[test].args[1 - bound_at];
        let is_short = edit.compute_before(round, op, [tested, limit], Type::BOOL);
        edit.set_operand(round, Slot::arg(0), is_short);
        if edit.func()[edit.func()[test].results[0]].reads == 1 {
            edit.move_to(test, rest, Some(branch));
        }
        twins.push(last);
        self.bind(edit, &twins);
    }
}
