//! `borrow-check` on the programs of `tests/borrows/`, its contexts, and references in the interpreter.

use std::fs;
use std::ops::ControlFlow;

use passwalk::analysis::borrows::{self, Event, Strategy};
use passwalk::engine::{At, Mark};
use passwalk::formats::{self, Format};
use passwalk::passes::borrows::Standing;

use crate::{ROOT, assert_has, open, output, passwalk};

fn program(name: &str) -> String {
    fs::read_to_string(format!("{ROOT}/tests/borrows/{name}.pw")).unwrap()
}

const ACCEPTED: [&str; 11] = [
    "nth_mut",
    "pick",
    "pick_shared",
    "two_fields",
    "swap_in_loop",
    "nested_walk",
    "shared_cursor",
    "maybe_init",
    "call_untied",
    "early_return",
    "maybe_advance",
];

/// The error's kind, and the line and text of each label: what ended the borrow, where it was taken and its use.
const REJECTED: [(&str, &str, &[&str]); 11] = [
    ("pick_stale", "read-while-borrowed", &["12: seen = copy x", "6: p = &mut x", "13: *p := 7"]),
    ("write_under_shared", "assigned-while-borrowed", &["12: y := 3", "9: p = &y", "13: copy *p"]),
    ("carried_borrow", "borrowed-twice", &["7: new = &mut x", "7: new = &mut x", "8: *old := 1"]),
    ("move_in_loop", "used-after-move", &["8: taken = move list", "8: taken = move list"]),
    ("out_of_scope", "outlived", &["10: dead inner", "8: p = &inner", "13: copy *p"]),
    ("return_local", "returns-local", &["8: ret &mut x", "8: &mut x"]),
    ("wrong_region", "wrong-region", &["7: ret b", "2: b"]),
    ("call_tied", "read-while-borrowed", &["12: seen = copy y", "11: &mut y", "13: *p := 1"]),
    (
        "call_aliased",
        "borrowed-twice",
        &["11: &mut x", "11: &mut x", "11: call either(true, &mut x, &mut x)"],
    ),
    ("crossed_pair", "assigned-while-borrowed", &["15: z := 2", "7: q = &mut z", "16: copy *p"]),
    ("two_phase", "shared-while-borrowed", &["13: &x", "13: &mut x", "13: call bump(&mut x, call get(&x))"]),
];

fn check(name: &str) -> crate::Ended {
    passwalk(&["check", &format!("tests/borrows/{name}.pw"), "-p", "borrow-check"], "")
}

fn standing(text: &str, pipeline: &str) -> Standing {
    open(text, pipeline).borrow_report().unwrap().standing
}

#[test]
fn each_program_gets_its_verdict() {
    assert_eq!(
        fs::read_dir(format!("{ROOT}/tests/borrows")).unwrap().count(),
        ACCEPTED.len() + REJECTED.len()
    );
    for name in ACCEPTED {
        let ended = check(name);
        assert_eq!((ended.status, &*ended.stderr), (0, ""), "{name}");
        assert_eq!(standing(&program(name), "ssa,borrow-check"), Standing::Accepted, "{name}");
    }
    for (name, kind, places) in REJECTED {
        assert_eq!(check(name).status, 1, "{name}");
        let text = program(name);
        let session = open(&text, "borrow-check");
        let [error] = &session.borrow_report().unwrap().errors[..] else { panic!("{name}") };
        let found = error
            .problem
            .labels
            .iter()
            .map(|label| format!("{}: {}", label.place.line, &text[label.place.bytes.clone()]));
        assert_eq!(
            (&*error.kind, found.collect::<Vec<_>>().join(" | ")),
            (kind, places.join(" | ")),
            "{name}"
        );
        assert_eq!(
            error.problem.help.as_ref().is_some_and(|help| help.contains("may be safe")),
            name == "crossed_pair"
        );
        assert_eq!(standing(&text, "ssa,borrow-check"), Standing::Rejected, "{name}");
    }
}

#[test]
fn only_the_join_rejects_the_crossed_pair() {
    assert_eq!(standing(&program("crossed_pair"), "borrow-check(joins=off)"), Standing::Accepted);
    assert_eq!(standing(&program("pick_stale"), "borrow-check(joins=off)"), Standing::Rejected);
    assert_eq!(standing(&program("nth_mut"), "borrow-check(joins=off)"), Standing::GaveUp);
}

