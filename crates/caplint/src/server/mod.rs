//! `caplint server`: the Language Server Protocol over stdio. Protocol types stay inside this module.
//!
//! One loop handles each message in turn, and does a step of the [checks](Checks) whenever no message waits.

mod actions;
mod checks;
mod diagnostics;
mod document;
mod hover;
mod transport;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use caplint_workspace::{Level, LiveWorkspace};
use lsp_server::{ErrorCode, Notification, Request, ResponseError};
use lsp_types::{
    CodeActionParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, TextDocumentPositionParams, VersionedTextDocumentIdentifier,
};
use serde_json::{Value, from_value, json};

use self::checks::Checks;
use self::document::{Document, path_of};
use self::transport::{Event, Inbox, error};
use crate::Status;

const WATCHED: [&str; 3] = [
    "**/*.{cs,csx,razor,cshtml}",
    "**/*.{csproj,props,targets,sln,slnx}",
    "**/{caplint.toml,.editorconfig,.globalconfig,.gitignore}",
];

pub fn run() -> Result<Status> {
    let mut server = Server {
        inbox: Inbox::of_stdin(),
        phase: Phase::Starting,
        checks: Checks::new(LiveWorkspace::new().context("cannot start threads")?),
        can_register_watchers: false,
    };
    server.serve()?;
    // The protocol asks for status 1 from a server that ends without a shutdown.
    Ok(if server.phase == Phase::ShutDown { Status::Clean } else { Status::Findings })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server {
    inbox: Inbox,
    phase: Phase,
    checks: Checks,
    can_register_watchers: bool,
}

impl Server {
    fn serve(&mut self) -> std::io::Result<()> {
        loop {
            let is_running = self.phase == Phase::Running;
            let outcome = match self.inbox.next(self.checks.due().filter(|_| is_running)) {
                Event::Closed => return Ok(()),
                Event::Notification(notification) if notification.method == "exit" => return Ok(()),
                Event::Notification(_) if !is_running => Ok(()),
                Event::Notification(Notification { method, params }) => {
                    confined(|| self.hear(&method, params))
                        .with_context(|| format!("`{method}` was ignored"))
                }
                Event::Request(request) => {
                    Ok(transport::respond(json!(request.id), self.answer(request))?)
                }
                Event::Malformed(id, error) => Ok(transport::respond(id, Err(error))?),
                Event::Idle => confined(|| Ok(self.checks.work()?)),
            };
            if let Err(error) = outcome {
                checks::report(Level::Warning, &format!("{error:#}"))?;
            }
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result<Value, ResponseError> {
        let refuse = |code, reason| Err(error(code, format!("{method}: {reason}")));
        let result = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&params)),
            (Phase::Starting, _) => return refuse(ErrorCode::ServerNotInitialized, "too early"),
            (Phase::ShutDown, _) => return refuse(ErrorCode::InvalidRequest, "after the shutdown"),
            (_, "initialize") => return refuse(ErrorCode::InvalidRequest, "sent twice"),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            // Editors ask for actions after each keystroke, and each answer would cost a check.
            _ if self.inbox.cancels(&id) => return refuse(ErrorCode::RequestCanceled, "cancelled"),
            (_, "textDocument/codeAction") => confined(|| {
                let params: CodeActionParams = from_value(params)?;
                let document = self.checks.current(&params.text_document.uri.0)?;
                Ok(json!(document.map(|document| actions::offer(document, &params))))
            }),
            (_, "textDocument/hover") => confined(|| {
                let TextDocumentPositionParams { text_document, position } = from_value(params)?;
                self.checks.hover(&text_document.uri.0, position)
            }),
            _ => return refuse(ErrorCode::MethodNotFound, "not supported"),
        };
        result.map_err(|reason| match reason.is::<serde_json::Error>() {
            true => error(ErrorCode::InvalidParams, reason),
            false => error(ErrorCode::RequestFailed, format!("{reason:#}")),
        })
    }

    fn initialize(&mut self, client: &Value) -> Value {
        self.phase = Phase::Running;
        let mut roots = folders(&client["workspaceFolders"]);
        if roots.is_empty() {
            roots.extend(client["rootUri"].as_str().and_then(path_of));
        }
        self.checks.change_folders(&[], &roots);
        let watching = &client["capabilities"]["workspace"]["didChangeWatchedFiles"];
        self.can_register_watchers = watching["dynamicRegistration"] == true;
        json!({
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": 2, "save": true },
                "hoverProvider": true,
                "codeActionProvider": { "codeActionKinds": ["quickfix", actions::FIX_ALL] },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
            "serverInfo": { "name": "caplint", "version": env!("CARGO_PKG_VERSION") },
        })
    }

    fn hear(&mut self, method: &str, params: Value) -> Result<()> {
        match method {
            "initialized" if std::mem::take(&mut self.can_register_watchers) => {
                let registration = json!({ "registrations": [{
                    "id": "files",
                    "method": "workspace/didChangeWatchedFiles",
                    "registerOptions": { "watchers": WATCHED.map(|pattern| json!({ "globPattern": pattern })) },
                }] });
                let method = "client/registerCapability".to_owned();
                transport::send(Request::new(0.into(), method, registration))?;
            }
            "textDocument/didOpen" => {
                let item = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                if let Some(document) = Document::open(item) {
                    self.checks.open(document);
                }
            }
            "textDocument/didChange" => {
                let document: VersionedTextDocumentIdentifier =
                    from_value(params["textDocument"].clone())?;
                let changes = from_value(params["contentChanges"].clone())?;
                let uri = document.text_document_identifier.uri.0;
                self.checks.change(uri, document.version, changes);
            }
            "textDocument/didClose" => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.checks.close(uri)?;
            }
            "workspace/didChangeWatchedFiles" => {
                let changes = from_value::<DidChangeWatchedFilesParams>(params)?.changes;
                for path in changes.iter().filter_map(|change| path_of(&change.uri.0)) {
                    self.checks.changed_on_disk(&path);
                }
                self.checks.doubt_disk();
            }
            "workspace/didChangeWorkspaceFolders" => {
                let event = &params["event"];
                self.checks.change_folders(&folders(&event["removed"]), &folders(&event["added"]));
            }
            "textDocument/didSave" | "workspace/didChangeConfiguration" => self.checks.doubt_disk(),
            _ => {}
        }
        Ok(())
    }
}

/// Those of a list of workspace folders that are on the disk.
fn folders(list: &Value) -> Vec<PathBuf> {
    let folders = list.as_array().into_iter().flatten();
    folders.filter_map(|folder| path_of(folder["uri"].as_str()?)).collect()
}

/// A panic costs one message or one step, and not the server.
fn confined<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("a bug in caplint")))
}
