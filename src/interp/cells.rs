//! Cells and references, in the collected heap. None of this is counted as the program's allocations.
//!
//! A cell's content is a tree of nodes, one for each place that was ever named in it, and a reference is a
//! node. A write only marks the nodes above it as stale. The objects there are copied when someone reads
//! them, so other holders never see a change, and a walk that writes down a list takes linear time.

use super::heap::{Heap, Kind, Shape, Shapes};
use super::{Cause, Trap, Trapped};
use crate::ir::{Member, Type};

// The fields of a node. A cell is a node too, whose only child is its content.
const VALUE: usize = 0;
const PARENT: usize = 1;
const CHILD: usize = 2;
const SIBLING: usize = 3;
const STATE: usize = 4;
/// The tag of the constructor that it is a field of, if any, and its index there.
const TAG: usize = 5;
const INDEX: usize = 6;
/// A stack slot, which ends with the cell's frame and counts how often the var was `dead`.
const SLOT: usize = 7;
/// That count when the node was made.
const LIFE: usize = 8;

// The states of a node.
const FRESH: u64 = 0;
const STALE: u64 = 1;
const UNSET: u64 = 2;
const MOVED: u64 = 3;
/// The value that it was a field of has gone.
const ORPHAN: u64 = 4;

/// The first two shapes of a heap: nodes that hold a scalar, and an object.
pub fn node_shapes() -> Shapes {
    let shape = |holds_object: bool| {
        let is_reference =
            |field| matches!(field, PARENT | CHILD | SIBLING) || (field == VALUE && holds_object);
        let fields = (0..=LIFE).map(|field| (Type::I64, is_reference(field))).collect();
        Shape { kind: Kind::Reference, fields, has_identity: true }
    };
    [false, true].into_iter().map(shape).collect()
}

/// Allocating here never collects, so the caller does that first.
impl Heap {
    fn get(&self, node: u64, field: usize) -> u64 {
        self.fields(node)[field]
    }

    fn children(&self, node: u64) -> impl Iterator<Item = u64> {
        let some = |child: u64| (child != 0).then_some(child);
        std::iter::successors(some(self.get(node, CHILD)), move |&child| some(self.get(child, SIBLING)))
    }

    pub fn new_cell(&mut self, slot: u64) -> u64 {
        self.allocate(0, 1, [0, 0, 0, 0, FRESH, 0, 0, slot, 0])
    }

    /// Gives the cell an empty content, which no reference leads to.
    pub fn start_life(&mut self, cell: u64, life: u64, holds_object: bool) {
        let slot = self.get(cell, SLOT);
        *self.field(cell, CHILD) =
            self.allocate(holds_object.into(), 1, [0, 0, 0, 0, UNSET, 0, 0, slot, life]);
    }

    pub fn content(&self, cell: u64) -> u64 {
        self.get(cell, CHILD)
    }

    /// Its slot, and what that holds as long as the node is alive.
    pub fn life_of(&self, node: u64) -> (u64, u64) {
        (self.get(node, SLOT), self.get(node, LIFE))
    }

    /// The node's value, whose fields may be outdated.
    pub fn outline(&self, node: u64) -> Trapped<u64> {
        match self.get(node, STATE) {
            FRESH | STALE => Ok(self.get(node, VALUE)),
            UNSET => Err(Trap::fault("this reads a place that has no value yet")),
            MOVED => Err(moved()),
            _ => Err(orphaned()),
        }
    }

    /// The node's value must have that field.
    pub fn child(&mut self, node: u64, member: Member) -> Trapped<u64> {
        let (tag, index) = (member.ctor().map_or(0, |ctor| ctor.tag()), member.index() as u64);
        let is_it = |&child: &u64| (self.get(child, TAG), self.get(child, INDEX)) == (tag, index);
        if let Some(known) = self.children(node).find(is_it) {
            return Ok(known);
        }
        let object = self.get(node, VALUE);
        self.check_copyable(object)?;
        let (value, holds_object) =
            (self.get(object, member.index()), self.shape(object).fields[member.index()].1);
        let ((slot, life), sibling) = (self.life_of(node), self.get(node, CHILD));
        let child =
            self.allocate(holds_object.into(), 1, [value, node, 0, sibling, FRESH, tag, index, slot, life]);
        *self.field(node, CHILD) = child;
        Ok(child)
    }

    fn check_copyable(&self, object: u64) -> Trapped<()> {
        let message = "a place cannot lead into an object that has a `mut` field; use `field` and `setfield`";
        if self.shape(object).has_identity {
            Err(Box::new(Trap(Cause::Missing, message.into())))
        } else {
            Ok(())
        }
    }

    /// The node's whole value. Also counts the nodes visited.
    pub fn read(&mut self, node: u64, work: &mut u64) -> Trapped<u64> {
        let value = self.peek(node, work)?;
        if self.get(node, STATE) == STALE { Err(moved()) } else { Ok(value) }
    }

    /// The same, but a part that was moved out is still seen. The nodes above such a hole stay stale.
    pub fn peek(&mut self, node: u64, work: &mut u64) -> Trapped<u64> {
        let (mut stale, mut next) = (Vec::new(), 0);
        stale.extend((self.get(node, STATE) == STALE).then_some(node));
        while let Some(&parent) = stale.get(next) {
            stale.extend(self.children(parent).filter(|&child| self.get(child, STATE) == STALE));
            next += 1;
        }
        *work += stale.len() as u64;
        for &parent in stale.iter().rev() {
            let copy = self.duplicate(self.get(parent, VALUE));
            let present = self.children(parent).filter(|&child| self.get(child, STATE) != ORPHAN);
            let mut state = FRESH;
            for child in present.collect::<Vec<_>>() {
                *self.field(copy, self.get(child, INDEX) as usize) = self.get(child, VALUE);
                state = if self.get(child, STATE) == FRESH { state } else { STALE };
            }
            (*self.field(parent, VALUE), *self.field(parent, STATE)) = (copy, state);
        }
        self.outline(node)
    }

    /// Without a value, it leaves a hole. References into the old value then lead into the new one.
    pub fn write(&mut self, node: u64, value: Option<u64>, work: &mut u64) -> Trapped<()> {
        if self.get(node, STATE) == ORPHAN {
            return Err(orphaned());
        }
        let mut above = self.get(node, PARENT);
        while above != 0 && self.get(above, STATE) == FRESH {
            *self.field(above, STATE) = STALE;
            above = self.get(above, PARENT);
        }
        let mut pending = smallvec::SmallVec::<_, 1>::from([(node, value)]);
        while let Some((next, value)) = pending.pop() {
            let hole = if next == node { (self.get(node, VALUE), MOVED) } else { (0, ORPHAN) };
            (*self.field(next, VALUE), *self.field(next, STATE)) = value.map_or(hole, |value| (value, FRESH));
            for child in self.children(next) {
                let has_field = |&object: &u64| [0, self.tag(object)].contains(&self.get(child, TAG));
                let field =
                    value.filter(has_field).map(|object| self.get(object, self.get(child, INDEX) as usize));
                pending
                    .extend((field.is_some() || self.get(child, STATE) != ORPHAN).then_some((child, field)));
                *work += 1;
            }
        }
        Ok(())
    }
}

fn moved() -> Box<Trap> {
    Trap::fault("this reads a place whose value was moved out")
}

fn orphaned() -> Box<Trap> {
    Trap::fault("this reference leads into a value that was moved out, or that has another constructor now")
}
