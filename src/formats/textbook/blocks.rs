//! Forms basic blocks. A statement is a leader if it is the first, the target of a jump, or follows a jump.
//! A label with a name of its own starts a block in any case, since a figure's `B2:` means one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::statements::names_statement;
use super::{Action, Figure, Item, Statement, Word};
use crate::ir::{Diagnostic, Span};
use crate::words::did_you_mean;

#[derive(Default)]
pub struct BasicBlock<'f> {
    pub name: String,
    /// Of its label, or else of its first statement.
    pub span: Span,
    pub statements: Vec<&'f Statement<'f>>,
    /// By their index.
    pub successors: Vec<usize>,
    /// Where the list of edges gives its successors.
    pub listed_at: Option<Span>,
    is_listed: bool,
}

pub struct Graph<'f> {
    pub blocks: Vec<BasicBlock<'f>>,
    /// The entry comes first, and has no predecessor.
    pub order: Vec<usize>,
}

impl<'f> BasicBlock<'f> {
    /// The statement that says where to go next.
    pub fn last_jump(&self) -> Option<&'f Statement<'f>> {
        let leaves =
            |last: &&Statement| matches!(last.action, Action::Jump(_) | Action::Return | Action::Test);
        self.statements.last().copied().filter(leaves)
    }
}

#[derive(Default)]
struct Former<'f> {
    blocks: Vec<BasicBlock<'f>>,
    labels: FxHashMap<&'f str, usize>,
    /// The block of each statement.
    holders: Vec<usize>,
    /// The highest number that a statement has.
    last_number: Option<usize>,
    exit: Option<usize>,
    errors: Vec<Diagnostic>,
}

/// With `is_split`, every statement is a block.
pub fn form<'f>(figure: &'f Figure<'f>, is_split: bool) -> Result<Graph<'f>, Vec<Diagnostic>> {
    let mut former = Former::default();
    former.split(figure, is_split);
    let written = former.blocks.len();
    former.add_listed_edges(figure);
    (0..written).for_each(|index| former.add_own_edges(index, written));
    if former.blocks.is_empty() {
        let error = Diagnostic::new(Span::default(), "there is no statement and no edge in this text");
        return Err(vec![error.help("write code such as `x = a + b`, or edges such as `B0 -> B1, B5`")]);
    }
    if !former.errors.is_empty() {
        return Err(former.errors);
    }
    let mut order = former.order(figure);
    if former.blocks.iter().any(|block| block.successors.contains(&order[0])) {
        let entry = former.add("", Span::default());
        former.blocks[entry].successors.push(order[0]);
        order.insert(0, entry);
    }
    former.name_the_rest(written);
    Ok(Graph { blocks: former.blocks, order })
}

impl<'f> Former<'f> {
    /// A bare number is no name in the IR, so `3` becomes `B3`.
    fn add(&mut self, name: &str, span: Span) -> usize {
        let name = if name.starts_with(char::is_numeric) { format!("B{name}") } else { name.into() };
        self.blocks.push(BasicBlock { name, span, ..BasicBlock::default() });
        self.blocks.len() - 1
    }

    fn split(&mut self, figure: &'f Figure<'f>, is_split: bool) {
        let listed: FxHashSet<&str> = figure
            .edges
            .iter()
            .flat_map(|&(from, to)| [Some(from), to])
            .flatten()
            .map(|end| end.text)
            .collect();
        let mut targets = FxHashSet::default();
        for item in &figure.items {
            match item {
                Item::Label(label, _) => self.last_number = self.last_number.max(label.text.parse().ok()),
                Item::Statement(Statement { action: Action::Jump(ends), .. }) => {
                    targets.extend(ends.iter().flatten().map(|end| end.text))
                }
                Item::Statement(_) => {}
            }
        }
        for item in &figure.items {
            let is_fresh = self.blocks.last().is_some_and(|last| last.statements.is_empty());
            match *item {
                Item::Label(Word { text, span }, follows_label) => {
                    let is_name = !names_statement(text) || listed.contains(text);
                    if !is_name && !targets.contains(text) {
                        continue;
                    }
                    if is_fresh && is_name && self.blocks[self.blocks.len() - 1].name.is_empty() {
                        self.blocks.pop();
                        self.add(text, span);
                    } else if !is_fresh || (is_name && !follows_label) {
                        self.add(if is_name { text } else { "" }, span);
                    }
                    if self.labels.insert(text, self.blocks.len() - 1).is_some() {
                        self.errors.push(
                            Diagnostic::new(span, format!("there is already a label `{text}`"))
                                .help("rename one of them"),
                        );
                    }
                }
                Item::Statement(ref statement) => {
                    let is_target = self.last_number.is_none()
                        && targets.contains(&*(self.holders.len() + 1).to_string());
                    let follows_jump = self.blocks.last().is_none_or(|last| last.last_jump().is_some());
                    if !is_fresh && (follows_jump || is_target || is_split) {
                        self.add("", statement.span);
                    }
                    let last = self.blocks.len() - 1;
                    self.holders.push(last);
                    self.blocks[last].statements.push(statement);
                }
            }
        }
    }

