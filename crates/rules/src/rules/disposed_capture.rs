//! CAP003: a closure can run after an object that it uses is disposed.

use caplint_analysis::{Analysis, Change, Closure, DISPOSERS};
use caplint_flow::*;
use caplint_semantic::Callee;
use caplint_syntax::ast::{Expr, FunctionKind, Literal, Stmt};

use crate::context::{Captured, Context, Mention, Report};
use crate::{Rule, intent, wording};

/// After this many nodes, the clean-up that a disposal is part of is over.
const MOMENT: u32 = 128;

pub(super) fn check(context: &mut Context, variable: &Captured) {
    let analysis = context.analysis;
    for host in variable.hosts(analysis) {
        let mut accesses = analysis.graph(host).accesses(Slot::Variable(variable.id.0));
        if !accesses.any(|(_, access)| access == Access::Dispose) {
            continue;
        }
        let closures = analysis.closures(host, variable.id);
        for together in closures.chunk_by(|a, b| a.node == b.node) {
            // Nothing tells when a handler runs, let alone when the work that it starts is over.
            let count = if together.len() > 1 && together[0].is_stored(analysis) {
                1
            } else {
                together.len()
            };
            for closure in &together[..count] {
                if !context.has_reported(Rule::DisposedCapture, closure, variable)
                    && !is_awaited_signal(analysis, closure, variable)
                    && needs_it_alive(analysis, closure, variable)
                    && let Some(report) = find(analysis, closure, variable)
                {
                    context.report(closure, variable, report);
                }
            }
        }
    }
}

/// A closure that only disposes, compares or replaces the object does not care.
fn needs_it_alive(analysis: &Analysis, closure: &Closure, variable: &Captured) -> bool {
    let tree = analysis.tree;
    let is_harmless = |mention: &Mention| match analysis
        .bindings
        .parent(mention.name)
        .map(|parent| &tree[parent].kind)
    {
        Some(Expr::Binary { right, .. }) => {
            intent::literal(analysis, *right) == Some(Literal::Null)
        }
        Some(Expr::Is(..)) => true,
        Some(Expr::Member { name, .. }) => {
            matches!(name.as_str(), "IsCancellationRequested" | "IsDisposed")
        }
        // It is the whole operand of a `using` or a `lock`.
        None => analysis
            .bindings
            .statement(mention.name)
            .is_some_and(|s| matches!(tree[s].kind, Stmt::Lock { .. } | Stmt::Expression(_))),
        _ => mention.change == Change::Dispose,
    };
    let mut mentions = variable.within(analysis, closure.function).peekable();
    let is_replaced = variable
        .within(analysis, closure.function)
        .any(|mention| mention.change == Change::Overwrite);
    mentions.peek().is_none()
        || (!is_replaced && !mentions.all(|m| m.change == Change::Dispose || is_harmless(m)))
}

/// The closure sets an event or ends a queue that others wait for, so only a
/// timeout lets it come too late.
fn is_awaited_signal(analysis: &Analysis, closure: &Closure, variable: &Captured) -> bool {
    let method = |mention: &Mention| member_used(analysis, mention);
    let own = || variable.within(analysis, closure.function).map(method);
    let end = analysis.tree[closure.function].span.end;
    let later = variable.mentions.iter().filter(|m| analysis.tree[m.name].span.start >= end);
    let mut later = later.filter(|mention| mention.change != Change::Dispose).map(method);
    if own().all(|name| matches!(name, Some("Set" | "Release" | "Signal"))) {
        // With no member after it, the event is handed to `WaitAny` or the like.
        later.any(|name| name.is_none_or(|name| name.starts_with("Wait")))
    } else {
        own().any(|name| name == Some("CompleteAdding")) && later.next().is_some()
    }
}

