//! Byte memory: regions with numeric addresses, where every access is checked.
//!
//! An address is a generation (10 bits), a place in the region table (23) and an offset (30). A place is
//! reused under the next generation, so no address is ever given out twice. Place 0 is null's, and the
//! module's items come next, so the compiler knows their addresses.

use cranelift_entity::EntityRef;

use super::{Cause, Trap, Trapped};
use crate::ir::*;
use crate::words::count;

const OFFSET_BITS: u32 = 30;
const PLACES: usize = 1 << 23;
const GENERATIONS: u16 = 1 << 10;
/// The offset of a region's first byte. An address a little before it still names the region.
const START: u64 = 1 << 16;
const LARGEST: u64 = (1 << OFFSET_BITS) - 2 * START;
/// What a region costs against the heap limit, besides its bytes.
const OVERHEAD: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Nobody,
    Item(Func),
    Stack,
    /// The extra arguments of a variadic call.
    Arguments,
    Heap,
    /// One that the run was given, by its index.
    Buffer(u32),
    Library,
}

struct Region {
    generation: u16,
    owner: Owner,
    writable: bool,
    bytes: Vec<u8>,
}

pub struct Bytes<'m> {
    module: &'m Module,
    regions: Vec<Region>,
    free_places: Vec<u32>,
    used: usize,
    limit: usize,
}

pub fn address_of(item: Func, offset: i64) -> u64 {
    address(0, item.index() + 1).wrapping_add_signed(offset)
}

/// The bits of a literal or an address.
pub fn fixed_bits(operand: Operand) -> Option<u64> {
    match operand {
        Operand::Const(constant) => Some(constant.bits),
        Operand::Address(item, offset) => Some(address_of(item, offset)),
        _ => None,
    }
}

pub fn first_bytes(contents: &Static) -> Vec<u8> {
    let (mut bytes, mut at) = (vec![0; contents.size() as usize], 0);
    for piece in &contents.pieces {
        let span = &mut bytes[at..][..piece.size() as usize];
        match piece {
            Piece::Text(text) => span.copy_from_slice(text),
            Piece::List(ty, items) => {
                let values = items.iter().filter_map(|&item| fixed_bits(item));
                for (cell, bits) in span.chunks_mut(ty.size() as usize).zip(values) {
                    cell.copy_from_slice(&Const { ty: *ty, bits }.to_bytes()[..cell.len()]);
                }
            }
            _ => {}
        }
        at += span.len();
    }
    bytes
}

fn address(generation: u16, place: usize) -> u64 {
    (u64::from(generation) * PLACES as u64 + place as u64) << OFFSET_BITS | START
}

fn place(address: u64) -> usize {
    (address >> OFFSET_BITS) as usize % PLACES
}

fn generation(address: u64) -> u64 {
    (address >> OFFSET_BITS) / PLACES as u64
}

pub fn offset(address: u64) -> isize {
    (address % (1 << OFFSET_BITS)) as isize - START as isize
}

impl<'m> Bytes<'m> {
    pub fn new(module: &'m Module, limit: usize) -> Self {
        let owners = [Owner::Nobody].into_iter().chain(module.functions.keys().map(Owner::Item));
        let regions = owners.map(|owner| Region { generation: 0, owner, writable: false, bytes: Vec::new() });
        Self { module, regions: regions.collect(), free_places: Vec::new(), used: 0, limit }
    }

    /// A static with unknown bytes stays empty, so that every access to it stops.
    pub fn fill_static(&mut self, item: Func, contents: &Static) -> Trapped<()> {
        if contents.pieces.iter().any(|piece| matches!(piece, Piece::Opaque(_))) {
            return Ok(());
        }
        self.reserve(contents.size())?;
        let region = &mut self.regions[item.index() + 1];
        (region.bytes, region.writable) = (first_bytes(contents), contents.mutable);
        Ok(())
    }

    fn reserve(&mut self, size: u64) -> Trapped<()> {
        if size > LARGEST || size as usize + OVERHEAD > self.limit - self.used || self.regions.len() == PLACES
        {
            return Err(Trap::limit("heap", self.limit >> 20));
        }
        self.used += size as usize + OVERHEAD;
        Ok(())
    }

    pub fn allocate(&mut self, size: u64, owner: Owner) -> Trapped<u64> {
        self.reserve(size)?;
        let place = self.free_places.pop().map_or(self.regions.len(), |place| place as usize);
        if place == self.regions.len() {
            self.regions.push(Region { generation: 0, owner, writable: true, bytes: Vec::new() });
        }
        let region = &mut self.regions[place];
        region.owner = owner;
        region.bytes.resize(size as usize, 0);
        Ok(address(region.generation, place))
    }

    pub fn allocate_with(&mut self, bytes: &[u8], owner: Owner) -> Trapped<u64> {
        let address = self.allocate(bytes.len() as u64, owner)?;
        self.regions[place(address)].bytes.copy_from_slice(bytes);
        Ok(address)
    }

