//! Writing Bril.

use passwalk::engine::Finding;
use passwalk::formats::Syntax;

use crate::{assert_has, open, output, passwalk};

/// Checks that both syntaxes read back and print what the program does. Returns the text.
#[track_caller]
fn exported(program: &str, pipeline: &str) -> String {
    let mut session = open(program, pipeline);
    let [text, json] =
        [Syntax::Text, Syntax::Json].map(|syntax| session.bril(session.steps(), syntax).unwrap());
    let arguments: Vec<&str> = passwalk::formats::arguments_comment(program).split_whitespace().collect();
    assert_eq!(output(&text), output(program), "{text}");
    assert_eq!(open(&json, "").run(0, Some(&arguments)).unwrap().output, output(program), "{json}");
    text
}

fn executed(program: &str) -> u64 {
    open(program, "").run(0, None).unwrap().counters.executed
}

const SWAP: &str = include_str!("../traces/out-of-ssa-swap.pw");

#[test]
fn the_swap_and_the_lost_copy_survive() {
    assert_eq!(output(&exported(SWAP, "")), "1 2\n2 1\n1 2\n");
    assert_eq!(output(&exported(include_str!("../traces/out-of-ssa-lost-copy.pw"), "")), "3\n");
}

#[test]
fn phis_that_run_in_turn_break_the_swap() {
    let report = open(SWAP, "out-of-ssa(parallel-copy=off)").check(None).unwrap();
    assert!(matches!(report.finding, Finding::Wrong { .. }), "{report}");
}

#[test]
fn two_equal_allocs_stay_two() {
    for pipeline in ["lvn,tdce", "ssa,gvn,dce", "max"] {
        let program =
            "# ARGS: 2\n@main(n: int) { p: ptr<int> = alloc n; q: ptr<int> = alloc n; one: int = const 1;
            store p n; store q one; x: int = load p; y: int = load q; print x y; free p; free q; }";
        assert_eq!(output(&exported(program, pipeline)), "2 1\n");
    }
}

#[test]
fn nan_and_negative_zero_keep_their_meaning() {
    let program = "# ARGS: -0.0\n@main(z: float) { zero: float = const 0; minus: float = const -0.0;
        sum: float = fadd z zero; product: float = fmul z zero; n: float = fdiv zero zero; m: float = fdiv z z;
        same: bool = feq m m; one: float = const 1; low: float = fdiv one minus; print sum product minus n same low; }";
    for pipeline in ["", "lvn,tdce", "max"] {
        assert_eq!(
            output(&exported(program, pipeline)),
            "0.00000000000000000 -0.00000000000000000 -0.00000000000000000 NaN false -Infinity\n"
        );
    }
}

#[test]
fn a_loop_that_runs_zero_times_does_not_divide() {
    let program = "# ARGS: 0\nfn main(n: i64) {\njump head(0)\nhead(i: i64):\nbr lt(i, n), body, done
        body:\nprint(div(7, n))\njump head(add(i, 1))\ndone:\nprint(n)\n}";
    assert_eq!(output(&exported(program, "max")), "0\n");
}

#[test]
fn literals_that_some_tool_misreads_are_computed() {
    let text = exported(r"fn main() { print(9007199254740993, inf, nan, '\'', 'λ', '\n', '\\', 1e300) }", "");
    for absent in ["9007199254740993", "inf", "const nan", "'''"] {
        assert!(
            !text.lines().any(|line| line.contains(" const ") && line.contains(absent)),
            "{absent} in {text}"
        );
    }
    assert_has(&text, r"const '\n'");
}

#[test]
fn names_become_brils() {
    let text = exported(
        "fn main() {\nconst = 1\n\"a b\" = 2\na_b = 3\njump \"1st\"\n\"1st\":\ncall größe(const, \"a b\", a_b)\n}
         fn größe(x: i64, y: i64, z: i64) -> i64 {\nprint(x, y, z)\nret x\n}",
        "",
    );
    assert!(text.is_ascii() && !text.contains(" const:"), "{text}");
}

