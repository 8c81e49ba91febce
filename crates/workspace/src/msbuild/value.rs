//! The value of a property or an attribute, which can differ from one build to the next.

use rustc_hash::FxHashSet;

/// More alternatives than this become one, with what they have in common.
const MAX_ALTERNATIVES: usize = 16;
/// A property that doubles itself on each line would otherwise fill the memory.
const MAX_LENGTH: usize = 1 << 20;
/// Stands for the part of a value that is past a limit.
const UNKNOWN: &str = "$(…)";

/// Each text that it can be; never none. A part that is not known stays as written, such as `$(CI)`.
#[derive(Clone)]
pub(super) struct Value(Vec<String>);

pub(super) fn is_known(text: &str) -> bool {
    ["$(", "@(", "%("].iter().all(|start| !text.contains(start))
}

fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(';').map(str::trim).filter(|entry| !entry.is_empty())
}

impl Value {
    pub fn of(text: impl Into<String>) -> Self {
        Self(vec![text.into()])
    }

    fn any_of(texts: impl Iterator<Item = String>) -> Self {
        let within_limit =
            |text: String| if text.len() > MAX_LENGTH { UNKNOWN.into() } else { text };
        let mut value = Self(texts.map(within_limit).collect());
        value.0.sort_unstable();
        value.0.dedup();
        if value.0.len() > MAX_ALTERNATIVES {
            return Self::of([value.certain(), vec![UNKNOWN]].concat().join(";"));
        }
        value
    }

    pub fn or(self, other: Self) -> Self {
        Self::any_of(self.0.into_iter().chain(other.0))
    }

    pub fn map(&self, change: impl Fn(&str) -> String) -> Self {
        Self::any_of(self.alternatives().map(change))
    }

    /// Joins each of its texts with each of the other's.
    pub fn combine(&self, other: &Self, join: impl Fn(&str, &str) -> String) -> Self {
        let join = &join;
        Self::any_of(
            self.alternatives().flat_map(|a| other.alternatives().map(move |b| join(a, b))),
        )
    }

    pub fn alternatives(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(String::as_str)
    }

    /// The answer to `test`, if it is the same in every build.
    pub fn decide(&self, test: impl Fn(&str) -> Option<bool>) -> Option<bool> {
        let answers = self.alternatives().map(|text| is_known(text).then(|| test(text)).flatten());
        answers.reduce(|a, b| a.filter(|_| a == b)).flatten()
    }

    pub fn is(&self, wanted: &str) -> Option<bool> {
        self.decide(|text| Some(text.eq_ignore_ascii_case(wanted)))
    }

    /// The known entries that the list has in every build.
    pub fn certain(&self) -> Vec<&str> {
        let mut common: Vec<_> = entries(&self.0[0]).filter(|entry| is_known(entry)).collect();
        for other in &self.0[1..] {
            let other: FxHashSet<_> = entries(other).collect();
            common.retain(|entry| other.contains(entry));
        }
        common
    }

    /// The entries that the list has in any build, known or not.
    pub fn possible(&self) -> Vec<&str> {
        let mut seen = FxHashSet::default();
        self.alternatives().flat_map(entries).filter(|entry| seen.insert(*entry)).collect()
    }

    /// The entries of each alternative.
    pub fn lists(&self) -> impl Iterator<Item = impl Iterator<Item = &str>> {
        self.alternatives().map(entries)
    }
}
