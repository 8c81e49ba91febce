//! CAP002: a variable is overwritten while a closure has yet to read it.

use caplint_flow::{Shortcuts, Slot};

use crate::context::{Captured, Context, Report};
use crate::hazard::{self, Hazard, Subject};
use crate::{Rule, wording};

pub(super) fn check(context: &mut Context, variable: &Captured) {
    let analysis = context.analysis;
    for host in variable.hosts(analysis) {
        let graph = analysis.graph(host);
        let is_write = |node| analysis.overwrites(host, node, variable.id);
        let mut nodes = graph.mentions(Slot::Variable(variable.id.0)).iter();
        let Some(&last_write) = nodes.rfind(|&&node| is_write(node)) else { continue };
        let is_watched = |node| hazard::is_watched(analysis, host, variable.id, node);
        let mut shortcuts = Shortcuts::new(&is_watched);
        let siblings = &analysis.closures(host, variable.id);
        for closure in siblings.iter().filter(|closure| graph.may_follow(closure.node, last_write))
        {
            let subject =
                Subject { analysis, rule: Rule::ModifiedCapture, variable, closure, siblings };
            if !context.has_reported(Subject { rule: Rule::LoopCapture, ..subject })
                && let Some((hazard, verdict)) =
                    hazard::find(context, subject, Some(&mut shortcuts), is_write)
            {
                context.report(subject, verdict, report(subject, &hazard));
            }
        }
    }
}

fn report(subject: Subject, hazard: &Hazard) -> Report {
    let (analysis, name) = (subject.analysis, subject.variable.name);
    let write = subject.graph()[hazard.event].site;
    let mut related =
        vec![wording::label(analysis, write, format!("`{name}` is overwritten here"))];
    related.extend(wording::alive_labels(analysis, hazard));
    let or = if hazard.before.in_query { ", or run the query at once with `ToList()`" } else { "" };
    Report {
        message: format!("`{name}` is overwritten before the closure has read it"),
        label: format!("`{name}` is captured here"),
        related,
        notes: vec![format!("a closure reads `{name}` when it runs, not when it is made")],
        help: format!("give the closure a copy of `{name}` of its own{or}"),
    }
}
