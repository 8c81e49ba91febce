//! Properties, and the few property functions with which projects find their way around a repository.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::locator::join;
use super::value::{Value, is_known};
use crate::paths;

/// A call inside more calls than this is not evaluated.
const MAX_NESTING: usize = 16;

pub(super) struct Properties {
    /// The project's, from which relative paths start.
    pub folder: PathBuf,
    /// By lower-case name.
    values: FxHashMap<String, Value>,
}

impl Properties {
    pub fn of(project: &Path) -> Self {
        let folder = paths::folder(project);
        let mut properties = Self { folder: folder.to_owned(), values: FxHashMap::default() };
        properties.set("MSBuildProjectDirectory", Value::of(folder.to_string_lossy()));
        properties.set("MSBuildProjectFullPath", Value::of(project.to_string_lossy()));
        properties.set("MSBuildProjectFile", Value::of(paths::name(project)));
        properties.set("MSBuildProjectName", stem(project));
        properties.set("_DirectoryBuildPropsFile", Value::of("Directory.Build.props"));
        properties.set("_DirectoryBuildTargetsFile", Value::of("Directory.Build.targets"));
        properties
    }

    /// A property that the project does not set can come from the SDK, the environment or the command line.
    pub fn get(&self, name: &str) -> Value {
        let value = self.values.get(&name.to_ascii_lowercase());
        value.cloned().unwrap_or_else(|| Value::of(format!("$({name})")))
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.values.insert(name.to_ascii_lowercase(), value);
    }

    /// Replaces each `$(…)` in a text of `file`.
    pub fn expand(&self, text: &str, file: &Path) -> Value {
        self.expand_within(text, file, 0)
    }

    fn expand_within(&self, mut text: &str, file: &Path, depth: usize) -> Value {
        let mut value = Value::of("");
        while let Some(start) = text.find("$(")
            && let Some(length) = find_outside(&text[start + 2..], |c| c == ')')
        {
            let (before, written) = text[..start + length + 3].split_at(start);
            let part =
                self.evaluate(written, file, depth).unwrap_or_else(|| Value::of(unknown(written)));
            value = value.combine(&part, |done, part| [done, before, part].concat());
            text = &text[start + written.len()..];
        }
        value.map(|done| [done, text].concat())
    }

    fn evaluate(&self, written: &str, file: &Path, depth: usize) -> Option<Value> {
        let inner = written[2..written.len() - 1].trim();
        let Some((function, mut rest)) = inner.split_once('(') else {
            return match inner.to_ascii_lowercase().as_str() {
                "msbuildthisfile" => Some(Value::of(paths::name(file))),
                "msbuildthisfilename" => Some(stem(file)),
                "msbuildthisfilefullpath" => Some(Value::of(file.to_string_lossy())),
                "msbuildthisfiledirectory" => Some(Value::of(with_slash(paths::folder(file)))),
                name => self.values.get(name).cloned(),
            };
        };
        if depth == MAX_NESTING || find_outside(rest, |c| c == ')')? != rest.len() - 1 {
            return None;
        }
        // XML cannot hold a NUL, so it can part the arguments.
        let mut arguments = Value::of("");
        while let Some(end) = find_outside(rest, |c| matches!(c, ',' | ')')) {
            let argument = self.expand_within(unquote(&rest[..end]), file, depth + 1);
            arguments = arguments.combine(&argument, |done, next| format!("{done}{next}\0"));
            rest = &rest[end + 1..];
        }
        let function = function.trim().to_ascii_lowercase();
        Some(arguments.map(|arguments| {
            let list: Vec<_> = arguments.split_terminator('\0').collect();
            let result = is_known(arguments).then(|| self.call(&function, &list, file)).flatten();
            result.unwrap_or_else(|| unknown(written))
        }))
    }

    fn call(&self, function: &str, arguments: &[&str], file: &Path) -> Option<String> {
        let full = |parts: &[&str]| parts.iter().fold(self.folder.clone(), |a, b| join(&a, b));
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let above = |folder: &Path, name| file_above(folder, name).unwrap_or_default();
        Some(match (function, arguments) {
            ("[msbuild]::getpathoffileabove", [name]) => text(&above(paths::folder(file), name)),
            ("[msbuild]::getpathoffileabove", [name, from]) => text(&above(&full(&[from]), name)),
            ("[msbuild]::getdirectorynameoffileabove", [from, name]) => {
                text(paths::folder(&above(&full(&[from]), name)))
            }
            ("[msbuild]::ensuretrailingslash", [path]) if !path.is_empty() => {
                format!("{}/", path.trim_end_matches(['/', '\\']))
            }
            ("[msbuild]::normalizedirectory", parts) => with_slash(&full(parts)),
            ("[msbuild]::normalizepath" | "[system.io.path]::getfullpath", [.., last]) => {
                let path = full(arguments);
                if last.ends_with(['/', '\\']) { with_slash(&path) } else { text(&path) }
            }
            ("[system.io.path]::combine", parts) => text(&parts.iter().collect::<PathBuf>()),
            _ => return None,
        })
    }
}

/// Without its arguments, which would pass for entries of a list: `$(NoWarn.Replace(';CAP001;', ';'))`.
fn unknown(written: &str) -> String {
    written[2..].split_once('(').map_or(written.to_owned(), |(name, _)| format!("$({name}(…))"))
}

/// The nearest file of this name, in `folder` or above it.
pub(super) fn file_above(folder: &Path, name: &str) -> Option<PathBuf> {
    folder.ancestors().map(|folder| folder.join(name)).find(|path| path.is_file())
}

pub(super) fn with_slash(folder: &Path) -> String {
    format!("{}/", folder.to_string_lossy().trim_end_matches('/'))
}

fn stem(file: &Path) -> Value {
    Value::of(file.file_stem().unwrap_or_default().to_string_lossy())
}

const QUOTES: [char; 3] = ['\'', '"', '`'];

pub(super) fn unquote(text: &str) -> &str {
    let text = text.trim();
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    QUOTES.into_iter().find_map(inside).unwrap_or(text)
}

/// The first wanted character that is in no quotes or parentheses. Quotes nest inside a property:
/// `'$(Name.Trim('/'))'`.
pub(super) fn find_outside(text: &str, wanted: impl Fn(char) -> bool) -> Option<usize> {
    let mut closers = Vec::new();
    for (at, c) in text.char_indices() {
        match closers.last() {
            None if wanted(c) => return Some(at),
            Some(&closer) if closer == c => _ = closers.pop(),
            None | Some(')') if QUOTES.contains(&c) => closers.push(c),
            None | Some(')') if c == '(' => closers.push(')'),
            _ if c == '(' && text[..at].ends_with('$') => closers.push(')'),
            _ => {}
        }
    }
    None
}
