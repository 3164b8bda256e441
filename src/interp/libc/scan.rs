//! Reading numbers from text: `strtol`, `strtod` and the formats of `scanf`.

use super::format::{Directives, unknown_conversion};
use super::maths::scaled;
use super::strings::is_space;
use super::{Call, EOF};
use crate::interp::Trapped;
use crate::ir::{Const, Type};

fn run(text: &[u8], holds: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| holds(byte)).count()
}

/// Where a number's digits start, and whether it is negative.
fn after_sign(text: &[u8]) -> (usize, bool) {
    let spaces = run(text, is_space);
    let sign = text.get(spaces).filter(|sign| b"+-".contains(sign));
    (spaces + usize::from(sign.is_some()), sign == Some(&b'-'))
}

/// The integer that the text starts with, and how many bytes it takes: 0 if there is none.
pub fn integer(text: &[u8], base: u32) -> (i128, usize) {
    let (start, negative) = after_sign(text);
    let (base, start) = match (base, &text[start..]) {
        (0 | 16, [b'0', b'x' | b'X', digit, ..]) if digit.is_ascii_hexdigit() => (16, start + 2),
        (0, [b'0', ..]) => (8, start),
        (2..=36, _) => (base, start),
        _ => (10, start),
    };
    let digits = text[start..].iter().map_while(|&digit| char::from(digit).to_digit(base));
    let (number, end) = digits.fold((0, start), |(number, end), digit| {
        ((number * i128::from(base) + i128::from(digit)).min(1 << 65), end + 1)
    });
    (if negative { -number } else { number }, if end == start { 0 } else { end })
}

/// What follows `0x` in a fraction, with the length that it takes.
fn hexadecimal(text: &[u8]) -> (f64, usize) {
    let point = run(text, |byte| byte.is_ascii_hexdigit());
    let places =
        text[point..].strip_prefix(b".").map(|fraction| run(fraction, |byte| byte.is_ascii_hexdigit()));
    let end = point + places.map_or(0, |places| places + 1);
    let digits = text[..end].iter().filter_map(|&digit| char::from(digit).to_digit(16));
    let (exponent, taken) =
        if matches!(text.get(end), Some(b'p' | b'P')) { integer(&text[end + 1..], 10) } else { (0, 0) };
    let exponent = (exponent - 4 * places.unwrap_or(0) as i128).clamp(i32::MIN.into(), i32::MAX.into());
    (
        scaled(digits.fold(0.0, |sum, digit| sum * 16.0 + f64::from(digit)), exponent as i32),
        end + taken + taken.min(1),
    )
}

/// As `integer`, for a fraction.
pub fn float(text: &[u8]) -> (f64, usize) {
    let start = run(text, is_space);
    let (mut end, negative) = after_sign(text);
    if let [b'0', b'x' | b'X', digit, ..] = text[end..]
        && digit.is_ascii_hexdigit()
    {
        let (number, taken) = hexadecimal(&text[end + 2..]);
        return (if negative { -number } else { number }, end + 2 + taken);
    }
    let digits = |from: usize| from + run(&text[from..], |byte| byte.is_ascii_digit());
    let is_at = |word: &&str| {
        text[end..].get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word.as_bytes()))
    };
    if let Some(word) = ["infinity", "inf", "nan"].into_iter().find(is_at) {
        end += word.len();
    } else {
        end = digits(end);
        end = if text.get(end) == Some(&b'.') { digits(end + 1) } else { end };
        end = match text[end..] {
            [b'e' | b'E', b'0'..=b'9', ..] => digits(end + 1),
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
            _ => end,
        };
    }
    let number = str::from_utf8(&text[start..end]).ok().and_then(|number| number.parse().ok());
    number.map_or((0.0, 0), |number| (number, end))
}

/// The members of a `%[…]`, after its bracket.
fn set(format: &mut Directives) -> [bool; 256] {
    let (negated, mut previous) = (format.eat(b'^'), None);
    let mut members = [negated; 256];
    while let Some(byte) = format.next().filter(|&byte| byte != b']' || previous.is_none()) {
        let range = previous
            .filter(|_| byte == b'-' && format.rest.first() != Some(&b']'))
            .and_then(|from| Some(from..=format.next()?));
        range.unwrap_or(byte..=byte).for_each(|member| members[usize::from(member)] = !negated);
        previous = Some(byte);
    }
    members
}

impl Call<'_, '_> {
    /// The argument at `index` is the format. Gives what `scanf` returns, and how much input it took.
    pub(super) fn scan(&mut self, input: &[u8], index: usize, args: Vec<u64>) -> Trapped<(u64, usize)> {
        let format = self.text(index)?;
        let mut format = Directives { rest: &format, args: args.into_iter() };
        let (mut assigned, mut at) = (0, 0);
        while let Some(byte) = format.next() {
            let taken = match byte {
                _ if is_space(byte) => Some(run(&input[at..], is_space)),
                b'%' if !format.eat(b'%') => self.scan_field(&mut format, input, &mut at, &mut assigned)?,
                _ => (input.get(at) == Some(&byte)).then_some(1),
            };
            let Some(taken) = taken else {
                return Ok((if assigned == 0 && at == input.len() { EOF } else { assigned }, at));
            };
            at += taken;
        }
        Ok((assigned, at))
    }

    /// Skips any spaces before the field, and gives its length if it matches.
    fn scan_field(
        &mut self,
        format: &mut Directives,
        input: &[u8],
        at: &mut usize,
        assigned: &mut u64,
    ) -> Trapped<Option<usize>> {
        let (skipped, width, length, letter) =
            (format.eat(b'*'), format.number(), format.length(), format.next());
        if !matches!(letter, Some(b'c' | b'[' | b'n')) {
            *at += run(&input[*at..], is_space);
        }
        let most = width.unwrap_or(if letter == Some(b'c') { 1 } else { usize::MAX });
        let field = &input[*at..][..most.min(input.len() - *at)];
        let stored = |number: Const| number.to_bytes()[..number.ty.size() as usize].to_vec();
        let whole = |base, ty| {
            let (number, taken) = integer(field, base);
            (stored(Const::int(ty, number as i64)), taken)
        };
        let string = |taken: usize| ([&field[..taken], &[0]].concat(), taken);
        let (bytes, taken) = match letter.map(|letter| letter.to_ascii_lowercase()) {
            Some(b'd' | b'u') => whole(10, length),
            Some(b'i') => whole(0, length),
            Some(b'o') => whole(8, length),
            Some(b'x') => whole(16, length),
            Some(b'p') => whole(16, Type::PTR),
            Some(b'f' | b'e' | b'g') => {
                let (number, taken) = float(field);
                (stored(Const::float(if length == Type::I64 { Type::F64 } else { Type::F32 }, number)), taken)
            }
            Some(b'c') => (field.to_vec(), field.len()),
            Some(b's') => string(run(field, |byte| !is_space(byte))),
            Some(b'[') => {
                let members = set(format);
                string(run(field, |byte| members[usize::from(byte)]))
            }
            Some(b'n') => (stored(Const::int(length, *at as i64)), 0),
            _ => return Err(unknown_conversion(letter)),
        };
        let matches = taken > 0 || letter == Some(b'n');
        if matches && !skipped {
            self.put(format.arg()?, &bytes)?;
            *assigned += u64::from(taken > 0);
        }
        Ok(matches.then_some(taken))
    }
}
