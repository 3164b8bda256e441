//! `<string.h>` and `<ctype.h>`.

use super::{Call, Function};
use crate::interp::Trapped;
use crate::interp::bytes::Owner;
use crate::ir::Type;

const WIDE: u64 = 4;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "memcpy" | "memmove" | "memcpy.inline" => |c| c.copy(c.arg(0), c.arg(1), c.arg(2)),
        "mempcpy" => |c| c.copy(c.arg(0), c.arg(1), c.arg(2)).map(|to| to.wrapping_add(c.arg(2))),
        "bcopy" => |c| c.copy(c.arg(1), c.arg(0), c.arg(2)),
        "memset" | "memset.inline" => |c| c.fill(c.arg(0), c.arg(1) as u8, c.arg(2)),
        "bzero" => |c| c.fill(c.arg(0), 0, c.arg(1)),
        "memcmp" | "bcmp" => |c| {
            c.work += c.arg(2);
            Ok(difference(c.bytes.read(c.arg(0), c.arg(2))?, c.bytes.read(c.arg(1), c.arg(2))?))
        },
        "memchr" => |c| {
            let rest = c.bytes.rest(c.arg(0)).unwrap_or_default();
            let found = rest.iter().zip(0..c.arg(2)).position(|(&byte, _)| byte == c.arg(1) as u8);
            let size = found.map_or(c.arg(2), |at| at as u64);
            c.work += c.bytes.read(c.arg(0), size)?.len() as u64;
            Ok(c.within_first(found))
        },
        "memrchr" => |c| {
            c.work += c.arg(2);
            let found = c.bytes.read(c.arg(0), c.arg(2))?.iter().rposition(|&byte| byte == c.arg(1) as u8);
            Ok(c.within_first(found))
        },
        "strlen" => |c| Ok(c.text(0)?.len() as u64),
        "strnlen" => |c| Ok(c.text_at(c.arg(0), 1, c.arg(1))?.len() as u64),
        "strcpy" => |c| c.text(1).and_then(|text| c.put_text(c.arg(0), &text)),
        "stpcpy" => |c| c.text(1).and_then(|text| Ok(c.put_text(c.arg(0), &text)? + text.len() as u64)),
        "strncpy" => |c| {
            let text = c.text_at(c.arg(1), 1, c.arg(2))?;
            c.fill(c.arg(0), 0, c.arg(2)).and_then(|to| c.put(to, &text))
        },
        "strcat" => |c| c.append(u64::MAX),
        "strncat" => |c| c.append(c.arg(2)),
        "strcmp" | "strcoll" => |c| c.compare(u64::MAX, |byte| byte),
        "strncmp" => |c| c.compare(c.arg(2), |byte| byte),
        "strcasecmp" => |c| c.compare(u64::MAX, |byte| byte.to_ascii_lowercase()),
        "strncasecmp" => |c| c.compare(c.arg(2), |byte| byte.to_ascii_lowercase()),
        "strchr" | "index" => |c| {
            let at = c.span(c.arg(0), &[c.arg(1) as u8], false)?;
            Ok(if c.bytes.read(at, 1)?[0] == c.arg(1) as u8 { at } else { 0 })
        },
        "strrchr" | "rindex" => |c| {
            let text = [c.text(0)?, vec![0]].concat();
            Ok(c.within_first(text.iter().rposition(|&byte| byte == c.arg(1) as u8)))
        },
        "strstr" => |c| {
            let (text, part) = (c.text(0)?, c.text(1)?);
            Ok(c.within_first((0..=text.len()).find(|&at| text[at..].starts_with(&part))))
        },
        "strspn" => |c| c.text(1).and_then(|set| Ok(c.span(c.arg(0), &set, true)? - c.arg(0))),
        "strcspn" => |c| c.text(1).and_then(|set| Ok(c.span(c.arg(0), &set, false)? - c.arg(0))),
        "strpbrk" => |c| {
            let at = c.text(1).and_then(|set| c.span(c.arg(0), &set, false))?;
            Ok(if c.bytes.read(at, 1)?[0] == 0 { 0 } else { at })
        },
        "strtok" => |c| c.own_word("strtok").and_then(|saved| c.next_token(saved)),
        "strtok_r" => |c| c.next_token(c.arg(2)),
        "strsep" => |c| {
            let start = c.bytes.load(Type::PTR, c.arg(0))?;
            if start != 0 {
                let end = c.text(1).and_then(|set| c.span(start, &set, false))?;
                let next = if c.bytes.read(end, 1)?[0] == 0 { 0 } else { c.put(end, &[0])? + 1 };
                c.bytes.store(Type::PTR, c.arg(0), next)?;
            }
            Ok(start)
        },
        "strdup" => |c| c.duplicate(u64::MAX),
        "strndup" => |c| c.duplicate(c.arg(1)),
        "wcslen" => |c| Ok(c.wide_text(0, u64::MAX)?.len() as u64),
        "wcscpy" => |c| c.copy_wide(c.arg(0)),
        "wcscat" => |c| {
            let end = c.arg(0) + WIDE * c.wide_text(0, u64::MAX)?.len() as u64;
            c.copy_wide(end).map(|_| c.arg(0))
        },
        "wcscmp" => |c| Ok(c.wide_text(0, u64::MAX)?.cmp(&c.wide_text(1, u64::MAX)?) as i64 as u64),
        "wcsncmp" => |c| Ok(c.wide_text(0, c.arg(2))?.cmp(&c.wide_text(1, c.arg(2))?) as i64 as u64),
        "wcschr" => |c| {
            let found =
                c.wide_text(0, u64::MAX)?.iter().chain(&[0]).position(|&code| code == c.arg(1) as u32);
            Ok(c.within_first(found.map(|at| at * WIDE as usize)))
        },
        "wmemcpy" | "wmemmove" => |c| c.copy(c.arg(0), c.arg(1), c.arg(2).saturating_mul(WIDE)),
        "isascii" => |c| Ok((c.arg(0) < 128).into()),
        "tolower" => |c| Ok(lower(c.arg(0))),
        "toupper" => |c| Ok(upper(c.arg(0))),
        // glibc's macros read these tables.
        "__ctype_b_loc" => |c| c.table("classes", Type::I16, |letter| classes(letter).into()),
        "__ctype_tolower_loc" => |c| c.table("lower", Type::I32, lower),
        "__ctype_toupper_loc" => |c| c.table("upper", Type::I32, upper),
        _ => return None,
    })
}

