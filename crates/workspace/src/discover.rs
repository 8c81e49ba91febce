//! Turns the folders, solutions, projects and files that a user names into source files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::msbuild::{Build, Solution};
use crate::walk::{self, Listing};
use crate::{Problem, Workspace, paths};

impl Workspace {
    /// The source files that folders, solutions, projects and file names stand for, sorted. What cannot be found
    /// is reported by the next [`check`](Self::check).
    pub fn find(&mut self, named: &[PathBuf]) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for path in named.iter().map(|path| paths::resolve(path)) {
            if let Err(problem) = self.expand(&path, &mut files) {
                self.problems.push(problem);
            }
        }
        paths::sort(&mut files);
        let by_folder =
            files.chunk_by(|a, b| paths::folder(a).as_os_str() == paths::folder(b).as_os_str());
        let places = by_folder.map(|files| self.folders.around(&files[0])).collect();
        let warnings = self.pool.install(|| self.settings.read_projects(places, &self.overrides));
        self.problems.extend(warnings);
        files
    }

    fn expand(&mut self, path: &Path, files: &mut Vec<PathBuf>) -> Result<(), Problem> {
        if path.metadata().map_err(|error| Problem::error(path, error))?.is_dir() {
            let listing = self.list(path);
            self.problems.extend_from_slice(&listing.problems);
            files.extend_from_slice(&listing.files);
        } else if paths::has_extension(path, &["sln", "slnx", "slnf"]) {
            let solution = Solution::read(path)?;
            self.add_projects(&solution.projects, Some(&solution.folder), files);
        } else if paths::has_extension(path, &["csproj"]) {
            let around = self.folders.around(path);
            self.add_projects(&[path.to_owned()], around.solution_folder.as_deref(), files);
        } else if paths::language(path).is_some() {
            files.push(path.to_owned());
        } else {
            return Err(Problem::error(
                path,
                "not a C# or Razor file, project, solution or folder",
            ));
        }
        Ok(())
    }

    fn add_projects(
        &mut self,
        projects: &[PathBuf],
        solution_folder: Option<&Path>,
        files: &mut Vec<PathBuf>,
    ) {
        let sources = |project: &PathBuf| compiled(project, solution_folder, walk::list_all);
        for listing in self.pool.install(|| projects.par_iter().map(sources).collect::<Vec<_>>()) {
            files.extend(listing.files);
            self.problems.extend(listing.problems);
        }
    }

    pub(crate) fn list(&mut self, folder: &Path) -> Arc<Listing> {
        if let Some(listing) = self.listings.get(folder) {
            return listing.clone();
        }
        let mut listing = self.pool.install(|| walk::list(folder));
        self.add_compiled(folder, &mut listing);
        self.listings.entry(folder.to_owned()).or_insert(Arc::new(listing)).clone()
    }

    /// Adds the sources that the walk left out and a project compiles.
    fn add_compiled(&mut self, folder: &Path, listing: &mut Listing) {
        listing.ignored.retain(|path| may_hold_source(path));
        let left_out: FxHashSet<_> =
            listing.ignored.iter().chain(&listing.hidden).map(PathBuf::as_path).collect();
        if left_out.is_empty() {
            return;
        }
        let is_left_out = |path: &Path| path.ancestors().any(|above| left_out.contains(above));
        // Nearly every repository has a `.github` or a `.vs`, which is no reason to read all its projects.
        let above_hidden: FxHashSet<_> =
            listing.hidden.iter().flat_map(|p| p.ancestors()).collect();
        let enclosing = self.folders.around(folder).project.as_deref().map(Path::to_owned);
        let projects: Vec<_> = (listing.projects.iter().chain(&enclosing))
            .filter(|p| !listing.ignored.is_empty() || above_hidden.contains(paths::folder(p)))
            .map(|project| (project, self.folders.around(project)))
            .collect();

        let left_out_under = |base: &Path| {
            if is_left_out(base) {
                return walk::list_all(base);
            }
            let under = left_out.iter().filter(|path| path.starts_with(base));
            let files = under.flat_map(|&path| match path.is_dir() {
                true => walk::list_all(path).files,
                false => vec![path.to_owned()],
            });
            Listing { files: files.collect(), ..Listing::default() }
        };
        let files: Vec<_> = self.pool.install(|| {
            let sources = projects.par_iter().flat_map_iter(|(project, around)| {
                compiled(project, around.solution_folder.as_deref(), left_out_under).files
            });
            sources.filter(|file| is_left_out(file)).collect()
        });
        listing.files.extend(files);
        paths::sort(&mut listing.files);
    }
}

/// A short look that spares reading every project for the sake of an ignored folder of logs.
fn may_hold_source(path: &Path) -> bool {
    const ENOUGH: usize = 200;
    let mut entries = walk::any_files(path, None).enumerate();
    entries.any(|(count, entry)| {
        count == ENOUGH || paths::language(&entry).is_some() || entry.is_symlink()
    })
}

/// The sources of a project, with wildcards matched against what `list` gives for a folder.
fn compiled(
    project: &Path,
    solution_folder: Option<&Path>,
    list: impl Fn(&Path) -> Listing,
) -> Listing {
    let mut listings = FxHashMap::default();
    let files_under = |folder: &Path| {
        listings.entry(folder.to_owned()).or_insert_with(|| list(folder)).files.clone()
    };
    let (files, mut problems) = match Build::of_any_configuration(project, solution_folder) {
        Ok(build) => build.sources(files_under),
        Err(problem) => (Vec::new(), vec![problem]),
    };
    problems.extend(listings.into_values().flat_map(|listing| listing.problems));
    Listing { files, problems, ..Listing::default() }
}
