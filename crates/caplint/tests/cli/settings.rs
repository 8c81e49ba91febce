//! `.editorconfig`, `.globalconfig`, `NoWarn` and `caplint.toml`.

use crate::sandbox::{BUG, CALLER, KEEPS, Sandbox, savings};

const KEY: &str = "dotnet_diagnostic.CAP001.severity";
const CATEGORY: &str = "dotnet_analyzer_diagnostic.category-Reliability.severity";
const ALL: &str = "dotnet_analyzer_diagnostic.severity";

/// The severity of the finding in `src/A.cs`, or `none`.
fn severity(files: &[(&str, &str)]) -> String {
    let sandbox = Sandbox::with(files);
    sandbox.write("src/A.cs", BUG);
    sandbox.each("severity", "").pop().unwrap_or("none".to_owned())
}

#[test]
fn a_severity_decides_the_report_and_the_status() {
    let sandbox = Sandbox::with(&[("A.cs", BUG)]);
    for (value, status, line) in [
        ("error", 1, "A.cs(10,49): error CAP001"),
        ("Warning # why", 1, "A.cs(10,49): warning CAP001"),
        ("default", 1, "A.cs(10,49): warning CAP001"),
        ("suggestion", 0, "A.cs(10,49): info CAP001"),
        ("silent", 0, ""),
        ("none", 0, ""),
    ] {
        sandbox.write(".editorconfig", format!("[*.{{cs,vb}}]\n{KEY} = {value}\n"));
        let output = sandbox.run("check --format concise");
        assert_eq!(
            (output.status, output.stdout.rsplit_once("CAP001").is_some()),
            (status, !line.is_empty()),
            "{value}"
        );
        assert!(output.stdout.starts_with(line), "{value}");
    }
    assert_eq!(sandbox.each("severity", "--ignore-suppressions"), ["warning"]);
    sandbox.write(".editorconfig", format!("[*]\n{KEY} = eror\n"));
    sandbox.run("check").assert(1, "warning: .editorconfig:2: `eror` is no severity");
}

#[test]
fn the_nearer_file_and_the_later_section_win() {
    let (error, none) = (format!("[*.cs]\n{KEY} = error\n"), format!("[*.cs]\n{KEY} = none\n"));
    assert_eq!(severity(&[(".editorconfig", &none), ("src/.editorconfig", &error)]), "error");
    assert_eq!(
        severity(&[(".editorconfig", &none), ("src/.editorconfig", "root = true")]),
        "warning"
    );
    assert_eq!(
        severity(&[(".editorconfig", &format!("{none}[src/**.cs]\n{KEY} : error"))]),
        "error"
    );
    assert_eq!(severity(&[(".editorconfig", &format!("{none}[tests/**]\n{KEY} = error"))]), "none");
    assert_eq!(severity(&[(".editorconfig", &format!("{none}[A.cs]\n{KEY} = unset"))]), "none");
}