    fn add_listed_edges(&mut self, figure: &Figure<'f>) {
        let mut seen = FxHashSet::default();
        for &(from, to) in &figure.edges {
            let (start, end) = (self.listed(from), to.map(|to| self.listed(to)));
            let block = &mut self.blocks[start];
            let listed_at = *block.listed_at.get_or_insert(from.span);
            if block.statements.is_empty() {
                block.span = listed_at;
            }
            self.blocks[start].successors.extend(end.filter(|&end| seen.insert((start, end))));
        }
    }

    fn listed(&mut self, name: Word<'f>) -> usize {
        let index = self.labels.get(name.text).copied().unwrap_or_else(|| self.add(name.text, name.span));
        self.labels.insert(name.text, index);
        self.blocks[index].is_listed = true;
        index
    }

    /// Only the first `written` blocks have a place in the code, to be fallen into.
    fn add_own_edges(&mut self, index: usize, written: usize) {
        let block = &self.blocks[index];
        let next = |former: &mut Self| if index + 1 < written { index + 1 } else { former.exit() };
        let fail = |span, message: &str, help: &str| Diagnostic::new(span, message).help(help);
        match block.last_jump().map(|last| (&last.action, last.span)) {
            None if block.is_listed || (index + 1 == written && self.exit.is_none()) => {}
            None => self.blocks[index].successors = vec![next(self)],
            Some((Action::Test, _)) if block.successors.len() == 2 => {}
            Some((Action::Test, span)) => self.errors.push(fail(
                span,
                "this condition does not say where to go",
                "write `if … goto L`, or list two edges from its block, the one for true first",
            )),
            Some((_, span)) if !block.successors.is_empty() => self.errors.push(fail(
                span,
                "this statement ends its block, but the block has listed edges too",
                "keep either the statement or the edges",
            )),
            Some((Action::Jump(targets), _)) => {
                let find = |target: &Option<Word>| match *target {
                    Some(target) => self.find(target),
                    None => next(self),
                };
                self.blocks[index].successors = targets.iter().map(find).collect();
            }
            Some(_) => {}
        }
    }

    fn exit(&mut self) -> usize {
        let exit = self.exit.unwrap_or_else(|| self.add("", Span::default()));
        *self.exit.insert(exit)
    }

    /// Statements without numbers count from 1. The number after the last one means the exit.
    fn find(&mut self, Word { text, span }: Word) -> usize {
        let number = text.parse::<usize>().ok();
        let counted = || self.holders.get(number?.checked_sub(1)?).filter(|_| self.last_number.is_none());
        if let Some(&block) = self.labels.get(text).or_else(counted) {
            return block;
        }
        let is_exit = ["exit", "end"].iter().any(|name| name.eq_ignore_ascii_case(text));
        if !is_exit
            && number != self.last_number.unwrap_or(self.holders.len()).checked_add(1)
            && self.errors.len() < Diagnostic::MOST
        {
            let (noun, help) = match number {
                Some(_) => ("statement", None),
                None => ("label", did_you_mean(text, self.labels.keys())),
            };
            self.errors.push(Diagnostic::new(span, format!("no {noun} `{text}`")).maybe_help(help));
        }
        self.exit()
    }

    /// That of the code. Without code it is that of the names, with `B2` before `B10`.
    fn order(&self, figure: &Figure) -> Vec<usize> {
        let is_named = |index: usize, name: &str| self.blocks[index].name.eq_ignore_ascii_case(name);
        let mut order: Vec<usize> = (0..self.blocks.len()).collect();
        let first_listed =
            figure.edges.first().filter(|_| self.blocks[0].is_listed).map(|edge| self.labels[edge.0.text]);
        let entry =
            order.iter().copied().find(|&index| is_named(index, "entry")).or(first_listed).unwrap_or(0);
        order.sort_by_key(|&index| {
            let name = &*self.blocks[index].name;
            (
                index != entry,
                self.holders.is_empty().then(|| (is_named(index, "exit"), crate::words::natural_key(name))),
            )
        });
        order
    }

    /// Blocks without a label are numbered by their place, as books do.
    fn name_the_rest(&mut self, written: usize) {
        let mut taken: FxHashSet<String> = self.blocks.iter().map(|block| block.name.clone()).collect();
        let skipped = usize::from(self.blocks[0].name.eq_ignore_ascii_case("entry"));
        for (index, block) in self.blocks.iter_mut().enumerate().filter(|(_, block)| block.name.is_empty()) {
            let stem = match index {
                _ if index < written => format!("B{}", index + 1 - skipped),
                _ if Some(index) == self.exit => "exit".into(),
                _ => "entry".into(),
            };
            let versions = (1..).map(|version| format!("{stem}.{version}"));
            block.name = [stem.clone()]
                .into_iter()
                .chain(versions)
                .find(|name| taken.insert(name.clone()))
                .unwrap_or_default();
        }
    }
}
