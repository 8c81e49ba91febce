//! CAP001: a closure made in a loop can run after the loop has overwritten its variable.

use caplint_analysis::Analysis;
use caplint_flow::{Access, Instruction, NodeId, Shortcuts, Slot};
use caplint_syntax::Span;
use caplint_syntax::ast::FunctionId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::{Captured, Context, Report};
use crate::hazard::{self, Hazard, Subject};
use crate::{Label, Rule, wording};

pub(super) fn check(context: &mut Context, variable: &Captured) {
    let analysis = context.analysis;
    for host in variable.hosts(analysis) {
        let graph = analysis.graph(host);
        let is_write = |node| {
            analysis.overwrites(host, node, variable.id)
                || content_write(analysis, host, variable, node).is_some()
        };
        let mut nodes = graph.mentions(Slot::Variable(variable.id.0)).iter();
        if !nodes.any(|&node| graph.loop_around(node).is_some() && is_write(node)) {
            continue;
        }
        let mut rounds = FxHashMap::default();
        let is_watched = |node| hazard::is_watched(analysis, host, variable.id, node);
        let mut shortcuts = Shortcuts::new(&is_watched);
        let siblings = &analysis.closures(host, variable.id);
        for closure in siblings.iter().filter(|closure| graph.loop_around(closure.node).is_some()) {
            let subject =
                Subject { analysis, rule: Rule::LoopCapture, variable, closure, siblings };
            let is_event = |write| {
                let after = || closures_after(analysis, host, variable, write);
                is_write(write) && rounds.entry(write).or_insert_with(after).contains(&closure.node)
            };
            if let Some((hazard, verdict)) =
                hazard::find(context, subject, Some(&mut shortcuts), is_event)
            {
                context.report(subject, verdict, report(subject, &hazard));
            }
        }
    }
}

/// The write in the child content that is made at `node`, which stands for a write by the loop:
/// `@foreach (…) { <Row>@line @{ line++; }</Row> }`
fn content_write(
    analysis: &Analysis,
    host: FunctionId,
    variable: &Captured,
    node: NodeId,
) -> Option<Span> {
    let Instruction::Closure { function, .. } = analysis.graph(host)[node].instruction else {
        return None;
    };
    let content = Some(FunctionId(function)).filter(|&id| analysis.is_child_content(id))?;
    let write = variable
        .within(analysis, content)
        .find(|m| m.change.is_write() && analysis.is_child_content(m.function));
    write.map(|write| analysis.tree[write.by].span)
}

/// The closures that are made after the write, within its loop and over the same variable.
fn closures_after(
    analysis: &Analysis,
    host: FunctionId,
    variable: &Captured,
    write: NodeId,
) -> FxHashSet<NodeId> {
    let graph = analysis.graph(host);
    let Some((first, last)) = graph.loop_around(write) else { return FxHashSet::default() };
    let is_barrier = |node| {
        !(first..=last).contains(&node)
            || matches!(graph[node].instruction, Instruction::Access(slot, Access::Declare) if slot == Slot::Variable(variable.id.0))
    };
    let is_closure = |&node: &NodeId| {
        matches!(graph[node].instruction, Instruction::Closure { .. }) && node <= last
    };
    graph.after(write, is_barrier).filter(is_closure).collect()
}

fn report(Subject { analysis, variable, closure, .. }: Subject, hazard: &Hazard) -> Report {
    let name = variable.name;
    let write = content_write(analysis, closure.host, variable, hazard.event)
        .unwrap_or_else(|| analysis.span(analysis.graph(closure.host)[hazard.event].site));
    let mut related =
        vec![Label { span: write, text: format!("the loop overwrites `{name}` here") }];
    related.extend(wording::alive_labels(analysis, hazard));
    let mut notes = vec![format!(
        "every iteration shares one `{name}`, and a closure reads it when it runs, not when it is made"
    )];
    let last = analysis.counter(variable.id).map(|counter| counter.end);
    notes.extend(last.map(|last| format!("run after the loop, each one sees {name} == {last}")));
    Report {
        message: format!("closure can run after the loop has overwritten `{name}`"),
        label: format!("`{name}` is captured here"),
        related,
        notes,
        help: format!(
            "copy `{name}` to a variable declared inside the loop, and use the copy in the closure"
        ),
    }
}
