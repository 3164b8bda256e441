//! One failed condition, in a remark that lists them all.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Fact, Rule, Step};

/// Its rule is a remark whose sentence is a clause. The first fact is the thing in the way.
#[derive(Clone)]
pub struct Reason {
    pub rule: &'static Rule,
    pub facts: Box<[Fact]>,
    /// The pass that may clear this obstacle, if it runs first.
    pub remedy: Option<&'static str>,
}

impl Reason {
    pub fn new(rule: &'static Rule, facts: impl IntoIterator<Item = Fact>) -> Self {
        Self { rule, facts: facts.into_iter().collect(), remedy: None }
    }

    pub fn remedy(self, pass: impl Into<Option<&'static str>>) -> Self {
        Self { remedy: pass.into(), ..self }
    }

    fn key(&self) -> (&str, &[Fact]) {
        (self.rule.name, &self.facts)
    }
}

impl<'a> Step<'a> {
    /// The failed conditions that a remark lists.
    pub fn reasons(self) -> &'a [Reason] {
        let listed = |fact: &'a Fact| if let Fact::Reasons(reasons) = fact { Some(&**reasons) } else { None };
        self.facts.iter().find_map(listed).unwrap_or_default()
    }

    /// The passes that its reasons offer, each once.
    pub fn remedies(self) -> Vec<&'static str> {
        let offered = self.reasons().iter().filter_map(|reason| reason.remedy);
        offered.fold(Vec::new(), |mut passes, pass| {
            passes.extend((!passes.contains(&pass)).then_some(pass));
            passes
        })
    }
}

impl From<Vec<Reason>> for Fact {
    fn from(reasons: Vec<Reason>) -> Fact {
        Fact::Reasons(reasons.into())
    }
}

impl fmt::Debug for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.key().fmt(out)
    }
}

impl PartialEq for Reason {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Reason {}

impl Hash for Reason {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
