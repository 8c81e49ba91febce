//! Numbered lines of source, with marked ranges and their labels.

use std::collections::BTreeMap;

use caplint_syntax::{LineIndex, Span};
use maud::{Markup, html};

use super::phrase;
use crate::report::clip;
use crate::terminal::printable_code;

pub struct Mark<'a> {
    pub span: Span,
    pub role: Role,
    /// Shown under the line on which the mark starts.
    pub label: Option<&'a str>,
}

/// Where marks overlap, the later role shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Closure,
    Related,
    Primary,
}

impl Role {
    fn class(self) -> &'static str {
        match self {
            Self::Closure => "closure",
            Self::Related => "related",
            Self::Primary => "primary",
        }
    }
}

/// `numbers` are in order. A gap in them is shown as one.
pub fn listing(text: &str, lines: &LineIndex, numbers: &[u32], marks: &[Mark]) -> Markup {
    let shown: Vec<_> =
        numbers.iter().filter_map(|&number| Some((number, lines.line(number)?))).collect();
    let indentation = |span: Span| span.of(text).find(|c| c != ' ' && c != '\t');
    let margin = shown.iter().filter_map(|&(_, span)| indentation(span)).min().unwrap_or(0) as u32;
    let mut by_line = vec![Vec::new(); shown.len()];
    for mark in marks {
        let first = shown.partition_point(|line| line.1.end < mark.span.start);
        let touched = (first..shown.len()).take_while(|&at| shown[at].1.start <= mark.span.end);
        touched.for_each(|at| by_line[at].push(mark));
    }
    html! {
        div.listing tabindex="0" role="group" aria-label="Source" {
            @for (index, &(number, whole)) in shown.iter().enumerate() {
                @let span = Span::new(whole.end.min(whole.start + margin), whole.end);
                @if index > 0 && shown[index - 1].0 + 1 < number {
                    div.line { span.number { "⋮" } }
                }
                div.line { span.number { (number) } code { (clipped(text, span, &by_line[index])) } }
                @for mark in by_line[index].iter().filter(|mark| whole.start <= mark.span.start) {
                    @if let Some(label) = mark.label {
                        @let before = Span::new(span.start, mark.span.start.max(span.start)).of(text);
                        @let indent = printable_code(&before.chars().take(40).collect::<String>()).chars().count().min(40);
                        div.line.label.(mark.role.class()) {
                            span.number {}
                            span { (" ".repeat(indent)) "↑ " (phrase(label)) }
                        }
                    }
                }
            }
        }
    }
}

/// A line, or of a very long one the parts around its marks.
fn clipped(text: &str, line: Span, marks: &[&Mark]) -> Markup {
    let places = marks.iter().map(|mark| mark.span).chain([Span::new(line.start, line.start)]);
    let mut parts: Vec<_> = places.map(|place| clip(text, line, place)).collect();
    parts.sort_unstable();
    parts.dedup_by(|next, last| {
        let meets = next.start <= last.end;
        *last = if meets { last.cover(*next) } else { *last };
        meets
    });
    html! {
        @for part in parts {
            (marked(text, part, marks))
            @if part.end < line.end { " … " }
        }
    }
}

fn marked(text: &str, line: Span, marks: &[&Mark]) -> Markup {
    let near = marks.iter().filter(|mark| mark.span.overlaps(line));
    let edges =
        near.flat_map(|mark| [(mark.span.start, mark.role, 1), (mark.span.end, mark.role, -1)]);
    let mut edges: Vec<_> = edges.collect();
    edges.push((line.end, Role::Closure, 0));
    edges.sort_unstable();
    let (mut open, mut start, mut pieces) = (BTreeMap::new(), line.start, Vec::new());
    for (at, role, change) in edges {
        let end = at.clamp(line.start, line.end);
        let shown = open.iter().rfind(|(_, count)| **count > 0).map(|(role, _)| *role);
        pieces.extend((start < end).then_some((Span::new(start, end), shown)));
        *open.entry(role).or_insert(0) += change;
        start = end;
    }
    html! {
        @for (piece, role) in pieces {
            @let code = printable_code(piece.of(text));
            @match role {
                Some(role) => mark.(role.class()) { (code) },
                None => (code),
            }
        }
    }
}

impl Mark<'_> {
    /// The places of a finding.
    pub fn of_finding(finding: &caplint_rules::Finding) -> impl Iterator<Item = Mark<'_>> {
        let related = finding.related.iter().map(|label| (label, Role::Related));
        let labels = [(&finding.primary, Role::Primary)].into_iter().chain(related);
        labels.map(|(label, role)| Mark { span: label.span, role, label: Some(&label.text) })
    }
}
