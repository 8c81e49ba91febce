use std::fs;
use std::path::{Path, PathBuf};

use caplint_syntax::{LineIndex, Span, Words};
use serde_json::{Value, json};

use crate::sandbox::{BUG, CALLER, KEEPS, Sandbox, savings};

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn explain(code: &str, flags: &str) -> Value {
    Sandbox::with(&[("A.cs", code)]).run(&format!("explain A.cs --format json {flags}")).json()
}

/// The one method that `members` has, in a class with a few helpers.
fn method(members: &str, flags: &str) -> Value {
    let code =
        format!("class C {{\n{members}\nint field; Action kept; void Now(Action a) => a(); }}");
    explain(&code, flags)["methods"][0].take()
}

fn each(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// `.ci/explain` holds the recorded answers against the compiler itself.
#[test]
fn classes_are_those_that_the_compiler_made() {
    let shape = |class: &Value| {
        json!(["owner", "name", "kind", "fields", "methods"].map(|key| &class[key])).to_string()
    };
    for (build, flag) in [("optimised", ""), ("debug", "--debug")] {
        let recorded =
            fs::read_to_string(shared(&format!("tests/lowering/{build}.jsonl"))).unwrap();
        let recorded: Vec<Value> =
            recorded.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(recorded.len() > 150);
        for classes in recorded.chunk_by(|a, b| a["path"] == b["path"]) {
            let path = classes[0]["path"].as_str().unwrap();
            let ours = explain(&fs::read_to_string(shared(path)).unwrap(), flag);
            let mut ours: Vec<_> = ours["classes"].as_array().unwrap().iter().map(shape).collect();
            let mut theirs: Vec<_> = classes.iter().map(shape).collect();
            ours.sort();
            theirs.sort();
            assert_eq!(ours, theirs, "{path}, {build}");
        }
    }
}

#[test]
fn the_manual_shows_the_real_output() {
    let manual = fs::read_to_string(shared("docs/closures.md")).unwrap();
    let block = |language: &str| {
        manual
            .split(&format!("```{language}\n"))
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap())
            .collect::<Vec<_>>()
    };
    let output = Sandbox::with(&[("Program.cs", block("csharp")[0])]).run("explain Program.cs:7");
    assert!(output.stdout.contains("<>c__DisplayClass1_0.<Foo>b__0"));
    assert!(block("text").len() > 1);
    for excerpt in block("text") {
        assert!(output.stdout.contains(excerpt), "{excerpt}\nis not in\n{}", output.stdout);
    }
}

#[test]
fn a_finding_is_shown_again_after_its_fix_and_the_file_is_left_alone() {
    let sandbox = Sandbox::with(&[("A.cs", BUG)]);
    let method = &sandbox.run("explain A.cs:10 --format json").json()["methods"][0];
    assert_eq!(each(&method["findings"], "rule"), ["CAP001"]);
    assert_eq!(each(&method["classes"], "allocated"), ["once, before the loop"]);
    assert_eq!(each(&method["after_fix"]["classes"], "allocated"), ["once per iteration"]);
    assert_eq!(sandbox.read("A.cs"), BUG);
}

#[test]
fn a_line_picks_its_method_or_accessor() {
    let code = "class C {\nFunc<int> A(int a) => () => a;\nint P {\nget => F(() => 1);\nset => F(() => value); }\nvoid None() { }\n}";
    let sandbox = Sandbox::with(&[("A.cs", code)]);
    let names = |line| {
        each(&sandbox.run(&format!("explain A.cs:{line} --format json")).json()["methods"], "name")
    };
    assert_eq!(names(2), ["C.A"]);
    assert_eq!(names(3), ["C.get_P", "C.set_P"]);
    assert_eq!(names(5), ["C.set_P"]);
    sandbox.run("explain A.cs:6").assert(2, "A.cs:6: no closure on this line");
}

#[test]
fn bad_input_gets_a_clear_message() {
    let broken = "class C { void A(int a) { F(() => a +); }\nvoid B(int b) { F(() => b); } }";
    let sandbox = Sandbox::with(&[("A.cs", broken), ("Empty.cs", ""), ("A.razor", "<p></p>")]);
    sandbox.run("explain A.cs:9").assert(2, "A.cs has no line 9");
    sandbox.run("explain A.cs:0").assert(2, "A.cs has no line 0");
    sandbox.run("explain Missing.cs:1").assert(2, "Missing.cs");
    sandbox.run("explain .").assert(2, "not a regular file");
    sandbox.run("explain A.razor").assert(2, "only a .cs file");
    sandbox.run("explain Empty.cs").assert(0, "Empty.cs has no closures");
    let output = sandbox.run("explain A.cs");
    output.assert(2, "A.cs:1: cannot explain this member, because of a syntax error");
    assert!(output.stdout.contains("<>c__DisplayClass1_0.<B>b__0"));
}

