//! Which rules apply to a file and how loudly, from the command line and the settings files around it.

mod analyzer_config;
mod build;
mod config;
mod encoding;
mod rule_names;
mod section;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use caplint_rules::{Options, Rule};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::analyzer_config::{AnalyzerConfig, Key, Value, Values};
use self::build::BuildSettings;
pub use self::build::BuildValues;
pub(crate) use self::config::Config;
pub(crate) use self::rule_names::by_id;
pub use self::rule_names::{category, parse_rule};
use crate::folders::Surroundings;
use crate::{Problem, generated};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Shown only in an editor.
    Silent,
    /// Reported, but fails no run.
    Suggestion,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Silent => "silent",
            Self::Suggestion => "suggestion",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// What the user asked for in this run. It goes before `caplint.toml`.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// When not empty, no other rule runs.
    pub select: Vec<Rule>,
    pub ignore: Vec<Rule>,
    pub warnings_as_errors: Vec<Rule>,
    pub pedantic: bool,
    /// Also lists the hazards that an exemption makes silent.
    pub exempt: bool,
    pub legacy_foreach: bool,
    pub no_skim: bool,
    /// Assemblies, or folders of them, that come before those that the projects name.
    pub references: Vec<PathBuf>,
    /// What a running build says, which stands in for all project files.
    pub build: Option<BuildValues>,
    /// Disregards marks in the source, `NoWarn`, and the severities `none` and `silent`.
    pub ignore_suppressions: bool,
    pub unused_suppressions: bool,
    /// Runs the rules whose severity is `silent` too, as an editor does.
    pub include_silent: bool,
    /// A repair also makes the fixes that may change what the author meant.
    pub unsafe_fixes: bool,
    /// The number of worker threads; 0 is one for each core.
    pub threads: usize,
}

/// The severity of a rule's findings, and of those whose effect is only cosmetic.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Severities {
    pub usual: Severity,
    pub cosmetic: Severity,
}

#[derive(PartialEq)]
pub(crate) struct FileSettings {
    pub config: Arc<Config>,
    /// The rules that run. Empty for an excluded file.
    pub rules: BTreeMap<Rule, Severities>,
    /// `None` leaves it to the file's header.
    pub generated: Option<bool>,
}

impl FileSettings {
    pub fn options(&self, overrides: &Overrides) -> Options {
        Options {
            rules: self.rules.keys().copied().collect(),
            pedantic: overrides.pedantic || self.config.pedantic,
            legacy_foreach: overrides.legacy_foreach || self.config.legacy_foreach,
            exempt: overrides.exempt,
            explain: false,
            skim: !overrides.no_skim,
            table: self.config.summaries.clone(),
        }
    }

    /// Files with equal keys have equal [`options`](Self::options).
    pub fn options_key(&self) -> (*const Config, Vec<Rule>) {
        (Arc::as_ptr(&self.config), self.rules.keys().copied().collect())
    }
}

/// The settings files that have been read.
#[derive(Default)]
pub(crate) struct Settings {
    default_config: Arc<Config>,
    configs: FxHashMap<Arc<Path>, Result<Arc<Config>, Problem>>,
    analyzer_configs: FxHashMap<Arc<Path>, Arc<AnalyzerConfig>>,
    builds: FxHashMap<Option<Arc<Path>>, Arc<BuildSettings>>,
}

impl Settings {
    /// Fails when `caplint.toml` is not valid. Trouble with the files that belong to .NET goes to `warnings`.
    pub fn of(
        &mut self,
        file: &Path,
        around: &Surroundings,
        overrides: &Overrides,
        warnings: &mut Vec<Problem>,
    ) -> Result<FileSettings, Problem> {
        let config = match &around.config {
            Some(path) => self
                .configs
                .entry(path.clone())
                .or_insert_with(|| Config::read(path).map(Arc::new))
                .clone()?,
            None => self.default_config.clone(),
        };
        let build = self.build(around, overrides, warnings);
        let values = self.values(file, around, &build, |key| key != Key::Charset, warnings);

        let excluded = config.excludes(file);
        let severity = |rule| severity(rule, overrides, &config, &values, &build.no_warn);
        let rules = Rule::ALL
            .iter()
            .filter(|_| !excluded)
            .filter_map(|&rule| Some((rule, severity(rule)?)))
            .collect();
        let generated = match values.get(&Key::Generated) {
            Some(&Value::Flag(generated)) => Some(generated),
            _ => generated::by_name(file).then_some(true),
        };
        Ok(FileSettings { config, rules, generated })
    }

