//! What a check of one file yields. Every span counts bytes in the file's text as the user wrote it.

use caplint_flow::Confidence;
use caplint_syntax::Span;

use crate::{Exemption, Rule};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileReport {
    /// In the order of their places.
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: Rule,
    pub confidence: Confidence,
    pub weight: Weight,
    /// What has lowered its confidence or its weight.
    pub exemption: Option<&'static Exemption>,
    /// The captured variable. CAP000 and CAP005 have none.
    pub variable: Option<String>,
    /// The type and member that hold the finding, such as `Menu.Build`.
    pub member: String,
    /// The whole closure, or for CAP000 the line.
    pub code: Span,
    /// One line that stands on its own.
    pub message: String,
    /// The finding's place: the first use of the variable in the closure.
    pub primary: Label,
    /// The rest of the story: the write or disposal, and what keeps the closure alive.
    pub related: Vec<Label>,
    pub notes: Vec<String>,
    /// What to do about it, in words.
    pub help: String,
    pub fix: Option<Fix>,
}

/// How much a hazard matters if it is real.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// The author would not call it a bug. Only [`Options::exempt`](crate::Options::exempt) lists it.
    Exempt,
    /// It cannot reach the program's work, so it is a suggestion unless the user says otherwise.
    Cosmetic,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// A repair. Findings that share a copy carry equal edits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    /// Sorted, and not overlapping.
    pub edits: Vec<Edit>,
    /// Why it may change what the author meant. A safe repair has no risk.
    pub risk: Option<String>,
}

impl Fix {
    pub fn is_safe(&self) -> bool {
        self.risk.is_none()
    }

    /// The grade, as the formats that programs read name it.
    pub fn applicability(&self) -> &'static str {
        if self.is_safe() { "safe" } else { "unsafe" }
    }

    /// The title, with a mark if the repair is unsafe.
    pub fn heading(&self) -> String {
        let mark = if self.is_safe() { "" } else { " (unsafe: may change behaviour)" };
        format!("{}{mark}", self.title)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// The place of a syntax error, or of code that is past a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub span: Span,
    pub reason: String,
}
