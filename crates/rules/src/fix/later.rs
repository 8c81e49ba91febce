//! Whether a closure waits for a value that comes after it. A copy would be made before that write.

use caplint_analysis::Change;
use caplint_semantic::VariableKind;
use caplint_syntax::Span;
use caplint_syntax::ast::*;

use super::Subject;
use super::code::{Seat, Step};
use super::needs::Shared;
use crate::context::Mention;
use crate::mentions::is_tested;

pub(super) fn awaits_value(shared: &Shared, subject: &Subject, uses: &[ExprId]) -> bool {
    let (code, tree, bindings) = (shared.code, shared.code.tree, shared.code.analysis.bindings);
    let variable = shared.variable;
    let lambda = bindings.lambda(subject.function);
    let mut around = lambda.into_iter().flat_map(|id| bindings.ancestors(id));
    let assignment = around.find_map(|id| match tree[id].kind {
        Expr::Assign { target, value, .. } if bindings.variable(target) == Some(variable.id) => {
            Some(value)
        }
        _ => None,
    });
    let is_ever_tested = || variable.mentions.iter().any(|m| is_tested(code.analysis, m.name));
    match assignment {
        // `next = () => Log(next)` and `query = query.Where(x => … query …)` wrap the old
        // value, but `timer = new Timer(_ => timer.Stop())` means the new one.
        Some(value) => {
            let inside = shared.mentions_in(tree[value].span);
            let is_delegate = || {
                let resolver = &code.analysis.resolver;
                resolver.type_of_variable(variable.id).is_some_and(|ty| resolver.is_delegate(&ty))
            };
            let wraps = Some(value) == lambda || inside.len() > uses.len() || is_delegate();
            !wraps || (subject.is_unset && !is_ever_tested())
        }
        // A copy of null would throw where the variable, by then, does not.
        None => {
            let is_followed = |&id: &ExprId| {
                bindings.parent(id).is_some_and(|parent| match tree[parent].kind {
                    Expr::Member { target, is_conditional: false, .. }
                    | Expr::Index { target, is_conditional: false, .. }
                    | Expr::Call { callee: target, .. } => target == id,
                    _ => false,
                })
            };
            (subject.is_unset && uses.iter().any(is_followed) && !is_ever_tested())
                || (lambda.is_some() && is_given_value_later(shared, subject.function, uses))
        }
    }
}

/// ```csharp
/// var sum = 0; var shares = votes.Select(v => v / sum); sum = votes.Sum();
/// Action show = () => Show(label); label = Describe(row); rows.Add(show);
/// ```
fn is_given_value_later(shared: &Shared, closure: FunctionId, uses: &[ExprId]) -> bool {
    let (code, tree, variable) = (shared.code, shared.code.tree, shared.variable);
    let declared = &code.analysis.bindings[variable.id];
    let path = code.path(declared.function, tree[closure].span);
    let Some(write) = next_write(shared, &path) else { return false };
    let field = code.member_of(write.name);
    let is_read =
        |&id: &ExprId| field.is_none() || code.member_of(id).is_none_or(|m| Some(m) == field);
    let is_placeholder = |id: ExprId| match &tree[id].kind {
        Expr::Literal(Literal::Null | Literal::Default | Literal::Integer(0)) => true,
        Expr::New { arguments, initializer: None, .. } => field.is_some() && arguments.is_empty(),
        _ => matches!(
            code.spelling(id)[..],
            ["\"\"" | "0.0" | "0m" | "0f" | "0d" | "0L"] | ["string", ".", "Empty"]
        ),
    };
    let gives_placeholder = |mention: &Mention| match tree[mention.by].kind {
        Expr::Assign { operator: Assignment::Plain, value, .. } => is_placeholder(value),
        _ => false,
    };
    if gives_placeholder(write) || !uses.iter().any(is_read) {
        return false;
    }
    let in_loop = path.iter().rev().find(|step| tree[step.statement].kind.is_loop());
    let before = |start: u32| {
        let earlier = shared.mentions_in(Span::new(start, tree[write.by].span.start)).iter();
        earlier.filter(|mention| mention.function == declared.function)
    };
    let is_other_field = |mention: &Mention| {
        field.is_some() && code.member_of(mention.name).is_some_and(|other| Some(other) != field)
    };
    // `() => previous ?? "none"` has a use for the placeholder.
    let has_no_value_yet = declared.kind == VariableKind::Local
        && code.analysis.bindings.parent(declared.declaration).is_none()
        && declared.value.is_none_or(is_placeholder)
        && before(0).all(|mention| gives_placeholder(mention) || is_other_field(mention))
        && !uses.iter().any(|&id| is_tested(code.analysis, id));
    match in_loop {
        Some(step) => {
            has_no_value_yet
                || (before(tree[step.statement].span.start).next().is_none()
                    && is_handed_over_after(shared, closure, write))
        }
        // `var page = 0; Add(() => page); page = 1; Add(() => page);` has a closure for each value.
        None => {
            let later = shared.mentions_in(Span::new(tree[write.by].span.end, u32::MAX));
            has_no_value_yet && later.iter().all(|mention| mention.function == declared.function)
        }
    }
}

/// The next statement to name the variable in this iteration, if it plainly gives it a new value.
fn next_write<'a>(shared: &Shared<'a>, path: &[Step]) -> Option<&'a Mention> {
    let tree = shared.code.tree;
    let steps = path.iter().rev().take_while(|step| !tree[step.statement].kind.is_loop());
    let mut following = steps.flat_map(|step| match step.seat {
        Seat::Listed { list, index, .. } => &list[index + 1..],
        Seat::Embedded { .. } | Seat::Fixed => &[],
    });
    let mentions = |id: StatementId| shared.mentions_in(tree[id].span);
    let &next = following.find(|&&id| {
        matches!(
            tree[id].kind,
            Stmt::Continue(_) | Stmt::Break(_) | Stmt::Return(_) | Stmt::Goto(_)
        ) || !mentions(id).is_empty()
    })?;
    let (Stmt::Expression(_), [write]) = (&tree[next].kind, mentions(next)) else { return None };
    let is_plain = match tree[write.by].kind {
        Expr::Assign { operator, .. } => operator == Assignment::Plain,
        _ => write.change == Change::Overwrite,
    };
    (is_plain && write.change.is_write()).then_some(write)
}

/// Whether the closure is put in a new local, which nothing uses until the write is done.
fn is_handed_over_after(shared: &Shared, closure: FunctionId, write: &Mention) -> bool {
    let (tree, bindings) = (shared.code.tree, shared.code.analysis.bindings);
    let statement = bindings.lambda(closure).and_then(|lambda| bindings.statement(lambda));
    let Some(Stmt::Local { variables, .. }) = statement.map(|id| &tree[id].kind) else {
        return false;
    };
    let local = variables.iter().find(|pair| pair.1 == bindings.lambda(closure));
    let first_use = local.and_then(|pair| bindings[bindings.variable(pair.0)?].uses.first());
    first_use.is_some_and(|first| tree[write.by].span < tree[first.expression].span)
}