/// The context of each event, and for a merge the one that the next event sees.
fn contexts(text: &str) -> Vec<String> {
    let module = formats::read(text, Format::Ir).unwrap();
    let (func, mut found) = (module.funcs().next().unwrap(), Vec::new());
    borrows::check(&module, func, Strategy::Joins, &mut |event, _, context| {
        let entries = context
            .entries(&module, &module[func])
            .into_iter()
            .filter(|entry| !entry.starts_with(['n']) && !entry.starts_with("c "));
        let kind = format!("{event:?}").split([' ', '(']).next().unwrap().to_owned();
        let kind = if let Event::Merge { policy, .. } = event { format!("{policy:?}") } else { kind };
        found.push(format!("{kind}: {}", entries.collect::<Vec<_>>().join("; ")).replace('ℓ', ""));
        ControlFlow::Continue(())
    });
    found
}

#[track_caller]
fn assert_in_order(found: Vec<String>, expected: &[&str]) {
    let mut rest = found.iter();
    for context in expected {
        assert!(rest.any(|other| other == context), "no `{context}` in its turn in {found:#?}");
    }
}

#[test]
fn a_reborrowing_loop_settles_in_two_rounds() {
    assert_in_order(
        contexts(&program("nth_mut")),
        &[
            "Enter: cur = MB 0 σ",
            "Borrow: cur = MB 0 Cons(ML 1, ML 2); h = MB 1 σ; t = MB 2 σ",
            "Enter: t = MB 2 σ; {MB 0, ML 2}",
            "Chain: cur = MB 3 σ; {MB 0, ML 2}; {MB 2, ML 3}",
            "Join: cur = MB 4 σ; {MB 0@R, ML 3@R}; {MB 0@L, MB 3@R, ML 4}",
            "Back: cur = MB 4 σ; {MB 0, ML 4}",
            "Chain: cur = MB 7 σ; {MB 0, ML 4}; {MB 4, ML 6}; {MB 6, ML 7}",
            "Chain: cur = MB 7 σ; {MB 0, ML 6}; {MB 6, ML 7}",
            "Join: cur = MB 8 σ; {MB 0@L, ML 4@L}; {MB 0@R, ML 7@R}; {MB 4@L, MB 7@R, ML 8}",
            "MarkedChain: cur = MB 8 σ; {MB 0@L, MB 7@R, ML 8}; {MB 0@R, ML 7@R}",
            "Back: cur = MB 8 σ; {MB 0, ML 8}",
            "Enter: h = MB 5 σ; {MB 0, ML 4}; {MB 4, ML 5}",
        ],
    );
}

#[test]
fn an_either_or_borrow_collapses_into_one_abstraction() {
    let slots = "x = ML 2; y = ML 3; p = MB 4 σ";
    assert_in_order(
        contexts(&program("pick")),
        &[
            "Borrow: x = ML 0; y = σ; p = MB 0 σ",
            "Borrow: x = σ; y = ML 1; p = MB 1 σ",
            &format!("Join: {slots}; {{MB 2, ML 0@L}}; {{MB 3, ML 1@R}}; {{MB 0@L, MB 1@R, ML 4}}"),
            &format!("MarkedChain: {slots}; {{MB 1@R, MB 2, ML 4}}; {{MB 3, ML 1@R}}"),
            &format!("Enter: {slots}; {{MB 2, MB 3, ML 4}}"),
            "End: x = σ; y = σ",
        ],
    );
}

#[test]
fn swapped_references_merge_as_twins() {
    let text = "fn f(c: bool, a: &mut i64, b: &mut i64) {
        br c, join(a, b), join(b, a)
      join(p: &mut i64, q: &mut i64):
        *p := copy *q
      }";
    assert_in_order(
        contexts(text),
        &[
            "Twin: p = MB 2 σ; q = MB 3 σ; {MB 0@L, MB 1@R, ML 2}; {MB 0@R, MB 1@L, ML 3}",
            "Enter: p = MB 2 σ; q = MB 3 σ; {MB 0, MB 1, ML 2, ML 3}",
        ],
    );
}

