//! What the tables say of a call, and what the call itself suggests where they say nothing.

use caplint_flow::*;
use caplint_semantic::{Call, Callee, Receiver, VariableKind};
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
        behaviour: Behaviour,
        role: Role,
        shape: Shape,
    ) -> Effects {
        let is_value = || shape.is_callable() && self.is_cached_value(id, call, role) == Some(true);
        let behaviour = match behaviour {
            Behaviour::Chooses if self.is_checked_timeout(id) => Behaviour::Combines,
            Behaviour::Caches if is_value() => Behaviour::Stores,
            Behaviour::Stubs if self.stub_keeps(id, role) => return kept_by_mock(),
            Behaviour::Matches if self.matcher_is_kept(id) => return kept_by_mock(),
            _ => behaviour,
        };
        let mut effects = behaviour.effects(role, shape, &|element| self.callback(id, element));
        if self.does(id, Fact::Serialises) {
            for run in
                effects.iter_mut().filter(|effect| matches!(effect.kind, EffectKind::Runs(_)))
            {
                run.kind = EffectKind::Runs(Manner::Guarded);
            }
        }
        if behaviour == Behaviour::Plays && shape.is(Core::Delegate) && self.has_many_workers(id) {
            effects.push(EffectKind::Races.because(Hold::Threaded));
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
            let entry = types.find_map(|ty| table.of_type(ty, name)).or(table.of_any_type(name));
            if let Some(behaviour) = entry.and_then(|entry| entry.at(role.argument())) {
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

    /// What the bundled tables say that a call does with a holder.
    pub(crate) fn library_effects(
        &self,
        id: ExprId,
        call: &Call,
        role: Role,
        shape: Shape,
    ) -> Option<Effects> {
        // IL tells only what a method does with a delegate.
        let is_delegate = role != Role::Receiver && shape.is_callable();
        let (entry, confidence) = self.listing(call, is_delegate)?;
        let effects = self.behave(id, call, entry.at(role.argument())?, role, shape);
        // A receiver that is known to be a list of delegates, or a task, tells its own type.
        let most = |effect: &Effect| match effect.why.hold {
            Hold::Passed => Confidence::Certain,
            _ if role == Role::Receiver => Confidence::Certain,
            _ => confidence,
        };
        Some(effects.iter().map(|effect| effect.clone().at_most(most(effect))).collect())
    }

    /// What the bundled table says that a call does with most of its arguments.
    pub(crate) fn library_behaviour(&self, call: &Call) -> Option<Behaviour> {
        self.listing(call, false)?.0.usual
    }

    /// Whether a value that is given to a cache is the one to store, and no factory of it:
    /// `commands.GetOrAdd(key, () => Run(key))`.
    fn is_cached_value(&self, id: ExprId, call: &Call, role: Role) -> Option<bool> {
        let stored = call.receiver.ty()?.arguments.last()?.as_ref()?;
        if !self.resolver.is_delegate(stored) {
            return None;
        }
        let Some(lambda) = self.lambda_argument(id, role) else {
            let given = self.resolver.type_of(self.arguments(id)[role.argument()? as usize].value);
            return Some(given? == *stored);
        };
        // A factory takes the key, and returns a delegate.
        let may_be_delegate = |&value: &ExprId| match self.resolver.type_of(value) {
            Some(ty) => self.resolver.is_delegate(&ty),
            None => !matches!(self.tree[value].kind, Expr::Binary { .. } | Expr::Step { .. }),
        };
        let function = &self.tree[lambda];
        let is_factory = !function.parameters.is_empty()
            && !function.is_async
            && self.bindings.returned(lambda).iter().any(may_be_delegate);
        Some(!is_factory)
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
                .is_some_and(|lambda| self.sets_members_of_parameter(lambda) || self.is_nested_builder(id, lambda)),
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

    /// `search => search.AddFilter("name", filter => filter.Term(n))`: the call and the lambda that it is
    /// given are both chains of calls on a lambda's own parameter.
    fn is_nested_builder(&self, call: ExprId, lambda: FunctionId) -> bool {
        let builder = |chain: ExprId| {
            let root = self.tree.chain(chain).last()?;
            let root = &self.bindings[self.bindings.variable(root)?];
            let is_chain = matches!(self.tree[chain].kind, Expr::Call { .. });
            (is_chain && matches!(root.kind, VariableKind::Parameter(_))).then_some(root.function)
        };
        matches!(self.tree[lambda].body, Body::Expression(body) if builder(body) == Some(lambda))
            && builder(call).is_some_and(|outer| self.bindings.lambda(outer).is_some())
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

fn kept_by_mock() -> Effects {
    let kept = EffectKind::Stored(Place::World, Core::Object.into()).because(Hold::Stored);
    [kept.at_most(Confidence::Likely)].into_iter().collect()
}

pub(crate) fn table_name(call: &Call) -> &str {
    if matches!(call.receiver, Receiver::New(_)) { "new" } else { &call.name }
}
