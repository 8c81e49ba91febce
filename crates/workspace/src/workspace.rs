//! The files of a run, or of an editor session. What has been listed or read is kept until a refresh.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use caplint_rules::{Options, STACK_SIZE};
use caplint_semantic::{FileId, Project};
use caplint_syntax::{Language, SourceFile};
use encoding_rs::{Encoding, UTF_8};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::folders::Folders;
use crate::problem::confine;
use crate::references::Finder;
use crate::settings::{FileSettings, Settings};
use crate::walk::Listing;
use crate::{Hiding, Overrides, Problem, Progress, generated, paths, read};

pub struct Workspace {
    pub(crate) overrides: Overrides,
    pub(crate) pool: ThreadPool,
    pub(crate) problems: Vec<Problem>,
    pub(crate) folders: Folders,
    pub(crate) settings: Settings,
    assemblies: Arc<Finder>,
    pub(crate) listings: FxHashMap<PathBuf, Arc<Listing>>,
    /// Keyed by the path's bytes, which hash several times faster than its components.
    pub(crate) on_disk: FxHashMap<OsString, Loaded>,
    /// Whether each text that is read is hashed, for [`Loaded::was_read_as`].
    pub(crate) takes_digests: bool,
    /// Roots for the files that are in no repository or solution. Of nested ones, the outer comes first.
    pub(crate) fallback_roots: BTreeSet<Arc<Path>>,
    /// Text that stands in for what is on disk.
    pub(crate) unsaved: FxHashMap<OsString, Arc<SourceFile>>,
    /// The last project that was put together, which the next one can build on.
    last: Option<Context>,
}

pub(crate) struct Loaded {
    pub source: Result<Arc<SourceFile>, Problem>,
    stamp: Option<Stamp>,
    digest: Option<u64>,
    /// `None` if it makes no difference.
    pub declared: Option<&'static Encoding>,
    /// A comment at its top says that it is generated.
    is_generated: bool,
}

impl Loaded {
    fn read(file: &Path, takes_digest: bool, encoding: impl FnOnce() -> &'static Encoding) -> Self {
        let before = stamp(file);
        let bytes = read::bytes(file);
        let declared =
            bytes.as_ref().is_ok_and(|bytes| !read::is_unambiguous(bytes)).then(encoding);
        let encoding = declared.unwrap_or(UTF_8);
        let text = bytes.and_then(|bytes| read::decode(file, &bytes, encoding));
        let mut source = text.and_then(|text| skim(file, text));
        let is_generated = source.as_ref().is_ok_and(|source| generated::by_header(source.text()));
        let digest =
            source.as_ref().ok().filter(|_| takes_digest).map(|source| digest(source.text()));
        if let Ok(source) = &mut source
            && source.razor().is_none()
            && (is_generated || !source.may_capture())
        {
            let file = file.to_owned();
            source.forget_text(move || {
                read::text_in(&file, encoding).ok().filter(|_| stamp(&file) == before)
            });
        }
        Self { source: source.map(Arc::new), stamp: before, digest, declared, is_generated }
    }

    /// Whether the outline is of this text. The source's own text cannot tell, since it may have been read later.
    pub fn was_read_as(&self, text: &str) -> bool {
        self.digest == Some(digest(text))
    }

    pub fn is_current(&self, file: &Path) -> bool {
        self.source.is_ok() && self.stamp == stamp(file)
    }
}

fn digest(text: &str) -> u64 {
    FxBuildHasher.hash_one(text)
}

/// A file's time and size, taken before it was read.
type Stamp = (SystemTime, u64);

fn stamp(file: &Path) -> Option<Stamp> {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// One file with everything that is needed to ask the analysis about it.
pub struct Analysis<'a> {
    pub project: &'a Project,
    pub options: &'a Options,
    pub file: FileId,
    pub source: &'a Arc<SourceFile>,
    pub hiding: &'a Hiding,
}

/// The files among which callees are looked up.
#[derive(Clone)]
pub(crate) struct Context {
    pub project: Project,
    /// Sorted; the index is the file's ID.
    paths: Arc<[PathBuf]>,
    /// As they were read, before the project gave the Razor files their place.
    sources: Arc<[Arc<SourceFile>]>,
}

impl Context {
    pub fn recording(&self) -> Self {
        Self { project: self.project.recording(), ..self.clone() }
    }

