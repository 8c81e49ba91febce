//! Says what keeps `check` from reporting a finding that the rules have made.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use caplint_rules::{Finding, Rule};
use caplint_syntax::SourceFile;

use crate::suppress::Suppressions;
use crate::{Overrides, Problem, Workspace};

/// The settings and the marks of one file.
pub struct Hiding {
    source: Arc<SourceFile>,
    /// Why the file is not checked at all.
    skipped: Option<&'static str>,
    /// The rules that run, and those that would but for `NoWarn` or their severity.
    running: BTreeSet<Rule>,
    selected: BTreeSet<Rule>,
}

impl Hiding {
    pub(crate) fn of(workspace: &mut Workspace, path: &Path) -> Result<Self, Problem> {
        let settings = workspace.settings_of(path)?;
        let unsuppressed = Overrides { ignore_suppressions: true, ..workspace.overrides.clone() };
        let around = workspace.folders.around(path);
        let selected =
            workspace.settings.of(path, &around, &unsuppressed, &mut workspace.problems)?.rules;
        let skipped = if settings.config.excludes(path) {
            Some("`caplint.toml` excludes this file")
        } else {
            let is_generated =
                settings.generated.unwrap_or_else(|| workspace.has_generated_header(path));
            is_generated.then_some("this file is generated code, which is not checked")
        };
        Ok(Self {
            source: workspace.source(path)?,
            skipped,
            running: settings.rules.into_keys().collect(),
            selected: selected.into_keys().collect(),
        })
    }

    /// For each finding, a phrase that says what hides it, if anything does.
    pub fn reasons(&self, findings: &[Finding]) -> Vec<Option<&'static str>> {
        let silenced = Suppressions::of(&self.source).silenced(findings);
        let reason = |(finding, is_silenced): (&Finding, bool)| match &finding.rule {
            _ if self.skipped.is_some() => self.skipped,
            rule if !self.selected.contains(rule) => Some("`caplint.toml` turns the rule off"),
            rule if !self.running.contains(rule) => {
                Some("the rule is in `NoWarn`, or its severity is `none` or `silent`")
            }
            _ => is_silenced.then_some("a pragma, an attribute or a comment suppresses it"),
        };
        findings.iter().zip(silenced).map(reason).collect()
    }
}
