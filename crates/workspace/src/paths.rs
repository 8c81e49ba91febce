//! One spelling for each path, so that paths can be compared.

use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use caplint_syntax::Language;

/// Makes a path absolute, with links and `..` resolved in its folders. It need not exist. A link to a file keeps its
/// own name and place, because those decide its language and its settings.
pub fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    if path.is_dir()
        && let Ok(folder) = dunce::canonicalize(&path)
    {
        return folder;
    }
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => path,
    }
}

/// The way from the folder `base` to `path`, with `/` between the names on every system.
pub fn relative(path: &Path, base: &Path) -> String {
    let same_drive = path.components().next() == base.components().next();
    let way =
        pathdiff::diff_paths(path, base).filter(|_| same_drive).unwrap_or_else(|| path.to_owned());
    if way.as_os_str().is_empty() { ".".to_owned() } else { with_slashes(&way) }
}

pub(crate) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

pub fn language(path: &Path) -> Option<Language> {
    Language::of_extension(path.extension()?.to_str()?)
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

pub(crate) fn name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}

pub(crate) fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Sorts and removes repeats. Comparing bytes is several times faster than comparing components.
pub(crate) fn sort(paths: &mut Vec<PathBuf>) {
    paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
}
