//! Marks in the source.

use crate::sandbox::{BUG, Sandbox};

fn above(mark: &str) -> String {
    BUG.replace("            actions.Add", &format!("{mark}\n            actions.Add"))
}

fn on_member(attribute: &str) -> String {
    BUG.replace("    void Build", &format!("    {attribute}\n    void Build"))
}

#[track_caller]
fn assert_silenced(source: &str, silenced: bool) {
    let sandbox = Sandbox::with(&[("A.cs", source)]);
    let summary = if silenced { "0 findings (1 suppressed)" } else { "1 finding." };
    sandbox.run("check").assert(i32::from(!silenced), summary);
    sandbox.run("check --ignore-suppressions").assert(1, "1 finding.");
}

#[test]
fn the_last_pragma_before_a_finding_decides() {
    for (marks, silenced) in [
        ("#pragma warning disable CAP001", true),
        ("  # pragma warning disable 168, CAP001 // on purpose", true),
        ("#pragma warning disable", true),
        ("#pragma warning disable // everything", true),
        ("#pragma warning disable CS0168 // not CAP001", false),
        ("#pragma warning disable CAP001\n#pragma warning restore CAP001", false),
        ("#pragma warning disable CAP001\n#pragma warning restore", false),
        ("#pragma warning disable\n#pragma warning restore CAP001", false),
        ("#pragma warning disable\n#pragma warning restore CS0168", true),
        ("#pragma warning restore CAP001\n#pragma warning disable CAP001", true),
        ("// #pragma warning disable CAP001", false),
        ("var text = @\"\n#pragma warning disable CAP001\n\";", false),
    ] {
        assert_silenced(&above(marks), silenced);
    }
    assert_silenced(&format!("{BUG}#pragma warning disable CAP001"), false);
}

#[test]
fn a_mark_counts_only_in_the_builds_that_see_it() {
    for (before, after, silenced) in [
        ("#if A\nOFF\n#endif", "", false),
        ("#if A\nOFF", "#endif", true),
        ("#if A\nOFF\n#else", "#endif", false),
        ("#if A\nOFF\n#else\nOFF\n#endif", "", true),
        ("#if A\nOFF\n#elif B\nOFF\n#endif", "", false),
        ("#if A\nOFF\n#endif\n#if A && B", "#endif", true),
        ("#if A\nOFF\n#endif\n#if A || B", "#endif", false),
        ("#if false\nOFF\n#endif", "", false),
        ("#if true\nOFF\n#endif", "", true),
        ("OFF\n#if A\nON\n#endif", "", false),
        ("OFF\n#if A\nON\n#else", "#endif", true),
        ("OFF\n#if A\nON\nOFF\n#endif", "", true),
        ("#if A\n// ReSharper disable All\n#endif", "", false),
        ("#if A\n// ReSharper disable once All\n#endif", "", false),
    ] {
        let marks = before.replace("OFF", "#pragma warning disable");
        let source = above(&marks.replace("ON", "#pragma warning restore"));
        assert_silenced(&source.replace("(i));", &format!("(i));\n{after}")), silenced);
    }
    assert_silenced(&on_member("#if A\n[SuppressMessage(\"\", \"CAP001\")]\n#endif"), false);
}

