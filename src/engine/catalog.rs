//! The passes, options and presets, as plain data.

use serde::Serialize;
use tsify::Tsify;

use crate::formats::SOURCE_LIMIT;
use crate::passes::{self, PASSES, PRESETS, REPEAT_OPTIONS, Setting, Stage};
use crate::trace::Kind;

#[derive(Debug, Serialize, Tsify)]
pub struct Catalog {
    pub passes: Vec<PassInfo>,
    pub repeat_options: Vec<OptionInfo>,
    pub presets: Vec<Preset>,
    /// The longest source text, in bytes.
    pub source_limit: u32,
}

#[derive(Debug, Serialize, Tsify)]
pub struct PassInfo {
    pub name: String,
    pub summary: String,
    /// False for a pass that only analyses.
    pub rewrites: bool,
    pub options: Vec<OptionInfo>,
    pub rules: Vec<RuleInfo>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct OptionInfo {
    pub name: String,
    pub summary: String,
    pub default: String,
    /// Empty when the option takes a whole number.
    pub choices: Vec<String>,
    /// With it off, the pass miscompiles some programs.
    pub is_safety: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct RuleInfo {
    pub name: String,
    pub kind: Kind,
    /// Its sentence, with the facts as names in braces.
    pub sentence: String,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Preset {
    pub name: String,
    pub text: String,
    pub stages: Vec<Stage>,
}

pub fn catalog() -> Catalog {
    let passes = PASSES.iter().map(|pass| PassInfo {
        name: pass.name.into(),
        summary: pass.summary.into(),
        rewrites: pass.rules.iter().any(|rule| rule.kind == Kind::Rewrite),
        options: pass.options.iter().map(option_info).collect(),
        rules: (pass.rules.iter())
            .map(|rule| RuleInfo { name: rule.name.into(), kind: rule.kind, sentence: rule.sentence.into() })
            .collect(),
    });
    let presets = PRESETS.iter().map(|&(name, text)| Preset {
        name: name.into(),
        text: text.into(),
        stages: passes::parse_pipeline(text).expect("presets are valid pipelines"),
    });
    Catalog {
        passes: passes.collect(),
        repeat_options: REPEAT_OPTIONS.iter().map(option_info).collect(),
        presets: presets.collect(),
        source_limit: SOURCE_LIMIT as u32,
    }
}

fn option_info(setting: &Setting) -> OptionInfo {
    OptionInfo {
        name: setting.name.into(),
        summary: setting.summary.into(),
        default: setting.default.into(),
        choices: setting.choices.iter().map(|&choice| choice.into()).collect(),
        is_safety: setting.is_safety,
    }
}
