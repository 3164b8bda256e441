//! Steps through how a list of statements becomes a graph: the leaders, then the blocks, then the edges.
//! The reader has done this already, so it changes nothing.

use cranelift_entity::SecondaryMap;

use crate::analysis::Cfg;
use crate::facts;
use crate::ir::*;
use crate::passes::dataflow::ONLY_ANALYSES;
use crate::passes::{Options, Pass, Work};
use crate::trace::{Cell, Editor, Fact, Flow, Rule};

pub const PASS: Pass = Pass {
    name: "leaders",
    summary: "Steps through finding the leaders, forming the basic blocks, and joining them with edges.",
    idle: ONLY_ANALYSES,
    helped_by: &[],
    lens: None,
    options: &[],
    rules: &[&FIRST, &TARGET, &FOLLOWS, &LABELLED, &FORM, &EMPTY, &EDGE],
    run: &[Work::EachFunction(run)],
};

const LEADERS: &str = "Leaders";
const BLOCKS: &str = "Basic blocks";
const BECAUSE: &str = "is a leader, as it";

const FIRST: Rule = Rule::analysis("first", "{leader} is the first statement, so it is a leader.")
    .fills(LEADERS, &[Cell::adds("{leader}", BECAUSE, "comes first"), Cell::cites("{at}")]);
const TARGET: Rule = Rule::analysis("target", "{jump} can go to {leader}, so that is a leader.")
    .fills(LEADERS, &[Cell::adds("{leader}", BECAUSE, "is a target of {jump}"), Cell::cites("{at}")]);
const FOLLOWS: Rule = Rule::analysis("follows", "{leader} comes directly after {jump}, so it is a leader.")
    .fills(LEADERS, &[Cell::adds("{leader}", BECAUSE, "follows {jump}"), Cell::cites("{at}")]);
const LABELLED: Rule = Rule::analysis(
    "labelled",
    "No jump makes {leader} a leader, but the text starts a block there, so it is one.",
)
.fills(LEADERS, &[Cell::adds("{leader}", BECAUSE, "starts a block in the text"), Cell::cites("{at}")]);
const FORM: Rule = Rule::analysis("form", "{block} runs from its leader {leader} to {last}: {why}.").fills(
    BLOCKS,
    &[
        Cell::sets("{block}", "from", "{leader}"),
        Cell::sets("{block}", "to", "{last}"),
        Cell::reveals("{block}"),
    ],
);
const EMPTY: Rule = Rule::analysis("empty", "{block} is a block with no statement.").fills(
    BLOCKS,
    &[Cell::sets("{block}", "from", ""), Cell::sets("{block}", "to", ""), Cell::reveals("{block}")],
);
const EDGE: Rule = Rule::analysis("edge", "There is an edge {edge}, as {block} {why} {successor}.")
    .fills(BLOCKS, &[Cell::adds("{block}", "successors", "{successor}"), Cell::reveals("{edge}")]);

/// A block's first and last statements, each as an instruction and as it is quoted.
type Ends = [(Inst, Fact); 2];

fn run(editor: &mut Editor, _: &Options) -> Flow {
    // After a rewrite, the text no longer says what the program does.
    let typed = if editor.all_rewrites() == 0 { &editor.module().statements[..] } else { &[] };
    let func = editor.func();
    if func.is_global() && !editor.module().statements.is_empty() {
        return Ok(());
    }
    let mut ends = SecondaryMap::new();
    func.blocks().for_each(|block| ends[block] = ends_of(func, typed, block));
    let (func, _, mut notes) = editor.observe();
    let cfg = Cfg::new(func);
    let jump_of = |block: Block| {
        ends[block]
            .as_ref()
            .map(|ends: &Ends| &ends[1])
            .filter(|last| func[last.0].op.is_terminator() && !matches!(func[last.0].op, Op::Fall | Op::End))
    };
    let falls = |from: Block, to: Block| {
        func.next_block(from) == Some(to) && jump_of(from).is_none_or(|jump| func[jump.0].op == Op::Br)
    };

    let mut previous = None;
    for block in func.blocks() {
        let Some([(inst, leader), _]) = ends[block].clone() else { continue };
        let mut reasons: Vec<(&Rule, Option<&(Inst, Fact)>)> = Vec::new();
        reasons.extend(previous.is_none().then_some((&FIRST, None)));
        let jumps = cfg
            .incoming(block)
            .iter()
            .filter(|edge| !falls(edge.from, block))
            .filter_map(|edge| jump_of(edge.from));
        reasons.extend(jumps.map(|jump| (&TARGET, Some(jump))));
        reasons.extend(previous.replace(block).and_then(jump_of).map(|jump| (&FOLLOWS, Some(jump))));
        reasons.extend(reasons.is_empty().then_some((&LABELLED, None)));
        for (rule, jump) in reasons {
            let mut quoted: Vec<Fact> =
                [leader.clone()].into_iter().chain(jump.map(|jump| jump.1.clone())).collect();
            quoted.rotate_left((rule.name == TARGET.name).into());
            quoted.push(Fact::list([inst].into_iter().chain(jump.map(|jump| jump.0))));
            notes.note(rule, quoted);
        }
    }
    for block in func.blocks() {
        let why =
            if Some(block) == previous { "the code ends there" } else { "the next statement is a leader" };
        match ends[block].clone() {
            Some([(_, leader), (_, last)]) => notes.note(&FORM, facts![block, leader, last, why]),
            None => notes.note(&EMPTY, facts![block]),
        }
    }
    for block in func.blocks() {
        for to in func.edges(block).iter().map(|edge| edge.to) {
            let why = match jump_of(block) {
                None if func[func.terminator(block)].op != Op::Fall || !falls(block, to) => {
                    "is listed as going to"
                }
                _ if falls(block, to) => "can fall through into",
                _ => "ends in a jump to",
            };
            notes.note(&EDGE, facts![Fact::Edge(block, to), block, why, to]);
        }
    }
    Ok(())
}

/// `None` if the text gives the block no statement. It quotes the figure, if there is one.
fn ends_of(func: &Function, typed: &[Statement], block: Block) -> Option<Ends> {
    let roots = func.roots(block, |_, _, _| true);
    if typed.is_empty() {
        let mut written = roots.into_iter().filter(|&inst| !matches!(func[inst].op, Op::Fall | Op::End));
        let last = written.next()?;
        return Some([written.next_back().unwrap_or(last), last].map(|inst| (inst, inst.into())));
    }
    let own =
        typed.partition_point(|each| each.block < block)..typed.partition_point(|each| each.block <= block);
    // A `param` or a φ has no instruction of its own.
    let quote = |index: usize| {
        let inst = roots.iter().find(|&&inst| func[inst].span == typed[index].span).or(roots.last())?;
        Some((*inst, Fact::Statement(index as u32)))
    };
    Some([quote(own.clone().next()?)?, quote(own.end - 1)?])
}
