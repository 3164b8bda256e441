//! The results of the CFG analyses, by name. Each gives every block of a function a list of blocks.

use indexmap::IndexMap;

use super::Session;
use crate::analysis::{Cfg, Dominators, Frontiers, Loops};
use crate::ir::{Block, Function};
use crate::words::did_you_mean;

/// By function, then by block.
pub type AnalysisResult = IndexMap<String, IndexMap<String, Vec<String>>>;

type Rows = Vec<(Block, Vec<Block>)>;
type Analysis = fn(&Function, &Cfg, &Dominators) -> Rows;

pub const ANALYSES: &[(&str, Analysis)] = &[
    ("cfg", |func, _, _| rows(func.blocks(), |block| func.edges(block).iter().map(|edge| edge.to))),
    ("rpo", |func, cfg, _| vec![(func.entry(), cfg.rpo().to_vec())]),
    ("dominators", |func, _, tree| rows(func.blocks(), |block| tree.chain(block))),
    ("dominator-tree", |func, cfg, tree| inverted(func, cfg.rpo(), |block| tree.idom(block))),
    ("frontiers", |func, cfg, tree| {
        let frontiers = Frontiers::new(cfg, tree);
        rows(func.blocks(), |block| frontiers.of(block).to_vec())
    }),
    ("loops", |func, cfg, tree| {
        let loops = Loops::new(cfg, tree);
        inverted(func, cfg.rpo(), |block| loops.around(block))
            .into_iter()
            .filter(|row| !row.1.is_empty())
            .collect()
    }),
];

fn rows<L: IntoIterator<Item = Block>>(
    blocks: impl Iterator<Item = Block>,
    list: impl Fn(Block) -> L,
) -> Rows {
    blocks.map(|block| (block, list(block).into_iter().collect())).collect()
}

/// Lists each of `members` under each of its owners.
fn inverted<L: IntoIterator<Item = Block>>(
    func: &Function,
    members: &[Block],
    owners: impl Fn(Block) -> L,
) -> Rows {
    let mut lists: IndexMap<Block, Vec<Block>> = func.blocks().map(|block| (block, Vec::new())).collect();
    for &member in members {
        owners(member).into_iter().for_each(|owner| lists[&owner].push(member));
    }
    lists.into_iter().collect()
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
            let (func, cfg) = (&module[id], Cfg::new(&module[id]));
            let name = |block: Block| module.names.show(func[block].name).to_string();
            let rows = analysis(func, &cfg, &Dominators::new(&cfg)).into_iter();
            (
                module.func_name(id),
                rows.map(|(block, list)| (name(block), list.into_iter().map(name).collect())).collect(),
            )
        });
        Ok(results.collect())
    }
}
