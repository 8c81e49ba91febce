//! Source files in the encoding that `CodePage` or `charset` declares.

use crate::sandbox::{BUG, CALLER, KEEPS, Output, Sandbox, utf16};

const CODE_PAGE: (&str, &str) = (
    "A.csproj",
    r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><CodePage>932</CodePage></PropertyGroup></Project>"#,
);
const CHARSET: (&str, &str) =
    (".editorconfig", "[*]\ncharset = utf-8\n[*.cs]\ncharset = Shift_JIS\n");

/// The second bytes of these characters are `{`, `\` and `}`.
fn shift_jis(text: &str) -> Vec<u8> {
    let encode = |c| match c {
        '本' => vec![0x96, b'{'],
        '表' => vec![0x95, b'\\'],
        'マ' => vec![0x83, b'}'],
        _ => vec![u8::try_from(c).unwrap()],
    };
    text.chars().flat_map(encode).collect()
}

fn japanese() -> String {
    BUG.replace("actions.Add", r#"var 本 = '表'; Log($"本{本}マ", "表"); actions.Add"#)
}

#[test]
fn a_declared_encoding_gives_the_report_of_utf8() {
    let twin = Sandbox::with(&[("A.cs", &japanese())]);
    for declaration in [CODE_PAGE, CHARSET] {
        let sandbox = Sandbox::with(&[declaration]);
        for bytes in [shift_jis(&japanese()), format!("\u{feff}{}", japanese()).into()] {
            sandbox.write("A.cs", &bytes);
            sandbox.run("check").assert(1, "1 finding.");
            for command in ["check", "explain A.cs"] {
                assert_eq!(sandbox.run(command).stdout, twin.run(command).stdout);
            }
            let piped =
                Output::of(sandbox.command("check --stdin-filename A.cs").write_stdin(bytes));
            assert_eq!(piped.stdout, twin.run("check").stdout);
        }
    }
}

#[test]
fn code_page_goes_before_charset_and_applies_to_callees() {
    let latin1 = (".editorconfig", "[*]\ncharset = latin1");
    let sandbox = Sandbox::with(&[CODE_PAGE, latin1, (".git", ""), ("Caller.cs", CALLER)]);
    sandbox.write("Hub.cs", shift_jis(&KEEPS.replace("all", "本")));
    assert_eq!(sandbox.each("confidence", "Caller.cs"), ["certain"]);
}

#[test]
fn an_encoding_that_is_not_known_gets_a_warning_where_it_matters() {
    let sandbox = Sandbox::with(&[("A.csproj", &CODE_PAGE.1.replace("932", "437")), ("A.cs", BUG)]);
    sandbox.write("B.cs", b"// \x81\n");
    let output = sandbox.run("check");
    output.assert(1, "warning: B.cs: read as UTF-8, since its `CodePage`");
    assert!(!output.stderr.contains("A.cs"));
}

#[test]
fn a_repair_is_written_in_the_files_encoding() {
    let text = japanese()
        .replace("int i = 0; i < 10; i++", "int 表 = 0; 表 < 10; 表++")
        .replace("(i)", "(表)");
    let twin = Sandbox::with(&[("A.cs", &text)]);
    twin.run("check --fix").assert(0, "0 findings");
    let unmarked_utf16 = |text: &str| utf16(text, u16::to_le_bytes)[2..].to_vec();
    for (declaration, encode) in [
        (CODE_PAGE, shift_jis as fn(&str) -> Vec<u8>),
        ((".editorconfig", "[*]\ncharset = utf-16le"), unmarked_utf16),
    ] {
        let sandbox = Sandbox::with(&[declaration]);
        sandbox.write("A.cs", encode(&text));
        sandbox.run("check --fix").assert(0, "0 findings");
        assert_eq!(std::fs::read(sandbox.path("A.cs")).unwrap(), encode(&twin.read("A.cs")));
    }
}

#[test]
fn a_repair_keeps_the_other_bytes_or_is_refused() {
    let sandbox = Sandbox::with(&[CHARSET]);
    // Both pairs are the sign for "because", which an encoder would write in one way only.
    let twice = b"// \x81\xe6 \x87\x9a\n";
    sandbox.write("A.cs", [twice, BUG.as_bytes()].concat());
    sandbox.run("check --fix").assert(0, "0 findings");
    assert!(std::fs::read(sandbox.path("A.cs")).unwrap().starts_with(twice));

    let invalid = [b"// \xff\n", BUG.as_bytes()].concat();
    sandbox.write("A.cs", &invalid);
    sandbox.run("check --fix").assert(2, "A.cs: not repaired: it is not valid Shift_JIS");
    assert_eq!(std::fs::read(sandbox.path("A.cs")).unwrap(), invalid);
}
