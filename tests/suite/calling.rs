//! Running any function, with buffers; and how a C program ends.

use passwalk::engine::{Finding, Verdict};
use passwalk::formats::{self, Format};
use passwalk::interp::{self, Buffer, Cause, Comparison, Inputs, Limits};

use crate::{assert_has, open, passwalk};

const FUNCTIONS: &str = r#"
extern fn strchr(s: ptr, c: i32) -> ptr
extern fn strdup(s: ptr) -> ptr
static var calls = i32[0]

fn main() { print(call add_to(alloca(4), 0, 7)) }

fn add_to(a: ptr, n: i64, by: i32) -> i32 {
  store<i32>(@calls, 1)
  jump head(0)
head(i: i64):
  br lt(i, n), body, done
body:
  store<i32>(offset(a, i * 4), add(load<i32>(offset(a, i * 4)), by))
  jump head(add(i, 1))
done:
  ret by
}

fn length(list: ptr) -> i64 {
  br eq(list, null), done, more
more:
  ret add(call length(load<ptr>(offset(list, 8))), 1)
done:
  ret 0
}

fn find(s: ptr, copy: ptr) -> ptr {
  store<ptr>(copy, call strdup(s))
  ret call strchr(s, 32)
}
"#;

fn run(arguments: &[&str]) -> crate::Ended {
    passwalk(&[&["run", "-", "-p", "max"], arguments].concat(), FUNCTIONS)
}

#[test]
fn a_private_function_runs_on_given_buffers_after_any_pipeline() {
    let ended = run(&["--function", "add_to", "--", "[1,", "2,", "3]", "2", "10"]);
    let expected = "running add_to(a, 2, 10)\n   with a = i32[1, 2, 3]\nadd_to returned 10\n\
                    leaving a = i32[11, 12, 3]\nleaving @calls = i32[1]\n";
    assert_eq!((ended.status, &*ended.stderr), (0, expected));
    assert_has(
        &run(&["--", "@add_to", "i16[1]", "1", "1"]).stderr,
        "reads 4 bytes at offset 0 of an argument's buffer",
    );
    assert_has(&run(&["--function", "absent"]).stderr, "there is no function `absent`");
    assert_has(&run(&["--", "@add_to", "[x]", "1", "1"]).stderr, "`[x]` does not fit `a: ptr`");
}

#[test]
fn addresses_are_told_by_what_they_point_into() {
    let ended = run(&["--", "@find", "\"to", "be\"", "zeros(8)"]);
    assert_has(
        &ended.stderr,
        "find returned s + 2\nleaving s = \"to be\\0\"\nleaving copy = ptr[heap.1]\nleaving heap.1 = \"to be\\0\"",
    );
}

#[test]
fn generated_buffers_follow_how_they_are_read() {
    let ended = run(&["--function", "length"]);
    assert_has(&ended.stderr, "with list = zeros(8), ptr[list.8]\n");
    assert_has(&ended.stderr, "length returned 4");
    let ended = passwalk(&["check", "-", "-p", "max", "--function", "add_to"], FUNCTIONS);
    assert_has(&ended.stdout, "same: ");
}

#[test]
fn buffers_count_in_the_comparison() {
    let inputs = Inputs {
        arguments: vec![interp::Argument::Buffer(0)],
        buffers: vec![Buffer::holding("p".into(), vec![0; 4])],
        reports_memory: true,
        ..Inputs::default()
    };
    let [before, after] = [1, 2].map(|value| {
        let module =
            formats::read(&format!("fn f(p: ptr) {{ store<i32>(p, {value}) }}"), Format::Ir).unwrap();
        interp::run_with(&module, module.find("f").unwrap(), &inputs, Limits::default())
    });
    let reason = "the memory ended with `p = i32[1]`, and now ends with `p = i32[2]`";
    assert_eq!(interp::compare(&before, &after), Comparison::Different(reason.into()));
}

#[test]
fn c_without_a_main_is_checked_function_by_function() {
    let text = "define i32 @get(ptr %p) {\n %a = load i32, ptr %p\n %b = add i32 %a, 0\n ret i32 %b\n}\n\
                define void @stuck() {\n call void @unknown()\n ret void\n}\n";
    let mut session = open(text, "fold");
    let report = session.check(None).unwrap();
    assert!(matches!(report.finding, Finding::Same(3, 2)), "{report}");
    assert_eq!(report.functions, Some((1, 2)));
    assert_eq!(session.report(session.steps(), None).verdict, Verdict::Same);
}

#[test]
fn a_c_program_has_its_arguments_its_input_and_its_exit_status() {
    let text = "define i32 @main(i32 %argc, ptr %argv) {\n %at = getelementptr ptr, ptr %argv, i64 1\n\
                %first = load ptr, ptr %at\n call i32 @puts(ptr %first)\n call ptr @malloc(i64 1)\n\
                %c = call i32 @getchar()\n %sum = add i32 %c, %argc\n ret i32 %sum\n}\n";
    let file = format!("{}/argv.ll", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&file, text).unwrap();
    let ended = passwalk(&["run", &file, "--", "two words", "x"], "A");
    assert_eq!((ended.status, &*ended.stdout, &*ended.stderr), (68, "two words\n", ""));
    assert_eq!(open(text, "").run(0, Some(&["x", "<\"\\n\""])).unwrap().status, Some(12));
}

#[test]
fn misusing_the_library_is_a_fault() {
    let prelude = "extern fn malloc(n: i64) -> ptr\nextern fn free(p: ptr)\nextern fn printf(f: ptr, ...) -> i32\n\
                   extern fn strcpy(to: ptr, from: ptr) -> ptr\nextern fn __assert_fail(what: ptr)\nextern fn fclose(f: ptr)\n\
                   static format = \"%d\\0\"\nstatic unended = \"ab\"\n";
    for (lines, message) in [
        ("call free(p)\n call free(p)", "freed already"),
        ("call free(p)\n load<i8>(p)", "memory that was freed"),
        ("call free(offset(p, 1))", "not its start"),
        ("call free(alloca(1))", "not from `malloc`"),
        ("call printf(@format)", "needs more arguments"),
        ("call printf(@unended)", "reads 3 bytes at offset 0 of `unended`"),
        ("call strcpy(p, @format)", "writes 3 bytes at offset 0 of a heap block, which has 2 bytes"),
        ("call __assert_fail(@format)", "the assertion `%d` failed"),
        ("call fclose(null)", "no open stream"),
    ] {
        let text = format!("{prelude}fn main() {{\n p = call malloc(2)\n {lines}\n}}");
        let (cause, problem) = open(&text, "").run(0, None).unwrap().stop.unwrap();
        assert_eq!(
            (cause, problem.place.unwrap().line as usize),
            (Cause::Fault, text.lines().count() - 1),
            "{lines}"
        );
        assert_has(&problem.message, message);
    }
}
