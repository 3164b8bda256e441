//! Names of functions, blocks and values. `total.2` is stored as the stem `total` and the version 2.

use std::fmt::{self, Display, Write};
use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name {
    stem: u32,
    /// 0 for none.
    version: u32,
}

impl Name {
    /// The stem of the names that unnamed values print with.
    pub const TEMPORARY: Name = Name { stem: 0, version: 0 };

    pub fn stem(self) -> Name {
        Name { version: 0, ..self }
    }
}

/// Words that name nothing, such as what an opaque operation is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text(u32);

#[derive(Clone)]
pub struct Names {
    stems: IndexSet<Box<str>, FxBuildHasher>,
}

impl Default for Names {
    fn default() -> Self {
        Self { stems: IndexSet::from_iter(["t".into()]) }
    }
}

/// Words that would read as something else where an operand is expected.
const RESERVED: [&str; 7] = ["true", "false", "unit", "undef", "inf", "nan", "call"];

impl Names {
    pub fn intern(&mut self, text: &str) -> Name {
        let dot = text.bytes().rposition(|byte| byte == b'.');
        let versioned = dot
            .map(|dot| (&text[..dot], &text[dot + 1..]))
            .filter(|(_, digits)| !digits.starts_with(['0', '+']));
        let (stem, version) =
            versioned.and_then(|(stem, digits)| Some((stem, digits.parse().ok()?))).unwrap_or((text, 0));
        Name { stem: self.text(stem).0, version }
    }

    pub fn text(&mut self, text: &str) -> Text {
        Text(self.stems.get_index_of(text).unwrap_or_else(|| self.stems.insert_full(text.into()).0) as u32)
    }

    /// Without its version, and without quotes.
    pub fn stem(&self, name: Name) -> &str {
        &self.stems[name.stem as usize]
    }

    /// `outer_inner`, without their versions.
    pub fn join(&mut self, outer: Name, inner: Name) -> Name {
        self.intern(&format!("{}_{}", self.stems[outer.stem as usize], self.stems[inner.stem as usize]))
    }

    /// `x.arg`
    pub fn suffixed(&mut self, name: Name, suffix: &str) -> Name {
        Name { version: name.version, ..self.intern(&format!("{}.{suffix}", self.stems[name.stem as usize])) }
    }

    /// The name as the IR spells it, in quotes if it needs them.
    pub fn show(&self, name: Name) -> impl Display {
        let stem = &*self.stems[name.stem as usize];
        fmt::from_fn(move |out| {
            let plain = stem.starts_with(is_name_start)
                && stem.chars().all(is_name_part)
                && (name.version > 0 || !RESERVED.contains(&stem));
            if plain {
                out.write_str(stem)?;
            } else {
                out.write_char('"')?;
                stem.chars().try_for_each(|letter| escape(letter, '"').fmt(out))?;
            }
            if name.version > 0 {
                write!(out, ".{}", name.version)?;
            }
            if plain { Ok(()) } else { out.write_char('"') }
        })
    }
}

impl Index<Text> for Names {
    type Output = str;

    fn index(&self, text: Text) -> &str {
        &self.stems[text.0 as usize]
    }
}

pub fn is_name_start(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_' || letter == '%'
}

pub fn is_name_part(letter: char) -> bool {
    is_name_start(letter) || letter.is_numeric() || letter == '.' || is_accent(letter)
}

/// A mark that combines with the letter before it, as in a decomposed `é` or in Devanagari.
pub fn is_accent(letter: char) -> bool {
    !letter.is_ascii() && letter != '·' && unicode_ident::is_xid_continue(letter) && !letter.is_alphanumeric()
}

/// A character between quotes. Backticks are escaped too, as they mark code in sentences.
pub fn escape(letter: char, quote: char) -> impl Display {
    fmt::from_fn(move |out| match letter {
        '`' => letter.escape_unicode().fmt(out),
        '"' | '\'' if letter != quote => out.write_char(letter),
        _ => letter.escape_debug().fmt(out),
    })
}

/// Any bytes in double quotes, with `\xff` for those that are no text.
pub fn quoted(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |out| {
        out.write_char('"')?;
        for chunk in bytes.utf8_chunks() {
            chunk.valid().chars().try_for_each(|letter| match letter {
                '\x01'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\x7f' => {
                    write!(out, "\\x{:02x}", letter as u8)
                }
                _ => escape(letter, '"').fmt(out),
            })?;
            chunk.invalid().iter().try_for_each(|byte| write!(out, "\\x{byte:02x}"))?;
        }
        out.write_char('"')
    })
}

/// Hands out versions of a name that none of a given set of names has.
#[derive(Default)]
pub struct FreshNames {
    taken: FxHashSet<Name>,
    latest: FxHashMap<u32, u32>,
}

impl FreshNames {
    pub fn avoiding(names: impl Iterator<Item = Name>) -> Self {
        Self { taken: names.filter(|name| name.version > 0).collect(), latest: FxHashMap::default() }
    }

    pub fn like(&mut self, name: Name) -> Name {
        let latest = self.latest.entry(name.stem).or_default();
        loop {
            *latest += 1;
            let fresh = Name { version: *latest, ..name };
            if !self.taken.contains(&fresh) {
                return fresh;
            }
        }
    }
}