#[test]
fn legacy_foreach_shares_the_variable() {
    let code = "void M(int[] xs, List<Action> all) { foreach (var x in xs) all.Add(() => F(x)); }";
    assert_eq!(each(&method(code, "")["classes"], "allocated"), ["once per iteration"]);
    let legacy = method(code, "--legacy-foreach");
    assert_eq!(each(&legacy["classes"], "allocated"), ["once, before the loop"]);
    assert_eq!(each(&legacy["findings"], "rule"), ["CAP001"]);
    assert!(legacy["code"].as_str().unwrap().contains("closure0.x = x;"));
}

#[test]
fn it_tells_who_keeps_each_closure() {
    let code = "Action M(int a) { Now(() => F(a)); kept = () => F(field); Task.Run(() => F(a)).Wait(); Vendor.Process(() => F(1)); return () => F(a); }";
    let closures = &method(code, "")["closures"];
    let fates = each(closures, "fate");
    let starts = [
        "run by `Now`, and not kept",
        "kept by `kept",
        "started on another thread by `Task.Run`",
        "possibly kept by `Vendor.Process`",
        "returned to the caller",
    ];
    for (fate, start) in fates.iter().zip(starts) {
        assert!(fate.as_str().unwrap().starts_with(start), "{fate}");
    }
    assert_eq!(
        (&closures[0]["also_holds"], &closures[1]["also_holds"]),
        (&json!(["this"]), &json!(["a"]))
    );
}

#[test]
fn captures_are_the_variables_that_a_closure_names() {
    let code = "class C(int p) { void M(int a, int b) { const int c = 1; F(x => L() + x + c + p + nameof(a).Length); int L() => b; } }";
    assert_eq!(each(&explain(code, "")["closures"], "captures"), [json!(["p"]), json!(["b"])]);
}

#[test]
fn moved_variables_are_reached_through_their_objects() {
    let code = "void M(int a) { int b = 1, c = 2; while (Next(out var n)) Now(() => F(n, b, field)); L(); void L() => F(a); }";
    let code = method(code, "--debug")["code"].take();
    for line in [
        "new <>c__DisplayClass0_0 { <>4__this = this, a = a }",
        "closure0.b = 1; int c = 2;",
        "Next(out closure1.n)",
        "F(this.n, this.CS$<>8__locals1.b, this.CS$<>8__locals1.<>4__this.field)",
        "closure0.<M>g__L|0()",
    ] {
        assert!(code.as_str().unwrap().contains(line), "{line} in {code}");
    }
}

#[test]
fn what_the_source_does_not_tell_is_said() {
    let doubts = |code| explain(code, "")["methods"][0]["doubts"].to_string();
    assert!(doubts("partial class C { Func<int> M(int a) => () => a; }").contains("partial"));
    assert!(
        doubts("class C : Vendor { Func<int> M(int a) => () => a + Size; }")
            .contains("`Size` is taken to be")
    );
    assert!(
        doubts("class C { void M(Vendor v, int a) => v.Match(x => x.Has(a)); }")
            .contains("expression tree")
    );
    assert_eq!(doubts(BUG), "[]");
    let mock = "class C { void M(Mock m, int a) => m.Setup(x => x.Has(a)); }";
    assert_eq!(explain(mock, "")["classes"][0]["methods"], json!([]));
}

#[test]
fn the_whole_project_is_read_as_for_check() {
    let derived = "class Derived : Middle { System.Func<int> M(int a) => () => a + Count.Value; }";
    let sandbox = Sandbox::with(&[
        (".git/HEAD", ""),
        ("Caller.cs", CALLER),
        ("Oddly named.cs", KEEPS),
        ("Derived.cs", derived),
        ("Bases.cs", "class Middle : Top { } class Top { protected int? Count; }"),
    ]);
    (0..300).for_each(|index| sandbox.write(&format!("Filler{index}.cs"), ""));
    let derived = sandbox.run("explain Derived.cs --format json").json();
    assert_eq!(derived["classes"][0]["fields"], json!(["a", "<>4__this"]));
    let explained = &sandbox.run("explain Caller.cs --format json").json()["methods"][0];
    assert_eq!(each(&explained["findings"], "rule"), ["CAP001"]);
    let checked = sandbox.check("Caller.cs");
    assert_eq!(each(&explained["findings"], "message"), each(&checked["findings"], "message"));
}

