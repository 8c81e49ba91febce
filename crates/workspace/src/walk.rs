//! Lists the source files under a folder.

use std::fs::FileType;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::git::Ignores;
use crate::references::unity;
use crate::{Problem, paths};

#[derive(Default)]
pub(crate) struct Listing {
    pub files: Vec<PathBuf>,
    pub problems: Vec<Problem>,
    pub projects: Vec<PathBuf>,
    /// The folders and sources that git ignores, which a project may compile all the same.
    pub ignored: Vec<PathBuf>,
    /// Likewise those whose name starts with a dot, or is that of build output.
    pub hidden: Vec<PathBuf>,
}

/// Leaves out build output, and what is ignored or hidden unless git tracks it. A link is followed if nothing else
/// leads to its target.
pub(crate) fn list(folder: &Path) -> Listing {
    walk(Place { path: folder.into(), real: None, ignores: Some(Ignores::above(folder)) })
}

/// What a project's wildcards can reach, which is all but build output.
pub(crate) fn list_all(folder: &Path) -> Listing {
    walk(Place { path: folder.into(), real: None, ignores: None })
}

/// The files with any name under a folder, in no order.
pub(crate) fn any_files(folder: &Path, depth: Option<usize>) -> impl Iterator<Item = PathBuf> {
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).max_depth(depth).build();
    walk.flatten().map(ignore::DirEntry::into_path)
}

struct Place {
    path: PathBuf,
    /// Where it is on the disk, if the way to it has a link.
    real: Option<PathBuf>,
    ignores: Option<Ignores>,
}

#[derive(Default)]
struct Found {
    listing: Listing,
    links: Vec<Place>,
    /// The real paths of the folders that were read.
    folders: Vec<PathBuf>,
}

impl Found {
    fn merge(mut self, other: Found) -> Found {
        self.listing.files.extend(other.listing.files);
        self.listing.problems.extend(other.listing.problems);
        self.listing.projects.extend(other.listing.projects);
        self.listing.ignored.extend(other.listing.ignored);
        self.listing.hidden.extend(other.listing.hidden);
        self.links.extend(other.links);
        self.folders.extend(other.folders);
        self
    }
}

fn walk(top: Place) -> Listing {
    let (folder, is_filtered) = (top.path.clone(), top.ignores.is_some());
    let mut reached = FxHashSet::default();
    let mut found = enter(top, &reached);
    // A project can exclude a link's target and compile the link, so for it a second way to a file counts.
    if is_filtered && !found.links.is_empty() {
        reached.extend(found.folders.iter().chain(&found.listing.files).cloned());
    }
    while !found.links.is_empty() {
        let mut links = std::mem::take(&mut found.links);
        links.sort_by(|a, b| a.path.cmp(&b.path));
        for link in links {
            match dunce::canonicalize(&link.path) {
                Ok(real) if folder.starts_with(&real) || !reached.insert(real.clone()) => {}
                Ok(real) if real.is_dir() => {
                    let beyond = enter(Place { real: Some(real), ..link }, &reached);
                    reached.extend(beyond.folders.iter().cloned());
                    reached.extend(beyond.listing.files.iter().map(|file| paths::resolve(file)));
                    found = found.merge(beyond);
                }
                // Reading a broken link gives the error.
                _ => found.listing.files.push(link.path),
            }
        }
    }
    // Sorted once here, it only has to be merged each time a project is put together.
    paths::sort(&mut found.listing.files);
    found.listing
}

/// Reads a folder and those under it, and notes its links for later.
fn enter(place: Place, reached: &FxHashSet<PathBuf>) -> Found {
    let mut found = Found::default();
    let entries = entries(&place.path).unwrap_or_else(|error| {
        found.listing.problems.push(Problem::error(&place.path, error));
        Vec::new()
    });
    let holds = |name| entries.iter().any(|(path, _)| path.file_name() == Some(name));
    let ignores = place.ignores.map(|ignores| {
        ignores.enter(&place.path, holds(".git".as_ref()), holds(".gitignore".as_ref()))
    });
    let projects = entries.iter().filter(|(path, _)| paths::has_extension(path, &["csproj"]));
    found.listing.projects.extend(projects.map(|(path, _)| path.clone()));

    let mut folders = Vec::new();
    for (path, kind) in entries {
        let is_folder = kind.is_dir() || kind.is_symlink() && path.is_dir();
        if !is_folder && paths::language(&path).is_none() {
            continue;
        }
        let name = paths::name(&path);
        // Only the `bin` and `obj` beside a project are sure to be the build's.
        let is_output = is_folder && matches!(name, "bin" | "obj");
        if is_output && !found.listing.projects.is_empty()
            || matches!(name, ".git" | "node_modules")
            || unity::is_output(&path)
        {
            continue;
        }
        let is_hidden = is_output || name.starts_with('.');
        let is_left_out = |ignores: &&Ignores| is_hidden || ignores.ignore(&path, is_folder);
        let left_out = ignores.as_ref().filter(is_left_out);
        if left_out.is_some_and(|ignores| !ignores.tracks(&path)) {
            let Listing { hidden, ignored, .. } = &mut found.listing;
            if is_hidden { hidden } else { ignored }.push(path);
            continue;
        }
        let real = place.real.as_ref().map(|real| real.join(path.file_name().unwrap_or_default()));
        if real.as_ref().is_some_and(|real| reached.contains(real)) {
            continue;
        }
        if kind.is_symlink() || is_folder {
            let ignores = left_out.map(Ignores::only_tracked).or_else(|| ignores.clone());
            let places = if kind.is_symlink() { &mut found.links } else { &mut folders };
            places.push(Place { path, real, ignores });
        } else {
            found.listing.files.push(path);
        }
    }
    found.folders.push(place.real.unwrap_or(place.path));
    let below = folders.into_par_iter().map(|folder| enter(folder, reached));
    found.merge(below.reduce(Found::default, Found::merge))
}

fn entries(folder: &Path) -> std::io::Result<Vec<(PathBuf, FileType)>> {
    folder.read_dir()?.map(|entry| entry.and_then(|e| Ok((e.path(), e.file_type()?)))).collect()
}