#[test]
fn the_view_shows_the_pair_about_to_merge_with_its_markers() {
    let mut session = open(&program("pick"), "borrow-check");
    let step = (1..).find(|&step| session.tell(step).rule == "marked-chain").unwrap();
    let picture = session.context(&At { step, ..At::default() }).unwrap().picture;
    let merging = picture
        .nodes
        .iter()
        .filter(|node| node.title.ends_with("to merge") && node.mark == Some(Mark::Cited));
    assert_eq!(merging.map(|node| &*node.block).collect::<Vec<_>>(), ["A0", "A2"]);
    let mut labels: Vec<_> = picture.edges.iter().map(|edge| edge.label.clone().unwrap()).collect();
    labels.sort();
    assert_eq!(labels, ["ℓ0@L", "ℓ1@R", "ℓ2", "ℓ3", "ℓ4"]);
    let cited = picture.edges.iter().find(|edge| edge.mark == Some(Mark::Cited)).unwrap();
    assert_eq!(cited.ends, ("A0".into(), "A2".into()));
}

#[test]
fn every_step_has_its_context_in_any_order() {
    let mut session = open(&[program("nested_walk"), program("pick_stale")].concat(), "ssa,borrow-check");
    let steps: Vec<u32> = (1..=session.steps()).collect();
    let mut view = |&step: &u32| format!("{:?}", session.context(&At { step, ..At::default() }));
    let forwards: Vec<String> = steps.iter().map(&mut view).collect();
    assert!(steps.iter().rev().map(view).eq(forwards.iter().rev().cloned()));
    for (&step, view) in steps.iter().zip(forwards) {
        assert_eq!(view != "None", session.tell(step).pass == "borrow-check");
    }
}

/// Each loop moves a cursor down a list, so each needs two rounds, and each round those of the loops inside.
fn nested_loops(depth: usize) -> String {
    let mut text = String::from("data List = Nil | Cons(i64, List)\nfn f(var c0: &mut List) {\n");
    for level in 0..depth {
        text += &format!("h{level}:\n case *c{level}, Nil: e{level}, Cons: b{level}\nb{level}:\n");
        text += &format!(" var c{} = &mut (*c{level} as Cons).1\n", level + 1);
    }
    for level in (0..depth).rev() {
        text += &format!(" c{level} = &mut (*c{level} as Cons).1\n jump h{level}\ne{level}:\n");
    }
    text + " ret\n}"
}

#[test]
fn deep_nesting_gives_up() {
    assert_eq!(standing(&nested_loops(5), "borrow-check"), Standing::Accepted);
    let ended = passwalk(&["check", "-", "-p", "borrow-check"], nested_loops(25));
    assert_eq!(ended.status, 3);
    assert_has(&ended.stdout, "gave up");
    assert_has(&ended.stderr, "deeply nested loops");
}

#[test]
fn loops_in_sequence_cost_their_sum_whichever_edge_is_first() {
    let steps = |loops: usize| {
        let one = |at| {
            format!("h{at}:\n br c, h{}, b{at}\nb{at}:\n cur = &mut (*cur as Cons).1\n jump h{at}\n", at + 1)
        };
        let body: String = (0..loops).map(one).collect();
        let session = open(
            &format!(
                "data List = Nil | Cons(i64, List)\nfn f(c: bool, var cur: &mut List) {{\n{body}h{loops}:\n ret\n}}"
            ),
            "borrow-check",
        );
        assert_eq!(session.borrow_report().unwrap().standing, Standing::Accepted);
        session.steps()
    };
    assert!(steps(20) < 3 * steps(10));
}

#[test]
fn a_borrow_error_stops_every_command() {
    for command in ["run", "opt", "trace"] {
        let ended =
            passwalk(&[command, "-", "-p", "borrow-check"], program("pick_stale") + "fn main() { print(1) }");
        assert_eq!(ended.status, 1, "{command}");
        assert_eq!(ended.stdout.is_empty(), command != "trace");
        assert_has(&ended.stderr, "the borrow is used later here");
    }
}

fn fault(body: &str) -> String {
    let text = format!(
        "data List = Nil | Cons(i64, List)\nfn local() -> &'a i64 {{\n var x = 1\n ret &x\n}}\nfn main() {{\n{body}\n}}"
    );
    open(&text, "").run(0, None).unwrap().stop.unwrap().1.message
}

