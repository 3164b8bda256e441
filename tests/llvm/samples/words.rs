//! Traits, enums, iterators, formatting and wide integers, for rustc to make LLVM IR of.

use std::collections::HashMap;
use std::fmt::Display;

fn describe(word: &str) -> Box<dyn Display> {
    match word.parse::<u64>() {
        Ok(number) => Box::new(u128::from(number).pow(2)),
        Err(error) => Box::new(error),
    }
}

fn main() {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for word in std::env::args().skip(1) {
        *counts.entry(word).or_default() += 1;
    }
    if let Some((word, count)) = counts.iter().max_by_key(|(_, count)| **count) {
        println!("{count} times {}", describe(word));
    }
}
