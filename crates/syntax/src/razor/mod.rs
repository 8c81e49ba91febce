//! Razor: translates a `.razor` or `.cshtml` file into C#, with a map back to the markup.
//!
//! The C# is a partial class. Its render method has the markup's code in order, and for each
//! closure that the Razor compiler would make, a lambda passed to a method of `__Razor`, whose
//! behaviour is in the bundled table of libraries. Text and plain HTML leave nothing behind.
//!
//! ```text
//! @for (…) { <Card Rank="@i">@names[i]</Card> }
//! for (…) { __Razor.Parameter(i); __Razor.Content(() => { __Razor.Write(names[i]); }); }
//! ```
//!
//! Each piece of the user's code is copied once. The reader goes forward only, and accepts any text.

mod attributes;
mod code;
mod components;
mod directives;
mod markup;
mod output;

use std::fmt;

use rustc_hash::FxHashSet;

use crate::{FaultKind, Language, Name, Span, Trivia};
pub use components::Components;
pub use output::{Hidden, HiddenCall, Seat};
use output::{Output, Piece};

/// Code and markup can take turns inside each other this many times.
const MAX_NESTING: u32 = 256;

/// A Razor file as C#.
#[derive(Clone, Debug)]
pub struct Translation {
    code: String,
    /// They cover the code, in order.
    pieces: Vec<Piece>,
    /// The Razor comments.
    pub(crate) trivia: Vec<Trivia>,
    /// What `@namespace` says.
    pub namespace: Option<Name>,
    /// Whether the class's first base comes from `@inherits`.
    pub inherits: bool,
    /// The first place where the markup is broken.
    pub error: Option<MarkupError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkupError {
    Unclosed(Span),
    Conflict(Span),
    TooDeep(Span),
}

impl MarkupError {
    pub fn span(self) -> Span {
        let (Self::Unclosed(span) | Self::Conflict(span) | Self::TooDeep(span)) = self;
        span
    }
}

impl fmt::Display for MarkupError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unclosed(_) => f.write_str("markup that is never closed"),
            Self::Conflict(_) => FaultKind::MergeConflict.fmt(f),
            Self::TooDeep(_) => {
                write!(f, "the limit of {MAX_NESTING} levels of code and markup")
            }
        }
    }
}

/// Without `components`, every parameter value that can be C# is taken for C#.
pub(crate) fn translate(
    text: &str,
    language: Language,
    components: Option<&dyn Components>,
) -> Translation {
    let mut reader = Reader {
        text,
        at: 0,
        newline: ["\r\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n"),
        is_component: language == Language::RazorComponent,
        components,
        out: Output::default(),
        class: directives::Class::default(),
        words: FxHashSet::default(),
        trivia: Vec::new(),
        error: conflict(text),
        depth: 0,
        outer_seat: None,
    };
    reader.markup(markup::Until::End);
    let Reader { out, mut class, trivia, error, is_component, .. } = reader;
    let (namespace, inherits) = (class.namespace.take(), !class.base.code.is_empty());
    let Output { code, pieces, .. } = class.around(out, is_component, text.len());
    Translation { code, pieces, trivia, namespace, inherits, error }
}

/// The first mark of a merge, which would otherwise pass for text.
fn conflict(text: &str) -> Option<MarkupError> {
    const MARK: &str = "<<<<<<< ";
    let mut marks = memchr::memmem::find_iter(text.as_bytes(), MARK);
    let at = marks.find(|&at| at == 0 || text[..at].ends_with(['\n', '\r']))?;
    Some(MarkupError::Conflict((at..at + MARK.len() - 1).into()))
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    newline: &'a str,
    /// A `.razor` file. Only there do tags and attributes make closures.
    is_component: bool,
    components: Option<&'a dyn Components>,
    /// The render method's body, or within `@code` the class's members.
    out: Output,
    class: directives::Class,
    /// The names in the code so far. Every local that is in scope is among them.
    words: FxHashSet<&'a str>,
    trivia: Vec<Trivia>,
    error: Option<MarkupError>,
    depth: u32,
    /// The offset in `out` of the seat where code turned into the current markup.
    outer_seat: Option<usize>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The byte `ahead` places on, or 0 past the end.
    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    /// Moves to the next byte that passes the test, which must pass only ASCII, or to the end.
    fn skip_to(&mut self, test: impl Fn(u8) -> bool) {
        let rest = self.rest();
        self.at += rest.bytes().position(test).unwrap_or(rest.len());
    }

    fn skip_space(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    /// Moves past `end`. If there is none, what was opened at `open` takes the rest of the file.
    fn skip_past(&mut self, end: &str, open: Span) {
        match self.rest().find(end) {
            Some(at) => self.at += at + end.len(),
            None => {
                self.at = self.text.len();
                self.unclosed(open);
            }
        }
    }

    /// The next `length` bytes.
    fn ahead(&self, length: usize) -> Span {
        (self.at..self.at + length).into()
    }

    fn since(&self, start: usize) -> Span {
        (start..self.at).into()
    }

    fn copy_since(&mut self, start: usize) {
        self.out.copy(self.text, self.since(start));
    }

    fn glue(&mut self, code: &str) {
        self.out.glue(code, self.ahead(0));
    }

    fn unclosed(&mut self, open: Span) {
        self.error.get_or_insert(MarkupError::Unclosed(open));
    }

    /// Runs `read` one level further down. Past the limit, the rest of the file is dropped.
    fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth == MAX_NESTING {
            self.error.get_or_insert(MarkupError::TooDeep(self.ahead(0)));
            self.at = self.text.len();
            return;
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
    }
}

/// The C# identifier at the start of `text`, or the empty string.
fn identifier(text: &str) -> &str {
    if text.starts_with(char::is_numeric) {
        return "";
    }
    &text[..text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())]
}
