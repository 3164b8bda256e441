//! Merging two region abstractions into one. That only adds dependencies: it can cause a false error, but
//! cannot hide a true one.

use std::collections::{BTreeMap, BTreeSet};

use super::{Element, Elements, Loan, Marker};

#[derive(Clone, Debug)]
pub struct Merged {
    pub elements: Elements,
    /// The loans that met their borrows.
    pub cancelled: Vec<Loan>,
    /// The elements that were marked left and right, and are now unmarked.
    pub fused: Vec<Element>,
}

/// A bit for the left context, and one for the right.
fn sides(marker: Marker) -> u8 {
    [0b11, 0b01, 0b10][marker as usize]
}

/// A loan cancels its borrow on each side where both are present. That also unties a knot, where the second
/// lends to the first: on each side the real borrows are acyclic, so an inner edge says nothing.
pub fn merge(first: &BTreeSet<Element>, second: &BTreeSet<Element>) -> Merged {
    let mut present: BTreeMap<Element, u8> = BTreeMap::new();
    for element in first.iter().chain(second) {
        *present.entry(element.marked(Marker::Both)).or_default() |= sides(element.marker);
    }
    let (mut elements, mut cancelled, mut fused) = (BTreeSet::new(), Vec::new(), Vec::new());
    for (&element, &own) in &present {
        let met = own & present.get(&element.counterpart()).unwrap_or(&0);
        cancelled.extend((met != 0 && element.lends).then_some(element.loan));
        // A shared loan stays, as others may borrow it too.
        let kept = if element.lends && !element.mutable { own } else { own & !met };
        let marker =
            [Marker::Both, Marker::Left, Marker::Right].into_iter().find(|&marker| sides(marker) == kept);
        elements.extend(marker.map(|marker| element.marked(marker)));
        let was_marked = !first.contains(&element) && !second.contains(&element);
        fused.extend((marker == Some(Marker::Both) && was_marked).then_some(element));
    }
    Merged { elements: elements.into(), cancelled, fused }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(text: &str) -> BTreeSet<Element> {
        let element = |text: &str| Element {
            mutable: text.starts_with('M'),
            lends: &text[1..2] == "L",
            loan: Loan(text[3..4].parse().unwrap()),
            marker: match &text[4..] {
                "@L" => Marker::Left,
                "@R" => Marker::Right,
                _ => Marker::Both,
            },
        };
        text.split(", ").map(element).collect()
    }

    #[test]
    fn merges_cancel_untie_and_fuse() {
        for (first, second, merged) in [
            ("MB 0, ML 1", "MB 1, ML 2", "MB 0, ML 2"),
            ("ML 0, ML 1", "MB 0@L, ML 2", "ML 0@R, ML 1, ML 2"),
            ("ML 0, MB 1@L", "MB 0, MB 1@R", "MB 1"),
            ("SB 0, SL 1", "SB 1, SL 2", "SB 0, SL 1, SL 2"),
            ("MB 0@L, ML 1@R, ML 2", "ML 0@L, MB 1@R, MB 3", "MB 3, ML 2"),
        ] {
            assert_eq!(*merge(&set(first), &set(second)).elements, set(merged), "{first} + {second}");
        }
    }
}
