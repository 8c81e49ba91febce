//! The open documents, and the order in which they are checked.
//!
//! An edited document is checked as soon as no message waits, so a burst of edits costs one check. The others wait
//! for a pause in the typing, and then the workspace checks those that have read something that changed.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use caplint_explain::glance;
use caplint_workspace::{Analysis, Level, LiveWorkspace, Problem};
use lsp_types::{Diagnostic, Position, PublishDiagnosticsParams, Uri};
use serde_json::{Value, json};

use super::document::{Change, Document};
use super::transport::notify;
use super::{diagnostics, hover};
use crate::terminal;

/// How long after an edit the other documents and the disk are looked at. A check cannot be interrupted, so one that
/// started sooner could hold up the next keystroke.
const PAUSE: Duration = Duration::from_millis(150);

pub(super) struct Checks {
    workspace: LiveWorkspace,
    /// By URI, as in the fields below.
    documents: BTreeMap<String, Document>,
    /// The documents that await their findings, with the latest edit last.
    edited: Vec<String>,
    /// The documents whose text the workspace has yet to get.
    unsent: BTreeSet<String>,
    /// The documents that have not been looked at since the last change to anything.
    doubtful: BTreeSet<String>,
    pause_ends: Instant,
    /// Not every client watches files, so the settings, which are small, are read again after each change.
    are_settings_doubtful: bool,
    is_disk_doubtful: bool,
    /// The warnings that the user has been given.
    logged: BTreeSet<Problem>,
}

impl Checks {
    pub fn new(workspace: LiveWorkspace) -> Self {
        Self {
            workspace,
            documents: BTreeMap::new(),
            edited: Vec::new(),
            unsent: BTreeSet::new(),
            doubtful: BTreeSet::new(),
            pause_ends: Instant::now(),
            are_settings_doubtful: false,
            is_disk_doubtful: false,
            logged: BTreeSet::new(),
        }
    }

    pub fn open(&mut self, document: Document) {
        let uri = document.uri.0.clone();
        self.documents.insert(uri.clone(), document);
        self.is_disk_doubtful = true;
        self.note_edit(uri);
    }

    pub fn change(&mut self, uri: String, version: i32, changes: Vec<Change>) {
        if let Some(document) = self.documents.get_mut(&uri) {
            document.change(version, changes);
            self.note_edit(uri);
        }
    }

    pub fn close(&mut self, uri: Uri) -> io::Result<()> {
        let Some(document) = self.documents.remove(&uri.0) else { return Ok(()) };
        self.workspace.close(&document.path);
        self.doubt_all();
        publish(uri, None, Vec::new())
    }

    pub fn changed_on_disk(&mut self, path: &Path) {
        self.workspace.changed_on_disk(path);
    }

    /// Has the disk looked at again. A checkout or a build reports its changes in many messages.
    pub fn doubt_disk(&mut self) {
        if !std::mem::replace(&mut self.is_disk_doubtful, true) {
            self.pause_ends = Instant::now() + PAUSE;
        }
        self.doubt_all();
    }

    pub fn change_folders(&mut self, removed: &[PathBuf], added: &[PathBuf]) {
        removed.iter().for_each(|folder| self.workspace.remove_folder(folder));
        added.iter().for_each(|folder| self.workspace.add_folder(folder));
        self.doubt_disk();
    }

    fn note_edit(&mut self, uri: String) {
        self.edited.retain(|other| *other != uri);
        self.edited.push(uri.clone());
        self.unsent.insert(uri);
        self.pause_ends = Instant::now() + PAUSE;
        self.doubt_all();
    }

    fn doubt_all(&mut self) {
        self.are_settings_doubtful = true;
        self.doubtful = self.documents.keys().cloned().collect();
    }

    /// When there is something for [`work`](Self::work) to do.
    pub fn due(&self) -> Option<Instant> {
        if self.edited.is_empty() {
            (self.is_disk_doubtful || !self.doubtful.is_empty()).then_some(self.pause_ends)
        } else {
            Some(Instant::now())
        }
    }

