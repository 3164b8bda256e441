//! How time and memory grow with the program. It prints Markdown for `docs/performance.md`.
//!
//! An argument keeps only the tables whose title contains it, and a second one the single passes whose name does.

mod borrows;
mod calls;
mod effects;
mod loops;
mod measure;
mod objects;
mod rows;
mod scalars;
mod table;
mod writer;

use std::path::Path;
use std::{env, fs};

use passwalk::formats::Format;
use serde_json::json;

/// Writes a program of so many functions, with about so many instructions in all.
type Generator = fn(Format, usize, usize) -> String;

/// A new family of programs is one file and one row here.
const FAMILIES: &[(&str, Format, Generator)] = &[
    ("scalars in IR", Format::Ir, scalars::program),
    ("scalars in Bril", Format::Bril, scalars::program),
    ("calls and flags", Format::Ir, calls::program),
    ("objects", Format::Ir, objects::program),
    ("effects", Format::Ir, effects::program),
    ("loops", Format::Ir, loops::program),
];
/// With the most instructions that a function is given.
const SHAPES: [(&str, usize); 2] = [("one function", usize::MAX), ("many functions", 50)];
const SIZES: [usize; 3] = [1_000, 10_000, 100_000];

fn main() -> std::io::Result<()> {
    let mut filters = env::args().skip(1).filter(|arg| !arg.starts_with("--"));
    let [wanted, passes] = [(); 2].map(|()| filters.next().unwrap_or_default());
    // The programs stay in files, for the wasm bench and for profiling.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scaling");
    fs::create_dir_all(&folder)?;
    let mut index = Vec::new();
    for &(family, format, generate) in FAMILIES {
        for (shape, function_size) in SHAPES {
            let title = format!("{family}, {shape}");
            if title.contains(&wanted) {
                let texts = SIZES.map(|size| generate(format, size.div_ceil(function_size), size));
                table::print(&title, &SIZES, &texts.each_ref().map(|text| rows::all(text, format, &passes)));
                let files = SIZES
                    .map(|size| format!("{title} {size}").replace(',', "").replace(' ', "-").to_lowercase());
                files.iter().zip(texts).try_for_each(|(file, text)| fs::write(folder.join(file), text))?;
                index.push(json!({ "title": title, "format": format, "sizes": SIZES, "files": files }));
            }
        }
    }
    if "borrows".contains(&wanted) {
        borrows::print(&folder)?;
    }
    fs::write(folder.join("index.json"), json!(index).to_string())
}
