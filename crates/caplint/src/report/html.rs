//! One page of findings, by rule and file, with a filter.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use caplint_rules::{Edit, Fix, Rule, apply_edits};
use caplint_workspace::Diagnostic;
use maud::{Markup, PreEscaped, html};
use similar::{ChangeTag, TextDiff};

use super::excerpt::Excerpt;
use super::{File, Report, concise, count};
use crate::html::{Mark, listing, phrase, write_page};
use crate::terminal::{printable, printable_code};

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut by_rule: BTreeMap<Rule, Vec<(&File, &Diagnostic)>> = BTreeMap::new();
    for (file, diagnostic) in report.diagnostics() {
        by_rule.entry(diagnostic.finding.rule).or_default().push((file, diagnostic));
    }
    let notices = report.unused_suppressions().map(|notice| concise::notice(&notice));
    let remarks: Vec<_> = notices
        .chain(report.run.problems.iter().map(|problem| problem.describe(&report.base)))
        .collect();
    let body = html! {
        header { h1 { "caplint report" } @for line in report.summary() { p.faint { (phrase(&line)) } } }
        main {
            @if !by_rule.is_empty() {
                search {
                    label { "Filter " input #words type="search" placeholder="file, variable or code"; }
                    label {
                        "Rule "
                        select #rule {
                            option value="" { "All" }
                            @for (rule, findings) in &by_rule {
                                option value=(rule.id()) { (rule.id()) " " (rule.name()) " (" (findings.len()) ")" }
                            }
                        }
                    }
                    output #shown .faint {}
                }
            }
            @for (&rule, findings) in &by_rule { (group(rule, findings)) }
            @if !remarks.is_empty() {
                section { h2 { "Other remarks" } ul { @for remark in &remarks { li { (printable(remark)) } } } }
            }
        }
        @if !by_rule.is_empty() { script { (PreEscaped(include_str!("../html/filter.js"))) } }
    };
    write_page(out, "caplint report", &body)
}

fn group(rule: Rule, findings: &[(&File, &Diagnostic)]) -> Markup {
    html! {
        section #(rule.id()) {
            h2 { (rule.id()) " " (rule.name()) " " span.faint { (count(findings.len(), "finding")) } }
            p.faint { (rule.summary()) "." }
            @for of_file in findings.chunk_by(|a, b| a.0.path == b.0.path) {
                section {
                    h3 { (printable(&of_file[0].0.path)) }
                    @for (file, diagnostic) in of_file { (article(file, diagnostic)) }
                }
            }
        }
    }
}

fn article(file: &File, Diagnostic { finding, severity }: &Diagnostic) -> Markup {
    let marks: Vec<_> = Mark::of_finding(finding).collect();
    let around = |mark: &Mark| {
        let line = file.region(mark.span).line;
        line - 1..=line + 1
    };
    let numbers: Vec<_> =
        marks.iter().flat_map(around).collect::<BTreeSet<_>>().into_iter().collect();
    let at = file.region(finding.primary.span);
    html! {
        article data-rule=(finding.rule.id()) {
            h4 { (phrase(&finding.message)) }
            p.faint {
                (printable(&file.path)) ":" (at.line) ":" (at.column) " · " (printable(&finding.member)) " · "
                (finding.rule.id()) " · " (severity.name()) " · " (finding.confidence.name())
            }
            (listing(file.checked.source.text(), &file.lines, &numbers, &marks))
            @for note in &finding.notes { p { span.faint { "Note: " } (phrase(note)) } }
            @match &finding.fix {
                Some(fix) => {
                    p { span.faint { "Suggested edit: " } (phrase(&fix.heading())) }
                    (edit(file, fix))
                    @if let Some(risk) = &fix.risk { p { span.faint { "Risk: " } (phrase(risk)) } }
                }
                None => p { span.faint { "Help: " } (phrase(&finding.help)) },
            }
        }
    }
}

/// The lines that a fix changes.
fn edit(file: &File, fix: &Fix) -> Markup {
    html! {
        div.listing tabindex="0" role="group" aria-label="Suggested edit" {
            @for excerpt in Excerpt::around(file, fix.edits.iter().map(|edit| edit.span)) {
                (changes(&excerpt, fix))
            }
        }
    }
}

fn changes(excerpt: &Excerpt, fix: &Fix) -> Markup {
    let shift = |edit: &Edit| {
        Some(Edit { span: excerpt.range(edit.span)?.into(), text: edit.text.clone() })
    };
    let edits: Vec<_> = fix.edits.iter().filter_map(shift).collect();
    let after = apply_edits(excerpt.text(), &edits.iter().collect::<Vec<_>>());
    let diff = TextDiff::from_lines(excerpt.text(), &after);
    html! {
        @for change in diff.iter_all_changes() {
            @let code = printable_code(change.value().trim_end());
            @match change.tag() {
                ChangeTag::Delete => del.line { span.number { "−" } code { (code) } },
                ChangeTag::Insert => ins.line { span.number { "+" } code { (code) } },
                ChangeTag::Equal => {},
            }
        }
    }
}
