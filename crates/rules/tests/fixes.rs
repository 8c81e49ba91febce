//! Repairs the programs under `tests/fixes`, and holds each against its `.fixed` twin.
//!
//! `UPDATE=1 cargo test` writes the twins anew. `.ci/random` compiles and runs them.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use caplint_flow::Confidence;
use caplint_rules::{Checker, Finding, Options, apply_edits, merge_fixes};
use caplint_semantic::{FileId, Project};
use caplint_syntax::{Language, LineIndex, SourceFile};

fn check(text: &str, options: &Options) -> Vec<Finding> {
    let project = Project::new(vec![Arc::new(SourceFile::new(text.to_owned(), Language::CSharp))]);
    let report = Checker::new(&project, options).check_file(FileId(0));
    assert_eq!(report.skipped, [], "{text}");
    report.findings
}

/// The text once no fix is left.
fn repair(text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..5 {
        let findings = check(&text, &Options::default());
        let (edits, _) = merge_fixes(findings.iter().filter_map(|finding| finding.fix.as_ref()));
        if edits.is_empty() {
            return text;
        }
        text = apply_edits(&text, &edits);
    }
    panic!("the fixes do not come to an end:\n{text}");
}

fn read(name: &str) -> String {
    fs::read_to_string(folder().join(name)).unwrap().replace("\r\n", "\n")
}

fn folder() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixes")
}

const REPAIRED: [&str; 4] = ["places", "names", "styles", "safe"];

#[test]
fn repairs_are_the_recorded_ones() {
    for name in REPAIRED {
        let (fixed, twin) = (repair(&read(&format!("{name}.cs"))), format!("{name}.fixed.cs"));
        if std::env::var_os("UPDATE").is_some() {
            fs::write(folder().join(&twin), &fixed).unwrap();
        }
        assert_eq!(fixed, read(&twin), "{name}");
        assert_eq!(check(&fixed, &Options::default()), [], "{name}");
    }
}

#[test]
fn new_lines_end_as_the_old_ones_do() {
    for name in REPAIRED {
        let text = read(&format!("{name}.cs"));
        for end in ["\r\n", "\r"] {
            assert_eq!(
                repair(&text.replace('\n', end)),
                repair(&text).replace('\n', end),
                "{name}"
            );
        }
    }
}

#[test]
fn each_fix_stands_on_its_own() {
    for name in REPAIRED {
        let text = read(&format!("{name}.cs"));
        let findings = check(&text, &Options::default());
        for fix in findings.iter().filter_map(|finding| finding.fix.as_ref()) {
            let fixed = apply_edits(&text, &merge_fixes([fix]).0);
            assert!(check(&fixed, &Options::default()).len() < findings.len(), "{name}: {fix:?}");
        }
    }
}

/// Holds each finding against the mark on its line, `// advice: …` or `// unsafe: …`. A finding
/// whose mark starts with `likely,` is not certain.
fn assert_marked(name: &str) {
    let text = read(name);
    let (lines, findings) = (LineIndex::new(&text), check(&text, &Options::default()));
    let mut wrong = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let mut here =
            findings.iter().filter(|f| lines.position(f.primary.span.start).line == number);
        let found = here.next().map(|finding| match &finding.fix {
            Some(fix) => (finding.confidence, fix.applicability(), fix.risk.as_deref()),
            None => (finding.confidence, "advice", Some(&*finding.help)),
        });
        let mark = line.trim_start().split_once(" // ").and_then(|(_, mark)| mark.split_once(": "));
        let is_right = match (found, mark) {
            (Some((confidence, kind, Some(words))), Some((wanted, part))) => {
                wanted.ends_with(kind)
                    && words.contains(part)
                    && (!wanted.starts_with("likely,") || confidence == Confidence::Likely)
            }
            (found, mark) => found.is_none() && mark.is_none(),
        };
        if !is_right || here.any(|other| other.fix.as_ref().is_some_and(|fix| fix.is_safe())) {
            wrong.push(format!("{name}:{number}: {}\n    {found:?}", line.trim()));
        }
    }
    assert!(wrong.is_empty() && !findings.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn where_a_copy_is_no_cure_there_is_advice() {
    assert_marked("refusals.cs");
}

#[test]
fn correct_code_gets_no_safe_repair() {
    assert_marked("traps.cs");
}

#[test]
fn counters_and_temporaries_get_safe_repairs() {
    let findings = check(&read("safe.cs"), &Options::default());
    assert_eq!(findings.len(), 13);
    for finding in findings {
        assert!(finding.fix.as_ref().is_some_and(|fix| fix.is_safe()), "{finding:?}");
    }
}

#[test]
fn what_is_only_possible_is_left_alone() {
    let text = "class C { void M(Unknown u) { for (var i = 0; i < 2; i++) u.Consider(() => i); } }";
    let findings = check(text, &Options { pedantic: true, ..Options::default() });
    assert_eq!(findings.len(), 1);
    assert!(findings[0].fix.is_none() && findings[0].help.starts_with("if the callee keeps"));
}

#[test]
fn repairs_stay_safe_in_a_long_method() {
    let (header, add) = ("for (var i = 0; i < 9; i++)", "kept.Add(() => Use(i));\n");
    let one_loop = format!("{header} {{ {} }}", add.repeat(1500));
    for body in [one_loop, format!("{header} {add}").repeat(1500)] {
        let text = format!("class C {{ void M(List<Action> kept) {{ {body} }} }}");
        let findings = check(&text, &Options::default());
        let fixes = findings.iter().filter_map(|finding| finding.fix.as_ref());
        assert_eq!(fixes.filter(|fix| fix.is_safe()).count(), 1500);
    }
}
