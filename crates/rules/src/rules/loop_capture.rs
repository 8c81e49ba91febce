//! CAP001: a closure made in a loop can run after the loop has overwritten its variable.

use caplint_analysis::{Analysis, Closure, Counter};
use caplint_flow::{Access, Confidence, Instruction, NodeId, Shortcuts, Slot};
use caplint_syntax::ast::FunctionId;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::{Captured, Context, Report};
use crate::stale::{self, StaleRead};
use crate::{Rule, intent, wording};

pub(super) fn check(context: &mut Context, variable: &Captured) {
    let analysis = context.analysis;
    for host in variable.hosts(analysis) {
        let graph = analysis.graph(host);
        let is_write = |node| intent::overwrites(analysis, variable, host, node);
        let in_loop = |(node, _)| graph.loop_around(node).is_some() && is_write(node);
        if !graph.accesses(Slot::Variable(variable.id.0)).any(in_loop)
            || intent::is_shared_state(analysis, variable, host)
        {
            continue;
        }
        let is_flag = intent::is_flag(analysis, variable);
        let counter = analysis.counter(variable.id);
        let is_accumulator = intent::is_accumulator(analysis, variable);
        let mut rounds = FxHashMap::default();
        let is_watched = |node| stale::is_watched(analysis, host, variable.id, node);
        let mut shortcuts = Shortcuts::new(&is_watched);
        for closure in analysis.closures(host, variable.id) {
            if graph.loop_around(closure.node).is_none()
                || context.has_reported(Rule::LoopCapture, &closure, variable)
                || (is_flag && intent::is_polled(analysis, variable, closure.function))
                || intent::is_watched_choice(analysis, variable, &closure)
            {
                continue;
            }
            let read = stale::find(analysis, &closure, variable.id, &mut shortcuts, |write| {
                is_write(write)
                    && rounds
                        .entry(write)
                        .or_insert_with(|| closures_after(analysis, host, variable, write))
                        .contains(&closure.node)
            });
            if let Some(read) =
                read.filter(|read| !is_self_reference(analysis, &closure, variable, read))
            {
                let mut report = report(analysis, &closure, variable, &read, counter);
                if is_accumulator {
                    report.confidence = report.confidence.min(Confidence::Likely);
                    report.notes.push(format!(
                        "the loop builds `{}` up, so the closure may be meant to see its final value",
                        variable.name
                    ));
                }
                context.report(&closure, variable, report);
            }
        }
    }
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

/// `walk = node => walk(node.Next); walk(root);` is recursion, even if the variable is reused.
fn is_self_reference(
    analysis: &Analysis,
    closure: &Closure,
    variable: &Captured,
    read: &StaleRead,
) -> bool {
    read.run.is_some()
        && intent::encloses_closure(analysis, closure, read.write)
        && intent::is_unset_at(analysis, variable, closure.node, closure.host)
}

fn report(
    analysis: &Analysis,
    closure: &Closure,
    variable: &Captured,
    read: &StaleRead,
    counter: Option<Counter>,
) -> Report {
    let name = variable.name;
    let write = analysis.graph(closure.host)[read.write].site;
    let mut related =
        vec![wording::label(analysis, write, format!("the loop overwrites `{name}` here"))];
    related.extend(wording::alive_labels(analysis, &read.cause, read.run));
    let mut notes = vec![format!(
        "every iteration shares one `{name}`, and a closure reads it when it runs, not when it is made"
    )];
    notes.extend(
        counter
            .map(|counter| format!("run after the loop, each one sees {name} == {}", counter.end)),
    );
    Report {
        rule: Rule::LoopCapture,
        confidence: read.cause.why.confidence,
        message: format!("closure can run after the loop has overwritten `{name}`"),
        label: format!("`{name}` is captured here"),
        related,
        notes,
        help: format!(
            "copy `{name}` to a variable declared inside the loop, and use the copy in the closure"
        ),
    }
}
