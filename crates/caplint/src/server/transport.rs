//! Messages on stdin and stdout. The reader of `lsp_server` ends at the first malformed message; this one goes on.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Instant;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, ResponseError};
use regex_lite::{Captures, Regex};
use serde_json::{Value, from_value, json};

/// A longer message is taken for a mistake in its header.
const SIZE_LIMIT: u64 = 256 << 20;

pub(super) enum Event {
    Request(Request),
    Notification(Notification),
    /// With the ID to answer to, which is null if none could be read.
    Malformed(Value, ResponseError),
    /// No message came in time.
    Idle,
    Closed,
}

/// The messages that have come in. A thread reads ahead, so that the server can tell whether one waits.
pub(super) struct Inbox {
    receiver: Receiver<Event>,
    waiting: VecDeque<Event>,
}

impl Inbox {
    pub fn of_stdin() -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            std::iter::from_fn(|| read_body(&mut input))
                .filter_map(|body| body.map_or_else(|reason| Some(unreadable(reason)), decode))
                .try_for_each(|event| sender.send(event).ok())
        });
        Self { receiver, waiting: VecDeque::new() }
    }

    /// Waits no longer than until `deadline`.
    pub fn next(&mut self, deadline: Option<Instant>) -> Event {
        self.waiting.pop_front().unwrap_or_else(|| {
            let Some(deadline) = deadline else {
                return self.receiver.recv().unwrap_or(Event::Closed);
            };
            match self.receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(event) => event,
                Err(RecvTimeoutError::Timeout) => Event::Idle,
                Err(RecvTimeoutError::Disconnected) => Event::Closed,
            }
        })
    }

    /// Whether a message that waits takes this request back.
    pub fn cancels(&mut self, id: &RequestId) -> bool {
        self.waiting.extend(self.receiver.try_iter());
        let id = json!(id);
        self.waiting.iter().any(|event| {
            matches!(event, Event::Notification(Notification { method, params })
                if method == "$/cancelRequest" && params["id"] == id)
        })
    }
}

/// `None` at the end of the input. After a wrong length, the next header can start in the middle of a line.
fn read_body(input: &mut impl BufRead) -> Option<Result<Vec<u8>, &'static str>> {
    let mut length = Err("the header has no Content-Length");
    let mut has_header = false;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() && has_header {
            break;
        }
        has_header = !line.is_empty();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            let number = number.trim().parse().ok().filter(|&number| number <= SIZE_LIMIT);
            length = number.ok_or("the Content-Length is not valid");
        }
    }
    let length = match length {
        Ok(length) => length,
        Err(reason) => return Some(Err(reason)),
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&read| read as u64 == length)?;
    Some(Ok(body))
}

/// `None` for a response, since the server awaits none.
fn decode(body: Vec<u8>) -> Option<Event> {
    let text = String::from_utf8_lossy(&body);
    let parsed = serde_json::from_str(&text)
        .or_else(|_| serde_json::from_str::<Value>(&without_lone_surrogates(&text)));
    let message = match parsed {
        Ok(message) => message,
        Err(error) => return Some(unreadable(error)),
    };
    let has = |key| message.get(key).is_some();
    if !has("method") && (has("result") || has("error")) {
        return None;
    }
    let id = message.get("id").cloned();
    let event = match id {
        Some(_) => from_value(message).map(Event::Request),
        None => from_value(message).map(Event::Notification),
    };
    Some(event.unwrap_or_else(|reason| {
        let id = id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default();
        Event::Malformed(id, error(ErrorCode::InvalidRequest, reason))
    }))
}

/// An editor's text may hold half a surrogate pair, which a Rust string cannot. U+FFFD is as wide in UTF-16.
fn without_lone_surrogates(json: &str) -> String {
    let escape = r"(?i)\\(?:ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(ud[89a-f][0-9a-f]{2})|.)";
    let mend = |escape: &Captures| escape.get(1).map_or(&escape[0], |_| "\u{fffd}").to_owned();
    Regex::new(escape).expect("the pattern is valid").replace_all(json, mend).into_owned()
}

fn unreadable(reason: impl ToString) -> Event {
    Event::Malformed(Value::Null, error(ErrorCode::ParseError, reason))
}

pub(super) fn error(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

/// Written here because a `Response` of `lsp_server` cannot have a null ID.
pub(super) fn respond(id: Value, result: Result<Value, ResponseError>) -> io::Result<()> {
    let response = match result {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
        Err(error) => json!({ "jsonrpc": "2.0", "id": id, "error": error }),
    };
    let (body, mut output) = (response.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

pub(super) fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

pub(super) fn notify(method: &str, params: impl serde::Serialize) -> io::Result<()> {
    send(Notification::new(method.to_owned(), params))
}