fn difference(a: &[u8], b: &[u8]) -> u64 {
    a.iter().zip(b).find(|(a, b)| a != b).map_or(0, |(&a, &b)| u64::from(a).wrapping_sub(b.into()))
}

fn lower(letter: u64) -> u64 {
    u8::try_from(letter).map_or(letter, |byte| byte.to_ascii_lowercase().into())
}

fn upper(letter: u64) -> u64 {
    u8::try_from(letter).map_or(letter, |byte| byte.to_ascii_uppercase().into())
}

pub fn is_space(byte: u8) -> bool {
    byte == b' ' || (b'\t'..=b'\r').contains(&byte)
}

type Test = fn(&u8) -> bool;

/// In the order of their bits in glibc's table, whose two bytes are swapped.
const CLASSES: [(&str, Test); 12] = [
    ("isupper", u8::is_ascii_uppercase),
    ("islower", u8::is_ascii_lowercase),
    ("isalpha", u8::is_ascii_alphabetic),
    ("isdigit", u8::is_ascii_digit),
    ("isxdigit", u8::is_ascii_hexdigit),
    ("isspace", |&byte| is_space(byte)),
    ("isprint", |byte| (b' '..=b'~').contains(byte)),
    ("isgraph", u8::is_ascii_graphic),
    ("isblank", |byte| b" \t".contains(byte)),
    ("iscntrl", u8::is_ascii_control),
    ("ispunct", u8::is_ascii_punctuation),
    ("isalnum", u8::is_ascii_alphanumeric),
];

pub fn class_tested_by(name: &str) -> Option<u16> {
    CLASSES.iter().position(|class| class.0 == name).map(|bit| (1u16 << bit).swap_bytes())
}

