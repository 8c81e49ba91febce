//! CAP003: a closure can run after an object that it uses is disposed.

use caplint_analysis::Change;
use caplint_flow::{EffectKind, Hold, Next, Slot};

use crate::context::{Captured, Context, Report};
use crate::hazard::{self, Hazard, Subject};
use crate::{Rule, wording};

pub(super) fn check(context: &mut Context, variable: &Captured) {
    let analysis = context.analysis;
    for host in variable.hosts(analysis) {
        let is_disposal = |node| analysis.change_at(host, node, variable.id) == Change::Dispose;
        let mut nodes = analysis.graph(host).mentions(Slot::Variable(variable.id.0)).iter();
        if !nodes.any(|&node| is_disposal(node)) {
            continue;
        }
        let siblings = &analysis.closures(host, variable.id);
        for closure in siblings {
            let subject =
                Subject { analysis, rule: Rule::DisposedCapture, variable, closure, siblings };
            if let Some((hazard, verdict)) = hazard::find(context, subject, None, is_disposal) {
                context.report(subject, verdict, report(subject, &hazard));
            }
        }
    }
}

/// Whether some path waits for the closure, or lets go of it.
fn has_clean_up(subject: Subject) -> bool {
    let mut found = false;
    subject.life().search((), |step, ()| {
        found = step
            .event(|kind| {
                matches!(kind, EffectKind::Finishes | EffectKind::MayFinish | EffectKind::Releases)
            })
            .is_some();
        if found { Next::Stop } else { Next::Continue(()) }
    });
    found
}

fn report(subject: Subject, hazard: &Hazard) -> Report {
    let (analysis, name, graph) = (subject.analysis, subject.variable.name, subject.graph());
    let disposed = graph[hazard.event].site;
    let how = if analysis.expression(disposed).is_some() { "" } else { ", where its `using` ends" };
    let mut related =
        vec![wording::label(analysis, disposed, format!("`{name}` is disposed here{how}"))];
    related.extend(wording::alive_labels(analysis, hazard));
    let exit = hazard.before.exit.filter(|_| hazard.is_pending && has_clean_up(subject));
    related.extend(
        exit.map(|exit| wording::label(analysis, graph[exit].site, "this exit skips the clean-up")),
    );
    let help = match hazard.cause.why.hold {
        _ if exit.is_some() => {
            "move the clean-up into a `finally`, so that every exit runs it".to_owned()
        }
        Hold::Threaded | Hold::Suspended | Hold::Queued => format!(
            "`await` or join the work before `{name}` is disposed, or let the closure dispose it"
        ),
        Hold::Deferred => format!(
            "run the query with `ToList()` before `{name}` is disposed, or make this method an iterator"
        ),
        Hold::Subscribed => format!("unsubscribe the handler before `{name}` is disposed"),
        Hold::Stored | Hold::Passed => format!(
            "read what the closure needs from `{name}` beforehand, or dispose it when the closure is done with"
        ),
    };
    Report {
        message: format!("closure can run after `{name}` is disposed"),
        label: format!("`{name}` is captured here"),
        related,
        notes: Vec::new(),
        help,
    }
}
