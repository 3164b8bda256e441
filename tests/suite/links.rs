//! Permalinks, and the step names in them.

use std::fs;

use passwalk::engine::{
    Bookmark, Found, Selection, Session, Show, ViewSettings, Workspace, decode_link, encode_link,
};
use passwalk::formats::{Format, SOURCE_LIMIT};
use passwalk::ir::{InstData, Op, Span};
use passwalk::passes::{PASSES, Pass, Work, parse_pipeline, pipeline_text};
use passwalk::trace::Rule;

use crate::{ROOT, assert_has, open};

const PROGRAM: &str =
    "fn main(x: i64) {\n  a = add(1, 2)\n  b = mul(x, a)\n  c = mul(a, x)\n  print(b, c)\n}\n";

/// Links like this one are in people's notes. Never replace it: add one for each new version.
const VERSION_1: &str = "\
    v1.eJyNkd1qwzAMhV_F6CoFD7Z2bBAY9D3aXiiJ0po5svFP1xLy7pPTku5qlFzEPtI5n22NEF0OLUENPasBDVeXWpmP95Ua9\
    6wUqi-FXVe9abVeFaERYci2umiFs9DeBdTqMgs-GE5Vo1Ur22nPoKF3YcAENWdrNXjjyRoW5m4EjzEKPEaUPmJsLHVQp5BJg\
    _PJOJbybjdHSMdg2Axo4XDQ0LjuKrXDpJeYQJ4E9E_Sw7eYeme75yx_UcczP2uSTwOGYx6IU_F-ijMm8lCP8sejPMVGQ3CZJ\
    elVVtmWiVjXon1Z7tRnbku8VMqgZnoyyVDhwXYjwnZ9U8MVBMnpJHGTsMjS3XobQTy5nwIPNGD4Fn-PNsr5kdFeIz2EB7MYJ\
    epsaHb6k1maWjd4bNOy98hk50eYpl9Bu8cL";

#[test]
fn a_version_1_link_keeps_opening_on_its_step() {
    let workspace = decode_link(VERSION_1).unwrap();
    assert_eq!((&*workspace.source, workspace.arguments.as_deref()), (PROGRAM, Some("7")));
    assert_eq!(pipeline_text(&workspace.pipeline), "ssa(form=minimal),repeat(fold,gvn)");
    let mut session = Session::open(workspace.source, workspace.format, &workspace.pipeline).unwrap();
    let found = session.find_step(&workspace.step.unwrap());
    assert!(found.exact);
    assert_has(&session.tell(found.step).text, "`c = mul(3, x)` repeats `b = mul(x, 3)`");
}

