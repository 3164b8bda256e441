//! Properties over seeded random programs and pipelines. `PASSWALK_SEEDS=from..to` picks other seeds.

mod borrows;
mod bril;
mod dataflow;
mod generator;
mod graphs;
mod loops;
mod vetoes;
mod wrong_pass;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use passwalk::analysis::{verify, verify_function};
use passwalk::engine::{At, Mark, Session, Show};
use passwalk::formats::{self, Format, native};
use passwalk::interp::{self, Comparison, Limits, Outcome};
use passwalk::ir::Module;
use passwalk::layout::Rect;
use passwalk::passes::{Lens, PASSES, Plan, Stage, pipeline_text};
use passwalk::trace::{History, Kind};

struct Case {
    seed: u64,
    text: String,
    pipeline: Vec<Stage>,
}

/// Shows the case when an assertion fails.
impl Drop for Case {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("# seed {}, pipeline {}\n{}", self.seed, pipeline_text(&self.pipeline), self.text);
        }
    }
}

/// `share` thins the seeds out for the slower properties.
fn seeds(share: usize) -> impl Iterator<Item = u64> {
    let seeds = std::env::var("PASSWALK_SEEDS").unwrap_or("0..1500".into());
    let (from, to) = seeds.split_once("..").unwrap();
    (from.parse::<u64>().unwrap()..to.parse().unwrap()).step_by(share)
}

fn cases(share: usize) -> impl Iterator<Item = Case> {
    seeds(share).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        Case { seed, text: generator::program(rng), pipeline: pipeline(rng, 0) }
    })
}

fn pipeline(rng: &mut Rng, depth: usize) -> Vec<Stage> {
    let stage = |_| {
        if depth < 2 && rng.usize(0..12) == 0 {
            // Some passes undo each other, as `ssa` and `out-of-ssa` do, and would use up every round.
            let options = vec![("rounds".into(), "2".into())];
            return Stage { body: pipeline(rng, depth + 1), options, ..Stage::new("repeat") };
        }
        let pass = rng.choice(PASSES).unwrap();
        let chosen = pass
            .options
            .iter()
            .filter(|option| !option.is_safety)
            .filter_map(|option| Some((option.name.into(), (*rng.choice(option.choices)?).into())));
        Stage { options: chosen.collect(), ..Stage::new(pass.name) }
    };
    (0..[PASSES.len(), 8, 4][depth]).map(stage).collect()
}

fn read(text: &str) -> Module {
    formats::read(text, Format::Ir).unwrap_or_else(|errors| {
        panic!("{errors:?}\nat `{}` in\n{text}", &text[errors[0].span.range()]);
    })
}

impl Case {
    fn history(&self) -> History {
        Plan::new(&self.pipeline, PASSES).unwrap().run(read(&self.text)).0
    }

    fn run(&self, module: &Module) -> Outcome {
        self.run_in(module, Limits::default().heap)
    }

    fn run_in(&self, module: &Module, heap: usize) -> Outcome {
        let main = module.find("main").unwrap();
        let words = formats::arguments_comment(&self.text).split(' ').zip(&module[main].params);
        let arguments: Vec<_> = words
            .map(|(word, &param)| formats::parse_argument(word, module[main][param].ty).unwrap())
            .collect();
        interp::run(module, main, &arguments, Limits { fuel: 10_000_000, heap, ..Limits::default() })
    }
}

fn rewrites(history: &History) -> Vec<u32> {
    let is_checked = |&step: &u32| history.is_rewrite(step) && history.settled(step) == step;
    (1..=history.steps()).filter(is_checked).collect()
}

#[test]
fn every_rewrite_verifies_and_keeps_behaviour() {
    let (mut total, mut compared) = (0, 0);
    let mut fired: BTreeMap<&str, usize> = BTreeMap::new();
    for case in cases(4) {
        let mut history = case.history();
        let before = case.run(history.seek(0));
        let comparable = interp::compare(&before, &before) == Comparison::Same;
        let mut passes = BTreeSet::new();
        for step in rewrites(&history) {
            let sentence = history.sentence(step);
            let (func, is_local) = (history.step(step).func, history.is_local(step));
            let module = history.seek(step);
            let errors = if is_local { verify_function(module, func) } else { verify(module) };
            assert_eq!(errors, [], "step {step}: {sentence}");
            if comparable {
                assert_eq!(
                    interp::compare(&before, &case.run(module)),
                    Comparison::Same,
                    "step {step}: {sentence}"
                );
                passes.insert(history.run_of(step).pass);
            }
        }
        assert_eq!(verify(history.seek(history.steps())), []);
        passes.into_iter().for_each(|pass| *fired.entry(pass).or_default() += 1);
        (total, compared) = (total + 1, compared + usize::from(comparable));
    }
    println!("{compared} of {total} programs ran without a fault; of those, each pass rewrote {fired:?}");
    assert!(compared * 3 > total * 2, "only {compared} of {total} programs ran without a fault");
    for pass in PASSES.iter().filter(|pass| pass.rules.iter().any(|rule| rule.kind == Kind::Rewrite)) {
        let count = fired.get(pass.name).copied().unwrap_or(0);
        assert!(count * 5 >= total, "{} rewrote only {count} of {total} programs", pass.name);
    }
}

