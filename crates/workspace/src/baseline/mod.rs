//! The findings that a team has accepted for now, so that only new ones fail a run.

mod matching;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use caplint_rules::Rule;
use serde::{Deserialize, Serialize};

use self::matching::Matcher;
use crate::{Problem, Run, paths, read, write};

/// Every release reads all earlier versions.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Stored<T: Default> {
    version: u32,
    #[serde(default)]
    findings: T,
}

/// Names one finding by what moving or reformatting code does not change.
#[derive(Clone, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// From the baseline's folder.
    path: String,
    rule: String,
    member: String,
    variable: Option<String>,
    #[serde(flatten)]
    code: Code,
}

/// Without white space.
#[derive(Clone, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(untagged)]
enum Code {
    Closure {
        /// The types of the member's parameters, which tell overloads apart.
        parameters: String,
        closure: String,
    },
    /// What version 1 recorded: the start of the finding's line.
    Line {
        #[serde(default)]
        code: String,
    },
}

pub struct Baseline {
    path: PathBuf,
    by_file: BTreeMap<String, Vec<Entry>>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let mut baseline = Self { path: paths::resolve(path), by_file: BTreeMap::new() };
        let path = &baseline.path;
        let invalid = |error| Problem::error(path, format!("not a caplint baseline: {error}"));
        let stored: Stored<serde_json::Value> =
            serde_json::from_str(&read::text(path)?).map_err(invalid)?;
        if stored.version > VERSION {
            return Err(Problem::error(
                path,
                format!("baseline version {} needs a newer caplint", stored.version),
            ));
        }
        for entry in serde_json::from_value::<Vec<Entry>>(stored.findings).map_err(invalid)? {
            baseline.by_file.entry(entry.path.clone()).or_default().push(entry);
        }
        Ok(baseline)
    }

    /// Opens a baseline for [`write`](Self::write). A file of any other kind is refused, so that it is not lost.
    pub fn read_or_new(path: &Path) -> Result<Self, Problem> {
        if path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            return Self::read(path);
        }
        Ok(Self { path: paths::resolve(path), by_file: BTreeMap::new() })
    }

    /// Takes the known findings out of a run.
    pub fn apply(&self, run: &mut Run) {
        for file in run.files.iter_mut().filter(|file| !file.diagnostics.is_empty()) {
            let key = self.key(&file.path);
            let Some(known) = self.by_file.get(&key) else { continue };
            let mut excuses = Matcher::new(file, &key).excuses(known).into_iter();
            let before = file.diagnostics.len();
            file.diagnostics.retain(|_| excuses.next() == Some(None));
            run.baselined += before - file.diagnostics.len();
        }
    }

    /// Records the findings of a run, and returns the number of entries. An entry is dropped only if its file is
    /// gone, or its rule ran on the whole of that file and did not find it.
    pub fn write(mut self, run: &Run) -> Result<usize, Problem> {
        let folder = paths::folder(&self.path).to_owned();
        self.by_file.retain(|file, _| folder.join(file).exists());
        for file in &run.files {
            let key = self.key(&file.path);
            let known = self.by_file.remove(&key).unwrap_or_default();
            let (mut entries, mut used) = (Vec::new(), Vec::new());
            if !file.diagnostics.is_empty() {
                let matcher = Matcher::new(file, &key);
                used = matcher.excuses(&known);
                entries = matcher.found;
            }
            let is_ruled_out = |entry: &Entry| {
                let is_whole = file.skipped.is_empty() || entry.rule == Rule::UncheckedCode.id();
                is_whole && file.rules.iter().any(|rule| rule.id() == entry.rule)
            };
            let unused = known.into_iter().enumerate().filter(|(at, _)| !used.contains(&Some(*at)));
            entries.extend(unused.map(|(_, entry)| entry).filter(|entry| !is_ruled_out(entry)));
            entries.sort();
            self.by_file.insert(key, entries);
        }
        let stored = Stored {
            version: VERSION,
            findings: self.by_file.values().flatten().collect::<Vec<_>>(),
        };
        let save = || -> std::io::Result<()> {
            let text = serde_json::to_string_pretty(&stored)?;
            write::replace(&self.path, format!("{text}\n").as_bytes(), || Ok(()))
        };
        save().map_err(|error| Problem::error(&self.path, error))?;
        Ok(stored.findings.len())
    }

    fn key(&self, file: &Path) -> String {
        paths::relative(file, paths::folder(&self.path))
    }
}
