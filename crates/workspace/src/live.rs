//! A workspace whose files are open in an editor. It records what each check reads, and checks a file again only when
//! some of that has changed.

use std::path::Path;
use std::sync::Arc;

use caplint_semantic::Reads;
use caplint_syntax::SourceFile;
use rayon::ThreadPoolBuildError;
use rustc_hash::FxHashMap;

use crate::settings::FileSettings;
use crate::workspace::Context;
use crate::{Analysis, Overrides, Problem, Run, Workspace};

/// `None` for the files that are in no repository, solution or workspace folder.
type Root = Option<Arc<Path>>;

pub struct LiveWorkspace {
    workspace: Workspace,
    /// The last state of each project, which the next one builds on.
    contexts: FxHashMap<Root, (Context, Changed)>,
}

/// The most that may have changed since a context was put together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Changed {
    Nothing,
    /// The texts of the files that were open then, and the references.
    Contents,
    /// Which files there are, and those on disk.
    Files,
}

/// All that the check of a file depends on.
pub struct Inputs {
    source: Option<Arc<SourceFile>>,
    settings: Result<FileSettings, Problem>,
    /// `None` if the check did not need the other files.
    project: Option<(Root, Reads)>,
}

impl LiveWorkspace {
    pub fn new() -> Result<Self, ThreadPoolBuildError> {
        let mut workspace =
            Workspace::new(Overrides { include_silent: true, ..Overrides::default() })?;
        workspace.takes_digests = true;
        Ok(Self { workspace, contexts: FxHashMap::default() })
    }

    /// Uses `text` instead of the file until it is closed. A text that is known already changes nothing.
    pub fn edit(&mut self, path: &Path, text: &str) -> Result<(), Problem> {
        let known = self.workspace.unsaved.get(path.as_os_str()).or_else(|| {
            let loaded = self.workspace.on_disk.get(path.as_os_str());
            loaded.filter(|loaded| loaded.was_read_as(text))?.source.as_ref().ok()
        });
        let was_open = self.workspace.is_unsaved(path);
        if let Some(same) = known.filter(|known| known.text() == text).cloned() {
            self.workspace.unsaved.insert(path.into(), same);
        } else {
            self.workspace.set_text(path, text.to_owned())?;
        }
        self.note(if was_open { Changed::Contents } else { Changed::Files });
        Ok(())
    }

    /// Goes back to what is on disk, which changes nothing if the file was saved.
    pub fn close(&mut self, path: &Path) {
        self.note(Changed::Files);
        let Some(open) = self.workspace.unsaved.get(path.as_os_str()).cloned() else { return };
        self.workspace.revert(path);
        self.workspace.load([path].into_iter(), &());
        let loaded = self.workspace.on_disk.get_mut(path.as_os_str());
        if let Some(saved) = loaded.filter(|loaded| loaded.was_read_as(open.text())) {
            saved.source = Ok(open);
        }
    }

    /// Has a file read again when it is needed, whatever its size and time say.
    pub fn changed_on_disk(&mut self, path: &Path) {
        self.workspace.on_disk.remove(path.as_os_str());
        self.note(Changed::Files);
    }

    /// Catches up with the disk: lists the folders again, and forgets each source whose size or time has changed.
    pub fn refresh(&mut self) {
        self.workspace.on_disk.retain(|file, loaded| loaded.is_current(Path::new(file)));
        self.workspace.listings.clear();
        self.note(Changed::Files);
        self.refresh_settings();
    }

    /// Has the settings and the references read again when they are needed.
    pub fn refresh_settings(&mut self) {
        let loaded = self.workspace.on_disk.len();
        self.workspace.refresh_settings();
        // A file is forgotten when its declared encoding changes.
        let is_any_forgotten = self.workspace.on_disk.len() < loaded;
        self.note(if is_any_forgotten { Changed::Files } else { Changed::Contents });
        // A new solution file gives a root to files that had none.
        self.contexts.entry(None).and_modify(|(_, changed)| *changed = Changed::Files);
    }

    /// Looks up callees in `folder` for the files under it that are in no repository or solution.
    pub fn add_folder(&mut self, folder: &Path) {
        self.workspace.fallback_roots.insert(folder.into());
        self.note(Changed::Files);
    }

    pub fn remove_folder(&mut self, folder: &Path) {
        self.workspace.fallback_roots.remove(folder);
        self.contexts.remove(&Some(folder.into()));
        self.note(Changed::Files);
    }

    /// Checks an open file, unless the `inputs` of its last check are unchanged.
    pub fn check_if_stale(&mut self, path: &Path, inputs: &mut Option<Inputs>) -> Option<Run> {
        let source = self.workspace.unsaved.get(path.as_os_str()).cloned();
        let settings = self.workspace.settings_of(path);
        let root = self.workspace.root_of(path);
        if let Some(last) = inputs
            && last.source.as_ref().map(Arc::as_ptr) == source.as_ref().map(Arc::as_ptr)
            && last.settings == settings
            && (last.project.as_ref()).is_none_or(|(was, reads)| {
                *was == root && reads.hold_in(&self.context(&root).project)
            })
        {
            return None;
        }

        let (mut run, files, mut project) = (Run::default(), [path.to_owned()], None);
        let groups = self.workspace.groups(&files, &(), &mut run);
        if groups.need_project() {
            let context = self.context(&root).recording();
            self.workspace.check_in(&context, groups, &(), &mut run);
            project = context.project.take_reads().map(|reads| (root, reads));
        } else {
            let alone = self.workspace.assemble(files.to_vec(), None, &());
            self.workspace.check_in(&alone, groups, &(), &mut run);
        }
        run.problems = self.workspace.take_problems();
        *inputs = Some(Inputs { source, settings, project });
        Some(run)
    }

    /// As [`Workspace::analyse`], for an open file.
    pub fn analyse<T: Send>(
        &mut self,
        path: &Path,
        work: impl FnOnce(Analysis) -> T + Send,
    ) -> Result<T, Problem> {
        let root = self.workspace.root_of(path);
        let context = self.context(&root).clone();
        self.workspace.analyse_in(&context, path, work)
    }

    fn note(&mut self, change: Changed) {
        self.contexts.values_mut().for_each(|(_, changed)| *changed = change.max(*changed));
    }

    fn context(&mut self, root: &Root) -> &Context {
        let context = match self.contexts.remove(root) {
            Some((context, Changed::Nothing)) => context,
            Some((earlier, Changed::Contents)) => self.workspace.reassemble(&earlier),
            earlier => {
                let files = self.workspace.files_with(root.as_deref(), Vec::new());
                self.workspace.assemble(files, earlier.as_ref().map(|(context, _)| context), &())
            }
        };
        &self.contexts.entry(root.clone()).or_insert((context, Changed::Nothing)).0
    }
}
