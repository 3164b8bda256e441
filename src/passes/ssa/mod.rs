//! SSA construction, after Cytron et al.: φ-functions go on the iterated dominance frontier of a var's
//! assignments, and then each assignment gets a name of its own.
//!
//! ```text
//!     x = 1                       x.1 = 1
//!     br c, then, join            br c, then, join(x.1)
//! then:                       then:
//!     x = 2              =>       x.2 = 2
//!     jump join                   jump join(x.2)
//! join:                       join(x.3: i64):
//!     print(x)                    print(x.3)
//! ```
//!
//! The program stays right after every step. A new φ is passed the var itself, which holds the true value
//! until its assignments are renamed, and those are renamed last.

mod slots;
mod tables;
mod versions;

use versions::{Form, Site, Version};

use crate::facts;
use crate::ir::*;
use crate::passes::dataflow::{TOO_LARGE, is_small};
use crate::passes::{Options, Pass, Setting, Work};
use crate::trace::{Editor, Fact, Flow, Rewrite, Rule};

pub const PASS: Pass = Pass {
    name: "ssa",
    summary: "Turns vars and stack slots into values that are assigned once, with φ-functions where paths join.",
    idle: "There is no var, and no stack slot that could become one.",
    helped_by: &["sroa", "copy-prop", "fold"],
    lens: None,
    options: &[
        Setting::choice(
            "form",
            "Where a φ is left out: where the var is dead, for vars that never outlive a block, or nowhere.",
            &["pruned", "semi-pruned", "minimal"],
        ),
        Setting::tables(
            "Work in the order of a lecture, and step through the φ worklists and the renaming stacks.",
        ),
    ],
    rules: &[
        &slots::PROMOTE,
        &slots::ESCAPES,
        &slots::MANY_CELLS,
        &slots::PROMOTE_ZEROED,
        &slots::VOLATILE,
        &slots::MANY_VALUES,
        &PLACE,
        &PLACE_ITERATED,
        &DEAD_AT_JOIN,
        &USE_PHI,
        &RENAME,
        &RENAME_UNREAD,
        &PLAIN_PARAM,
        &UNASSIGNED,
        &UNDECLARE,
        &tables::SEED,
        &tables::TAKE,
        &tables::PLACED,
        &tables::BOTTOM,
        &tables::ENTER,
        &tables::PUSH_PHI,
        &tables::READ_TOPS,
        &tables::PASS_TOPS,
        &tables::PUSH,
        &tables::LEAVE,
        &TOO_LARGE,
    ],
    run: &[Work::EachFunction(run)],
};

const PLACE: Rule = Rule::rewrite(
    "place-phi",
    "{join} is in the dominance frontier of {block}, which assigns {var}, so it gets a φ for it: {phi}.",
);
const PLACE_ITERATED: Rule = Rule::rewrite(
    "place-iterated-phi",
    "{join} is in the dominance frontier of {block}, where values of {var} already merge, \
     so it gets a φ for it: {phi}.",
);
const DEAD_AT_JOIN: Rule = Rule::remark(
    "dead-at-join",
    "Values of {var} merge at {join}, but no path from there reads it before assigning it, so it gets no φ.",
);
const USE_PHI: Rule = Rule::rewrite(
    "use-phi",
    "The φ {phi} is the latest value of {var} at {reads}, so it replaces {var} there.",
);
const RENAME: Rule = Rule::rewrite(
    "rename",
    "{assignment} gets a name of its own, {version}, which replaces {var} in {reads}.",
);
const RENAME_UNREAD: Rule = Rule::rewrite(
    "rename-unread",
    "{assignment} gets a name of its own, {version}, though no read of {var} sees it.",
);
const PLAIN_PARAM: Rule =
    Rule::rewrite("plain-param", "Nothing assigns the parameter {var} any more, so it stops being a var.");
const UNASSIGNED: Rule = Rule::rewrite(
    "unassigned",
    "{var} has {reads} left that no assignment reaches, so `undef` takes its place and the var goes.",
);
const UNDECLARE: Rule =
    Rule::rewrite("undeclare", "Nothing assigns or reads the var {var} any more, so it goes.");

fn run(editor: &mut Editor, options: &Options) -> Flow {
    slots::promote(editor)?;
    let form = match options.choice("form") {
        "minimal" => Form::Minimal,
        "semi-pruned" => Form::SemiPruned,
        _ => Form::Pruned,
    };
    if options.is_on("tables") && is_small(editor) {
        return tables::run(editor, form);
    }
    for versions in versions::solve(editor.func(), form) {
        editor.attempt(|editor| promote(editor, versions))?;
    }
    Ok(())
}

