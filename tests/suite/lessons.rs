//! Lessons, predictions, and the names that the editor offers.

use std::fs;

use passwalk::engine::{At, Workspace, decode_file, encode_file, read_lesson};

use crate::{ROOT, assert_has, open, passwalk};

/// Lessons like this one are in people's courses. Never replace it: add one for each new version.
pub const VERSION_1: &str = r#"passwalk lesson 1
# Twice
Two ways to save work.

pipeline: fold,repeat(gvn)
```pw
fn main(x: i64) {
"way in":
  a = mul(x, add(1, 2))
  b = mul(x, 3)
  print(a, b)
}
```
## Before
panes: side:dominators ir
show: phi remarks
arguments: 7
select: main "way in"
Some text.
```text
## no page
```
## The repeat
step: gvn local-repeat main @3 @2 "way in"
> Where?
answer: "way in"

There.
## Still there
"#;

#[test]
fn a_version_1_lesson_keeps_opening() {
    let saved_on_windows = format!("\u{feff}{}", VERSION_1.replace('\n', "  \r\n").trim_end());
    let from_slides = VERSION_1.replace("# ", "#\u{a0}").replace("#\u{a0}no", "# no").replace('\n', "\r");
    for text in [VERSION_1, &saved_on_windows, &from_slides] {
        let lesson = read_lesson(text).unwrap();
        assert_eq!((&*lesson.title, lesson.about.trim()), ("Twice", "Two ways to save work."));
        let [before, repeat, still] = &lesson.pages[..] else { panic!("{lesson:?}") };
        assert_eq!(before.check().unwrap(), "");
        assert_has(&before.text, "## no page");
        assert_eq!(before.workspace.view.panels, ["side", "ir", "side:dominators", "front:side", "pinned"]);
        assert_eq!(before.workspace.selection.as_ref().unwrap().block, "\"way in\"");
        assert_eq!(
            (repeat.question.as_deref().map(str::trim), repeat.explanation.trim()),
            (Some("Where?"), "There.")
        );
        assert_has(&repeat.check().unwrap(), "`b = mul(x, 3)` repeats");
        assert!(repeat.workspace.selection.is_none() && repeat.workspace.view.phi);
        assert_eq!((&still.workspace, still.workspace.arguments.as_deref()), (&repeat.workspace, Some("7")));
    }
}

#[test]
fn every_step_that_a_lesson_names_exists() {
    let read = |name: &str| fs::read_to_string(format!("{ROOT}/{name}")).unwrap();
    let names: Vec<String> = serde_json::from_str(&read("web/lessons/order.json")).unwrap();
    assert_eq!(fs::read_dir(format!("{ROOT}/web/lessons")).unwrap().count(), names.len() + 1);
    let in_the_manual = read("docs/teaching.md").split("````").nth(1).unwrap()["md".len()..].to_string();
    for text in names.iter().map(|name| read(&format!("web/lessons/{name}.md"))).chain([in_the_manual]) {
        let lesson = read_lesson(&text).unwrap();
        for page in lesson.pages {
            page.check().unwrap_or_else(|why| panic!("{}, {}: {why}", lesson.title, page.title));
        }
    }
}

#[test]
fn a_wrong_lesson_says_where() {
    let cases = [
        ("lesson 1", "lesson 2", "newer Passwalk"),
        ("passwalk lesson 1", "", "starts with the line"),
        ("panes:", "pane:", "Line 15 of the lesson: `pane` is no setting (did you mean `panes`?)"),
        ("show: phi", "show: psi", "Line 16 of the lesson: `psi` is no switch"),
        ("fold,", "flod,", "Line 5 of"),
        ("step: gvn", "step: dce", "Line 24 of the lesson: `dce` is not in the pipeline"),
        (
            "step: gvn local-repeat main @3 @2 \"way in\"\n",
            "",
            "Line 23 of the lesson: this page has a question",
        ),
        ("page\n```", "page", "Line 20 of the lesson: this fenced block is never closed"),
        ("```pw", "```text", "Line 14 of the lesson: this page has no program"),
        ("There.", &"## More\n".repeat(100), "at most 100 pages"),
        ("@3 @2", "@3 @1", "page 2, \"The repeat\": there is no such `local-repeat` step"),
        ("answer: \"way in\"", "answer: out", "block `out` is not in view"),
    ];
    for (right, wrong, message) in cases {
        let ended = passwalk(&["lesson", "-"], VERSION_1.replacen(right, wrong, 1));
        assert_eq!(ended.status, 1, "{message}");
        assert_has(&ended.stderr, message);
    }
}

#[test]
fn a_spelled_step_is_found_again() {
    let (program, pipeline) = (include_str!("../../web/examples/split-lists.pw"), "dce,max,dce");
    let session = open(program, pipeline);
    for step in 0..=session.steps() {
        let name = session.spell_step(step);
        let text =
            format!("passwalk lesson 1\n# T\n```pw\n{program}```\n## P\npipeline: {pipeline}\nstep: {name}");
        assert_eq!(read_lesson(&text).unwrap().pages[0].workspace.step, session.step_name(step), "{name}");
    }
}

#[test]
fn a_veiled_step_shows_its_function_unmarked_and_has_a_site() {
    let program = "fn main() { print(add(1, 2)) }\nfn f() {\none:\n  print(0)\ntwo:\n  print(mul(2, 3))\n}\n";
    let mut session = open(program, "fold");
    let at = At { step: 1, veiled: true, ..At::default() };
    let (lines, site) = (session.listing(&at, 0, 99), session.site(&at).unwrap());
    assert!(lines.iter().all(|line| line.mark.is_none()));
    let named: Vec<_> = site.lines.iter().map(|&line| lines[line as usize].text.trim()).collect();
    assert_eq!((site.blocks, named), (vec!["two".to_string()], vec!["print(mul(2, 3))"]));
    assert!(session.site(&At { step: 2, ..at }).is_none());
}

#[test]
fn a_line_has_the_names_of_its_function_as_they_were_written() {
    let program =
        "fn main() {\n  var hits = 1.5\nhead:\n  call half(2)\n}\nfn half(hits: i8) -> i8 { ret hits }\n";
    let mut session = open(program, "max");
    let mut names = |line| {
        session
            .names_at(line, "h")
            .iter()
            .map(|found| format!("{} {}", found.name, found.detail))
            .collect::<Vec<_>>()
    };
    assert_eq!(names(4), ["hits f64", "head ", "half (hits: i8) -> i8"]);
    assert_eq!(names(6), ["hits i8", "half (hits: i8) -> i8"]);
}

#[test]
fn a_workspace_file_opens_again_or_says_why_not() {
    let workspace = read_lesson(VERSION_1).unwrap().pages.remove(1).workspace;
    let file = encode_file(&workspace);
    assert_eq!(decode_file(&format!("\u{feff}{file}")), Ok::<Workspace, _>(workspace));
    assert_has(&decode_file(&file[..file.len() / 2]).unwrap_err(), "damaged");
    assert_has(&decode_file(&file.replacen(":1,", ":2,", 1)).unwrap_err(), "newer Passwalk");
}
