//! The results of analyses, by name. Each gives the blocks of a function a list, or several named ones.

use std::ops::ControlFlow;

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use serde::Serialize;

use super::{FactTable, Markup, Session};
use crate::analysis::borrows::{self, Context, Event, Strategy, Term};
use crate::analysis::dataflow::{Bits, Constants, solve};
use crate::analysis::{Cfg, Dominators, Frontiers, Loops, PostDominators};
use crate::facts;
use crate::ir::{Block, Func, Function, Module};
use crate::passes::{Study, describe_constants};
use crate::trace::{Fact, Wording};
use crate::words::{did_you_mean, natural_key};

/// By function, then by block.
pub type AnalysisResult = IndexMap<String, IndexMap<String, Lists>>;

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Lists {
    One(Vec<String>),
    Named(IndexMap<&'static str, Vec<String>>),
}

/// Each list is a `Fact::Set`, after its name. A list on its own has an empty name.
type Rows = Vec<(Block, Vec<(&'static str, Fact)>)>;

pub struct Subject<'m> {
    module: &'m Module,
    id: Func,
    func: &'m Function,
    cfg: &'m Cfg,
    tree: &'m Dominators,
}

type Analysis = fn(&Subject) -> Rows;

pub const ANALYSES: &[(&str, Analysis)] = &[
    ("cfg", |of| of.rows(&|block| of.func.edges(block).iter().map(|edge| edge.to).collect())),
    ("rpo", |of| vec![(of.func.entry(), vec![("", Fact::set(of.cfg.rpo().to_vec()))])]),
    ("dominators", |of| of.rows(&|block| of.tree.chain(block).collect())),
    ("dominator-tree", |of| of.inverted(&|block| of.tree.idom(block).into_iter().collect())),
    ("frontiers", |of| {
        let frontiers = Frontiers::new(of.cfg, of.tree);
        of.rows(&|block| frontiers.of(block).to_vec())
    }),
    ("loops", |of| {
        let loops = Loops::new(of.cfg, of.tree);
        of.inverted(&|block| loops.around(block).collect())
            .into_iter()
            .filter(|row| loops.is_header(row.0))
            .collect()
    }),
    ("loop-nesting", |of| {
        let loops = Loops::new(of.cfg, of.tree);
        of.rows(&|block| loops.around(block).collect())
    }),
    ("post-dominators", |of| {
        let post = PostDominators::new(of.func, of.cfg);
        of.rows(&|block| post.tree.chain(block).filter(|&later| later != post.exit()).collect())
    }),
    ("post-dominator-tree", |of| {
        let post = PostDominators::new(of.func, of.cfg);
        of.inverted(&|block| post.immediate(block).into_iter().collect())
    }),
    ("control-dependence", |of| {
        let dependence = PostDominators::new(of.func, of.cfg).control_dependence();
        of.rows(&|block| dependence.of(block).to_vec())
    }),
    ("liveness", |of| of.solved(&Study::liveness(of.module, of.id))),
    ("reaching-definitions", reaching_definitions),
    ("defined", defined),
    ("available-expressions", |of| of.solved(&Study::available_expressions(of.module, of.id))),
    ("very-busy-expressions", |of| of.solved(&Study::very_busy_expressions(of.module, of.id))),
    ("constants", |of| {
        let (solution, show) = (solve(&Constants(of.func), of.cfg), describe_constants(of.module, of.id));
        of.sides(&|block| [solution.before(block), solution.after(block)].map(&show))
    }),
    ("borrows", borrow_contexts),
];

impl Subject<'_> {
    fn rows(&self, list: &dyn Fn(Block) -> Vec<Block>) -> Rows {
        self.func.blocks().map(|block| (block, vec![("", Fact::set(list(block)))])).collect()
    }

    /// Lists each reachable block under each of its owners.
    fn inverted(&self, owners: &dyn Fn(Block) -> Vec<Block>) -> Rows {
        let mut lists = SecondaryMap::<Block, Vec<Block>>::new();
        for &member in self.cfg.rpo() {
            owners(member).into_iter().for_each(|owner| lists[owner].push(member));
        }
        self.rows(&|block| lists[block].clone())
    }

    /// An unreachable block has no facts.
    fn sides(&self, sets: &dyn Fn(Block) -> [Fact; 2]) -> Rows {
        let reachable = self.func.blocks().filter(|&block| self.cfg.is_reachable(block));
        reachable.map(|block| (block, ["in", "out"].into_iter().zip(sets(block)).collect())).collect()
    }

    fn solved(&self, study: &Study) -> Rows {
        let solution = solve(&study.problem, self.cfg);
        self.sides(&|block| [solution.before(block), solution.after(block)].map(|set| study.set(set)))
    }
}

/// Each block also says what its own definitions are called.
fn reaching_definitions(of: &Subject) -> Rows {
    let study = Study::reaching_definitions(of.module, of.id);
    let mut rows = of.solved(&study);
    let mut own = SecondaryMap::<Block, Vec<Fact>>::new();
    for (definition, name) in study.definitions.iter().zip(&study.members) {
        own[definition.block].push(Fact::code(facts![name.clone(), ": ", definition.variable]));
    }
    rows.iter_mut().for_each(|(block, lists)| lists.push(("defines", Fact::set(own[*block].clone()))));
    rows
}

/// The context in which `borrow-check` last entered each block.
fn borrow_contexts(of: &Subject) -> Rows {
    let mut entries = SecondaryMap::<Block, Option<Context>>::new();
    borrows::check(of.module, of.id, Strategy::Joins, &mut |event, block, context| {
        if let Event::Enter = event {
            entries[block] = Some(context.clone());
        }
        ControlFlow::Continue(())
    });
    let row = |block: Block| {
        let texts = entries[block].as_ref()?.entries(of.module, of.func);
        Some((block, vec![("", Fact::set(texts.into_iter().map(|text| Term::Entry(text.into()))))]))
    };
    of.func.blocks().filter_map(row).collect()
}

/// The variables that some definition reaches.
fn defined(of: &Subject) -> Rows {
    let study = Study::reaching_definitions(of.module, of.id);
    let (solution, wording) = (solve(&study.problem, of.cfg), Wording::about(of.module, of.id));
    let variables = |set: &Bits| {
        let variables = set.iter().map(|number| Fact::from(study.definitions[number].variable));
        let mut named: Vec<(String, Fact)> =
            variables.map(|variable| (wording.bare(&variable), variable)).collect();
        named.sort_by(|a, b| natural_key(&a.0).cmp(&natural_key(&b.0)));
        named.dedup();
        Fact::set(named.into_iter().map(|(_, variable)| variable))
    };
    of.sides(&|block| [solution.before(block), solution.after(block)].map(variables))
}

impl Session {
    pub fn analyze(&mut self, step: u32, name: &str) -> Result<AnalysisResult, String> {
        let names = || ANALYSES.iter().map(|analysis| analysis.0);
        let (_, analysis) = ANALYSES.iter().find(|analysis| analysis.0 == name).ok_or_else(|| {
            let all = || format!("there are {}", names().collect::<Vec<_>>().join(", "));
            format!("no analysis `{name}`; {}", did_you_mean(name, names()).unwrap_or_else(all))
        })?;
        let module = self.history.seek(step);
        let results = module.funcs().map(|id| {
            let (func, cfg, wording) =
                (&module[id], &Cfg::new(&module[id]), Wording::about(module, id).whole());
            let words = |set: &Fact| match set {
                Fact::Set(members) => members.iter().map(|member| wording.bare(member)).collect(),
                _ => unreachable!("every list is a set"),
            };
            let row = |(block, lists): (Block, Vec<(&'static str, Fact)>)| {
                let lists = match &lists[..] {
                    [("", only)] => Lists::One(words(only)),
                    named => Lists::Named(named.iter().map(|(name, set)| (*name, words(set))).collect()),
                };
                (wording.bare(&block.into()), lists)
            };
            let rows = analysis(&Subject { module, id, func, cfg, tree: &Dominators::new(cfg) });
            (module.func_name(id), rows.into_iter().map(row).collect())
        });
        Ok(results.collect())
    }
}

/// A table for each function.
pub fn analysis_tables(name: &str, result: &AnalysisResult, markup: Markup) -> String {
    let set = |members: &Vec<String>| {
        if members.is_empty() { "`∅`".into() } else { format!("`{{{}}}`", members.join(", ")) }
    };
    let table = |(function, rows): (&String, &IndexMap<String, Lists>)| {
        let mut table = FactTable::default();
        for (block, lists) in rows {
            let (columns, cells): (Vec<&str>, Vec<String>) = match lists {
                Lists::One(only) => (vec![name], vec![set(only)]),
                Lists::Named(named) => named.iter().map(|(&column, members)| (column, set(members))).unzip(),
            };
            table.columns = [""].into_iter().chain(columns).map(String::from).collect();
            table.rows.push([format!("`{block}`")].into_iter().chain(cells).collect());
        }
        (!rows.is_empty()).then(|| markup.write(&format!("`{name}` in `{function}`"), &table))
    };
    result.iter().filter_map(table).collect::<Vec<_>>().join("\n")
}
