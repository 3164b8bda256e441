//! The dataflow problems against their definitions by paths, on random figures.

use std::collections::BTreeSet;

use fastrand::Rng;
use passwalk::analysis::dataflow::*;
use passwalk::analysis::{Cfg, Dominators};
use passwalk::formats::{self, Format, native};
use passwalk::ir::*;
use passwalk::passes::{PASSES, Plan, Study, parse_pipeline};

use crate::{cases, read};

fn figure(rng: &mut Rng) -> String {
    let length = rng.usize(2..20);
    let statement = |_| {
        let [x, y, z] = [(); 3].map(|()| rng.char('a'..='d'));
        match rng.usize(0..9) {
            0 => format!("goto {}\n", rng.usize(1..=length + 1)),
            1 | 2 => format!("if {x} < {y} goto {}\n", rng.usize(1..=length + 1)),
            3 | 4 => format!("{x} = {}\n", rng.usize(0..2)),
            _ => format!("{x} = {y} + {z}\n"),
        }
    };
    (0..length).map(statement).collect()
}

fn for_each_figure(mut check: impl FnMut(&Module, &Function, &Cfg)) {
    for mut case in cases(3) {
        case.text = figure(&mut Rng::with_seed(case.seed));
        let module = formats::read(&case.text, Format::Textbook).unwrap();
        let func = &module[module.find("main").unwrap()];
        check(&module, func, &Cfg::new(func));
    }
}

/// Whether some path from the top of the block gets `Some(true)` from `verdict` before it gets `Some(false)`.
/// `verdict` is given `None` where the path leaves the function.
fn some_path(
    func: &Function,
    cfg: &Cfg,
    start: Block,
    direction: Direction,
    verdict: impl Fn(Option<Inst>) -> Option<bool>,
) -> bool {
    let onward = |block: Block| -> Vec<Option<Block>> {
        let next: Vec<_> = match direction {
            Direction::Forward => func.edges(block).iter().map(|edge| Some(edge.to)).collect(),
            Direction::Backward => cfg.preds(block).map(Some).collect(),
        };
        if next.is_empty() { vec![None] } else { next }
    };
    let is_forward = direction == Direction::Forward;
    let (mut pending, mut seen) =
        (if is_forward { vec![Some(start)] } else { onward(start) }, BTreeSet::new());
    while let Some(place) = pending.pop() {
        let mut insts: Vec<_> = place.map_or(vec![None], |block| func.insts(block).map(Some).collect());
        if !is_forward {
            insts.reverse();
        }
        match insts.into_iter().find_map(&verdict) {
            Some(true) => return true,
            None if seen.insert(place) => pending.extend(place.into_iter().flat_map(onward)),
            _ => {}
        }
    }
    false
}

#[test]
fn a_variable_is_live_where_a_path_reads_it() {
    for_each_figure(|_, func, cfg| {
        let liveness = Liveness::new(func, cfg);
        for &block in cfg.rpo() {
            for value in func.values.keys() {
                let is_read = some_path(func, cfg, block, Direction::Forward, |inst| {
                    let reads = func[inst?].reads().any(|read| read == value);
                    (reads || func[inst?].results.contains(&value)).then_some(reads)
                });
                assert_eq!(liveness.is_live_in(value, block), is_read);
            }
        }
    });
}

#[test]
fn a_definition_reaches_where_it_is_the_last_on_a_path() {
    for_each_figure(|_, func, cfg| {
        let all = Definition::all(func);
        let solution = solve(&Definition::reaching(&all), cfg);
        for &block in cfg.rpo() {
            for (number, definition) in all.iter().enumerate() {
                let reaches = some_path(func, cfg, block, Direction::Backward, |inst| {
                    func[inst?].results.contains(&definition.variable).then_some(inst == definition.inst)
                });
                assert_eq!(solution.before(block).contains(number), reaches);
            }
        }
    });
}

#[test]
fn an_expression_is_available_or_very_busy_unless_a_path_lacks_it() {
    let mut found = [0; 2];
    for_each_figure(|module, func, cfg| {
        let expressions = Expressions::new(module, func);
        for (flow, search) in
            [(Direction::Forward, Direction::Backward), (Direction::Backward, Direction::Forward)]
        {
            let solution = solve(&expressions.problem(flow), cfg);
            for (&block, (number, &first)) in cfg
                .rpo()
                .iter()
                .flat_map(|block| expressions.first.iter().enumerate().map(move |each| (block, each)))
            {
                let is_lacking = some_path(func, cfg, block, search, |inst| {
                    let Some(inst) = inst.map(|inst| &func[inst]) else { return Some(true) };
                    let computes = (inst.op, &inst.args) == (func[first].op, &func[first].args);
                    let kills = func[first].reads().any(|read| inst.results.contains(&read));
                    (computes || kills).then_some(kills && !(computes && search == Direction::Forward))
                });
                assert_eq!(solution.before(block).contains(number), !is_lacking);
                found[flow as usize] += usize::from(!is_lacking);
            }
        }
    });
    assert!(found[0] > 0 && found[1] > 0);
}

#[test]
fn every_schedule_gives_the_same_constants_and_the_dominators_of_the_tree() {
    for_each_figure(|_, func, cfg| {
        let mut order = cfg.rpo().to_vec();
        Rng::with_seed(func.values.len() as u64).shuffle(&mut order);
        let schedule = Schedule { round_robin: order.len() % 2 == 0, order };
        let (usual, shuffled) =
            (solve(&Constants(func), cfg), solve_observed(&Constants(func), cfg, &schedule, &mut |_| {}));
        let (study, tree) = (Study::dominators(func, cfg), Dominators::new(cfg));
        let sets = solve_observed(&study.problem, cfg, &schedule, &mut |_| {});
        for &block in cfg.rpo() {
            assert!(usual.before(block) == shuffled.before(block));
            let above = func.blocks().filter(|&above| tree.dominates(above, block));
            assert_eq!(study.set(sets.after(block)), passwalk::trace::Fact::set(above));
        }
    });
}

#[test]
fn the_tables_of_ssa_and_gvn_change_no_result() {
    for case in cases(5) {
        let form = ["pruned", "semi-pruned", "minimal"][case.seed as usize % 3];
        let [with, without] = ["on", "off"].map(|tables| {
            let pipeline =
                parse_pipeline(&format!("ssa(form={form},tables={tables}),gvn(tables={tables})")).unwrap();
            native::print(Plan::new(&pipeline, PASSES).unwrap().run(read(&case.text)).0.module(), false)
        });
        assert_eq!(with, without);
    }
}
