//! The formats of `printf`.

use super::Call;
use crate::interp::{Cause, Trap, Trapped};
use crate::ir::{Const, Type};

/// A place in a format, and the arguments that are left. `scanf` reads its formats with this too.
pub struct Directives<'f> {
    pub rest: &'f [u8],
    pub args: std::vec::IntoIter<u64>,
}

impl Directives<'_> {
    pub fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        self.rest.first() == Some(&byte) && self.next().is_some()
    }

    pub fn arg(&mut self) -> Trapped<u64> {
        self.args.next().ok_or_else(|| Trap::fault("the format needs more arguments than the call passed"))
    }

    pub fn number(&mut self) -> Option<usize> {
        let digits =
            self.rest.split_off(..self.rest.iter().take_while(|byte| byte.is_ascii_digit()).count())?;
        digits
            .iter()
            .map(|digit| usize::from(digit - b'0'))
            .reduce(|sum, digit| sum.saturating_mul(10).saturating_add(digit))
    }

    /// The type of integer that a modifier such as `hh` or `l` stands for.
    pub fn length(&mut self) -> Type {
        let mut ty = Type::I32;
        loop {
            ty = match ty {
                Type::I16 if self.eat(b'h') => Type::I8,
                _ if self.eat(b'h') => Type::I16,
                _ if b"lLqjzt".iter().any(|&long| self.eat(long)) => Type::I64,
                _ => return ty,
            };
        }
    }

    /// A width or a precision, which `*` takes from the arguments.
    fn amount(&mut self) -> Trapped<Option<i64>> {
        Ok(if self.eat(b'*') {
            Some((self.arg()? as i32).into())
        } else {
            self.number().map(|number| number.min(i32::MAX as usize) as i64)
        })
    }
}

pub fn unknown_conversion(letter: Option<u8>) -> Box<Trap> {
    let letter = letter.unwrap_or(b' ').escape_ascii();
    Box::new(Trap(Cause::Missing, format!("the conversion `%{letter}` is not known here")))
}

struct Conversion {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    length: Type,
    letter: u8,
}

impl Call<'_, '_> {
    /// The argument at `index` is the format.
    pub(super) fn format(&mut self, index: usize, args: Vec<u64>) -> Trapped<Vec<u8>> {
        let format = self.text(index)?;
        let (mut format, mut out) = (Directives { rest: &format, args: args.into_iter() }, Vec::new());
        while let Some(byte) = format.next() {
            if byte != b'%' || format.eat(b'%') {
                out.push(byte);
                continue;
            }
            let conversion = Conversion::read(&mut format)?;
            if out
                .len()
                .max(conversion.width)
                .max(conversion.precision.filter(|_| conversion.letter != b's').unwrap_or(0))
                > self.output_limit
            {
                return Err(Trap::limit("output", self.output_limit >> 20));
            }
            if conversion.letter == b'n' {
                self.bytes.store(conversion.length, format.arg()?, out.len() as u64)?;
            } else {
                let (prefix, body) = self.convert(&conversion, format.arg()?)?;
                conversion.pad(&prefix, &body, &mut out);
            }
        }
        self.work += out.len() as u64;
        Ok(out)
    }

    /// What goes before any zeros that pad it, and what goes after.
    fn convert(&mut self, conversion: &Conversion, arg: u64) -> Trapped<(String, Vec<u8>)> {
        let (is_wide, most) =
            (conversion.length == Type::I64, conversion.precision.map_or(u64::MAX, |most| most as u64));
        let utf8 = |codes: &[[u8; 4]]| {
            codes
                .iter()
                .filter_map(|&code| char::from_u32(u32::from_le_bytes(code)))
                .collect::<String>()
                .into_bytes()
        };
        let text = match conversion.letter {
            b'c' if is_wide => utf8(&[(arg as u32).to_le_bytes()]),
            b'c' => vec![arg as u8],
            b's' if arg == 0 => b"(null)".into(),
            b's' if is_wide => utf8(self.text_at(arg, 4, most)?.as_chunks().0),
            b's' => self.text_at(arg, 1, most)?,
            b'p' if arg == 0 => b"(nil)".into(),
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'p' => {
                self.outcome.shows_address |= self.bytes.is_address(arg);
                return Ok(conversion.cased(conversion.integer(arg)));
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                return Ok(conversion.cased(conversion.float(f64::from_bits(arg))));
            }
            other => return Err(unknown_conversion(Some(other))),
        };
        Ok((String::new(), text))
    }
}

/// No `f64` has more digits than this that are not zero.
const MOST_DIGITS: usize = 1100;

