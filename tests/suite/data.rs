//! The passes that change representations: what they save, and how the engine shows them.

use std::fmt::Write;

use passwalk::engine::{At, Finding, MemoryBox, Session, ValueName};
use passwalk::layout::Rect;
use passwalk::passes::{Lens, PASSES, PRESETS};

use crate::{assert_has, open};

const ARRAY_OF_PAIRS: &str = include_str!("../../web/examples/array-of-pairs.pw");
const SPLIT_LISTS: &str = include_str!("../../web/examples/split-lists.pw");

fn at(step: u32) -> At {
    At { step, lens: Some(Lens::Flow), ..At::default() }
}

fn steps_of(session: &mut Session, rule: &str) -> Vec<u32> {
    (1..=session.steps()).filter(|&step| session.tell(step).rule == rule).collect()
}

#[track_caller]
fn assert_checks(session: &mut Session) {
    let report = session.check(None).unwrap();
    assert!(matches!(report.finding, Finding::Same(..)), "{report}");
}

#[test]
fn an_array_of_pairs_allocates_a_constant_number_of_objects() {
    let allocations = |pipeline: &str, n: &str| {
        let mut session = open(ARRAY_OF_PAIRS, pipeline);
        let [before, after] = [0, session.steps()].map(|step| session.run(step, Some(&[n])).unwrap());
        assert!(after.stop.is_none() && after.output == before.output, "{pipeline}");
        after.counters.allocations
    };
    assert_eq!(allocations("max", "10000"), allocations("max", "10"));
    let max = PRESETS.iter().find(|preset| preset.0 == "max").unwrap().1;
    assert!(allocations(&max.replace("deep-flatten,", ""), "10000") >= 10_000);
}

#[test]
fn pruning_wins_only_after_splitting() {
    let outcome = |pipeline: &str| {
        let mut session = open(SPLIT_LISTS, pipeline);
        assert_checks(&mut session);
        let executed = session.run(session.steps(), None).unwrap().counters.executed;
        (steps_of(&mut session, "to-tuple").len(), executed)
    };
    let split = "split-types,repeat(prune-constructors,simplify-cfg)";
    let (without, with) = (outcome("repeat(prune-constructors,simplify-cfg)"), outcome(split));
    assert_eq!(without, outcome("split-types,simplify-cfg"));
    assert_eq!((without.0, with.0), (0, 2));
    assert!(with.1 < without.1, "{with:?} against {without:?}");
}

#[test]
fn a_state_inside_a_group_is_shown_as_it_is_and_runs_as_the_groups_end() {
    let mut session = open(include_str!("../traces/split-types-mutual.pw"), "split-types");
    let parses = |text: String| Session::open(text, None, &[]).is_ok();
    let splits = steps_of(&mut session, "split");
    let inner: Vec<u32> = splits.into_iter().filter(|&step| !parses(session.text(step, false))).collect();
    let &[inner] = &inner[..] else { panic!("one group has two steps, but these are ill typed: {inner:?}") };

    assert_ne!(session.text(inner, false), session.text(inner + 1, false));
    assert!(session.listing(&at(inner), 0, 100).iter().any(|line| line.mark.is_some()));
    assert!(!session.cfg(&at(inner), Rect { x: 0, y: 0, width: 9999, height: 9999 }).nodes.is_empty());
    assert_has(&session.svg(inner, false), "</svg>");
    assert!(!session.flow(&at(inner), &[]).classes.is_empty());
    let [inside, end] = [inner, inner + 1].map(|step| session.run(step, None).unwrap());
    assert!(inside.stop.is_none());
    assert_eq!((&*inside.output, inside.counters.executed), ("3\n", end.counters.executed));
}

/// Spelled out, the last type has 2^40 leaves.
#[test]
fn a_type_that_doubles_forty_times_goes_through_every_pass() {
    let mut text = String::from("data Leaf = Unused | Leaf(i64)\ntype T0 = Leaf\n");
    (1..=40).for_each(|n| writeln!(text, "type T{n} = (T{0}, T{0})", n - 1).unwrap());
    text += "noinline fn pass(whole: T40) -> T40 { ret whole }\nfn main() {\nbuilt0 = Leaf(7)\n";
    (1..=40).for_each(|n| writeln!(text, "built{n} = tuple(built{0}, built{0})", n - 1).unwrap());
    text += "all = array(2, built40)\nread40 = call pass(at(all, 1))\n";
    (1..=40).rev().for_each(|n| writeln!(text, "read{} = field<{}>(read{n})", n - 1, n % 2).unwrap());
    text += "print(field<Leaf, 0>(read0))\n}";
    for pipeline in PASSES.iter().map(|pass| pass.name).chain(["max"]) {
        let mut session = open(&text, pipeline);
        assert_checks(&mut session);
        let printed = session.text(session.steps(), false);
        assert!(printed.len() < 4 * text.len(), "{pipeline} prints {} bytes", printed.len());
        assert_eq!(crate::output(&printed), "7\n", "{pipeline}");
    }
}

