//! The parts of a file that a finding shows, so that showing it costs the same in a file of any size.

use std::ops::Range;

use caplint_syntax::Span;

use super::{File, clip};

/// Places with more lines than this between them are shown as separate excerpts.
const MAX_GAP: u32 = 100;

/// The lines around some spans.
pub(super) struct Excerpt<'a> {
    pub file: &'a File<'a>,
    pub first_line: u32,
    pub span: Span,
    /// It starts within a long line.
    pub is_clipped: bool,
}

impl<'a> Excerpt<'a> {
    /// In order. Spans that are far apart get one each.
    pub fn around(file: &'a File<'a>, spans: impl Iterator<Item = Span>) -> Vec<Self> {
        let mut spans: Vec<_> = spans.collect();
        spans.sort();
        let (mut excerpts, mut last_line) = (Vec::<Self>::new(), 0);
        let (text, mut ends_line) = (file.checked.source.text(), true);
        for own in spans {
            let region = file.region(own);
            let [first, last] =
                [region.line, region.end_line].map(|n| file.lines.line(n).unwrap_or(own));
            let span =
                Span::new(clip(text, first, own).start, clip(text, last, own).end.max(own.end));
            let is_clipped = span.start > first.start;
            let is_near = ends_line && !is_clipped && region.line <= last_line + MAX_GAP;
            match excerpts.last_mut().filter(|last| is_near || span.start <= last.span.end) {
                Some(last) => last.span.end = last.span.end.max(span.end),
                None => excerpts.push(Self { file, first_line: region.line, span, is_clipped }),
            }
            ends_line = span.end >= last.end;
            last_line = last_line.max(region.end_line);
        }
        excerpts
    }

    /// `None` if the span is in another excerpt.
    pub fn range(&self, span: Span) -> Option<Range<usize>> {
        let within = || Span::new(span.start - self.span.start, span.end - self.span.start).range();
        self.span.contains(span).then(within)
    }

    pub fn text(&self) -> &'a str {
        self.span.of(self.file.checked.source.text())
    }
}
