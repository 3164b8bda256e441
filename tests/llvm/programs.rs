//! C programs must do here what their native binaries do, as clang leaves them and after `max`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use passwalk::engine::Finding;
use passwalk::interp::output_bytes;

use crate::{ir_of, native_binary, open, scratch};

/// With the output, the errors and the exit status.
type Ending = (Vec<u8>, Vec<u8>, Option<i32>);

fn readable((output, errors, status): Ending) -> (String, String, Option<i32>) {
    (output.escape_ascii().to_string(), errors.escape_ascii().to_string(), status)
}

#[test]
#[ignore = "needs clang"]
fn odd_programs_end_as_they_do_natively() {
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/llvm/c")).unwrap() {
        let source = file.unwrap().path();
        let native = Command::new(native_binary(&source, ""))
            .current_dir(scratch(""))
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let expected = readable((native.stdout, native.stderr, native.status.code()));
        for level in ["-O0", "-O1"] {
            let name = format!("{} at {level}", source.display());
            let mut session = open(&name, &ir_of(&format!("clang-22 -std=gnu11 {level}"), &source), "max");
            for step in [0, session.steps()] {
                let ours = session.run(step, None).unwrap();
                assert!(ours.stop.is_none(), "{name}, at step {step}: {:?}", ours.stop);
                let ending = (output_bytes(&ours.output), output_bytes(&ours.errors), ours.status);
                assert_eq!(readable(ending), expected, "{name}, at step {step}");
            }
            let report = session.check(None).unwrap();
            assert!(!matches!(report.finding, Finding::Wrong { .. }), "{name}: {report}");
        }
    }
}
