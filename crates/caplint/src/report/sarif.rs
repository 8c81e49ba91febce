//! SARIF 2.1.0.

use std::io::{self, Write};
use std::path::Path;

use caplint_rules::{Fix, Rule};
use caplint_workspace::{Diagnostic, Level, Severity, category, paths};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use url::Url;

use super::{File, Region, Report, fingerprint, write_json};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const BASE: &str = "SRCROOT";

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let results = report.diagnostics().zip(fingerprint::of(report));
    let mut run = json!({
        "tool": { "driver": {
            "name": "caplint",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": Rule::ALL.iter().map(|&known| rule(known)).collect::<Value>(),
        } },
        "invocations": [invocation(report)],
        "columnKind": "utf16CodeUnits",
        "newlineSequences": ["\r\n", "\n", "\r"],
    });
    run["results"] = results
        .map(|((file, diagnostic), fingerprint)| result(file, diagnostic, &fingerprint))
        .collect();
    if let Ok(base) = Url::from_directory_path(&report.base) {
        run["originalUriBaseIds"] = json!({ BASE: { "uri": base.as_str() } });
    }
    let mut log = json!({ "$schema": SCHEMA, "version": "2.1.0" });
    log["runs"] = Value::Array(vec![run]);
    write_json(out, &log)
}

fn rule(rule: Rule) -> Value {
    json!({
        "id": rule.id(),
        "name": rule.name(),
        "shortDescription": { "text": rule.summary() },
        "fullDescription": { "text": rule.summary() },
        "help": { "text": rule.page(), "markdown": rule.page() },
        "defaultConfiguration": { "enabled": rule.on_by_default(), "level": "warning" },
        "properties": { "tags": [category(rule).to_lowercase()] },
    })
}

fn invocation(report: &Report) -> Value {
    let problems = report.run.problems.iter().map(|problem| {
        json!({
            "level": if problem.level == Level::Error { "error" } else { "warning" },
            "message": message(&problem.describe(&report.base)),
            "locations": [{
                "physicalLocation": { "artifactLocation": artifact(&paths::relative(&problem.path, &report.base)) },
            }],
        })
    });
    let notices = report.unused_suppressions().map(|notice| {
        json!({ "level": "note", "message": message(&notice.message), "locations": [location(notice.path, notice.region)] })
    });
    json!({
        "executionSuccessful": !report.run.failed(),
        "toolExecutionNotifications": problems.chain(notices).collect::<Value>(),
    })
}

fn result(file: &File, Diagnostic { finding, severity }: &Diagnostic, fingerprint: &str) -> Value {
    let mut place = location(&file.path, file.region(finding.primary.span));
    place["message"] = message(&finding.primary.text);
    place["logicalLocations"] = json!([{ "fullyQualifiedName": finding.member, "kind": "member" }]);
    let related = finding.related.iter().zip(1..).map(|(label, id)| {
        let mut place = location(&file.path, file.region(label.span));
        place["id"] = json!(id);
        place["message"] = message(&label.text);
        place
    });
    json!({
        "ruleId": finding.rule.id(),
        "ruleIndex": Rule::ALL.iter().position(|&rule| rule == finding.rule),
        "level": match severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Suggestion | Severity::Silent => "note",
        },
        "message": message(&finding.message),
        "locations": [place],
        "relatedLocations": related.collect::<Value>(),
        "fixes": finding.fix.iter().map(|repair| fix(file, repair)).collect::<Value>(),
        "partialFingerprints": { "caplint/v1": fingerprint },
        "properties": { "confidence": finding.confidence.name() },
    })
}

fn fix(file: &File, fix: &Fix) -> Value {
    let replacements = fix
        .edits
        .iter()
        .map(|edit| json!({ "deletedRegion": region(file.region(edit.span)), "insertedContent": { "text": edit.text } }));
    json!({
        "description": message(&fix.heading()),
        "properties": { "applicability": fix.applicability(), "risk": fix.risk },
        "artifactChanges": [{ "artifactLocation": artifact(&file.path), "replacements": replacements.collect::<Value>() }],
    })
}

/// A message may quote code, and SARIF reads `[a](b)` as a link and `{0}` as a placeholder.
fn message(text: &str) -> Value {
    let text = if text.contains("](") {
        text.replace('[', "\\[").replace(']', "\\]")
    } else {
        text.to_owned()
    };
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn location(path: &str, place: Region) -> Value {
    json!({ "physicalLocation": { "artifactLocation": artifact(path), "region": region(place) } })
}

fn artifact(path: &str) -> Value {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    match Url::from_file_path(Path::new(path)) {
        Ok(absolute) => json!({ "uri": absolute.as_str() }),
        Err(()) => {
            json!({ "uri": utf8_percent_encode(path, RESERVED).to_string(), "uriBaseId": BASE })
        }
    }
}

fn region(Region { line, column, end_line, end_column }: Region) -> Value {
    json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column })
}