const TWO_CLASSES: &str = "data Option = None | Some(i64)
fn main() {
  sent = Some(1)
  apart = None
  back = call echo(sent)
  print(apart)
}
fn echo(heard: Option) -> Option {
  ret heard
}";

#[test]
fn the_flow_view_lists_classes_and_tags_their_values() {
    let mut session = open(TWO_CLASSES, "split-types");
    let view = session.flow(&at(0), &[]);
    let [joined, apart] = &view.classes[..] else { panic!("{view:?}") };
    assert_eq!((&*joined.label, joined.values.join(" "), joined.size), ("A", "sent back".into(), 3));
    assert_eq!((joined.constructors.join(" "), &joined.pinned), ("Some".into(), &None));
    assert_eq!((&*apart.label, apart.values.join(" ")), ("B", "apart".into()));
    assert_has(apart.pinned.as_deref().unwrap(), "`print(apart)`");

    let lines = session.listing(&at(0), 0, 100);
    let tagged: Vec<String> = (lines.iter())
        .flat_map(|line| line.tags.iter().map(move |tag| (line, tag)))
        .map(|(line, tag)| format!("{}:{}", &line.text[tag.from as usize..tag.to as usize], tag.label))
        .collect();
    assert_eq!(tagged, ["sent:A", "apart:B", "back:A", "sent:A", "apart:B"]);
    assert!(session.listing(&At::default(), 0, 100).iter().all(|line| line.tags.is_empty()));

    let view = session.flow(&at(session.steps()), &[]);
    assert_eq!(view.datatypes_before, ["data Option = None | Some(i64)"]);
    assert_eq!(view.datatypes_now, ["data Option = None | Some(i64)", "data Option.1 = Some.1(i64)"]);
}

#[test]
fn the_flow_view_tells_how_two_values_meet() {
    let mut session = open(TWO_CLASSES, "");
    let mut chain = |names: [&str; 2]| {
        let picked = names.map(|value| ValueName { function: "main".into(), value: value.into() });
        let chain = session.flow(&at(0), &picked).chain.unwrap();
        let links = chain.links.iter().map(|link| format!("{}: {}", link.line.unwrap(), link.text));
        (chain.summary, links.collect::<Vec<_>>())
    };
    let mut links = [
        "5: `back = call echo(sent)` puts `sent` in one class with the parameter that receives it.",
        "9: `ret heard` puts `heard` in one class with the function's result.",
        "5: `back = call echo(sent)` puts its result in one class with the function's result.",
    ];
    assert_eq!(chain(["sent", "back"]).0, "`sent` and `back` are in one class, through 3 flows.");
    assert_eq!(chain(["sent", "back"]).1, links);
    links.reverse();
    assert_eq!(chain(["back", "sent"]).1, links);
    let never = "`sent` and `apart` never meet: they are in different classes.";
    assert_eq!(chain(["sent", "apart"]), (never.into(), Vec::new()));
    assert_has(&chain(["sent", "missing"]).0, "has no class");
}

#[test]
fn the_memory_view_shows_a_pointer_give_way_to_fields() {
    let sketch = |boxes: &[MemoryBox]| -> Vec<String> {
        let sketch_one = |one: &MemoryBox| {
            let cells =
                one.rows[0].iter().map(|cell| cell.to.map_or(cell.text.clone(), |to| format!("→{to}")));
            format!("{} {}", one.title, cells.collect::<Vec<_>>().join(" "))
        };
        boxes.iter().map(sketch_one).collect()
    };
    let mut session = open(ARRAY_OF_PAIRS, "deep-flatten");
    assert!(session.memory(&at(0)).iter().all(|change| change.after.is_empty()));
    let flatten = steps_of(&mut session, "flatten")[0];
    for (step, moment) in [(flatten, "Before this step"), (session.steps(), "In the input")] {
        let change = &session.memory(&at(step))[0];
        assert_eq!(change.title, "`pairs`");
        assert_eq!(change.before_caption, format!("{moment}: `array<Pair>`"));
        assert_eq!(sketch(&change.before), ["array →1", "tuple i64 i64", "tuple i64 i64"]);
        assert_eq!(sketch(&change.after), ["array i64 i64"]);
    }
}
