//! The folders of a Unity project, and its assemblies, which Unity references by their place alone.

use std::path::{Path, PathBuf};

use super::libraries_under;
use crate::paths;

pub(super) fn project_of(file: &Path) -> Option<&Path> {
    let sources =
        file.ancestors().filter(|folder| matches!(paths::name(folder), "Assets" | "Packages"));
    let is_project = |folder: &&Path| {
        ["ProjectSettings", "Library", "Assets/Plugins"]
            .iter()
            .any(|name| folder.join(name).is_dir())
    };
    sources.filter_map(Path::parent).find(is_project)
}

/// Whether this is Unity's `Library` or `Temp`. Other programs have an `Assets` beside a `Library` too.
pub(crate) fn is_output(folder: &Path) -> bool {
    let beside = |name: &&str| folder.with_file_name(name).is_dir();
    matches!(paths::name(folder), "Library" | "Temp")
        && beside(&"Assets")
        && ["ProjectSettings", "Library/PackageCache", "Library/ScriptAssemblies"]
            .iter()
            .any(beside)
}

pub(super) fn assemblies(project: &Path) -> Vec<PathBuf> {
    let places = [
        "Assets",
        "Packages",
        "Library/PackageCache",
        "Library/ScriptAssemblies",
        "Library/UnityAssemblies",
    ];
    let files = places.into_iter().flat_map(|place| libraries_under(&project.join(place), None));
    // These are the project's own scripts, as they were at the last compilation.
    files.filter(|file| !paths::name(file).starts_with("Assembly-CSharp")).collect()
}
