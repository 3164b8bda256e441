//! Histories, the search, the chart, and stepping through a run.

use std::fs;

use passwalk::engine::{Biography, Session, Show};

use crate::{ROOT, assert_has, open};

const SUM: &str = "# ARGS: 3
fn main(n: i64) {
  var total: i64
entry:
  total = 0
  two = add(1, 1)
  jump head(0)
head(i: i64):
  br lt(i, n), body, done
body:
  scaled = call times(i, two)
  total = add(total, scaled)
  jump head(add(i, 1))
done:
  print(total)
  ret
}
fn times(a: i64, b: i64) -> i64 {
  product = mul(a, b)
  ret product
}";

fn of_value(session: &mut Session, name: &str) -> Biography {
    let subject = session.subject("main", None, &[name.into()]).unwrap();
    session.biography(&subject).unwrap()
}

fn on_line(session: &mut Session, function: &str, line: u32) -> Biography {
    let subject = session.subjects_on(function, line).remove(0);
    session.biography(&subject).unwrap()
}

#[test]
fn a_history_has_the_source_each_change_and_the_end() {
    let session = &mut open(SUM, "fold,ssa,inline");
    let two = of_value(session, "two");
    assert_eq!(two.source, Some((6, "two = add(1, 1)".into())));
    assert_eq!((two.events.len(), two.remains, &*two.fate), (1, false, "`fold` removes it."));

    let sum = on_line(session, "main", 12);
    let forms: Vec<&str> = sum.events.iter().filter_map(|event| event.becomes.as_deref()).collect();
    assert_eq!(forms[..2], ["total = add(total.2, scaled)", "total.3 = add(total.2, scaled)"]);
    assert!(sum.remains);
    assert_has(&sum.needed.unwrap(), "jump head(");

    assert_has(
        &on_line(session, "times", 19).fate,
        "`inline` removes it. Code that was made from it is still in `main`.",
    );
    assert_eq!(of_value(session, "total.2").events[0].listed.told.rule, "place-phi");
}

#[test]
fn what_stays_lists_its_remarks_once() {
    let story = of_value(&mut open(SUM, "dce,dce"), "total");
    let remarks: Vec<&str> = story.remarks.iter().map(|remark| &*remark.told.rule).collect();
    assert_eq!((story.remains, remarks), (true, vec!["var-is-read"]));
}

#[test]
fn a_search_narrows_the_timeline() {
    let session = &mut open(SUM, "fold,ssa,inline");
    let mut found = |search: &str| -> Vec<String> {
        let steps = session.list_steps(&Show { search: search.into(), ..Show::default() }, 0, 100);
        steps.into_iter().map(|listed| listed.told.rule).collect()
    };
    assert_eq!(found("pass:fold"), ["constant"]);
    assert_eq!(found("two"), ["constant"]);
    assert_eq!(found("fn:times"), ["unused"]);
    assert_eq!(found("rule:rename value:scaled"), ["rename"]);
    assert_eq!(found("value:total"), found("ssa"));
    assert!(found("value:tot").is_empty());
}

#[test]
fn the_chart_agrees_with_the_runs() {
    let (session, show) = (&mut open(SUM, "default"), Show::default());
    let samples = session.chart(&show, None);
    assert_eq!(samples.len() as u32, session.timeline(&show).count + 1);
    for sample in &samples {
        let step = session.step_of_rank(&show, sample.rank);
        assert_eq!(sample.executed, Some(session.run(step, None).unwrap().counters.executed));
    }
    assert_eq!((samples[0].size, samples[samples.len() - 1].size), (13, 11));
}

#[test]
fn a_run_can_be_stopped_at_any_line() {
    let session = &mut open(SUM, "");
    let end = session.moment(0, None, None).unwrap();
    let counts: Vec<_> = end.counts.iter().map(|of| (&*of.block, of.count)).collect();
    assert_eq!(counts, [("entry", 1), ("head", 4), ("body", 3), ("done", 1), ("entry", 3)]);
    assert_eq!((end.tick, &*end.output, end.next.is_none()), (24, "6\n", true));

    let moment = session.moment(0, None, Some(14)).unwrap();
    let next = moment.next.unwrap();
    let values: Vec<String> = next.values.iter().map(|(name, held)| format!("{name}={held}")).collect();
    assert_eq!((&*next.text, &*values.join(" ")), ("jump head(add(i, 1))", "total=2 scaled=2 i=1 two=2 n=3"));
    assert_eq!((moment.previous_block, moment.next_block, &*moment.output), (11, Some(15), ""));
    assert_eq!(session.moment(0, None, Some(5)).unwrap().next.unwrap().callers, ["main"]);
}

#[test]
fn watching_changes_no_run_of_the_gallery() {
    for file in fs::read_dir(format!("{ROOT}/web/examples")).unwrap().map(|entry| entry.unwrap().path()) {
        let Ok(mut session) = Session::open(fs::read_to_string(&file).unwrap(), None, &[]) else { continue };
        let Ok(run) = session.run(0, None) else { continue };
        let end = session.moment(0, None, None).unwrap();
        assert!(run.output.ends_with(&end.output) && end.stop.is_some() == run.stop.is_some(), "{file:?}");
        for tick in (0..end.tick).step_by(end.tick as usize / 20 + 1) {
            assert!(session.moment(0, None, Some(tick)).unwrap().next.is_some(), "{file:?} at {tick}");
        }
    }
}
