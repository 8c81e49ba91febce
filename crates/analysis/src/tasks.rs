//! What the other arguments of a call say about its task: a timeout, a scheduler, or workers.

use caplint_flow::*;
use caplint_syntax::ast::*;

use crate::Analysis;

impl Analysis<'_> {
    /// Whether the call is `WhenAny(work, Task.Delay(…))`, or the like with a variable for the delay.
    pub fn is_timeout(&self, id: ExprId) -> bool {
        let is_delay = |argument: &Argument| {
            let name = self.origin_name(argument.value);
            name.is_some_and(|name| Evidence::of_name(name).suggests_timeout())
        };
        self.arguments(id).iter().any(is_delay)
            && self.library_behaviour(&self.resolver.call(id)) == Some(Behaviour::Chooses)
    }

    /// Code that looks at which of the two came first does not go on while the work is running.
    pub(crate) fn is_checked_timeout(&self, id: ExprId) -> bool {
        let mut outward = self.bindings.ancestors(id);
        let statement = self.bindings.statement(id).map(|statement| &self.tree[statement].kind);
        let is_dropped = matches!(statement, Some(Stmt::Expression(_)))
            && outward.all(|id| {
                matches!(
                    self.tree[id].kind,
                    Expr::Call { .. } | Expr::Member { .. } | Expr::Await(_)
                )
            });
        self.is_timeout(id) && !is_dropped
    }

    /// A scheduler other than the default one may well run its tasks one at a time.
    pub(crate) fn has_own_scheduler(&self, id: ExprId) -> bool {
        // `Task.Start` takes nothing else.
        let call = self.resolver.call(id);
        let is_start = call.receiver.ty().is_some_and(|ty| ty.is_task())
            && self.library_behaviour(&call) == Some(Behaviour::Begins);
        let is_scheduler = |name: &str| Evidence::of_name(name).suggests_scheduler();
        self.arguments(id).iter().any(|&Argument { value, .. }| {
            let name = self.origin_name(value).unwrap_or_default();
            let facts = Table::bundled().facts("TaskScheduler", name);
            !facts.has(Fact::Pools)
                && (is_start
                    || facts.has(Fact::Serialises)
                    || is_scheduler(name)
                    || self.resolver.type_of(value).is_some_and(|ty| is_scheduler(&ty.name)))
        })
    }

    /// Whether an argument is like `new() { MaxDegreeOfParallelism = 4 }`.
    pub(crate) fn has_many_workers(&self, id: ExprId) -> bool {
        let widens = |&member: &ExprId| {
            let Expr::Assign { target, value, .. } = self.tree[member].kind else { return false };
            let Expr::Slot(Some(name), _) = &self.tree[target].kind else { return false };
            Table::bundled().facts_by_name(name).has(Fact::Widens)
                && !matches!(self.tree[value].kind, Expr::Literal(Literal::Integer(1)))
        };
        self.arguments(id).iter().any(|argument| {
                let variable = self.bindings.variable(argument.value);
                let value = variable.and_then(|variable| self.bindings[variable].value);
                match self.tree[value.unwrap_or(argument.value)].kind {
                    Expr::New { initializer: Some(members), .. } => {
                        matches!(&self.tree[members].kind, Expr::Initializer(all) if all.iter().any(widens))
                    }
                    _ => false,
                }
            })
    }

    /// The member that a value comes from. What a variable is called never matters.
    fn origin_name(&self, id: ExprId) -> Option<&str> {
        match self.bindings.variable(id) {
            Some(variable) => self.bindings[variable]
                .value
                .filter(|&value| self.bindings.variable(value).is_none())
                .and_then(|value| self.name_of(value)),
            None => self.name_of(id),
        }
    }
}
