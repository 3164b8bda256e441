//! Keeps the manual true: its examples run, and its list of passes comes from the table.

use std::fs;

use passwalk::engine::{OptionInfo, catalog};
use passwalk::ir::Op;

use crate::{ROOT, assert_has, output, passwalk};

fn page(path: &str) -> String {
    fs::read_to_string(format!("{ROOT}/{path}")).unwrap()
}

/// Each fenced block, as its language and its text.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

#[test]
fn programs_print_the_block_that_follows_them() {
    for path in
        ["docs/ir.md", "docs/textbook.md", "docs/bytes.md", "docs/bril.md", "docs/llvm.md", "docs/effects.md"]
    {
        let page = page(path);
        let blocks = blocks(&page);
        let examples: Vec<_> =
            blocks.windows(2).filter(|pair| matches!(pair[0].0, "pw" | "tac" | "bril" | "llvm")).collect();
        assert!(!examples.is_empty(), "{path}");
        for pair in examples {
            assert_eq!(output(pair[0].1), pair[1].1, "{path}");
        }
    }
}

#[test]
fn commands_print_what_is_shown() {
    for path in [
        "README.md",
        "docs/analyses.md",
        "docs/asking.md",
        "docs/cli.md",
        "docs/running-c.md",
        "docs/borrows.md",
        "docs/loops.md",
        "docs/max.md",
        "docs/representation.md",
    ] {
        let page = page(path);
        let consoles = blocks(&page).into_iter().filter(|block| block.0 == "console");
        let examples: Vec<_> = consoles.flat_map(|block| block.1.split("$ passwalk ").skip(1)).collect();
        assert!(!examples.is_empty(), "{path}");
        for (command, shown) in examples.iter().map(|example| example.split_once('\n').unwrap()) {
            let words: Vec<_> = command.split(' ').map(|word| word.trim_matches('\'')).collect();
            let ended = passwalk(&words, "");
            assert_eq!(ended.stdout + &ended.stderr, shown, "{path}: {command}");
        }
    }
}

#[test]
fn every_operation_is_described() {
    let page = page("docs/ir.md") + &page("docs/bytes.md");
    Op::PLAIN.iter().for_each(|op| assert_has(&page, &format!("`{}", op.name())));
}

#[test]
fn the_example_pass_is_the_tested_one() {
    let page = page("docs/architecture.md");
    let (_, example) = blocks(&page).into_iter().find(|block| block.0 == "rust").unwrap();
    assert_has(include_str!("own_pass.rs"), example);
}

const UPDATE: &str = "UPDATE_DOCS=1 cargo test --test suite docs";

#[test]
fn the_list_of_passes_is_current() {
    let expected = passes_page();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(format!("{ROOT}/docs/passes.md"), &expected).unwrap();
    }
    assert!(page("docs/passes.md") == expected, "docs/passes.md is stale; run `{UPDATE}`");
}

fn passes_page() -> String {
    let catalog = catalog();
    let mut page = format!(
        "# Passes\n\n<!-- Generated from the table of passes by `{UPDATE}`. -->\n\n\
         Every pass accepts every valid program, so any order is legal. [cli.md](cli.md#pipelines) shows how to \
         write a pipeline.\n\n\
         Each step of a trace follows one rule. A *rewrite* changes the program, an *analysis* step finds a fact, \
         and a *remark* tells why a rewrite was declined. A step fills the names in braces with its own facts. \
         A remark with `{{reasons}}` lists every condition that failed: those are the rules whose sentence is a clause.\n\n\
         ## Presets\n\n| Preset | Pipeline |\n|---|---|\n"
    );
    page.extend(catalog.presets.iter().map(|preset| format!("| `{}` | `{}` |\n", preset.name, preset.text)));
    for pass in &catalog.passes {
        page += &format!("\n## {}\n\n{}\n{}", pass.name, pass.summary, options_table(&pass.options));
        page += "\n| Rule | Kind | Sentence |\n|---|---|---|\n";
        for rule in &pass.rules {
            page += &format!("| `{}` | {} | {} |\n", rule.name, rule.kind.name(), rule.sentence);
        }
    }
    page += "\n## repeat\n\nRuns the passes in its brackets until none of them changes anything.\n";
    page + &options_table(&catalog.repeat_options)
}

fn options_table(options: &[OptionInfo]) -> String {
    let rows = options.iter().map(|OptionInfo { name, summary, default, choices, is_safety }| {
        let kind = if *is_safety { "A [safety condition](asking.md#safety-conditions). " } else { "" };
        let values =
            if choices.is_empty() { "a number".into() } else { format!("`{}`", choices.join("`, `")) };
        format!("| `{name}` | {values} | `{default}` | {kind}{summary} |\n")
    });
    match rows.collect::<String>() {
        rows if rows.is_empty() => rows,
        rows => format!("\n| Option | Values | Default | Meaning |\n|---|---|---|---|\n{rows}"),
    }
}