/// The closure only cancels a token that the rest of the function is working with.
fn only_cancels(analysis: &Analysis, closure: &Closure, variable: &Captured) -> bool {
    let mut own = variable.within(analysis, closure.function).map(|m| member_used(analysis, m));
    own.all(|name| matches!(name, Some("Cancel" | "CancelAsync" | "IsCancellationRequested")))
        && variable.mentions.iter().any(|mention| member_used(analysis, mention) == Some("Token"))
}

fn member_used<'a>(analysis: &Analysis<'a>, mention: &Mention) -> Option<&'a str> {
    analysis.name_of(analysis.bindings.parent(mention.name)?)
}

/// What has happened on a path since the closure was made.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Path {
    disposed: Option<NodeId>,
    /// Before the disposal, the closure has had a chance to run.
    has_run: bool,
    /// Before the disposal, the function has awaited or slept while the closure was running.
    has_paused: bool,
    /// Before the disposal, it has made another call while the closure was running. In a test, that
    /// is what the closure is there to interrupt or to answer.
    has_gone_on: bool,
}

fn find(analysis: &Analysis, closure: &Closure, variable: &Captured) -> Option<Report> {
    let is_test = intent::is_test(analysis);
    let is_prompt = intent::is_used_promptly(analysis, variable, closure);
    let is_brief_test = is_test && !intent::is_used_in_while(analysis, variable, closure);
    let cancels = only_cancels(analysis, closure, variable);
    let owns_it = variable
        .within(analysis, closure.function)
        .any(|mention| mention.change == Change::Dispose);
    // All background work ends with `Main`, and a test is done with what is neither endless nor returned.
    let ends_all = match &analysis.tree[closure.host] {
        host if host.kind != FunctionKind::Method => host.kind == FunctionKind::TopLevel,
        _ if is_test => is_brief_test && analysis.bindings.returned(closure.host).is_empty(),
        host => host.name == "Main",
    };
    let is_harmless = |disposal: &Step| match analysis.expression(disposal.site()) {
        // A call of `Dispose` can be the clean-up after a failure, or the very thing under test.
        Some(call) => is_test || owns_it || intent::is_in_catch(analysis, call),
        None => ends_all && is_last(analysis, closure, disposal.node),
    };
    let mut found: Option<Report> = None;
    // What a test keeps in an object ends with the test.
    let life =
        if is_test { closure.life(analysis).outside_objects() } else { closure.life(analysis) };
    life.search(Path::default(), |step, mut path| {
        if let Instruction::Access(slot, access) = *step.instruction()
            && slot == Slot::Variable(variable.id.0)
        {
            match access {
                Access::Dispose if is_harmless(step) => {}
                Access::Dispose => path.disposed = path.disposed.or(Some(step.node)),
                Access::Declare if path.disposed.is_none() => return Next::Prune,
                // The closure goes on with the new object.
                Access::Write => path.disposed = None,
                _ => {}
            }
        }
        let Some(disposed) = path.disposed else {
            let call = analysis.expression(step.site());
            if step.started().is_some() && call.is_some_and(|call| analysis.is_timeout(call)) {
                return Next::Prune;
            }
            path.has_run |= step.ran().is_some();
            path.has_paused |= step.started().is_some() && pauses(analysis, step);
            path.has_gone_on |= is_test && goes_on(analysis, step);
            return Next::Continue(path);
        };
        let is_over = |cause: &Cause| match cause.why.hold {
            // A callback that has had its turn is most often done with; the handler of an event is not.
            Hold::Stored => path.has_run || is_test || is_guess(step, cause),
            Hold::Subscribed => is_test || is_guess(step, cause),
            Hold::Threaded | Hold::Queued | Hold::Suspended => {
                cancels || path.has_paused && is_prompt || path.has_gone_on && is_brief_test
            }
            Hold::Passed | Hold::Deferred => false,
        };
        let escaped = step.escaped().filter(|_| has_moved_on(analysis, closure, step, disposed));
        let finished = step
            .event(|kind| kind == EffectKind::Finishes)
            .filter(|cause| cause.why.hold != Hold::Passed);
        let pending = [escaped, finished].into_iter().flatten().filter(|cause| !is_over(cause));
        let ran = step.ran().filter(|_| !is_disposal(analysis, step));
        let causes = pending.chain(step.returned()).chain(ran);
        let Some(cause) = causes.rev().max_by_key(|cause| cause.why.confidence) else {
            return Next::Continue(path);
        };
        if found.as_ref().is_none_or(|found| found.confidence < cause.why.confidence) {
            let run = ran.map(|_| step.site());
            found = Some(report(analysis, variable.name, step.graph[disposed].site, cause, run));
        }
        if cause.why.confidence > Confidence::Possible { Next::Stop } else { Next::Continue(path) }
    });
    found
}

