//! Interprocedural constant propagation, after Callahan, Cooper, Kennedy and Torczon.
//!
//! ```text
//! fn scale(x: i64, by: i64) -> i64 {          fn scale(x: i64, by: i64) -> i64 {
//!   ret mul(x, by)                                ret mul(x, 10)
//! }                                    =>     }
//! call scale(a, 10); call scale(b, 10)
//! ```
//!
//! It follows literals, and values that are only handed on, through calls and returns. Like `sccp` it is
//! optimistic, so a recursion that passes a parameter on does not make it vary. `dce` then drops the parameter.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::analysis::CallGraph;
use crate::facts;
use crate::ir::*;
use crate::passes::{Lens, Options, Pass, Work};
use crate::trace::{Editor, Flow, Reason, Rule};

pub const PASS: Pass = Pass {
    name: "ipcp",
    summary: "Finds the parameters that every call gives one constant, and the results that are always one constant.",
    idle: "No parameter in use gets the same constant from every call, and no result in use is always the same.",
    helped_by: &["ssa", "sccp", "copy-prop", "unused-functions"],
    lens: Some(Lens::Calls),
    options: &[],
    rules: &[&PARAMETER, &RESULT, &STAYS, &DIFFERS, &UNKNOWN, &UNSEEN_CALLS, &ASSIGNED],
    run: &[Work::Module(run)],
};

const PARAMETER: Rule = Rule::rewrite(
    "constant-parameter",
    "Every call of {function} gives {param} the value {constant}, so its uses read that.",
);
const RESULT: Rule = Rule::rewrite(
    "constant-result",
    "Whenever {callee} returns, it gives {constant}, so that takes the place of {result}. The call stays.",
);
const STAYS: Rule = Rule::remark(
    "stays",
    "A call of {function} passes {constant} for {param}, yet it is no constant: {reasons}.",
);
const DIFFERS: Rule = Rule::remark("differs", "{caller} passes {other} on another call");
const UNKNOWN: Rule = Rule::remark("unknown", "{caller} passes a value that is not known to be constant");
const UNSEEN_CALLS: Rule =
    Rule::remark("unseen-calls", "it may have calls that are not plain or not in sight");
const ASSIGNED: Rule = Rule::remark("assigned", "the function assigns it");

/// Where a value crosses the border of a function, with its place in the list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Port {
    Param(Func, usize),
    Result(Func, usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Constant(Const),
    Port(Port),
    Varying,
}

fn source(id: Func, func: &Function, operand: Operand) -> Source {
    let port = |value: Value| match func[value].def {
        Def::Argument => Some(Port::Param(id, func.params.iter().position(|&param| param == value)?)),
        Def::Result(call) if let Op::Call(callee) = func[call].op => {
            Some(Port::Result(callee, func[call].results.iter().position(|&result| result == value)?))
        }
        _ => None,
    };
    let handed_on = || operand.value().and_then(port).map_or(Source::Varying, Source::Port);
    func.constant(operand).map_or_else(handed_on, Source::Constant)
}

/// A port that is missing has been given nothing.
type Solution = IndexMap<Port, Source, FxBuildHasher>;

fn solve(module: &Module, calls: &CallGraph) -> Solution {
    let mut feeds: FxHashMap<Port, Vec<Port>> = FxHashMap::default();
    let mut arriving = Vec::new();
    let mut flow = |from: Source, to: Port| match from {
        Source::Port(port) => feeds.entry(port).or_default().push(to),
        known => arriving.push((known, to)),
    };
    for id in module.items() {
        let func = &module[id];
        if !calls.is_only_called(module, id) {
            (0..func.params.len()).for_each(|index| flow(Source::Varying, Port::Param(id, index)));
        }
        if func.linkage == Linkage::Extern || func.role == Role::NoInline {
            (0..func.results.len()).for_each(|index| flow(Source::Varying, Port::Result(id, index)));
        }
        for data in func.all_insts().map(|inst| &func[inst]) {
            for (index, &arg) in data.args.iter().enumerate() {
                match data.op {
                    Op::Call(callee) => flow(source(id, func, arg), Port::Param(callee, index)),
                    Op::Ret => flow(source(id, func, arg), Port::Result(id, index)),
                    _ => {}
                }
            }
        }
    }
    let mut solution = Solution::default();
    while let Some((value, port)) = arriving.pop() {
        let met = if solution.get(&port).is_none_or(|&old| old == value) { value } else { Source::Varying };
        if solution.insert(port, met) != Some(met) {
            arriving.extend(feeds.get(&port).into_iter().flatten().map(|&next| (met, next)));
        }
    }
    solution
}

fn run(editor: &mut Editor, _: &Options) -> Flow {
    let calls = CallGraph::new(editor.module());
    let solution = solve(editor.module(), &calls);
    for &id in calls.callees_first().iter().rev() {
        for (index, param) in editor.focus(id).func().params.clone().into_iter().enumerate() {
            match solution.get(&Port::Param(id, index)) {
                _ if editor.func()[param].reads == 0 => {}
                Some(&Source::Constant(constant)) if editor.func()[param].assignments == 0 => {
                    let facts = facts![id, param, constant];
                    editor.offer(&PARAMETER, facts, |edit| edit.replace_uses(param, constant.into()))?;
                }
                _ => remark_on_param(editor, &calls, &solution, index),
            }
        }
        for call in editor.func().all_insts().collect::<Vec<_>>() {
            let Op::Call(callee) = editor.func()[call].op else { continue };
            for (index, result) in editor.func()[call].results.clone().into_iter().enumerate() {
                if let Some(&Source::Constant(constant)) = solution.get(&Port::Result(callee, index))
                    && editor.func()[result].reads > 0
                    && !editor.func().is_var(result)
                {
                    let facts = facts![callee, constant, result];
                    editor.offer(&RESULT, facts, |edit| edit.replace_uses(result, constant.into()))?;
                }
            }
        }
    }
    Ok(())
}

/// Says nothing of a parameter that no call gives a constant.
fn remark_on_param(editor: &mut Editor, calls: &CallGraph, solution: &Solution, index: usize) {
    let (module, id) = (editor.module(), editor.in_focus());
    let passed = calls.mentions(id).iter().filter_map(|&(caller, call)| {
        let data = Some(&module[caller][call]).filter(|data| data.op.is_call())?;
        match source(caller, &module[caller], data.args[index]) {
            Source::Port(port) if port == Port::Param(id, index) => None,
            Source::Port(port) => Some((caller, *solution.get(&port)?)),
            known => Some((caller, known)),
        }
    });
    let constants = passed.clone().filter_map(|(caller, source)| match source {
        Source::Constant(constant) => Some((caller, constant)),
        _ => None,
    });
    let Some((_, first)) = constants.clone().next() else { return };
    let (differing, unknown) = (
        constants.clone().find(|other| other.1 != first),
        passed.clone().find(|other| other.1 == Source::Varying),
    );
    let param = module[id].params[index];
    let reasons = [
        differing.map(|(caller, other)| Reason::new(&DIFFERS, facts![caller, other]).remedy("inline")),
        unknown.map(|(caller, _)| {
            Reason::new(&UNKNOWN, facts![caller]).remedy(module[caller].vars().next().map(|_| "ssa"))
        }),
        (!calls.is_only_called(module, id)).then(|| Reason::new(&UNSEEN_CALLS, [])),
        (module[id][param].assignments > 0).then(|| Reason::new(&ASSIGNED, []).remedy("ssa")),
    ];
    editor.note(&STAYS, facts![id, first, param, reasons.into_iter().flatten().collect::<Vec<_>>()]);
}
