//! Signs that a variable is shared with a closure on purpose.

use caplint_analysis::{Analysis, Change, Closure};
use caplint_flow::{Hold, Instruction, NodeId};
use caplint_semantic::{Binding, VariableKind};
use caplint_syntax::ast::*;

use crate::Rule;
use crate::context::{Captured, Mention};
use crate::hazard::{Hazard, Subject};
use crate::mentions::*;

/// A total or a result that closures themselves update, or a variable under `Interlocked`. Child
/// content renders again at any time, so what it counts is not meant to go on.
pub(super) fn is_updated_by_closures(Subject { analysis, variable, closure, .. }: Subject) -> bool {
    let is_update = |mention: &Mention| {
        mention.change.is_write()
            && !analysis.bindings.is_within(closure.host, mention.function)
            && !is_only_called(analysis, mention.function)
            && !analysis.is_child_content(mention.function)
    };
    !matches!(analysis.bindings[variable.id].kind, VariableKind::Counter | VariableKind::Foreach)
        && variable
            .mentions
            .iter()
            .any(|mention| mention.change == Change::Atomic || is_update(mention))
}

pub(super) fn is_watched(subject: Subject, hazard: &Hazard) -> bool {
    let Subject { analysis, variable, closure, .. } = subject;
    let (is_flag, is_polled) =
        (is_flag(analysis, variable), is_polled(analysis, variable, closure.function));
    match subject.rule {
        Rule::LoopCapture => is_flag && is_polled || is_watched_choice(analysis, variable, closure),
        _ => {
            !is_fixed_query(subject, hazard)
                && (is_flag
                    || is_polled
                    || is_cancellation(analysis, variable, closure, hazard.event)
                    || is_count_followed(analysis, closure, variable))
        }
    }
}

/// `timer = new Timer(_ => timer.Dispose());`, and in a loop `walk = node => walk(node.Next); walk(root);`
pub(super) fn is_initialised_late(subject: Subject, hazard: &Hazard) -> bool {
    let Subject { analysis, variable, closure, .. } = subject;
    let is_recursion = || hazard.run.is_some() && encloses_closure(analysis, closure, hazard.event);
    (subject.rule == Rule::ModifiedCapture || is_recursion())
        && is_unset_at(analysis, variable, closure.node, closure.host)
}

pub(super) fn is_called_by_name(
    Subject { analysis, closure, .. }: Subject,
    hazard: &Hazard,
) -> bool {
    let call = hazard.run.and_then(|site| analysis.expression(site));
    let Some(&Expr::Call { mut callee, .. }) = call.map(|id| &analysis.tree[id].kind) else {
        return false;
    };
    if let Expr::Member { target, name, .. } = &analysis.tree[callee].kind
        && name == "Invoke"
    {
        callee = *target;
    }
    analysis.function_of(callee) == Some(closure.function)
}

/// Outside a loop, only a closure that is to run once has a value that it was meant for. So has one
/// of several that are made from one variable.
pub(super) fn is_standing_callback(subject: Subject, hazard: &Hazard) -> bool {
    let (analysis, closure, why) = (subject.analysis, subject.closure, &hazard.cause.why);
    let graph = subject.graph();
    // A closure made before a loop is there to follow what the loop does to the variable.
    let is_in_later_loop = graph.loop_around(hazard.event).is_some_and(|(_, last)| {
        graph.reaches(
            hazard.event,
            |node| node == hazard.event,
            |node| node == closure.node || node > last,
        )
    });
    let is_for_new_value = |other: &Closure| {
        other.node > hazard.event
            && other.function != closure.function
            && other.is_stored(analysis)
            && graph.reaches(hazard.event, |node| node == other.node, |_| false)
    };
    match () {
        _ if is_in_later_loop => true,
        _ if is_fixed_query(subject, hazard) => hazard.before.has_run,
        // It is the callback of an object that an async method is working with.
        _ if why.hold == Hold::Suspended && closure.is_stored(analysis) => true,
        _ if hazard.before.was_due => false,
        _ => why.hold == Hold::Passed || !subject.siblings.iter().any(is_for_new_value),
    }
}

/// A query or an expression tree describes a value, which its author takes to be fixed. A variable
/// in a tree that starts as 0 is more likely a parameter, to be set before each use.
fn is_fixed_query(Subject { analysis, variable, closure, .. }: Subject, hazard: &Hazard) -> bool {
    let initial = analysis.bindings[variable.id].value.and_then(|id| literal(analysis, id));
    let is_tree = |id| caplint_lowering::is_expression_tree(&analysis.resolver, id) == Some(true);
    hazard.before.in_query
        || initial != Some(Literal::Integer(0))
            && analysis.bindings.lambda(closure.function).is_some_and(is_tree)
}

