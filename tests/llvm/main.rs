//! The reader and the interpreter against LLVM's own tools. These tests need clang, so `./build.sh test` runs them
//! only when `PASSWALK_LLVM` is `quick` or `full`. `docs/llvm.md` lists what they need.

mod csmith;
mod hoisting;
mod imports;
mod programs;
mod samples;
mod stb_image;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use passwalk::engine::Session;
use passwalk::passes::parse_pipeline;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/llvm/samples");

fn is_full() -> bool {
    std::env::var("PASSWALK_LLVM").is_ok_and(|extent| extent == "full")
}

/// A path for a file that a test makes.
fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn write_scratch(name: &str, text: &str) -> PathBuf {
    fs::write(scratch(name), text).unwrap();
    scratch(name)
}

/// Runs a command, whose words are apart by spaces, on a file. Gives its standard output and error.
fn tool(command: &str, file: &Path) -> (String, String) {
    let mut words = command.split_whitespace();
    let output = Command::new(words.next().unwrap()).arg(file).args(words).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run `{command}`: {error}"));
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "`{command}` failed on {file:?}: {stderr}");
    (stdout, stderr)
}

/// `compiler` is a clang with its flags.
fn ir_of(compiler: &str, source: &Path) -> String {
    tool(&format!("{compiler} -w -S -emit-llvm -o -"), source).0
}

fn native_binary(source: &Path, flags: &str) -> PathBuf {
    let binary = scratch(&source.file_stem().unwrap().to_string_lossy());
    let built = Command::new("clang-22")
        .arg(source)
        .args(flags.split_whitespace())
        .args(["-w", "-std=gnu11", "-lm", "-o"])
        .arg(&binary)
        .status()
        .unwrap();
    assert!(built.success(), "{source:?}");
    binary
}

/// What the C program prints when clang compiles it.
fn native_output(source: &Path) -> String {
    String::from_utf8(Command::new(native_binary(source, "")).output().unwrap().stdout).unwrap()
}

#[track_caller]
fn open(name: &str, text: &str, pipeline: &str) -> Session {
    let session = Session::open(text.into(), None, &parse_pipeline(pipeline).unwrap());
    let session = session.unwrap_or_else(|rejection| panic!("{name}: {:#?}", rejection.problems));
    assert_eq!(session.warning(), None, "{name}");
    session
}

/// What it prints at a step, given that it ends well.
#[track_caller]
fn output(name: &str, session: &mut Session, step: u32) -> String {
    let execution = session.run(step, None).unwrap();
    assert!(execution.stop.is_none(), "{name}, at step {step}: {:?}", execution.stop);
    execution.output
}
