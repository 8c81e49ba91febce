//! An explanation as one page: the source beside a picture of the heap, and the same after the fix.

use std::io::{self, Write};

use caplint_explain::{Class, Heap, Method};
use caplint_syntax::LineIndex;
use maud::{Markup, html};

use super::{Document, allocation, children, declaration, diagram, facts, fix_titles, silences};
use crate::html::{Mark, Role, listing, phrase, write_page};
use crate::report::count;
use crate::terminal::{printable, printable_code};

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let (before, after) = (&document.before.text, &document.after.text);
    let (lines, fixed_lines) = (LineIndex::new(before), LineIndex::new(after));
    let (title, methods) = (format!("Closures in {}", document.path), document.methods());
    let body = html! {
        header {
            h1 { (printable(&title)) }
            p.faint { "As the C# compiler converts them in the " (document.build_name()) " build." }
        }
        @if methods.len() > 1 {
            nav aria-label="Methods" { ul {
                @for (index, method) in methods.iter().enumerate() {
                    li { a href={ "#method-" (index) } { (printable(&method.name)) } " " span.faint { "line " (method.line) } }
                }
            } }
        }
        main {
            (diagram::definitions())
            @if methods.is_empty() { p { "This file has no closures." } }
            @for (index, method) in methods.iter().enumerate() {
                section #{ "method-" (index) } {
                    h2 { (printable(&method.name)) }
                    (view(method, before, &lines))
                    @if let Some(fixed) = document.fixed(method) {
                        section.fixed {
                            h3.cure { "After the fix: " (phrase(&fix_titles(method).join("; "))) }
                            (view(fixed, after, &fixed_lines))
                        }
                    }
                }
            }
        }
    };
    write_page(out, &title, &body)
}

fn view(method: &Method, text: &str, lines: &LineIndex) -> Markup {
    let closures = method.closures.iter().map(|closure| Mark {
        span: closure.span,
        role: Role::Closure,
        label: None,
    });
    let marks: Vec<_> = closures.chain(method.findings.iter().flat_map(Mark::of_finding)).collect();
    let numbers: Vec<_> = (method.line..=method.end_line).collect();
    html! {
        @for finding in &method.findings { h3.bug { (finding.rule.id()) ": " (phrase(&finding.message)) } }
        div.beside {
            (listing(text, lines, &numbers, &marks))
            figure {
                @let caption = caption(&method.heap);
                figcaption { (caption) }
                (diagram::draw(&method.heap, &caption))
            }
        }
        @if silences(method).next().is_some() {
            details open {
                summary { "Not reported" }
                ul { @for (closure, silence) in silences(method) {
                    li { "Closure at line " (closure.line) ", column " (closure.column) ", " (phrase(&silence.phrase())) }
                } }
            }
        }
        details {
            summary { "Closures and classes" }
            div.beside {
                div { @for closure in &method.closures {
                    h4 { (closure.kind.replace('-', " ")) " at line " (closure.line) ", column " (closure.column) }
                    dl { @for (heading, text) in facts(closure) { dt { (heading) } dd { (phrase(&text)) } } }
                } }
                ul { @for own in children(method, None) { (class(method, own)) } }
            }
        }
        details {
            summary { "The method after conversion" }
            pre tabindex="0" { @for line in method.code.lines() { (printable_code(line)) "\n" } }
        }
        @if !method.doubts.is_empty() {
            details open {
                summary { "What the source does not tell" }
                ul { @for doubt in &method.doubts { li { "Line " (doubt.line) ": " (phrase(&doubt.text)) } } }
            }
        }
    }
}

fn caption(heap: &Heap) -> String {
    if heap.objects.is_empty() {
        return "No closure object goes on the heap for a call of this method.".to_owned();
    }
    let (delegates, objects) =
        (count(heap.delegates.len(), "delegate"), count(heap.objects.len(), "object"));
    let start = if heap.is_sample {
        "The heap after the first iterations"
    } else {
        "The heap after one call"
    };
    format!("{start}: {delegates}, {objects}.")
}

fn class(method: &Method, own: &Class) -> Markup {
    html! {
        li {
            (own.kind) " " code { (printable(&own.name)) } ", " (allocation(own))
            ul {
                @for field in &own.fields {
                    li {
                        "field " code { (printable(&declaration(field))) }
                        @if let Some(purpose) = field.purpose { " " span.faint { (phrase(purpose)) } }
                    }
                }
                @for name in &own.methods { li { "method " code { (printable(name)) } } }
                @for inner in children(method, Some(own)) { (class(method, inner)) }
            }
        }
    }
}
