//! Shows that a variable has one value for each iteration of a loop, and no meaning beyond it.
//!
//! ```csharp
//! for (var i = 0; i < n; i++) …                  // a counter
//! string line; while ((line = Read()) != null) … // a temporary that is declared too high
//! ```

use caplint_analysis::Change;
use caplint_semantic::{VariableId, VariableKind};
use caplint_syntax::Span;
use caplint_syntax::ast::*;
use rustc_hash::FxHashSet;

use super::code::{Code, Seat, within};
use super::mutation::{self, Mutation};
use super::needs::{Needs, Shared};
use super::risk::Risk;
use crate::context::Mention;

pub(super) struct Iteration<'a> {
    shared: &'a Shared<'a>,
    code: &'a Code<'a>,
    /// The loop, which has every mention of the variable.
    statement: StatementId,
    pub span: Span,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The loop's header sets it, steps it and tests it, and nothing else changes it.
    Counter,
    /// Each iteration sets it anew, from nothing that the earlier ones have built up.
    Temporary,
}

impl<'a> Iteration<'a> {
    pub fn of(shared: &'a Shared<'a>) -> Result<Self, Risk> {
        let (code, tree, mentions) = (shared.code, shared.code.tree, &shared.variable.mentions);
        let declared = &code.analysis.bindings[shared.variable.id];
        let loop_around = |span: Span| {
            let path = code.path(declared.function, span).into_iter().map(|step| step.statement);
            path.rev().find(|&id| tree[id].kind.is_loop())
        };
        let spans = || mentions.iter().map(|mention| tree[mention.name].span);
        let statement = match declared.kind {
            VariableKind::Counter | VariableKind::Foreach => {
                loop_around(tree[declared.declaration].span)
            }
            VariableKind::Local => spans().reduce(Span::cover).and_then(loop_around),
            VariableKind::Parameter(_) | VariableKind::Const => None,
        };
        let Some(statement) = statement else {
            let is_in_loop = spans().any(|span| loop_around(span).is_some());
            return Err(if is_in_loop { Risk::UsedOutside } else { Risk::NoLoop });
        };
        let mut iteration =
            Self { shared, code, statement, span: tree[statement].span, role: Role::Counter };
        if !iteration.is_counter() {
            iteration.role = Role::Temporary;
            iteration.check_temporary()?;
        }
        // Whatever the header of a `for` does to its counter, it does between two iterations.
        let matters = |mention: &&Mention| {
            iteration.role == Role::Temporary || iteration.is_in_body(mention.name)
        };
        let changes = |mention: &Mention| {
            !mention.change.is_write() && mutation::of(code, mention.name) != Mutation::No
        };
        match () {
            _ if shared.has_unseen_mention(code.scope_of(shared.variable.id)) => {
                Err(Risk::Conditional)
            }
            _ if mentions.iter().filter(matters).any(changes) => Err(Risk::MayChange),
            _ => Ok(iteration),
        }
    }

    fn writes(&self) -> impl Iterator<Item = &'a Mention> + use<'a> {
        self.shared.variable.mentions.iter().filter(|mention| mention.change.is_write())
    }

    fn is_in_body(&self, id: ExprId) -> bool {
        let tree = self.code.tree;
        tree[self.statement].kind.embedded().any(|body| tree[body].span.contains(tree[id].span))
    }

    fn is_counter(&self) -> bool {
        let (tree, variable) = (self.code.tree, self.shared.variable);
        let kind = self.code.analysis.bindings[variable.id].kind;
        let Stmt::For { init, condition, update, .. } = &tree[self.statement].kind else {
            return kind == VariableKind::Foreach;
        };
        let is_in_init = |write: &Mention| {
            write.change == Change::Overwrite
                && init.iter().any(|&id| tree[id].span.contains(tree[write.by].span))
        };
        let is_in_update =
            |write: &Mention| update.iter().any(|&id| tree[id].span.contains(tree[write.by].span));
        // In `for (int i = 0, sum = 0; i < n; sum += a[i], i++)`, `sum` is no counter.
        let is_tested = |id: ExprId| !self.shared.mentions_in(tree[id].span).is_empty();
        (kind == VariableKind::Counter || self.writes().any(is_in_init))
            && self.writes().all(|write| is_in_init(write) || is_in_update(write))
            && condition.is_none_or(is_tested)
            && (condition.is_some() || update.len() == 1)
    }

