//! Signs that code orders its work by means that the analysis cannot follow.

use caplint_flow::{Access, Confidence, Evidence, Hold, Instruction, NodeId, Reach, Slot};
use caplint_syntax::ast::{Expr, ExprId};

use crate::Rule;
use crate::hazard::{Hazard, Subject};

/// `Task.Run(() => Use(reader)); await Task.Delay(1000);` An unknown async method, too, starts at
/// once, and mostly runs its delegate then.
pub(super) fn is_given_time(subject: Subject, hazard: &Hazard) -> bool {
    let why = &hazard.cause.why;
    let is_guess = why.hold == Hold::Suspended && why.confidence < Confidence::Certain;
    hazard.is_pending
        && (subject.rule == Rule::ModifiedCapture && is_guess
            || hazard.before.has_paused && is_used_promptly(subject))
}

/// Whether the closure has its use for the variable as soon as it starts: in no loop, and after no wait.
fn is_used_promptly(Subject { analysis, variable, closure, .. }: Subject) -> bool {
    let graph = analysis.graph(closure.function);
    let is_use = |&&node: &&NodeId| {
        matches!(graph[node].instruction, Instruction::Access(..) | Instruction::Closure { .. })
    };
    let uses: Vec<_> =
        graph.mentions(Slot::Variable(variable.id.0)).iter().filter(is_use).collect();
    let pauses = |id| analysis.pauses(closure.function, NodeId(id), Reach::Code);
    let is_read = |&&&node: &&&NodeId| {
        !matches!(graph[node].instruction, Instruction::Access(_, Access::Call))
    };
    uses.iter().all(|&&node| graph.loop_around(node).is_none())
        && uses.iter().rfind(is_read).is_some_and(|last| !(0..last.0).any(pauses))
}

/// `actor.Tell(new Update(() => i)); ExpectReply();`
pub(super) fn is_lost_and_awaited(subject: Subject, hazard: &Hazard) -> bool {
    let (analysis, closure, graph) = (subject.analysis, subject.closure, subject.graph());
    let asserts = |id: NodeId| {
        let name = analysis.expression(graph[id].site).and_then(|call| analysis.name_of(call));
        name.is_some_and(|name| Evidence::of_name(name).suggests_asserting())
    };
    let blocks = |id: NodeId| {
        matches!(graph[id].instruction, Instruction::Call { .. })
            && graph[id].site != hazard.cause.site
            && (asserts(id) || analysis.pauses(closure.host, id, Reach::Code))
    };
    hazard.cause.why.confidence == Confidence::Untraced
        && graph.reaches(closure.node, blocks, |id| id >= hazard.event)
}

pub(super) fn follows_opaque_call(subject: Subject, hazard: &Hazard) -> bool {
    hazard.is_pending && hazard.before.has_opaque_call && !subject.is_counter()
}

/// A test of laziness reads its counter early on purpose, or counts the runs of the query.
pub(super) fn is_asserted(subject: Subject, hazard: &Hazard) -> bool {
    let Subject { analysis, variable, .. } = subject;
    let is_assertion = |id: ExprId| {
        let mut names = analysis.tree.chain(id).take(16).filter_map(|id| analysis.name_of(id));
        matches!(analysis.tree[id].kind, Expr::Call { .. })
            && names.any(|name| Evidence::of_name(name).suggests_asserting())
    };
    let is_asserted = |name: ExprId| analysis.bindings.ancestors(name).any(is_assertion);
    let fault = &subject.graph()[hazard.event];
    match fault.instruction {
        Instruction::Access(..) => analysis.expression(fault.site).is_some_and(is_asserted),
        _ => variable.mentions.iter().any(|mention| is_asserted(mention.name)),
    }
}
