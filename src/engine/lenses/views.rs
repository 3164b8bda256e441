//! What the engine tells a page for the views that belong to single passes.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::engine::{Extent, Picture};

/// A value, by the names that it and its function print with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ValueName {
    pub function: String,
    pub value: String,
}

/// A value in a line of the listing, with its flow class.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Tag {
    /// In UTF-16 units.
    pub from: u32,
    pub to: u32,
    /// Counts from 0, for choosing a colour.
    pub class: u32,
    /// `A`, `B` and so on.
    pub label: String,
    /// For a value that prints nested, the tag covers the name of its operation.
    pub value: String,
}

/// Which values of a datatype can meet.
#[derive(Debug, Serialize, Tsify)]
pub struct FlowView {
    /// The classes that have a value in the function in view.
    pub classes: Vec<FlowClass>,
    pub omitted: u32,
    /// The declarations in the input, and at this step.
    pub datatypes_before: Vec<String>,
    pub datatypes_now: Vec<String>,
    /// Present when two values are picked.
    pub chain: Option<Chain>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct FlowClass {
    pub class: u32,
    pub label: String,
    pub datatype: String,
    pub constructors: Vec<String>,
    /// Its first few named values in the function in view.
    pub values: Vec<String>,
    /// How many values it has in the whole program.
    pub size: u32,
    /// Why it keeps its representation, as a sentence.
    pub pinned: Option<String>,
}

/// How two values came to be in one class.
#[derive(Debug, Serialize, Tsify)]
pub struct Chain {
    /// A sentence. It also says when the two never meet, or when one of them is gone.
    pub summary: String,
    pub links: Vec<ChainLink>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ChainLink {
    pub function: String,
    /// A sentence about one instruction.
    pub text: String,
    /// In the source, from 1.
    pub line: Option<u32>,
}

/// How one value lies in memory, as boxes and pointers. The first box of each side is the value itself.
#[derive(Debug, Serialize, Tsify)]
pub struct MemoryChange {
    /// Marks code with backticks, as the two captions do.
    pub title: String,
    pub before_caption: String,
    pub before: Vec<MemoryBox>,
    pub after_caption: String,
    /// Empty when the layout is the same on both sides.
    pub after: Vec<MemoryBox>,
}

/// One heap object.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct MemoryBox {
    /// `array`, `tuple`, a constructor and so on.
    pub title: String,
    /// How many pointers lead to it from the first box.
    pub depth: u32,
    /// A sequence shows its first two elements, one row each, and goes on. Other objects have one row.
    pub rows: Vec<Vec<MemoryCell>>,
    pub goes_on: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct MemoryCell {
    /// The type of what it holds.
    pub text: String,
    pub mutable: bool,
    /// The box that it points to, if that is drawn.
    pub to: Option<u32>,
}

/// The call graph. A node's `block` is a function's name; the function in view is `selected`, and a recursive
/// one is a `loop_header`. An edge's label counts its calls if there are several, or says `closure`.
#[derive(Debug, Serialize, Tsify)]
pub struct CallView {
    pub extent: Extent,
    pub picture: Picture,
}

/// A context of `borrow-check`. An abstraction is an `unreachable` node, and a marked loan a `back` edge.
#[derive(Debug, Serialize, Tsify)]
pub struct ContextView {
    pub extent: Extent,
    pub picture: Picture,
    /// How many vars and abstractions are left out, being far from what the step is about.
    pub omitted: u32,
}
