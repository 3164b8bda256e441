//! What is measured on each program.

use std::cell::RefCell;

use fastrand::Rng;
use passwalk::engine::{At, Session, Show};
use passwalk::formats::{self, Format, Syntax};
use passwalk::ir::{Function, Module};
use passwalk::layout::{self, Link, Rect, Size};
use passwalk::passes::{PASSES, Plan, parse_pipeline};
use rustc_hash::FxHashMap;

use crate::measure::{Cost, measure};

const SCREEN: Rect = Rect { x: 0, y: 0, width: 1200, height: 900 };

pub struct Row {
    pub name: String,
    pub cost: Cost,
    /// For work that makes a trace, its length.
    pub steps: Option<u32>,
}

/// Of the single passes, only those whose name contains `passes`.
pub fn all(text: &str, format: Format, passes: &str) -> Vec<Row> {
    let parse = || formats::read(text, format).expect("the generator writes valid programs");
    let module = parse();
    let row = |name: &str, cost| Row { name: name.into(), cost, steps: None };
    let mut rows = vec![
        // Surely linear, so its growth shows what the machine's caches add to that of the other rows.
        row("control: copy the module", measure(|| (), |()| module.clone())),
        row("parse", measure(|| (), |()| parse())),
        trace("default", &module),
        trace("max", &module),
    ];
    for pass in PASSES.iter().filter(|pass| pass.name.contains(passes)) {
        // Most passes find little to do before some other has run.
        let (prepared, _) = plan(pass.helped_by.first().unwrap_or(&"")).run(module.clone());
        rows.push(trace(pass.name, prepared.module()));
    }
    rows.extend([
        row("seek, end to start", rewind(&module)),
        row("seek, 10 random steps", wander(&module)),
        row("layout, every CFG", lay_out(&module)),
        row("views of one step", views(text, format)),
    ]);
    rows.extend(export(text, format).map(|cost| row("export to Bril after `default`", cost)));
    rows
}

fn plan(pipeline: &str) -> Plan {
    Plan::new(&parse_pipeline(pipeline).unwrap(), PASSES).unwrap()
}

fn trace(pipeline: &str, module: &Module) -> Row {
    let (plan, mut steps) = (plan(pipeline), None);
    let run = |module| {
        let (history, _) = plan.run(module);
        steps = Some(history.steps());
        history
    };
    Row { name: format!("trace `{pipeline}`"), cost: measure(|| module.clone(), run), steps }
}

fn export(text: &str, format: Format) -> Option<Cost> {
    let mut session = Session::open(text.into(), Some(format), &parse_pipeline("default").unwrap()).unwrap();
    let mut export = || session.bril(session.steps(), Syntax::Text).ok();
    export().map(|_| measure(|| (), |()| export()))
}

fn rewind(module: &Module) -> Cost {
    let history = RefCell::new(plan("default").run(module.clone()).0);
    let seek = |step| _ = history.borrow_mut().seek(step);
    measure(|| seek(u32::MAX), |()| seek(0))
}

fn wander(module: &Module) -> Cost {
    let (mut history, _) = plan("default").run(module.clone());
    let visit = |mut rng: Rng| {
        for _ in 0..10 {
            history.seek((rng.f64() * f64::from(history.steps())) as u32);
        }
    };
    measure(|| Rng::with_seed(1), visit)
}

fn lay_out(module: &Module) -> Cost {
    let graphs: Vec<_> = module.funcs().map(|func| graph(&module[func])).collect();
    measure(|| (), |()| graphs.iter().map(|(sizes, links)| layout::flow(sizes, links)).collect::<Vec<_>>())
}

fn graph(func: &Function) -> (Vec<Size>, Vec<Link>) {
    let numbers: FxHashMap<_, _> = func.blocks().zip(0..).collect();
    let size = |block| Size { width: 160, height: 32 + 16 * func.insts(block).count() as i32 };
    let link = |from, to| Link { from: numbers[&from], to: numbers[&to], label_width: 30 };
    let links = func.blocks().flat_map(|from| func.edges(from).iter().map(move |edge| link(from, edge.to)));
    (func.blocks().map(size).collect(), links.collect())
}

/// What the page asks for when Next is pressed, half way through the rewrites.
fn views(text: &str, format: Format) -> Cost {
    let mut session = Session::open(text.into(), Some(format), &parse_pipeline("default").unwrap()).unwrap();
    let show = Show::default();
    let middle = session.timeline(&show).count / 2;
    // Two steps take turns, as the session keeps the views of the last one.
    let mut steps = [middle, middle + 1].map(|rank| session.step_of_rank(&show, rank)).into_iter().cycle();
    measure(
        || At { step: steps.next().unwrap(), ..At::default() },
        |at| {
            (
                session.frame(&at),
                session.listing(&at, 0, 60),
                session.cfg(&at, SCREEN),
                session.tree(&at, SCREEN),
            )
        },
    )
}
