//! Finds the statement that a copy goes before, and the new block that it may need.
//!
//! A place is right if the variable cannot change between it and any point of the closure, and if
//! its scope is entered anew each time that the copy is made.

use caplint_analysis::Part;
use caplint_semantic::{Binding, VariableKind};
use caplint_syntax::ast::*;
use caplint_syntax::{Conditional, Span};

use super::code::{Code, Seat, Step, within};
use super::mutation::{self, Mutation};
use super::needs::{Needs, Shared};
use super::{Refusal, Subject, markup};

#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub host: FunctionId,
    /// The statement that the copy goes before.
    pub anchor: StatementId,
    pub block: Option<NewBlock>,
    /// Where the copy's name is taken.
    pub scope: Span,
    /// The code that can read the copy.
    reach: Span,
}

/// Braces to put around some statements.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct NewBlock {
    pub span: Span,
    pub kind: BlockKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    /// The brace-less body of this statement.
    Body(StatementId),
    /// All of a `switch` section.
    Section,
    /// Statements that a `goto` repeats without leaving their block.
    GotoLoop,
}

impl Placement {
    pub fn is_in_goto_loop(&self) -> bool {
        self.block.is_some_and(|block| block.kind == BlockKind::GotoLoop)
    }
}

/// The innermost place for a copy that serves one closure.
pub(super) fn subject(shared: &Shared, subject: &Subject) -> Result<(Needs, Placement), Refusal> {
    let code = shared.code;
    let owner = code.analysis.bindings[shared.variable.id].function;
    let placed = |needs: Result<Needs, Refusal>| {
        needs.and_then(|needs| find(shared, &[&needs]).map(|placement| (needs, placement)))
    };
    let mut refusal = Refusal::NoRoom;
    for host in code.analysis.bindings.outward(subject.function).skip(1) {
        match placed(shared.needs(subject, host)) {
            Ok(found) => return Ok(found),
            Err(reason) if refusal == Refusal::NoRoom => refusal = reason,
            Err(_) => {}
        }
        if host == owner {
            break;
        }
    }
    match subject.part {
        Part::AfterAwait => placed(shared.needs_on_entry(subject)).map_err(|_| refusal),
        Part::Whole => Err(refusal),
    }
}

/// A place that serves the closures that share `current`, and one more.
pub(super) fn widen<'a>(
    shared: &Shared,
    current: &Placement,
    members: impl Iterator<Item = &'a Needs>,
    needs: &'a Needs,
) -> Option<Placement> {
    let start = shared.code.tree[current.anchor].span.start;
    if needs.host != current.host || shared.is_written_in(Span::new(start, needs.extent.start)) {
        return None;
    }
    if current.reach.contains(needs.extent) {
        let serves = check(shared, start, needs).is_ok() && !is_narrowed(shared, start, needs);
        return serves.then_some(*current);
    }
    let all: Vec<_> = members.chain([needs]).collect();
    let placement = find(shared, &all).ok()?;
    let start = shared.code.tree[placement.anchor].span.start;
    all.iter().all(|needs| !is_narrowed(shared, start, needs)).then_some(placement)
}

fn find(shared: &Shared, all: &[&Needs]) -> Result<Placement, Refusal> {
    let (code, host) = (shared.code, all[0].host);
    let extent = all.iter().map(|needs| needs.extent).fold(all[0].extent, Span::cover);
    let mut steps = code.path(host, Span::new(extent.start, extent.start + 1));
    steps.reverse();
    // A copy before the whole chain reads better than braces around an `else if`.
    steps.sort_by_key(|step| is_else_if(code, step));
    let steps: Vec<_> = steps.into_iter().flat_map(|step| markup::places(code, step)).collect();
    let mut refusal = None;
    for step in steps.iter().filter(|step| reach(code, step).is_some_and(|r| r.contains(extent))) {
        let start = code.tree[step.statement].span.start;
        let checked = all.iter().try_for_each(|needs| check(shared, start, needs));
        match checked.and_then(|()| at(code, host, step, extent)) {
            Ok(placement) if markup::has_room(code, &placement) => return Ok(placement),
            Ok(_) => {}
            Err(reason) => refusal = refusal.or(Some(reason)),
        }
    }
    Err(refusal.unwrap_or(Refusal::NoRoom))
}

fn is_else_if(code: &Code, step: &Step) -> bool {
    let Seat::Embedded { owner } = step.seat else { return false };
    matches!(code.tree[step.statement].kind, Stmt::If { .. })
        && matches!(code.tree[owner].kind, Stmt::If { otherwise, .. } if otherwise == Some(step.statement))
}

/// The code that could read a variable declared before the step.
fn reach(code: &Code, step: &Step) -> Option<Span> {
    let span = code.tree[step.statement].span;
    match step.seat {
        Seat::Listed { list, .. } => Some(span.to(code.tree[*list.last()?].span)),
        Seat::Embedded { .. } if matches!(code.tree[step.statement].kind, Stmt::Block(_)) => None,
        Seat::Embedded { .. } => Some(span),
        Seat::Fixed => None,
    }
}

