//! Places in source text: byte ranges, and their lines and columns as the C# compiler counts them.

use std::ops::Range;

/// A range of bytes in a file's UTF-8 text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.range()]
    }

    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn overlaps(self, other: Span) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// Whether it starts in one of these ranges, which are sorted and apart.
    pub(crate) fn starts_in(self, ranges: &[Span]) -> bool {
        let after = ranges.partition_point(|range| range.start <= self.start);
        after > 0 && self.start < ranges[after - 1].end
    }

    /// What is left of it without these ranges, which are sorted and apart.
    pub fn without(self, ranges: &[Span]) -> impl Iterator<Item = Span> {
        let ranges = &ranges[ranges.partition_point(|range| range.end <= self.start)..];
        let ranges = &ranges[..ranges.partition_point(|range| range.start < self.end)];
        let starts = [self.start].into_iter().chain(ranges.iter().map(|range| range.end));
        let ends = ranges.iter().map(|range| range.start).chain([self.end]);
        starts
            .zip(ends)
            .filter(|(start, end)| start < end)
            .map(|(start, end)| Span::new(start, end))
    }

    /// The least range that holds both.
    pub fn cover(self, other: Span) -> Span {
        Span::new(self.start.min(other.start), self.end.max(other.end))
    }

    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span::new(self.start, last.end)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Span::new(range.start as u32, range.end as u32)
    }
}

/// A line and a column, both from 1. The column counts UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Where the lines of a text start. LF, CRLF and a lone CR each end a line.
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<u32>,
    /// The end of each character outside ASCII, with how many more bytes than UTF-16 units come before it.
    wide: Vec<(u32, u32)>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let starts = std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect();
        let wide = if text.is_ascii() { "" } else { text }.char_indices();
        let wide = wide.filter(|(_, c)| !c.is_ascii()).scan(0, |excess, (at, c)| {
            *excess += (c.len_utf8() - c.len_utf16()) as u32;
            Some(((at + c.len_utf8()) as u32, *excess))
        });
        Self { text, starts, wide: wide.collect() }
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset);
        let column = self.units_before(offset) - self.units_before(self.starts[line - 1]) + 1;
        Position { line: line as u32, column }
    }

    fn units_before(&self, offset: u32) -> u32 {
        let before = &self.wide[..self.wide.partition_point(|wide| wide.0 <= offset)];
        offset - before.last().map_or(0, |wide| wide.1)
    }

    /// The text of a line (from 1), without its line end.
    pub fn line(&self, line: u32) -> Option<Span> {
        let start = *self.starts.get((line as usize).checked_sub(1)?)?;
        let next = self.starts.get(line as usize).copied().unwrap_or(self.text.len() as u32);
        let content = Span::new(start, next).of(self.text).trim_end_matches(['\r', '\n']);
        Some(Span::new(start, start + content.len() as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let lines = LineIndex::new("a\r\nb\rc\nd");
        assert_eq!(lines.position(7), Position { line: 4, column: 1 });
        assert_eq!(lines.line(1), Some(Span::new(0, 1)));
        assert_eq!(lines.line(5), None);
    }

    #[test]
    fn columns_count_utf16_units() {
        assert_eq!(LineIndex::new("é😀x").position(6).column, 4);
        assert_eq!(LineIndex::new("é😀\né😀x").position(13), Position { line: 2, column: 4 });
    }
}
