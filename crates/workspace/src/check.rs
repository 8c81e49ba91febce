//! Checks files: each within its project, under its settings, less what is suppressed.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use caplint_rules::{Checker, FileReport, Finding, Options, Rule, Skipped, Weight};
use caplint_syntax::SourceFile;
use rayon::prelude::*;

use crate::folders::Surroundings;
use crate::problem::confine;
use crate::settings::FileSettings;
use crate::suppress::Suppressions;
use crate::workspace::Context;
use crate::{Level, Overrides, Problem, Severity, UnusedSuppression, Workspace};

#[derive(Default)]
pub struct Run {
    /// Every file that was checked, sorted by path.
    pub files: Vec<CheckedFile>,
    pub problems: Vec<Problem>,
    /// How many files were left alone as generated code.
    pub generated: usize,
    /// How many files the settings exclude, or leave without a rule.
    pub excluded: usize,
    /// How many findings a baseline took out.
    pub baselined: usize,
}

impl Run {
    /// Whether something that was asked for could not be checked.
    pub fn failed(&self) -> bool {
        self.problems.iter().any(|problem| problem.level == Level::Error)
    }
}

pub struct CheckedFile {
    pub path: PathBuf,
    pub source: Arc<SourceFile>,
    /// The rules that ran.
    pub rules: Vec<Rule>,
    pub diagnostics: Vec<Diagnostic>,
    pub skipped: Vec<Skipped>,
    /// How many findings the marks in the file silenced.
    pub suppressed: usize,
    /// Filled only when [`Overrides::unused_suppressions`] is set.
    pub unused_suppressions: Vec<UnusedSuppression>,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub finding: Finding,
    pub severity: Severity,
}

/// Hears of the work as it is found and done, from any thread. `()` ignores it.
pub trait Progress: Sync {
    fn expect(&self, _steps: usize) {}
    fn advance(&self) {}
}

impl Progress for () {}

struct Target<'a> {
    path: &'a Path,
    settings: FileSettings,
    surroundings: Arc<Surroundings>,
    source: Arc<SourceFile>,
}

/// The files of one project that are to be checked, by their options.
pub(crate) struct Groups<'a>(Vec<(Options, Vec<Target<'a>>)>);

impl Groups<'_> {
    pub fn need_project(&self) -> bool {
        self.0.iter().any(|(options, targets)| {
            targets.iter().any(|target| options.needs_project(&target.source))
        })
    }
}

impl Workspace {
    /// Checks files from [`find`](Self::find) or [`set_text`](Self::set_text).
    pub fn check(&mut self, files: &[PathBuf], progress: &dyn Progress) -> Run {
        let mut run = Run::default();
        let mut by_root: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in files {
            by_root.entry(self.root_of(file)).or_default().push(file.clone());
        }
        for (root, files) in by_root {
            let groups = self.groups(&files, progress, &mut run);
            let root = root.as_deref().filter(|_| groups.need_project());
            let context = self.context(root, files.clone(), progress);
            self.check_in(&context, groups, progress, &mut run);
        }
        run.files.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        run.problems = self.take_problems();
        run
    }

    pub(crate) fn groups<'a>(
        &mut self,
        files: &'a [PathBuf],
        progress: &dyn Progress,
        run: &mut Run,
    ) -> Groups<'a> {
        let mut by_options: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for target in self.targets(files, progress, run) {
            by_options.entry(target.settings.options_key()).or_default().push(target);
        }
        let groups: Vec<_> = by_options
            .into_values()
            .map(|targets| (targets[0].settings.options(&self.overrides), targets))
            .collect();
        progress.expect(groups.iter().map(|(_, targets)| targets.len()).sum());
        Groups(groups)
    }

    pub(crate) fn check_in(
        &mut self,
        context: &Context,
        groups: Groups,
        progress: &dyn Progress,
        run: &mut Run,
    ) {
        for (options, targets) in groups.0 {
            let check_all = || -> Vec<_> {
                let checker = Checker::new(&context.project, &options);
                let check = |target: Target| {
                    let path = target.path;
                    let checked = confine(path, || {
                        finish(checker.check_file(context.id(path)), target, &self.overrides)
                    });
                    progress.advance();
                    checked
                };
                targets.into_par_iter().with_max_len(1).map(check).collect()
            };
            for checked in self.pool.install(check_all) {
                match checked {
                    Ok(file) => run.files.push(file),
                    Err(problem) => self.problems.push(problem),
                }
            }
        }
    }

    /// Reads the files that are to be checked, and counts those that are not.
    fn targets<'a>(
        &mut self,
        files: &'a [PathBuf],
        progress: &dyn Progress,
        run: &mut Run,
    ) -> Vec<Target<'a>> {
        let mut wanted = Vec::new();
        for path in files {
            match self.settings_of(path) {
                Ok(settings) if settings.rules.is_empty() => run.excluded += 1,
                Ok(settings) if settings.generated == Some(true) => run.generated += 1,
                Ok(settings) => wanted.push((path.as_path(), settings)),
                Err(problem) => self.problems.push(problem),
            }
        }
        self.load(wanted.iter().map(|&(path, _)| path), progress);
        let mut targets = Vec::new();
        for (path, settings) in wanted {
            match self.source(path) {
                Ok(_) if settings.generated.is_none() && self.has_generated_header(path) => {
                    run.generated += 1
                }
                Ok(source) => {
                    let surroundings = self.folders.around(path);
                    targets.push(Target { path, settings, surroundings, source })
                }
                Err(problem) => self.problems.push(problem),
            }
        }
        targets
    }
}

fn finish(mut report: FileReport, target: Target, overrides: &Overrides) -> CheckedFile {
    let Target { path, settings: FileSettings { rules, .. }, surroundings, source } = target;
    let found = report.findings.len();
    let mut unused_suppressions = Vec::new();
    if !overrides.ignore_suppressions && (found > 0 || overrides.unused_suppressions) {
        let suppressions = Suppressions::of(&source);
        if overrides.unused_suppressions {
            unused_suppressions = suppressions.unused(&report, &rules);
        }
        suppressions.silence(&mut report.findings);
    }
    let suppressed = found - report.findings.len();
    let is_left_out = LazyCell::new(|| surroundings.leaves_out(path));
    let with_severity = |finding: Finding| {
        let severities = rules.get(&finding.rule)?;
        let severity = match finding.weight {
            Weight::Warning if finding.rule == Rule::UncheckedCode && *is_left_out => {
                severities.cosmetic
            }
            Weight::Warning => severities.usual,
            Weight::Cosmetic => severities.cosmetic,
            Weight::Exempt => Severity::Suggestion,
        };
        Some(Diagnostic { severity, finding })
    };
    CheckedFile {
        path: path.to_owned(),
        source,
        diagnostics: report.findings.into_iter().filter_map(with_severity).collect(),
        rules: rules.into_keys().collect(),
        skipped: report.skipped,
        suppressed,
        unused_suppressions,
    }
}