#[test]
fn holes_and_dead_cells_are_faults() {
    assert_has(&fault("var x: i64\n p = &x\n print(*p)"), "no value yet");
    assert_has(&fault("var t = tuple(1, 2)\n a = move t.0\n print(copy t.1)\n print(t)"), "moved out");
    assert_has(&fault("var x = 1\n p = &x\n dead x\n x = 2\n print(*p)"), "is dead");
    assert_has(&fault("p = call local()\n print(*p)"), "has returned");
    assert_has(&fault("var l = Nil\n print(copy (l as Cons).0)"), "the value is a `Nil`");
    assert_has(
        &fault("var l = Cons(1, Nil)\n p = &mut (l as Cons).0\n l = Nil\n *p := 2"),
        "another constructor",
    );
    assert_has(&fault("var t = tuple(mut 1)\n t.0 := 2"), "`mut` field");
}

#[test]
fn a_reference_is_a_var_and_a_path() {
    let text = "fn main() {
        var t = tuple(1, tuple(2, 3))
        p = &mut t.1.0
        t = tuple(5, tuple(6, 7))
        *p = add(*p, 10)
        a = move t.0
        t.0 := add(a, 1)
        print(t, p)
      }";
    assert_eq!(output(text), "(6, (16, 7)) <reference>\n");
}

#[test]
fn a_var_is_read_before_a_later_operand_borrows_it() {
    let text = "fn bump(x: &mut i64) -> i64 {\n *x := add(*x, 1)\n ret *x\n}
      fn main() {\n var x = 1\n print(x, call bump(&mut x), x)\n}";
    assert_eq!(output(text), "1 2 2\n");
    assert_eq!(standing(text, "borrow-check"), Standing::Accepted);
}

#[test]
fn writing_down_a_long_list_is_linear_and_leaves_other_holders_alone() {
    let text = "data List = Nil | Cons(i64, List)
      fn main() {
        var list = Nil
        var n = 50000
      build:
        list = Cons(n, list)
        n = sub(n, 1)
        br gt(n, 0), build, start
      start:
        before = list
        var cur = &mut list
      head:
        case *cur, Nil: done, Cons: body
      body:
        (*cur as Cons).0 := 7
        cur = &mut (*cur as Cons).1
        jump head
      done:
        print(field<Cons, 0>(before), field<Cons, 0>(field<Cons, 1>(list)))
      }";
    let mut session = open(text, "");
    session.set_fuel(1_000_000);
    let execution = session.run(0, None).unwrap();
    assert_eq!((&*execution.output, execution.counters.allocations), ("1 7\n", 50000));
}

#[test]
fn a_peek_sees_the_latest_writes() {
    let text = "fn main() {\n var t = tuple(1, 2)\n t.0 := 5\n a = move t.1\n print(peek t)\n}";
    assert_eq!(output(text), "(5, 2)\n");
    assert_eq!(standing(text, "borrow-check"), Standing::Rejected);
}

#[test]
fn a_var_in_a_cell_is_used_no_more_than_one_that_is_not() {
    let text = "data List = Nil | Cons(i64, List)
      fn bump(p: &mut i64) { *p := add(*p, 1) }
      fn main() {
        var x = 1
        var list = Cons(2, Cons(3, Nil))
        var both = tuple(&mut x, &mut ((list as Cons).1 as Cons).0)
        var p = field<0>(both)
        q = field<1>(both)
        dead both
        case list, Nil: left(p), Cons: right(p)
      left(a: &mut i64):
        ret
      right(b: &mut i64):
        dead p
        apply(closure bump(), b)
        *q := 7
        case ((list as Cons).1 as Cons).1, Nil: done, Cons: done
      done:
        print(x, list)
      }";
    assert_eq!(output(text), "2 Cons(2, Cons(7, Nil))\n");
    assert_eq!(standing(text, "borrow-check"), Standing::Accepted);
}

#[test]
fn a_name_like_a_field_prints_so_that_it_reads_back() {
    let text = open("fn main() {\n var t = tuple(1, 2)\n add(1, 2)\n print(t)\n}", "").text(0, false);
    assert_has(&text, "\"t.1\" = add");
    assert_eq!(output(&text), "(1, 2)\n");
}