    fn check_temporary(&self) -> Result<(), Risk> {
        let (tree, bindings) = (self.code.tree, self.code.analysis.bindings);
        let declared = &bindings[self.shared.variable.id];
        let is_own = |write: &Mention| write.function == declared.function;
        let is_in_turn = |write: &Mention| match tree[self.statement].kind {
            Stmt::For { condition, .. } => {
                self.is_in_body(write.by)
                    || condition.is_some_and(|id| tree[id].span.contains(tree[write.by].span))
            }
            _ => true,
        };
        // With no initial value, the compiler has proved that each iteration writes before it reads.
        let has_no_value = matches!(declared.statement.map(|id| &tree[id].kind),
            Some(Stmt::Local { variables, .. }) if variables.contains(&(declared.declaration, None)));
        match () {
            _ if declared.kind == VariableKind::Counter && !has_no_value => Err(Risk::NoCounter),
            // `#if FRESH sum = 0; #endif sum += n;`
            _ if !self.code.conditionals_in(self.span).is_empty() => Err(Risk::Conditional),
            _ if self.writes().all(|write| is_own(write) && is_in_turn(write))
                && (has_no_value || self.is_written_before_read())
                && !self.takes_carried_state() =>
            {
                Ok(())
            }
            _ => Err(Risk::CarriesOver),
        }
    }

    /// Whether each read follows a write that the same iteration cannot have skipped.
    fn is_written_before_read(&self) -> bool {
        let (code, variable) = (self.code, self.shared.variable);
        let mut covered = self.writes().filter_map(|write| self.covered_by(write)).peekable();
        let mut end = 0;
        let is_covered = |mention: &Mention| {
            let start = code.tree[mention.name].span.start;
            while let Some(span) = covered.next_if(|span| span.start <= start) {
                end = end.max(span.end);
            }
            start < end
        };
        // A `goto` can jump over the write, and a local function can be called above it.
        let is_hoisted = |mention: &Mention| {
            let functions = code.analysis.bindings.outward(mention.function);
            functions.take_while(|&id| self.span.contains(code.tree[id].span)).any(|id| {
                code.references(id).iter().any(|&call| code.tree[call].span < code.tree[id].span)
            })
        };
        within(&code.labels, self.span, |label| label.0).is_empty()
            && !variable.mentions.iter().any(is_hoisted)
            && variable.mentions.iter().filter(|m| m.change != Change::Overwrite).all(is_covered)
    }

    /// The code that can only be reached through a write.
    fn covered_by(&self, write: &Mention) -> Option<Span> {
        let (tree, bindings) = (self.code.tree, self.code.analysis.bindings);
        // The other arguments of `TryNext(last, out last)` are read before the write.
        let by = bindings.parent(write.by).filter(|_| write.by == write.name).unwrap_or(write.by);
        let span = tree[by].span;
        let is_sure = |id: ExprId| match &tree[id].kind {
            Expr::Binary { left: first, .. } | Expr::Is(first, _) => {
                tree[*first].span.contains(span)
            }
            Expr::Not(_) => true,
            // `cache?.TryGet(out item)` may not write.
            _ => id == by && !has_conditional_access(tree, by),
        };
        if write.change != Change::Overwrite || !bindings.ancestors(by).all(is_sure) {
            return None;
        }
        let step = self.code.path(write.function, span).pop()?;
        let last = match (&tree[step.statement].kind, step.seat) {
            (
                Stmt::Expression(_) | Stmt::Local { .. } | Stmt::If { .. },
                Seat::Listed { list, .. },
            ) => *list.last()?,
            (Stmt::While { .. } | Stmt::If { .. }, _) => step.statement,
            _ => return None,
        };
        Some(Span::new(span.end, tree[last].span.end))
    }

    /// `total += n; shown = total;` and `items.Add(x); count = items.Count;` copy a running value.
    fn takes_carried_state(&self) -> bool {
        let (code, tree, bindings) = (self.code, self.code.tree, self.code.analysis.bindings);
        let statement = |id| bindings.ancestors(id).last().map(|top| tree[top].span);
        let mut sources: Vec<_> = self.writes().filter_map(|write| statement(write.by)).collect();
        let (mut next, mut followed, mut outer) = (0, FxHashSet::default(), FxHashSet::default());
        while let Some(&source) = sources.get(next) {
            next += 1;
            for &name in code.names_in(source) {
                match bindings.variable(name) {
                    Some(id) if id == self.shared.variable.id => {}
                    Some(id) if self.declares(id) => {
                        let is_new =
                            bindings[id].kind == VariableKind::Local && followed.insert(id);
                        sources.extend(bindings[id].value.filter(|_| is_new).map(|v| tree[v].span));
                    }
                    _ => _ = outer.insert(code.name(name)),
                }
            }
        }
        // `line = reader.ReadLine()` changes the reader too, but takes something new from it.
        let is_source = |name: ExprId| sources.iter().any(|span| span.contains(tree[name].span));
        let (resolver, member) = (&code.analysis.resolver, code.analysis.resolver.member);
        code.names_in(self.span).iter().any(|&name| {
            outer.contains(code.name(name))
                && bindings.variable(name) != Some(self.shared.variable.id)
                && resolver.as_type(name).is_none_or(|ty| ty.declaration.is_some())
                && (mutation::is_written(member, name)
                    || (!is_source(name) && mutation::is_called_on(member, name)))
        })
    }

