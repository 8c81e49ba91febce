//! Times the language server from an edit to its findings, while the files around the edited one are open too.
//!
//!     cargo bench --bench server -- [/absolute/path/File.cs [EDITS [OPEN]]]

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use caplint_workspace::{Overrides, Workspace, paths, read};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let path = paths::resolve(arguments.next().unwrap_or("../../examples/Menu.cs".into()).as_ref());
    let edits: usize = arguments.next().map_or(Ok(1000), |number| number.parse())?;
    let open: usize = arguments.next().map_or(Ok(200), |number| number.parse())?;

    let files = around(&path, open)?;
    let mut server = Server::start()?;
    for file in &files {
        let document =
            json!({ "uri": uri(file)?, "languageId": "csharp", "version": 0, "text": text(file)? });
        server.time("textDocument/didOpen", json!({ "textDocument": document }))?;
    }
    println!("opening {} files: {}", files.len(), server.cost());

    // A space typed at the start of the middle line, and deleted again.
    let (uri, line) = (uri(&path)?, text(&path)?.lines().count() / 2);
    let place = |character| json!({ "line": line, "character": character });
    let mut version = 0;
    // Gaps of up to 0.4 s let a keystroke meet the work that the server does in a pause.
    for (manner, edits, longest_gap) in
        [("with no gap", edits, 0), ("with gaps", edits.min(100), 400)]
    {
        let mut times = Vec::new();
        for edit in 0..edits.max(1) {
            std::thread::sleep(Duration::from_millis((longest_gap * edit / edits.max(1)) as u64));
            version += 1;
            let (end, typed) = if version % 2 == 1 { (0, " ") } else { (1, "") };
            let change =
                json!({ "range": { "start": place(0), "end": place(end) }, "text": typed });
            let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [change] });
            times.push(server.time("textDocument/didChange", params)?);
        }
        times.sort();
        let (count, cost) = (times.len(), server.cost());
        let (median, slow) = (times[count / 2], times[count * 99 / 100]);
        println!("{count} edits {manner}: median {median:.1?}, 99th percentile {slow:.1?}, {cost}");
    }
    drop(server.process.stdin.take());
    server.process.wait()?;
    Ok(())
}

/// `path`, then other files of the nearest folder that has enough, up to the top of the repository.
fn around(path: &Path, count: usize) -> Result<Vec<PathBuf>> {
    let mut workspace = Workspace::new(Overrides::default())?;
    let mut files = Vec::new();
    for folder in path.ancestors().skip(1) {
        files = workspace.find(&[folder.to_owned()]);
        if files.len() >= count || folder.join(".git").exists() {
            break;
        }
    }
    let others = files.into_iter().filter(|file| file != path);
    Ok(std::iter::once(path.to_owned()).chain(others).take(count.max(1)).collect())
}

fn uri(path: &Path) -> Result<String> {
    Ok(Url::from_file_path(path).ok().context("not a file path")?.into())
}

fn text(path: &Path) -> Result<String> {
    read::text(path).map_err(|problem| anyhow!(problem.message))
}

struct Server {
    process: Child,
    /// The parameters of each publication of findings. There is one for each check.
    published: Receiver<Value>,
    /// Since the last [`cost`](Self::cost).
    checks: usize,
    /// Up to the last [`cost`](Self::cost), in hundredths of a second.
    cpu: u64,
}

impl Server {
    fn start() -> Result<Self> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_caplint"));
        let mut process =
            command.arg("server").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut output = BufReader::new(process.stdout.take().context("no stdout")?);
        let (sender, published) = channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                if let Message::Notification(Notification { method, params }) = message
                    && method == "textDocument/publishDiagnostics"
                {
                    _ = sender.send(params);
                }
            }
        });
        let mut server = Self { process, published, checks: 0, cpu: 0 };
        server.send(Request::new(0.into(), "initialize".into(), json!({ "capabilities": {} })))?;
        server.send(Notification::new("initialized".into(), json!({})))?;
        Ok(server)
    }

    fn send(&mut self, message: impl Into<Message>) -> Result<()> {
        Ok(message.into().write(self.process.stdin.as_mut().context("no stdin")?)?)
    }

    /// From a notification about a document to the findings of that version.
    fn time(&mut self, method: &str, params: Value) -> Result<Duration> {
        let name = |document: &Value| ["uri", "version"].map(|key| document[key].clone());
        let (awaited, start) = (name(&params["textDocument"]), Instant::now());
        self.send(Notification::new(method.into(), params))?;
        loop {
            self.checks += 1;
            if name(&self.published.recv().context("the server ended")?) == awaited {
                return Ok(start.elapsed());
            }
        }
    }

    /// Waits until the server is quiet, and tells what it has spent since the last time. Only Linux gives CPU time
    /// and memory.
    fn cost(&mut self) -> String {
        while self.published.recv_timeout(Duration::from_secs(1)).is_ok() {
            self.checks += 1;
        }
        let read =
            |name| std::fs::read_to_string(format!("/proc/{}/{name}", self.process.id())).ok();
        let mut cost = format!("{} checks", std::mem::take(&mut self.checks));
        if let (Some(stat), Some(status)) = (read("stat"), read("status")) {
            let cpu: u64 = stat.split(' ').skip(13).take(2).flat_map(str::parse::<u64>).sum();
            let spent = (cpu - std::mem::replace(&mut self.cpu, cpu)) as f64 / 100.0;
            let memory =
                status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or_default();
            cost += &format!(", {spent:.2} s of CPU, memory {}", memory.trim());
        }
        cost
    }
}
