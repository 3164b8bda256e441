//! The data layout: the size and alignment of each type, and where the fields of a struct lie.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::types::{Shape, Ty, TypeTable};
use crate::ir::NESTING_LIMIT;

/// For a text that names none. Compiler Explorer hides that line, and its default target is x86-64.
const X86_64: &str = "e-i64:64-i128:128-f80:128";

/// What LLVM assumes where a layout is silent.
const DEFAULTS: &str = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128";

/// In bytes.
#[derive(Clone)]
pub struct Layout {
    /// With the padding after it: the distance between two elements of an array.
    pub size: u64,
    align: u64,
    /// Where each field of a struct starts.
    fields: Option<Rc<[u64]>>,
}

#[derive(Default)]
pub struct DataLayout {
    pub big_endian: bool,
    pub pointer_size: u64,
    pointer_align: u64,
    /// By the letter of a kind of type and its bits. Later entries override earlier ones.
    aligns: Vec<(char, u64, u64)>,
    known: FxHashMap<Ty, Option<Layout>>,
}

impl DataLayout {
    pub fn new(text: Option<&str>) -> Self {
        let mut layout = Self::default();
        for entry in DEFAULTS.split('-').chain(text.unwrap_or(X86_64).split('-')) {
            let mut letters = entry.chars();
            let kind = letters.next();
            let numbers: Vec<u64> =
                letters.as_str().split(':').map(|number| number.parse::<u16>().unwrap_or(0).into()).collect();
            match (kind, &numbers[..]) {
                (Some('E'), _) => layout.big_endian = true,
                (Some('p'), &[0, size @ (8..), align @ (8..), ..]) => {
                    (layout.pointer_size, layout.pointer_align) = (size / 8, align / 8);
                }
                (Some(kind @ ('i' | 'f' | 'v')), &[bits, align @ (8..), ..]) => {
                    layout.aligns.push((kind, bits, align / 8))
                }
                _ => {}
            }
        }
        layout
    }

    /// `None` if the text does not tell, as for a struct whose definition was not copied.
    pub fn of(&mut self, types: &TypeTable, ty: Ty) -> Option<Layout> {
        self.nested(types, ty, 0)
    }

    /// Where a field, an element or a lane starts.
    pub fn offset(&mut self, types: &TypeTable, ty: Ty, index: u64) -> Option<u64> {
        let member = types.member(ty, index)?;
        match self.of(types, ty)?.fields {
            Some(fields) => Some(fields[index as usize]),
            None => Some(self.of(types, member)?.size.wrapping_mul(index)),
        }
    }

    fn nested(&mut self, types: &TypeTable, ty: Ty, depth: usize) -> Option<Layout> {
        match types.resolve(ty) {
            Ty::Void => None,
            Ty::Int(bits) => Some(self.scalar('i', bits.into())),
            Ty::Float => Some(self.scalar('f', 32)),
            Ty::Double => Some(self.scalar('f', 64)),
            Ty::Ptr => Some(Layout { size: self.pointer_size, align: self.pointer_align, fields: None }),
            ty if let Some(known) = self.known.get(&ty) => known.clone(),
            ty => {
                // A struct that contains itself has no size.
                self.known.insert(ty, None);
                let layout =
                    (depth < NESTING_LIMIT).then(|| self.compound(types, types.shape(ty)?, depth + 1))?;
                self.known.insert(ty, layout.clone());
                layout
            }
        }
    }

    fn compound(&mut self, types: &TypeTable, shape: &Shape, depth: usize) -> Option<Layout> {
        match *shape {
            Shape::Array(length, element) => {
                let Layout { size, align, .. } = self.nested(types, element, depth)?;
                Some(Layout { size: size.checked_mul(length)?, align, fields: None })
            }
            Shape::Vector { lanes, lane, scalable: false } => {
                let bits = if let Ty::Int(bits) = lane {
                    bits.into()
                } else {
                    self.nested(types, lane, depth)?.size * 8
                };
                Some(self.scalar('v', u32::try_from(bits.checked_mul(lanes)?).ok()?.into()))
            }
            Shape::Struct { ref fields, packed } => {
                let (mut end, mut align, mut starts) = (0u64, 1, Vec::new());
                for &field in fields {
                    let field = self.nested(types, field, depth)?;
                    let wanted = if packed { 1 } else { field.align };
                    let start = *starts.push_mut(end.checked_next_multiple_of(wanted)?);
                    (end, align) = (start.checked_add(field.size)?, align.max(wanted));
                }
                Some(Layout {
                    size: end.checked_next_multiple_of(align)?,
                    align,
                    fields: Some(starts.into()),
                })
            }
            Shape::Word("half" | "bfloat") => Some(self.scalar('f', 16)),
            Shape::Word("x86_fp80") => Some(self.scalar('f', 80)),
            Shape::Word("fp128" | "ppc_fp128") => Some(self.scalar('f', 128)),
            Shape::Word("x86_mmx") => Some(self.scalar('v', 64)),
            _ => None,
        }
    }

    /// An integer without an entry aligns as the next wider one does, or as the widest. Others align to their size.
    fn scalar(&self, kind: char, bits: u64) -> Layout {
        let bytes = bits.div_ceil(8);
        let entries =
            self.aligns.iter().rev().filter(|entry| entry.0 == kind && (kind == 'i' || entry.1 == bits));
        let nearest = entries.min_by_key(|entry| (entry.1 < bits, entry.1.abs_diff(bits)));
        let align = nearest.map_or(bytes.next_power_of_two(), |entry| entry.2);
        Layout { size: bytes.next_multiple_of(align), align, fields: None }
    }
}
