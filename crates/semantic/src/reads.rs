//! What a piece of work has read of a project, and whether a later state would read the same.
//!
//! A project gives out three things: a file, the entries of an index under a name, and a file's
//! references. Work that is given the same again has the same result.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use caplint_assembly::References;
use caplint_syntax::SourceFile;
use rustc_hash::FxHashMap;

use crate::index::{Entry, Index};
use crate::{FileId, Project};

#[derive(Default)]
pub struct Reads {
    files: FxHashMap<FileId, FileRead>,
    /// How many entries each lookup gave. Their files are among `files`, so while those are
    /// unchanged, the same number means the same entries.
    lookups: FxHashMap<(Index, u32), usize>,
    /// A lookup gave entries in several files. The nearest wins, which a new file can alter.
    has_namesakes: bool,
}

struct FileRead {
    /// Stands for the content. Its address is not given to another file while this lives.
    source: Weak<SourceFile>,
    references: Option<References>,
}

impl Reads {
    /// Whether the same work would read the same in `project`.
    pub fn hold_in(&self, project: &Project) -> bool {
        let files = project.files();
        let is_unchanged = |(&id, read): (&FileId, &FileRead)| {
            let is_it = |file: &Arc<SourceFile>| Arc::as_ptr(file) == read.source.as_ptr();
            let now = match files.get(id.0 as usize) {
                Some(file) if is_it(file) => Some(id),
                _ if self.has_namesakes => None,
                _ => files.iter().position(is_it).map(|at| FileId(at as u32)),
            };
            now.is_some_and(|id| {
                read.references.as_ref().is_none_or(|used| used.hold_in(&project.references(id)))
            })
        };
        self.files.iter().all(is_unchanged)
            && (self.lookups.iter())
                .all(|(&(index, hash), &count)| project.entries(index, hash).len() == count)
    }

    fn file(&mut self, files: &[Arc<SourceFile>], id: FileId) -> &mut FileRead {
        let new = || FileRead { source: Arc::downgrade(&files[id.0 as usize]), references: None };
        self.files.entry(id).or_insert_with(new)
    }
}

pub(crate) struct Recorder {
    reads: Mutex<Reads>,
    /// The file that was noted last. Most reads are of the same file as the one before.
    last: AtomicU32,
}

impl Recorder {
    pub fn new() -> Self {
        Self { reads: Mutex::default(), last: u32::MAX.into() }
    }

    pub fn file(&self, files: &[Arc<SourceFile>], id: FileId) {
        if self.last.load(Ordering::Relaxed) != id.0 {
            self.last.store(id.0, Ordering::Relaxed);
            self.reads().file(files, id);
        }
    }

    pub fn lookup(&self, files: &[Arc<SourceFile>], index: Index, hash: u32, found: &[Entry]) {
        let mut reads = self.reads();
        if reads.lookups.insert((index, hash), found.len()).is_none() {
            for entry in found {
                reads.file(files, entry.file);
                reads.has_namesakes |= entry.file != found[0].file;
            }
        }
    }

    pub fn references(&self, files: &[Arc<SourceFile>], id: FileId, references: &References) {
        self.reads().file(files, id).references = Some(references.clone());
    }

    pub fn take(&self) -> Reads {
        self.last.store(u32::MAX, Ordering::Relaxed);
        std::mem::take(&mut self.reads())
    }

    fn reads(&self) -> MutexGuard<'_, Reads> {
        self.reads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
