//! Finds the paths that projects and solutions write. Most are written on Windows, where letter case is no matter.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::paths;

/// A longer path, in bytes, is taken as it is written.
const MAX_PATH: usize = 4096;

/// One path, with either kind of slash.
pub(crate) fn locate(folder: &Path, written: &str) -> PathBuf {
    Locator::default().find(&join(folder, written))
}

/// The full path as MSBuild makes it, with no look at the disk.
pub(super) fn join(folder: &Path, written: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for component in folder.join(written.trim().replace('\\', "/")).components() {
        match component {
            Component::ParentDir => _ = path.pop(),
            _ => path.push(component),
        }
    }
    path
}

/// Looks at each folder once, however many paths lead through it.
#[derive(Default)]
pub(super) struct Locator {
    folders: FxHashMap<PathBuf, PathBuf>,
    /// For each folder, its entries by their lower-case names.
    entries: FxHashMap<PathBuf, FxHashMap<String, OsString>>,
}

impl Locator {
    /// The disk's spelling of a full path, which need not exist.
    pub fn find(&mut self, path: &Path) -> PathBuf {
        let parent = path.parent().filter(|parent| parent.as_os_str().len() <= MAX_PATH);
        let (Some(parent), Some(name)) = (parent, path.file_name()) else {
            return path.to_owned();
        };
        let folder = self.folders.get(parent).cloned().unwrap_or_else(|| {
            let found = dunce::canonicalize(parent).unwrap_or_else(|_| self.find(parent));
            self.folders.entry(parent.to_owned()).or_insert(found).clone()
        });
        let mut found = folder.join(name);
        let mut kind = found.symlink_metadata();
        if kind.is_err()
            && let Some(name) = self.entries_of(folder).get(&lower_case(name))
        {
            found.set_file_name(name);
            kind = found.symlink_metadata();
        }
        // Where the disk ignores case, this also gives a folder its own spelling.
        if kind.is_ok_and(|kind| !kind.is_file()) { paths::resolve(&found) } else { found }
    }

    fn entries_of(&mut self, folder: PathBuf) -> &FxHashMap<String, OsString> {
        self.entries.entry(folder).or_insert_with_key(|folder| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
            names.sort_unstable();
            names.into_iter().map(|name| (lower_case(&name), name)).collect()
        })
    }
}

fn lower_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}