    /// Only for a file that the context was built with, and that could be read.
    pub fn id(&self, path: &Path) -> FileId {
        FileId(self.paths.partition_point(|known| known.as_os_str() < path.as_os_str()) as u32)
    }
}

impl Workspace {
    pub fn new(overrides: Overrides) -> Result<Self, ThreadPoolBuildError> {
        Ok(Self {
            pool: ThreadPoolBuilder::new()
                .num_threads(overrides.threads)
                .stack_size(STACK_SIZE)
                .build()?,
            assemblies: Arc::new(Finder::new(&overrides.references, Arc::default())),
            overrides,
            problems: Vec::new(),
            folders: Folders::default(),
            settings: Settings::default(),
            listings: FxHashMap::default(),
            on_disk: FxHashMap::default(),
            takes_digests: false,
            fallback_roots: BTreeSet::new(),
            unsaved: FxHashMap::default(),
            last: None,
        })
    }

    /// Uses `text` instead of the file, which need not exist, until [`revert`](Self::revert).
    pub fn set_text(&mut self, path: &Path, text: String) -> Result<Arc<SourceFile>, Problem> {
        let source = Arc::new(self.pool.install(|| skim(path, text))?);
        self.unsaved.insert(path.into(), source.clone());
        Ok(source)
    }

    /// Goes back to what is on disk.
    pub fn revert(&mut self, path: &Path) {
        self.unsaved.remove(path.as_os_str());
        self.on_disk.remove(path.as_os_str());
    }

    pub(crate) fn refresh_settings(&mut self) {
        self.folders = Folders::default();
        self.settings = Settings::default();
        self.assemblies = Arc::new(self.assemblies.refreshed());
        let mut on_disk = std::mem::take(&mut self.on_disk);
        on_disk.retain(|file, loaded| {
            loaded.declared.is_none_or(|declared| declared == self.encoding_of(Path::new(file)))
        });
        self.on_disk = on_disk;
    }

    /// Runs `work` on one file with its project and settings, on a thread with enough stack for the analysis.
    pub fn analyse<T: Send>(
        &mut self,
        path: &Path,
        work: impl FnOnce(Analysis) -> T + Send,
    ) -> Result<T, Problem> {
        let root = self.root_of(path);
        let context = self.context(root.as_deref(), vec![path.to_owned()], &());
        self.analyse_in(&context, path, work)
    }

    pub(crate) fn analyse_in<T: Send>(
        &mut self,
        context: &Context,
        path: &Path,
        work: impl FnOnce(Analysis) -> T + Send,
    ) -> Result<T, Problem> {
        let options = self.settings_of(path)?.options(&self.overrides);
        let source = self.source(path)?;
        let hiding = Hiding::of(self, path)?;
        let analysis = Analysis {
            project: &context.project,
            options: &options,
            file: context.id(path),
            source: &source,
            hiding: &hiding,
        };
        self.pool.install(|| confine(path, || work(analysis)))
    }

    pub(crate) fn root_of(&mut self, file: &Path) -> Option<Arc<Path>> {
        self.folders
            .around(file)
            .root()
            .or_else(|| self.fallback_roots.iter().find(|root| file.starts_with(root)).cloned())
    }

    pub(crate) fn settings_of(&mut self, file: &Path) -> Result<FileSettings, Problem> {
        self.settings.of(file, &self.folders.around(file), &self.overrides, &mut self.problems)
    }

    /// The text of a source file's bytes, in the encoding that its settings declare.
    pub fn decode(&mut self, file: &Path, bytes: &[u8]) -> Result<String, Problem> {
        let encoding = if read::is_unambiguous(bytes) { UTF_8 } else { self.encoding_of(file) };
        read::decode(file, bytes, encoding)
    }