#[test]
fn collecting_garbage_changes_no_output() {
    let (mut total, mut collected) = (0, 0);
    for case in cases(2) {
        let module = read(&case.text);
        let roomy = case.run(&module);
        // Less than the run allocates, so that it must collect or give up.
        let comparisons = [6, 7].map(|eighths| {
            interp::compare(&roomy, &case.run_in(&module, roomy.counters.words as usize * eighths / 8))
        });
        assert!(
            !comparisons.iter().any(|found| matches!(found, Comparison::Different(_))),
            "{comparisons:?}"
        );
        (total, collected) = (total + 1, collected + usize::from(comparisons.contains(&Comparison::Same)));
    }
    assert!(collected * 10 > total, "only {collected} of {total} runs collected and went on");
}

#[test]
fn undoing_gives_the_input_and_any_route_gives_the_same_program() {
    for case in cases(7) {
        let mut history = case.history();
        let end = native::print(history.module(), false);
        assert_eq!(native::print(history.seek(0), false), native::print(&read(&case.text), false));
        let rng = &mut Rng::with_seed(case.seed);
        let stops: BTreeSet<u32> = (0..5).map(|_| rng.u32(0..=history.steps())).collect();
        let mut seen: Vec<_> =
            stops.into_iter().map(|stop| (stop, native::print(history.seek(stop), false))).collect();
        seen.push((history.steps(), end));
        rng.shuffle(&mut seen);
        for (stop, text) in seen {
            assert_eq!(native::print(history.seek(stop), false), text, "position {stop}");
        }
    }
}

#[test]
fn printing_then_parsing_is_the_identity_at_any_step() {
    for case in cases(7) {
        let mut history = case.history();
        let rng = &mut Rng::with_seed(case.seed);
        for position in [0, rng.u32(0..=history.steps()), rng.u32(0..=history.steps()), history.steps()] {
            let module = history.seek(history.settled(position));
            for phi in [false, true] {
                let printed = native::print(module, phi);
                let again = read(&printed);
                assert_eq!(native::print(&again, phi), printed);
                let (ours, theirs) = (case.run(module), case.run(&again));
                assert_eq!((ours.output, ours.counters), (theirs.output, theirs.counters), "{printed}");
            }
        }
    }
}

#[test]
fn every_step_has_a_sentence_and_a_listed_rule() {
    for case in cases(11) {
        let mut history = case.history();
        for step in 1..=history.steps() {
            let (sentence, rule) = (history.sentence(step), history.step(step).rule);
            assert!(sentence.ends_with('.') && sentence.matches('`').count() % 2 == 0, "{sentence}");
            let pass = PASSES.iter().find(|pass| pass.name == history.run_of(step).pass).unwrap();
            assert!(
                pass.rules.iter().any(|listed| listed.name == rule.name),
                "{} lacks {}",
                pass.name,
                rule.name
            );
        }
    }
}

#[test]
fn a_listing_holds_the_program_before_and_after_its_step() {
    // Declarations aside, which a listing shows only as far as its function needs them.
    let code = |lines: Vec<String>| {
        lines
            .into_iter()
            .filter(|line| !line.starts_with("data ") && !line.starts_with("type "))
            .collect::<Vec<_>>()
    };
    let function_in = |text: &str, name: &str| {
        let lines = text.lines().skip_while(|line| !line.contains(&format!("fn {name}(")));
        lines
            .scan(false, |closed, line| (!std::mem::replace(closed, line == "}")).then(|| line.to_string()))
            .collect::<Vec<_>>()
    };
    for case in cases(25) {
        let mut session = Session::open(case.text.clone(), None, &case.pipeline).unwrap();
        let show = Show { remarks: true, analyses: true, ..Show::default() };
        // Each step prints the whole program, so a trace of many thousands is sampled.
        let rng = &mut Rng::with_seed(case.seed);
        let sample: BTreeSet<u32> = (0..60).map(|_| rng.u32(1..=session.steps())).collect();
        for step in sample {
            let lens = [Lens::Flow, Lens::Memory, Lens::Occurrences, Lens::Calls, Lens::PostDominators]
                [step as usize % 5];
            let at =
                At { step, lens: Some(lens), phi: case.seed % 2 == 0, show: show.clone(), ..At::default() };
            let frame = session.frame(&at);
            let listing = session.listing(&at, 0, frame.line_count);
            let everywhere = Rect { x: 0, y: 0, width: i32::MAX, height: i32::MAX };
            match lens {
                Lens::Borrows => _ = session.context(&at),
                Lens::Flow => {
                    let classes: Vec<u32> =
                        session.flow(&at, &[]).classes.iter().map(|class| class.class).collect();
                    assert!(
                        listing
                            .iter()
                            .flat_map(|line| &line.tags)
                            .all(|tag| classes.contains(&tag.class) || classes.len() == 60)
                    );
                }
                Lens::PostDominators => assert_eq!(session.tree(&at, everywhere).nodes[0].block, "(end)"),
                Lens::Memory => assert!(session.memory(&at).iter().all(|change| !change.before.is_empty())),
                Lens::Calls => assert_eq!(session.calls(&at, everywhere).picture.nodes[0].block, "main"),
                Lens::Occurrences => {
                    assert!(listing.iter().all(|line| line.note.is_none() || line.text.contains(" = ")))
                }
            }
            // A global has a shorter form in the whole text.
            for (position, left_out) in [(step - 1, Mark::Added), (step, Mark::Removed)]
                .into_iter()
                .filter(|_| !frame.function.starts_with('g'))
            {
                let kept: Vec<_> = listing
                    .iter()
                    .filter(|line| line.mark != Some(left_out))
                    .map(|line| line.text.clone())
                    .collect();
                assert_eq!(
                    code(kept),
                    function_in(&session.text(position, at.phi), &frame.function),
                    "step {step}"
                );
            }
            let name = session.step_name(step).unwrap();
            assert_eq!(session.find_step(&name).step, step, "{name:?}");
        }
    }
}
