//! The attributes, flags and metadata that the reader takes note of. The parser skips all others.

use std::ops::{BitOr, BitOrAssign};

use super::types::Ty;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Flags(u32);

macro_rules! flags {
    ($($name:ident = $bit:literal: $($word:literal)|*;)*) => {
        $(pub const $name: Flags = Flags(1 << $bit);)*

        pub fn named(word: &str) -> Flags {
            match word {
                $($($word)|* => Flags::$name,)*
                _ => Flags(0),
            }
        }
    };
}

impl Flags {
    flags! {
        LOCAL = 0: "private" | "internal";
        EXTERNAL = 1: "external" | "extern_weak";
        // The linker may put another definition in its place.
        REPLACEABLE = 2: "weak" | "linkonce" | "externally_initialized";
        NOINLINE = 3: "noinline";
        ALWAYSINLINE = 4: "alwaysinline";
        OPTNONE = 5: "optnone";
        NOALIAS = 6: "noalias";
        NOCAPTURE = 7: "nocapture";
        NO_ACCESS = 8: "readnone";
        NO_WRITES = 9: "readonly";
        NO_READS = 10: "writeonly";
        ONLY_ARGUMENTS = 11: "argmemonly";
        WILLRETURN = 12: "willreturn";
        NOUNWIND = 13: "nounwind";
        VOLATILE = 14: "volatile";
        ATOMIC = 15: "atomic";
        NSW = 16: "nsw";
        NUW = 17: "nuw";
        FAST_MATH = 18: "fast" | "reassoc" | "nnan" | "nsz";
        TBAA = 19: "!tbaa";
        SCOPES = 20: "!alias.scope" | "!noalias";
        INVARIANT = 21: "!invariant.load";
    }

    /// The facts that LLVM's passes use and ours do not.
    pub const IGNORED: [(Flags, &str); 6] = [
        (Flags::NSW, "nsw"),
        (Flags::NUW, "nuw"),
        (Flags::FAST_MATH, "fast-math"),
        (Flags::TBAA, "!tbaa"),
        (Flags::SCOPES, "!alias.scope"),
        (Flags::INVARIANT, "!invariant.load"),
    ];

    /// Any of these.
    pub fn has(self, flags: Flags) -> bool {
        self.0 & flags.0 != 0
    }

    pub fn only_if(self, condition: bool) -> Flags {
        if condition { self } else { Flags(0) }
    }
}

impl BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Flags) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Default)]
pub struct Attributes {
    pub flags: Flags,
    /// The type of a `byval` pointer's target.
    pub by_value: Option<Ty>,
    /// 0 if none is given.
    pub align: u64,
    /// `#0`
    pub groups: Vec<u32>,
}
