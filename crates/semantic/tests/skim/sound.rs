//! The skim may rate a member too high, but never too low.

use caplint_semantic::{BoundMember, Project};
use caplint_syntax::Span;
use caplint_syntax::ast::*;
use caplint_syntax::outline::{Interest, MemberKind};

/// The first closure of a member that is more than the skim says of it.
pub fn underrated(project: &Project, bound: &BoundMember) -> Option<Span> {
    let BoundMember { id, tree, bindings } = bound;
    let member = project.member(*id);
    let is_underrated = |&id: &FunctionId| {
        let holder = bindings.lambda(id).and_then(|lambda| bindings.parent(lambda));
        let is_noted = match holder.map(|holder| &tree[holder].kind) {
            _ if !bindings.captures(id).is_empty() => false,
            Some(Expr::Assign { operator: Assignment::Subtract, .. }) => false,
            // The calls of a query are not in the text.
            _ if matches!(tree[id].kind, FunctionKind::QueryClause(_)) => true,
            Some(&Expr::Call { callee, .. }) => match &tree[callee].kind {
                Expr::Name(name, _) | Expr::Member { name, .. } => member.may_hand_closure_to(name),
                _ => true,
            },
            _ => true,
        };
        member.interest < if is_noted { Interest::HasClosure } else { Interest::MayCapture }
    };
    // The tree of a primary constructor has the initialisers too, which are members of their own.
    let is_own_closure = |&id: &FunctionId| {
        let Function { kind, body, span, .. } = tree[id];
        kind.is_closure() && !matches!(body, Body::None) && member.span.contains(span)
    };
    if member.kind == MemberKind::FurtherField {
        return None;
    }
    let functions = (0..tree.functions.len() as u32).map(FunctionId);
    functions.filter(is_own_closure).find(is_underrated).map(|id| tree[id].span)
}
