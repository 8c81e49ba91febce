//! Races that no order of the threads can tell apart.

use caplint_analysis::{Analysis, Change};
use caplint_semantic::VariableKind;
use caplint_syntax::ast::*;

use crate::context::Mention;
use crate::hazard::Subject;
use crate::mentions::{branch_around, last_of, literal};

fn changes<'a>(
    Subject { analysis, variable, .. }: Subject<'a>,
) -> impl Iterator<Item = &'a Mention> {
    let own = analysis.bindings[variable.id].function;
    variable
        .mentions
        .iter()
        .filter(move |mention| mention.function != own && mention.change.is_racy())
}

pub(super) fn any_winner_will_do(subject: Subject) -> bool {
    let Subject { analysis, variable, .. } = subject;
    let value = |mention: &Mention| match analysis.tree[mention.by].kind {
        Expr::Assign { value, .. } if mention.change == Change::Overwrite => Some(value),
        _ => None,
    };
    // `failed = true;`
    let first = changes(subject).next().and_then(value);
    let is_same = |change: &Mention| {
        first.zip(value(change)).is_some_and(|(a, b)| is_same_constant(analysis, change, a, b))
    };
    // `if (first == null) first = item;`
    let is_empty_test = |mention: &Mention| match analysis
        .bindings
        .parent(mention.name)
        .map(|id| &analysis.tree[id].kind)
    {
        Some(&Expr::Binary { ref operator, right, .. }) if operator == "==" => {
            is_same_constant(analysis, mention, right, right)
        }
        Some(Expr::Is(_, pattern)) => pattern.is_null == Some(true),
        _ => false,
    };
    // `if (status != 0) error = status;` keeps one of the matches, and no thread looks at it.
    let is_match = |change: &Mention| {
        (branch_around(analysis, change).is_some() || is_past_guard(analysis, change))
            && variable
                .within(analysis, change.function)
                .all(|m| m.change == Change::Overwrite || is_empty_test(m))
    };
    // `if (folder == "") folder = FolderOf(file);` fills in a default, which is then used.
    let is_default = |change: &Mention| {
        let asks = |test: &Mention| {
            let statement =
                analysis.bindings.statement(test.name).map(|id| &analysis.tree[id].kind);
            let is_whole = |id| analysis.bindings.parent(test.name) == Some(id);
            matches!(statement, Some(&Stmt::If { condition, then, .. })
                if is_whole(condition) && Some(analysis.tree[then].span) == branch_around(analysis, change))
                && is_empty_test(test)
        };
        let is_plain =
            analysis.resolver.type_of_variable(variable.id).is_some_and(|ty| ty.is_plain());
        is_plain && value(change).is_some() && variable.within(analysis, change.function).any(asks)
    };
    // `catch (Exception e) { failure = e; }` wants one of the exceptions, whichever it is.
    let ty = || analysis.resolver.type_of_variable(variable.id);
    // The readers use `Volatile.Read`, so the author has thought of the race.
    let is_published = variable.mentions.iter().any(|mention| mention.change == Change::Atomic)
        && changes(subject).all(|change| change.change == Change::Overwrite);
    changes(subject).all(is_same)
        || is_published
        || changes(subject).all(is_match)
        || changes(subject).all(is_default)
        || ty().is_some_and(|ty| ty.name.contains("Exception"))
}

/// `if (!Fits(item)) return; found = item;` A call's result could still be a miss.
fn is_past_guard(analysis: &Analysis, change: &Mention) -> bool {
    let tree = analysis.tree;
    let is_guard = |statement: &Statement| {
        matches!(statement.kind, Stmt::If { then, .. } if matches!(tree[last_of(tree, then)].kind, Stmt::Return(_)))
            && tree[change.function].span.contains(statement.span)
            && statement.span.end <= tree[change.by].span.start
    };
    matches!(tree[change.by].kind, Expr::Assign { value, .. } if matches!(tree[value].kind, Expr::Name(..)))
        && tree.statements.iter().any(is_guard)
}

/// Whether two values are one literal, or one name such as `Status.Failed` that is the same for every thread.
fn is_same_constant(analysis: &Analysis, change: &Mention, a: ExprId, b: ExprId) -> bool {
    let (tree, bindings) = (analysis.tree, analysis.bindings);
    let is_outer = |id| {
        let declared = &bindings[id];
        declared.kind == VariableKind::Const
            || bindings.enclosing(declared.function).is_none()
                && declared.function != change.function
                && declared.kind != VariableKind::Foreach
                && declared.statement.is_none()
                && !analysis.is_written(id)
    };
    match (&tree[a].kind, &tree[b].kind) {
        (Expr::Name(first, _), Expr::Name(second, _)) => {
            first == second && bindings.variable(a).is_none_or(is_outer)
        }
        (
            Expr::Member { target: a, name: first, .. },
            Expr::Member { target: b, name: second, .. },
        ) => first == second && is_same_constant(analysis, change, *a, *b),
        _ => {
            literal(analysis, a).is_some()
                && tree[a].span.of(analysis.text) == tree[b].span.of(analysis.text)
        }
    }
}

/// `results[i] = …`
pub(super) fn writes_own_slot(subject: Subject) -> bool {
    let Subject { analysis, variable, .. } = subject;
    let is_fixed = |mention: &Mention| {
        let mut is_fixed = false;
        if let Some(element) = analysis.bindings.parent(mention.name) {
            analysis.tree[element].kind.operands(|id| is_fixed |= literal(analysis, id).is_some());
        }
        is_fixed
    };
    let is_element = |mention: &Mention| {
        mention.change == Change::Contents
            && !is_fixed(mention)
            && matches!(analysis.tree[mention.by].kind, Expr::Assign { .. } | Expr::Step { .. })
    };
    changes(subject).all(is_element)
        && analysis
            .resolver
            .type_of_variable(variable.id)
            .is_some_and(|ty| ty.name.ends_with("List") && ty.arguments.len() < 2)
}
