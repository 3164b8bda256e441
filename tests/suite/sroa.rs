//! `sroa` on random overlapping accesses: every byte must read as it did before.

use std::fmt::Write;

use fastrand::Rng;
use passwalk::engine::Finding;

use crate::open;

const SLOTS: [&str; 3] = ["a", "b", "c"];
const SIZE: u64 = 16;
const TYPES: [(&str, u64); 10] = [
    ("bool", 1),
    ("i5", 1),
    ("i8", 1),
    ("i16", 2),
    ("i24", 3),
    ("i32", 4),
    ("f32", 4),
    ("i64", 8),
    ("f64", 8),
    ("ptr", 8),
];

fn program(random: &mut Rng) -> String {
    let mut text = String::from(
        "extern fn llvm.memcpy(to: ptr, from: ptr, size: i64, volatile: bool)\n\
         extern fn llvm.memset(to: ptr, byte: i8, size: i64, volatile: bool)\nfn main() {\n",
    );
    SLOTS.iter().for_each(|slot| writeln!(text, "{slot} = alloca({SIZE})").unwrap());
    // Half of the places are aligned, so that some accesses agree.
    let place = |random: &mut Rng, slot: usize, size: u64| {
        let start = random.u64(..=SIZE - size);
        format!(
            "offset({}, {})",
            SLOTS[slot % SLOTS.len()],
            if random.bool() { start } else { start / size * size }
        )
    };
    for _ in 0..random.usize(4..12) {
        let (slot, length, (ty, size)) =
            (random.usize(..SLOTS.len()), random.u64(1..=SIZE), random.choice(TYPES).unwrap());
        let (scalar, range) = (place(random, slot, size), place(random, slot, length));
        let (stored, loaded) = match ty {
            "f32" => (format!("bitcast<f32>({}i32)", random.i32(..)), "bitcast<i32>"),
            "f64" => (format!("bitcast<f64>({})", random.i64(..)), "bitcast<i64>"),
            _ => (format!("cast<{ty}>({})", random.i64(..)), "cast<i64>"),
        };
        match random.u8(..8) {
            // Bytes of -1 make a NaN that is not the usual one.
            0 => writeln!(text, "call llvm.memset({range}, {}, {length}, false)", random.i8(-1..2)),
            1 | 2 => writeln!(
                text,
                "call llvm.memcpy({range}, {}, {length}, false)",
                place(random, slot + 1, length)
            ),
            3 | 4 => writeln!(text, "store<{ty}>({scalar}, {stored})"),
            _ => writeln!(text, "print({loaded}(load<{ty}>({scalar})))"),
        }
        .unwrap();
    }
    text + "print(load<i64>(a), load<i64>(offset(a, 8)))\n}"
}

#[test]
fn overlapping_accesses_keep_their_bytes() {
    for seed in 0..150 {
        let text = program(&mut Rng::with_seed(seed));
        let mut session = open(&text, "sroa,dce,ssa");
        let report = session.check(None).unwrap();
        assert!(matches!(report.finding, Finding::Same(..)), "{text}\n{report}");
        assert!(!session.text(session.steps(), false).contains("load<"), "a slot is left of:\n{text}");
    }
}
