//! Reading numbers, chars and quoted names.

use crate::ir::{Const, Type};

/// The text between the quotes of a token, with its escapes replaced.
pub fn unquote(token: &str) -> Option<String> {
    String::from_utf8(unquote_bytes(token)?).ok()
}

/// The same, where `\xff` may stand for a byte that is no text.
pub fn unquote_bytes(token: &str) -> Option<Vec<u8>> {
    let inner = &token[1..token.len() - 1];
    if inner == "\\" {
        return Some(inner.into());
    }
    let mut letters = inner.chars();
    let mut bytes = Vec::new();
    while let Some(letter) = letters.next() {
        if let ('\\', Some(hex)) = (letter, letters.as_str().strip_prefix('x')) {
            bytes.push(u8::from_str_radix(hex.get(..2)?, 16).ok()?);
            letters = hex[2..].chars();
        } else {
            let letter = if letter == '\\' { escaped(&mut letters)? } else { letter };
            bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes());
        }
    }
    Some(bytes)
}

fn escaped(letters: &mut std::str::Chars) -> Option<char> {
    Some(match letters.next()? {
        '0' => '\0',
        'a' => '\x07',
        'b' => '\x08',
        't' => '\t',
        'n' => '\n',
        'v' => '\x0b',
        'f' => '\x0c',
        'r' => '\r',
        'u' => {
            let (digits, rest) = letters.as_str().strip_prefix('{')?.split_once('}')?;
            *letters = rest.chars();
            char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
        }
        same @ ('\\' | '\'' | '"') => same,
        _ => return None,
    })
}

pub fn only_char(text: &str) -> Option<Const> {
    text.parse().ok().map(Const::char)
}

/// A number of our IR. Without a suffix its type is left open, for the context to settle.
pub fn parse_number(token: &str) -> Result<Const, String> {
    let hex = token.trim_start_matches(['+', '-']).strip_prefix("0x");
    let suffixed = token.rfind(['i', 'f', 'p']).and_then(|at| {
        let ty = Type::scalar(&token[at..]).filter(|ty| !ty.is_float() || hex.is_none())?;
        Some((&token[..at], Some(ty)))
    });
    let (digits, suffix) = suffixed.unwrap_or((token, None));
    let whole = match digits.split_once("0x").filter(|_| hex.is_some()) {
        Some((sign, digits)) => u64::from_str_radix(digits, 16)
            .map(|magnitude| if sign == "-" { magnitude.wrapping_neg() } else { magnitude } as i64),
        None => digits.parse(),
    };
    let open = match whole {
        Ok(whole) => Const { ty: Type::INT_LITERAL, bits: whole as u64 },
        Err(_) if digits.trim_start_matches(['+', '-']).bytes().all(|byte| byte.is_ascii_digit()) => {
            return Err(format!("`{token}` does not fit in 64 bits"));
        }
        Err(_) => {
            Const::float(Type::FLOAT_LITERAL, digits.parse().map_err(|_| format!("`{token}` is no number"))?)
        }
    };
    match suffix {
        Some(ty) => settle(open, ty).ok_or_else(|| format!("`{digits}` does not fit its suffix")),
        None => Ok(open),
    }
}

/// Gives an open literal a type, if it can have that one. Integers may be written signed or unsigned.
pub fn settle(open: Const, ty: Type) -> Option<Const> {
    let whole = open.bits as i64;
    match open.ty {
        Type::INT_LITERAL if ty.is_int() || ty == Type::PTR => {
            let values = 1i128 << ty.bits();
            (-values / 2..values).contains(&whole.into()).then(|| Const::int(ty, whole))
        }
        Type::INT_LITERAL if ty.is_float() => Some(Const::float(ty, whole as f64)),
        Type::FLOAT_LITERAL if ty.is_float() => Some(Const::float(ty, f64::from_bits(open.bits))),
        _ => None,
    }
}

/// A program's argument, as a command line gives it.
pub fn parse_argument(text: &str, ty: Type) -> Option<Const> {
    match ty {
        Type::BOOL => text.parse().ok().map(Const::bool),
        Type::CHAR => only_char(text).or_else(|| only_char(&unquote(&format!("'{text}'"))?)),
        Type::UNIT => (text == "unit").then_some(Const::UNIT),
        _ if ty.is_float() => text.parse().ok().map(|number| Const::float(ty, number)),
        _ => settle(parse_number(text).ok()?, ty),
    }
}