    /// Whether the variable keeps its value from the making of the closure to the iteration's end.
    pub fn is_settled_for(&self, needs: &Needs) -> bool {
        let (tree, shared) = (self.code.tree, self.shared);
        let owner = self.code.analysis.bindings[shared.variable.id].function;
        let is_inner_loop = |&id: &StatementId| {
            tree[id].kind.is_loop() && id != self.statement && self.span.contains(tree[id].span)
        };
        let path = self.code.path(owner, needs.extent).into_iter().map(|step| step.statement);
        let start = path.filter(is_inner_loop).map(|id| tree[id].span.start).min();
        let rest = Span::new(start.unwrap_or(needs.extent.start), self.span.end);
        let has_goto = !within(&self.code.labels, self.span, |label| label.0).is_empty();
        self.span.contains(needs.extent)
            && !shared.is_written_in(rest)
            && (self.role == Role::Counter || !has_goto)
    }

    pub fn declares(&self, variable: VariableId) -> bool {
        let declaration = self.code.analysis.bindings[variable].declaration;
        self.span.contains(self.code.tree[declaration].span)
    }

    /// Whether an expression reads something that belongs to one iteration.
    pub fn varies(&self, id: ExprId) -> bool {
        let names = self.code.names_in(self.code.tree[id].span).iter();
        let mut variables = names.filter_map(|&name| self.code.analysis.bindings.variable(name));
        variables.any(|variable| variable == self.shared.variable.id || self.declares(variable))
    }

    /// Whether a test cannot mean "only once", as `i == 0`, `!started` and `timer == null` can. It
    /// is about the iteration's own data, or is the same for every iteration.
    pub fn is_no_latch(&self, test: ExprId) -> bool {
        let (code, tree, bindings) = (self.code, self.code.tree, self.code.analysis.bindings);
        let is_counter = |id| {
            self.role == Role::Counter && bindings.variable(id) == Some(self.shared.variable.id)
        };
        let is_constant = |&name: &ExprId| {
            code.member_of(name).is_none()
                && bindings.variable(name).is_some_and(|id| !code.analysis.is_written(id))
        };
        let (mut pending, mut followed) = (vec![test], FxHashSet::default());
        while let Some(id) = pending.pop() {
            let local = bindings.variable(id).filter(|&local| self.declares(local));
            let value = local.and_then(|local| {
                bindings[local].value.filter(|_| bindings[local].kind == VariableKind::Local)
            });
            match (&tree[id].kind, value) {
                (Expr::Not(inner), _) => pending.push(*inner),
                (Expr::Binary { operator, left, right }, _)
                    if ["&&", "||"].contains(&&**operator) =>
                {
                    pending.extend([left, right]);
                }
                (Expr::Binary { left, right, .. }, _)
                    if is_counter(*left) || is_counter(*right) =>
                {
                    return false;
                }
                (Expr::Is(value, _), _) if is_counter(*value) => return false,
                _ if is_counter(id) => return false,
                (_, Some(value)) => pending.extend(followed.insert(value).then_some(value)),
                _ if self.varies(id) || code.names_in(tree[id].span).iter().all(is_constant) => {}
                _ => return false,
            }
        }
        true
    }

    /// `for (…; i < n; …) Add(() => i == n);` asks whether the loop has ended.
    pub fn is_compared_with_bound(&self, name: ExprId) -> bool {
        let (code, tree) = (self.code, self.code.tree);
        let other_operand = |name: ExprId| match tree[code.analysis.bindings.parent(name)?].kind {
            Expr::Binary { ref operator, left, right }
                if ["==", "!=", "<", "<=", ">", ">="].contains(&&**operator) =>
            {
                Some(code.spelling(if left == name { right } else { left }))
            }
            _ => None,
        };
        let Stmt::For { condition: Some(condition), .. } = tree[self.statement].kind else {
            return false;
        };
        let tests = self.shared.mentions_in(tree[condition].span).iter();
        tests.filter_map(|test| other_operand(test.name)).any(|b| other_operand(name) == Some(b))
    }
}

/// Whether there is a `?.` or a `?[` in a chain of calls and member accesses.
fn has_conditional_access(tree: &Tree, id: ExprId) -> bool {
    match tree[id].kind {
        Expr::Call { callee, .. } => has_conditional_access(tree, callee),
        Expr::Member { target, is_conditional, .. }
        | Expr::Index { target, is_conditional, .. } => {
            is_conditional || has_conditional_access(tree, target)
        }
        _ => false,
    }
}