/// Each file in `tests/links/` has a link, its pipeline and the start of its step's sentence on a line each, and
/// then its text. Never replace a link there either.
fn assert_frozen_links_open(passes: &'static [Pass]) -> Vec<u32> {
    let mut files: Vec<_> =
        fs::read_dir(format!("{ROOT}/tests/links")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let open = |file| {
        let frozen = fs::read_to_string(&file).unwrap();
        let [link, pipeline, sentence, text] = frozen.splitn(4, '\n').collect::<Vec<_>>().try_into().unwrap();
        let workspace = decode_link(link).unwrap();
        assert_eq!((&*workspace.source, &*pipeline_text(&workspace.pipeline)), (text, pipeline), "{file:?}");
        let mut session =
            Session::with_passes(workspace.source, workspace.format, &workspace.pipeline, passes).unwrap();
        let found = session.find_step(&workspace.step.unwrap());
        assert!(found.exact, "{file:?}");
        assert_has(&session.tell(found.step).text, sentence);
        found.step
    };
    files.into_iter().map(open).collect()
}

#[test]
fn frozen_links_keep_their_rewrite_when_every_pass_gains_an_earlier_step() {
    const EARLIER: Rule = Rule::rewrite("earlier", "A `nop` comes and goes.");
    // It uses up an id, so later instructions get other ones than they had.
    let earlier = Work::EachFunction(|editor, _| {
        let Some(first) = editor.func().all_insts().next() else { return Ok(()) };
        editor.rewrite(&EARLIER, [], |edit| {
            let nop = edit.insert_before(first, InstData::new(Op::Nop, [], Span::default()));
            edit.remove(nop);
        })
    });
    let grown = PASSES.iter().map(|pass| Pass { run: [&[earlier], pass.run].concat().leak(), ..*pass });
    let [steps, later_steps] = [PASSES, grown.collect::<Vec<_>>().leak()].map(assert_frozen_links_open);
    assert!(!steps.is_empty() && steps.iter().zip(&later_steps).all(|(step, later)| step < later));
}

#[test]
fn a_link_restores_the_whole_workspace() {
    let mut pipeline = parse_pipeline("ssa(form=minimal),repeat(gvn,dce,rounds=2)").unwrap();
    pipeline[1].body[0].enabled = false;
    let workspace = Workspace {
        source: "\u{feff}# φ 😀 \"\\\0\r\n".into(),
        format: Some(Format::BrilJson),
        pipeline,
        arguments: Some("9007199254740993".into()),
        step: open(PROGRAM, "fold").step_name(1),
        selection: Some(Selection { function: "main".into(), block: "entry".into(), avoiding: None }),
        show: Show { remarks: true, analyses: true, function: Some("main".into()), ..Show::default() },
        view: ViewSettings { phi: true, compact: true, panels: vec!["run".into()], picked: Vec::new() },
        lesson: Some(Bookmark { lesson: "ssa".into(), page: 2 }),
        inquiry: Default::default(),
    };
    let link = encode_link(&workspace);
    for fragment in [format!("#{link}"), format!("{link})."), link] {
        assert_eq!(decode_link(&fragment).as_ref(), Ok(&workspace));
    }
}

#[test]
fn a_link_that_cannot_be_opened_says_why() {
    let cut_short = (0..VERSION_1.len()).map(|length| VERSION_1[..length].to_owned());
    let changed = format!("{}AAAA{}", &VERSION_1[..100], &VERSION_1[104..]);
    for fragment in cut_short.chain([changed, VERSION_1.replacen("v1", "v0", 1)]) {
        assert_has(&decode_link(&fragment).unwrap_err(), "damaged");
    }
    assert_has(&decode_link(&VERSION_1.replacen("v1", "v99", 1)).unwrap_err(), "newer Passwalk");
    let huge = encode_link(&Workspace { source: " ".repeat(3 * SOURCE_LIMIT), ..Workspace::default() });
    assert_has(&decode_link(&huge).unwrap_err(), "more than the limit");
}

#[test]
fn every_step_is_found_by_its_name() {
    // On one line, steps differ only in their order.
    let one_line = "@main { a: int = const 1; a: int = add a a; a: int = add a a; print a; }";
    for text in [include_str!("../traces/ssa.pw"), one_line] {
        let session = open(text, "dominators,max");
        assert!(session.steps() > 10);
        for step in 1..=session.steps() {
            assert_eq!(session.find_step(&session.step_name(step).unwrap()), Found { step, exact: true });
        }
    }
}

#[test]
fn a_name_follows_its_step_when_others_come_before() {
    let name = open(PROGRAM, "fold,gvn").step_name(2).unwrap();
    let longer = open(&format!("fn first() {{\n  print(neg(1))\n}}\n{PROGRAM}"), "fold,gvn");
    assert_eq!(longer.find_step(&name), Found { step: 3, exact: true });
}

#[test]
fn a_step_that_is_gone_leads_to_the_start_of_its_pass() {
    let name = open(PROGRAM, "fold,gvn").step_name(2).unwrap();
    let mut changed = open(&PROGRAM.replace("c = mul(a, x)", "c = x\n  d = mul(a, x)"), "fold,gvn");
    assert_eq!(changed.find_step(&name), Found { step: 2, exact: false });
    assert_eq!(changed.tell(2).pass, "gvn");
    assert_eq!(open(PROGRAM, "").find_step(&name), Found { step: 0, exact: false });
}