/// Whether a copy made at `start` is there, and equal to the variable, at each of the points.
fn check(shared: &Shared, start: u32, needs: &Needs) -> Result<(), Refusal> {
    let (code, tree) = (shared.code, shared.code.tree);
    let reached = Span::new(start, needs.extent.end);
    let between = Span::new(start, needs.points.last().map_or(start, |point| point.start));
    if leaves_branch(code, reached) || shared.has_unseen_mention(between) {
        return Err(Refusal::Conditional);
    }
    for (index, &point) in needs.points.iter().enumerate() {
        let before = Span::new(start, point.start);
        let path = code.path(needs.host, point);
        let mut loops = path.iter().map(|step| step.statement).filter(|&id| code.repeats(id));
        let repeated = loops.find(|&id| tree[id].span.start >= start && tree[id].span != point);
        let is_in_loop = repeated.is_some_and(|id| shared.is_written_in(tree[id].span));
        if is_in_loop || shared.is_written_in(before) {
            return Err(match () {
                _ if needs.has_local_function => Refusal::LocalFunction,
                _ if index > 0 => Refusal::UsedAcrossWrite,
                _ if is_in_loop => Refusal::InLoopHeader,
                _ => Refusal::WrittenInStatement,
            });
        }
        if !within(&code.labels, before, |label| label.0).is_empty() {
            return Err(Refusal::NoRoom);
        }
    }
    let declaration = code.analysis.bindings[shared.variable.id].declaration;
    let is_nullable = tree.is_nullable(declaration);
    if is_nullable && is_narrowed(shared, start, needs) { Err(Refusal::NullTested) } else { Ok(()) }
}

/// Whether a test of the variable lies between the copy and the closure. What it proves would not
/// hold for the copy, and the compiler would warn of a null.
fn is_narrowed(shared: &Shared, start: u32, needs: &Needs) -> bool {
    let (code, tree, bindings) = (shared.code, shared.code.tree, shared.code.analysis.bindings);
    let ty = code.analysis.resolver.type_of_variable(shared.variable.id);
    let between = Span::new(start, needs.points.last().map_or(start, |point| point.start));
    let mentions = shared.mentions_in(between);
    !ty.is_some_and(|ty| ty.is_number())
        && mentions.iter().filter(|mention| mention.function == needs.host).any(|mention| {
            let statement = bindings.statement(mention.name).map(|id| &tree[id].kind);
            crate::mentions::is_tested(code.analysis, mention.name)
                || matches!(
                    statement,
                    Some(Stmt::If { .. } | Stmt::While { .. } | Stmt::Switch { .. })
                )
        })
}

/// Whether the `#if` branch at the start of a range ends in it.
fn leaves_branch(code: &Code, span: Span) -> bool {
    open_branches(code, span).is_none()
}

/// How many `#if`s begin in a range and do not end in it.
fn open_branches(code: &Code, span: Span) -> Option<u32> {
    code.conditionals_in(span).iter().try_fold(0u32, |depth, directive| match directive.1 {
        Conditional::If => Some(depth + 1),
        Conditional::Else => (depth > 0).then_some(depth),
        Conditional::EndIf => depth.checked_sub(1),
    })
}

/// The placement before a step, with the block that keeps the copy fresh.
fn at(code: &Code, host: FunctionId, step: &Step, extent: Span) -> Result<Placement, Refusal> {
    let (tree, anchor) = (code.tree, step.statement);
    let (block, scope) = match step.seat {
        Seat::Listed { owner, list, index } => {
            if may_be_a_body(code, tree[anchor].span.start) {
                return Err(Refusal::Conditional);
            }
            (listed_block(code, owner, list, index, extent)?, tree[owner].span)
        }
        Seat::Embedded { owner } => {
            let span = tree[anchor].span;
            (Some(NewBlock { span, kind: BlockKind::Body(owner) }), span)
        }
        Seat::Fixed => return Err(Refusal::NoRoom),
    };
    if block.is_some_and(|block| open_branches(code, block.span) != Some(0)) {
        return Err(Refusal::Conditional);
    }
    let scope = block.map_or(scope, |block| block.span);
    let reach = reach(code, step).ok_or(Refusal::NoRoom)?;
    let reach = Span::new(reach.start, reach.end.min(scope.end));
    Ok(Placement { host, anchor, block, scope, reach })
}

/// Whether, under other symbols, the statement at `start` may be the body of an `if` or a loop
/// whose header is in the `#if` just before it.
fn may_be_a_body(code: &Code, start: u32) -> bool {
    let Some(&(last, Conditional::EndIf)) = code.conditionals_in(Span::new(0, start)).last() else {
        return false;
    };
    code.words.before(start).len() == code.words.before(last.start).len()
        && matches!(code.token_before(start), ")" | "else")
}

