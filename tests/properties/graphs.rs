//! The CFG analyses against petgraph and against their definitions, on arbitrary graphs.

use std::collections::BTreeSet;

use fastrand::Rng;
use passwalk::analysis::{Cfg, Dominators, Frontiers, LoopEvent, Loops, PostDominators};
use passwalk::ir::{Block, Function};
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{cases, read};

fn arbitrary_graph(rng: &mut Rng) -> String {
    let count = rng.usize(1..25);
    let block = |block| {
        let targets: Vec<String> =
            (0..rng.usize(0..4)).map(|_| format!("b{}", rng.usize(0..count))).collect();
        let arms: String =
            targets.iter().enumerate().skip(1).map(|(arm, target)| format!(", {arm}: {target}")).collect();
        targets
            .first()
            .map_or(format!("b{block}: ret\n"), |first| format!("b{block}: switch n, {first}{arms}\n"))
    };
    format!("fn main(n: i64) {{\n{}}}", (0..count).map(block).collect::<String>())
}

fn for_each_function(mut check: impl FnMut(&Function, &Cfg, &Dominators)) {
    for mut case in cases(1) {
        if case.seed % 2 == 0 {
            case.text = arbitrary_graph(&mut Rng::with_seed(case.seed));
        }
        let module = read(&case.text);
        for func in module.funcs().map(|func| &module[func]) {
            let cfg = Cfg::new(func);
            check(func, &cfg, &Dominators::new(&cfg));
        }
    }
}

#[test]
fn dominators_agree_with_petgraph() {
    let node = |block: Block| NodeIndex::<u32>::from(block.as_u32());
    let (mut irreducible, mut unreachable) = (0, 0);
    for_each_function(|func, cfg, ours| {
        let mut graph = DiGraph::<(), ()>::new();
        (0..func.block_bound()).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(
            func.blocks()
                .flat_map(|from| func.edges(from).iter().map(move |edge| (node(from), node(edge.to)))),
        );
        let theirs = simple_fast(&graph, node(func.entry()));
        for block in func.blocks() {
            let expected: Vec<_> = theirs.dominators(node(block)).into_iter().flatten().collect();
            assert_eq!(ours.chain(block).map(node).collect::<Vec<_>>(), expected);
            for other in func.blocks() {
                assert_eq!(ours.dominates(other, block), expected.contains(&node(other)));
                let detour = cfg.path_avoiding(other, block);
                assert_eq!(detour.is_some(), cfg.is_reachable(block) && !ours.dominates(other, block));
                if let Some(path) = detour {
                    assert!(path[0] == func.entry() && path.ends_with(&[block]) && !path.contains(&other));
                    assert!(path.windows(2).all(|edge| cfg.preds(edge[1]).any(|pred| pred == edge[0])));
                }
            }
            unreachable += usize::from(expected.is_empty());
        }
        Loops::observed(cfg, ours, |event| {
            irreducible += usize::from(matches!(event, LoopEvent::Irreducible { .. }))
        });
    });
    assert!(irreducible > 0 && unreachable > 0, "the hard shapes never came up");
}

#[test]
fn frontiers_follow_their_definition() {
    for_each_function(|func, cfg, dominators| {
        let frontiers = Frontiers::new(cfg, dominators);
        for block in func.blocks() {
            let expected = cfg.rpo().iter().copied().filter(|&join| {
                cfg.preds(join).any(|pred| dominators.dominates(block, pred))
                    && !dominators.strictly_dominates(block, join)
            });
            assert_eq!(frontiers.of(block), expected.collect::<Vec<_>>());
        }
    });
}

#[test]
fn natural_loops_follow_their_definition() {
    for_each_function(|func, cfg, dominators| {
        let loops = Loops::new(cfg, dominators);
        for header in func.blocks() {
            let mut pending: Vec<Block> =
                cfg.preds(header).filter(|&latch| dominators.dominates(header, latch)).collect();
            let mut body: BTreeSet<Block> = pending.first().map(|_| header).into_iter().collect();
            while let Some(block) = pending.pop() {
                if body.insert(block) {
                    pending.extend(cfg.preds(block));
                }
            }
            let ours = func.blocks().filter(|&block| loops.around(block).any(|around| around == header));
            assert_eq!(ours.collect::<BTreeSet<_>>(), body);
        }
    });
}

/// The blocks that paths from `start` reach without entering `avoided`.
fn reached(func: &Function, start: Block, avoided: Option<Block>) -> BTreeSet<Block> {
    let (mut pending, mut seen) = (vec![start], BTreeSet::new());
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && seen.insert(block) {
            pending.extend(func.edges(block).iter().map(|edge| edge.to));
        }
    }
    seen
}

#[test]
fn post_dominators_and_control_dependence_follow_their_definitions() {
    let mut endless = 0;
    for_each_function(|func, cfg, _| {
        let ours = PostDominators::new(func, cfg);
        let exits =
            |start, avoided| reached(func, start, avoided).iter().any(|&end| func.edges(end).is_empty());
        assert!(cfg.rpo().iter().all(|&block| ours.post_dominates(ours.exit(), block)));
        if !cfg.rpo().iter().all(|&block| exits(block, None)) {
            return endless += 1;
        }
        let dependence = ours.control_dependence();
        for (&later, &earlier) in cfg.rpo().iter().flat_map(|a| cfg.rpo().iter().map(move |b| (a, b))) {
            assert_eq!(ours.post_dominates(later, earlier), !exits(earlier, Some(later)));
            let decides = func.edges(earlier).iter().any(|edge| ours.post_dominates(later, edge.to))
                && (later == earlier || !ours.post_dominates(later, earlier));
            assert_eq!(dependence.of(later).contains(&earlier), decides);
        }
    });
    assert!(endless > 0, "no loop was endless");
}
