//! How the code of a function reaches a variable that has moved, `this`, or another function.

use caplint_syntax::Span;
use caplint_syntax::ast::*;

use super::Rewriter;
use crate::*;

impl Rewriter<'_> {
    pub(super) fn redirect(&mut self, mention: &Mention) {
        let Expression { kind, span } = &self.tree[mention.expression];
        match mention.target {
            Target::Captured(Captured::This) => {
                let this = self.this(mention.function);
                match kind {
                    _ if this == "this" => {}
                    Expr::This | Expr::Base => self.replace(*span, this),
                    _ => self.replace(*span, format!("{this}.{}", span.of(self.text))),
                }
            }
            Target::Captured(captured) => {
                match (self.field(mention.function, captured), captured) {
                    (Some(path), Captured::Transparent(..)) => {
                        self.replace(*span, format!("{path}.{}", span.of(self.text)))
                    }
                    (Some(path), _) => self.replace(*span, path),
                    (None, _) => {}
                }
            }
            Target::LocalFunction(function) => self.redirect_call(mention, function),
        }
    }

    fn redirect_call(&mut self, mention: &Mention, function: FunctionId) {
        let Some(&id) = self.by_source.get(&function) else { return };
        let span = self.tree[mention.expression].span;
        let name = self.words.after(span.start).first().copied().unwrap_or(span);
        self.replace(name, self.method_group(mention.function, id));
        let structs: Vec<_> = self
            .structs(id)
            .map(|scope| format!("ref {}", self.lowered.local_name(scope)))
            .collect();
        let call =
            self.lowered.resolver.member.call_of(mention.expression).map(|call| &self.tree[call]);
        if let Some(Expression { kind: Expr::Call { arguments, .. }, span }) =
            call.filter(|_| !structs.is_empty())
        {
            let comma = if arguments.is_empty() { "" } else { ", " };
            self.replace(
                Span::new(span.end - 1, span.end),
                format!("{comma}{})", structs.join(", ")),
            );
        }
    }

    /// The environments that a function is given by reference.
    pub(super) fn structs(&self, id: NestedId) -> impl Iterator<Item = ScopeId> {
        let is_struct = |scope: &ScopeId| {
            self.conversion[*scope].environment.as_ref().is_some_and(|own| own.is_struct)
        };
        self.conversion[id].environments.iter().copied().filter(is_struct)
    }

    pub(super) fn delegate(&self, id: NestedId) -> String {
        let function = &self.conversion[id];
        let from = self.conversion[function.scope].function;
        let holder = match function.host {
            _ if !function.is_cached => return self.method_group(from, id),
            Host::Environment(scope) => self.environment(from, scope),
            _ => self.lowered.written_name(Generated::Singleton),
        };
        format!("{holder}.{} ??= {}", self.lowered.cache_name(id), self.method_group(from, id))
    }

    fn method_group(&self, from: Option<NestedId>, id: NestedId) -> String {
        let name = self.lowered.function_name(id);
        match self.conversion[id].host {
            Host::Environment(scope) => format!("{}.{name}", self.environment(from, scope)),
            Host::This => format!("{}.{name}", self.this(from)),
            Host::Singleton => {
                format!("{}.<>9.{name}", self.lowered.written_name(Generated::Singleton))
            }
            Host::Static => name,
        }
    }

    /// `None` if the variable stays where it is.
    pub(super) fn field(&self, from: Option<NestedId>, captured: Captured) -> Option<String> {
        let home = self.environment(from, *self.homes.get(&captured)?);
        Some(format!("{home}.{}", self.lowered.field_name(captured)))
    }

    pub(super) fn environment(&self, from: Option<NestedId>, scope: ScopeId) -> String {
        let own = &self.conversion[scope];
        match self.running(from) {
            Some(from)
                if own.function != Some(from)
                    && own.environment.as_ref().is_some_and(|e| !e.is_struct) =>
            {
                self.follow_links(from, Some(scope))
            }
            _ => self.lowered.local_name(scope),
        }
    }

    /// The object on which the method was called.
    pub(super) fn this(&self, from: Option<NestedId>) -> String {
        match self.running(from) {
            Some(id) if self.conversion[id].host != Host::This => {
                self.field(from, Captured::This).unwrap_or_else(|| self.follow_links(id, None))
            }
            _ => "this".to_owned(),
        }
    }

    /// An expression tree is built by the function around it.
    fn running(&self, from: Option<NestedId>) -> Option<NestedId> {
        let conversion = self.conversion;
        let mut outward =
            std::iter::successors(from, |&id| conversion[conversion[id].scope].function);
        outward.find(|&id| conversion[id].form != Form::ExpressionTree)
    }

    /// From a function's host to `target`, or with none to the end of the links.
    fn follow_links(&self, from: NestedId, target: Option<ScopeId>) -> String {
        let passed = self
            .conversion
            .reachable(from)
            .take_while(|&(scope, own)| Some(scope) != target && own.link.is_some());
        passed.fold("this".to_owned(), |path, (scope, _)| {
            format!("{path}.{}", self.lowered.link_name(scope))
        })
    }
}
