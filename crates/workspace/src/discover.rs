//! Turns the folders, solutions, projects and files that a user names into source files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::msbuild::{self, Build};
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
        files
    }

    fn expand(&mut self, path: &Path, files: &mut Vec<PathBuf>) -> Result<(), Problem> {
        if path.metadata().map_err(|error| Problem::error(path, error))?.is_dir() {
            files.extend(self.list_targets(path));
        } else if paths::has_extension(path, &["sln", "slnx"]) {
            files.extend(self.find(&msbuild::projects(path)?));
        } else if paths::has_extension(path, &["csproj"]) {
            let (sources, problems) =
                Build::evaluate(path)?.sources(|folder| self.list_targets(folder));
            files.extend(sources);
            self.problems.extend(problems);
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

    fn list_targets(&mut self, folder: &Path) -> Vec<PathBuf> {
        let listing = self.list(folder);
        self.problems.extend_from_slice(&listing.problems);
        listing.files.clone()
    }

    pub(crate) fn list(&mut self, folder: &Path) -> Arc<Listing> {
        let threads = self.pool.current_num_threads();
        self.listings
            .entry(folder.to_owned())
            .or_insert_with(|| Arc::new(walk::list(folder, threads)))
            .clone()
    }
}
