//! CAP004: closures that run at the same time change a captured variable with no lock.

use caplint_analysis::{Analysis, Change, Closure, Part};
use caplint_flow::*;
use caplint_syntax::ast::{Expr, FunctionId};

use crate::context::{Captured, Context, Mention, Report};
use crate::hazard::{Hazard, Subject};
use crate::{Label, Rule, policy, wording};

pub(super) fn check(context: &mut Context, variable: &Captured) {
    let analysis = context.analysis;
    let own = analysis.bindings[variable.id].function;
    if !variable.mentions.iter().any(|m| m.function != own && m.change.is_racy()) {
        return;
    }
    for host in variable.hosts(analysis) {
        let siblings = &analysis.closures(host, variable.id);
        for closure in siblings.iter().filter(|closure| closure.part == Part::Whole) {
            let subject =
                Subject { analysis, rule: Rule::RacyCapture, variable, closure, siblings };
            if let Some(hazard) = race(subject).filter(|_| !context.rules_out(subject))
                && let Some((change, site)) =
                    unguarded_change(analysis, closure.function, variable, &mut Vec::new())
            {
                context.report(
                    subject,
                    policy::judge(subject, &hazard),
                    report(subject, change, site, &hazard.cause),
                );
            }
        }
    }
}

/// A change that running `function` makes with no lock held, by itself or through what it calls.
fn unguarded_change(
    analysis: &Analysis,
    function: FunctionId,
    variable: &Captured,
    seen: &mut Vec<FunctionId>,
) -> Option<(Change, Site)> {
    if seen.contains(&function) {
        return None;
    }
    seen.push(function);
    let (graph, locks) = (analysis.graph(function), analysis.locks(function));
    let own = graph
        .mentions(Slot::Variable(variable.id.0))
        .iter()
        .filter(|&&node| !locks.guard(node))
        .find_map(|&node| {
            let change = analysis.change_at(function, node, variable.id);
            change.is_racy().then_some((change, graph[node].site))
        });
    own.or_else(|| {
        analysis.closures(function, variable.id).iter().find_map(|inner| {
            let mut runs = false;
            inner.life(analysis).outside_objects().search((), |step, ()| {
                runs |=
                    step.event(|kind| kind == EffectKind::Runs(Manner::Plain)).is_some_and(|run| {
                        run.why.confidence == Confidence::Certain && !locks.guard(step.node)
                    });
                if runs { Next::Stop } else { Next::Continue(()) }
            });
            runs.then(|| unguarded_change(analysis, inner.function, variable, seen)).flatten()
        })
    })
}

/// Why the closure runs beside itself, or beside another that uses the variable.
fn race(subject: Subject) -> Option<Hazard> {
    let Subject { analysis, variable, closure, siblings, .. } = subject;
    let mut found = None;
    let made = analysis.expression(analysis.graph(closure.host)[closure.node].site);
    let call_of = |closure: &Closure| {
        let made = analysis.expression(analysis.graph(closure.host)[closure.node].site)?;
        analysis.bindings.parent(made)
    };
    let has_sibling = || {
        siblings
            .iter()
            .any(|other| other.node != closure.node && call_of(other) == call_of(closure))
    };
    let per_element = closure.is_threaded
        && made.and(call_of(closure)).and_then(|call| analysis.name_of(call)) == Some("ForEach");
    // An object that holds the closure in a field is taken to look after its own locking.
    subject.life().outside_objects().search(false, |step, mut several| {
        if let Instruction::Access(slot, Access::Declare) = *step.instruction()
            && slot == Slot::Variable(variable.id.0)
        {
            return Next::Prune;
        }
        let is_waiting = step
            .holders()
            .any(|(_, shape, _)| shape.core == Core::Thread && shape.outer().is_some());
        let running = step.started().filter(|cause| cause.why.hold == Hold::Threaded);
        several |= step.node == closure.node && !step.is_first && (is_waiting || running.is_some());
        let repeats =
            step.event(|kind| kind == EffectKind::Repeats).filter(|_| closure.is_threaded);
        found = (step.event(|kind| kind == EffectKind::Races))
            .or(step.event(|kind| kind == EffectKind::RacesWithSiblings).filter(|_| has_sibling()))
            .or(running.filter(|_| several || per_element))
            .or(repeats)
            .map(|cause| Hazard::at(step.node, cause.clone()));
        if found.is_some() { Next::Stop } else { Next::Continue(several) }
    });
    found
}

fn report(subject: Subject, change: Change, site: Site, cause: &Cause) -> Report {
    let Subject { analysis, variable, closure, .. } = subject;
    let (name, tree) = (variable.name, analysis.tree);
    let reads = || variable.mentions.iter().filter(|mention| mention.change == Change::None);
    let is_afterwards =
        |read: &&Mention| tree[read.name].span.start >= tree[closure.function].span.end;
    let first = analysis.first_use(closure.function, variable.id);
    let result = reads().find(is_afterwards);
    let read = result.or_else(|| {
        reads().find(|read| {
            read.name != first && tree[closure.function].span.contains(tree[read.name].span)
        })
    });
    let is_arithmetic = analysis
        .expression(site)
        .is_some_and(|id| matches!(tree[id].kind, Expr::Step { .. } | Expr::Assign { .. }));
    let help = match change {
        Change::Contents => format!(
            "take a `lock` around every use of `{name}`, or use a collection from `System.Collections.Concurrent`"
        ),
        Change::Update if is_arithmetic => format!(
            "take a `lock` around the update, or for a number use `Interlocked.Add(ref {name}, …)`"
        ),
        _ if result.is_some() || reads().any(|read| read.name == first) => format!(
            "take one `lock` around both the test and the write of `{name}`, or collect a result from each closure and combine them afterwards"
        ),
        _ => {
            format!("declare `{name}` inside the closure, or take a `lock` around every use of it")
        }
    };
    let threads = Cause::at(cause.site, Why { hold: Hold::Threaded, ..cause.why.clone() });
    let started = wording::why_alive(analysis, &threads)
        .replace("started on another thread", "run on several threads");
    let mut related = vec![
        wording::label(analysis, site, "changed here, with no lock"),
        wording::label(analysis, cause.site, started),
    ];
    related.extend(read.map(|read| Label {
        span: tree[read.name].span,
        text: "the value is used here".to_owned(),
    }));
    Report {
        message: format!("closures that run at the same time change `{name}` with no lock"),
        label: format!("`{name}` is captured here"),
        related,
        notes: vec![format!(
            "all of them share one `{name}`, so their changes can be lost or mixed up"
        )],
        help,
    }
}
