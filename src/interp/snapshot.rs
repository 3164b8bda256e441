//! Byte memory as text, in the words of statics. An address is told by what it points into, so the texts
//! of two runs are equal if their memories have the same contents and shape.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::bytes::{Bytes, Owner, offset};
use super::inputs::Buffer;
use crate::ir::{Const, Module, Type, quoted};

pub struct Snapshot<'s> {
    module: &'s Module,
    bytes: &'s Bytes<'s>,
    buffers: &'s [Buffer],
    /// The regions to show. A heap block joins them when an address in it is shown.
    regions: IndexSet<u64, FxBuildHasher>,
    listed: usize,
}

impl<'s> Snapshot<'s> {
    pub fn new(module: &'s Module, bytes: &'s Bytes, buffers: &'s [Buffer], regions: &[u64]) -> Self {
        Self { module, bytes, buffers, regions: regions.iter().copied().collect(), listed: regions.len() }
    }

    pub fn value(&mut self, value: Const) -> String {
        if value.ty != Type::PTR || !self.bytes.is_address(value.bits) {
            return value.to_string();
        }
        let at = offset(value.bits) as u64;
        let name = match self.bytes.owner(value.bits) {
            Owner::Buffer(index) => self.buffers[index as usize].name.clone(),
            Owner::Item(item) => format!("@{}", self.module.func_name(item)),
            Owner::Heap => format!("heap.{}", self.regions.insert_full(value.bits - at).0 + 1 - self.listed),
            Owner::Library => "library".into(),
            _ => return "dangling".into(),
        };
        if at == 0 { name } else { format!("{name} + {at}") }
    }

    /// One for each region that is still there.
    pub fn lines(mut self) -> Vec<String> {
        let (mut lines, mut done) = (Vec::new(), 0);
        while let Some(&start) = self.regions.get_index(done) {
            done += 1;
            if self.bytes.owner(start) != Owner::Nobody {
                lines.push(format!(
                    "{} = {}",
                    self.value(Const { ty: Type::PTR, bits: start }),
                    self.contents(start)
                ));
            }
        }
        lines
    }

    fn contents(&mut self, start: u64) -> String {
        let bytes = self.bytes.rest(start).unwrap_or_default();
        let mut pieces = Vec::new();
        for run in self.cells(start, bytes).chunk_by(|a, b| a.0 == b.0) {
            let span = &bytes[run[0].1..run[run.len() - 1].1 + run[0].0.map_or(1, Type::size) as usize];
            pieces.push(match run[0].0 {
                None => format!("zeros({})", span.len()),
                Some(Type::I8) if is_text(span) => quoted(span).to_string(),
                Some(ty) => {
                    let items =
                        span.chunks(ty.size() as usize).map(|item| self.value(Const::from_bytes(ty, item)));
                    format!(
                        "{}[{}]",
                        ty.scalar_name().unwrap_or_default(),
                        items.collect::<Vec<_>>().join(", ")
                    )
                }
            });
        }
        // All generated buffers have one size, so their unused ends tell nothing.
        let is_generated = matches!(self.bytes.owner(start), Owner::Buffer(index) if self.buffers[index as usize].generated_at_depth.is_some());
        let has_more = pieces.len() > 1;
        pieces.pop_if(|last| is_generated && has_more && last.starts_with("zeros"));
        pieces.join(", ")
    }

    /// Cuts the bytes into values, each with its offset. A zero byte of no known type stands alone.
    fn cells(&self, start: u64, bytes: &[u8]) -> Vec<(Option<Type>, usize)> {
        let types = match self.bytes.owner(start) {
            Owner::Buffer(index) => &self.buffers[index as usize].types,
            _ => &BTreeMap::new(),
        };
        let guess = if is_text(bytes) || !bytes.len().is_multiple_of(4) { Type::I8 } else { Type::I32 };
        let (mut cells, mut at) = (Vec::new(), 0);
        while at < bytes.len() {
            let word = bytes[at..].first_chunk().map(|&word| u64::from_le_bytes(word));
            let guess = if at.is_multiple_of(guess.size() as usize) { guess } else { Type::I8 };
            let ty = match word.filter(|&word| self.bytes.is_address(word)) {
                Some(_) => Some(Type::PTR),
                None => {
                    let ends_text = guess == Type::I8 && bytes[..at].last().is_some_and(|&byte| byte != 0);
                    let is_zero = bytes[at..][..guess.size() as usize].iter().all(|&byte| byte == 0);
                    types.get(&at).copied().or((ends_text || !is_zero).then_some(guess))
                }
            };
            cells.push((ty, at));
            at += ty.map_or(1, Type::size) as usize;
        }
        cells
    }
}

/// Printable characters, and then perhaps zeros.
fn is_text(bytes: &[u8]) -> bool {
    let letters =
        bytes.iter().take_while(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()).count();
    letters > 1 && bytes[letters..].iter().all(|&byte| byte == 0)
}
