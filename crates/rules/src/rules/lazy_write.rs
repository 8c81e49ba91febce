//! CAP006: a deferred query writes a variable, and runs too late, never or twice.

use caplint_analysis::{Change, Part};
use caplint_flow::*;
use caplint_syntax::ast::Stmt;

use crate::context::{Captured, Context, Mention, Report};
use crate::hazard::{Hazard, Subject};
use crate::{Label, Rule, policy, wording};

pub(super) fn check(context: &mut Context, variable: &Captured) {
    let analysis = context.analysis;
    let own = analysis.bindings[variable.id].function;
    if !variable.mentions.iter().any(|m| m.function != own && m.change.is_write()) {
        return;
    }
    for host in variable.hosts(analysis) {
        let siblings = &analysis.closures(host, variable.id);
        for closure in siblings.iter().filter(|closure| closure.part == Part::Whole) {
            let subject = Subject { analysis, rule: Rule::LazyWrite, variable, closure, siblings };
            let mut own = variable.within(analysis, closure.function);
            if let Some(write) = own.find(|mention| mention.change.is_write())
                && !context.rules_out(subject)
                && is_in_query(subject)
                && let Some((fault, hazard)) = find(subject, write)
            {
                context.report(
                    subject,
                    policy::judge(subject, &hazard),
                    report(subject, write, fault, &hazard),
                );
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Fault {
    ReadEarly,
    WrittenMeanwhile,
    NeverRun,
    RunTwice,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Progress {
    NotRun,
    /// An unknown callee has had the query, or the variable has been set afresh since it ran.
    Unclear,
    Run,
}

/// Most closures are in none, and that is cheap to see.
fn is_in_query(subject: Subject) -> bool {
    let mut found = false;
    subject.life().doing(None).outside_objects().search((), |step, ()| {
        found = step.holders().any(|(_, shape, _)| shape.is(Core::Query));
        if found { Next::Stop } else { Next::Continue(()) }
    });
    found
}

fn find(subject: Subject, write: &Mention) -> Option<(Fault, Hazard)> {
    let Subject { analysis, variable, closure, .. } = subject;
    // Running it again does no harm if each run sets the variable before it reads it.
    let accumulates = write.change == Change::Update || {
        let assignment = analysis.tree[write.by].span;
        let mut others = variable
            .within(analysis, closure.function)
            .filter(|mention| mention.name != write.name);
        others.any(|mention| analysis.tree[mention.name].span.start < assignment.end)
    };
    let (mut query, mut fault, mut is_used) = (None, None, false);
    subject.life().doing(None).search(Progress::NotRun, |step, progress| {
        // A closure in a field of an object is that object's callback, wherever the object goes.
        if step.holders().any(|(_, shape, _)| shape.is_object()) {
            is_used = true;
            return Next::Stop;
        }
        let held = step.holders().find(|(_, shape, _)| shape.is(Core::Query));
        query = query.take().or(held.map(|(_, _, cause)| cause.clone()));
        is_used |= step.ran().or(step.escaped()).or(step.returned()).is_some()
            || step.event(|kind| kind == EffectKind::Finishes).is_some();
        // What a callee does with a query can be beyond its summary.
        if let (Instruction::Call { to, receiver, arguments }, Some(held)) =
            (step.instruction(), held)
        {
            is_used |= arguments.contains(&Some(held.0))
                || *receiver == Some(held.0) && step.holders().all(|holder| holder.0 != *to);
        }
        let access = match *step.instruction() {
            Instruction::Access(slot, access) if slot == Slot::Variable(variable.id.0) => {
                Some(access)
            }
            _ => None,
        };
        match (access, step.ran().map(|run| run.why.confidence), progress) {
            (Some(Access::Declare), ..) => return Next::Prune,
            (Some(Access::Read), _, Progress::NotRun)
                if held.is_some_and(|held| matches!(held.0, Slot::Variable(_))) =>
            {
                fault = Some((Fault::ReadEarly, step.node));
            }
            (Some(Access::Write), _, Progress::Run) => return Next::Continue(Progress::Unclear),
            (None, ..)
                if held.is_some()
                    && accumulates
                    && (progress == Progress::Run && analysis.runs_in_full(step)
                        || analysis.callee_runs_twice(step)) =>
            {
                fault = Some((Fault::RunTwice, step.node))
            }
            (_, Some(Confidence::Certain), _)
                if accumulates && let Some(node) = write_in_foreach(subject, step) =>
            {
                fault = Some((Fault::WrittenMeanwhile, node));
            }
            (_, Some(Confidence::Certain), _) => return Next::Continue(Progress::Run),
            (_, Some(_), Progress::NotRun) => return Next::Continue(Progress::Unclear),
            _ => {}
        }
        if fault.is_some() { Next::Stop } else { Next::Continue(progress) }
    });
    let (fault, node) = fault.or((!is_used).then_some((Fault::NeverRun, closure.node)))?;
    Some((fault, Hazard::at(node, query?)))
}

/// An update by the body of the `foreach` that is running the query.
fn write_in_foreach(subject: Subject, step: &Step) -> Option<NodeId> {
    let Subject { analysis, variable, closure, .. } = subject;
    let source = analysis.expression(step.site())?;
    let Stmt::Foreach { body, .. } = analysis.tree[analysis.bindings.statement(source)?].kind
    else {
        return None;
    };
    let is_in_body = |&node: &NodeId| {
        analysis.change_at(closure.host, node, variable.id) == Change::Update
            && analysis.tree[body].span.contains(analysis.span(step.graph[node].site))
    };
    let mut nodes = step.graph.mentions(Slot::Variable(variable.id.0)).iter().copied();
    nodes.find(is_in_body).filter(|_| matches!(step.instruction(), Instruction::Enumerate { .. }))
}

fn report(subject: Subject, write: &Mention, fault: Fault, hazard: &Hazard) -> Report {
    let (analysis, name, query) = (subject.analysis, subject.variable.name, &hazard.cause);
    let at = subject.graph()[hazard.event].site;
    let mut related =
        vec![wording::label(analysis, query.site, wording::why_alive(analysis, query))];
    if analysis.tree[write.by].span.start != analysis.tree[write.name].span.start {
        related.push(Label {
            span: analysis.tree[write.by].span,
            text: "written here, each time the query runs".to_owned(),
        });
    }
    let (what, help) = match fault {
        Fault::ReadEarly => {
            related.push(wording::label(analysis, at, "read here, before the query has run"));
            (
                "it is read before the query runs",
                "run the query with `ToList()` before reading the variable",
            )
        }
        Fault::WrittenMeanwhile => {
            related.push(wording::label(
                analysis,
                at,
                "written here too, between the query's steps",
            ));
            (
                "so does the loop that runs the query",
                "run the query with `ToList()` first, or give the loop a variable of its own",
            )
        }
        Fault::NeverRun => (
            "the query never runs",
            "use a `foreach` loop, or compute the value with `Sum`, `Count` or `Aggregate`",
        ),
        Fault::RunTwice => {
            related.push(wording::label(analysis, at, "the query runs a second time here"));
            ("the query runs twice", "run the query once with `ToList()`, and use the list")
        }
    };
    Report {
        message: format!("a deferred query writes `{name}`, but {what}"),
        label: format!("the query writes the captured `{name}`"),
        related,
        notes: vec![
            "a query runs its closures each time it is enumerated, and not before".to_owned(),
        ],
        help: help.to_owned(),
    }
}