    /// For the start of a live region.
    pub fn release(&mut self, address: u64) {
        let region = &mut self.regions[place(address)];
        self.used -= region.bytes.len() + OVERHEAD;
        (region.owner, region.generation) = (Owner::Nobody, region.generation + 1);
        let retired = region.generation == GENERATIONS;
        // A small buffer is kept, as the next `alloca` will want it.
        region.bytes.clear();
        if retired || region.bytes.capacity() > OVERHEAD {
            region.bytes = Vec::new();
        }
        self.free_places.extend((!retired).then_some(place(address) as u32));
    }

    #[inline(always)]
    fn region(&self, address: u64) -> Option<&Region> {
        self.regions.get(place(address)).filter(|region| u64::from(region.generation) == generation(address))
    }

    pub fn owner(&self, address: u64) -> Owner {
        self.region(address).map_or(Owner::Nobody, |region| region.owner)
    }

    /// Whether the number points into a region or just past one, or looks as if it once did.
    pub fn is_address(&self, number: u64) -> bool {
        match self.owner(number) {
            Owner::Nobody => self.has_ended(number) && (0..START as isize).contains(&offset(number)),
            _ => self.rest(number).is_some(),
        }
    }

    fn has_ended(&self, address: u64) -> bool {
        self.regions.get(place(address)).is_some_and(|now| generation(address) < now.generation.into())
    }

    /// From the address to the end of its region.
    pub fn words(&self, address: u64) -> impl Iterator<Item = u64> {
        self.rest(address).unwrap_or_default().as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))
    }

    /// From the address to the end of its region.
    #[inline(always)]
    pub fn rest(&self, address: u64) -> Option<&[u8]> {
        self.region(address)?.bytes.get(offset(address) as usize..)
    }

    #[inline(always)]
    pub fn read(&self, address: u64, size: u64) -> Trapped<&[u8]> {
        let found = self.rest(address).and_then(|rest| rest.get(..size.try_into().ok()?));
        found.or((size == 0).then_some(&[])).ok_or_else(|| self.bad_access("reads", address, size))
    }

    #[inline(always)]
    pub fn write(&mut self, address: u64, size: u64) -> Trapped<&mut [u8]> {
        let fits = self.rest(address).is_some_and(|rest| size <= rest.len() as u64);
        match fits && self.regions[place(address)].writable {
            true => Ok(&mut self.regions[place(address)].bytes[offset(address) as usize..][..size as usize]),
            false if size == 0 => Ok(&mut []),
            false => Err(self.bad_access("writes", address, size)),
        }
    }

    #[inline(always)]
    pub fn load_inline(&self, ty: Type, address: u64) -> Trapped<u64> {
        Ok(Const::from_bytes(ty, self.read(address, ty.size())?).bits)
    }

    #[inline(always)]
    pub fn store_inline(&mut self, ty: Type, address: u64, bits: u64) -> Trapped<()> {
        self.write(address, ty.size())?.copy_from_slice(&Const { ty, bits }.to_bytes()[..ty.size() as usize]);
        Ok(())
    }

    #[inline(never)]
    pub fn load(&self, ty: Type, address: u64) -> Trapped<u64> {
        self.load_inline(ty, address)
    }

    #[inline(never)]
    pub fn store(&mut self, ty: Type, address: u64, bits: u64) -> Trapped<()> {
        self.store_inline(ty, address, bits)
    }

    #[cold]
    pub fn bad_access(&self, verb: &str, address: u64, size: u64) -> Box<Trap> {
        let access = format!("this {verb} {}", count(size as usize, "byte"));
        let at = offset(address);
        let Some(region) = self.region(address).filter(|region| region.owner != Owner::Nobody) else {
            return Trap::fault(match address {
                _ if address < START => format!("{access} through a null pointer"),
                _ if self.has_ended(address) => {
                    format!("{access} of memory that was freed, or whose function has returned")
                }
                _ => format!("{access} at {address:#x}, where there is no memory"),
            });
        };
        let what = match region.owner {
            Owner::Item(item) => {
                let (name, item) = (self.module.func_name(item), &self.module[item]);
                let size = item.contents.as_ref().map(|contents| contents.size());
                if item.role != Role::Static {
                    return Trap::fault(format!("{access} of the function `{name}`"));
                } else if region.bytes.is_empty() && size != Some(0) {
                    return Box::new(Trap(
                        Cause::Missing,
                        format!("the bytes of `{name}` are not known here"),
                    ));
                }
                format!("`{name}`")
            }
            Owner::Stack => "a stack variable".into(),
            Owner::Arguments => {
                return Trap::fault(format!("this {verb} more arguments than the call passed"));
            }
            Owner::Heap => "a heap block".into(),
            Owner::Buffer(_) => "an argument's buffer".into(),
            _ => "the library's memory".into(),
        };
        Trap::fault(match self.rest(address) {
            Some(rest) if size <= rest.len() as u64 => format!("{access} to {what}, which is constant"),
            _ => {
                format!("{access} at offset {at} of {what}, which has {}", count(region.bytes.len(), "byte"))
            }
        })
    }
}
