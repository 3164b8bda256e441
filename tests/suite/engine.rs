//! The queries that the page asks.

use passwalk::engine::{At, Mark, Selection, Show, Verdict};
use passwalk::layout::Rect;

use crate::{assert_has, open};

const DIAMOND: &str = "fn main(c: bool) {
    entry:
      jump head
    head:
      br c, left, right
    left:
      jump inner
    inner:
      jump join
    right:
      jump join
    join:
      br c, head, done
    island:
      jump join
    done:
      ret
    }";

const EVERYWHERE: Rect = Rect { x: 0, y: 0, width: i32::MAX, height: i32::MAX };

fn selecting(block: &str) -> At {
    At {
        selection: Some(Selection { function: "main".into(), block: block.into(), avoiding: None }),
        ..At::default()
    }
}

#[test]
fn an_idle_pass_offers_only_a_pass_that_gives_it_work() {
    let text = "fn main() {\nvar x = 1\nx = 2\nprint(add(x, 1))\n}";
    let idle = open(text, "sccp").why_idle(0).unwrap();
    assert_eq!(idle.unlock.as_deref(), Some("ssa"));
    assert_has(&idle.reason, "It left 1 remark.");
    assert!(open(text, "ssa,sccp").why_idle(1).is_none());
    assert_eq!(open(text, "gvn").why_idle(0).unwrap().unlock, None);
}

#[test]
fn the_report_says_same_only_when_both_runs_end() {
    let divide = "fn main(n: i64) {\nunused = div(1, n)\nprint(n)\n}";
    let cases = [
        (divide, None, "Nothing ran"),
        (divide, Some("one"), "Nothing ran"),
        ("fn other() {}", None, "Nothing ran"),
        (divide, Some("0"), "the original faults"),
        ("fn main() {\nagain:\njump again\n}", None, "did not finish"),
        ("fn main() { print(slot<i64>(1)) }", None, "shows an address"),
    ];
    for (text, arguments, reason) in cases {
        let mut session = open(text, "dce");
        session.set_fuel(1000);
        for step in [0, session.steps()] {
            let report = session.report(step, arguments);
            assert_eq!(report.verdict, Verdict::NotCompared, "{text}");
            assert_has(&report.summary, reason);
        }
    }
    let mut session = open(divide, "dce");
    for argument in ["4", "5"] {
        let report = session.report(1, Some(argument));
        let (before, now) = (report.before.unwrap(), report.now.unwrap());
        assert_eq!((report.verdict, &*before.executed, &*now.executed), (Verdict::Same, "2", "1"));
        assert_eq!(before.output, format!("{argument}\n"));
    }
}

#[test]
fn a_selection_marks_dominators_dominated_and_frontier_in_every_view() {
    let (mut session, at) = (open(DIAMOND, ""), selecting("left"));
    let labels = session.listing(&at, 0, 100).into_iter().filter(|line| line.label);
    let views: [Vec<_>; 3] = [
        labels.map(|line| (line.block.unwrap(), line.relation)).collect(),
        session.cfg(&at, EVERYWHERE).nodes.into_iter().map(|node| (node.block, node.relation)).collect(),
        session.tree(&at, EVERYWHERE).nodes.into_iter().map(|node| (node.block, node.relation)).collect(),
    ];
    assert_eq!(views.each_ref().map(Vec::len), [8, 8, 7]);
    for (block, relation) in views.into_iter().flatten() {
        assert_eq!(
            [relation.selected, relation.dominator, relation.dominated, relation.frontier],
            [block == "left", block == "entry" || block == "head", block == "inner", block == "join"],
            "{block}"
        );
    }
    let lines: Vec<u32> = session.source_marks(&at, 1, 100).iter().map(|mark| mark.line).collect();
    assert_eq!(lines, [2, 3, 4, 5, 6, 7, 8, 9, 12, 13]);
    assert_eq!(session.block_at(0, 7), at.selection);
}

#[test]
fn a_selection_is_described() {
    let mut session = open(DIAMOND, "");
    assert_eq!(
        session.frame(&selecting("join")).selected.unwrap(),
        "`join` is dominated by `head` and `entry`, and dominates `done`. Its frontier is `head`. \
         It is in the loop of `head`."
    );
    assert_has(&session.frame(&selecting("island")).selected.unwrap(), "No path from the entry");
    assert_eq!(session.frame(&selecting("gone")).selected, None);
}

#[test]
fn a_step_marks_its_change_and_its_source_line() {
    let mut session = open("fn main() {\na = add(1, 2)\nprint(a)\n}", "fold");
    let at = At { step: 1, ..At::default() };
    let lines = session.listing(&at, 0, 100);
    let marked: Vec<_> = lines.iter().filter_map(|line| Some((line.mark?, line.text.trim()))).collect();
    assert_eq!(
        marked,
        [(Mark::Removed, "a = add(1, 2)"), (Mark::Removed, "print(a)"), (Mark::Added, "print(3)")]
    );
    assert_eq!(session.frame(&at).source_lines, [2, 3]);
}

#[test]
fn the_timeline_holds_the_kinds_and_the_function_asked_for() {
    let mut session = open("fn main() {\nvar v = 1\nprint(neg(1))\n}\nfn other() { print(neg(2)) }", "sccp");
    let shows = [
        Show::default(),
        Show { remarks: true, ..Show::default() },
        Show { analyses: true, ..Show::default() },
        Show { function: Some("other".into()), ..Show::default() },
    ];
    assert_eq!(shows.map(|show| session.timeline(&show).count), [2, 3, 4, 1]);
}

#[test]
fn names_stay_text_in_drawings() {
    let mut session = open("fn \"<b>&\"() {\n\"</text>\\\"];\\\\\":\nprint('<')\n}", "");
    let (svg, dot) = (session.svg(0, false), session.dot(0, false));
    assert_has(&svg, r#">"&lt;b&gt;&amp;"</text>"#);
    assert_has(&svg, r#">"&lt;/text&gt;\"];\\"</text>"#);
    assert_has(&svg, ">print('&lt;')</text>");
    assert_has(&dot, r#"label="\"<b>&amp;\"";"#);
    assert_has(&dot, r#"[label="\"</text>\\\"];\\\\\":\l"#);
}

#[test]
fn a_trace_cut_short_keeps_its_steps_and_says_so() {
    let blocks: String = (0..10_000).map(|number| format!("b{number}:\n")).collect();
    let pipeline = format!("{}fold", "dominators,".repeat(200));
    let mut session = open(&format!("fn main() {{\n{blocks}print(neg(1))\n}}"), &pipeline);
    assert_has(&session.warning().unwrap(), "stops after 3,000,000 steps");
    assert_eq!(session.tell(session.steps()).pass, "dominators");
    assert_eq!(session.run(session.steps(), None).unwrap().output, "-1\n");
}
