//! What the tables say of a call, and what the call itself suggests where they say nothing.

use caplint_flow::*;
use caplint_semantic::{Call, Callee, Receiver};
use caplint_syntax::Passing;
use caplint_syntax::ast::*;

use crate::Analysis;
use crate::callees::callee_slot;

impl Analysis<'_> {
    /// What a call with this behaviour does with a holder, given its other arguments.
    pub(crate) fn behave(
        &self,
        id: ExprId,
        call: &Call,
        mut behaviour: Behaviour,
        role: Role,
        shape: Shape,
    ) -> Effects {
        if behaviour == Behaviour::Chooses && self.is_checked_timeout(id) {
            behaviour = Behaviour::Combines;
        }
        let mut effects = behaviour.effects(role, shape, &|element| self.callback(id, element));
        if self.does(id, Fact::Serialises) {
            for run in
                effects.iter_mut().filter(|effect| matches!(effect.kind, EffectKind::Runs(_)))
            {
                run.kind = EffectKind::Runs(Manner::Guarded);
            }
        }
        let is_threaded = effects.iter().any(|effect| effect.why.hold == Hold::Threaded);
        if is_threaded && self.has_own_scheduler(id) {
            effects
                .iter_mut()
                .filter(|effect| effect.why.hold == Hold::Threaded)
                .for_each(|effect| effect.why.hold = Hold::Queued);
        }
        if let Some(out) = self.arguments(id).iter().position(|a| a.passing == Passing::Out) {
            // `TryPeek(out var item)` and `TryRemove(key, out var value)` differ in its place.
            for effect in effects.iter_mut().filter(|e| matches!(e.kind, EffectKind::Assigned(..)))
            {
                effect.move_store(|_| Place::Role(Role::Argument(out as u32)));
            }
        }
        if behaviour == Behaviour::Keeps && matches!(call.receiver, Receiver::New(_)) {
            // A timer fires whether or not anything refers to it.
            effects.iter_mut().for_each(|effect| effect.move_store(|_| Place::World));
        }
        effects
    }

    /// What the team's table or an `[InstantHandle]` says.
    pub(crate) fn declared_behaviour(&self, call: &Call, role: Role) -> Option<Behaviour> {
        let project = self.resolver.project;
        let method = if let Callee::Method(method) = &call.callee { Some(method) } else { None };
        let table = self.session.table;
        if !table.is_empty() {
            let owner = method.and_then(|method| project.owner(method.member));
            let mut types = (call.receiver.ty().map(|ty| &ty.name).into_iter())
                .chain(owner.map(|owner| &project.declaration(owner).name))
                .chain(&call.library_types);
            let name = table_name(call);
            if let Some(behaviour) =
                types.find_map(|ty| table.of_type(ty, name)).or(table.of_any_type(name))
            {
                return Some(behaviour);
            }
        }
        let Slot::Argument(index) = callee_slot(method?, role) else { return None };
        let parameter = project.signature(method?.member).parameters.get(index as usize)?;
        let mark = parameter.attributes.iter().find(|mark| mark.name == "InstantHandle")?;
        Some(if mark.flags.iter().any(|flag| flag == "RequireAwait") {
            Behaviour::Awaits
        } else {
            Behaviour::Runs
        })
    }

    /// What the bundled table lists for the receiver's type, or for any type.
    pub(crate) fn listed_behaviour(&self, call: &Call) -> Option<Behaviour> {
        let (table, name) = (Table::bundled(), table_name(call));
        let types = call.receiver.ty().map(|ty| &ty.name).into_iter().chain(&call.library_types);
        let typed = || types.clone().find_map(|ty| table.of_type(ty, name));
        match call.receiver {
            Receiver::New(_) => typed(),
            // The `Select` of `text.Select(…)` is not among "every method" of a string.
            Receiver::Value(..) => (types.clone().find_map(|ty| table.naming(ty, name)))
                .or_else(|| table.of_any_type(name))
                .or_else(typed),
            _ => typed().or_else(|| table.of_any_type(name)),
        }
    }

    pub(crate) fn library_behaviour(&self, call: &Call) -> Option<Behaviour> {
        self.listed_behaviour(call).or_else(|| match call.receiver {
            Receiver::New(_) | Receiver::Static(_) => None,
            _ => self.fluent_behaviour(call).or_else(|| Table::bundled().by_name(&call.name)),
        })
    }

    /// A chain such as `Policy.Handle<T>().Retry(…)` stays within the library that it starts in.
    fn fluent_behaviour(&self, call: &Call) -> Option<Behaviour> {
        let earlier = |call: &Call| match call.receiver {
            Receiver::Value(target, None) => {
                let value = self.bindings.variable(target).and_then(|id| self.bindings[id].value);
                Some(self.resolver.call(value.unwrap_or(target)))
            }
            _ => None,
        };
        let first = std::iter::successors(earlier(call), |call| earlier(call)).take(16).last()?;
        first.library_types.iter().find_map(|ty| Table::bundled().naming(ty, &call.name))
    }

    pub(crate) fn evidence<'c>(&self, id: ExprId, call: &'c Call, role: Role) -> Evidence<'c> {
        let is_statement =
            |s: StatementId| matches!(self.tree[s].kind, Stmt::Expression(value) if value == id);
        let label = match role {
            Role::Argument(index) => self.arguments(id)[index as usize].name.as_deref(),
            Role::Receiver => None,
        };
        Evidence {
            configures: self
                .lambda_argument(id, role)
                .is_some_and(|lambda| self.sets_members_of_parameter(lambda)),
            is_callback: label.is_some_and(|label| {
                let event = label
                    .strip_prefix("on")
                    .is_some_and(|rest| rest.starts_with(char::is_uppercase));
                event || label.ends_with("allback")
            }),
            is_discarded: self.bindings.parent(id).is_some_and(|parent| {
                matches!(self.tree[parent].kind, Expr::Assign { target, .. } if self.name_of(target) == Some("_"))
            }),
            name: &call.name,
            is_constructor: matches!(call.receiver, Receiver::New(_)),
            result_is_used: !self.bindings.statement(id).is_some_and(is_statement),
        }
    }

    fn sets_members_of_parameter(&self, lambda: FunctionId) -> bool {
        let [parameter] = self.tree[lambda].parameters[..] else { return false };
        let mut uses = self
            .bindings
            .variable(parameter.declaration)
            .into_iter()
            .flat_map(|variable| &self.bindings[variable].uses);
        uses.any(|mention| {
            crate::accesses::access(self.resolver.member, mention.expression).0
                == Access::WriteField
        })
    }
}

pub(crate) fn table_name(call: &Call) -> &str {
    if matches!(call.receiver, Receiver::New(_)) { "new" } else { &call.name }
}
