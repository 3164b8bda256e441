//! Values as `print` shows them, which is as Bril's reference interpreter does for its types.

use std::fmt::Write;

use super::heap::{Heap, Kind};
use super::{Trap, Trapped};
use crate::ir::{Const, Ctor, Type, Types};

/// Stops early once the output is longer than `limit`. Returns whether it showed an address.
pub fn show(
    output: &mut String,
    limit: usize,
    types: &Types,
    heap: &Heap,
    value: (Type, u64),
) -> Trapped<bool> {
    let mut shows_address = false;
    // The objects that are open, each with how many of its fields are done.
    let mut open: Vec<(u64, usize)> = Vec::new();
    let mut next = Some(value);
    while output.len() <= limit {
        match next.take() {
            Some((ty, bits)) if !types.is_object(ty) => {
                shows_address |= types.pointee(ty).is_some() || (ty == Type::PTR && bits != 0);
                scalar(output, ty, bits);
            }
            Some((_, bits)) if bits & 1 == 1 => output.push_str(&types.ctors[Ctor::of_tag(bits)].name),
            Some(_) if open.len() > heap.size() => {
                return Err(Trap::fault("this value contains itself, so it cannot be shown"));
            }
            Some((_, object)) => open.push((object, 0)),
            None => {}
        }
        let Some((object, done)) = open.last_mut() else { break };
        next = advance(output, types, heap, *object, *done);
        *done += 1;
        open.pop_if(|_| next.is_none());
    }
    Ok(shows_address)
}

/// Writes what precedes an object's next field, and returns that field. After the last, it closes the object.
fn advance(output: &mut String, types: &Types, heap: &Heap, object: u64, done: usize) -> Option<(Type, u64)> {
    let (shape, fields) = (heap.shape(object), heap.fields(object));
    let width = shape.fields.len();
    let [name, start, end] = match shape.kind {
        Kind::Weak | Kind::Reference | Kind::Closure(_) | Kind::Clause(_) | Kind::Segment | Kind::Fibers => {
            output.push_str(match shape.kind {
                Kind::Weak => "<weak>",
                Kind::Reference => "<reference>",
                Kind::Segment | Kind::Fibers => "<continuation>",
                _ => "<closure>",
            });
            return None;
        }
        Kind::Tuple => ["", "(", ")"],
        Kind::Ctor(ctor) => [&types.ctors[ctor].name, "(", ")"],
        Kind::Array | Kind::Vector if width == 1 || fields.is_empty() => ["", "[", "]"],
        Kind::Array | Kind::Vector => ["", "[(", ")]"],
    };
    output.extend([name, start].into_iter().filter(|_| done == 0));
    output.push_str(match done {
        _ if done == fields.len() => end,
        0 => "",
        _ if width > 1 && done.is_multiple_of(width) => "), (",
        _ => ", ",
    });
    fields.get(done).map(|&bits| (shape.fields[done % width].0, bits))
}

fn scalar(output: &mut String, ty: Type, bits: u64) {
    match ty {
        Type::CHAR => output.extend(char::from_u32(bits as u32)),
        _ if ty.is_float() => output.push_str(&float(f64::from_bits(bits))),
        _ if ty.scalar_name().is_some() && (ty != Type::PTR || bits == 0) => {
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