    /// Does the most urgent step.
    pub fn work(&mut self) -> io::Result<()> {
        if let Some(uri) = self.edited.last().cloned() {
            self.update(&uri)
        } else if std::mem::take(&mut self.is_disk_doubtful) {
            self.workspace.refresh();
            self.doubt_all();
            Ok(())
        } else {
            self.doubtful.first().cloned().map_or(Ok(()), |uri| self.update(&uri))
        }
    }

    /// A document with its findings brought up to date.
    pub fn current(&mut self, uri: &str) -> io::Result<Option<&Document>> {
        self.update(uri)?;
        Ok(self.documents.get(uri))
    }

    pub fn hover(&mut self, uri: &str, position: Position) -> anyhow::Result<Value> {
        self.update(uri)?;
        let Some(document) = self.documents.get(uri).filter(|open| open.checked.is_some()) else {
            return Ok(Value::Null);
        };
        let offset = document.places().offset(position);
        let look = |Analysis { project, file, options, hiding, .. }: Analysis| {
            glance(project, file, options, &|found| hiding.reasons(found), offset)
        };
        let found = self.workspace.analyse(&document.path, look).map_err(terminal::failure)?;
        Ok(found.map_or(Value::Null, |glance| hover::of(document, glance)))
    }

    fn update(&mut self, uri: &str) -> io::Result<()> {
        let is_awaited = self.edited.extract_if(.., |edited| edited == uri).count() > 0;
        if !self.doubtful.remove(uri) {
            return Ok(());
        }
        self.synchronise()?;
        let Some(document) = self.documents.get_mut(uri) else { return Ok(()) };
        let mut run = self.workspace.check_if_stale(&document.path, &mut document.inputs);
        if let Some(run) = &mut run {
            document.checked = run.files.pop();
        }
        // After a failed skim the workspace still has the text of an earlier version.
        document.checked.take_if(|checked| checked.source.text() != document.text);
        if is_awaited || run.is_some() {
            publish(document.uri.clone(), Some(document.version), diagnostics::of(document))?;
        }
        run.map_or(Ok(()), |run| self.tell(uri, run.problems))
    }

    /// Gives the workspace what has changed in the editor.
    fn synchronise(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.are_settings_doubtful) {
            self.workspace.refresh_settings();
        }
        while let Some(uri) = self.unsent.pop_first() {
            if let Some(document) = self.documents.get(&uri)
                && let Err(problem) = self.workspace.edit(&document.path, &document.text)
            {
                self.tell(&uri, vec![problem])?;
            }
        }
        Ok(())
    }

    /// Shows an error once for as long as it lasts, however many documents it stops, and logs a warning once.
    fn tell(&mut self, uri: &str, mut problems: Vec<Problem>) -> io::Result<()> {
        for problem in &problems {
            let is_new = match problem.level {
                Level::Error => self.documents.values().all(|open| !open.errors.contains(problem)),
                Level::Warning => self.logged.insert(problem.clone()),
            };
            if is_new {
                report(problem.level, &problem.describe(terminal::working_folder()))?;
            }
        }
        problems.retain(|problem| problem.level == Level::Error);
        if let Some(document) = self.documents.get_mut(uri) {
            document.errors = problems;
        }
        Ok(())
    }
}

/// Shows an error to the user, or puts a warning in the client's log.
pub(super) fn report(level: Level, text: &str) -> io::Result<()> {
    let (method, kind) = match level {
        Level::Error => ("window/showMessage", 1),
        Level::Warning => ("window/logMessage", 2),
    };
    let message = format!("caplint: {}", terminal::printable(text));
    notify(method, json!({ "type": kind, "message": message }))
}

fn publish(uri: Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) -> io::Result<()> {
    notify(
        "textDocument/publishDiagnostics",
        PublishDiagnosticsParams { uri, version, diagnostics },
    )
}
