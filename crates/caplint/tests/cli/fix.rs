//! `--fix` and `--diff`: what happens to the files.

use std::fs;

use crate::sandbox::{BUG, Output, Sandbox, savings};

fn repaired(text: &str) -> String {
    text.replace("actions.Add(", "var index = i;\n            actions.Add(")
        .replace("Line(i)", "Line(index)")
}

/// A finding that no copy cures.
const HEADER: &str =
    "class H { System.Func<int> f; void M() { for (int i = 0; (f = () => i) != null; i++) { } } }";

#[test]
fn a_fix_is_written_and_the_rest_is_reported() {
    let sandbox = Sandbox::with(&[("A.cs", BUG), ("H.cs", HEADER)]);
    let output = sandbox.run("check --fix --format concise");
    output.assert(1, "Repaired 1 finding in 1 file.");
    assert!(output.stdout.starts_with("H.cs(1,") && output.stdout.lines().count() == 1);
    assert_eq!((sandbox.read("A.cs"), sandbox.read("H.cs")), (repaired(BUG), HEADER.to_owned()));
    assert_eq!(fs::read_dir(sandbox.root()).unwrap().count(), 2);
}

/// A running total, whose copy is unsafe.
pub const TOTAL: &str = "class T { System.Func<int> f; void M(int[] all) { var sum = 0; foreach (var n in all) { sum += n; f += () => sum; } } }";

const HINT: &str = "`--fix --unsafe-fixes` would make 1 unsafe repair.";

#[test]
fn an_unsafe_repair_is_made_only_on_request() {
    let sandbox = Sandbox::with(&[("A.cs", BUG), ("T.cs", TOTAL)]);
    let diff = sandbox.run("check --diff");
    diff.assert(1, HINT);
    assert!(diff.stdout.contains("A.cs") && !diff.stdout.contains("T.cs"));
    assert!(sandbox.run("check --diff --unsafe-fixes").stdout.contains("var currentSum = sum;"));
    sandbox.run("check --unsafe-fixes").assert(1, HINT);
    assert_eq!([sandbox.read("A.cs"), sandbox.read("T.cs")], [BUG, TOTAL]);

    sandbox.run("check --fix").assert(1, &format!("Checked 2 files: 1 finding.\n{HINT}"));
    assert_eq!([sandbox.read("A.cs"), sandbox.read("T.cs")], [&repaired(BUG), TOTAL]);
    sandbox.run("check --fix --unsafe-fixes").assert(0, "Repaired 1 finding");
    assert!(sandbox.read("T.cs").contains("() => currentSum"));
}

#[test]
fn reports_carry_the_grade() {
    let sandbox = Sandbox::with(&[("A.cs", BUG), ("T.cs", TOTAL)]);
    let json = sandbox.check("");
    let sarif = sandbox.run("check --format sarif").json();
    for (index, grade) in ["safe", "unsafe"].into_iter().enumerate() {
        let in_sarif = &sarif["runs"][0]["results"][index]["fixes"][0]["properties"];
        for fix in [&json["findings"][index]["fix"], in_sarif] {
            assert_eq!(fix["applicability"], grade);
            assert_eq!(fix["risk"].is_string(), grade == "unsafe");
        }
    }
    assert_eq!(json["summary"]["unsafe_fixes"], 1);
    for format in ["full", "html"] {
        let text = sandbox.run(&format!("check --format {format}")).stdout;
        for part in ["(unsafe: may change behaviour)", "can carry a value"] {
            assert_eq!(text.matches(part).count(), 1, "{format}: {part}");
        }
    }
}

#[test]
fn a_second_run_changes_nothing() {
    let sandbox = Sandbox::with(&[("A.cs", BUG)]);
    sandbox.run("check --fix").assert(0, "Repaired 1 finding");
    let modified = || sandbox.path("A.cs").metadata().unwrap().modified().unwrap();
    let first = modified();
    assert_eq!(sandbox.run("check --fix").stderr, "Checked 1 file: 0 findings.\n");
    assert_eq!(modified(), first);
}

#[test]
fn a_file_is_saved_as_it_was() {
    let text = format!("// é 😀 \u{fffd}\n{BUG}");
    for (before, after) in savings(&text).into_iter().zip(savings(&repaired(&text))) {
        let sandbox = Sandbox::with(&[]);
        sandbox.write("A.cs", before);
        sandbox.run("check --fix").assert(0, "Repaired 1 finding");
        assert_eq!(fs::read(sandbox.path("A.cs")).unwrap(), after);
    }
}

#[test]
fn the_bytes_of_a_legacy_code_page_survive() {
    // Windows-1252, Shift-JIS, and a sequence of UTF-8 that is cut short.
    let comment: &[u8] = b"// caf\xe9 \x93\xfa\x96\x7b \xf0\x9f\x98 \xe9\xe9\n";
    let sandbox = Sandbox::with(&[]);
    sandbox.write("A.cs", [comment, BUG.as_bytes(), comment].concat());
    sandbox.run("check --fix").assert(0, "Repaired 1 finding");
    assert_eq!(
        fs::read(sandbox.path("A.cs")).unwrap(),
        [comment, repaired(BUG).as_bytes(), comment].concat()
    );
}

