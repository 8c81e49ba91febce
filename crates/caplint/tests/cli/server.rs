//! The language server, driven over stdio.

mod dependencies;
mod editor;
mod protocol;

use serde_json::{Value, json};

use self::editor::{Editor, range};
use crate::fix::TOTAL;
use crate::sandbox::{BUG, CALLER, KEEPS, RUNS};

#[test]
fn a_script_is_checked() {
    let mut editor = Editor::start(&[]);
    editor.open("build.csx", crate::scripts::SCRIPT);
    assert_eq!(editor.findings("build.csx", 1)[0]["code"], "CAP001");
}

#[test]
fn findings_follow_the_unsaved_text() {
    let mut editor = Editor::start(&[]);
    editor.open("My Menü.cs", BUG);
    let found = editor.findings("My Menü.cs", 1).remove(0);
    assert_eq!(
        (&found["code"], &found["severity"], &found["range"]),
        (&json!("CAP001"), &json!(2), &range(9, 48, 49))
    );
    assert_eq!(found["relatedInformation"][0]["location"]["uri"], editor.uri("My Menü.cs"));

    editor.change("My Menü.cs", json!([{ "range": range(9, 0, 0), "text": "/*😀*/" }]));
    assert_eq!(editor.findings("My Menü.cs", 1)[0]["range"], range(9, 54, 55));
    editor.change("My Menü.cs", json!([{ "range": range(9, 54, 55), "text": "0" }]));
    editor.findings("My Menü.cs", 0);
    editor.change(
        "My Menü.cs",
        json!([{ "text": BUG }, { "range": range(99, 7, 3), "text": "class Half { void M(" }]),
    );
    editor.findings("My Menü.cs", 1);
    editor.close("My Menü.cs");
    editor.findings("My Menü.cs", 0);
}

#[test]
fn an_edit_to_a_helper_updates_its_callers() {
    let mut editor = Editor::start(&[("Hub.cs", KEEPS)]);
    editor.open("Caller.cs", CALLER);
    editor.findings("Caller.cs", 1);
    editor.open("Hub.cs", RUNS);
    editor.findings("Caller.cs", 0);
    editor.close("Hub.cs");
    editor.findings("Caller.cs", 1);
    editor.sandbox.write("Hub.cs", RUNS);
    editor.changed_on_disk("Hub.cs");
    editor.findings("Caller.cs", 0);
}

#[test]
fn settings_reload_and_their_mistakes_are_shown() {
    let mut editor =
        Editor::start(&[(".editorconfig", "[*]\ndotnet_diagnostic.CAP001.severity = silent")]);
    editor.open("A.cs", BUG);
    assert_eq!(editor.findings("A.cs", 1)[0]["severity"], 4);
    editor.sandbox.write("caplint.toml", "ignore = ['CAP001']");
    editor.change("A.cs", json!([{ "text": BUG }]));
    editor.findings("A.cs", 0);
    editor.sandbox.write("caplint.toml", "ignor = []");
    editor.change("A.cs", json!([{ "text": BUG }]));
    let shown = editor.notification("window/showMessage");
    assert_eq!(
        shown["message"],
        "caplint: caplint.toml:1: unknown key `ignor`; the nearest is `ignore`"
    );
}

#[test]
fn a_finding_can_be_suppressed_where_a_pragma_can_stand() {
    let mut editor = Editor::start(&[]);
    editor.open("A.cs", &BUG.replace('\n', "\r\n"));
    assert!(editor.actions("A.cs", 0, json!(["quickfix"])).is_empty());
    let suppress = editor.actions("A.cs", 9, json!(["quickfix"])).pop().unwrap();
    assert_eq!(suppress["title"], "Suppress CAP001 on this line");
    assert_eq!(
        suppress["edit"]["changes"][editor.uri("A.cs")][0]["newText"],
        "#pragma warning disable CAP001\r\n"
    );
    editor.apply("A.cs", &suppress);
    editor.findings("A.cs", 0);

    editor.change("A.cs", json!([{ "text": BUG.replace("(i));", "(i)); var text = @\"a\nb\";") }]));
    editor.findings("A.cs", 1);
    assert!(
        editor
            .actions("A.cs", 9, Value::Null)
            .iter()
            .all(|action| action["title"] != suppress["title"])
    );
}

