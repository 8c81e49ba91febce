//! Moves what was found in the translation of a Razor file to its markup, and tells it in the
//! terms of the markup.

use caplint_syntax::SourceFile;
use caplint_syntax::razor::{Hidden, HiddenCall, Translation};

use crate::{FileReport, Finding, Rule};

pub(crate) fn map_to_markup(file: &SourceFile, report: &mut FileReport) {
    let Some(razor) = file.razor() else { return };
    for finding in &mut report.findings {
        reword(file.text(), razor, finding);
        for label in finding.related.iter_mut().chain([&mut finding.primary]) {
            label.span = razor.to_markup(label.span);
        }
        finding.code = razor.to_markup(finding.code);
        finding.fix = finding.fix.take().and_then(|mut fix| {
            for edit in &mut fix.edits {
                edit.span = razor.editable(edit.span)?;
            }
            Some(fix)
        });
    }
}

fn reword(text: &str, razor: &Translation, finding: &mut Finding) {
    let mut holder = None;
    for label in &mut finding.related {
        let Some(call) = razor.call_at(label.span.start) else { continue };
        label.text = match (call.kind, call.markup.of(text)) {
            (Hidden::Write, _) => "rendered here".to_owned(),
            (Hidden::Parameter, name) => format!("the component keeps `{name}` for later"),
            (Hidden::Handler, name) => format!("`{name}` runs it after rendering"),
            (Hidden::Bind, name) => format!("`{name}` uses its target after rendering"),
            (Hidden::Reference, name) => format!("`{name}` sets its target after rendering"),
            (Hidden::Content, name) => format!("`<{name}>` renders its content later"),
            (Hidden::Section, _) => "the layout renders this section later".to_owned(),
            (Hidden::Template, _) => continue,
        };
        holder = holder.or(Some(call).filter(|call| call.code.contains(finding.primary.span)));
    }
    // A template that holds the write too, as one around the whole loop does, is not the closure.
    let is_culprit = |call: &HiddenCall| {
        !matches!(call.kind, Hidden::Write | Hidden::Parameter)
            && finding.related.first().is_some_and(|write| !call.code.contains(write.span))
    };
    let culprit = (holder.filter(is_culprit))
        .or_else(|| razor.calls_around(finding.primary.span.start).find(is_culprit));
    let Some((name, note)) = culprit.and_then(|call| closure_name(text, call)) else { return };
    match finding.rule {
        Rule::LoopCapture | Rule::DisposedCapture => {
            finding.message = finding.message.replacen("closure", &name, 1);
        }
        Rule::ModifiedCapture => {
            finding.message = finding.message.replacen("the closure", &name, 1);
        }
        _ => return,
    }
    if let (Rule::DisposedCapture, Some(variable)) = (finding.rule, &finding.variable) {
        finding.help = format!(
            "read what {name} needs into a variable before `{variable}` is disposed, or let `{variable}` live as long as the page"
        );
    }
    finding.notes.insert(0, note.to_owned());
}

/// What to call a closure that has no `=>`, and why it is one.
fn closure_name(text: &str, call: HiddenCall) -> Option<(String, &'static str)> {
    let name = call.markup.of(text);
    Some(match call.kind {
        Hidden::Content => (
            format!("the content of `<{name}>`"),
            "Razor turns a component's child content into a closure",
        ),
        Hidden::Bind => (format!("`{name}`"), "Razor turns the target of a binding into a closure"),
        Hidden::Reference => {
            (format!("`{name}`"), "Razor turns the target of `@ref` into a closure")
        }
        Hidden::Section => (format!("section `{name}`"), "Razor turns a section into a closure"),
        Hidden::Template => ("the template".to_owned(), "Razor turns `@<…>` into a closure"),
        Hidden::Write | Hidden::Parameter | Hidden::Handler => return None,
    })
}
