//! `caplint.toml`. The nearest one above a file applies, alone.

use std::path::{Path, PathBuf};

use caplint_flow::Table;
use caplint_rules::Rule;
use caplint_syntax::LineIndex;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use toml::Spanned;

use super::rule_names::{nearest, parse_rule};
use crate::msbuild::locate;
use crate::{Problem, paths, read};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    select: Option<Vec<Spanned<String>>>,
    extend_select: Vec<Spanned<String>>,
    ignore: Vec<Spanned<String>>,
    exclude: Vec<Spanned<String>>,
    references: Vec<String>,
    pedantic: bool,
    legacy_foreach: bool,
    summaries: Table,
}

#[derive(Default)]
pub(crate) struct Config {
    folder: PathBuf,
    text: String,
    select: Option<Vec<Rule>>,
    extend_select: Vec<Rule>,
    ignore: Vec<Rule>,
    exclude: Option<Gitignore>,
    pub references: Vec<PathBuf>,
    pub pedantic: bool,
    pub legacy_foreach: bool,
    pub summaries: Table,
}

/// The other fields follow from these two.
impl PartialEq for Config {
    fn eq(&self, other: &Self) -> bool {
        (&self.folder, &self.text) == (&other.folder, &other.text)
    }
}

impl Config {
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let text = read::text(path)?;
        let lines = LineIndex::new(&text);
        let error_at = |offset: usize, message: String| {
            Problem::error(path, message)
                .at_line(lines.position(text.floor_char_boundary(offset) as u32).line)
        };
        let written: Written = toml::from_str(&text).map_err(|error| {
            error_at(error.span().map_or(0, |span| span.start), with_nearest(error.message()))
        })?;

        let rules = |names: Vec<Spanned<String>>| -> Result<Vec<Rule>, Problem> {
            names
                .iter()
                .map(|name| {
                    parse_rule(name.get_ref()).map_err(|text| error_at(name.span().start, text))
                })
                .collect()
        };
        let folder = paths::folder(path);
        let mut exclude = GitignoreBuilder::new(folder);
        for pattern in &written.exclude {
            let line = pattern.get_ref().replace('\\', "/");
            let line = line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(&line);
            exclude
                .add_line(None, line)
                .map_err(|error| error_at(pattern.span().start, error.to_string()))?;
        }
        Ok(Self {
            folder: folder.to_owned(),
            select: written.select.map(rules).transpose()?,
            extend_select: rules(written.extend_select)?,
            ignore: rules(written.ignore)?,
            exclude: Some(exclude.build().map_err(|error| Problem::error(path, error))?),
            references: written.references.iter().map(|path| locate(folder, path)).collect(),
            pedantic: written.pedantic,
            legacy_foreach: written.legacy_foreach,
            summaries: written.summaries,
            text,
        })
    }

    /// Whether the rule runs, if this file has a say in it.
    pub fn selects(&self, rule: Rule) -> Option<bool> {
        if self.ignore.contains(&rule) {
            Some(false)
        } else if self.extend_select.contains(&rule) {
            Some(true)
        } else {
            self.select.as_ref().map(|select| select.contains(&rule))
        }
    }

    pub fn excludes(&self, file: &Path) -> bool {
        let (Some(exclude), Ok(file)) = (&self.exclude, file.strip_prefix(&self.folder)) else {
            return false;
        };
        exclude.matched_path_or_any_parents(file, false).is_ignore()
    }
}

/// Serde words it "unknown field `a`, expected one of `b`, `c`", or "unknown variant" for a value.
fn with_nearest(message: &str) -> String {
    let kind = match message.split_once(" `") {
        Some(("unknown field", _)) => "key",
        Some(("unknown variant", _)) => "word",
        _ => return message.to_owned(),
    };
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next().and_then(|unknown| Some((unknown, nearest(unknown, quoted)?))) {
        Some((unknown, nearest)) => {
            format!("unknown {kind} `{unknown}`; the nearest is `{nearest}`")
        }
        None => message.to_owned(),
    }
}
