//! The life of the server, and messages that are malformed or odd.

use serde_json::{Value, json};

use super::editor::{Editor, framed, notification, range};
use crate::sandbox::{BUG, CALLER, KEEPS};

const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;
const NOT_INITIALIZED: i64 = -32002;
const CANCELLED: i64 = -32800;

#[test]
fn before_initialize_requests_are_refused_and_notifications_dropped() {
    let mut editor = Editor::launch(&[]);
    editor.open("Early.cs", BUG);
    assert_eq!(editor.request("shutdown", Value::Null), Err(NOT_INITIALIZED));
    editor.initialize(json!({ "capabilities": {} }));
    assert_eq!(editor.request("initialize", json!({ "capabilities": {} })), Err(INVALID_REQUEST));
    editor.open("A.cs", BUG);
    editor.findings("A.cs", 1);
    let early = json!({ "textDocument": { "uri": editor.uri("Early.cs") }, "position": { "line": 9, "character": 27 } });
    assert_eq!(editor.request("textDocument/hover", early), Ok(Value::Null));
}

#[test]
fn after_shutdown_only_exit_is_heeded() {
    let mut editor = Editor::start(&[]);
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    editor.heard.clear();
    editor.open("A.cs", BUG);
    assert_eq!(editor.request("textDocument/hover", json!({})), Err(INVALID_REQUEST));
    assert_eq!(editor.request("shutdown", Value::Null), Err(INVALID_REQUEST));
    assert_eq!(editor.heard.len(), 2);
    assert_eq!(editor.exit(), 0);
}

