//! A C program that uses much of the language prints what it does natively.

use passwalk::engine::Finding;

use super::*;

#[test]
#[ignore = "needs clang"]
fn the_language_runs_as_it_does_natively() {
    let source = Path::new(SAMPLES).join("language.c");
    let native = native_output(&source);
    for compiler in [
        "clang-22 -O0",
        "clang-22 -O1",
        "clang-22 -O1 -g -Xclang -disable-llvm-passes -fno-discard-value-names",
        "clang-14 -O1 -g -Xclang -disable-llvm-passes",
        "clang-14 -O1",
    ] {
        let text = ir_of(compiler, &source);
        for pipeline in ["llvm-like", "ssa,copy-prop,sroa,max"] {
            let mut session = open(compiler, &text, pipeline);
            assert_eq!(output(compiler, &mut session, 0), native, "{compiler}");
            let report = session.check(None).unwrap();
            assert!(matches!(report.finding, Finding::Same(..)), "{compiler}, {pipeline}: {report}");
        }
    }
}