pub fn classes(letter: u64) -> u16 {
    let holds = |test: Test| u8::try_from(letter).is_ok_and(|byte| test(&byte));
    CLASSES.iter().rev().fold(0u16, |bits, class| bits << 1 | u16::from(holds(class.1))).swap_bytes()
}

impl Call<'_, '_> {
    fn copy(&mut self, to: u64, from: u64, size: u64) -> Trapped<u64> {
        self.put(to, &smallvec::SmallVec::<u8, 64>::from(self.bytes.read(from, size)?))
    }

    fn wide_text(&mut self, index: usize, most: u64) -> Trapped<Vec<u32>> {
        let bytes = self.text_at(self.arg(index), WIDE as usize, most)?;
        Ok(bytes.as_chunks().0.iter().map(|&code| u32::from_le_bytes(code)).collect())
    }

    /// From the second argument, with its zero.
    fn copy_wide(&mut self, to: u64) -> Trapped<u64> {
        let length = self.wide_text(1, u64::MAX)?.len() as u64;
        self.copy(to, self.arg(1), WIDE * (length + 1))
    }

    fn fill(&mut self, to: u64, byte: u8, size: u64) -> Trapped<u64> {
        self.bytes.write(to, size)?.fill(byte);
        self.work += size;
        Ok(to)
    }

    /// A place in the first argument, or null.
    fn within_first(&self, at: Option<usize>) -> u64 {
        at.map_or(0, |at| self.arg(0) + at as u64)
    }

    fn append(&mut self, most: u64) -> Trapped<u64> {
        let (end, text) = (self.span(self.arg(0), &[], false)?, self.text_at(self.arg(1), 1, most)?);
        self.put_text(end, &text).map(|_| self.arg(0))
    }

    /// It reads no further than the first difference.
    fn compare(&mut self, most: u64, folded: fn(u8) -> u8) -> Trapped<u64> {
        for at in 0..most {
            let [a, b] =
                [0, 1].map(|side| self.bytes.read(self.arg(side) + at, 1).map(|byte| folded(byte[0])));
            let (a, b) = (a?, b?);
            if a != b || a == 0 {
                self.work += at;
                return Ok(difference(&[a], &[b]));
            }
        }
        Ok(0)
    }

    /// Where the bytes that are in the set end, or those that are not. The string's end counts too.
    fn span(&mut self, from: u64, set: &[u8], inside: bool) -> Trapped<u64> {
        let rest = self.bytes.rest(from).unwrap_or_default();
        let length =
            rest.iter().take_while(|&byte| *byte != 0 && set.contains(byte) == inside).count() as u64;
        self.work += length;
        self.bytes.read(from, length + 1).map(|_| from + length)
    }

    fn next_token(&mut self, saved: u64) -> Trapped<u64> {
        let from = if self.arg(0) == 0 { self.bytes.load(Type::PTR, saved)? } else { self.arg(0) };
        let separators = self.text(1)?;
        let start = self.span(from, &separators, true)?;
        let end = self.span(start, &separators, false)?;
        let next = if self.bytes.read(end, 1)?[0] == 0 { end } else { self.put(end, &[0])? + 1 };
        self.bytes.store(Type::PTR, saved, next)?;
        Ok(if start == end { 0 } else { start })
    }

    fn duplicate(&mut self, most: u64) -> Trapped<u64> {
        let text = self.text_at(self.arg(0), 1, most)?;
        let copy = self.malloc(text.len() as u64 + 1)?;
        self.put(copy, &text)
    }

    /// The address of a pointer to the entry for 0, in a table for the characters from -128 to 255.
    fn table(&mut self, purpose: &'static str, ty: Type, entry: fn(u64) -> u64) -> Trapped<u64> {
        let pointer = self.own_word(purpose)?;
        if self.bytes.load(Type::PTR, pointer)? == 0 {
            let zero = self.bytes.allocate(384 * ty.size(), Owner::Library)? + 128 * ty.size();
            for letter in -128..256 {
                self.bytes.store(
                    ty,
                    zero.wrapping_add_signed(letter * ty.size() as i64),
                    entry(letter as u64),
                )?;
            }
            self.bytes.store(Type::PTR, pointer, zero)?;
        }
        Ok(pointer)
    }
}
