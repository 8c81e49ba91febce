//! CAP000: no code that could hold a finding is passed over in silence.

use crate::sandbox::{BUG, Sandbox};

/// [`BUG`], with `code` on a line of its own before the loop, which is line 8.
fn before_loop(code: &str) -> String {
    BUG.replace("        for", &format!("{code}\n        for"))
}

/// The rule, the line and the message of each finding.
fn findings(name: &str, source: impl AsRef<[u8]>) -> Vec<String> {
    let sandbox = Sandbox::with(&[]);
    sandbox.write(name, source);
    let report = sandbox.check("");
    let brief = |finding: &serde_json::Value| {
        let message = finding["message"].as_str().unwrap();
        let cause = message.strip_prefix("code was not checked, because of").unwrap_or_default();
        format!("{} {}{cause}", finding["rule"].as_str().unwrap(), finding["line"])
    };
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn the_message_names_the_one_cause() {
    for (code, cause) in [
        ("int a = ;", "a syntax error: expected an expression"),
        ("Log(1;", "a syntax error: expected `)`"),
        ("<<<<<<< HEAD\nA();\n=======\nB();\n>>>>>>> theirs", "a merge conflict"),
        ("/* open", "a comment that is never closed"),
        ("var s = @\"open;", "a string that is never closed"),
        ("var s = \"open;", "a string that is never closed"),
        ("var s = $\"{open;", "a string that is never closed"),
        ("var s = \"\"\"open;", "a string that is never closed"),
        ("var c = 'c;", "a character literal that is never closed"),
    ] {
        let found = findings("A.cs", before_loop(code));
        assert!(found.len() == 1 && found[0].ends_with(cause), "{code}: {found:?}");
    }
}

#[test]
fn what_hides_whole_members_is_reported_too() {
    let between = |code: &str| BUG.replace("    void", &format!("{code}\n    void"));
    assert_eq!(findings("A.cs", between("/*")), ["CAP000 6 a comment that is never closed"]);
    let conflict = between("<<<<<<< HEAD\nint a;\n=======\nint b;\n>>>>>>> theirs\nint c;");
    assert_eq!(findings("A.cs", conflict), ["CAP000 6 a merge conflict", "CAP001 16"]);
    let markup = "<<<<<<< HEAD\n<p>a</p>\n=======\n<p>b</p>\n>>>>>>> theirs\n";
    assert_eq!(findings("A.razor", markup), ["CAP000 1 a merge conflict"]);
}

#[test]
fn a_syntax_error_costs_one_member() {
    let broken = "class B\n{\n    void M() { for (int k = 0; k < 3; k++) Keep(() => k + ); }\n}\n";
    let sandbox = Sandbox::with(&[("A.cs", &format!("{BUG}{broken}"))]);
    assert_eq!(sandbox.each("member", ""), ["Menu.Build", "B.M"]);
    let summary = &sandbox.check("")["summary"];
    assert_eq!(summary["unparsed"], 1);
    assert_eq!(summary["unparsed_members"][0]["line"], 16);
}

#[test]
fn bytes_of_an_undeclared_encoding_are_named_where_they_break_the_syntax() {
    let source = before_loop("§");
    let (before, after) = source.split_once('§').unwrap();
    let with = |code: &[u8]| findings("A.cs", [before.as_bytes(), code, after.as_bytes()].concat());
    // In Shift-JIS, 95 5C and 96 7B are letters.
    for code in [&b"Log(\"\x95\\\");"[..], b"Log($\"\x96{ {1}\");", b"var \x96{ = 1;"] {
        let found = with(code);
        assert!(found.len() == 1 && found[0].starts_with("CAP000 8 a wrong encoding"), "{found:?}");
    }
    assert_eq!(with(b"var gr\xf6\xdfe = \"\\\"caf\xe9\\\"\";"), ["CAP001 11"]);
}

#[test]
fn prose_under_an_if_costs_nothing() {
    for prose in
        ["It's not \"C#", "see src/*.cs for more", "a path is @\"like (this", "{ $\"{ open"]
    {
        let branch = format!("#if NOTES\n{prose}\n#endif");
        assert_eq!(findings("A.cs", before_loop(&branch)), ["CAP001 13"], "{prose}");
        assert_eq!(findings("A.cs", format!("{branch}\n{BUG}")), ["CAP001 13"], "{prose}");
    }
}

#[test]
fn branches_that_are_no_code_together_are_read_apart() {
    let call = "#if A\nactions.Add(\n#endif\n#if B\nactions.Insert(0,\n#endif\n";
    assert_eq!(findings("A.cs", BUG.replace("actions.Add(", call)), ["CAP001 16"]);
}

#[test]
fn broken_code_under_an_if_is_reported_and_the_rest_is_checked() {
    let found = findings("A.cs", before_loop("#if DEBUG\nLog(() => actions.Count +);\n#endif"));
    assert_eq!(found, ["CAP000 9 a syntax error: expected an expression", "CAP001 13"]);
}

#[test]
fn it_is_a_warning_like_any_other() {
    let sandbox = Sandbox::with(&[("A.cs", &before_loop("int a = ;"))]);
    for format in ["full", "concise", "json", "sarif", "github", "gitlab", "html"] {
        let output = sandbox.run(&format!("check --format {format}"));
        output.assert(1, "1 finding");
        assert!(output.stdout.contains("expected an expression"), "{format}");
    }
    sandbox.run("check --ignore CAP000").assert(0, "1 place passed over");
    sandbox.write(".editorconfig", "[*.cs]\ndotnet_diagnostic.CAP000.severity = error\n");
    assert_eq!(sandbox.each("severity", ""), ["error"]);
    sandbox.write("caplint.toml", "exclude = [\"A.cs\"]\n");
    sandbox.run("check").assert(0, "1 file excluded");
}

#[test]
fn a_file_that_its_project_leaves_out_fails_nothing() {
    let project = r#"<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><Compile Remove="Templates/**" /></ItemGroup></Project>"#;
    let broken = before_loop("int a = ;");
    let sandbox = Sandbox::with(&[("App.csproj", project), ("Templates/A.cs", &broken)]);
    sandbox.run("check").assert(0, "1 finding");
    sandbox.write("B.cs", &broken);
    assert_eq!(sandbox.each("severity", ""), ["warning", "suggestion"]);
}
