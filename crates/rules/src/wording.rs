//! Puts into words why a closure is still alive.

use caplint_analysis::Analysis;
use caplint_flow::{Cause, Confidence, Doubt, Hold, Site};

use crate::Label;
use crate::hazard::Hazard;

pub(crate) fn label(analysis: &Analysis, site: Site, text: impl Into<String>) -> Label {
    Label { span: analysis.span(site), text: text.into() }
}

/// `kept by actions.Add`, with the chain through the project's helpers if there is one.
pub(crate) fn why_alive(analysis: &Analysis, cause: &Cause) -> String {
    let verb = match cause.why.hold {
        Hold::Passed => return "kept in a variable".to_owned(),
        Hold::Deferred => "deferred by",
        Hold::Stored => "kept by",
        Hold::Subscribed => "subscribed to",
        Hold::Queued => "queued by",
        Hold::Threaded => "started on another thread by",
        Hold::Suspended => "left running by",
    };
    let doubt = match cause.why.confidence {
        Confidence::Certain => "",
        Confidence::Likely | Confidence::Untraced => "probably ",
        Confidence::Possible => "possibly ",
    };
    let trail = cause.why.trail.iter().flat_map(|trail| trail.iter());
    let steps = [analysis.quote(cause.site)].into_iter().chain(trail.cloned());
    let chain: Vec<_> =
        steps.filter(|step| !step.is_empty()).map(|step| format!("`{step}`")).collect();
    format!("{doubt}{verb} {}", chain.join(" → "))
}

/// The labels for what holds the closure, for where its trail is lost, and for where this function runs it.
pub(crate) fn alive_labels(analysis: &Analysis, hazard: &Hazard) -> Vec<Label> {
    let Hazard { cause, run, .. } = hazard;
    let mut labels = Vec::new();
    if cause.why.hold != Hold::Passed || run.is_none() {
        labels.push(label(analysis, cause.site, why_alive(analysis, cause)));
    }
    if let Some(doubt) = cause.why.doubt.filter(|_| cause.why.confidence < Confidence::Likely) {
        let callee = analysis.quote(cause.lost_at);
        let reason = match doubt {
            Doubt::UnknownCallee => "it goes to a method of which nothing is known".to_owned(),
            Doubt::TooDeep => format!("its object goes deeper into `{callee}` than is followed"),
            Doubt::UnknownOwner => "it is put in an object that others may refer to".to_owned(),
            Doubt::Wait => "this may or may not wait for the closure".to_owned(),
        };
        match labels.last_mut().filter(|_| cause.lost_at == cause.site) {
            Some(held) => held.text = format!("{}: {reason}", held.text),
            None => labels.push(label(analysis, cause.lost_at, reason)),
        }
    }
    let run = run.filter(|&run| labels.is_empty() || run != cause.site);
    labels.extend(run.map(|run| label(analysis, run, "the closure runs here")));
    labels
}
