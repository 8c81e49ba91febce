//! Groups the findings of a file by their cause, so that the terminal tells each cause once.

use std::collections::HashMap;

use caplint_rules::{Finding, Rule};
use caplint_syntax::Span;
use caplint_workspace::{Diagnostic, Severity};

/// Findings of one rule, variable and cause, in the order of the source. There is at least one.
pub(super) struct Block<'a> {
    pub severity: Severity,
    pub findings: Vec<&'a Finding>,
}

/// In the order of their first findings.
pub(super) fn of(diagnostics: &[Diagnostic]) -> Vec<Block<'_>> {
    let (mut blocks, mut by_cause) = (Vec::<Block>::new(), HashMap::new());
    for &Diagnostic { ref finding, severity } in diagnostics {
        let key = (finding.variable.as_ref().zip(cause(finding)))
            .map(|cause| (cause, finding.rule, &finding.message, severity.name()));
        match key.map(|key| *by_cause.entry(key).or_insert(blocks.len())) {
            Some(index) if index < blocks.len() => blocks[index].findings.push(finding),
            _ => blocks.push(Block { severity, findings: vec![finding] }),
        }
    }
    blocks
}

/// The write or the disposal. Racing closures each have their own write, and share the call that starts them.
fn cause(finding: &Finding) -> Option<Span> {
    let index = usize::from(finding.rule == Rule::RacyCapture);
    finding.related.get(index).map(|label| label.span)
}
