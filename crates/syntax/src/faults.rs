//! What keeps some of a file's code from being read, other than a syntax error in one member.

use std::fmt;

use crate::lexer::{Kind, Lexed};
use crate::skim::MAX_SCOPES;
use crate::{Span, conditional};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// The text that it hides.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    MergeConflict,
    UnclosedComment,
    UnclosedString,
    UnclosedCharacter,
    TooManyScopes,
    TooManySymbols,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::MergeConflict => f.write_str("a merge conflict"),
            Self::UnclosedComment => f.write_str("a comment that is never closed"),
            Self::UnclosedString => f.write_str("a string that is never closed"),
            Self::UnclosedCharacter => f.write_str("a character literal that is never closed"),
            Self::TooManyScopes => {
                write!(f, "the limit of {MAX_SCOPES} nested types and namespaces")
            }
            Self::TooManySymbols => f.write_str(
                "the limit of 64 sets of `#if` symbols, or of 256 conditions for a branch",
            ),
        }
    }
}

/// `hidden` has what each set of `#if` symbols leaves out.
pub(crate) fn in_tokens(text: &str, lexed: &Lexed, hidden: &[Vec<Span>]) -> Vec<Fault> {
    let mut off_by_default = None;
    let mut faults = Vec::new();
    for token in lexed.tokens.iter().filter(|t| matches!(t.kind, Kind::Conflict | Kind::Unclosed)) {
        let (span, written) = (token.span, token.span.of(text));
        let kind = match token.kind {
            Kind::Conflict => FaultKind::MergeConflict,
            _ if written.starts_with("/*") => FaultKind::UnclosedComment,
            _ if written.starts_with('\'') => FaultKind::UnclosedCharacter,
            _ => FaultKind::UnclosedString,
        };
        let off = off_by_default
            .get_or_insert_with(|| conditional::left_out_by_default(text, &lexed.directives));
        // `#if NOTES` may hold prose, in which an apostrophe opens nothing.
        let hides_code = || written.lines().skip(1).any(ends_like_code);
        if hidden.iter().any(|hidden| !span.starts_in(hidden))
            && (kind == FaultKind::MergeConflict || !span.starts_in(off) || hides_code())
        {
            faults.push(Fault { kind, span });
        }
    }
    faults
}

/// Whether a line under an `#if` is C#, rather than prose.
pub(crate) fn ends_like_code(line: &str) -> bool {
    line.split("//").next().is_some_and(|code| code.trim_end().ends_with([';', '{', '}']))
}