    fn encoding_of(&mut self, file: &Path) -> &'static Encoding {
        let around = self.folders.around(file);
        self.settings.encoding_of(file, &around, &self.overrides, &mut self.problems)
    }

    /// Reads and skims, on all threads, the files that are not known yet.
    pub(crate) fn load<'a>(
        &mut self,
        files: impl Iterator<Item = &'a Path>,
        progress: &dyn Progress,
    ) {
        let missing: Vec<_> = files
            .filter(|&file| {
                !self.on_disk.contains_key(file.as_os_str())
                    && !self.unsaved.contains_key(file.as_os_str())
            })
            .collect();
        progress.expect(missing.len());
        let shared = Mutex::new((&mut self.folders, &mut self.settings, &mut self.problems));
        let load = |&file: &&Path| {
            let loaded = Loaded::read(file, self.takes_digests, || {
                let (folders, settings, problems) =
                    &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
                settings.encoding_of(file, &folders.around(file), &self.overrides, problems)
            });
            progress.advance();
            (file.as_os_str().to_owned(), loaded)
        };
        let loaded: Vec<_> =
            self.pool.install(|| missing.par_iter().with_max_len(8).map(load).collect());
        self.on_disk.extend(loaded);
    }

    pub(crate) fn set_source(&mut self, file: &Path, source: SourceFile) {
        self.unsaved.insert(file.into(), Arc::new(source));
    }

    pub(crate) fn is_unsaved(&self, file: &Path) -> bool {
        self.unsaved.contains_key(file.as_os_str())
    }

    /// A file that has been loaded.
    pub(crate) fn source(&self, file: &Path) -> Result<Arc<SourceFile>, Problem> {
        let file = file.as_os_str();
        self.unsaved
            .get(file)
            .map_or_else(|| self.on_disk[file].source.clone(), |source| Ok(source.clone()))
    }

    /// Whether a comment at the top of a loaded file says that it is generated.
    pub(crate) fn has_generated_header(&self, file: &Path) -> bool {
        match self.unsaved.get(file.as_os_str()) {
            Some(source) => generated::by_header(source.text()),
            None => self.on_disk[file.as_os_str()].is_generated,
        }
    }

    /// The project of `files` and of everything under `root`.
    pub(crate) fn context(
        &mut self,
        root: Option<&Path>,
        files: Vec<PathBuf>,
        progress: &dyn Progress,
    ) -> Context {
        let (files, last) = (self.files_with(root, files), self.last.take());
        let context = self.assemble(files, last.as_ref(), progress);
        self.last.insert(context).clone()
    }

    /// `files` and everything under `root`, sorted.
    pub(crate) fn files_with(
        &mut self,
        root: Option<&Path>,
        mut files: Vec<PathBuf>,
    ) -> Vec<PathBuf> {
        if let Some(root) = root {
            files.extend_from_slice(&self.list(root).files);
        }
        let unsaved: Vec<_> = self.unsaved.keys().map(PathBuf::from).collect();
        files.extend(unsaved.into_iter().filter(|file| match root {
            Some(root) => file.starts_with(root),
            None => self.root_of(file).is_none(),
        }));
        paths::sort(&mut files);
        files
    }

    /// The project of just these sorted files. A file that cannot be read is left out; that is an error only where
    /// the file itself is to be checked.
    pub(crate) fn assemble(
        &mut self,
        files: Vec<PathBuf>,
        earlier: Option<&Context>,
        progress: &dyn Progress,
    ) -> Context {
        self.load(files.iter().map(PathBuf::as_path), progress);
        let readable = files
            .into_iter()
            .filter_map(|file| self.source(&file).ok().map(|source| (file, source)));
        let (paths, sources): (Vec<_>, _) = readable.unzip();
        self.context_of(paths.into(), sources, earlier)
    }

    /// The same files with the unsaved texts and the references of now, which is far cheaper than to look each up.
    pub(crate) fn reassemble(&self, earlier: &Context) -> Context {
        let mut sources = earlier.sources.to_vec();
        for (file, source) in &self.unsaved {
            if let Ok(id) = earlier.paths.binary_search_by(|known| known.as_os_str().cmp(file)) {
                sources[id] = source.clone();
            }
        }
        self.context_of(earlier.paths.clone(), sources, Some(earlier))
    }

    fn context_of(
        &self,
        paths: Arc<[PathBuf]>,
        files: Vec<Arc<SourceFile>>,
        earlier: Option<&Context>,
    ) -> Context {
        let sources = files.as_slice().into();
        let earlier = earlier.map(|earlier| &earlier.project);
        let project = self.pool.install(|| Project::with_paths_after(&paths, files, earlier));
        let (finder, files) = (self.assemblies.clone(), paths.clone());
        let references = move |id: FileId| finder.references_of(&files[id.0 as usize]);
        Context { project: project.with_references(references), paths, sources }
    }

    pub(crate) fn take_problems(&mut self) -> Vec<Problem> {
        self.problems.extend(self.assemblies.problems());
        self.problems.drain(..).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

fn skim(path: &Path, text: String) -> Result<SourceFile, Problem> {
    confine(path, || SourceFile::new(text, paths::language(path).unwrap_or(Language::CSharp)))
}