#[test]
fn in_markup_the_pragma_stands_in_a_comment() {
    let mut editor = Editor::start(&[]);
    editor.open("A.razor", "@for (var i = 0; i < 3; i++) {\n<p>\n<Card>@i</Card>\n</p> }");
    let suppress = editor.actions("A.razor", 2, json!(["quickfix"])).pop().unwrap();
    assert_eq!(
        suppress["edit"]["changes"][editor.uri("A.razor")][0]["newText"],
        "@* #pragma warning disable CAP001 *@\n"
    );
    editor.apply("A.razor", &suppress);
    editor.findings("A.razor", 0);
}

#[test]
fn one_finding_or_all_can_be_repaired() {
    let mut editor = Editor::start(&[]);
    let again = |name| BUG[BUG.find("class").unwrap()..].replace("Menu", name);
    editor.open("A.cs", &format!("{BUG}{}{}", again("Second"), again("Third")));
    editor.findings("A.cs", 3);
    let copy = editor.actions("A.cs", 9, Value::Null).remove(0);
    assert_eq!(copy["isPreferred"], true);
    editor.apply("A.cs", &copy);
    editor.findings("A.cs", 2);
    let all = editor.actions("A.cs", 0, json!(["source.fixAll"])).remove(0);
    editor.apply("A.cs", &all);
    editor.findings("A.cs", 0);
}

#[test]
fn an_unsafe_repair_is_marked_and_is_no_part_of_fix_all() {
    let mut editor = Editor::start(&[]);
    editor.open("A.cs", &format!("{TOTAL}\n{}", &BUG[BUG.find("class").unwrap()..]));
    editor.findings("A.cs", 2);
    let all = editor.actions("A.cs", 0, json!(["source.fixAll"])).remove(0);
    editor.apply("A.cs", &all);
    editor.findings("A.cs", 1);
    assert!(editor.actions("A.cs", 0, json!(["source.fixAll"])).is_empty());
    let copy = editor.actions("A.cs", 0, json!(["quickfix"])).remove(0);
    assert!(copy["title"].as_str().unwrap().ends_with("(unsafe: may change behaviour)"));
    assert_eq!(copy["isPreferred"], false);
    editor.apply("A.cs", &copy);
    editor.findings("A.cs", 0);
}

#[test]
fn a_hover_tells_what_a_closure_captures_and_who_keeps_it() {
    let page = "@for (var i = 0; i < 3; i++)\n{\n    <Card>@i</Card>\n}\n";
    let mut editor = Editor::start(&[]);
    editor.open("A.cs", BUG);
    editor.open("B.razor", page);
    editor.open("C.cs", &BUG.replace("actions.Add(", "Vendor.Process("));
    let mut hover = |name, line, character| {
        let document = json!({ "uri": editor.uri(name) });
        let place = json!({ "textDocument": document, "position": { "line": line, "character": character } });
        editor.request("textDocument/hover", place).unwrap()
    };
    let answer = hover("A.cs", 9, 27);
    assert_eq!(answer["range"], range(9, 24, 50));
    assert_eq!(
        answer["contents"]["value"],
        "This closure captures `i` (the variable, which changes; not its value).\n\
         It is kept by `actions.Add`, past the end of the call."
    );
    assert_eq!(hover("A.cs", 9, 14), Value::Null);
    let text = hover("C.cs", 9, 30)["contents"]["value"].to_string();
    assert!(text.contains("Not reported: `i`: CAP001 is only possible"), "{text}");
    let text = hover("B.razor", 2, 11)["contents"]["value"].take();
    assert!(
        text.as_str().unwrap().contains("captures `i`") && !text.to_string().contains("__"),
        "{text}"
    );
}

#[test]
fn findings_move_with_their_member_and_follow_a_renamed_helper() {
    let mut editor = Editor::start(&[("Hub.cs", KEEPS)]);
    editor.open("Caller.cs", CALLER);
    let line = editor.findings("Caller.cs", 1)[0]["range"]["start"]["line"].as_u64().unwrap();
    for moved in 1..4 {
        editor.change("Caller.cs", json!([{ "range": range(0, 0, 0), "text": "\n" }]));
        assert_eq!(editor.findings("Caller.cs", 1)[0]["range"]["start"]["line"], line + moved);
    }
    editor.open("Hub.cs", &KEEPS.replace("Consider", "Other"));
    editor.findings("Caller.cs", 0);
    editor.change("Hub.cs", json!([{ "text": KEEPS }]));
    editor.findings("Caller.cs", 1);
}