#[test]
fn a_primary_constructor_has_the_findings_of_its_initialisers() {
    let code = "class C(List<Action> all) {\nAction fill = () => { for (var i = 0; i < 3; i++) all.Add(() => F(i)); };\n}";
    let output = Sandbox::with(&[("A.cs", code)]).run("explain A.cs:1 --format json");
    assert_eq!(each(&output.json()["methods"][0]["findings"], "rule"), ["CAP001"]);
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let sandbox = Sandbox::with(&[("A.cs", BUG)]);
    let run = || {
        ["explain A.cs", "explain A.cs --format html", "check --format html"]
            .map(|command| sandbox.run(command).stdout)
    };
    let plain = run();
    for bytes in savings(BUG).into_iter().chain([BUG.replace('\n', "\r").into()]) {
        sandbox.write("A.cs", bytes);
        assert_eq!(run(), plain);
    }
}

#[test]
fn source_stays_text_in_every_format() {
    let code =
        BUG.replace("WriteLine(i)", "WriteLine(i + \"</script><img src=x>\u{1b}[2J\u{202e}\")");
    let sandbox = Sandbox::with(&[("A.cs", &code)]);
    for command in ["explain A.cs", "explain A.cs --format html", "check --format html"] {
        let output = sandbox.run(command).stdout;
        assert!(
            output.contains("img src=x") && !output.contains(['\u{1b}', '\u{202e}']),
            "{command}"
        );
        assert_eq!(output.contains("<img"), !command.ends_with("html"), "{command}");
    }
}

#[test]
fn the_opt_in_rules_find_what_is_marked() {
    for (name, rule) in [("implicit-capture", "CAP101"), ("closure-allocation", "CAP102")] {
        let code = fs::read_to_string(shared(&format!("tests/opt-in/{name}.cs"))).unwrap();
        let marks = code.lines().zip(1..).filter_map(|(line, number)| {
            Some(format!("{number} {}", line.split_once("// expect ")?.1))
        });
        let sandbox = Sandbox::with(&[("A.cs", &code)]);
        let findings = sandbox.check(&format!("--select {rule}"))["findings"].take();
        let found = findings
            .as_array()
            .unwrap()
            .iter()
            .map(|f| format!("{} {rule} {}", f["line"], f["variable"].as_str().unwrap()));
        assert_eq!(found.collect::<Vec<_>>(), marks.collect::<Vec<_>>());
        assert_eq!(sandbox.check("")["findings"], json!([]));
    }
}

const COMMENT: &str = "/* static partial abstract extern event operator implicit this interface<out T> => { #if let var ^[(, out */";

/// An answer without its columns, and with neither comments nor layout in the code that it quotes.
fn without_layout(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.remove("column");
            // How much of a call is quoted depends on its length.
            let key = if fields.contains_key("reason") { "text" } else { "fate" };
            if let Some(Value::String(phrase)) = fields.get_mut(key) {
                *phrase = phrase.split('`').step_by(2).collect();
            }
            fields.values_mut().for_each(without_layout);
        }
        Value::Array(items) => items.iter_mut().for_each(without_layout),
        Value::String(text) => *text = text.replace(COMMENT, "").split_whitespace().collect(),
        _ => {}
    }
}

#[test]
fn comments_change_no_answer() {
    let mut files = 0;
    for entry in fs::read_dir(shared("tests/lowering")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension() != Some("cs".as_ref()) {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let words = Words::of(&text, (0..text.len()).into());
        let mut commented = text.clone();
        // A comment would be text in an interpolated string, and would split `>>`.
        let lines = LineIndex::new(&text);
        let is_free = |token: &&Span| {
            let line = lines.line(lines.position(token.start).line).unwrap();
            !line.to(**token).of(&text).contains('$')
                && !text[..token.start as usize].ends_with(['<', '>'])
        };
        for token in words.after(0).iter().rev().filter(is_free) {
            commented.insert_str(token.start as usize, &format!(" {COMMENT} "));
        }
        for flags in ["", "--debug"] {
            let [plain, commented] = [&text, &commented].map(|text| {
                let mut answer = explain(text, flags);
                without_layout(&mut answer);
                serde_json::to_string_pretty(&answer).unwrap()
            });
            for (plain, commented) in plain.lines().zip(commented.lines()) {
                assert_eq!(plain, commented, "{} {flags}", path.display());
            }
        }
        files += 1;
    }
    assert!(files > 10);
}
