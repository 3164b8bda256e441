//! Values as `print` shows them, which is as Bril's reference interpreter does.

use std::fmt::Write;

use crate::ir::{Const, Type};

pub fn show(output: &mut String, ty: Type, bits: u64) {
    match ty {
        Type::CHAR => output.extend(char::from_u32(bits as u32)),
        _ if ty.is_float() => output.push_str(&float(f64::from_bits(bits))),
        _ if ty.scalar_name().is_some() => {
            write!(output, "{}", Const { ty, bits }).expect("a String takes any text")
        }
        _ => write!(output, "{bits:#x}").expect("a String takes any text"),
    }
}

fn float(number: f64) -> String {
    if number.is_nan() {
        return "NaN".into();
    }
    if number.is_infinite() {
        return if number > 0.0 { "Infinity" } else { "-Infinity" }.into();
    }
    if number == 0.0 || number.abs().log10().abs() < 10.0 {
        return rounded_up(|digits| format!("{number:.digits$}"));
    }
    let part = |digits: usize, index| {
        format!("{number:.digits$e}").split('e').nth(index).unwrap_or_default().to_owned()
    };
    let exponent = part(17, 1);
    format!(
        "{}e{}{exponent}",
        rounded_up(|digits| part(digits, 0)),
        if exponent.starts_with('-') { "" } else { "+" }
    )
}

/// 17 digits after the point. Rust rounds a tie to even and JavaScript away from zero. A binary fraction
/// ends in 25 or 75, and only the first makes them differ.
fn rounded_up(with_digits: impl Fn(usize) -> String) -> String {
    let nearest = with_digits(17);
    match nearest.strip_suffix('2') {
        Some(head) if with_digits(60).trim_end_matches('0') == format!("{head}25") => format!("{head}3"),
        _ => nearest,
    }
}
