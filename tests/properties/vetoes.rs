//! Every pass stays right, and ends, whichever of its rewrites are vetoed.

use fastrand::Rng;
use passwalk::engine::{At, Finding, Session, StageVeto};
use passwalk::passes::{Stage, stage_mut};

use super::{Case, cases};

const VETOES: usize = 4;
/// The pipeline runs again after each veto, so it is kept short.
const STAGES: usize = 8;

fn open(case: &Case) -> Session {
    let mut session = Session::open(case.text.clone(), None, &case.pipeline).unwrap();
    session.set_fuel(10_000_000);
    session
}

/// A pass is drawn first, so that those with few rewrites get their share.
fn any_rewrite(session: &Session, after: u32, rng: &mut Rng) -> Option<u32> {
    let history = session.history();
    let rewrites = |run: &passwalk::trace::Run| -> Vec<u32> {
        run.steps().filter(|&step| step > after && history.is_rewrite(step)).collect()
    };
    let runs: Vec<Vec<u32>> = history.runs().iter().map(rewrites).filter(|steps| !steps.is_empty()).collect();
    let steps = rng.choice(runs)?;
    rng.choice(steps)
}

#[test]
fn random_vetoes_keep_the_program_valid_and_its_behaviour() {
    for mut case in cases(5) {
        let rng = &mut Rng::with_seed(case.seed);
        case.pipeline.retain(|stage| stage.body.is_empty());
        case.pipeline.truncate(STAGES);
        if rng.bool() {
            let (body, options) = (std::mem::take(&mut case.pipeline), vec![("rounds".into(), "3".into())]);
            case.pipeline = vec![Stage { body, options, ..Stage::new("repeat") }];
        }
        let (mut session, mut latest) = (open(&case), 0);
        for _ in 0..VETOES {
            let Some(step) = any_rewrite(&session, latest, rng) else { break };
            let named = session.veto_of(step).unwrap();
            let StageVeto { stage, veto, step: asked } = named.clone();
            println!("# --veto {asked}");
            stage_mut(&mut case.pipeline, stage).unwrap().vetoes.push(veto.clone());
            (session, latest) = (open(&case), asked);
            assert!(session.history().is_vetoed(asked), "{veto:?} misses step {asked}");
            assert!(session.frame(&At { step: asked, ..At::default() }).told.unwrap().vetoed);
            assert_eq!(session.veto_of(asked), Some(named));
            assert_eq!(session.text(asked - 1, false), session.text(asked, false));
        }
        assert_eq!(session.warning(), None);
        let report = session.check(None).unwrap();
        assert!(!matches!(report.finding, Finding::Wrong { .. }), "{report}");
    }
}
