//! Findings with their source, in the style of rustc. One cause is one block, of bounded length.

use std::borrow::Cow;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Patch, Renderer, Snippet};
use caplint_flow::Confidence;
use caplint_rules::{Edit, Finding, Fix, merge_fixes};
use caplint_syntax::Span;
use caplint_workspace::Severity;

use super::blocks::{self, Block};
use super::excerpt::Excerpt;
use super::{File, Region, Report, count};
use crate::terminal::{self, printable};

/// A block marks this many closures, and counts the others.
const MAX_MARKED: usize = 20;
/// Of this many, it also shows what keeps them alive.
const MAX_TOLD: usize = 3;
/// The most edits that are shown of one repair.
const MAX_EDITS: usize = 2 * MAX_MARKED;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let renderer = if terminal::colour() { Renderer::styled() } else { Renderer::plain() };
    for file in &report.files {
        for block in blocks::of(&file.checked.diagnostics) {
            let mut groups = story(file, &block);
            groups.extend(repairs(file, &block));
            writeln!(out, "{}\n", renderer.render(&groups))?;
        }
    }
    Ok(())
}

fn story<'a>(file: &'a File, block: &Block<'a>) -> Vec<Group<'a>> {
    let level = match block.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Suggestion | Severity::Silent => Level::INFO.with_name(block.severity.name()),
    };
    let (finding, marked) = (block.findings[0], marked(block));
    let is_mixed = marked.iter().any(|other| other.confidence != finding.confidence);
    let labels = labels(marked, is_mixed);
    let mut excerpts = Excerpt::around(file, labels.iter().map(|&(_, span, _)| span));
    excerpts.sort_by_key(|excerpt| !excerpt.span.contains(finding.primary.span));
    let title = level.clone().primary_title(printable(&finding.message)).id(finding.rule.id());
    let (mut groups, mut group) = (Vec::new(), Group::with_title(title));
    for excerpt in &excerpts {
        // The renderer would count the column from where the line is clipped.
        let first = labels.iter().find(|&&(_, span, _)| excerpt.span.contains(span));
        if let Some(&(_, span, _)) = first.filter(|_| excerpt.is_clipped) {
            let Region { line, column, .. } = file.region(span);
            let origin = Origin::path(printable(&file.path)).line(line as usize);
            groups.push(group.element(origin.char_column(column as usize)));
            group = Group::with_level(level.clone());
        }
        group = group.element(snippet(excerpt).annotations(labels.iter().filter_map(
            |(kind, span, text)| Some(kind.span(excerpt.range(*span)?).label(text.clone())),
        )));
    }
    let notes = distinct(marked.iter().flat_map(|finding| &finding.notes));
    let doubt = (finding.confidence != Confidence::Certain && !is_mixed)
        .then(|| format!("confidence: {}", finding.confidence.name()));
    // A fix shows the same advice as code.
    let unfixed = marked.iter().filter(|finding| finding.fix.is_none() && !finding.help.is_empty());
    let helps = distinct(unfixed.map(|finding| &finding.help));
    let last = group
        .elements(extent(file, block).map(|extent| Level::NOTE.message(extent)))
        .elements(notes.into_iter().map(|note| Level::NOTE.message(printable(note))))
        .elements(doubt.map(|doubt| Level::NOTE.message(doubt)))
        .elements(helps.into_iter().map(|help| Level::HELP.message(printable(help))));
    groups.push(last);
    groups
}

fn marked<'b, 'a>(block: &'b Block<'a>) -> &'b [&'a Finding] {
    &block.findings[..block.findings.len().min(MAX_MARKED)]
}

fn labels<'a>(
    marked: &[&'a Finding],
    with_confidence: bool,
) -> Vec<(AnnotationKind, Span, Cow<'a, str>)> {
    let primary = marked.iter().map(|finding| {
        let mut text = printable(&finding.primary.text);
        if with_confidence {
            text = format!("{text} ({})", finding.confidence.name()).into();
        }
        (AnnotationKind::Primary, finding.primary.span, text)
    });
    let related = distinct(marked.iter().take(MAX_TOLD).flat_map(|finding| &finding.related));
    let related = related.into_iter();
    let related = related.map(|own| (AnnotationKind::Context, own.span, printable(&own.text)));
    primary.chain(related).collect()
}

/// How many findings a block stands for, if there are several.
fn extent(file: &File, block: &Block) -> Option<String> {
    let total = Some(block.findings.len()).filter(|&total| total > 1)?;
    let line = |index: usize| file.region(block.findings[index].primary.span).line;
    let rest = (total > MAX_MARKED).then(|| {
        format!(
            "; the first {MAX_MARKED} are marked, the last is on line {}, and `--format concise` lists all",
            line(total - 1)
        )
    });
    Some(format!("{total} closures have this one cause{}", rest.unwrap_or_default()))
}

/// Repairs that read alike are shown as one.
fn repairs<'a>(file: &'a File, block: &Block<'a>) -> Vec<Group<'a>> {
    let fixes = || marked(block).iter().filter_map(|finding| finding.fix.as_ref());
    let wording = |fix: &'a Fix| (fix.heading(), fix.risk.as_deref());
    let wordings = distinct(fixes().map(wording));
    let others = wordings.len().saturating_sub(MAX_TOLD);
    let repair = |own: (String, Option<&'a str>)| {
        let (edits, _) = merge_fixes(fixes().filter(|&fix| wording(fix) == own));
        let (shown, rest) = edits.split_at(edits.len().min(MAX_EDITS));
        let excerpts = Excerpt::around(file, shown.iter().map(|edit| edit.span));
        let snippets = excerpts.iter().map(|excerpt| {
            let patch =
                |edit: &Edit| Some(Patch::new(excerpt.range(edit.span)?, displayable(&edit.text)));
            snippet(excerpt).patches(shown.iter().copied().filter_map(patch))
        });
        let rest = (!rest.is_empty()).then(|| format!("and {}", count(rest.len(), "more edit")));
        (Level::HELP.secondary_title(printable(&own.0).into_owned()))
            .elements(snippets)
            .elements(rest.map(|rest| Level::NOTE.message(rest)))
            .elements(own.1.map(|risk| Level::NOTE.message(printable(risk))))
    };
    let others = (others > 0).then(|| {
        Group::with_title(Level::HELP.secondary_title("`--diff` shows the other repairs"))
    });
    wordings.into_iter().take(MAX_TOLD).map(repair).chain(others).collect()
}

/// Without repeats, in their order. The lists of one block are short.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut all = Vec::new();
    for item in items {
        if !all.contains(&item) {
            all.push(item);
        }
    }
    all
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
