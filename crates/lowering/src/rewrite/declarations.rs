//! The declaration of a variable that has moved becomes an assignment to its field.

use std::collections::BTreeSet;

use caplint_semantic::{VariableId, VariableKind};
use caplint_syntax::Span;
use caplint_syntax::ast::*;

use super::Rewriter;
use crate::Captured;

impl Rewriter<'_> {
    pub(super) fn move_declarations(&mut self) {
        let bindings = &self.lowered.resolver.member.bindings;
        let moved: BTreeSet<_> =
            self.homes.keys().filter_map(|captured| captured.variable()).collect();
        let mut statements = BTreeSet::new();
        for variable in
            moved.into_iter().filter(|&variable| !self.is_copied_in(variable)).collect::<Vec<_>>()
        {
            let declared = &bindings[variable];
            match declared.statement.map(|id| (id, &self.tree[id].kind)) {
                Some((id, Stmt::Local { variables, .. }))
                    if variables.iter().any(|v| v.0 == declared.declaration) =>
                {
                    statements.insert(id);
                }
                _ => self.expression_variable(variable),
            }
        }
        statements.into_iter().for_each(|statement| self.locals(statement));
    }

    /// A parameter, or the variable of a `foreach` or a `catch`, gets its value first and is then copied.
    pub(super) fn is_copied_in(&self, variable: VariableId) -> bool {
        let declared = &self.lowered.resolver.member.bindings[variable];
        let is_caught = |id: StatementId| match &self.tree[id].kind {
            Stmt::Try { catches, .. } => {
                catches.iter().any(|catch| catch.variable == Some(declared.declaration))
            }
            _ => false,
        };
        matches!(declared.kind, VariableKind::Parameter(_) | VariableKind::Foreach)
            || declared.statement.is_some_and(is_caught)
    }

    /// The field of a variable, as the function that declares it names it.
    pub(super) fn own_field(&self, variable: VariableId) -> Option<String> {
        let function = self.lowered.resolver.member.bindings[variable].function;
        let from = self.by_source.get(&function).copied();
        self.field(from, Captured::Variable(variable))
            .or_else(|| self.field(from, Captured::Pattern(variable)))
    }

    /// `out var x` loses its type. A pattern keeps it, since it is also a test.
    fn expression_variable(&mut self, variable: VariableId) {
        let bindings = &self.lowered.resolver.member.bindings;
        let declaration = bindings[variable].declaration;
        let mut span = self.tree[declaration].span;
        if let Some(Expr::Call { .. } | Expr::New { .. }) =
            bindings.parent(declaration).map(|id| &self.tree[id].kind)
        {
            span.start = self
                .words
                .after(self.token_before(span.start, "out").end)
                .first()
                .map_or(span.start, |ty| ty.start);
        }
        let field = self.own_field(variable).unwrap_or_default();
        self.replace(span, field);
    }

    fn locals(&mut self, id: StatementId) {
        let bindings = &self.lowered.resolver.member.bindings;
        let Statement { kind: Stmt::Local { variables, kind }, span } = &self.tree[id] else {
            return;
        };
        if let [(_, None)] = variables[..] {
            return self.remove(*span);
        }
        let Some(&(first, _)) = variables.first() else { return };
        let ty = Span::new(span.start, self.tree[first].span.start).of(self.text);
        let separator = if span.of(self.text).ends_with(';') { "; " } else { ", " };
        for &(declaration, _) in variables {
            let name = self.tree[declaration].span;
            let target =
                match (bindings.variable(declaration).and_then(|v| self.own_field(v)), kind) {
                    (Some(field), LocalKind::Using) => format!("using {field}"),
                    (Some(field), LocalKind::AwaitUsing) => format!("await using {field}"),
                    (Some(field), _) => field,
                    (None, _) => format!("{ty}{}", name.of(self.text)),
                };
            if declaration == first {
                self.replace(Span::new(span.start, name.end), target);
            } else {
                self.replace(
                    Span::new(self.token_before(name.start, ",").start, name.end),
                    format!("{separator}{target}"),
                );
            }
        }
    }
}
