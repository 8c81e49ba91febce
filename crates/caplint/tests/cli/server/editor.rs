//! A client of the language server.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use crate::sandbox::Sandbox;

pub struct Editor {
    pub sandbox: Sandbox,
    /// The messages that have been read from the server.
    pub heard: Vec<Value>,
    server: Child,
    messages: Receiver<Value>,
    version: i32,
}

impl Editor {
    /// With the sandbox as its workspace folder.
    pub fn start(files: &[(&str, &str)]) -> Self {
        let mut editor = Self::launch(files);
        editor.initialize(json!({ "capabilities": {}, "rootUri": editor.uri("") }));
        editor
    }

    /// Sends nothing yet.
    pub fn launch(files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox::with(files);
        let mut command = Command::new(env!("CARGO_BIN_EXE_caplint"));
        command.arg("server").current_dir(sandbox.root());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read(&mut stdout))
                .try_for_each(|message| sender.send(message).ok())
        });
        Self { sandbox, heard: Vec::new(), server, messages, version: 0 }
    }

    pub fn initialize(&mut self, params: Value) -> Value {
        let answer = self.request("initialize", params).unwrap();
        self.notify("initialized", json!({}));
        answer
    }

    /// Closes the server's input, and gives its exit status.
    pub fn leave(&mut self) -> i32 {
        drop(self.server.stdin.take());
        self.server.wait().unwrap().code().unwrap()
    }

    /// Sends `exit`, and gives the status of the server, which has to end by itself.
    pub fn exit(&mut self) -> i32 {
        self.notify("exit", Value::Null);
        let _kept_open = self.server.stdin.take();
        self.leave()
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.sandbox.path(name)).unwrap().into()
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.server.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(framed(notification(method, params)));
    }

    /// The result, or the code of the error.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, i64> {
        self.write(framed(
            json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }),
        ));
        self.response(json!(1))
    }

    #[track_caller]
    pub fn response(&mut self, id: Value) -> Result<Value, i64> {
        let answer =
            self.wait(|message| message.get("id") == Some(&id) && message["method"].is_null());
        answer.get("result").cloned().ok_or_else(|| answer["error"]["code"].as_i64().unwrap())
    }

    /// Waits for a message with this method, and gives its parameters.
    #[track_caller]
    pub fn notification(&mut self, method: &str) -> Value {
        self.wait(|message| message["method"] == method)["params"].take()
    }

    #[track_caller]
    fn wait(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(Duration::from_secs(60)).unwrap();
            self.heard.push(message.clone());
            if is_it(&message) {
                return message;
            }
        }
    }

    /// Waits until a file has so many findings.
    #[track_caller]
    pub fn findings(&mut self, name: &str, count: usize) -> Vec<Value> {
        let uri = self.uri(name);
        let findings = |message: &Value| -> Vec<_> {
            let all = message["params"]["diagnostics"].as_array().into_iter().flatten();
            all.filter(|found| found["code"].is_string() && found["code"] != "CAP000")
                .cloned()
                .collect()
        };
        findings(
            &self.wait(|message| {
                message["params"]["uri"] == uri && findings(message).len() == count
            }),
        )
    }

    /// How often a file's findings have been published, once they are up to date. Each check publishes them.
    pub fn checks_of(&mut self, name: &str) -> usize {
        self.actions(name, 0, Value::Null);
        let uri = self.uri(name);
        self.heard.iter().filter(|message| message["params"]["uri"] == uri).count()
    }

    pub fn opening(&self, name: &str, text: &str) -> Value {
        let document =
            json!({ "uri": self.uri(name), "languageId": "csharp", "version": 0, "text": text });
        notification("textDocument/didOpen", json!({ "textDocument": document }))
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.write(framed(self.opening(name, text)));
    }

    pub fn edit(&mut self, name: &str, changes: Value) -> Value {
        self.version += 1;
        let document = json!({ "uri": self.uri(name), "version": self.version });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        notification("textDocument/didChange", params)
    }

    pub fn change(&mut self, name: &str, changes: Value) {
        let edit = self.edit(name, changes);
        self.write(framed(edit));
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    pub fn changed_on_disk(&mut self, name: &str) {
        let changes = json!({ "changes": [{ "uri": self.uri(name), "type": 2 }] });
        self.notify("workspace/didChangeWatchedFiles", changes);
    }

    pub fn actions(&mut self, name: &str, line: u32, only: Value) -> Vec<Value> {
        let params = json!({
            "textDocument": { "uri": self.uri(name) },
            "range": range(line, 0, 0),
            "context": { "diagnostics": [], "only": only },
        });
        serde_json::from_value(self.request("textDocument/codeAction", params).unwrap()).unwrap()
    }

    pub fn apply(&mut self, name: &str, action: &Value) {
        let edits = action["edit"]["changes"][self.uri(name)].as_array().unwrap().iter().rev();
        self.change(
            name,
            edits.map(|edit| json!({ "range": edit["range"], "text": edit["newText"] })).collect(),
        );
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.leave();
    }
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).and_then(|_| output.read_line(&mut header)).ok()?;
    let length = header.strip_prefix("Content-Length: ")?.strip_suffix("\r\n\r\n")?;
    let mut body = vec![0; length.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

pub fn notification(method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "method": method, "params": params })
}

pub fn framed(body: impl ToString) -> String {
    let body = body.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

pub fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}
