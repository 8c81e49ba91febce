//! The reports that people read, JSON, and the options that choose rules.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::sandbox::{BUG, CALLER, Output, Sandbox};

#[test]
fn the_full_report_shows_the_source_and_its_labels() {
    let sandbox = Sandbox::with(&[("src/Menu.cs", BUG)]);
    let output = sandbox.run("check");
    output.assert(1, "Checked 1 file: 1 finding.");
    assert!(output.stdout.starts_with("warning[CAP001]: "));
    assert!(output.stdout.contains("--> src/Menu.cs:10:49"));
    assert!(output.stdout.contains("for (int i = 0; i < 10; i++)"));
    assert!(output.stdout.contains("help: "));
    for label in sandbox.check("")["findings"][0]["related"].as_array().unwrap() {
        assert!(output.stdout.contains(label["text"].as_str().unwrap()));
    }
}

#[test]
fn the_readme_shows_what_the_example_prints() {
    let example = include_str!("../../../../examples/Menu.cs");
    let printed = Sandbox::with(&[("examples/Menu.cs", example)]).run("check examples").stdout;
    let readme = include_str!("../../../../README.md").replace("\r\n", "\n");
    assert!(
        readme.contains(&format!("```text\n{}\n```", printed.trim_end())),
        "put this in README.md:\n{printed}"
    );
}

#[test]
fn a_clean_run_prints_nothing_on_stdout() {
    let output = Sandbox::with(&[("A.cs", "class A {}")]).run("check");
    output.assert(0, "Checked 1 file: 0 findings.");
    assert_eq!(output.stdout, "");
}

#[test]
fn the_concise_report_has_the_form_of_msbuild() {
    let sandbox = Sandbox::with(&[("src/Menu.cs", BUG)]);
    let message = &sandbox.each("message", "")[0];
    assert_eq!(
        sandbox.run("check --format concise").stdout,
        format!("src/Menu.cs(10,49): warning CAP001: {message}\n")
    );
    assert!(std::path::Path::new(&sandbox.each("path", "--absolute-paths")[0]).is_absolute());
}

#[test]
fn json_has_the_place_the_variable_and_a_summary() {
    let report = Sandbox::with(&[("Menu.cs", BUG)]).check("");
    let expected = json!({
        "rule": "CAP001", "name": "loop-capture", "severity": "warning", "confidence": "certain", "path": "Menu.cs",
        "line": 10, "column": 49, "end_line": 10, "end_column": 50, "member": "Menu.Build", "variable": "i",
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&report["findings"][0][field], value, "{field}");
    }
    assert_eq!(
        (&report["summary"]["files"], &report["summary"]["unparsed"]),
        (&json!(1), &json!(0))
    );
}

#[test]
fn options_choose_the_rules() {
    let sandbox = Sandbox::with(&[("A.cs", BUG)]);
    assert_eq!(sandbox.each("rule", "--select loop-capture,CAP001 --no-skim"), ["CAP001"]);
    assert_eq!(sandbox.run("check --ignore CAP001").status, 0);
    sandbox.run("check --select loop-captrue").assert(2, "the nearest is `loop-capture`");
    assert_eq!(sandbox.each("severity", "--warnings-as-errors"), ["error"]);
    assert_eq!(
        sandbox.each("severity", "--warnings-as-errors --warnings-not-as-errors CAP001"),
        ["warning"]
    );
}

#[test]
fn pedantic_and_legacy_foreach_find_more() {
    let foreach = BUG.replace("for (int i = 0; i < 10; i++)", "foreach (int i in new[] { 1, 2 })");
    let sandbox = Sandbox::with(&[("Each.cs", &foreach), ("Caller.cs", CALLER)]);
    assert_eq!(sandbox.run("check").status, 0);
    assert_eq!(sandbox.each("path", "--pedantic"), ["Caller.cs"]);
    assert_eq!(sandbox.each("path", "--legacy-foreach"), ["Each.cs"]);
}

#[test]
fn rules_are_listed_and_have_pages() {
    let sandbox = Sandbox::with(&[]);
    assert!(sandbox.run("rule").stdout.contains("\nCAP001  loop-capture "));
    assert_eq!(
        sandbox.run("rule loop-capture").stdout.trim_end(),
        caplint_rules::Rule::LoopCapture.page().trim_end()
    );
    sandbox.run("rule CAP01").assert(2, "the nearest is `CAP001`");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Sandbox::with(&[])
                .run(&format!("completions {shell}"))
                .stdout
                .contains("legacy-foreach"),
            "{shell}"
        );
    }
}

#[test]
fn colour_follows_the_environment() {
    let sandbox = Sandbox::with(&[("A.cs", BUG)]);
    let coloured = |variables: &[(&str, &str)]| {
        Output::of(sandbox.command("check").envs(variables.iter().copied())).stdout.contains('\x1b')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[cfg(unix)]
#[test]
fn control_characters_never_reach_the_terminal() {
    let source = BUG.replace("actions.Add", "/* \x1b[2J \u{9b}2J \x07 */ actions.Add");
    let sandbox = Sandbox::with(&[("A\x1b[31m\u{9b}\n.cs", &source), ("B\x1b[31m.cs", "\0")]);
    for format in ["full", "concise", "json", "sarif", "github", "gitlab"] {
        let output = Output::of(sandbox.command("check --format").arg(format));
        let raw = |c: char| c.is_control() && c != '\n';
        assert!(
            output.stdout.contains("CAP001") && !output.stdout.contains(raw),
            "{format}: {:?}",
            output.stdout
        );
        assert!(!output.stderr.contains(raw), "{format}: {:?}", output.stderr);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::with(&[("A.cs", BUG)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_caplint"));
    let output = command
        .arg("check")
        .current_dir(sandbox.root())
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "Checked 1 file: 1 finding.\n");
}

#[test]
fn a_very_long_line_is_shown_only_around_the_labels() {
    let filler = "Use(0); ".repeat(500);
    let code = format!(
        "class C {{ void M(List<Action> kept) {{ for (var i = 0; i < 9; i++) {{ {filler} kept.Add(() => Use(i)); {filler} }} }} }}"
    );
    let sandbox = Sandbox::with(&[("A.cs", &code)]);
    let place = format!("A.cs:1:{}", code.find("i));").unwrap() + 1);
    for format in ["full", "html"] {
        let output = sandbox.run(&format!("check --format {format}")).stdout;
        assert!(output.contains(&place) && output.contains("Use(index)"), "{output}");
        assert!(output.matches("Use(0)").count() < 200, "{output}");
    }
}
