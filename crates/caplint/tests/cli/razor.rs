//! Razor files.

use crate::sandbox::{Sandbox, savings};

const PAGE: &str = "\
<h1>Größe</h1>
@for (var i = 0; i < 3; i++)
{
    <Card>é @names[i]</Card>
}
";

fn above(mark: &str) -> String {
    PAGE.replace("    <Card>", &format!("    {mark}\n    <Card>"))
}

#[test]
fn a_finding_is_told_in_the_terms_of_the_markup() {
    for saved in savings(PAGE) {
        let sandbox = Sandbox::with(&[]);
        sandbox.write("Menu.razor", saved);
        let finding = &sandbox.check("")["findings"][0];
        assert_eq!((&finding["line"], &finding["column"]), (&4.into(), &20.into()));
        assert_eq!(finding["member"], "Menu.BuildRenderTree");
        assert_eq!(
            finding["message"],
            "the content of `<Card>` can run after the loop has overwritten `i`"
        );
        assert_eq!(finding["related"][1]["text"], "`<Card>` renders its content later");
    }
}

#[track_caller]
fn assert_repaired(flags: &str, before: &str, after: &str) {
    for (before, after) in savings(before).into_iter().zip(savings(after)) {
        let sandbox = Sandbox::with(&[]);
        sandbox.write("A.razor", before);
        sandbox.run(&format!("check {flags}")).assert(0, "Repaired");
        let repaired = std::fs::read(sandbox.path("A.razor")).unwrap();
        assert!(repaired == after, "{}", String::from_utf8_lossy(&repaired));
    }
}

#[test]
fn a_copy_goes_before_the_outermost_element() {
    assert_repaired(
        "--fix",
        "@for (var i = 0; i < 3; i++)\n{\n\t<li>@i\n\t\t<input @bind=\"a[i]\"><Card>é @i</Card></li>\n}\n",
        "@for (var i = 0; i < 3; i++)\n{\n\tvar index = i;\n\t<li>@i\n\t\t<input @bind=\"a[index]\"><Card>é @index</Card></li>\n}\n",
    );
}

#[test]
fn after_a_write_in_markup_a_copy_gets_a_code_block_outside_the_templates() {
    assert_repaired(
        "--fix --unsafe-fixes",
        "@{ var n = 0; }\n@while (Go()) {\n<p>@(++n)\n  <Tab><Title>a</Title><Body>@n</Body></Tab></p>\n}\n",
        "@{ var n = 0; }\n@while (Go()) {\n<p>@(++n)\n  @{ var currentN = n; }\n  <Tab><Title>a</Title><Body>@currentN</Body></Tab></p>\n}\n",
    );
}

#[test]
fn a_body_with_no_braces_gets_them() {
    assert_repaired(
        "--fix",
        "<p>\n  @for (var i = 0; i < 3; i++)\n      parts.Add(@<b>@i</b>);\n</p>\n",
        "<p>\n  @for (var i = 0; i < 3; i++)\n  {\n      var index = i;\n      parts.Add(@<b>@index</b>);\n  }\n</p>\n",
    );
}

#[test]
fn a_write_in_the_same_tag_leaves_no_place_for_a_copy() {
    let page = "@{ var n = 0; } @while (Go()) { <Card Rank=\"@(n++)\">@n</Card> }";
    let sandbox = Sandbox::with(&[("A.razor", page)]);
    sandbox.run("check --fix --unsafe-fixes").assert(1, "1 finding");
    assert_eq!(sandbox.read("A.razor"), page);
}

#[test]
fn a_value_that_may_be_text_has_no_safe_repair() {
    let tile = "@code { [Parameter] public int Rank { get; set; } }";
    for (markup, grade) in [
        (r#"<Gauge Kind="slot" />"#, "unsafe"),
        (r#"<Gauge Rank="@slot" Kind="slot" />"#, "unsafe"),
        (r#"<Gauge Rank="@slot" />"#, "safe"),
        (r#"<Gauge Rank="@(1 + slot)" Picked="() => Pick(slot)" />"#, "safe"),
        (r#"<Tile Rank="slot" />"#, "safe"),
    ] {
        let page = format!("@for (var slot = 0; slot < 3; slot++) {{ <Card>{markup}</Card> }}");
        let sandbox = Sandbox::with(&[("A.razor", &page), ("Tile.razor", tile)]);
        assert_eq!(sandbox.check("")["findings"][0]["fix"]["applicability"], grade, "{markup}");
        assert_eq!(sandbox.run("check --diff").stdout.is_empty(), grade == "unsafe", "{markup}");
    }
}

#[test]
fn a_view_has_no_components() {
    Sandbox::with(&[("Menu.cshtml", PAGE)]).run("check").assert(0, "1 file: 0 findings");
}

#[test]
fn marks_in_markup_silence_findings() {
    let attribute = r#"@attribute [SuppressMessage("caplint", "CAP001")]"#;
    for (text, silenced) in [
        (above("@* #pragma warning disable CAP001 *@"), true),
        (above("#pragma warning disable CAP001"), true),
        (above("@* ReSharper disable once AccessToModifiedClosure *@"), true),
        (above("// ReSharper disable once AccessToModifiedClosure"), true),
        (PAGE.replace("</Card>", "</Card> @* //-V3129 *@"), true),
        (format!("{PAGE}{attribute}"), true),
        (above("@* #pragma warning disable CAP002 *@"), false),
        (above("@* #pragma warning disable *@ @* #pragma warning restore *@"), false),
        (format!("@* ReSharper disable once AccessToModifiedClosure *@\n{PAGE}"), false),
        (format!("#pragma warning disable CAP001\n{PAGE}"), false),
    ] {
        let summary = if silenced { "0 findings (1 suppressed)" } else { "1 finding." };
        Sandbox::with(&[("A.razor", &text)]).run("check").assert(i32::from(!silenced), summary);
    }
}

#[test]
fn a_file_named_alone_finds_its_code_behind() {
    let page = "@code { void Wire() { for (var i = 0; i < 3; i++) Consider(() => Use(i)); } }";
    let behind = "namespace Any.Name; partial class Menu { Action all; void Consider(Action a) { all += a; } }";
    let sandbox = Sandbox::with(&[(".git/HEAD", ""), ("Menu.razor", page)]);
    assert_eq!(sandbox.each("rule", "Menu.razor"), [""; 0]);
    sandbox.write("Menu.razor.cs", behind);
    assert_eq!(sandbox.each("confidence", "Menu.razor"), ["certain"]);
}
