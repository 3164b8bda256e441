//! Random programs from csmith must print the checksum of their native binaries.

use std::ops::RangeInclusive;
use std::process::Command;

use crate::{ir_of, is_full, native_binary, open, output, scratch};

const SMALL: &str = "--no-argc --no-volatiles --no-bitfields --no-packed-struct --no-unions --max-funcs 3 \
                     --max-block-depth 3 --max-expr-complexity 5 --max-array-dim 2 --max-array-len-per-dim 4";
const HEADERS: &str = "-I/usr/include/csmith";

/// A program that takes over a second natively is skipped.
fn sweep(family: &str, flags: &str, seeds: RangeInclusive<u32>) {
    let mut skipped = Vec::new();
    for seed in seeds.clone() {
        let source = scratch(&format!("csmith-{family}-{seed}.c"));
        let mut csmith = Command::new("csmith");
        csmith.args(flags.split(' ')).args(["--seed", &seed.to_string(), "-o"]).arg(&source);
        // It leaves a file in its working directory.
        assert!(csmith.current_dir(scratch("")).status().expect("csmith is installed").success());
        // The limit is on processor time, so a busy machine skips no more.
        let mut limited = Command::new("sh");
        let native = limited
            .args(["-c", "ulimit -c 0; ulimit -t 1; exec \"$0\""])
            .arg(native_binary(&source, HEADERS))
            .output()
            .unwrap();
        if native.status.code().is_none() {
            skipped.push(seed);
            continue;
        }
        let checksum = String::from_utf8(native.stdout).unwrap();
        assert!(checksum.starts_with("checksum = "), "{source:?}");
        for level in ["-O0", "-O1"] {
            let name = format!("{} at {level}", source.display());
            let mut session = open(&name, &ir_of(&format!("clang-22 {HEADERS} {level}"), &source), "max");
            session.set_fuel(u64::MAX);
            for step in [session.steps(), 0] {
                assert_eq!(output(&name, &mut session, step), checksum, "{name}, at step {step}");
            }
        }
    }
    println!("{family}: of the seeds {seeds:?}, these were skipped: {skipped:?}");
    assert!(skipped.len() * 2 < seeds.count());
}

#[test]
#[ignore = "needs clang"]
fn small_programs_print_their_checksum() {
    sweep("small", SMALL, 1..=if is_full() { 300 } else { 10 });
}

#[test]
#[ignore = "needs clang"]
fn programs_with_volatiles_and_unions_print_their_checksum() {
    sweep("large", "--no-bitfields", 1..=if is_full() { 50 } else { 2 });
}
