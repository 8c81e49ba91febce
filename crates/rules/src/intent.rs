//! Signs that a variable is shared with a closure on purpose.

use caplint_analysis::{Analysis, Change, Closure};
use caplint_flow::{Instruction, NodeId, Site, Slot};
use caplint_semantic::{Binding, VariableKind};
use caplint_syntax::Span;
use caplint_syntax::ast::*;

use crate::context::{Captured, Mention};

/// A total or a result that closures themselves update, or a variable under `Interlocked`.
pub(crate) fn is_shared_state(analysis: &Analysis, variable: &Captured, host: FunctionId) -> bool {
    if matches!(analysis.bindings[variable.id].kind, VariableKind::Counter | VariableKind::Foreach)
    {
        return false;
    }
    variable.mentions.iter().any(|mention| {
        let by_closure = !analysis.bindings.is_within(host, mention.function)
            && !is_only_called(analysis, mention.function);
        mention.change == Change::Atomic || (mention.change.is_write() && by_closure)
    })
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

/// Whether the closure asks what the loop has come across. The variable is set only under an `if`,
/// and is a flag that is raised for good, or starts as null and is only compared: `sender == selected`.
pub(crate) fn is_watched_choice(
    analysis: &Analysis,
    variable: &Captured,
    closure: &Closure,
) -> bool {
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
            _ => waits
                .and_then(|call| analysis.name_of(call))
                .is_some_and(|name| name.ends_with("Until")),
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

/// A maximum, minimum, total or count that a loop builds up, and that does not steer the loop.
pub(crate) fn is_accumulator(analysis: &Analysis, variable: &Captured) -> bool {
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

/// Whether a node gives the variable a new value. `x ??= Make()` and `if (x == null) x = Make();`
/// only give it its first.
pub(crate) fn overwrites(
    analysis: &Analysis,
    variable: &Captured,
    host: FunctionId,
    node: NodeId,
) -> bool {
    let (tree, graph) = (analysis.tree, analysis.graph(host));
    let by = analysis.expression(graph[node].site).map(|by| &tree[by].kind);
    let is_assumed_null = |id: NodeId| matches!(graph[id].instruction, Instruction::AssumeEmpty(Slot::Variable(v)) if v == variable.id.0);
    let mentions = graph.mentions(Slot::Variable(variable.id.0));
    let previous = mentions[..mentions.partition_point(|&id| id < node)].last().copied();
    let is_straight = |from: NodeId| {
        (from.0..node.0).all(|id| {
            graph[NodeId(id)].successors[..] == [NodeId(id + 1)]
                && !matches!(graph[NodeId(id)].instruction, Instruction::Nothing)
        })
    };
    analysis.change_at(host, node, variable.id).is_write()
        && !matches!(by, Some(Expr::Assign { operator: Assignment::Coalesce, .. }))
        && !previous.is_some_and(|id| is_assumed_null(id) && is_straight(id))
}

/// Whether the write stores something made from the closure itself.
pub(crate) fn encloses_closure(analysis: &Analysis, closure: &Closure, write: NodeId) -> bool {
    let graph = analysis.graph(closure.host);
    let span =
        |node: NodeId| analysis.expression(graph[node].site).map(|id| analysis.tree[id].span);
    span(write).zip(span(closure.node)).is_some_and(|(write, made)| write.contains(made))
}

/// Whether the closure has its use for the variable as soon as it starts: in no loop, and after no wait.
pub(crate) fn is_used_promptly(
    analysis: &Analysis,
    variable: &Captured,
    closure: &Closure,
) -> bool {
    let graph = analysis.graph(closure.function);
    let waits = |id| match graph[NodeId(id)].instruction {
        Instruction::Await { .. } | Instruction::Block(_) => true,
        Instruction::Call { .. } => sleeps(analysis, graph[NodeId(id)].site),
        _ => false,
    };
    let is_use = |&&node: &&NodeId| {
        matches!(graph[node].instruction, Instruction::Access(..) | Instruction::Closure { .. })
    };
    let uses: Vec<_> =
        graph.mentions(Slot::Variable(variable.id.0)).iter().filter(is_use).collect();
    uses.iter().all(|&&node| graph.loop_around(node).is_none())
        && uses.last().is_some_and(|last| !(0..last.0).any(waits))
}

/// Whether the closure uses the variable in a `while` or `do` loop, which can go on for good.
pub(crate) fn is_used_in_while(
    analysis: &Analysis,
    variable: &Captured,
    closure: &Closure,
) -> bool {
    let tree = analysis.tree;
    let loops =
        tree.statements.iter().filter(|s| matches!(s.kind, Stmt::While { .. } | Stmt::Do { .. }));
    loops.filter(|s| tree[closure.function].span.contains(s.span)).any(|statement| {
        variable
            .within(analysis, closure.function)
            .any(|m| statement.span.contains(tree[m.name].span))
    })
}

pub(crate) fn sleeps(analysis: &Analysis, call: Site) -> bool {
    matches!(
        analysis.expression(call).and_then(|call| analysis.name_of(call)),
        Some("Sleep" | "Delay")
    )
}

/// Whether the write clears a variable that the closure tests for null, as `signal?.Set()` does.
pub(crate) fn is_cancellation(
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

/// Whether the member is a test, whose fixture ends when it does.
pub(crate) fn is_test(analysis: &Analysis) -> bool {
    const MARKS: [&str; 6] = ["Fact", "Theory", "Test", "TestMethod", "TestCase", "TestCaseSource"];
    let attributes = &analysis.resolver.project.signature(analysis.resolver.member.id).attributes;
    attributes.iter().any(|attribute| MARKS.iter().any(|mark| attribute.name.ends_with(mark)))
}

/// `result = …` in a test's callback hands out a value to be checked, whichever run gives it.
pub(crate) fn hands_out(analysis: &Analysis, variable: &Captured, write: &Mention) -> bool {
    let tree = analysis.tree;
    let is_read = |value: ExprId| {
        variable
            .within(analysis, write.function)
            .any(|m| tree[value].span.contains(tree[m.name].span))
    };
    is_test(analysis)
        && write.change.is_write()
        && matches!(tree[write.by].kind, Expr::Assign { operator: Assignment::Plain, value, .. } if !is_read(value))
}

/// Whether an expression is in the block of a `catch`.
pub(crate) fn is_in_catch(analysis: &Analysis, id: ExprId) -> bool {
    let tree = analysis.tree;
    tree.statements.iter().any(|statement| match &statement.kind {
        Stmt::Try { catches, .. } => {
            catches.iter().any(|catch| tree[catch.body].span.contains(tree[id].span))
        }
        _ => false,
    })
}

/// Whether a mention is checked by an assertion, as a test of laziness does with its counter.
pub(crate) fn is_asserted(analysis: &Analysis, mention: &Mention) -> bool {
    analysis.bindings.ancestors(mention.name).any(|id| match analysis.tree[id].kind {
        Expr::Call { callee, .. } => {
            let inner = |&id: &ExprId| match analysis.tree[id].kind {
                Expr::Member { target: inner, .. } | Expr::Call { callee: inner, .. } => {
                    Some(inner)
                }
                _ => None,
            };
            let names = std::iter::successors(Some(callee), inner).take(16);
            (names.filter_map(|id| analysis.name_of(id)))
                .any(|name| name.contains("Assert") || name.starts_with("Should"))
        }
        _ => false,
    })
}
