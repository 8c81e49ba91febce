//! The lambdas of a query expression, as `Binder_Query.cs` makes them.
//!
//! The typed tree has one call for each clause. The compiler drops a `select x` that changes nothing,
//! folds a `select` into the `from` or `join` before it, and otherwise adds a lambda that pairs the
//! old range variables with the new one, in an object called a transparent identifier.

use caplint_syntax::Span;
use caplint_syntax::ast::*;

use super::Builder;
use crate::{Query, QueryArgument};

/// One call of the chain.
#[derive(Clone, Copy)]
pub(super) struct Clause<'a> {
    query: Span,
    span: Span,
    receiver: ExprId,
    keyword: &'a str,
    method: &'a str,
    arguments: &'a [Argument],
}

impl Clause<'_> {
    fn pairs(&self) -> bool {
        matches!(self.method, "SelectMany" | "Join" | "GroupJoin")
    }

    fn is_let(&self) -> bool {
        self.keyword == "let"
    }

    fn is_select(&self) -> bool {
        self.keyword == "select"
    }
}

impl<'a> Builder<'a> {
    pub(super) fn query_link(&self, id: ExprId) -> Option<Clause<'a>> {
        let tree = self.tree;
        let Expr::Call { callee, arguments } = &tree[id].kind else { return None };
        let Expr::Member { target, name, name_span, .. } = &tree[*callee].kind else { return None };
        let Expr::Lambda(function) = tree[arguments.last()?.value].kind else { return None };
        let FunctionKind::QueryClause(query) = tree[function].kind else { return None };
        let keyword = &tree[function].name;
        Some(Clause {
            query,
            span: *name_span,
            receiver: *target,
            keyword,
            method: name,
            arguments,
        })
    }

    pub(super) fn query(&mut self, id: ExprId) {
        let before =
            |clause: &Clause| self.query_link(clause.receiver).filter(|c| c.query == clause.query);
        let mut clauses: Vec<_> = std::iter::successors(self.query_link(id), before).collect();
        clauses.reverse();
        let Some(first) = clauses.first() else { return };
        let mut query = Query { span: first.query, source: first.receiver, calls: Vec::new() };
        self.expression(query.source);

        // The number of the newest transparent identifier, plus one.
        let mut made = 0;
        for (index, clause) in clauses.iter().enumerate() {
            let previous = index.checked_sub(1).map(|index| clauses[index]);
            // After `into`, the query starts afresh.
            let previous = previous.filter(|c| !c.is_select() && c.method != "GroupBy");
            let is_folded = clause.is_select() && previous.is_some_and(|c| c.pairs());
            let mut arguments = Vec::new();
            // The tree lists a `group`'s key first, and then its element.
            for (position, argument) in clause.arguments.iter().enumerate() {
                let is_optional = match clause.method {
                    "GroupBy" => position == 1,
                    _ => clause.is_select() && previous.is_some(),
                };
                match self.tree[argument.value].kind {
                    Expr::Lambda(function) if is_optional && self.is_identity(function) => {}
                    Expr::Lambda(function) => {
                        let carried = self.tree[function].parameters.len() - usize::from(is_folded);
                        let carried = (carried > 1).then(|| (carried, made.max(1) - 1));
                        let form = self.form(argument.value);
                        let id = self.function(function, form, carried);
                        self.result[id].let_clause = clause.is_let().then_some(clause.span);
                        arguments.push(QueryArgument::Function(id));
                    }
                    _ => {
                        self.expression(argument.value);
                        arguments.push(QueryArgument::Source(argument.value));
                    }
                }
            }
            let is_last_pair = clauses.get(index + 1).is_some_and(|next| next.is_select());
            if let (true, false, Some(last)) =
                (clause.pairs(), is_last_pair, clause.arguments.last())
            {
                let form = self.form(last.value);
                arguments.push(QueryArgument::Function(self.add_function(None, clause.span, form)));
                made += 1;
            }
            made += u32::from(clause.is_let());
            match query.calls.last_mut() {
                Some((_, earlier)) if is_folded => earlier.extend(arguments),
                _ if arguments.is_empty() => {}
                _ => query.calls.push((clause.method.to_owned(), arguments)),
            }
        }
        self.result.queries.push(query);
    }

    fn is_identity(&self, id: FunctionId) -> bool {
        let function = &self.tree[id];
        let (Body::Expression(value), [parameter]) = (function.body, &function.parameters[..])
        else {
            return false;
        };
        self.bindings.variable(value) == self.bindings.variable(parameter.declaration)
    }
}
