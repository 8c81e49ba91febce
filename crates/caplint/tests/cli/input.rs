//! Files as people save them, and input that cannot be checked.

use crate::sandbox::{BUG, Sandbox, savings};

#[test]
fn a_file_gives_the_same_report_however_it_was_saved() {
    let sandbox = Sandbox::with(&[("A.cs", BUG)]);
    let expected = sandbox.run("check").stdout;
    let legacy_code_page =
        [BUG.as_bytes(), b"// Gr\xf6\xdfe \xcf\xf0\xe8\xe2\xe5\xf2 \x93\xfa\x96\x7b\n"].concat();
    for bytes in savings(BUG).into_iter().chain([BUG.replace('\n', "\r").into(), legacy_code_page])
    {
        sandbox.write("A.cs", bytes);
        assert_eq!(sandbox.run("check").stdout, expected);
        assert_eq!(sandbox.each("column", ""), ["49"]);
    }
}

#[test]
fn columns_count_utf16_units() {
    let sandbox = Sandbox::with(&[("A.cs", &BUG.replace("actions.Add", "/*😀é*/actions.Add"))]);
    assert_eq!(sandbox.each("column", ""), ["56"]);
}

#[test]
fn a_bad_path_fails_the_run_and_the_rest_is_checked() {
    let sandbox = Sandbox::with(&[
        ("A.cs", BUG),
        ("notes.txt", ""),
        ("Image.cs", "PNG\0\0"),
        ("bad/Bad.csproj", "<Project"),
    ]);
    std::fs::File::create(sandbox.path("Huge.cs")).unwrap().set_len(200 << 20).unwrap();
    for (path, message) in [
        ("Missing.cs", ""),
        ("notes.txt", "not a C# or Razor file"),
        ("Image.cs", "not text"),
        ("Huge.cs", "not read: over the file size limit of 32 MiB"),
        ("bad/Bad.csproj", "not valid XML"),
    ] {
        let output = sandbox.run(&format!("check --format json A.cs {path}"));
        output.assert(2, &format!("error: {path}: {message}"));
        assert_eq!(output.json()["findings"][0]["path"], "A.cs");
        assert_eq!(output.json()["summary"]["problems"][0]["path"], path);
    }
}

#[test]
fn finding_no_file_is_a_failure() {
    Sandbox::with(&[("docs/notes.txt", "")])
        .run("check docs")
        .assert(2, "error: docs: no C# files found");
}
