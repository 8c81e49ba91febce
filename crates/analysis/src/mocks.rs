//! Whether a mock keeps an argument matcher beyond the round of the loop that makes it.
//!
//! A test uses its mocks before it ends, so a matcher is taken to run in time, unless a loop gives
//! one mock a matcher in each round.

use caplint_flow::*;
use caplint_semantic::Receiver;
use caplint_syntax::ast::*;

use crate::Analysis;

impl Analysis<'_> {
    /// `mock.Setup(m => m.Find(It.Is<int>(n => n == i)))` keeps `i`, and `m => m.Find(i)` does not.
    pub(crate) fn stub_keeps(&self, id: ExprId, role: Role) -> bool {
        let Some(outer) = self.lambda_argument(id, role) else { return false };
        let is_shared = |inner: FunctionId| {
            self.bindings.captures(inner).iter().any(|capture| {
                self.bindings[capture.variable]
                    .uses
                    .iter()
                    .any(|mention| self.change(capture.variable, mention.expression).0.is_write())
            })
        };
        let mut inner = (0..self.tree.functions.len() as u32).map(FunctionId);
        inner.any(|inner| self.bindings.enclosing(inner) == Some(outer) && is_shared(inner))
            && self.is_setup_in_loop(id)
    }

    /// `store.Find(Arg.Is<int>(n => n == i)).Returns(…)`, but not `store.Received().Find(…)`.
    pub(crate) fn matcher_is_kept(&self, id: ExprId) -> bool {
        self.bindings.parent(id).is_some_and(|call| self.is_setup_in_loop(call))
    }

    fn is_setup_in_loop(&self, call: ExprId) -> bool {
        let receivers = std::iter::successors(Some(call), |&id| match self.tree[id].kind {
            Expr::Member { target, .. } => Some(target),
            _ => match self.resolver.call(id).receiver {
                Receiver::Value(target, _) => Some(target),
                _ => None,
            },
        });
        let verifies = |id| {
            let name = self.name_of(id).unwrap_or_default();
            Table::bundled().facts_by_name(name).has(Fact::Verifies)
        };
        if receivers.clone().chain(self.bindings.ancestors(call)).any(verifies) {
            return false;
        }
        let mock = receivers.last().and_then(|first| self.bindings.variable(first));
        let declared = mock.map(|mock| self.tree[self.bindings[mock].declaration].span);
        let loops = self.tree.statements.iter().filter(|statement| statement.kind.is_loop());
        let innermost = (loops.map(|statement| statement.span))
            .filter(|span| span.contains(self.tree[call].span))
            .max_by_key(|span| span.start);
        innermost.is_some_and(|span| !declared.is_some_and(|declared| span.contains(declared)))
    }
}
