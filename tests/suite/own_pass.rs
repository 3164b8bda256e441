//! The pass that `docs/architecture.md` shows.

use passwalk::engine::{Finding, Session};
use passwalk::facts;
use passwalk::ir::*;
use passwalk::passes::{Options, Pass, Stage, Work};
use passwalk::trace::{Editor, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "double",
    summary: "Turns a multiplication by 2 into an addition.",
    idle: "Nothing is multiplied by 2.",
    helped_by: &["fold"],
    lens: None,
    options: &[],
    rules: &[&DOUBLE],
    run: &[Work::EachFunction(run)],
};

const DOUBLE: Rule = Rule::rewrite("double", "{inst} doubles {value}, so it becomes an addition.");

fn run(editor: &mut Editor, _: &Options) -> Flow {
    for inst in editor.func().all_insts().collect::<Vec<_>>() {
        let (func, data) = (editor.func(), &editor.func()[inst]);
        if data.op == Op::Mul && func.constant(data.args[1]) == Some(Const::int(Type::I64, 2)) {
            let value = data.args[0];
            let sum = InstData::new(Op::Add, [value, value], data.span).giving(data.result());
            editor.rewrite(&DOUBLE, facts![inst, value], |edit| edit.replace(inst, sum))?;
        }
    }
    Ok(())
}

#[test]
fn a_pass_from_outside_the_crate_is_traced_and_checked() {
    let text = "fn main(x: i64) {\n  y = mul(x, 2)\n  print(y)\n}";
    let mut session = Session::with_passes(text.into(), None, &[Stage::new("double")], &[PASS]).unwrap();
    assert_eq!(session.tell(1).text, "`y = mul(x, 2)` doubles `x`, so it becomes an addition.");
    assert!(session.text(1, false).contains("y = add(x, x)"));
    assert!(matches!(session.check(Some(&["21"])).unwrap().finding, Finding::Same(2, 2)));
}
