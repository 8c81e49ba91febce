//! Finds the assemblies that a source file is compiled against, as its build would.
//!
//! Nothing is looked for until the analysis meets a call that only an assembly can explain.
//! An installed .NET is never read: the bundled tables describe it, the same on every machine.

mod nuget;
pub(crate) mod unity;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use caplint_assembly::{Catalog, References, Shelf};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::folders::Folders;
use crate::msbuild::Build;
use crate::settings::Config;
use crate::{Problem, paths, walk};

pub(crate) struct Finder {
    catalog: Arc<Catalog>,
    /// The files and folders that the user named.
    named: Vec<PathBuf>,
    named_shelf: Arc<Shelf>,
    folders: Mutex<Folders>,
    /// By the project or settings file, or by the folder of a Unity project.
    shelves: Mutex<FxHashMap<PathBuf, Arc<Shelf>>>,
    problems: Arc<Mutex<Vec<Problem>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Finder {
    pub fn new(named: &[PathBuf], catalog: Arc<Catalog>) -> Self {
        let named: Vec<_> = named.iter().map(|path| paths::resolve(path)).collect();
        let listed = named.clone();
        Self {
            named,
            named_shelf: catalog.shelf(move || distinct(listed.into_iter().flat_map(expand))),
            catalog,
            folders: Mutex::default(),
            shelves: Mutex::default(),
            problems: Arc::default(),
        }
    }

    /// A finder that looks at the disk anew, and keeps what was read of the unchanged assemblies.
    pub fn refreshed(&self) -> Self {
        self.catalog.forget_changed();
        Self::new(&self.named, self.catalog.clone())
    }

    pub fn references_of(&self, file: &Path) -> References {
        let shelf = |place: &Path, list: fn(&Path, &mut Vec<Problem>) -> Vec<PathBuf>| {
            let new = |place: &PathBuf| {
                let (place, problems) = (place.clone(), self.problems.clone());
                self.catalog.shelf(move || distinct(list(&place, &mut lock(&problems))))
            };
            lock(&self.shelves).entry(place.to_owned()).or_insert_with_key(new).clone()
        };
        let around = lock(&self.folders).around(file);
        let configured = around.config.as_ref().map(|config| shelf(config, of_config));
        let project = around.project.as_ref().map(|project| shelf(project, of_project));
        let unity = unity::project_of(file)
            .map(|folder| shelf(folder, |folder, _| unity::assemblies(folder)));
        References {
            libraries: [Some(self.named_shelf.clone()), configured, project, unity]
                .into_iter()
                .flatten()
                .collect(),
        }
    }

    /// One note for each file that was needed and could not be read.
    pub fn problems(&self) -> Vec<Problem> {
        let missing =
            self.named.iter().filter_map(|path| Some(Problem::error(path, path.metadata().err()?)));
        let notes = self.catalog.troubles().into_iter().filter_map(|trouble| {
            // Native libraries lie among the managed ones in most folders.
            let is_expected = trouble.is_native && !self.named.contains(&trouble.path);
            let message =
                format!("{}; what cannot be read in it is taken as unknown", trouble.error);
            (!is_expected && trouble.path.exists())
                .then(|| Problem::warning(&trouble.path, message))
        });
        missing.chain(notes).chain(lock(&self.problems).iter().cloned()).collect()
    }
}

fn expand(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() { libraries_under(&path, None) } else { vec![path] }
}

/// A missing reference is only a warning here, since it may be the output of a build that has not run yet.
fn of_config(config: &Path, problems: &mut Vec<Problem>) -> Vec<PathBuf> {
    // With a mistake in the file, nothing under it is checked.
    let named = Config::read(config).map(|config| config.references).unwrap_or_default();
    for missing in named.iter().filter(|path| !path.exists()) {
        let missing = paths::relative(missing, paths::folder(config));
        problems.push(Problem::warning(config, format!("cannot find the reference `{missing}`")));
    }
    named.into_iter().flat_map(expand).collect()
}

fn of_project(project: &Path, problems: &mut Vec<Problem>) -> Vec<PathBuf> {
    // A project that cannot be read has been reported with its settings.
    let Ok(build) = Build::of_debug(project) else { return Vec::new() };
    let mut found = build.referenced_files();
    for packages in [nuget::restored(&build), nuget::configured(paths::folder(project))] {
        match packages {
            Ok(files) => found.extend(files),
            Err(problem) => problems.push(Problem::warning(&problem.path, problem.message)),
        }
    }
    found
}

/// The first file of each name.
fn distinct(files: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = FxHashSet::default();
    files.into_iter().filter(|file| seen.insert(paths::name(file).to_lowercase())).collect()
}

/// The `.dll` files under a folder, the least deep first.
fn libraries_under(folder: &Path, depth: Option<usize>) -> Vec<PathBuf> {
    let files = walk::any_files(folder, depth);
    let mut files: Vec<_> = files.filter(|file| paths::has_extension(file, &["dll"])).collect();
    files.sort_by_cached_key(|file| (file.components().count(), file.clone()));
    files
}

/// The folders in a folder, with the highest version in its name first.
fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut folders: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    folders.sort_by_cached_key(|folder| {
        let (release, preview) =
            paths::name(folder).split_once('-').unwrap_or((paths::name(folder), ""));
        let numbers =
            release.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok());
        std::cmp::Reverse((numbers.collect::<Vec<u64>>(), preview.is_empty(), folder.clone()))
    });
    folders
}