#[test]
fn the_status_is_1_without_a_shutdown() {
    assert_eq!(Editor::launch(&[]).exit(), 1);
    assert_eq!(Editor::start(&[]).exit(), 1);
    assert_eq!(Editor::start(&[]).leave(), 1);
    let mut editor = Editor::start(&[]);
    editor.request("shutdown", Value::Null).unwrap();
    assert_eq!(editor.leave(), 0);
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_is_served() {
    let request =
        |id: Value, method: Value| framed(json!({ "id": id, "method": method, "params": {} }));
    let mut editor = Editor::start(&[]);
    for (bytes, id, code) in [
        (framed("{ \"id\": 2, \"method"), Value::Null, PARSE_ERROR),
        (framed(""), Value::Null, PARSE_ERROR),
        (framed("[".repeat(100_000)), Value::Null, PARSE_ERROR),
        (framed("[]"), Value::Null, INVALID_REQUEST),
        (framed("{}"), Value::Null, INVALID_REQUEST),
        (request(json!("a"), json!(7)), json!("a"), INVALID_REQUEST),
        (request(json!({}), json!("shutdown")), Value::Null, INVALID_REQUEST),
        (request(json!(2), json!("textDocument/codeAction")), json!(2), INVALID_PARAMS),
        (request(json!(3), json!("textDocument/rename")), json!(3), METHOD_NOT_FOUND),
        ("Content-Type: text\r\n\r\n{}".to_owned(), Value::Null, PARSE_ERROR),
        ("Content-Length: many\r\n\r\n{}".to_owned(), Value::Null, PARSE_ERROR),
        ("Content-Length: 99999999999999\r\n\r\n{}".to_owned(), Value::Null, PARSE_ERROR),
        ("Content-Length: 3\r\n\r\n{\"too\":\"short\"}".to_owned(), Value::Null, PARSE_ERROR),
    ] {
        editor.write(&bytes);
        assert_eq!(editor.response(id), Err(code), "{bytes:.80}");
        editor.open("A.cs", BUG);
        editor.findings("A.cs", 1);
    }
    editor.write(b"Content-Length: 2\r\n\r\n\xff\xfe");
    assert_eq!(editor.response(Value::Null), Err(PARSE_ERROR));
    editor.write(framed(editor.opening("B.cs", BUG)).replace("\r\n", "\n").replacen('C', "\nc", 1));
    editor.findings("B.cs", 1);
}

#[test]
fn a_notification_with_bad_parameters_is_logged_and_changes_nothing() {
    let mut editor = Editor::start(&[]);
    editor.open("A.cs", BUG);
    editor.findings("A.cs", 1);
    let bad_range = editor.edit("A.cs", json!([{ "range": { "start": -1 }, "text": "" }]));
    let bad_document = notification("textDocument/didOpen", json!({ "textDocument": 7 }));
    for bad in [bad_range, bad_document, notification("textDocument/didChange", json!(7))] {
        editor.write(framed(&bad));
        let logged = editor.notification("window/logMessage")["message"].to_string();
        assert!(logged.contains(bad["method"].as_str().unwrap()), "{logged}");
    }
    editor.change("A.cs", json!([{ "range": range(9, 0, 0), "text": " " }]));
    assert_eq!(editor.findings("A.cs", 1)[0]["range"], range(9, 49, 50));
}

#[test]
fn a_lone_surrogate_in_the_text_is_one_column_wide() {
    let mut editor = Editor::start(&[]);
    let opening = editor.opening("A.cs", &BUG.replace("actions.Add", "/*HERE*/actions.Add"));
    for (escapes, width) in
        [(r"\ud83d", 1), (r"\uDE00\uD83D", 2), (r"\ud83d\ud83d\ude00", 3), (r"\\ud83d\ude00", 7)]
    {
        editor.write(framed(opening.to_string().replace("HERE", escapes)));
        assert_eq!(editor.findings("A.cs", 1)[0]["range"], range(9, 52 + width, 53 + width));
    }
}

#[test]
fn an_edit_can_cut_a_surrogate_pair() {
    let mut editor = Editor::start(&[]);
    // The halves are in columns 14 and 15.
    let text = BUG.replace("actions.Add", "/*😀*/actions.Add");
    for (start, end, typed, column) in [(14, 15, "", 53), (15, 16, "", 53), (15, 15, "x", 55)] {
        editor.open("A.cs", &text);
        editor.findings("A.cs", 1);
        editor.change("A.cs", json!([{ "range": range(9, start, end), "text": typed }]));
        assert_eq!(editor.findings("A.cs", 1)[0]["range"], range(9, column, column + 1));
    }
}

#[test]
fn workspace_folders_come_and_go() {
    let mut editor = Editor::launch(&[("App/Hub.cs", KEEPS)]);
    let folder = json!([{ "uri": editor.uri("App"), "name": "App" }]);
    let server = editor.initialize(
        json!({ "capabilities": {}, "rootUri": editor.uri("App"), "workspaceFolders": folder }),
    );
    assert_eq!(
        server["capabilities"]["workspace"]["workspaceFolders"]["changeNotifications"],
        true
    );
    editor.open("App/Caller.cs", CALLER);
    editor.findings("App/Caller.cs", 1);
    for (added, removed, found) in [(&json!([]), &folder, 0), (&folder, &json!([]), 1)] {
        let event = json!({ "event": { "added": added, "removed": removed } });
        editor.notify("workspace/didChangeWorkspaceFolders", event);
        editor.findings("App/Caller.cs", found);
    }
}

#[test]
fn watchers_are_registered_if_the_client_can_have_them() {
    let mut editor = Editor::launch(&[]);
    let watching = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } });
    editor.initialize(json!({ "capabilities": { "workspace": watching } }));
    let asked = editor.notification("client/registerCapability");
    assert_eq!(asked["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
    editor.heard.clear();
    editor.write(framed(json!({ "id": 0, "result": null })));
    editor.request("shutdown", Value::Null).unwrap();
    assert_eq!(editor.heard.len(), 1);
}

/// What the server reads ahead depends on timing, so this asks only that most of a long burst is saved.
#[test]
fn a_burst_of_edits_and_cancelled_requests_costs_few_checks() {
    const EDITS: usize = 200;
    let mut editor = Editor::start(&[]);
    editor.open("A.cs", &BUG.repeat(40));
    let place = json!({ "textDocument": { "uri": editor.uri("A.cs") }, "position": { "line": 0, "character": 0 } });
    let mut burst = String::new();
    for id in 2..2 + EDITS {
        burst += &framed(editor.edit("A.cs", json!([{ "range": range(9, 0, 0), "text": " " }])));
        burst += &framed(json!({ "id": id, "method": "textDocument/hover", "params": place }));
        burst += &framed(notification("$/cancelRequest", json!({ "id": id })));
    }
    editor.write(burst);
    assert!(editor.checks_of("A.cs") < EDITS / 2);
    assert!(editor.heard.iter().any(|message| message["error"]["code"] == CANCELLED));
    let last = editor.heard.iter().rfind(|message| message["params"]["uri"].is_string()).unwrap();
    assert_eq!(last["params"]["version"], EDITS);
    assert_eq!(last["params"]["diagnostics"][0]["range"]["start"]["character"], 48 + EDITS);
}