/// A maximum, minimum, total or count that a loop builds up, and that does not steer the loop.
pub(super) fn is_accumulator(Subject { analysis, variable, .. }: Subject) -> bool {
    let (tree, bindings) = (analysis.tree, analysis.bindings);
    let is_own = |id: ExprId| bindings.variable(id) == Some(variable.id);
    let has_own = |id: ExprId| {
        let mut found = false;
        tree[id].kind.operands(|operand| found |= is_own(operand));
        found
    };
    // `if (n > max) max = n;`
    let is_record = |write: &Mention| {
        variable.mentions.iter().any(|test| {
            let parent = bindings.parent(test.name).map(|id| &tree[id].kind);
            matches!(parent, Some(Expr::Binary { operator, .. }) if operator.starts_with(['<', '>']))
                && matches!(bindings.statement(test.name).map(|id| &tree[id].kind),
                    Some(Stmt::If { then, .. }) if tree[*then].span.contains(tree[write.by].span))
        })
    };
    let accumulates = |write: &Mention| match tree[write.by].kind {
        Expr::Assign { operator: Assignment::Plain, value, .. } => match tree[value].kind {
            Expr::Call { .. } if matches!(analysis.name_of(value), Some("Max" | "Min")) => {
                has_own(value)
            }
            Expr::Binary { .. } => has_own(value),
            Expr::Conditional { condition, .. } => has_own(condition) && has_own(value),
            _ => is_record(write),
        },
        Expr::Assign { .. } | Expr::Step { .. } => true,
        _ => false,
    };
    let steers = |m: &Mention| bindings.statement(m.name).is_some_and(|id| tree[id].kind.is_loop());
    let is_change = |m: &&Mention| m.change.is_write() && assigned_literal(analysis, m).is_none();
    let mut writes = variable.mentions.iter().filter(is_change).peekable();
    !variable.mentions.iter().any(steers) && writes.peek().is_some() && writes.all(accumulates)
}

/// A local function that is never turned into a delegate.
fn is_only_called(analysis: &Analysis, function: FunctionId) -> bool {
    let is_called = |id: ExprId| analysis.resolver.member.call_of(id).is_some();
    let Some(around) = analysis.bindings.enclosing(function) else { return false };
    analysis.tree[function].kind == FunctionKind::LocalFunction
        && !analysis.tree[function].is_async
        && !analysis.bindings.is_iterator(function)
        && {
            let graph = analysis.graph(around);
            let made = graph
                .nodes
                .iter()
                .filter(|node| matches!(node.instruction, Instruction::Closure { .. }));
            let mut names = made
                .filter_map(|node| analysis.expression(node.site))
                .filter(|&id| analysis.bindings.binding(id) == Some(Binding::Function(function)))
                .peekable();
            names.peek().is_some() && names.all(is_called)
        }
}

/// Whether the closure asks what the loop has come across. The variable is set only under an `if`,
/// and is a flag that is raised for good, or starts as null and is only compared: `sender == selected`.
fn is_watched_choice(analysis: &Analysis, variable: &Captured, closure: &Closure) -> bool {
    let (tree, bindings) = (analysis.tree, analysis.bindings);
    let is_compared = |mention: &Mention| {
        let parent = bindings.parent(mention.name).map(|parent| &tree[parent].kind);
        matches!(parent, Some(Expr::Binary { operator, .. }) if operator == "==" || operator == "!=")
    };
    let is_choice = |write: &Mention| {
        branch_around(analysis, write)
            .is_some_and(|branch| !branch.contains(tree[closure.function].span))
    };
    let writes = || variable.mentions.iter().filter(|mention| mention.change.is_write());
    let is_kind = match bindings[variable.id].value.and_then(|value| literal(analysis, value)) {
        Some(Literal::Null) => variable.within(analysis, closure.function).all(is_compared),
        Some(Literal::Bool(false)) => {
            writes().all(|write| assigned_literal(analysis, write) == Some(Literal::Bool(true)))
        }
        _ => false,
    };
    is_kind && writes().all(is_choice)
}

/// Whether the write clears a variable that the closure tests for null, as `signal?.Set()` does.
fn is_cancellation(
    analysis: &Analysis,
    variable: &Captured,
    closure: &Closure,
    write: NodeId,
) -> bool {
    let by = analysis.expression(analysis.graph(closure.host)[write].site);
    let clears = |mention: &Mention| {
        Some(mention.by) == by && assigned_literal(analysis, mention) == Some(Literal::Null)
    };
    // `signal ?? fallback` still wants the value.
    let is_test = |mention: &Mention| {
        let parent = analysis.bindings.parent(mention.name).map(|id| &analysis.tree[id].kind);
        is_tested(analysis, mention.name)
            && !matches!(parent, Some(Expr::Binary { operator, .. }) if operator == "??")
    };
    variable.within(analysis, closure.function).next().is_some_and(is_test)
        && variable.mentions.iter().any(clears)
}

/// Whether the write stores something made from the closure itself.
fn encloses_closure(analysis: &Analysis, closure: &Closure, write: NodeId) -> bool {
    let graph = analysis.graph(closure.host);
    let span =
        |node: NodeId| analysis.expression(graph[node].site).map(|id| analysis.tree[id].span);
    span(write).zip(span(closure.node)).is_some_and(|(write, made)| write.contains(made))
}

/// `tab.IsVisible = () => tabs > 1; … tabs++;` asks how far the count has got.
fn is_count_followed(analysis: &Analysis, closure: &Closure, variable: &Captured) -> bool {
    let is_compared = |mention: &Mention| match analysis
        .bindings
        .parent(mention.name)
        .map(|parent| &analysis.tree[parent].kind)
    {
        Some(Expr::Binary { operator, right, .. }) => {
            operator.starts_with(['<', '>']) && literal(analysis, *right).is_some()
        }
        _ => false,
    };
    let mut mentions = variable.within(analysis, closure.function).peekable();
    mentions.peek().is_some()
        && mentions.all(is_compared)
        && variable.mentions.iter().all(|mention| mention.change != Change::Overwrite)
}
