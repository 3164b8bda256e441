//! Follows the address of a stack slot to every access, and cuts the slot where an access starts or ends.

use super::*;

/// A slot with more parts stays whole.
pub const MOST_PARTS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Load(Type),
    Store(Type),
    /// A `memset` with this byte.
    Fill(u8),
    /// A `memcpy` into the slot.
    CopyIn,
    CopyOut,
}

pub struct Access {
    pub inst: Inst,
    pub kind: Kind,
    pub bytes: Range<u64>,
}

/// Bytes that every access takes whole or not at all.
pub struct Part {
    pub bytes: Range<u64>,
    pub ty: Type,
}

#[derive(Default)]
pub struct Uses {
    pub accesses: Vec<Access>,
    /// The instructions that compute an address in the slot, with its offset. Each comes after its operand.
    pub addresses: Vec<(Inst, u64)>,
}

impl Access {
    pub fn scalar(&self) -> Option<Type> {
        if let Kind::Load(ty) | Kind::Store(ty) = self.kind { Some(ty) } else { None }
    }

    pub fn covers(&self, bytes: &Range<u64>) -> bool {
        self.bytes.start <= bytes.start && bytes.end <= self.bytes.end
    }
}

impl Uses {
    /// The error is the remark, and the use that it is about.
    pub fn of(editor: &Editor, slot: Inst, size: u64) -> Result<Self, (&'static Rule, Inst)> {
        let (func, mut uses, mut copies) = (editor.func(), Self::default(), FxHashSet::default());
        let mut pending = vec![(func[slot].results[0], 0u64)];
        while let Some((address, start)) = pending.pop() {
            for (user, at) in editor.uses_of(address) {
                let data = &func[user];
                let derived = data.result().filter(|&result| at == Slot::arg(0) && !func.is_var(result));
                if let Some(derived) = derived.filter(|_| matches!(data.op, Op::Copy | Op::Offset)) {
                    let start = start.wrapping_add(distance(func, data).ok_or((&UNKNOWN_PLACE, user))?);
                    uses.addresses.push((user, start));
                    pending.push((derived, start));
                    continue;
                }
                let (kind, length) =
                    classify(editor.module(), func, data, at).map_err(|rule| (rule, user))?;
                let end = start.checked_add(length).filter(|&end| end <= size).ok_or((&OUTSIDE, user))?;
                if matches!(kind, Kind::CopyIn | Kind::CopyOut) && !copies.insert(user) {
                    return Err((&COPIES_ITSELF, user));
                }
                uses.accesses.push(Access { inst: user, kind, bytes: start..end });
            }
        }
        uses.accesses.sort_by_key(|access| access.inst);
        Ok(uses)
    }

    /// `None` if there are too many. Bytes that only a `memset` or a `memcpy` writes, and nothing reads, need none.
    pub fn parts(&self) -> Option<Vec<Part>> {
        let mut cuts: Vec<u64> =
            self.accesses.iter().flat_map(|access| [access.bytes.start, access.bytes.end]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let mut parts = Vec::new();
        for between in cuts.windows(2).map(|pair| pair[0]..pair[1]) {
            let covering: Vec<&Access> =
                self.accesses.iter().filter(|access| access.covers(&between)).collect();
            if covering.iter().any(|access| !matches!(access.kind, Kind::Fill(_) | Kind::CopyIn)) {
                let words =
                    between.clone().step_by(8).map(|start| start..between.end.min(start.saturating_add(8)));
                parts.extend(
                    words.take(MOST_PARTS + 1).map(|bytes| Part { ty: type_for(&bytes, &covering), bytes }),
                );
            }
            if parts.len() > MOST_PARTS || cuts.len() > 4 * MOST_PARTS {
                return None;
            }
        }
        Some(parts)
    }
}

/// What a copy or an `offset` adds to its base, if that is a constant.
fn distance(func: &Function, inst: &InstData) -> Option<u64> {
    inst.offset_terms().try_fold(0u64, |sum, (index, stride)| {
        Some(sum.wrapping_add(func.constant(index)?.bits.wrapping_mul(func.constant(stride)?.bits)))
    })
}

/// What an instruction does with the address in one of its operands, and to how many bytes.
fn classify(
    module: &Module,
    func: &Function,
    inst: &InstData,
    at: Slot,
) -> Result<(Kind, u64), &'static Rule> {
    let is_first = at == Slot::arg(0);
    let (callee, [to, source, length, volatile]) = match (inst.op, &*inst.args) {
        (Op::LoadBytes(ty), _) => return Ok((Kind::Load(ty), ty.size())),
        (Op::StoreBytes(ty), _) if is_first => return Ok((Kind::Store(ty), ty.size())),
        (op, _) if op.is_volatile() && is_first => return Err(&VOLATILE),
        (Op::Call(callee), &[a, b, c, d])
            if module[callee].linkage == Linkage::Extern && inst.results.is_empty() =>
        {
            (module.func_name(callee), [a, b, c, d])
        }
        _ => return Err(&ESCAPES),
    };
    let are_pointers = [to, source].iter().all(|&operand| func.type_of(operand) == Type::PTR);
    let kind = match callee.strip_prefix("llvm.").and_then(|name| name.split('.').next()) {
        Some("memcpy" | "memmove") if are_pointers && at.index < 2 => {
            [Kind::CopyIn, Kind::CopyOut][at.index as usize]
        }
        Some("memset") if is_first => Kind::Fill(func.constant(source).ok_or(&UNKNOWN_PLACE)?.bits as u8),
        _ => return Err(&ESCAPES),
    };
    if func.constant(volatile) != Some(Const::bool(false)) {
        return Err(&VOLATILE);
    }
    Ok((kind, func.constant(length).ok_or(&UNKNOWN_PLACE)?.bits))
}

/// The type that its loads and stores agree on, if that keeps every bit which others put there. Else an integer.
fn type_for(bytes: &Range<u64>, covering: &[&Access]) -> Type {
    let integer = integer_of(bytes.end - bytes.start);
    let exact =
        || covering.iter().filter(|access| access.bytes == *bytes).filter_map(|access| access.scalar());
    let agreed = exact().next().filter(|&first| exact().all(|ty| ty == first));
    let keeps_bits = |ty: Type| ty.bits() == integer.bits() && ty != Type::F32;
    agreed.filter(|&ty| keeps_bits(ty) || exact().count() == covering.len()).unwrap_or(integer)
}

pub fn integer_of(bytes: u64) -> Type {
    Type::int(8 * bytes as u32).expect("a scalar has 1 to 8 bytes")
}