/// Promotes one var. Its first version is the value that it has on entry.
fn promote(editor: &mut Editor, mut versions: Vec<Version>) -> Flow {
    let var = versions[0].var;
    let names = name_versions(editor, &versions);
    for (index, &name) in names.iter().enumerate() {
        let Site::Phi { join, ref mut operands, .. } = versions[index].site else { continue };
        let (operands, place) = (std::mem::take(operands), editor.func()[join].params.len());
        place_phi(editor, &versions[index], name)?;
        for (edge, reaching) in operands {
            let jump = editor.func().terminator(edge.from);
            versions[reaching].reads.push((jump, Slot::on_edge(edge.edge as usize, place)));
        }
    }
    let named = || versions.iter().zip(&names).filter_map(|(version, &name)| Some((version, name?)));
    for (version, phi) in named().filter(|(version, _)| matches!(version.site, Site::Phi { .. })) {
        if !version.reads.is_empty() {
            editor.rewrite(&USE_PHI, facts![phi, var, version.count()], |edit| {
                version.rename_reads(edit, phi.into())
            })?;
        }
    }
    for (version, name) in named() {
        let Site::Assignment { inst, index } = version.site else { continue };
        let reads = (!version.reads.is_empty()).then(|| version.count());
        let rule = if reads.is_some() { &RENAME } else { &RENAME_UNREAD };
        editor.rewrite(rule, facts![inst, name, var].into_iter().chain(reads), |edit| {
            edit.update(inst, |data| data.results[index] = name);
            version.rename_reads(edit, name.into());
        })?;
    }
    retire(editor, &versions[0])
}

/// A φ that is pruned has no name.
fn place_phi(editor: &mut Editor, version: &Version, name: Option<Value>) -> Flow {
    let Version { var, site: Site::Phi { join, frontier_of, iterated, .. }, .. } = *version else {
        unreachable!("the version is a φ")
    };
    let Some(phi) = name else {
        editor.note(&DEAD_AT_JOIN, facts![var, join]);
        return Ok(());
    };
    let rule = if iterated { &PLACE_ITERATED } else { &PLACE };
    editor.rewrite(rule, facts![join, frontier_of, var, phi], |edit| edit.add_param(join, phi, var.into()))
}

/// Promotes every var in one step, for a pass that only needs them gone.
pub fn promote_at_once(edit: &mut Rewrite) {
    for versions in versions::solve(edit.func(), Form::Pruned) {
        let (var, like) = (versions[0].var, edit.func()[versions[0].var].clone());
        let is_param = edit.func().params.contains(&var);
        let name = |version: &Version| match version.site {
            Site::Entry if is_param => var.into(),
            Site::Phi { .. } | Site::Assignment { .. } if version.kept => {
                edit.new_value(&like, like.ty).into()
            }
            _ => Operand::Undef(like.ty),
        };
        let names: Vec<Operand> = versions.iter().map(name).collect();
        for (version, &name) in versions.iter().zip(&names) {
            version.rename_reads(edit, name);
            match (&version.site, name.value()) {
                (&Site::Assignment { inst, index }, Some(name)) => {
                    edit.update(inst, |data| data.results[index] = name)
                }
                (Site::Phi { join, operands, .. }, Some(phi)) => {
                    let place = edit.func()[*join].params.len();
                    edit.add_param(*join, phi, Operand::Undef(like.ty));
                    for &(edge, reaching) in operands {
                        edit.set_operand(
                            edit.func().terminator(edge.from),
                            Slot::on_edge(edge.edge as usize, place),
                            names[reaching],
                        );
                    }
                }
                _ => {}
            }
        }
        edit.set_def(var, if is_param { Def::Argument } else { Def::Absent });
    }
}

/// Numbers the versions down the dominator tree, as a textbook does.
fn name_versions(editor: &mut Editor, versions: &[Version]) -> Vec<Option<Value>> {
    let mut order: Vec<usize> = (1..versions.len()).filter(|&index| versions[index].kept).collect();
    order.sort_by_key(|&index| versions[index].visited);
    let mut names = vec![None; versions.len()];
    for index in order {
        let span = match versions[index].site {
            Site::Assignment { inst, .. } => editor.func()[inst].span,
            Site::Phi { join, .. } => editor.func()[join].span,
            Site::Entry => unreachable!("only the first version is the entry's"),
        };
        names[index] = Some(editor.new_version(versions[index].var, span));
    }
    names
}

fn retire(editor: &mut Editor, on_entry: &Version) -> Flow {
    let (var, func) = (on_entry.var, editor.func());
    if func.params.contains(&var) {
        return editor.rewrite(&PLAIN_PARAM, facts![var], |edit| edit.set_def(var, Def::Argument));
    }
    let undef = Operand::Undef(func[var].ty);
    let change = |edit: &mut Rewrite| {
        on_entry.rename_reads(edit, undef);
        edit.set_def(var, Def::Absent);
    };
    match on_entry.reads.len() {
        0 => editor.rewrite(&UNDECLARE, facts![var], change),
        _ => editor.rewrite(&UNASSIGNED, facts![var, on_entry.count()], change),
    }
}

impl Version {
    fn count(&self) -> Fact {
        Fact::Count(self.reads.len() as u32, &"read")
    }

    fn rename_reads(&self, edit: &mut Rewrite, operand: Operand) {
        self.reads.iter().for_each(|&(inst, slot)| edit.set_operand(inst, slot, operand));
    }
}