impl Conversion {
    fn read(format: &mut Directives) -> Trapped<Self> {
        let mut flags: Vec<u8> =
            std::iter::from_fn(|| b"-+ #0'".iter().copied().find(|&flag| format.eat(flag))).collect();
        let width = format.amount()?.unwrap_or(0);
        flags.extend((width < 0).then_some(b'-'));
        let precision = if format.eat(b'.') { format.amount()?.unwrap_or(0).try_into().ok() } else { None };
        let (length, letter) = (format.length(), format.next().ok_or_else(|| unknown_conversion(None))?);
        Ok(Self { flags, width: width.unsigned_abs() as usize, precision, length, letter })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn cased(&self, (prefix, body): (String, String)) -> (String, Vec<u8>) {
        match self.letter.is_ascii_uppercase() {
            true => (prefix.to_ascii_uppercase(), body.to_ascii_uppercase().into()),
            false => (prefix, body.into()),
        }
    }

    fn pad(&self, prefix: &str, body: &[u8], out: &mut Vec<u8>) {
        let takes_zeros = match self.letter.to_ascii_lowercase() {
            b'c' | b's' => false,
            b'f' | b'e' | b'g' | b'a' => body[0].is_ascii_digit(),
            _ => self.precision.is_none(),
        };
        let room = self.width.saturating_sub(prefix.len() + body.len());
        let (at, filler) = match self.has(b'-') {
            true => (2, b' '),
            false if self.has(b'0') && takes_zeros => (1, b'0'),
            false => (0, b' '),
        };
        for (index, part) in [prefix.as_bytes(), body, &[]].into_iter().enumerate() {
            out.resize(out.len() + if index == at { room } else { 0 }, filler);
            out.extend(part);
        }
    }

    fn sign(&self, negative: bool) -> String {
        let signs = [(negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")];
        signs.iter().find(|sign| sign.0).map_or("", |sign| sign.1).into()
    }

    fn integer(&self, arg: u64) -> (String, String) {
        let number = Const::int(if self.letter == b'p' { Type::I64 } else { self.length }, arg as i64);
        let (signed, unsigned) = (number.bits as i64, u64::from_le_bytes(number.to_bytes()));
        let (prefix, digits) = match self.letter {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'u' => (String::new(), unsigned.to_string()),
            b'o' => (String::new(), format!("{unsigned:o}")),
            hex => (
                if hex == b'p' || (self.has(b'#') && unsigned != 0) { "0x" } else { "" }.into(),
                format!("{unsigned:x}"),
            ),
        };
        let digits = digits.trim_start_matches('0');
        let zeros = self.precision.unwrap_or(1).saturating_sub(digits.len());
        (prefix, "0".repeat(zeros.max((self.letter == b'o' && self.has(b'#')).into())) + digits)
    }

    fn float(&self, number: f64) -> (String, String) {
        let (sign, number) = (self.sign(number.is_sign_negative()), number.abs());
        let (letter, precision) = (self.letter.to_ascii_lowercase(), self.precision.unwrap_or(6));
        let (mut digits, exponent) = match letter {
            _ if !number.is_finite() => return (sign, if number.is_nan() { "nan" } else { "inf" }.into()),
            b'a' => return (sign + "0x", hexadecimal(number, self.precision)),
            b'f' => (fixed(number, precision), None),
            b'e' => scientific(number, precision),
            _ => match scientific(number, precision.max(1) - 1) {
                (_, Some(exponent)) if (-4..precision.max(1) as i32).contains(&exponent) => {
                    (fixed(number, (precision.max(1) as i32 - 1 - exponent) as usize), None)
                }
                large_or_small => large_or_small,
            },
        };
        match (self.has(b'#'), digits.contains('.')) {
            (true, false) => digits.push('.'),
            (false, true) if letter == b'g' => {
                digits = digits.trim_end_matches('0').trim_end_matches('.').into()
            }
            _ => {}
        }
        (sign, digits + &exponent.map_or(String::new(), |exponent| format!("e{exponent:+03}")))
    }
}

fn fixed(number: f64, precision: usize) -> String {
    format!("{number:.*}", precision.min(MOST_DIGITS)) + &"0".repeat(precision.saturating_sub(MOST_DIGITS))
}

fn scientific(number: f64, precision: usize) -> (String, Option<i32>) {
    let text = format!("{number:.*e}", precision.min(MOST_DIGITS));
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    (digits.to_owned() + &"0".repeat(precision.saturating_sub(MOST_DIGITS)), exponent.parse().ok())
}

fn hexadecimal(number: f64, precision: Option<usize>) -> String {
    const DIGITS: usize = 13;
    let (biased, fraction) = ((number.to_bits() >> 52) as i32, number.to_bits() % (1 << 52));
    let exponent = if number == 0.0 { 0 } else { biased.max(1) - 1023 };
    let kept = precision.map_or(DIGITS, |precision| precision.min(DIGITS));
    let scaled = (u64::from(biased > 0) << 52 | fraction) as f64 / (1u64 << (4 * (DIGITS - kept))) as f64;
    let digits = format!("{:01$x}", scaled.round_ties_even() as u64, kept + 1);
    let fraction = match precision {
        Some(precision) => digits[1..].to_owned() + &"0".repeat(precision - kept),
        None => digits[1..].trim_end_matches('0').into(),
    };
    format!("{}{}{fraction}p{exponent:+}", &digits[..1], if fraction.is_empty() { "" } else { "." })
}
