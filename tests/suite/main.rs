//! The engine and the command line, as their users meet them. One binary, so that it links once.

mod analyses;
mod asking;
mod borrows;
mod bril_export;
mod bytes;
mod calling;
mod cli;
mod data;
mod docs;
mod effects;
mod engine;
mod experiments;
mod extremes;
mod files;
mod grading;
mod inlining;
mod lessons;
mod links;
mod llvm;
mod loops;
mod objects;
mod own_pass;
mod pasting;
mod reading;
mod running;
mod sroa;
mod textbook;

use std::io::Write;
use std::process::{Command, Stdio};

use passwalk::engine::Session;
use passwalk::passes::parse_pipeline;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[track_caller]
fn open(text: &str, pipeline: &str) -> Session {
    Session::open(text.into(), None, &parse_pipeline(pipeline).unwrap()).unwrap()
}

/// What the program prints, given that it ends well.
#[track_caller]
fn output(text: &str) -> String {
    let execution = open(text, "").run(0, None).unwrap();
    assert!(execution.stop.is_none(), "{:?}", execution.stop);
    execution.output
}

#[derive(Debug)]
struct Ended {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs the binary in the repository's root.
fn passwalk(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Ended {
    let mut child = Command::new(env!("CARGO_BIN_EXE_passwalk"))
        .args(arguments)
        .current_dir(ROOT)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that is refused may end without reading.
    child.stdin.take().unwrap().write_all(stdin.as_ref()).ok();
    let ended = child.wait_with_output().unwrap();
    let [stdout, stderr] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ended { status: ended.status.code().unwrap(), stdout, stderr }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
