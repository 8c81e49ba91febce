//! The JSON report. Fields may be added; none is renamed or removed.

use std::io::{self, Write};

use caplint_workspace::{Diagnostic, Level, paths};
use serde::Serialize;

use super::{File, Notice, Region, Report, write_json};

#[derive(Serialize)]
struct Document<'a> {
    findings: Vec<Finding<'a>>,
    unused_suppressions: Vec<Notice<'a>>,
    summary: Summary<'a>,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    name: &'a str,
    severity: &'a str,
    confidence: &'a str,
    exemption: Option<&'a str>,
    path: &'a str,
    #[serde(flatten)]
    region: Region,
    member: &'a str,
    variable: Option<&'a str>,
    message: &'a str,
    label: &'a str,
    related: Vec<Text<'a>>,
    notes: &'a [String],
    help: &'a str,
    fix: Option<Fix<'a>>,
}

/// A label, or the replacement for a region.
#[derive(Serialize)]
struct Text<'a> {
    #[serde(flatten)]
    region: Region,
    text: &'a str,
}

#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    applicability: &'a str,
    risk: Option<&'a str>,
    edits: Vec<Text<'a>>,
}

#[derive(Serialize)]
struct Summary<'a> {
    files: usize,
    generated: usize,
    excluded: usize,
    suppressed: usize,
    baselined: usize,
    unsafe_fixes: usize,
    unparsed: usize,
    unparsed_members: Vec<Notice<'a>>,
    problems: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Problem<'a> {
    level: &'a str,
    path: String,
    line: Option<u32>,
    message: &'a str,
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let run = report.run;
    let unparsed_members: Vec<_> = report.unparsed().collect();
    let problems = run.problems.iter().map(|problem| Problem {
        level: if problem.level == Level::Error { "error" } else { "warning" },
        path: paths::relative(&problem.path, &report.base),
        line: problem.line,
        message: &problem.message,
    });
    let document = Document {
        findings: report
            .diagnostics()
            .map(|(file, diagnostic)| finding(file, diagnostic))
            .collect(),
        unused_suppressions: report.unused_suppressions().collect(),
        summary: Summary {
            files: run.files.len(),
            generated: run.generated,
            excluded: run.excluded,
            suppressed: report.suppressed(),
            baselined: run.baselined,
            unsafe_fixes: report.unsafe_fixes(),
            unparsed: unparsed_members.len(),
            unparsed_members,
            problems: problems.collect(),
        },
    };
    write_json(out, &document)
}

fn finding<'a>(file: &'a File, Diagnostic { finding, severity }: &'a Diagnostic) -> Finding<'a> {
    let text = |span, text: &'a String| Text { region: file.region(span), text };
    Finding {
        rule: finding.rule.id(),
        name: finding.rule.name(),
        severity: severity.name(),
        confidence: finding.confidence.name(),
        exemption: finding.exemption.map(|exemption| exemption.name),
        path: &file.path,
        region: file.region(finding.primary.span),
        member: &finding.member,
        variable: finding.variable.as_deref(),
        message: &finding.message,
        label: &finding.primary.text,
        related: finding.related.iter().map(|label| text(label.span, &label.text)).collect(),
        notes: &finding.notes,
        help: &finding.help,
        fix: finding.fix.as_ref().map(|fix| Fix {
            title: &fix.title,
            applicability: fix.applicability(),
            risk: fix.risk.as_deref(),
            edits: fix.edits.iter().map(|edit| text(edit.span, &edit.text)).collect(),
        }),
    }
}
