//! Writes a suppression.

use caplint_rules::{Edit, Finding, Fix};
use caplint_syntax::{LineIndex, SourceFile, Span, TriviaKind};

/// Puts the finding's line between `#pragma warning disable` and `restore`. `None` where a directive cannot stand
/// there, as inside a string or a comment of several lines.
pub fn suppression_for(source: &SourceFile, finding: &Finding) -> Option<Fix> {
    let in_markup = || source.razor().and_then(|_| with_pragmas(source, finding, "@* ", " *@"));
    with_pragmas(source, finding, "", "").or_else(in_markup)
}

/// Writes each directive between `open` and `close`.
fn with_pragmas(source: &SourceFile, finding: &Finding, open: &str, close: &str) -> Option<Fix> {
    let (text, id) = (source.text(), finding.rule.id());
    let lines = LineIndex::new(text);
    let line = lines.line(lines.position(finding.primary.span.start).line)?;
    let line_end =
        lines.line(1).zip(lines.line(2)).map_or("\n", |(a, b)| Span::new(a.end, b.start).of(text));
    let disable = format!("{open}#pragma warning disable {id}{close}{line_end}");
    let restore = format!("{line_end}{open}#pragma warning restore {id}{close}");

    let changed = [
        &text[..line.start as usize],
        &disable,
        line.of(text),
        &restore,
        &text[line.end as usize..],
    ];
    let trivia = SourceFile::new(changed.concat(), source.language()).trivia();
    let is_directive = |at: u32| {
        trivia.iter().any(|piece| {
            piece.kind == TriviaKind::Directive && piece.span.start == at + open.len() as u32
        })
    };
    let starts = [line.start, line.end + (disable.len() + line_end.len()) as u32];

    let insert = |at, text| Edit { span: Span::new(at, at), text };
    starts.into_iter().all(is_directive).then(|| Fix {
        title: format!("Suppress {id} on this line"),
        edits: vec![insert(line.start, disable), insert(line.end, restore)],
        risk: None,
    })
}
