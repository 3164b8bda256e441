//! The heap of objects, with a copying collector (Cheney's), which needs no recursion.
//!
//! A reference is twice the index of the object's header, so it is even. Odd words are constructors without
//! fields, and 0 is a register that was never set, or a cleared weak reference.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::cells::node_shapes;
use super::{Trap, Trapped};
use crate::ir::{Ctor, Func, Type};
use crate::words::count;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Tuple,
    Ctor(Ctor),
    Array,
    Vector,
    Weak,
    /// A cell, or a place in one.
    Reference,
    Closure(Func),
    /// A handler's closure for this effect.
    Clause(Func),
    /// A continuation of direct code, and one of converted code.
    Segment,
    Fibers,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Shape {
    pub kind: Kind,
    /// Of the object, or of each element. With each type, whether it is a reference.
    pub fields: Vec<(Type, bool)>,
    pub has_identity: bool,
}

pub type Shapes = IndexSet<Shape, FxBuildHasher>;

/// A header holds the shape and the number of elements, or this bit and the object's new place.
const MOVED: u64 = 1 << 63;
const SMALLEST_HEAP: usize = 1 << 16;

pub struct Heap {
    pub shapes: Shapes,
    words: Vec<u64>,
    collect_at: usize,
    limit: usize,
}

fn is_reference(word: u64) -> bool {
    word & 1 == 0 && word != 0
}

fn start(object: u64) -> usize {
    (object >> 1) as usize
}

impl Heap {
    pub fn new(limit: usize) -> Self {
        Self { shapes: node_shapes(), words: vec![0], collect_at: SMALLEST_HEAP.min(limit), limit }
    }

    pub fn size(&self) -> usize {
        self.words.len()
    }

    pub fn has_room(&self, words: u64) -> bool {
        words <= self.collect_at.saturating_sub(self.words.len()) as u64
    }

    /// There must be room, and `fields` must fit the shape.
    pub fn allocate(&mut self, shape: u32, length: usize, fields: impl IntoIterator<Item = u64>) -> u64 {
        let object = (self.words.len() as u64) << 1;
        self.words.push(u64::from(shape) << 32 | length as u64);
        self.words.extend(fields);
        object
    }

    /// A new object of this shape, with the fields of another.
    pub fn copy(&mut self, shape: u32, of: u64) -> u64 {
        let (object, fields) = (self.allocate(shape, self.length(of), []), self.fields(of).len());
        self.words.extend_from_within(start(of) + 1..=start(of) + fields);
        object
    }

    pub fn duplicate(&mut self, object: u64) -> u64 {
        self.copy((self.words[start(object)] >> 32) as u32, object)
    }

    pub fn shape(&self, object: u64) -> &Shape {
        &self.shapes[(self.words[start(object)] >> 32) as usize]
    }

    pub fn length(&self, object: u64) -> usize {
        self.words[start(object)] as u32 as usize
    }

    pub fn fields(&self, object: u64) -> &[u64] {
        &self.words[start(object) + 1..][..self.length(object) * self.shape(object).fields.len()]
    }

    pub fn field(&mut self, object: u64, index: usize) -> &mut u64 {
        &mut self.words[start(object) + 1 + index]
    }

    pub fn element(&mut self, sequence: u64, index: u64, width: u8, field: u8) -> Trapped<&mut u64> {
        let length = self.length(sequence);
        if index >= length as u64 {
            return Err(Trap::fault(format!(
                "index {} is outside a sequence of {}",
                index as i64,
                count(length, "element")
            )));
        }
        Ok(self.field(sequence, index as usize * usize::from(width) + usize::from(field)))
    }

    /// The tag of a datatype's value.
    pub fn tag(&self, value: u64) -> u64 {
        match is_reference(value).then(|| self.shape(value).kind) {
            Some(Kind::Ctor(ctor)) => ctor.tag(),
            _ => value,
        }
    }

