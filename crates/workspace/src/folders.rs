//! What surrounds a file: its repository, solution, project and settings files. Each folder is listed once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::msbuild::Build;
use crate::paths;

/// The files that bear on the sources of one folder, from that folder and those above it.
#[derive(Clone, Default)]
pub(crate) struct Surroundings {
    repository: Option<Arc<Path>>,
    pub solution_folder: Option<Arc<Path>>,
    /// The nearest project file, or else the nearest `Directory.Build.props`.
    pub project: Option<Arc<Path>>,
    /// The other project files in the folder of `project`.
    pub other_projects: Vec<Arc<Path>>,
    pub config: Option<Arc<Path>>,
    /// Outermost first.
    pub editor_configs: Vec<Arc<Path>>,
    pub global_configs: Vec<Arc<Path>>,
}

impl Surroundings {
    /// The folder in which callees are looked up. It depends on the file's place alone, so that a file has the same
    /// findings however it was named.
    pub fn root(&self) -> Option<Arc<Path>> {
        self.repository.as_ref().or(self.solution_folder.as_ref()).cloned()
    }

    /// Whether the projects around a file all leave it out, as they do a template.
    pub fn leaves_out(&self, file: &Path) -> bool {
        let leaves_out = |project: &Arc<Path>| {
            let build = Build::of_any_configuration(project, self.solution_folder.as_deref());
            paths::has_extension(project, &["csproj"])
                && build.is_ok_and(|build| build.leaves_out(file))
        };
        !paths::has_extension(file, &["csx"])
            && self.project.as_ref().is_some_and(leaves_out)
            && self.other_projects.iter().all(leaves_out)
    }

    fn enter(&mut self, folder: &Path) {
        let entries =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let mut names: Vec<_> =
            entries.filter(|name| paths::language(Path::new(name)).is_none()).collect();
        names.sort_unstable();
        for name in names.iter().map(Path::new) {
            let path = || Arc::from(folder.join(name));
            let in_project = self
                .project
                .as_ref()
                .is_some_and(|project| paths::has_extension(project, &["csproj"]));
            match paths::name(name) {
                ".git" => self.repository = Some(folder.into()),
                ".editorconfig" => self.editor_configs.push(path()),
                ".globalconfig" => self.global_configs.push(path()),
                "caplint.toml" => self.config = Some(path()),
                "Directory.Build.props" if !in_project => self.project = Some(path()),
                _ if paths::has_extension(name, &["csproj"]) => {
                    let last = self.project.replace(path());
                    self.other_projects.extend(last.filter(|_| in_project));
                    self.other_projects.retain(|other| paths::folder(other) == folder);
                }
                _ if paths::has_extension(name, &["sln", "slnx"]) => {
                    self.solution_folder = Some(folder.into())
                }
                _ => {}
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Folders(FxHashMap<PathBuf, Arc<Surroundings>>);

impl Folders {
    pub fn around(&mut self, path: &Path) -> Arc<Surroundings> {
        let Some(folder) = path.parent() else { return Arc::default() };
        if let Some(known) = self.0.get(folder) {
            return known.clone();
        }
        let mut surroundings = Surroundings::clone(&self.around(folder));
        surroundings.enter(folder);
        self.0.entry(folder.to_owned()).or_insert(Arc::new(surroundings)).clone()
    }
}
