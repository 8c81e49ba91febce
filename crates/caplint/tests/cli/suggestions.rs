//! A hazard whose effect is cosmetic is shown, and fails nothing.

use crate::sandbox::Sandbox;

const COSMETIC: &str = "\
class C { void M(int[] items, IProgress<int> progress) {
    var done = 0;
    Parallel.ForEach(items, item => { done++; progress.Report(done); });
} }
";

#[test]
fn every_format_has_its_word_and_no_run_fails() {
    let sandbox = Sandbox::with(&[("A.cs", COSMETIC)]);
    for (format, words) in [
        ("full", "suggestion[CAP004]: "),
        // MSBuild makes a warning or an error only of a line that has that word here.
        ("concise --in-build", "A.cs(3,39): info CAP004: "),
        ("json", r#""severity": "suggestion""#),
        ("sarif", r#""level": "note""#),
        ("github", "::notice file=A.cs"),
        ("gitlab", r#""severity": "info""#),
        ("html", "CAP004 · suggestion"),
    ] {
        for flag in ["", "--warnings-as-errors"] {
            let output = sandbox.run(&format!("check --format {format} {flag}"));
            output.assert(0, "1 finding.");
            assert!(output.stdout.contains(words), "{}", output.stdout);
        }
    }
    assert_eq!(sandbox.each("exemption", ""), ["only-reported"]);
}

#[test]
fn a_severity_that_the_user_sets_wins() {
    let sandbox = Sandbox::with(&[("A.cs", COSMETIC)]);
    for (set, flag, severities, status) in [
        ("warning", "", &["warning"][..], 1),
        ("warning", "--warnings-as-errors", &["error"], 1),
        ("error", "", &["error"], 1),
        ("default", "--warnings-as-errors", &["suggestion"], 0),
        ("none", "", &[], 0),
    ] {
        sandbox
            .write(".editorconfig", format!("[*.cs]\ndotnet_diagnostic.CAP004.severity = {set}\n"));
        assert_eq!(sandbox.each("severity", flag), severities, "{set}");
        assert_eq!(sandbox.run(&format!("check {flag}")).status, status, "{set}");
    }
}
