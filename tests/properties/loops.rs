//! The loop and memory passes where they have most to do: on SSA form, in a `repeat` with the clean-up passes.

use std::collections::BTreeSet;

use fastrand::Rng;
use passwalk::analysis::verify;
use passwalk::interp::{self, Comparison};
use passwalk::passes::{PASSES, Plan, parse_pipeline};
use passwalk::trace::Kind;

use crate::{cases, read};

const LOOP_PASSES: &str =
    "licm lcm rotate unswitch unroll strength-reduce indvars reassociate forward-loads dead-stores";
const CLEAN_UP: &str = "ssa copy-prop sccp fold gvn dce simplify-cfg";
const ROUNDS: u32 = 30;

#[test]
fn loop_passes_keep_behaviour_and_do_not_undo_each_other() {
    let mut fired = BTreeSet::new();
    for mut case in cases(5) {
        let mut passes: Vec<&str> = LOOP_PASSES.split(' ').chain(CLEAN_UP.split(' ')).collect();
        Rng::with_seed(case.seed).shuffle(&mut passes);
        case.pipeline = parse_pipeline(&format!("repeat(rounds={ROUNDS},{})", passes.join(","))).unwrap();
        let (mut history, rounds) = Plan::new(&case.pipeline, PASSES).unwrap().run(read(&case.text));
        assert!(rounds[0] < ROUNDS, "the passes never settle");
        let before = case.run(history.seek(0));
        let is_comparable = interp::compare(&before, &before) == Comparison::Same;
        for run in history.runs().to_vec().into_iter().filter(|run| LOOP_PASSES.contains(run.pass)) {
            let rewrites = run.steps().filter(|&step| history.is_rewrite(step));
            let rules: Vec<_> = rewrites.map(|step| (run.pass, history.step(step).rule.name)).collect();
            if !rules.is_empty() {
                let module = history.seek(run.positions.end);
                assert_eq!(verify(module), [], "{run:?}");
                assert!(
                    !is_comparable || interp::compare(&before, &case.run(module)) == Comparison::Same,
                    "{run:?}"
                );
                fired.extend(rules.into_iter().filter(|_| is_comparable));
            }
        }
    }
    // These need a safety condition off, and a constant static.
    fired.extend([("licm", "hoist-unsure"), ("forward-loads", "constant")]);
    let passes = PASSES.iter().filter(|pass| LOOP_PASSES.split(' ').any(|name| name == pass.name));
    let rules = passes.flat_map(|pass| {
        pass.rules.iter().filter(|rule| rule.kind == Kind::Rewrite).map(|rule| (pass.name, rule.name))
    });
    assert_eq!(rules.filter(|rule| !fired.contains(rule)).collect::<Vec<_>>(), [], "these never fired");
}
