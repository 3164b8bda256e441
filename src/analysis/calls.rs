//! The call graph, and every other place where a function or a global is named.

use cranelift_entity::{EntitySet, SecondaryMap};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::ir::*;

pub struct CallGraph {
    mentions: SecondaryMap<Func, Vec<(Func, Inst)>>,
    recursive: EntitySet<Func>,
    callees_first: Vec<Func>,
}

impl CallGraph {
    pub fn new(module: &Module) -> Self {
        let mut mentions: SecondaryMap<Func, Vec<(Func, Inst)>> = SecondaryMap::new();
        let mut recursive = EntitySet::new();
        let mut graph = DiGraph::<Func, ()>::new();
        module.functions.keys().for_each(|func| _ = graph.add_node(func));
        for caller in module.funcs() {
            for inst in module[caller].all_insts() {
                let op = module[caller][inst].op;
                let Some(target) = op.target() else { continue };
                mentions[target].push((caller, inst));
                if op.inner().is_call() {
                    graph.add_edge(caller.as_u32().into(), target.as_u32().into(), ());
                    recursive.extend((caller == target).then_some(caller));
                }
            }
        }
        let mut callees_first = Vec::new();
        for component in kosaraju_scc(&graph) {
            let members = component.iter().map(|&node| graph[node]);
            recursive.extend(members.clone().filter(|_| component.len() > 1));
            callees_first.extend(
                members.filter(|&func| !module[func].removed && module[func].linkage != Linkage::Extern),
            );
        }
        Self { mentions, recursive, callees_first }
    }

    /// Its calls, its closures, or the reads and writes of a global.
    pub fn mentions(&self, func: Func) -> &[(Func, Inst)] {
        &self.mentions[func]
    }

    /// It can reach itself through direct calls.
    pub fn is_recursive(&self, func: Func) -> bool {
        self.recursive.contains(func)
    }

    /// The functions that have a body.
    pub fn callees_first(&self) -> &[Func] {
        &self.callees_first
    }

    /// All its uses are direct calls that we can see, so its signature may change.
    pub fn is_only_called(&self, module: &Module, func: Func) -> bool {
        let called = |&(caller, inst): &(Func, Inst)| module[caller][inst].op.is_call();
        let is_fixed = module[func].is_public() || module[func].is_global() || module[func].variadic;
        !is_fixed && self.mentions[func].iter().all(called)
    }
}
