//! An open file is checked again when something that it depends on changes, and only then.

use std::fs::File;

use serde_json::json;

use super::editor::{Editor, range};
use crate::sandbox::{BUG, CALLER, KEEPS, RUNS, fixture};

const KEEP: &str = "{ Store.All += a; }";
const STORE: (&str, &str) = ("Store.cs", "static class Store { public static System.Action All; }");

/// Opens the first file, which has no finding while `name` holds `harmless` and one while it holds `harmful`. That
/// file changes first in the editor and then on disk.
#[track_caller]
fn follows(files: &[(&str, &str)], name: &str, harmless: &str, harmful: &str) {
    let (caller, text) = files[0];
    let mut editor = Editor::start(&[files, &[STORE, (name, harmless)]].concat());
    editor.open(caller, text);
    editor.findings(caller, 0);
    editor.open(name, harmful);
    editor.findings(caller, 1);
    editor.change(name, json!([{ "text": harmless }]));
    editor.findings(caller, 0);
    editor.close(name);
    editor.sandbox.write(name, harmful);
    editor.changed_on_disk(name);
    editor.findings(caller, 1);
}

/// [`CALLER`], which calls `Consider` on a parameter of this type.
fn caller_with(ty: &str) -> String {
    CALLER.replace("Wire()", &format!("Wire({ty} hub)")).replace("Hub.", "hub.")
}

#[test]
fn the_body_of_a_helper_s_helper() {
    let relay =
        "static class Hub { public static void Consider(System.Action a) => Inner.Consider(a); }";
    let [runs, keeps] = [RUNS, KEEPS].map(|text| text.replace("Hub", "Inner"));
    follows(&[("Caller.cs", CALLER), ("Hub.cs", relay)], "Inner.cs", &runs, &keeps);
}

#[test]
fn a_new_type() {
    follows(&[("Caller.cs", CALLER)], "Hub.cs", "", KEEPS);
}

#[test]
fn a_new_overload() {
    let hub = "class Hub { public static void Consider(System.Action<int> a) { a(1); } }";
    let overload =
        hub.replace("} }", &format!("}} public static void Consider(System.Action a) {KEEP} }}"));
    follows(&[("Caller.cs", CALLER)], "Hub.cs", hub, &overload);
}

#[test]
fn a_new_implementation() {
    let hub = "interface IHub { void Consider(System.Action a); } \
               class Runner : IHub { public void Consider(System.Action a) { a(); } }";
    let keeper = format!("class Keeper : IHub {{ public void Consider(System.Action a) {KEEP} }}");
    let files = [("Caller.cs", &*caller_with("IHub")), ("IHub.cs", hub)];
    follows(&files, "Keeper.cs", &keeper.replace(" : IHub", ""), &keeper);
}

#[test]
fn a_new_extension_method() {
    let extension = format!(
        "static class More {{ public static void Consider(this Hub h, System.Action a) {KEEP} }}"
    );
    let files = [("Caller.cs", &*caller_with("Hub")), ("Hub.cs", "class Hub { }")];
    follows(&files, "More.cs", "static class More { }", &extension);
}

#[test]
fn a_new_part_of_a_partial_type() {
    let part =
        format!("partial class Hub {{ public static void Consider(System.Action a) {KEEP} }}");
    let files = [("Caller.cs", CALLER), ("Hub.cs", "partial class Hub { }")];
    follows(&files, "Part.cs", &part.replace("Hub", "Other"), &part);
}

#[test]
fn a_using_alias_in_a_helper() {
    let both = format!("{} {}", RUNS.replace("Hub", "Runner"), KEEPS.replace("Hub", "Keeper"));
    let hub = |target| {
        format!(
            "using Inner = {target}; class Hub {{ public static void Consider(System.Action a) => Inner.Consider(a); }}"
        )
    };
    follows(&[("Caller.cs", CALLER), ("Both.cs", &both)], "Hub.cs", &hub("Runner"), &hub("Keeper"));
}

#[test]
fn a_new_global_using() {
    let files = [("Caller.cs", &*CALLER.replace("Hub.", "")), ("Hub.cs", KEEPS)];
    follows(&files, "Usings.cs", "using static Hub;", "global using static Hub;");
}

#[test]
fn the_type_of_a_component_s_parameter() {
    let page = "@for (var i = 0; i < 3; i++)\n{\n    <Frame><Card Rank=\"i\" /></Frame>\n}\n";
    let card = |ty| format!("@code {{ [Parameter] public {ty} Rank {{ get; set; }} }}");
    follows(&[("Page.razor", page)], "Card.razor", &card("string"), &card("int"));
}

#[test]
fn the_imports_of_a_component() {
    let page = "@{ for (var i = 0; i < 3; i++) Consider(() => Console.WriteLine(i)); }";
    follows(&[("Page.razor", page), ("Hub.cs", KEEPS)], "_Imports.razor", "", "@using static Hub");
}

#[test]
fn which_of_two_namesakes_is_nearer() {
    let mut editor = Editor::start(&[("A.cs", RUNS), ("Z.cs", KEEPS)]);
    editor.open("M.cs", CALLER);
    editor.findings("M.cs", 0);
    editor.sandbox.write("B.cs", "");
    editor.changed_on_disk("B.cs");
    editor.findings("M.cs", 1);
    std::fs::remove_file(editor.sandbox.path("Z.cs")).unwrap();
    editor.changed_on_disk("Z.cs");
    editor.findings("M.cs", 0);
}