    fn values(
        &mut self,
        file: &Path,
        around: &Surroundings,
        build: &BuildSettings,
        wanted: fn(Key) -> bool,
        warnings: &mut Vec<Problem>,
    ) -> Values {
        let mut read = |path: &Arc<Path>| {
            let entry = self.analyzer_configs.entry(path.clone());
            entry.or_insert_with(|| Arc::new(AnalyzerConfig::read(path, warnings))).clone()
        };
        let global: Vec<_> =
            around.global_configs.iter().chain(&build.global_configs).map(&mut read).collect();
        let local: Vec<_> = around.editor_configs.iter().map(&mut read).collect();
        analyzer_config::values(file, &global, &local, wanted)
    }

    fn build(
        &mut self,
        around: &Surroundings,
        overrides: &Overrides,
        warnings: &mut Vec<Problem>,
    ) -> Arc<BuildSettings> {
        let project = around.project.clone().filter(|_| overrides.build.is_none());
        let read = || BuildSettings::of(around, overrides, warnings);
        self.builds.entry(project).or_insert_with(read).clone()
    }

    /// Reads on all threads the projects that [`of`](Self::of) would read one by one.
    pub fn read_projects(
        &mut self,
        mut places: Vec<Arc<Surroundings>>,
        overrides: &Overrides,
    ) -> Vec<Problem> {
        let mut seen: FxHashSet<_> = self.builds.keys().cloned().collect();
        places.retain(|around| overrides.build.is_none() && seen.insert(around.project.clone()));
        let read = |around: &Arc<Surroundings>| {
            let mut warnings = Vec::new();
            (
                (around.project.clone(), BuildSettings::of(around, overrides, &mut warnings)),
                warnings,
            )
        };
        let (builds, warnings): (Vec<_>, Vec<_>) = places.par_iter().map(read).unzip();
        self.builds.extend(builds);
        warnings.concat()
    }
}

/// `None` when the rule does not run. The order is the compiler's: `NoWarn`, the rule's own key, its category's key,
/// the key for all rules. As there, only the rule's own key can turn on a rule that is off by default.
fn severity(
    rule: Rule,
    overrides: &Overrides,
    config: &Config,
    values: &Values,
    no_warn: &BTreeSet<Rule>,
) -> Option<Severities> {
    let own = values.get(&Key::Rule(rule));
    let selected = if overrides.select.is_empty() {
        config.selects(rule).unwrap_or(rule.on_by_default() || matches!(own, Some(Value::On(_))))
    } else {
        overrides.select.contains(&rule)
    };
    if !selected || overrides.ignore.contains(&rule) {
        return None;
    }
    let bulk = values
        .get(&Key::Category(category(rule)))
        .or(values.get(&Key::All))
        .filter(|_| rule.on_by_default());
    let warning = if overrides.warnings_as_errors.contains(&rule) {
        Severity::Error
    } else {
        Severity::Warning
    };
    let unset = Severities { usual: warning, cosmetic: Severity::Suggestion };
    let set = match if no_warn.contains(&rule) { Some(&Value::Off) } else { own.or(bulk) } {
        Some(Value::Off | Value::On(Severity::Silent)) if overrides.ignore_suppressions => {
            return Some(unset);
        }
        Some(Value::Off) => return None,
        Some(Value::On(Severity::Silent)) if !overrides.include_silent => return None,
        Some(Value::On(Severity::Warning)) => warning,
        Some(&Value::On(severity)) => severity,
        _ => return Some(unset),
    };
    Some(Severities { usual: set, cosmetic: set })
}
