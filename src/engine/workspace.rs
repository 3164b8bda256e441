//! Everything that a user sets: what a permalink holds.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Inquiry, ValueName};
use crate::formats::Format;
use crate::passes::Stage;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Workspace {
    pub source: String,
    /// Absent when the format is recognised from the text.
    pub format: Option<Format>,
    pub pipeline: Vec<Stage>,
    /// Arguments of `main`, split on white space. Absent means those of the `ARGS:` comment.
    pub arguments: Option<String>,
    /// Absent at the input, before the first step.
    pub step: Option<StepName>,
    pub selection: Option<Selection>,
    pub show: Show,
    pub view: ViewSettings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lesson: Option<Bookmark>,
    #[serde(default, skip_serializing_if = "Inquiry::is_empty")]
    pub inquiry: Inquiry,
}

/// A place in a lesson.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Bookmark {
    /// The name of one of the page's own lessons, or else the whole text of one.
    pub lesson: String,
    /// From 0.
    pub page: u32,
}

/// Which steps the timeline holds. Rewrites are among them, unless the search leaves them out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Show {
    pub remarks: bool,
    pub analyses: bool,
    /// Only the steps in this function. When absent, the views follow each step to its function.
    pub function: Option<String>,
    /// Only the steps that match, as in `pass:gvn total`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub search: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Selection {
    pub function: String,
    pub block: String,
    /// The block of which the user asks why it does not dominate this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub avoiding: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ViewSettings {
    /// Print block parameters as φ-functions.
    pub phi: bool,
    /// Draw blocks by name alone, without their instructions.
    pub compact: bool,
    /// The page's open tabs and panels, by the page's own names.
    pub panels: Vec<String>,
    /// Up to two values, for the chain of flows between them.
    #[serde(default)]
    pub picked: Vec<ValueName>,
}

/// Names a step by what it does, so that it still means the same rewrite after a pass gains a rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct StepName {
    pub stage: u32,
    /// Which run of the stage: 0, unless it is inside a `repeat`.
    pub round: u32,
    pub rule: String,
    pub function: String,
    pub entities: Vec<String>,
    /// How many earlier steps have the same name otherwise.
    pub nth: u32,
}