#[test]
fn each_kind_of_settings() {
    let project = "<Project><PropertyGroup><NoWarn>CAP001</NoWarn></PropertyGroup></Project>";
    for (name, text) in [
        (".editorconfig", "[*]\ndotnet_diagnostic.CAP001.severity = none"),
        (".editorconfig", "[*]\ngenerated_code = true"),
        ("caplint.toml", "[summaries.Hub]\nruns = 'Consider'"),
        ("App.csproj", project),
        (".gitignore", "Hub.cs"),
    ] {
        let mut editor = Editor::start(&[("Hub.cs", KEEPS), ("caplint.toml", "")]);
        editor.open("Caller.cs", CALLER);
        editor.findings("Caller.cs", 1);
        editor.sandbox.write(name, text);
        editor.changed_on_disk(name);
        editor.findings("Caller.cs", 0);
        assert_eq!(editor.checks_of("Caller.cs"), 2, "{name}");
        assert!(
            editor.heard.iter().all(|message| message["method"] != "window/showMessage"),
            "{name}"
        );
    }
}

#[test]
fn the_declared_encoding_of_a_helper() {
    let mut editor = Editor::start(&[]);
    let [caller, hub] = [CALLER, KEEPS].map(|text| text.replace("Consider", "Considér"));
    editor.sandbox.write("Hub.cs", hub.chars().map(|c| c as u8).collect::<Vec<_>>());
    editor.open("Caller.cs", &caller);
    editor.findings("Caller.cs", 0);
    editor.sandbox.write(".editorconfig", "[*]\ncharset = latin1");
    editor.change("Caller.cs", json!([{ "text": caller }]));
    editor.checks_of("Caller.cs");
    let published = editor.heard.iter().find(|message| message["params"]["version"] == 1).unwrap();
    assert_eq!(published["params"]["diagnostics"][0]["code"], "CAP001");
}

#[test]
fn a_referenced_assembly() {
    let mut editor = Editor::start(&[("caplint.toml", "references = ['Vendor.dll']")]);
    editor.sandbox.write("Vendor.dll", fixture("Reference.dll"));
    editor.open("Caller.cs", &format!("using Moved;\n{CALLER}"));
    editor.findings("Caller.cs", 0);
    editor.open("Other.cs", "");
    assert_eq!(editor.checks_of("Caller.cs"), 1);
    editor.sandbox.write("Vendor.dll", fixture("New.dll"));
    editor.notify(
        "textDocument/didSave",
        json!({ "textDocument": { "uri": editor.uri("Other.cs") } }),
    );
    editor.findings("Caller.cs", 1);
}

#[test]
fn a_file_that_keeps_its_size_and_time() {
    let runs = format!("{RUNS:width$}", width = KEEPS.len());
    let mut editor = Editor::start(&[("Hub.cs", KEEPS)]);
    let path = editor.sandbox.path("Hub.cs");
    let time = path.metadata().unwrap().modified().unwrap();
    editor.open("Caller.cs", CALLER);
    editor.findings("Caller.cs", 1);
    editor.sandbox.write("Hub.cs", runs);
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    editor.changed_on_disk("Hub.cs");
    editor.findings("Caller.cs", 0);
}

#[test]
fn a_mistake_in_the_settings_is_shown_once_for_all_files() {
    let mut editor = Editor::start(&[("caplint.toml", "ignor = []")]);
    for name in ["A.cs", "B.cs"] {
        editor.open(name, BUG);
        editor.checks_of(name);
    }
    assert_eq!(
        editor.heard.iter().filter(|message| message["method"] == "window/showMessage").count(),
        1
    );
}

#[test]
fn opening_and_closing_files_checks_no_other() {
    let page = "@for (var i = 0; i < 3; i++) { <Card Rank=\"i\">@i</Card> }";
    let card = "@code { [Parameter] public int Rank { get; set; } }";
    let files =
        [("Caller.cs", CALLER), ("Page.razor", page), ("Hub.cs", KEEPS), ("Card.razor", card)];
    let mut editor = Editor::start(&files);
    let all = [&files[..], &[("A.cs", "class NotOnDisk { }")]].concat();
    for count in 1..=all.len() {
        editor.open(all[count - 1].0, all[count - 1].1);
        for (name, _) in &all[..count] {
            assert_eq!(editor.checks_of(name), 1, "{name} among {count}");
        }
    }
    all[2..].iter().for_each(|(name, _)| editor.close(name));
    assert_eq!([editor.checks_of("Caller.cs"), editor.checks_of("Page.razor")], [1, 1]);
}

#[test]
fn an_edit_checks_its_own_file_first_and_then_only_those_that_read_it() {
    let files = [("Caller.cs", CALLER), ("Hub.cs", KEEPS), ("Menu.cs", BUG)];
    let mut editor = Editor::start(&files);
    for (name, text) in files {
        editor.open(name, text);
        editor.checks_of(name);
    }
    editor.change("Caller.cs", json!([{ "range": range(0, 0, 0), "text": "\n" }]));
    assert_eq!(files.map(|(name, _)| editor.checks_of(name)), [2, 1, 1]);
    editor.change("Hub.cs", json!([{ "text": RUNS }]));
    assert_eq!(editor.notification("textDocument/publishDiagnostics")["uri"], editor.uri("Hub.cs"));
    assert_eq!(files.map(|(name, _)| editor.checks_of(name)), [3, 2, 1]);
}
