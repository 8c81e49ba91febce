//! Says how often an environment or a delegate is made.

use caplint_lowering::{Form, Host, Lowered, NestedId, Opening, ScopeId};
use caplint_syntax::ast::*;
use caplint_syntax::{LineIndex, Span};
use rustc_hash::FxHashSet;

/// The offset at which a scope starts.
pub(crate) fn start(lowered: &Lowered, scope: ScopeId) -> u32 {
    let tree = &lowered.resolver.member.tree;
    match lowered.conversion[scope].opening {
        Opening::Function(id) => tree[id].span.start,
        Opening::Statement(id) | Opening::Iteration(id) | Opening::Catch(id) => tree[id].span.start,
        Opening::Condition(id) | Opening::Expression(id) => tree[id].span.start,
    }
}

pub(crate) struct Allocations<'a> {
    lowered: &'a Lowered<'a>,
    lines: &'a LineIndex<'a>,
    has_one_loop: bool,
    /// The scopes whose object serves every iteration of a loop inside them.
    shared_by_a_loop: FxHashSet<ScopeId>,
    /// By their start, outer ones first.
    branches: Vec<Branch>,
}

/// A statement that an `if`, a `switch` or a `try` may skip.
struct Branch {
    span: Span,
    /// The statement that decides.
    owner: Span,
    /// The index of the branch around it.
    outer: Option<usize>,
}

impl<'a> Allocations<'a> {
    pub fn new(lowered: &'a Lowered<'a>, lines: &'a LineIndex<'a>) -> Self {
        let (tree, conversion) = (&lowered.resolver.member.tree, &lowered.conversion);
        let shared = conversion.functions.iter().flat_map(|function| {
            function.environments.iter().copied().filter(|&scope| {
                conversion[function.scope].function == conversion[scope].function
                    && function.loops.len() > conversion[scope].loops.len()
            })
        });
        let mut loops = tree.statements.iter().filter(|statement| statement.kind.is_loop());
        Self {
            lowered,
            lines,
            has_one_loop: loops.nth(1).is_none(),
            shared_by_a_loop: shared.collect(),
            branches: branches(tree),
        }
    }

    pub fn of_environment(&self, scope: ScopeId) -> String {
        let own = &self.lowered.conversion[scope];
        let often = self.frequency(own.function, &own.loops, start(self.lowered, scope));
        let often = match (self.shared_by_a_loop.contains(&scope), own.loops.is_empty()) {
            (true, true) if own.function.is_none() => "once, before the loop".to_owned(),
            (true, true) => format!("{often}, before the loop"),
            (true, false) => format!("{often}, before the inner loop"),
            (false, _) => often,
        };
        match &own.environment {
            Some(environment) if environment.is_struct => format!("on the stack, {often}"),
            _ => often,
        }
    }

    pub fn of_delegate(&self, id: NestedId) -> String {
        let (lowered, function) = (self.lowered, &self.lowered.conversion[id]);
        let around = lowered.conversion[function.scope].function;
        let often = || self.frequency(around, &function.loops, function.span.start);
        let cache = || lowered.cache_name(id);
        match (function.form, function.host) {
            (Form::LocalFunction { is_delegate: false, .. }, _) => {
                "none; it is called directly".to_owned()
            }
            (Form::LocalFunction { .. }, _) => "made where its name is used as a value".to_owned(),
            (Form::ExpressionTree, _) => format!("none; its tree is built {}", often()),
            (Form::Delegate, Host::Singleton) if function.is_cached => {
                format!("made once per program, and cached in `{}`", cache())
            }
            (Form::Delegate, _) if function.is_cached => {
                format!("made once for each object of its class, and cached in `{}`", cache())
            }
            (Form::Delegate, _) => format!("made {}", often()),
        }
    }

    fn frequency(&self, function: Option<NestedId>, loops: &[StatementId], at: u32) -> String {
        let (lowered, lines) = (self.lowered, self.lines);
        let tree = &lowered.resolver.member.tree;
        let often = match (loops.last(), function) {
            (Some(_), _) if self.has_one_loop => "once per iteration".to_owned(),
            (Some(&id), _) => format!(
                "once per iteration of the loop at line {}",
                lines.position(tree[id].span.start).line
            ),
            (None, Some(id)) => format!(
                "once per run of the closure at line {}",
                lines.position(lowered.conversion[id].span.start).line
            ),
            (None, None) => "once per call".to_owned(),
        };
        let around = loops
            .last()
            .map(|&id| tree[id].span)
            .or(function.map(|id| lowered.conversion[id].span));
        let is_conditional = innermost(&self.branches, at).is_some_and(|index| {
            around.is_none_or(|around| around.contains(self.branches[index].owner))
        });
        if is_conditional { format!("at most {often}") } else { often }
    }
}

fn branches(tree: &Tree) -> Vec<Branch> {
    let mut branches = Vec::new();
    for Statement { kind, span: owner } in &tree.statements {
        let add = |id: StatementId| {
            branches.push(Branch { span: tree[id].span, owner: *owner, outer: None })
        };
        match kind {
            Stmt::If { .. } => kind.embedded().for_each(add),
            Stmt::Switch { sections, .. } => {
                sections.iter().flat_map(|section| &section.body).copied().for_each(add)
            }
            Stmt::Try { catches, .. } => catches.iter().map(|catch| catch.body).for_each(add),
            _ => {}
        }
    }
    branches.sort_by_key(|branch| branch.span.start);
    for index in 0..branches.len() {
        branches[index].outer = innermost(&branches[..index], branches[index].span.start);
    }
    branches
}

/// The index of the innermost branch around an offset.
fn innermost(branches: &[Branch], at: u32) -> Option<usize> {
    let nearest = branches.partition_point(|branch| branch.span.start <= at).checked_sub(1);
    std::iter::successors(nearest, |&index| branches[index].outer)
        .find(|&index| at < branches[index].span.end)
}