#[test]
fn a_loop_needs_no_jump_and_no_const_on_each_trip() {
    let program = |trips| {
        format!(
            "# ARGS: {trips}\nfn main(n: i64) {{\njump head(0)\nhead(i: i64):\nbr lt(i, n), body, done
             body:\nprint(mul(i, 3))\njump head(add(i, 1))\ndone:\n}}"
        )
    };
    let [ten, twenty] = [10, 20].map(|trips| executed(&exported(&program(trips), "")));
    assert_eq!(twenty - ten, 10 * ["lt", "br", "mul", "print", "add"].len() as u64);
}

#[test]
fn a_const_stays_in_the_branch_that_needs_it() {
    let program = "# ARGS: false\nfn main(c: bool) {\nbr c, rare, done\nrare:\nprint(1, 2, 3)\ndone:\n}";
    assert_eq!(executed(&exported(program, "")), 1);
}

#[test]
fn a_recursive_function_is_handed_its_constants() {
    let text = exported(
        "fn main() { call down(3) }
         fn down(n: i64) {\nbr eq(n, 0), done, more\nmore:\ncall down(sub(n, 1))\nprint(n)\ndone:\n}",
        "",
    );
    assert_has(&text, "@down(n: int, c0: int, c1: int)");
}

#[test]
fn a_var_without_a_value_is_not_copied() {
    let program = "# ARGS: false\nfn main(c: bool) {\nvar x: i64\nvar p: ptr<i64>\nvar y = x\nvar q = p
        br c, use, done\nuse:\nstore(q, y)\ndone:\n}";
    let text = exported(program, "");
    assert_has(&text, "x: int = const 0;");
    assert_has(&text, "p: ptr<int> = undef;");
}

#[test]
fn an_empty_function_has_an_instruction_and_unreachable_still_faults() {
    assert_eq!(exported("fn main() { }", ""), "@main {\n  ret;\n}\n");
    let text = open("fn main() { unreachable }", "").bril(0, Syntax::Text).unwrap();
    assert!(open(&text, "").run(0, None).unwrap().stop.is_some());
}

#[test]
fn what_bril_lacks_is_named_with_its_place() {
    for (program, construct) in [
        ("fn main() { print(tuple(1, 2)) }", "the type `(i64, i64)`"),
        ("fn main(x: i32) { }", "the type `i32`"),
        ("fn main(x: i64) { print(xor(x, x)) }", "`xor` on `i64`"),
        ("fn main(x: i64) { print(cast<f64>(x)) }", "a `cast` from `i64` to `f64`"),
        ("fn main() { p = slot<i64>(1) }", "a stack slot"),
        ("fn main() -> i64 { ret 1 }", "a `main` that returns a value"),
        ("fn two() -> i64, i64 { ret 1, 2 }", "`two`, a function with several results"),
        ("global var g: i64 = 1\nfn main() { print(@g) }", "the global `g`"),
        ("extern fn gc()\nfn main() { call gc() }", "a call of the extern `gc`"),
        ("fn main() { raise Unhandled }", "exceptions"),
        ("effect Ask() -> i64\nfn main() { print(perform Ask()) }", "effect handlers"),
    ] {
        let ended = passwalk(&["opt", "-", "--emit", "bril"], program);
        assert_eq!((ended.status, &*ended.stdout), (3, ""), "{program}");
        assert_has(&ended.stderr, &format!("Bril cannot express {construct}"));
        assert_has(&ended.stderr, "<stdin>:");
    }
}

#[test]
fn no_const_moves_into_a_long_chain_of_tests_in_a_loop() {
    let each = |line: fn(u32) -> String| (0..12).map(line).collect::<String>();
    let constants = each(|arm| format!("k{arm}: int = const {};", 1000 + arm));
    let arms = each(|arm| {
        format!("c: bool = eq i k{arm}; br c .y{arm} .n{arm}; .y{arm}: print i; jmp .next; .n{arm}:")
    });
    let program = format!(
        "# ARGS: 200\n@main(n: int) {{ {constants} one: int = const 1; i: int = const 0; .head: {arms}
        .next: i: int = add i one; c: bool = lt i n; br c .head .done; .done: }}"
    );
    assert!(executed(&exported(&program, "default")) <= executed(&program));
}

#[test]
fn a_literal_that_the_input_spelled_stays_one_instruction() {
    let program = "@main { a: char = const 'é'; b: int = const 6364136223846793005; print a b; }";
    assert_eq!(executed(&exported(program, "max")), 3);
}
