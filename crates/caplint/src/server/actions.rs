//! Quick fixes: a finding's repair, its suppression, and all safe repairs of the file at once.

use caplint_rules::{Fix, merge_fixes};
use caplint_workspace::suppression_for;
use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, TextEdit, WorkspaceEdit};

use super::diagnostics;
use super::document::Document;

pub(super) const FIX_ALL: &str = "source.fixAll.caplint";

/// Each suppression costs a pass over the file, and nobody picks from a longer list.
const FINDINGS_OFFERED: usize = 20;

pub(super) fn offer(document: &Document, params: &CodeActionParams) -> Vec<CodeAction> {
    let Some(checked) = &document.checked else { return Vec::new() };
    let places = document.places();
    let wanted = |kind: &str| {
        let covers = |asked: &CodeActionKind| {
            format!("{kind}.").starts_with(&format!("{}.", String::from(asked.clone())))
        };
        params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let action = |kind: &'static str, fix: &Fix| {
        let edits = fix
            .edits
            .iter()
            .map(|edit| TextEdit { range: places.range(edit.span), new_text: edit.text.clone() });
        let changes = Some([(document.uri.clone(), edits.collect())].into());
        let heading = fix.heading();
        let mut letters = heading.chars();
        CodeAction {
            title: letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect(),
            kind: Some(CodeActionKind::Custom(kind.into())),
            edit: Some(WorkspaceEdit { changes, ..WorkspaceEdit::default() }),
            ..CodeAction::default()
        }
    };

    let mut actions = Vec::new();
    // A variable is a small target, so any place on its line will do.
    let lines = params.range.start.line..=params.range.end.line;
    let here = checked
        .diagnostics
        .iter()
        .filter(|found| lines.contains(&places.range(found.finding.primary.span).start.line));
    for found in here.filter(|_| wanted("quickfix")).take(FINDINGS_OFFERED) {
        let suppression = suppression_for(&checked.source, &found.finding);
        for (fix, is_repair) in [(&found.finding.fix, true), (&suppression, false)] {
            let Some(fix) = fix else { continue };
            let diagnostics = Some(vec![diagnostics::finding(document, &places, found)]);
            let new = CodeAction {
                diagnostics,
                is_preferred: Some(is_repair && fix.is_safe()),
                ..action("quickfix", fix)
            };
            if !actions.iter().any(|known: &CodeAction| known.edit == new.edit) {
                actions.push(new);
            }
        }
    }
    let fixes = checked.diagnostics.iter().filter_map(|found| found.finding.fix.as_ref());
    let (edits, _) = merge_fixes(fixes.filter(|fix| fix.is_safe()));
    let edits: Vec<_> = edits.into_iter().cloned().collect();
    if !edits.is_empty() && wanted(FIX_ALL) {
        let title = "Fix all of caplint's findings that have a safe repair".to_owned();
        actions.push(action(FIX_ALL, &Fix { title, edits, risk: None }));
    }
    actions
}