#[test]
fn an_attribute_covers_its_member_or_type() {
    for (attribute, silenced) in [
        (r#"[SuppressMessage("Reliability", "CAP001")]"#, true),
        (
            r#"[Obsolete, System.Diagnostics.CodeAnalysis.SuppressMessageAttribute("", "CAP001:Loop", Justification = "x")]"#,
            true,
        ),
        (r#"[SuppressMessage(category: "Reliability", checkId: "CAP001")]"#, true),
        (r#"[SuppressMessage("ReSharper", "AccessToModifiedClosure")]"#, true),
        (r#"[SuppressMessage(checkId: "CAP001", category: "Reliability")]"#, true),
        (r#"[method: SuppressMessage("Loops, closures (all)", /* why */ "CAP001")]"#, true),
        (r#"[global::System.SuppressMessage(nameof(Menu), @"CAP001")]"#, true),
        (r#"[Obsolete /* , SuppressMessage("", "CAP001") */]"#, false),
        ("[Obsolete // , SuppressMessage(\"\", \"CAP001\")\n]", false),
        (r#"[Obsolete("""SuppressMessage("", "CAP001")""")]"#, false),
        (r#"[DoNotSuppressMessage("", "CAP001")]"#, false),
        (r#"[return: SuppressMessage("", "CAP001")]"#, false),
        (r#"[SuppressMessage(checkId: "CA1000", category: "CAP001")]"#, false),
        (r#"[SuppressMessage("Design", "CA1000", Justification = "CAP001")]"#, false),
        (r#"[SuppressMessage("Reliability", "CAP001")] void Other() { }"#, false),
    ] {
        assert_silenced(&on_member(attribute), silenced);
    }
    assert_silenced(
        &BUG.replace("class Menu", "[SuppressMessage(\"Reliability\", \"CAP001\")]\nclass Menu"),
        true,
    );
}

#[test]
fn resharper_comments_keep_their_meaning() {
    for (marks, silenced) in [
        ("// ReSharper disable once AccessToModifiedClosure", true),
        ("// ReSharper disable once UnusedVariable, AccessToModifiedClosure - runs at once", true),
        ("// ReSharper disable once AccessToForEachVariableInClosure\n\n// and a remark", true),
        ("// ReSharper disable once AccessToModifiedClosure\nConsole.WriteLine();", false),
        ("// ReSharper disable once AccessToDisposedClosure", false),
        ("// ReSharper disable AccessToModifiedClosure\nConsole.WriteLine();", true),
        (
            "// ReSharper disable AccessToModifiedClosure\n// ReSharper restore AccessToModifiedClosure",
            false,
        ),
        (
            "// ReSharper disable AccessToModifiedClosure\n// ReSharper restore UnusedVariable\n#pragma warning restore",
            true,
        ),
        ("// ReSharper disable All", true),
        ("// ReSharper disable AccessToModifiedClosure\n// ReSharper restore All", false),
        ("// ReSharper disable All\n// ReSharper restore AccessToModifiedClosure", false),
        ("// ReSharper disable All\n// ReSharper restore AccessToDisposedClosure", true),
        ("/* was:\n// ReSharper disable All\n*/", false),
    ] {
        assert_silenced(&above(marks), silenced);
    }
}

#[test]
fn pvs_studio_comments_cover_their_line() {
    assert_silenced(&BUG.replace("(i));", "(i)); //-V3001 //-V3129"), true);
    assert_silenced(&BUG.replace("i++)", "i++) //-V3219"), true);
    assert_silenced(&BUG.replace("(i));", "(i)); //-V3084"), false);
    assert_silenced(&BUG.replace("(i));", "(i)); /* was:\n Add(); //-V3129 */"), false);
    assert_silenced(&above("//-V3129"), false);
}

#[test]
fn suppressions_that_silence_nothing_can_be_listed() {
    let needless = "#pragma warning disable CAP001, CS0168\nclass B { }\n#pragma warning disable\n";
    let sandbox =
        Sandbox::with(&[("A.cs", &above("#pragma warning disable CAP001")), ("B.cs", needless)]);
    assert_eq!(sandbox.run("check").status, 0);
    let output = sandbox.run("check --unused-suppressions");
    output.assert(1, "1 unused suppression");
    assert_eq!(output.stdout, "B.cs(1,1): note: the suppression of CAP001 silences no finding\n");
    assert_eq!(sandbox.check("--unused-suppressions")["unused_suppressions"][0]["path"], "B.cs");
    assert_eq!(sandbox.run("check --unused-suppressions --ignore CAP001").status, 0);

    sandbox.write("B.cs", above("#pragma warning disable CAP001").replace("(i));", "(i +));"));
    sandbox.run("check --unused-suppressions --ignore CAP000").assert(0, "1 place passed over");
}
