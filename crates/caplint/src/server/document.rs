//! An open document, and places in it as the protocol counts them: from 0, in UTF-16 units.

use std::path::PathBuf;

use caplint_syntax::{LineIndex, Span};
use caplint_workspace::{CheckedFile, Inputs, Problem, paths};
use lsp_types::{Position, Range, TextDocumentItem, Uri};
use serde::Deserialize;
use url::Url;

pub(super) struct Document {
    pub uri: Uri,
    pub path: PathBuf,
    pub version: i32,
    pub text: String,
    /// The last check. `None` for a generated or excluded file.
    pub checked: Option<CheckedFile>,
    pub inputs: Option<Inputs>,
    /// What kept the last check from being done.
    pub errors: Vec<Problem>,
}

/// The protocol's own type would take a change with a malformed range for the whole text.
#[derive(Deserialize)]
pub(super) struct Change {
    range: Option<Range>,
    text: String,
}

impl Document {
    /// `None` for a document in another language. One that was never saved is taken to be in the working folder.
    pub fn open(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Option<Self> {
        let path = match uri.0.strip_prefix("untitled:") {
            Some(name) => paths::resolve(format!("{name}.cs").as_ref()),
            None => path_of(&uri.0)?,
        };
        paths::language(&path)?;
        Some(Self { uri, path, version, text, checked: None, inputs: None, errors: Vec::new() })
    }

    pub fn change(&mut self, version: i32, changes: Vec<Change>) {
        for Change { range, text } in changes {
            let Some(range) = range else {
                self.text = text;
                continue;
            };
            self.split_pair_at(range.start);
            self.split_pair_at(range.end);
            let span = self.places().span(range);
            self.text.replace_range(span.range(), &text);
        }
        self.version = version;
    }

    /// An edit between the halves of a surrogate pair leaves the client with lone ones. U+FFFD stands for each, so
    /// that both sides still count the same columns.
    fn split_pair_at(&mut self, position: Position) {
        let places = self.places();
        let at = places.offset(position) as usize;
        let unit_before = Position { character: position.character.saturating_sub(1), ..position };
        if position.character > 0
            && places.offset(unit_before) as usize == at
            && let Some(pair) = self.text[at..].chars().next().filter(|c| c.len_utf16() == 2)
        {
            self.text.replace_range(at..at + pair.len_utf8(), "\u{fffd}\u{fffd}");
        }
    }

    pub fn places(&self) -> Places<'_> {
        Places { text: &self.text, lines: LineIndex::new(&self.text) }
    }
}

pub(super) fn path_of(uri: &str) -> Option<PathBuf> {
    let url = Url::parse(uri).ok().filter(|url| url.scheme() == "file")?;
    Some(paths::resolve(&url.to_file_path().ok()?))
}

pub(super) struct Places<'a> {
    text: &'a str,
    lines: LineIndex<'a>,
}

impl Places<'_> {
    pub fn range(&self, span: Span) -> Range {
        let position = |offset| {
            let position = self.lines.position(offset);
            Position { line: position.line - 1, character: position.column - 1 }
        };
        Range { start: position(span.start), end: position(span.end) }
    }

    pub fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        Span::new(start, self.offset(range.end).max(start))
    }

    /// A place past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let Some(line) = self.lines.line(position.line.saturating_add(1)) else {
            return self.text.len() as u32;
        };
        let mut units = 0;
        let at = line.of(self.text).char_indices().find(|&(_, c)| {
            units += c.len_utf16() as u32;
            units > position.character
        });
        at.map_or(line.end, |(at, _)| line.start + at as u32)
    }
}
