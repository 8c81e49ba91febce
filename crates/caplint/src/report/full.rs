//! Findings with their source, in the style of rustc.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Patch, Renderer, Snippet};
use caplint_flow::Confidence;
use caplint_rules::{Edit, Finding};
use caplint_workspace::Severity;

use super::excerpt::Excerpt;
use super::{File, Region, Report};
use crate::terminal::{self, printable};

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let renderer = if terminal::colour() { Renderer::styled() } else { Renderer::plain() };
    for (file, diagnostic) in report.diagnostics() {
        let mut groups = story(file, &diagnostic.finding, diagnostic.severity);
        groups.extend(repair(file, &diagnostic.finding));
        writeln!(out, "{}\n", renderer.render(&groups))?;
    }
    Ok(())
}

fn story<'a>(file: &'a File, finding: &'a Finding, severity: Severity) -> Vec<Group<'a>> {
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Suggestion | Severity::Silent => Level::INFO,
    };
    let related = finding.related.iter().map(|label| (AnnotationKind::Context, label));
    let labels: Vec<_> =
        [(AnnotationKind::Primary, &finding.primary)].into_iter().chain(related).collect();
    let mut excerpts = Excerpt::around(file, labels.iter().map(|(_, label)| label.span));
    excerpts.sort_by_key(|excerpt| !excerpt.span.contains(finding.primary.span));
    let title = level.clone().primary_title(printable(&finding.message)).id(finding.rule.id());
    let (mut groups, mut group) = (Vec::new(), Group::with_title(title));
    for excerpt in &excerpts {
        // The renderer would count the column from where the line is clipped.
        let first = labels.iter().find(|(_, label)| excerpt.span.contains(label.span));
        if let Some((_, label)) = first.filter(|_| excerpt.is_clipped) {
            let Region { line, column, .. } = file.region(label.span);
            let origin = Origin::path(printable(&file.path)).line(line as usize);
            groups.push(group.element(origin.char_column(column as usize)));
            group = Group::with_level(level.clone());
        }
        group = group.element(snippet(excerpt).annotations(labels.iter().filter_map(
            |(kind, label)| {
                Some(kind.span(excerpt.range(label.span)?).label(printable(&label.text)))
            },
        )));
    }
    let doubt = (finding.confidence != Confidence::Certain)
        .then(|| format!("confidence: {}", finding.confidence.name()));
    // A fix shows the same advice as code.
    let help = Some(&finding.help).filter(|help| finding.fix.is_none() && !help.is_empty());
    let last = group
        .elements(finding.notes.iter().map(|note| Level::NOTE.message(printable(note))))
        .elements(doubt.map(|doubt| Level::NOTE.message(doubt)))
        .elements(help.map(|help| Level::HELP.message(printable(help))));
    groups.push(last);
    groups
}

fn repair<'a>(file: &'a File, finding: &'a Finding) -> Option<Group<'a>> {
    let fix = finding.fix.as_ref()?;
    let excerpts = Excerpt::around(file, fix.edits.iter().map(|edit| edit.span));
    let snippets = excerpts.iter().map(|excerpt| {
        let patch =
            |edit: &Edit| Some(Patch::new(excerpt.range(edit.span)?, displayable(&edit.text)));
        snippet(excerpt).patches(fix.edits.iter().filter_map(patch))
    });
    let risk = fix.risk.as_ref().map(|risk| Level::NOTE.message(printable(risk)));
    let heading = printable(&fix.heading()).into_owned();
    Some(Level::HELP.secondary_title(heading).elements(snippets).elements(risk))
}

fn snippet<'a, T: Clone>(excerpt: &Excerpt<'a>) -> Snippet<'a, T> {
    Snippet::source(displayable(excerpt.text()))
        .line_start(excerpt.first_line as usize)
        .path((!excerpt.is_clipped).then(|| printable(&excerpt.file.path)))
}

/// The renderer knows no lone CR, and replaces the C0 controls but not the C1 controls. No offset may move.
fn displayable(source: &str) -> String {
    let replace = |(at, c): (usize, char)| match c {
        '\r' if !source[at..].starts_with("\r\n") => '\n',
        '\u{80}'..='\u{9f}' => '¿',
        _ => c,
    };
    source.char_indices().map(replace).collect()
}
