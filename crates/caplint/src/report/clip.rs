//! Shows only a part of a very long line, which may have thousands of findings on it.

use caplint_syntax::Span;

/// A line of more bytes than this is clipped.
const MAX_LINE: u32 = 1000;
/// The bytes that are kept on each side of a place.
const MARGIN: u32 = 100;

/// What is shown of a line for a place that touches it.
pub fn clip(text: &str, line: Span, place: Span) -> Span {
    if line.end - line.start <= MAX_LINE {
        return line;
    }
    let on_line = |at: u32| at.clamp(line.start, line.end) as usize;
    let start = text.floor_char_boundary(on_line(place.start.saturating_sub(MARGIN)));
    (start..text.ceil_char_boundary(on_line(place.end.saturating_add(MARGIN)))).into()
}
