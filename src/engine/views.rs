//! What the engine tells a page about a trace. Steps count from 1, and step 0 is the input.
//! A stage's number is its place in the pipeline, counting a `repeat` and then its body.
//! Sentences mark code with backticks; a literal backtick never occurs in them.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::inquiry::Waiver;
use super::lenses::Tag;
use super::workspace::{Selection, Show};
use crate::formats::Format;
use crate::layout::{Point, Rect};
use crate::passes::Lens;
use crate::trace::Kind;

/// The moment, and the settings, that a view is asked for.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Tsify)]
pub struct At {
    pub step: u32,
    pub show: Show,
    pub phi: bool,
    pub compact: bool,
    pub selection: Option<Selection>,
    /// The open view. `flow` adds tags to the listing's lines, and `occurrences` adds notes.
    pub lens: Option<Lens>,
    /// Shows the function of the next step, with nothing marked, so that the user can predict that step.
    #[serde(default)]
    pub veiled: bool,
    /// The function to show whatever the step is about, as while a run is in it.
    #[serde(default)]
    pub function: Option<String>,
}

/// What holds for the whole trace.
#[derive(Debug, Serialize, Tsify)]
pub struct Outline {
    pub format: Format,
    pub functions: Vec<String>,
    /// The functions that can be run.
    pub entries: Vec<Entry>,
    /// The one that runs if the arguments name none.
    pub entry: Option<String>,
    /// The text of the `ARGS:` comment.
    pub arguments: String,
    pub steps: u32,
    /// By stage number. A `repeat` holds the sum of its body.
    pub stages: Vec<Tally>,
    pub waivers: Vec<Waiver>,
    /// The steps that were vetoed.
    pub vetoed: Vec<u32>,
    /// Says which limit cut the trace short, if one did.
    pub warning: Option<String>,
    /// How the reader took the text. Code is marked with backticks.
    pub notes: Vec<String>,
    /// Present if `borrow-check` ran.
    pub borrows: Option<super::BorrowReport>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Entry {
    pub name: String,
    /// Such as `n: i64`.
    pub parameters: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Tally {
    pub rewrites: u32,
    pub analyses: u32,
    pub remarks: u32,
    /// How often the stage ran: 0 when it is off. For a `repeat`, its rounds.
    pub runs: u32,
}

/// Why a pass rewrote nothing.
#[derive(Debug, Serialize, Tsify)]
pub struct Idle {
    pub reason: String,
    /// A pass that was tried directly before this one, and gave it work.
    pub unlock: Option<String>,
}

/// The shown steps. Their ranks count from 1.
#[derive(Debug, Serialize, Tsify)]
pub struct Timeline {
    pub count: u32,
    /// One for each run of a pass that has shown steps.
    pub segments: Vec<Segment>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Segment {
    pub stage: u32,
    pub round: u32,
    pub pass: String,
    /// The rank of its first step.
    pub first: u32,
    pub count: u32,
}

/// One step, and the extent of its views.
#[derive(Debug, Serialize, Tsify)]
pub struct Frame {
    pub step: u32,
    /// How many shown steps there are up to and including this one.
    pub rank: u32,
    /// False when the filter hides this step; stepping back then goes to `rank` itself.
    pub shown: bool,
    /// The function that the views show.
    pub function: String,
    /// Absent at the input.
    pub told: Option<Told>,
    /// The table that the current pass's analysis has filled so far, on an analysis step.
    pub facts: Option<FactTable>,
    pub line_count: u32,
    /// The width of the widest line, in characters.
    pub columns: u32,
    /// The first line of the listing that the step changes or speaks of, from 0.
    pub focus_line: Option<u32>,
    /// The line of the selected block's label.
    pub selected_line: Option<u32>,
    /// The source lines, from 1, that the step's instructions came from. The main one is first.
    pub source_lines: Vec<u32>,
    pub cfg: Extent,
    pub tree: Extent,
    /// The selected block's dominators, frontier and loop, as a sentence. Absent if it is not in view.
    pub selected: Option<String>,
    pub detour: Option<Detour>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Told {
    pub stage: u32,
    pub pass: String,
    pub kind: Kind,
    pub rule: String,
    /// It is a rewrite that was not taken.
    #[serde(skip_serializing_if = "std::ops::Not::not", default)]
    pub vetoed: bool,
    pub function: String,
    pub text: String,
    /// The conditions that failed, where the step lists them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed: Vec<String>,
    /// The passes that may clear them, if they run first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remedies: Vec<String>,
    /// The view that shows this pass best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lens: Option<Lens>,
}

/// "Why does that block not dominate the selected one?"
#[derive(Debug, Serialize, Tsify)]
pub struct Detour {
    /// The blocks that it can be asked of.
    pub choices: Vec<String>,
    pub answer: Option<String>,
}

/// How a block or an edge stands out from the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    /// The analysis has not come to it, or it is beside the point.
    Faint,
    Path,
    /// The path goes round it.
    Avoided,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct FactTable {
    pub title: String,
    /// A worklist, or the like.
    pub status: Option<String>,
    pub columns: Vec<String>,
    /// The rows near the changed one. Each begins with its subject. Cells mark code with backticks.
    pub rows: Vec<Vec<String>>,
    pub omitted: u32,
    /// The rows and columns that this step set.
    pub changed: Vec<(u32, u32)>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Extent {
    pub width: i32,
    pub height: i32,
    /// The block that the step changes or speaks of.
    pub focus: Option<Rect>,
    pub selected: Option<Rect>,
}

/// What the step did to a line, a block or an edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Added,
    /// It is gone after this step, and is shown one last time.
    Removed,
    /// A block with changed lines.
    Changed,
    /// The sentence speaks of it.
    Cited,
    /// It is in the way of a rewrite.
    Obstacle,
}

/// How a block stands to the selected one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct Relation {
    pub selected: bool,
    /// It strictly dominates the selected block.
    pub dominator: bool,
    /// The selected block strictly dominates it.
    pub dominated: bool,
    /// It is in the selected block's dominance frontier, which may coincide with the first two.
    pub frontier: bool,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Line {
    /// Indented with spaces in the listing, and not inside a node.
    pub text: String,
    pub mark: Option<Mark>,
    /// Where a changed line differs from its other version, in UTF-16 units.
    pub emphasis: Option<(u32, u32)>,
    pub block: Option<String>,
    /// The id of its instruction, which holds for this text and pipeline.
    pub inst: Option<u32>,
    /// The line is its block's label.
    pub label: bool,
    pub relation: Relation,
    pub tags: Vec<Tag>,
    /// How the line's binding is used, such as "once, in `then`, not certain to run".
    pub note: Option<String>,
    /// The line of the source that it came from. Only the listing has it.
    pub source_line: Option<u32>,
    /// What the analysis knows so far. In a node, a line without text is such a fact about its block.
    pub fact: Option<String>,
}

/// A source line of a block that is related to the selected one.
#[derive(Debug, Serialize, Tsify)]
pub struct SourceMark {
    pub line: u32,
    pub relation: Relation,
}

/// The part of a graph that meets a rectangle.
///
/// Text is 12 px monospace with a 7.2 px advance, 8 px from the node's left side. A node is a title
/// row 24 px high, then 16 px for each line, with 4 px above and below the lines if it has any.
#[derive(Debug, Serialize, Tsify)]
pub struct Picture {
    pub nodes: Vec<Node>,
    pub edges: Vec<Arrow>,
    /// The rectangle held so much that the lines, or some nodes, are left out.
    pub thinned: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Node {
    pub block: String,
    pub title: String,
    pub rect: Rect,
    pub lines: Vec<Line>,
    pub mark: Option<Mark>,
    pub relation: Relation,
    pub tone: Option<Tone>,
    pub unreachable: bool,
    pub loop_header: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Arrow {
    /// A right-angled path from the bottom of one node to the border of another.
    pub points: Vec<Point>,
    /// 10 px monospace, to the right of the first point and just below it.
    pub label: Option<String>,
    /// The blocks at its ends.
    pub ends: (String, String),
    pub back: bool,
    /// An exception takes it.
    pub unwind: bool,
    pub tone: Option<Tone>,
    pub mark: Option<Mark>,
}

/// The input and the program at a step, run on the same arguments.
#[derive(Debug, Serialize, Tsify)]
pub struct RunReport {
    pub verdict: Verdict,
    /// The verdict and its reason, as a sentence.
    pub summary: String,
    /// Both are absent when nothing could run, as with wrong arguments.
    pub before: Option<RunView>,
    pub now: Option<RunView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Same,
    Different,
    NotCompared,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct RunView {
    /// The start of the output.
    pub output: String,
    pub omitted_bytes: u32,
    /// The start of what it wrote to `stderr`.
    pub errors: String,
    /// What it passed to `exit`.
    pub exit: Option<i32>,
    /// For a function with buffers: the call and those buffers, and the memory afterwards.
    pub given: Vec<String>,
    pub memory: Vec<String>,
    /// What the function returned.
    pub result: Option<String>,
    /// These two are in decimal digits.
    pub executed: String,
    pub allocations: String,
    /// The fault or limit that ended the run.
    pub stop: Option<Problem>,
}

/// Why a text or a pipeline was not accepted.
#[derive(Debug, Serialize, Tsify)]
pub struct Rejection {
    pub format: Option<Format>,
    pub problems: Vec<Problem>,
    /// The input may be valid, but needs something that Passwalk does not have.
    pub unsupported: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Problem {
    pub message: String,
    pub help: Option<String>,
    pub place: Option<Place>,
    /// What to say at `place`, and then at the other places that take part. Most problems have none.
    pub labels: Vec<Label>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Label {
    pub text: String,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Place {
    /// From 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// Offsets into the text, in UTF-16 units.
    pub from: u32,
    pub to: u32,
    #[serde(skip)]
    pub bytes: std::ops::Range<usize>,
}

/// Where a step's name leads in this trace.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Found {
    pub step: u32,
    /// False when the step no longer exists, and `step` is the start of its pass.
    pub exact: bool,
}
