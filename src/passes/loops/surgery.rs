//! The edits that loop passes share: giving a loop one way in, closing a region, and copying blocks.
//!
//! They read one [`Nest`], taken before the pass began. That is safe if loops are changed in its order, since
//! a change then never reaches the blocks that a later header dominates.

use rustc_hash::FxHashMap;

use crate::analysis::{Incoming, Loop, Nest};
use crate::facts;
use crate::ir::*;
use crate::trace::{Fact, Reason, Rewrite, Rule};

/// An edge, as its terminator and its place there.
pub type EdgeAt = (Inst, u32);

pub const HAS_TRY: Rule =
    Rule::remark("has-try", "the results of {call} exist on one edge only, so it cannot be copied");
pub const TOO_LARGE: Rule = Rule::remark("too-large", "that would take {size}, and the limit is {limit}");

/// How many instructions the blocks have, and why they cannot be copied if they cannot.
pub fn measure(func: &Function, blocks: &[Block]) -> (u32, Vec<Reason>) {
    let size =
        blocks.iter().flat_map(|&block| func.insts(block)).filter(|&inst| !func[inst].op.is_jump()).count();
    let call = blocks.iter().map(|&block| func.terminator(block)).find(|&last| func[last].op.is_try());
    (size as u32, call.map(|call| Reason::new(&HAS_TRY, facts![call])).into_iter().collect())
}

pub fn over_limit(size: u64, limit: u32) -> Option<Reason> {
    let count = Fact::Count(size.try_into().unwrap_or(u32::MAX), &"instruction");
    (size > limit.into()).then(|| Reason::new(&TOO_LARGE, facts![count, limit as usize]))
}

/// The edges into the loop, as they are now.
pub fn entries(edit: &Rewrite, nest: &Nest, the_loop: &Loop) -> Vec<EdgeAt> {
    let is_outside =
        |edge: &EdgeAt| edit.func().block_of(edge.0).is_some_and(|from| !nest.contains(the_loop, from));
    edit.edges_into(the_loop.header).filter(is_outside).collect()
}

pub fn edge_at(func: &Function, edge: Incoming) -> EdgeAt {
    (func.terminator(edge.from), edge.edge)
}

pub fn listed(func: &Function, edges: &[EdgeAt]) -> Fact {
    let fact =
        |&(inst, index): &EdgeAt| Some(Fact::Edge(func.block_of(inst)?, func[inst].edges[index as usize].to));
    Fact::list(edges.iter().filter_map(fact))
}

pub fn redirect(edit: &mut Rewrite, (inst, index): EdgeAt, to: Block) {
    let args = edit.func()[inst].edges[index as usize].args.clone();
    edit.set_edge(inst, index, Edge { to, args });
    if edit.func()[inst].op == Op::Jump {
        edit.update(inst, |jump| jump.op = Op::Fall);
    }
}

/// Turns a branch into a jump along one of its edges.
pub fn decide(edit: &mut Rewrite, branch: Inst, edge: u32) {
    let data = &edit.func()[branch];
    edit.replace(branch, InstData::new(Op::Fall, [], data.span).going([data.edges[edge as usize].clone()]));
}

/// The jump that is the only way into the loop. It gets a new block if there is none.
pub fn preheader(edit: &mut Rewrite, nest: &Nest, the_loop: &Loop) -> Inst {
    match entries(edit, nest, the_loop)[..] {
        [(jump, _)] if edit.func()[jump].op.is_jump() => jump,
        ref edges => funnel(edit, edges, the_loop.header),
    }
}

/// Sends edges with one target through a new block just before it, and returns that block's jump.
pub fn funnel(edit: &mut Rewrite, edges: &[EdgeAt], target: Block) -> Inst {
    let BlockData { span, params, .. } = edit.func()[target].clone();
    let block = block_named_after(edit, "pre", target, Some(target));
    let args: Vec<Operand> = if let [(inst, index)] = *edges {
        let args = edit.func()[inst].edges[index as usize].args.clone();
        edit.set_edge(inst, index, Edge::bare(block));
        args
    } else {
        let own = params.iter().map(|&param| add_param_like(edit, block, param).into()).collect();
        edges.iter().for_each(|&edge| redirect(edit, edge, block));
        own
    };
    edit.insert(block, None, InstData::new(Op::Fall, [], span).going([Edge { to: target, args }]))
}

pub fn block_named_after(edit: &mut Rewrite, prefix: &str, like: Block, before: Option<Block>) -> Block {
    let (prefix, BlockData { name, span, .. }) = (edit.name(prefix), edit.func()[like].clone());
    let name = edit.joined_name(prefix, name);
    edit.add_block(name, span, before)
}

/// The next version of a value, which nothing defines yet.
pub fn version_of(edit: &mut Rewrite, value: Value) -> Value {
    let original = edit.func()[value].clone();
    edit.new_value(&original, original.ty)
}

