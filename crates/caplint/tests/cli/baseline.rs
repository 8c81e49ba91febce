//! Failing only on new findings.

use crate::sandbox::{BUG, Output, Sandbox, savings};

/// A file as the first release wrote it. It must open in every later one.
const VERSION_1: &str = r#"{
  "version": 1,
  "findings": [
    {
      "path": "src/A.cs",
      "rule": "CAP001",
      "member": "Menu.Build",
      "variable": "i",
      "code": "actions.Add(()=>Console.WriteLine(i));"
    }
  ]
}
"#;

const VERSION_2: &str = r#"{
  "version": 2,
  "findings": [
    {
      "path": "src/A.cs",
      "rule": "CAP001",
      "member": "Menu.Build",
      "variable": "i",
      "parameters": "List<Action>",
      "closure": "()=>Console.WriteLine(i)"
    }
  ]
}
"#;

/// How many findings of `source` each version of the baseline lets through.
fn reported(source: &str) -> [usize; 2] {
    [VERSION_1, VERSION_2].map(|known| {
        let sandbox = Sandbox::with(&[("src/A.cs", source), ("known.json", known)]);
        sandbox.each("line", "--baseline known.json").len()
    })
}

fn with_baseline() -> Sandbox {
    Sandbox::with(&[("src/A.cs", BUG), ("known.json", VERSION_1)])
}

#[test]
fn a_baseline_is_written_and_excuses_its_findings_from_any_folder() {
    let sandbox = Sandbox::with(&[("src/A.cs", BUG)]);
    sandbox.run("check --write-baseline known.json").assert(0, "The baseline holds 1 finding.");
    assert_eq!(sandbox.read("known.json"), VERSION_2);
    sandbox.run("check --baseline known.json").assert(0, "0 findings (1 in the baseline)");
    Output::of(sandbox.command("check --baseline ../known.json").current_dir(sandbox.path("src")))
        .assert(0, "0 findings");
}

#[test]
fn it_survives_moved_lines_reformatting_and_other_line_ends() {
    let sandbox = with_baseline();
    let moved = BUG.replace("    void Build", "    int added;\n\n    void Build");
    for source in [
        moved,
        BUG.replace('\n', " "),
        BUG.replace("Add(", "Add(\n"),
        BUG.replace("=> ", "=> // shows it\n"),
        BUG.replace('\n', "\r\n"),
    ] {
        assert_eq!(reported(&source), [0, 0], "{source}");
    }
    for bytes in savings(VERSION_1) {
        sandbox.write("known.json", bytes);
        sandbox.run("check --baseline known.json").assert(0, "1 in the baseline");
    }
}

#[test]
fn the_new_finding_is_the_one_reported() {
    let sandbox = with_baseline();
    sandbox.write(
        "src/A.cs",
        BUG.replace("actions.Add", "actions.Insert(0, () => Console.Write(i));\nactions.Add"),
    );
    sandbox.write("src/B.cs", BUG);
    assert_eq!(sandbox.each("path", "--baseline known.json"), ["src/A.cs", "src/B.cs"]);
    assert_eq!(sandbox.each("line", "--baseline known.json"), ["10", "10"]);
}

#[test]
fn another_closure_over_the_same_variable_is_new() {
    assert_eq!(reported(&BUG.replace("WriteLine(i)", "Write(-i)")), [1, 1]);
}

#[test]
fn the_same_closure_is_new_in_an_overload_but_not_under_a_new_signature() {
    let changed = BUG.replace("actions)", "actions, int count)");
    assert_eq!(reported(&changed), [0, 0]);
    let overloaded = changed.replace("    void", "    void Build(List<Action> all) { }\n    void");
    assert_eq!(reported(&overloaded)[1], 1);
}

#[test]
fn an_edit_beside_the_closure_keeps_it_known() {
    assert_eq!(reported(&BUG.replace("actions.Add(", "actions.Insert(0, ")), [0, 0]);
}

#[test]
fn the_end_of_a_long_closure_counts_too() {
    let long = |last: &str| BUG.replace("(i)", &format!("({}{last})", "i + ".repeat(150)));
    let sandbox = Sandbox::with(&[("A.cs", &long("1"))]);
    sandbox.run("check --write-baseline known.json").assert(0, "holds 1 finding");
    sandbox.run("check --baseline known.json").assert(0, "1 in the baseline");
    sandbox.write("A.cs", long("2"));
    sandbox.run("check --baseline known.json").assert(1, "1 finding");
}

#[test]
fn version_1_excuses_every_kind_of_finding_that_it_recorded() {
    let sandbox = Sandbox::with(&[
        ("Jobs.cs", include_str!("../../../../tests/baselines/Jobs.cs")),
        ("Rows.razor", include_str!("../../../../tests/baselines/Rows.razor")),
        ("known.json", include_str!("../../../../tests/baselines/version-1.json")),
    ]);
    sandbox.run("check --baseline known.json").assert(0, "0 findings (8 in the baseline)");
    sandbox.run("check --write-baseline known.json").assert(0, "holds 8 findings");
    assert!(!sandbox.read("known.json").contains("\"code\""));
    sandbox.run("check --baseline known.json").assert(0, "0 findings (8 in the baseline)");
}

#[test]
fn rewriting_keeps_the_entries_of_code_that_could_not_be_checked() {
    let sandbox = with_baseline();
    sandbox.write("src/A.cs", BUG.replace("        for", "        int broken = ;\n        for"));
    sandbox.run("check --write-baseline known.json").assert(0, "holds 2 findings");
    sandbox.run("check --baseline known.json").assert(0, "0 findings (1 in the baseline");
    sandbox.write("src/A.cs", BUG);
    sandbox.run("check --baseline known.json").assert(0, "0 findings (1 in the baseline)");
    sandbox.run("check --write-baseline known.json").assert(0, "holds 1 finding");
}

#[test]
fn rewriting_keeps_what_the_run_did_not_cover() {
    let sandbox = with_baseline();
    sandbox.write("lib/B.cs", BUG);
    sandbox.run("check lib --write-baseline known.json").assert(0, "holds 2 findings");
    sandbox.run("check --ignore CAP001 --write-baseline known.json").assert(0, "holds 2 findings");
    sandbox.write("lib/B.cs", "class Mended { }");
    sandbox.run("check --write-baseline known.json").assert(0, "holds 1 finding");
    std::fs::remove_file(sandbox.path("src/A.cs")).unwrap();
    sandbox.run("check --write-baseline known.json").assert(0, "holds 0 findings");
}

#[test]
fn another_file_is_neither_used_nor_overwritten() {
    let sandbox = with_baseline();
    sandbox.run("check --write-baseline src/A.cs").assert(2, "src/A.cs: not a caplint baseline");
    assert_eq!(sandbox.read("src/A.cs"), BUG);
    sandbox.run("check --baseline missing.json").assert(2, "error: missing.json: ");
    sandbox.write("known.json", r#"{ "version": 3, "entries": {} }"#);
    sandbox
        .run("check --baseline known.json")
        .assert(2, "baseline version 3 needs a newer caplint");
}