/// Whether the function has nothing left to do after the disposal.
fn is_last(analysis: &Analysis, closure: &Closure, disposal: NodeId) -> bool {
    let graph = analysis.graph(closure.host);
    let is_work = |id: NodeId| match graph[id].instruction {
        Instruction::Call { .. } => analysis.expression(graph[id].site).is_some(),
        Instruction::Await { .. } | Instruction::Enumerate { .. } => true,
        _ => false,
    };
    !graph.reaches(disposal, is_work, |_| false)
}

fn goes_on(analysis: &Analysis, step: &Step) -> bool {
    let is_other = |started: &Cause| started.site != step.site();
    matches!(step.instruction(), Instruction::Call { .. })
        && step.started().is_some_and(is_other)
        && analysis.expression(step.site()).is_some()
}

fn pauses(analysis: &Analysis, step: &Step) -> bool {
    match step.instruction() {
        Instruction::Await { .. } | Instruction::Block(_) => true,
        Instruction::Call { .. } => intent::sleeps(analysis, step.site()),
        _ => false,
    }
}

/// An object of unknown origin is taken to live for good, but most end with their method.
fn is_guess(step: &Step, cause: &Cause) -> bool {
    cause.why.confidence == Confidence::Likely
        && step.holders().any(|held| held.0 == Slot::World && std::ptr::eq(held.2, cause))
}

/// What holds the closure may be disposed a moment later, at the end of the same block.
fn has_moved_on(analysis: &Analysis, closure: &Closure, step: &Step, disposed: NodeId) -> bool {
    let raises = || {
        let call = analysis.expression(step.site()).map(|id| analysis.resolver.call(id));
        call.is_some_and(|call| matches!(call.callee, Callee::Delegate) || call.name == "Invoke")
    };
    let loops_back = || step.graph[step.node].successors.iter().any(|&next| next <= closure.node);
    match step.instruction() {
        Instruction::Exit => true,
        _ if is_disposal(analysis, step) => false,
        Instruction::Await { .. } | Instruction::Block(_) => true,
        Instruction::Call { .. } if raises() => true,
        _ => step.node.0 > disposed.0 + MOMENT || (step.node > closure.node && loops_back()),
    }
}

fn is_disposal(analysis: &Analysis, step: &Step) -> bool {
    let name = analysis.expression(step.site()).and_then(|id| analysis.name_of(id));
    name.is_some_and(|name| DISPOSERS.contains(&name))
}

fn report(
    analysis: &Analysis,
    name: &str,
    disposed: Site,
    cause: &Cause,
    run: Option<Site>,
) -> Report {
    let how = if analysis.expression(disposed).is_some() { "" } else { ", where its `using` ends" };
    let mut related =
        vec![wording::label(analysis, disposed, format!("`{name}` is disposed here{how}"))];
    related.extend(wording::alive_labels(analysis, cause, run));
    let help = match cause.why.hold {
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
        rule: Rule::DisposedCapture,
        confidence: cause.why.confidence,
        message: format!("closure can run after `{name}` is disposed"),
        label: format!("`{name}` is captured here"),
        related,
        notes: Vec::new(),
        help,
    }
}