#[test]
fn a_section_matches_as_the_compilers_does() {
    for (name, matches) in [
        ("*.{cs}", true),
        ("*/A.cs", true),
        ("*/src/**", false),
        ("src/**/A.cs", false),
        ("src?A.cs", true),
        ("/A.cs", false),
        ("a.cs", false),
        ("[!B].cs", true),
        ("{A,{1..3}}.cs", false),
        ("*.cs,*.vb", false),
        ("*.{cs", false),
    ] {
        let found = severity(&[(".editorconfig", &format!("[{name}]\n{KEY} = none"))]);
        assert_eq!(found == "none", matches, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_section_of_a_global_config_is_the_full_path_of_one_file() {
    let sandbox = Sandbox::with_bugs(&["A.cs", "B.cs"]);
    let file = sandbox.path("A.cs").canonicalize().unwrap();
    let sections = format!("[{}]\n{KEY} = error\n[*.cs]\n{KEY} = none", file.display());
    sandbox.write(".globalconfig", format!("{KEY} = suggestion\n{sections}"));
    assert_eq!(sandbox.each("severity", ""), ["error", "suggestion"]);
}

#[test]
fn the_rule_goes_before_its_category_and_that_before_all_rules() {
    let with = |keys: String| severity(&[(".editorconfig", &format!("[*]\n{keys}"))]);
    assert_eq!(with(format!("{ALL} = none")), "none");
    assert_eq!(with(format!("{CATEGORY} = error\n{ALL} = none")), "error");
    assert_eq!(with(format!("{KEY} = suggestion\n{CATEGORY} = error")), "suggestion");
    assert_eq!(with(format!("{ALL} = none\n[A.cs]\n{ALL} = unset")), "warning");
    assert_eq!(with(format!("{KEY} = default\n{ALL} = none")), "warning");
}

#[test]
fn global_configs_rank_by_level_and_below_editorconfig() {
    let (error, none) =
        (format!("is_global = true\n{KEY} = error\n"), format!("is_global = true\n{KEY} = none\n"));
    assert_eq!(severity(&[(".globalconfig", &error)]), "error");
    assert_eq!(
        severity(&[(".globalconfig", &none), (".editorconfig", &format!("[*]\n{KEY} = error"))]),
        "error"
    );
    assert_eq!(
        severity(&[(".globalconfig", &error), (".editorconfig", &format!("[*]\n{ALL} = none"))]),
        "error"
    );
    assert_eq!(severity(&[(".globalconfig", &error), ("src/.globalconfig", &none)]), "warning");
    assert_eq!(
        severity(&[
            (".globalconfig", &format!("{error}global_level = 200")),
            ("src/.globalconfig", &none)
        ]),
        "error"
    );
    let project = r#"<Project><ItemGroup><GlobalAnalyzerConfigFiles Include="..\team.config" /></ItemGroup></Project>"#;
    assert_eq!(severity(&[("team.config", &error), ("src/A.csproj", project)]), "error");
}

#[test]
fn no_warn_is_evaluated_through_props_and_project() {
    let no_warn = |value| {
        format!("<Project><PropertyGroup><NoWarn>{value}</NoWarn></PropertyGroup></Project>")
    };
    let props = ("Directory.Build.props", &*no_warn("$(NoWarn);CS1591;CAP001"));
    assert_eq!(severity(&[props]), "none");
    assert_eq!(severity(&[props, (".editorconfig", &format!("[*]\n{KEY} = error"))]), "none");
    assert_eq!(severity(&[props, ("src/A.csproj", &no_warn("$(NoWarn),1701"))]), "none");
    assert_eq!(severity(&[props, ("src/A.csproj", &no_warn("1701"))]), "warning");
    assert_eq!(severity(&[("other/B.csproj", &no_warn("CAP001"))]), "warning");

    let chain = r#"<Project><Import Project="$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', '$(MSBuildThisFileDirectory)../'))" /></Project>"#;
    assert_eq!(severity(&[props, ("src/Directory.Build.props", chain)]), "none");
    assert_eq!(severity(&[props, ("src/Directory.Build.props", "<Project />")]), "warning");
    let only_in = |name| {
        no_warn("CAP001")
            .replace("<NoWarn>", &format!("<NoWarn Condition=\"'$(Configuration)' == '{name}'\">"))
    };
    assert_eq!(severity(&[("src/A.csproj", &only_in("Debug"))]), "none");
    assert_eq!(severity(&[("src/A.csproj", &only_in("Release"))]), "warning");
}

#[test]
fn generated_code_goes_before_names_and_headers() {
    let config = "[Migrations/**]\ngenerated_code = true\n[*.g.cs]\ngenerated_code = false\n";
    let marked = format!("// <auto-generated/>\n{BUG}");
    let sandbox =
        Sandbox::with(&[(".editorconfig", config), ("Migrations/A.cs", BUG), ("B.g.cs", &marked)]);
    assert_eq!(sandbox.each("path", ""), ["B.g.cs"]);
}

#[test]
fn caplint_toml_chooses_rules_and_files() {
    assert_eq!(severity(&[("caplint.toml", "ignore = ['loop-capture']")]), "none");
    assert_eq!(severity(&[("caplint.toml", "select = []")]), "none");
    assert_eq!(severity(&[("caplint.toml", "select = []\nextend-select = ['CAP001']")]), "warning");
    assert_eq!(severity(&[("caplint.toml", "select = []"), ("src/caplint.toml", "")]), "warning");
    for pattern in ["src", "src/", "./src", r"src\A.cs", "*.cs", "**/A.cs"] {
        assert_eq!(
            severity(&[("caplint.toml", &format!("exclude = ['{pattern}']"))]),
            "none",
            "{pattern}"
        );
    }
    let sandbox = Sandbox::with(&[
        ("caplint.toml", "exclude = ['B.cs']\nignore = ['CAP001']"),
        ("A.cs", BUG),
        ("B.cs", BUG),
    ]);
    sandbox
        .run("check --select CAP001 A.cs B.cs")
        .assert(1, "1 finding (1 file excluded by settings)");
}

#[test]
fn caplint_toml_sets_the_options_of_the_analysis() {
    let foreach = BUG.replace("for (int i = 0; i < 10; i++)", "foreach (int i in new[] { 1, 2 })");
    let sandbox =
        Sandbox::with(&[("a/Each.cs", &foreach), ("b/Each.cs", &foreach), ("b/Caller.cs", CALLER)]);
    sandbox.write("a/caplint.toml", "legacy-foreach = true");
    sandbox.write("b/caplint.toml", "pedantic = true");
    assert_eq!(sandbox.each("path", ""), ["a/Each.cs", "b/Caller.cs"]);
}

#[test]
fn a_teams_summaries_go_before_the_source_and_the_unknown() {
    let sandbox = Sandbox::with(&[
        ("Caller.cs", CALLER),
        ("caplint.toml", "[summaries.Hub]\nkeeps = 'Give Consider'"),
    ]);
    assert_eq!(sandbox.each("confidence", ""), ["certain"]);
    sandbox.write("Hub.cs", KEEPS);
    sandbox.write("caplint.toml", "[summaries.Hub]\nruns = 'Consider'");
    sandbox.run("check --pedantic").assert(0, "0 findings");
}

#[test]
fn a_summary_may_be_a_list_and_may_name_one_argument() {
    let sandbox = Sandbox::with(&[("Caller.cs", CALLER)]);
    for (summary, found) in [
        ("keeps = ['Give', 'Consider']", 1),
        ("runs = 'Consider'\nkeeps = 'Consider:1'", 1),
        ("runs = 'Consider'\nkeeps = 'Consider:2'", 0),
    ] {
        sandbox.write("caplint.toml", format!("[summaries.'Vendor.Hub']\n{summary}"));
        assert_eq!(sandbox.each("confidence", "").len(), found, "{summary}");
    }
}

#[test]
fn a_team_declares_its_own_lock() {
    let source = "class C { void M(Gate gate) { int n = 0;
        Parallel.For(0, 9, i => { gate.Take(); n += i; gate.Leave(); }); Use(n); } }";
    let sandbox = Sandbox::with(&[("C.cs", source)]);
    sandbox.run("check").assert(1, "1 finding");
    sandbox.write("caplint.toml", "[summaries.Gate]\nlocks = 'Take'\nunlocks = 'Leave'");
    sandbox.run("check").assert(0, "0 findings");
}

#[test]
fn a_missing_reference_is_a_warning() {
    let sandbox = Sandbox::with(&[
        ("Caller.cs", CALLER),
        ("caplint.toml", r"references = ['lib\Vendor.dll']"),
    ]);
    sandbox
        .run("check")
        .assert(0, "warning: caplint.toml: cannot find the reference `lib/Vendor.dll`");
}

#[test]
fn a_mistake_in_caplint_toml_names_its_line_and_the_nearest_word() {
    for (text, message) in [
        (
            "pedantic = true\nexlude = []",
            "caplint.toml:2: unknown key `exlude`; the nearest is `exclude`",
        ),
        (
            "legacy_foreach = true",
            "caplint.toml:1: unknown key `legacy_foreach`; the nearest is `legacy-foreach`",
        ),
        (
            "select = [\n'CAP001',\n'lop-capture']",
            "caplint.toml:3: unknown rule `lop-capture`; the nearest is `loop-capture`",
        ),
        (
            "[summaries.Hub]\nkeep = 'Consider'",
            "caplint.toml:2: unknown key `keep`; the nearest is `keeps`",
        ),
        ("[summaries.Gate]\nlock = 'Take'", ":2: unknown key `lock`; the nearest is `locks`"),
        ("[summaries.Check]\nis = 'tests'", ":2: unknown word `tests`; the nearest is `test`"),
        ("[summaries.Hub]\nruns = 'Hub.Run'", ":2: `Hub.Run` is not a member's name; the type"),
        ("[summaries.Hub]\nruns = [\n'Go',\n'Run()']", ":4: `Run()` is not a member's name"),
        ("[summaries.Hub]\nruns = 'Go, Run'", ":2: `Go,` is not a member's name; put spaces"),
        ("[summaries.Hub]\nruns = 'Run:0'", ":2: `Run:0` names no argument"),
        ("[summaries.Hub]\nruns = []", ":2: this list is empty"),
        ("[summaries.Hub]\nruns = ' '", ":2: this list is empty"),
        ("\n[summaries.'Hub<T>']\nruns = 'Run'", ":2: `Hub<T>` is not a type's name"),
        ("\npedantic = 'yes'", "caplint.toml:2: invalid type"),
    ] {
        Sandbox::with(&[("caplint.toml", text), ("A.cs", BUG)]).run("check").assert(2, message);
    }
}

#[test]
fn settings_are_read_however_they_were_saved() {
    for (name, text) in [
        (".editorconfig", format!("[*.cs]\n{KEY} = none\n")),
        (".globalconfig", format!("{KEY} = none\n")),
        ("caplint.toml", "# Größe\nignore = ['CAP001']\n".to_owned()),
        ("A.csproj", "<?xml version=\"1.0\"?>\n<Project><PropertyGroup><NoWarn>\nCAP001\n</NoWarn></PropertyGroup></Project>".to_owned()),
    ] {
        let sandbox = Sandbox::with(&[("A.cs", BUG)]);
        for bytes in savings(&text) {
            sandbox.write(name, bytes);
            sandbox.run("check").assert(0, "0 findings");
        }
    }
}
