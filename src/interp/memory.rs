//! Bril's strict memory: regions of cells, where every access is checked.
//!
//! A pointer is one word: a generation (8 bits), a place in the region table (24) and a signed offset (32).
//! A place is reused under the next generation, so a stale pointer never finds new memory.

use super::{Trap, Trapped};
use crate::ir::Span;
use crate::words::count;

/// The place of a pointer whose offset does not fit. Its low half is then an index into `far`.
const FAR: usize = 0xff_ffff;
/// A pointer to nothing.
pub const NOWHERE: u64 = (FAR as u64 - 1) << 32;
/// What a region costs against the heap limit, besides its cells.
const OVERHEAD: usize = 8;

#[derive(Default)]
struct Region {
    generation: u8,
    on_stack: bool,
    /// 0 once it is freed.
    size: u32,
    /// The cells, then a bit for each that says whether it was written.
    words: Box<[u64]>,
    origin: Span,
}

#[derive(Default)]
pub struct Memory {
    regions: Vec<Region>,
    free_places: Vec<u32>,
    /// The upper half of the pointer, and its offset.
    far: Vec<(u32, i64)>,
    used: usize,
    limit: usize,
}

fn pointer(region: u32, offset: i32) -> u64 {
    u64::from(region) << 32 | u64::from(offset as u32)
}

fn place(pointer: u64) -> usize {
    (pointer >> 32) as usize & FAR
}

impl Memory {
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    fn reserve(&mut self, words: u64) -> Trapped<()> {
        if words > (self.limit - self.used) as u64 || self.regions.len() == FAR - 1 {
            return Err(Trap::limit("heap", self.limit >> 17));
        }
        self.used += words as usize;
        Ok(())
    }

    pub fn allocate(&mut self, size: i64, on_stack: bool, origin: Span) -> Trapped<u64> {
        if size <= 0 {
            return Err(Trap::fault(format!("cannot allocate {size} cells")));
        }
        self.reserve(size as u64 + OVERHEAD as u64)?;
        let place = self.free_places.pop().unwrap_or_else(|| {
            self.regions.push(Region::default());
            self.regions.len() as u32 - 1
        });
        let (region, size) = (&mut self.regions[place as usize], size as usize);
        let words = vec![0; size + size.div_ceil(64)].into();
        *region = Region { generation: region.generation, on_stack, size: size as u32, words, origin };
        Ok(pointer(u32::from(region.generation) << 24 | place, 0))
    }

    #[inline]
    pub fn offset(&mut self, from: u64, by: i64) -> Trapped<u64> {
        match i32::try_from(i64::from(from as i32).wrapping_add(by)) {
            Ok(offset) if place(from) != FAR => Ok(pointer((from >> 32) as u32, offset)),
            _ => self.offset_far(from, by),
        }
    }

    #[cold]
    fn offset_far(&mut self, from: u64, by: i64) -> Trapped<u64> {
        let (region, offset) = self.split(from);
        let offset = offset.wrapping_add(by);
        if let Ok(near) = i32::try_from(offset) {
            return Ok(pointer(region, near));
        }
        self.reserve(2)?;
        self.far.push((region, offset));
        Ok(pointer(FAR as u32, self.far.len() as i32 - 1))
    }

    fn split(&self, pointer: u64) -> (u32, i64) {
        match place(pointer) {
            FAR => self.far[pointer as u32 as usize],
            _ => ((pointer >> 32) as u32, (pointer as i32).into()),
        }
    }

    /// The words of the pointer's region, its cell, and the word and mask of that cell's written bit.
    #[inline]
    fn cell(&mut self, pointer: u64) -> Option<(&mut [u64], usize, usize, u64)> {
        let region = self.regions.get_mut(place(pointer))?;
        let (cell, size) = (pointer as u32 as usize, region.size as usize);
        let valid = region.generation == (pointer >> 56) as u8 && cell < size;
        valid.then(|| (&mut *region.words, cell, size + cell / 64, 1 << (cell % 64)))
    }

    #[inline]
    pub fn load(&mut self, pointer: u64) -> Trapped<u64> {
        match self.cell(pointer) {
            Some((words, cell, flags, mask)) if words[flags] & mask != 0 => Ok(words[cell]),
            Some((_, cell, ..)) => {
                Err(Trap::fault(format!("this loads cell {cell}, which was never written")))
            }
            None => Err(self.bad_access(pointer)),
        }
    }

    #[inline]
    pub fn store(&mut self, pointer: u64, bits: u64) -> Trapped<()> {
        let Some((words, cell, flags, mask)) = self.cell(pointer) else {
            return Err(self.bad_access(pointer));
        };
        words[cell] = bits;
        words[flags] |= mask;
        Ok(())
    }

    fn live_region(&self, pointer: u64) -> Option<&Region> {
        let (id, _) = self.split(pointer);
        let region = self.regions.get(id as usize & FAR)?;
        (region.size > 0 && region.generation == (id >> 24) as u8).then_some(region)
    }

    #[cold]
    fn bad_access(&self, pointer: u64) -> Box<Trap> {
        Trap::fault(match self.live_region(pointer) {
            None => "this pointer's memory was freed, or was a slot of a call that has returned".into(),
            Some(region) => {
                format!(
                    "offset {} is outside this allocation of {}",
                    self.split(pointer).1,
                    count(region.size as usize, "cell")
                )
            }
        })
    }

    pub fn free(&mut self, pointer: u64) -> Trapped<()> {
        match (self.live_region(pointer), self.split(pointer).1) {
            (None, _) => Err(Trap::fault("this memory was already freed")),
            (Some(region), _) if region.on_stack => Err(Trap::fault("a stack slot cannot be freed")),
            (_, 0) => {
                self.release(pointer);
                Ok(())
            }
            (_, offset) => {
                Err(Trap::fault(format!("`free` needs the start of an allocation, not offset {offset}")))
            }
        }
    }

    /// For a pointer that is known to be the start of a live region.
    pub fn release(&mut self, pointer: u64) {
        let region = &mut self.regions[place(pointer)];
        self.used -= region.size as usize + OVERHEAD;
        // A place that has used up its generations is retired.
        let next = region.generation.checked_add(1);
        *region = Region { generation: next.unwrap_or(u8::MAX), ..Region::default() };
        self.free_places.extend(next.map(|_| place(pointer) as u32));
    }

    /// Where each region that is still live was allocated.
    pub fn leaks(&self) -> impl Iterator<Item = Span> {
        self.regions.iter().filter(|region| region.size > 0 && !region.on_stack).map(|region| region.origin)
    }
}
