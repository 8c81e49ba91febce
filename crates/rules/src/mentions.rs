//! What the code around the mentions of a variable says of it. The policy and the repairs both ask.

use caplint_analysis::Analysis;
use caplint_flow::{Fact, NodeId};
use caplint_semantic::VariableKind;
use caplint_syntax::Span;
use caplint_syntax::ast::*;

use crate::context::{Captured, Mention};

/// The constant that a mention assigns.
pub(crate) fn assigned_literal(analysis: &Analysis, mention: &Mention) -> Option<Literal> {
    match analysis.tree[mention.by].kind {
        Expr::Assign { operator: Assignment::Plain, value, .. } => literal(analysis, value),
        _ => None,
    }
}

pub(crate) fn literal(analysis: &Analysis, id: ExprId) -> Option<Literal> {
    match analysis.tree[id].kind {
        Expr::Literal(literal) => Some(literal),
        Expr::Cast(_, inner) => literal(analysis, inner),
        _ => None,
    }
}

/// A variable that is only ever set to `true` or `false`.
pub(crate) fn is_flag(analysis: &Analysis, variable: &Captured) -> bool {
    let mut writes =
        variable.mentions.iter().filter(|mention| mention.change.is_write()).peekable();
    writes.peek().is_some()
        && writes.all(|write| matches!(assigned_literal(analysis, write), Some(Literal::Bool(_))))
}

/// The innermost `then` branch that has the change, within the change's own function.
pub(crate) fn branch_around(analysis: &Analysis, change: &Mention) -> Option<Span> {
    let tree = analysis.tree;
    tree.statements.iter().find_map(|statement| match statement.kind {
        Stmt::If { then, .. } => Some(tree[then].span).filter(|branch| {
            branch.contains(tree[change.by].span) && tree[change.function].span.contains(*branch)
        }),
        _ => None,
    })
}

/// Whether the closure tests the variable to decide whether to go on: in the condition of a
/// `while`, or of an `if` that leaves.
pub(crate) fn is_polled(analysis: &Analysis, variable: &Captured, closure: FunctionId) -> bool {
    let tree = analysis.tree;
    let leaves = |id: StatementId| {
        matches!(
            tree[last_of(tree, id)].kind,
            Stmt::Break(_) | Stmt::Return(None) | Stmt::Throw(_) | Stmt::YieldBreak
        )
    };
    variable.within(analysis, closure).any(|mention| {
        let waits = analysis
            .bindings
            .lambda(mention.function)
            .and_then(|lambda| analysis.bindings.parent(lambda));
        match analysis.bindings.statement(mention.name).map(|statement| &tree[statement].kind) {
            Some(Stmt::While { .. } | Stmt::Do { .. }) => true,
            Some(Stmt::If { then, .. }) => leaves(*then),
            Some(Stmt::For { condition, .. }) => condition.is_some() && is_flag(analysis, variable),
            _ => waits.is_some_and(|call| analysis.does(call, Fact::Polls)),
        }
    })
}

/// The last statement of a block, or else the statement itself.
pub(crate) fn last_of(tree: &Tree, id: StatementId) -> StatementId {
    match &tree[id].kind {
        Stmt::Block(statements) => statements.last().copied().unwrap_or(id),
        _ => id,
    }
}

/// Whether the variable has no value yet when the closure is made, so that the write to come is
/// what the closure is waiting for: `Timer t = null; t = new Timer(_ => t.Dispose());`
pub(crate) fn is_unset_at(
    analysis: &Analysis,
    variable: &Captured,
    node: NodeId,
    host: FunctionId,
) -> bool {
    let declared = &analysis.bindings[variable.id];
    let is_nothing = |literal| matches!(literal, Some(Literal::Null | Literal::Default));
    let is_out_variable = analysis.bindings.parent(declared.declaration).is_some();
    let Some(made) = analysis.expression(analysis.graph(host)[node].site) else { return false };
    let earlier =
        |mention: &&Mention| analysis.tree[mention.by].span.end <= analysis.tree[made].span.start;
    declared.kind == VariableKind::Local
        && !is_out_variable
        && declared.value.is_none_or(|value| is_nothing(literal(analysis, value)))
        && (variable.mentions.iter().filter(|mention| mention.change.is_write()).filter(earlier))
            .all(|write| is_nothing(assigned_literal(analysis, write)))
}

/// Whether a mention is compared with something, matched against a pattern, or followed by `?.`.
pub(crate) fn is_tested(analysis: &Analysis, name: ExprId) -> bool {
    match analysis.bindings.parent(name).map(|parent| &analysis.tree[parent].kind) {
        Some(Expr::Binary { operator, .. }) => matches!(operator.as_str(), "==" | "!=" | "??"),
        Some(Expr::Is(..) | Expr::Switch { .. }) => true,
        Some(&Expr::Member { is_conditional, .. }) => is_conditional,
        Some(&Expr::Index { target, is_conditional, .. }) => is_conditional && target == name,
        _ => false,
    }
}
