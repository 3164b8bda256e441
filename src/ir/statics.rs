//! The bytes that a static holds when the program starts.

use super::{Const, Operand, Type};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Static {
    pub mutable: bool,
    /// They follow each other without padding.
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(Vec<u8>),
    /// Literals or addresses.
    List(Type, Vec<Operand>),
    Zeros(u64),
    /// Bytes whose value is not known. A run that touches their static stops.
    Opaque(u64),
}

impl Piece {
    pub fn size(&self) -> u64 {
        match self {
            Piece::Text(bytes) => bytes.len() as u64,
            Piece::List(ty, items) => ty.size() * items.len() as u64,
            Piece::Zeros(size) | Piece::Opaque(size) => *size,
        }
    }
}

impl Static {
    /// Joins the piece to the last, if they are alike.
    pub fn push(&mut self, piece: Piece) {
        match (self.pieces.last_mut(), piece) {
            (_, Piece::Zeros(0)) => {}
            (Some(Piece::Zeros(size)), Piece::Zeros(more)) => *size = size.saturating_add(more),
            (Some(Piece::List(ty, items)), Piece::List(other, more)) if *ty == other => items.extend(more),
            (_, piece) => self.pieces.push(piece),
        }
    }

    pub fn size(&self) -> u64 {
        self.pieces.iter().map(Piece::size).fold(0, u64::saturating_add)
    }

    /// What a load from here gives before anything is stored, if that lies within one piece and is known.
    pub fn read(&self, offset: i64, ty: Type) -> Option<Operand> {
        let mut at = u64::try_from(offset).ok()?;
        let piece =
            self.pieces.iter().find(|piece| at.checked_sub(piece.size()).map(|rest| at = rest).is_none())?;
        match piece {
            _ if piece.size() - at < ty.size() => None,
            Piece::Text(bytes) => {
                Some(Const::from_bytes(ty, &bytes[at as usize..][..ty.size() as usize]).into())
            }
            Piece::List(held, items) if *held == ty && at.is_multiple_of(ty.size()) => {
                Some(items[(at / ty.size()) as usize])
            }
            Piece::Zeros(_) => Some(Const::zero(ty).into()),
            _ => None,
        }
        .filter(|read| read.constant().is_none_or(Const::has_literal))
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        self.pieces.iter_mut().flat_map(|piece| match piece {
            Piece::List(_, items) => &mut items[..],
            _ => &mut [],
        })
    }
}
