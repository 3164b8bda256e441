//! Figures, in the notations that books and slides use.

use passwalk::formats::Format;

use crate::{assert_has, open, output, passwalk};

fn ir(figure: &str) -> String {
    open(figure, "").text(0, false)
}

fn cfg(figure: &str) -> String {
    passwalk(&["analyze", "-", "cfg"], figure)
        .stdout
        .replace("\n  ", "; ")
        .replace("fn main; ", "")
        .trim()
        .into()
}

#[test]
fn every_notation_of_one_loop_gives_one_program() {
    let expected = ir("i = 0\nB2: i = i + 2\nif i <= 5 goto B2\nprint i");
    for figure in [
        "(1) i := 0\n(2) i := i + 2\n(3) if i ≤ 5 goto (2)\n(4) print i",
        "100: i ← 0\n101: i ← i + 2\n102: if (i <= 5) then goto 101\n103: write(i)",
        "1. i <- 0\n2. i += 2\n3. IF i <= 5 GO TO 2\n4. PRINT i",
        "1) i = 0 // start\n2) i = i+2 /* step */\n3) ifTrue i<=5 goto 2\n4) output i",
        "1 i = 0\n2 i = add(i, 2)\n3 if i <= 5 then 2 else 4\n4 print i",
        "i = 0; i = i + 2; if i <= 5 goto 2; print i;",
        "B1\n  i ← 0\nB2\n  i ← i + 2\n  (i ≤ 5) → B2,B3\nB3\n  print i",
        "d1: i = 0\nlabel B2\nd2: i = i + 2\nif i <= 5 goto B2 else goto B3\nB3: print i",
        "B1: i = 0\nB2: i = i + 2\ni <= 5\nB3: print i\nB1 -> B2\nB2 -> B2, B3",
        "\u{feff}```\r\ni = 0\r\nB2:\ti\u{a0}= i + 2\r\nif i <= 5 goto B2\r\nprint i\r\n```\r\n",
    ] {
        assert_eq!(Format::of_text(figure), Ok(Format::Textbook), "{figure}");
        assert_eq!(ir(figure), expected, "{figure}");
    }
}

#[test]
fn operators_have_their_usual_precedence() {
    assert_eq!(
        output("a = 7\nprint a-2*3, (a-2)*3, a-2-1, -a%4, a mod 4 << 1, a×2 − 1, minus a"),
        "1 15 4 -3 6 13 -7\n"
    );
    assert_eq!(
        output("a = 7\nprint a<-1, a = 7 and not a <> 7, a & 2 | 8, !a, 1 || 0 && 0"),
        "false true 10 false true\n"
    );
    assert_eq!(output("x = 1\nx++\nx *= 5\nx--\nprint x"), "9\n");
}

#[test]
fn a_variable_gets_the_type_of_all_that_it_is_assigned() {
    assert_eq!(output("y = 1\nt = y < 2\nu = t\nu = u + 1\nprint t, u"), "true 2\n");
    assert_eq!(output("s = 1\na[0] = s\ns = s / 2.0\nprint s, a[0] > 0.75"), "0.50000000000000000 true\n");
}

#[test]
fn a_negated_test_jumps_on_false() {
    assert_eq!(output("x = 0\nifFalse x goto L\nprint 1\nL: ifz x + 1 goto exit\nprint 2"), "2\n");
}

#[test]
fn arrays_and_pointers_run() {
    assert_eq!(output("a[1, 2] = 5\nb[3] = a[1][2] + 1\nprint b[3], a[3]"), "6 0\n");
    assert_eq!(output("x = 1\np = &x\n*p = *p + 4\nq = 8\nq[1] = 3\nprint x, *(q + 1)"), "5 3\n");
}

#[test]
fn what_may_be_read_unassigned_is_an_input() {
    let figure = "# ARGS: 1 2 3\nx = t10 - t2\nif x > 0 goto L\nc = 0\nL: return c + x";
    assert_has(&ir(figure), "fn main(var c: i64, t2: i64, t10: i64) -> i64");
    assert_eq!(open(figure, "").run(0, None).unwrap().result.as_deref(), Some("2"));
}

#[test]
fn a_param_keeps_the_value_that_it_had() {
    let text = ir("x = 1\nparam x\nx = 2\nparam x\ny = call f, 2");
    assert_has(&text, "t.1 = x\n  x = 2\n  y = call f(t.1, x)");
}

#[test]
fn no_pass_knows_an_unknown_value() {
    let mut session = open("x = ?\ny = ?\nif ? goto L\nx = 1\nL: print x - y", "default");
    let text = session.text(session.steps(), false);
    assert_eq!((text.matches("unknown()").count(), text.matches("either()").count()), (2, 1), "{text}");
}

#[test]
fn phis_take_their_predecessors_in_the_order_of_the_text() {
    assert_eq!(output("i0 = 1\nL: i1 = φ(i0, i2)\ni2 = i1 * 2\nif i2 < 9 goto L\nprint i1"), "8\n");
}

#[test]
fn edges_come_in_lists_and_chains() {
    assert_eq!(cfg("B0 -> B10, B2\nB2, B10 → B3"), "B0: B10, B2; B2: B3; B3:; B10: B3");
    assert_eq!(cfg("1 -> 2 -> 3, 3 -> {1 4 5}"), "entry: B1; B1: B2; B2: B3; B3: B1, B4, B5; B4:; B5:");
    assert_eq!(cfg("a -> EXIT; ENTRY -> a, z; z ->"), "ENTRY: a, z; a: EXIT; z:; EXIT:");
}

#[test]
fn a_statement_can_be_a_node() {
    assert_eq!(cfg("# NODES: statements\na = 0\nb = a\nif b goto 2"), "B1: B2; B2: B3; B3: B2, exit; exit:");
}

#[test]
fn other_formats_are_not_taken_for_figures() {
    for text in [
        "fun main() {\nx = add(1, 2)\nprint(x)\n}",
        "x: int = const 1;\nprint x;\ny: int = id x;",
        "hello, world",
        "",
    ] {
        assert_ne!(Format::of_text(text), Ok(Format::Textbook), "{text}");
    }
}

#[test]
fn a_huge_statement_is_refused() {
    for figure in [format!("x = 1{}", " + 1".repeat(100_000)), format!("x = {}", "(".repeat(100_000))] {
        assert_has(&passwalk(&["opt", "-", "--from", "tac"], figure).stderr, "limit of 200 operands");
    }
}
