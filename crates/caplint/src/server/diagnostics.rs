//! Findings as the protocol's diagnostics.

use caplint_workspace::Severity;
use lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Message,
};

use super::document::{Document, Places};

pub(super) fn of(document: &Document) -> Vec<Diagnostic> {
    let Some(checked) = &document.checked else { return Vec::new() };
    let places = document.places();
    checked.diagnostics.iter().map(|diagnostic| finding(document, &places, diagnostic)).collect()
}

pub(super) fn finding(
    document: &Document,
    places: &Places,
    diagnostic: &caplint_workspace::Diagnostic,
) -> Diagnostic {
    let finding = &diagnostic.finding;
    let related = finding.related.iter().map(|label| DiagnosticRelatedInformation {
        location: Location { uri: document.uri.clone(), range: places.range(label.span) },
        message: label.text.clone(),
    });
    let severity = match diagnostic.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Suggestion => DiagnosticSeverity::Information,
        Severity::Silent => DiagnosticSeverity::Hint,
    };
    Diagnostic {
        code: Some(Code::String(finding.rule.id().to_owned())),
        related_information: Some(related.collect()),
        range: places.range(finding.primary.span),
        severity: Some(severity),
        source: Some("caplint".to_owned()),
        message: Message::String(finding.message.clone()),
        code_description: None,
        tags: None,
        data: None,
    }
}
