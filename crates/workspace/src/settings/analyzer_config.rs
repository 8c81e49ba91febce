//! `.editorconfig` and `.globalconfig`, in the compiler's dialect (`AnalyzerConfig.cs` in Roslyn): `:` may stand for
//! `=`, a comment may follow a value, keys before the first section count in a global file, and a line that makes no
//! sense is passed over.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use caplint_rules::Rule;
use encoding_rs::Encoding;

use super::Severity;
use super::encoding::of_charset;
use super::rule_names::{by_id, category};
use super::section::Section;
use crate::{Problem, paths, read};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Rule(Rule),
    Category(&'static str),
    All,
    Generated,
    Charset,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    On(Severity),
    Off,
    Default,
    Flag(bool),
    /// `None` for a name that is not known.
    Charset(Option<&'static Encoding>),
    /// Takes back what an earlier section said.
    Unset,
}

pub(super) type Values = BTreeMap<Key, Value>;

/// The values in force for a file, of the `wanted` keys. `local` is outermost first.
pub(super) fn values(
    file: &Path,
    global: &[Arc<AnalyzerConfig>],
    local: &[Arc<AnalyzerConfig>],
    wanted: fn(Key) -> bool,
) -> Values {
    let global: Vec<_> = global.iter().chain(local).filter(|config| config.is_global).collect();
    let mut values = ranked(global.iter().map(|config| (config.level, &config.preamble)));
    values.extend(ranked(global.iter().filter_map(|config| {
        Some((config.level, config.by_full_path.get(&paths::with_slashes(file))?))
    })));

    let root = local.iter().rposition(|config| config.is_root).unwrap_or(0);
    for config in &local[root..] {
        let path = LazyCell::new(|| {
            format!("/{}", paths::with_slashes(file.strip_prefix(&config.folder).unwrap_or(file)))
        });
        // Most configs set only `charset`, and that is asked of few files.
        for (name, section) in &config.sections {
            if section.keys().any(|&key| wanted(key)) && name.matches(&path) {
                values.extend(section);
            }
        }
    }
    values.retain(|&key, value| wanted(key) && *value != Value::Unset);
    values
}

/// For each key, the value of the highest level. Two of that level that disagree leave it out.
fn ranked<'a>(levels: impl Iterator<Item = (i32, &'a Values)>) -> Values {
    let mut ranked: BTreeMap<Key, (i32, Option<Value>)> = BTreeMap::new();
    for (level, values) in levels {
        for (&key, &value) in values {
            let best = ranked.entry(key).or_insert((level, Some(value)));
            if level > best.0 {
                *best = (level, Some(value));
            } else if level == best.0 && Some(value) != best.1 {
                best.1 = None;
            }
        }
    }
    ranked.into_iter().filter_map(|(key, (_, value))| Some((key, value?))).collect()
}

/// Holds only the keys that bear on caplint, so that most files cost nothing to apply.
#[derive(Default)]
pub(super) struct AnalyzerConfig {
    folder: PathBuf,
    is_root: bool,
    is_global: bool,
    level: i32,
    preamble: Values,
    sections: Vec<(Section, Values)>,
    /// The sections of a global config, each of which names one file.
    by_full_path: BTreeMap<String, Values>,
}

impl AnalyzerConfig {
    pub fn read(path: &Path, warnings: &mut Vec<Problem>) -> Self {
        let is_global = paths::name(path) == ".globalconfig";
        let level = if is_global { 100 } else { 0 };
        let mut config =
            Self { folder: paths::folder(path).to_owned(), is_global, level, ..Self::default() };
        let text = read::text(path).unwrap_or_else(|problem| {
            warnings.push(Problem::warning(
                path,
                format!("its settings are not used: {}", problem.message),
            ));
            String::new()
        });
        let mut sections: Vec<(&str, Values)> = Vec::new();
        for (number, line) in read::lines(&text) {
            let line = without_comment(line).trim();
            let name = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            if let Some(name) = name.filter(|name| !name.is_empty()) {
                sections.push((name, Values::new()));
            } else if let Some((key, value)) = line.to_ascii_lowercase().split_once(['=', ':']) {
                let section = sections.last_mut().map(|(_, values)| values);
                if let Err(message) = config.set(section, key.trim(), value.trim()) {
                    warnings.push(Problem::warning(path, message).at_line(number));
                }
            }
        }
        for (name, values) in sections.into_iter().filter(|(_, values)| !values.is_empty()) {
            if config.is_global {
                config.by_full_path.entry(name.replace('\\', "")).or_default().extend(values);
            } else {
                config.sections.extend(Section::new(name).map(|name| (name, values)));
            }
        }
        config
    }

    fn set(&mut self, section: Option<&mut Values>, name: &str, value: &str) -> Result<(), String> {
        if section.is_none() {
            match name {
                "root" => self.is_root = value == "true",
                "is_global" => self.is_global |= value == "true",
                "global_level" => self.level = value.parse().unwrap_or(self.level),
                _ => {}
            }
        }
        let Some(key) = parse_key(name) else { return Ok(()) };
        let value = match (key, value) {
            // The compiler takes no `unset` for a single rule, and leaves the earlier value in force.
            (Key::All | Key::Category(_) | Key::Charset, "unset") => Value::Unset,
            (Key::Charset, _) => Value::Charset(of_charset(value)),
            (Key::Generated, _) => value.parse().map_or(Value::Unset, Value::Flag),
            (_, "error") => Value::On(Severity::Error),
            (_, "warning") => Value::On(Severity::Warning),
            (_, "suggestion") => Value::On(Severity::Suggestion),
            (_, "silent" | "refactoring") => Value::On(Severity::Silent),
            (_, "none") => Value::Off,
            (_, "default") => Value::Default,
            _ => {
                return Err(format!(
                    "`{value}` is no severity; use error, warning, suggestion, silent, none or default"
                ));
            }
        };
        section.unwrap_or(&mut self.preamble).insert(key, value);
        Ok(())
    }
}

fn parse_key(name: &str) -> Option<Key> {
    match *name.split('.').collect::<Vec<_>>() {
        ["charset"] => Some(Key::Charset),
        ["generated_code"] => Some(Key::Generated),
        ["dotnet_diagnostic", id, "severity"] => by_id(id).map(Key::Rule),
        ["dotnet_analyzer_diagnostic", "severity"] => Some(Key::All),
        ["dotnet_analyzer_diagnostic", group, "severity"] => {
            let wanted = group.strip_prefix("category-")?;
            Rule::ALL
                .iter()
                .map(|&rule| category(rule))
                .find(|name| name.eq_ignore_ascii_case(wanted))
                .map(Key::Category)
        }
        _ => None,
    }
}

fn without_comment(line: &str) -> &str {
    let start =
        line.match_indices(['#', ';']).map(|(at, _)| at).find(|&at| !line[..at].ends_with('\\'));
    &line[..start.unwrap_or(line.len())]
}
