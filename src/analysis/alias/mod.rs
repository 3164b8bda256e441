//! Alias analysis: whether two accesses can touch the same memory.
//!
//! Three things can keep them apart: their types ([`Location`]), their allocations ([`Origin`]), and their
//! offsets from a common base ([`Sum`]). A call stands for the accesses in its callee's summary ([`Effects`]).

mod effects;
mod location;
mod origins;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

pub use effects::Effects;
pub use location::Location;
pub use origins::{Origin, Origins};

use super::{Cfg, Sum, Sums};
use crate::ir::*;

#[derive(Clone, PartialEq)]
pub struct Access {
    pub location: Location,
    pub origin: Origin,
    /// `None` if it may touch any part of its origin.
    pub address: Option<Sum>,
    /// In the units of the address.
    pub size: u32,
    pub reads: bool,
    pub writes: bool,
}

impl Access {
    pub const ANYTHING: Access = Access {
        location: Location::Anything,
        origin: Origin::Unknown,
        address: None,
        size: 1,
        reads: true,
        writes: true,
    };
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// Exactly the same memory, as long as the values in their addresses are not computed anew in between.
    Same,
    /// With the reason, as a clause.
    Apart(&'static str),
    Maybe(&'static str),
}

pub struct Aliases {
    pub origins: Origins,
    /// The part of `accesses` that is each instruction's.
    ranges: SecondaryMap<Inst, (u32, u32)>,
    accesses: Vec<Access>,
    /// The `noalias` parameters.
    restricted: Vec<Value>,
}

impl Aliases {
    pub fn new(module: &Module, func: &Function, cfg: &Cfg, effects: &Effects) -> Self {
        let origins = Origins::new(module, func, effects);
        let (mut ranges, mut accesses, mut sums) = (SecondaryMap::new(), Vec::new(), None);
        for inst in cfg.rpo().iter().flat_map(|&block| func.insts(block)) {
            let start = accesses.len();
            accesses.extend(accesses_of(module, func, &func[inst], effects, &origins));
            if accesses.len() == start {
                continue;
            }
            if func[inst].op.is_load() || func[inst].stored().is_some() {
                accesses[start].address =
                    address(func, &func[inst], sums.get_or_insert_with(|| Sums::new(func, cfg)));
                accesses[start].size = func[inst].op.byte_access().map_or(1, |ty| ty.size() as u32);
            }
            ranges[inst] = (start as u32, accesses.len() as u32);
        }
        Self { origins, ranges, accesses, restricted: func.promises.noalias.clone() }
    }

    pub fn of(&self, inst: Inst) -> &[Access] {
        let (start, end) = self.ranges[inst];
        &self.accesses[start as usize..end as usize]
    }

    /// Only this function, and callees that it lends the pointer to, can reach the memory.
    pub fn is_private(&self, origin: Origin) -> bool {
        matches!(origin, Origin::Made(root) if self.origins.escape_of(root).is_none())
    }

    /// A load of bytes that lie within a static or within the function's own frame, and so cannot fault.
    pub fn is_in_bounds(&self, module: &Module, func: &Function, load: Inst) -> bool {
        let size_of = |base: Operand| match base {
            Operand::Address(item, _) => {
                let is_known = |contents: &&Static| {
                    !contents.pieces.iter().any(|piece| matches!(piece, Piece::Opaque(_)))
                };
                module[item].contents.as_deref().filter(is_known).map(Static::size)
            }
            _ => {
                let made = func
                    .defining_inst(base.value()?)
                    .filter(|&made| func.block_of(made) == Some(func.entry()))?;
                (func[made].op == Op::Alloca)
                    .then(|| func.constant(func[made].args[0]))?
                    .map(|size| size.bits)
            }
        };
        match self.of(load) {
            [Access { address: Some(Sum { terms, constant: start @ 0.. }), size, writes: false, .. }]
                if let [(base, 1)] = terms[..] =>
            {
                size_of(base).is_some_and(|whole| *start as u64 + u64::from(*size) <= whole)
            }
            _ => false,
        }
    }

    pub fn compare(&self, a: &Access, b: &Access) -> Verdict {
        use {Origin::*, Verdict::*};
        if !a.location.may_alias(b.location) {
            return Apart("they are memory of different types");
        }
        if let Some((at_a, at_b)) = a.address.as_ref().zip(b.address.as_ref())
            && at_a.terms == at_b.terms
        {
            return match at_b.constant.wrapping_sub(at_a.constant) {
                0 if a.size == b.size => Same,
                gap if gap >= a.size.into() || gap <= -i64::from(b.size) => {
                    Apart("their offsets from one base differ")
                }
                _ => Maybe("they overlap in part"),
            };
        }
        let is_restricted = |origin: Origin, other: Origin| match origin {
            Param(param) if self.restricted.contains(&param) => {
                other != Unknown || self.origins.escape_of(param).is_none()
            }
            _ => false,
        };
        match (a.origin, b.origin) {
            (Unknown, Unknown) => Maybe("either could touch memory anywhere"),
            (first, second) if first == second => Maybe("they have one origin, and no known distance"),
            (first, second) if is_restricted(first, second) || is_restricted(second, first) => {
                Apart("one is reached through a `noalias` parameter, and the other is not")
            }
            (Param(_), Static(_)) | (Static(_), Param(_)) => {
                Maybe("a caller may pass the address of the static")
            }
            (Param(_), Param(_)) => Maybe("a caller may pass the same memory for both"),
            (Unknown, known) | (known, Unknown) => match known {
                _ if self.is_private(known) => Apart("one is in an allocation that never escapes"),
                Made(_) => Maybe("one is in an allocation that escapes, and the other could be anywhere"),
                _ => Maybe("one of the two could touch memory anywhere"),
            },
            (Param(_), Made(_)) | (Made(_), Param(_)) => {
                Apart("one was allocated after the other was passed in")
            }
            _ => Apart("they are in different allocations"),
        }
    }

    /// Why the instruction may touch the memory, counting those of its accesses that `counts` accepts.
    pub fn conflict(&self, inst: Inst, with: &Access, counts: fn(&Access) -> bool) -> Option<&'static str> {
        self.of(inst).iter().filter(|own| counts(own)).find_map(|own| match self.compare(own, with) {
            Verdict::Same => Some("they have the same address"),
            Verdict::Maybe(why) => Some(why),
            Verdict::Apart(_) => None,
        })
    }
}

impl Op {
    /// It reads one place in memory, and does nothing else. The place may be immutable.
    pub fn is_load(self) -> bool {
        matches!(self, Op::Load | Op::LoadBytes(_) | Op::Field(_) | Op::At(_) | Op::Global(_))
    }
}

impl InstData {
    /// What it writes to one place in memory, if it does nothing else.
    pub fn stored(&self) -> Option<Operand> {
        let stores = matches!(
            self.op,
            Op::Store | Op::StoreBytes(_) | Op::SetField(_) | Op::SetAt(_) | Op::SetGlobal(_)
        );
        self.args.last().copied().filter(|_| stores)
    }
}

/// Without their addresses.
fn accesses_of(
    module: &Module,
    func: &Function,
    inst: &InstData,
    effects: &Effects,
    origins: &Origins,
) -> SmallVec<Access, 1> {
    if let Op::Call(callee) = inst.op.inner()
        && !inst.op.is_runtime()
    {
        let passed =
            |param| module[callee].params.iter().position(|&own| own == param).map(|at| inst.args[at]);
        let seen_from_here = |access: &Access| Access {
            origin: access.origin.root().and_then(passed).map_or(access.origin, |arg| origins.of(arg)),
            ..access.clone()
        };
        return effects.of(callee).accesses.iter().map(seen_from_here).collect();
    }
    let (read, written) = (Location::read_by(module, func, inst), Location::written_by(func, inst));
    let access = match read.or(written) {
        Some(Location::Anything) => Access::ANYTHING,
        Some(location) => {
            let pointer = inst.args.first().filter(|_| Location::is_at_first_operand(func, inst));
            let origin = pointer.map_or(Origin::Unknown, |&pointer| origins.of(pointer));
            Access {
                location,
                origin,
                reads: read.is_some() || inst.op.is_volatile(),
                writes: written.is_some(),
                ..Access::ANYTHING
            }
        }
        None if inst.op == Op::Print
            && inst.args.iter().any(|&arg| module.types.is_object(func.type_of(arg))) =>
        {
            Access { writes: false, ..Access::ANYTHING }
        }
        None => return SmallVec::new(),
    };
    [access].into()
}

fn address(func: &Function, inst: &InstData, sums: &Sums) -> Option<Sum> {
    let arg = |index: usize| sums.of(func, inst.args[index]);
    match inst.op {
        Op::Global(_) | Op::SetGlobal(_) => Some(Sum::default()),
        Op::At(field) | Op::SetAt(field) => {
            let element = arg(0)?.plus(MOST_FIELDS as i64, &arg(1)?, Type::I64);
            Some(element.plus(1, &Sum::number(field.into()), Type::I64))
        }
        _ => arg(0),
    }
}
