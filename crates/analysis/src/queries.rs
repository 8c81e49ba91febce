//! How often a deferred query is run.

use caplint_flow::*;
use caplint_semantic::Callee;

use crate::Analysis;
use crate::callees::callee_slot;

impl Analysis<'_> {
    /// Whether the step surely runs the closure's query. `MoveNext` leaves the rest for later.
    pub fn runs_in_full(&self, step: &Step) -> bool {
        step.ran().is_some_and(|run| run.why.confidence == Confidence::Certain)
            && !self.advances(step.site())
    }

    pub fn advances(&self, site: Site) -> bool {
        self.expression(site).is_some_and(|id| self.does(id, Fact::Advances))
    }

    /// Whether the method that the step calls runs the closure's query twice, or is given it twice.
    pub fn callee_runs_twice(&self, step: &Step) -> bool {
        let (Instruction::Call { receiver, arguments, .. }, Some(id)) =
            (step.instruction(), self.expression(step.site()))
        else {
            return false;
        };
        let is_query = |slot: &&Option<Slot>| {
            step.holders().any(|held| Some(held.0) == **slot && held.1.is(Core::Query))
        };
        if arguments.iter().chain([receiver]).filter(is_query).count() > 1 {
            return true;
        }
        let call = self.resolver.call(id);
        let Callee::Method(method) = &call.callee else { return false };
        let given = arguments.iter().zip((0..).map(Role::Argument));
        given.chain([(receiver, Role::Receiver)]).any(|(slot, role)| {
            is_query(&slot) && self.session.runs_twice(method.member, callee_slot(method, role))
        })
    }
}