fn listed_block(
    code: &Code,
    owner: StatementId,
    list: &[StatementId],
    index: usize,
    extent: Span,
) -> Result<Option<NewBlock>, Refusal> {
    let tree = code.tree;
    let start = tree[code.unlabelled(list[index])].span.start;
    let through = |last: usize| Span::new(start, tree[list[last]].span.end);
    if is_in_goto_loop(code, owner, start) {
        let least = list.partition_point(|&id| tree[id].span.end < extent.end);
        let is_closed = |&last: &usize| {
            let uses_until_end = |&id: &StatementId| {
                matches!(
                    tree[id].kind,
                    Stmt::Local { kind: LocalKind::Using | LocalKind::AwaitUsing, .. }
                )
            };
            is_self_contained(code, through(last))
                && (last + 1 == list.len() || !list[index..=last].iter().any(uses_until_end))
        };
        let last = (least..list.len()).find(is_closed).ok_or(Refusal::NoRoom)?;
        return Ok(Some(NewBlock { span: through(last), kind: BlockKind::GotoLoop }));
    }
    if let Stmt::Switch { .. } = tree[owner].kind {
        let span = tree[list[0]].span.to(through(list.len() - 1));
        if is_self_contained(code, span) {
            return Ok(Some(NewBlock { span, kind: BlockKind::Section }));
        }
        if code.repeats(owner) {
            return Err(Refusal::NoRoom);
        }
    }
    Ok(None)
}

/// Whether a `goto` can come back to `start` without leaving the block `owner`.
fn is_in_goto_loop(code: &Code, owner: StatementId, start: u32) -> bool {
    let block = code.tree[owner].span;
    let labels = within(&code.labels, Span::new(block.start, start), |label| label.0);
    let gotos = within(&code.gotos, Span::new(start, block.end), |goto| goto.0);
    gotos.iter().any(|goto| labels.iter().any(|label| goto.1 == Some(label.1)))
}

/// Whether braces around the range would hide no variable, local function or label from its users.
fn is_self_contained(code: &Code, span: Span) -> bool {
    let (tree, bindings) = (code.tree, code.analysis.bindings);
    let is_outside = |at: u32| at < span.start || span.end <= at;
    let leaks_variable = |&id: &ExprId| match (&tree[id].kind, bindings.variable(id)) {
        // By words, so that `nameof` and the other branches of an `#if` count.
        (Expr::Declare(name, _), Some(variable)) => {
            let scope = code.scope_of(variable);
            let rest = within(&code.words.words, Span::new(span.end, scope.end), |word| word.start);
            rest.iter().any(|word| word.of(code.text).trim_start_matches('@') == name)
        }
        _ => false,
    };
    let leaks_function = |&id: &FunctionId| {
        code.references(id).iter().any(|&reference| is_outside(tree[reference].span.start))
    };
    let leaks_label = |label: &(u32, &str)| {
        code.gotos.iter().any(|goto| goto.1 == Some(label.1) && is_outside(goto.0))
    };
    !code.names_in(span).iter().any(leaks_variable)
        && !code.functions_in(span).iter().any(leaks_function)
        && !within(&code.labels, span, |label| label.0).iter().any(leaks_label)
}

/// The name of a variable that already is the copy that the closure needs.
pub(super) fn existing_copy<'a>(shared: &Shared<'a>, needs: &Needs) -> Option<&'a str> {
    let (code, tree, bindings) = (shared.code, shared.code.tree, shared.code.analysis.bindings);
    let original = &bindings[shared.variable.id];
    let written_type = |declaration: ExprId| match &tree[declaration].kind {
        Expr::Declare(_, ty) => ty.as_ref(),
        _ => None,
    };
    shared.copies.iter().rev().find_map(|&id| {
        let copy = &bindings[id];
        let declaration = tree[copy.declaration].span;
        let step = code.path(needs.host, declaration).pop()?;
        let Seat::Listed { owner, .. } = step.seat else { return None };
        let uses: Vec<_> = copy.uses.iter().map(|mention| mention.expression).collect();
        let is_same_type = written_type(copy.declaration).is_none_or(|ty| {
            let resolver = &code.analysis.resolver;
            let wanted = resolver.type_of_variable(shared.variable.id);
            let is_alike = match written_type(original.declaration) {
                Some(written) => written == ty,
                None => wanted.is_some_and(|wanted| wanted.is_plain() && wanted.name == ty.name),
            };
            is_alike && tree.is_nullable(copy.declaration) == tree.is_nullable(original.declaration)
        });
        let is_hidden = code.names_in(Span::new(declaration.end, needs.extent.end)).iter().any(|&name| {
            matches!(&tree[name].kind, Expr::Name(word, _) | Expr::Declare(word, _) if *word == copy.name)
                && bindings.binding(name) != Some(Binding::Variable(id))
        });
        let serves = copy.kind == VariableKind::Local
            && copy.function == needs.host
            && tree[copy.value?].span.end <= needs.extent.start
            && reach(code, &step)?.contains(needs.extent)
            && is_same_type
            && !code.analysis.is_written(id)
            && !is_hidden
            && uses.iter().chain(&needs.uses).all(|&id| mutation::of(code, id) == Mutation::No)
            && !is_in_goto_loop(code, owner, declaration.start)
            && !code.repeats(owner)
            && check(shared, declaration.start, needs).is_ok()
            && !is_narrowed(shared, declaration.start, needs);
        serves.then(|| declaration.of(code.text))
    })
}
