//! Vetoes, safety conditions, and the comparison of two pipelines.

use passwalk::engine::{Session, Verdict, Workspace, decode_link, encode_link};
use passwalk::passes::{PASSES, Stage, parse_pipeline, stage_mut};

use crate::{ROOT, assert_has, open, passwalk};

/// Vetoes the first rewrite whose sentence has these words.
fn veto(text: &str, pipeline: &mut [Stage], words: &str) -> Session {
    let mut session = Session::open(text.into(), None, pipeline).unwrap();
    let mut steps = 1..=session.steps();
    let is_wanted =
        |&step: &u32| session.history().is_rewrite(step) && session.tell(step).text.contains(words);
    let step = steps.find(is_wanted).unwrap();
    let named = session.veto_of(step).unwrap();
    stage_mut(pipeline, named.stage).unwrap().vetoes.push(named.veto);
    Session::open(text.into(), None, pipeline).unwrap()
}

fn result(mut session: Session) -> String {
    assert_eq!(session.test(None).unwrap().verdict, Verdict::Same);
    session.text(session.steps(), false)
}

#[test]
fn a_veto_spares_its_namesakes_and_holds_in_later_rounds() {
    let text = "fn main() {\n print(add(1, 2), add(3, 4), add(5, 6))\n}";
    let session = veto(text, &mut parse_pipeline("repeat(fold,dce)").unwrap(), "add(3, 4)");
    let outline = session.outline();
    assert_eq!((outline.vetoed, outline.stages[0].runs, outline.stages[1].rewrites), (vec![2], 2, 2));
    assert_has(&result(session), "print(3, add(3, 4), 11)");
}

#[test]
fn dead_code_that_is_vetoed_keeps_what_it_uses() {
    let text = "# ARGS: 1\nfn main(n: i64) {\n a = add(n, 1)\n b = mul(a, 2)\n c = sub(n, 3)\n}";
    let kept = result(veto(text, &mut parse_pipeline("dce").unwrap(), "b = mul"));
    assert!(kept.contains("a = add") && kept.contains("b = mul") && !kept.contains("sub"), "{kept}");
}

#[test]
fn a_half_promoted_var_gets_no_more_phis_in_later_rounds() {
    let text = std::fs::read_to_string(format!("{ROOT}/web/examples/collatz.pw")).unwrap();
    let session = veto(&text, &mut parse_pipeline("repeat(ssa)").unwrap(), "is the latest value");
    assert!(session.outline().stages[0].runs <= 3);
    assert_has(&result(session), "var ");
}

#[test]
fn a_veto_is_in_the_link_and_survives_an_edit_elsewhere() {
    let (text, mut pipeline) = ("fn main() {\n print(add(1, 2))\n}", parse_pipeline("fold").unwrap());
    assert_has(&veto(text, &mut pipeline, "add").why_idle(0).unwrap().reason, "vetoed");
    let linked = decode_link(&encode_link(&Workspace { pipeline, ..Workspace::default() })).unwrap();
    let edited = format!("fn other() {{\n print(add(7, 8))\n}}\n{text}");
    let kept = result(Session::open(edited, None, &linked.pipeline).unwrap());
    assert!(kept.contains("add(1, 2)") && kept.contains("15"), "{kept}");
}

#[test]
fn the_command_line_vetoes_only_rewrites() {
    let ended = passwalk(&["opt", "-", "-p", "fold", "--veto", "9"], "fn main() { print(add(1, 2)) }");
    assert_eq!((ended.status, &*ended.stderr), (1, "error: step 9 is no rewrite, so it cannot be vetoed\n"));
}

#[test]
fn the_check_finds_the_first_wrong_step_for_each_safety_condition() {
    let cases = [
        ("hoist-division", "licm", "sure-to-run", "div(prize, winners)"),
        ("merge-allocations", "gvn", "fresh-memory", "`yours = tuple(mut 100)` looks like"),
        ("phis-in-turn", "out-of-ssa", "parallel-copy", "now"),
        ("move-effect", "inline-bindings", "keep-order", "`ann = call take()`"),
        ("stale-cell", "deep-flatten", "copy-on-read", "`print(old"),
    ];
    let conditions = PASSES.iter().flat_map(|pass| pass.options).filter(|option| option.is_safety);
    assert_eq!(conditions.count(), cases.len());
    for (example, pass, condition, sentence) in cases {
        let text = std::fs::read_to_string(format!("{ROOT}/web/examples/{example}.pw")).unwrap();
        let mut safe = open(&text, pass);
        assert_eq!((safe.test(None).unwrap().verdict, safe.waivers()), (Verdict::Same, vec![]), "{example}");

        let mut session = open(&text, &format!("{pass}({condition}=off),dce"));
        assert_eq!(session.waivers()[0].condition, condition);
        let wrong = session.test(None).unwrap().wrong.expect(example);
        assert_has(&wrong.told.text, sentence);
        let (before, after) = wrong.runs.expect("the program is still valid");
        assert_ne!(before.output, after.output, "{example}");
        assert_eq!(session.report(wrong.step, None).verdict, Verdict::Different, "{example}");
        let earlier = (0..wrong.step).filter(|&step| session.history().settled(step) == step);
        for step in earlier.collect::<Vec<_>>() {
            assert_eq!(session.report(step, None).verdict, Verdict::Same, "{example}, step {step}");
        }
    }
}

#[test]
fn two_pipelines_part_at_a_rewrite_and_at_a_line() {
    let text = "# ARGS: 2\nfn main(n: i64) {\n print(add(1, 2))\n unused = mul(n, n)\n print(n)\n}";
    let contrast = open(text, "fold,dce").contrast(&parse_pipeline("fold").unwrap(), None, false).unwrap();
    let [own, other] = &contrast.sides[..] else { panic!("there are two sides") };
    let line = contrast.first_difference.unwrap() as usize;
    assert_eq!((own.lines[line].trim(), other.lines[line].trim()), ("print(n)", "unused = mul(n, n)"));
    assert_eq!((own.rewrites, other.rewrites, own.size + 1), (2, 1, other.size));
    assert_eq!((own.parting.as_ref().map(|parting| parting.step), other.parting.is_none()), (Some(2), true));
    let same = open(text, "fold").contrast(&parse_pipeline("fold,fold").unwrap(), None, false).unwrap();
    assert_eq!(same.first_difference, None);
}
