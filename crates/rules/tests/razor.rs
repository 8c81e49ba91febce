//! Razor that is cut short, saved in other ways, or nested without end.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use caplint_rules::{Checker, FileReport, Options, STACK_SIZE};
use caplint_semantic::{FileId, Project};
use caplint_syntax::{Language, LineIndex, SourceFile, Span};

const SAMPLES: [&str; 5] = [
    "Pages/Attributes.razor",
    "Pages/Content.razor",
    "Pages/Orders.razor",
    "Pages/Statements.razor",
    "Views/Table.cshtml",
];

fn sample(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/variations/razor");
    std::fs::read_to_string(folder.join(name)).unwrap()
}

fn read(name: &str, text: &str) -> SourceFile {
    let language = Language::of_extension(name.rsplit('.').next().unwrap()).unwrap();
    SourceFile::new(text.to_owned(), language)
}

fn check(name: &str, text: &str) -> FileReport {
    let project = Project::with_paths(&[PathBuf::from(name)], vec![Arc::new(read(name, text))]);
    Checker::new(&project, &Options::default()).check_file(FileId(0))
}

#[test]
fn every_prefix_is_read_and_maps_into_its_text() {
    for name in SAMPLES {
        let whole = sample(name);
        for (end, _) in whole.char_indices() {
            let text = &whole[..end];
            let file = read(name, text);
            let mut spans: Vec<Span> = file.trivia().iter().map(|trivia| trivia.span).collect();
            spans.extend(file.outline().members.iter().map(|member| file.to_text(member.span)));
            if end % 23 == 0 {
                let report = check(name, text);
                let labels =
                    report.findings.iter().flat_map(|f| f.related.iter().chain([&f.primary]));
                spans.extend(labels.map(|label| label.span));
                spans.extend(report.skipped.iter().map(|skipped| skipped.span));
            }
            assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "{text}");
        }
    }
}

#[test]
fn findings_sit_on_their_variable_and_quote_nothing_generated() {
    for name in SAMPLES {
        let text = sample(name);
        let findings = check(name, &text).findings;
        assert!(!findings.is_empty());
        for finding in findings {
            let place = finding.primary.span.of(&text);
            assert!(finding.variable.as_ref().is_none_or(|name| name == place), "{finding:?}");
            assert!(!format!("{finding:?}").contains("__"), "{finding:?}");
        }
    }
}

#[test]
fn a_message_names_the_closure_that_runs_late() {
    for (inside, subject) in [
        ("parts.Add(@<b>@i</b>);", "the template"),
        ("<Card Top=\"@(@<b>@i</b>)\" />", "the template"),
        ("<Card><Item>@i</Item></Card>", "the content of `<Card>`"),
        ("<input @ref=\"boxes[i]\">", "`@ref`"),
        ("<a @onclick=\"() => Go(i)\" />", "closure"),
        ("actions.Add(() => Go(i));", "closure"),
    ] {
        let text = format!("@Show(@<Page>@for (var i = 0; i < 3; i++) {{ {inside} }}</Page>)");
        let message = &check("A.razor", &text).findings[0].message;
        assert!(message.starts_with(&format!("{subject} can run")), "{inside}: {message}");
    }
}

#[test]
fn line_ends_change_nothing() {
    for name in SAMPLES {
        let places = |text: &str| -> Vec<_> {
            let (report, lines) = (check(name, text), LineIndex::new(text));
            assert_eq!(report.skipped, []);
            report
                .findings
                .iter()
                .map(|finding| lines.position(finding.primary.span.start))
                .collect()
        };
        let text = sample(name);
        for end in ["\r\n", "\r"] {
            assert_eq!(places(&text.replace('\n', end)), places(&text));
        }
    }
}

#[test]
fn broken_markup_is_named_with_its_place() {
    for (text, place) in [
        ("<p>a</p> @* b", "@*"),
        ("@if (a) { <div> }", "div"),
        ("<div><Card></div>", "Card"),
        ("<a href=\"b>", "href"),
        ("@code { int a;", "{"),
        ("@(a", "("),
    ] {
        let skipped = check("A.razor", text).skipped;
        assert_eq!(skipped.iter().map(|s| s.span.of(text)).collect::<Vec<_>>(), [place], "{text}");
    }
}

#[test]
fn code_and_markup_nested_without_end_fit_a_small_stack() {
    for unit in ["@if (a) { <p>", "@F(@<p>", "@{ ", "<p a=\"@(@<p "] {
        let error = read("A.razor", &unit.repeat(50_000)).razor().unwrap().error.unwrap();
        assert!(error.to_string().contains("the limit of"), "{unit}: {error}");
    }
}

#[test]
fn components_nested_without_end_are_passed_over() {
    let (open, close) = ("<Card>".repeat(5_000), "</Card>".repeat(5_000));
    let text = format!("@for (var i = 0; i < 3; i++) {{ {open}@i{close} }}");
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
    let report = thread.spawn(move || check("A.razor", &text)).unwrap().join().unwrap();
    assert!(report.skipped[0].reason.contains("the limit of"), "{report:?}");
}
