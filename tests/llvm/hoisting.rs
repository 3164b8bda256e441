//! The remarks that `tests/suite/loops.rs` holds `licm` to are those that `opt` gives.

use std::fs;
use std::path::Path;

use crate::tool;

#[test]
#[ignore = "needs LLVM"]
fn the_recorded_remarks_are_those_of_opt() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/loops");
    let command = "opt-22 -passes=sroa,simplifycfg,loop(loop-rotate),loop-mssa(licm) -pass-remarks=licm \
                   -pass-remarks-missed=licm -disable-output";
    let (_, remarks) = tool(command, &folder.join("hoisting.ll"));
    assert_eq!(remarks, fs::read_to_string(folder.join("hoisting.remarks")).unwrap());
}
