//! Functions with many borrows, each followed by ten loops; and loops nested until the check gives up.

use std::path::Path;

use passwalk::engine::{At, Session};
use passwalk::passes::parse_pipeline;

use crate::measure::measure;

type Generator = fn(usize) -> String;

const SIZES: [usize; 3] = [100, 1_000, 10_000];
const SHAPES: [(&str, Generator); 6] = [
    ("used at once, inside the loops", |borrows| {
        function("", &each(borrows / 10, "p# = &mut x\n*p# := 1\n"), "")
    }),
    ("one chain of reborrows", |borrows| {
        let chain = each(borrows, "p#+ = &mut *p#\n");
        function(&format!("p0 = &mut x\n{chain}"), "", &format!("*p{borrows} := 1\n"))
    }),
    ("all alive throughout", |borrows| {
        function(&each(borrows, "var x# = 0\np# = &mut x#\n"), "", &each(borrows, "*p# := 1\n"))
    }),
    ("either-or, one join each", |borrows| {
        let diamond =
            "br c, l#, r#\nl#:\njump j#(&mut x)\nr#:\njump j#(&mut y)\nj#(p#: &mut i64):\n*p# := 1\n";
        function(&each(borrows / 2, diamond), "", "")
    }),
    ("either-or, all in one join", |borrows| {
        let [vars, left, right, uses] =
            ["var x# = 0\nvar y# = 0\nvar p#: &mut i64\n", "p# = &mut x#\n", "p# = &mut y#\n", "*p# := 1\n"]
                .map(|line| each(borrows / 2, line));
        function(
            &format!("{vars}br c, left, right\nleft:\n{left}jump join\nright:\n{right}join:\n"),
            "",
            &uses,
        )
    }),
    ("a tenth as many nested loops", |borrows| {
        let down =
            each(borrows / 10, "h#:\ncase *c#, Nil: e#, Cons: b#\nb#:\nvar c#+ = &mut (*c# as Cons).1\n");
        let up = (0..borrows / 10)
            .rev()
            .map(|at| format!("c{at} = &mut (*c{at} as Cons).1\njump h{at}\ne{at}:\n"));
        function(&format!("var c0 = &mut *cur\n{down}{}", up.collect::<String>()), "", "")
    }),
];

/// `#` counts from 0, and `#+` is one more.
fn each(count: usize, lines: &str) -> String {
    (0..count).map(|at| lines.replace("#+", &(at + 1).to_string()).replace('#', &at.to_string())).collect()
}

fn function(before: &str, in_each_loop: &str, after: &str) -> String {
    let body = in_each_loop.replace('p', "in#p");
    let loops = each(
        10,
        &format!("head#:\nbr c, head#+, body#\nbody#:\n{body}cur = &mut (*cur as Cons).1\njump head#\n"),
    );
    format!(
        "data List = Nil | Cons(i64, List)\nfn f(c: bool, var cur: &mut List, var x: i64, var y: i64) {{\n{before}{loops}head10:\n{after}}}\n"
    )
}

/// Leaves the programs in the folder.
pub fn print(folder: &Path) -> std::io::Result<()> {
    println!(
        "### borrows\n\nEach cell: ms to read and check, ms to jump to the last step's context, and steps.\n"
    );
    println!("| Borrows | 100 | 1,000 | 10,000 |\n|---|--:|--:|--:|");
    let pipeline = parse_pipeline("borrow-check").unwrap();
    for (number, (shape, generate)) in SHAPES.into_iter().enumerate() {
        print!("| {shape} |");
        for size in SIZES {
            let text = generate(size);
            let open = || Session::open(text.clone(), None, &pipeline).unwrap();
            let last = |mut session: Session| session.context(&At { step: session.steps(), ..At::default() });
            let (checking, viewing, session) = (measure(|| (), |()| open()), measure(open, last), open());
            let verdict = session.borrow_report().unwrap().to_string();
            let verdict =
                verdict.split(':').next().filter(|&word| word != "accepted").map(|word| format!(" ({word})"));
            print!(
                " {:.1}, {:.1}, {}{} |",
                checking.milliseconds,
                viewing.milliseconds,
                session.steps(),
                verdict.unwrap_or_default()
            );
            std::fs::write(folder.join(format!("borrows-{number}-{size}.pw")), text)?;
        }
        println!();
    }
    Ok(())
}
