//! The check must catch a wrong pass, and name its first wrong step.

use passwalk::engine::{Finding, Session};
use passwalk::facts;
use passwalk::ir::{InstData, Op};
use passwalk::passes::{Options, PASSES, Pass, Stage, Work};
use passwalk::trace::{Editor, Flow, Rule};

const SWAP: Rule = Rule::rewrite("swap", "{inst} gets its operands the other way round.");
const DROP: Rule = Rule::rewrite("drop", "{inst} goes.");

/// Right for `add` and `mul`, and wrong for `sub`.
fn swap_operands(editor: &mut Editor, _: &Options) -> Flow {
    for inst in editor.func().all_insts().collect::<Vec<_>>() {
        let data = editor.func()[inst].clone();
        if matches!(data.op, Op::Add | Op::Mul | Op::Sub) {
            let swapped = InstData { args: data.args.iter().rev().copied().collect(), ..data };
            editor.rewrite(&SWAP, facts![inst], |edit| edit.replace(inst, swapped))?;
        }
    }
    Ok(())
}

/// Right while nothing uses the product.
fn drop_products(editor: &mut Editor, _: &Options) -> Flow {
    for inst in editor.func().all_insts().collect::<Vec<_>>() {
        if editor.func()[inst].op == Op::Mul {
            editor.rewrite(&DROP, facts![inst], |edit| edit.remove(inst))?;
        }
    }
    Ok(())
}

const TABLE: &[Pass] = &[
    Pass { name: "swap", rules: &[&SWAP], run: &[Work::EachFunction(swap_operands)], ..PASSES[0] },
    Pass { name: "drop", rules: &[&DROP], run: &[Work::EachFunction(drop_products)], ..PASSES[0] },
];

fn finding(body: &str, pipeline: &[&str]) -> Finding {
    let text = format!("# ARGS: 5\nfn main(n: i64) {{\n{}\n}}", body.replace("; ", "\n"));
    let pipeline: Vec<Stage> = pipeline.iter().map(|pass| Stage::new(pass)).collect();
    Session::with_passes(text, None, &pipeline, TABLE).unwrap().check(None).unwrap().finding
}

#[test]
fn a_wrong_rewrite_is_caught_at_its_step_wherever_it_is() {
    for wrong in 0..9 {
        let lines: Vec<String> = (0..9)
            .map(|line| format!("print({}(n, 1{line}))", if line == wrong { "sub" } else { "add" }))
            .collect();
        let Finding::Wrong { step, told, reason } = finding(&lines.join("; "), &["swap"]) else {
            panic!("not caught")
        };
        assert_eq!(
            (step, told.text),
            (wrong + 1, format!("`sub(n, 1{wrong})` gets its operands the other way round."))
        );
        assert!(reason.starts_with(&format!("line {} of the output was `-", wrong + 1)), "{reason}");
    }
}

#[test]
fn a_wrong_pass_is_caught_even_if_a_later_one_undoes_it() {
    assert!(matches!(
        finding("print(add(n, 1), sub(n, 1))", &["swap", "swap"]),
        Finding::Wrong { step: 2, .. }
    ));
}

#[test]
fn an_invalid_program_is_caught_at_its_step() {
    let Finding::Wrong { step, reason, .. } = finding("a = mul(n, 2); b = mul(n, 3); print(b)", &["drop"])
    else {
        panic!("not caught")
    };
    assert_eq!((step, &*reason), (2, "the program is no longer valid: `b` is not defined"));
}

#[test]
fn right_rewrites_pass() {
    assert!(matches!(finding("a = mul(n, 2); print(add(n, 1))", &["swap", "drop"]), Finding::Same(3, 2)));
}
