//! The loop and memory passes at their edges: loops that never run, counts that wrap, and LLVM's verdicts.

use passwalk::engine::{At, Finding, Mark, Session, Show, Told};

use crate::{assert_has, open};

fn steps_of(session: &mut Session, pass: &str) -> Vec<Told> {
    (1..=session.steps()).map(|step| session.tell(step)).filter(|told| told.pass == pass).collect()
}

fn keeps_behaviour(text: &str, pipeline: &str) -> bool {
    matches!(open(text, pipeline).check(None).unwrap().finding, Finding::Same(..))
}

const ZERO_TRIPS: &str = include_str!("../traces/licm-zero-trips.pw");

#[test]
fn a_division_stays_behind_the_test_of_a_loop_that_never_runs() {
    for pipeline in ["licm", "rotate,licm", "lcm", "rotate,lcm", "max"] {
        assert!(keeps_behaviour(ZERO_TRIPS, pipeline), "{pipeline}");
    }
    assert!(!keeps_behaviour(ZERO_TRIPS, "licm(sure-to-run=off)"));
}

#[test]
fn a_remark_marks_what_is_in_the_way() {
    let mut session = open(include_str!("../traces/narrow-index.pw"), "licm");
    let step = (1..=session.steps()).find(|&step| session.tell(step).text.starts_with("`load")).unwrap();
    let at = At { step, show: Show { remarks: true, ..Show::default() }, ..At::default() };
    let listing = session.listing(&at, 0, 100);
    let marked = listing.iter().filter(|line| line.mark == Some(Mark::Obstacle)).map(|line| line.text.trim());
    assert_eq!(
        marked.collect::<Vec<_>>(),
        ["next = offset(a, cast<i64>(add(i, 1)) * 4)", "store<i32>(here, n)"]
    );
}

/// `opt`'s remarks come in the order of the functions, one for each.
#[test]
fn licm_agrees_with_opt_on_four_loops() {
    let mut session = open(include_str!("../loops/hoisting.ll"), "ssa,copy-prop,simplify-cfg,rotate,licm");
    let (ours, theirs) = (steps_of(&mut session, "licm"), include_str!("../loops/hoisting.remarks").lines());
    let functions: Vec<&str> = ours.iter().map(|told| &*told.function).collect();
    assert_eq!(functions, ["plain", "restricted", "conditional", "pure_call"]);
    assert_eq!(theirs.clone().count(), ours.len());
    for (told, remark) in ours.iter().zip(theirs) {
        let (rule, failed): (_, &[&str]) = match remark {
            _ if remark.ends_with("hoisting load") => ("hoist-load", &[]),
            _ if remark.ends_with("the loop may invalidate its value") => ("stays", &["may-write"]),
            _ if remark.ends_with("load is conditionally executed") => ("stays", &["conditional"]),
            _ => panic!("{remark}"),
        };
        assert_has(&told.text, "load<i32>(scale)");
        assert_eq!(told.rule, rule, "{remark}");
        assert_eq!(told.failed, failed, "{remark}");
    }
    assert_has(&ours[0].text, "`!tbaa`");
}

#[test]
fn remarks_name_the_ignored_fact_that_could_have_mattered() {
    let text = "
        define i32 @f(ptr %a, i32 %i) {
          %wide = sext i32 %i to i64
          %here = getelementptr i32, ptr %a, i64 %wide
          %j = add nsw i32 %i, 1
          %wider = sext i32 %j to i64
          %next = getelementptr i32, ptr %a, i64 %wider
          store i32 1, ptr %here
          store i32 2, ptr %next
          %x = load i32, ptr %here
          ret i32 %x
        }";
    let remark = |text: &str| steps_of(&mut open(text, "forward-loads"), "forward-loads").remove(0).text;
    assert_has(&remark(text), "`nsw`");
    assert!(!remark(&text.replace(" nsw", "")).contains("`nsw`"));
}

#[test]
fn volatile_accesses_stay_as_they_are() {
    let text = "
        fn main() {
          port = alloca(4)
          jump head(0)
        head(i: i64):
          volatile store<i32>(port, 1)
          volatile store<i32>(port, 1)
          unused = volatile load<i32>(port)
          print(volatile load<i32>(port))
          br lt(i, 3), head(add(i, 1)), done
        done:
        }";
    let mut session = open(text, "repeat(forward-loads,dead-stores,licm,lcm,gvn,dce)");
    assert_eq!(session.text(session.steps(), false), session.text(0, false));
}

/// Each loop is tried from and to the numbers around those at which 8 bits wrap.
#[test]
fn counting_loops_keep_their_trips_where_the_counter_wraps() {
    const EDGES: [i8; 10] = [-128, -127, -125, -2, 0, 1, 3, 123, 126, 127];
    let cases = [
        ("lt", 1),
        ("le", 1),
        ("gt", -1),
        ("ge", -1),
        ("ne", 1),
        ("ne", -1),
        ("ult", 1),
        ("uge", -1),
        ("lt", 3),
    ];
    for (test, stride) in cases {
        let mut text = String::from("fn main() {\n");
        for (from, to) in EDGES.iter().flat_map(|from| EDGES.iter().map(move |to| (from, to))) {
            text += &format!("call count({from}, {to})\n");
        }
        // `fuel` ends the loops that would go on for ever.
        text += &format!(
            "}}
            fn count(from: i8, to: i8) {{
              jump head(from, 1.0)
            head(i: i8, fuel: f64):
              br gt(fuel, 300.0), done, on
            on:
              next = add(i, {stride})
              br {test}(next, to), head(next, add(fuel, 1.0)), done
            done:
              print(i, fuel)
            }}"
        );
        for pipeline in ["unroll", "inline,unroll"] {
            let mut session = open(&text, pipeline);
            let unrolls = steps_of(&mut session, "unroll").iter().any(|told| told.rule.starts_with("unroll"));
            assert_eq!(unrolls, stride != 3 || pipeline != "unroll", "{test} {stride}, {pipeline}");
            let [before, after] = [0, session.steps()].map(|step| session.run(step, None).unwrap().output);
            assert_eq!(before, after, "{test} {stride}, {pipeline}");
        }
    }
}
