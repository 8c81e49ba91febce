//! Signs that a use after disposal does no harm, or does not come.

use caplint_analysis::{Analysis, Change};
use caplint_flow::{Confidence, Fact, Hold, Trait};
use caplint_syntax::TypeRef;
use caplint_syntax::ast::*;

use crate::context::Mention;
use crate::hazard::{Hazard, Subject};
use crate::mentions::literal;

/// A closure that only disposes, compares or replaces the object does not care.
pub(super) fn is_harmless_use(Subject { analysis, variable, closure, .. }: Subject) -> bool {
    let tree = analysis.tree;
    let is_harmless = |mention: &Mention| match analysis.bindings.parent(mention.name) {
        _ if mention.change == Change::Dispose => true,
        Some(parent) => match &tree[parent].kind {
            Expr::Binary { right, .. } => literal(analysis, *right) == Some(Literal::Null),
            Expr::Is(..) => true,
            Expr::Member { .. } => analysis.does(parent, Fact::Survives),
            _ => false,
        },
        // It is the whole operand of a `using` or a `lock`.
        None => (analysis.bindings.statement(mention.name))
            .is_some_and(|s| matches!(tree[s].kind, Stmt::Lock { .. } | Stmt::Expression(_))),
    };
    let own = || variable.within(analysis, closure.function);
    own().any(|mention| mention.change == Change::Overwrite)
        || own().next().is_some() && own().all(is_harmless)
}

/// The member names `ObjectDisposedException`; or the closure disposes the object too, so that the
/// first to come does it; or it only cancels a token that the method has finished with.
pub(super) fn is_expected(subject: Subject, hazard: &Hazard) -> bool {
    let Subject { analysis, variable, closure, .. } = subject;
    let own = || variable.within(analysis, closure.function);
    let member = |mention: &Mention| analysis.bindings.parent(mention.name);
    let cancels = |id| analysis.does(id, Fact::Signals) || analysis.does(id, Fact::Survives);
    let only_cancels = || {
        own().all(|mention| member(mention).is_some_and(cancels))
            && variable
                .mentions
                .iter()
                .filter_map(member)
                .any(|id| analysis.name_of(id) == Some("Token"))
    };
    let is_call = analysis.expression(subject.graph()[hazard.event].site).is_some();
    names_disposed_error(analysis, subject)
        || is_call && own().any(|mention| mention.change == Change::Dispose)
        || hazard.is_pending && is_work(hazard) && only_cancels()
}

/// In a `catch` of the closure, or in `Assert.Throws<ObjectDisposedException>(…)`.
fn names_disposed_error(analysis: &Analysis, subject: Subject) -> bool {
    let tree = analysis.tree;
    let is_error = |ty: &TypeRef| analysis.is(&ty.name, Trait::DisposedError);
    let catches_it = |statement: &Statement| {
        matches!(&statement.kind, Stmt::Try { catches, .. } if catches.iter().flat_map(|c| &c.ty).any(is_error))
            && tree[subject.closure.function].span.contains(statement.span)
    };
    let is_given_it = |expression: &Expression| match &expression.kind {
        Expr::Name(_, types) | Expr::Member { type_arguments: types, .. } => {
            types.iter().any(is_error)
        }
        _ => false,
    };
    tree.statements.iter().any(catches_it) || tree.expressions.iter().any(is_given_it)
}

fn is_work(hazard: &Hazard) -> bool {
    matches!(hazard.cause.why.hold, Hold::Threaded | Hold::Queued | Hold::Suspended)
}

pub(super) fn is_after_failure(subject: Subject, hazard: &Hazard) -> bool {
    let tree = subject.analysis.tree;
    let disposal = subject.analysis.expression(subject.graph()[hazard.event].site);
    let catches = tree.statements.iter().flat_map(|statement| match &statement.kind {
        Stmt::Try { catches, .. } => &catches[..],
        _ => &[],
    });
    hazard.before.has_timed_out
        || disposal.is_some_and(|call| {
            catches.into_iter().any(|c| tree[c.body].span.contains(tree[call].span))
        })
}

/// A callback that has had its turn is most often done with, though the handler of an event is not.
/// An object of unknown origin is taken to live for good, but most end with their method. And nothing
/// tells when a handler runs, let alone when the work that it starts is over.
pub(super) fn is_spent(
    Subject { analysis, closure, siblings, .. }: Subject,
    hazard: &Hazard,
) -> bool {
    let why = &hazard.cause.why;
    let is_guess = why.confidence == Confidence::Likely && hazard.is_in_world;
    let outermost = siblings.iter().find(|other| other.node == closure.node);
    outermost.is_some_and(|outer| outer.function != closure.function && outer.is_stored(analysis))
        || hazard.is_pending
            && match why.hold {
                Hold::Stored => hazard.before.has_run || is_guess,
                Hold::Subscribed => is_guess,
                _ => false,
            }
}
