//! Words a step when it is shown. Code is marked with backticks.

use smallvec::SmallVec;

use super::{Fact, Kind, Reason, Rule, Step};
use crate::analysis::Sum;
use crate::formats::infix;
use crate::formats::native::Printer;
use crate::ir::{Annotation, Block, Func, Module};
use crate::words::{count, grouped, list, shorten};

const LONGEST_CODE: usize = 72;

/// Text and placeholders by turns. It searches bytes, as a trace may have millions of sentences.
fn pieces(template: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(template);
    std::iter::from_fn(move || {
        let text = rest?;
        let brace = text.bytes().position(|byte| byte == b'{' || byte == b'}');
        rest = brace.map(|at| &text[at + 1..]);
        Some(&text[..brace.unwrap_or(text.len())])
    })
}

impl Rule {
    /// The placeholders, without their braces, in the order of the facts.
    fn placeholders(&self) -> SmallVec<&'static str, 6> {
        let in_cells = self.cells().iter().flat_map(|cell| [cell.row, cell.column, cell.value]);
        let templates = [self.sentence].into_iter().chain(in_cells);
        let mut names = SmallVec::new();
        for name in templates.flat_map(|template| pieces(template).skip(1).step_by(2)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}

impl<'a> Step<'a> {
    /// The fact that fills a placeholder.
    pub fn fact(self, placeholder: &str) -> &'a Fact {
        self.fact_among(&self.rule.placeholders(), placeholder.trim_matches(['{', '}']))
    }

    /// `names` are the rule's placeholders.
    fn fact_among(self, names: &[&str], name: &str) -> &'a Fact {
        assert_eq!(
            names.len(),
            self.facts.len(),
            "the facts of `{}` do not fit its sentence",
            self.rule.name
        );
        &self.facts[names.iter().position(|&other| other == name).expect("the rule has this placeholder")]
    }
}

/// `module` must be the program as it was before the step.
pub struct Wording<'a> {
    module: &'a Module,
    step: Step<'a>,
    /// The most characters in a span of code.
    longest: usize,
}

impl<'a> Wording<'a> {
    pub fn new(module: &'a Module, step: Step<'a>) -> Self {
        Self { module, step, longest: LONGEST_CODE }
    }

    /// For facts that belong to no step.
    pub fn about(module: &'a Module, func: Func) -> Self {
        const NO_RULE: Rule = Rule::analysis("", "");
        Self::new(module, Step { rule: &NO_RULE, func, facts: &[] })
    }

    /// It then shortens nothing.
    pub fn whole(self) -> Self {
        Self { longest: usize::MAX, ..self }
    }

    /// Without the marks of code.
    pub fn bare(&self, fact: &Fact) -> String {
        self.fact(fact).replace('`', "")
    }

    pub fn sentence(&self) -> String {
        let sentence = self.fill(self.step.rule.sentence);
        match self.ignored()[..] {
            [] => sentence,
            ref facts => {
                let facts = list(facts.iter().map(|fact| format!("`{fact}`")));
                format!("{sentence} LLVM may decide otherwise from the {facts} here, which Passwalk ignores.")
            }
        }
    }

    /// The facts of the source that no pass uses, and that bear on this remark or on one of its reasons.
    fn ignored(&self) -> Vec<&'static str> {
        let reasons = self.step.reasons().iter().map(|reason| (reason.rule, &*reason.facts));
        let mut found = Vec::new();
        for (rule, facts) in reasons.chain([(self.step.rule, self.step.facts)]) {
            let stated = |ignored: &&str| {
                facts
                    .iter()
                    .filter_map(|fact| self.annotation(fact))
                    .any(|said| said.ignored.contains(ignored))
            };
            found.extend(rule.despite.iter().copied().filter(stated));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// What the source said of an instruction in a remark.
    fn annotation(&self, fact: &Fact) -> Option<&Annotation> {
        let (&Fact::Inst(inst), Kind::Remark) = (fact, self.step.rule.kind) else { return None };
        self.module.annotations.get(self.module[self.step.func][inst].span)
    }

    pub fn fill(&self, template: &str) -> String {
        let (names, mut text) = (self.step.rule.placeholders(), String::with_capacity(2 * template.len()));
        for (index, piece) in pieces(template).enumerate() {
            match index % 2 {
                0 => text += piece,
                _ => text += &self.fact(self.step.fact_among(&names, piece)),
            }
        }
        text
    }

    pub fn fact(&self, fact: &Fact) -> String {
        let (module, func) = (self.module, self.step.func);
        let code = |text: String| ["`", &shorten(&text, self.longest), "`"].concat();
        let block = |block: Block| code(module.names.show(module[func][block].name).to_string());
        match *fact {
            Fact::Operand(operand) => code(Printer::new(module, func).mention(operand)),
            Fact::Inst(inst) => {
                let shown = code(Printer::new(module, func).instruction(inst));
                match self.annotation(fact).and_then(|said| said.location.as_ref()) {
                    Some(location) => format!("{shown} ({location})"),
                    None => shown,
                }
            }
            Fact::Block(only) => block(only),
            Fact::Edge(from, to) => format!("{} → {}", block(from), block(to)),
            Fact::Func(func) => code(module.func_name(func)),
            Fact::Type(ty) => code(module.types.show(ty).to_string()),
            Fact::Ctor(ctor) => code(module.types.ctors[ctor].name.to_string()),
            Fact::Place(inst) => code(Printer::new(module, func).place(inst)),
            Fact::Term(ref term) => code(term.to_string()),
            Fact::Number(number) => grouped(number as u64),
            Fact::Count(number, noun) => count(number as usize, noun),
            Fact::Text(text) => text.into(),
            Fact::Set(ref members) if members.is_empty() => code("∅".into()),
            Fact::Set(ref members) => {
                let shown = members.iter().take(self.longest).map(|member| self.bare(member));
                code(format!("{{{}}}", shown.collect::<Vec<_>>().join(", ")))
            }
            Fact::Code(ref parts) => {
                code(parts.iter().take(self.longest).map(|part| self.bare(part)).collect())
            }
            Fact::Expression(inst) => code(infix(module, func, inst)),
            Fact::Statement(index) => code(module.statements[index as usize].text.to_string()),
            Fact::List(ref items) if self.longest == usize::MAX && !items.is_empty() => {
                items.iter().map(|item| self.fact(item)).collect::<Vec<_>>().join(", ")
            }
            Fact::List(ref items) => list(items.iter().map(|item| self.fact(item))),
            Fact::Reasons(ref reasons) => {
                let clause = |Reason { rule, facts, .. }: &Reason| {
                    Wording::new(module, Step { rule, func, facts }).fill(rule.sentence)
                };
                reasons.iter().map(clause).collect::<Vec<_>>().join("; also, ")
            }
            Fact::Product(ref sums) => {
                let factor = |sum: &Sum| match sum.spell(|term| Printer::new(module, func).mention(term)) {
                    text if sums.len() > 1 && text.contains(' ') => format!("({text})"),
                    text => text,
                };
                code(sums.iter().map(factor).collect::<Vec<_>>().join("·"))
            }
        }
    }
}