#[test]
fn what_is_suppressed_or_in_the_baseline_is_left_alone() {
    let silenced = format!("#pragma warning disable CAP001\n{BUG}");
    let sandbox = Sandbox::with(&[("Old.cs", BUG), ("Silenced.cs", &silenced)]);
    sandbox.run("check --write-baseline known.json").assert(0, "1 finding");
    sandbox.write("New.cs", BUG);
    sandbox.run("check --fix --baseline known.json").assert(0, "Repaired 1 finding in 1 file.");
    let texts = ["Old.cs", "Silenced.cs", "New.cs"].map(|name| sandbox.read(name));
    assert_eq!(texts, [BUG.to_owned(), silenced, repaired(BUG)]);
}

#[test]
fn a_read_only_file_is_an_error_and_keeps_its_finding() {
    let sandbox = Sandbox::with(&[("A.cs", BUG), ("B.cs", BUG)]);
    let mut permissions = sandbox.path("A.cs").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("A.cs"), permissions).unwrap();
    let output = sandbox.run("check --fix --format concise");
    output.assert(2, "A.cs: not repaired: the file is read-only");
    assert!(output.stdout.starts_with("A.cs(10,49)") && output.stdout.lines().count() == 1);
    assert_eq!((sandbox.read("A.cs"), sandbox.read("B.cs")), (BUG.to_owned(), repaired(BUG)));
}

#[cfg(unix)]
#[test]
fn links_and_the_mode_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::with(&[("shared/A.cs", BUG), ("app/B.cs", "")]);
    fs::set_permissions(sandbox.path("shared/A.cs"), fs::Permissions::from_mode(0o750)).unwrap();
    symlink("../shared/A.cs", sandbox.path("app/A.cs")).unwrap();
    sandbox.run("check --fix app shared").assert(0, "Repaired");
    assert!(sandbox.path("app/A.cs").is_symlink());
    assert_eq!(sandbox.read("shared/A.cs"), repaired(BUG));
    assert_eq!(sandbox.path("shared/A.cs").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[cfg(unix)]
#[test]
fn a_failed_write_loses_nothing() {
    let text = format!("{BUG}// {}\n", "x".repeat(4000));
    let sandbox = Sandbox::with(&[("A.cs", &text)]);
    let mut shell = assert_cmd::Command::new("sh");
    shell.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1; exec \"$0\" check --fix",
        env!("CARGO_BIN_EXE_caplint"),
    ]);
    Output::of(shell.current_dir(sandbox.root())).assert(2, "A.cs: not repaired");
    assert_eq!(sandbox.read("A.cs"), text);
    assert_eq!(fs::read_dir(sandbox.root()).unwrap().count(), 1);
}

const DIFF: &str = "\
--- a/A.cs
+++ b/A.cs
@@ -7,7 +7,8 @@
     {
         for (int i = 0; i < 10; i++)
         {
-            actions.Add(() => Console.WriteLine(i));
+            var index = i;
+            actions.Add(() => Console.WriteLine(index));
         }
     }
 }
";

#[test]
fn a_diff_shows_the_change_and_makes_none() {
    let sandbox = Sandbox::with(&[("A.cs", BUG), ("H.cs", HEADER)]);
    let output = sandbox.run("check --diff");
    output.assert(1, "Would repair 1 finding in 1 file, and leave 1 finding.");
    assert_eq!((&*output.stdout, &*sandbox.read("A.cs")), (DIFF, BUG));
    sandbox.write("A.cs", repaired(BUG));
    sandbox.run("check --diff A.cs").assert(0, "Would repair 0 findings");
}

#[test]
fn stdin_has_a_diff_but_no_file_to_repair() {
    let sandbox = Sandbox::with(&[("A.cs", "class A { }")]);
    let run = |flag| {
        Output::of(sandbox.command(&format!("check {flag} --stdin-filename A.cs")).write_stdin(BUG))
    };
    assert_eq!(run("--diff").stdout, DIFF);
    run("--fix").assert(2, "use --diff");
    assert_eq!(sandbox.read("A.cs"), "class A { }");
}

#[test]
fn reports_carry_the_edit() {
    let sandbox = Sandbox::with(&[("A.cs", BUG)]);
    assert!(sandbox.run("check").stdout.contains("10 ~             var index = i;"));
    let edits = &sandbox.check("")["findings"][0]["fix"]["edits"];
    assert_eq!((&edits[1]["column"], &edits[1]["text"]), (&49.into(), &"index".into()));
}

#[test]
fn a_diff_has_the_bytes_of_a_legacy_code_page() {
    let sandbox = Sandbox::with(&[]);
    let (before, after) = BUG.split_once("            actions").unwrap();
    sandbox.write(
        "A.cs",
        [before.as_bytes(), b"// caf\xe9\n            actions", after.as_bytes()].concat(),
    );
    let diff = sandbox.command("check --diff").output().unwrap().stdout;
    assert!(diff.windows(5).any(|bytes| bytes == b"caf\xe9\n"));
}
