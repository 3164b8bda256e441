//! The stepped analyses: their tables, what the graphs show of them, and their exports.

use passwalk::engine::{At, Markup, Picture, Selection, Session, Tone};
use passwalk::layout::Rect;

use crate::{assert_has, open, passwalk};

const LOOP: &str = "B1: k = 1\ni = 0\nB2: i = i + k\nif i < n goto B2\nB3: print i";
const DIAMOND: &str = "A -> B, C\nB, C -> D";

fn at(step: u32) -> At {
    At { step, ..At::default() }
}

fn picture(session: &mut Session, at: &At) -> Picture {
    session.cfg(at, Rect { x: 0, y: 0, width: i32::MAX, height: i32::MAX })
}

fn first_step(session: &mut Session, rule: &str) -> u32 {
    (1..=session.steps()).find(|&step| session.tell(step).rule == rule).unwrap()
}

#[test]
fn a_visit_shows_in_the_table_and_in_its_block() {
    let mut session = open(LOOP, "liveness");
    let step = first_step(&mut session, "adds-work");
    let table = session.frame(&at(step)).facts.unwrap();
    assert_eq!(table.columns, ["", "gen", "kill", "out", "in"]);
    assert_eq!(table.rows[1], ["`B2`", "`{i, k, n}`", "`{i}`", "`{i}`", "`{i, k, n}`"]);
    assert_eq!((table.changed, table.status.unwrap()), (vec![(1, 3), (1, 4)], "worklist: `[B1, B2]`".into()));
    let node = picture(&mut session, &at(step)).nodes.remove(1);
    let facts: Vec<_> = node.lines.into_iter().map(|line| line.fact).collect();
    assert_eq!(facts, [Some("in: {i, k, n}".into()), None, None, Some("out: {i}".into())]);
}

#[test]
fn blocks_stay_in_place_while_their_sets_change() {
    let mut session = open(LOOP, "reaching-definitions");
    let mut places =
        |step| picture(&mut session, &at(step)).nodes.iter().map(|node| node.rect).collect::<Vec<_>>();
    let first = places(1);
    (2..12).for_each(|step| assert_eq!(places(step), first));
}

#[test]
fn the_order_changes_the_work_but_not_the_result() {
    let [best, worst] = ["best", "reverse-postorder"].map(|order| {
        let mut session = open(LOOP, &format!("liveness(order={order})"));
        (session.steps(), session.tables_at(1, true, Markup::Markdown))
    });
    assert!(best.0 < worst.0);
    assert_eq!(best.1, worst.1);
}

#[test]
fn an_edge_is_faint_until_it_is_known_to_run() {
    let mut session = open("x = 1\nif x > 0 goto L\nprint 0\nL: print x", "sccp");
    let step = first_step(&mut session, "edge-runs");
    let tones: Vec<_> = picture(&mut session, &at(step)).edges.iter().map(|edge| edge.tone).collect();
    assert_eq!(tones, [None, Some(Tone::Faint), Some(Tone::Faint)]);
}

#[test]
fn stacks_and_scopes_shrink_when_the_walk_leaves_a_block() {
    let mut session = open("x = 1\nif ? goto L\nx = 2\nL: print x", "ssa(tables=on)");
    let step = first_step(&mut session, "leave");
    let mut stack = |step| session.frame(&at(step)).facts.unwrap().rows[0][1].clone();
    assert_eq!([stack(step - 1), stack(step)], ["`undef`, `x.1`, `x.2`", "`undef`, `x.1`"]);

    let mut session = open("s = a + b\nif ? goto L\nd = a - b\nL: print s", "gvn(tables=on)");
    let step = first_step(&mut session, "close-scope");
    let mut rows = |step| session.frame(&at(step)).facts.unwrap().rows;
    assert_eq!(
        (rows(step - 1).len(), rows(step)),
        (2, vec![vec!["`a + b`".into(), "`s`".into(), "`B1`".into()]])
    );
}

#[test]
fn a_path_shows_why_a_block_does_not_dominate() {
    let mut session = open(DIAMOND, "");
    let selection = Selection { function: "main".into(), block: "D".into(), avoiding: Some("B".into()) };
    let at = At { selection: Some(selection), ..at(0) };
    assert_eq!(session.frame(&at).detour.unwrap().choices, ["B", "C"]);
    let tones: Vec<_> = picture(&mut session, &at).nodes.iter().map(|node| node.tone.unwrap()).collect();
    assert_eq!(tones, [Tone::Path, Tone::Avoided, Tone::Path, Tone::Path]);

    let ask = |above| passwalk(&["analyze", "-", "dominators", "--why-not", above, "D"], DIAMOND);
    assert_has(&ask("B").stdout, "the path `A` → `C` → `D` avoids it");
    assert_has(&ask("A").stdout, "does dominate");
    assert_eq!(ask("Z").status, 1);
}

#[test]
fn an_export_has_every_row_and_every_member() {
    let chain: String = (1..=150).map(|block| format!("B{} -> B{block}\n", block - 1)).collect();
    let mut session = open(&chain, "dominator-sets");
    assert!(session.frame(&at(session.steps())).facts.unwrap().omitted > 0);
    let markdown = session.tables_at(1, true, Markup::Markdown);
    assert_eq!(markdown.lines().filter(|line| line.starts_with("| `B")).count(), 151);
    assert_eq!(markdown.lines().last().unwrap().matches('B').count(), 1 + 3 * 151);
}

#[test]
fn an_export_escapes_names() {
    let program =
        r#"fn main("a|b": i64, "\\input{x}%$_&#^~<`": i64) { print("a|b", "\\input{x}%$_&#^~<`") }"#;
    for command in [&["trace", "-", "-p", "liveness"][..], &["analyze", "-", "liveness"]] {
        let export = |markup| passwalk(&[command, &["--table", markup]].concat(), program).stdout;
        assert_has(&export("markdown"), r#"`{"\\input{x}%$_&#^~<\u{60}", "a\|b"}`"#);
        assert_has(
            &export("latex"),
            r#""\textbackslash{}\textbackslash{}input\{x\}\%\$\_\&\#\textasciicircum{}\textasciitilde{}$<$"#,
        );
    }
}

#[test]
fn analyze_gives_each_result() {
    let json = |figure, name| passwalk(&["analyze", "-", name, "--json"], figure).stdout;
    assert_has(
        &json(LOOP, "reaching-definitions"),
        r#""B2":{"in":["d1","d2","d3"],"out":["d1","d3"],"defines":["d3: i"]}"#,
    );
    assert_has(&json(LOOP, "constants"), r#""B3":{"in":["i = ⊥","k = 1"]"#);
    assert_has(&json(LOOP, "very-busy-expressions"), r#""B2":{"in":["i + k"],"out":[]}"#);
    assert_has(&json("x = a[i] + b[i]\nb[0] = 1", "available-expressions"), r#""out":["a[i]"]"#);
    assert_has(&json(DIAMOND, "post-dominators"), r#""A":["A","D"]"#);
    assert_has(&json(DIAMOND, "post-dominator-tree"), r#""D":["A","B","C"]"#);
    assert_has(&json(DIAMOND, "control-dependence"), r#"{"A":[],"B":["A"],"C":["A"],"D":[]}"#);
    assert_has(&json("A -> B -> C -> C, B, D", "loop-nesting"), r#""C":["C","B"]"#);
}