/// Edges that are there already pass `like` for it.
pub fn add_param_like(edit: &mut Rewrite, block: Block, like: Value) -> Value {
    let param = version_of(edit, like);
    edit.add_param(block, param, like.into());
    param
}

/// Where a block has one way in, its parameters are just what that edge passes.
pub fn bind_params(edit: &mut Rewrite, block: Block) {
    let [(inst, edge)] = edit.edges_into(block).collect::<Vec<_>>()[..] else { return };
    for (index, param) in edit.func()[block].params.clone().into_iter().enumerate().rev() {
        let arg = edit.func()[inst].edges[edge as usize].args[index];
        if edit.func().var_in(arg).is_none() {
            edit.remove_param(param);
            edit.replace_uses(param, arg);
        }
    }
}

fn values_defined_in(func: &Function, blocks: &[Block]) -> Vec<Value> {
    let in_block = |&block: &Block| {
        func[block].params.iter().chain(func.insts(block).flat_map(|inst| &func[inst].results))
    };
    blocks.iter().flat_map(in_block).copied().filter(|&value| !func.is_var(value)).collect()
}

/// Makes the region's values leave it only as the arguments of edges, so that a copy of the region can pass its
/// own. The region is a loop or one block. A φ is needed only in the blocks outside it whose immediate dominator
/// is inside: every other use lies below one of those in the dominator tree.
pub fn close(edit: &mut Rewrite, nest: &Nest, region: &[Block]) {
    let first = nest.place(region[0]).expect("a region is reachable");
    let is_outside =
        |block| nest.place(block).is_some_and(|at| !(first..first + region.len() as u32).contains(&at));
    let mut joins = Vec::new();
    for &block in region {
        let mut below = &nest.dominators.subtree(block)[1..];
        while let Some(&child) = below.first() {
            joins.extend(is_outside(child).then_some(child));
            below = &below[nest.dominators.subtree(child).len()..];
        }
    }
    joins.sort_unstable_by_key(|&join| nest.preorder_number(join));
    let join_above = |block| {
        joins[joins.partition_point(|&join| nest.preorder_number(join) <= nest.preorder_number(block)) - 1]
    };

    for value in values_defined_in(edit.func(), region) {
        let mut phis: FxHashMap<Block, Value> = FxHashMap::default();
        let mut uses: Vec<(Inst, Slot)> = edit.uses_of(value).collect();
        while let Some((user, slot)) = uses.pop() {
            let Some(join) = edit.func().block_of(user).filter(|&block| is_outside(block)).map(join_above)
            else {
                continue;
            };
            let phi = *phis.entry(join).or_insert_with(|| {
                let index = edit.func()[join].params.len();
                uses.extend(
                    edit.edges_into(join).map(|(inst, edge)| (inst, Slot::on_edge(edge as usize, index))),
                );
                add_param_like(edit, join, value)
            });
            edit.set_operand(user, slot, phi.into());
        }
    }
}

/// Sends some of the edges into a block to a copy of it, which it returns. The block must be closed.
pub fn copy_for(edit: &mut Rewrite, block: Block, edges: &[EdgeAt]) -> Block {
    let copy = Twin::new(edit, &[block], Some(block)).of(block);
    edges.iter().for_each(|&edge| redirect(edit, edge, copy));
    copy
}

/// A copy of some blocks. Its edges stay within it where the originals' stay among themselves.
pub struct Twin {
    blocks: FxHashMap<Block, Block>,
}

impl Twin {
    /// The copies keep the order of `blocks`, and lie before another block or last.
    pub fn new(edit: &mut Rewrite, blocks: &[Block], before: Option<Block>) -> Self {
        let defined = values_defined_in(edit.func(), blocks).into_iter();
        let values: FxHashMap<Value, Value> = defined.map(|value| (value, version_of(edit, value))).collect();
        let own = |value: Value| values.get(&value).copied().unwrap_or(value);
        let rename = |args: &mut [Operand]| {
            args.iter_mut().for_each(|arg| *arg = arg.value().map_or(*arg, |value| own(value).into()));
        };
        let mut twin = Self { blocks: FxHashMap::default() };
        for &block in blocks {
            let BlockData { name, span, params, .. } = edit.func()[block].clone();
            let copy = edit.add_block(name, span, before);
            params.into_iter().for_each(|param| edit.add_param(copy, own(param), param.into()));
            twin.blocks.insert(block, copy);
        }
        for &block in blocks {
            for inst in edit.func().insts(block).collect::<Vec<_>>() {
                let mut data = edit.func()[inst].clone();
                rename(&mut data.args);
                data.results.iter_mut().for_each(|result| *result = own(*result));
                for edge in &mut data.edges {
                    edge.to = twin.of(edge.to);
                    rename(&mut edge.args);
                }
                edit.insert(twin.of(block), None, data);
            }
        }
        twin
    }

    /// The block itself, if it was not copied.
    pub fn of(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }

    pub fn edge(&self, func: &Function, edge: Incoming) -> EdgeAt {
        edge_at(func, Incoming { from: self.of(edge.from), ..edge })
    }
}