    /// `None` once it is cleared.
    pub fn weak_target(&self, weak: u64) -> Option<u64> {
        Some(self.fields(weak)[0]).filter(|&target| target != 0 || !self.shape(weak).fields[0].1)
    }

    /// Structural equality, in which mutable objects equal only themselves. Also returns the work done.
    pub fn equal(&self, a: u64, b: u64) -> Trapped<(bool, u64)> {
        const BEFORE_REMEMBERING: u64 = 64;
        let (mut pending, mut seen, mut work) = (vec![(a, b)], FxHashSet::default(), 0);
        // Any difference outranks this, so that the answer does not depend on how the fields are laid out.
        let mut met_closures = false;
        while let Some((a, b)) = pending.pop() {
            if !is_reference(a) || !is_reference(b) || self.shape(a).has_identity {
                if a != b {
                    return Ok((false, work));
                }
                continue;
            }
            let (shape, ours, theirs) = (self.shape(a), self.fields(a), self.fields(b));
            if let Kind::Closure(_) | Kind::Clause(_) = shape.kind {
                met_closures = true;
                continue;
            }
            if shape.kind != self.shape(b).kind || ours.len() != theirs.len() {
                return Ok((false, work));
            }
            // Shared parts would otherwise be compared once for each path to them.
            if work > BEFORE_REMEMBERING && !seen.insert((a, b)) {
                continue;
            }
            work += ours.len() as u64;
            for ((&a, &b), &(ty, is_reference)) in ours.iter().zip(theirs).zip(shape.fields.iter().cycle()) {
                if is_reference {
                    pending.push((a, b));
                } else if if ty.is_float() { f64::from_bits(a) != f64::from_bits(b) } else { a != b } {
                    return Ok((false, work));
                }
            }
        }
        if met_closures {
            Err(Trap::fault("`equal` met closures, which cannot be compared"))
        } else {
            Ok((true, work))
        }
    }

    /// Keeps what `roots` reaches, and makes room for `wanted` more words. `roots` is given a function that
    /// updates one root, and says how many roots there are.
    pub fn collect(
        &mut self,
        wanted: u64,
        roots: impl FnOnce(&mut dyn FnMut(&mut u64)) -> usize,
    ) -> Trapped<()> {
        let mut old = std::mem::replace(&mut self.words, vec![0]);
        let (shapes, new) = (&self.shapes, &mut self.words);
        let size = |header: u64| (header as u32 as usize) * shapes[(header >> 32) as usize].fields.len();
        let mut keep = |word: u64, new: &mut Vec<u64>| {
            if !is_reference(word) {
                return word;
            }
            let header = old[start(word)];
            if header & MOVED == 0 {
                let moved = (new.len() as u64) << 1;
                new.extend_from_slice(&old[start(word)..=start(word) + size(header)]);
                old[start(word)] = MOVED | moved;
            }
            old[start(word)] & !MOVED
        };
        let root_count = roots(&mut |root| *root = keep(*root, new));
        let (mut scanned, mut weak_fields) = (1, Vec::new());
        while let Some(&header) = new.get(scanned) {
            let (shape, fields) = (&shapes[(header >> 32) as usize], scanned + 1..scanned + 1 + size(header));
            scanned = fields.end;
            for (place, _) in fields.zip(shape.fields.iter().cycle()).filter(|(_, field)| field.1) {
                match shape.kind {
                    Kind::Weak => weak_fields.push(place),
                    _ => new[place] = keep(new[place], new),
                }
            }
        }
        for place in weak_fields {
            if is_reference(new[place]) {
                let header = old[start(new[place])];
                new[place] = if header & MOVED == 0 { 0 } else { header & !MOVED };
            }
        }
        // A heap that is nearly all live would be collected again at once.
        let needed = (new.len() as u64).saturating_add(wanted);
        if needed > (self.limit - self.limit / 8) as u64 {
            return Err(Trap::limit("heap", self.limit >> 17));
        }
        self.collect_at = (2 * needed as usize + root_count).max(SMALLEST_HEAP).min(self.limit);
        Ok(())
    }
}
