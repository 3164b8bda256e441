//! The options of a pass: what it offers, and what a pipeline chose.

use crate::words::{did_you_mean, list};

pub struct Setting {
    pub name: &'static str,
    pub summary: &'static str,
    pub default: &'static str,
    /// Empty when it takes a whole number, up to `LARGEST`.
    pub choices: &'static [&'static str],
    /// With it off, the pass miscompiles some programs.
    pub is_safety: bool,
}

const LARGEST: u32 = 1000;

impl Setting {
    pub const fn switch(name: &'static str, summary: &'static str) -> Self {
        Self::choice(name, summary, &["on", "off"])
    }

    /// A safety condition, which a user can switch off to see what it prevents. The summary says what it demands.
    pub const fn safety(name: &'static str, summary: &'static str) -> Self {
        Self { is_safety: true, ..Self::switch(name, summary) }
    }

    /// Adds the steps that fill a pass's own tables.
    pub const fn tables(summary: &'static str) -> Self {
        Self::choice("tables", summary, &["off", "on"])
    }

    /// The first choice is the default.
    pub const fn choice(name: &'static str, summary: &'static str, choices: &'static [&'static str]) -> Self {
        Self { name, summary, default: choices[0], choices, is_safety: false }
    }

    pub const fn number(name: &'static str, summary: &'static str, default: &'static str) -> Self {
        Self { name, summary, default, choices: &[], is_safety: false }
    }

    fn check(&self, value: &str) -> Result<(), String> {
        let wanted = match self.choices {
            [] if value.parse().is_ok_and(|number| (1..=LARGEST).contains(&number)) => return Ok(()),
            [] => format!("a whole number from 1 to {LARGEST}"),
            choices if choices.contains(&value) => return Ok(()),
            choices => format!("one of {}", list(choices.iter().map(|choice| format!("`{choice}`")))),
        };
        Err(format!("`{}` is {wanted}, not `{value}`", self.name))
    }
}

pub const REPEAT_OPTIONS: &[Setting] = &[Setting::number("rounds", "The most rounds to run.", "20")];

/// A value for each setting of a pass.
#[derive(Clone)]
pub struct Options(Vec<(&'static str, String)>);

impl Options {
    pub(super) fn new(pass: &str, settings: &[Setting], chosen: &[(String, String)]) -> Result<Self, String> {
        let mut values: Vec<_> =
            settings.iter().map(|setting| (setting.name, setting.default.to_owned())).collect();
        for (name, value) in chosen {
            let Some(index) = settings.iter().position(|setting| setting.name == name) else {
                let names = || settings.iter().map(|setting| setting.name);
                let offered = || format!("it has {}", list(names().map(|name| format!("`{name}`"))));
                let help = did_you_mean(name, names()).unwrap_or_else(offered);
                return Err(format!("`{pass}` has no option `{name}`; {help}"));
            };
            settings[index].check(value)?;
            values[index].1.clone_from(value);
        }
        Ok(Self(values))
    }

    pub fn choice(&self, name: &str) -> &str {
        &self.0.iter().find(|option| option.0 == name).expect("the pass lists this option").1
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.choice(name) == "on"
    }

    pub fn number(&self, name: &str) -> u32 {
        self.choice(name).parse().expect("the option was checked")
    }
}
