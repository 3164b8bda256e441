//! The names that a line of the source can use, with their types, for completion and hovering.

use serde::Serialize;
use tsify::Tsify;

use super::Session;
use crate::ir::{Function, Module, Value};

const MOST: usize = 200;

#[derive(Debug, Serialize, Tsify)]
pub struct SourceName {
    pub name: String,
    pub kind: NameKind,
    /// A value's type, or the parameters and results of anything else.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum NameKind {
    Value,
    Var,
    Block,
    Function,
    Global,
    Constructor,
}

impl Session {
    /// The first few that start with `prefix`, and always those that equal it.
    pub fn names_at(&mut self, line: u32, prefix: &str) -> Vec<SourceName> {
        let module = self.history.seek(0);
        let mut found = Vec::new();
        let mut offer = |name: String, kind, detail: &dyn Fn() -> String| {
            if name.starts_with(prefix) && (found.len() < MOST || name == prefix) {
                found.push(SourceName { name, kind, detail: detail() });
            }
        };
        let starts = module.funcs().filter_map(|id| Some((self.source.line(module[id].span)?, id)));
        if let Some((_, id)) = starts.filter(|&(start, _)| start <= line).max() {
            let func = &module[id];
            for value in named_values(func) {
                let kind = if func.is_var(value) { NameKind::Var } else { NameKind::Value };
                let name = module.names.show(func[value].name).to_string();
                offer(name, kind, &|| module.types.show(func[value].ty).to_string());
            }
            for block in func.blocks() {
                let name = module.names.show(func[block].name).to_string();
                offer(name, NameKind::Block, &|| parameters(module, func, &func[block].params));
            }
        }
        for id in module.items() {
            let kind = if module[id].is_global() { NameKind::Global } else { NameKind::Function };
            offer(module.func_name(id), kind, &|| signature(module, &module[id]));
        }
        for ctor in module.types.datatypes.values().flat_map(|datatype| datatype.ctors.iter().flatten()) {
            let ctor = &module.types.ctors[*ctor];
            offer(ctor.name.to_string(), NameKind::Constructor, &|| module.types.show(ctor.ty).to_string());
        }
        found
    }
}

fn named_values(func: &Function) -> impl Iterator<Item = Value> {
    let params = func.blocks().flat_map(|block| &func[block].params);
    let results = func.all_insts().flat_map(|inst| &func[inst].results[..]);
    let once = func.params.iter().chain(params).chain(results).copied().filter(|&value| !func.is_var(value));
    func.vars().chain(once).filter(|&value| !func[value].anonymous)
}

fn parameters(module: &Module, func: &Function, params: &[Value]) -> String {
    let show = |&param: &Value| {
        format!("{}: {}", module.names.show(func[param].name), module.types.show(func[param].ty))
    };
    match params {
        [] => String::new(),
        _ => format!("({})", params.iter().map(show).collect::<Vec<_>>().join(", ")),
    }
}

fn signature(module: &Module, func: &Function) -> String {
    let results: Vec<String> = func.results.iter().map(|&ty| module.types.show(ty).to_string()).collect();
    let params = if func.params.is_empty() { "()".into() } else { parameters(module, func, &func.params) };
    match results.join(", ") {
        results if func.is_global() => results,
        results if results.is_empty() => params,
        results => format!("{params} -> {results}"),
    }
}
