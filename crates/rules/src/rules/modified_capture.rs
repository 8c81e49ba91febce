//! CAP002: a variable is overwritten while a closure has yet to read it.

use caplint_analysis::{Analysis, Change, Closure};
use caplint_flow::{Confidence, Hold, NodeId, Shortcuts, Slot};

use caplint_syntax::ast::{Expr, Literal};

use crate::context::{Captured, Context, Mention, Report};
use crate::stale::{self, StaleRead};
use crate::{Rule, intent, wording};

pub(super) fn check(context: &mut Context, variable: &Captured) {
    let analysis = context.analysis;
    for host in variable.hosts(analysis) {
        let graph = analysis.graph(host);
        let is_write = |node| intent::overwrites(analysis, variable, host, node);
        let accesses = graph.accesses(Slot::Variable(variable.id.0)).map(|access| access.0);
        let Some(last_write) = accesses.filter(|&node| is_write(node)).last() else { continue };
        if intent::is_shared_state(analysis, variable, host) {
            continue;
        }
        let is_flag = intent::is_flag(analysis, variable);
        let is_watched = |node| stale::is_watched(analysis, host, variable.id, node);
        let mut shortcuts = Shortcuts::new(&is_watched);
        let closures = analysis.closures(host, variable.id);
        for (index, closure) in closures.iter().enumerate() {
            if !graph.may_follow(closure.node, last_write)
                || [Rule::LoopCapture, Rule::ModifiedCapture]
                    .iter()
                    .any(|&rule| context.has_reported(rule, closure, variable))
                || intent::is_unset_at(analysis, variable, closure.node, host)
            {
                continue;
            }
            let read = stale::find(analysis, closure, variable.id, &mut shortcuts, |write| {
                is_write(write) && !is_in_later_loop(analysis, closure, write)
            });
            let Some(read) = read else { continue };

            let is_bug = match () {
                _ if read.in_query || is_settled_tree(analysis, closure, variable) => {
                    !read.ran_before
                }
                // A test orders its steps by means of its own, and swaps what its callbacks work with.
                _ if intent::is_test(analysis) => false,
                _ if is_flag || intent::is_polled(analysis, variable, closure.function) => false,
                // An unknown async method starts at once, and mostly runs its delegate then.
                _ if read.cause.why.hold == Hold::Suspended
                    && read.cause.why.confidence < Confidence::Certain =>
                {
                    false
                }
                // It is the callback of an object that an async method is working with.
                _ if read.cause.why.hold == Hold::Suspended && closure.is_stored(analysis) => false,
                _ if intent::is_cancellation(analysis, variable, closure, read.write) => false,
                _ if is_count_followed(analysis, closure, variable) => false,
                _ if read.was_pending => !read.slept,
                _ => {
                    read.cause.why.hold != Hold::Passed
                        && is_reused(analysis, closure, &closures[index..], &read)
                }
            };
            if is_bug {
                context.report(closure, variable, report(analysis, closure, variable, &read));
            }
        }
    }
}

/// An expression tree describes a value, which its author takes to be fixed. A variable that
/// starts as 0 is more likely a parameter, to be set before each use.
fn is_settled_tree(analysis: &Analysis, closure: &Closure, variable: &Captured) -> bool {
    let lambda = analysis.bindings.lambda(closure.function);
    let initial = analysis.bindings[variable.id].value.and_then(|id| intent::literal(analysis, id));
    initial != Some(Literal::Integer(0))
        && lambda.and_then(|id| caplint_lowering::is_expression_tree(&analysis.resolver, id))
            == Some(true)
}

/// A closure made before a loop is there to follow what the loop does to the variable.
fn is_in_later_loop(analysis: &Analysis, closure: &Closure, write: NodeId) -> bool {
    let graph = analysis.graph(closure.host);
    graph.loop_around(write).is_some_and(|(_, last)| {
        graph.reaches(write, |node| node == write, |node| node == closure.node || node > last)
    })
}

/// `tab.IsVisible = () => tabs > 1; … tabs++;` asks how far the count has got.
fn is_count_followed(analysis: &Analysis, closure: &Closure, variable: &Captured) -> bool {
    let is_compared = |mention: &Mention| match analysis
        .bindings
        .parent(mention.name)
        .map(|parent| &analysis.tree[parent].kind)
    {
        Some(Expr::Binary { operator, right, .. }) => {
            operator.starts_with(['<', '>']) && intent::literal(analysis, *right).is_some()
        }
        _ => false,
    };
    let mut mentions = variable.within(analysis, closure.function).peekable();
    mentions.peek().is_some()
        && mentions.all(is_compared)
        && variable.mentions.iter().all(|mention| mention.change != Change::Overwrite)
}

/// Whether another closure is made and stored for the new value.
fn is_reused(analysis: &Analysis, closure: &Closure, later: &[Closure], read: &StaleRead) -> bool {
    let graph = analysis.graph(closure.host);
    let mut others =
        later.iter().filter(|other| other.node > read.write && other.function != closure.function);
    others.any(|other| {
        other.is_stored(analysis) && graph.reaches(read.write, |node| node == other.node, |_| false)
    })
}

fn report(analysis: &Analysis, closure: &Closure, variable: &Captured, read: &StaleRead) -> Report {
    let name = variable.name;
    let write = analysis.graph(closure.host)[read.write].site;
    let mut related =
        vec![wording::label(analysis, write, format!("`{name}` is overwritten here"))];
    related.extend(wording::alive_labels(analysis, &read.cause, read.run));
    let or = if read.in_query { ", or run the query at once with `ToList()`" } else { "" };
    Report {
        rule: Rule::ModifiedCapture,
        confidence: read.cause.why.confidence,
        message: format!("`{name}` is overwritten before the closure has read it"),
        label: format!("`{name}` is captured here"),
        related,
        notes: vec![format!("a closure reads `{name}` when it runs, not when it is made")],
        help: format!("give the closure a copy of `{name}` of its own{or}"),
    }
}
